//! Indented text that remembers the source line behind each of its lines.

use crate::Kernel;
use crate::kernel::Lines;

#[derive(Default)]
pub struct Writer {
    pub text: String,
    pub source_lines: Vec<Option<usize>>,
    /// The source line of what is written next.
    pub origin: Option<u32>,
    depth: usize,
    /// The last source line that has been quoted.
    quoted: u32,
}

impl Writer {
    /// A writer for text that will be appended this many levels deep.
    pub fn indented(depth: usize) -> Writer {
        Writer { depth, ..Writer::default() }
    }

    pub fn line(&mut self, text: &str) {
        if !text.is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.depth));
        }
        self.text.extend([text, "\n"]);
        self.source_lines.push(self.origin.map(|line| line as usize));
    }

    /// A line feed at the end gives a blank line.
    pub fn lines(&mut self, text: &str) {
        text.split('\n').for_each(|line| self.line(line));
    }

    pub fn line_from(&mut self, origin: u32, text: &str) {
        self.origin = Some(origin);
        self.line(text);
    }

    pub fn open(&mut self, header: &str) {
        self.line(&format!("{header} {{"));
        self.depth += 1;
    }

    pub fn close(&mut self, after: &str) {
        self.depth -= 1;
        self.line(&format!("}}{after}"));
    }

    /// A heading and its lines, each with the source line that it comes from.
    pub fn section(&mut self, title: &str, lines: &[(Option<u32>, String)]) {
        self.origin = None;
        self.line(&format!("// {title}{}", if lines.is_empty() { ": none" } else { "" }));
        for (origin, text) in lines {
            self.origin = *origin;
            self.line(text);
        }
        self.origin = None;
    }

    /// Starts again at the `def`.
    pub fn quote_signature(&mut self, kernel: &Kernel) {
        self.quoted = kernel.signature.first - 1;
        self.quote(kernel, kernel.signature);
    }

    /// Shows the source up to the end of these lines, and takes them as the origin of what follows.
    pub fn quote(&mut self, kernel: &Kernel, lines: Lines) {
        while self.quoted < lines.last {
            let text = kernel.text.get(self.quoted as usize).filter(|text| !text.is_empty());
            self.quoted += 1;
            if let Some(text) = text {
                self.line_from(self.quoted, &format!("//>>> {}", comment(text)));
            }
        }
        self.origin = Some(lines.first);
    }

    /// Shows what follows the last statement with code, such as the `return`.
    pub fn quote_rest(&mut self, kernel: &Kernel) {
        self.quote(kernel, Lines { first: kernel.last_line, last: kernel.last_line });
        self.origin = None;
    }

    pub fn append(&mut self, other: Writer) {
        self.text.push_str(&other.text);
        self.source_lines.extend(other.source_lines);
    }
}

/// Text that stays within one `//` comment: a backslash at its end, or its trigraph, would take in the next line.
fn comment(text: &str) -> String {
    let is_unseen =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.replace(is_unseen, "\u{fffd}");
    if text.ends_with('\\') || text.ends_with("??/") { text + " //" } else { text }
}

/// Fills each `$KEY$` of a template in one pass, so that no value is read as a template.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |key: &str| values.iter().find(|(each, _)| *each == key).map_or("$", |(_, value)| *value);
    template.split('$').enumerate().map(|(index, part)| if index % 2 == 1 { value(part) } else { part }).collect()
}
