//! Messages between the page and its workers.

use crate::container::{ELF_MAGIC, UNKNOWN_ELF};
use crate::kernel::{Compiled, Results};
use crate::link::Link;
use crate::study;
use crate::timing::Timing;
use crate::{Assembly, ContainerInfo, Explanation, Language, Reading, Role, RowKind, Token, Window};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Keeps the worker to one family. It is the first request.
    Serve {
        family: String,
    },
    /// Compiles, assembles or disassembles. The worker keeps the result for the requests that follow.
    Build(Box<Link>),
    /// The highlighting of these byte offsets of the text that was assembled.
    Colour([usize; 2]),
    /// What can wait for a pause in typing. Branches and timing are given for these rows.
    Survey([usize; 2]),
    /// Gives [`Link::body`]. It needs no build.
    Pack(Box<Link>),
    /// Runs a kernel. It needs no build.
    Run(Box<Link>),
    Explain {
        row: usize,
    },
    Flip {
        row: usize,
        bit: u32,
    },
    /// The text that flipping a bit would give.
    Preview {
        row: usize,
        bit: u32,
    },
    /// Gives the field at a bit a new value: its bits as a number, or text such as `R5`.
    Set {
        row: usize,
        bit: u32,
        is_child: bool,
        typed: String,
    },
    /// What can be typed on a line.
    Words {
        line: String,
    },
    /// As `Words`, without the completions.
    Usage {
        line: String,
    },
    /// Explains bytes on their own or, with `on`, the same instruction as another target encodes it.
    Lone {
        target: String,
        hex: String,
        on: Option<String>,
    },
    /// Writes the last result as a container, as `raw` code, as a `txt` listing, or as one of [`Compiled::files`].
    Export {
        format: String,
    },
    /// Turns a container, or UTF-8 text that names its target, into text for the editor.
    Open {
        target: String,
        bytes: Vec<u8>,
        kernel: Option<String>,
    },
    Study {
        target: String,
        request: study::Request,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Built(Box<View>),
    Coloured(Colours),
    Surveyed(Box<Survey>),
    Ran(Box<Results>),
    Explained(Box<Explanation>),
    Text(String),
    Words(Words),
    Edit(Edit),
    Opened(Box<Opened>),
    File(Vec<u8>),
    /// The file to open is not one of this worker's family.
    Unrecognised,
    Refused(String),
    Study(study::Response),
}

/// All that the panes show of one text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// What the text was taken for.
    pub language: Language,
    /// What it looks like, whatever it was taken for.
    pub apparent_language: Language,
    /// For hex, the reading that was used.
    pub reading: Reading,
    /// For hex, the reading that its form suggests.
    pub apparent_reading: Reading,
    /// For hex, the reading that was used, in words.
    pub detected: String,
    /// The disassembly of hex, or the assembly that a kernel became. Rows and colours then point into this.
    pub disassembly: Option<String>,
    /// The target that the text names for itself.
    pub named_target: Option<String>,
    /// Whether the text is itself a container, to be opened like a file.
    pub is_container: bool,
    /// Another dialect that the text seems to be written in.
    pub apparent_dialect: Option<String>,
    /// Whether the dialect is one that chooses reuse flags.
    pub chooses_reuse: bool,
    /// Whether a slow check was left out after a keystroke. Building the same text again makes it.
    pub is_unchecked: bool,
    /// Files that the text includes and the link lacks.
    pub missing_files: Vec<String>,
    /// Its rows are in `rows` instead, and it has at most [`MOST_DIAGNOSTICS`].
    pub assembly: Assembly,
    pub diagnostic_count: usize,
    pub rows: Vec<Entry>,
    /// The names of the rows, each once.
    pub names: Vec<String>,
    /// What the hex seems to wrap its code in, and the part that is code.
    pub wrapping: Option<(String, Window)>,
    pub compiled: Option<Compiled>,
}

pub const MOST_DIAGNOSTICS: usize = 200;

/// A [`Row`](crate::Row) that owns nothing, so that a million cross to the page quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub kind: RowKind,
    pub offset: usize,
    pub size: usize,
    pub address: u64,
    /// An index into [`View::names`].
    pub name: usize,
    pub span: Option<[usize; 2]>,
}

impl View {
    pub fn name_of(&self, row: &Entry) -> &str {
        self.names.get(row.name).map_or("", String::as_str)
    }

    pub fn bytes_of(&self, row: &Entry) -> &[u8] {
        self.assembly.bytes_at(row.offset, row.size)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colours {
    /// The byte offsets that this covers.
    pub range: [usize; 2],
    /// Highlighting for what is no field.
    pub marks: Vec<Mark>,
    /// Each with its row.
    pub tokens: Vec<(usize, Token)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The rows that `branches` and `timing` cover.
    pub range: [usize; 2],
    /// Labels and kernels, each with its row.
    pub labels: Vec<(String, usize)>,
    /// The row of each branch, and of its target.
    pub branches: Vec<[usize; 2]>,
    /// In the order of the rows.
    pub timing: Vec<Timing>,
    /// The container that the text came from, or else the one that it makes.
    pub container: Option<ContainerInfo>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub span: [usize; 2],
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Comment,
    Label,
    Directive,
    Field(Role),
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Style::Comment => "comment",
            Style::Label => "label",
            Style::Directive => "directive",
            Style::Field(role) => role.name(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    /// Each with its sentence.
    pub completions: Vec<[String; 2]>,
    /// The forms of the line's instruction.
    pub usage: Vec<String>,
}

/// A replacement in the editor's text, by byte offsets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: [usize; 2],
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opened {
    pub target: String,
    /// The dialect that the text is in, if it shows one.
    pub dialect: Option<String>,
    pub text: String,
    pub is_container: bool,
    /// The kernel that the text is of, if it is of one alone.
    pub kernel: Option<String>,
}

impl Opened {
    /// A file that names no target: text as it is, and raw code as hex.
    pub fn unrecognised(target: &str, bytes: &[u8], is_text: bool) -> Result<Opened, &'static str> {
        let text = match is_text {
            true => String::from_utf8_lossy(bytes).into_owned(),
            false if bytes.starts_with(ELF_MAGIC) => return Err(UNKNOWN_ELF),
            false => bytes.chunks(16).map(|line| crate::hex_bytes(line, " ") + "\n").collect(),
        };
        Ok(Opened { target: target.to_owned(), dialect: None, text, is_container: false, kernel: None })
    }
}
