//! The invariants of `docs/architecture.md`, for every family in the corpus sample.

use opscope::{AssembleOptions, DisassembleOptions, Explanation, Reading, Role};
use opscope_tests::{assemble, corpus, disassemble, flip_bits, vendor_spelling};

#[test]
fn vectors_decode_to_the_vendors_text_and_encode_to_their_bytes() {
    for (target, vectors) in corpus() {
        for vector in vectors {
            assert_eq!(vendor_spelling(&target.decode(&vector.bytes).unwrap()), vector.text, "{target:?}");
            assert_eq!(target.encode(&vector.text), Ok(vector.bytes), "{target:?} {}", vector.text);
        }
    }
}

#[track_caller]
fn assert_tiles(explanation: &Explanation, bytes: &[u8]) {
    let mut owned = Vec::new();
    for field in &explanation.fields {
        let bits: Vec<usize> = field.ranges.iter().flat_map(|&[low, high]| low as usize..=high as usize).collect();
        let value =
            bits.iter().rev().fold(0_u128, |value, bit| value << 1 | u128::from(bytes[bit / 8] >> (bit % 8) & 1));
        assert_eq!(field.value, format!("{value:#x}"), "{} in {}", field.name, explanation.text);
        assert!(field.spans.iter().all(|&[start, end]| explanation.text.get(start..end).is_some()), "{explanation:?}");
        owned.extend(bits);
    }
    owned.sort_unstable();
    assert_eq!(owned, Vec::from_iter(0..bytes.len() * 8), "{}", explanation.text);
}

#[test]
fn every_bit_belongs_to_exactly_one_field() {
    let mut random = fastrand::Rng::with_seed(1);
    for (target, vectors) in corpus() {
        for mut vector in vectors {
            let explanation = target.explain_bytes(&vector.bytes).unwrap();
            assert_tiles(&explanation, &vector.bytes);
            assert!(explanation.fields.iter().all(|field| field.role != Role::Unknown), "{}", vector.text);
            // A flip may change the length that the format calls for, which is an error and no explanation.
            flip_bits(&mut vector.bytes, 4, &mut random);
            if let Ok(explanation) = target.explain_bytes(&vector.bytes) {
                assert_tiles(&explanation, &vector.bytes);
            }
        }
    }
}

#[test]
fn any_bytes_survive_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(2);
    for (target, vectors) in corpus() {
        for length in (0..80).chain([4000]) {
            let noise: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
            let mut nearly_code = Vec::new();
            while nearly_code.len() < length {
                let mut bytes = random.choice(&vectors).unwrap().bytes.clone();
                flip_bits(&mut bytes, 2, &mut random);
                nearly_code.extend(bytes);
            }
            for code in [&noise[..], &nearly_code, &nearly_code[..length]] {
                let source = disassemble(target, code);
                assert_eq!(assemble(target, &source), code, "{target:?}\n{source}");
            }
        }
    }
}

#[test]
fn damaged_text_gets_errors_that_point_into_it() {
    const SCRAPS: [&str; 24] = [
        "",
        " ",
        ",",
        ".",
        "-",
        "|",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ":",
        ";",
        "\"",
        "/*",
        "\n",
        "−",
        "é",
        "0x",
        "@",
        "xor(",
        "99999999999999999999",
        "1e999",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (target, vectors) in corpus() {
        for vector in vectors {
            let mut text = vector.text;
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.usize(..4));
                text.replace_range(start..end, random.choice(SCRAPS).unwrap());
            }
            let mut options = AssembleOptions::default();
            options.tokens = true;
            let assembly = target.assemble(&text, &options);
            for diagnostic in assembly.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
                let place = diagnostic.place.as_ref().unwrap_or_else(|| panic!("{diagnostic} has no place in {text}"));
                assert!(
                    text.get(place.start..place.end).is_some() && !diagnostic.message.is_empty(),
                    "{text}: {place:?}"
                );
            }
            let spans = assembly.rows.iter().flat_map(|row| &row.tokens).map(|token| token.span);
            assert!(spans.into_iter().all(|[start, end]| text.get(start..end).is_some()), "{text}");
            // These may fail in any way but a panic.
            drop((
                target.disassemble_text(&text, &DisassembleOptions::default()),
                target.explain(&text, Reading::Auto),
            ));
        }
    }
}
