//! Turns the furthest point that any form reached into an error that a person can act on.

use crate::cursor::is_word_byte;
use crate::{Cursor, Form, Node};
use opscope_model::wording::{did_you_mean, list, quoted};
use std::ops::Range;

/// Lists longer than this are left to the reference.
const LONGEST_LIST: usize = 40;

/// Why text is no instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub span: Range<usize>,
    pub message: String,
    pub notes: Vec<String>,
    pub cause: Cause,
}

/// The failures for which a caller may know a remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A wider form may hold the number.
    ImmediateUnfit,
    /// The span is a name with no value.
    Undefined,
    /// The span gives a second value to the field of this name.
    Conflict(&'static str),
    Other,
}

impl Failure {
    pub fn new(span: Range<usize>, message: impl Into<String>, notes: impl IntoIterator<Item = String>) -> Failure {
        Failure { span, message: message.into(), notes: notes.into_iter().collect(), cause: Cause::Other }
    }
}

#[derive(Default)]
pub(crate) struct Furthest<'a> {
    /// Twice the offset reached. An unfit token ranks just short of its end: it beats a form that did not
    /// recognise the token, and loses to one that took it.
    rank: usize,
    /// What could have come next; `None` is the end of the line.
    expected: Vec<Option<&'a Node>>,
    /// A better error than a list of what was expected.
    specific: Option<Failure>,
}

impl<'a> Furthest<'a> {
    fn reach(&mut self, rank: usize) -> bool {
        if rank > self.rank {
            self.rank = rank;
            self.expected.clear();
            self.specific = None;
        }
        rank == self.rank
    }

    pub fn absent(&mut self, at: usize, expected: Option<&'a Node>) {
        if self.reach(2 * at) {
            self.expected.push(expected);
        }
    }

    pub fn undefined(&mut self, at: usize, node: &'a Node, name: Range<usize>) {
        // A name that stands alone may as well be a misspelt register, so it ranks as if nothing matched.
        if self.reach(if name.start == at { 2 * at } else { 2 * name.end - 1 }) {
            self.expected.push(Some(node));
            self.specific.get_or_insert(Failure { cause: Cause::Undefined, ..Failure::new(name, "", None) });
        }
    }

    /// Records a token of the right kind with a value that its field cannot hold.
    pub fn unfit(&mut self, failure: Failure) {
        if self.reach((2 * failure.span.end).saturating_sub(1).max(2 * failure.span.start)) {
            self.specific.get_or_insert(failure);
        }
    }

    pub fn broken_rule(&mut self, span: Range<usize>, rule: &str) {
        self.reach(usize::MAX);
        self.specific.get_or_insert(Failure::new(span, rule, None));
    }

    pub fn explain(mut self, text: &str, forms: &[&Form]) -> Failure {
        match self.specific.take() {
            Some(mut undefined) if undefined.cause == Cause::Undefined => {
                undefined.message =
                    format!("{} is not defined", quoted(text.get(undefined.span.clone()).unwrap_or("")));
                undefined.notes.push(format!("expected {}", self.expected_operands()));
                undefined
            }
            Some(failure) => failure,
            None => self.unexpected(text, forms),
        }
    }

