//! The `nvidia` dialect: nvdisasm's instructions, with maxas's control prefix.

use crate::bundle::Bundler;
use crate::control::{BUNDLE_BYTES, DEFAULT_SLOT, PREFIX, SLOT, STALL, WORD_BYTES, prefix_length};
use crate::instruction::{self, Instruction, RAW};
use crate::level::Sm;
use crate::listing_state::ListingState;
use crate::signs::maxas_tag;
use crate::timing::{self, Step};
use crate::vendor::{self, DESCRIPTIVE_DIRECTIVES, Heading, ListingOperands};
use opscope_encoding::{Word, parse};
use opscope_family::{Operands, problem};
use opscope_model::RowKind;
use opscope_model::playground::Style;
use opscope_model::wording::quoted;
use opscope_source::{Assembled, Assembler, Backend, Dialect, Input, Operator, Problem, Relocation, Span, Statement};

pub const DIALECT: Dialect = Dialect {
    line_comments: &["//", "#"],
    block_comments: &[("/*", "*/"), ("(*", "*)")],
    separator: Some(b';'),
    ..Dialect::new(Operator::c_precedence)
};

const DIRECTIVES: [&str; 9] =
    [RAW, ".target", ".kernel", ".section", ".base", ".align", ".control", ".nocontrol", ".nofill"];
const LARGEST_ALIGNMENT: i128 = 1 << 16;

pub fn assemble(sm: Sm, input: Input, is_lone: bool) -> Assembled {
    let has_choice = vendor::has_choice_of_targets(input.text, sm);
    opscope_source::assemble(input, &DIALECT, || Maxwell { has_choice, ..Maxwell::new(sm, is_lone) })
}

/// Where an instruction of a bundle came from, and where it went.
#[derive(Clone, Copy)]
pub struct Line {
    pub span: Span,
    pub row: usize,
    pub offset: usize,
    /// Whether the hex beside it in a listing agrees with it.
    pub is_as_listed: bool,
}

/// Encodes what follows the prefix. Its tokens count from the start of that.
pub type Encode<'a> = &'a mut dyn FnMut(&mut Assembler, Statement) -> Result<Instruction, Problem>;

/// A part of a listing that adds no code.
#[derive(Clone, Copy, PartialEq)]
enum Skipping {
    OtherTarget,
    DataSection,
}

pub struct Maxwell {
    sm: Sm,
    /// Whether the listing has code for this target beside code for others.
    has_choice: bool,
    is_lone: bool,
    /// `None` while instructions have no control words.
    pub bundler: Option<Bundler>,
    /// The instructions of the current kernel.
    pub lines: Vec<Line>,
    /// Whether none of them had an error.
    is_whole: bool,
    listing: ListingState,
    skipping: Option<Skipping>,
}

impl Backend for Maxwell {
    fn claim(&mut self, assembler: &mut Assembler, &statement: &Statement) -> bool {
        let heading = vendor::heading(statement.text);
        match heading {
            Some(Heading::Target(target)) => {
                self.skipping = (self.has_choice && target != self.sm.name()).then_some(Skipping::OtherTarget);
                if self.skipping.is_some() {
                    let message =
                        format!("the code for {} is left out, as the target is {}", quoted(target), self.sm.name());
                    assembler.report(Problem::warning(statement.span, message));
                }
            }
            Some(Heading::Function(name)) if self.skipping.is_none() => {
                // An executable can hold several functions of one name.
                self.start_kernel(assembler, &format!("{name} {}", assembler.module.sections.len()));
            }
            _ => {}
        }
        let ends_skipping = self.skipping == Some(Skipping::DataSection) && statement.split_name().0.text == ".section";
        let is_claimed = heading.is_some() || (self.skipping.is_some() && !ends_skipping);
        if is_claimed {
            assembler.highlight(statement.span, Style::Comment);
        }
        is_claimed
    }

    fn comment(&mut self, assembler: &mut Assembler, comment: Statement, follows_code: bool) {
        if self.skipping.is_none() && self.listing.comment(assembler, comment, follows_code) {
            self.lines.last_mut().into_iter().for_each(|line| line.is_as_listed = true);
        }
    }

    fn reads_rows(&self) -> bool {
        false
    }

