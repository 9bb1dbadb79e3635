// Where the two WebAssembly modules are cut. `docs/architecture.md` says why.

import { type Part, SHARED } from "./split/split.ts";

/** Matches mangled names that lie under any of these paths, or have a type from there. */
function under(...paths: string[]): RegExp {
  return new RegExp(paths.map((path) => path.replaceAll("::", String.raw`(\d+|\.\.)`)).join("|"));
}

/** The page cannot wait in the middle of a call, so each of its parts has one entry, called once the part is there. */
export const APP_PARTS: Part[] = [
  { name: "study", entries: under("opscope_study::start17h") },
  { name: "kernel", entries: under("opscope_app::panes::kernel::draw17h") },
];

/**
 * Where the functions go that no first view runs. A worker fetches a part when it first calls it, so a poor choice
 * here costs only time.
 */
export function workerParts(families: string[]): Part[] {
  return [
    { name: SHARED, entries: under("opscope::playground::Session::answer17h") },
    ...families.map((name) => ({ name: `${name}-rest`, entries: under(`opscope_${name}`) })),
    { name: "maxas", entries: under("opscope_maxwell::maxas"), within: "maxwell-rest" },
    { name: "clrx", entries: under("opscope_gcn::clrx"), within: "gcn-rest" },
    { name: "compilers", entries: under("opscope_flint", "opscope_vecpy", "opscope::compile", "opscope::playground::kernel"), within: "gen9-rest" },
    { name: "package", entries: under("opscope_worker::(package|rehearsal)::run17h") },
  ];
}
