// Builds what Trunk copies into the site: a worker for each family, the study pages, and the bridge.

import { build, transformSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface Target {
  family: string;
}

interface Example {
  file: string;
}

const targetFolder = process.env["CARGO_TARGET_DIR"] ?? "target";
/** Trunk copies this folder to the root of the site. */
const site = "web/generated/site";

function run(command: string, ...words: string[]): string {
  return execFileSync(command, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function hashed(name: string, ...contents: (string | Buffer)[]): string {
  const hash = contents.reduce((sum, each) => sum.update(each), createHash("sha256"));
  return `${name}-${hash.digest("hex").slice(0, 16)}`;
}

/**
 * Builds a crate into `NAME-HASH.js` and `.wasm`, and returns that stem. The hash keeps a new page from meeting
 * an old file in a cache. `ending` is added to the script, with `WASM` standing for the other file.
 */
function buildWasm(name: string, crate: string, bindings: string, ending: string, ...flags: string[]): string {
  run("cargo", "build", "--locked", "--profile", "web", "--target", "wasm32-unknown-unknown", "-p", crate, ...flags);
  const built = join(targetFolder, `wasm32-unknown-unknown/web/${crate}.wasm`);
  const [cache, stem] = [join(targetFolder, "bound"), hashed(name, readFileSync(built))];
  const [script, wasm] = [join(cache, `${stem}.js`), join(cache, `${stem}_bg.wasm`)];
  if (!existsSync(wasm)) {
    run("wasm-bindgen", built, "--target", bindings, "--no-typescript", "--out-dir", cache, "--out-name", stem);
  }
  const published = hashed(name, stem, ending);
  const code = readFileSync(script, "utf8") + ending.replace('"WASM"', `"${published}.wasm"`);
  writeFileSync(join(site, `${published}.js`), transformSync(code, { minify: true }).code);
  copyFileSync(wasm, join(site, `${published}.wasm`));
  return published;
}

function buildWorker(family: string): string {
  const start = `wasm_bindgen({ module_or_path: "WASM" }).catch(reportError);`;
  return `${buildWasm(family, "opscope-worker", "no-modules", start, "--features", `opscope/${family}`)}.js`;
}

function buildStudy(): string {
  const read = (file: string): object => ({
    name: file.replace(/^\d+-|\.md$/g, ""),
    text: readFileSync(join("static/lessons", file), "utf8"),
  });
  const lessons = JSON.stringify(readdirSync("static/lessons").toSorted().map(read));
  return buildWasm("study", "opscope-study", "web", `opscope.lessons = () => ${lessons};`);
}

function readExamples(family: string): object[] {
  const read = (file: string): string => readFileSync(join("static/examples", family, file), "utf8");
  const index: Example[] = JSON.parse(read("index.json"));
  return index.map((example) => ({ ...example, text: read(example.file) }));
}

rmSync("web/generated", { recursive: true, force: true });
mkdirSync(site, { recursive: true });
const listed = run("cargo", "run", "--locked", "--release", "--bin", "opscope", "--", "targets", "--json");
const targets: Target[] = JSON.parse(listed);
const families = [...new Set(targets.map((target) => target.family))].map((name) => ({
  name,
  worker: buildWorker(name),
  examples: readExamples(name),
}));

await build({
  entryPoints: ["web/bridge/main.ts"],
  outdir: site,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { CATALOG: JSON.stringify({ targets, families }), STUDY: JSON.stringify(buildStudy()) },
});
// Trunk gives the entry its hash.
renameSync(join(site, "main.js"), "web/generated/bridge.js");