    fn directives(&self) -> Vec<&'static str> {
        [&DIRECTIVES[..], &DESCRIPTIVE_DIRECTIVES].concat()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        let is_known = DIRECTIVES.contains(&name) || DESCRIPTIVE_DIRECTIVES.contains(&name);
        is_known.then(|| self.run_directive(assembler, name, whole, rest))
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        if let Some(tag) = maxas_tag(statement.text) {
            let message = format!("`{tag}` belongs to the dialect `maxas`, and this is read as `nvidia`");
            return assembler.report(
                Problem::error(statement.span, message).with_notes(["choose it with `--dialect maxas`".to_owned()]),
            );
        }
        let sm = self.sm;
        self.emit(assembler, statement, &mut |assembler, body| encode(sm, assembler, body));
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        if let Some(bundler) = &mut self.bundler {
            bundler.fill(assembler);
        }
        if let (lines, true) = self.take_lines()
            && !assembler.puts_off_check(lines.len())
        {
            timing::warn(assembler, &self.steps(assembler, &lines), &lines, &|_, _| None);
        }
    }
}

impl Maxwell {
    pub fn new(sm: Sm, is_lone: bool) -> Maxwell {
        let (bundler, listing) = ((!is_lone).then(Bundler::default), ListingState::default());
        Maxwell { sm, has_choice: false, is_lone, bundler, lines: Vec::new(), is_whole: true, listing, skipping: None }
    }

    /// The instructions of the kernel that ends here, and whether none is left out for an error.
    pub fn take_lines(&mut self) -> (Vec<Line>, bool) {
        (std::mem::take(&mut self.lines), std::mem::replace(&mut self.is_whole, true))
    }

    pub fn steps(&self, assembler: &Assembler, lines: &[Line]) -> Vec<Step> {
        lines.iter().map(|line| Step::at(self.sm, assembler.section(), line.offset)).collect()
    }

    pub fn emit(&mut self, assembler: &mut Assembler, statement: Statement, encode: Encode) {
        let (statement, opens_pair, closes_pair) = without_braces(statement);
        let span = statement.span;
        if !statement.text.is_empty() && assembler.has_room(BUNDLE_BYTES as u128, span) {
            match self.place(assembler, statement, opens_pair, encode) {
                Ok(Instruction { name, word, tokens, .. }) => {
                    self.listing.assembled(word as u64);
                    if self.bundler.is_some() {
                        let (row, offset) = (assembler.rows_mut().len(), assembler.offset());
                        self.lines.push(Line { span, row, offset, is_as_listed: false });
                    }
                    assembler.emit(RowKind::Instruction, name, &(word as u64).to_le_bytes(), Some(span), tokens);
                }
                Err(problem) => {
                    self.is_whole = false;
                    assembler.reject(problem, WORD_BYTES, span);
                }
            }
        }
        self.listing.hex_is_on_next_line = closes_pair && !statement.text.is_empty();
    }

    pub fn start_kernel(&mut self, assembler: &mut Assembler, name: &str) {
        self.finish(assembler);
        assembler.enter_section(&format!(".text.{name}"), true);
        self.bundler = (!self.is_lone).then(Bundler::default);
        (self.listing, self.skipping) = (ListingState::default(), None);
    }

