//! The chosen format during one pass, and the pseudo-ops that every format has.

use super::format::{self, Format, KINDS, Kind, RAW};
use super::program::{Context, MOST_KERNELS, Owner, Program, Relocation, Role, VERSION};
use super::pseudo_op::{PseudoOp, name_or_string, unknown};
use super::registers::Registers;
use crate::clrx::{Chip, named_chip};
use crate::elf::SHT_NOBITS;
use opscope_model::wording::{list, quoted};
use opscope_source::{Assembler, Binding, Input, Problem, Span, Statement, Value, symbol_name};
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[rustfmt::skip]
const SHARED: [&str; 25] = [
    ".format", ".gpu", ".arch", ".32bit", ".64bit", ".policy", ".kernel", ".main", ".section", ".text", ".data",
    ".rodata", ".global", ".globl", ".local", ".weak", ".size", ".extern", ".get_64bit", ".get_arch", ".get_format",
    ".get_gpu", ".get_policy", ".get_version", ".amd3",
];

/// The [`Kind::id`] of Catalyst.
const CATALYST: u8 = 0;

/// For each pseudo-op of any format, a bit for each format that has it.
static OWNERS: LazyLock<BTreeMap<&str, u8>> = LazyLock::new(|| {
    let mut owners = BTreeMap::new();
    for kind in KINDS {
        (kind.new)().names().into_iter().for_each(|name| *owners.entry(name).or_default() |= 1 << kind.id);
    }
    owners
});

pub struct Formats {
    kind: &'static Kind,
    format: Box<dyn Format>,
    program: Program,
    /// The format that the caller asked for, which the source may not contradict.
    asked: Option<&'static Kind>,
    /// Where the source chose its format.
    chosen: Option<Span>,
    is_started: bool,
    /// Whether anything has depended on the format or on the size of an address.
    is_fixed: bool,
    /// The last statement, with its section and offset, if that section can hold no data.
    watched: Option<(Span, usize, usize)>,
}

fn named_format(word: Statement) -> Result<&'static Kind, Problem> {
    let names = || KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>();
    format::find(word.text).ok_or_else(|| unknown(word, "a format", &names()))
}

impl Formats {
    pub fn new(chip: Chip, input: &Input) -> Formats {
        // Any source can give its code alone.
        let asked = format::find(input.format).filter(|kind| kind.name != RAW.name);
        let (kind, mut program) = (asked.unwrap_or(&RAW), Program::default());
        (program.platform.chip, program.producer) = (chip, input.producer.to_owned());
        let format = (kind.new)();
        Formats { kind, format, program, asked, chosen: None, is_started: false, is_fixed: false, watched: None }
    }

    pub fn chip(&self) -> Chip {
        self.program.platform.chip
    }

