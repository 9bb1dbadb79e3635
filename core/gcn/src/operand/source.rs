//! Fields that name a register or an inline constant.

use super::constant::{Constant, Literal, Type};
use super::register::{EXEC, LDS_DIRECT, M0, Register, STATUS, VCC, VGPR, read_register, read_usual};
use crate::device::Device;
use crate::format::{DPP, LITERAL, SDWA};
use opscope_encoding::codec::{Codec, Miss, RESERVED, Scope, Site, Value};
use opscope_encoding::{Cursor, Starts};
use opscope_model::digits::push_decimal;
use opscope_model::wording::{list, quoted};

/// The kinds of thing that an operand may take.
pub mod takes {
    pub const VECTOR: u8 = 1;
    /// Scalar registers but for `m0` and `exec`.
    pub const PLAIN: u8 = 2;
    pub const M0: u8 = 4;
    pub const EXEC: u8 = 8;
    pub const STATUS: u8 = 16;
    pub const LDS_DIRECT: u8 = 32;
    pub const INLINE: u8 = 64;
    pub const LITERAL: u8 = 128;
    pub const SCALAR: u8 = PLAIN | M0 | EXEC;
    pub const SCALAR_SOURCE: u8 = SCALAR | STATUS | INLINE;
    pub const VECTOR_SOURCE: u8 = SCALAR_SOURCE | VECTOR;
}

const INLINE_CONSTANTS: &str = "the inline constants are -16 to 64, ±0.5, ±1.0, ±2.0 and ±4.0";
const ONLY_FIRST: &str = "in a 32-bit form, only the first source can be a scalar or a constant";

#[derive(Clone, Copy)]
pub struct Operand {
    pub device: &'static Device,
    pub kind: Type,
    /// Bit n is set if it takes n registers. The fewest are printed.
    pub counts: u32,
    pub takes: u8,
    /// The field holds the source code with these bits flipped, and without its `shift` low bits.
    pub flip: u16,
    pub shift: u8,
    /// See [`Literal::folds`].
    pub folds: bool,
    /// Whether a range of scalar registers may start anywhere, so long as it keeps within a line of four.
    pub is_loose: bool,
    /// Why it takes no more than it does, for an error.
    pub note: Option<&'static str>,
}

impl Operand {
    pub fn new(device: &'static Device, kind: Type, takes: u8) -> Operand {
        let counts = 1 << kind.registers();
        Operand { device, kind, counts, takes, flip: 0, shift: 0, folds: false, is_loose: false, note: None }
    }

    pub fn registers(self, count: u16) -> Operand {
        Operand { counts: 1 << count, ..self }
    }

    pub fn noting(self, note: &'static str) -> Operand {
        Operand { note: Some(note), ..self }
    }

    pub fn second_in_short_form(self) -> Operand {
        self.noting(ONLY_FIRST)
    }

    pub fn literal(self) -> Literal {
        Literal { device: self.device, kind: self.kind, folds: self.folds, is_fixed: false }
    }

    /// What the field's bits name, taken as a register.
    pub fn register(&self, bits: u64) -> Register {
        let code = (bits as u16) << self.shift ^ self.flip;
        Register { code, count: self.counts.trailing_zeros() as u16 }
    }

    /// The nearest range that starts where it may.
    pub fn placed(&self, register: Register) -> Register {
        let is_placed = match register.code {
            _ if register.count == 1 || register.code >= VGPR => true,
            // clrxasm checks no range of the trap handler's registers.
            _ if self.device.is_clrx && register.is_ttmp(self.device) => true,
            code => self.is_loose && code < VCC - 2 && register.is_within_line(),
        };
        if is_placed { register } else { register.aligned() }
    }

    #[inline]
    fn takes_code(&self, code: u16) -> bool {
        let class = match code {
            VGPR.. => takes::VECTOR,
            M0 => takes::M0,
            _ if code & !1 == EXEC => takes::EXEC,
            ..128 => takes::PLAIN,
            128..=208 | 240..=248 => takes::INLINE,
            LDS_DIRECT => takes::LDS_DIRECT,
            _ if STATUS.contains(&code) => takes::STATUS,
            _ => 0,
        };
        self.takes & class != 0
    }

    fn unfit(&self, message: String) -> Miss {
        Miss::Unfit { message, notes: self.note.map(str::to_owned).into_iter().collect() }
    }

    fn store(&self, code: u16) -> u64 {
        ((code ^ self.flip) >> self.shift).into()
    }

    fn has_width_of(&self, register: Register) -> bool {
        self.counts.unbounded_shr(register.count.into()) & 1 == 1
            || (self.counts == 1 << 2 && register.has_any_width(self.device))
    }

    #[inline]
    fn takes_register(&self, register: Register) -> bool {
        // A symbol for an inline constant counts no registers.
        (register.count == 0 && self.takes & takes::STATUS != 0)
            || (self.takes_code(register.code) && self.has_width_of(register) && register == self.placed(register))
    }

