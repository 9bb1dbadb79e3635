//! The page's state as a URL fragment. `docs/links.md` gives the format.

use crate::compile::{CompileTarget, Machine, NumberType};
use crate::kernel;
use crate::playground::Opened;
use crate::wording::quoted;
use crate::{Language, Reading, Window, limits, parse_number};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// Past this many characters, chat and mail programs may cut a link.
pub const LONG_LINK: usize = 8000;
/// Encoded text up to this length stays readable in the link.
const READABLE_LENGTH: usize = 400;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b':');

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub target: String,
    pub dialect: Option<String>,
    pub compact: bool,
    /// Whether to keep reuse flags as they are written, in a dialect that would choose them.
    pub no_reuse: bool,
    /// `None` leaves it to detection. A link that was read always has one.
    pub language: Option<Language>,
    pub text: String,
    pub reading: Reading,
    pub window: Window,
    /// The byte offset in the code of the selected row.
    pub selection: Option<u64>,
    /// Whether machine code is shown as bytes rather than words.
    pub show_bytes: bool,
    pub pin: Option<Pin>,
    /// Whether the page is inside another, and shows no more than its panes.
    pub embed: bool,
    /// The panes to show; all of them if this is empty.
    pub panes: Vec<String>,
    /// The name in `files` of the container that the text came from.
    pub container: Option<String>,
    pub kernel: Option<String>,
    /// Includes and containers, by name.
    pub files: Vec<(String, Vec<u8>)>,
    pub compile: kernel::Settings,
}

/// An instruction that is kept for comparison.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub target: String,
    pub hex: String,
    /// Another target on which to compare it with itself, rather than with the selection.
    pub on: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("it has format version {}, which this release does not know", quoted(.0))]
    Version(String),
    #[error("its `{0}` part is missing")]
    Missing(&'static str),
    #[error("its {} part is cut off or altered", quoted(.0))]
    Damaged(String),
    #[error("it unpacks to more than the limit of 128 MiB")]
    TooLarge,
}

impl Link {
    /// The fragment, without its `#`.
    pub fn to_fragment(&self) -> String {
        self.fragment_with(&self.body())
    }

    /// The key and the value that hold the text and the files. Only this is slow to make.
    pub fn body(&self) -> String {
        let is_short = self.text.len() <= READABLE_LENGTH && self.files.is_empty();
        match is_short.then(|| escape(&self.text)).filter(|text| text.len() <= READABLE_LENGTH) {
            Some(text) if self.language == Some(Language::Hex) => format!("hex={text}"),
            Some(text) => format!("src={text}"),
            None => format!("z={}", self.packed()),
        }
    }

    /// Bytes of text and files.
    pub fn size(&self) -> usize {
        self.text.len() + self.files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
    }

    pub fn fragment_with(&self, body: &str) -> String {
        let language = self.language.unwrap_or_default();
        let number = |value: u64| format!("{value:#x}");
        let parts = [
            ("v", Some("1".to_owned())),
            ("arch", Some(escape(&self.target))),
            ("dialect", self.dialect.as_deref().map(escape)),
            ("compact", self.compact.then(|| "1".to_owned())),
            ("reuse", self.no_reuse.then(|| "0".to_owned())),
            ("lang", (body.starts_with("z=") || language.is_kernel()).then(|| language.name().to_owned())),
            ("from", (self.reading != Reading::Auto).then(|| self.reading.name().to_owned())),
            ("offset", (self.window.offset != 0).then(|| number(self.window.offset))),
            ("length", self.window.length.map(number)),
            ("base", (self.window.base != 0).then(|| number(self.window.base))),
            ("container", self.container.as_deref().map(escape)),
            ("kernel", self.kernel.as_deref().map(escape)),
            ("show", self.show_bytes.then(|| "bytes".to_owned())),
            ("embed", self.embed.then(|| "1".to_owned())),
            (
                "panes",
                (!self.panes.is_empty())
                    .then(|| self.panes.iter().map(|pane| escape(pane)).collect::<Vec<_>>().join(",")),
            ),
            ("pin", self.pin.as_ref().map(|pin| escape(&pin.hex))),
            ("pinarch", self.pin.as_ref().map(|pin| escape(&pin.target))),
            ("pinon", self.pin.as_ref().and_then(|pin| pin.on.as_deref()).map(escape)),
            ("sel", self.selection.map(number)),
        ];
        let mut fragment = String::new();
        let mut add = |key: &str, value: Option<String>| fragment.extend(value.map(|value| format!("{key}={value}&")));
        parts.into_iter().for_each(|(key, value)| add(key, value));
        if language.is_kernel() {
            write_settings(&self.compile, &mut add);
        }
        // The body goes last, so that a link that is cut short loses nothing in silence but readable text.
        fragment + body
    }

