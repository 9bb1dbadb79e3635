// Results have the keys of the command's JSON. Later releases may add keys, roles and kinds.

export interface TargetOptions {
  /** A level, chip or product, such as `sm_52` or `hawaii`. It may be left out where the input names it. */
  arch?: string;
  /** One of the target's `dialects`; by default the first. */
  dialect?: string;
}

export interface AssembleOptions extends TargetOptions {
  /** One of the target's `formats`. By default the source decides, else `raw`. */
  format?: string;
  /** Uses a compact encoding wherever the target has one. */
  compact?: boolean;
  /** The files that the source includes, by the names that it gives them. */
  includes?: Record<string, string | Uint8Array>;
}

export interface ExplainOptions extends TargetOptions {
  /** How to read the input; by default as its form suggests. */
  from?: "auto" | "raw" | "bytes" | "words";
}

export interface DisassembleOptions extends ExplainOptions {
  /** One kernel of a container; by default all of its code. */
  kernel?: string;
  /** The part of a dump that is code, and its address. */
  offset?: number;
  length?: number;
  base?: number;
}

/** Half-open offsets in UTF-8 bytes. */
export type Span = [start: number, end: number];
/** Inclusive bit numbers, counted over the little-endian instruction. */
export type BitRange = [low: number, high: number];
export type Role = "opcode" | "destination" | "source" | "immediate" | "predicate" | "modifier" | "ignored" | "unknown";

export interface Place {
  /** Empty for the main source. */
  file: string;
  /** Offsets in UTF-8 bytes. */
  start: number;
  end: number;
  /** From 1. */
  line: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  place: Place | null;
  notes: string[];
  /** The lines that brought `place` in, innermost first. */
  expansions: Place[];
}

/** One instruction, or other run of bytes. */
export interface Row {
  kind: "instruction" | "framing" | "padding" | "record" | "data" | "error";
  /** Where it starts in `code`. Offsets past the end of that count on into `data`. */
  offset: number;
  size: number;
  address: number;
  name: string;
  /** The statement that made it. */
  span: Span | null;
}

export interface Assembly {
  target: string;
  code: Uint8Array;
  /** The sections that are not code. */
  data: Uint8Array;
  /** The file, if a format other than `raw` was chosen and there were no errors. */
  container: Uint8Array | null;
  rows: Row[];
  diagnostics: Diagnostic[];
}

export interface Disassembly {
  target: string;
  /** It assembles to the same bytes. */
  source: string;
  /** What the input was taken for. */
  detected: string;
  diagnostics: Diagnostic[];
}

export interface Field {
  name: string;
  role: Role;
  /** The least significant part first. */
  ranges: BitRange[];
  /** The bits in hex. */
  value: string;
  meaning: string;
  doc: string;
  /** The field's tokens in the explanation's `text`. */
  spans: Span[];
  /** The values that have names. */
  values: { value: string; text: string; meaning: string }[];
  children: Field[];
  /** The address that a branch goes to. */
  target: number | null;
}

/** Bits that belong to an instruction but are not among its own, such as its slot of a control word. */
export interface Layout {
  name: string;
  doc: string;
  fields: Field[];
}

export interface Explanation {
  /** As the vendor's tool prints it. */
  text: string;
  doc: string;
  /** The bytes in memory order. */
  hex: string;
  /** They cover each bit once. */
  fields: Field[];
  layouts: Layout[];
  /** Why the bytes are no instruction, if they are none. */
  problem: string | null;
}

export interface TargetInfo {
  name: string;
  family: string;
  title: string;
  aliases: string[];
  dialects: string[];
  formats: string[];
}
