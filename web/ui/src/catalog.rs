//! The targets, workers and examples that the site was built with.

use opscope_model::TargetInfo;
use opscope_model::link::Link;
use serde::Deserialize;
use std::sync::LazyLock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = opscope)]
extern "C" {
    fn catalog() -> JsValue;
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| serde_wasm_bindgen::from_value(catalog()).unwrap_throw());

#[derive(Deserialize)]
pub struct Catalog {
    pub targets: Vec<TargetInfo>,
    pub families: Vec<Family>,
}

#[derive(Deserialize)]
pub struct Family {
    pub name: String,
    pub worker: String,
    pub examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Example {
    pub title: String,
    pub target: String,
    pub text: String,
    /// The mnemonic of the instruction to select first.
    pub select: Option<String>,
}

impl Catalog {
    /// The level of a target, which may be a device and may have features after a colon.
    pub fn level(&self, target: &str) -> Option<&TargetInfo> {
        let bare = |name: &str| name.split(':').next().unwrap_or("").to_ascii_lowercase().replace([' ', '_', '-'], "");
        let wanted = bare(target);
        self.targets.iter().find(|level| level.aliases.iter().chain([&level.name]).any(|name| bare(name) == wanted))
    }

    /// An index into `families`.
    pub fn family(&self, target: &str) -> usize {
        let level = self.level(target);
        self.families.iter().position(|family| level.is_some_and(|level| level.family == family.name)).unwrap_or(0)
    }

    /// Bytes in a word as the target's tools print it.
    pub fn word_size(&self, target: &str) -> usize {
        self.level(target).map_or(4, |level| level.word_size)
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        self.families.iter().flat_map(|family| &family.examples)
    }
}

impl Example {
    pub fn link(&self) -> Link {
        Link { target: self.target.clone(), text: self.text.clone(), ..Link::default() }
    }
}
