use crate::codec::{Scope, Site};
use crate::index::Index;
use crate::{Encoded, Failure, Form, Node, Template, Word, parse};
use opscope_model::wording::{did_you_mean, quoted};
use std::ops::Range;

/// Several times as many as any target has mnemonics.
const MNEMONIC_SLOTS: usize = 1 << 13;
const NO_FORM: u16 = u16::MAX;

/// Every form of one target. It is built once and lasts as long as the program.
pub struct Table {
    forms: &'static [Form],
    templates: Vec<Template>,
    by_opcode: Index,
    /// An open hash table of the first form of each mnemonic, and for each form the next of its mnemonic.
    by_mnemonic: Vec<u16>,
    next_of_mnemonic: Vec<u16>,
}

/// The same in any letter case. Mnemonics differ most at their ends.
#[inline]
fn hash_of(mnemonic: &str) -> usize {
    let bytes = mnemonic.as_bytes();
    let short = || bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
    let [head, tail] = [bytes.first_chunk(), bytes.last_chunk()]
        .map(|chunk| chunk.map_or_else(short, |chunk| u64::from_le_bytes(*chunk)) | 0x2020_2020_2020_2020);
    ((head.wrapping_mul(31) ^ tail.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 51) as usize
}

/// A word that is an instruction.
pub struct Decoded<'a> {
    pub form: &'a Form,
    /// The bits in which the word differs from what its text assembles to.
    pub stray: Word,
}

impl Table {
    pub fn new(forms: Vec<Form>) -> Table {
        let forms: &'static [Form] = forms.leak();
        let (by_mnemonic, next_of_mnemonic) = (vec![NO_FORM; MNEMONIC_SLOTS], vec![NO_FORM; forms.len()]);
        let templates: Vec<_> = forms.iter().map(Template::new).collect();
        let mut table = Table { forms, templates, by_opcode: Index::new(forms), by_mnemonic, next_of_mnemonic };
        for (index, form) in forms.iter().enumerate().rev() {
            let slot = table.slot_of(form.mnemonic);
            table.next_of_mnemonic[index] = std::mem::replace(&mut table.by_mnemonic[slot], index as u16);
        }
        table
    }

    /// The slot that has the mnemonic, or would have it.
    #[inline]
    fn slot_of(&self, mnemonic: &str) -> usize {
        let is_other = |form: &Form| form.mnemonic != mnemonic && !form.mnemonic.eq_ignore_ascii_case(mnemonic);
        let mut slot = hash_of(mnemonic);
        while self.forms.get(usize::from(self.by_mnemonic[slot])).is_some_and(is_other) {
            slot = (slot + 1) % MNEMONIC_SLOTS;
        }
        slot
    }

    pub fn forms(&self) -> &'static [Form] {
        self.forms
    }

    /// The form whose opcode `word` has, whether or not its other fields are legal.
    pub fn form_of(&self, word: Word) -> Option<&'static Form> {
        self.index_of(word).map(|index| &self.forms[index])
    }

    /// Where [`Table::form_of`] is among the forms.
    #[inline]
    pub fn index_of(&self, word: Word) -> Option<usize> {
        self.by_opcode.find(word, &self.templates)
    }

    #[inline]
    pub fn template_of(&self, word: Word) -> Option<&Template> {
        self.index_of(word).map(|index| &self.templates[index])
    }

    /// The forms with this mnemonic, in any letter case.
    pub fn named(&self, mnemonic: &str) -> impl Iterator<Item = &Template> + Clone {
        let next = |index: &usize| self.next_of_mnemonic.get(*index).map(|next| usize::from(*next));
        let indices = std::iter::successors(Some(self.by_mnemonic[self.slot_of(mnemonic)].into()), next);
        indices.map_while(|index| self.templates.get(index))
    }

    pub fn has_mnemonic(&self, mnemonic: &str) -> bool {
        self.named(mnemonic).next().is_some()
    }

    /// Appends the text of `word` to `out`, or nothing if it is no instruction.
    pub fn decode(&self, word: Word, site: &Site, out: &mut String) -> Option<Decoded<'_>> {
        let (template, start) = (self.template_of(word)?, out.len());
        let (form, printed) = (template.form, template.print(word, site, out));
        out.truncate(if printed.illegal.is_some() { start } else { out.trim_ascii_end().len() });
        printed.illegal.is_none().then_some(Decoded { form, stray: word ^ (printed.word | template.opcode.value) })
    }

    /// Encodes `text`, in which the family has found the mnemonic.
    pub fn encode(&self, text: &str, mnemonic: Range<usize>, scope: &dyn Scope) -> Result<Encoded<'_>, Failure> {
        let name = text.get(mnemonic.clone()).unwrap_or("");
        let templates = self.named(name);
        if templates.clone().next().is_none() {
            return Err(self.unknown(text, mnemonic));
        }
        parse(templates, text, scope)
    }

    #[cold]
    fn unknown(&self, text: &str, mnemonic: Range<usize>) -> Failure {
        if let Some(name) = text.get(mnemonic.clone()).filter(|name| !name.is_empty()) {
            let suggestion = did_you_mean(name, self.forms.iter().map(|form| form.mnemonic));
            return Failure::new(mnemonic, format!("unknown instruction {}", quoted(name)), suggestion);
        }
        let rest = text.get(mnemonic.start..).unwrap_or("").trim_end();
        let found = if rest.is_empty() { String::new() } else { format!(", found {}", quoted(rest)) };
        Failure::new(mnemonic.start..mnemonic.start + rest.len(), format!("expected an instruction{found}"), None)
    }
}

/// Why `word` has no text at `node`.
pub(crate) fn illegality(node: &Node, word: Word) -> String {
    match (node, node.field()) {
        (Node::Require { rule, .. }, _) => (*rule).to_owned(),
        (_, Some(field)) => format!("{:#x} is not a legal value of `{}` here", field.bits.get(word), field.name),
        _ => String::new(),
    }
}
