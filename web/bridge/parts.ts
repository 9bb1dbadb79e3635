// Starts a module that the build has cut into parts.

import * as bindings from "bindings";

/** The file of each part. The build fills this in. */
declare const PARTS: Record<string, string>;

export const fileOf = (part: string): string | undefined => PARTS[part];

/** `standIn` runs in place of a function whose part is missing. The part will put that function at `slot` of the table. */
export async function instantiateMain(standIn: (part: string, slot: number, values: unknown[]) => unknown): Promise<WebAssembly.Exports> {
  const standIns = (part: string): WebAssembly.ModuleImports =>
    new Proxy({}, { get: (_, slot) => (...values: unknown[]) => standIn(part, Number(slot), values) });
  const imports = new Proxy({}, { get: (_, name) => (name === "./bindings_bg.js" ? bindings : standIns(String(name))) });
  const { exports } = await instantiate(PARTS["main"] ?? "", imports);
  bindings.__wbg_set_wasm(exports);
  (exports["__wbindgen_start"] as () => void)();
  return exports;
}

/** Streaming would need the host to know the type of `.wasm` files. */
export async function instantiate(file: string, imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: ${response.status} ${response.statusText}`);
  return (await WebAssembly.instantiate(await response.arrayBuffer(), imports)).instance;
}
