//! Puts hazards and bank conflicts into words.

use super::banks::{BANKS, conflicts};
use super::in_flight::{Hazard, Kind, Observer};
use super::{Step, observe};
use crate::assemble::Line;
use crate::control::{BARRIERS_COUNT, READ, WRITE};
use crate::isa::behaviour::{Access, BARRIER_LATENCY};
use crate::isa::effects::{Place, place_name};
use opscope_model::wording::{count, list};
use opscope_source::{Assembler, Problem};

/// The worst hazard of each instruction, in order.
#[derive(Default)]
struct Worst(Vec<(usize, Hazard)>);

fn severity(hazard: &Hazard) -> u8 {
    hazard.shortfall().unwrap_or(u8::MAX - u8::from(matches!(hazard.kind, Kind::Unwaited { is_result: false, .. })))
}

impl Observer for Worst {
    fn hazard(&mut self, index: usize, hazard: Hazard) {
        match self.0.last_mut().filter(|(last, _)| *last == index) {
            Some((_, worst)) if severity(worst) >= severity(&hazard) => {}
            Some((_, worst)) => *worst = hazard,
            None => self.0.push((index, hazard)),
        }
    }
}

/// The source's own name for a register in an instruction, if it has one.
pub type Naming<'a> = &'a dyn Fn(usize, Place) -> Option<String>;

/// Reports what may go wrong in a kernel. `lines` has the source of each instruction.
pub fn warn(assembler: &mut Assembler, steps: &[Step], lines: &[Line], naming: Naming) {
    let name = |index: usize, place: Place| match naming(index, place) {
        Some(name) => format!("`{name}` ({})", place_name(place)),
        None => place_name(place),
    };
    let mut worst = Worst::default();
    let is_complete = observe(steps, &mut worst);
    // Code that was written with no thought of timing gets one reminder.
    let is_scheduled = steps.iter().any(Step::is_scheduled);
    worst.0.truncate(if is_scheduled { usize::MAX } else { 1 });
    let mut warnings = Vec::new();
    if !is_complete && is_scheduled {
        let message = "this kernel has too many paths for all of them to be checked".to_owned();
        warnings.push((0, message, "each stretch between branches is still checked on its own".to_owned()));
    }
    // One wait mends all that a barrier holds, so it is asked for once.
    let (mut asked, mut seen) = (0, 0);
    for (index, hazard) in worst.0 {
        asked &= !steps[seen..index].iter().fold(0, |mask, step| mask | step.effects.waited() | step.held());
        seen = index;
        if let Kind::Unwaited { barriers, .. } = hazard.kind {
            if asked & barriers != 0 {
                continue;
            }
            asked |= wanted_barrier(&steps[hazard.earlier], hazard.kind).map_or(0, |barrier| 1 << barrier);
        }
        let earlier = &steps[hazard.earlier];
        let culprit = format!(
            "the {} on {}",
            earlier.effects.mnemonic,
            assembler.describe_line(lines[hazard.earlier].span, lines[index].span)
        );
        let (message, remedy) = explain(hazard.kind, earlier, &culprit, &|place| name(index, place));
        warnings.push((index, format!("hazard: {message}"), remedy));
    }
    for (index, step) in steps.iter().enumerate() {
        if matches!(step.effects.access, Access::Store(_))
            && !step.effects.has_destination
            && step.barrier(&WRITE).is_some()
        {
            let message =
                format!("hazard: {} has no result, so nothing frees its write barrier", step.effects.mnemonic);
            warnings.push((index, message, "a store takes a read barrier, the second part of the prefix".to_owned()));
        }
    }
    // A conflict that the compiler chose to leave is no news to someone who assembles its listing.
    for (index, registers) in conflicts(steps).filter(|(index, _)| is_scheduled && !lines[*index].is_as_listed) {
        let names: Vec<String> = registers.iter().map(|register| name(index, *register)).collect();
        let message = format!("bank conflict: {} are in register bank {}", list(&names, "and"), registers[0] % BANKS);
        let remedy =
            "this may cost a cycle; a register's bank is its number modulo 4, and one that `.reuse` kept needs none";
        warnings.push((index, message, remedy.to_owned()));
    }
    opscope_model::sort_by_rank(&mut warnings, |(index, ..)| *index as u64);
    for (index, message, remedy) in warnings {
        assembler.report(Problem::warning(lines[index].span, message).with_notes([remedy]));
    }
}

/// The barrier to wait on: the slow instruction's own, or else that of a later one on its unit.
fn wanted_barrier(earlier: &Step, kind: Kind) -> Option<u8> {
    let Kind::Unwaited { is_result, barriers, .. } = kind else { return None };
    let own = [READ, WRITE].iter().skip(is_result.into()).find_map(|field| earlier.barrier(field));
    own.or((0..BARRIERS_COUNT as u8).find(|barrier| barriers >> barrier & 1 == 1))
}

/// The message and the remedy.
fn explain(kind: Kind, earlier: &Step, culprit: &str, name: &dyn Fn(Place) -> String) -> (String, String) {
    let too_short = |what: String, passed: u8, needed: u8| {
        let message =
            format!("the stall is too short: {what} after {}, and needs {needed}", count(passed.into(), "cycle"));
        (message, format!("add {} to the stall counts between the two", needed - passed))
    };
    match kind {
        Kind::Stall { place, passed, needed } => {
            too_short(format!("{} from {culprit} is read", name(place)), passed, needed)
        }
        Kind::EarlyWait { barrier, passed } => {
            too_short(format!("barrier {} from {culprit} is waited on", barrier + 1), passed, BARRIER_LATENCY)
        }
        Kind::Unwaited { place, is_result, is_overwritten, .. } => {
            let (action, work) =
                (if is_overwritten { "overwritten" } else { "used" }, if is_result { "write" } else { "read" });
            let barrier = wanted_barrier(earlier, kind);
            let awaited = barrier.map_or("a barrier".to_owned(), |barrier| format!("barrier {}", barrier + 1));
            let remedy = match barrier {
                Some(barrier) => format!("add {:02x} to the wait mask, the first part of the prefix", 1 << barrier),
                None if is_result => {
                    "give that line a write barrier, as in `--:-:1:-:2`, and wait on it here: `01:-:-:-:6`".to_owned()
                }
                None => {
                    "give that line a read barrier, as in `--:1:-:-:2`, and wait on it here: `01:-:-:-:6`".to_owned()
                }
            };
            (
                format!(
                    "{} is {action} without waiting on {awaited}, while {culprit} may have yet to {work} it",
                    name(place)
                ),
                remedy,
            )
        }
    }
}
