// Adds the service worker to the site that Trunk has staged, once the names of all its files are known.

import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";

const site = process.env["TRUNK_STAGING_DIR"] ?? "dist";
const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
const files = paths.filter((path) => /\.(css|js|svg|wasm)$/.test(path)).toSorted();
const release = createHash("sha256").update(files.join()).update(readFileSync(join(site, "index.html")));

await build({
  entryPoints: ["web/offline.ts"],
  outfile: join(site, "offline.js"),
  bundle: true,
  define: { FILES: JSON.stringify(files), RELEASE: JSON.stringify(release.digest("hex").slice(0, 16)) },
});
