import { expect, test } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const PROGRAM = `
import { OpscopeError, assemble, disassemble, explain, targets } from "opscope";

const includes = { "one.s": "v_add_f32 v0, v1, v2" };
const code: Uint8Array = assemble('.include "one.s"', { arch: "gfx900", dialect: undefined, includes }).code;
const ranges: [number, number][] | undefined = explain("FADD R9, R9, -24", { arch: "sm_52" })[0]?.fields.find(({ name }) => name === "imm")?.ranges;
let refusal = "";
try {
  disassemble(code, { arch: "sm_99" });
} catch (error) {
  if (error instanceof OpscopeError) refusal = error.diagnostics[0]?.message ?? "";
}
// @ts-expect-error The types must know the readings.
void (() => disassemble(code, { from: "nibbles" }));
console.log(JSON.stringify({
  code: [...code],
  source: disassemble(code, { arch: "gfx900" }).source.trim(),
  hex: disassemble("0x4c98078000870001", { arch: "sm_52" }).source,
  text: explain(code, { arch: "gfx900" })[0]?.text,
  line: assemble("NOP\\nFOO", { arch: "sm_52" }).diagnostics[0]?.place?.line,
  families: new Set(targets().map(({ family }) => family)).size,
  ranges,
  refusal,
}));
`;

test("the npm package installs from its tarball, has types, and does the three jobs in Node", () => {
  test.slow();
  const tarball = execFileSync("node", ["--import", "tsx", "web/pack.ts"], { encoding: "utf8" }).trim();
  const cwd = mkdtempSync(join(tmpdir(), "opscope-"));
  const run = (command, ...words) => execFileSync(command, words, { cwd, encoding: "utf8" });
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", tarball);
  writeFileSync(join(cwd, "use.ts"), PROGRAM);
  run(resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022", "use.ts");
  expect(JSON.parse(run("node", "use.js"))).toEqual({
    code: [1, 5, 0, 2],
    source: expect.stringContaining("v_add_f32_e32 v0, v1, v2"),
    hex: expect.stringContaining("MOV R1, c[0x0][0x20];"),
    text: "v_add_f32_e32 v0, v1, v2",
    line: 2,
    families: 4,
    ranges: [[20, 38], [56, 56]],
    refusal: "`sm_99` is not a supported target",
  });
  writeFileSync(join(cwd, "readme.js"), /```js\n(.*?)```/s.exec(readFileSync("web/package/README.md", "utf8"))[1]);
  expect(run("node", "readme.js")).toContain("imm -24");
  rmSync(cwd, { recursive: true });
});
