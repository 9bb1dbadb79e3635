//! Messages between the page and its workers.

use crate::container::{ELF_MAGIC, UNKNOWN_ELF};
use crate::link::Link;
#[cfg(feature = "study")]
use crate::study;
use crate::{Assembly, ContainerInfo, Explanation, Language, Reading, Role, Window};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Assembles or disassembles. The worker keeps the result for `Explain` and `Flip`.
    Build(Box<Link>),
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
    /// Writes the last result as a file.
    Export {
        format: String,
    },
    /// Turns a container, or UTF-8 text that names its target, into text for the editor.
    Open {
        target: String,
        bytes: Vec<u8>,
        kernel: Option<String>,
    },
    /// Messages are numbered by position, so one that some builds lack comes last.
    #[cfg(feature = "study")]
    Study {
        target: String,
        request: study::Request,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Built(Box<View>),
    Explained(Box<Explanation>),
    Text(String),
    Words(Words),
    Edit(Edit),
    Opened(Box<Opened>),
    File(Vec<u8>),
    /// The file to open is not one of this worker's family.
    Unrecognised,
    Refused(String),
    #[cfg(feature = "study")]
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
    /// For hex, its disassembly. Rows and marks then point into this, and diagnostics into the hex.
    pub disassembly: Option<String>,
    /// The target that the text names for itself.
    pub named_target: Option<String>,
    /// Whether the text is itself a container, to be opened like a file.
    pub is_container: bool,
    pub assembly: Assembly,
    /// What the hex seems to wrap its code in, and the part that is code.
    pub wrapping: Option<(String, Window)>,
    /// Labels and kernels, each with its row.
    pub labels: Vec<(String, usize)>,
    /// The row of each branch, and of its target.
    pub branches: Vec<[usize; 2]>,
    /// Highlighting for what is no field.
    pub marks: Vec<Mark>,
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
        Ok(Opened { target: target.to_owned(), text, is_container: false, kernel: None })
    }
}
