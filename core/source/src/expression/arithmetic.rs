//! What operators do to numbers, and to addresses.

use super::{AddressPart, Evaluator, ExpressionError, Operator, Value};

const NOT_FOR_ADDRESSES: &str =
    "an address can only be added, subtracted, compared, or halved by `&0xffffffff` or `>>32`";

/// A value on the way to a result, which may count the start of its section any number of times.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Value,
    pub weight: i64,
}

impl From<Value> for Term {
    fn from(value: Value) -> Term {
        Term { value, weight: value.section.is_some().into() }
    }
}

pub(super) fn plain(number: i128) -> Term {
    Value::plain(number).into()
}

impl Evaluator<'_> {
    pub(super) fn wrapped(&self, number: i128) -> i128 {
        if self.dialect.gnu.is_some() { (number as i64).into() } else { number }
    }

    fn term(&self, number: i128, section: Option<usize>, weight: i64) -> Term {
        // Only CLRX keeps count: to the others, what is not an address is a plain number.
        let weight = if self.dialect.is_clrx || weight == 1 { weight } else { 0 };
        Term { value: Value { section: section.filter(|_| weight != 0), ..Value::plain(number) }, weight }
    }

    pub(super) fn result(&self, term: Term) -> Result<Value, ExpressionError> {
        let error = || self.invalid("this is neither a number nor an address");
        matches!(term.weight, 0 | 1).then_some(term.value).ok_or_else(error)
    }

    /// The term with its sign changed, and `number` as its number.
    pub(super) fn opposite(&self, term: Term, number: i128) -> Result<Term, ExpressionError> {
        self.refuse_half(term)?;
        Ok(self.term(number, term.value.section, term.weight.wrapping_neg()))
    }

    fn refuse_half(&self, term: Term) -> Result<(), ExpressionError> {
        let error = || self.invalid("nothing can be worked out from half of an address");
        (term.value.part == AddressPart::Whole).then_some(()).ok_or_else(error)
    }

    pub(super) fn apply(&self, operator: Operator, left: Term, mut right: Term) -> Result<Term, ExpressionError> {
        if left.weight == 0 && right.weight == 0 {
            return self.number_of(operator, left.value.number, right.value.number).map(plain);
        }
        self.refuse_half(left).and(self.refuse_half(right))?;
        if let (Some(one), Some(other)) = (left.value.section, right.value.section)
            && one != other
            && (self.dialect.is_clrx || operator == Operator::Subtract)
        {
            let unknown = "these addresses are in different sections, so their distance is not known";
            let distance = self.names.distance(one, other).ok_or_else(|| self.invalid(unknown))?;
            right.value.number += i128::from(distance.wrapping_mul(right.weight));
        }
        let (a, b) = (left.value.number, right.value.number);
        let half = |part| Ok(Value { part, ..left.value }.into());
        let weight = match (operator, left.weight, right.weight) {
            (Operator::Add, one, other) => one.wrapping_add(other),
            (Operator::Subtract, one, other) => one.wrapping_sub(other),
            _ if !self.dialect.is_clrx => 0,
            (Operator::Multiply, weight, 0) => weight.wrapping_mul(b as i64),
            (Operator::Multiply, 0, weight) => weight.wrapping_mul(a as i64),
            (Operator::Compare { .. }, one, other) if one == other => 0,
            (Operator::And, 1, 0) if b == 0xffff_ffff => return half(AddressPart::Low),
            (Operator::And, 0, 1) if a == 0xffff_ffff => return self.apply(operator, right, left),
            (Operator::Remainder | Operator::UnsignedRemainder, 1, 0) if b != 0 && b as u32 == 0 => {
                return half(AddressPart::Low);
            }
            (Operator::ShiftRight, 1, 0) if b == 32 => return half(AddressPart::High),
            (Operator::Divide | Operator::UnsignedDivide, 1, 0) if b == 1 << 32 => return half(AddressPart::High),
            (Operator::ShiftLeft, weight, 0) if (0..64).contains(&b) => weight << b,
            _ => return Err(self.invalid(NOT_FOR_ADDRESSES)),
        };
        Ok(self.term(self.number_of(operator, a, b)?, left.value.section.or(right.value.section), weight))
    }

    fn number_of(&self, operator: Operator, a: i128, b: i128) -> Result<i128, ExpressionError> {
        use Operator::*;
        let unsigned = |number: i128| i128::from(number as u64);
        // CLRX shifts every bit out where the others refuse the count.
        let count = u32::try_from(b).ok().filter(|count| *count < 64).or(self.dialect.is_clrx.then_some(64));
        let number = match operator {
            Divide | UnsignedDivide | Remainder | UnsignedRemainder if b == 0 => {
                return Err(self.invalid("division by zero"));
            }
            Divide if self.dialect.is_perl && a % b != 0 => {
                return Err(self.invalid(format!("{a} divided by {b} is not a whole number")));
            }
            Remainder if self.dialect.is_perl => Some((a % b + b) % b),
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b),
            UnsignedDivide => unsigned(a).checked_div(unsigned(b)),
            Remainder => a.checked_rem(b),
            UnsignedRemainder => unsigned(a).checked_rem(unsigned(b)),
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            ShiftLeft => count.and_then(|count| a.checked_mul(1 << count)),
            ShiftRight if self.dialect.gnu.is_some() => count.map(|count| unsigned(a) >> count),
            ShiftRight | SignedShiftRight => count.map(|count| a >> count),
            And => Some(a & b),
            Xor => Some(a ^ b),
            Or => Some(a | b),
            OrNot => Some(a | !b),
            Compare { orders, is_unsigned } => {
                let order =
                    if is_unsigned { unsigned(a).cmp(&unsigned(b)) } else { self.wrapped(a).cmp(&self.wrapped(b)) };
                Some(i128::from(orders.contains(&order)) * if self.dialect.is_perl { 1 } else { -1 })
            }
            Both => Some((a != 0 && b != 0).into()),
            Either => Some((a != 0 || b != 0).into()),
        };
        let number = number.map(|number| self.wrapped(number)).filter(|it| it.unsigned_abs() <= u64::MAX.into());
        number.ok_or_else(|| self.invalid("this does not fit in 64 bits"))
    }
}