    pub fn from_fragment(fragment: &str) -> Result<Link, LinkError> {
        let mut link = Link::default();
        let mut has_body = false;
        for part in fragment.trim_start_matches('#').split('&') {
            let (key, encoded) = part.split_once('=').unwrap_or((part, ""));
            let damaged = || LinkError::Damaged(key.to_owned());
            let text = || unescape(encoded).ok_or_else(damaged);
            let number = || parse_number(encoded).ok_or_else(damaged);
            match key {
                "v" if encoded != "1" => return Err(LinkError::Version(encoded.to_owned())),
                "arch" => link.target = text()?,
                "dialect" => link.dialect = Some(text()?),
                "compact" => link.compact = encoded == "1",
                "reuse" => link.no_reuse = encoded == "0",
                "lang" => {
                    let named = Language::ALL.into_iter().find(|language| language.name() == encoded);
                    link.language = Some(named.ok_or_else(damaged)?);
                }
                "from" => link.reading = Reading::from_name(encoded).ok_or_else(damaged)?,
                "offset" => link.window.offset = number()?,
                "length" => link.window.length = Some(number()?),
                "base" => link.window.base = number()?,
                "container" => link.container = Some(text()?),
                "kernel" => link.kernel = Some(text()?),
                "show" => link.show_bytes = encoded == "bytes",
                "embed" => link.embed = encoded == "1",
                "panes" => link.panes = text()?.split(',').map(str::to_owned).collect(),
                "pin" => link.pin.get_or_insert_default().hex = text()?,
                "pinarch" => link.pin.get_or_insert_default().target = text()?,
                "pinon" => link.pin.get_or_insert_default().on = Some(text()?),
                "sel" => link.selection = Some(number()?),
                "src" => link.text = text()?,
                "hex" => (link.text, link.language) = (text()?, Some(Language::Hex)),
                "z" => link.unpack(encoded)?,
                _ => read_setting(&mut link.compile, key, encoded).ok_or_else(damaged)?,
            }
            has_body |= matches!(key, "src" | "hex" | "z");
        }
        link.language.get_or_insert(Language::Assembly);
        match (link.target.is_empty(), has_body) {
            (true, _) => Err(LinkError::Missing("arch")),
            (_, false) => Err(LinkError::Missing("src")),
            _ => Ok(link),
        }
    }

    /// `settings` are keys as a fragment has them, such as `lang=python&count=8`.
    pub fn with_settings(target: &str, settings: &str, text: &str) -> Result<Link, LinkError> {
        let link = Link::from_fragment(&format!("arch={}&{settings}&src=", escape(target)))?;
        Ok(Link { text: text.to_owned(), language: link.language.filter(|each| *each != Language::Assembly), ..link })
    }

    /// Takes on a file that a worker has opened.
    pub fn adopt(&mut self, opened: Opened, file_name: &str, bytes: &[u8]) {
        let container = opened.is_container.then(|| file_name.to_owned());
        let files = container.iter().map(|name| (name.clone(), bytes.to_vec())).collect();
        let kept = self.dialect.take().filter(|_| opened.target == self.target && !opened.is_container);
        let dialect = opened.dialect.or(kept);
        let Opened { target, text, kernel, .. } = opened;
        *self = Link {
            target,
            dialect,
            text,
            kernel,
            container,
            files,
            show_bytes: self.show_bytes,
            pin: self.pin.take(),
            ..Link::default()
        };
    }

    pub fn shows(&self, pane: &str) -> bool {
        self.panes.is_empty() || self.panes.iter().any(|name| name == pane)
    }

