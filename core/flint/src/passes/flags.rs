//! Gives each virtual flag a hardware flag, or a register to wait in.

use super::liveness::{Interval, Kind, intervals};
use super::rewrite::{Rewriter, rewrite};
use crate::Error;
use crate::ir::*;
use crate::physical::FLAGS;

pub fn allocate(program: &mut Program) -> Result<(), Error> {
    let (free, declared) = (unnamed_flags(program), program.flags.len());
    loop {
        let mut places = vec![FLAGS[0]; program.flags.len()];
        let mut homes = vec![None; program.flags.len()];
        let mut holders: Vec<Option<Interval>> = vec![None; free.len()];
        for interval in intervals(program, Kind::Flags)? {
            // The flags that spilling adds are needed only for a moment, and stay.
            let spill_rank = |each: Interval| if each.variable < declared { each.end } else { 0 };
            let rank = |holder: Option<Interval>| {
                holder.filter(|each| each.end >= interval.start).map_or(usize::MAX, spill_rank)
            };
            let best = (0..holders.len()).rev().max_by_key(|place| rank(holders[*place]));
            let spilled = match best.filter(|place| rank(holders[*place]) > spill_rank(interval)) {
                Some(place) => {
                    places[interval.variable] = free[place];
                    holders[place].replace(interval).filter(|old| old.end >= interval.start)
                }
                None if interval.variable < declared => Some(interval),
                None => {
                    return Err(Error::new(
                        interval.line,
                        "no flag is left for this: the program names them all itself",
                    ));
                }
            };
            if let Some(Interval { variable, .. }) = spilled {
                let VirtualFlag { name, line } = program.flags[variable].clone();
                homes[variable] = Some(program.add_register(&(name + "_bit"), Type::U32, line));
            }
        }
        if homes.iter().all(Option::is_none) {
            assign(program, &places);
            return Ok(());
        }
        spill(program, &homes);
    }
}

/// The flags that the program does not use itself, alone or as half of a register.
fn unnamed_flags(program: &Program) -> Vec<Flag> {
    let mut free = FLAGS.to_vec();
    program.each_flag(&mut |named, _| free.retain(|flag| *flag != named));
    program.each_access(&mut |access, _| {
        free.retain(
            |flag| !matches!(*flag, Flag::Physical(number, _) if access.operand.register == Register::Flags(number)),
        );
    });
    free
}

fn assign(program: &mut Program, places: &[Flag]) {
    let place = |flag: &mut Flag| {
        if let Flag::Virtual(index) = *flag {
            *flag = places[index];
        }
    };
    for block in &mut program.blocks {
        for instruction in &mut block.instructions {
            instruction.predicate.iter_mut().for_each(|predicate| place(&mut predicate.flag));
            if let Operation::Compare(_, flag, _) = &mut instruction.operation {
                place(flag);
            }
        }
        if let Terminator::Branch(predicate, _) = &mut block.terminator {
            place(&mut predicate.flag);
        }
    }
}

/// Each flag that has a home is saved there after every write, and tested again before every read.
fn spill(program: &mut Program, homes: &[Option<Destination>]) {
    let home = |flag| if let Flag::Virtual(index) = flag { homes[index] } else { None };
    let reload = |rewriter: &mut Rewriter, predicate: Predicate| match home(predicate.flag) {
        Some(home) => {
            let flag = rewriter.program.add_flag("reloaded", rewriter.line);
            rewriter.restore_flag(flag, home.source());
            Predicate { flag, ..predicate }
        }
        None => predicate,
    };
    rewrite(program, &mut |rewriter, predicate, operation| {
        let predicate = predicate.map(|predicate| reload(rewriter, predicate));
        let Operation::Compare(comparison, flag, sources) = operation else {
            return rewriter.push_if(predicate, operation);
        };
        let Some(home) = home(flag) else { return rewriter.push_if(predicate, operation) };
        // A comparison's predicate is by now always its own flag.
        let flag = predicate.map_or_else(|| rewriter.program.add_flag("spilled", rewriter.line), |own| own.flag);
        rewriter.push_if(predicate, Operation::Compare(comparison, flag, sources));
        rewriter.save_flag(home, Predicate::set(flag));
    });
    for block in 0..program.blocks.len() {
        let Some(old) = program.blocks[block].terminator.predicate() else { continue };
        let line = program.blocks[block].terminator_line;
        let new = reload(&mut Rewriter { program, block, width: Width::Simd8, line }, old);
        if let Terminator::Branch(predicate, _) = &mut program.blocks[block].terminator {
            *predicate = new;
        }
    }
}
