//! Patterns that make each lane read another lane's value: DPP's control and `ds_swizzle_b32`'s offset.

use super::{Number, Style, bounded, expect, one_of, printed, skip_comma};
use crate::device::Device;
use crate::device::Generation::Gfx9;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Integer, Miss, RESERVED, Scope, Site, Value};
use opscope_model::{Grid, build};

/// The lane that each of the 64 reads, in rows of 16.
fn picture(source: impl Fn(u64) -> Option<u64>) -> Grid {
    let row = |row: u64| {
        (0..16).map(|lane| source(16 * row + lane).map_or("–".to_owned(), |from| from.to_string())).collect()
    };
    build!(Grid { rows: (0..4).map(row).collect() })
}

fn quad(bits: u64) -> String {
    [0, 2, 4, 6].map(|low| (bits >> low & 3).to_string()).join(",")
}

fn read_quad(cursor: &mut Cursor, scope: &dyn Scope, opening: &str, closing: &str) -> Result<u64, Miss> {
    let mut bits = 0;
    for (low, mark) in [(0, opening), (2, ","), (4, ","), (6, ",")] {
        expect(cursor, mark)?;
        bits |= bounded(cursor, scope, "a lane of a quad", 0..=3)? << low;
    }
    expect(cursor, closing).map(|()| bits)
}

fn in_quad(bits: u64, lane: u64) -> u64 {
    lane & !3 | bits >> (2 * (lane & 3)) & 3
}

struct Pattern {
    name: &'static str,
    /// The control's value for the first amount.
    code: u64,
    /// The first and last number after the name. Zero means that there is none.
    amounts: (u64, u64),
    meaning: &'static str,
    /// The lane that a lane reads, given the amount.
    source: fn(u64, u64) -> Option<u64>,
}

const fn pattern(
    name: &'static str,
    code: u64,
    amounts: (u64, u64),
    meaning: &'static str,
    source: fn(u64, u64) -> Option<u64>,
) -> Pattern {
    Pattern { name, code, amounts, meaning, source }
}

#[rustfmt::skip]
const PATTERNS: [Pattern; 11] = [
    pattern("row_shl", 0x101, (1, 15), "a higher lane of its row", |lane, n| (lane % 16 + n < 16).then_some(lane + n)),
    pattern("row_shr", 0x111, (1, 15), "a lower lane of its row", |lane, n| (lane % 16 >= n).then(|| lane - n)),
    pattern("row_ror", 0x121, (1, 15), "a lower lane, round its row", |lane, n| Some(lane & !15 | (lane + 16 - n) & 15)),
    pattern("wave_shl", 0x130, (1, 1), "the next higher lane", |lane, _| (lane < 63).then_some(lane + 1)),
    pattern("wave_rol", 0x134, (1, 1), "the next higher lane, round all 64", |lane, _| Some((lane + 1) % 64)),
    pattern("wave_shr", 0x138, (1, 1), "the next lower lane", |lane, _| lane.checked_sub(1)),
    pattern("wave_ror", 0x13c, (1, 1), "the next lower lane, round all 64", |lane, _| Some((lane + 63) % 64)),
    pattern("row_mirror", 0x140, (0, 0), "its mirror image in its row", |lane, _| Some(lane ^ 15)),
    pattern("row_half_mirror", 0x141, (0, 0), "its mirror image in its half row", |lane, _| Some(lane ^ 7)),
    pattern("row_bcast", 0x142, (15, 15), "the last lane of the row before", |lane, _| (lane & !15).checked_sub(1)),
    pattern("row_bcast", 0x143, (31, 31), "lane 31, in rows 2 and 3", |lane, _| (lane > 31).then_some(31)),
];

pub struct DppControl {
    pub is_clrx: bool,
}

/// Each lane reads itself.
const IDENTITY: u64 = 0xe4;

/// The pattern of a control from 0x100 on, and its amount.
fn pattern_of(bits: u64) -> Option<(&'static Pattern, u64)> {
    let amount = |pattern: &Pattern| Some(bits.checked_sub(pattern.code)? + pattern.amounts.0);
    PATTERNS.iter().find_map(|pattern| Some((pattern, amount(pattern).filter(|n| *n <= pattern.amounts.1)?)))
}

