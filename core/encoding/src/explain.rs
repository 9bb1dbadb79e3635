use crate::bits::gather;
use crate::codec::{Site, Value};
use crate::cursor::is_word_byte;
use crate::table::illegality;
use crate::{Field, Form, Table, Word, print, ranges};
use opscope_model::{Explanation, FieldInfo, LegalValue, Role, build, hex_bytes, sort_by_rank};
use std::ops::Range;

const OPCODE_DOC: &str = "Says which instruction this is, and so how the other bits are to be read.";
const IGNORED_DOC: &str =
    "The vendor's disassembler does not read these bits in this form. The assembler writes zeros.";
const UNKNOWN_DOC: &str = "No instruction of this target has this opcode, so the bits have no known meaning.";

/// The fields in the order of the text, each with its tokens.
#[derive(Default)]
struct Tokens<'a> {
    fixed: Vec<Range<usize>>,
    fields: Vec<(&'a Field, Vec<Range<usize>>)>,
}

impl<'a> Tokens<'a> {
    fn token(&mut self, field: Option<&'a Field>, span: Range<usize>) {
        let Some(field) = field else { return self.fixed.push(span) };
        match self.fields.iter_mut().find(|(known, _)| known.bits == field.bits) {
            Some((_, spans)) => spans.push(span),
            None => self.fields.push((field, vec![span])),
        }
    }
}

impl Table {
    /// Explains a word of `width` bits, which need not be an instruction.
    pub fn explain(&self, word: Word, width: u32, site: &Site) -> Explanation {
        if let Some(form) = self.form_of(word) {
            return describe(form, word, site);
        }
        let unknown = masked("unknown", Role::Unknown, low_bits(width), word, "no known instruction", UNKNOWN_DOC);
        let problem = Some("no instruction has this opcode".to_owned());
        build!(Explanation { hex: hex_of(word, width), fields: vec![unknown], problem })
    }
}

/// Explains `word` as `form`. Fields that lie past the form's width are included; a family moves them to a layout.
pub fn describe(form: &Form, word: Word, site: &Site) -> Explanation {
    let (mut text, mut tokens) = (String::new(), Tokens::default());
    let steps = print::lay_out(std::slice::from_ref(&form.syntax), None, true);
    let printed = print::run(&steps, 0, word, site, &mut text, Some(&mut |field, span| tokens.token(field, span)));
    let mut fields = Vec::new();
    if form.opcode.mask != 0 {
        let meaning = [form.mnemonic, form.variant].join(if form.variant.is_empty() { "" } else { ", " });
        let mut opcode = masked("opcode", Role::Opcode, form.opcode.mask, word, &meaning, OPCODE_DOC);
        opcode.spans = spans(&text, &tokens.fixed);
        opcode.spans.retain(|&[start, end]| text.as_bytes()[start..end].iter().copied().any(is_word_byte));
        fields.push(opcode);
    }
    for (field, field_spans) in &tokens.fields {
        let mut info = describe_field(field, word, site);
        info.spans = spans(&text, field_spans);
        fields.push(info);
    }
    // Operands first, as a reader looks for them first.
    sort_by_rank(&mut fields, |field| match field.role {
        Role::Opcode => 0,
        Role::Predicate => 2,
        Role::Modifier => 3,
        _ => 1,
    });
    fields.extend(describe_unread(low_bits(form.width) & !printed.covered & !form.opcode.mask, word));
    text.truncate(text.trim_end().len());
    let problem =
        printed.illegal.map(|node| format!("the opcode is {}'s, but {}", form.mnemonic, illegality(node, word)));
    build!(Explanation { text, doc: form.doc.to_owned(), hex: hex_of(word, form.width), fields, problem })
}

/// The field for the bits that no other field holds, if there are any.
pub fn describe_unread(unread: Word, word: Word) -> Option<FieldInfo> {
    let meaning = if word & unread == 0 { "all zero" } else { "some are set" };
    (unread != 0).then(|| masked("ignored", Role::Ignored, unread, word, meaning, IGNORED_DOC))
}

/// Explains one field on its own, with no spans.
pub fn describe_field(field: &Field, word: Word, site: &Site) -> FieldInfo {
    let (codec, value) = (field.codec(), Value::of(field, word));
    let legal = |bits: u64| {
        let (value, mut text) = (Value { bits, ..value }, String::new());
        codec.print(value, site, &mut text)?;
        Some(build!(LegalValue { value: format!("{bits:#x}"), text, meaning: codec.meaning(value, site) }))
    };
    let child = |child: &Field| describe_field(&child.at((field.bits.first() + child.bits.first()) as u8), word, site);
    build!(FieldInfo {
        name: field.name.to_owned(),
        role: field.role,
        ranges: field.bits.ranges(),
        value: format!("{:#x}", value.bits),
        meaning: codec.meaning(value, site),
        doc: field.doc.to_owned(),
        values: codec
            .named_values()
            .into_iter()
            .filter(|bits| bits.unbounded_shr(value.width) == 0)
            .filter_map(legal)
            .collect(),
        children: field.children.iter().map(child).collect(),
        target: field.target(word, site.address).and_then(|target| u64::try_from(target).ok()),
        grid: codec.grid(value),
    })
}

fn masked(name: &str, role: Role, mask: Word, word: Word, meaning: &str, doc: &str) -> FieldInfo {
    build!(FieldInfo {
        name: name.to_owned(),
        role,
        ranges: ranges(mask),
        value: format!("{:#x}", gather(word, mask)),
        meaning: meaning.to_owned(),
        doc: doc.to_owned(),
    })
}

/// One span for each token, without the spaces and commas between tokens.
fn spans(text: &str, printed: &[Range<usize>]) -> Vec<[usize; 2]> {
    let mut spans = Vec::new();
    for span in printed {
        let mut start = span.start;
        for token in text.get(span.clone()).unwrap_or("").split([' ', ',']) {
            spans.extend((!token.is_empty()).then_some([start, start + token.len()]));
            start += token.len() + 1;
        }
    }
    spans
}

fn low_bits(width: u32) -> Word {
    !Word::MAX.unbounded_shl(width)
}

fn hex_of(word: Word, width: u32) -> String {
    hex_bytes(&word.to_le_bytes()[..(width.min(Word::BITS) / 8) as usize], "")
}
