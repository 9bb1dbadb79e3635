// opscope for JavaScript: assembles and disassembles GPU machine code, and explains every bit.

import { read } from "#read";
import * as bindings from "bindings";
import type * as Types from "./types.js";

export type * from "./types.js";

const { instance } = await WebAssembly.instantiate(await read(new URL("opscope.wasm", import.meta.url)), {
  "./bindings_bg.js": bindings,
});
bindings.__wbg_set_wasm(instance.exports);
(instance.exports["__wbindgen_start"] as () => void)();

/** The input could not be read at all, or the target is unknown. */
export class OpscopeError extends Error {
  override name = "OpscopeError";
  readonly diagnostics: Types.Diagnostic[];

  constructor(diagnostics: Types.Diagnostic[]) {
    super(diagnostics.map(({ message, notes }) => [message, ...notes].join("; ")).join("\n"));
    this.diagnostics = diagnostics;
  }
}

const bytesOf = (input: string | Uint8Array): Uint8Array => (typeof input === "string" ? new TextEncoder().encode(input) : input);

function call<Result>(task: string, input: string | Uint8Array, options: object): Result {
  const isText = typeof input === "string";
  if (!isText && !(input instanceof Uint8Array)) throw new TypeError("the input must be a string or a Uint8Array");
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  try {
    return bindings.call(task, bytesOf(input), isText, given) as Result;
  } catch (thrown) {
    throw Array.isArray(thrown) ? new OpscopeError(thrown) : thrown;
  }
}

/** Problems in the source are in the result's `diagnostics`, and good lines still get their bytes. */
export function assemble(source: string, options: Types.AssembleOptions = {}): Types.Assembly {
  if (typeof source !== "string") throw new TypeError("the source must be a string");
  const includes = Object.fromEntries(Object.entries(options.includes ?? {}).map(([name, file]) => [name, bytesOf(file)]));
  const assembly = call<Types.Assembly>("assemble", source, { ...options, includes });
  const { code, data, container } = assembly;
  return { ...assembly, code: Uint8Array.from(code), data: Uint8Array.from(data), container: container && Uint8Array.from(container) };
}

/** Takes a container or raw code as bytes, or hex or a vendor's listing as text. */
export function disassemble(input: string | Uint8Array, options: Types.DisassembleOptions = {}): Types.Disassembly {
  return call("disassemble", input, options);
}

/** Explains each instruction in assembly or hex text, or the one instruction in some bytes. */
export function explain(input: string | Uint8Array, options: Types.ExplainOptions = {}): Types.Explanation[] {
  return call("explain", input, options);
}

/** Every ISA level. */
export function targets(): Types.TargetInfo[] {
  return call("targets", "", {});
}
