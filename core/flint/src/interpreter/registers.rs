//! A thread's registers and flags, virtual and physical, as one run of bytes.

use super::arithmetic::{mask, modified};
use crate::Error;
use crate::dispatch::lanes_in;
use crate::ir::{Boolean, Destination, Flag, Predicate, Program, REGISTER_BYTES, Register, Source};
use crate::physical::{ROWS, out_of_reach, row_and_room};
use crate::text::spell_flag;

const MOST_BYTES: u64 = 16 << 20;
/// Room to move any element as 64 bits.
const SLACK: usize = 8;

/// A value for each lane. Those of lanes that do not run mean nothing.
pub type Lanes = [u64; 32];

pub struct Registers {
    bytes: Vec<u8>,
    /// Where each virtual register starts.
    starts: Vec<usize>,
    virtual_flags: usize,
}

impl Registers {
    /// Fails if an operand lies outside what there is, so that reading and writing cannot.
    pub fn new(program: &Program) -> Result<Registers, Error> {
        let mut error = None;
        program.each_access(&mut |access, line| {
            let jumps = access.is_write && access.operand.register == Register::Ip;
            let jump = jumps.then(|| "the interpreter does not model a write to `ip`".to_owned());
            error = error.take().or_else(|| Some(Error::new(line, out_of_reach(access).or(jump)?)));
        });
        program.each_flag(&mut |flag, line| {
            if matches!(flag, Flag::Physical(register, half) if register > 1 || half > 1) {
                error.get_or_insert(Error::new(
                    line,
                    format!("there is no `{}`: the flags are f0.0 to f1.1", spell_flag(flag)),
                ));
            }
        });
        error.map_or(Ok(()), Err)?;
        let virtual_flags = ROWS * REGISTER_BYTES as usize;
        let (mut starts, mut end) = (Vec::new(), virtual_flags + 4 * program.flags.len());
        for (extent, register) in program.extents().into_iter().zip(&program.registers) {
            if end as u64 + extent > MOST_BYTES {
                return Err(Error::new(register.line, "with this one, the registers are over the limit of 16 MiB"));
            }
            starts.push(end);
            end += extent as usize;
        }
        Ok(Registers { bytes: vec![0; end + SLACK], starts, virtual_flags })
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn reset(&mut self, payload: &[u32]) {
        self.bytes.fill(0);
        self.bytes
            .chunks_exact_mut(4)
            .zip(payload)
            .for_each(|(bytes, word)| bytes.copy_from_slice(&word.to_le_bytes()));
    }

    fn start(&self, register: Register) -> usize {
        match register {
            Register::Virtual(index) => self.starts[index],
            physical => row_and_room(physical).map_or(0, |(row, _)| row * REGISTER_BYTES as usize),
        }
    }

    fn get(&self, at: usize) -> u64 {
        self.bytes[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    fn set(&mut self, at: usize, mask: u64, bits: u64) {
        if let Some(bytes) = self.bytes[at..].first_chunk_mut() {
            *bytes = (u64::from_le_bytes(*bytes) & !mask | bits & mask).to_le_bytes();
        }
    }

    pub fn read(&self, source: &Source, lanes: u32, values: &mut Lanes) {
        let (start, mask) = (self.start(source.register), mask(source.kind));
        for lane in lanes_in(lanes) {
            let bits = match source.register {
                Register::Immediate(bits) => bits.into(),
                Register::Null => 0,
                _ => self.get(start + source.byte_of(lane) as usize) & mask,
            };
            values[lane as usize] = if source.has_modifier() { modified(bits, source) } else { bits };
        }
    }

    pub fn write(&mut self, destination: &Destination, lanes: u32, values: &Lanes) {
        let (start, mask) = (self.start(destination.register), mask(destination.kind));
        let place = destination.source();
        lanes_in(lanes).for_each(|lane| self.set(start + place.byte_of(lane) as usize, mask, values[lane as usize]));
    }

    fn flag_start(&self, flag: Flag) -> usize {
        match flag {
            Flag::Virtual(index) => self.virtual_flags + 4 * index,
            Flag::Physical(register, half) => self.start(Register::Flags(register)) + 2 * half as usize,
        }
    }

    /// The lanes in which a predicate holds.
    pub fn test(&self, predicate: Predicate) -> u32 {
        let bits = self.get(self.flag_start(predicate.flag)) as u32;
        if predicate.inverted { !bits } else { bits }
    }

    pub fn boolean(&self, value: Boolean) -> u32 {
        match value {
            Boolean::Constant(value) => u32::from(value).wrapping_neg(),
            Boolean::Predicate(predicate) => self.test(predicate),
        }
    }

    pub fn set_flag(&mut self, flag: Flag, lanes: u32, bits: u32) {
        self.set(self.flag_start(flag), lanes.into(), bits.into());
    }
}
