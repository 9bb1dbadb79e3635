use crate::hex::{self, Hex};
use crate::{Target, families};
use opscope_family::Family;
use opscope_model::wording::{count, quoted};
use opscope_model::{ContainerInfo, Diagnostic, Disassembly, ELF_MAGIC, Reading, UNKNOWN_ELF, Window, build, limits};
use opscope_source::{Clean, Module};
use std::collections::BTreeSet;

/// Settings for [`Target::disassemble`]. Start from the default and set what you need.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DisassembleOptions<'a> {
    /// What diagnostics call the input.
    pub file_name: &'a str,
    /// Whether to detect what the input is, or to take it as raw code, hex bytes or hex words.
    pub reading: Reading,
    /// One kernel of a container or a listing. By default, all of its code.
    pub kernel: Option<&'a str>,
    /// The part of raw code or of a hex dump to read.
    pub window: Window,
    /// Puts each instruction's address and hex in a comment.
    pub annotate: bool,
}

/// Lists a container's target, kernels, sections and symbols.
///
/// ```
/// let mut options = opscope::AssembleOptions::default();
/// options.format = Some("cubin");
/// let assembly = opscope::Target::new("sm_10")?.assemble(".entry idle\n{\nnop.end\n}", &options);
/// let info = opscope::inspect(&assembly.container.unwrap_or_default())?;
/// assert_eq!(info.kernels[0].name, "idle");
/// # Ok::<(), opscope::Diagnostic>(())
/// ```
pub fn inspect(container: &[u8]) -> Result<ContainerInfo, Diagnostic> {
    let cause =
        if container.starts_with(ELF_MAGIC) { UNKNOWN_ELF } else { "this is not a container that opscope reads" };
    Ok(open(container)?.ok_or(Diagnostic::error(cause))?.1.info())
}

pub(crate) fn open(bytes: &[u8]) -> Result<Option<(&'static dyn Family, Module)>, Diagnostic> {
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Diagnostic::error(limits::INPUT_TOO_LARGE));
    }
    families().iter().find_map(|&family| Some(family.open(bytes)?.map(|module| (family, module)))).transpose()
}

impl Target {
    /// Disassembles a container or raw code, to source that assembles to the same bytes.
    ///
    /// ```
    /// let target = opscope::Target::new("gfx900")?;
    /// let code = [0x00, 0x00, 0x81, 0xbf];
    /// let source = target.disassemble(&code, &Default::default())?.source;
    /// assert!(source.contains("s_endpgm"));
    /// assert_eq!(target.assemble(&source, &Default::default()).code, code);
    /// # Ok::<(), opscope::Diagnostic>(())
    /// ```
    pub fn disassemble(&self, bytes: &[u8], options: &DisassembleOptions) -> Result<Disassembly, Diagnostic> {
        match if options.reading == Reading::Raw { None } else { open(bytes)? } {
            Some((family, module)) if self.is_of(family) => self.disassemble_module(&module, options),
            Some((_, module)) => {
                let (format, target) = (module.format, module.target.unwrap_or_default());
                let is_own = Target::new(&target).is_ok_and(|named| named.is_of(self.family));
                let cause = if is_own {
                    "opscope does not read this kind of file for it".to_owned()
                } else {
                    format!("cannot be read as {}", self.name())
                };
                Err(Diagnostic::error(format!("this {format} is for {target}, and {cause}")))
            }
            None if options.reading != Reading::Raw && bytes.starts_with(ELF_MAGIC) => {
                Err(Diagnostic::error(UNKNOWN_ELF))
            }
            None => self.disassemble_code(bytes, "raw code", options),
        }
    }

    /// Disassembles text: hex in any common form, a vendor's listing, or a container that is text.
    ///
    /// ```
    /// let disassembly = opscope::Target::new("gfx900")?.disassemble_text("0xbf810000", &Default::default())?;
    /// assert!(disassembly.source.contains("s_endpgm"));
    /// # Ok::<(), opscope::Diagnostic>(())
    /// ```
    pub fn disassemble_text(&self, text: &str, options: &DisassembleOptions) -> Result<Disassembly, Diagnostic> {
        if open(text.as_bytes())?.is_some() {
            return self.disassemble(text.as_bytes(), &DisassembleOptions { reading: Reading::Auto, ..*options });
        }
        if let Some(module) = self.family.read_listing(self.mode, &Clean::new(text).text) {
            return self.disassemble_module(&module?, options);
        }
        self.disassemble_hex(&hex::read(text, options.file_name, options.reading, false)?, options)
    }

