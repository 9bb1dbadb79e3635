//! Drafts in local storage. Each is a link fragment under a key of its own, so that neither a link nor
//! another tab overwrites it.

use gloo::utils::window;
use opscope_model::link::Link;
use opscope_model::sort_by_rank;
use web_sys::Storage;

/// What follows is the time of the draft's last change, in milliseconds.
const PREFIX: &str = "opscope.draft.";
const KEPT: usize = 30;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub key: String,
    pub link: Link,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// Newest first.
fn keys(storage: &Storage) -> Vec<String> {
    let all = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok().flatten());
    let mut keys: Vec<String> = all.filter(|key| key.starts_with(PREFIX)).collect();
    sort_by_rank(&mut keys, |key| u64::MAX - key[PREFIX.len()..].parse().unwrap_or(0));
    keys
}

/// Newest first.
pub fn all() -> Vec<Draft> {
    let Some(storage) = storage() else { return Vec::new() };
    let read = |key: String| Some(Draft { link: Link::from_fragment(&storage.get_item(&key).ok()??).ok()?, key });
    keys(&storage).into_iter().filter_map(read).collect()
}

/// Stores a draft in place of the one at `replaced`, and returns its key.
pub fn save(fragment: &str, replaced: Option<&str>) -> Option<String> {
    let (storage, key) = (storage()?, format!("{PREFIX}{}", js_sys::Date::now() as u64));
    storage.set_item(&key, fragment).ok()?;
    let others = keys(&storage).into_iter().filter(|other| *other != key);
    let (stale, kept): (Vec<_>, Vec<_>) = others.partition(|other| Some(other.as_str()) == replaced);
    for key in stale.iter().chain(kept.iter().skip(KEPT - 1)) {
        storage.remove_item(key).ok()?;
    }
    Some(key)
}

impl Draft {
    pub fn title(&self) -> String {
        let first_line = self.link.text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("(empty)");
        format!("{}: {}", self.link.target, first_line.chars().take(40).collect::<String>())
    }
}
