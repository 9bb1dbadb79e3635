//! Reads what a block holds: its marker, instructions and terminator.

use super::parser::Parser;
use crate::Error;
use crate::ir::*;

pub const KEYWORDS: [&str; 6] =
    ["structured_selection", "structured_loop", "jump", "conditional_branch", "end_thread", "unreachable"];
const OTHER_OPERATIONS: [&str; 9] = [
    "load_global_invocation_id",
    "multiply_add",
    "load_buffer",
    "store_buffer",
    "array_length",
    "surface_read",
    "surface_write",
    "surface_message",
    "parallel_copy",
];

enum Statement {
    Structure(Structure),
    Instruction(Instruction),
    Terminator(Terminator),
}

impl Parser<'_> {
    pub fn statement(&mut self) -> Result<(), Error> {
        let start = self.scanner;
        let statement = self.read_statement()?;
        let error = |message: &str| Err(self.scanner.error_since(start, message.to_owned()));
        let Some(block) = self.block.map(|index| &mut self.program.blocks[index]) else {
            self.block = Some(self.program.add_block("", start.line));
            return error("this is in no block: put a label such as `.entry:` before it");
        };
        match statement {
            _ if self.is_terminated => {
                return error("this follows its block's terminator, so it needs a label of its own");
            }
            Statement::Structure(_) if block.structure.is_some() => {
                return error("a block has only one structured marker");
            }
            Statement::Structure(structure) => block.structure = Some(structure),
            Statement::Instruction(instruction) => block.instructions.push(instruction),
            Statement::Terminator(terminator) => {
                (block.terminator, block.terminator_line, self.is_terminated) = (terminator, start.line, true);
            }
        }
        Ok(())
    }

    fn read_statement(&mut self) -> Result<Statement, Error> {
        let start = self.scanner;
        if self.scanner.eat("[") {
            let width = self.scanner.choice()?;
            self.scanner.expect("]")?;
            let predicate = if self.scanner.rest().starts_with('(') { Some(self.predicate()?) } else { None };
            return Ok(Statement::Instruction(Instruction {
                width,
                predicate,
                operation: self.operation()?,
                line: start.line,
            }));
        }
        Ok(match self.scanner.word() {
            "structured_selection" => Statement::Structure(Structure::Selection { merge: self.refer(".")? }),
            "structured_loop" => {
                self.scanner.expect("merge (")?;
                let merge = self.refer(".")?;
                self.scanner.expect(") , continue (")?;
                let continuing = self.refer(".")?;
                self.scanner.expect(")")?;
                Statement::Structure(Structure::Loop { merge, continuing })
            }
            "jump" => Statement::Terminator(Terminator::Jump(self.edge()?)),
            "conditional_branch" => {
                let predicate = self.predicate()?;
                Statement::Terminator(Terminator::Branch(predicate, [self.comma()?.edge()?, self.comma()?.edge()?]))
            }
            "end_thread" => Statement::Terminator(Terminator::EndThread),
            "unreachable" => Statement::Terminator(Terminator::Unreachable),
            "" if self.scanner.eat_all(&["<", "missing", "terminator", ">"]) => {
                Statement::Terminator(Terminator::Missing)
            }
            word if operation_names().contains(&word) || start.rest().starts_with('(') => {
                return Err(start.expected("a width").noting("an instruction starts with one, such as `[simd8]`"));
            }
            _ => return Err(start.expected_one_of("a statement", &[&["[simd8] …"], &KEYWORDS[..]].concat())),
        })
    }

    fn comma(&mut self) -> Result<&mut Self, Error> {
        self.scanner.expect(",")?;
        Ok(self)
    }

    fn next_source(&mut self) -> Result<Source, Error> {
        self.comma()?.source()
    }

    fn operation(&mut self) -> Result<Operation, Error> {
        let start = self.scanner;
        let name = self.scanner.word();
        Ok(if let Some(unary) = Unary::named(name) {
            Operation::Unary(unary, self.destination()?, self.next_source()?)
        } else if let Some(binary) = Binary::named(name) {
            Operation::Binary(binary, self.destination()?, [self.next_source()?, self.next_source()?])
        } else if let Some(comparison) = Comparison::named(name) {
            Operation::Compare(comparison, self.flag()?, [self.next_source()?, self.next_source()?])
        } else {
            let is_message = name.starts_with("surface");
            match name {
                "load_global_invocation_id" => {
                    Operation::InvocationId(self.destination()?, self.scanner.bracketed(", component (")?)
                }
                "multiply_add" => Operation::MultiplyAdd(
                    self.destination()?,
                    [self.next_source()?, self.next_source()?, self.next_source()?],
                ),
                "load_buffer" | "surface_read" => {
                    Operation::Load(self.destination()?, self.comma()?.memory(is_message)?)
                }
                "store_buffer" | "surface_write" => Operation::Store(self.memory(is_message)?, self.next_source()?),
                "array_length" => Operation::ArrayLength(
                    self.destination()?,
                    self.comma()?.memory(false)?,
                    self.scanner.bracketed(", stride (")?,
                ),
                "surface_message" => Operation::Message(self.message()?),
                "parallel_copy" => self.parallel_copy()?,
                _ => return Err(start.expected_one_of("an operation", &operation_names())),
            }
        })
    }

    fn memory(&mut self, is_message: bool) -> Result<Memory, Error> {
        let surface = match self.scanner.rest().starts_with('@') && !is_message {
            true => Surface::Buffer(self.refer("@")?),
            false if is_message || self.scanner.peek_word() == "bti" => {
                Surface::Table(self.scanner.bracketed("bti (")?)
            }
            false => return Err(self.scanner.expected("a buffer such as `@data`")),
        };
        let address = self.next_source()?;
        let offset = if self.scanner.eat_all(&[",", "offset"]) { self.scanner.bracketed("(")? } else { 0 };
        Ok(Memory { surface, address, offset, is_message })
    }

    fn message(&mut self) -> Result<Message, Error> {
        let kind = self.scanner.choice()?;
        let table_index = self.scanner.bracketed("bti (")?;
        self.scanner.expect(", payload")?;
        let payload = self.registers()?;
        let response = if self.scanner.eat_all(&[",", "response"]) { Some(self.registers()?) } else { None };
        self.scanner.expect(", type (")?;
        let data = self.scanner.choice()?;
        self.scanner.expect(")")?;
        Ok(Message { kind, table_index, payload, response, data })
    }

    fn registers(&mut self) -> Result<Registers, Error> {
        self.scanner.expect("(")?;
        Ok(Registers { first: self.register()?, count: self.scanner.bracketed(",")? })
    }

    fn parallel_copy(&mut self) -> Result<Operation, Error> {
        let (mut values, mut flags) = (Vec::new(), Vec::new());
        self.scanner.expect("[")?;
        self.list("]", &mut |parser| {
            let start = parser.scanner;
            if let (Ok(Flag::Virtual(flag)), true) = (parser.flag(), parser.scanner.eat("<-")) {
                flags.push((flag, parser.boolean()?));
                return Ok(());
            }
            parser.scanner = start;
            let destination = parser.destination()?;
            parser.scanner.expect("<-")?;
            values.push((destination, parser.source()?));
            Ok(())
        })?;
        Ok(Operation::ParallelCopy(values, flags))
    }

    fn edge(&mut self) -> Result<Edge, Error> {
        let mut edge = Edge::to(self.refer(".")?);
        if self.scanner.eat("(") {
            self.list(")", &mut |parser| {
                let is_boolean =
                    parser.scanner.rest().starts_with('(') || matches!(parser.scanner.peek_word(), "true" | "false");
                edge.arguments.push(match is_boolean {
                    true => Argument::Boolean(parser.boolean()?),
                    false => Argument::Value(parser.source()?),
                });
                Ok(())
            })?;
        }
        Ok(edge)
    }
}

fn operation_names() -> Vec<&'static str> {
    [Unary::names(), Binary::names(), Comparison::names(), OTHER_OPERATIONS.to_vec()].concat()
}
