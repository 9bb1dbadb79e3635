use crate::{AssembleOptions, DisassembleOptions, Target, hex};
use opscope_family::{Level, Mode, Selection};
use opscope_model::{Diagnostic, Elsewhere, Explanation, Reading, RowKind, build};

impl Target {
    /// Explains one instruction on its own, at address 0. The bytes are in memory order.
    pub fn explain_bytes(&self, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        self.family.explain(self.mode, bytes)
    }

    /// The family's ISA levels, with this target's dialect.
    pub(crate) fn levels(&self) -> impl Iterator<Item = Target> {
        let Target { family, mode } = *self;
        let level = move |level: &Level| {
            family
                .find_target(level.name)?
                .ok()
                .map(|found| Target { family, mode: Mode { dialect: mode.dialect, ..found } })
        };
        family.levels().iter().filter_map(level)
    }

    /// Adds what the same bytes are on the other levels, since the wrong generation often decodes plausibly.
    pub(crate) fn with_elsewhere(&self, mut explanation: Explanation) -> Explanation {
        let bytes = explanation.bytes();
        let Ok(here) = self.decode(&bytes) else { return explanation };
        for other in self.levels().filter(|other| other.mode.level != self.mode.level) {
            let Some(text) = other.decode(&bytes).ok().filter(|text| *text != here) else { continue };
            match explanation.elsewhere.iter_mut().find(|known| known.text == text) {
                Some(known) => known.targets.push(other.name()),
                None => explanation.elsewhere.push(build!(Elsewhere { targets: vec![other.name()], text })),
            }
        }
        explanation
    }

    /// Explains each instruction in assembly or hex. A reading other than `Auto` says that the text is hex.
    ///
    /// The explanations come with any warnings.
    ///
    /// ```
    /// let target = opscope::Target::new("gfx900")?;
    /// let (explanations, _warnings) = target.explain("0xbf810000", opscope::Reading::Auto).unwrap_or_default();
    /// assert_eq!(explanations[0].text, "s_endpgm");
    /// for field in &explanations[0].fields {
    ///     println!("{} in bits {}: {}", field.name, field.bit_list(), field.doc);
    /// }
    /// # Ok::<(), opscope::Diagnostic>(())
    /// ```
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
            return Ok((vec![self.with_elsewhere(explanation)], warnings));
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
            .map(|selection| self.with_elsewhere(self.family.explain_row(self.mode, selection)))
            .collect();
        if explanations.is_empty() {
            warnings.push(Diagnostic::error("there is no whole instruction to explain"));
            return Err(warnings);
        }
        warnings.extend(assembled.diagnostics);
        Ok((explanations, warnings))
    }
}
