//! The registers, by their codes in a 9-bit source field.

use super::{bounded, expect};
use crate::device::Generation::{Gfx6, Gfx7, Gfx8, Gfx9};
use crate::device::{Device, XNACK};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_model::digits::push_decimal;
use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

pub const VCC: u16 = 106;
pub const M0: u16 = 124;
pub const EXEC: u16 = 126;
/// The values that are read like registers, but are not kept in any.
pub const STATUS: RangeInclusive<u16> = 235..=253;
pub const LDS_DIRECT: u16 = 254;
pub const VGPR: u16 = 256;

/// One register, or several in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub code: u16,
    pub count: u16,
}

/// A name, its code on this device, and its meaning.
type Special = (&'static str, Option<u16>, &'static str);

/// 64-bit registers, whose halves are written with `_lo` and `_hi`.
fn pairs(device: &Device) -> [Special; 6] {
    let generation = device.generation();
    let flat_scratch = (generation != Gfx6).then_some(if generation == Gfx7 { 104 } else { 102 });
    [
        ("vcc", Some(VCC), "the vector condition code, one bit for each lane"),
        ("exec", Some(EXEC), "the mask of the lanes that are running"),
        ("flat_scratch", flat_scratch, "where this wavefront's private memory is"),
        ("xnack_mask", device.has(XNACK).then_some(104), "the lanes whose memory access must be replayed"),
        ("tba", (generation <= Gfx8).then_some(108), "the address of the trap handler"),
        ("tma", (generation <= Gfx8).then_some(110), "the address of the trap handler's memory"),
    ]
}

/// `src_` may be left out of a name.
fn singles(device: &Device) -> [Special; 10] {
    let gfx9 = |code: u16| (device.generation() == Gfx9).then_some(code);
    [
        ("m0", Some(M0), "the register that indexes and bounds other accesses"),
        ("src_shared_base", gfx9(235), "where shared memory starts among flat addresses"),
        ("src_shared_limit", gfx9(236), "where shared memory ends among flat addresses"),
        ("src_private_base", gfx9(237), "where private memory starts among flat addresses"),
        ("src_private_limit", gfx9(238), "where private memory ends among flat addresses"),
        ("src_pops_exiting_wave_id", gfx9(239), "a counter of the wavefronts that have left ordered pixel shading"),
        ("src_vccz", Some(251), "1 if vcc is zero"),
        ("src_execz", Some(252), "1 if exec is zero"),
        ("src_scc", Some(253), "the scalar condition code"),
        ("src_lds_direct", Some(LDS_DIRECT), "the value in shared memory that m0 points at"),
    ]
}

/// The numbered registers: a prefix, their codes, and what one is.
#[inline]
fn files(device: &Device) -> [(&'static str, Range<u16>, &'static str); 3] {
    let generation = device.generation();
    [
        ("v", VGPR..512, "a vector register, with a value for each lane"),
        ("s", 0..if generation < Gfx8 { 104 } else { 102 }, "a scalar register, shared by all lanes"),
        ("ttmp", if generation < Gfx9 { 112 } else { 108 }..M0, "a scalar register of the trap handler"),
    ]
}

impl Register {
    pub fn alignment(self) -> u16 {
        if self.code < EXEC + 2 { self.count.next_power_of_two().min(4) } else { 1 }
    }

    /// LLVM reads a misaligned scalar range as the aligned one below it.
    pub fn aligned(self) -> Register {
        Register { code: self.code - self.code % self.alignment(), ..self }
    }

    /// Whether it keeps within one line of four scalar registers, which is all that a vector instruction needs.
    pub fn is_within_line(self) -> bool {
        self.code % 4 + self.count <= 4
    }

    pub fn is_ttmp(self, device: &Device) -> bool {
        files(device)[2].1.contains(&self.code)
    }

    /// Whether it is a value that a 64-bit operand can read too.
    pub fn has_any_width(self, device: &Device) -> bool {
        STATUS.contains(&self.code) || (device.is_clrx && self.code == LDS_DIRECT)
    }

