use crate::lexer::{Lexed, lex};
use crate::{Clean, Dialect};
use opscope_model::{Place, build, limits};
use std::cell::OnceCell;
use std::rc::Rc;

/// Finds included files. The core reads nothing itself.
pub trait Resolver {
    /// The full name and the text of the file that `including` calls `name`, or why there is none.
    fn read(&self, name: &str, including: &str) -> Result<(String, String), String>;
}

pub struct NoIncludes;

impl Resolver for NoIncludes {
    fn read(&self, _: &str, _: &str) -> Result<(String, String), String> {
        Err("no files are available here".to_owned())
    }
}

/// A stretch of a file's clean text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) file: usize,
    pub start: usize,
    pub end: usize,
    /// The expansion that this text is part of, as an index into [`Files::expansions`].
    pub(crate) expansion: Option<usize>,
}

pub(crate) struct File {
    pub name: String,
    pub clean: Clean,
    pub lexed: Lexed,
    line_starts: OnceCell<Vec<usize>>,
}

/// The main source, which is file 0, and all that it includes.
#[derive(Default)]
pub(crate) struct Files {
    files: Vec<Rc<File>>,
    size: usize,
    /// For each expansion, the statement that caused it.
    expansions: Vec<Span>,
}

impl Files {
    pub fn add(&mut self, name: &str, text: &str, dialect: &Dialect) -> Result<usize, &'static str> {
        if let Some(index) = self.files.iter().skip(1).position(|file| file.name == name) {
            return Ok(index + 1);
        }
        self.size += text.len();
        if self.size > limits::INPUT_BYTES {
            return Err(limits::INPUT_TOO_LARGE);
        }
        let clean = Clean::new(text);
        let lexed = lex(&clean.text, dialect);
        self.files.push(Rc::new(File { name: name.to_owned(), clean, lexed, line_starts: OnceCell::new() }));
        Ok(self.files.len() - 1)
    }

    pub fn get(&self, index: usize) -> Rc<File> {
        Rc::clone(&self.files[index])
    }

    pub fn expand_at(&mut self, site: Span) -> usize {
        self.expansions.push(site);
        self.expansions.len() - 1
    }

    /// The statements that brought `span` in, innermost first.
    pub fn chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let site = |span: &Span| self.expansions.get(span.expansion?).copied();
        std::iter::successors(site(&span), site)
    }

    /// Byte offsets in the file as it was given.
    pub fn offsets(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|offset| self.files[span.file].clean.original(offset))
    }

    pub fn place(&self, span: Span) -> Place {
        let file = &self.files[span.file];
        let starts =
            file.line_starts.get_or_init(|| file.clean.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        let [start, end] = self.offsets(span);
        build!(Place { file: file.name.clone(), start, end, line: starts.partition_point(|&at| at <= span.start) + 1 })
    }
}
