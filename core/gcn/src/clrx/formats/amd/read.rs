//! Reads a Catalyst binary, and writes its source.

use super::config::{Description, Platform};
use super::recover::{self, program_info};
use super::write::{MACHINES, OPTIONS, PREFIX, USUAL_DATA_SIZE, driver_info, driver_version, global_symbol};
use super::{metadata, notes};
use crate::clrx::Chip;
use crate::clrx::formats::format::{File, Form};
use crate::clrx::formats::opencl::outer::{COMMENT, Parts, RODATA, TEXT};
use crate::clrx::formats::source::Text;
use crate::elf::{self, *};
use opscope_model::wording::quoted;
use opscope_source::Module;
use std::ops::Range;

/// The machines of Radeon GPUs before GCN.
const VLIW: Range<u16> = 0x3e9..0x3fd;

struct Kernel<'a> {
    name: String,
    description: Description,
    elf: Elf<'a>,
}

struct Binary<'a> {
    elf: Elf<'a>,
    platform: Platform,
    options: &'a [u8],
    global: &'a [u8],
    kernels: Vec<Kernel<'a>>,
}

pub fn open<'a>(bytes: &'a [u8]) -> Option<Result<Box<dyn File + 'a>, String>> {
    let machine = Elf::machine_of(bytes)?;
    if VLIW.contains(&machine) {
        return Some(Err("it is for a Radeon from before GCN".to_owned()));
    }
    MACHINES.iter().any(|row| row.1 == machine).then(|| Ok(Box::new(read(bytes)?) as Box<dyn File>))
}

fn read_kernel<'a>(parts: &Parts<'a>, name: &str) -> Result<Kernel<'a>, String> {
    let [bytes, metadata, header] =
        ["kernel", "metadata", "header"].map(|part| parts.get(&format!("{PREFIX}{name}_{part}")));
    let elf = Elf::read(bytes)?;
    elf.find(TEXT).ok_or("it has no code")?;
    let segment = elf.segments.iter().find(|segment| segment.kind == PT_NOTE).copied().unwrap_or_default();
    let notes = elf::notes(slice(bytes, segment.offset, segment.file_size, "the segment of notes")?, 1)?;
    let notes = notes.into_iter().map(|(kind, bytes)| (kind, bytes.to_vec())).collect();
    let description = Description { metadata: metadata.to_vec(), header: header.to_vec(), notes };
    Ok(Kernel { name: name.to_owned(), description, elf })
}

fn read(bytes: &[u8]) -> Result<Binary<'_>, String> {
    let elf = Elf::read(bytes)?;
    let has_kernels = elf.find(RODATA) == Some(4) || elf.find(COMMENT) != Some(4);
    let parts = Parts::read(&elf, &|name| name == OPTIONS || has_kernels && name.starts_with(PREFIX))?;
    let in_kernel =
        |name: &str| read_kernel(&parts, name).map_err(|cause| format!("in the kernel {}, {cause}", quoted(name)));
    let kernels = parts.named(PREFIX, "_kernel").into_iter().map(in_kernel).collect::<Result<Vec<_>, _>>()?;

    // Some chips share a number, and then the metadata may tell them apart.
    let named = kernels.iter().find_map(|kernel| {
        let text = String::from_utf8_lossy(&kernel.description.metadata);
        Chip::find(metadata::lines(&text).find(|fields| fields[0] == "device")?.get(1)?)
    });
    let chips = MACHINES.iter().filter(|row| row.1 == elf.machine).map(|row| row.0);
    let chip = chips.min_by_key(|chip| Some(*chip) != named).ok_or("it is for an unknown GPU")?;
    let options = parts.get(OPTIONS);
    let version = driver_version(elf.content(COMMENT).get(options.len()..).unwrap_or_default());
    let global =
        [version, 0, u64::MAX].map(|version| parts.get(global_symbol(version))).into_iter().find(|it| !it.is_empty());
    let global = global.unwrap_or_default();
    let platform = Platform { chip, is_64: elf.is_64, version, global_size: global.len() };
    Ok(Binary { elf, platform, options, global, kernels })
}

impl Kernel<'_> {
    fn write_source(&self, text: &mut Text, form: Form, platform: Platform) {
        text.kernel(&self.name);
        match (form == Form::Configured).then(|| recover::config(&self.name, &self.description, platform)).flatten() {
            Some(lines) => text.block(1, ".config", &lines),
            None => {
                text.data(1, ".header", &self.description.header);
                text.data(1, ".metadata", &self.description.metadata);
                self.description
                    .notes
                    .iter()
                    .map(notes::print)
                    .for_each(|(heading, lines)| text.block(1, &heading, &lines));
            }
        }
        let data = self.elf.find(".data").map(|index| &self.elf.sections[index]);
        if let Some(data) = data.filter(|data| data.entry_size != 0 || *data.bytes != [0; USUAL_DATA_SIZE]) {
            text.data(1, ".data", &data.bytes);
        }
        text.line(0, TEXT);
        text.code(self.elf.content(TEXT), Default::default());
        self.elf.others(&[TEXT, ".data"]).into_iter().for_each(|section| text.extra_section(0, section));
    }
}

impl File for Binary<'_> {
    fn chip(&self) -> Option<Chip> {
        Some(self.platform.chip)
    }

    fn describe(&self, module: &mut Module) {
        self.elf.describe("", module);
        for Kernel { name, description, elf } in &self.kernels {
            let Some(section) = elf.describe_with_code(&format!("{name}/"), TEXT, module) else { continue };
            let info = program_info(description);
            let resources = [
                ("vector registers", info.get(&notes::VGPRS).copied()),
                ("scalar registers", info.get(&notes::SGPRS).copied()),
                ("bytes of shared memory", Some(number(&description.header, 12, 4))),
                ("bytes of private memory", info.get(&notes::SCRATCH_WORDS).map(|words| 4 * words)),
            ];
            let resources = resources.into_iter().filter_map(|(what, amount)| Some((what, amount?))).collect();
            let range = 0..elf.content(TEXT).len();
            module.kernels.push(opscope_source::Kernel { name: name.clone(), section, range, resources });
        }
    }

    fn write_source(&self, text: &mut Text, form: Form) {
        let (platform, info) = (self.platform, self.elf.content(COMMENT).get(self.options.len()..).unwrap_or_default());
        text.address_size(platform.is_64);
        if info == driver_info(platform.version).as_bytes() {
            text.line(0, &format!(".driver_version {}", platform.version));
        } else if info.is_empty() {
            text.line(0, ".driver_info \"none\"\n.driver_version 1 # With both, the file names no driver.");
        } else {
            text.string(".driver_info", info, b"");
        }
        text.string(".compile_options", self.options, b"");
        if !self.global.is_empty() {
            text.data(0, ".globaldata", self.global);
        }
        self.kernels.iter().for_each(|kernel| kernel.write_source(text, form, platform));
        text.extra_sections(
            ".main",
            &self.elf.others(if self.kernels.is_empty() { &[COMMENT] } else { &[COMMENT, RODATA, TEXT] }),
        );
    }
}
