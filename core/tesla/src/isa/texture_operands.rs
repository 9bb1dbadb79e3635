//! The operands that only texture instructions have.

use super::prelude::*;
use super::registers::{SAMPLER, TEXTURE, WHOLE};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use std::fmt::Write;

/// Registers in a row, `$r4,_,$r5,_`, with a gap for each slot that is not used. The field holds the first.
#[derive(Clone, Copy)]
pub struct Run {
    slots: u32,
    used: u32,
}

/// By write mask.
pub static RESULTS: [Run; 16] = {
    let (mut runs, mut used) = ([Run { slots: 4, used: 0 }; 16], 0);
    while used < 16 {
        runs[used as usize].used = used;
        used += 1;
    }
    runs
};

/// By length, less one.
pub static ARGUMENTS: [Run; 4] =
    [Run { slots: 1, used: 1 }, Run { slots: 2, used: 3 }, Run { slots: 3, used: 7 }, Run { slots: 4, used: 15 }];

impl Codec for Run {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let mut numbers = value.bits..;
        for slot in 0..self.slots {
            out.push_str(if slot > 0 { "," } else { "" });
            match self.used >> slot & 1 {
                0 => out.push('_'),
                _ => write!(out, "$r{}", numbers.next()?).ok()?,
            }
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let mut numbers = Vec::new();
        for slot in 0..self.slots {
            if slot > 0 && !cursor.eat(",") {
                return Err(Miss::Absent);
            }
            match self.used >> slot & 1 {
                0 if cursor.eat("_") => {}
                0 => return Err(Miss::Absent),
                // Only the first has to fit in the field.
                _ => numbers.push(WHOLE.parse(cursor, if numbers.is_empty() { width } else { 8 }, scope)?),
            }
        }
        if numbers.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
            return Err(Miss::unfit("these registers must follow one another, as only the first is stored"));
        }
        numbers.first().copied().ok_or(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "a list of registers"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("from $r{}", value.bits)
    }
}

/// `$tex3`, which also picks sampler 3, or `$tex3, $smp0`.
struct Binding;

const TEXTURE_WIDTH: u32 = 8;
const SAMPLER_WIDTH: u32 = 5;

pub const BINDING: Field =
    field("texture", bits(9, 21), Source, &Binding, "The image that is read, and the sampler that filters it.")
        .with_children(&[
            field("image", bits(0, 7), Source, &TEXTURE, "Which of the bound textures is read."),
            field("sampler", bits(8, 12), Source, &SAMPLER, "Which sampler gives the filter and the wrapping."),
        ]);

impl Codec for Binding {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (texture, sampler) = (value.bits % (1 << TEXTURE_WIDTH), value.bits >> TEXTURE_WIDTH);
        write!(out, "$tex{texture}").ok()?;
        if sampler != texture {
            write!(out, ", $smp{sampler}").ok()?;
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let texture = TEXTURE.parse(cursor, TEXTURE_WIDTH, scope)?;
        let mut ahead = *cursor;
        let stated = if ahead.eat(",") { SAMPLER.parse(&mut ahead, SAMPLER_WIDTH, scope) } else { Err(Miss::Absent) };
        let sampler = match stated {
            Err(Miss::Absent) if texture >> SAMPLER_WIDTH == 0 => texture,
            Err(Miss::Absent) => {
                return Err(Miss::unfit(format!("no sampler has this number, so name one: `$tex{texture}, $smp0`")));
            }
            stated => {
                *cursor = ahead;
                stated?
            }
        };
        Ok(sampler << TEXTURE_WIDTH | texture)
    }

    fn kind(&self) -> &'static str {
        "a texture"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("texture {}, sampler {}", value.bits % (1 << TEXTURE_WIDTH), value.bits >> TEXTURE_WIDTH)
    }
}