    /// Decodes one instruction on its own, at address 0, as the vendor's tool prints it.
    pub fn decode(&self, bytes: &[u8]) -> Result<String, Diagnostic> {
        self.family.decode(self.mode, bytes)
    }

    pub(crate) fn disassemble_hex(&self, hex: &Hex, options: &DisassembleOptions) -> Result<Disassembly, Diagnostic> {
        let mut disassembly = self.disassemble_code(&hex.bytes, &hex.description, options)?;
        disassembly.diagnostics.splice(0..0, hex.warnings.iter().cloned());
        Ok(disassembly)
    }

    fn disassemble_code(
        &self,
        bytes: &[u8],
        detected: &str,
        options: &DisassembleOptions,
    ) -> Result<Disassembly, Diagnostic> {
        if options.kernel.is_some() {
            return Err(Diagnostic::error(format!("the input is {detected}, which has no kernels to choose from")));
        }
        let code = cut(bytes, options.window)?;
        let detected = format!("{detected}, {}", count(code.len(), "byte"));
        let mut disassembly =
            self.write_source(&Module::bare(code.to_vec(), options.window.base), None, detected, options)?;
        let found = (code.len() == bytes.len()).then(|| self.family.find_code(self.mode, bytes)).flatten();
        disassembly.wrapping = found.map(|(wrapping, window)| (wrapping.to_owned(), window));
        Ok(disassembly)
    }

    fn disassemble_module(&self, module: &Module, options: &DisassembleOptions) -> Result<Disassembly, Diagnostic> {
        if options.window != Window::default() {
            let message =
                format!("this {} says where its code is, so an offset, length or base does not apply", module.format);
            return Err(Diagnostic::error(message));
        }
        // Another level of the family may read it, with a warning; a GPU that opscope does not know may not.
        module.target.as_deref().map(Target::new).transpose()?;
        let find = |name: &str| {
            let missing = |notes| {
                Diagnostic::error(format!("this {} has no kernel {}", module.format, quoted(name))).with_notes(notes)
            };
            module.find_kernel(name).map_err(missing)
        };
        let kernel = options.kernel.map(find).transpose()?;
        let detected = match module.kernels.len() {
            0 => format!("{} {}", article(module.format), module.format),
            kernels => format!("{} {} with {}", article(module.format), module.format, count(kernels, "kernel")),
        };
        self.write_source(module, kernel, detected, options)
    }

    fn write_source(
        &self,
        module: &Module,
        kernel: Option<usize>,
        detected: String,
        options: &DisassembleOptions,
    ) -> Result<Disassembly, Diagnostic> {
        let mut listing = self.family.disassemble(self.mode, module, kernel, options.annotate);
        if let Some(error) = listing.diagnostics.iter().find(|each| each.is_error()) {
            return Err(error.clone());
        }
        listing.diagnostics.extend(self.disagreement(module.target.as_slice()));
        listing.diagnostics.extend(unusable_name(module).filter(|_| kernel.is_none()));
        Ok(build!(Disassembly {
            target: self.name(),
            source: listing.source,
            detected,
            diagnostics: listing.diagnostics
        }))
    }
}

fn article(noun: &str) -> &'static str {
    if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }
}

/// Why source cannot declare the kernels under the names that they have.
fn unusable_name(module: &Module) -> Option<Diagnostic> {
    let mut names = BTreeSet::new();
    let kernel = module.kernels.iter().find(|kernel| kernel.name.is_empty() || !names.insert(&kernel.name))?;
    Some(Diagnostic::warning(match kernel.name.as_str() {
        "" => "a kernel has no name: give it one before assembling".to_owned(),
        name => format!("two kernels are called {}: rename one before assembling", quoted(name)),
    }))
}

fn cut(bytes: &[u8], window: Window) -> Result<&[u8], Diagnostic> {
    let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    let past_end = |what: &str, number: u64, left: usize| {
        Diagnostic::error(format!("the {what} {number:#x} goes past the end: the most is {left:#x}"))
    };
    if window.base > i64::MAX as u64 {
        return Err(Diagnostic::error(format!("the base address is over {:#x}", i64::MAX)));
    }
    let rest = bytes.get(size(window.offset)..).ok_or_else(|| past_end("offset", window.offset, bytes.len()))?;
    window
        .length
        .map_or(Ok(rest), |length| rest.get(..size(length)).ok_or_else(|| past_end("length", length, rest.len())))
}
