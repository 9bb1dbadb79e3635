//! All of the command's reading and writing.

use crate::report::Stop;
use opscope::Diagnostic;
use opscope_model::limits;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Input, Diagnostic> {
        let is_standard = path == Path::new("-");
        let name = if is_standard { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes = if is_standard { read_limited(io::stdin()) } else { File::open(path).and_then(read_limited) };
        Ok(Input { bytes: bytes.map_err(|cause| Diagnostic::error(format!("cannot read {name}: {cause}")))?, name })
    }

    /// The contents, unless they are binary.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        let text_of = |bytes| Some(decode(bytes)).filter(|text| opscope_model::is_text(text));
        // The start of machine code gives it away, and decoding all of it would take long.
        text_of(&self.bytes[..self.bytes.len().min(1 << 16)]).and_then(|_| text_of(&self.bytes))
    }
}

pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::INPUT_BYTES { Err(io::Error::other(limits::INPUT_TOO_LARGE)) } else { Ok(bytes) }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Standard output, or the file after `-o`.
pub struct Output(Option<PathBuf>);

impl Output {
    pub fn new(path: Option<PathBuf>) -> Output {
        Output(path)
    }

    pub fn was_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn open(&self) -> io::Result<Box<dyn Write>> {
        match self.0.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => Ok(Box::new(File::create(path)?)),
            None => Ok(Box::new(io::stdout().lock())),
        }
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Stop> {
        self.finish(self.open().and_then(|mut out| out.write_all(bytes.as_ref()).and_then(|()| out.flush())))
    }

    /// Writes text with colours, which only a terminal gets.
    pub fn write_styled(&self, text: &str) -> Result<(), Stop> {
        match self.0 {
            Some(_) => self.write(anstream::adapter::strip_str(text).to_string()),
            None => self.finish(anstream::stdout().write_all(text.as_bytes())),
        }
    }

    /// A reader that stops early, as `head` does, is no error.
    pub fn finish(&self, written: io::Result<()>) -> Result<(), Stop> {
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let name = self.0.as_ref().map_or("standard output".to_owned(), |path| path.display().to_string());
                Err(Diagnostic::error(format!("cannot write {name}: {cause}")).into())
            }
            _ => Ok(()),
        }
    }
}
