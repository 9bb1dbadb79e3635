//! What a simulator needs of an instruction, read through the same fields as its text.

use crate::SharedMessage;
use crate::instruction::Stored;
use crate::isa::flow::{BRANCH_CONTROL, JIP, UIP};
use crate::isa::header::*;
use crate::isa::immediate::IMM32;
use crate::isa::operand::{self, DST, SRC0, SRC1};
use crate::isa::registers::{Architecture, REGISTER_BYTES};
use crate::isa::swizzled::IN_ORDER;
use crate::isa::types::{TERNARY_TYPES, Type};
use crate::isa::{Format, math, row_of, ternary};
use crate::region::{Region, accesses, source_count};
use opscope_encoding::codec::{Site, Value};
use opscope_encoding::{Field, Word};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decoded {
    /// In bytes.
    pub size: usize,
    /// The mnemonic, with the function of `math` or a branch's `.b`.
    pub name: String,
    pub channels: u32,
    /// A bit for each channel that the size and any write mask leave on.
    pub enabled: u32,
    /// `(W)`.
    pub is_unmasked: bool,
    /// Whether each channel has a predicate, and whether that is inverted.
    pub predicate: Option<bool>,
    /// Such as `(lt)`, or nothing.
    pub condition: String,
    /// `f0.0` to `f1.1`, as 0 to 3.
    pub flag: u32,
    pub destination: Option<Operand>,
    /// Those of a known message are its registers.
    pub sources: Vec<Operand>,
    /// JIP and UIP, in bytes from the start of the branch.
    pub targets: [i32; 2],
    pub message: Option<SharedMessage>,
    /// Something that changes what the instruction does, and that the fields above leave out.
    pub oddity: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    General(u32),
    /// By its name, such as `acc0`.
    Architecture(String),
    Immediate(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    /// Such as `:ud`.
    pub kind: &'static str,
    /// Where each channel's element is, from the start of the register.
    pub bytes: Vec<u32>,
    pub negate: bool,
    pub absolute: bool,
}

/// Decodes the instruction that `code` starts with, or says what is there instead.
pub fn decode(code: &[u8]) -> Result<Decoded, String> {
    let stored = Stored::first_of(code).map_err(|_| "an instruction that is cut off")?;
    let word = stored.expanded();
    let row = row_of(word).ok_or("an unknown opcode")?;
    let (get, is_set) = (|field: Field| field.bits.get(word), |field: Field| field.bits.get(word) != 0);
    let channels = 1 << get(EXEC_SIZE);
    let mut decoded = Decoded {
        size: stored.size(),
        name: row.mnemonic.to_owned(),
        channels,
        enabled: !u32::MAX.unbounded_shl(channels),
        is_unmasked: is_set(MASK_CONTROL),
        predicate: is_set(PREDICATE_CONTROL).then(|| is_set(PREDICATE_INVERSE)),
        flag: get(FLAG) as u32,
        ..Decoded::default()
    };
    match row.format {
        Format::Math => decoded.name += &spelling(math::FUNCTION, word),
        Format::JipUipControl => decoded.name += &spelling(BRANCH_CONTROL, word),
        Format::Unary | Format::Binary | Format::Ternary => decoded.condition = spelling(CONDITION_MODIFIER, word),
        _ => {}
    }
    let has_operands = match row.format {
        Format::Unary | Format::Binary | Format::Math => decoded.read_operands(word),
        Format::Ternary => decoded.read_three_sources(word),
        Format::Send => decoded.read_message(word),
        Format::Jip | Format::JipUip | Format::JipUipControl => {
            decoded.targets = [JIP, UIP].map(|target| get(target) as i32);
            Some(())
        }
        _ => None,
    };
    let oddities = [
        (is_set(ACCESS_MODE) != (row.format == Format::Ternary), "this access mode"),
        (has_operands.is_none(), "such operands"),
        (get(PREDICATE_CONTROL) > 1, "a predicate that combines channels"),
        (is_set(CHANNEL_OFFSET), "a channel offset"),
        (is_set(SATURATE), "`(sat)`"),
        (is_set(ACCUMULATOR_WRITE) && !row.format.has_target() && row.format != Format::Send, "`{AccWrEn}`"),
    ];
    decoded.oddity = oddities.into_iter().find(|oddity| oddity.0).map(|oddity| oddity.1);
    Ok(decoded)
}

fn spelling(field: Field, word: Word) -> String {
    let (mut text, value) = (String::new(), Value { bits: field.bits.get(word), width: field.bits.width(), word });
    if field.codec().print(value, &Site::at(0), &mut text).is_none() {
        text.push('?');
    }
    text
}

fn place(operand: &operand::Operand, word: Word) -> Option<Place> {
    operand.is_direct(word).then(|| match operand.file.bits.get(word) {
        operand::GENERAL_FILE => Place::General(operand.register.bits.get(word) as u32),
        _ => Place::Architecture(spelling(operand.register.with(&Architecture), word)),
    })
}

impl Operand {
    fn new(place: Place, region: Region, modifier: u64) -> Operand {
        let byte =
            |channel| (region.element(channel) * region.kind.bytes() + region.offset % region.kind.bytes()) as u32;
        let bytes = (0..region.channels).map(byte).collect();
        Operand { place, kind: region.kind.name(), bytes, negate: modifier & 2 != 0, absolute: modifier & 1 != 0 }
    }
}

impl Decoded {
    /// Elements that are `step` apart.
    fn run(&self, kind: Type, offset: u64, step: u64) -> Region {
        Region { kind, offset, channels: self.channels.into(), shape: [step, 1, 0] }
    }

    fn read_operands(&mut self, word: Word) -> Option<()> {
        let accesses = accesses(word);
        let register = |operand: &operand::Operand, modifier: u64| {
            let access = accesses.iter().find(|access| std::ptr::eq(access.operand, operand))?;
            Some(Operand::new(place(operand, word)?, access.region, modifier))
        };
        self.destination = Some(register(&DST, 0)?);
        for source in [&SRC0, &SRC1].into_iter().take(source_count(word)) {
            self.sources.push(match source.operand.is_immediate(word) {
                true => {
                    let number = Place::Immediate(IMM32.bits.get(word) as u32);
                    Operand::new(number, self.run(source.operand.type_in(word)?, 0, 0), 0)
                }
                false => register(&source.operand, source.modifier.bits.get(word))?,
            });
        }
        Some(())
    }

    fn read_three_sources(&mut self, word: Word) -> Option<()> {
        let general = |register: Field| Place::General(register.bits.get(word) as u32);
        let kind = TERNARY_TYPES.get(ternary::DST_TYPE.bits.get(word))?;
        let written = self.run(kind, 4 * ternary::DST_SUBREGISTER.bits.get(word), 1);
        self.destination = Some(Operand::new(general(ternary::DST_REGISTER), written, 0));
        // The write mask applies to each group of four channels.
        self.enabled &= ternary::WRITE_MASK.bits.get(word) as u32 * 0x1111_1111;
        for source in &ternary::SOURCES {
            let is_plain = source.replicate.bits.get(word) == 1 || source.swizzle.bits.get(word) == IN_ORDER;
            let (offset, step) = is_plain.then(|| source.start_and_step(word))?;
            let region = self.run(source.type_in(word)?, offset, step);
            self.sources.push(Operand::new(general(source.register), region, source.modifier.bits.get(word)));
        }
        Some(())
    }

    fn read_message(&mut self, word: Word) -> Option<()> {
        self.message = SharedMessage::of(word);
        // A reply is whole words, whatever type the text gives it.
        let kind = DST.type_in(word).filter(|kind| kind.bytes() == 4).unwrap_or(Type::Ud);
        let reply = Operand::new(place(&DST, word)?, self.run(kind, 0, 1), 0);
        self.destination = matches!(self.message, Some(SharedMessage::Read(_))).then_some(reply);
        for index in 0..self.message.map_or(0, SharedMessage::length) {
            self.sources.push(Operand::new(
                place(&SRC0.operand, word)?,
                self.run(Type::Ud, index * REGISTER_BYTES, 1),
                0,
            ));
        }
        Some(())
    }
}
