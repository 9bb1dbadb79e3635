//! The order of OpenCL 2's relocations under `.hsalayout`, and of the symbols in ROCm's GOT. It means nothing to a
//! loader, but clrxasm's follows a hash table of all symbols, as GCC's C++ library keeps one, so the same file needs
//! the same order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The sizes through which the table grows. It grows when it has more symbols than buckets.
const BUCKETS: [u64; 15] = [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061];
/// Pseudo-ops whose first argument they define.
const DEFINING: [&str; 5] = [".set", ".equ", ".equiv", ".eqv", ".for"];
/// Pseudo-ops all of whose arguments are symbols.
const DECLARING: [&str; 6] = [".global", ".globl", ".local", ".weak", ".enum", ".gotsym"];
/// How many symbols [`Mentions::declaration`] may place in all of its trials.
const SEARCH_BUDGET: usize = 200_000;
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
    /// Those of a disassembly, which has one statement to a line.
    pub fn of(source: &str) -> Mentions {
        let mut mentions = Mentions::default();
        source.lines().for_each(|line| mentions.note(line.trim()));
        mentions
    }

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
                self.add(word, Some(word) == defined || is(&DECLARING));
            }
        }
    }

    /// The symbols, in the order of their first use.
    fn symbols(&self) -> Vec<&str> {
        let mut by_place = vec![None; self.words.len()];
        self.words
            .iter()
            .for_each(|(word, (place, is_defined))| by_place[*place] = (*is_defined && word != ".").then_some(&**word));
        by_place.into_iter().flatten().collect()
    }

    /// The symbols, in the order in which clrxasm goes through them.
    pub fn order(&self) -> Vec<&str> {
        order(&self.symbols())
    }

    /// An order in which to declare the `names` before all else, so that those of each group come out in the group's
    /// order. It may add unused names, which make the table grow at other points.
    pub fn declaration(&self, names: &[String], groups: &[Vec<&str>]) -> Vec<String> {
        let (mut declared, mut known) = (names.iter().map(String::as_str).collect::<Vec<&str>>(), BTreeSet::new());
        known.extend(declared.iter().copied());
        let rest: Vec<&str> = self.symbols().into_iter().filter(|name| !known.contains(name)).collect();
        let unused: Vec<String> = (0..64).map(|index| format!(".Lorder{index}")).collect();
        for trial in 0..(SEARCH_BUDGET / (rest.len() + names.len() + unused.len())).min(4 * unused.len()) {
            let start: Vec<&str> =
                unused[..trial / 4].iter().map(String::as_str).chain(declared.iter().copied()).collect();
            let result = order(&[&start[..], &rest].concat());
            // Each name takes the place of the one that came out where it should have.
            let mut swaps = BTreeMap::new();
            for group in groups {
                let mut members = BTreeSet::new();
                members.extend(group.iter().copied());
                swaps.extend(result.iter().copied().filter(|name| members.contains(name)).zip(group.iter().copied()));
            }
            if swaps.iter().all(|(found, wanted)| found == wanted) {
                return start.into_iter().map(str::to_owned).collect();
            }
            declared = declared.iter().map(|name| *swaps.get(name).unwrap_or(name)).collect();
            // Names that share a bucket stay together, so the groups may have to be mixed another way.
            if trial % 4 == 3 {
                declared.rotate_left(trial / 4 % names.len());
                declared.swap(0, trial % names.len());
            }
        }
        names.to_vec()
    }
}

/// The order of a table that gets these symbols one by one.
fn order<'a>(symbols: &[&'a str]) -> Vec<&'a str> {
    let (mut names, mut left) = (vec!["."], symbols.iter().copied().peekable());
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
