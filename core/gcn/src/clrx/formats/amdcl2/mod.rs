//! AMD OpenCL 2: an ELF file with each kernel's metadata, around one inner file of code and data. Drivers before
//! 1912.05 have no inner file, and put a stub before each kernel.

mod driver;
mod inner;
mod metadata;
mod read;
mod recover;
mod setup;
mod source;
mod stub;
mod write;

use super::format::{Format, Kind};
use super::hsa::{self, CONTROL};
use super::opencl::argument::Argument;
use super::opencl::outer::{RODATA, TEXT};
use super::opencl::{GROUP_SIZE, METADATA};
use super::program::{CONFIG, Context, Owner, Role};
use super::pseudo_op::{PseudoOp, name};
use super::registers::RESOURCES;
use super::settings::{self, Setting, Settings, Shape, setting};
use super::symbol_order::{self, Mentions};
use driver::INNER_FILE;
use opscope_source::{Problem, Span, Statement, Value};

pub const KIND: Kind = Kind {
    name: "amdcl2",
    pseudo_op: ".amdcl2",
    id: 3,
    title: "an AMD OpenCL 2 binary",
    widths: &[32, 64],
    new: || Box::<OpenCl2>::default(),
    open: read::open,
};

/// The sections of global data in the order of the inner file: the name in a source, the pseudo-op, and the name there.
const DATA: [(&str, &str, &str); 3] = [
    (".data", ".rwdata", ".hsadata_global_agent"),
    (".bss", ".bssdata", ".hsabss_global_agent"),
    (RODATA, ".globaldata", ".hsadata_readonly_agent"),
];
const ZEROS: usize = 1;
const CONSTANTS: usize = 2;
const SAMPLER_INIT: &str = ".samplerinit";
const SETUP: &str = ".setup";
const STUB: &str = ".stub";
const ISA_METADATA: &str = ".isametadata";
/// What the loader replaces with half of an address.
const PLACEHOLDER: u32 = 0x5555_5555;
/// Far more than a driver takes.
const MOST_SAMPLERS: i128 = 1 << 16;

/// Settings of both kinds of configuration, beside [`RESOURCES`].
const COMMON: &[Setting] = &[
    GROUP_SIZE,
    setting(".work_group_size_hint", Shape::Sizes, &[]),
    setting(".gdssize", Shape::AtMost(0x10000), &[]),
];
/// Settings that `.hsaconfig` has other names for.
const PLAIN: &[Setting] = &[
    setting(".useargs", Shape::Flag, &[]),
    setting(".usesetup", Shape::Flag, &[]),
    setting(".useenqueue", Shape::Flag, &[]),
    setting(".usegeneric", Shape::Flag, &[]),
];

#[rustfmt::skip]
const OTHERS: [&str; 28] = [
    ".acl_version", ".compile_options", ".arch_minor", ".arch_stepping", ".driver_version", ".get_driver_version",
    ".hsalayout", ".inner", ".globaldata", ".rwdata", ".bssdata", ".bss", SAMPLER_INIT, ".sampler", ".samplerreloc",
    CONFIG, ".hsaconfig", CONTROL, METADATA, ISA_METADATA, SETUP, STUB, ".arg", ".setupargs", ".vectypehint",
    ".default_hsa_features", ".kcode", ".kcodeend",
];

#[derive(Clone, Default)]
struct Config {
    is_hsa: bool,
    settings: Settings,
    arguments: Vec<Argument>,
    samplers: Vec<u64>,
    vector_type: String,
}

#[derive(Default)]
struct OpenCl2 {
    compile_options: Vec<u8>,
    acl_version: Vec<u8>,
    /// Whether the kernels share one section of code.
    is_shared: bool,
    samplers: Option<Vec<u64>>,
    /// For each sampler, its place among the constants.
    sampler_offsets: Vec<u64>,
    /// For each kernel. Their settings are in the program's kernels until the file is written.
    configs: Vec<Config>,
    mentions: Mentions,
    /// The text of the current statement, and for each of the program's relocations the label that it names.
    statement: String,
    relocated: Vec<String>,
}

fn require_inner_file(context: &Context, op: &PseudoOp) -> Result<(), Problem> {
    op.require(context.program.platform.driver_version >= INNER_FILE, "needs a `.driver_version` of 191205 or later")
}

