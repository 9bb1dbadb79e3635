//! The small functions that generated code calls. A file gets only those that it uses.

use super::unit::Unit;
use super::writer::fill;

// In each text a blank line parts the helpers, and a helper comes after those that it calls.
const SCALAR: &str = include_str!("text/scalar.h");
const LANES: &str = include_str!("text/lanes.h");

pub fn used_by(unit: &Unit, code: &str) -> String {
    let number = unit.number_type();
    let lanes = unit.isa.map_or(String::new(), |isa| {
        let (vector, lanes) = (isa.vector_type(unit.kernel.is_float), isa.lanes.to_string());
        let values = [("T", number), ("V", &vector), ("LANES", &lanes), ("", isa.prefix), ("BITS", isa.bits)];
        namespace("lanes", &fill(LANES, &values), &[unit.kernel.number_type().name(), isa.flag], &[code])
    });
    namespace("scalar", &fill(SCALAR, &[("T", number)]), &[], &[code, &lanes]) + &lanes
}

/// A helper that starts with `#only` and some tags is for the files that have them all.
fn namespace(name: &str, helpers: &str, tags: &[&str], callers: &[&str]) -> String {
    let mut used = String::new();
    for helper in helpers.trim_end().rsplit("\n\n") {
        let (needs, helper) =
            helper.strip_prefix("#only ").and_then(|rest| rest.split_once('\n')).unwrap_or(("", helper));
        let heading = helper.lines().find(|line| line.contains("inline ")).and_then(|line| line.split('(').next());
        let call = format!("{name}::{}(", heading.and_then(|heading| heading.rsplit(' ').next()).unwrap_or_default());
        let is_called = used.contains(&call) || callers.iter().any(|caller| calls(caller, &call));
        if is_called && needs.split_whitespace().all(|tag| tags.contains(&tag)) {
            used = format!("{helper}\n\n{used}");
        }
    }
    if used.is_empty() { used } else { format!("namespace {name} {{\n\n{used}}} // namespace {name}\n\n") }
}

fn calls(code: &str, call: &str) -> bool {
    code.lines().any(|line| line.contains(call) && !line.trim_start().starts_with("//"))
}
