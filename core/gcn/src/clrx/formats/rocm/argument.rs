//! `.arg`, and the keys that describe an argument in metadata.

use super::metadata::{Item, Key, key};
use crate::clrx::formats::pseudo_op::{PseudoOp, bits, choice, name};
use opscope_source::{Assembler, Problem, Statement};

/// Each word in a source, and in YAML. Where two have one meaning, a disassembly shows the first.
pub type Words = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
pub const KINDS: Words = &[
    ("value", "ByValue"), ("globalbuf", "GlobalBuffer"), ("dynshptr", "DynamicSharedPointer"), ("sampler", "Sampler"),
    ("image", "Image"), ("pipe", "Pipe"), ("queue", "Queue"), ("gox", "HiddenGlobalOffsetX"),
    ("goy", "HiddenGlobalOffsetY"), ("goz", "HiddenGlobalOffsetZ"), ("none", "HiddenNone"),
    ("printfbuf", "HiddenPrintfBuffer"), ("defqueue", "HiddenDefaultQueue"), ("complact", "HiddenCompletionAction"),
    ("multigridsyncarg", "HiddenMultiGridSyncArg"), ("globaloffsetx", "HiddenGlobalOffsetX"),
    ("globaloffsety", "HiddenGlobalOffsetX"), ("globaloffsetz", "HiddenGlobalOffsetX"),
];
#[rustfmt::skip]
pub const TYPES: Words = &[
    ("struct", "Struct"), ("i8", "I8"), ("u8", "U8"), ("i16", "I16"), ("u16", "U16"), ("f16", "F16"), ("i32", "I32"),
    ("u32", "U32"), ("f32", "F32"), ("i64", "I64"), ("u64", "U64"), ("f64", "F64"), ("char", "I8"), ("uchar", "U8"),
    ("short", "I16"), ("ushort", "I16"), ("half", "F16"), ("int", "I32"), ("uint", "U32"), ("float", "F32"),
    ("long", "I64"), ("ulong", "U64"), ("double", "F64"),
];
#[rustfmt::skip]
pub const SPACES: Words = &[
    ("private", "Private"), ("global", "Global"), ("constant", "Constant"), ("local", "Local"), ("generic", "Generic"),
    ("region", "Region"),
];
#[rustfmt::skip]
pub const ACCESSES: Words = &[
    ("default", DEFAULT_ACCESS), ("read_only", "ReadOnly"), ("write_only", "WriteOnly"), ("read_write", "ReadWrite"),
    ("rdonly", "ReadOnly"), ("wronly", "WriteOnly"), ("rdwr", "ReadWrite"),
];
pub const DEFAULT_ACCESS: &str = "Default";
/// Words that clrxasm takes for another, with the spelling that means what they say.
const MISREAD: [(&str, &str); 3] = [("globaloffsety", "goy"), ("globaloffsetz", "goz"), ("ushort", "u16")];

/// In the order of YAML, which is also that of `.arg`. Code object 3 has an offset in place of the alignment.
pub static KEYS: [Key; 14] = [
    key("", "Name", ".name"),
    key("", "TypeName", ".type_name"),
    key("", "Size", ".size"),
    key("", "Align", ".offset"),
    key("", "ValueKind", ".value_kind"),
    key("", "ValueType", ".value_type"),
    key("", "PointeeAlign", ".pointee_align"),
    key("", "AddrSpaceQual", ".address_space"),
    key("", "AccQual", ".access"),
    key("", "ActualAccQual", ".actual_access"),
    key("const", "IsConst", ".is_const"),
    key("restrict", "IsRestrict", ".is_restrict"),
    key("volatile", "IsVolatile", ".is_volatile"),
    key("pipe", "IsPipe", ".is_pipe"),
];
/// Places among the keys.
pub const SIZE: usize = 2;
pub const PLACE: usize = 3;
pub const KIND: usize = 4;
pub const POINTEE: usize = 6;
pub const FIRST_FLAG: usize = 10;

/// A value for each of [`KEYS`] that it has.
#[derive(Clone, Default)]
pub struct Argument(pub [Option<Item>; 14]);

/// The keys after the kind that this kind has, each with its words. One with none is a number.
pub fn fields(kind: &str) -> &'static [(usize, Words)] {
    match kind {
        "GlobalBuffer" => &[(5, TYPES), (7, SPACES), (9, ACCESSES)],
        "DynamicSharedPointer" => &[(5, TYPES), (POINTEE, &[]), (7, SPACES)],
        "Image" | "Pipe" => &[(5, TYPES), (8, ACCESSES), (9, ACCESSES)],
        _ => &[(5, TYPES)],
    }
}

