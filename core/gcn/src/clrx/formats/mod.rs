//! CLRX's output formats. Each is a [`format::Format`] that writes and a [`format::File`] that reads.
#![allow(dead_code, unused_imports)]

mod amd;
mod amdcl2;
mod elf;
mod format;
mod hsa;
mod opencl;
mod program;
mod pseudo_op;
mod registers;
mod sections;
mod settings;
mod shared_code;
mod source;
mod state;

pub use registers::{FLAT_SCRATCH, Registers, VCC, XNACK_MASK};
pub use state::Formats;

use super::Chip;
use format::{Form, KINDS};
use opscope_family::Listing;
use opscope_model::Diagnostic;
use opscope_source::{Input, Module};
use source::Text;

pub const NAMES: [&str; 4] = ["amd", "amdcl2", "gallium", "rocm"];

/// The file that assembling left in the module.
pub fn write(module: &Module, format: &str) -> Result<Vec<u8>, Diagnostic> {
    let missing = || Diagnostic::error(format!("this source is not for `{format}`: start it with `.{format}`"));
    (module.format == format).then(|| module.file.clone()).ok_or_else(missing)
}

pub fn open(bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
    let (kind, file) = KINDS.iter().find_map(|kind| Some((kind, (kind.open)(bytes)?)))?;
    Some(match file {
        Ok(file) => Ok(Module { format: kind.name, file: bytes.to_vec(), ..file.module() }),
        Err(cause) => Err(Diagnostic::error(format!("cannot read this as {}: {cause}", kind.title))),
    })
}

/// Source for a whole container, in the most readable form that gives the same file.
pub fn disassemble(chip: Chip, module: &Module, annotate: bool) -> Option<Listing> {
    let kind = format::find(module.format)?;
    let file = (kind.open)(&module.file)?.ok()?;
    let listing = |form: Form| {
        let mut text = Text::new(chip, annotate);
        text.line(0, &format!("{}\n.gpu {}", kind.pseudo_op, chip.name()));
        file.write_source(&mut text, form);
        text.finish()
    };
    let is_exact = |listing: &Listing| {
        let again = super::assemble(chip, Input::plain(&listing.source));
        again.module.file == module.file && !again.diagnostics.iter().any(Diagnostic::is_error)
    };
    let exact = [Form::Configured, Form::Raw].into_iter().map(listing).find(is_exact);
    Some(exact.unwrap_or_else(|| {
        let mut listing = listing(Form::Raw);
        listing.diagnostics.push(Diagnostic::warning("this source does not assemble to the same file"));
        listing
    }))
}
