//! The fields of a message's descriptors. What the low 19 bits mean depends on the unit and on the message.

mod data_port;
mod fixed_function;
mod shared;

pub use shared::SharedMessage;

use crate::isa::send::{DESCRIPTOR, EXTENDED, EXTENSION, SECOND_LENGTH, SPLIT_EXTENSION, UNIT};
use crate::isa::{Format, Row};
use opscope_encoding::codec::{Codec, Integer, Miss, Name, Scope, Site, Value};
use opscope_encoding::{Bits, Cursor, Field, Word, bit, bits, describe_field, describe_unread, field, names};
use opscope_model::wording::count;
use opscope_model::{FieldInfo, Role};

/// A number that has no text of its own, with a function that says what it means.
struct Meaning(fn(u64) -> String);

impl Codec for Meaning {
    fn print(&self, value: Value, _: &Site, _: &mut String) -> Option<u64> {
        Some(value.bits)
    }

    fn parse(&self, _: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        Err(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        self.0(value.bits)
    }
}

const fn number(name: &'static str, bits: Bits, meaning: &'static Meaning, doc: &'static str) -> Field {
    field(name, bits, Role::Immediate, meaning, doc)
}

const fn switch(name: &'static str, position: u8, doc: &'static str) -> Field {
    names(name, bit(position), doc, &[(0, "", "no"), (1, "", "yes")])
}

const REGISTERS: Meaning = Meaning(|registers| count(registers as usize, "register"));

const SPAWNER: u64 = 7;
const DATA_PORT_1: u64 = 12;
const UNITS: &[Name] = &[
    (0, "null", "no unit"),
    (2, "smpl", "the sampler"),
    (3, "gtwy", "the message gateway"),
    (4, "dc2", "data cache port 2"),
    (5, "rc", "the render cache"),
    (6, "urb", "the unified return buffer"),
    (SPAWNER, "ts", "the thread spawner"),
    (8, "vme", "video motion estimation"),
    (9, "dcro", "the constant cache"),
    (10, "dc0", "data cache port 0"),
    (11, "pixi", "the pixel interpolator"),
    (DATA_PORT_1, "dc1", "data cache port 1"),
    (13, "cre", "check and refinement for video"),
];
const SFID: Field = names("SFID", UNIT, "The shared unit that gets the message.", UNITS);
const XLEN: Field = number("Xlen", SECOND_LENGTH, &REGISTERS, "How many registers are sent from the second source.");
const EXTENDED_CONTROL: Field = field(
    "ExtendedFunctionControl",
    EXTENSION,
    Role::Immediate,
    &Integer::UNSIGNED,
    "Bits 31:16 of the extended descriptor, which a few messages use for an offset.",
);

// From here on, bits are counted within the descriptor.
const MLEN: Field = number("Mlen", bits(25, 28), &REGISTERS, "How many registers are sent from the first source.");
const RLEN: Field = number("Rlen", bits(20, 24), &REGISTERS, "How many registers the reply fills.");
const HEADER: Field = names(
    "Header",
    bit(19),
    "Whether the first register sent is a header, with settings for all channels.",
    &[(0, "", "absent"), (1, "", "present")],
);
const FUNCTION_CONTROL: Field = field(
    "FunctionControl",
    bits(0, 18),
    Role::Immediate,
    &Integer::UNSIGNED,
    "What the unit is asked to do. opscope does not know how this unit reads these bits.",
);
const SURFACE: Field = number(
    "BTI",
    bits(0, 7),
    &Meaning(|index| match index {
        0xfc => "a bindless surface".to_owned(),
        0xfd => "stateless memory, not coherent".to_owned(),
        0xfe => "shared local memory".to_owned(),
        0xff => "stateless memory, coherent".to_owned(),
        _ => format!("surface {index}"),
    }),
    "The buffer or image, as an index into the binding table that the driver set up.",
);

/// The field that names the message, and then the others that this message has.
fn function_fields(unit: u64, descriptor: Word) -> Option<Vec<Field>> {
    match unit {
        2 => Some(fixed_function::sampler(descriptor)),
        3 => Some(fixed_function::GATEWAY.to_vec()),
        5 => Some(fixed_function::render_cache(descriptor)),
        6 => Some(fixed_function::RETURN_BUFFER.to_vec()),
        SPAWNER => Some(fixed_function::SPAWNER.to_vec()),
        9 => Some(data_port::constant_cache(descriptor)),
        10 => Some(data_port::port_0(descriptor)),
        DATA_PORT_1 => Some(data_port::port_1(descriptor)),
        _ => None,
    }
}

/// Gives the descriptors among a send's fields their children, and a meaning in words.
pub fn break_down(row: &Row, word: Word, fields: &mut [FieldInfo]) {
    let describe = |field: &Field| describe_field(field, word, &Site::at(0));
    let mut unit = None;
    if let Some(extended) = fields.iter_mut().find(|field| field.name == EXTENDED.name) {
        let parts: &[Field] = match row.format {
            Format::SplitSend => &[SFID, XLEN, EXTENDED_CONTROL.over(SPLIT_EXTENSION)],
            _ => &[SFID, EXTENDED_CONTROL],
        };
        extended.children = parts.iter().map(describe).collect();
        extended.meaning = format!("to {}", extended.children[0].meaning);
        unit = Some(UNIT.get(word));
    }
    if let Some(descriptor) = fields.iter_mut().find(|field| field.name == DESCRIPTOR.name) {
        let function = unit.and_then(|unit| function_fields(unit, DESCRIPTOR.bits.get(word).into()));
        let is_named = function.is_some();
        let placed = |field: Field| field.at((DESCRIPTOR.bits.first() + field.bits.first()) as u8);
        let parts = [MLEN, RLEN, HEADER].into_iter().chain(function.unwrap_or(vec![FUNCTION_CONTROL]));
        let parts: Vec<Field> = parts.map(placed).collect();
        let mut children: Vec<FieldInfo> = parts.iter().map(describe).collect();
        let message = if is_named { format!("{}; ", children[3].meaning) } else { String::new() };
        descriptor.meaning = format!("{message}{} out, {} back", children[0].meaning, children[1].meaning);
        let unread = parts.iter().fold(DESCRIPTOR.bits.mask(), |left, part| left & !part.bits.mask());
        children.extend(describe_unread(unread, word).map(|mut rest| {
            (rest.name, rest.doc) =
                ("other".to_owned(), "Bits for which opscope knows no use in this message.".to_owned());
            rest
        }));
        descriptor.children = children;
    }
}