    pub fn names(&self) -> Vec<&'static str> {
        SHARED.into_iter().chain(KINDS.iter().map(|kind| kind.pseudo_op)).chain(self.format.names()).collect()
    }

    /// Called before each statement.
    pub fn statement(&mut self, assembler: &mut Assembler, &statement: &Statement) {
        self.catch_up(assembler);
        self.format.statement(statement);
        let mut context = Context { assembler, program: &mut self.program };
        context.note_label(statement);
        let is_watched = context.current().is_some_and(|section| {
            matches!(section.role, Role::Settings | Role::Zeros)
                || section.role == Role::Extra && section.kind == SHT_NOBITS
        });
        self.watched = is_watched.then(|| (statement.span, assembler.section_index(), assembler.offset()));
    }

    /// Starts the format, and refuses what the last statement put where it would be lost.
    fn catch_up(&mut self, assembler: &mut Assembler) {
        if !std::mem::replace(&mut self.is_started, true) {
            self.format.start(&mut Context { assembler, program: &mut self.program });
        }
        self.is_fixed |= assembler.offset() > 0;
        let Some((span, index, offset)) = self.watched.take() else { return };
        let added = assembler.module.sections[index].bytes.get(offset..).unwrap_or_default();
        let message = match self.program.section(index).map(|section| section.role) {
            Some(Role::Settings) if !added.is_empty() => "only settings belong here: put `.text` before code",
            Some(Role::Zeros | Role::Extra) if added.iter().any(|byte| *byte != 0) => {
                "this section has only zeros: use `.skip`"
            }
            _ => return,
        };
        assembler.report(Problem::error(span, message));
    }

    pub fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        let op = &PseudoOp { name, whole, rest };
        if let Some(kind) = KINDS.iter().find(|kind| kind.pseudo_op == name) {
            return Some(op.exactly::<0>().and_then(|_| self.choose(assembler, kind, op)));
        }
        let Some(&owners) = OWNERS.get(name) else { return SHARED.contains(&name).then(|| self.shared(assembler, op)) };
        if owners & 1 << CATALYST != 0 {
            self.assume_catalyst(assembler, op);
        }
        self.is_fixed = true;
        if owners >> self.kind.id & 1 != 0 {
            return Some(self.format.pseudo_op(&mut Context { assembler, program: &mut self.program }, op));
        }
        let owners: Vec<&str> = KINDS.iter().filter(|it| owners >> it.id & 1 != 0).map(|it| it.pseudo_op).collect();
        Some(Err(op.error(&format!("is not for {}: it needs {}", self.kind.title, list(&owners, "or")))))
    }

    /// clrxasm writes a Catalyst binary unless it is told otherwise, so a source that needs kernels gets one too.
    fn assume_catalyst(&mut self, assembler: &mut Assembler, op: &PseudoOp) {
        let is_open = self.chosen.is_none() && self.asked.is_none() && assembler.offset() == 0;
        if let Some(kind) = KINDS.iter().find(|kind| is_open && kind.id == CATALYST) {
            self.switch(assembler, kind);
            self.chosen = Some(op.whole.span);
        }
    }

    fn switch(&mut self, assembler: &mut Assembler, kind: &'static Kind) {
        (self.kind, self.format) = (kind, (kind.new)());
        self.format.start(&mut Context { assembler, program: &mut self.program });
    }

    fn choose(&mut self, assembler: &mut Assembler, kind: &'static Kind, op: &PseudoOp) -> Result<(), Problem> {
        if kind.name != self.kind.name {
            if let Some(asked) = self.asked {
                return Err(op.error(&format!("asks for `{}`, but the output is to be `{}`", kind.name, asked.name)));
            }
            op.require(!self.is_fixed, "comes too late: choose the format before any code, data or kernel")?;
            self.switch(assembler, kind);
        }
        self.chosen = Some(op.whole.span);
        Ok(())
    }

    fn shared(&mut self, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        let platform = self.program.platform;
        match op.name {
            ".format" => self.choose(assembler, named_format(op.rest)?, op),
            ".amd3" => Err(op.error("is for GPUs after GCN, which opscope does not support")),
            ".gpu" | ".arch" => self.choose_chip(assembler, op),
            ".32bit" | ".64bit" => self.choose_width(assembler, op),
            ".policy" => op.word(assembler).map(|policy| self.program.platform.policy = policy),
            ".get_64bit" => op.assign(assembler, platform.is_64.into()),
            ".get_arch" => op.assign(assembler, platform.chip.level() as u64),
            ".get_format" => op.assign(assembler, self.kind.id.into()),
            ".get_gpu" => op.assign(assembler, platform.chip as u64),
            ".get_policy" => op.assign(assembler, platform.policy),
            ".get_version" => op.assign(assembler, VERSION),
            ".extern" => Ok(()),
            ".global" | ".globl" | ".local" | ".weak" | ".size" => describe_symbols(assembler, op),
            _ => self.go(assembler, op),
        }
    }

    /// `.kernel`, `.main`, and the pseudo-ops that name a section.
    fn go(&mut self, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        if matches!(op.name, ".kernel" | ".section") && op.rest.text != ".text" {
            self.assume_catalyst(assembler, op);
        }
        self.is_fixed = true;
        let context = &mut Context { assembler, program: &mut self.program };
        match op.name {
            ".main" => op.exactly::<0>().map(|_| context.resume(Owner::Main)),
            ".kernel" => {
                let name = name_or_string(op.exactly::<1>()?[0], "a kernel")?;
                let known = context.program.find_kernel(&name);
                op.require(
                    known.is_some() || context.program.kernels.len() < MOST_KERNELS,
                    "goes past the limit of 16384 kernels",
                )?;
                let index = known.unwrap_or_else(|| context.program.add_kernel(&name, op.whole.span));
                self.format.enter_kernel(context, index, known.is_none(), op)
            }
            _ => context.open_section(op, &mut |context, name| self.format.enter_section(context, name, op)),
        }
    }

    fn choose_chip(&mut self, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        match named_chip(&op.name[1..], op.rest)? {
            Some(chip) if chip.level() == self.chip().level() => self.program.platform.chip = chip,
            _ => {
                let message = format!("this is for {}, but is read as {}", quoted(op.rest.text), self.chip().name());
                assembler.report(Problem::warning(op.rest.span, message));
            }
        }
        Ok(())
    }

    fn choose_width(&mut self, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        op.exactly::<0>()?;
        let (is_64, is_open) = (op.name == ".64bit", self.chosen.is_none() && self.asked.is_none());
        if is_open || self.kind.widths.len() == 2 {
            let is_same = is_64 == self.program.platform.is_64;
            op.require(is_same || !self.is_fixed, "comes too late: put it just after the format")?;
            self.program.platform.is_64 = is_64;
        } else if !self.kind.widths.contains(&if is_64 { 64 } else { 32 }) {
            assembler
                .report(Problem::warning(op.whole.span, format!("`{}` has no effect on {}", op.name, self.kind.title)));
        }
        Ok(())
    }

    /// Whether `.ifarch`, `.ifgpu`, `.iffmt`, `.if32`, `.if64` or a negation such as `.ifnarch` holds.
    pub fn condition(&self, name: &str, rest: Statement) -> Option<Result<bool, Problem>> {
        let (platform, test) = (self.program.platform, name.strip_prefix(".if")?);
        let (test, is_negated) = test.strip_prefix('n').map_or((test, false), |test| (test, true));
        // GCN 1.4.1 is also GCN 1.4.
        let is_of =
            |first: Chip| first.level() == platform.chip.level() || (first.level(), platform.chip.level()) == (3, 4);
        let holds = match test {
            "32" | "64" if !is_negated => {
                PseudoOp { name, whole: rest, rest }.exactly::<0>().map(|_| platform.is_64 == (test == "64"))
            }
            "arch" => named_chip(test, rest).map(|first| first.is_some_and(is_of)),
            "gpu" => named_chip(test, rest).map(|chip| chip == Some(platform.chip)),
            "fmt" => named_format(rest).map(|kind| kind.name == self.kind.name),
            _ => return None,
        };
        Some(holds.map(|holds| holds != is_negated))
    }

    pub fn has_kernels(&self) -> bool {
        !self.program.kernels.is_empty()
    }

    /// Counts what an instruction writes towards the kernels that it belongs to.
    pub fn note_registers(&mut self, assembler: &mut Assembler, registers: Registers) {
        Context { assembler, program: &mut self.program }.note_registers(registers);
    }

    /// Leaves the word at `offset` in the current section to the loader, and gives what to store there.
    pub fn relocate(
        &mut self,
        assembler: &mut Assembler,
        offset: usize,
        target: Value,
        span: Span,
    ) -> Result<u32, Problem> {
        let context = Context { assembler, program: &mut self.program };
        let word = self.format.placeholder(&context, target).map_err(|cause| Problem::error(span, cause))?;
        self.program.relocations.push(Relocation { span, section: assembler.section_index(), offset, target });
        Ok(word)
    }

    /// Leaves the file in the module.
    pub fn finish(&mut self, assembler: &mut Assembler) {
        self.catch_up(assembler);
        let context = &mut Context { assembler, program: &mut self.program };
        while context.end_shared_code() {}
        match self.format.write(context, self.chosen.unwrap_or_default()) {
            Ok(file) => assembler.module.file = file,
            Err(problem) => assembler.report(problem),
        }
        assembler.module.format = if self.kind.name == RAW.name { "" } else { self.kind.name };
    }
}

/// Records a binding or a size. As with clrxasm, a file lists only the symbols that its format needs.
fn describe_symbols(assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
    let binding = match op.name {
        ".size" => {
            let [symbol, size] = op.exactly()?;
            assembler.linked_symbol(symbol_name(symbol)?.text).size = assembler.value(size)?.number as u64;
            return Ok(());
        }
        ".local" => Binding::Local,
        ".weak" => Binding::Weak,
        _ => Binding::Global,
    };
    op.require(!op.rest.text.is_empty(), "takes the names of symbols")?;
    for symbol in op.rest.arguments() {
        assembler.linked_symbol(symbol_name(symbol)?.text).binding = binding;
    }
    Ok(())
}
