//! The keys of a study page's link. `docs/links.md` lists them.

use gloo::utils::{history, window};
use opscope_model::link::{Link, escape, unescape};
use opscope_ui::catalog::CATALOG;
use wasm_bindgen::JsValue;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Route(Vec<(String, String)>);

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub route: Route,
    /// Changes whenever diagrams must be laid out again.
    pub width: i32,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

impl Route {
    pub fn current() -> Route {
        let pair = |part: &str| part.split_once('=').and_then(|(key, value)| Some((key.to_owned(), unescape(value)?)));
        Route(fragment().trim_start_matches('#').split('&').filter_map(pair).collect())
    }

    pub fn to(page: &str, target: &str) -> Route {
        Route(Vec::new()).with("v", "1").with("page", page).with("arch", target)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(each, _)| each == key).map(|(_, value)| value.as_str())
    }

    pub fn page(&self) -> &str {
        self.get("page").unwrap_or("")
    }

    pub fn target(&self) -> &str {
        self.get("arch").or_else(|| Some(&CATALOG.examples().next()?.target)).unwrap_or("")
    }

    /// An empty value removes the key.
    pub fn with(&self, key: &str, value: &str) -> Route {
        let others = self.0.iter().filter(|(each, _)| each != key).cloned();
        Route(others.chain((!value.is_empty()).then(|| (key.to_owned(), value.to_owned()))).collect())
    }

    pub fn href(&self) -> String {
        format!(
            "#{}",
            self.0.iter().map(|(key, value)| format!("{key}={}", escape(value))).collect::<Vec<_>>().join("&")
        )
    }

    pub fn go(&self) {
        go(&self.href());
    }

    /// Changes the URL without an entry in the history, as each letter of a search does.
    pub fn record(&self) {
        // A browser may refuse rapid changes, and then the URL lags behind.
        drop(history().replace_state_with_url(&JsValue::NULL, "", Some(&self.href())));
    }

    /// A callback that goes to this route with another value of one key.
    pub fn changer(&self, key: &'static str) -> Callback<String> {
        let route = self.clone();
        Callback::from(move |value: String| route.with(key, &value).go())
    }
}

pub fn go(href: &str) {
    drop(window().location().set_hash(href));
}

pub fn playground(target: &str, text: &str) -> Link {
    Link { target: target.to_owned(), text: text.to_owned(), ..Link::default() }
}
