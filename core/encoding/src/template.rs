use crate::codec::Site;
use crate::{Form, Node, Printed, Word, parse, print};
use std::ops::Deref;
use std::sync::OnceLock;

/// A tree laid out flat for each direction, when that is first needed.
#[derive(Default)]
struct Steps {
    printing: OnceLock<Vec<print::Step<'static>>>,
    matching: OnceLock<Vec<parse::Step<'static>>>,
}

/// A node that many forms hold. Those that end in it share its steps too, which keeps them in the processor's cache.
pub struct SharedNode {
    node: Node,
    steps: Steps,
}

impl From<Node> for SharedNode {
    fn from(node: Node) -> SharedNode {
        SharedNode { node, steps: Steps::default() }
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
    steps: Steps,
}

impl Template {
    pub fn new(form: &'static Form) -> Template {
        Template { form, steps: Steps::default() }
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
    pub fn print(&self, word: Word, site: &Site, out: &mut String) -> Printed<'static> {
        let lay_out = || {
            let (own, tail) = self.parts();
            let steps_of = |tail: &'static SharedNode| {
                &tail.steps.printing.get_or_init(|| print::lay_out(std::slice::from_ref(tail), None, false))[..]
            };
            print::lay_out(own, tail.map(steps_of), false)
        };
        print::run(self.steps.printing.get_or_init(lay_out), word, site, out, None)
    }

    pub(crate) fn matching(&self) -> &[parse::Step<'static>] {
        self.steps.matching.get_or_init(|| {
            let (own, tail) = self.parts();
            let steps_of = |tail: &'static SharedNode| {
                &tail.steps.matching.get_or_init(|| parse::lay_out(std::slice::from_ref(tail), None))[..]
            };
            parse::lay_out(own, tail.map(steps_of))
        })
    }
}
