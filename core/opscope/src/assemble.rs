use crate::target::{Target, in_apparent_dialect};
use opscope_family::Mode;
use opscope_model::wording::{list, quoted};
use opscope_model::{Assembly, Diagnostic, Row, build};
use opscope_source::{Assembled, Input, Module, NoIncludes, Placed, Resolver};

const PRODUCER: &str = concat!("opscope ", env!("CARGO_PKG_VERSION"));

/// Given the name in an `.include` and the name of the file that has it, gives the included file's own name and
/// its text, or why it cannot.
pub type ReadInclude<'a> = &'a dyn Fn(&str, &str) -> Result<(String, String), String>;

/// Like [`ReadInclude`], but for `.incbin`: it gives the file's bytes.
pub type ReadBinary<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<u8>, String>;

/// Settings for [`Target::assemble`]. Start from the default and set what you need.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct AssembleOptions<'a> {
    /// What diagnostics call the source.
    pub file_name: &'a str,
    /// One of [`TargetInfo::formats`](crate::TargetInfo::formats). By default the source decides, else `raw`.
    pub format: Option<&'a str>,
    /// Replaces opscope's name where a container records its maker.
    pub producer: Option<&'a str>,
    /// Uses a compact encoding wherever the target has one.
    pub compact: bool,
    /// Keeps the reuse flags that a `maxas` source writes, instead of choosing them.
    pub no_reuse: bool,
    /// A cubin. [`Assembly::container`] is then a copy of it with the source's kernels replaced, whatever `format` says.
    pub into: Option<&'a [u8]>,
    /// The kernel of `into` to replace. By default it is the one that the source names, or the only one.
    pub kernel: Option<&'a str>,
    /// Fills in [`Row::tokens`].
    pub tokens: bool,
    /// Leaves [`Assembly::rows`] empty, which saves time and memory where only the bytes matter.
    pub no_rows: bool,
    /// Symbols that are set before the first line.
    pub defines: &'a [(&'a str, i64)],
    /// Without it, `.include` is an error.
    pub read_include: Option<ReadInclude<'a>>,
    /// Without it, `.incbin` is an error.
    pub read_binary: Option<ReadBinary<'a>>,
    pub(crate) recall: Option<&'a opscope_source::Recall>,
    pub(crate) is_hurried: bool,
}

impl Resolver for AssembleOptions<'_> {
    fn read(&self, name: &str, including: &str) -> Result<(String, String), String> {
        self.read_include.map_or_else(|| NoIncludes.read(name, including), |read| read(name, including))
    }

    fn read_bytes(&self, name: &str, including: &str) -> Result<Vec<u8>, String> {
        self.read_binary.map_or_else(|| NoIncludes.read_bytes(name, including), |read| read(name, including))
    }
}

impl Target {
    /// Assembles a source. All problems are reported, and good lines still get their bytes.
    ///
    /// ```
    /// let target = opscope::Target::new("gfx900")?;
    /// let mut options = opscope::AssembleOptions::default();
    /// options.defines = &[("COUNT", 4)];
    /// let assembly = target.assemble("s_mov_b32 s0, COUNT\ns_nop v1\ns_endpgm", &options);
    /// assert_eq!(assembly.code[..4], [0x84, 0x00, 0x80, 0xbe]);
    ///
    /// let places = assembly.diagnostics.iter().filter_map(|error| error.place.as_ref());
    /// assert_eq!(places.map(|place| place.line).collect::<Vec<_>>(), [2]);
    /// # Ok::<(), opscope::Diagnostic>(())
    /// ```
    pub fn assemble(&self, source: &str, options: &AssembleOptions) -> Assembly {
        let mut assembled = self.run_assembler(source, options);
        let container = match assembled.diagnostics.iter_mut().find(|each| each.is_error()) {
            Some(error) => {
                let other = in_apparent_dialect(*self, source).map(|other| other.dialect());
                error.notes.extend(other.map(|dialect| format!("this looks like source in the dialect `{dialect}`")));
                None
            }
            None => self.container(&mut assembled, options),
        };
        let rows = if options.no_rows { Vec::new() } else { assembled.rows };
        let mut assembly = self.flatten(&assembled.module, rows, assembled.diagnostics);
        assembly.container = container;
        assembly
    }