impl Codec for DppControl {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits < 0x100 {
            return printed(out, format_args!(" quad_perm:[{}]", quad(value.bits)), value.bits);
        }
        match pattern_of(value.bits)? {
            (pattern, 0) => printed(out, format_args!(" {}", pattern.name), value.bits),
            (pattern, 1) if self.is_clrx && pattern.amounts == (1, 1) => {
                printed(out, format_args!(" {}", pattern.name), value.bits)
            }
            (pattern, lane) if self.is_clrx && pattern.amounts.0 > 1 => {
                printed(out, format_args!(" {}{lane}", pattern.name), value.bits)
            }
            (pattern, amount) => printed(out, format_args!(" {}:{amount}", pattern.name), value.bits),
        }
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        skip_comma(cursor, scope);
        if cursor.eat("quad_perm:") {
            return read_quad(cursor, scope, "[", "]");
        }
        if let Some(index) =
            self.is_clrx.then(|| one_of(cursor, &["row_hmirror", "row_bcast15", "row_bcast31"])).flatten()
        {
            return Ok(0x141 + index);
        }
        let first = PATTERNS.iter().find(|pattern| cursor.eat(pattern.name)).ok_or(Miss::Absent)?;
        if first.amounts == (0, 0) || (self.is_clrx && first.amounts == (1, 1) && !{ *cursor }.eat(":")) {
            return Ok(first.code);
        }
        expect(cursor, ":")?;
        if first.name == "row_bcast" {
            let lane = bounded(cursor, scope, "the lane", 15..=31)?;
            return (lane % 16 == 15)
                .then_some(first.code + lane / 16)
                .ok_or(Miss::unfit("`row_bcast` takes 15 or 31"));
        }
        Ok(first.code + bounded(cursor, scope, "the distance", 1..=first.amounts.1.into())? - 1)
    }

    fn kind(&self) -> &'static str {
        "a lane pattern such as `row_shr:1`"
    }

    fn blank(&self) -> Option<u64> {
        self.is_clrx.then_some(IDENTITY)
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        match pattern_of(value.bits) {
            _ if value.bits < 0x100 => format!("each group of four lanes reads its lanes {}", quad(value.bits)),
            Some((pattern, amount)) if pattern.amounts == (1, 15) => {
                format!("each lane reads {}, {amount} away", pattern.meaning)
            }
            Some((pattern, _)) => format!("each lane reads {}", pattern.meaning),
            None => RESERVED.to_owned(),
        }
    }

    fn grid(&self, value: Value) -> Option<Grid> {
        if value.bits < 0x100 {
            return Some(picture(|lane| Some(in_quad(value.bits, lane))));
        }
        pattern_of(value.bits).map(|(pattern, amount)| picture(|lane| (pattern.source)(lane, amount)))
    }
}

