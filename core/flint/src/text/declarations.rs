//! Reads the header, buffers, registers, flags and labels.

use super::SETTINGS;
use super::parser::Parser;
use crate::Error;
use crate::ir::{Buffer, Parameter, Type, VirtualRegister};

impl Parser<'_> {
    pub fn setting(&mut self) -> Result<(), Error> {
        let (start, scanner, program) = (self.scanner, &mut self.scanner, &mut self.program);
        scanner.expect("; .")?;
        let name = scanner.word();
        let index = SETTINGS.iter().position(|setting| *setting == name).unwrap_or(0);
        if std::mem::replace(&mut program.header_lines[index], start.line) != 0 {
            return Err(scanner.error_since(start, format!("`.{name}` is given twice")));
        }
        scanner.expect(":")?;
        match index {
            0 => {
                for (size, before) in program.workgroup_size.iter_mut().zip(["[", ",", ","]) {
                    scanner.expect(before)?;
                    *size = scanner.number()?;
                }
                scanner.expect("]")?;
            }
            1 => program.generation = scanner.choice()?,
            2 => program.platform = scanner.choice()?,
            _ => program.dispatch_width = scanner.choice()?,
        }
        Ok(())
    }

    pub fn buffer(&mut self) -> Result<(), Error> {
        let (line, index) = (self.scanner.line, self.program.buffers.len());
        let name = self.declare("@", index)?;
        // A faulty declaration still stands, so that its uses draw no further errors.
        self.program.buffers.push(Buffer { name, set: 0, binding: 0, line });
        let buffer = &mut self.program.buffers[index];
        buffer.set = self.scanner.bracketed("= storage_buffer [ set (")?;
        buffer.binding = self.scanner.bracketed(", binding (")?;
        self.scanner.expect("]")
    }

    pub fn variable(&mut self) -> Result<(), Error> {
        let line = self.scanner.line;
        let name = self.declare("%", self.variables.len())?;
        if self.scanner.eat_all(&[":", "vflag"]) {
            self.variables.push(Parameter::Flag(self.program.flags.len()));
            self.program.add_flag(&name, line);
            return Ok(());
        }
        let index = self.program.registers.len();
        self.variables.push(Parameter::Register(index));
        self.program.add_register(&name, Type::U32, line);
        let scanner = &mut self.scanner;
        scanner.expect(":")?;
        if !scanner.eat("vgrf") {
            return Err(scanner.expected("`vgrf` or `vflag`"));
        }
        let kind = scanner.choice()?;
        scanner.expect("[")?;
        let lanes = scanner.number()?;
        scanner.expect("] , class (")?;
        let class = scanner.choice()?;
        let size = scanner.bracketed(") , size (")?;
        let alignment = scanner.bracketed(", alignment (")?;
        let spillable = scanner.eat(",");
        self.program.registers[index] = VirtualRegister { name, kind, lanes, class, size, alignment, spillable, line };
        if spillable { scanner.expect("spillable") } else { Ok(()) }
    }

    pub fn label(&mut self) -> Result<(), Error> {
        let line = self.scanner.line;
        let name = self.declare(".", self.program.blocks.len())?;
        let block = self.program.add_block(&name, line);
        (self.block, self.is_terminated) = (Some(block), false);
        if self.scanner.eat("(") {
            self.list(")", &mut |parser| {
                let variable = parser.refer("%")?;
                parser.program.blocks[block].parameters.push(parser.variables[variable]);
                Ok(())
            })?;
        }
        self.scanner.expect(":")
    }
}
