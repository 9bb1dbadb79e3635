//! Writes the source of a ROCm binary.

use super::config::{self, Subject};
use super::image::{RODATA, TEXT};
use super::read::{Binary, Kernel};
use super::recover::Document;
use super::write::{PACKED, architecture, usual_flags};
use super::{GOT, Layout};
use crate::clrx::formats::format::Form;
use crate::clrx::formats::hsa;
use crate::clrx::formats::source::{self, Entry, Text};
use crate::clrx::formats::symbol_order::Mentions;
use crate::code_object::descriptor;
use crate::elf::{SHN_ABS, STT_OBJECT, Symbol};
use std::collections::BTreeSet;

impl Binary<'_> {
    /// The symbols that the GOT names, in the order of the table.
    fn slot_symbols(&self) -> Vec<&Symbol> {
        let mut indexes = BTreeSet::new();
        indexes.extend(self.slots.iter().copied());
        indexes.into_iter().map(|index| &self.symbols[index]).collect()
    }

    /// Defines those of them that are data in the section that has just been opened.
    fn write_labels(&self, text: &mut Text, section: &str) {
        let Some(index) = self.elf.find(section) else { return };
        for symbol in self.slot_symbols().into_iter().filter(|it| it.section == index && it.kind == STT_OBJECT) {
            let (name, offset) =
                (source::name(&symbol.name), symbol.value.wrapping_sub(self.elf.sections[index].address));
            text.line(0, &if offset == 0 { format!("{name}:") } else { format!("{name} = . + {offset}") });
        }
    }

    fn write_slots(&self, text: &mut Text) {
        for symbol in self.slot_symbols() {
            let name = source::name(&symbol.name);
            if symbol.size > 0 {
                text.line(0, &format!(".size {name}, {}", symbol.size));
            }
            if symbol.section == SHN_ABS.into() {
                text.line(0, &format!("{name} = {}", symbol.value));
            }
        }
        self.slots
            .iter()
            .for_each(|index| text.line(0, &format!(".gotsym {}", source::name(&self.symbols[*index].name))));
    }

    /// Writes what the notes and the ELF header say, and gives the architecture that headers have by default.
    fn write_options(&self, text: &mut Text) -> [u64; 3] {
        let (usual, mut machine) = (architecture(text.chip()), hsa::machine(text.chip()));
        if self.chip.is_none() {
            text.line(0, "# The file does not name its GPU.");
        }
        let stated = self.architecture().unwrap_or(usual);
        text.architecture(stated, usual);
        (1..3).filter(|index| stated[*index] != usual[*index]).for_each(|index| machine[index] = stated[index]);
        let options = [
            (".newbinfmt", self.layout == Layout::New),
            (".llvm10binfmt", self.layout == Layout::Llvm10),
            (".metadatav3", self.note(PACKED).is_some()),
        ];
        options.into_iter().filter(|option| option.1).for_each(|(name, _)| text.line(0, name));
        if self.elf.flags != usual_flags(self.layout) {
            text.line(0, &format!(".eflags {:#x}", self.elf.flags));
        }
        text.string(".target", self.target(), b"");
        machine
    }

    fn write_body(&self, text: &mut Text, form: Form) {
        let architecture = self.write_options(text);
        let subject =
            Subject { chip: text.chip(), layout: self.layout, architecture, used: Default::default(), control: &[] };
        let configs: Vec<_> = self
            .kernels
            .iter()
            .map(|kernel| (form != Form::Raw).then(|| config::recover(kernel.stored, subject)).flatten())
            .collect();
        let is_packed = self.note(PACKED).is_some();
        let document =
            self.metadata().filter(|_| form == Form::Configured).and_then(|bytes| Document::read(bytes, is_packed));
        let described = document.and_then(|document| {
            let kernel = |(index, kernel): (usize, &Kernel)| {
                let stored = || {
                    if is_packed {
                        config::implied_by_descriptor(kernel.stored)
                    } else {
                        config::implied_by(kernel.stored)
                    }
                };
                document.kernel_lines(
                    index,
                    &kernel.name,
                    configs[index].as_ref().map_or_else(stored, |config| config.1.clone()),
                )
            };
            Some((document.lines()?, self.kernels.iter().enumerate().map(kernel).collect::<Option<Vec<_>>>()?))
        });
        match (&described, self.metadata()) {
            (Some((lines, _)), _) => lines.iter().for_each(|line| text.line(0, line)),
            (None, None) if self.layout == Layout::Original => {}
            (None, bytes) => text.data(0, ".metadata", bytes.unwrap_or_default()),
        }
        if self.elf.find(RODATA).is_some() {
            let generated =
                configs.iter().take_while(|config| config.is_some() && self.layout == Layout::Llvm10).count()
                    * descriptor::SIZE;
            text.line(0, ".globaldata");
            self.write_labels(text, RODATA);
            if generated > 0 {
                text.line(1, &format!(".skip {generated}"));
            }
            source::data(&self.elf.content(RODATA)[generated..]).iter().for_each(|line| text.line(1, line));
        }
        self.write_slots(text);
        let mut entries = Vec::new();
        for (index, (kernel, config)) in self.kernels.iter().zip(&configs).enumerate() {
            text.kernel(&kernel.name);
            if kernel.is_function {
                text.line(1, ".fkernel");
            }
            config.iter().for_each(|(lines, _)| text.block(1, ".config", lines));
            described.iter().flat_map(|described| &described.1[index]).for_each(|line| text.line(2, line));
            config.iter().for_each(|_| text.control_directive(kernel.stored));
            let header = kernel.start..kernel.start + self.header_size(kernel);
            entries.push(Entry { name: kernel.name.clone(), header, is_generated: config.is_some() });
        }
        text.line(0, "\n.text");
        self.write_labels(text, TEXT);
        text.shared_code(self.elf.content(TEXT), entries, Default::default());
        text.data(0, "\n.section .comment", self.elf.content(".comment"));
        let known = [(".AMDGPU.config", self.layout == Layout::Original), (GOT, !self.slots.is_empty())];
        let known: Vec<&str> =
            known.iter().filter(|it| it.1).map(|it| it.0).chain([".note", RODATA, TEXT, ".comment"]).collect();
        self.elf.others(&known).into_iter().for_each(|section| text.extra_section(0, section));
    }

    pub fn write(&self, text: &mut Text, form: Form) {
        let symbols = self.slot_symbols();
        let mut names: Vec<String> = symbols.iter().map(|symbol| source::name(&symbol.name)).collect();
        // The order of the table follows from all of a source's symbols, so a trial shows how to declare these.
        if names.len() > 1 {
            let mut trial = text.sibling();
            self.write_body(&mut trial, form);
            let data = |is_code: bool| -> Vec<&str> {
                let is_listed = |symbol: &&&Symbol| {
                    self.kernels.iter().all(|kernel| kernel.name != symbol.name)
                        && (Some(symbol.section) == self.elf.find(TEXT)) == is_code
                };
                symbols.iter().filter(is_listed).map(|symbol| &*symbol.name).collect()
            };
            names = Mentions::of(&trial.finish().source).declaration(&names, &[data(true), data(false)]);
        }
        if !names.is_empty() {
            text.line(0, &format!(".global {}", names.join(", ")));
        }
        self.write_body(text, form);
    }
}
