//! Operands in Align16, where channels come in groups of four named x, y, z and w.

use super::align1::{Files, or_zero};
use super::operand::{ARCHITECTURE_FILE, DST, Operand, Source};
use super::prelude::*;
use super::registers::{Architecture, MME0};

const LANES: [char; 4] = ['x', 'y', 'z', 'w'];
pub const ALL_LANES: u64 = 0b1111;
/// The swizzle `.xyzw`.
pub const IN_ORDER: u64 = 0b11_10_01_00;
/// The vertical stride that goes from one group of four to the next.
pub const STRIDE_OF_FOUR: u64 = 3;

pub const WRITE_MASK: Field = field(
    "Dst.ChanEn",
    bits(48, 51),
    Role::Destination,
    &WriteMask,
    "Which channels of each group of four are written.",
);

fn read_lanes(cursor: &mut Cursor) -> Option<Vec<u64>> {
    let word = cursor.eat(".").then(|| cursor.word().to_ascii_lowercase())?;
    let lane = |letter: char| Some(LANES.iter().position(|each| *each == letter)? as u64);
    if word == "none" {
        Some(Vec::new())
    } else {
        word.chars().map(lane).collect::<Option<_>>().filter(|_| !word.is_empty())
    }
}

struct WriteMask;

impl Codec for WriteMask {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str(if value.bits == 0 { ".none" } else { "." });
        out.extend((0..4).filter(|lane| value.bits >> lane & 1 == 1).map(|lane| LANES[lane]));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let lanes = read_lanes(cursor).ok_or(Miss::Absent)?;
        match lanes.is_sorted_by(|a, b| a < b) {
            true => Ok(lanes.iter().map(|lane| 1 << lane).sum()),
            false => Err(Miss::unfit("a write mask names each channel at most once, in the order x, y, z, w")),
        }
    }

    fn kind(&self) -> &'static str {
        "a write mask such as `.xyz`"
    }
}

pub struct Swizzle;

impl Codec for Swizzle {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push('.');
        out.extend((0..4).map(|lane| LANES[(value.bits >> (2 * lane) & 3) as usize]));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        match read_lanes(cursor).ok_or(Miss::Absent)?[..] {
            [x, y, z, w] => Ok(x | y << 2 | z << 4 | w << 6),
            _ => Err(Miss::unfit("a swizzle has four letters, one for each channel of a group")),
        }
    }

    fn kind(&self) -> &'static str {
        "a swizzle such as `.xyzw`"
    }
}

fn place(operand: &Operand, files: Files) -> Node {
    operand.place(files, or_zero(operand.half_register), operand.aligned_offset, seq![])
}

/// `r1.0.xy:f`.
pub fn destination(files: Files) -> Node {
    // Manuals ask for a stride of 1 here, though it has no effect.
    seq![place(&DST, files), WRITE_MASK, Preset::<1>::of(DST.stride), DST.kind]
}

/// `r2.0<4>.xxzz:f`.
pub fn source(source: &Source, files: Files) -> Node {
    let stride = source.vertical_stride.doc("The step from one group of four elements to the next.");
    seq![place(&source.operand, files), stride.owns("<"), stride, stride.owns(">"), source.swizzle, source.operand.kind]
}

/// `mme3.0`, which is stored as mme0 with the 3 in a write mask or swizzle.
fn accumulator(operand: &Operand, number: Field, after: Node) -> Node {
    let number = number.doc("Which mme register is meant. All eight share one register number.");
    let register = operand.register.with(&Architecture).is(MME0);
    seq![operand.mode.is(0), operand.file.is(ARCHITECTURE_FILE), register, number, after]
}

/// The names of the mme registers, from the value that each has in some field.
macro_rules! accumulators {
    ($($value:literal $new:literal $old:literal),*) => { &[$(($value, $new, "")),*, $(($value, $old, "")),*] };
}

/// `r1.0<1>:f`.
pub fn converted_destination(files: Files) -> Node {
    const NUMBER: Field = WRITE_MASK.with_names(accumulators![
        0 "mme0" "acc2", 1 "mme1" "acc3", 2 "mme2" "acc4", 3 "mme3" "acc5", 4 "mme4" "acc6",
        5 "mme5" "acc7", 6 "mme6" "acc8", 15 "mme7" "acc9", 7 "mme7" "acc9", 8 "mme0" "acc2"
    ]);
    let special = (files == Files::Both).then(|| accumulator(&DST, NUMBER, or_zero(DST.half_register)));
    let plain = seq![WRITE_MASK.is(ALL_LANES), place(&DST, files)];
    seq![either(special.into_iter().chain([plain])), optional(WRITE_MASK.owns("<1>")), DST.kind]
}

/// `r2.0<1;1,0>:f`.
pub fn converted_source(source: &Source, files: Files) -> Node {
    const NUMBERS: &[Name] = accumulators![
        0x00 "mme0" "acc2", 0x01 "mme1" "acc3", 0x02 "mme2" "acc4", 0x03 "mme3" "acc5",
        0x54 "mme4" "acc6", 0x55 "mme5" "acc7", 0x56 "mme6" "acc8", 0x57 "mme7" "acc9"
    ];
    let (operand, stride) = (&source.operand, source.vertical_stride);
    let region = || either(["<1;1,0>", "<2;2,1>", "<4;4,1>", "<8;8,1>", "<16;16,1>"].map(|text| stride.owns(text)));
    // With a subregister and no region, an operand is a scalar, which this form cannot hold.
    let direct = either![
        seq![operand.half_register, region()],
        seq![operand.half_register.is(0), optional(region())],
        seq![operand.half_register, header::EXEC_SIZE.is(0), optional(stride.owns("<0;1,0>"))],
    ];
    let first =
        seq![optional(operand.half_register.spelled(0, ".0")), optional(either![region(), stride.owns("<0;1,0>")])];
    let special = (files == Files::Both).then(|| accumulator(operand, source.swizzle.with_names(NUMBERS), first));
    let plain =
        seq![source.swizzle.is(IN_ORDER), operand.place(files, direct, operand.aligned_offset, optional(region()))];
    seq![stride.is(STRIDE_OF_FOUR), either(special.into_iter().chain([plain])), operand.kind]
}
