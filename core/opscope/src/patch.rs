//! Puts assembled code into a container that already exists.

use crate::{AssembleOptions, Target};
use opscope_model::Diagnostic;
use opscope_source::Assembled;

impl Target {
    /// A copy of [`AssembleOptions::into`] with the source's kernels replaced. Problems join the diagnostics.
    pub(crate) fn patch(&self, assembled: &mut Assembled, options: &AssembleOptions) -> Option<Vec<u8>> {
        let Assembled { module, diagnostics, .. } = assembled;
        let container = options.into.filter(|_| !diagnostics.iter().any(Diagnostic::is_error))?;
        let patched = self.family.patch(self.mode, container, module, options.kernel, diagnostics);
        patched.map_err(|error| diagnostics.push(error)).ok()
    }
}