    /// Encodes one instruction on its own, at address 0. The bytes are in memory order.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Diagnostic> {
        let input = Input::plain(text);
        let Assembled { mut module, rows, diagnostics, .. } = self.family.assemble_lone(self.mode, input);
        match (diagnostics.into_iter().find(Diagnostic::is_error), rows.as_slice()) {
            (Some(error), _) => Err(error),
            (None, [only]) => Ok(module.sections.swap_remove(only.section).bytes),
            (None, rows) => Err(Diagnostic::error(format!("expected one instruction, found {}", rows.len()))),
        }
    }

    pub(crate) fn run_assembler(&self, text: &str, options: &AssembleOptions) -> Assembled {
        let (format, producer) = (options.format.unwrap_or(""), options.producer.unwrap_or(PRODUCER));
        let AssembleOptions { file_name: name, tokens: highlight, no_rows, defines, recall, is_hurried, .. } = *options;
        let input =
            Input { name, text, resolver: options, highlight, no_rows, recall, is_hurried, format, producer, defines };
        let mode = Mode { compact: options.compact, no_reuse: options.no_reuse, ..self.mode };
        let mut assembled = self.family.assemble(mode, input);
        assembled.diagnostics.extend(self.disagreement(&self.family.named_targets(text)));
        assembled
    }

    /// The file that the options or the source ask for, if any. Its problems join the diagnostics.
    fn container(&self, assembled: &mut Assembled, options: &AssembleOptions) -> Option<Vec<u8>> {
        let Assembled { module, diagnostics, .. } = assembled;
        let file = match (options.into, options.format.unwrap_or(module.format)) {
            (Some(into), _) => self.family.patch(self.mode, into, module, options.kernel, diagnostics),
            (None, "" | "raw") => return None,
            (None, format) => self.write(module, format, options.producer),
        };
        file.map_err(|error| diagnostics.push(error)).ok()
    }

    pub(crate) fn write(&self, module: &Module, format: &str, producer: Option<&str>) -> Result<Vec<u8>, Diagnostic> {
        if !self.family.formats().contains(&format) {
            let formats = list(&self.info().formats, "or");
            return Err(Diagnostic::error(format!(
                "{} cannot be written as {}, only as {formats}",
                self.name(),
                quoted(format)
            )));
        }
        self.family.write(self.mode, module, format, producer.unwrap_or(PRODUCER))
    }

    /// Joins the sections, code first. Rows keep their order, which is that of the source.
    pub(crate) fn flatten(&self, module: &Module, rows: Vec<Placed>, diagnostics: Vec<Diagnostic>) -> Assembly {
        let (mut code, mut data, starts) = (Vec::new(), Vec::new(), section_starts(module));
        for section in &module.sections {
            if section.is_code { &mut code } else { &mut data }.extend(&section.bytes);
        }
        let shifted = |Placed { section, mut row }: Placed| -> Row {
            row.offset += starts[section];
            row
        };
        build!(Assembly { target: self.name(), code, data, rows: rows.into_iter().map(shifted).collect(), diagnostics })
    }
}

/// Where each section starts once they are joined, code first.
pub(crate) fn section_starts(module: &Module) -> Vec<usize> {
    let code_size: usize = module.sections.iter().filter(|each| each.is_code).map(|each| each.bytes.len()).sum();
    let mut ends = [code_size, 0];
    let start = |section: &opscope_source::Section| {
        let end = &mut ends[usize::from(section.is_code)];
        std::mem::replace(end, *end + section.bytes.len())
    };
    module.sections.iter().map(start).collect()
}
