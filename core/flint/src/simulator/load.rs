//! Turns what the `gen9` crate decodes into what a thread runs, and refuses the rest.

use super::LANES;
use super::arithmetic::{Condition, Function, Kind};
use crate::ir::{REGISTER_BYTES, Register};
use crate::physical::{ARCHITECTURE, row_and_room};
use crate::text::spell_register;
use crate::{Code, Error};
use opscope_gen9::SharedMessage;
use opscope_gen9::execution::{self, Decoded, Place};

pub struct Instruction {
    pub offset: u32,
    pub line: u32,
    pub action: Action,
    /// A bit for each lane that it has.
    pub lanes: u32,
    pub is_unmasked: bool,
    /// Whether it has a predicate, and whether that is inverted.
    pub predicate: Option<bool>,
    /// Which half of the two flag registers the predicate and the condition use.
    pub flag: usize,
    pub destination: Option<Operand>,
    pub sources: Vec<Operand>,
}

/// A target is an index into the instructions.
#[derive(Clone, Copy)]
pub enum Action {
    Compute(Function),
    Compare(Condition),
    /// With a condition, it picks the first source where that holds. Else its predicate picks.
    Select(Option<Condition>),
    Send(SharedMessage),
    Goto {
        jump: usize,
        wait: usize,
    },
    Join {
        jump: usize,
    },
    While {
        jump: usize,
    },
}

pub struct Operand {
    pub immediate: Option<u32>,
    /// Where each lane's element is in the thread's registers.
    pub bytes: [usize; LANES],
    pub kind: Kind,
    pub negate: bool,
    pub absolute: bool,
}

pub fn load(code: &Code) -> Result<Vec<Instruction>, Error> {
    let (mut decoded, mut offsets, mut offset) = (Vec::new(), Vec::new(), 0);
    let line = |index: usize| code.lines.get(index).copied().unwrap_or(0);
    while offset < code.bytes.len() {
        let instruction =
            execution::decode(&code.bytes[offset..]).map_err(|what| refusal(line(offsets.len()), offset, &what))?;
        offsets.push(offset);
        offset += instruction.size;
        decoded.push(instruction);
    }
    let loaded = |(index, decoded): (usize, &Decoded)| {
        let refuse = |what: String| refusal(line(index), offsets[index], &format!("`{}`{what}", decoded.name));
        instruction(decoded, offsets[index], line(index), &offsets).map_err(refuse)
    };
    decoded.iter().enumerate().map(loaded).collect()
}

fn refusal(line: u32, offset: usize, what: &str) -> Error {
    Error::new(line, format!("the simulator does not model {what}, at byte {offset}"))
}

/// An error says what about the instruction is not modelled, as words to follow its name.
fn instruction(decoded: &Decoded, offset: usize, line: u32, offsets: &[usize]) -> Result<Instruction, String> {
    let target = |distance: i32| {
        let address = offset.checked_add_signed(distance as isize);
        address.and_then(|address| offsets.binary_search(&address).ok()).ok_or(" to where no instruction starts")
    };
    let unmodelled_condition = || format!(" with `{}`", decoded.condition);
    let condition = || Condition::named(&decoded.condition).ok_or_else(unmodelled_condition);
    let [jip, uip] = decoded.targets;
    let action = match decoded.name.as_str() {
        "cmp" => Action::Compare(condition()?),
        "sel" if decoded.condition.is_empty() => Action::Select(None),
        "sel" => Action::Select(Some(condition()?)),
        "send" => Action::Send(decoded.message.ok_or(" with this message")?),
        "goto" if uip > 0 => Action::Goto { jump: target(jip)?, wait: target(uip)? },
        "join" => Action::Join { jump: target(jip)? },
        "while" => Action::While { jump: target(jip)? },
        name => Action::Compute(Function::named(name).ok_or("")?),
    };
    if let Some(feature) = decoded.oddity {
        return Err(format!(" with {feature}"));
    } else if matches!(action, Action::Compute(_)) && !decoded.condition.is_empty() {
        return Err(unmodelled_condition());
    } else if decoded.channels as usize > LANES {
        return Err(format!(" on {} channels", decoded.channels));
    }
    let is_kept =
        |destination: &&execution::Operand| !matches!(&destination.place, Place::Architecture(name) if name == "null");
    let destination = decoded.destination.as_ref().filter(is_kept);
    if destination.is_some_and(|each| matches!(&each.place, Place::Architecture(name) if name == "ip")) {
        return Err(" to `ip`".to_owned());
    }
    Ok(Instruction {
        offset: offset as u32,
        line,
        action,
        lanes: decoded.enabled,
        is_unmasked: decoded.is_unmasked,
        predicate: decoded.predicate,
        flag: decoded.flag as usize,
        destination: destination.map(|each| operand(each, offset)).transpose()?,
        sources: decoded.sources.iter().map(|each| operand(each, offset)).collect::<Result<_, _>>()?,
    })
}

fn operand(decoded: &execution::Operand, offset: usize) -> Result<Operand, String> {
    let kind = Kind::named(decoded.kind).ok_or_else(|| format!(" on `{}`", decoded.kind))?;
    let mut operand =
        Operand { immediate: None, bytes: [0; LANES], kind, negate: decoded.negate, absolute: decoded.absolute };
    let register = match &decoded.place {
        Place::Immediate(bits) => return Ok(Operand { immediate: Some(*bits), ..operand }),
        Place::General(number) => Register::General(*number),
        Place::Architecture(name) => {
            let named = ARCHITECTURE.iter().find(|(register, _)| spell_register(*register) == *name);
            named.ok_or_else(|| format!(" on `{name}`"))?.0
        }
    };
    if register == Register::Ip {
        operand.immediate = Some(offset as u32);
    }
    let (row, room) = row_and_room(register).unwrap_or((0, 0));
    for (byte, within) in operand.bytes.iter_mut().zip(&decoded.bytes) {
        if within + kind.bytes() > room || within % kind.bytes() != 0 {
            return Err(" on bytes that are misaligned or past the last register".to_owned());
        }
        *byte = row * REGISTER_BYTES as usize + *within as usize;
    }
    Ok(operand)
}
