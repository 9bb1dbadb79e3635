// Gives the Rust app what it needs from JavaScript, and starts it.

import { Editor } from "./editor.ts";

/** The targets, workers and examples. The build fills it in. */
declare const CATALOG: unknown;

interface App {
  default(options: { module_or_path: string }): Promise<unknown>;
}

function copyText(text: string, done: (succeeded: boolean) => void): void {
  // Outside a secure context there is no clipboard at all.
  (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
    () => done(true),
    () => done(false),
  );
}

Object.assign(globalThis, { opscope: { Editor, copyText, catalog: (): unknown => CATALOG } });

const link = document.querySelector<HTMLLinkElement>("link#app");
try {
  const app: App = await import(link?.href ?? "");
  await app.default({ module_or_path: link?.dataset["wasm"] ?? "" });
} catch (error) {
  document.body.textContent = `opscope could not start: ${String(error)}`;
}
