//! Files that the page opens, includes and downloads.

use super::Current;
use crate::disassemble::open;
use crate::{AssembleOptions, DisassembleOptions, Target, families};
use opscope_family::Mode;
use opscope_model::link::Link;
use opscope_model::playground::Opened;
use opscope_model::{ContainerInfo, Diagnostic, build, decode_text, emit};
use std::cell::RefCell;

/// A link's files as includes.
pub(super) struct Includes<'a> {
    link: &'a Link,
    missing: RefCell<Vec<String>>,
}

impl<'a> Includes<'a> {
    pub fn new(link: &'a Link) -> Self {
        Includes { link, missing: RefCell::default() }
    }

    /// A browser does not tell a file's folder, so its own name is enough.
    fn read(&self, name: &str) -> Result<&'a [u8], String> {
        let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
        self.link.file(name).or_else(|| self.link.file(bare)).ok_or_else(|| {
            let mut missing = self.missing.borrow_mut();
            if !missing.iter().any(|each| each == bare) {
                missing.push(bare.to_owned());
            }
            "the page has no file of this name".to_owned()
        })
    }

    pub fn with_options<T>(&self, target: Target, assemble: impl FnOnce(AssembleOptions) -> T) -> T {
        let read_include = |name: &str, _: &str| Ok((name.to_owned(), decode_text(self.read(name)?)));
        let read_binary = |name: &str, _: &str| self.read(name).map(<[u8]>::to_vec);
        let Mode { compact, no_reuse, .. } = target.mode;
        assemble(build!(AssembleOptions {
            compact,
            no_reuse,
            read_include: Some(&read_include),
            read_binary: Some(&read_binary)
        }))
    }

    pub fn missing(self) -> Vec<String> {
        self.missing.into_inner()
    }
}

impl Current<'_> {
    fn opened(&self) -> Option<&[u8]> {
        self.link.file(self.link.container.as_deref()?)
    }

    /// The container that the text came from, or else the one that it makes.
    pub(super) fn container(&self) -> Option<ContainerInfo> {
        if let Some(opened) = self.opened() {
            return crate::inspect(opened).ok();
        }
        let (formats, module) = (self.target.family.formats(), &self.assembled.module);
        let asked = formats.iter().find(|format| **format == module.format);
        let format = asked.or(formats.first().filter(|_| !module.kernels.is_empty())).filter(|_| !self.has_errors())?;
        crate::inspect(&self.target.write(module, format, None).ok()?).ok()
    }

    fn has_errors(&self) -> bool {
        self.assembled.diagnostics.iter().any(Diagnostic::is_error)
    }

    #[inline(never)]
    pub(super) fn file(&self, format: &str) -> Result<Vec<u8>, String> {
        let target = self.target;
        match format {
            _ if let Some(file) = self.files.iter().find(|file| file.name == format) => Ok(file.text.clone().into()),
            _ if self.has_errors() => Err("Fix the errors first.".to_owned()),
            "raw" => Ok(target.flatten(&self.assembled.module, Vec::new(), Vec::new()).code),
            "txt" => {
                let assembly = target.flatten(&self.assembled.module, self.assembled.rows.clone(), Vec::new());
                Ok(emit::listing(&assembly, self.source(), target.family.word_size()).into())
            }
            _ => Includes::new(self.link).with_options(target, |options| {
                // A container that cannot be written whole gets the kernel put back into it.
                let into = self.opened().filter(|_| !target.family.formats().contains(&format));
                let kernel = into.and(self.link.kernel.as_deref());
                let options = AssembleOptions { format: Some(format), into, kernel, ..options };
                let assembly = target.assemble(self.source(), &options);
                let error = assembly.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
                assembly.container.ok_or_else(|| error.map(Diagnostic::to_string).unwrap_or_default())
            }),
        }
    }
}

/// A container opens as source. `chosen` is the target for one that names none.
#[inline(never)]
pub fn open_file(chosen: &str, bytes: &[u8], kernel: Option<String>) -> Result<Option<Opened>, Diagnostic> {
    let chosen = Target::new(chosen).ok();
    let of_family = |family: &'static dyn opscope_family::Family| {
        chosen.filter(|target| target.is_of(family)).unwrap_or(Target { family, mode: Mode::default() })
    };
    let opened = |target: Target, text: String, kernel, is_container| {
        let dialect = target.family.dialect_of(&text).map(str::to_owned);
        Opened { target: target.name(), dialect, text, kernel, is_container }
    };
    let Some((family, module)) = open(bytes)? else {
        let Ok(text) = str::from_utf8(bytes) else { return Ok(None) };
        let by_dialect = || families().iter().find(|family| family.dialect_of(text).is_some()).copied().map(of_family);
        let target = Target::named_in(bytes).ok().flatten().or_else(by_dialect);
        return Ok(target.map(|target| opened(target, text.to_owned(), None, false)));
    };
    let target = module.target.as_deref().map_or(Ok(of_family(family)), Target::new)?;
    // Where the container can be written again, all of it is shown, so that a download loses nothing.
    let first = module.kernels.first().filter(|_| !family.formats().contains(&module.format));
    let kernel = kernel.or_else(|| first.map(|kernel| kernel.name.clone()));
    let options = DisassembleOptions { kernel: kernel.as_deref(), ..Default::default() };
    let text = target.disassemble(bytes, &options)?.source;
    Ok(Some(opened(target, text, kernel, true)))
}