fn enter_data(context: &mut Context, index: usize, op: &PseudoOp) -> Result<(), Problem> {
    require_inner_file(context, op)?;
    context.enter(Owner::Inner, DATA[index].0, if index == ZEROS { Role::Zeros } else { Role::Loaded });
    Ok(())
}

fn open_raw(context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
    let is_current = matches!(op.name, METADATA | SETUP) || context.program.platform.driver_version < INNER_FILE;
    op.require(is_current, "is only for a `.driver_version` before 191205")?;
    op.exactly::<0>().and_then(|_| context.open_raw(op, op.name))
}

impl OpenCl2 {
    fn open_config(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let (index, is_hsa) = (context.kernel(op)?, op.name != CONFIG);
        let has_one = context.is_configured(index) || context.program.find(Owner::Kernel(index), CONTROL).is_some();
        let other = if is_hsa { "cannot be mixed with `.config`" } else { "cannot be mixed with an HSA configuration" };
        op.require(!has_one || self.configs[index].is_hsa == is_hsa, other)?;
        self.configs[index].is_hsa = is_hsa;
        if op.name == CONTROL {
            return context.open_control_directive(op);
        }
        context.open_config(op, |name| name != CONTROL).map(drop)
    }

    fn configure(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        let (index, is_64) = (context.configured_kernel(op)?, context.program.platform.is_64);
        let (config, settings) = (&mut self.configs[index], &mut context.program.kernels[index].settings);
        match op.name {
            ".arg" => Argument::parse(&mut config.arguments, context.assembler, op, true)?,
            ".setupargs" => {
                op.require(config.arguments.is_empty(), "must come before every `.arg`")?;
                config.arguments = op.exactly::<0>().map(|_| metadata::setup_arguments(is_64))?;
            }
            ".vectypehint" => config.vector_type = name(op.rest, "a type")?.to_owned(),
            ".default_hsa_features" if config.is_hsa => {
                let usual =
                    [".use_private_segment_buffer", ".use_kernarg_segment_ptr", ".private_elem_size", ".use_ptr64"];
                op.exactly::<0>().map(|_| hsa::reset_features(settings, &usual[..3 + usize::from(is_64)]))?;
            }
            _ => {
                let own = if config.is_hsa { hsa::HEADER } else { PLAIN };
                let setting = [own, COMMON, RESOURCES].into_iter().find_map(|table| settings::find(table, op.name));
                let home =
                    if config.is_hsa { "belongs in `.config`, not `.hsaconfig`" } else { "belongs in `.hsaconfig`" };
                let setting =
                    setting.filter(|_| config.is_hsa || op.name != ".userdatanum").ok_or_else(|| op.error(home))?;
                settings.parse(setting, context.assembler, op)?;
                if op.name == ".gdssize" && config.is_hsa {
                    settings.set(".gds_segment_size", settings.number(".gdssize"));
                }
            }
        }
        Ok(())
    }

    fn sampler(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        require_inner_file(context, op)?;
        let has_section = context.program.find(Owner::Inner, SAMPLER_INIT).is_some();
        match (op.name, context.program.owner) {
            (SAMPLER_INIT, _) => {
                op.require(self.samplers.is_none(), "cannot be mixed with `.sampler` outside kernels")?;
                context.go_to(op, Owner::Inner, SAMPLER_INIT, Role::Data)?;
            }
            (".sampler", Owner::Kernel(_)) => {
                self.configs[context.configured_kernel(op)?]
                    .samplers
                    .extend(op.words(context.assembler, 0..=usize::MAX)?);
            }
            (".sampler", _) => {
                op.require(!has_section, "cannot be mixed with `.samplerinit`")?;
                self.samplers.get_or_insert_default().extend(op.words(context.assembler, 0..=usize::MAX)?);
            }
            (_, Owner::Kernel(_)) => return Err(op.error("belongs outside kernels: put it after `.main` or `.inner`")),
            _ => {
                let [place, id] = op.exactly()?;
                let (offset, id) =
                    (context.assembler.value(place)?, context.assembler.number(id, 0..=MOST_SAMPLERS)? as usize);
                if offset.section.is_some() && offset.section != context.program.find(Owner::Inner, RODATA) {
                    return Err(Problem::error(
                        place.span,
                        "a sampler's place is a number, or a label in `.globaldata`",
                    ));
                }
                self.sampler_offsets.resize(self.sampler_offsets.len().max(id + 1), 0);
                self.sampler_offsets[id] = offset.number as u64;
            }
        }
        Ok(())
    }

