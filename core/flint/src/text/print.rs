//! Writes a program as Flint's own printer does.

use super::{Names, SETTINGS, TITLE};
use crate::ir::*;
use opscope_model::build;
use opscope_model::compile::Stage;

type Numbered = fn(u32) -> Register;

/// The letters before a numbered register's digits.
pub const BANKS: [(&str, Numbered); 5] = [
    ("r", Register::General),
    ("f", Register::Flags),
    ("a", Register::Address),
    ("acc", Register::Accumulator),
    ("n", Register::Notification),
];

/// The name of a register that is not virtual.
pub fn spell_register(register: Register) -> String {
    use Register::{Accumulator, Address, Flags, General, Notification};
    match register {
        General(number) | Flags(number) | Address(number) | Accumulator(number) | Notification(number) => {
            let letters = BANKS.iter().find(|bank| bank.1(number) == register).map_or("", |bank| bank.0);
            format!("{letters}{number}")
        }
        Register::Ip => "ip".to_owned(),
        _ => "null".to_owned(),
    }
}

/// The name of a flag that is not virtual.
pub fn spell_flag(flag: Flag) -> String {
    match flag {
        Flag::Physical(register, half) => format!("f{register}.{half}"),
        Flag::Virtual(index) => format!("%f{index}"),
    }
}

/// Text in which each line knows the line of the source that it comes from.
pub struct Lines(pub Stage);

impl Lines {
    pub fn new(name: &str, doc: &str) -> Lines {
        Lines(build!(Stage { name: name.to_owned(), doc: doc.to_owned() }))
    }

    pub fn push(&mut self, origin: u32, text: &str) {
        self.0.text.extend([text, "\n"]);
        self.0.source_lines.push((origin > 0).then_some(origin as usize));
    }
}

pub fn print(program: &Program) -> Stage {
    let mut lines =
        Lines::new("flint", "The program in Flint IR: blocks of instructions on virtual registers and flags.");
    let printer = Printer { names: Names::of(program), dispatch_width: program.dispatch_width };
    let names = &printer.names;
    lines.push(0, &format!("; {}:", TITLE.join(" ")));
    let [x, y, z] = program.workgroup_size;
    let values = [
        &format!("[{x}, {y}, {z}]"),
        program.generation.name(),
        program.platform.name(),
        program.dispatch_width.name(),
    ];
    for ((setting, value), line) in SETTINGS.iter().zip(values).zip(program.header_lines) {
        lines.push(line, &format!(";   .{setting}: {value}"));
    }
    lines.push(0, "");
    for (Buffer { set, binding, line, .. }, name) in program.buffers.iter().zip(&names.buffers) {
        lines.push(*line, &format!("{name} = storage_buffer[set({set}), binding({binding})]"));
    }
    if !program.buffers.is_empty() {
        lines.push(0, "");
    }
    for (register, name) in program.registers.iter().zip(&names.registers) {
        let VirtualRegister { lanes, size, alignment, .. } = register;
        let (kind, class) = (register.kind.name(), register.class.name());
        let spillable = if register.spillable { ", spillable" } else { "" };
        let text =
            format!("{name}: vgrf {kind}[{lanes}], class({class}), size({size}), alignment({alignment}){spillable}");
        lines.push(register.line, &text);
    }
    for (flag, name) in program.flags.iter().zip(&names.flags) {
        lines.push(flag.line, &format!("{name}: vflag"));
    }
    lines.push(0, "");
    for (block, name) in program.blocks.iter().zip(&names.blocks) {
        printer.block(block, name, &mut lines);
    }
    lines.0
}

struct Printer {
    names: Names,
    dispatch_width: Width,
}

/// A list in brackets, or nothing if it is empty.
fn enclosed(opening: &str, items: &[String], closing: &str) -> String {
    if items.is_empty() { String::new() } else { [opening, &items.join(", "), closing].concat() }
}

impl Printer {
    fn block(&self, block: &Block, name: &str, lines: &mut Lines) {
        let Names { registers, flags, blocks, .. } = &self.names;
        let parameters = Vec::from_iter(block.parameters.iter().map(|parameter| match *parameter {
            Parameter::Register(index) => registers[index].clone(),
            Parameter::Flag(index) => flags[index].clone(),
        }));
        lines.push(block.line, &format!("{name}{}:", enclosed("(", &parameters, ")")));
        match block.structure {
            Some(Structure::Selection { merge }) => {
                lines.push(block.line, &format!("    structured_selection {}", blocks[merge]))
            }
            Some(Structure::Loop { merge, continuing }) => {
                lines.push(
                    block.line,
                    &format!("    structured_loop merge({}), continue({})", blocks[merge], blocks[continuing]),
                );
            }
            None => {}
        }
        for Instruction { width, predicate, operation, line } in &block.instructions {
            let predicate = predicate.map_or(String::new(), |predicate| self.predicate(predicate) + " ");
            lines.push(*line, &format!("    [{}] {predicate}{}", width.name(), self.operation(operation, *width)));
        }
        let terminator = match &block.terminator {
            Terminator::Jump(edge) => format!("jump {}", self.edge(edge)),
            Terminator::Branch(predicate, [taken, other]) => {
                format!("conditional_branch {}, {}, {}", self.predicate(*predicate), self.edge(taken), self.edge(other))
            }
            Terminator::EndThread => "end_thread".to_owned(),
            Terminator::Unreachable => "unreachable".to_owned(),
            Terminator::Missing => "<missing terminator>".to_owned(),
        };
        lines.push(block.terminator_line, &format!("    {terminator}"));
        lines.push(0, "");
    }

