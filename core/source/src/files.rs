use crate::lexer::{Lexed, lex};
use crate::{Clean, Dialect};
use opscope_model::{Place, build, limits};
use std::cell::OnceCell;
use std::rc::Rc;

const NO_FILES: &str = "no files are available here";

/// Finds included files. The core reads nothing itself.
pub trait Resolver {
    /// The full name and the text of the file that `including` calls `name`, or why there is none.
    fn read(&self, name: &str, including: &str) -> Result<(String, String), String>;

    fn read_bytes(&self, _name: &str, _including: &str) -> Result<Vec<u8>, String> {
        Err(NO_FILES.to_owned())
    }
}

pub struct NoIncludes;

impl Resolver for NoIncludes {
    fn read(&self, _: &str, _: &str) -> Result<(String, String), String> {
        Err(NO_FILES.to_owned())
    }
}

/// A stretch of a file's clean text, or of a statement that substitution has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) file: u32,
    pub start: usize,
    pub end: usize,
    /// The expansion that this text is part of, as an index into [`Files::expansions`].
    pub(crate) expansion: Option<u32>,
    /// Where a changed statement was written. `start` and `end` then count in its new text.
    pub(crate) edited: Option<[u32; 2]>,
}

impl Span {
    /// The stretch of the file that stands for it.
    pub(crate) fn written(self) -> Span {
        let [start, end] = self.edited.map_or([self.start, self.end], |edited| edited.map(|offset| offset as usize));
        Span { start, end, edited: None, ..self }
    }

    pub(crate) fn is_in_main_text(self) -> bool {
        self.expansion.is_none() && self.edited.is_none()
    }
}

/// The statement that caused an expansion. There can be millions, so it is smaller than a span.
struct Site {
    file: u32,
    range: [u32; 2],
    expansion: Option<u32>,
}

pub(crate) struct File {
    pub name: String,
    /// The clean text, taken out of `clean`.
    pub text: Rc<String>,
    clean: Clean,
    pub lexed: Rc<Lexed>,
    line_starts: OnceCell<Vec<usize>>,
}

/// The main source, which is file 0, and all that it includes.
#[derive(Default)]
pub(crate) struct Files {
    files: Vec<Rc<File>>,
    size: usize,
    expansions: Vec<Site>,
}

impl Files {
    pub fn add(&mut self, name: &str, text: &str, dialect: &Dialect) -> Result<u32, &'static str> {
        if let Some(index) = self.files.iter().skip(1).position(|file| file.name == name) {
            return Ok(index as u32 + 1);
        }
        self.count_input(text.len())?;
        let mut clean = Clean::new(text);
        let text = Rc::new(std::mem::take(&mut clean.text));
        let lexed = Rc::new(lex(&text, dialect));
        self.files.push(Rc::new(File { name: name.to_owned(), text, clean, lexed, line_starts: OnceCell::new() }));
        Ok(self.files.len() as u32 - 1)
    }

    pub fn count_input(&mut self, size: usize) -> Result<(), &'static str> {
        self.size = self.size.saturating_add(size);
        if self.size > limits::INPUT_BYTES { Err(limits::INPUT_TOO_LARGE) } else { Ok(()) }
    }

    pub fn get(&self, index: u32) -> Rc<File> {
        Rc::clone(&self.files[index as usize])
    }

    pub fn expand_at(&mut self, site: Span) -> u32 {
        let Span { file, start, end, expansion, .. } = site.written();
        self.expansions.push(Site { file, range: [start as u32, end as u32], expansion });
        self.expansions.len() as u32 - 1
    }

    pub fn forget_expansions(&mut self) {
        self.expansions.clear();
    }

    /// The statements that brought `span` in, innermost first.
    pub fn chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let site = |span: &Span| {
            let &Site { file, range: [start, end], expansion } = self.expansions.get(span.expansion? as usize)?;
            Some(Span { file, start: start as usize, end: end as usize, expansion, edited: None })
        };
        std::iter::successors(site(&span), site)
    }

    /// Whether cleaning has left every offset of the file as it was.
    pub fn keeps_offsets(&self, file: u32) -> bool {
        self.files[file as usize].clean.keeps_offsets()
    }

    /// Byte offsets in the file as it was given.
    pub fn offsets(&self, span: Span) -> [usize; 2] {
        let span = span.written();
        [span.start, span.end].map(|offset| self.files[span.file as usize].clean.original(offset))
    }

    pub fn place(&self, span: Span) -> Place {
        let (file, span) = (&self.files[span.file as usize], span.written());
        let starts = file.line_starts.get_or_init(|| file.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        let [start, end] = self.offsets(span);
        build!(Place { file: file.name.clone(), start, end, line: starts.partition_point(|&at| at <= span.start) + 1 })
    }
}
