//! Names for numbers. Most are LLVM's in lower case, without their prefix, and `@` lets an expression stand for one.

use crate::device::Generation::{self, Gfx6};
use crate::operand::buffer_format::{self, DATA, DATA_PREFIX, NUMBER_PREFIX};
use crate::operand::message::{self, GS, GS_DONE, GS_OPERATIONS, parts};
use crate::operand::{bounded, expect, printed};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Name, Scope, Site, Value};
use opscope_model::wording::{did_you_mean, quoted};

pub struct Named {
    /// LLVM's names.
    pub shared: &'static [Name],
    /// Names that are printed in their place, and further ones.
    pub own: &'static [Name],
    /// What may stand before a name.
    pub prefixes: &'static [&'static str],
}

fn without_prefix<'a>(name: &'a str, prefixes: &[&str]) -> &'a str {
    let rest = |prefix: &&str| name.split_at_checked(prefix.len()).filter(|parts| parts.0.eq_ignore_ascii_case(prefix));
    prefixes.iter().find_map(rest).map_or(name, |parts| parts.1)
}

impl Named {
    fn all(&self) -> impl Iterator<Item = (u64, &'static str)> + Clone {
        self.own.iter().chain(self.shared).map(|name| (name.0, without_prefix(name.1, self.prefixes)))
    }

    fn has(&self, value: u64) -> bool {
        self.all().any(|name| name.0 == value)
    }

    fn write(&self, value: u64, out: &mut String) {
        out.push_str(
            &self.all().find(|name| name.0 == value).map_or(format!("@{value}"), |it| it.1.to_ascii_lowercase()),
        );
    }
}

impl Codec for Named {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        self.write(value.bits, out);
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if cursor.eat("@") {
            return bounded(cursor, scope, "its number", 0..=(1 << width) - 1);
        }
        if let Some(hyphenated) = self.own.iter().find(|name| name.1.contains('-') && cursor.eat(name.1)) {
            return Ok(hyphenated.0);
        }
        let typed = cursor.word();
        let bare = without_prefix(typed, self.prefixes);
        self.all().find(|name| name.1.eq_ignore_ascii_case(bare)).map(|name| name.0).ok_or_else(|| {
            let advice = did_you_mean(bare, self.all().map(|name| name.1));
            let advice = advice.unwrap_or("a number or an expression needs `@` before it".to_owned());
            Miss::Unfit {
                message: format!("{} is not a name that this target has", quoted(typed)),
                notes: vec![advice],
            }
        })
    }

    fn kind(&self) -> &'static str {
        "a name, or `@` and a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let mut names = self.shared.iter().chain(self.own);
        names.find(|name| name.0 == value.bits).map_or("one that has no name", |name| name.2).to_owned()
    }

    fn named_values(&self) -> Vec<u64> {
        (0..64).filter(|value| self.has(*value)).collect()
    }
}

pub struct Message(pub Generation);

const OPERATIONS: Named = Named { shared: &GS_OPERATIONS, own: &[(3, "emit-cut", "")], prefixes: &["GS_OP_"] };

impl Message {
    fn messages(&self) -> Named {
        Named { shared: message::Message(self.0).messages(), own: &[(15, "system", "")], prefixes: &["MSG_"] }
    }
}

impl Codec for Message {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let ([id, operation, stream], messages) = (parts(value.bits), self.messages());
        out.push_str("sendmsg(");
        messages.write(id, out);
        if operation | stream != 0 || matches!(id, GS | GS_DONE) || (id != 0 && !messages.has(id)) {
            out.push_str(", ");
            OPERATIONS.write(operation, out);
        }
        if operation | stream != 0 {
            printed(out, format_args!(", {stream}"), 0)?;
        }
        printed(out, format_args!(")"), value.bits & 0x37f)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("sendmsg(") {
            return Err(Miss::Absent);
        }
        let id = self.messages().parse(cursor, 4, scope)?;
        let operation = cursor.eat(",").then(|| OPERATIONS.parse(cursor, 3, scope)).transpose()?;
        let stream = cursor.eat(",").then(|| bounded(cursor, scope, "a stream", 0..=3)).transpose()?;
        expect(cursor, ")")?;
        match (id, operation, stream) {
            (GS | GS_DONE, None, _) => Err(Miss::unfit("this message needs an operation after its name")),
            (GS | GS_DONE, Some(1..), None) => Err(Miss::unfit("this operation needs a stream after its name")),
            _ => Ok(id | operation.unwrap_or(0) << 4 | stream.unwrap_or(0) << 8),
        }
    }

    fn kind(&self) -> &'static str {
        "`sendmsg(…)`"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        message::Message(self.0).meaning(value, site)
    }
}

/// `[8_8,uint]`. Either half may be left out.
pub struct BufferFormat;

/// CLRX names number format 6 on every generation.
const SHARED: buffer_format::BufferFormat = buffer_format::BufferFormat(Gfx6);
const DEFAULT: u64 = buffer_format::BufferFormat::DEFAULT;

fn read_half(cursor: &mut Cursor, scope: &dyn Scope, prefix: &str, names: &[&str]) -> Result<Option<u64>, Miss> {
    if cursor.eat("@") {
        return bounded(cursor, scope, "a format's number", 0..=names.len() as i128 - 1).map(Some);
    }
    let mut ahead = *cursor;
    let typed = without_prefix(ahead.word(), &[prefix]);
    let found = names.iter().position(|name| name.trim_end_matches("_15").eq_ignore_ascii_case(typed));
    *cursor = if found.is_some() { ahead } else { *cursor };
    Ok(found.map(|index| index as u64))
}

impl Codec for BufferFormat {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (data, number) = (value.bits & 15, value.bits >> 4);
        let data = (data != DEFAULT).then(|| DATA[data as usize].trim_end_matches("_15"));
        let names: Vec<&str> =
            data.into_iter().chain((number != 0).then(|| SHARED.numbers()[number as usize])).collect();
        printed(out, format_args!("[{}]", names.join(",").to_ascii_lowercase()), value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        expect(cursor, "[")?;
        let data = read_half(cursor, scope, DATA_PREFIX, &DATA)?;
        let number = match data.is_none() || cursor.eat(",") {
            true => read_half(cursor, scope, NUMBER_PREFIX, &SHARED.numbers())?,
            false => Some(0),
        };
        let number = number.ok_or_else(|| Miss::unfit(format!("{} is not a format", quoted(cursor.word()))))?;
        expect(cursor, "]").map(|()| data.unwrap_or(DEFAULT) | number << 4)
    }

    fn kind(&self) -> &'static str {
        "a format such as `[32_32,float]`"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        SHARED.meaning(value, site)
    }
}
