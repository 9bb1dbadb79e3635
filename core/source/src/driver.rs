//! Assembles a source in as many passes as its forward references need.

use crate::files::Files;
use crate::include::Included;
use crate::pass::Pass;
use crate::symbols::Symbols;
use crate::{Assembler, Dialect, Module, Placed, Problem, RegisterRange, Resolver, Span, Statement, Symbol, Value};
use opscope_model::Diagnostic;
use opscope_model::playground::Mark;
use opscope_model::wording::quoted;

const MOST_PASSES: usize = 16;

/// A family's part in assembling. A new one is made for each pass.
pub trait Backend {
    /// Offers a statement before labels and directives are looked for. Returns whether it was taken.
    fn claim(&mut self, _: &mut Assembler, _: &Statement) -> bool {
        false
    }

    /// The name of the file, if the statement is the dialect's own way to include one. It is asked before `claim`.
    fn included<'a>(&self, _: &Statement<'a>) -> Option<Statement<'a>> {
        None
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

    /// Decides a condition of the dialect's own, such as `.ifgpu`. An `.elseif…` arrives as its `.if…`.
    fn condition(&mut self, _: &mut Assembler, _name: &str, _rest: Statement) -> Option<Result<bool, Problem>> {
        None
    }

    /// Reads what follows the `%` in `name = %v[1:4]`. `None` if the dialect has no such symbols.
    fn register_range(&mut self, _: &mut Assembler, _: Statement) -> Option<Result<RegisterRange, Problem>> {
        None
    }

    /// The word to store for an address that CLRX's `.int` puts at this offset in the current section.
    fn relocate(&mut self, _: &mut Assembler, _offset: usize, _: Value, _: Span) -> Option<Result<u32, Problem>> {
        None
    }

    /// Whether it needs the rows even when the caller does not.
    fn reads_rows(&self) -> bool {
        true
    }

    fn finish(&mut self, _: &mut Assembler) {}
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub resolver: &'a dyn Resolver,
    /// Whether to keep tokens and marks, which only an editor needs.
    pub highlight: bool,
    /// Whether the caller needs only the bytes.
    pub no_rows: bool,
    pub recall: Option<&'a crate::Recall>,
    /// Whether someone is typing, so that slow checks may wait for a later build.
    pub is_hurried: bool,
    /// The container that was asked for, or nothing, and the maker to record in it.
    pub format: &'a str,
    pub producer: &'a str,
    /// Symbols that are set before the first line.
    pub defines: &'a [(&'a str, i64)],
}

impl<'a> Input<'a> {
    /// A text with no name, includes or options.
    pub fn plain(text: &'a str) -> Input<'a> {
        Input {
            name: "",
            text,
            resolver: &crate::NoIncludes,
            highlight: false,
            no_rows: false,
            recall: None,
            is_hurried: false,
            format: "",
            producer: "",
            defines: &[],
        }
    }
}

#[derive(Clone, Default)]
pub struct Assembled {
    pub module: Module,
    pub rows: Vec<Placed>,
    pub marks: Vec<Mark>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a check was put off for the sake of [`Input::is_hurried`].
    pub is_unchecked: bool,
}

pub fn assemble<B: Backend>(input: Input, dialect: &Dialect, new_backend: impl Fn() -> B) -> Assembled {
    assemble_with(input, dialect, &|| Box::new(new_backend()))
}

fn assemble_with<'a>(input: Input, dialect: &Dialect, new_backend: &dyn Fn() -> Box<dyn Backend + 'a>) -> Assembled {
    let (mut files, mut symbols, mut included) =
        (Files::default(), Symbols::new(dialect), Included::new(input.resolver));
    if let Err(limit) = files.add(input.name, input.text, dialect) {
        return Assembled { diagnostics: vec![Diagnostic::error(limit)], ..Assembled::default() };
    }
    let mut passes = 0;
    loop {
        let (mut assembler, mut backend) = (Assembler::new(dialect, files, symbols, input.highlight), new_backend());
        assembler.is_first_pass = passes == 0;
        (assembler.recall, assembler.is_hurried) = (input.recall, input.is_hurried);
        assembler.keeps_rows = !input.no_rows || backend.reads_rows();
        input.defines.iter().for_each(|&(name, number)| assembler.predefine(name, number.into()));
        Pass::run(&mut assembler, &mut *backend, &mut included);
        if assembler.is_stopped {
            // Names that the rest of the source would have defined have made errors that are none.
            if assembler.symbols.was_asked_ahead() {
                assembler.problems.keep_only_last();
            }
            return conclude(assembler);
        }
        backend.finish(&mut assembler);
        passes += 1;
        match assembler.symbols.unsettled() {
            Some((name, span)) if passes == MOST_PASSES => {
                let message = format!("the value of {} has not settled after {MOST_PASSES} passes", quoted(&name));
                assembler.report(Problem::error(span.unwrap_or_default(), message));
                return conclude(assembler);
            }
            None if !assembler.is_provisional.get() => return conclude(assembler),
            _ => (files, symbols) = (assembler.files, assembler.symbols.next_pass()),
        }
        files.forget_expansions();
    }
}

fn conclude(assembler: Assembler) -> Assembled {
    let Assembler { mut module, files, symbols, rows, marks, problems, is_unchecked, .. } = assembler;
    let symbol = |(name, value): (&str, Value)| Symbol {
        name: name.to_owned(),
        section: value.section,
        value: value.number as u64,
    };
    module.symbols.extend(symbols.labels().map(symbol));
    for symbol in &mut module.linkage.symbols {
        symbol.value = symbols.definition(&symbol.name).and_then(|definition| definition.value);
    }
    let locate = |Problem { span, mut diagnostic }: Problem| {
        diagnostic.place = Some(Box::new(files.place(span)));
        diagnostic.expansions = files.chain(span).map(|site| files.place(site)).collect();
        *diagnostic
    };
    Assembled {
        is_unchecked,
        module,
        rows,
        marks: marks.unwrap_or_default(),
        diagnostics: problems.into_list().into_iter().map(locate).collect(),
    }
}
