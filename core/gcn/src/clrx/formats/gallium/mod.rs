//! GalliumCompute, the format of Mesa's Clover: a list of kernels and their arguments, and then an ELF file.

mod argument;
mod config;
mod read;
mod write;

use super::format::{Format, Kind};
use super::hsa::{self, CONTROL};
use super::program::{CONFIG, Context, Owner, Role};
use super::pseudo_op::PseudoOp;
use super::registers::RESOURCES;
use super::settings::{self, Settings};
use argument::Argument;
use config::{HSA_HEADERS, SPILL_COUNTS, SPILLS};
use opscope_source::{Problem, Span, Value, symbol_name};

pub const KIND: Kind = Kind {
    name: "gallium",
    pseudo_op: ".gallium",
    id: 1,
    title: "a Gallium binary",
    widths: &[32, 64],
    new: || Box::<Gallium>::default(),
    open: read::open,
};

/// What the driver replaces with half of the scratch buffer's address.
const PLACEHOLDER: u32 = 4;
/// A section that stands for the scratch buffer.
const SCRATCH: &str = ".scratchsym";
const ARGUMENTS: &str = ".args";
const PROGRAM_INFO: &str = ".proginfo";
const HSA_PREFIX: &str = ".hsa_";

/// Beside the settings' own names. Each with [`HSA_PREFIX`] is one of [`RESOURCES`], for the HSA header alone.
#[rustfmt::skip]
const OTHERS: [&str; 33] = [
    ".arch_minor", ".arch_stepping", ".driver_version", ".get_driver_version", ".llvm_version", ".get_llvm_version",
    ".globaldata", SCRATCH, ARGUMENTS, ".arg", CONFIG, PROGRAM_INFO, ".entry", CONTROL, ".default_hsa_features",
    ".kcode", ".kcodeend", ".hsa_debugmode", ".hsa_dims", ".hsa_dx10clamp", ".hsa_exceptions", ".hsa_floatmode",
    ".hsa_ieeemode", ".hsa_localsize", ".hsa_pgmrsrc1", ".hsa_pgmrsrc2", ".hsa_priority", ".hsa_privmode",
    ".hsa_scratchbuffer", ".hsa_sgprsnum", ".hsa_tgsize", ".hsa_userdatanum", ".hsa_vgprsnum",
];

#[derive(Clone, Default)]
struct Kernel {
    arguments: Vec<Argument>,
    /// The addresses and values under `.proginfo`.
    entries: Vec<u64>,
    /// Settings for the HSA header alone. The others are in the program's kernels.
    hsa: Settings,
}

#[derive(Default)]
struct Gallium {
    llvm_version: u64,
    kernels: Vec<Kernel>,
}

/// Opens one of a kernel's three lists.
fn open_list(context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
    let owner = Owner::Kernel(context.kernel(op)?);
    for (one, other) in [(CONFIG, PROGRAM_INFO), (PROGRAM_INFO, CONFIG)] {
        op.require(
            op.name != one || context.program.find(owner, other).is_none(),
            &format!("cannot be mixed with `{other}`"),
        )?;
    }
    context.go_to(op, owner, op.name, Role::Settings)
}

impl Gallium {
    fn require_hsa(&self, op: &PseudoOp) -> Result<(), Problem> {
        op.require(self.llvm_version >= HSA_HEADERS, "needs an `.llvm_version` of 40000 or later")
    }

    fn add_to_list(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let list = if op.name == ".arg" { ARGUMENTS } else { PROGRAM_INFO };
        op.require(context.is_in(list), &format!("belongs under `{list}`"))?;
        let kernel = &mut self.kernels[context.kernel(op)?];
        if op.name == ".arg" {
            return argument::parse(context.assembler, op).map(|argument| kernel.arguments.push(argument));
        }
        let most = config::entry_count(self.llvm_version);
        op.require(kernel.entries.len() < 2 * most, &format!("goes past the {most} entries of this `.llvm_version`"))?;
        op.words(context.assembler, 2..=2).map(|entry| kernel.entries.extend(entry))
    }

    fn configure(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        if let Some(setting) = settings::find(RESOURCES, op.name).or(settings::find(SPILLS, op.name)) {
            if self.llvm_version < SPILL_COUNTS && settings::find(SPILLS, op.name).is_some() {
                context
                    .assembler
                    .report(Problem::warning(op.whole.span, "before `.llvm_version 30900`, this is not stored"));
            }
            return context.configure(setting, op);
        }
        self.require_hsa(op)?;
        let settings = &mut self.kernels[context.configured_kernel(op)?].hsa;
        let plain = op.name.strip_prefix(HSA_PREFIX).and_then(|name| settings::find(RESOURCES, &format!(".{name}")));
        match plain.or(settings::find(hsa::HEADER, op.name)) {
            Some(setting) => settings.parse(setting, context.assembler, op),
            None => op.exactly::<0>().map(|_| hsa::reset_features(settings, &hsa::USUAL_FEATURES)),
        }
    }
}

impl Format for Gallium {
    fn start(&mut self, context: &mut Context) {
        context.start_in(Owner::Main, ".text", Role::Code);
    }

    fn names(&self) -> Vec<&'static str> {
        [RESOURCES, SPILLS, hsa::HEADER].into_iter().flat_map(settings::names).chain(OTHERS).collect()
    }

    fn pseudo_op(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        match op.name {
            ".arch_minor" | ".arch_stepping" => context.architecture(op),
            ".driver_version" | ".get_driver_version" => context.driver_version(op),
            ".llvm_version" => op.word(context.assembler).map(|version| self.llvm_version = version),
            ".get_llvm_version" => op.assign(context.assembler, self.llvm_version),
            ".globaldata" => context.go_to(op, Owner::Main, ".rodata", Role::Data),
            SCRATCH => {
                let section = context.make(SCRATCH, Role::Zeros);
                context.assembler.define(symbol_name(op.rest)?, Value::at(0, Some(section)), false)
            }
            ARGUMENTS | CONFIG | PROGRAM_INFO => open_list(context, op),
            ".arg" | ".entry" => self.add_to_list(context, op),
            CONTROL => self.require_hsa(op).and_then(|()| context.open_control_directive(op)),
            ".kcode" | ".kcodeend" => context.share_code(op),
            _ => self.configure(context, op),
        }
    }

    fn enter_kernel(&mut self, context: &mut Context, index: usize, is_new: bool, _: &PseudoOp) -> Result<(), Problem> {
        if is_new {
            self.kernels.push(Kernel::default());
            if self.llvm_version < HSA_HEADERS {
                context.program.kernels[index].settings.set(".userdatanum", config::USUAL_USER_SGPRS);
            }
        }
        context.enter(Owner::Kernel(index), ".kernel", Role::Settings);
        Ok(())
    }

    fn enter_section(&mut self, context: &mut Context, name: &str, _: &PseudoOp) -> Result<(), Problem> {
        context.enter_shared(name, Role::Data);
        Ok(())
    }

    fn placeholder(&mut self, context: &Context, target: Value) -> Result<u32, &'static str> {
        match context.current() {
            Some(section) if !section.is_code() => Err("the driver fills in addresses only in code"),
            _ if target.section != context.program.find(Owner::Main, SCRATCH) => {
                Err("the driver fills in only the address that `.scratchsym` names")
            }
            _ if target.number != 0 => Err("nothing can be added to the address that `.scratchsym` names"),
            _ => Ok(PLACEHOLDER),
        }
    }

    fn write(&mut self, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
        write::file(self, context, whole)
    }
}
