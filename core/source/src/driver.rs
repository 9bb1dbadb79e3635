//! Walks a source statement by statement, in as many passes as its forward references need.

use crate::files::Files;
use crate::lexer::PieceKind;
use crate::symbols::Symbols;
use crate::{Assembler, Dialect, Module, Placed, Problem, Resolver, Span, Statement, Symbol, directives, gnu};
use opscope_model::playground::{Mark, Style};
use opscope_model::wording::{did_you_mean, quoted};
use opscope_model::{Diagnostic, limits};
use std::collections::BTreeMap;

const MOST_PASSES: usize = 16;

/// A family's part in assembling. A new one is made for each pass.
pub trait Backend {
    /// Offers a statement before labels and directives are looked for. Returns whether it was taken.
    fn claim(&mut self, _: &mut Assembler, _: Statement) -> bool {
        false
    }

    /// `follows_code` tells a comment that ends a line from one that starts it.
    fn comment(&mut self, _: &mut Assembler, _comment: Statement, _follows_code: bool) {}

    /// The names of the family's own directives.
    fn directives(&self) -> Vec<&'static str>;

    /// Runs a directive, whose `name` is in lower case. `None` leaves it to the shared ones.
    fn directive(
        &mut self,
        _: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>>;

    fn instruction(&mut self, _: &mut Assembler, _: Statement);

    fn finish(&mut self, _: &mut Assembler) {}
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub resolver: &'a dyn Resolver,
    /// Whether to keep tokens and marks, which only an editor needs.
    pub highlight: bool,
    /// The container that was asked for, or nothing, and the maker to record in it.
    pub format: &'a str,
    pub producer: &'a str,
}

impl<'a> Input<'a> {
    /// A text with no name, includes or options.
    pub fn plain(text: &'a str) -> Input<'a> {
        Input { name: "", text, resolver: &crate::NoIncludes, highlight: false, format: "", producer: "" }
    }
}

#[derive(Clone, Default)]
pub struct Assembled {
    pub module: Module,
    pub rows: Vec<Placed>,
    pub marks: Vec<Mark>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn assemble<B: Backend>(input: Input, dialect: &Dialect, new_backend: impl Fn() -> B) -> Assembled {
    let (mut files, mut symbols, mut included) = (Files::default(), Symbols::default(), BTreeMap::new());
    if let Err(limit) = files.add(input.name, input.text, dialect) {
        return Assembled { diagnostics: vec![Diagnostic::error(limit)], ..Assembled::default() };
    }
    let mut passes = 0;
    loop {
        let assembler = Assembler::new(dialect, files, symbols, input.highlight);
        let mut pass = Pass { assembler, backend: new_backend(), resolver: input.resolver, included, statements: 0 };
        pass.file(0, None, 0);
        pass.backend.finish(&mut pass.assembler);
        let mut assembler = pass.assembler;
        passes += 1;
        match assembler.symbols.unsettled().filter(|_| !assembler.is_stopped) {
            Some(_) if passes < MOST_PASSES => {
                (files, symbols, included) = (assembler.files, assembler.symbols.next_pass(), pass.included);
            }
            Some((name, span)) => {
                let message = format!("the value of {} has not settled after {MOST_PASSES} passes", quoted(&name));
                assembler.report(Problem::error(span.unwrap_or_default(), message));
                return conclude(assembler);
            }
            None => return conclude(assembler),
        }
    }
}

fn conclude(assembler: Assembler) -> Assembled {
    let Assembler { mut module, files, symbols, rows, marks, problems, .. } = assembler;
    let symbol = |(name, value): (&str, crate::Value)| Symbol {
        name: name.to_owned(),
        section: value.section,
        value: value.number as u64,
    };
    module.symbols.extend(symbols.labels().map(symbol));
    for symbol in &mut module.linkage.symbols {
        symbol.value = symbols.definition(&symbol.name).map(|definition| definition.value);
    }
    let locate = |Problem { span, mut diagnostic }: Problem| {
        diagnostic.place = Some(Box::new(files.place(span)));
        diagnostic.expansions = files.chain(span).map(|site| files.place(site)).collect();
        *diagnostic
    };
    Assembled {
        module,
        rows,
        marks: marks.unwrap_or_default(),
        diagnostics: problems.into_iter().map(locate).collect(),
    }
}

struct Pass<'a, B> {
    assembler: Assembler<'a>,
    backend: B,
    resolver: &'a dyn Resolver,
    /// The file that each including file and name stand for, so that each is read once.
    included: BTreeMap<(usize, String), Result<usize, String>>,
    statements: usize,
}

impl<B: Backend> Pass<'_, B> {
    fn file(&mut self, index: usize, expansion: Option<usize>, depth: usize) {
        let file = self.assembler.files.get(index);
        for (kind, range) in &file.lexed.pieces {
            let span = Span { file: index, start: range.start, end: range.end, expansion };
            self.statements += 1;
            if self.statements > limits::STATEMENTS && !self.assembler.is_stopped {
                self.assembler.stop(span, limits::TOO_MANY_STATEMENTS);
            }
            match *kind {
                _ if self.assembler.is_stopped => return,
                PieceKind::Statement => {
                    self.statement(Statement { text: &file.lexed.code[range.clone()], span }, depth)
                }
                PieceKind::Comment { follows_code } => {
                    self.assembler.highlight(span, Style::Comment);
                    let comment = Statement { text: &file.clean.text[range.clone()], span };
                    self.backend.comment(&mut self.assembler, comment, follows_code);
                }
                PieceKind::UnclosedComment => {
                    self.assembler.highlight(span, Style::Comment);
                    let opening = Span { end: span.start + 2, ..span };
                    self.assembler.report(Problem::error(opening, "this comment is not closed"));
                }
            }
        }
    }

