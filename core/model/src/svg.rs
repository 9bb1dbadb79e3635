//! Bit diagrams as a standalone SVG picture.

use crate::diagram::{LANE_BITS, Lane, lanes};
use crate::{Explanation, FieldInfo, Role};
use quick_xml::escape::escape;

/// Characters for each bit, and the width of one in pixels.
const CELL: usize = 4;
const CHARACTER: usize = 8;
const BIT: usize = CELL * CHARACTER;
const MARGIN: usize = 16;
const LINE: usize = 18;
const BOX_HEIGHT: usize = 32;

fn colour(role: Role) -> &'static str {
    match role {
        Role::Opcode => "#b4430e",
        Role::Destination => "#0b5fc4",
        Role::Source => "#0a7548",
        Role::Immediate => "#7c35e0",
        Role::Predicate => "#b81d5b",
        Role::Modifier => "#4d5769",
        _ => "#697180",
    }
}

struct Picture {
    body: String,
    /// The top of the free space.
    y: usize,
}

pub fn diagram(explanations: &[Explanation]) -> String {
    let mut picture = Picture { body: String::new(), y: MARGIN };
    for explanation in explanations {
        picture.section(&explanation.text, &explanation.fields);
        for layout in &explanation.layouts {
            picture.section(&format!("{}: {}", layout.name, layout.doc), &layout.fields);
        }
    }
    let (width, height) = (LANE_BITS as usize * BIT + 2 * MARGIN, picture.y);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"monospace\" font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
        picture.body
    )
}

impl Picture {
    fn text(&mut self, x: usize, y: usize, anchor: &str, fill: &str, text: &str) {
        self.body +=
            &format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" fill=\"{fill}\">{}</text>\n", escape(text));
    }

    fn section(&mut self, title: &str, fields: &[FieldInfo]) {
        self.y += LINE;
        self.text(MARGIN, self.y, "start", "black", title);
        lanes(fields, LANE_BITS, CELL).iter().for_each(|lane| self.lane(lane, fields));
        self.y += MARGIN;
    }

    fn lane(&mut self, lane: &Lane, fields: &[FieldInfo]) {
        let top = self.y + LINE + LINE / 2;
        let left = |bit: u32| MARGIN + (lane.high - bit) as usize * BIT;
        for each in &lane.boxes {
            let (colour, x, width) = (colour(fields[each.field].role), left(each.high) + 1, each.width() * BIT - 2);
            self.body += &format!(
                "<rect x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"{BOX_HEIGHT}\" rx=\"4\" fill=\"{colour}\" \
                 fill-opacity=\"0.12\" stroke=\"{colour}\"/>\n"
            );
            for (position, &bit) in (each.low..=each.high).rev().zip(&each.bits) {
                self.text(left(position) + BIT / 2, top + 21, "middle", colour, if bit { "1" } else { "0" });
                if position == each.high || position == each.low {
                    self.text(left(position) + BIT / 2, top - 5, "middle", "#697180", &position.to_string());
                }
            }
            let (x, y) = (MARGIN + each.label_column * CHARACTER, top + BOX_HEIGHT + (each.label_line + 1) * LINE);
            self.text(x, y, "start", colour, &each.label);
        }
        self.y = top + BOX_HEIGHT + lane.label_lines() * LINE;
    }
}
