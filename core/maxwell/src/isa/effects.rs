//! What one instruction reads, writes and waits for, as its form's fields and behaviour tell.

use super::behaviour::{Access, Jump, LATENCY, PREDICATE_LATENCY, Unit};
use super::codecs::{PREDICATE, REGISTER};
use super::describe;
use super::operands::PT;
use crate::control::{REUSE_BIT, WAIT};
use crate::level::Sm;
use opscope_encoding::codec::Value;
use opscope_encoding::{Field, Word};
use opscope_model::Role;
use std::ops::Range;

/// Something that holds a value: R0 to R254, then the condition code, the predicates and the automatic registers.
pub type Place = u32;
pub const CONDITION_CODE: Place = 255;
pub const PREDICATES: Range<Place> = 256..263;
pub const FIRST_AUTOMATIC: Place = PREDICATES.end;

pub fn is_register(place: Place) -> bool {
    !(CONDITION_CODE..FIRST_AUTOMATIC).contains(&place)
}

pub fn place_name(place: Place) -> String {
    match place.checked_sub(PREDICATES.start) {
        Some(number) => format!("P{number}"),
        None if place == CONDITION_CODE => "the condition code".to_owned(),
        None => format!("R{place}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Guard,
    Read,
    Write,
}

/// Places in a row that an instruction uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub first: Place,
    pub length: u8,
    pub usage: Usage,
    /// The first bit of the field that names it, if one does.
    pub bit: Option<u8>,
    /// 0, 1 or 2 for source a, b or c.
    pub position: Option<u8>,
    /// The reuse flag that keeps it in an operand cache.
    pub cache: Option<u8>,
}

impl Operand {
    pub fn implied(first: Place, usage: Usage) -> Operand {
        Operand { first, length: 1, usage, bit: None, position: None, cache: None }
    }

    pub fn places(&self) -> Range<Place> {
        let end = self.first + Place::from(self.length);
        self.first..if self.first < CONDITION_CODE { end.min(CONDITION_CODE) } else { end }
    }

    pub fn is_predicate(&self) -> bool {
        PREDICATES.contains(&self.first)
    }

    /// Whether a slow instruction reads it some time after its start.
    pub fn is_read_late(&self) -> bool {
        self.usage == Usage::Read && is_register(self.first)
    }

    pub fn is_written(&self) -> bool {
        self.usage == Usage::Write
    }
}

/// The predicate that an instruction runs under, and whether it is inverted.
pub type Guard = Option<(Place, bool)>;

/// Whether no thread runs both instructions, provided that the predicate keeps its value.
pub fn are_exclusive(one: Guard, other: Guard) -> bool {
    one.is_some() && one == other.map(|(predicate, is_inverted)| (predicate, !is_inverted))
}

#[derive(Clone, Default)]
pub struct Effects {
    /// Empty for a word that is no instruction.
    pub mnemonic: &'static str,
    pub unit: Unit,
    pub jump: Jump,
    pub access: Access,
    pub guard: Guard,
    /// Whether some threads may pass it by.
    pub is_conditional: bool,
    /// Whether it is a branch that is taken only if the whole warp takes it.
    pub is_unanimous: bool,
    /// Whether it has a register for a result, be it `RZ`.
    pub has_destination: bool,
    /// Whether its sources come straight from the register banks, through the operand caches.
    pub is_banked: bool,
    pub operands: Vec<Operand>,
    pub target: Option<u64>,
    pub reads_constant: bool,
    /// Whether it moves all the predicates as one value.
    pub moves_flags: bool,
    /// The bytes that a plain load or store reaches, counted from its address register.
    pub reach: Option<Range<i32>>,
    /// The barriers that must be free before it starts.
    pub waits: u8,
    /// A barrier that must count down, and how many operations may still hold it.
    pub countdown: Option<(u8, u8)>,
}

/// The fields that mean something only together.
#[derive(Default)]
struct Loose {
    flags: Option<(Usage, bool)>,
    immediate: Option<u64>,
    offset: Option<i32>,
    size: Option<i32>,
    merges: bool,
}

impl Effects {
    pub fn of(sm: Sm, word: Word, address: u64) -> Effects {
        let mut effects = Effects { waits: WAIT.bits.get(word) as u8, access: Access::Fixed, ..Effects::default() };
        let Some((form, behaviour)) = describe(sm, word) else { return effects };
        (effects.mnemonic, effects.jump, effects.access) = (form.mnemonic, behaviour.jump, behaviour.access);
        effects.unit = behaviour.typed_unit.map_or(behaviour.unit, |unit| unit.of(word));
        // A conversion has one source, wherever it runs.
        let is_conversion = behaviour.typed_unit.is_some() && effects.unit == Unit::Double;
        effects.is_banked = effects.unit.has_operand_cache() && !is_conversion;
        let (mut loose, mut last_register) = (Loose::default(), None);
        form.syntax.visit_fields(word, &mut |field| match field.codec().kind() {
            kind if kind == REGISTER.kind => last_register = effects.add_register(field, word),
            kind if kind == PREDICATE.kind => effects.add_predicate(field, word),
            _ if field.name == "reuse" => {
                let source = last_register.and_then(|index| effects.operands.get_mut(index));
                source.into_iter().for_each(|source| source.cache = Some(field.bits.first() as u8 - REUSE_BIT));
            }
            _ => effects.add_other(field, word, address, &mut loose),
        });
        for (bit, length) in &behaviour.runs {
            let named = effects.operands.iter_mut().filter(|it| it.bit == Some(*bit as u8) && is_register(it.first));
            named.for_each(|operand| operand.length = length.of(word));
        }
        if behaviour.carries_in.is_some_and(|carries| carries.of(word)) {
            effects.operands.push(Operand::implied(CONDITION_CODE, Usage::Read));
        }
        effects.add_loose(&loose);
        // `@!PT` never runs.
        if effects.is_conditional && effects.guard.is_none() && effects.jump == Jump::Next {
            effects.operands.retain(|operand| operand.first == CONDITION_CODE && !operand.is_written());
        }
        effects
    }

    fn add_register(&mut self, field: &Field, word: Word) -> Option<usize> {
        self.has_destination |= field.role == Role::Destination;
        let first = field.codec().register(Value::of(field, word))? as Place;
        let bit = Some(field.bits.first() as u8);
        // A form with no room for source c names its destination a second time.
        let is_repeat = self.writes().any(|written| written.bit == bit && is_register(written.first));
        let usage = if field.role == Role::Destination && !is_repeat { Usage::Write } else { Usage::Read };
        let position = if is_repeat { Some(2) } else { ["Ra", "Rb", "Rc"].iter().position(|it| *it == field.name) };
        self.operands.push(Operand { bit, position: position.map(|at| at as u8), ..Operand::implied(first, usage) });
        Some(self.operands.len() - 1)
    }

    fn add_predicate(&mut self, field: &Field, word: Word) {
        let place = field.codec().register(Value::of(field, word)).map(|number| PREDICATES.start + number as Place);
        let usage = match (field.name, field.role) {
            ("guard", _) => {
                let is_inverted = word >> (field.bits.first() + 3) & 1 == 1;
                self.guard = place.map(|place| (place, is_inverted));
                self.is_conditional |= is_inverted || field.bits.get(word) != PT;
                Usage::Guard
            }
            (_, Role::Destination) => Usage::Write,
            _ => Usage::Read,
        };
        let bit = Some(field.bits.first() as u8);
        self.operands.extend(place.map(|place| Operand { bit, ..Operand::implied(place, usage) }));
    }

    fn add_other(&mut self, field: &Field, word: Word, address: u64, loose: &mut Loose) {
        const ALWAYS: u64 = 15;
        let value = Value::of(field, word);
        match (field.name, value.bits) {
            ("CC", 1) => self.operands.push(Operand::implied(CONDITION_CODE, Usage::Write)),
            ("X", 1) => self.operands.push(Operand::implied(CONDITION_CODE, Usage::Read)),
            ("cond", test) if test != ALWAYS => {
                self.is_conditional |= self.unit == Unit::Flow;
                self.operands.push(Operand::implied(CONDITION_CODE, Usage::Read));
            }
            ("flags", is_code) => {
                loose.flags =
                    Some((if field.role == Role::Destination { Usage::Write } else { Usage::Read }, is_code == 1));
            }
            ("U", 1) => self.is_unanimous = self.jump == Jump::Branch,
            ("imm", bits) => loose.immediate = Some(bits),
            ("output", 2 | 3) => loose.merges = true,
            ("offset", _) => loose.offset = Some(value.signed() as i32),
            ("size", size) if self.unit.needs_barrier() => {
                loose.size = [1, 1, 2, 2, 4, 8, 16, 16].get(size as usize).copied()
            }
            ("bank", _) => self.reads_constant = true,
            // An absolute target of 0 is one that the loader fills in.
            ("target", bits) => {
                self.target = field.target(word, address).map(|it| it as u64).or((bits != 0).then_some(bits))
            }
            ("set", barriers) => self.waits |= barriers as u8,
            ("SB", barrier) => self.countdown = Some((barrier as u8, 0)),
            ("pending", count) => self.countdown = self.countdown.map(|(barrier, _)| (barrier, count as u8)),
            _ => {}
        }
    }

    fn add_loose(&mut self, loose: &Loose) {
        match loose.flags {
            Some((usage, true)) => self.operands.push(Operand::implied(CONDITION_CODE, usage)),
            Some((usage, false)) => {
                let is_chosen =
                    |place: &Place| loose.immediate.is_none_or(|mask| mask >> (place - PREDICATES.start) & 1 == 1);
                self.operands.extend(PREDICATES.filter(is_chosen).map(|place| Operand::implied(place, usage)));
            }
            None => {}
        }
        self.moves_flags = loose.flags.is_some();
        let merged = self.writes().next().filter(|_| loose.merges).map(|half| Operand { usage: Usage::Read, ..*half });
        self.operands.extend(merged);
        let is_plain = matches!(self.unit, Unit::Global | Unit::Shared);
        self.reach =
            loose.offset.zip(loose.size).filter(|_| is_plain).map(|(offset, size)| offset..offset.saturating_add(size));
    }

    /// The cycles that must lie between this instruction and an earlier one of fixed latency that writes `source`.
    pub fn latency_of(&self, source: &Operand) -> u8 {
        match source.first {
            place if is_register(place) => LATENCY - self.unit.read_delay(),
            CONDITION_CODE if self.unit != Unit::Flow => LATENCY,
            _ => PREDICATE_LATENCY,
        }
    }

    /// Whether it starts only once the earlier accesses to shared memory have read their sources.
    pub fn drains_shared(&self) -> bool {
        self.unit == Unit::Barrier && self.access == Access::Fence
    }

    /// The barriers that it waits on or counts down.
    pub fn waited(&self) -> u8 {
        self.waits | self.countdown.map_or(0, |(barrier, _)| 1 << barrier)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Operand> {
        self.operands.iter().filter(|operand| operand.is_written())
    }

    pub fn reads(&self) -> impl Iterator<Item = &Operand> {
        self.operands.iter().filter(|operand| !operand.is_written())
    }

    /// The sources that come straight from the register banks, with the position of each.
    pub fn banked(&self) -> impl Iterator<Item = (&Operand, u8)> {
        self.reads().filter_map(move |source| Some((source, source.position.filter(|_| self.is_banked)?)))
    }
}
