//! Constants. Only the way that one is written decides whether it is inline: `0x3f800000` is not `1.0`.

use crate::operand::constant::{Constant, FIRST_FLOAT, Literal, fitted, floats, integer_code, read_float};
use crate::operand::{Number, expect, may_be_constant, printed, reading, reads};
use half::f16;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};

/// A float as a word. Of 64 bits, the high half is kept.
fn word_of(float: f64, width: u32) -> Option<u32> {
    let high = || (float.to_bits() + 0x7fff_ffff + (float.to_bits() >> 32 & 1)) >> 32;
    match width {
        16 => Some(f16::from_f64(float)).filter(|half| half.is_finite()).map(|half| half.to_bits().into()),
        32 => Some(float as f32).filter(|single| single.is_finite()).map(f32::to_bits),
        _ => float.is_finite().then(|| high() as u32),
    }
}

/// `h`, `s` and `l` ask for 16, 32 and 64 bits. A float is inline only at the width of its operand.
fn float(literal: &Literal, float: f64, suffix: Option<char>, scope: &dyn Scope) -> Result<(u32, Option<u16>), Miss> {
    let (own, is_old) = (literal.kind.float_width(), reads(scope, reading::OLD_FLOATS));
    let width = match suffix {
        Some('h') => 16,
        Some('s') => 32,
        Some(_) => 64,
        None if is_old => own.min(32),
        None => own,
    };
    let word =
        word_of(float, width).ok_or_else(|| Miss::unfit(format!("this is too large for a {width}-bit float")))?;
    let mut codes = (FIRST_FLOAT..).zip(floats(literal.device));
    let code = codes.find(|(_, inline)| word_of(**inline, width) == Some(word)).map(|it| it.0);
    Ok(match (word, is_old) {
        (0, _) if is_old || width == own => (0, integer_code(0)),
        (_, true) => (word, code.filter(|_| width == 32)),
        (_, false) => (word, code.filter(|_| width == own)),
    })
}

fn integer(cursor: &mut Cursor, scope: &dyn Scope) -> Result<(u32, Option<u16>), Miss> {
    let (number, code) = match scope.deferred(cursor) {
        Some(number) => (number?, None),
        None => scope.integer(cursor).map(|number| (number, integer_code((number as i64).into())))?,
    };
    let number = if reads(scope, reading::CUTS) { number } else { fitted((number as i64).into(), 32)? };
    Ok((number as u32, code))
}

pub fn read_constant(literal: &Literal, cursor: &mut Cursor, scope: &dyn Scope) -> Result<Constant, Miss> {
    if !may_be_constant(*cursor, literal.device, scope) {
        return Err(Miss::Absent);
    }
    let is_called = cursor.eat("lit(");
    // After `@`, what looks like a register or a float is a symbol.
    let is_expression = cursor.eat("@");
    let mut ahead = *cursor;
    ahead.eat("+");
    let (word, code) = match read_float(&mut ahead, &['h', 's', 'l']).filter(|_| !is_expression) {
        Some((number, suffix)) => {
            *cursor = ahead;
            float(literal, number, suffix, scope)?
        }
        None => integer(cursor, scope)?,
    };
    if is_called {
        expect(cursor, ")")?;
    }
    let is_forced = is_called || literal.is_fixed || reads(scope, reading::LITERALS);
    Ok(code.filter(|_| !is_forced).map_or(Constant::Literal(word), Constant::Inline))
}

/// The offset of a scalar load on gfx7, in a word of its own. One that would fit in 8 bits is written `lit(n)`.
pub struct WordOffset(pub Number);

impl Codec for WordOffset {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        match value.bits {
            small @ ..=64 => printed(out, format_args!("lit({small})"), small),
            small @ ..=0xff => printed(out, format_args!("lit({small:#x})"), small),
            _ => self.0.print(value, site, out),
        }
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let is_called = cursor.eat("lit(");
        let words = self.0.parse(cursor, width, scope)?;
        expect(cursor, if is_called { ")" } else { "" }).map(|()| words)
    }

    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        self.0.meaning(value, site)
    }
}
