//! What the panes point at together.

use opscope_model::playground::{Colours, Entry, View};
use opscope_model::{Explanation, FieldInfo, Token};
use std::rc::Rc;

/// A bit of a row, numbered as a [`Token`]'s is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub row: usize,
    pub bit: u32,
    pub aim: Aim,
}

/// What a [`Spot`] stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Field,
    /// The part of the field that has the bit.
    Child,
    /// The bit itself, which can be flipped.
    Bit,
}

impl Spot {
    pub fn new(row: usize, bit: u32) -> Spot {
        Spot { row, bit, aim: Aim::Field }
    }

    /// The token at a byte offset of the source.
    pub fn in_source(colours: &Colours, offset: usize) -> Option<Spot> {
        let (row, token) = colours.tokens.iter().find(|(_, token)| (token.span[0]..token.span[1]).contains(&offset))?;
        Some(Spot::new(*row, token.bit))
    }
}

/// The row whose statement has this byte offset of the source, or ends at it.
pub fn row_at(view: &View, offset: usize) -> Option<usize> {
    view.rows.iter().position(|row| row.span.is_some_and(|[start, end]| (start..=end).contains(&offset)))
}

/// The row that the fields and the diagram show.
#[derive(Clone)]
pub struct Shown {
    pub index: usize,
    pub row: Entry,
    pub explanation: Rc<Explanation>,
    /// The field that is pointed at, with the number of its layout's first bit.
    pub field: Option<(FieldInfo, u32)>,
    /// That field's bits, and those that it supplies or is supplied by.
    lit: Vec<[u32; 2]>,
}

fn shifted(field: &FieldInfo, first_bit: u32) -> impl Iterator<Item = [u32; 2]> {
    field.ranges.iter().map(move |range| range.map(|bit| bit + first_bit))
}

fn overlaps(ranges: &[[u32; 2]], [low, high]: [u32; 2]) -> bool {
    ranges.iter().any(|range| range[0] <= high && low <= range[1])
}

impl Shown {
    pub fn new(index: usize, row: Entry, explanation: Rc<Explanation>, spot: Option<Spot>) -> Shown {
        let found = spot
            .filter(|spot| spot.row == index)
            .and_then(|spot| explanation.field_at(spot.bit, spot.aim == Aim::Child));
        let pointed = found.map(|(field, first_bit)| (field.clone(), first_bit));
        let mut lit = Vec::new();
        if let Some((field, first_bit)) = &pointed {
            let own: Vec<[u32; 2]> = shifted(field, *first_bit).collect();
            let suppliers =
                explanation.all_fields().filter(|(other, _)| other.supplies.iter().any(|range| overlaps(&own, *range)));
            lit.extend(suppliers.flat_map(|(other, first_bit)| shifted(other, first_bit)));
            lit.extend(own.iter().chain(&field.supplies));
        }
        Shown { index, row, explanation, field: pointed, lit }
    }

    pub fn lights(&self, range: [u32; 2]) -> bool {
        overlaps(&self.lit, range)
    }

    pub fn lights_field(&self, field: &FieldInfo, first_bit: u32) -> bool {
        shifted(field, first_bit).any(|range| self.lights(range))
    }

    pub fn lit_tokens<'a>(&'a self, colours: &'a Colours) -> impl Iterator<Item = &'a Token> {
        let is_lit = |token: &&Token| {
            self.explanation
                .field_at(token.bit, false)
                .is_some_and(|(field, first_bit)| self.lights_field(field, first_bit))
        };
        colours.tokens.iter().filter(|(row, _)| *row == self.index).map(|(_, token)| token).filter(is_lit)
    }

    /// Whether any of these bytes of the code hold bits of this row.
    pub fn touches(&self, bytes: std::ops::Range<usize>) -> bool {
        let before = self.explanation.layouts.iter().filter_map(|layout| layout.bits_before).max().unwrap_or(0);
        bytes.end + before.div_ceil(8) as usize > self.row.offset && bytes.start < self.row.offset + self.row.size
    }

    /// For a bit of the code, counted from its start, the number that this row gives it and the field that has it.
    pub fn locate(&self, position: usize) -> Option<(u32, &FieldInfo)> {
        let first = self.row.offset * 8;
        let stored = self.explanation.layouts.iter().filter_map(|layout| {
            Some((first.checked_sub(layout.bits_before? as usize)?, layout.first_bit, &layout.fields))
        });
        std::iter::once((first, 0, &self.explanation.fields)).chain(stored).find_map(|(start, first_bit, fields)| {
            let bit = u32::try_from(position.checked_sub(start)?).ok()?;
            fields.iter().find(|field| field.contains(bit)).map(|field| (first_bit + bit, field))
        })
    }
}