    fn share_code(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        require_inner_file(context, op)?;
        op.require(context.program.kernels.is_empty(), "must come before every `.kernel`")?;
        op.exactly::<0>().map(|_| self.is_shared = true)
    }
}

impl Format for OpenCl2 {
    fn start(&mut self, context: &mut Context) {
        context.start_in(Owner::Inner, RODATA, Role::Loaded);
    }

    fn names(&self) -> Vec<&'static str> {
        [RESOURCES, COMMON, PLAIN, hsa::HEADER].into_iter().flat_map(settings::names).chain(OTHERS).collect()
    }

    fn statement(&mut self, statement: Statement) {
        self.mentions.note(statement.text);
        statement.text.clone_into(&mut self.statement);
    }

    fn pseudo_op(&mut self, context: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        if let Some(index) = DATA.iter().position(|names| [names.0, names.1].contains(&op.name)) {
            return context.open_section(op, &mut |context, _| enter_data(context, index, op));
        }
        match op.name {
            ".acl_version" => op.string().map(|text| self.acl_version = text),
            ".compile_options" => op.string().map(|text| self.compile_options = text),
            ".arch_minor" | ".arch_stepping" => context.architecture(op),
            ".driver_version" | ".get_driver_version" => context.driver_version(op),
            ".hsalayout" => self.share_code(context, op),
            ".inner" => op.exactly::<0>().map(|_| context.resume(Owner::Inner)),
            SAMPLER_INIT | ".sampler" | ".samplerreloc" => self.sampler(context, op),
            CONFIG | ".hsaconfig" | CONTROL => self.open_config(context, op),
            METADATA | ISA_METADATA | SETUP | STUB => open_raw(context, op),
            ".kcode" | ".kcodeend" => {
                op.require(self.is_shared, "needs `.hsalayout`").and_then(|()| context.share_code(op))
            }
            _ => self.configure(context, op),
        }
    }

    fn enter_kernel(&mut self, context: &mut Context, index: usize, is_new: bool, _: &PseudoOp) -> Result<(), Problem> {
        if is_new {
            let (name, role) = if self.is_shared { (".kernel", Role::Settings) } else { (TEXT, Role::Code) };
            self.configs.push(Config::default());
            context.enter(Owner::Kernel(index), name, role);
        }
        context.resume(Owner::Kernel(index));
        Ok(())
    }

    fn enter_section(&mut self, context: &mut Context, name: &str, op: &PseudoOp) -> Result<(), Problem> {
        match (context.program.owner, DATA.iter().position(|names| names.0 == name)) {
            (_, Some(index)) => enter_data(context, index, op)?,
            _ if name == TEXT && self.is_shared => context.enter(Owner::Inner, TEXT, Role::Code),
            (owner @ Owner::Kernel(_), _) if name == TEXT => context.enter(owner, TEXT, Role::Code),
            (Owner::Main, _) => context.enter(Owner::Main, name, Role::Extra),
            (owner, _) => {
                require_inner_file(context, op)?;
                // A kernel that makes an inner section stays the current one, but not one that returns to it.
                let is_new = context.program.find_extra(Owner::Inner, name).is_none();
                context.visit(if is_new { owner } else { Owner::Inner }, Owner::Inner, name, Role::Extra);
            }
        }
        Ok(())
    }

    fn placeholder(&mut self, context: &Context, target: Value) -> Result<u32, &'static str> {
        let is_data = DATA.iter().any(|names| target.section == context.program.find(Owner::Inner, names.0));
        match context.current() {
            Some(section) if !section.is_code() => Err("the loader fills in addresses only in a kernel's code"),
            _ if is_data => {
                let is_there =
                    |word: &&str| context.assembler.evaluate(word, 0).is_ok_and(|it| it.0.section == target.section);
                self.relocated.push(symbol_order::words(&self.statement).find(is_there).unwrap_or("").to_owned());
                Ok(PLACEHOLDER)
            }
            _ => Err("the loader fills in only addresses in `.globaldata`, `.rwdata` and `.bssdata`"),
        }
    }

    fn write(&mut self, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
        write::file(self, context, whole)
    }
}