    /// Appends the name, and gives what it stands for. `None` means that the device has no such register.
    pub fn print(self, device: &Device, out: &mut String) -> Option<&'static str> {
        let Register { code, count } = self;
        if let Some((prefix, codes, meaning)) = files(device).into_iter().find(|file| file.1.contains(&code)) {
            let first = Some(u64::from(code - codes.start)).filter(|_| code + count <= codes.end)?;
            prefix.bytes().for_each(|byte| out.push((byte & 0x7f).into()));
            if count == 1 {
                push_decimal(out, first);
            } else {
                out.push('[');
                push_decimal(out, first);
                out.push(':');
                push_decimal(out, first + u64::from(count) - 1);
                out.push(']');
            }
            return Some(meaning);
        }
        if (EXEC + 2..*STATUS.start()).contains(&code) {
            return None;
        }
        if let Some((name, _, meaning)) = pairs(device).into_iter().find(|pair| pair.1 == Some(code & !1)) {
            out.extend([name, *[["_lo", "_hi"][usize::from(code & 1)], ""].get(usize::from(count) - 1)?]);
            return Some(meaning);
        }
        let (name, _, meaning) = singles(device).into_iter().find(|single| single.1 == Some(code))?;
        let name = if device.is_clrx { name.trim_start_matches("src_").trim_end_matches("_direct") } else { name };
        (count == 1 || (count == 2 && self.has_any_width(device))).then(|| out.push_str(name)).map(|()| meaning)
    }
}

/// Reads `v1`, `s[2:3]` or `vcc_lo`; LLVM's `[s0, s1]`; or CLRX's `vcc[1]` or a symbol.
pub fn read_register(cursor: &mut Cursor, device: &Device, scope: &dyn Scope) -> Result<Register, Miss> {
    cursor.skip_spaces();
    if let Some(register) = read_usual(cursor, device) {
        return Ok(register);
    }
    if matches!(cursor.byte(), None | Some(b'0'..=b'9' | b'-' | b'|')) {
        return Err(Miss::Absent);
    }
    if !device.is_clrx {
        return if cursor.eat("[") { read_list(cursor, device, scope) } else { read_name(cursor, device, scope) };
    }
    let start = *cursor;
    let whole = match read_name(cursor, device, scope) {
        Err(Miss::Absent) => {
            *cursor = start;
            scope.registers(cursor).map(|(code, count)| Register { code, count })
        }
        other => other,
    }?;
    if !cursor.eat("[") {
        return Ok(whole);
    }
    match (read_range(cursor, scope)?, whole.count) {
        ((0, 0 | 1), 0) => Ok(whole),
        ((first, last), count) if last < count.into() => {
            Ok(Register { code: whole.code + first as u16, count: (last - first + 1) as u16 })
        }
        (_, count) => Err(Miss::unfit(format!("this index is out of range: it is from 0 to {}", count.max(1) - 1))),
    }
}

/// Most operands are just like `v12` or `s[2:3]`, and are read here at once.
#[inline(always)]
pub(super) fn read_usual(cursor: &mut Cursor, device: &Device) -> Option<Register> {
    #[inline(always)]
    fn number(text: &[u8]) -> Option<(u16, &[u8])> {
        let digit = |byte: &u8| u16::from(byte - b'0');
        match text {
            [a @ b'1'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', rest @ ..] => {
                Some((100 * digit(a) + 10 * digit(b) + digit(c), rest))
            }
            [a @ b'1'..=b'9', b @ b'0'..=b'9', rest @ ..] => Some((10 * digit(a) + digit(b), rest)),
            [a @ b'0'..=b'9', rest @ ..] => Some((digit(a), rest)),
            _ => None,
        }
    }
    let (&prefix, text) = cursor.text.as_bytes().get(cursor.at..)?.split_first()?;
    let [(_, vectors, _), (_, scalars, _), _] = files(device);
    let codes = match prefix {
        b'v' => vectors,
        b's' => scalars,
        _ => return None,
    };
    let (first, last, rest) = match text {
        [b'[', inner @ ..] => {
            let (first, rest) = number(inner)?;
            let (last, rest) = number(rest.strip_prefix(b":")?)?;
            (first, last, rest.strip_prefix(b"]")?)
        }
        _ => number(text).map(|(only, rest)| (only, only, rest))?,
    };
    let is_whole = matches!(rest, [] | [b',' | b' ' | b'|' | b')', ..]);
    (is_whole && first <= last && last < codes.end - codes.start).then(|| {
        cursor.at = cursor.text.len() - rest.len();
        Register { code: codes.start + first, count: last - first + 1 }
    })
}

