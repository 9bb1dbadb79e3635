//! The reference and practice questions, from the target's forms.

use super::samples::{Random, samples};
use crate::{Target, hex};
use opscope_encoding::{Encoding, Form, Opcode};
use opscope_model::study::{Entry, FormInfo, MOST_QUESTIONS, OpcodeMap, Request, Response};
use opscope_model::wording::{did_you_mean, quoted};
use opscope_model::{Diagnostic, Explanation, FieldInfo, Reading, Role, build};

const SAMPLES_COMPARED: usize = 60;
const EXAMPLES_PER_FORM: usize = 3;
/// The percentage of a question's choices that leave the default.
const QUESTION_DARING: u64 = 15;

#[inline(never)]
pub fn answer(target: Target, request: Request) -> Result<Response, Diagnostic> {
    let forms = target.family.forms(target.mode);
    Ok(match request {
        Request::Index => index(&forms, &target.family.encodings(target.mode)),
        Request::Page { mnemonic } => page(target, &forms, stem(&forms, &mnemonic))?,
        Request::Questions { seed, count, mnemonics } => {
            Response::Questions(questions(target, &forms, seed, count, &mnemonics)?)
        }
        Request::Answer { text, is_hex: true } => Response::Bytes(hex::read(&text, "", Reading::Auto, false)?.bytes),
        Request::Answer { text, is_hex: false } => Response::Bytes(target.encode(&text)?),
    })
}

fn mnemonics<'a>(forms: impl Iterator<Item = &'a &'a Form>) -> Vec<&'static str> {
    let mut names: Vec<&str> = forms.map(|form| form.mnemonic).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether every word of `inner` is one of `outer`.
fn is_within(inner: &Opcode, outer: &Opcode) -> bool {
    inner.mask & outer.mask == outer.mask && inner.overlaps(outer)
}

fn is_inside(inner: &Opcode, outer: &Opcode) -> bool {
    inner != outer && is_within(inner, outer)
}

fn index(forms: &[&Form], encodings: &[Encoding]) -> Response {
    // A format may take its prefix from another's opcodes, as SOP1 does from SOP2's. Its forms are its own.
    let is_in = |form: &Form, prefix: &Opcode| {
        let is_nearer = |other: &Opcode| is_inside(other, prefix) && is_within(&form.opcode, other);
        form.opcode.overlaps(prefix) && !encodings.iter().any(|other| is_nearer(&other.prefix))
    };
    let entry = |mnemonic: &str| {
        let own: Vec<&&Form> = forms.iter().filter(|form| form.mnemonic == mnemonic).collect();
        let mut numbers = Vec::new();
        for Encoding { prefix, number, .. } in encodings {
            let (too_large, inside) =
                (u64::MAX.unbounded_shl(number.width()), own.iter().filter(|form| is_in(form, prefix)));
            numbers.extend(inside.map(|form| {
                [number.get(form.opcode.mask | prefix.mask) | too_large, number.get(form.opcode.value | prefix.value)]
            }));
        }
        Entry { mnemonic: mnemonic.to_owned(), doc: own.first().map_or("", |form| form.doc).to_owned(), numbers }
    };
    let map = |encoding: &Encoding| {
        let inside: Vec<&Form> = forms.iter().copied().filter(|form| is_in(form, &encoding.prefix)).collect();
        let Encoding { name, prefix, field, number } = encoding;
        let opcodes = (0..1 << field.width())
            .map(|value| Opcode { mask: prefix.mask | field.mask(), value: prefix.value | field.place(value) });
        let cell = |opcode: Opcode| {
            let names = mnemonics(inside.iter().filter(|form| form.opcode.overlaps(&opcode)));
            (number.get(opcode.value), names.into_iter().map(str::to_owned).collect())
        };
        let nested = |opcode: Opcode| {
            let inner =
                encodings.iter().find(|other| is_inside(&other.prefix, prefix) && other.prefix.overlaps(&opcode))?;
            Some((number.get(opcode.value), inner.name.clone()))
        };
        let bits = build!(FieldInfo { ranges: field.ranges() }).bit_list();
        OpcodeMap {
            name: name.clone(),
            bits,
            cells: opcodes.clone().map(cell).collect(),
            prefixes: opcodes.filter_map(nested).collect(),
        }
    };
    Response::Index {
        entries: mnemonics(forms.iter()).into_iter().map(entry).collect(),
        maps: encodings.iter().map(map).collect(),
    }
}

fn named<'a>(target: Target, forms: &[&'a Form], mnemonic: &str) -> Result<Vec<&'a Form>, Diagnostic> {
    let found: Vec<&Form> = forms.iter().copied().filter(|form| form.mnemonic.eq_ignore_ascii_case(mnemonic)).collect();
    let suggestion = || did_you_mean(mnemonic, forms.iter().map(|form| form.mnemonic));
    let missing = || {
        Diagnostic::error(format!("{} has no instruction {}", target.name(), quoted(mnemonic))).with_notes(suggestion())
    };
    if found.is_empty() { Err(missing()) } else { Ok(found) }
}

