use crate::codec::{Scope, Site};
use crate::{Bits, Encoded, Failure, Form, Node, Word, parse, print};
use opscope_model::sort_by_rank;
use opscope_model::wording::{did_you_mean, quoted};
use std::collections::BTreeMap;
use std::ops::Range;

/// Every form of one target.
pub struct Table {
    forms: Vec<Form>,
    key: Bits,
    /// For each value of `key`, the forms that it may be, by falling priority.
    by_key: Vec<Vec<u16>>,
    /// By mnemonic in upper case, in the order declared.
    by_mnemonic: BTreeMap<String, Vec<u16>>,
}

/// A word that is an instruction.
pub struct Decoded<'a> {
    pub form: &'a Form,
    /// The bits in which the word differs from what its text assembles to.
    pub stray: Word,
}

impl Table {
    /// `key` is a dozen or so bits that tell most opcodes apart.
    pub fn new(forms: Vec<Form>, key: Bits) -> Table {
        let mut by_key = vec![Vec::new(); 1 << key.width()];
        let mut by_mnemonic: BTreeMap<String, Vec<u16>> = BTreeMap::new();
        let mut numbered: Vec<(u16, &Form)> = (0..).zip(&forms).collect();
        for (index, form) in &numbered {
            by_mnemonic.entry(form.mnemonic.to_ascii_uppercase()).or_default().push(*index);
        }
        sort_by_rank(&mut numbered, |(_, form)| (u8::MAX - form.priority).into());
        for (index, form) in numbered {
            let (fixed, free) = (key.get(form.opcode.value), key.get(!form.opcode.mask));
            let subsets = std::iter::successors(Some(free), |&subset| Some(subset.checked_sub(1)? & free));
            subsets.for_each(|subset| by_key[(fixed | subset) as usize].push(index));
        }
        Table { forms, key, by_key, by_mnemonic }
    }

    pub fn forms(&self) -> &[Form] {
        &self.forms
    }

    /// The form whose opcode `word` has, whether or not its other fields are legal.
    pub fn form_of(&self, word: Word) -> Option<&Form> {
        self.index_of(word).map(|index| &self.forms[index])
    }

    /// Where [`Table::form_of`] is among the forms.
    pub fn index_of(&self, word: Word) -> Option<usize> {
        let candidates = self.by_key.get(self.key.get(word) as usize)?;
        candidates.iter().map(|&index| usize::from(index)).find(|&index| self.forms[index].opcode.matches(word))
    }

    pub fn has_mnemonic(&self, mnemonic: &str) -> bool {
        self.by_mnemonic.contains_key(&mnemonic.to_ascii_uppercase())
    }

    /// Appends the text of `word` to `out`, or nothing if it is no instruction.
    pub fn decode(&self, word: Word, site: &Site, out: &mut String) -> Option<Decoded<'_>> {
        let (form, start) = (self.form_of(word)?, out.len());
        let printed = print(&form.syntax, word, site, out);
        out.truncate(if printed.illegal.is_some() { start } else { out.trim_end().len() });
        printed.illegal.is_none().then_some(Decoded { form, stray: word ^ (printed.word | form.opcode.value) })
    }

    /// Encodes `text`, in which the family has found the mnemonic.
    pub fn encode(&self, text: &str, mnemonic: Range<usize>, scope: &dyn Scope) -> Result<Encoded<'_>, Failure> {
        let name = text.get(mnemonic.clone()).unwrap_or("");
        match self.by_mnemonic.get(&name.to_ascii_uppercase()) {
            Some(indices) => parse(indices.iter().map(|&index| &self.forms[usize::from(index)]), text, scope),
            None if name.is_empty() => {
                let rest = text.get(mnemonic.start..).unwrap_or("").trim_end();
                let found = if rest.is_empty() { String::new() } else { format!(", found {}", quoted(rest)) };
                Err(Failure::new(
                    mnemonic.start..mnemonic.start + rest.len(),
                    format!("expected an instruction{found}"),
                    None,
                ))
            }
            None => {
                let suggestion = did_you_mean(name, self.forms.iter().map(|form| form.mnemonic));
                Err(Failure::new(mnemonic, format!("unknown instruction {}", quoted(name)), suggestion))
            }
        }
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
