//! Instructions with three sources. They are always Align16, and iga64 writes the common cases as regions.

use super::align1::{modified, or_zero};
use super::operand::{ACCUMULATOR_DOC, ACCUMULATORS, MODIFIER_DOC, REGISTER_DOC, SIGN_NAMES, SWIZZLE_DOC, TYPE_DOC};
use super::prelude::*;
use super::registers::{Bank, GENERAL, REGISTER_BYTES, Subregister, read_element};
use super::swizzled::{self, ALL_LANES, IN_ORDER, Swizzle};
use super::types::{MIXED_FLOATS, TERNARY_TYPES, Type};

pub const DST_TYPE: Field = field("Dst.Type", bits(46, 48), Role::Destination, &TERNARY_TYPES, TYPE_DOC);
pub const DST_REGISTER: Field = field("Dst.RegNum", bits(56, 63), Role::Destination, &GENERAL, REGISTER_DOC);
pub const WRITE_MASK: Field = swizzled::WRITE_MASK.at(49);
pub const DST_SUBREGISTER: Field = field(
    "Dst.SubRegNum",
    bits(53, 55),
    Role::Destination,
    &Subregister::new(4, |word| (TERNARY_TYPES.get(DST_TYPE.bits.get(word)), None)),
    "Where the result starts in its register, in steps of 4 bytes.",
);
const DST_LANE: Field = field(
    "Dst.SubRegNum, ChanEn",
    bits(49, 55),
    Role::Destination,
    &Lane,
    "The one element that is written. There is no size of 1 here, so a group runs and a write mask picks one channel of it.",
)
.with_children(&[WRITE_MASK.at(0), DST_SUBREGISTER.at(4)]);
pub const SOURCE_TYPE: Field = field(
    "Src.Type",
    bits(43, 45),
    Role::Source,
    &TERNARY_TYPES,
    "The type of all three sources. If it is :f or :hf, sources 1 and 2 each choose between those two.",
);
const SIZE: Field = header::EXEC_SIZE.with_names(header::EXEC_SIZES.split_at(1).1);

/// The swizzles `.xyxy` and `.zwzw`, which give every channel the same 64 bits.
const FIRST_DOUBLE: u64 = 0b01_00_01_00;
const SECOND_DOUBLE: u64 = 0b11_10_11_10;

pub struct Source {
    pub register: Field,
    pub subregister: Field,
    /// The same where a swizzle picks the first or the second of two doubles.
    of_pair: [Field; 2],
    pub replicate: Field,
    pub swizzle: Field,
    accumulator: Field,
    pub modifier: Field,
    /// Chooses between `:f` and `:hf`.
    precision: Option<Field>,
    /// Its text as a vector, with other spellings, and as a scalar.
    vector: &'static [&'static str],
    scalar: &'static str,
}

macro_rules! source {
    ($name:literal, $index:literal, $precision:expr, $vector:expr, $scalar:literal) => {{
        const LOW: u8 = 64 + 21 * $index;
        fn element(word: Word) -> (Option<Type>, Option<&'static Bank>) {
            (SOURCES[$index].type_in(word), None)
        }
        const ELEMENT: Subregister = Subregister::new(2, element);
        const SUBREGISTER: Field = field(
            concat!($name, ".SubRegNum"),
            bit(LOW + 20).and(LOW + 9, LOW + 11),
            Role::Source,
            &ELEMENT,
            "Where the source starts in its register, in steps of 2 bytes. The lowest bit, which only :hf needs, sits apart.",
        );
        Source {
            register: field(concat!($name, ".RegNum"), bits(LOW + 12, LOW + 19), Role::Source, &GENERAL, REGISTER_DOC),
            subregister: SUBREGISTER,
            of_pair: [
                SUBREGISTER.with(&Subregister { of_pair: Some(0), ..ELEMENT }),
                SUBREGISTER.with(&Subregister { of_pair: Some(1), ..ELEMENT }),
            ],
            replicate: names(
                concat!($name, ".RepCtrl"),
                bit(LOW),
                "Whether every channel gets the first element. Doubles use a swizzle for that instead.",
                &[(0, "", "not replicated"), (1, "<0>", "one element for all")],
            )
            .role(Role::Source),
            swizzle: field(concat!($name, ".ChanSel"), bits(LOW + 1, LOW + 8), Role::Source, &Swizzle, SWIZZLE_DOC),
            accumulator: names(concat!($name, ".MathMacroExt"), bits(LOW + 1, LOW + 4), ACCUMULATOR_DOC, ACCUMULATORS)
                .role(Role::Source),
            modifier: names(concat!($name, ".SrcMod"), bits(37 + 2 * $index, 38 + 2 * $index), MODIFIER_DOC, SIGN_NAMES)
                .role(Role::Source),
            precision: $precision,
            vector: $vector,
            scalar: $scalar,
        }
    }};
}

