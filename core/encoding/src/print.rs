use crate::codec::{Site, Value};
use crate::{Field, Node, Word};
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

/// Receives each field with its text, and fixed text with no field.
pub(crate) trait Sink<'a> {
    fn token(&mut self, field: Option<&'a Field>, span: Range<usize>);
}

/// Plain decoding, which compiles to no work.
impl Sink<'_> for () {
    fn token(&mut self, _: Option<&Field>, _: Range<usize>) {}
}

/// Appends the text of `word` to `out`.
pub fn print<'a>(syntax: &'a Node, word: Word, site: &Site, out: &mut String) -> Printed<'a> {
    print_into(syntax, word, site, out, &mut ())
}

pub(crate) fn print_into<'a>(
    syntax: &'a Node,
    word: Word,
    site: &Site,
    out: &mut String,
    sink: &mut impl Sink<'a>,
) -> Printed<'a> {
    let mut printer = Printer { word, site, out, sink, printed: Printed::default() };
    printer.node(syntax);
    printer.printed
}

struct Printer<'a, 'b, S> {
    word: Word,
    site: &'b Site<'b>,
    out: &'b mut String,
    sink: &'b mut S,
    printed: Printed<'a>,
}

impl<'a, S: Sink<'a>> Printer<'a, '_, S> {
    fn node(&mut self, node: &'a Node) {
        let start = self.out.len();
        match node {
            Node::Text(text) | Node::Owned { text, .. } => {
                self.out.push_str(text);
                self.sink.token(node.field(), start..self.out.len());
            }
            Node::Field(field) => {
                let canonical = field.codec().print(Value::of(field, self.word), self.site, self.out);
                self.record(node, field, canonical, start);
            }
            Node::Fixed { field, value, text } => {
                self.out.push_str(text);
                self.record(node, field, Some(*value).filter(|_| node.holds(self.word)), start);
            }
            Node::Require { .. } if !node.holds(self.word) => self.refuse(node),
            Node::Require { .. } | Node::Peek(_) => {}
            Node::Sequence(nodes) | Node::AnyOrder(nodes) => nodes.iter().for_each(|node| self.node(node)),
            Node::Shared { node, .. } => self.node(node),
            // When none holds, the last one is printed and says what is wrong.
            Node::Either(nodes) => {
                if let Some(chosen) = nodes.iter().find(|node| node.holds(self.word)).or(nodes.last()) {
                    self.node(chosen);
                }
            }
        }
    }

    fn record(&mut self, node: &'a Node, field: &'a Field, canonical: Option<u64>, start: usize) {
        match canonical {
            Some(value) => self.printed.word |= field.bits.place(value),
            None => self.refuse(node),
        }
        self.printed.covered |= field.bits.mask();
        self.sink.token(Some(field), start..self.out.len());
    }

    fn refuse(&mut self, node: &'a Node) {
        self.printed.illegal.get_or_insert(node);
    }
}
