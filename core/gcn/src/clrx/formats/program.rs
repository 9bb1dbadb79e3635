//! What every format keeps while a source is assembled: its kernels, sections, symbols and relocations.

use super::pseudo_op::PseudoOp;
use super::registers::Registers;
use super::settings::{Setting, Settings};
use super::shared_code::Usage;
use crate::clrx::Chip;
use crate::elf::{self, SHT_NOBITS, SHT_PROGBITS};
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Problem, Span, Value};
use std::collections::BTreeMap;
use std::ops::Range;

/// The section that holds a kernel's settings.
pub const CONFIG: &str = ".config";
/// The release of CLRX that is followed, as `.get_version` gives it.
pub const VERSION: u64 = 109;
pub const MOST_KERNELS: usize = 16384;
/// From this policy on, `.sgprsnum` counts the special registers in every format.
pub const UNIFIED_SGPRS: u64 = 200;

/// Whose section it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Main,
    /// The inner file of an OpenCL 2 binary.
    Inner,
    Kernel(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Code,
    /// Its labels are plain numbers, which count from its start.
    #[default]
    Data,
    /// Its labels are addresses.
    Loaded,
    /// Loaded, but it takes no room in the file.
    Zeros,
    /// It holds pseudo-ops and no bytes.
    Settings,
    /// The source named it, and the format only passes it on.
    Extra,
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub owner: Owner,
    pub name: String,
    pub role: Role,
    /// ELF's type and flags, for an extra section.
    pub kind: u32,
    pub flags: u32,
    /// 0 if none was asked for.
    pub alignment: u64,
    /// The name by which the assembler knows it, which is unique.
    key: String,
}

impl Section {
    pub fn is_code(&self) -> bool {
        self.role == Role::Code
    }
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: String,
    /// Its first `.kernel`.
    pub span: Span,
    pub settings: Settings,
    /// What its instructions write.
    pub registers: Registers,
}

/// A 32-bit literal that holds half of an address.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub span: Span,
    pub section: usize,
    pub offset: usize,
    pub target: Value,
}

/// What a file is made for.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub chip: Chip,
    pub is_64: bool,
    pub driver_version: u64,
    pub policy: u64,
}

impl Default for Platform {
    fn default() -> Platform {
        Platform { chip: Chip::CapeVerde, is_64: false, driver_version: 0, policy: VERSION }
    }
}

#[derive(Default)]
pub struct Program {
    pub platform: Platform,
    pub producer: String,
    /// The minor number and the stepping, where the source gives them.
    version: [Option<u64>; 2],
    /// Whose section a `.section` names.
    pub owner: Owner,
    pub kernels: Vec<Kernel>,
    pub relocations: Vec<Relocation>,
    pub(super) usage: Usage,
    /// By index among the module's sections.
    sections: Vec<Option<Section>>,
    /// Sections by [`key`]. With no name, it gives the section that an owner was last in.
    indexes: BTreeMap<String, usize>,
    kernel_indexes: BTreeMap<String, usize>,
}

fn key(owner: Owner, name: &str) -> String {
    match owner {
        Owner::Main => format!("main {name}"),
        Owner::Inner => format!("inner {name}"),
        Owner::Kernel(index) => format!("{index} {name}"),
    }
}

impl Program {
    /// The major and minor number and the stepping: those that are `usual` for the chip, unless the source gives others.
    pub fn architecture(&self, usual: [u64; 3]) -> [u64; 3] {
        [usual[0], self.version[0].unwrap_or(usual[1]), self.version[1].unwrap_or(usual[2])]
    }

    pub fn section(&self, index: usize) -> Option<&Section> {
        self.sections.get(index)?.as_ref()
    }

    pub fn section_mut(&mut self, index: usize) -> Option<&mut Section> {
        self.sections.get_mut(index)?.as_mut()
    }

    /// A section that the format itself knows.
    pub fn find(&self, owner: Owner, name: &str) -> Option<usize> {
        self.indexes.get(&key(owner, name)).copied()
    }

    pub fn find_extra(&self, owner: Owner, name: &str) -> Option<usize> {
        self.find(owner, &format!("+{name}"))
    }

    pub fn find_kernel(&self, name: &str) -> Option<usize> {
        self.kernel_indexes.get(name).copied()
    }

    pub(super) fn add_kernel(&mut self, name: &str, span: Span) -> usize {
        self.kernel_indexes.insert(name.to_owned(), self.kernels.len());
        self.kernels.push(Kernel { name: name.to_owned(), span, ..Kernel::default() });
        self.kernels.len() - 1
    }

    /// An owner's sections with their indexes, in the order in which they were made.
    pub fn sections_of(&self, owner: Owner) -> Vec<(usize, &Section)> {
        let prefix = key(owner, "");
        let own = self.indexes.range(prefix.clone()..).take_while(|entry| entry.0.starts_with(&prefix));
        let mut indexes: Vec<usize> = own.filter(|entry| *entry.0 != prefix).map(|entry| *entry.1).collect();
        indexes.sort_unstable();
        indexes.into_iter().filter_map(|index| Some((index, self.section(index)?))).collect()
    }
}

pub struct Context<'a, 'b> {
    pub assembler: &'a mut Assembler<'b>,
    pub program: &'a mut Program,
}

impl Context<'_, '_> {
    /// Makes the section in which a source starts this one, and forgets what another format made of it.
    pub fn start_in(&mut self, owner: Owner, name: &str, role: Role) {
        self.program.sections.clear();
        self.program.indexes.clear();
        self.describe(0, Section { owner, name: name.to_owned(), role, key: ".text".to_owned(), ..Section::default() });
        for (owner, name) in [(Owner::Main, ""), (owner, ""), (owner, name)] {
            self.program.indexes.insert(key(owner, name), 0);
        }
    }