const fn precision(name: &'static str, position: u8) -> Option<Field> {
    Some(field(name, bit(position), Role::Source, &MIXED_FLOATS, "Whether this source is a 32-bit or a 16-bit float."))
}

pub static SOURCES: [Source; 3] = [
    source!("Src0", 0, None, &["<2;1>", "<4;1>", "<8;1>"], "<0;0>"),
    source!("Src1", 1, precision("Src1.Type", 36), &["<2;1>", "<4;1>", "<8;1>"], "<0;0>"),
    source!("Src2", 2, precision("Src2.Type", 35), &["<1>"], "<0>"),
];

fn is_mixable(number: u64) -> bool {
    matches!(TERNARY_TYPES.get(number), Some(Type::F | Type::Hf))
}

impl Source {
    pub fn type_in(&self, word: Word) -> Option<Type> {
        match self.precision.filter(|_| is_mixable(SOURCE_TYPE.bits.get(word))) {
            Some(precision) => MIXED_FLOATS.get(precision.bits.get(word)),
            None => TERNARY_TYPES.get(SOURCE_TYPE.bits.get(word)),
        }
    }

    /// The byte that the first channel reads, and the elements from one channel to the next, where iga64 has a region.
    pub fn start_and_step(&self, word: Word) -> (u64, u64) {
        let start = 2 * self.subregister.bits.get(word);
        match self.swizzle.bits.get(word) {
            _ if self.replicate.bits.get(word) == 1 => (start, 0),
            FIRST_DOUBLE => (start, 0),
            SECOND_DOUBLE => (start + Type::Df.bytes(), 0),
            _ => (start, 1),
        }
    }

    /// The source with its modifier and type round `middle`.
    fn around(&self, row: &Row, middle: Node) -> Node {
        let mixed =
            |precision| seq![require(SOURCE_TYPE.bits, is_mixable, "only `:f` and `:hf` can be mixed"), precision];
        let kind = either(self.precision.map(mixed).into_iter().chain([SOURCE_TYPE.into()]));
        seq![" ", modified(row, self.modifier, seq![self.register, phrase(seq![middle, kind])])]
    }

    /// `.0<2;1>` or `.3<0;0>`. With no region, a source is a scalar if it has a subregister or there is one channel.
    fn region(&self, is_one_channel: bool) -> Node {
        let Source { replicate, swizzle, subregister, .. } = *self;
        let shape = |element: Field, region: Node, is_scalar: bool| {
            let unless = |is_implied: bool| if is_implied { optional(region.clone()) } else { region.clone() };
            either![seq![element, unless(is_scalar)], seq![element.is(0), unless(is_scalar == is_one_channel)]]
        };
        let vector = either(self.vector.iter().map(|text| replicate.owns(text)));
        let double = |half: usize, lanes: u64| {
            let is_double = SOURCE_TYPE.is(TERNARY_TYPES.number(Type::Df));
            seq![
                is_double,
                replicate.is(0),
                swizzle.is(lanes),
                shape(self.of_pair[half], swizzle.owns(self.scalar), true)
            ]
        };
        either![
            seq![replicate.is(0), swizzle.is(IN_ORDER), shape(subregister, vector, false)],
            double(0, FIRST_DOUBLE),
            double(1, SECOND_DOUBLE),
            seq![
                replicate.is(1),
                Preset::<IN_ORDER>::of(swizzle),
                shape(subregister, replicate.owns(self.scalar), true)
            ],
        ]
    }
}

/// The channels in the smallest group, and the bits of the write mask that each has.
fn group(kind: Option<Type>) -> (u64, u64) {
    if kind == Some(Type::Df) { (2, 0b11) } else { (4, 0b1) }
}

