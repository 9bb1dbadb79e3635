// Gives the Rust app what it needs from JavaScript, and starts the pages that the URL asks for.

import { playground, study } from "bindings";
import { copyText, pictureOf } from "./browser.ts";
import { Editor } from "./editor.ts";
import { fileOf, instantiate, instantiateMain } from "./parts.ts";
import { changeSetting, lastPlayground, rem, setting } from "./settings.ts";

/** The targets, the worker and the examples. The build fills this in. */
declare const CATALOG: string;
/** The text of the example that a first view shows, by its path. */
declare const FIRST_EXAMPLE: string;

/** The first view loads before the rest of the site is fetched for use offline. */
const OFFLINE_DELAY = 2000;

// A frame of the same origin, such as a lesson's snippet, grows to fit.
if (frameElement) {
  const fit = (): void => frameElement?.setAttribute("height", String(Math.ceil(document.body.scrollHeight)));
  new ResizeObserver(fit).observe(document.body);
}

const main = instantiateMain((part) => {
  throw new Error(`the ${part} part was called before it was loaded`);
});
const loading = new Map<string, Promise<unknown>>();

const examples: Record<string, string> = JSON.parse(FIRST_EXAMPLE);

/** Loads a part of the app, or the `texts`. */
async function load(part: string): Promise<void> {
  if (part === "texts") {
    const texts = await import("./texts.ts");
    Object.assign(examples, texts.examples);
    Object.assign(services, { lessons: texts.lessons });
    return;
  }
  const primary = await main;
  for (const file of ["shared", part].flatMap((name) => fileOf(name) ?? [])) {
    if (!loading.has(file)) loading.set(file, instantiate(file, { primary }));
    await loading.get(file)?.catch((error: unknown) => {
      loading.delete(file);
      throw error;
    });
  }
}

function loadPart(part: string, done: (succeeded: boolean) => void): void {
  load(part).then(
    () => done(true),
    () => done(false),
  );
}

const catalog = (): unknown => JSON.parse(CATALOG);
const exampleText = (file: string): string => examples[file] ?? "";
const services = { Editor, catalog, changeSetting, copyText, exampleText, lastPlayground, loadPart, pictureOf, rem, setting };
Object.assign(globalThis, { opscope: services });

async function startPlayground(): Promise<void> {
  await main;
  playground();
}

async function startStudy(): Promise<void> {
  await Promise.all([load("texts"), load("study")]);
  study();
}

const unstarted = new Map(Object.entries({ playground: startPlayground, study: startStudy }));

/** Shows the playground or the study pages. Each starts when it is first wanted. */
async function show(): Promise<void> {
  const wanted = /[#&]page=/.test(location.hash) ? "study" : "playground";
  for (const root of document.querySelectorAll<HTMLElement>("body > div[id]")) root.hidden = root.id !== wanted;
  const start = unstarted.get(wanted);
  unstarted.delete(wanted);
  await start?.().catch((error: unknown) => document.getElementById(wanted)?.append(`opscope could not start: ${String(error)}`));
}

addEventListener("hashchange", show);
await show();

if (self === top) {
  // Without a service worker the page still works, online.
  setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(() => {}), OFFLINE_DELAY);
}
