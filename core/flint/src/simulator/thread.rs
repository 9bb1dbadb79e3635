//! One hardware thread: its registers, and the lanes that run or wait.

use super::LANES;
use super::arithmetic::{Function, Kind, Value};
use super::load::{Action, Instruction, Operand};
use crate::Error;
use crate::dispatch::{Dispatch, lanes_in};
use crate::ir::{Flag, Register};
use crate::physical::{ARCHITECTURE, GENERAL_REGISTERS, ROWS};
use crate::text::{spell_flag, spell_register};
use opscope_gen9::SharedMessage;
use opscope_model::compile::{NumberType, RegisterWrite, Step, TRACE_STEPS, Trace};

/// The row of `f0`, which `f1` follows.
const FLAG_ROW: usize = GENERAL_REGISTERS as usize;

pub struct Thread {
    /// Each register is a row with a word for each lane.
    words: [u32; ROWS * LANES],
    active: u32,
    /// The lanes that are switched off until the thread comes to their instruction in `resumes`.
    waiting: u32,
    resumes: [usize; LANES],
}

impl Thread {
    pub fn new(payload: &[u32], enabled: u32) -> Thread {
        let mut words = [0; ROWS * LANES];
        words[..payload.len()].copy_from_slice(payload);
        Thread { words, active: enabled, waiting: 0, resumes: [0; LANES] }
    }

    pub fn run(
        &mut self,
        code: &[Instruction],
        dispatch: &mut Dispatch,
        mut trace: Option<&mut Trace>,
    ) -> Result<(), Error> {
        let mut at = 0;
        while let Some(instruction) = code.get(at) {
            dispatch.count_steps(1, instruction.line)?;
            for lane in lanes_in(self.waiting).filter(|lane| self.resumes[*lane as usize] == at) {
                (self.active, self.waiting) = (self.active | 1 << lane, self.waiting & !(1 << lane));
            }
            let enabled = instruction.lanes & if instruction.is_unmasked { u32::MAX } else { self.active };
            let passing = match instruction.predicate {
                Some(inverted) => enabled & (self.flag(instruction.flag) ^ u32::from(inverted).wrapping_neg()),
                None => enabled,
            };
            let lanes = if matches!(instruction.action, Action::Select(_)) { enabled } else { passing };
            at = match instruction.action {
                Action::Goto { jump, wait } => {
                    self.switch_off(enabled & !passing, wait);
                    if self.active == 0 { jump } else { at + 1 }
                }
                Action::Join { jump } if self.active == 0 => jump,
                Action::While { jump } if passing != 0 => {
                    self.switch_off(self.active & !passing, at + 1);
                    jump
                }
                Action::Join { .. } | Action::While { .. } => at + 1,
                Action::Send(message) => {
                    self.send(instruction, message, lanes, dispatch);
                    at + 1
                }
                _ => {
                    self.compute(instruction, lanes, passing);
                    at + 1
                }
            };
            match trace.as_deref_mut() {
                Some(trace) if trace.steps.len() == TRACE_STEPS => trace.is_cut_short = true,
                Some(trace) => trace.steps.push(self.step(instruction, lanes)),
                None => {}
            }
            if matches!(instruction.action, Action::Send(SharedMessage::EndThread)) {
                return match self.waiting {
                    0 => Ok(()),
                    _ => Err(Error::new(instruction.line, "the thread ends while some lanes still wait at a branch")),
                };
            }
        }
        Err(Error::new(0, "the thread runs past the end of the code"))
    }

    fn switch_off(&mut self, lanes: u32, until: usize) {
        (self.active, self.waiting) = (self.active & !lanes, self.waiting | lanes);
        lanes_in(lanes).for_each(|lane| self.resumes[lane as usize] = until);
    }

    fn flag(&self, flag: usize) -> u32 {
        self.get(flag_byte(flag)) & 0xffff
    }

    fn get(&self, byte: usize) -> u32 {
        self.words[byte / 4] >> (byte % 4 * 8)
    }

    fn set(&mut self, byte: usize, mask: u32, bits: u32) {
        let (word, shift) = (&mut self.words[byte / 4], byte % 4 * 8);
        *word = *word & !(mask << shift) | (bits & mask) << shift;
    }

