import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A code object of about this many bytes: the saxpy example with its arithmetic repeated. */
export function largeContainer(size) {
  const filler = "v_mad_f32 v2, v3, v4, v2\nv_add_f32 v2, v3, v2\nv_mul_f32 v2, 0x40490fdb, v2\n".repeat(size / 20);
  const input = readFileSync("static/examples/gcn/saxpy.s", "utf8").replace("s_endpgm", `${filler}s_endpgm`);
  const command = join(process.env.CARGO_TARGET_DIR ?? "target", "release/opscope");
  return execFileSync(command, ["asm", "--format", "hsaco", "--emit", "bin", "-"], { input, maxBuffer: 2 * size + 10_000 });
}
