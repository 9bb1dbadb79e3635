//! The targets, workers and examples that the site was built with.

use opscope_model::TargetInfo;
use opscope_model::link::Link;
use serde::Deserialize;
use std::sync::LazyLock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = opscope)]
extern "C" {
    fn catalog() -> JsValue;
    #[wasm_bindgen(js_name = exampleText)]
    fn example_text(file: &str) -> String;
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| serde_wasm_bindgen::from_value(catalog()).unwrap_throw());

#[derive(Deserialize)]
pub struct Catalog {
    pub targets: Vec<TargetInfo>,
    pub families: Vec<Family>,
    /// The examples in Python and Flint.
    pub kernels: Vec<Example>,
    pub worker: String,
}

#[derive(Deserialize)]
pub struct Family {
    pub name: String,
    pub examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Example {
    pub title: String,
    pub target: String,
    file: String,
    /// The mnemonic of the instruction to select first.
    pub select: Option<String>,
    /// Keys of a link, such as `dialect=clrx`.
    pub settings: Option<String>,
}

impl Catalog {
    /// The level of a target, which may be a device and may have features after a colon.
    pub fn level(&self, target: &str) -> Option<&TargetInfo> {
        let exact = self.targets.iter().find(|level| level.name == target);
        let bare = |name: &str| name.split(':').next().unwrap_or("").to_ascii_lowercase().replace([' ', '_', '-'], "");
        let wanted = bare(target);
        let has_it = |level: &&TargetInfo| level.aliases.iter().chain([&level.name]).any(|name| bare(name) == wanted);
        exact.or_else(|| self.targets.iter().find(has_it))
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
        self.families.iter().flat_map(|family| &family.examples).chain(&self.kernels)
    }
}

impl Example {
    /// Only the first example has one before the bridge has loaded the part `texts`.
    pub fn text(&self) -> String {
        example_text(&self.file)
    }

    pub fn link(&self) -> Link {
        Link::with_settings(&self.target, self.settings.as_deref().unwrap_or(""), &self.text()).unwrap_or_default()
    }
}
