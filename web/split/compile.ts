// Compiles a crate for the browser.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { rebuilt, withImportsRenamed } from "./wasm.ts";

export const targetFolder = resolve(process.env["CARGO_TARGET_DIR"] ?? "target");

export interface Compiled {
  /** The linker's output, with names and relocations. */
  linked: Buffer<ArrayBuffer>;
  /** What wasm-bindgen made of it. */
  bound: Buffer;
  /** The path of its bindings, a module that it imports as `./bindings_bg.js`. */
  bindings: string;
  folder: string;
}

export function run(command: string, ...words: string[]): string {
  return execFileSync(command, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/** wasm-bindgen's names for imports end in hashes, which do not compress. */
function shortenImports(wasm: string, script: string): void {
  const names = new Map<string, string>();
  const shorten = (name: string): string => names.set(name, `$${names.size}`).get(name) ?? name;
  writeFileSync(wasm, withImportsRenamed(readFileSync(wasm), shorten));
  writeFileSync(script, readFileSync(script, "utf8").replace(/\b__wb\w+/g, (name) => names.get(name) ?? name));
}

export function compile(crate: string): Compiled {
  const target = "wasm32-unknown-unknown";
  // Each cut adds to the table, and a part that was cut earlier must still accept it.
  const output = ["--crate-type", "cdylib", "--", "-Clink-arg=--emit-relocs", "-Clink-arg=--growable-table"];
  run("cargo", "rustc", "--locked", "--profile", "web", "--target", target, "-p", crate, ...output);
  const linked = readFileSync(join(targetFolder, target, "web", `${crate.replaceAll("-", "_")}.wasm`));
  const folder = join(targetFolder, "bound", crate);
  const [input, stamp] = [join(folder, "bindings.wasm"), join(folder, "stamp")];
  const [bound, bindings] = [join(folder, "bindings_bg.wasm"), join(folder, "bindings_bg.js")];
  const hash = createHash("sha256").update(linked).digest("hex");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== hash) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(input, rebuilt(linked, ["name", "target_features", "__wasm_bindgen_unstable"]));
    run("wasm-bindgen", input, "--target", "bundler", "--no-demangle", "--no-typescript", "--out-dir", folder);
    shortenImports(bound, bindings);
    writeFileSync(stamp, hash);
  }
  return { linked, bound: readFileSync(bound), bindings, folder };
}
