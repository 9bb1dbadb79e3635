//! The engine's checks, over the whole table.

use opscope_encoding::{Word, audit};
use opscope_family::Operands;
use opscope_source::{Assembler, Dialect, Operator};
use opscope_tesla::Tesla;

/// Every feature is allowed.
const FEATURES: Word = Word::MAX << 64;

#[test]
fn every_form_and_field_has_a_sentence_and_no_opcodes_clash() {
    assert_eq!(audit::check_descriptions(Tesla.table()), [""; 0]);
}

#[test]
fn fields_tile_each_word_and_its_text_assembles_to_it() {
    let dialect = Dialect::new(Operator::c_precedence);
    let assembler = Assembler::empty(&dialect);
    let (table, mut random, mut faults) = (Tesla.table(), fastrand::Rng::with_seed(1), Vec::new());
    for form in table.forms() {
        for round in 0..300 {
            // Sparse words reach the spellings that need many fields to be zero.
            let noise = (0..=round % 4).fold(u64::MAX >> (64 - form.width), |bits, _| bits & random.u64(..));
            let word = form.opcode.value | Word::from(noise) & !form.opcode.mask | FEATURES;
            faults.extend(audit::check_word(table, word, &Operands { assembler: &assembler }).err());
        }
    }
    assert!(faults.is_empty(), "{} faults, such as {:#?}", faults.len(), &faults[..faults.len().min(20)]);
}
