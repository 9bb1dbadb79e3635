// Builds what Trunk copies into the site: the app, the worker, and the scripts that start them.

import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { APP_PARTS, workerParts } from "./parts.ts";
import { compile, run } from "./split/compile.ts";
import { rehearse } from "./split/rehearse.ts";
import { MAIN, split } from "./split/split.ts";

interface Target {
  family: string;
}

interface Example {
  file: string;
  target: string;
  /** What the file holds. */
  text: string;
  dialect?: string;
  settings?: string;
}

/** Trunk copies this folder to the root of the site. */
const site = "web/generated/site";
const bundling = { bundle: true, minify: true, target: "es2022" };

/** esbuild puts a string where it is used, but an object in a chunk that every page loads. */
const asString = (value: object, omitted?: string): string =>
  JSON.stringify(JSON.stringify(value, (key, inner: unknown) => (key === omitted ? undefined : inner)));

/** Returns the file's name. The hash in it keeps a new page from meeting an old file in a cache. */
function publish(name: string, extension: string, contents: string | Uint8Array): string {
  const file = `${name}-${createHash("sha256").update(contents).digest("hex").slice(0, 16)}.${extension}`;
  writeFileSync(join(site, file), contents);
  return file;
}

/** Returns the file of each part. */
function publishParts(name: string, parts: Map<string, Buffer>): Record<string, string> {
  // The site never calls the part of this name.
  parts.delete("package");
  return Object.fromEntries([...parts].map(([part, wasm]) => [part, publish(`${name}-${part}`, "wasm", wasm)]));
}

async function buildWorker(families: { name: string; examples: Example[] }[]): Promise<string> {
  const worker = compile("opscope-worker");
  const early = await rehearse(worker, families);
  const parts = split(worker, workerParts(families.map(({ name }) => name)), early, families[0]?.name);
  const define = { PARTS: JSON.stringify(publishParts("worker", parts)) };
  const options = { entryPoints: ["web/bridge/worker.ts"], alias: { bindings: worker.bindings }, define };
  const { outputFiles } = await build({ ...bundling, ...options, write: false });
  return publish("worker", "js", outputFiles.map(({ text }) => text).join(""));
}

function readExamples(folder: string): Example[] {
  const index: Example[] = JSON.parse(readFileSync(join("static/examples", folder, "index.json"), "utf8"));
  return index.map((example) => {
    const file = join("static/examples", folder, example.file);
    return { settings: example.dialect && `dialect=${example.dialect}`, ...example, file, text: readFileSync(file, "utf8") };
  });
}

function readLesson(file: string): object {
  return { name: file.replace(/^\d+-|\.md$/g, ""), text: readFileSync(join("static/lessons", file), "utf8") };
}

rmSync("web/generated", { recursive: true, force: true });
mkdirSync(site, { recursive: true });
const targets: Target[] = JSON.parse(run("cargo", "run", "--locked", "--release", "--bin", "opscope", "--", "targets", "--json"));
const names = [...new Set(targets.map((target) => target.family))];
const families = names.map((name) => ({ name, examples: readExamples(name) }));
const catalog = { targets, families, kernels: readExamples("kernels"), worker: await buildWorker(families) };
const examples = [...families.flatMap((family) => family.examples), ...catalog.kernels].map(({ file, text }) => [file, text]);
const lessons = readdirSync("static/lessons").toSorted().map(readLesson);

const app = compile("opscope-app");
const parts = publishParts("app", split(app, APP_PARTS, new Map()));
await build({
  ...bundling,
  entryPoints: ["web/bridge/main.ts"],
  outdir: site,
  splitting: true,
  format: "esm",
  alias: { bindings: app.bindings },
  define: {
    CATALOG: asString(catalog, "text"),
    EXAMPLES: asString(Object.fromEntries(examples)),
    FIRST_EXAMPLE: asString(Object.fromEntries(examples.slice(0, 1))),
    LESSONS: asString(lessons),
    PARTS: JSON.stringify(parts),
  },
});
// Trunk gives the entry its hash.
renameSync(join(site, "main.js"), "web/generated/bridge.js");
writeFileSync("web/generated/preload.html", `<link rel="preload" href="${parts[MAIN]}" as="fetch" crossorigin>`);
