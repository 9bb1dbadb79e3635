//! AMD Catalyst, the format of OpenCL 1.2 drivers: an ELF file that holds an ELF file for each kernel.

mod config;
mod metadata;
mod notes;
mod read;
mod recover;
mod write;

use super::format::{Format, Kind};
use super::opencl::METADATA;
use super::opencl::argument::Argument;
use super::program::{CONFIG, Context, Owner, Role, UNIFIED_SGPRS};
use super::pseudo_op::{PseudoOp, bits, choice};
use super::{registers, settings};
use config::{Config, SETTINGS, USER_DATA_CLASSES};
use notes::NOTES;
use opscope_source::{Problem, Span};

pub const KIND: Kind = Kind {
    name: "amd",
    pseudo_op: ".amd",
    id: 0,
    title: "an AMD Catalyst binary",
    widths: &[32, 64],
    new: || Box::<Catalyst>::default(),
    open: read::open,
};

const GLOBAL_DATA: &str = ".globaldata";
const HEADER: &str = ".header";
/// A note's section has this name and then a number, since a kernel may have several of a kind.
const NOTE: &str = ".calnote";
const ENTRIES: [&str; 5] = [".entry", ".cbid", ".cbmask", ".sampler", ".segment"];
const OTHERS: [&str; 11] = [
    ".compile_options",
    ".driver_info",
    ".driver_version",
    ".get_driver_version",
    GLOBAL_DATA,
    CONFIG,
    HEADER,
    METADATA,
    NOTE,
    ".arg",
    ".userdata",
];

#[derive(Default)]
struct Catalyst {
    compile_options: Vec<u8>,
    driver_info: Vec<u8>,
    /// For each kernel. Their settings are in the program's kernels until the file is written.
    configs: Vec<Config>,
}

fn open_note(context: &mut Context, op: &PseudoOp, kind: u32) -> Result<(), Problem> {
    context.open_raw(op, &format!("{NOTE} {}", context.assembler.module.sections.len()))?;
    let index = context.assembler.section_index();
    context.program.section_mut(index).into_iter().for_each(|section| section.kind = kind);
    Ok(())
}

/// A pseudo-op that opens a note, or adds an entry to one.
fn note_pseudo_op(context: &mut Context, op: &PseudoOp) -> Option<Result<(), Problem>> {
    if let Some(note) = NOTES.iter().find(|note| note.name == op.name) {
        let most = usize::from(note.entry.is_empty() && note.width == 1);
        return Some(open_note(context, op, note.kind).and_then(|()| op.emit_words(context.assembler, 0..=most)));
    }
    let name = if op.name == ".cbid" { ".cbmask" } else { op.name };
    let homes: Vec<_> = NOTES.iter().filter(|note| note.entry == name).collect();
    let open = context.current().filter(|section| section.role == Role::Data && section.name.starts_with(NOTE));
    Some(match homes.iter().find(|note| open.is_some_and(|section| section.kind == note.kind)) {
        Some(note) => op.emit_words(context.assembler, note.width..=note.width),
        None => {
            let configured = [".cbid", ".sampler"].contains(&op.name).then_some(CONFIG);
            let names: Vec<&str> = homes.iter().map(|note| note.name).chain(configured).collect();
            names.first()?;
            Err(op.error(&format!("belongs under {}", opscope_model::wording::list(&names, "or"))))
        }
    })
}

fn set_sgprs(context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
    let (index, platform) = (context.configured_kernel(op)?, context.program.platform);
    let uncounted = if platform.policy >= UNIFIED_SGPRS { 0 } else { 2 };
    let most = registers::most_sgprs(platform.chip) - uncounted;
    let count = context.assembler.number(op.exactly::<1>()?[0], 0..=most.into())? as u64;
    context.program.kernels[index].settings.set(".sgprsnum", (count + uncounted).saturating_sub(2));
    Ok(())
}

impl Catalyst {
    /// A pseudo-op that adds to one of a configuration's lists.
    fn list(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let (config, assembler) = (&mut self.configs[context.configured_kernel(op)?], &mut *context.assembler);
        match op.name {
            ".arg" => Argument::parse(&mut config.arguments, assembler, op, false)?,
            ".sampler" => config.samplers.extend(op.words(assembler, 0..=usize::MAX)?),
            _ => {
                let [class, slot, first, count] = op.exactly()?;
                op.require(config.user_data.len() < 16, "goes past the limit of 16 entries")?;
                let class = choice(class, "a class of user data", &USER_DATA_CLASSES)? as u64;
                let (slot, first) = (bits(assembler, slot, 32)?, assembler.number(first, 0..=15)?);
                config.user_data.push([class, slot, first as u64, assembler.number(count, 0..=16 - first)? as u64]);
            }
        }
        Ok(())
    }
}

impl Format for Catalyst {
    fn start(&mut self, context: &mut Context) {
        context.start_in(Owner::Main, GLOBAL_DATA, Role::Data);
    }

    fn names(&self) -> Vec<&'static str> {
        settings::names(SETTINGS).chain(NOTES.iter().map(|note| note.name)).chain(ENTRIES).chain(OTHERS).collect()
    }

    fn pseudo_op(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let is_config = context.is_in(CONFIG);
        let is_generated = |name: &str| name != ".data";
        match op.name {
            ".compile_options" => op.string().map(|text| self.compile_options = text),
            ".driver_info" => op.string().map(|text| self.driver_info = text),
            ".driver_version" | ".get_driver_version" => context.driver_version(op),
            GLOBAL_DATA => context.go_to(op, Owner::Main, GLOBAL_DATA, Role::Data),
            CONFIG => context.open_config(op, is_generated).map(drop),
            HEADER | METADATA => op.exactly::<0>().and_then(|_| context.open_raw(op, op.name)),
            NOTE => op.word(context.assembler).and_then(|kind| open_note(context, op, kind as u32)),
            ".arg" | ".userdata" => self.list(context, op),
            ".sampler" if is_config => self.list(context, op),
            ".sgprsnum" => set_sgprs(context, op),
            // Some names are both a setting and a note.
            _ => match settings::find(SETTINGS, op.name) {
                Some(setting) if is_config => context.configure(setting, op),
                _ => note_pseudo_op(context, op).unwrap_or_else(|| Err(op.error("belongs in a kernel's `.config`"))),
            },
        }
    }

    fn enter_kernel(&mut self, context: &mut Context, index: usize, is_new: bool, _: &PseudoOp) -> Result<(), Problem> {
        if is_new {
            self.configs.push(Config::default());
            context.enter(Owner::Kernel(index), ".text", Role::Code);
        }
        context.resume(Owner::Kernel(index));
        Ok(())
    }

    fn enter_section(&mut self, context: &mut Context, name: &str, op: &PseudoOp) -> Result<(), Problem> {
        let role = match (context.program.owner, name) {
            (_, ".data") => context.kernel(op).map(|_| Role::Data)?,
            (Owner::Kernel(_), ".text") => Role::Code,
            _ => Role::Extra,
        };
        context.enter(context.program.owner, name, role);
        Ok(())
    }

    fn write(&mut self, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
        write::file(self, context, whole)
    }
}
