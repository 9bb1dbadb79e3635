//! Phrases that diagnostics share.

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = Some(word.to_ascii_lowercase()).filter(|word| (1..=100).contains(&word.len()))?;
    let characters = |text: &str| text.bytes().fold(0_u64, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64));
    let tolerance = (word.len() / 3).clamp(1, 4).min(word.len() - 1);
    let (own, mut previous, mut best) = (characters(&word), "", None);
    // A table has thousands of candidates, so the distance is worked out only for those that could be the best.
    for candidate in candidates {
        let most = best.map_or(tolerance, |(distance, _)| distance);
        if candidate.len().abs_diff(word.len()) > most || std::mem::replace(&mut previous, candidate) == candidate {
            continue;
        }
        let other = characters(candidate);
        if (own & !other).count_ones().max((other & !own).count_ones()) as usize <= most {
            let found = (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate);
            best = Some(found).filter(|_| found.0 <= most && best.is_none_or(|best| found < best)).or(best);
        }
    }
    best.map(|(_, candidate)| candidate)
}

pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

/// `a`, `a or b`, `a, b or c`.
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `1 byte`, `2 bytes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A user's text in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(48).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(48).is_some() { "…" } else { "" })
}

/// Hex with the sign in front: `-0x10`.
pub fn signed_hex(value: i128) -> String {
    format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

#[test]
fn the_closest_is_the_nearest_and_then_the_first_in_the_alphabet() {
    let names = ["v_sub_f32", "v_add_u32", "v_add_f32", "v_add_f32", "v_add_f16", "N", "mov"];
    let words = ["V_ADD_F3", "v_dad_f32", "v_add_x32", "v_sub_u32", "n", "m", "mvo", "s_endpgm", ""];
    let expected = ["v_add_f32", "v_add_f32", "v_add_f32", "v_sub_f32", "N", "", "mov", "", ""];
    assert_eq!(words.map(|word| closest(word, names).unwrap_or("")), expected);
}
