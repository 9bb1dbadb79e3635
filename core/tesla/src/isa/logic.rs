//! Bitwise operations. The hardware has four, and can invert either source first.

use super::prelude::*;

const NOT1: Field = flag("~", 48, "Inverts every bit of the first source before it is used.").named("invert src1");
const NOT2: Field = flag("~", 49, "Inverts every bit of the second source before it is used.").named("invert src2");

pub fn add(isa: &mut Isa) {
    for (mnemonic, operation, doc) in [
        ("and", 0, "Gives the bits that are set in both sources."),
        ("or", 1, "Gives the bits that are set in either source."),
        ("xor", 2, "Gives the bits that are set in exactly one source."),
        ("mov2", 3, "Gives the second source, and makes no use of the first."),
    ] {
        let code = long(0xd, 0).with(bits(46, 47), operation);
        isa.form(mnemonic, code, doc)
            .modifiers(nodes![WIDTH.suffix(3)])
            .typed_operands(WIDTH, |t| vec![code.dst(t), seq![NOT1, code.src1(t)], seq![NOT2, code.src2(t)]]);
        let code = immediate(0xd).with(bit(8).and(15, 15), operation);
        isa.form(mnemonic, code, doc).modifiers(nodes![repeated(either![".b32", ".u32", ".s32"], 3)]).operands(nodes![
            code.dst(B32),
            seq![NOT1.at(22), code.src1(B32)],
            code.src2(B32)
        ]);
    }

    // decuda's names for an operation with one source inverted.
    for (mnemonic, operation, doc) in [
        ("norn", 0b0100, "Gives the bits that are set in the second source and clear in the first."),
        ("nandn", 0b0101, "Gives the bits that are set in the second source or clear in the first."),
        ("andn", 0b1000, "Gives the bits that are set in the first source and clear in the second."),
        ("orn", 0b1001, "Gives the bits that are set in the first source or clear in the second."),
        ("nxor", 0b1010, "Gives the bits in which the two sources agree."),
    ] {
        let code = long(0xd, 0).with(bits(46, 49), operation);
        isa.form(mnemonic, code, doc).modifiers(nodes![WIDTH.suffix(3)]).typed_operands(WIDTH, |t| code.binary(t));
    }
    let code = long(0xd, 0).with(bits(46, 49), 0b1011).with(SRC1.bits, 0).with(SRC1_KIND.bits, 0);
    isa.form("not", code, "Inverts every bit. It is `mov2` with the second source inverted.")
        .modifiers(nodes![WIDTH.suffix(2)])
        .typed_operands(WIDTH, |t| vec![code.dst(t), code.src2(t)]);
}