pub struct Swizzle(pub &'static Device);

const QUAD_PERM: u64 = 0x8000;
const ROTATE: u64 = 0xc000;
const FFT: u64 = 0xe000;

fn masks(and: u64, or: u64, xor: u64) -> u64 {
    and | or << 5 | xor << 10
}

/// Below [`QUAD_PERM`], three masks are applied to the low five bits of a lane's number.
fn masked(bits: u64, lane: u64) -> u64 {
    lane & 32 | (lane & bits | bits >> 5) & 31 ^ bits >> 10
}

fn read_masks(letters: &str) -> Option<u64> {
    let add = |bits: u64, letter: char| {
        Some(bits << 1 | [masks(0, 0, 0), masks(0, 1, 0), masks(1, 0, 0), masks(1, 0, 1)]["01pi".find(letter)?])
    };
    letters.chars().try_fold(0, add).filter(|_| letters.len() == 5)
}

fn group_size(cursor: &mut Cursor, scope: &dyn Scope, least: i128, greatest: i128) -> Result<u64, Miss> {
    let size = bounded(cursor, scope, "the size of a group", least..=greatest)?;
    if size.is_power_of_two() { Ok(size) } else { Err(Miss::unfit("the size of a group is a power of two")) }
}

impl Codec for Swizzle {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let bits = value.bits;
        let [and, or, xor] = [0, 5, 10].map(|low| bits >> low & 31);
        let group = 32 - and;
        match bits {
            _ if self.0.is_clrx => printed(out, format_args!("{bits}"), bits),
            FFT.. if self.0.generation() == Gfx9 => printed(out, format_args!("swizzle(FFT,{and})"), bits & (FFT | 31)),
            ROTATE.. if self.0.generation() == Gfx9 => {
                printed(out, format_args!("swizzle(ROTATE,{},{or})", xor & 1), bits & (ROTATE | 0x7e0))
            }
            _ if bits & !0xff == QUAD_PERM => printed(out, format_args!("swizzle(QUAD_PERM,{})", quad(bits)), bits),
            QUAD_PERM.. => printed(out, format_args!("{bits}"), bits),
            _ if (and, or) == (31, 0) && xor.is_power_of_two() => {
                printed(out, format_args!("swizzle(SWAP,{xor})"), bits)
            }
            _ if (and, or) == (31, 0) && xor > 0 && (xor + 1).is_power_of_two() => {
                printed(out, format_args!("swizzle(REVERSE,{})", xor + 1), bits)
            }
            _ if group > 1 && group.is_power_of_two() && or < group && xor == 0 => {
                printed(out, format_args!("swizzle(BROADCAST,{group},{or})"), bits)
            }
            _ => {
                let letter = |bit: u64| {
                    ['0', 'p', 'i', '1'][((masked(bits, 0) >> bit & 1) << 1 | masked(bits, 31) >> bit & 1) as usize]
                };
                let letters: String = (0..5).rev().map(letter).collect();
                printed(out, format_args!("swizzle(BITMASK_PERM,\"{letters}\")"), read_masks(&letters)?)
            }
        }
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("swizzle(") {
            return Number::new(Style::Decimal, Integer::UNSIGNED).parse(cursor, width, scope);
        }
        let modes = ["QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE", "FFT", "ROTATE"];
        let modes = &modes[..if self.0.generation() == Gfx9 { 7 } else { 5 }];
        let Some(mode) = one_of(cursor, modes) else {
            cursor.word();
            return Err(Miss::unfit(format!(
                "a swizzle on this target is {}",
                opscope_model::wording::list(modes, "or")
            )));
        };
        expect(cursor, ",")?;
        let second = |cursor: &mut Cursor, what: &str, greatest: u64| {
            expect(cursor, ",").and_then(|()| bounded(cursor, scope, what, 0..=greatest.into()))
        };
        let bits = match modes[mode as usize] {
            "QUAD_PERM" => QUAD_PERM | read_quad(cursor, scope, "", "")?,
            "BITMASK_PERM" => {
                let letters = cursor.eat("\"").then(|| cursor.word()).filter(|_| cursor.eat("\""));
                letters.and_then(read_masks).ok_or(Miss::unfit("a mask is five of `0`, `1`, `p` and `i`, in quotes"))?
            }
            "BROADCAST" => {
                let size = group_size(cursor, scope, 2, 32)?;
                masks(32 - size, second(cursor, "a lane of the group", size - 1)?, 0)
            }
            "SWAP" => masks(31, 0, group_size(cursor, scope, 1, 16)?),
            "REVERSE" => masks(31, 0, group_size(cursor, scope, 2, 32)? - 1),
            "FFT" => FFT | bounded(cursor, scope, "the pattern", 0..=31)?,
            _ => {
                ROTATE
                    | bounded(cursor, scope, "the direction", 0..=1)? << 10
                    | second(cursor, "the distance", 31)? << 5
            }
        };
        expect(cursor, ")").map(|()| bits)
    }

    fn kind(&self) -> &'static str {
        "`swizzle(…)` or a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let [and, or, xor] = [0, 5, 10].map(|low| value.bits >> low & 31);
        match value.bits {
            FFT.. if self.0.generation() == Gfx9 => "a reordering of lanes for a fast Fourier transform".to_owned(),
            ROTATE.. if self.0.generation() == Gfx9 => {
                format!("a rotation {} by {or} lanes", ["left", "right"][xor as usize & 1])
            }
            QUAD_PERM.. => format!("each group of four lanes reads its lanes {}", quad(value.bits)),
            _ => format!("in each half, lane n reads lane (n & {and} | {or}) ^ {xor}"),
        }
    }

    fn grid(&self, value: Value) -> Option<Grid> {
        match value.bits {
            ROTATE.. if self.0.generation() == Gfx9 => None,
            QUAD_PERM.. => Some(picture(|lane| Some(in_quad(value.bits, lane)))),
            _ => Some(picture(|lane| Some(masked(value.bits, lane)))),
        }
    }
}
