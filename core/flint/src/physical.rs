//! The registers that a Gen9 thread has, laid out in rows of 32 bytes as both machines keep them.

use crate::ir::{Access, Flag, REGISTER_BYTES, Register};
use crate::text::spell_register;

pub const GENERAL_REGISTERS: u32 = 128;
/// `end_thread` sends from this register, so allocation stays below it.
pub const END_OF_THREAD_REGISTER: u32 = 112;
/// The flag that stays clear, since a `goto` that every lane takes needs a predicate that fails.
pub const NEVER: Flag = Flag::Physical(1, 1);
/// The flags that a program may use.
pub const FLAGS: [Flag; 3] = [Flag::Physical(0, 0), Flag::Physical(0, 1), Flag::Physical(1, 0)];

/// Each architecture register with its bytes. Their rows follow those of the general registers.
pub const ARCHITECTURE: [(Register, u32); 8] = [
    (Register::Flags(0), 4),
    (Register::Flags(1), 4),
    (Register::Address(0), 32),
    (Register::Accumulator(0), 32),
    (Register::Accumulator(1), 32),
    (Register::Notification(0), 12),
    (Register::Ip, 4),
    (Register::Null, 32),
];
pub const ROWS: usize = GENERAL_REGISTERS as usize + ARCHITECTURE.len();

/// A register's row, and the bytes that an operand may reach from there.
pub fn row_and_room(register: Register) -> Option<(usize, u32)> {
    match register {
        Register::General(number @ ..GENERAL_REGISTERS) => {
            Some((number as usize, (GENERAL_REGISTERS - number) * REGISTER_BYTES))
        }
        _ => {
            let index = ARCHITECTURE.iter().position(|each| each.0 == register)?;
            Some((GENERAL_REGISTERS as usize + index, ARCHITECTURE[index].1))
        }
    }
}

/// Why an operand lies outside the hardware's registers, if it does.
pub fn out_of_reach(Access { operand, lanes, .. }: Access) -> Option<String> {
    if matches!(operand.register, Register::Virtual(_) | Register::Immediate(_) | Register::Null) {
        return None;
    }
    let name = || spell_register(operand.register);
    let end = operand.end(lanes);
    match row_and_room(operand.register) {
        None => {
            Some(format!("there is no `{}`: the architecture registers are a0, acc0, acc1, f0, f1, n0 and ip", name()))
        }
        Some((_, room)) if end > room.into() => {
            Some(format!("this reaches {end} bytes from the start of `{}`, where there are only {room}", name()))
        }
        Some(_) => None,
    }
}