fn read_list(cursor: &mut Cursor, device: &Device, scope: &dyn Scope) -> Result<Register, Miss> {
    let mut all = read_name(cursor, device, scope)?;
    while cursor.eat(",") {
        let next = read_name(cursor, device, scope)?;
        all.count += 1;
        if next != (Register { code: all.code + all.count - 1, count: 1 }) {
            return Err(Miss::unfit("the registers in a list must follow one another"));
        }
    }
    expect(cursor, "]")?;
    all.aligned()
        .print(device, &mut String::new())
        .map(|_| all)
        .ok_or(Miss::unfit("these registers do not form a range"))
}

fn read_name(cursor: &mut Cursor, device: &Device, scope: &dyn Scope) -> Result<Register, Miss> {
    let mut as_symbol = *cursor;
    let typed = cursor.word();
    let has_capitals = typed.bytes().any(|byte| byte.is_ascii_uppercase());
    let word: Cow<str> = if has_capitals { typed.to_ascii_lowercase().into() } else { typed.into() };
    // To LLVM, `V1` and `EXEC` are symbols. Where the source defines one, it stays a symbol here.
    let is_symbol = !device.is_clrx && has_capitals && scope.integer(&mut as_symbol).is_ok();
    if is_symbol || cursor.rest().starts_with(['.', '$', '@']) || cursor.rest().starts_with("::") {
        return Err(Miss::Absent);
    }
    for (prefix, codes, _) in files(device) {
        let (first, last) = match word.strip_prefix(prefix) {
            Some("") if cursor.eat("[") => read_range(cursor, scope)?,
            Some(digits) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                digits.parse().map_or((u64::MAX, u64::MAX), |number| (number, number))
            }
            _ => continue,
        };
        if last >= codes.len() as u64 {
            let (name, last) = (device.name, codes.len() - 1);
            return Err(Miss::unfit(format!("this register does not exist: {name} has {prefix}0 to {prefix}{last}")));
        }
        return Ok(Register { code: codes.start + first as u16, count: (last - first + 1) as u16 });
    }
    let half = |(name, code, _): Special| match word.strip_prefix(name)? {
        "" => Some((code, 2)),
        "_lo" => Some((code, 1)),
        "_hi" => Some((code.map(|code| code + 1), 1)),
        _ => None,
    };
    let word = if device.is_clrx && word == "lds" { "lds_direct" } else { &*word };
    let single =
        |(name, code, _): Special| (word == name || name.strip_prefix("src_") == Some(word)).then_some((code, 1));
    let found = pairs(device).into_iter().find_map(half).or_else(|| singles(device).into_iter().find_map(single));
    // To CLRX, the name of a register that the device lacks is free for a symbol.
    let found = found.or((word == "null").then_some((None, 1))).filter(|found| !device.is_clrx || found.0.is_some());
    let (code, count) = found.ok_or(Miss::Absent)?;
    Ok(Register { code: code.ok_or_else(|| Miss::unfit(format!("{} has no register `{word}`", device.name)))?, count })
}

fn read_range(cursor: &mut Cursor, scope: &dyn Scope) -> Result<(u64, u64), Miss> {
    let index = |cursor: &mut Cursor| bounded(cursor, scope, "a register's number", 0..=u32::MAX.into());
    let first = index(cursor)?;
    let last = if cursor.eat(":") { index(cursor)? } else { first };
    expect(cursor, "]")?;
    if last < first { Err(Miss::unfit("a range of registers names its lowest first")) } else { Ok((first, last)) }
}