    fn operation(&self, operation: &Operation, width: Width) -> String {
        let mut parts = operation.clone();
        let mut operands = Vec::from_iter(parts.destination_mut().map(|destination| self.destination(*destination)));
        let name = match operation {
            Operation::InvocationId(_, component) => {
                operands.push(format!("component({component})"));
                "load_global_invocation_id"
            }
            Operation::Unary(unary, ..) => unary.name(),
            Operation::Binary(binary, ..) => binary.name(),
            Operation::MultiplyAdd(..) => "multiply_add",
            Operation::Compare(comparison, flag, _) => {
                operands.push(self.flag(*flag));
                comparison.name()
            }
            Operation::Load(_, memory) => {
                operands.push(self.memory(memory, width));
                if memory.is_message { "surface_read" } else { "load_buffer" }
            }
            Operation::Store(memory, data) => {
                operands.extend([self.memory(memory, width), self.source(*data, width)]);
                if memory.is_message { "surface_write" } else { "store_buffer" }
            }
            Operation::ArrayLength(_, memory, stride) => {
                operands.extend([self.memory(memory, width), format!("stride({stride})")]);
                "array_length"
            }
            Operation::Message(Message { kind, table_index, payload, response, data }) => {
                let registers = |name, run: &Registers| format!("{name}({}, {})", self.register(run.first), run.count);
                operands.extend([format!("{} bti({table_index})", kind.name()), registers("payload", payload)]);
                operands.extend(response.as_ref().map(|response| registers("response", response)));
                operands.push(format!("type({})", data.name()));
                "surface_message"
            }
            Operation::ParallelCopy(values, flags) => {
                for (destination, source) in values {
                    operands.push(format!("{} <- {}", self.destination(*destination), self.source(*source, width)));
                }
                for (flag, value) in flags {
                    operands.push(format!("{} <- {}", self.names.flags[*flag], self.boolean(*value)));
                }
                return format!("parallel_copy [{}]", operands.join(", "));
            }
        };
        operands.extend(parts.sources_mut().iter().map(|source| self.source(*source, width)));
        format!("{name} {}", operands.join(", "))
    }

    fn memory(&self, memory: &Memory, width: Width) -> String {
        let surface = match memory.surface {
            Surface::Buffer(index) => self.names.buffers[index].clone(),
            Surface::Table(index) => format!("bti({index})"),
        };
        let offset = if memory.offset == 0 { String::new() } else { format!(", offset({})", memory.offset) };
        format!("{surface}, {}{offset}", self.source(memory.address, width))
    }

    fn edge(&self, edge: &Edge) -> String {
        let arguments = Vec::from_iter(edge.arguments.iter().map(|argument| match *argument {
            Argument::Value(source) => self.source(source, self.dispatch_width),
            Argument::Boolean(value) => self.boolean(value),
        }));
        self.names.blocks[edge.target].clone() + &enclosed("(", &arguments, ")")
    }

    fn register(&self, register: Register) -> String {
        match register {
            Register::Virtual(index) => self.names.registers[index].clone(),
            physical => spell_register(physical),
        }
    }

    fn operand(&self, register: Register, kind: Type, byte: u32, shape: Option<String>) -> String {
        let layout = Vec::from_iter((byte != 0).then(|| format!("byte={byte}")).into_iter().chain(shape));
        format!("{}:{}{}", self.register(register), kind.name(), enclosed("[", &layout, "]"))
    }

    fn destination(&self, Destination { register, kind, byte, hstride }: Destination) -> String {
        self.operand(register, kind, byte, (hstride != 1).then(|| format!("hstride={hstride}")))
    }

    fn source(&self, source: Source, width: Width) -> String {
        let shape =
            source.region.filter(|region| *region != Region::contiguous(width.lanes())).map(|region| match region {
                Region::BROADCAST => "broadcast".to_owned(),
                Region { vstride, width, hstride } => format!("vstride={vstride}, width={width}, hstride={hstride}"),
            });
        let text = match source.register {
            Register::Immediate(bits) => format!("{}:{}", number(bits, source.kind), source.kind.name()),
            register => self.operand(register, source.kind, source.byte, shape),
        };
        let (opening, closing) = if source.absolute { ("abs(", ")") } else { ("", "") };
        [if source.negate { "-" } else { "" }, opening, &text, closing].concat()
    }

    fn flag(&self, flag: Flag) -> String {
        match flag {
            Flag::Virtual(index) => self.names.flags[index].clone(),
            physical => spell_flag(physical),
        }
    }

    fn predicate(&self, predicate: Predicate) -> String {
        format!("({}{})", if predicate.inverted { '-' } else { '+' }, self.flag(predicate.flag))
    }

    fn boolean(&self, value: Boolean) -> String {
        match value {
            Boolean::Constant(value) => value.to_string(),
            Boolean::Predicate(predicate) => self.predicate(predicate),
        }
    }
}

fn number(bits: u32, kind: Type) -> String {
    match (kind, f32::from_bits(bits)) {
        (Type::F32, float) if float.is_nan() => if float.is_sign_negative() { "-nan" } else { "nan" }.to_owned(),
        (Type::F32, float) => float.to_string(),
        (Type::I32, _) => bits.cast_signed().to_string(),
        _ => bits.to_string(),
    }
}