/// The channel that the write mask picks, if the instruction is one that iga64 writes with a size of 1.
pub fn only_channel(word: Word) -> Option<u64> {
    let (channels, mask) = group(TERNARY_TYPES.get(DST_TYPE.bits.get(word)));
    let is_picked = |channel: &u64| WRITE_MASK.bits.get(word) == mask << (channel * 4 / channels);
    (0..channels).find(is_picked).filter(|_| 1 << SIZE.bits.get(word) == channels)
}

/// Whether the word is on eight or more 32-bit floats, for which each text has only one encoding.
pub fn is_usual(word: Word) -> bool {
    let is_single = |field: Field| TERNARY_TYPES.get(field.bits.get(word)) == Some(Type::F);
    1 << SIZE.bits.get(word) >= 8 && is_single(DST_TYPE) && is_single(SOURCE_TYPE)
}

/// A write mask with a subregister above it.
struct Lane;

impl Lane {
    fn store(index: u64, kind: Option<Type>) -> u64 {
        let ((channels, mask), size) = (group(kind), kind.map_or(4, Type::bytes));
        ((index - index % channels) * size / 4) << 4 | mask << (index % channels * 4 / channels)
    }
}

impl Codec for Lane {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let kind = TERNARY_TYPES.get(DST_TYPE.bits.get(value.word))?;
        let index = (value.bits >> 4) * 4 / kind.bytes() + only_channel(value.word)?;
        out.push('.');
        push_decimal(out, index);
        (index * kind.bytes() < REGISTER_BYTES).then(|| Lane::store(index, Some(kind)))
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let kind = Type::ahead(cursor);
        Ok(Lane::store(read_element(cursor, kind)?.0, kind))
    }

    fn kind(&self) -> &'static str {
        "a subregister"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let mut text = String::new();
        self.print(value, site, &mut text);
        format!("element {}", text.trim_start_matches('.'))
    }
}

fn template(row: &Row, syntax: Syntax, size: Node, destination: Node, source: impl Fn(&Source) -> Node) -> Node {
    seq![
        header::opening(row, syntax),
        header::channels(size),
        header::condition(row),
        " ",
        header::saturation(row),
        seq![DST_REGISTER, phrase(seq![destination, DST_TYPE])],
        Node::Sequence(SOURCES.iter().map(|each| each.around(row, source(each))).collect()),
        regardless(header::closing(syntax)),
    ]
}

/// `mad (8|M0) r1.0<1>:f r2.0<2;1>:f r3.1<0;0>:f r4.0<1>:f`.
pub fn instruction(row: &Row) -> Node {
    let vector = seq![WRITE_MASK.is(ALL_LANES), or_zero(DST_SUBREGISTER), optional(WRITE_MASK.owns("<1>"))];
    // The three fields that `only_channel` reads.
    const GROUP: opscope_encoding::Bits = SIZE.bits.and(46, 52);
    let is_one_channel =
        require(GROUP, |bits| only_channel(GROUP.place(bits)).is_some(), "the write mask picks no single channel");
    let lane =
        seq![is_one_channel, either![DST_LANE, DST_LANE.is(0b1), DST_LANE.is(0b11)], optional(DST_LANE.owns("<1>"))];
    let one = either![SIZE.spelled(2, "1"), SIZE.spelled(1, "1")];
    either![
        template(row, Syntax::Converted, SIZE.into(), vector, |source| source.region(false)),
        template(row, Syntax::Converted, one, lane, |source| source.region(true)),
    ]
}

/// `mad (8|M0) r1.0.xy:f r2.0.wzyx:f r3.1<0>.xyzw:f r4.0.xxxx:f {Align16}`.
pub fn swizzled(row: &Row) -> Node {
    let source = |source: &Source| seq![or_zero(source.subregister), source.replicate, source.swizzle];
    template(row, Syntax::Align16, header::EXEC_SIZE.into(), seq![or_zero(DST_SUBREGISTER), WRITE_MASK], source)
}

/// `madm (8|M0) r1.mme0:f r2.nomme:f r3.mme1:f r4.mme2:f`.
pub fn with_accumulators(row: &Row) -> Node {
    let destination = names("Dst.MathMacroExt", WRITE_MASK.bits, ACCUMULATOR_DOC, ACCUMULATORS).role(Role::Destination);
    template(row, Syntax::Converted, SIZE.into(), destination.into(), |source| source.accumulator.into())
}
