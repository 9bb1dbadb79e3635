//! Lays out blocks, with the instructions that part lanes and bring them together.
//!
//! `goto` makes the lanes whose predicate fails wait further on, and `join` wakes them there. `while` takes lanes back.
//! Whenever no lane is left, the thread jumps to the next place where some may be waiting.

use super::instruction::{send, spell, translate};
use super::{INSTRUCTION_BYTES, Line};
use crate::Error;
use crate::ir::*;
use crate::layout::{BackEdges, Layout};
use crate::physical::{END_OF_THREAD_REGISTER, NEVER};
use crate::text::{Names, spell_flag};
use opscope_gen9::SharedMessage;

const LANES: u32 = 8;

/// Code that is entered only at its top: a block, the second edge of a branch, or the end of the thread.
struct Part<'a> {
    label: String,
    line: u32,
    instructions: &'a [Instruction],
    exit: Option<Exit>,
}

/// Where some lanes go, while the others run on into the next part.
#[derive(Clone, Copy)]
struct Exit {
    /// With none, all lanes leave.
    predicate: Option<Predicate>,
    target: usize,
    line: u32,
}

pub fn lay_out(program: &Program) -> Result<Vec<Line>, Error> {
    let parts = parts(program);
    let landings = landings(&parts);
    let (mut lines, mut has_join) = (Vec::new(), vec![false; parts.len()]);
    let is_plain_goto =
        |(index, part): (usize, &Part)| part.exit.is_some_and(|exit| exit.predicate.is_none() && exit.target > index);
    if parts.iter().enumerate().any(is_plain_goto) {
        lines.push(clear_never(program)?);
    }
    for (index, part) in parts.iter().enumerate() {
        lines.push(Line::Label(part.line, part.label.clone()));
        let joins = has_join[index];
        let mut landing = |point: usize| match landings[point] {
            Some(part) => {
                has_join[part] = true;
                parts[part].label.clone()
            }
            None => INSTRUCTION_BYTES.to_string(),
        };
        if joins {
            let text = spell(false, None, "join", LANES, &[landing(2 * index)]);
            lines.push(Line::Instruction(part.line, text, "the lanes that wait here run again".to_owned()));
        }
        for instruction in part.instructions {
            let (text, comment) =
                translate(instruction).ok_or_else(|| Error::new(instruction.line, "this is not lowered"))?;
            lines.push(Line::Instruction(instruction.line, text, comment));
        }
        let Some(Exit { predicate, target, line }) = part.exit else { continue };
        let label = parts[target].label.clone();
        let lanes = predicate.map_or("all lanes".to_owned(), |Predicate { flag, inverted }| {
            format!("lanes with {} {}", spell_flag(flag), if inverted { "clear" } else { "set" })
        });
        lines.push(if target > index {
            let (comment, stay) =
                (format!("{lanes} wait at {label}"), predicate.map_or(Predicate::set(NEVER), Predicate::opposite));
            let text = spell(false, Some(stay), "goto", LANES, &[landing(2 * index + 1), label]);
            has_join[target] = true;
            Line::Instruction(line, text, comment)
        } else {
            let comment = format!("{lanes} go back to {label}");
            Line::Instruction(line, spell(false, predicate, "while", LANES, &[label]), comment)
        });
    }
    lines.extend(end_thread(parts.last().map_or(0, |part| part.line)));
    Ok(lines)
}

