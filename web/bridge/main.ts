// Gives the Rust apps what they need from JavaScript, and starts the one that the URL asks for.

import { copyText, pictureOf } from "./browser.ts";
import { Editor } from "./editor.ts";
import { changeSetting, lastPlayground, rem, setting } from "./settings.ts";

/** The targets, workers and examples. The build fills these in. */
declare const CATALOG: unknown;
declare const STUDY: string;

/** The first view loads before the rest of the site is fetched for use offline. */
const OFFLINE_DELAY = 2000;

interface App {
  default(options: { module_or_path: string }): Promise<unknown>;
}

// A frame of the same origin, such as a lesson's snippet, grows to fit.
if (frameElement) {
  const fit = (): void => frameElement?.setAttribute("height", String(Math.ceil(document.body.scrollHeight)));
  new ResizeObserver(fit).observe(document.body);
}

const catalog = (): unknown => CATALOG;
Object.assign(globalThis, {
  opscope: { Editor, catalog, changeSetting, copyText, lastPlayground, pictureOf, rem, setting },
});

const link = document.querySelector<HTMLLinkElement>("link#app");
const unstarted = new Map<string, [script: string, wasm: string]>([
  ["playground", [link?.href ?? "", link?.dataset["wasm"] ?? ""]],
  ["study", [`./${STUDY}.js`, `./${STUDY}.wasm`]],
]);

/** Shows one app and hides the other. Each is fetched when it is first wanted. */
async function show(): Promise<void> {
  const wanted = /[#&]page=/.test(location.hash) ? "study" : "playground";
  for (const root of document.querySelectorAll<HTMLElement>("body > div[id]")) root.hidden = root.id !== wanted;
  const [script, wasm] = unstarted.get(wanted) ?? [];
  if (!unstarted.delete(wanted) || !script || !wasm) return;
  try {
    const app: App = await import(script);
    await app.default({ module_or_path: wasm });
  } catch (error) {
    document.getElementById(wanted)?.append(`opscope could not start: ${String(error)}`);
  }
}

addEventListener("hashchange", show);
await show();

if (self === top) {
  // Without a service worker the page still works, online.
  setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(() => {}), OFFLINE_DELAY);
}
