// Finds the functions that a first view runs, by running the worker on examples.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Compiled, run } from "./compile.ts";
import { FEATURES, MAIN } from "./split.ts";
import { readNames, rebuilt, sectionsOf } from "./wasm.ts";

/** A profile is a hash, then for each function a 32-bit time, which is 0 if it never ran. */
const [HASH_SIZE, TIME_SIZE, PAGE_SIZE] = [8, 4, 65_536];

interface Instrumented {
  memory: WebAssembly.Memory;
  __wbindgen_start(): void;
  __write_profile(address: number, size: number): number;
}

interface Family {
  name: string;
  examples: { target: string; text: string; settings?: string }[];
}

/** Gives each such function the name of the family that runs it, or that of the main part if several do. */
export async function rehearse({ bound, bindings, folder }: Compiled, families: Family[]): Promise<Map<string, string>> {
  const [file, script] = [join(folder, "instrumented.wasm"), join(folder, "bindings.mjs")];
  writeFileSync(file, rebuilt(bound, []));
  writeFileSync(script, readFileSync(bindings));
  run("wasm-split", file, ...FEATURES, "--instrument", "-o", file);
  const module = new WebAssembly.Module(readFileSync(file));
  const imports = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function").length;
  const defined = [...readNames(sectionsOf(bound))].filter(([, index]) => index >= imports);
  const early = new Map<string, string>();
  for (const { name: family, examples } of families) {
    // Each gets a fresh worker, as in the page.
    const glue: typeof import("bindings") = await import(`${pathToFileURL(script)}?${family}`);
    const { exports } = new WebAssembly.Instance(module, { "./bindings_bg.js": glue });
    const { memory, __wbindgen_start: start, __write_profile: writeProfile } = exports as unknown as Instrumented;
    glue.__wbg_set_wasm(exports);
    start();
    for (const { target, text, settings } of examples) if (!settings) glue.rehearse(family, target, text);
    const size = writeProfile(0, 0);
    const address = memory.grow(Math.ceil(size / PAGE_SIZE)) * PAGE_SIZE;
    writeProfile(address, size);
    const times = new Uint32Array(memory.buffer, address + HASH_SIZE, (size - HASH_SIZE) / TIME_SIZE);
    for (const [name, index] of defined) if (times[index - imports]) early.set(name, early.has(name) ? MAIN : family);
  }
  return early;
}
