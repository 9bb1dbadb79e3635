//! The rules that every program keeps.

mod gen9;
mod instruction;

pub use gen9::validate_for_gen9;

use crate::Error;
use crate::error::verdict;
use crate::ir::*;
use crate::text::Names;
use opscope_model::wording::{count, quoted};

struct Validator<'a> {
    program: &'a Program,
    errors: Vec<Error>,
    /// The line that is being checked.
    line: u32,
}

pub fn validate(program: &Program) -> Result<(), Vec<Error>> {
    let mut validator = Validator { program, errors: Vec::new(), line: 0 };
    validator.declarations();
    validator.blocks();
    validator.stage();
    program.each_instruction(&mut |instruction| validator.operands(instruction));
    program.instructions().for_each(|instruction| validator.instruction(instruction));
    program.each_flag(&mut |flag, line| {
        let exists = !matches!(flag, Flag::Virtual(index) if index >= program.flags.len());
        validator.at(line).require(exists, "this flag is not declared");
    });
    verdict(validator.errors)
}

impl Validator<'_> {
    fn at(&mut self, line: u32) -> &mut Self {
        self.line = line;
        self
    }

    fn fail(&mut self, message: String) {
        self.errors.push(Error::new(self.line, message));
    }

    fn require(&mut self, holds: bool, rule: &str) {
        if !holds {
            self.fail(rule.to_owned());
        }
    }

    fn declarations(&mut self) {
        let Program { workgroup_size, header_lines, dispatch_width, registers, .. } = self.program;
        self.at(header_lines[0]).require(!workgroup_size.contains(&0), "no dimension of a workgroup may be 0");
        self.at(header_lines[3]).require(dispatch_width.lanes() >= 8, "the dispatch width is simd8, simd16 or simd32");
        for register in registers {
            self.at(register.line).require(register.size > 0, "a register's size may not be 0");
            self.require(register.lanes > 0, "a register has at least one lane");
            self.require(register.alignment.is_power_of_two(), "a register's alignment must be a power of two");
        }
    }

    fn blocks(&mut self) {
        let program = self.program;
        match program.blocks.first() {
            Some(entry) => {
                self.at(entry.line).require(entry.parameters.is_empty(), "the entry block takes no parameters")
            }
            None => self
                .at(program.header_lines[0])
                .fail("the program has no block: add one such as `.entry: end_thread`".into()),
        }
        let names = Names::of(program);
        let mut is_parameter = [vec![false; program.registers.len()], vec![false; program.flags.len()]];
        for (block, name) in program.blocks.iter().zip(&names.blocks) {
            self.at(block.line);
            for parameter in &block.parameters {
                let (seen, name) = match *parameter {
                    Parameter::Register(index) => (is_parameter[0].get_mut(index), names.registers.get(index)),
                    Parameter::Flag(index) => (is_parameter[1].get_mut(index), names.flags.get(index)),
                };
                match (seen.map(|seen| std::mem::replace(seen, true)), name) {
                    (Some(false), _) => {}
                    (_, Some(name)) => {
                        self.fail(format!("{} may be a parameter only once in the program", quoted(name)))
                    }
                    (_, None) => self.fail("this parameter is not declared".to_owned()),
                }
            }
            let marked = match block.structure {
                Some(Structure::Selection { merge }) => merge,
                Some(Structure::Loop { merge, continuing }) => merge.max(continuing),
                None => 0,
            };
            self.require(marked < program.blocks.len(), "this marker names no block");
            self.at(block.terminator_line);
            if block.terminator == Terminator::Missing {
                self.fail(format!(
                    "{} has no terminator: end it with jump, conditional_branch, end_thread or unreachable",
                    quoted(name)
                ));
            }
            block.terminator.edges().iter().for_each(|edge| self.edge(edge, &names));
        }
    }

    fn edge(&mut self, edge: &Edge, names: &Names) {
        let Some(target) = self.program.blocks.get(edge.target) else {
            return self.fail("this leads to no block".to_owned());
        };
        let (name, wanted, given) = (quoted(&names.blocks[edge.target]), target.parameters.len(), edge.arguments.len());
        if wanted != given {
            return self.fail(format!("{name} takes {}, and is given {given}", count(wanted, "argument")));
        }
        for (pair, number) in target.parameters.iter().zip(&edge.arguments).zip(1..) {
            match pair {
                (Parameter::Register(_), Argument::Boolean(_)) => {
                    self.fail(format!("argument {number} of {name} must be a register or a number"));
                }
                (Parameter::Flag(_), Argument::Value(_)) => {
                    self.fail(format!("argument {number} of {name} must be `true`, `false` or a predicate"));
                }
                _ => {}
            }
        }
        if let Operation::ParallelCopy(values, _) = self.program.copy_along(edge, self.line).operation {
            values.into_iter().for_each(|(destination, source)| self.copy(destination, source));
        }
    }

    /// The rule for an argument, and for one part of a parallel copy.
    fn copy(&mut self, destination: Destination, source: Source) {
        let declared = |register: Register| self.program.registers.get(register.virtual_index()?);
        let Some(to) = declared(destination.register) else { return };
        let (from, name) = (declared(source.register), quoted(&format!("%{}", to.name)));
        self.require(source.register != Register::Null, "`null` cannot be copied");
        if source.kind != destination.kind {
            self.fail(format!("{name} takes `{}`, and is given `{}`", destination.kind.name(), source.kind.name()));
        }
        for (register, kind) in [(Some(to), destination.kind), (from, source.kind)] {
            if let Some(VirtualRegister { name, kind: declared, .. }) = register.filter(|each| each.kind != kind) {
                let name = quoted(&format!("%{name}"));
                self.fail(format!(
                    "{name} is declared `{}`, and cannot be copied as `{}`",
                    declared.name(),
                    kind.name()
                ));
            }
        }
        let is_broadcast = source.region == Some(Region::BROADCAST);
        if let Some(from) = from.filter(|from| !is_broadcast && (from.size, from.lanes) != (to.size, to.lanes)) {
            let shape = |each: &VirtualRegister| {
                format!("{} in {}", count(each.lanes as usize, "lane"), count(each.size as usize, "byte"))
            };
            self.fail(format!("{name} has {}, and its source has {} and is no broadcast", shape(to), shape(from)));
        }
    }

    /// The text does not say which passes have run, but a buffer operation with `bti(N)` shows that one has.
    fn stage(&mut self) {
        let surface = |instruction: &Instruction| match &instruction.operation {
            Operation::Load(_, memory) | Operation::Store(memory, _) if memory.is_message => None,
            Operation::Message(_) => None,
            operation => operation.surface(),
        };
        let program = self.program;
        if program.instructions().any(|each| matches!(surface(each), Some(Surface::Buffer(_)))) {
            for instruction in program.instructions().filter(|each| matches!(surface(each), Some(Surface::Table(_)))) {
                self.at(instruction.line)
                    .fail("a buffer operation may use `bti(N)` only once no other uses `@name`".into());
            }
        }
    }
}
