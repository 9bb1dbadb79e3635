//! Small codecs and pieces of template that several formats have.

use super::prelude::*;
use super::registers::Bank;
use opscope_encoding::codec::{Integer, Names};
use opscope_model::wording::{list, quoted};

/// Text that is printed, and may be left out.
pub fn optional(node: impl Into<Node>) -> Node {
    either![node.into(), seq![]]
}

/// A part whose conditions do not choose between the alternatives round it, so that a fault in it is blamed on it.
pub fn regardless(node: Node) -> Node {
    either![node]
}

/// Builds a part once, so that all the templates that have it share what its phrases remember.
macro_rules! once {
    ($node:expr) => {{
        static NODE: std::sync::LazyLock<Node> = std::sync::LazyLock::new(|| $node);
        NODE.clone()
    }};
}
pub(super) use once;

/// Text that says nothing: it is never printed, and is taken from older sources.
pub fn tolerated(spellings: &[&'static str]) -> Node {
    either(std::iter::once(seq![]).chain(spellings.iter().map(|text| Node::Text(text))))
}

/// Takes the digits that come next. Too many give the largest number.
pub fn decimal(cursor: &mut Cursor) -> Option<u64> {
    let digits = cursor.word();
    let add = |number: u64, byte: u8| {
        byte.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    digits.bytes().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// `0x` and at least `least` digits, in upper case.
pub fn push_hex(out: &mut String, number: u64, least: u32) {
    out.push_str("0x");
    let start = out.len();
    opscope_model::digits::push_hex(out, number, least);
    out[start..].make_ascii_uppercase();
}

pub fn push_signed(out: &mut String, number: i64) {
    if number < 0 {
        out.push('-');
    }
    push_decimal(out, number.unsigned_abs());
}

/// Whether a register operand comes next, which must not be taken for an expression of symbols.
pub fn starts_with_register(text: &str) -> bool {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let mut cursor = Cursor { text, at: 0 };
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        for mark in ["-", "~", "(abs)", "(sat)", "|"] {
            cursor.eat(mark);
        }
    }
    let name = cursor.word();
    let is_general = name.len() > 1 && name.trim_end_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case("r");
    cursor.rest().starts_with('[') || is_general || Bank::named(name).is_some()
}

/// A field that the text does not show, and that the assembler fills with `VALUE`.
pub struct Preset<const VALUE: u64>;

impl<const VALUE: u64> Preset<VALUE> {
    pub const fn of(field: Field) -> Field {
        field.with(&Self).role(Role::Ignored)
    }
}

impl<const VALUE: u64> Codec for Preset<VALUE> {
    fn starts(&self) -> Starts {
        Starts::NONE
    }

    fn silent(&self) -> Option<u64> {
        Some(VALUE)
    }

    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        Some(VALUE)
    }

    fn parse(&self, _: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        Err(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "nothing"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == VALUE {
            "not in the text".to_owned()
        } else {
            format!("not in the text; iga64 writes {VALUE:#x}")
        }
    }

    fn blank(&self) -> Option<u64> {
        Some(VALUE)
    }
}

/// Names that have a shape in common, so that a wrong one can be told from something else.
pub struct OneOf {
    pub what: &'static str,
    /// What each starts with, before its digits or letters.
    pub lead: &'static str,
    pub names: &'static [Name],
}

impl OneOf {
    fn named(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        let value = Names(self.names).parse(cursor, width, scope).ok()?;
        // `f0.2` is not `f0` and then something else.
        (!matches!(cursor.rest().as_bytes(), [b'.', b'0'..=b'9', ..])).then_some(value)
    }
}

impl Codec for OneOf {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        Names(self.names).print(value, site, out)
    }

    fn accept(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        self.named(cursor, width, scope)
    }

    fn starts(&self) -> Starts {
        Names(self.names).starts()
    }

    fn silent(&self) -> Option<u64> {
        Names(self.names).silent()
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let start = *cursor;
        if let Some(value) = self.named(cursor, width, scope) {
            return Ok(value);
        }
        let rest = start.rest().strip_prefix(self.lead).ok_or(Miss::Absent)?;
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(rest.len());
        if length == 0 {
            return Err(Miss::Absent);
        }
        cursor.at =
            start.at + self.lead.len() + length + usize::from(self.lead == "<" && rest[length..].starts_with('>'));
        let shown = |text: &'_ str| text.trim_start_matches('|').to_owned();
        let is_usual =
            |name: &&Name| !name.1.is_empty() && self.names.iter().find(|first| first.0 == name.0) == Some(name);
        let legal = Vec::from_iter(self.names.iter().filter(is_usual).map(|name| shown(name.1)));
        let typed = quoted(&shown(&start.text[start.at..cursor.at]));
        Err(Miss::unfit(format!("{typed} is not {}: it may be {}", self.what, list(&legal, "or"))))
    }

    fn kind(&self) -> &'static str {
        self.what
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        Names(self.names).meaning(value, site)
    }

    fn blank(&self) -> Option<u64> {
        Names(self.names).blank()
    }

    fn named_values(&self) -> Vec<u64> {
        Names(self.names).named_values()
    }
}

/// A modifier field whose codec is [`OneOf`].
macro_rules! one_of {
    ($name:expr, $bits:expr, $what:literal, $lead:literal, $doc:expr, $names:expr $(,)?) => {
        field($name, $bits, Role::Modifier, &super::codecs::OneOf { what: $what, lead: $lead, names: $names }, $doc)
    };
}
pub(super) use one_of;

/// A subregister of `a0`.
pub struct AddressRegister {
    /// Whether the field counts in 32 bits. The text counts in whatever the field does.
    pub is_dword: bool,
}

impl Codec for AddressRegister {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str("a0.");
        push_decimal(out, value.bits);
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let index = cursor.eat("a0").then(|| cursor.eat(".").then(|| decimal(cursor))).flatten().flatten();
        match index.ok_or(Miss::Absent)? {
            index if index >> width == 0 => Ok(index),
            index => {
                Err(Miss::unfit(format!("a0.{index} is out of reach: the range is a0.0 to a0.{}", (1 << width) - 1)))
            }
        }
    }

    fn kind(&self) -> &'static str {
        "an address register such as `a0.0`"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("a0.{}, {} bits", value.bits, if self.is_dword { 32 } else { 16 })
    }
}

/// The bytes that are added to an address register: `,16` or `,-16`, or nothing for 0.
pub struct AddressOffset(pub Integer);

impl Codec for AddressOffset {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits != 0 {
            out.push(',');
            push_signed(out, self.0.number(value) as i64);
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        match cursor.eat(",") || cursor.rest().starts_with(['+', '-']) {
            true => self.0.parse(cursor, width, scope),
            false => Err(Miss::Absent),
        }
    }

    fn kind(&self) -> &'static str {
        "an offset"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("{:+} bytes", self.0.number(value))
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }
}
