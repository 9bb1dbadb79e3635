//! The words that follow the operands, such as `glc` and `offset:16`.

use super::{bounded, clrx, expect, printed, reading, reads, skip_comma};
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_encoding::{Cursor, Starts};
use opscope_model::Grid;

/// One bit, written as its name when set. LLVM's `noglc` and CLRX's `glc:0` say that it is clear.
pub struct Switch(pub &'static str);

impl Codec for Switch {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits == 1 {
            out.extend([" ", self.0]);
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if reads(scope, reading::CLRX) {
            return clrx::read_switch(self.0, cursor, scope);
        }
        skip_comma(cursor, scope);
        let word = cursor.word();
        match word.split_at_checked(word.len().saturating_sub(self.0.len())) {
            Some(("", name)) if name.eq_ignore_ascii_case(self.0) => Ok(1),
            Some(("no" | "NO", name)) if name.eq_ignore_ascii_case(self.0) => Ok(0),
            _ => Err(Miss::Absent),
        }
    }

    fn starts(&self) -> Starts {
        Starts::of(self.0).or(Starts::any_of(",n"))
    }

    fn silent(&self) -> Option<u64> {
        Some(0)
    }

    fn kind(&self) -> &'static str {
        "a modifier"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == 1 { "on" } else { "off" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.0]
    }
}

/// `name:value`.
pub struct Keyword {
    pub name: &'static str,
    pub value: &'static dyn Codec,
    /// What leaving it out stands for.
    pub default: u64,
    pub shows_default: bool,
}

impl Codec for Keyword {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        if value.bits == self.default && !self.shows_default {
            return Some(value.bits);
        }
        out.extend([" ", self.name, ":"]);
        self.value.print(value, site, out)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        skip_comma(cursor, scope);
        if !(cursor.eat(self.name) && cursor.eat(":")) {
            return Err(Miss::Absent);
        }
        match self.value.parse(cursor, width, scope) {
            Err(Miss::Absent) => {
                cursor.word();
                let names = Some(self.value.spellings()).filter(|names| !names.is_empty());
                let wanted =
                    names.map_or(self.value.kind().to_owned(), |names| opscope_model::wording::list(&names, "or"));
                Err(Miss::unfit(format!("`{}` takes {wanted}", self.name)))
            }
            other => other,
        }
    }

    fn starts(&self) -> Starts {
        Starts::of(self.name).or(Starts::of(","))
    }

    fn silent(&self) -> Option<u64> {
        (!self.shows_default).then_some(self.default)
    }

    fn kind(&self) -> &'static str {
        "a modifier"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        self.value.meaning(value, site)
    }

    fn blank(&self) -> Option<u64> {
        Some(self.default)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.name]
    }

    fn named_values(&self) -> Vec<u64> {
        self.value.named_values()
    }

    fn grid(&self, value: Value) -> Option<Grid> {
        self.value.grid(value)
    }
}

/// `[1,0,1]`: a bit for each operand.
pub struct BitList {
    /// What a clear and a set bit mean.
    pub meanings: [&'static str; 2],
    /// Whether a list may go on with ones for operands that the instruction does not have.
    pub allows_spare_ones: bool,
}

impl Codec for BitList {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        for index in 0..value.width {
            out.extend([if index == 0 { '[' } else { ',' }, if value.bits >> index & 1 == 1 { '1' } else { '0' }]);
        }
        printed(out, format_args!("]"), value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let (mut bits, mut count, is_clrx) = (0, 0, reads(scope, reading::CLRX));
        while count < 4 && cursor.eat(if count == 0 { "[" } else { "," }) {
            let item = match is_clrx {
                true => clrx::read_parameter(cursor, scope),
                false => bounded(cursor, scope, "an item of this list", 0..=1),
            };
            bits |= item? << count;
            count += 1;
        }
        if count == 0 {
            return if is_clrx { bounded(cursor, scope, "a mask", 0..=(1 << width) - 1) } else { Err(Miss::Absent) };
        }
        expect(cursor, "]")?;
        if bits >> width != 0 && !self.allows_spare_ones {
            return Err(Miss::unfit(format!("this instruction has only {width} operands for the list to set")));
        }
        Ok(bits & !(u64::MAX << width))
    }

    fn kind(&self) -> &'static str {
        "a list such as [1,0]"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        (0..value.width).map(|index| self.meanings[(value.bits >> index & 1) as usize]).collect::<Vec<_>>().join(", ")
    }
}

/// Bits that the text does not give, or gives only as `text`. They assemble to `value`.
pub struct Implied {
    pub text: &'static str,
    pub value: u64,
    pub meaning: &'static str,
}

impl Codec for Implied {
    fn print(&self, _: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str(self.text);
        Some(self.value)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        if !self.text.is_empty() && cursor.eat(self.text) { Ok(self.value) } else { Err(Miss::Absent) }
    }

    fn kind(&self) -> &'static str {
        self.text
    }

    fn meaning(&self, _: Value, _: &Site) -> String {
        self.meaning.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        self.text.is_empty().then_some(self.value)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.text]
    }
}

/// One counter of `s_waitcnt`. Its largest value, which is also its default, does not wait.
pub struct Counter {
    pub name: &'static str,
    pub largest: u64,
    pub shows_default: bool,
    /// What is printed between two counters, besides a space.
    pub joint: &'static str,
}

impl Codec for Counter {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits == self.largest && !self.shows_default {
            return Some(value.bits);
        }
        out.push_str(if out.ends_with(')') { self.joint } else { "" });
        printed(out, format_args!(" {}({})", self.name, value.bits), value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let _ = cursor.eat("&") || cursor.eat(",");
        let saturates = match cursor.word().to_ascii_lowercase().strip_prefix(self.name) {
            Some("") => false,
            Some("_sat") => true,
            _ => return Err(Miss::Absent),
        };
        expect(cursor, "(")?;
        let count = bounded(cursor, scope, self.name, 0..=if saturates { u64::MAX } else { self.largest }.into())?;
        expect(cursor, ")").map(|()| count.min(self.largest))
    }

    fn kind(&self) -> &'static str {
        "a counter"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        match value.bits {
            0 => "waits until all are done".to_owned(),
            count if count == self.largest => "does not wait".to_owned(),
            count => format!("waits until at most {count} are left"),
        }
    }

    fn blank(&self) -> Option<u64> {
        Some(self.largest)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.name]
    }
}