    fn read(&self, operand: &Operand, lane: usize, is_logic: bool) -> Value {
        let value = operand.kind.value(operand.immediate.unwrap_or_else(|| self.get(operand.bytes[lane])));
        let value = if operand.absolute { value.absolute() } else { value };
        if operand.negate { value.negated(is_logic) } else { value }
    }

    fn write(&mut self, instruction: &Instruction, lanes: u32, results: &[u32; LANES]) {
        let Some(destination) = &instruction.destination else { return };
        let mask = u32::MAX >> (32 - 8 * destination.kind.bytes());
        lanes_in(lanes).for_each(|lane| self.set(destination.bytes[lane as usize], mask, results[lane as usize]));
    }

    fn compute(&mut self, instruction: &Instruction, lanes: u32, passing: u32) {
        let Instruction { action, destination, sources, .. } = instruction;
        let is_logic = matches!(action, Action::Compute(Function::Logic(_)));
        let [from, to] =
            [sources.first(), destination.as_ref()].map(|each| each.map_or(Kind::Unsigned, |each| each.kind));
        let mut results = [0; LANES];
        for lane in lanes_in(lanes).map(|lane| lane as usize) {
            let mut values = [Value::Integer(0); 3];
            values.iter_mut().zip(sources).for_each(|(value, source)| *value = self.read(source, lane, is_logic));
            let [first, second, _] = values;
            let pick = |is_first| to.bits(if is_first { first } else { second });
            results[lane] = match *action {
                Action::Compute(function) => to.bits(function.apply(values, from)),
                Action::Compare(condition) => u32::from(condition.holds(first, second)).wrapping_neg(),
                Action::Select(Some(condition)) => pick(second.is_nan() || condition.holds(first, second)),
                _ => pick(passing >> lane & 1 == 1),
            };
        }
        self.write(instruction, lanes, &results);
        if matches!(action, Action::Compare(_)) {
            let bits = lanes_in(lanes).fold(0, |bits, lane| bits | results[lane as usize] & 1 << lane);
            self.set(flag_byte(instruction.flag), lanes, bits);
        }
    }

    fn send(&mut self, instruction: &Instruction, message: SharedMessage, lanes: u32, dispatch: &mut Dispatch) {
        let mut results = [0; LANES];
        for lane in lanes_in(lanes).map(|lane| lane as usize) {
            let part = |index: usize| instruction.sources.get(index).map_or(0, |part| self.get(part.bytes[lane]));
            match message {
                SharedMessage::Read(surface) => {
                    results[lane] = dispatch.word(surface as usize, part(0)).map_or(0, |word| *word);
                }
                SharedMessage::Write(surface) => {
                    dispatch.word(surface as usize, part(0)).into_iter().for_each(|word| *word = part(1));
                }
                SharedMessage::EndThread => {}
            }
        }
        self.write(instruction, lanes, &results);
    }

    fn step(&self, instruction: &Instruction, lanes: u32) -> Step {
        let flag_write = |flag: usize| RegisterWrite {
            register: spell_flag(Flag::Physical(flag as u32 / 2, flag as u32 % 2)),
            number_type: NumberType::Uint32,
            lanes: (0..LANES).map(|lane| self.flag(flag) >> lane & 1).collect(),
        };
        let mut writes = Vec::new();
        if let Some(destination) = &instruction.destination {
            let mut rows = Vec::from_iter(lanes_in(lanes).map(|lane| destination.bytes[lane as usize] / 4 / LANES));
            rows.dedup();
            writes.extend(rows.into_iter().map(|row| match register_in(row) {
                Register::Flags(number) => flag_write(2 * number as usize + destination.bytes[0] % 4 / 2),
                register => RegisterWrite {
                    register: spell_register(register),
                    number_type: match destination.kind {
                        Kind::Float => NumberType::Float,
                        Kind::Signed => NumberType::Int32,
                        _ => NumberType::Uint32,
                    },
                    lanes: self.words[row * LANES..][..LANES].to_vec(),
                },
            }));
        }
        writes.extend(matches!(instruction.action, Action::Compare(_)).then(|| flag_write(instruction.flag)));
        Step { offset: instruction.offset, active_lanes: lanes, writes }
    }
}

fn flag_byte(flag: usize) -> usize {
    (FLAG_ROW + flag / 2) * LANES * 4 + flag % 2 * 2
}

fn register_in(row: usize) -> Register {
    row.checked_sub(GENERAL_REGISTERS as usize).map_or(Register::General(row as u32), |index| ARCHITECTURE[index].0)
}
