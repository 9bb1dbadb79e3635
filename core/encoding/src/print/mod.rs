//! Prints a word by a template.

mod steps;

pub(crate) use steps::{Step, lay_out};

use crate::codec::{Site, Value};
use crate::{Field, Node, Word};
use opscope_model::digits::push_short;
use std::ops::Range;

/// What printing found out about a word.
#[derive(Clone, Copy, Default)]
pub struct Printed<'a> {
    /// The bits that the text assembles to.
    pub word: Word,
    /// The bits that the text speaks for.
    pub covered: Word,
    /// The first node that has no text for the word.
    pub illegal: Option<&'a Node>,
}

impl<'a> Printed<'a> {
    /// Notes what the text of a node assembles to, or that it has none.
    #[inline(never)]
    fn add_field(&mut self, node: &'a Node, bits: Option<u64>) {
        self.illegal = self.illegal.or(bits.is_none().then_some(node));
        if let Some(field) = node.field() {
            self.word |= field.bits.place(bits.unwrap_or(0));
            self.covered |= field.bits.mask();
        }
    }
}

/// The text of a phrase, with the bits that it assembles to and those that it speaks for.
pub(crate) struct Spelling {
    text: Box<str>,
    word: Word,
    covered: Word,
}

/// Receives each field with its text, and fixed text with no field. Plain decoding has none.
pub(crate) type Sink<'a, 'b> = Option<&'b mut dyn FnMut(Option<&'a Field>, Range<usize>)>;

/// Runs the steps from `next` on, with no sink.
#[inline(never)]
pub(crate) fn plain<'a>(steps: &[Step<'a>], next: usize, word: Word, site: &Site, out: &mut String) -> Printed<'a> {
    run(steps, next, word, site, out, None)
}

#[cold]
fn spell(steps: &[Step], next: usize, word: Word) -> Option<Spelling> {
    let mut text = String::new();
    let Printed { word, covered, illegal } = plain(steps, next, word, &Site::at(0), &mut text);
    illegal.is_none().then(|| Spelling { text: text.into(), word, covered })
}

/// Inlined, so that plain decoding has no sink to ask about.
#[inline(always)]
pub(crate) fn run<'a>(
    mut steps: &[Step<'a>],
    mut next: usize,
    word: Word,
    site: &Site,
    out: &mut String,
    mut sink: Sink<'a, '_>,
) -> Printed<'a> {
    // Nearly all fields assemble to the bits that they were printed from. The others go in `unlike`.
    let (mut alike, mut unlike) = (0, Printed::default());
    while let Some(step) = steps.get(next) {
        next += 1;
        let start = out.len();
        let node = match *step {
            Step::Text { text, node } => {
                push_short(out, text);
                node
            }
            Step::Field { ref bits, before, mask, codec, node } => {
                push_short(out, before);
                let value = Value { bits: bits.get(word), width: bits.width(), word };
                match codec.print(value, site, out) {
                    Some(bits) if bits == value.bits => alike |= mask,
                    other => unlike.add_field(node, other),
                }
                node
            }
            Step::Fixed { mask, value, text, node } => {
                push_short(out, text);
                if word & mask == value {
                    alike |= mask
                } else {
                    unlike.add_field(node, None)
                }
                node
            }
            Step::Require(rule) => {
                if !rule.holds(word) {
                    unlike.add_field(rule, None);
                }
                continue;
            }
            Step::TestBits { mask, value, settles, .. } if word & mask == value => {
                alike |= if settles { mask } else { 0 };
                continue;
            }
            Step::TestRule { rule, .. } if rule.holds(word) => continue,
            Step::Silence { mask, value, end } => {
                if word & mask == value {
                    (alike, next) = (alike | mask, end);
                }
                continue;
            }
            Step::Phrase { mask, known, end } => {
                let spell = move || spell(&steps[..end], next, word & mask);
                if let Some(Some(spelling)) = sink.is_none().then(|| known.get(word & mask, spell)).flatten() {
                    out.push_str(&spelling.text);
                    (unlike.word, unlike.covered) = (unlike.word | spelling.word, unlike.covered | spelling.covered);
                    next = end;
                }
                continue;
            }
            Step::Tail(tail) => {
                (steps, next) = (tail, 0);
                continue;
            }
            Step::TestBits { otherwise, .. } | Step::TestRule { otherwise, .. } | Step::Jump(otherwise) => {
                next = otherwise;
                continue;
            }
        };
        if let Some(sink) = &mut sink {
            sink(node.field(), start..out.len());
        }
    }
    Printed { word: unlike.word | word & alike, covered: unlike.covered | alike, illegal: unlike.illegal }
}
