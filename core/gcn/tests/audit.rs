use opscope_encoding::codec::{Miss, Scope};
use opscope_encoding::{Cursor, Word, audit};
use opscope_family::{Family, Mode, Operands};
use opscope_gcn::Gcn;
use opscope_source::{Assembler, Dialect, Operator};

fn modes() -> impl Iterator<Item = Mode> {
    let names = Gcn.levels().iter().map(|level| level.name).chain(["gfx810", "gfx904"]);
    let in_clrx = (0..Gcn.levels().len()).map(|level| Mode { level, dialect: 1, ..Mode::default() });
    names.filter_map(|name| Gcn.find_target(name)?.ok()).chain(in_clrx)
}

/// Address 0, where a branch is written as its distance in words, or by CLRX in bytes.
struct Lone<'a>(Operands<'a>);

impl Scope for Lone<'_> {
    fn address(&self) -> u64 {
        0
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        self.0.integer(cursor)
    }

    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        if cursor.eat(".") {
            return self.integer(cursor);
        }
        Ok(4 + 4 * i128::from(self.integer(cursor)? as i16))
    }
}

#[test]
fn every_form_and_field_has_a_sentence_and_no_opcodes_clash() {
    assert_eq!(modes().count(), 12);
    for mode in modes() {
        assert_eq!(audit::check_descriptions(Gcn.table(mode)), [""; 0], "{}", Gcn.target_name(mode));
    }
}

#[test]
fn random_words_of_every_form_are_tiled_and_assemble_again() {
    let dialect = Dialect::new(Operator::gnu_precedence);
    let assembler = Assembler::empty(&dialect);
    let (scope, mut random, mut faults) =
        (Lone(Operands { assembler: &assembler }), fastrand::Rng::with_seed(1), Vec::new());
    for mode in modes() {
        let table = Gcn.table(mode);
        for form in table.forms() {
            // Sparse words keep to the rules more often than dense ones.
            for density in [1, 1, 2, 2, 3, 4] {
                let bits = (0..density).fold(u64::MAX, |bits, _| bits & random.u64(..));
                let word = Word::from(bits) & !form.opcode.mask | form.opcode.value;
                faults.extend(audit::check_word(table, word, &scope).err());
            }
        }
    }
    assert!(faults.is_empty(), "{} faults, such as {:#?}", faults.len(), &faults[..faults.len().min(12)]);
}
