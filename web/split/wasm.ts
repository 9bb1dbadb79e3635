// The little of WebAssembly's binary format that splitting needs: sections, data, symbols and relocations.
// https://github.com/WebAssembly/tool-conventions/blob/main/Linking.md describes the last two.

const HEADER_SIZE = 8;
export const CODE = 10;
const [CUSTOM, IMPORTS, DATA, DATA_COUNT] = [0, 2, 11, 12];
/** A subsection of `name`. */
const FUNCTION_NAMES = 1;
const [I32_CONST, END] = [0x41, 0x0b];

export class Reader {
  at = 0;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  /** An LEB128 number that is not negative. */
  number(): number {
    for (let sum = 0, weight = 1; ; weight *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      sum += (byte & 127) * weight;
      if (byte < 128) return sum;
    }
  }

  /** Bytes that follow their length. */
  sized(): Buffer {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  list<T>(item: (index: number) => T): T[] {
    return Array.from({ length: this.number() }, (_, index) => item(index));
  }
}

export interface Section {
  id: number;
  body: Buffer;
}

/** Sections and the subsections of `linking` and `name` are laid out alike. */
export function readSections(reader: Reader): Section[] {
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.number(), body: reader.sized() });
  return sections;
}

export const sectionsOf = (wasm: Buffer): Section[] => readSections(new Reader(wasm.subarray(HEADER_SIZE)));

/** A reader of the section with this id, or of the custom one with this name. */
export function open(sections: Section[], wanted: number | string): Reader {
  for (const { id, body } of sections) {
    const reader = new Reader(body);
    if (id === wanted || (id === CUSTOM && typeof wanted === "string" && String(reader.sized()) === wanted)) return reader;
  }
  throw new Error(`the module has no section ${wanted}`);
}

export interface Segment {
  address: number;
  bytes: Buffer;
}

/** Each segment, with the offset of its bytes in the section. */
export function readData(sections: Section[]): (Segment & { offset: number })[] {
  const reader = open(sections, DATA);
  return reader.list(() => {
    if (reader.number() !== 0 || reader.number() !== I32_CONST) throw new Error("a data segment has no fixed address");
    const [address, , bytes] = [reader.number(), reader.number(), reader.sized()];
    return { address, bytes, offset: reader.at - bytes.length };
  });
}

/** LEB128 that reads the same whether it is taken as signed or not. */
const leb = (value: number): number[] => (value < 64 ? [value] : [(value & 127) | 128, ...leb(value >>> 7)]);
const sized = (bytes: Buffer): Buffer => Buffer.concat([Buffer.from(leb(bytes.length)), bytes]);

const vector = (items: Buffer[]): Buffer => Buffer.concat([Buffer.from(leb(items.length)), ...items]);
const encode = ({ id, body }: Section): Buffer => Buffer.concat([Buffer.of(id), sized(body)]);
const moduleOf = (wasm: Buffer, sections: Section[]): Buffer => Buffer.concat([wasm.subarray(0, HEADER_SIZE), ...sections.map(encode)]);

/** The module with only the named custom sections, and with `added` in place of any sections of the same kind. */
export function rebuilt(wasm: Buffer, customs: string[], ...added: Section[]): Buffer {
  const isKept = ({ id, body }: Section): boolean =>
    id === CUSTOM ? customs.includes(String(new Reader(body).sized())) : id !== DATA_COUNT && added.every((other) => other.id !== id);
  return moduleOf(wasm, [...sectionsOf(wasm).filter(isKept), ...added]);
}

export function dataSection(segments: Segment[]): Section {
  const segment = ({ address, bytes }: Segment): Buffer => Buffer.concat([Buffer.of(0, I32_CONST, ...leb(address), END), sized(bytes)]);
  return { id: DATA, body: vector(segments.map(segment)) };
}

/** The index of each function. */
export function readNames(sections: Section[]): Map<string, number> {
  const reader = open(readSections(open(sections, "name")), FUNCTION_NAMES);
  return new Map(reader.list(() => [reader.number(), String(reader.sized())] as const).map(([index, name]) => [name, index]));
}

export function nameSection(indices: number[], nameOf: (index: number) => string): Section {
  const names = indices.map((index) => Buffer.concat([Buffer.from(leb(index)), sized(Buffer.from(nameOf(index)))]));
  return { id: CUSTOM, body: Buffer.concat([sized(Buffer.from("name")), encode({ id: FUNCTION_NAMES, body: vector(names) })]) };
}

/** The module with other names for its imports, which must all be functions. */
export function withImportsRenamed(wasm: Buffer, rename: (name: string) => string): Buffer {
  const reader = open(sectionsOf(wasm), IMPORTS);
  const renamed = (): Buffer => {
    const [module, name, kind, type] = [reader.sized(), String(reader.sized()), reader.number(), reader.number()];
    return Buffer.concat([sized(module), sized(Buffer.from(rename(name))), Buffer.of(kind, ...leb(type))]);
  };
  const imports = { id: IMPORTS, body: vector(reader.list(renamed)) };
  return moduleOf(wasm, sectionsOf(wasm).map((section) => (section.id === IMPORTS ? imports : section)));
}
