//! Where a name is looked for. A symbol's key is its name after its scope's prefix, as in `outer::inner::name`.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Scope {
    /// The prefixes of the scopes whose names can be used here, the latest last.
    pub usings: Vec<String>,
    pub next_enumerated: i128,
}

#[derive(Default)]
pub(crate) struct Scopes {
    /// The prefixes of the open scopes. That of the global one, which is empty, is left out.
    open: Vec<String>,
    known: BTreeMap<String, Scope>,
}

impl Scopes {
    pub fn is_unused(&self) -> bool {
        self.known.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn prefix(&self) -> &str {
        self.open.last().map_or("", |prefix| prefix)
    }

    pub fn current(&mut self) -> &mut Scope {
        self.known.entry(self.prefix().to_owned()).or_default()
    }

    /// A scope with no name gets a number, which no source can spell.
    pub fn open(&mut self, name: &str) {
        let name = if name.is_empty() { &self.known.len().to_string() } else { name };
        self.open.push(format!("{}{name}::", self.prefix()));
        self.current();
    }

    pub fn close(&mut self) -> bool {
        self.open.pop().is_some()
    }

    /// A scope and all that it uses, in the order of searching.
    fn reach<'a>(&'a self, prefix: &'a str) -> Vec<&'a str> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), BTreeSet::new(), vec![prefix]);
        while let Some(prefix) = waiting.pop() {
            if seen.insert(prefix) {
                found.push(prefix);
                waiting.extend(self.known.get(prefix).iter().flat_map(|scope| &scope.usings).map(String::as_str));
            }
        }
        found
    }

    /// The scope with this prefix, those around it, and all that they use.
    fn outwards<'a>(&'a self, prefix: &'a str) -> Vec<&'a str> {
        let ends = prefix.rmatch_indices("::").map(|(at, mark)| at + mark.len()).chain([0]);
        ends.flat_map(|end| self.reach(&prefix[..end])).collect()
    }

    /// The prefix of the scope at `path`, seen from the scope `from`. It need not have been opened yet.
    pub fn find(&self, path: &str, from: &str) -> String {
        let mut prefix = if path.is_empty() || path.starts_with("::") { "" } else { from }.to_owned();
        for (index, name) in path.split("::").enumerate().filter(|(_, name)| !name.is_empty()) {
            let parents = if index == 0 { self.outwards(&prefix) } else { self.reach(&prefix) };
            let found = parents.iter().map(|parent| format!("{parent}{name}::")).find(|it| self.known.contains_key(it));
            prefix = found.unwrap_or_else(|| format!("{prefix}{name}::"));
        }
        prefix
    }

    /// The keys that an assignment to `path` may mean. The first is for a new symbol.
    pub fn homes(&self, path: &str, from: &str) -> Vec<String> {
        let (prefix, name) = path.rsplit_once("::").map_or((from.to_owned(), path), |it| (self.find(it.0, from), it.1));
        self.reach(&prefix).iter().map(|prefix| format!("{prefix}{name}")).collect()
    }

    /// The keys that a use of `path` may mean, the nearest first.
    pub fn candidates(&self, path: &str, from: &str) -> Vec<String> {
        let mut keys = if path.contains("::") { self.homes(path, from) } else { Vec::new() };
        if !path.starts_with("::") {
            keys.extend(self.outwards(from).iter().map(|prefix| format!("{prefix}{path}")));
        }
        keys
    }
}
