//! Writes a lowered program as Gen9 assembly, and assembles that.

mod flow;
mod instruction;

use crate::Error;
use crate::buffers::table_indices;
use crate::ir::Program;
use crate::text::Lines;
use opscope_model::compile::Stage;
use std::collections::BTreeMap;

/// No instruction is compacted.
const INSTRUCTION_BYTES: usize = 16;

/// Gen9 code, with what a dispatcher needs to run it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// Assembly that gives `bytes`.
    pub stage: Stage,
    pub bytes: Vec<u8>,
    pub(crate) workgroup_size: [u32; 3],
    pub(crate) table_indices: Vec<usize>,
    /// The source line of each instruction.
    pub(crate) lines: Vec<u32>,
}

/// A line of assembly, with the line of the source that it comes from.
enum Line {
    Label(u32, String),
    /// An instruction, and a comment on it.
    Instruction(u32, String, String),
}

/// The program must have been through every pass.
pub fn generate(program: &Program) -> Result<Code, Vec<Error>> {
    flow::lay_out(program).and_then(|lines| assemble(program, &lines)).map_err(|error| vec![error])
}

fn assemble(program: &Program, lines: &[Line]) -> Result<Code, Error> {
    let (mut labels, mut address) = (BTreeMap::new(), 0);
    for line in lines {
        match line {
            Line::Label(_, name) => _ = labels.insert(name.clone(), address),
            Line::Instruction(..) => address += INSTRUCTION_BYTES,
        }
    }
    let mut text = Lines::new("gen9", "Gen9 assembly. Each instruction runs on eight lanes, and becomes 16 bytes.");
    let (mut bytes, mut origins) = (Vec::new(), Vec::new());
    for line in lines {
        match line {
            Line::Label(origin, name) => text.push(*origin, &format!("{name}:")),
            Line::Instruction(origin, instruction, comment) => {
                let encoded =
                    opscope_gen9::encode_line(instruction.trim(), bytes.len(), &|name| labels.get(name).copied());
                bytes
                    .extend(encoded.map_err(|cause| Error::new(*origin, format!("Gen9 cannot encode this: {cause}")))?);
                origins.push(*origin);
                let commented = format!("{instruction:58} // {comment}");
                text.push(*origin, if comment.is_empty() { instruction } else { &commented });
            }
        }
    }
    let (workgroup_size, table_indices) = (program.workgroup_size, table_indices(&program.buffers));
    Ok(Code { stage: text.0, bytes, workgroup_size, table_indices, lines: origins })
}
