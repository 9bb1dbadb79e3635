use crate::{Bits, Field, SharedNode, Word};
use opscope_model::Role;
use std::sync::Arc;

/// A piece of an instruction's template. The same tree is printed and parsed.
///
/// A field may appear more than once, as both bars of `|R1|` do; its appearances must agree.
#[derive(Clone)]
pub enum Node {
    /// Fixed text. Its words belong to the opcode.
    Text(&'static str),
    /// Fixed text that belongs to a field.
    Owned {
        field: Field,
        text: &'static str,
    },
    /// A field, written by its codec.
    Field(Field),
    /// One value of a field, with its own text.
    Fixed {
        field: Field,
        value: u64,
        text: &'static str,
    },
    /// A condition on bits that other nodes write. `rule` is the error for text that breaks it, or empty if none can.
    Require {
        bits: Bits,
        holds: Arc<dyn Fn(Word) -> bool + Send + Sync>,
        rule: &'static str,
    },
    /// Text that must come next, and is left for the next node.
    Peek(&'static str),
    Sequence(Vec<Node>),
    /// Printing takes the first alternative whose `Fixed` and `Require` nodes hold; parsing tries each in turn.
    /// An alternative that is never the first to hold is an alias.
    Either(Vec<Node>),
    /// Printed in order and parsed in any. A token that several items could take goes to the first of them.
    AnyOrder(Vec<Node>),
    /// A part that many forms hold without a copy each. `outline` stands for it in a usage line.
    Shared {
        node: Arc<SharedNode>,
        outline: Option<&'static str>,
    },
}

/// A list of nodes from fields, strings and nodes.
#[macro_export]
macro_rules! nodes {
    ($($item:expr),* $(,)?) => { vec![$($crate::Node::from($item)),*] };
}

/// Nodes one after another.
#[macro_export]
macro_rules! seq {
    ($($item:expr),* $(,)?) => { $crate::Node::Sequence($crate::nodes![$($item),*]) };
}

/// Alternatives; see [`Node::Either`].
#[macro_export]
macro_rules! either {
    ($($item:expr),* $(,)?) => { $crate::Node::Either($crate::nodes![$($item),*]) };
}

pub fn either(alternatives: impl IntoIterator<Item = Node>) -> Node {
    Node::Either(alternatives.into_iter().collect())
}

pub fn any_order(items: Vec<Node>) -> Node {
    Node::AnyOrder(items)
}

pub fn require(bits: Bits, holds: fn(u64) -> bool, rule: &'static str) -> Node {
    require_of_word(bits, move |word| holds(bits.get(word)), rule)
}

/// A condition that only chooses what is printed, since the text beside it can give no bits that break it.
pub fn printed_if(bits: Bits, holds: fn(u64) -> bool) -> Node {
    require(bits, holds, "")
}

/// A condition on the whole word. The error points at the last token of the `blamed` bits.
pub fn require_of_word(blamed: Bits, holds: impl Fn(Word) -> bool + Send + Sync + 'static, rule: &'static str) -> Node {
    Node::Require { bits: blamed, holds: Arc::new(holds), rule }
}

pub fn shared(node: Node, outline: Option<&'static str>) -> Node {
    Node::Shared { node: Arc::new(SharedNode::new(Box::new(|| node), false)), outline }
}

/// A shared part that is built when it is first read. A program uses few of a large table's forms.
pub fn lazy(build: impl FnOnce() -> Node + Send + 'static) -> Node {
    Node::Shared { node: Arc::new(SharedNode::new(Box::new(build), false)), outline: None }
}

/// A part with many fields and few texts in practice, such as `.0<8;8,1>:f`. Each text is worked out once.
///
/// It must stand on its own: it ends in a token that cannot be left out, takes no expression, and its codecs and
/// conditions read no text outside it and no bits that it does not name.
pub fn phrase(node: Node) -> Node {
    Node::Shared { node: Arc::new(SharedNode::new(Box::new(|| node), true)), outline: None }
}

/// `shown`, left out while `field` holds `value`.
pub fn hidden_when(field: Field, value: u64, shown: impl Into<Node>) -> Node {
    Node::Either(vec![field.is(value), shown.into()])
}

pub fn separated(items: Vec<Node>, separator: &'static str) -> Node {
    let mut nodes = Vec::with_capacity(items.len() * 2);
    for item in items {
        if !nodes.is_empty() {
            nodes.push(Node::Text(separator));
        }
        nodes.push(item);
    }
    Node::Sequence(nodes)
}

impl From<&'static str> for Node {
    fn from(text: &'static str) -> Node {
        Node::Text(text)
    }
}

impl From<Field> for Node {
    #[inline(never)]
    fn from(field: Field) -> Node {
        Node::Field(field)
    }
}

/// A part that only some forms or targets have.
impl<T: Into<Node>> From<Option<T>> for Node {
    fn from(part: Option<T>) -> Node {
        part.map_or(Node::Sequence(Vec::new()), Into::into)
    }
}

impl Node {
    /// Whether the conditions in this node, outside any alternatives of its own, hold for `word`.
    pub(crate) fn holds(&self, word: Word) -> bool {
        match self {
            Node::Fixed { field, value, .. } => field.bits.get(word) == *value,
            Node::Require { holds, .. } => holds(word),
            Node::Shared { node, .. } => node.holds(word),
            Node::Sequence(nodes) => nodes.iter().all(|node| node.holds(word)),
            _ => true,
        }
    }

