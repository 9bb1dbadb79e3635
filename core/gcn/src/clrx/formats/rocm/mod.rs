//! ROCm: a shared object for the HSA runtime, with the headers of code object 2 or the descriptors of code object 3.

mod argument;
mod config;
mod image;
mod metadata;
mod read;
mod recover;
mod source;
mod write;

use super::format::{Format, Kind};
use super::hsa::{self, CONTROL};
use super::program::{CONFIG, Context, MOST_KERNELS, Owner, Role};
use super::pseudo_op::{PseudoOp, bits, name};
use super::registers::RESOURCES;
use super::settings;
use super::symbol_order::Mentions;
use metadata::{Metadata, NUMBERS, Print, TEXTS};
use opscope_source::{Problem, Span, Statement, Value, symbol_name};

pub const KIND: Kind = Kind {
    name: "rocm",
    pseudo_op: ".rocm",
    id: 4,
    title: "a ROCm binary",
    widths: &[64],
    new: || Box::<Rocm>::default(),
    open: read::open,
};

const METADATA: &str = ".metadata";
/// The table of addresses that the loader fills in.
const GOT: &str = ".got";
const SLOT_SIZE: usize = 8;

#[rustfmt::skip]
const OTHERS: [&str; 21] = [
    ".arch_minor", ".arch_stepping", ".eflags", ".target", ".tripple", ".newbinfmt", ".llvm10binfmt", ".metadatav3",
    ".nosectdiffs", ".globaldata", ".gotsym", METADATA, ".md_version", ".printf", CONFIG, CONTROL, ".fkernel", ".arg",
    ".default_hsa_features", ".kcode", ".kcodeend",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Layout {
    #[default]
    Original,
    /// The notes come first, and there is always metadata.
    New,
    /// Also, a descriptor in `.rodata` takes the place of each kernel's header.
    Llvm10,
}

#[derive(Default)]
struct Kernel {
    is_function: bool,
    is_configured: bool,
}

#[derive(Default)]
struct Rocm {
    layout: Layout,
    flags: Option<u64>,
    target: Vec<u8>,
    triple: Vec<u8>,
    /// Whether the labels of data are plain numbers, as in early releases of CLRX.
    is_absolute: bool,
    kernels: Vec<Kernel>,
    metadata: Metadata,
    /// Whether a pseudo-op has added to `metadata`.
    has_metadata: bool,
    slots: Vec<(String, Span)>,
    mentions: Mentions,
}

impl Rocm {
    fn data_role(&self) -> Role {
        if self.is_absolute { Role::Data } else { Role::Loaded }
    }

    fn add_slot(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let arguments = op.arguments(1..=2)?;
        op.require(self.slots.len() < MOST_KERNELS, "goes past the limit of 16384 entries")?;
        let (offset, section) = (SLOT_SIZE * self.slots.len(), context.make(GOT, self.data_role()));
        self.slots.push((name(arguments[0], "a symbol")?.to_owned(), arguments[0].span));
        let Some(&label) = arguments.get(1) else { return Ok(()) };
        context.assembler.define(symbol_name(label)?, Value::at(offset as i128, Some(section)), false)
    }

    /// A pseudo-op from which metadata is generated.
    fn describe(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        op.require(context.program.find(Owner::Main, METADATA).is_none(), "cannot be mixed with `.metadata`")?;
        self.has_metadata = true;
        if op.name == ".md_version" {
            return op.words(context.assembler, 2..=2).map(|version| self.metadata.version = Some(version));
        } else if op.name == ".printf" {
            return Print::parse(&mut self.metadata.prints, context.assembler, op);
        }
        let (is_packed, kernel) = (self.metadata.is_packed, &mut self.metadata.kernels[context.configured_kernel(op)?]);
        if let Some(setting) = settings::find(NUMBERS, op.name) {
            kernel.numbers.parse(setting, context.assembler, op)?;
            let is_power = [".md_wavefront_size", ".md_kernarg_segment_align"].contains(&op.name);
            return op.require(!is_power || kernel.numbers.number(op.name).is_power_of_two(), "takes a power of two");
        }
        let text = match op.name {
            ".arg" => return argument::parse(&mut kernel.arguments, context.assembler, op, is_packed),
            ".vectypehint" => name(op.rest, "a type")?.into(),
            ".md_language" => {
                let [language, major, minor] = match op.arguments(1..=3)?[..] {
                    [language] => [Some(language), None, None],
                    _ => op.exactly()?.map(Some),
                };
                let mut number = |it: Option<Statement>| it.map_or(Ok(0), |it| bits(context.assembler, it, 32));
                kernel.numbers.set_all(metadata::LANGUAGE_VERSION, &[number(major)?, number(minor)?]);
                language.unwrap_or(op.rest).string()?
            }
            _ => op.string()?,
        };
        TEXTS
            .iter()
            .zip(&mut kernel.texts)
            .filter(|(name, _)| **name == op.name)
            .for_each(|(_, slot)| slot.clone_from(&text));
        Ok(())
    }

    fn configure(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let index =
            if matches!(op.name, CONFIG | CONTROL) { context.kernel(op)? } else { context.configured_kernel(op)? };
        self.kernels[index].is_configured = true;
        let settings = &mut context.program.kernels[index].settings;
        match [config::OWN, hsa::HEADER, RESOURCES].into_iter().find_map(|table| settings::find(table, op.name)) {
            Some(setting) => settings.parse(setting, context.assembler, op),
            None if op.name == CONFIG => context.go_to(op, Owner::Kernel(index), CONFIG, Role::Settings),
            None if op.name == CONTROL => context.open_control_directive(op),
            None => {
                settings.remove(".use_wave32");
                op.exactly::<0>().map(|_| hsa::reset_features(settings, &hsa::USUAL_FEATURES))
            }
        }
    }

    /// A pseudo-op with no arguments that turns something on.
    fn enable(&mut self, context: &Context, op: &PseudoOp) -> Result<(), Problem> {
        op.exactly::<0>()?;
        match op.name {
            ".newbinfmt" => self.layout = self.layout.max(Layout::New),
            ".llvm10binfmt" => self.layout = Layout::Llvm10,
            ".metadatav3" => self.metadata.is_packed = true,
            ".nosectdiffs" => self.is_absolute = true,
            _ => self.kernels[context.kernel(op)?].is_function = true,
        }
        Ok(())
    }
}

impl Format for Rocm {
    fn start(&mut self, context: &mut Context) {
        context.start_in(Owner::Main, ".text", Role::Code);
    }

    fn names(&self) -> Vec<&'static str> {
        [RESOURCES, hsa::HEADER, config::OWN, NUMBERS]
            .into_iter()
            .flat_map(settings::names)
            .chain(TEXTS)
            .chain(OTHERS)
            .collect()
    }

    fn statement(&mut self, statement: Statement) {
        self.mentions.note(statement.text);
    }

    fn pseudo_op(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        match op.name {
            ".arch_minor" | ".arch_stepping" => context.architecture(op),
            ".eflags" => op.word(context.assembler).map(|flags| self.flags = Some(flags)),
            ".target" => op.string().map(|text| self.target = text),
            ".tripple" => op.string().map(|text| self.triple = text),
            ".newbinfmt" | ".llvm10binfmt" | ".metadatav3" | ".nosectdiffs" | ".fkernel" => self.enable(context, op),
            ".globaldata" => context.go_to(op, Owner::Main, ".rodata", self.data_role()),
            ".gotsym" => self.add_slot(context, op),
            METADATA if self.has_metadata => Err(op.error("cannot be mixed with pseudo-ops that generate metadata")),
            METADATA => context.go_to(op, Owner::Main, METADATA, Role::Data),
            ".kcode" | ".kcodeend" => context.share_code(op),
            ".md_version" | ".printf" | ".arg" => self.describe(context, op),
            name if TEXTS.contains(&name) || settings::find(NUMBERS, name).is_some() => self.describe(context, op),
            _ => self.configure(context, op),
        }
    }

    fn enter_kernel(&mut self, context: &mut Context, index: usize, is_new: bool, _: &PseudoOp) -> Result<(), Problem> {
        if is_new {
            self.kernels.push(Kernel::default());
            self.metadata
                .kernels
                .push(metadata::Kernel { name: context.program.kernels[index].name.clone(), ..Default::default() });
            context.enter(Owner::Kernel(index), CONFIG, Role::Settings);
        }
        context.resume(Owner::Kernel(index));
        Ok(())
    }

    fn enter_section(&mut self, context: &mut Context, name: &str, _: &PseudoOp) -> Result<(), Problem> {
        context.enter_shared(name, self.data_role());
        Ok(())
    }

    fn placeholder(&mut self, _: &Context, _: Value) -> Result<u32, &'static str> {
        Err("this format has no relocations in code: take the distance from a label after `s_getpc_b64`")
    }

    fn write(&mut self, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
        write::file(self, context, whole)
    }
}
