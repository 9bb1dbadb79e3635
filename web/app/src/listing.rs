//! A build, with what the panes look up in it. That is worked out once, so that drawing takes no longer for long code.

use opscope_model::RowKind;
use opscope_model::playground::{Entry, View};
use std::ops::{Deref, Range};

pub const BYTES_PER_LINE: usize = 16;
/// A longer run of data is cut short here.
pub const LINES_PER_ROW: usize = 64;

#[derive(Default)]
pub struct Listing {
    view: View,
    /// The line of the machine code that each row starts on.
    first_lines: Vec<usize>,
    pub hex_lines: usize,
    /// Bytes on the longest line of an instruction.
    pub widest: usize,
    pub instructions: usize,
    /// The lines of the disassembly, and the first row of each.
    pub text_lines: Vec<Range<usize>>,
    pub text_rows: Vec<Option<usize>>,
    pub stage_lines: Vec<Range<usize>>,
}

impl Deref for Listing {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

fn lines_of(text: &str) -> Vec<Range<usize>> {
    let next = |start: &mut usize, line: &str| {
        let first = std::mem::replace(start, *start + line.len());
        Some(first..*start - usize::from(line.ends_with('\n')))
    };
    text.split_inclusive('\n').scan(0, next).collect()
}

impl Listing {
    pub fn new(view: View) -> Listing {
        let text_lines = lines_of(view.disassembly.as_deref().unwrap_or(""));
        let stage_lines = lines_of(view.compiled.as_ref().map_or("", |compiled| &compiled.stage.text));
        let mut listing =
            Listing { text_rows: vec![None; text_lines.len()], text_lines, stage_lines, ..Listing::default() };
        for (index, row) in view.rows.iter().enumerate() {
            listing.first_lines.push(listing.hex_lines);
            listing.hex_lines += row.size.div_ceil(BYTES_PER_LINE).min(LINES_PER_ROW);
            if row.kind == RowKind::Instruction {
                listing.instructions += 1;
                listing.widest = listing.widest.max(row.size.min(BYTES_PER_LINE));
            }
            if let Some(slot) = listing.text_line_of(row).and_then(|line| listing.text_rows.get_mut(line)) {
                slot.get_or_insert(index);
            }
        }
        Listing { view, ..listing }
    }

    pub fn text_line_of(&self, row: &Entry) -> Option<usize> {
        row.span.map(|[start, _]| self.text_lines.partition_point(|line| line.end < start))
    }

    pub fn hex_line_of(&self, row: usize) -> usize {
        self.first_lines.get(row).copied().unwrap_or(self.hex_lines)
    }

    /// The row that a line of the machine code belongs to, and the line's offset in it.
    pub fn row_on(&self, line: usize) -> (usize, usize) {
        let row = self.first_lines.partition_point(|first| *first <= line).saturating_sub(1);
        (row, line.saturating_sub(self.hex_line_of(row)) * BYTES_PER_LINE)
    }

    /// The line of a kernel's source that a row comes from.
    pub fn source_line_of(&self, row: usize) -> Option<usize> {
        *self.compiled.as_ref()?.row_lines.get(row)?
    }

    /// Whether the rows' spans are in the editor's text.
    pub fn is_of_editor(&self) -> bool {
        self.disassembly.is_none() && !self.language.is_kernel()
    }
}