    /// Calls `visit` for this node and every node in it, in all alternatives.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        if let Node::Sequence(nodes) | Node::Either(nodes) | Node::AnyOrder(nodes) = self {
            nodes.iter().for_each(|node| node.walk(visit));
        } else if let Node::Shared { node, .. } = self {
            node.walk(visit);
        }
    }

    /// Calls `visit` for each field that the text of `word` has, in order.
    pub fn visit_fields(&self, word: Word, visit: &mut dyn FnMut(&Field)) {
        match self {
            Node::Field(field) | Node::Fixed { field, .. } => visit(field),
            Node::Sequence(nodes) | Node::AnyOrder(nodes) => nodes.iter().for_each(|it| it.visit_fields(word, visit)),
            Node::Shared { node, .. } => node.visit_fields(word, visit),
            Node::Either(nodes) => {
                nodes.iter().find(|it| it.holds(word)).into_iter().for_each(|it| it.visit_fields(word, visit));
            }
            _ => {}
        }
    }

    pub fn field(&self) -> Option<&Field> {
        match self {
            Node::Field(field) | Node::Fixed { field, .. } | Node::Owned { field, .. } => Some(field),
            _ => None,
        }
    }

    /// The template with operands by name and modifiers left out: `FADD Rd, Ra, c[bank][offset]`.
    pub fn outline(&self) -> String {
        match self {
            Node::Text(text) | Node::Owned { text, .. } => (*text).to_owned(),
            Node::Field(field) if field.role != Role::Modifier && field.codec().blank().is_none() => {
                field.name.to_owned()
            }
            Node::Field(field)
                if field.codec().spellings().iter().any(|text| text.starts_with(char::is_alphanumeric)) =>
            {
                field.name.to_owned()
            }
            Node::Shared { node, outline } => outline.map_or_else(|| node.outline(), str::to_owned),
            Node::Sequence(nodes) => nodes.iter().map(Node::outline).collect(),
            Node::Either(nodes) => {
                let outlines: Vec<String> = nodes.iter().map(Node::outline).collect();
                let longest = outlines.iter().rev().max_by_key(|outline| outline.len()).cloned().unwrap_or_default();
                let is_optional = !longest.is_empty() && outlines.iter().any(String::is_empty);
                if is_optional { format!("{{{longest}}}") } else { longest }
            }
            _ => String::new(),
        }
    }
}
