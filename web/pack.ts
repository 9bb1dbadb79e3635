// Packs the npm package into the target folder, and prints the tarball's path.

import { build } from "esbuild";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compile, run, targetFolder } from "./split/compile.ts";
import { rebuilt } from "./split/wasm.ts";

const [source, folder] = ["web/package", join(targetFolder, "npm")];
const manifest = {
  name: "opscope",
  version: /^version = "(.*)"/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1],
  description: "Assembles and disassembles GPU machine code, and explains every bit.",
  license: "MIT OR Apache-2.0",
  type: "module",
  engines: { node: ">=20" },
  exports: { types: "./index.d.ts", default: "./index.js" },
  imports: { "#read": { node: "./read.node.js", default: "./read.web.js" } },
};

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
// The site's worker is the same module, so it is compiled once for both.
const { bound, bindings } = compile("opscope-worker");
writeFileSync(join(folder, "opscope.wasm"), rebuilt(bound, []));
const entryPoints = ["index", "read.node", "read.web"].map((name) => join(source, `${name}.ts`));
await build({ entryPoints, outdir: folder, bundle: true, format: "esm", alias: { bindings }, external: ["#read", "node:*"] });
run("npx", "tsc", "--project", source, "--outDir", folder);
writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
for (const file of ["LICENSE-APACHE", "LICENSE-MIT", join(source, "README.md")]) copyFileSync(file, join(folder, basename(file)));
console.log(join(targetFolder, run("npm", "pack", folder, "--silent", "--pack-destination", targetFolder).trim()));