    fn unexpected(&self, text: &str, forms: &[&Form]) -> Failure {
        let cursor = Cursor { text, at: self.rank / 2 };
        let found = next_token(cursor.rest());
        let span = cursor.at..cursor.at + found.len();
        let mnemonic = forms.first().map_or("", |form| form.mnemonic);
        let spellings = unique(self.expected.iter().flatten().flat_map(|node| spellings(node)));
        let suggestion = did_you_mean(found, spellings.iter().copied()).filter(|_| found.len() > 2);
        let modifiers: Vec<&str> = spellings.iter().copied().filter(|text| text.starts_with('.')).collect();
        let outlines = unique(forms.iter().map(|form| form.usage()));
        let usage = outlines.iter().map(|outline| format!("usage: {outline}"));

        if found.starts_with('.') && found.len() > 1 {
            let mut is_known = false;
            for form in forms {
                form.syntax
                    .walk(&mut |node| is_known |= self::spellings(node).iter().any(|s| s.eq_ignore_ascii_case(found)));
            }
            let message = match is_known {
                true => format!("{} is out of place here, or conflicts with an earlier modifier", quoted(found)),
                false => format!("{mnemonic} has no modifier {}", quoted(found)),
            };
            let legal =
                (1..=LONGEST_LIST).contains(&modifiers.len()).then(|| format!("allowed here: {}", modifiers.join(" ")));
            return Failure::new(span, message, suggestion.filter(|_| !is_known).into_iter().chain(legal));
        }
        let mut wanted = self.expected_operands();
        if found == "," && self.expected.iter().any(Option::is_none) {
            return Failure::new(span.start..text.trim_end().len(), format!("too many operands for {mnemonic}"), usage);
        }
        if wanted.is_empty() && !modifiers.is_empty() && modifiers.len() == spellings.len() {
            return Failure::new(span, format!("{mnemonic} needs {}", list(&self.required_modifiers(), "or")), None);
        }
        if wanted.is_empty() {
            wanted = list(&spellings.iter().map(|text| quoted(text)).collect::<Vec<_>>(), "or");
        }
        let message = match found {
            "" => format!("{mnemonic} needs more operands: expected {wanted}"),
            _ => format!("expected {wanted}, found {}", quoted(found)),
        };
        Failure::new(span, message, suggestion.into_iter().chain(usage))
    }

    /// The matcher stops at the first item that cannot be left out, so that is the last one expected.
    fn required_modifiers(&self) -> Vec<&'static str> {
        let last = self.expected.iter().flatten().last().and_then(|node| node.field()).map(|field| field.bits);
        let same_field = |node: &&&Node| match node {
            Node::Fixed { .. } if last.is_none() => true,
            _ => node.field().map(|field| field.bits) == last,
        };
        unique(self.expected.iter().flatten().filter(same_field).flat_map(|node| spellings(node)))
    }

    /// What could come next, leaving out modifiers and other decoration.
    fn expected_operands(&self) -> String {
        let describe = |node: &Option<&Node>| match node {
            None => vec!["the end of the instruction".to_owned()],
            Some(Node::Field(field)) if field.codec().blank().is_some() => Vec::new(),
            Some(Node::Field(field)) if field.codec().spellings().is_empty() => vec![field.codec().kind().to_owned()],
            Some(Node::Field(field)) if field.codec().spellings().len() > LONGEST_LIST => {
                vec![field.codec().kind().to_owned()]
            }
            Some(Node::Owned { text, .. }) if text.ends_with('[') => vec![format!("`{text}…]`")],
            Some(node) => spellings(node).into_iter().filter(|text| !text.starts_with('.')).map(quoted).collect(),
        };
        list(&unique(self.expected.iter().flat_map(describe)), "or")
    }
}

fn spellings(node: &Node) -> Vec<&'static str> {
    let texts = match node {
        Node::Text(text) | Node::Owned { text, .. } | Node::Fixed { text, .. } | Node::Peek(text) => vec![*text],
        Node::Field(field) => field.codec().spellings(),
        _ => Vec::new(),
    };
    texts.into_iter().map(str::trim).filter(|text| !text.is_empty()).collect()
}

fn unique<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// A word, a dotted modifier, a name such as `$r1`, or one other character.
fn next_token(text: &str) -> &str {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let starts_word = text.bytes().next().is_some_and(|byte| is_word_byte(byte) || b".$%".contains(&byte));
    let tail = if starts_word { text.bytes().skip(1).take_while(|&byte| is_word_byte(byte)).count() } else { 0 };
    text.get(..first + tail).unwrap_or("")
}
