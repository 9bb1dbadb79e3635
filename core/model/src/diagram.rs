//! The geometry of a bit diagram, shared by the page, the terminal and SVG.

use crate::{FieldInfo, sort_by_rank};

/// The width of a lane wherever there is room.
pub const LANE_BITS: u32 = 32;

/// Up to 32 bits, drawn most significant first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane {
    pub high: u32,
    pub low: u32,
    /// Left to right.
    pub boxes: Vec<FieldBox>,
}

/// Adjacent bits of one field in one lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldBox {
    /// Index into the fields.
    pub field: usize,
    pub high: u32,
    pub low: u32,
    /// The box's bits, most significant first.
    pub bits: Vec<bool>,
    /// The field's name, with the part of it that this box holds: `imm[18:12]`.
    pub label: String,
    /// Where the label starts, in characters from the lane's left edge.
    pub label_column: usize,
    /// The line under the lane on which the label touches no other.
    pub label_line: usize,
}

impl FieldBox {
    pub fn width(&self) -> usize {
        self.bits.len()
    }
}

impl Lane {
    pub fn label_lines(&self) -> usize {
        self.boxes.iter().map(|each| each.label_line + 1).max().unwrap_or(0)
    }
}

/// Lays the fields out in lanes, highest first, for bit cells that are `cell` characters wide.
pub fn lanes(fields: &[FieldInfo], lane_bits: u32, cell: usize) -> Vec<Lane> {
    let width = fields.iter().flat_map(|field| &field.ranges).map(|[_, high]| high + 1).max().unwrap_or(0);
    let lane = |index: u32| {
        let (low, high) = (index * lane_bits, ((index + 1) * lane_bits).min(width) - 1);
        let mut boxes: Vec<_> = fields.iter().enumerate().flat_map(|each| boxes(each, low, high)).collect();
        sort_by_rank(&mut boxes, |each| (high - each.high).into());
        place_labels(&mut boxes, cell);
        Lane { high, low, boxes }
    };
    (0..width.div_ceil(lane_bits)).rev().map(lane).collect()
}

fn boxes((index, field): (usize, &FieldInfo), lane_low: u32, lane_high: u32) -> Vec<FieldBox> {
    let value = field.number();
    let is_number = !matches!(field.role, crate::Role::Ignored | crate::Role::Unknown | crate::Role::Opcode);
    let (mut boxes, mut bits_before) = (Vec::new(), 0);
    for &[range_low, range_high] in &field.ranges {
        let (low, high) = (range_low.max(lane_low), range_high.min(lane_high));
        if low <= high {
            let (first, last) = (bits_before + low - range_low, bits_before + high - range_low);
            let is_whole = field.ranges == [[low, high]];
            let label = match (is_whole || !is_number, first == last) {
                (true, _) => field.name.clone(),
                (false, true) => format!("{}[{first}]", field.name),
                (false, false) => format!("{}[{last}:{first}]", field.name),
            };
            let bits = (first..=last).rev().map(|bit| value.unbounded_shr(bit) & 1 == 1).collect();
            boxes.push(FieldBox { field: index, high, low, bits, label, label_column: 0, label_line: 0 });
        }
        bits_before += range_high - range_low + 1;
    }
    boxes
}

/// Centres each label under its box, on the first line where it has room.
fn place_labels(boxes: &mut [FieldBox], cell: usize) {
    let lane_width = boxes.iter().map(FieldBox::width).sum::<usize>() * cell;
    let mut left = 0;
    for each in boxes.iter_mut() {
        let length = each.label.chars().count();
        let centred = (2 * left + each.width() * cell).saturating_sub(length) / 2;
        each.label_column = centred.min(lane_width.saturating_sub(length));
        left += each.width() * cell;
    }
    // Labels that fit their boxes go first, so that only the long ones move down.
    let mut order: Vec<&mut FieldBox> = boxes.iter_mut().collect();
    sort_by_rank(&mut order, |each| (each.label.chars().count() >= each.width() * cell).into());
    let mut taken: Vec<(usize, usize, usize)> = Vec::new();
    for each in order {
        let (start, end) = (each.label_column, each.label_column + each.label.chars().count());
        while taken.iter().any(|&(line, from, to)| line == each.label_line && start <= to && from <= end) {
            each.label_line += 1;
        }
        taken.push((each.label_line, start, end));
    }
}
