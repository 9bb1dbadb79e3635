use opscope_encoding::audit::{check_descriptions, check_word};
use opscope_encoding::codec::Site;
use opscope_encoding::{Bits, Node};
use opscope_family::{Family, Mode, Operands};
use opscope_maxwell::Maxwell;
use opscope_source::{Assembler, Dialect, Operator};
use std::collections::BTreeSet;

fn tables() -> impl Iterator<Item = &'static opscope_encoding::Table> {
    (0..Maxwell.levels().len()).map(|level| Maxwell.table(Mode { level, ..Mode::default() }))
}

#[test]
fn forms_have_sentences_and_overlap_only_by_priority() {
    tables().for_each(|table| assert_eq!(check_descriptions(table), [""; 0]));
}

#[test]
fn pascal_has_154_mnemonics() {
    let mnemonics: BTreeSet<_> = tables().last().unwrap().forms().iter().map(|form| form.mnemonic).collect();
    assert_eq!(mnemonics.len(), 154);
}

#[test]
fn fields_tile_every_form_and_its_text_gives_its_bits() {
    let dialect = Dialect::new(Operator::c_precedence);
    let scope = Operands { assembler: &Assembler::empty(&dialect) };
    let mut random = fastrand::Rng::with_seed(1);
    for table in tables() {
        for form in table.forms() {
            let mut choices: Vec<(Bits, Vec<u64>)> = Vec::new();
            form.syntax.walk(&mut |node| match node {
                Node::Fixed { field, value, .. } => choices.push((field.bits, vec![*value])),
                Node::Field(field) => {
                    choices.push((field.bits, [field.codec().named_values(), vec![0, u64::MAX]].concat()))
                }
                _ => {}
            });
            let mut legal = 0;
            for round in 0..150 {
                // The values that the template names reach its alternatives, which noise alone rarely does.
                let mut word = u128::from(random.u64(..)) | u128::from(random.u8(..8)) << 81;
                for (bits, values) in &choices {
                    if random.usize(..5) <= round % 4 {
                        word = bits.with(word, values[random.usize(..values.len())]);
                    }
                }
                word = word & !form.opcode.mask | form.opcode.value;
                assert_eq!(check_word(table, word, &scope), Ok(()));
                legal += usize::from(table.decode(word, &Site::at(0), &mut String::new()).is_some());
            }
            assert!(legal > 0, "no word of {} {} was legal", form.mnemonic, form.variant);
        }
    }
}