/// The mnemonic as the table has it, for a name that may have a suffix such as `_e64`.
fn stem<'a>(forms: &[&Form], name: &'a str) -> &'a str {
    let starts_name = |mnemonic: &&str| {
        let parts = name.split_at_checked(mnemonic.len());
        parts.is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(mnemonic) && !rest.starts_with(char::is_alphanumeric)
        })
    };
    forms.iter().map(|form| form.mnemonic).filter(starts_name).max_by_key(|mnemonic| mnemonic.len()).unwrap_or(name)
}

fn page(target: Target, forms: &[&Form], mnemonic: &str) -> Result<Response, Diagnostic> {
    let has_it =
        |level: &Target| level.family.forms(level.mode).iter().any(|form| form.mnemonic.eq_ignore_ascii_case(mnemonic));
    let targets: Vec<String> = target.levels().filter(has_it).map(|level| level.name()).collect();
    let info = |form: &Form| FormInfo {
        variant: form.variant.to_owned(),
        doc: form.doc.to_owned(),
        usage: form.usage(),
        examples: examples(target, form),
    };
    let own = named(target, forms, mnemonic)
        .or_else(|missing| if targets.is_empty() { Err(missing) } else { Ok(Vec::new()) })?;
    // A form that is only another spelling of an instruction has no words of its own to show.
    let (shown, spellings): (Vec<_>, Vec<_>) = own.into_iter().map(info).partition(|form| !form.examples.is_empty());
    Ok(Response::Page {
        mnemonic: mnemonic.to_owned(),
        targets,
        forms: if shown.is_empty() { spellings } else { shown },
    })
}

/// Short text with different operands reads best.
fn clumsiness(example: &Explanation) -> usize {
    let operands =
        example.fields.iter().filter(|field| matches!(field.role, Role::Destination | Role::Source | Role::Immediate));
    example.text.len() + 4 * operands.filter(|field| !field.spans.is_empty() && field.number() == 0).count()
}

/// The plainest instruction of the form, and then those that have fields which it lacks.
fn examples(target: Target, form: &Form) -> Vec<Explanation> {
    let mut found: Vec<Explanation> = samples(target, form, 0, &mut Random(0)).take(SAMPLES_COMPARED).collect();
    let mut chosen: Vec<Explanation> = Vec::new();
    while chosen.len() < EXAMPLES_PER_FORM {
        let is_new = |field: &FieldInfo| {
            field.role != Role::Ignored
                && !chosen.iter().flat_map(|each| &each.fields).any(|known| known.name == field.name)
        };
        found.retain(|example| example.fields.iter().any(is_new));
        let Some(best) = found.iter().min_by_key(|example| clumsiness(example)) else { break };
        chosen.push(best.clone());
    }
    chosen
}

fn questions(
    target: Target,
    forms: &[&Form],
    seed: u64,
    count: usize,
    chosen: &[String],
) -> Result<Vec<Explanation>, Diagnostic> {
    let names = if chosen.is_empty() { mnemonics(forms.iter()) } else { chosen.iter().map(String::as_str).collect() };
    names.iter().take(chosen.len()).try_for_each(|name| named(target, forms, name).map(drop))?;
    let mut random = Random(seed);
    let mut question = || {
        let own = named(target, forms, names.get(random.below(names.len() as u64) as usize)?).ok()?;
        let form = own.get(random.below(own.len() as u64) as usize)?;
        samples(target, form, QUESTION_DARING, &mut random).take(3).min_by_key(clumsiness)
    };
    let count = count.clamp(1, MOST_QUESTIONS);
    Ok((0..4 * count).filter_map(|_| question()).take(count).collect())
}
