// What wasm-bindgen writes for the module that a script starts. The build says which module that is.

declare module "bindings" {
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
  /** The app's. */
  export function playground(): void;
  export function study(): void;
  /** The worker's. */
  export function serve(): void;
  export function rehearse(family: string, target: string, text: string): void;
  export function call(task: string, input: Uint8Array, isText: boolean, options: object): unknown;
}