    fn run_directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Result<(), Problem> {
        let error = |message: &str| Err(Problem::error(whole.span, message));
        let first_argument = rest.arguments().first().map_or("", Statement::unquoted);
        match (name, &mut self.bundler) {
            (RAW, _) => self.instruction(assembler, whole),
            (".kernel" | ".section" | ".target", _) if first_argument.is_empty() => return error("expected a name"),
            (".kernel", _) if assembler.has_section(&format!(".text.{first_argument}")) => {
                return error(&format!("there is already a kernel {}", quoted(first_argument)));
            }
            (".kernel", _) => self.start_kernel(assembler, first_argument),
            (".section", _) => self.section(assembler, first_argument, whole),
            (".nocontrol", _) if assembler.offset() > 0 => {
                return error("this must come before the kernel's code");
            }
            (".base", _) => assembler.set_base(whole, rest)?,
            (".nocontrol" | ".nofill", _) if !rest.text.is_empty() => return error("this directive takes no operand"),
            (".nocontrol", _) => self.bundler = None,
            (".control" | ".nofill" | ".align", None) => {
                return error("there are no bundles here, only lone instructions");
            }
            (".nofill", Some(bundler)) => bundler.abandon(),
            (".control", _) if !assembler.offset().is_multiple_of(BUNDLE_BYTES) => {
                return error("a control word goes at the start of a bundle, after each third instruction");
            }
            (".control", Some(bundler)) => {
                let control = assembler.number(rest, 0..=u64::MAX.into())?;
                bundler.start(assembler, control as u64, Some(whole.span));
            }
            (".align", Some(bundler)) => {
                let alignment = assembler.number(rest, 1..=LARGEST_ALIGNMENT)? as usize;
                if !alignment.is_power_of_two() {
                    return error("an alignment is a power of two");
                }
                if assembler.has_room(alignment as u128, whole.span) {
                    bundler.align(assembler, alignment, whole.span)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn section(&mut self, assembler: &mut Assembler, name: &str, whole: Statement) {
        match name.strip_prefix(".text") {
            Some(kernel) => self.start_kernel(assembler, kernel.trim_start_matches('.')),
            None => {
                self.skipping = Some(Skipping::DataSection);
                if ![".nv", ".debug", ".note", ".rel"].iter().any(|vendors| name.starts_with(vendors)) {
                    assembler
                        .report(Problem::warning(whole.span, "only code is assembled, so this section is left out"));
                }
            }
        }
    }

    /// Encodes an instruction and sets its slot, leaving only its own word to be emitted.
    fn place(
        &mut self,
        assembler: &mut Assembler,
        statement: Statement,
        opens_pair: bool,
        encode: Encode,
    ) -> Result<Instruction, Problem> {
        let reserved = self.bundler.as_mut().map(|bundler| bundler.reserve(assembler, statement.span)).transpose()?;
        let listed = self.listing.take_slot(assembler, statement);
        let (prefix, mut instruction) = encode_with_prefix(assembler, statement, encode)?;
        let (Some(bundler), Some(reserved)) = (&mut self.bundler, reserved) else {
            let is_scheduled = prefix.is_some() || instruction.word & SLOT.mask() != 0;
            let error =
                Problem::error(statement.span, "a lone instruction has no control word to hold a prefix or `.reuse`");
            return if is_scheduled { Err(error) } else { Ok(instruction) };
        };
        let unstated = if opens_pair && reserved == DEFAULT_SLOT {
            SLOT.place(reserved) & !STALL.bits.mask()
        } else {
            SLOT.place(reserved)
        };
        // Where the text can show a reuse bit it decides, so that deleting `.reuse` from a listing works.
        instruction.word |= prefix.unwrap_or(listed.map_or(unstated, |slot| SLOT.place(slot)) & !instruction.shown);
        bundler.set_slot(assembler, SLOT.get(instruction.word));
        Ok(instruction)
    }
}

/// The prefix's bits, if there is one, and the instruction, with the tokens of both.
fn encode_with_prefix(
    assembler: &mut Assembler,
    statement: Statement,
    encode: Encode,
) -> Result<(Option<Word>, Instruction), Problem> {
    let length = prefix_length(statement.text);
    let prefix =
        (length > 0).then(|| parse(std::iter::once(&*PREFIX), &statement.text[..length], &Operands { assembler }));
    let prefix = prefix.transpose().map_err(|mut failure| {
        failure.notes = vec!["a control prefix is wait:read:write:yield:stall, as in `01:-:2:Y:6`".to_owned()];
        problem(assembler, statement, failure)
    })?;
    let mut instruction = encode(assembler, statement.part(length..statement.text.len()))?;
    instruction.tokens.iter_mut().for_each(|token| token.span = token.span.map(|offset| offset + length));
    let prefix = prefix.map(|prefix| {
        instruction.tokens.splice(0..0, prefix.tokens);
        prefix.word
    });
    Ok((prefix, instruction))
}

fn encode(sm: Sm, assembler: &mut Assembler, body: Statement) -> Result<Instruction, Problem> {
    let scope = ListingOperands {
        plain: Operands { assembler },
        relocated: None.into(),
        wants_tokens: assembler.is_highlighting(),
    };
    let encode = || instruction::encode(sm, body.text, &scope).map(|encoded| (sm, encoded, scope.relocated.take()));
    let encoded = assembler.recalled(body.text, |known: &(Sm, _, _)| known.0 == sm, encode);
    let (_, instruction, relocated) = encoded.map_err(|failure| problem(assembler, body, failure))?;
    if let Some(symbol) = relocated {
        let message = format!("the loader fills in the address of {}, so it is 0 here", quoted(&symbol));
        assembler.report(Problem::warning(body.span, message));
        let (section, offset) = (assembler.section_index(), assembler.offset() as u64);
        assembler.module.relocations.push(Relocation { section, offset, symbol });
    }
    Ok(instruction)
}

/// The statement without nvdisasm's braces round a dual-issued pair, and whether it opens and closes one.
fn without_braces(mut statement: Statement) -> (Statement, bool, bool) {
    let opens = statement.text.starts_with('{');
    if opens {
        statement = statement.after(1);
    }
    let closes =
        statement.text.ends_with('}') && statement.text.matches('}').count() > statement.text.matches('{').count();
    if closes {
        statement = statement.part(0..statement.text.len() - 1).trimmed();
    }
    (statement, opens, closes)
}