    pub fn close_container(&mut self) {
        if let Some(name) = self.container.take() {
            self.files.retain(|(each, _)| *each != name);
        }
        self.kernel = None;
    }

    /// Adds a file, in place of any that has its name.
    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        self.files.retain(|(each, _)| *each != name);
        self.files.push((name, bytes));
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|(each, _)| each == name).map(|(_, bytes)| bytes.as_slice())
    }

    #[inline(never)]
    fn packed(&self) -> String {
        let mut data = Vec::new();
        if self.files.is_empty() && !self.text.starts_with('\0') {
            data.extend(self.text.as_bytes());
        } else {
            let files = self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
            for (name, bytes) in [("", self.text.as_bytes())].into_iter().chain(files) {
                data.extend(format!("\0{} {}\n", escape(name), bytes.len()).as_bytes());
                data.extend(bytes);
            }
        }
        URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&data, 6))
    }

    fn unpack(&mut self, encoded: &str) -> Result<(), LinkError> {
        let damaged = || LinkError::Damaged("z".to_owned());
        let deflated = URL_SAFE_NO_PAD.decode(encoded.trim_end_matches('=')).map_err(|_| damaged())?;
        let data = decompress_to_vec_with_limit(&deflated, limits::INPUT_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { LinkError::TooLarge } else { damaged() }
        })?;
        let text = if data.first() == Some(&0) {
            self.files = split_files(&data).ok_or_else(damaged)?;
            self.files.remove(0).1
        } else {
            data
        };
        self.text = String::from_utf8(text).map_err(|_| damaged())?;
        Ok(())
    }
}

fn write_settings(settings: &kernel::Settings, add: &mut dyn FnMut(&str, Option<String>)) {
    let number = |value: Option<usize>| value.map(|value| value.to_string());
    add("to", Some(settings.target.name().to_owned()));
    add("type", Some(settings.number_type.name().to_owned()));
    add("stage", settings.stage.as_deref().map(escape));
    add("line", number(settings.line));
    add("on", Some(settings.machine.name().to_owned()));
    add("count", number(settings.count.map(|count| count as usize)));
    for (name, typed) in &settings.inputs {
        add(&format!("in.{}", escape(name)), Some(escape(typed)));
    }
    add("across", settings.across.as_deref().map(escape));
    add("thread", number((settings.thread != 0).then_some(settings.thread as usize)));
    add("step", number((settings.step != 0).then_some(settings.step)));
}

/// `None` if the value is damaged. An unknown key is ignored.
fn read_setting(settings: &mut kernel::Settings, key: &str, encoded: &str) -> Option<()> {
    let number = || u32::try_from(parse_number(encoded)?).ok();
    match key {
        "to" => settings.target = CompileTarget::from_name(encoded)?,
        "type" => settings.number_type = NumberType::from_name(encoded)?,
        "stage" => settings.stage = Some(unescape(encoded)?),
        "line" => settings.line = Some(number()? as usize),
        "on" => settings.machine = Machine::from_name(encoded)?,
        "count" => settings.count = Some(number()?),
        "across" => settings.across = Some(unescape(encoded)?),
        "thread" => settings.thread = number()?,
        "step" => settings.step = number()? as usize,
        _ => {
            if let Some(name) = key.strip_prefix("in.") {
                settings.set_input(unescape(name)?, unescape(encoded)?);
            }
        }
    }
    Some(())
}

fn split_files(mut data: &[u8]) -> Option<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    while !data.is_empty() {
        let (header, rest) = data.split_at(data.iter().position(|&byte| byte == b'\n')? + 1);
        let (name, length) = str::from_utf8(header).ok()?.strip_prefix('\0')?.trim_end().split_once(' ')?;
        let (bytes, rest) = rest.split_at_checked(length.parse().ok()?)?;
        files.push((unescape(name)?, bytes.to_vec()));
        data = rest;
    }
    Some(files)
}

pub fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub fn unescape(encoded: &str) -> Option<String> {
    let is_cut_escape = matches!(encoded.as_bytes(), [.., b'%'] | [.., b'%', b'0'..=b'9' | b'A'..=b'F']);
    percent_decode_str(encoded).decode_utf8().ok().filter(|_| !is_cut_escape).map(String::from)
}