fn parts(program: &Program) -> Vec<Part<'_>> {
    let (layout, names) = (Layout::of(program), Names::of(program));
    let (mut parts, mut first_parts, mut end_line) = (Vec::new(), Vec::new(), 0);
    for (position, &index) in layout.order.iter().enumerate() {
        let block = &program.blocks[index];
        let exit = |predicate, target| Exit { predicate, target, line: block.terminator_line };
        let position_of = |edge: &Edge| layout.positions[edge.target];
        let (first, second) = match &block.terminator {
            Terminator::Branch(predicate, edges) if edges[0] != edges[1] => {
                let [taken, other] = [position_of(&edges[0]), position_of(&edges[1])];
                // An edge back is taken first, and else the further one, so that the nearer may need no instruction.
                let is_taken_first = if taken.min(other) <= position { taken < other } else { taken > other };
                match is_taken_first {
                    true => (Some(exit(Some(*predicate), taken)), other),
                    false => (Some(exit(Some(predicate.opposite()), other)), taken),
                }
            }
            Terminator::Jump(edge) | Terminator::Branch(_, [edge, _]) => (None, position_of(edge)),
            ending => {
                end_line = if *ending == Terminator::EndThread { block.terminator_line } else { end_line };
                (None, layout.order.len())
            }
        };
        let mut exits = first.into_iter().chain((second != position + 1).then(|| exit(None, second)));
        first_parts.push(parts.len());
        // With a prefix, no name can be taken for a register or an instruction.
        let label = format!("L_{}", &names.blocks[index][1..]);
        parts.push(Part { label, line: block.line, instructions: &block.instructions, exit: exits.next() });
        if let Some(exit) = exits.next() {
            parts.push(Part {
                label: format!("L{}", parts.len()),
                line: exit.line,
                instructions: &[],
                exit: Some(exit),
            });
        }
    }
    first_parts.push(parts.len());
    parts.push(Part { label: "Lend".to_owned(), line: end_line, instructions: &[], exit: None });
    parts.iter_mut().flat_map(|part| &mut part.exit).for_each(|exit| exit.target = first_parts[exit.target]);
    parts
}

/// For the top and then the bottom of each part, the nearest later part at which lanes may be waiting by then.
fn landings(parts: &[Part]) -> Vec<Option<usize>> {
    let (mut first_arrivals, mut back_edges) = (vec![None; parts.len()], BackEdges(Vec::new()));
    for (index, part) in parts.iter().enumerate() {
        let Some(Exit { predicate, target, .. }) = part.exit else { continue };
        if target <= index {
            back_edges.0.push((2 * index + 1, 2 * target));
        }
        if target > index || predicate.is_some() {
            first_arrivals[target.max(index + 1)].get_or_insert(2 * index + 1);
        }
    }
    // Each later part with the point from which lanes may wait at it. The nearest is last.
    let mut waiting: Vec<(usize, usize)> = Vec::new();
    let mut landings = vec![None; 2 * parts.len()];
    for (point, landing) in landings.iter_mut().enumerate().rev() {
        while waiting.pop_if(|(_, since)| *since > point).is_some() {}
        *landing = waiting.last().map(|(part, _)| *part);
        if let Some(arrival) = first_arrivals[point / 2].filter(|_| point % 2 == 0) {
            waiting.push((point / 2, back_edges.earliest(arrival, point)));
        }
    }
    landings
}

fn clear_never(program: &Program) -> Result<Line, Error> {
    let mut overwritten = None;
    program.each_access(&mut |access, line| {
        overwritten =
            overwritten.or((access.is_write && access.operand.register == Register::Flags(1)).then_some(line));
    });
    if let Some(line) = overwritten {
        return Err(Error::new(line, "this overwrites f1.1, which the program's jumps need to stay clear"));
    }
    let text = spell(true, None, "mov", 1, &[spell_flag(NEVER) + "<1>:uw", "0:uw".to_owned()]);
    Ok(Line::Instruction(0, text, "a flag that no lane has, for jumps that all take".to_owned()))
}

fn end_thread(line: u32) -> [Line; 2] {
    let copy =
        spell(true, None, "mov", LANES, &[format!("r{END_OF_THREAD_REGISTER}.0<1>:ud"), "r0.0<8;8,1>:ud".to_owned()]);
    let message = send(None, Register::General(END_OF_THREAD_REGISTER), SharedMessage::EndThread);
    let send = spell(true, None, "send", LANES, &message) + " {EOT}";
    [Line::Instruction(line, copy, String::new()), Line::Instruction(line, send, "end the thread".to_owned())]
}
