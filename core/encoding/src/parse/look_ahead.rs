//! Works out what each step can start with, so that the next character settles most choices.

use super::Step;
use crate::{Starts, Word};

/// Most choices are between a plain case and a rare one. Unless the text goes on with one of `unless`, the first way
/// worth trying gets to the step `to` without taking text, and sets these bits.
#[derive(Clone, Copy)]
pub(crate) struct Leap {
    pub mask: Word,
    pub value: Word,
    pub unless: Starts,
    /// What the later ways that it passes by start with.
    pub rivals: Starts,
    pub to: usize,
}

impl Leap {
    pub const NEVER: Leap = Leap { unless: Starts::ANY, ..Leap::to(0) };

    const fn to(to: usize) -> Leap {
        Leap { mask: 0, value: 0, unless: Starts::NONE, rivals: Starts::NONE, to }
    }

    /// Goes on through the steps where it lands, for as long as they have one usual way.
    fn longest(mut self, steps: &[Step], passes_choices: bool) -> Leap {
        loop {
            let more = match steps[self.to] {
                Step::Jump(target) => Leap::to(target),
                Step::Set { mask, value, next } => Leap { mask, value, ..Leap::to(next) },
                Step::Try { leap, .. } if passes_choices && leap.unless != Starts::ANY => leap,
                _ => return self,
            };
            if (self.value ^ more.value) & self.mask & more.mask != 0 {
                return self;
            }
            self = Leap {
                mask: self.mask | more.mask,
                value: self.value | more.value,
                unless: self.unless.or(more.unless),
                rivals: self.rivals.or(more.rivals),
                ..more
            };
        }
    }
}

pub(super) fn look_ahead(steps: &mut [Step]) {
    // An alternative that can be empty starts with whatever follows it, so the last come first.
    let mut ahead = vec![Starts::ANY; steps.len() + 1];
    for index in (0..steps.len()).rev() {
        shorten(steps, index, &ahead);
        ahead[index] = starts_at(&mut steps[index], ahead[index + 1], &ahead);
    }
}

/// Tells a step what can come after it, and gives what can come at it.
fn starts_at(step: &mut Step, after: Starts, ahead: &[Starts]) -> Starts {
    let followed = |starts: &mut Starts, after: Starts| {
        *starts = starts.then(after);
        *starts
    };
    match step {
        Step::Text { starts, .. } | Step::Fixed { starts, .. } => followed(starts, after),
        Step::Field { starts, next, .. } => followed(starts, ahead[*next]),
        Step::Mark { byte, .. } => Starts::next(Some(*byte)),
        Step::Peek { text, .. } => Starts::of(text).then(after),
        Step::Require(_) | Step::Phrase { .. } => after,
        Step::Try { starts, others, otherwise, .. } => {
            (*starts, *others) = (after, ahead[*otherwise as usize]);
            after.or(*others)
        }
        Step::Jump(next) | Step::Set { next, .. } => ahead[*next],
        Step::AnyOrder { starts, after, end } => {
            *after = ahead[*end];
            starts.or(*after)
        }
        Step::End => Starts::END,
        Step::Fail | Step::Tail(_) | Step::Item { .. } | Step::ItemEnd => Starts::ANY,
    }
}

/// Lets a step do the work of those after it that take no text.
fn shorten(steps: &mut [Step], index: usize, ahead: &[Starts]) {
    let (step, rest) = (std::mem::replace(&mut steps[index], Step::Fail), &*steps);
    let past_jump = |target: usize| if let Step::Jump(further) = rest[target] { further } else { target };
    let leap_by = |way: usize, earlier: Starts, later: Starts| {
        let leap = Leap::to(way).longest(rest, true);
        let unless = leap.unless.or(earlier).or(Starts::ANY.without(ahead[leap.to])).or(Starts::NOTHING);
        let rivals = leap.rivals.or(later);
        // A wrong guess costs more than a right one saves, so it takes a character that no other could stand in for.
        let unless = if ahead[leap.to].is_single() { unless } else { unless.or(rivals) };
        (leap.to != way).then_some(Leap { unless, rivals, ..leap })
    };
    steps[index] = match step {
        Step::Jump(target) => Step::Jump(past_jump(target)),
        Step::Phrase { node, end } => Step::Phrase { node, end: past_jump(end) },
        Step::Set { mask, value, next } => {
            let Leap { mask, value, to, .. } = Leap { mask, value, ..Leap::to(next) }.longest(rest, false);
            Step::Set { mask, value, next: to }
        }
        Step::Try { otherwise, starts, others, .. } => {
            let (first, second) = (index + 1, otherwise as usize);
            let leap = leap_by(first, Starts::NONE, ahead[second])
                .or_else(|| leap_by(second, ahead[first], Starts::NONE))
                .unwrap_or(Leap::NEVER);
            Step::Try { otherwise, starts, others, leap }
        }
        step => step,
    };
}
