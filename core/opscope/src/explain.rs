use crate::{AssembleOptions, DisassembleOptions, Target, hex};
use opscope_family::Selection;
use opscope_model::{Diagnostic, Explanation, Reading, RowKind};

impl Target {
    /// Explains one instruction on its own, at address 0. The bytes are in memory order.
    pub fn explain_bytes(&self, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        self.family.explain(self.mode, bytes)
    }

    /// Explains each instruction in assembly or hex. A reading other than `Auto` says that the text is hex.
    ///
    /// The explanations come with any warnings.
    pub fn explain(
        &self,
        text: &str,
        reading: Reading,
    ) -> Result<(Vec<Explanation>, Vec<Diagnostic>), Vec<Diagnostic>> {
        let disassembly;
        let mut warnings = Vec::new();
        let source = if reading != Reading::Auto || hex::looks_like_hex(text) {
            let options = DisassembleOptions { reading, ..DisassembleOptions::default() };
            disassembly = self.disassemble_text(text, &options).map_err(|error| vec![error])?;
            warnings = disassembly.diagnostics;
            &disassembly.source
        } else if let Ok(explanation) = self.encode(text).and_then(|bytes| self.explain_bytes(&bytes)) {
            return Ok((vec![explanation], warnings));
        } else {
            text
        };
        let assembled = self.run_assembler(source, &AssembleOptions::default());
        if assembled.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(assembled.diagnostics);
        }
        let selections = (0..assembled.rows.len()).map(|index| Selection { assembled: &assembled, index });
        let explanations: Vec<Explanation> = selections
            .filter(|selection| matches!(selection.row().kind, RowKind::Instruction | RowKind::Record))
            .map(|selection| self.family.explain_row(self.mode, selection))
            .collect();
        if explanations.is_empty() {
            warnings.push(Diagnostic::error("there is no whole instruction to explain"));
            return Err(warnings);
        }
        warnings.extend(assembled.diagnostics);
        Ok((explanations, warnings))
    }
}
