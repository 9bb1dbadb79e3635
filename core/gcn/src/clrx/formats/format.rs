//! What a format provides, and the list of formats.

use super::program::{Context, Owner, Role};
use super::pseudo_op::PseudoOp;
use super::source::Text;
use crate::clrx::Chip;
use opscope_source::{Module, Problem, Span, Statement, Value};

/// The writing side. A new one is made for each pass.
pub trait Format {
    /// Names the section in which a source starts, with [`Context::start_in`].
    fn start(&mut self, _: &mut Context);

    /// Its own pseudo-ops.
    fn names(&self) -> Vec<&'static str>;

    /// Runs one of them.
    fn pseudo_op(&mut self, _: &mut Context, _: &PseudoOp) -> Result<(), Problem>;

    /// Sees each statement before it runs.
    fn statement(&mut self, _: Statement) {}

    /// Goes to a kernel after `.kernel`. One that `is_new` has no section yet.
    fn enter_kernel(&mut self, _: &mut Context, index: usize, is_new: bool, _: &PseudoOp) -> Result<(), Problem>;

    /// Goes where `.section NAME`, `.text`, `.data` or `.rodata` leads from the current place.
    fn enter_section(&mut self, _: &mut Context, name: &str, _: &PseudoOp) -> Result<(), Problem>;

    /// The word to store in a literal that the loader fills with half of this address, or why it cannot.
    fn placeholder(&mut self, _: &Context, _target: Value) -> Result<u32, &'static str> {
        Err("an address is known only when the code is loaded, and this format has no relocations")
    }

    /// Makes the file. `whole` is where to report what concerns all of it.
    fn write(&mut self, _: &mut Context, whole: Span) -> Result<Vec<u8>, Problem>;
}

/// How much of a file a disassembly turns into settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Configured,
    /// The kernels' headers are, but not the metadata.
    RawMetadata,
    Raw,
}

/// The reading side.
pub trait File {
    /// `None` if the file does not say.
    fn chip(&self) -> Option<Chip>;

    /// Adds its sections, kernels, symbols and relocations.
    fn describe(&self, _: &mut Module);

    /// The forms to try before the raw one.
    fn forms(&self) -> &'static [Form] {
        &[Form::Configured]
    }

    /// Source for all of it, from the line after the format's pseudo-op and `.gpu`.
    fn write_source(&self, _: &mut Text, _: Form);
}

/// `None` means that the bytes are of another format. An error says how they are damaged.
pub type Open = for<'a> fn(&'a [u8]) -> Option<Result<Box<dyn File + 'a>, String>>;

pub struct Kind {
    /// For `--format`, `.format` and `.iffmt`.
    pub name: &'static str,
    pub pseudo_op: &'static str,
    /// For `.get_format`.
    pub id: u8,
    /// What messages call a file of it.
    pub title: &'static str,
    /// The sizes of address that `.32bit` and `.64bit` may ask for.
    pub widths: &'static [u8],
    pub new: fn() -> Box<dyn Format>,
    pub open: Open,
}

pub const RAW: Kind = Kind {
    name: "raw",
    pseudo_op: ".rawcode",
    id: 2,
    title: "raw code",
    widths: &[],
    new: || Box::new(Raw),
    open: |_| None,
};

pub const KINDS: &[Kind] = &[RAW, super::amd::KIND, super::amdcl2::KIND, super::gallium::KIND, super::rocm::KIND];

pub fn find(name: &str) -> Option<&'static Kind> {
    let name = if name.eq_ignore_ascii_case("catalyst") { "amd" } else { name };
    KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name))
}

/// Code with no container.
struct Raw;

impl Format for Raw {
    fn start(&mut self, context: &mut Context) {
        context.start_in(Owner::Main, ".text", Role::Code);
    }

    fn names(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn pseudo_op(&mut self, _: &mut Context, op: &PseudoOp) -> Result<(), Problem> {
        Err(op.error("is not for raw code"))
    }

    fn enter_kernel(&mut self, _: &mut Context, _: usize, _: bool, op: &PseudoOp) -> Result<(), Problem> {
        Err(op.error("needs a format that has kernels, and this is raw code"))
    }

    fn enter_section(&mut self, _: &mut Context, name: &str, op: &PseudoOp) -> Result<(), Problem> {
        op.require(name == ".text", "needs a format with sections: raw code has only `.text`")
    }

    fn write(&mut self, _: &mut Context, _: Span) -> Result<Vec<u8>, Problem> {
        Ok(Vec::new())
    }
}
