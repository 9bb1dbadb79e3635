use crate::codec::Site;
use crate::phrase::Known;
use crate::{Form, Node, Opcode, Printed, Word, parse, print};
use std::ops::Deref;
use std::sync::{LazyLock, OnceLock};

/// A tree laid out flat for each direction, when that is first needed.
#[derive(Default)]
struct Steps {
    printing: OnceLock<Box<[print::Step<'static>]>>,
    matching: OnceLock<Box<[parse::Step]>>,
}

type Builder = Box<dyn FnOnce() -> Node + Send>;

/// A node that many forms hold. Those that end in it share its steps too, which keeps them in the processor's cache.
pub struct SharedNode {
    node: LazyLock<Node, Builder>,
    steps: Steps,
    pub(crate) phrase: Option<Box<Phrase>>,
}

/// What has been found out about a [`crate::phrase`], by its bits and by its text.
#[derive(Default)]
pub(crate) struct Phrase {
    pub printed: Known<Option<print::Spelling>>,
    pub matched: Known<Option<parse::Reading>>,
}

impl SharedNode {
    pub(crate) fn new(build: Builder, is_phrase: bool) -> SharedNode {
        SharedNode { node: LazyLock::new(build), steps: Steps::default(), phrase: is_phrase.then(Box::default) }
    }

    pub(crate) fn matching(&'static self) -> &'static [parse::Step] {
        self.steps.matching.get_or_init(|| parse::lay_out(std::slice::from_ref(self), None))
    }
}

impl Deref for SharedNode {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

/// A form, ready to be printed and matched.
pub struct Template {
    pub form: &'static Form,
    /// The form's, at hand, since reading a form for them would miss the cache.
    pub opcode: Opcode,
    pub width: u32,
    steps: Steps,
}

impl Template {
    pub fn new(form: &'static Form) -> Template {
        Template { form, opcode: form.opcode, width: form.width, steps: Steps::default() }
    }

    /// The form's own nodes, and the shared one that it ends in.
    fn parts(&self) -> (&'static [Node], Option<&'static SharedNode>) {
        if let Node::Sequence(nodes) = &self.form.syntax
            && let [own @ .., Node::Shared { node, .. }] = &nodes[..]
        {
            return (own, Some(node));
        }
        (std::slice::from_ref(&self.form.syntax), None)
    }

    /// Appends the text of `word` to `out`.
    #[inline]
    pub fn print(&self, word: Word, site: &Site, out: &mut String) -> Printed<'static> {
        let lay_out = || {
            let (own, tail) = self.parts();
            let steps_of = |tail: &'static SharedNode| {
                &tail.steps.printing.get_or_init(|| print::lay_out(std::slice::from_ref(tail), None, false))[..]
            };
            print::lay_out(own, tail.map(steps_of), false)
        };
        print::plain(self.steps.printing.get_or_init(lay_out), 0, word, site, out)
    }

    #[inline]
    pub(crate) fn matching(&self) -> &[parse::Step] {
        self.steps.matching.get_or_init(|| {
            let (own, tail) = self.parts();
            parse::lay_out(own, tail.map(SharedNode::matching))
        })
    }
}
