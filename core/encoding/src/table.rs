use crate::codec::{Scope, Site};
use crate::{Bits, Encoded, Failure, Form, Node, Template, Word, parse};
use opscope_model::sort_by_rank;
use opscope_model::wording::{did_you_mean, quoted};
use std::ops::Range;

const MNEMONIC_BUCKETS: usize = 2048;

/// Every form of one target. It is built once and lasts as long as the program.
pub struct Table {
    forms: &'static [Form],
    templates: Vec<Template<'static>>,
    key: Bits,
    /// For each value of `key`, the forms that it may be, by falling priority.
    by_key: Buckets,
    /// In the order declared.
    by_mnemonic: Buckets,
}

/// Lists of forms' numbers, stored end to end.
struct Buckets {
    starts: Vec<u32>,
    forms: Vec<u16>,
}

impl Buckets {
    /// Takes pairs of a bucket and a form, and keeps their order within each bucket.
    fn new(count: usize, entries: &[(u32, u16)]) -> Buckets {
        let (mut starts, mut forms) = (vec![0; count + 1], vec![0; entries.len()]);
        entries.iter().for_each(|&(bucket, _)| starts[bucket as usize] += 1);
        (1..=count).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        for &(bucket, form) in entries.iter().rev() {
            starts[bucket as usize] -= 1;
            forms[starts[bucket as usize] as usize] = form;
        }
        Buckets { starts, forms }
    }

    #[inline]
    fn get(&self, bucket: usize) -> impl Iterator<Item = usize> + Clone {
        self.forms[self.starts[bucket] as usize..self.starts[bucket + 1] as usize].iter().map(|&form| form.into())
    }
}

/// The same in any letter case.
fn bucket_of(mnemonic: &str) -> usize {
    mnemonic.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(37).wrapping_add((byte | 0x20).into()))
        % MNEMONIC_BUCKETS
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
        let forms: &'static [Form] = forms.leak();
        let mut numbered: Vec<(u16, &Form)> = (0..).zip(forms).collect();
        let named: Vec<_> = numbered.iter().map(|(index, form)| (bucket_of(form.mnemonic) as u32, *index)).collect();
        let mut keyed = Vec::new();
        sort_by_rank(&mut numbered, |(_, form)| (u8::MAX - form.priority).into());
        for (index, form) in numbered {
            let (fixed, free) = (key.get(form.opcode.value), key.get(!form.opcode.mask));
            let subsets = std::iter::successors(Some(free), |&subset| Some(subset.checked_sub(1)? & free));
            keyed.extend(subsets.map(|subset| ((fixed | subset) as u32, index)));
        }
        let (by_key, by_mnemonic) = (Buckets::new(1 << key.width(), &keyed), Buckets::new(MNEMONIC_BUCKETS, &named));
        Table { forms, templates: forms.iter().map(Template::new).collect(), key, by_key, by_mnemonic }
    }

    pub fn forms(&self) -> &'static [Form] {
        self.forms
    }

    /// The form whose opcode `word` has, whether or not its other fields are legal.
    pub fn form_of(&self, word: Word) -> Option<&'static Form> {
        self.index_of(word).map(|index| &self.forms[index])
    }

    /// Where [`Table::form_of`] is among the forms.
    pub fn index_of(&self, word: Word) -> Option<usize> {
        self.by_key.get(self.key.get(word) as usize).find(|&index| self.forms[index].opcode.matches(word))
    }

    pub fn template_of(&self, word: Word) -> Option<&Template<'static>> {
        self.index_of(word).map(|index| &self.templates[index])
    }

    /// The forms with this mnemonic, in any letter case.
    pub fn named(&self, mnemonic: &str) -> impl Iterator<Item = &Template<'static>> + Clone {
        let is_named =
            move |it: &&Template| it.form.mnemonic == mnemonic || it.form.mnemonic.eq_ignore_ascii_case(mnemonic);
        self.by_mnemonic.get(bucket_of(mnemonic)).map(|index| &self.templates[index]).filter(is_named)
    }

    pub fn has_mnemonic(&self, mnemonic: &str) -> bool {
        self.named(mnemonic).next().is_some()
    }

    /// Appends the text of `word` to `out`, or nothing if it is no instruction.
    pub fn decode(&self, word: Word, site: &Site, out: &mut String) -> Option<Decoded<'_>> {
        let (template, start) = (self.template_of(word)?, out.len());
        let (form, printed) = (template.form, template.print(word, site, out));
        out.truncate(if printed.illegal.is_some() { start } else { out.trim_ascii_end().len() });
        printed.illegal.is_none().then_some(Decoded { form, stray: word ^ (printed.word | form.opcode.value) })
    }

    /// Encodes `text`, in which the family has found the mnemonic.
    pub fn encode(&self, text: &str, mnemonic: Range<usize>, scope: &dyn Scope) -> Result<Encoded<'_>, Failure> {
        let name = text.get(mnemonic.clone()).unwrap_or("");
        let templates = self.named(name);
        match templates.clone().next() {
            Some(_) => parse(templates, text, scope),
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
