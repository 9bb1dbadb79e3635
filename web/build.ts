// Builds what Trunk copies into the site: a worker for each family, and the bridge with its catalog.

import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface Target {
  family: string;
}

interface Example {
  file: string;
}

const targetFolder = process.env["CARGO_TARGET_DIR"] ?? "target";
const workerFolder = "web/generated/workers";
const wasmFeatures = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-sign-ext"];

function run(command: string, ...words: string[]): string {
  return execFileSync(command, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/** Returns the worker's URL. Its name holds a hash, so that a new page never meets an old worker in a cache. */
function buildWorker(family: string): string {
  const flags = ["--locked", "--profile", "web", "--target", "wasm32-unknown-unknown"];
  run("cargo", "build", ...flags, "--package", "opscope-worker", "--features", `opscope/${family}`);
  const built = join(targetFolder, "wasm32-unknown-unknown/web/opscope-worker.wasm");
  const name = `${family}-${createHash("sha256").update(readFileSync(built)).digest("hex").slice(0, 16)}`;
  const cache = join(targetFolder, "workers");
  const [script, wasm] = [join(cache, `${name}.js`), join(cache, `${name}.wasm`)];
  if (!existsSync(wasm)) {
    run("wasm-bindgen", built, "--target", "no-modules", "--no-typescript", "--out-dir", cache, "--out-name", name);
    run("wasm-opt", "-Oz", ...wasmFeatures, join(cache, `${name}_bg.wasm`), "--output", wasm);
  }
  copyFileSync(wasm, join(workerFolder, `${name}.wasm`));
  const start = `wasm_bindgen({ module_or_path: "${name}.wasm" }).catch(reportError);\n`;
  writeFileSync(join(workerFolder, `${name}.js`), readFileSync(script, "utf8") + start);
  return `workers/${name}.js`;
}

function readExamples(family: string): object[] {
  const read = (file: string): string => readFileSync(join("static/examples", family, file), "utf8");
  const index: Example[] = JSON.parse(read("index.json"));
  return index.map((example) => ({ ...example, text: read(example.file) }));
}

rmSync(workerFolder, { recursive: true, force: true });
mkdirSync(workerFolder, { recursive: true });
const listed = run("cargo", "run", "--locked", "--release", "--package", "opscope-cli", "--", "targets", "--json");
const targets: Target[] = JSON.parse(listed);
const families = [...new Set(targets.map((target) => target.family))].map((name) => ({
  name,
  worker: buildWorker(name),
  examples: readExamples(name),
}));

await build({
  entryPoints: ["web/bridge/main.ts"],
  outfile: "web/generated/bridge.js",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { CATALOG: JSON.stringify({ targets, families }) },
});