    /// Why it does not take a register.
    fn refusal(&self, register: Register, typed: &str) -> Miss {
        let typed = || quoted(typed);
        if register != self.placed(register) {
            let (count, alignment) = (register.count, register.alignment());
            let rule = match self.is_loose {
                true => "a range of scalar registers must not cross a multiple of 4".to_owned(),
                false => format!("a range of {count} scalar registers starts at a multiple of {alignment}"),
            };
            return Miss::unfit(format!("{} is not aligned: {rule}", typed()));
        }
        if !self.takes_code(register.code) {
            let is_special = register.code < VGPR && self.takes & takes::PLAIN != 0;
            let rule = if is_special { "is not allowed in this operand" } else { self.kind() };
            return self.unfit(format!("{} {}{rule}", typed(), if is_special { "" } else { "is not " }));
        }
        let counts: Vec<String> = (1..=16).filter(|n| self.counts >> n & 1 == 1).map(|n| n.to_string()).collect();
        let has = opscope_model::wording::count(register.count.into(), "register");
        self.unfit(format!("{} is {has} wide, and this operand takes {}", typed(), list(&counts, "or")))
    }

    /// Many a form is tried and dropped for its operands, so errors are worded only if `explains`.
    fn read(&self, cursor: &mut Cursor, scope: &dyn Scope, explains: bool) -> Result<u64, Miss> {
        let start = *cursor;
        match read_register(cursor, self.device, scope) {
            Ok(register) if self.takes_register(register) => return Ok(self.store(register.code)),
            Ok(register) if explains => return Err(self.refusal(register, &start.text[start.at..cursor.at])),
            Err(Miss::Absent) if explains || self.takes & takes::INLINE != 0 => *cursor = start,
            other => return other.and(Err(Miss::Absent)),
        }
        let constant = self.literal().read(cursor, scope);
        let typed = || quoted(&start.text[start.at..cursor.at]);
        match constant {
            Err(Miss::Undefined(_)) if self.takes & takes::INLINE == 0 => Err(Miss::Absent),
            Ok(Constant::Literal(_)) if explains && self.note == Some(ONLY_FIRST) => Err(Miss::Unfit {
                message: format!("{} needs a literal word, which only the first source can have", typed()),
                notes: vec![INLINE_CONSTANTS.to_owned()],
            }),
            Ok(_) if self.takes & takes::INLINE == 0 => Err(self.unfit(format!("{} is not {}", typed(), self.kind()))),
            Ok(Constant::Inline(code)) => Ok(self.store(code)),
            Ok(Constant::Literal(_)) if !explains || self.takes & takes::LITERAL != 0 => Err(Miss::Absent),
            Ok(Constant::Literal(_)) => Err(Miss::Unfit {
                message: format!("{} needs a literal word, which this operand cannot have", typed()),
                notes: vec![INLINE_CONSTANTS.to_owned()],
            }),
            Err(miss) => Err(miss),
        }
    }
}

impl Codec for Operand {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        // Most operands are a lone vector register.
        if let (Register { code: code @ VGPR..512, count: 1 }, 1..) =
            (self.register(value.bits), self.takes & takes::VECTOR)
        {
            out.push('v');
            push_decimal(out, (code - VGPR).into());
            return Some(value.bits);
        }
        let register =
            Some(self.placed(self.register(value.bits))).filter(|register| self.takes_code(register.code))?;
        if register.print(self.device, out).is_none() {
            self.kind.print_inline(register.code, self.device, out)?;
        }
        Some(self.store(register.code))
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        self.read(cursor, scope, true)
    }

    fn accept(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Option<u64> {
        match read_usual(cursor, self.device) {
            Some(register) => self.takes_register(register).then(|| self.store(register.code)),
            None => self.read(cursor, scope, false).ok(),
        }
    }

    fn starts(&self) -> Starts {
        Starts::OPERAND
    }

    fn kind(&self) -> &'static str {
        match [takes::VECTOR, takes::PLAIN, takes::INLINE].map(|class| self.takes & class != 0) {
            [true, false, _] => "a vector register",
            [true, true, false] => "a register",
            [true, true, true] => "a register or an inline constant",
            [false, _, false] => "a scalar register",
            [false, _, true] => "a scalar register or an inline constant",
        }
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let (register, mut text) = (self.register(value.bits), String::new());
        let code = register.code;
        match (self.print(value, site, &mut text), self.placed(register).print(self.device, &mut String::new())) {
            _ if u64::from(code) == LITERAL && self.takes & takes::LITERAL != 0 => {
                "code 255: the literal in the next word".to_owned()
            }
            (None, _) if matches!(code.into(), SDWA | DPP) => format!("code {code}, which this form cannot have"),
            (None, _) => RESERVED.to_owned(),
            (_, None) => format!("code {code}: the inline constant {text}"),
            (_, Some(meaning)) if self.shift > 0 => format!("{} × {}: {text}, {meaning}", value.bits, 1 << self.shift),
            (_, Some(meaning)) if self.flip != 0 || code < 102 => format!("{text}: {meaning}"),
            (_, Some(meaning)) => format!("code {code}: {text}, {meaning}"),
        }
    }
}

/// Where a gfx9 SDWA comparison writes: `vcc` if the top bit is clear, else the register in the bits below it.
pub struct CompareResult(pub Operand);

impl CompareResult {
    const EXPLICIT: u64 = 0x80;

    fn code(value: Value) -> Value {
        Value { bits: value.bits.checked_sub(Self::EXPLICIT).unwrap_or(VCC.into()), ..value }
    }

    fn store(code: u64) -> u64 {
        if code == VCC.into() { 0 } else { code | Self::EXPLICIT }
    }
}

impl Codec for CompareResult {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        self.0.print(Self::code(value), site, out).map(Self::store)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        self.0.parse(cursor, width, scope).map(Self::store)
    }

    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        self.0.meaning(Self::code(value), site)
    }
}
