//! What a row of each table says, in a few words. Each takes the bits that a row gives, and their mask.

use crate::isa::header::{
    ACCESS_MODE, ACCUMULATOR_WRITE, ATOMIC, CHANNEL_OFFSET, CONDITION_MODIFIER, EXEC_SIZE, FLAG, MASK_CONTROL,
    NO_DEPENDENCY_CHECK, NO_DEPENDENCY_CLEAR, PREDICATE_CONTROL, PREDICATE_INVERSE, SATURATE, SWITCH,
    predicate_control,
};
use crate::isa::operand::{ARCHITECTURE_FILE, DST, IMMEDIATE_FILE, Operand, SRC0, SRC1, stride_of};
use crate::isa::types::Type;
use crate::isa::{Syntax, ternary};
use opscope_encoding::codec::{Site, Value};
use opscope_encoding::{Field, Word};

fn text(field: Field, word: Word) -> String {
    let mut text = String::new();
    field.codec().print(Value::of(&field, word), &Site::at(0), &mut text);
    text.trim_start_matches(',').to_owned()
}

fn is_set(field: Field, word: Word) -> bool {
    field.bits.get(word) != 0
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
}

/// `(W) (8|M0) (sat) Align16`.
pub fn control(word: Word, _: Word) -> String {
    let is_align16 = is_set(ACCESS_MODE, word);
    let control = predicate_control(if is_align16 { Syntax::Align16 } else { Syntax::Iga });
    let flag = match is_set(PREDICATE_CONTROL, word) {
        true => format!("({}{}{})", text(PREDICATE_INVERSE, word), text(FLAG, word), text(control, word)),
        false if is_set(FLAG, word) => format!("flag {}", text(FLAG, word)),
        false => String::new(),
    };
    let channels = format!("({}{})", text(EXEC_SIZE, word), text(CHANNEL_OFFSET, word));
    let options = [SATURATE, ATOMIC, SWITCH, NO_DEPENDENCY_CHECK, NO_DEPENDENCY_CLEAR].map(|field| text(field, word));
    let mode = is_align16.then(|| "Align16".to_owned());
    joined([text(MASK_CONTROL, word), flag, channels].into_iter().chain(options).chain(mode))
}

/// `dst r<1>:f, src0 r:f, src1 imm:f`.
pub fn data_types(word: Word, _: Word) -> String {
    let spell = |name: &str, operand: &Operand, stride: &str| {
        let file = match operand.file.bits.get(word) {
            ARCHITECTURE_FILE => "arf",
            IMMEDIATE_FILE => "imm",
            _ if name == "dst" && is_set(DST.mode, word) => "r[…]",
            _ => "r",
        };
        format!("{name} {file}{stride}{}", operand.type_in(word).map_or("", Type::name))
    };
    let stride = format!("<{}>", stride_of(DST.stride.bits.get(word)));
    // A first source that is a number leaves no room for a second, and zeros stand for none.
    let has_second =
        !SRC0.operand.is_immediate(word) && (is_set(SRC1.operand.file, word) || is_set(SRC1.operand.kind, word));
    let second = has_second.then(|| spell("src1", &SRC1.operand, ""));
    Vec::from_iter([spell("dst", &DST, &stride), spell("src0", &SRC0.operand, "")].into_iter().chain(second)).join(", ")
}

/// `dst at byte 0, src0 at 4, src1 at 0`.
pub fn subregisters(word: Word, mask: Word) -> String {
    let operands = [("dst at byte", &DST), ("src0 at", &SRC0.operand), ("src1 at", &SRC1.operand)];
    let given = operands.iter().filter(|(_, operand)| operand.subregister.bits.get(mask) != 0);
    Vec::from_iter(given.map(|(name, operand)| format!("{name} {}", operand.subregister.bits.get(word)))).join(", ")
}

/// `-r<8;8,1>`.
pub fn source(word: Word, mask: Word) -> String {
    let source = if SRC0.width.bits.get(mask) != 0 { &SRC0 } else { &SRC1 };
    let register = if is_set(source.operand.mode, word) { "r[…]" } else { "r" };
    let vertical = source.region_in(word).map_or_else(String::new, |[vertical, ..]| format!("{vertical};"));
    let [modifier, width, horizontal] =
        [source.modifier, source.width, source.operand.stride].map(|field| text(field, word));
    format!("{modifier}{register}<{vertical}{width},{horizontal}>")
}

pub fn ternary_control(word: Word, mask: Word) -> String {
    let has_half = ternary::SOURCES[1..].iter().any(|source| source.type_in(word) == Some(Type::Hf));
    let others = [CONDITION_MODIFIER, ACCUMULATOR_WRITE].map(|field| text(field, word));
    let control = control(word & mask & !ACCESS_MODE.bits.mask(), mask);
    joined([control].into_iter().chain(others).chain(has_half.then(|| "with :hf sources".to_owned())))
}

/// `dst.0.xyzw:f, -src0.xyzw, src1.xyzw, src2.xyzw as :f`.
pub fn ternary_operands(word: Word, _: Word) -> String {
    let destination =
        [ternary::DST_SUBREGISTER, ternary::WRITE_MASK, ternary::DST_TYPE].map(|field| text(field, word)).concat();
    let source = |(index, source): (usize, &ternary::Source)| {
        format!("{}src{index}{}", text(source.modifier, word), text(source.swizzle, word))
    };
    let sources = Vec::from_iter(ternary::SOURCES.iter().enumerate().map(source)).join(", ");
    format!("dst{destination}, {sources} as {}", text(ternary::SOURCE_TYPE, word))
}
