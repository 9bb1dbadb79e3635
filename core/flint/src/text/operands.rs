//! Reads registers, numbers and flags.

use super::parser::Parser;
use super::print::BANKS;
use super::scanner::Scanner;
use crate::Error;
use crate::ir::*;
use opscope_model::wording::quoted;

impl Parser<'_> {
    pub fn register(&mut self) -> Result<Register, Error> {
        let start = self.scanner;
        if start.rest().starts_with('%') {
            let variable = self.refer("%")?;
            return match self.variables[variable] {
                Parameter::Register(index) => Ok(Register::Virtual(index)),
                Parameter::Flag(_) => {
                    Err(self.scanner.error_since(start, "this is a flag, and a register is needed".into()))
                }
            };
        }
        let word = self.scanner.word();
        let (letters, digits) = word.split_at(word.find(|each: char| each.is_ascii_digit()).unwrap_or(word.len()));
        let numbered = BANKS.iter().find(|bank| bank.0 == letters).and_then(|bank| Some(bank.1(digits.parse().ok()?)));
        match word {
            "ip" => Ok(Register::Ip),
            "null" => Ok(Register::Null),
            _ => numbered.ok_or_else(|| start.expected("a register such as `%x` or `r4`")),
        }
    }

    fn kind(&mut self) -> Result<Type, Error> {
        if !self.scanner.eat(":") {
            return Err(self.scanner.expected("a type such as `:u32`"));
        }
        self.scanner.choice()
    }

    /// Takes a square bracket, unless it starts the next instruction.
    fn opens_layout(&mut self) -> bool {
        let mut ahead = self.scanner;
        ahead.eat("[") && !ahead.peek_word().starts_with("simd") && self.scanner.eat("[")
    }

    fn property(&mut self, name: &str) -> Result<u32, Error> {
        self.scanner.expect(name)?;
        self.scanner.expect("=")?;
        self.scanner.number()
    }

    pub fn destination(&mut self) -> Result<Destination, Error> {
        let mut destination = Destination::new(self.register()?, self.kind()?);
        if self.opens_layout() {
            self.list("]", &mut |parser| {
                match parser.scanner.peek_word() {
                    name @ "byte" => destination.byte = parser.property(name)?,
                    name @ "hstride" => destination.hstride = parser.property(name)?,
                    _ => return Err(parser.scanner.expected("`byte` or `hstride`")),
                }
                Ok(())
            })?;
        }
        Ok(destination)
    }

    pub fn source(&mut self) -> Result<Source, Error> {
        let has_minus = self.scanner.eat_minus();
        if self.scanner.eat_all(&["abs", "("]) {
            let has_inner_minus = starts_number(self.scanner.after_minus()) && self.scanner.eat_minus();
            let start = self.scanner;
            let source = self.plain_source(has_inner_minus)?;
            if source.negate {
                return Err(self
                    .scanner
                    .error_since(start, "this has no negative: put the `-` before `abs`".to_owned()));
            }
            self.scanner.expect(")")?;
            return Ok(Source { negate: has_minus, absolute: true, ..source });
        }
        if has_minus && starts_number(self.scanner.after_minus()) && self.scanner.eat_minus() {
            return Ok(self.plain_source(true)?.negated());
        }
        self.plain_source(has_minus)
    }

    fn plain_source(&mut self, has_minus: bool) -> Result<Source, Error> {
        if starts_number(self.scanner) {
            return self.immediate(has_minus);
        }
        let mut source = Source { negate: has_minus, ..Source::new(self.register()?, self.kind()?) };
        if self.opens_layout() {
            self.list("]", &mut |parser| {
                match parser.scanner.peek_word() {
                    name @ "byte" => source.byte = parser.property(name)?,
                    "vstride" => {
                        let vstride = parser.property("vstride")?;
                        let (width, hstride) = (parser.property(", width")?, parser.property(", hstride")?);
                        source.region = Some(Region { vstride, width, hstride });
                    }
                    _ if parser.scanner.eat("broadcast") => source.region = Some(Region::BROADCAST),
                    _ => return Err(parser.scanner.expected("`byte`, `broadcast` or `vstride`")),
                }
                Ok(())
            })?;
        }
        Ok(source)
    }

    /// A minus sign belongs to the number if its type has such a number, and else negates it.
    fn immediate(&mut self, has_minus: bool) -> Result<Source, Error> {
        let start = self.scanner;
        let numeral = self.scanner.numeral();
        let kind = self.kind()?;
        let whole: Option<u32> = numeral.parse().ok();
        let (bits, negate, range) = match kind {
            Type::F32 => {
                let fits = |number: &f32| !number.is_infinite() || numeral.starts_with('i');
                let bits = numeral.parse().ok().filter(fits).map(f32::to_bits);
                (
                    bits.map(|bits| bits | u32::from(has_minus) << 31),
                    false,
                    "a decimal number up to 3.4028235e38, `inf` or `nan`",
                )
            }
            Type::I32 => {
                let whole = whole.filter(|whole| *whole <= i32::MAX.cast_unsigned() + u32::from(has_minus));
                let bits = whole.map(|whole| if has_minus { whole.wrapping_neg() } else { whole });
                (bits, has_minus && bits == Some(0), "a whole decimal number from -2147483648 to 2147483647")
            }
            Type::U32 => (whole, has_minus, "a whole decimal number from 0 to 4294967295"),
            _ => return Err(self.scanner.error_since(start, "a number is `u32`, `i32` or `f32`".to_owned())),
        };
        let Some(bits) = bits else {
            let message = format!("{} is no `{}`", quoted(numeral), kind.name());
            return Err(self.scanner.error_since(start, message).noting(format!("that is {range}")));
        };
        if self.opens_layout() {
            return Err(self.scanner.error_since(start, "a number has no offset or region".to_owned()));
        }
        Ok(Source { negate, ..Source::new(Register::Immediate(bits), kind) })
    }

    pub fn flag(&mut self) -> Result<Flag, Error> {
        let start = self.scanner;
        if start.rest().starts_with('%') {
            let variable = self.refer("%")?;
            return match self.variables[variable] {
                Parameter::Flag(index) => Ok(Flag::Virtual(index)),
                Parameter::Register(_) => {
                    Err(self.scanner.error_since(start, "this is a register, and a flag is needed".into()))
                }
            };
        }
        match self.register() {
            Ok(Register::Flags(register)) if self.scanner.eat(".") => {
                Ok(Flag::Physical(register, self.scanner.number()?))
            }
            _ => Err(start.expected("a flag such as `%done` or `f0.0`")),
        }
    }

    pub fn predicate(&mut self) -> Result<Predicate, Error> {
        self.scanner.expect("(")?;
        let inverted = self.scanner.eat_minus();
        if !inverted && !self.scanner.eat("+") {
            return Err(self.scanner.expected("`+` or `-` before the flag"));
        }
        let flag = self.flag()?;
        self.scanner.expect(")")?;
        Ok(Predicate { flag, inverted })
    }

    pub fn boolean(&mut self) -> Result<Boolean, Error> {
        match self.scanner.peek_word() {
            "true" | "false" => Ok(Boolean::Constant(self.scanner.word() == "true")),
            "" => Ok(Boolean::Predicate(self.predicate()?)),
            _ => Err(self.scanner.expected("`true`, `false` or a predicate")),
        }
    }
}

fn starts_number(scanner: Scanner) -> bool {
    scanner.rest().starts_with(|first: char| first.is_ascii_digit()) || matches!(scanner.peek_word(), "inf" | "nan")
}
