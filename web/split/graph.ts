// What refers to what in a module that was linked with `--emit-relocs`.

import { CODE, Reader, type Section, open, readData, readNames, readSections, sectionsOf } from "./wasm.ts";

const SYMBOL_TABLE = 8;
const [FUNCTION_SYMBOL, DATA_SYMBOL, SECTION_SYMBOL] = [0, 1, 3];
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
const [EXPORTS, FUNCTION_EXPORT] = [7, 0];
/** The relocation that names a type and no symbol, and those that have an addend. */
const TYPE_INDEX = 6;
const WITH_ADDEND = [3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25];

interface Item {
  /** Where it starts in its section. */
  offset: number;
  size: number;
  uses: Node[];
}

export interface Code extends Item {
  kind: "code";
  name: string;
  isExported: boolean;
}

export interface Data extends Item {
  kind: "data";
  address: number;
  isConstant: boolean;
  isSourcePath: boolean;
}

export type Node = Code | Data;

/** The functions that the module defines, by their indices, which follow those of its imports. */
function readCode(sections: Section[], imports: number): Map<number, Code> {
  const [reader, exports] = [open(sections, CODE), open(sections, EXPORTS)];
  const body = (index: number): [number, Code] => {
    const { length: size } = reader.sized();
    return [imports + index, { kind: "code", name: "", isExported: false, offset: reader.at - size, size, uses: [] }];
  };
  const code = new Map(reader.list(body));
  for (const [name, index] of readNames(sections)) Object.assign(code.get(index) ?? {}, { name });
  for (const [kind, index] of exports.list(() => exports.sized() && [exports.number(), exports.number()] as const)) {
    if (kind === FUNCTION_EXPORT) Object.assign(code.get(index) ?? {}, { isExported: true });
  }
  return code;
}

/** What each symbol stands for, if that is code or data of this module. */
function readSymbols(sections: Section[], code: Map<number, Code>): (Node | undefined)[] {
  const linking = open(sections, "linking");
  linking.number();
  const [reader, segments] = [open(readSections(linking), SYMBOL_TABLE), readData(sections)];
  return reader.list(() => {
    const [kind, flags] = [reader.number(), reader.number()];
    if (kind === DATA_SYMBOL) {
      reader.sized();
      if (flags & UNDEFINED) return undefined;
      const [index, start, size] = [reader.number(), reader.number(), reader.number()];
      // Zeroed variables have no segment. The linker puts all constants in the first.
      const segment = segments[index];
      if (!segment) return undefined;
      const isSourcePath = segment.bytes.toString("latin1", start, start + size).endsWith(".rs\0");
      const [address, offset] = [segment.address + start, segment.offset + start];
      return { kind: "data", address, isConstant: index === 0, isSourcePath, offset, size, uses: [] };
    }
    const index = reader.number();
    if (kind !== SECTION_SYMBOL && (!(flags & UNDEFINED) || flags & EXPLICIT_NAME)) reader.sized();
    return kind === FUNCTION_SYMBOL ? code.get(index) : undefined;
  });
}

function link(reader: Reader, users: Node[], symbols: (Node | undefined)[]): void {
  const targets = new Map<number, Node | undefined>();
  reader.number();
  reader.list(() => {
    const [type, offset, symbol] = [reader.number(), reader.number(), reader.number()];
    if (WITH_ADDEND.includes(type)) reader.number();
    if (type !== TYPE_INDEX) targets.set(offset, symbols[symbol]);
  });
  for (const user of users) {
    for (let offset = user.offset; offset < user.offset + user.size; offset++) {
      const target = targets.get(offset);
      if (target) user.uses.push(target);
    }
  }
}

export function readGraph(wasm: Buffer<ArrayBuffer>): Node[] {
  const sections = sectionsOf(wasm);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
  const code = readCode(sections, imports.length);
  const symbols = readSymbols(sections, code);
  const data = symbols.filter((node) => node?.kind === "data");
  link(open(sections, "reloc.CODE"), [...code.values()], symbols);
  link(open(sections, "reloc.DATA"), data, symbols);
  return [...code.values(), ...data];
}