    fn describe(&mut self, index: usize, section: Section) {
        self.assembler.make_absolute(index, matches!(section.role, Role::Data | Role::Extra));
        let shown = &mut self.assembler.module.sections[index];
        (shown.name, shown.is_code) = (section.name.clone(), section.is_code());
        self.program.sections.resize(self.program.sections.len().max(index + 1), None);
        self.program.sections[index] = Some(section);
    }

    /// Goes on in a section, which is made if it is new. Its owner becomes the current one.
    pub fn enter(&mut self, owner: Owner, name: &str, role: Role) {
        self.visit(owner, owner, name, role);
    }

    /// Goes on in a section of `owner`, with `visitor` as the current owner.
    pub fn visit(&mut self, visitor: Owner, owner: Owner, name: &str, role: Role) {
        // An extra section may have the name of one that the format makes.
        let key = key(owner, &if role == Role::Extra { format!("+{name}") } else { name.to_owned() });
        let index = self.program.indexes.get(&key).copied().unwrap_or_else(|| {
            let (name, kind) = (name.to_owned(), SHT_PROGBITS);
            self.assembler.enter_section(&key, false);
            let index = self.assembler.section_index();
            self.program.indexes.insert(key.clone(), index);
            self.describe(index, Section { owner, name, role, kind, key, ..Section::default() });
            index
        });
        self.program.indexes.insert(self::key(visitor, ""), index);
        self.resume(visitor);
    }

    /// The index of a section that holds nothing but stands for a place. The current one stays as it is.
    pub fn make(&mut self, name: &str, role: Role) -> usize {
        let owner = self.program.owner;
        self.visit(Owner::Inner, Owner::Main, name, role);
        let index = self.assembler.section_index();
        self.resume(owner);
        index
    }

    /// Goes back to the section that an owner was last in.
    pub fn resume(&mut self, owner: Owner) {
        self.program.owner = owner;
        if let Some(section) = self.program.find(owner, "").and_then(|index| self.program.section(index)) {
            self.assembler.enter_section(&section.key, false);
        }
    }

    /// For a pseudo-op that has no arguments and only goes to a section.
    pub fn go_to(&mut self, op: &PseudoOp, owner: Owner, name: &str, role: Role) -> Result<(), Problem> {
        op.exactly::<0>().map(|_| self.enter(owner, name, role))
    }

    pub fn current(&self) -> Option<&Section> {
        self.program.section(self.assembler.section_index())
    }

    pub fn is_in(&self, name: &str) -> bool {
        self.current().is_some_and(|section| section.name == name && section.role != Role::Extra)
    }

    /// The index of the kernel that a pseudo-op is in.
    pub fn kernel(&self, op: &PseudoOp) -> Result<usize, Problem> {
        match self.program.owner {
            Owner::Kernel(index) => Ok(index),
            _ => Err(op.error("belongs in a kernel: put it after `.kernel`")),
        }
    }

    /// The index of the kernel whose [`CONFIG`] a pseudo-op is in.
    pub fn configured_kernel(&self, op: &PseudoOp) -> Result<usize, Problem> {
        op.require(self.is_in(CONFIG), "belongs in a kernel's `.config`")?;
        self.kernel(op)
    }

    /// `.driver_version` and `.get_driver_version`.
    pub fn driver_version(&mut self, op: &PseudoOp) -> Result<(), Problem> {
        if op.name == ".get_driver_version" {
            return op.assign(self.assembler, self.program.platform.driver_version);
        }
        op.word(self.assembler).map(|version| self.program.platform.driver_version = version)
    }

    /// `.arch_minor` and `.arch_stepping`.
    pub fn architecture(&mut self, op: &PseudoOp) -> Result<(), Problem> {
        op.word(self.assembler).map(|number| self.program.version[usize::from(op.name != ".arch_minor")] = Some(number))
    }

    /// Gives the current kernel a setting.
    pub fn configure(&mut self, setting: &Setting, op: &PseudoOp) -> Result<(), Problem> {
        let index = self.configured_kernel(op)?;
        self.program.kernels[index].settings.parse(setting, self.assembler, op)
    }

    pub fn content(&self, index: usize) -> &[u8] {
        &self.assembler.module.sections[index].bytes
    }

    pub fn bytes(&self, owner: Owner, name: &str) -> Option<&[u8]> {
        self.program.find(owner, name).map(|index| self.content(index))
    }

    /// An owner's extra sections as ELF has them.
    pub fn extra_sections(&self, owner: Owner) -> Vec<elf::Section<'_>> {
        let extra = self.program.sections_of(owner).into_iter().filter(|(_, section)| section.role == Role::Extra);
        let for_elf = extra.map(|(index, Section { name, kind, flags, alignment, .. })| {
            let bytes = self.content(index);
            let (stored, unstored) = if *kind == SHT_NOBITS { (&[][..], bytes.len() as u64) } else { (bytes, 0) };
            elf::Section { unstored, ..elf::Section::new(name, *kind, *flags, (*alignment).max(1), stored) }
        });
        for_elf.collect()
    }

    /// An error about a kernel as a whole, whose message starts with its name.
    pub fn kernel_error(&self, index: usize, predicate: &str) -> Problem {
        let kernel = &self.program.kernels[index];
        Problem::error(kernel.span, format!("the kernel {} {predicate}", quoted(&kernel.name)))
    }

    /// Tells the listing where a kernel's code is.
    pub fn place_kernel(&mut self, index: usize, section: usize, range: Range<usize>) {
        let name = self.program.kernels[index].name.clone();
        self.assembler.module.kernels.push(opscope_source::Kernel { name, section, range, resources: Vec::new() });
    }
}
