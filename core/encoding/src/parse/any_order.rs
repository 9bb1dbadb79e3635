//! Matches the items of a [`crate::Node::AnyOrder`], in the order that the text has them.

use super::{Matcher, Path, Step};
use std::cell::Cell;

/// The item of an `AnyOrder` that is being matched.
#[derive(Clone, Copy)]
pub(super) struct Order<'b> {
    /// The step of the `AnyOrder`, and a bit for each item that has had its turn.
    step: usize,
    used: u64,
    /// Where the item began.
    from: usize,
    /// Is told when the item takes text, which it must. Without this, it must take none.
    took_text: Option<&'b Cell<bool>>,
    outer: Option<&'b Order<'b>>,
}

impl<'b> Matcher<'b> {
    pub(super) fn start_any_order(&mut self, path: Path<'b>, outer: Option<&Order>) -> Option<()> {
        // Its own choices are on the call stack, where a guess cannot drop them.
        self.may_guess = false;
        self.any_order(Order { step: path.index - 1, used: 0, from: path.end, took_text: None, outer }, path)
    }

    pub(super) fn end_item(&mut self, path: Path<'b>, order: &Order) -> Option<()> {
        match (order.took_text, path.end != order.from) {
            (Some(took_text), true) => {
                took_text.set(true);
                self.any_order(*order, path)
            }
            (None, false) => self.blanks(*order, path),
            _ => None,
        }
    }

    fn any_order(&mut self, order: Order, path: Path<'b>) -> Option<()> {
        let &Step::AnyOrder { starts, after, .. } = path.steps.get(order.step)? else { return None };
        let (took_text, order) = (Cell::new(false), Order { from: path.end, took_text: None, ..order });
        if self.furthest.is_some() || (path.at < self.text.len() && starts.has(path.next)) {
            let (mut index, mut bit) = (order.step + 1, 1);
            while let Some(&Step::Item { starts, next, .. }) = path.steps.get(index) {
                if order.used & bit == 0 && (starts.has(path.next) || self.furthest.is_some()) {
                    let item = Order { used: order.used | bit, took_text: Some(&took_text), ..order };
                    if self.run(&path.at_step(index + 1), Some(&item)).is_some() {
                        return Some(());
                    }
                    // Offering the token to a later item could swap `F2F.F16.F32` round in silence.
                    if took_text.get() {
                        break;
                    }
                }
                (index, bit) = (next, bit << 1);
            }
        }
        after.has(path.next).then(|| self.blanks(order, path))?
    }

    /// The items that are left must match without taking text.
    fn blanks(&mut self, mut order: Order, mut path: Path<'b>) -> Option<()> {
        let (mut index, mut bit) = (order.step + 1, 1);
        while let Some(&Step::Item { blank, next, .. }) = path.steps.get(index) {
            if order.used & bit == 0 {
                order.used |= bit;
                let Some((mask, value)) = blank.filter(|_| self.furthest.is_none()) else {
                    return self.run(&path.at_step(index + 1), Some(&order));
                };
                path.assign(mask, value)?;
            }
            (index, bit) = (next, bit << 1);
        }
        self.run(&path.at_step(index), order.outer)
    }
}
