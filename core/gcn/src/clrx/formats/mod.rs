//! CLRX's output formats. Each is a [`format::Format`] that writes and a [`format::File`] that reads.

mod amd;
mod amdcl2;
mod format;
mod gallium;
mod hsa;
mod opencl;
mod program;
mod pseudo_op;
mod registers;
mod rocm;
mod sections;
mod settings;
mod shared_code;
mod source;
mod state;
mod symbol_order;

pub use registers::{FLAT_SCRATCH, Registers, VCC, XNACK_MASK};
pub use state::Formats;

use super::Chip;
use format::{Form, KINDS};
use opscope_family::Listing;
use opscope_model::Diagnostic;
use opscope_source::{Assembled, Input, Module};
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
        Ok(file) => {
            let target = file.chip().map(Chip::target_name);
            let mut module = Module { format: kind.name, target, file: bytes.to_vec(), ..Module::default() };
            file.describe(&mut module);
            Ok(module)
        }
        Err(cause) => Err(Diagnostic::error(format!("cannot read this as {}: {cause}", kind.title))),
    })
}

/// Says how the file that a source gives, if it gives one, departs from the `original`.
fn departure(original: &Module, again: &Assembled) -> Diagnostic {
    if let Some(error) = again.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Diagnostic::warning(format!("CLRX's language cannot describe this file: {}", error.message));
    }
    let at = original.file.iter().zip(&again.module.file).take_while(|(one, other)| one == other).count();
    let notes = [
        "assembling lays a file out as clrxasm does, and CLRX's language has no words for another order of sections, \
        or for further symbols"
            .to_owned(),
    ];
    Diagnostic::warning(format!("this source gives a file that differs from this one at byte {at:#x}"))
        .with_notes(notes)
}

/// Source for a whole container: with configurations, unless raw sections come closer to the file.
pub fn disassemble(chip: Chip, module: &Module, annotate: bool) -> Option<Listing> {
    let kind = format::find(module.format)?;
    let file = (kind.open)(&module.file)?.ok()?;
    let attempt = |form: Form| {
        let mut text = Text::new(chip, annotate);
        text.line(0, &format!("{}\n.gpu {}", kind.pseudo_op, chip.name()));
        file.write_source(&mut text, form);
        let mut listing = text.finish();
        let again = super::assemble(chip, Input::plain(&listing.source));
        let is_clean = !again.diagnostics.iter().any(Diagnostic::is_error);
        listing.diagnostics.extend((!is_clean || again.module.file != module.file).then(|| departure(module, &again)));
        (listing, is_clean.then_some(again.module.file))
    };
    let mut attempts = Vec::new();
    for form in file.forms().iter().chain([&Form::Raw]) {
        let (listing, made) = attempt(*form);
        if made.as_ref() == Some(&module.file) {
            return Some(listing);
        }
        attempts.push((listing, made));
    }
    // No form is exact. Take the first that keeps all that the raw one does.
    let raw = attempts.last()?.1.clone();
    attempts.into_iter().find(|(_, made)| raw.is_none() || *made == raw).map(|(listing, _)| listing)
}
