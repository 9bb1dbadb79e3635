use opscope_encoding::audit::{check_descriptions, check_word};
use opscope_encoding::codec::Site;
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
            let mut fields: Vec<&opscope_encoding::Field> = Vec::new();
            form.syntax.walk(&mut |node| fields.extend(node.field()));
            let mut legal = 0;
            for round in 0..150 {
                // Extremes reach the alternatives that RZ, PT and zero select.
                let mut word = u128::from(random.u64(..)) | u128::from(random.u8(..8)) << 81;
                for field in &fields {
                    let extreme = [0, if field.bits.width() > 2 { u64::MAX } else { 1 }]
                        .get(random.usize(..2 + round % 5))
                        .copied();
                    word = extreme.map_or(word, |value| word & !field.bits.mask() | field.bits.place(value));
                }
                word = word & !form.opcode.mask | form.opcode.value;
                assert_eq!(check_word(table, word, &scope), Ok(()));
                legal += usize::from(table.decode(word, &Site::at(0), &mut String::new()).is_some());
            }
            assert!(legal > 0, "no word of {} {} was legal", form.mnemonic, form.variant);
        }
    }
}
