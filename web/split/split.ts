// Cuts a module into a main part and parts that are fetched on demand. All share one memory and one table.
//
// A part gets its entries and what only they lead to. It brings along every constant that its code refers to,
// so the cut is correct as long as a part is loaded before it runs.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Compiled, run } from "./compile.ts";
import { type Code, type Data, type Node, readGraph } from "./graph.ts";
import { type Segment, dataSection, nameSection, readData, readNames, rebuilt, sectionsOf } from "./wasm.ts";

export const MAIN = "main";
/** The part for what several others need. */
export const SHARED = "shared";
/** In bytes. The compiler merges equal functions across crates, so a small one with no constants may be anyone's. */
const SMALLEST_ENTRY = 120;
/** In bytes. A shorter gap in the data costs less than a new segment does. */
const SHORTEST_GAP = 6;
const LOCATION_SIZE = 16;
const FIRST_NAME = parseInt("a00", 36);
/** If it knew of the module's reference types, wasm-split would add a table for each part, and a detour to each call. */
export const FEATURES = ["--enable-bulk-memory", "--enable-multivalue", "--no-validation"];

export interface Part {
  name: string;
  /** Matches the mangled names of its entries. The last part that matches wins. */
  entries: RegExp;
  /** A part that is loaded whenever this one is. */
  within?: string;
}

function reach(roots: Node[], enters: (node: Node) => boolean): Set<Node> {
  const found = new Set(roots);
  for (const node of found) for (const used of node.uses) if (enters(used)) found.add(used);
  return found;
}

/** wasm-bindgen removes the exports that describe types, and exports the functions that call closures. */
const isRoot = ({ name, isExported }: Code): boolean =>
  isExported ? !name.startsWith("__wbindgen_describe") : /convert8closures.*invoke/.test(name);

/** The live functions of each part, the main one first. */
export function place(graph: Node[], parts: Part[], early: Map<string, string>): Map<string, Code[]> {
  const live = reach(graph.filter((node) => node.kind === "code" && isRoot(node)), () => true);
  const code = [...live].filter((node) => node.kind === "code");
  const canBeEntry = (node: Code): boolean => node.size >= SMALLEST_ENTRY || node.uses.some(({ kind }) => kind === "data");
  const partOf = (node: Code): string | undefined => parts.findLast(({ entries }) => entries.test(node.name))?.name;
  const entryOf = new Map<Node, string | undefined>(code.filter(canBeEntry).map((node) => [node, partOf(node)]));
  const reached = (name: string): Set<Node> => {
    const roots = code.filter((node) => (entryOf.get(node) ?? (isRoot(node) && MAIN)) === name);
    return reach(roots, (node) => !entryOf.get(node));
  };
  const [main, users] = [reached(MAIN), parts.map((part) => ({ ...part, nodes: reached(part.name) }))];
  const homeOf = (node: Code): string => {
    const all = users.filter(({ nodes }) => nodes.has(node));
    const outer = all.filter(({ within }) => !all.some(({ name }) => name === within));
    return outer.length > 1 ? SHARED : (outer[0]?.name ?? MAIN);
  };
  const homes = new Map([MAIN, SHARED].map((name): [string, Code[]] => [name, []]));
  for (const node of code) {
    const home = main.has(node) ? MAIN : (early.get(node.name) ?? homeOf(node));
    if (!homes.get(home)?.push(node)) homes.set(home, [node]);
  }
  return new Map([...homes].filter(([, functions]) => functions.length > 0));
}

/** Where in Rust's source a panic is. Left out, it reads as an empty name, and the site has no paths of its builder. */
const isLocation = ({ size, uses }: Data): boolean => size === LOCATION_SIZE && uses.some((used) => used.kind === "data" && used.isSourcePath);

function constantsOf(roots: Node[]): Data[] {
  const found = reach(roots, (node) => node.kind === "data" && !isLocation(node));
  return [...found].filter((node) => node.kind === "data").filter(({ isConstant }) => isConstant);
}

/** The stretches of `constants` that hold the wanted ones. */
function cutOut(constants: Segment, wanted: Data[]): Segment[] {
  const runs: [number, number][] = [];
  for (const { address, size } of wanted.toSorted((one, other) => one.address - other.address)) {
    const last = runs.at(-1);
    if (last && address <= last[1] + SHORTEST_GAP) last[1] = Math.max(last[1], address + size);
    else runs.push([address, address + size]);
  }
  const offset = (address: number): number => address - constants.address;
  return runs.map(([start, end]) => ({ address: start, bytes: constants.bytes.subarray(offset(start), offset(end)) }));
}

/** Moves the functions with Binaryen's wasm-split. A call into a missing part goes to an import from its name. */
function splitCode(bound: Buffer, homes: Map<string, Code[]>, fileOf: (name: string) => string): void {
  // Calls between parts go by name, so the names are made short. They keep their order, which `shrink` uses.
  const indices = readNames(sectionsOf(bound));
  const ranks = new Map([...indices.keys()].toSorted().map((name, rank) => [indices.get(name), rank]));
  const nameOf = (index: number): string => (FIRST_NAME + (ranks.get(index) ?? 0)).toString(36);
  writeFileSync(fileOf(MAIN), rebuilt(bound, [], nameSection([...indices.values()], nameOf)));
  for (const [name, functions] of [...homes].slice(1)) {
    const list = `${fileOf(name)}.txt`;
    writeFileSync(list, functions.flatMap((each) => indices.get(each.name) ?? []).map(nameOf).join("\n"));
    const options = ["-g", "--quiet", `--split-funcs=@${list}`, `--placeholder-namespace=${name}`];
    run("wasm-split", fileOf(MAIN), ...FEATURES, ...options, "-o1", fileOf(MAIN), "-o2", fileOf(name));
  }
}

/** Alike functions compress better side by side. It takes seconds and wins 2%, so only a first view's parts get it. */
function shrink(file: string): void {
  const features = [...FEATURES, "--enable-reference-types", "--enable-nontrapping-float-to-int"];
  run("wasm-opt", file, ...features, "-Oz", "--low-memory-unused", "--reorder-functions-by-name", "-o", file);
}

/** `early` gives the part of each function that a first view runs, whatever `parts` say. `first` is the default view's. */
export function split({ linked, bound, folder }: Compiled, parts: Part[], early: Map<string, string>, first = MAIN): Map<string, Buffer> {
  const graph = readGraph(linked);
  const [homes, fileOf] = [place(graph, parts, early), (name: string): string => join(folder, `${name}.wasm`)];
  splitCode(bound, homes, fileOf);
  for (const name of homes.keys()) if (name === MAIN || name === first) shrink(fileOf(name));
  const [constants, ...variables] = readData(sectionsOf(linked));
  if (!constants) throw new Error("the module has no data");
  const mutable = graph.filter((node) => node.kind === "data" && !node.isConstant);
  const inMain = new Set(constantsOf([...(homes.get(MAIN) ?? []), ...mutable]));
  const withData = ([name, functions]: [string, Code[]]): [string, Buffer] => {
    const own = name === MAIN ? [...inMain] : constantsOf(functions).filter((node) => !inMain.has(node));
    const data = dataSection([...cutOut(constants, own), ...(name === MAIN ? variables : [])]);
    return [name, rebuilt(readFileSync(fileOf(name)), [], data)];
  };
  return new Map([...homes].map(withData));
}
