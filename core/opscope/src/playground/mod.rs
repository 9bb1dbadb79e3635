//! What the page's workers run. This is not part of the stable API.
//!
//! What a first view does not need is `#[inline(never)]`, so that the build can send it later.

mod building;
mod editing;
mod files;
#[cfg(feature = "compilers")]
mod kernel;
mod navigation;
mod samples;
mod study;
mod words;

use crate::hex::{self, Hex};
pub use crate::target::in_apparent_dialect;
use crate::{FAMILIES, ONLY_FAMILY, Target};
pub use files::open_file;
use opscope_family::Selection;
use opscope_model::compile::GeneratedFile;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response, Survey};
use opscope_model::{Diagnostic, Explanation, Language, Reading, RowKind};
use opscope_source::{Assembled, Recall};
use std::cell::OnceCell;

/// This much of a text is enough to tell hex from assembly.
const SAMPLE_BYTES: usize = 8000;

/// Answers requests, and keeps the last build for those that refer to its rows.
#[derive(Default)]
pub struct Session {
    link: Link,
    built: Option<Built>,
    recall: Recall,
}

struct Built {
    target: Target,
    /// The text that was assembled, if that is not the link's.
    generated: Option<String>,
    hex: Option<Hex>,
    /// What builds and binds a kernel's C++.
    files: Vec<GeneratedFile>,
    /// Whether it follows a keystroke.
    is_hurried: bool,
    assembled: Assembled,
    /// Without branches, and with the timing of every row.
    survey: OnceCell<Survey>,
}

/// A build with the link that it is of.
#[derive(Clone, Copy)]
struct Current<'a> {
    link: &'a Link,
    built: &'a Built,
}

impl std::ops::Deref for Current<'_> {
    type Target = Built;

    fn deref(&self) -> &Built {
        self.built
    }
}

/// What a text looks like.
pub fn language_of(text: &str) -> Language {
    #[cfg(feature = "compilers")]
    if let Some(language) = crate::kernel_language(text) {
        return if language == crate::KernelLanguage::Flint { Language::Flint } else { Language::Python };
    }
    if hex::looks_like_hex(&text[..text.floor_char_boundary(SAMPLE_BYTES)]) {
        Language::Hex
    } else {
        Language::Assembly
    }
}

impl Session {
    /// The site is cut here, so this must stay a function.
    #[inline(never)]
    pub fn answer(&mut self, request: Request) -> Response {
        let built = || {
            let built = self.built.as_ref().ok_or_else(|| "Nothing has been assembled yet.".to_owned())?;
            Ok::<_, String>(Current { link: &self.link, built })
        };
        let explained = |explanation| Response::Explained(Box::new(explanation));
        let response = match request {
            Request::Serve { family } => {
                let chosen = FAMILIES.iter().find(|each| each.name() == family);
                let served = chosen.map(|family| ONLY_FAMILY.get_or_init(|| *family).name().to_owned());
                served.map(Response::Text).ok_or_else(|| format!("There is no family {family}."))
            }
            Request::Build(link) => Ok(Response::Built(Box::new(self.build(*link)))),
            Request::Colour(range) => built().map(|built| Response::Coloured(built.colours(range))),
            Request::Survey(range) => built().map(|built| Response::Surveyed(Box::new(built.survey(range)))),
            Request::Pack(link) => Ok(Response::Text(link.body())),
            #[cfg(feature = "compilers")]
            Request::Run(link) => Ok(Response::Ran(Box::new(kernel::run(&link)))),
            #[cfg(not(feature = "compilers"))]
            Request::Run(_) => Err("This build has no compilers.".to_owned()),
            Request::Explain { row } => {
                built().and_then(|built| Ok(explained(built.target.with_elsewhere(built.explain(row)?))))
            }
            Request::Flip { row, bit } => built().and_then(|built| built.flip(row, &[bit])).map(Response::Edit),
            Request::Preview { row, bit } => {
                built().and_then(|built| built.rewrite(row, &[bit])).map(|new| Response::Text(new.text))
            }
            Request::Set { row, bit, is_child, typed } => {
                built().and_then(|built| built.set(row, bit, is_child, typed.trim())).map(Response::Edit)
            }
            Request::Words { line } => built().map(|built| Response::Words(words::on_line(built.target, &line, true))),
            Request::Usage { line } => {
                built().map(|built| Response::Words(words::on_line(built.target, &format!("{line} "), false)))
            }
            Request::Export { format } => built().and_then(|built| built.file(&format)).map(Response::File),
            Request::Lone { target, hex, on } => {
                explain_lone(&target, &hex, on.as_deref()).map(explained).map_err(|error| error.to_string())
            }
            Request::Study { target, request } => Target::new(&target)
                .and_then(|target| study::answer(target, request))
                .map(Response::Study)
                .map_err(|error| error.to_string()),
            Request::Open { target, bytes, kernel } => match open_file(&target, &bytes, kernel) {
                Ok(opened) => Ok(opened.map_or(Response::Unrecognised, |opened| Response::Opened(Box::new(opened)))),
                Err(error) => Err(error.to_string()),
            },
        };
        response.unwrap_or_else(Response::Refused)
    }
}

impl Current<'_> {
    fn select(&self, index: usize) -> Result<Selection<'_>, String> {
        let has_fields =
            self.assembled.rows.get(index).is_some_and(|each| !matches!(each.row.kind, RowKind::Data | RowKind::Error));
        has_fields
            .then_some(Selection { assembled: &self.assembled, index })
            .ok_or_else(|| "This row has no fields.".to_owned())
    }

    fn explain(&self, row: usize) -> Result<Explanation, String> {
        Ok(self.target.family.explain_row(self.target.mode, self.select(row)?))
    }

    /// The text that was assembled.
    fn source(&self) -> &str {
        self.generated.as_ref().unwrap_or(&self.link.text)
    }
}

#[inline(never)]
fn explain_lone(target: &str, hex: &str, on: Option<&str>) -> Result<Explanation, Diagnostic> {
    let (target, bytes) = (Target::new(target)?, hex::read(hex, "", Reading::Bytes, false)?.bytes);
    let Some(other) = on.map(Target::new).transpose()? else { return target.explain_bytes(&bytes) };
    other.explain_bytes(&other.encode(&target.decode(&bytes)?)?)
}
