use super::samples::{example, sample};
use super::{Format, Syntax, row_of, rows, ternary};
use crate::assemble::Numbers;
use crate::instruction::encode;
use crate::rules::broken_by;
use opscope_encoding::audit::{check_descriptions, check_word};
use opscope_encoding::{Word, bit};

const NUMBERS: Numbers = Numbers { wants_tokens: true };

#[test]
fn there_are_68_opcodes_and_everything_has_a_sentence() {
    assert_eq!(Syntax::Iga.table().forms().len(), 68);
    for syntax in Syntax::ALL {
        assert_eq!(check_descriptions(syntax.table()), [""; 0], "{syntax:?}");
    }
}

#[test]
fn samples_and_the_examples_in_errors_break_no_rule() {
    let mut random = fastrand::Rng::with_seed(2);
    for row in rows() {
        let samples = Vec::from_iter((0..100).map(|_| sample(row, 50, &mut |end| random.u64(..end))));
        for line in samples.into_iter().chain([example(row)]) {
            // Only the tables know whether a sample can be compacted.
            let line = line.replace(" {Compacted}", "");
            let instruction = encode(&line, &NUMBERS, || false).unwrap_or_else(|failure| panic!("{line}: {failure:?}"));
            assert_eq!(
                (instruction.name, broken_by(instruction.stored.0, &instruction.tokens)),
                (row.mnemonic, Vec::new()),
                "{line}"
            );
        }
    }
}

/// Whether the template alone cannot tell what the text assembles to, so that code in `instruction` does.
fn is_finished_by_code(syntax: Syntax, word: Word) -> bool {
    let has_replicated_double = |source: &ternary::Source| {
        source.type_in(word) == Some(super::types::Type::Df) && source.start_and_step(word).1 == 0
    };
    match row_of(word).map(|row| row.format) {
        Some(Format::Wait) => true,
        Some(Format::Ternary) => syntax == Syntax::Iga && ternary::SOURCES.iter().any(has_replicated_double),
        _ => false,
    }
}

#[test]
fn fields_tile_each_word_and_its_text_gives_it_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut faults = Vec::new();
    for line in rows().map(example) {
        let original = encode(&line, &NUMBERS, || false).unwrap().stored.0;
        for syntax in Syntax::ALL.into_iter().cycle().take(600) {
            let start = if syntax == Syntax::Iga { original } else { original | bit(8).mask() };
            let word = (0..random.u8(..12)).fold(start, |word, _| word ^ 1 << random.u8(7..128));
            if !is_finished_by_code(syntax, word) {
                faults.extend(check_word(syntax.table(), word, &NUMBERS).err());
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
}

/// Listing tokens takes every step of a phrase, so it is the judge of what a phrase remembers.
#[test]
fn remembered_phrases_read_as_their_steps_do() {
    let mut random = fastrand::Rng::with_seed(3);
    let lines = Vec::from_iter((0..60).flat_map(|_| rows()).map(|row| sample(row, 50, &mut |end| random.u64(..end))));
    let mut accepted = 0;
    for line in &lines {
        let other = &lines[random.usize(..lines.len())];
        let cut = random.usize(..line.len());
        let resume = (cut + random.usize(..9)).min(line.len());
        let tail = other.get(cut..).unwrap_or("");
        for text in [&line[resume..], tail] {
            for text in [format!("{}{text}", &line[..cut]), format!("{} {text}", &line[..cut])] {
                let [stepped, remembered] = [true, false].map(|wants_tokens| {
                    encode(&text, &Numbers { wants_tokens }, || false).map(|it| it.stored).map_err(|it| it.message)
                });
                assert_eq!(stepped, remembered, "{text}");
                accepted += usize::from(stepped.is_ok());
            }
        }
    }
    assert!(accepted > 1000, "{accepted}");
}