impl Argument {
    fn number(&self, index: usize) -> u64 {
        match self.0[index] {
            Some(Item::Number(number)) => number,
            _ => 0,
        }
    }

    fn end(&self) -> u64 {
        self.number(PLACE) + self.number(SIZE)
    }
}

/// The size of the segment that passes the arguments.
pub fn segment_size(arguments: &[Argument], has_offsets: bool) -> u64 {
    if has_offsets {
        return arguments.last().map_or(0, Argument::end);
    }
    let add =
        |end: u64, argument: &Argument| end.next_multiple_of(argument.number(PLACE).max(1)) + argument.number(SIZE);
    arguments.iter().fold(0, add).next_multiple_of(16)
}

fn word(assembler: &mut Assembler, text: Statement, words: Words) -> Result<&'static str, Problem> {
    let (spelling, meaning) =
        words[choice(text, "a word for this part of `.arg`", &words.iter().map(|word| word.0).collect::<Vec<_>>())?];
    if let Some((_, better)) = MISREAD.iter().find(|word| word.0 == spelling) {
        let problem = Problem::warning(text.span, format!("as with clrxasm, this is stored as `{meaning}`"));
        assembler.report(problem.with_notes([format!("write `{better}`")]));
    }
    Ok(meaning)
}

fn power_of_two(assembler: &mut Assembler, text: Statement) -> Result<u64, Problem> {
    Some(bits(assembler, text, 32)?)
        .filter(|it| it.is_power_of_two())
        .ok_or_else(|| Problem::error(text.span, "an alignment is a power of two"))
}

/// Adds the argument that `op` describes to a kernel's.
pub fn parse(
    all: &mut Vec<Argument>,
    assembler: &mut Assembler,
    op: &PseudoOp,
    has_offsets: bool,
) -> Result<(), Problem> {
    let (mut argument, mut parts) = (Argument::default(), op.arguments(5..=9)?);
    // Flags follow the last part, after spaces.
    let (last, mut flags) = parts.pop().unwrap_or(op.rest).split_name();
    parts.push(last);
    while !flags.text.is_empty() {
        let (flag, rest) = flags.split_name();
        let names: Vec<&str> = KEYS[FIRST_FLAG..].iter().map(|key| key.source).collect();
        argument.0
            [FIRST_FLAG + choice(if flag.text.is_empty() { flags } else { flag }, "a flag of an argument", &names)?] =
            Some(Item::True);
        flags = rest;
    }
    if !parts[0].text.is_empty() {
        argument.0[0] = Some(Item::Text(name(parts[0], "an argument")?.into()));
    }
    if parts[1].text.starts_with('"') {
        argument.0[1] = Some(parts.remove(1).string()?).filter(|text| !text.is_empty()).map(Item::Text);
    }
    let [_, size, place, kind, ref rest @ ..] = parts[..] else {
        return Err(op.error("needs a size, a kind and a type"));
    };
    let size = assembler.number(size, 1..=u32::MAX.into())? as u64;
    let place = match (place.text, has_offsets) {
        ("", false) => size.next_power_of_two(),
        (_, false) => power_of_two(assembler, place)?,
        // An offset of 0 is one that is left out.
        (text, true) => match if text.is_empty() { 0 } else { bits(assembler, place, 32)? } {
            0 => all.last().map_or(0, Argument::end).next_multiple_of(size.next_power_of_two()),
            offset => offset,
        },
    };
    let kind = word(assembler, kind, KINDS)?;
    argument.0[SIZE..=KIND].clone_from_slice(&[Item::Number(size), Item::Number(place), Item::Word(kind)].map(Some));
    op.require(rest.len() <= fields(kind).len(), "has more parts than this kind of argument takes")?;
    for (at, &(index, words)) in fields(kind).iter().enumerate() {
        argument.0[index] = Some(match rest.get(at) {
            None if words == ACCESSES => Item::Word(DEFAULT_ACCESS),
            None => return Err(op.error(&format!("needs a part for this kind of argument's `{}`", KEYS[index].yaml))),
            Some(text) if words.is_empty() => Item::Number(power_of_two(assembler, *text)?),
            Some(text) => Item::Word(word(assembler, *text, words)?),
        });
    }
    all.push(argument);
    Ok(())
}