    fn statement(&mut self, mut statement: Statement, depth: usize) {
        while !statement.text.is_empty() && !self.backend.claim(&mut self.assembler, statement) {
            if let Some(rest) = gnu::numbered_label(&mut self.assembler, statement) {
                statement = rest;
                continue;
            }
            let (name, rest) = statement.split_name();
            let (result, left) = match (name.text.as_bytes(), rest.text.as_bytes()) {
                ([_, ..], [b':', ..]) => (self.assembler.define(name, self.assembler.here(), true), rest.after(1)),
                ([_, ..], [b'=', ..]) => {
                    (directives::assign(&mut self.assembler, name, rest.after(1)), rest.part(0..0))
                }
                ([b'.', ..], _) => (self.directive(name, statement, rest, depth), rest.part(0..0)),
                _ => return self.backend.instruction(&mut self.assembler, statement),
            };
            self.assembler.problems.extend(result.err());
            statement = left;
        }
    }

    fn directive(&mut self, name: Statement, whole: Statement, rest: Statement, depth: usize) -> Result<(), Problem> {
        self.assembler.highlight(name.span, Style::Directive);
        let lower = name.text.to_ascii_lowercase();
        if lower == ".include" {
            return self.include(whole, rest, depth);
        }
        let own = self.backend.directive(&mut self.assembler, &lower, whole, rest);
        let own = own.or_else(|| gnu::run(&mut self.assembler, &lower, whole, rest));
        own.or_else(|| directives::run(&mut self.assembler, &lower, whole, rest)).unwrap_or_else(|| {
            let names = directives::names().chain(gnu::names(self.assembler.dialect)).chain(self.backend.directives());
            let suggestion = did_you_mean(&lower, names);
            Err(Problem::error(name.span, format!("unknown directive {}", quoted(name.text))).with_notes(suggestion))
        })
    }

    fn include(&mut self, whole: Statement, argument: Statement, depth: usize) -> Result<(), Problem> {
        if depth >= limits::NESTING {
            self.assembler.stop(whole.span, limits::NESTED_TOO_DEEP);
            return Ok(());
        }
        let (name, Assembler { files, dialect, .. }) = (argument.unquoted(), &mut self.assembler);
        let found = self.included.entry((whole.span.file, name.to_owned())).or_insert_with(|| {
            let (full_name, text) = self.resolver.read(name, &files.get(whole.span.file).name)?;
            Ok(files.add(&full_name, &text, dialect)?)
        });
        let cannot = |cause: String| Problem::error(argument.span, format!("cannot include {}: {cause}", quoted(name)));
        let index = found.clone().map_err(cannot)?;
        let expansion = files.expand_at(whole.span);
        self.file(index, Some(expansion), depth + 1);
        Ok(())
    }
}
