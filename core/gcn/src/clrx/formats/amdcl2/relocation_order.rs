//! The order of relocations under `.hsalayout`. It means nothing to a loader, but clrxasm's follows a hash table of
//! all symbols, as GCC's C++ library keeps one, so the same file needs the same order.

use std::collections::{BTreeMap, VecDeque};

/// The sizes through which the table grows. It grows when it has more symbols than buckets.
const BUCKETS: [u64; 15] = [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061];
/// Pseudo-ops whose first argument they define.
const DEFINING: [&str; 5] = [".set", ".equ", ".equiv", ".eqv", ".for"];
/// Pseudo-ops whose arguments are names, but not those of symbols.
const NAMING: [&str; 7] = [".kernel", ".kcode", ".arg", ".section", ".dims", ".macro", ".use_grid_workgroup_count"];

/// The words of a source, in the order of their first use.
#[derive(Default)]
pub struct Mentions {
    /// Each word's place in that order, and whether it has been defined as a symbol.
    words: BTreeMap<String, (usize, bool)>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_.$".contains(character)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').step_by(2).flat_map(|code| code.split(|c| !is_name_part(c))).filter(|word| !word.is_empty())
}

fn hash(name: &str) -> u64 {
    name.bytes().fold(0, |hash, byte| (hash << 8 ^ u64::from(byte)).wrapping_mul(0xbf14_6a3d))
}

/// A table walks its buckets from the one that was filled last, and each from its last entry.
fn walk<'a>(names: &[&'a str], buckets: u64) -> Vec<&'a str> {
    let (mut places, mut filled) = (BTreeMap::new(), Vec::<VecDeque<&str>>::new());
    for name in names {
        let place = *places.entry(hash(name) % buckets).or_insert(filled.len() as u64) as usize;
        filled.resize(filled.len().max(place + 1), VecDeque::new());
        filled[place].push_front(name);
    }
    filled.into_iter().rev().flatten().collect()
}

impl Mentions {
    fn add(&mut self, word: &str, is_defined: bool) {
        let place = self.words.len();
        match self.words.get_mut(word) {
            Some(known) => known.1 |= is_defined,
            None => drop(self.words.insert(word.to_owned(), (place, is_defined))),
        }
    }

    /// Takes the first label of a statement, or else all of it.
    pub fn note(&mut self, statement: &str) {
        let (first, rest) = statement.split_at(statement.find(|c| !is_name_part(c)).unwrap_or(statement.len()));
        let (rest, is) =
            (rest.trim_start(), |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(first)));
        if rest.starts_with(':') && first.starts_with(|c: char| c.is_ascii_digit()) {
            return ["b", "f"].iter().for_each(|direction| self.add(&format!("{first}{direction}"), true));
        } else if rest.starts_with(':') {
            return self.add(first, true);
        } else if is(&NAMING) {
            return;
        }
        let named = words(rest).next().filter(|_| is(&DEFINING) || first.starts_with(".get_"));
        let defined = if rest.starts_with('=') { Some(first) } else { named };
        // A symbol is entered after those in its value.
        for word in words(rest).filter(|word| Some(*word) != defined).chain(defined) {
            let is_number =
                word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('f') || word.starts_with("0x");
            if !is_number {
                self.add(word, Some(word) == defined || is(&[".enum"]));
            }
        }
    }

    /// The symbols, in the order in which clrxasm resolves their uses.
    pub fn order(&self) -> Vec<&str> {
        let mut by_place = vec![None; self.words.len()];
        self.words
            .iter()
            .for_each(|(word, (place, is_defined))| by_place[*place] = (*is_defined && word != ".").then_some(word));
        let (mut names, mut left) = (vec!["."], by_place.into_iter().flatten().map(String::as_str).peekable());
        for (step, buckets) in BUCKETS.into_iter().enumerate() {
            let room = if step + 1 == BUCKETS.len() { usize::MAX } else { buckets as usize - names.len() };
            names.extend(left.by_ref().take(room));
            names = walk(&names, buckets);
            if left.peek().is_none() {
                break;
            }
        }
        names
    }
}
