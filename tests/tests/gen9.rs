//! What is particular to Intel Gen9. Expected bytes are iga64's, except for the `{Align16}` spelling.

use opscope::playground::Session;
use opscope::{AssembleOptions, DisassembleOptions, Explanation, FieldInfo, Target};
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_tests::{assemble, corpus, disassemble, target};

const ADD: &str = "add (8|M0) r7.0<1>:d r5.0<0;1,0>:d -r7.0<8;8,1>:d";

fn gen9() -> Target {
    target("gen9")
}

/// Bytes from hex as iga64 lists it, with the highest word first.
fn listed(words: &str) -> Vec<u8> {
    hex::decode(words.replace('`', "")).unwrap().into_iter().rev().collect()
}

fn explain(text: &str) -> Explanation {
    gen9().explain_bytes(&gen9().encode(text).unwrap()).unwrap()
}

#[track_caller]
fn field<'a>(fields: &'a [FieldInfo], name: &str) -> &'a FieldInfo {
    fields.iter().find(|field| field.name == name).unwrap_or_else(|| panic!("no field {name}"))
}

/// The text that each diagnostic underlines, and what it says.
fn diagnostics(source: &str) -> Vec<(bool, &str, String)> {
    let found = gen9().assemble(source, &AssembleOptions::default()).diagnostics;
    found
        .iter()
        .map(|each| {
            (each.is_error(), &source[each.place.as_ref().map(|at| at.start..at.end).unwrap()], each.to_string())
        })
        .collect()
}

fn compacting() -> AssembleOptions<'static> {
    let mut options = AssembleOptions::default();
    options.compact = true;
    options
}

#[test]
fn chips_name_the_target() {
    for name in ["Skylake", "skl", "Kaby Lake", "UHD 630"] {
        assert_eq!(target(name).name(), "gen9");
    }
}

#[test]
fn short_spellings_give_the_long_ones() {
    for (short, long) in [
        ("mov (8) r1:f r2:f", "mov (8|M0) r1.0<1>:f r2.0<1;1,0>:f"),
        ("mov (8) r1:f r2.0:f", "mov (8|M0) r1.0<1>:f r2.0<0;1,0>:f"),
        ("mov (1) r1:u32 r2:u32", "mov (1|M0) r1.0<1>:ud r2.0<0;1,0>:ud"),
        ("mov (8) r1:ud ip:ud", "mov (8|M0) r1.0<1>:ud ip<0;1,0>:ud"),
        ("MOV (8) R1:F -|R2:F| {}", "mov (8|M0) r1.0<1>:f -(abs)r2.0<1;1,0>:f"),
        ("(f1) mov (8) [(l)f1] r1:f r[a0.1-4]:f", "(f1.0) mov (8|M0) (lt)f1.0 r1.0<1>:f r[a0.1,-4]<1;1,0>:f"),
        ("and (8) r1:d -r2:d (1<<4):d", "and (8|M0) r1.0<1>:d ~r2.0<1;1,0>:d 16:d"),
        ("mov (8) r1:f 1e3:f {Switch, Breakpoint}", "mov (8|M0) r1.0<1>:f 1000.0:f {Breakpoint,Switch}"),
        ("mov (8) acc3:ud r2:ud", "mov (8|M0) mme1.0<1>:ud r2.0<1;1,0>:ud"),
        ("mad (8) r1:f r2.1:f r3<8;1>:f r4:hf", "mad (8|M0) r1.0<1>:f r2.1<0;0>:f r3.0<2;1>:f r4.0<1>:hf"),
        ("mad (1) r1:df r2:df r3.1:df r4:df", "mad (1|M0) r1.0<1>:df r2.0<0;0>:df r3.1<0;0>:df r4.0<0>:df"),
        ("send (8) null:ud r2.0<8;8,1>:ud 7 16 {EOT}", "send (8|M0) null r2 0x27 0x00000010 {EOT}"),
        ("send (8) null r2 0x27 16", "send (8|M0) null r2 0x27 0x00000010 {EOT}"),
        ("sends (8) null r2:f r3:f 0x4C a0.0", "sends (8|M0) null:ud r2 r3 0x4C a0.0"),
        ("(W) jmpi (1|M0) r3.1<0;1,0>:d", "(W) jmpi r3.1"),
        (".inline_inst 0x0 0x0 0x0 0x7e", "nop"),
    ] {
        assert_eq!(gen9().encode(short).and_then(|bytes| gen9().decode(&bytes)).as_deref(), Ok(long), "{short}");
    }
}

#[test]
fn floats_are_spelt_as_iga64_spells_them() {
    for (bits, text) in [
        (0x406a_e148, "3.67"),
        (0xc30b_9000, "-1.395625e+02"),
        (0x3dcc_cccf, "0x3DCCCCCF"),
        (0x4974_2400, "1e+06"),
        (0x8000_0000, "-0.0"),
        (0x7f80_0000, "inf"),
        (0x7fc0_0001, "qnan(0x1)"),
        (0xff80_0001, "-snan(0x1)"),
        // Rounded straight to 32 bits, these digits would give the float below.
        (0x15ae_43fe_u32, "7.038531e-26"),
    ] {
        let line = format!("mov (8|M0) r1.0<1>:f {text}:f");
        let bytes = [&listed("00000000`20203EE8`00600001")[..], &bits.to_le_bytes()].concat();
        assert_eq!(gen9().decode(&bytes), Ok(line.clone()));
        assert_eq!(gen9().encode(&line), Ok(bytes));
    }
}

#[test]
fn every_half_float_reads_back() {
    let code = Vec::from_iter((0..=u16::MAX).flat_map(|half| {
        [&listed("00000000`20205F48`00600001")[..], &half.to_le_bytes(), &half.to_le_bytes()].concat()
    }));
    let source = disassemble(gen9(), &code);
    assert!(!source.contains("xor") && assemble(gen9(), &source) == code);
}

#[test]
fn errors_underline_the_cause_and_give_the_rule() {
    for (line, blamed, rule) in [
        ("(f5.0) mov (8) r1:f r2:f", "f5.0", "f0.0, f0.1, f1.0 or f1.1"),
        ("mov (3|M0) r1:f r2:f", "3", "not an execution size"),
        ("mov (8) r1:f r2.0<8;7,1>:f", "7", "not a width"),
        ("mov (8) r1:f r2.8:f", ".8", "the range is 0 to 7"),
        ("mov (8) r300:f r2:f", "r300", "r0 to r127"),
        ("mov (8) r1:zz r2:f", ":zz", "not a type"),
        ("mov (8) r1:w 70000:w", "70000", "-0x8000 to 0xffff"),
        ("mov (8) r1:f 1:f", "1", "write `1.0`"),
        ("mov (8) r1:f r[a0.1,600]:f", ",600", "-0x200 to 0x1ff"),
        ("add (8) r1:d 1:d r2:d", "1", "only the last source"),
        ("add (8) r1:q r2:q 1:q", "1", "one source"),
        ("add (8) r1:d r2:d acc0:d", "acc0", "general register"),
        ("add (8) r1:f r2:f", "", "for example: add (8|M0)"),
        ("add.sat (8) r1:f r2:f r3:f", ".sat", "before the destination"),
        ("cmp (8) (lt)f0.0 (sat)r1:f r2:f r3:f", "(", "cannot saturate"),
        ("(f0.0) else (8) 0 0", "(", "takes no predicate"),
        ("(f0.0) add (8) (lt)f1.0 r1:f r2:f r3:f", "f1.0", "FlagReg"),
        ("mad (8) r1:d r2:d r3:f r4:d", ":d", "can be mixed"),
        ("math.sin (8) r1:f r[a0.0]:f", "]", "cannot be indirect"),
        ("send (8) r1 r2 0x4C 0", "0x4C", "no room for bits 0x40"),
        ("nop xor(0x20000000)", "xor(0x20000000)", "cannot change its size"),
    ] {
        let found = diagnostics(line);
        assert!(
            matches!(&found[..], [(true, text, message)] if *text == blamed && message.contains(rule)),
            "{line}: {found:?}"
        );
    }
}

#[test]
fn a_failed_compaction_names_each_table_with_no_row() {
    const TABLES: [&str; 7] =
        ["ControlIndex", "DataTypeIndex", "SubRegIndex", "Src0Index", "Src1Index", "SourceIndex", "13-bit"];
    for (line, expected) in [
        ("add (32) r1:d r2.0:d r3.0:d", &["ControlIndex"][..]),
        ("add (8|M4) r1:d r2.0:d r3.0:d", &["ControlIndex"]),
        ("add (8) r1:q r2.0:q r3.0:q", &["DataTypeIndex"]),
        ("add (8) r1.5:d r2.0:d r3.0:d", &["SubRegIndex"]),
        ("add (8) r1:d r2<16;4,4>:d r3.0:d", &["Src0Index"]),
        ("add (8) r1:w r2.0:d r3<16;4,4>:b", &["DataTypeIndex", "Src1Index"]),
        ("add (8) r1:d r2.0:d 4096:d", &["13-bit"]),
        ("mad (8) r1:f r2:f -r3:f -r4:f", &["SourceIndex"]),
        ("send (8) r1 r2 0xC 0", &[]),
    ] {
        let source = format!("{line} {{Compacted}}");
        let [(true, "Compacted", message)] = &diagnostics(&source)[..] else { panic!("{line}") };
        assert_eq!(Vec::from_iter(TABLES.into_iter().filter(|table| message.contains(table))), expected, "{message}");
    }
}

#[test]
fn broken_restrictions_warn_and_still_assemble() {
    for (line, blamed, rule) in [
        ("mov (1) r1:f r2.0<8;8,1>:f", "r2.0<8;8,1>:f", "must be `<0;1,0>`"),
        ("mov (4) r1:f r2.0<8;8,1>:f", "r2.0<8;8,1>:f", "wider than"),
        ("add (8) r1:f r2:f r3.0<4;8,1>:f", "r3.0<4;8,1>:f", "the row's length, 8"),
        ("mov (8) r1:f r2.0<0;4,0>:f", "r2.0<0;4,0>:f", "width must be 1"),
        ("mov (8) r1:f r2.4<8;8,1>:f", "r2.4<8;8,1>:f", "next register"),
        ("mov (32) r1:f r2:f", "r2:f", "64 bytes"),
        ("mov (1) cr0:ud r2:ud", "cr0:ud", "{Switch}"),
        ("wait n0.3:ud", "n0.3:ud", "12 bytes"),
        ("and (8) r1:f r2:f r3:f", "r1:f r2:f r3:f", "only integers"),
        ("mov (4) r1:df r2:b", "r1:df r2:b", "cannot convert"),
        ("jmpi 0", "jmpi", "`(W)`"),
    ] {
        let found = diagnostics(line);
        assert!(
            matches!(&found[..], [(false, text, message)] if *text == blamed && message.contains(rule)),
            "{line}: {found:?}"
        );
        assert_eq!(assemble(gen9(), line).len(), 16);
    }
}

#[test]
fn labels_count_both_sizes_and_jmpi_counts_from_its_end() {
    let source = format!("top: {ADD} {{Compacted}}\nif (8) end end; {ADD}\n(W) jmpi top\ncalla (8) r5.0 end\nend:");
    let code = assemble(gen9(), &source);
    let dword = |at: usize| i32::from_le_bytes(code[at..][..4].try_into().unwrap());
    assert_eq!([dword(8 + 12), dword(8 + 8), dword(40 + 12), dword(56 + 12)], [64, 64, -56, 72]);
    let listing = disassemble(gen9(), &code);
    for line in ["L0:\n", "if (8|M0) L72 L72\n", "(W) jmpi L0\n", "calla (8|M0) r5.0 L72\nL72:"] {
        assert!(listing.contains(line), "{listing}");
    }
    // A target inside an instruction stays a number, and two numbers are no subtraction.
    assert_eq!(disassemble(gen9(), &assemble(gen9(), "if (8) 4 -32")), "if (8|M0) 4 -32\n");
}

#[test]
fn the_compact_option_shortens_what_it_may_and_moves_labels() {
    let source = format!("(W) jmpi end\n{ADD}\n{ADD} {{NoCompact}}\nmov (8) r1:ud end\nmov (8) r1:df r2:df\nend:");
    let assembly = gen9().assemble(&source, &compacting());
    assert_eq!(Vec::from_iter(assembly.rows.iter().map(|row| row.size)), [16, 8, 16, 16, 16]);
    assert!(disassemble(gen9(), &assembly.code).starts_with("(W) jmpi L72\n"));
}

#[test]
fn bits_that_intels_compiler_sets_survive() {
    for (words, text) in [
        ("FFFFFF48`0E000000`20000003`10610027", "(f1.1) while (8|M0) -184 xor(0x10000000)"),
        ("00000160`0E490000`20B80008`0060002C", "call (8|M0) r5.6:ud 352 xor(0xc00000000002000000000)"),
        ("00000000`000500B8`20000200`0060002D", "ret (8|M0) r5.6:ud xor(0x4000000000080000000000)"),
    ] {
        assert_eq!(gen9().decode(&listed(words)).as_deref(), Ok(text));
        assert_eq!(gen9().encode(text), Ok(listed(words)));
    }
}

#[test]
fn rows_that_iga64_never_chooses_need_a_mask_that_agrees_with_the_text() {
    // The 13 bits give 31 once, where iga64 wants a word stored twice.
    let bytes = gen9().encode("cmp (8) (lt)f0.0 null:w r2.0:w 0:w {Compacted} xor(0x1f00000000000000)").unwrap();
    let text = gen9().decode(&bytes).unwrap();
    assert_eq!(text, "cmp (8|M0) (lt)f0.0 null<1>:w r2.0<0;1,0>:w 31:w {Compacted} xor(0x1f00000000000000)");
    assert_eq!(gen9().encode(&text), Ok(bytes));
    assert!(gen9().encode(&text.replace("31:w", "32:w")).is_err());
}

#[test]
fn a_compacted_instruction_shows_its_rows_and_what_they_expand_to() {
    let explanation = explain(&format!("{ADD} {{Compacted}}"));
    let index = field(&explanation.fields, "Src1Index");
    assert_eq!((index.meaning.as_str(), index.values.len()), ("row 30: -r<8;8,1>", 32));
    assert_eq!(index.supplies, [[128 + 109, 128 + 120]]);
    assert_eq!(field(&explanation.fields, "DataTypeIndex").meaning, "row 12: dst r<1>:d, src0 r:d, src1 r:d");
    let [start, end] = field(&explanation.fields, "Src0.RegNum").spans[0];
    assert_eq!(&explanation.text[start..end], "r5");
}

#[test]
fn each_expansion_is_the_instruction_without_compacted() {
    let (_, vectors) = corpus().into_iter().find(|(target, _)| target.name() == "gen9").unwrap();
    let compacted = Vec::from_iter(vectors.iter().filter(|vector| vector.bytes.len() == 8));
    assert!(compacted.len() > 500);
    for vector in compacted {
        let explanation = gen9().explain_bytes(&vector.bytes).unwrap();
        let whole = explain(&vector.text.replace("Compacted", "NoCompact"));
        let [layout] = &explanation.layouts[..] else { panic!("{}", vector.text) };
        let values = |fields: &[FieldInfo]| {
            Vec::from_iter(
                fields
                    .iter()
                    .filter(|field| field.name != "ignored")
                    .map(|field| (field.ranges.clone(), field.value.clone())),
            )
        };
        assert_eq!(values(&layout.fields), values(&whole.fields), "{}", vector.text);
        let mut supplied = Vec::from_iter(
            explanation.fields.iter().flat_map(|field| &field.supplies).flat_map(|&[low, high]| low..=high),
        );
        supplied.sort_unstable();
        assert!(supplied.is_sorted_by(|a, b| a < b) && supplied.iter().all(|bit| (128..256).contains(bit)));
    }
}

#[test]
fn a_region_is_drawn_over_the_elements() {
    let grid = |text: &str, name: &str| {
        let rows = field(&explain(text).fields, name).grid.clone().unwrap().rows;
        Vec::from_iter(rows.iter().map(|cells| cells.join("|"))).join(" / ")
    };
    assert_eq!(grid("mov (8) r1:d r2.1<8;4,2>:d", "Src0.HorzStride"), "|0||1||2||3 / |4||5||6||7");
    assert_eq!(grid("add (8) r1:d r2:d r3.2:d", "Src1.HorzStride"), "||0-7|||||");
    assert_eq!(grid("mov (4) r1:df r2<0;2,1>:df", "Src0.HorzStride"), "0,2|1,3||");
    assert_eq!(grid("mov (4) r1.1<2>:d r2:d", "Dst.HorzStride"), "|0||1||2||3");
    assert_eq!(grid("mad (4) r1:df r2:df r3.3:df r4:df", "Src1.RepCtrl"), "|||0-3");
}

#[test]
fn descriptors_are_broken_into_their_fields() {
    let explanation = explain("sends (8|M0) null:ud r7 r10 0x4C 0x02026E03");
    let parts = |name: &str| {
        Vec::from_iter(
            field(&explanation.fields, name)
                .children
                .iter()
                .map(|part| format!("{} {}: {}", part.name, part.bit_list(), part.meaning)),
        )
    };
    assert_eq!(parts("ExDesc")[..2], ["SFID 27:24: data cache port 1", "Xlen 67:64: 1 register"]);
    assert_eq!(
        parts("Desc"),
        [
            "Mlen 124:121: 1 register",
            "Rlen 120:116: 0 registers",
            "Header 115: absent",
            "MessageType 114:110: untyped surface write",
            "SimdMode 109:108: SIMD8",
            "ChannelDisableMask 107:104: x enabled",
            "BTI 103:96: surface 3",
            "other 126:125: all zero",
        ]
    );
}

#[test]
fn a_descriptors_parts_cover_it_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text = format!("send (8) r1 r2 {} {}", random.u8(..16), random.u32(..1 << 31));
        let parts = field(&explain(&text).fields, "Desc").children.clone();
        let mut bits = Vec::from_iter(parts.iter().flat_map(|part| &part.ranges).flat_map(|&[low, high]| low..=high));
        bits.sort_unstable();
        assert_eq!(bits, Vec::from_iter(96..127), "{text}");
        assert!(parts.iter().all(|part| !part.meaning.is_empty() && part.doc.ends_with('.')), "{text}");
    }
}

#[test]
fn packed_vectors_show_their_elements() {
    assert_eq!(field(&explain("mov (8) r1:w 0xF6543210:v").fields, "Imm").meaning, "[0, 1, 2, 3, 4, 5, 6, -1]");
    assert_eq!(field(&explain("mov (4) r1:f 0xC8403000:vf").fields, "Imm").meaning, "[0.0, 1.0, 2.0, -3.0]");
}

#[test]
fn general_align16_has_text_and_fields() {
    let text = "(f0.0.x) mov (8|M0) r3.0.xz:f r2.4<4>.wzyx:f {Align16}";
    let bytes = listed("0061005B`20653AE8`00620101");
    let bytes = [&bytes[..], &[0; 4]].concat();
    assert_eq!((gen9().decode(&bytes).as_deref(), gen9().encode(text)), (Ok(text), Ok(bytes.clone())));
    let fields = gen9().explain_bytes(&bytes).unwrap().fields;
    for (name, bits, meaning) in
        [("AccessMode", "8", "Align16"), ("Dst.ChanEn", "51:48", ".xz"), ("Src0.ChanSel", "83:80, 67:64", ".wzyx")]
    {
        assert_eq!((field(&fields, name).bit_list().as_str(), field(&fields, name).meaning.as_str()), (bits, meaning));
    }
}

#[test]
fn a_listing_is_read_as_hex_and_as_source() {
    let listing = "L0:\n/* [0020]                    03097E00`202D8041 */ (W) mul (1|M0) r126.0<1>:d r9.0<0;1,0>:d r3.1<0;1,0>:d {Compacted}\n\
        /* [0028]  00000000`00200000`2060020C`00600001 */ (W) mov (8|M0) r3.0<1>:ud r0.0<1;1,0>:ud\n";
    let code = [listed("03097E00`202D8041"), listed("00000000`00200000`2060020C`00600001")].concat();
    assert_eq!((assemble(gen9(), listing), diagnostics(listing)), (code.clone(), Vec::new()));

    let edited = listing.replace("r3.0<1>", "r4.0<1>");
    let [(false, _, message)] = &diagnostics(&edited)[..] else { panic!() };
    assert!(message.ends_with("00000000`00200000`2080020C`00600001"), "{message}");
    let read = |text: &str| gen9().disassemble_text(text, &DisassembleOptions::default());
    let source = read(&edited).unwrap().source;
    assert!(source.starts_with(".base 0x20\n") && assemble(gen9(), &source) == code, "{source}");
    assert!(read(&listing.replace("[0028]", "[0038]")).unwrap_err().message.starts_with("line 3 "));
}

#[test]
fn a_cut_off_instruction_says_how_much_is_missing() {
    let code = assemble(gen9(), ADD);
    let mut options = DisassembleOptions::default();
    options.reading = opscope::Reading::Raw;
    let warnings = gen9().disassemble(&code[..11], &options).unwrap().diagnostics;
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|each| each.message.as_str())),
        ["the last instruction is cut off: it needs 5 bytes more"]
    );
}

fn flip(text: &str, compact: bool, bit: u32) -> Result<String, String> {
    let mut session = Session::default();
    session.answer(Request::Build(Box::new(Link {
        target: "gen9".to_owned(),
        text: text.to_owned(),
        compact,
        ..Link::default()
    })));
    match session.answer(Request::Flip { row: 0, bit }) {
        Response::Edit(edit) => Ok(edit.text),
        Response::Refused(reason) => Err(reason),
        other => panic!("{other:?}"),
    }
}

#[test]
fn flipping_a_stored_bit_changes_only_that_bit() {
    for text in [ADD.to_owned(), format!("{ADD} {{Compacted}}"), "mad (8) r1:f r2:f r3.1:f r4:f".to_owned()] {
        let original = assemble(gen9(), &text);
        for bit in (0..8 * original.len()).filter(|bit| *bit != 29) {
            let mut expected = original.clone();
            expected[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(assemble(gen9(), &flip(&text, false, bit as u32).unwrap()), expected, "{text}: bit {bit}");
        }
    }
}

#[test]
fn flipping_bit_29_or_the_expansion_changes_the_size_where_it_must() {
    let compacted = format!("{ADD} {{Compacted}}");
    assert_eq!(flip(ADD, false, 29), Ok(compacted.clone()));
    assert_eq!(flip(&compacted, false, 29).as_deref(), Ok(ADD));
    assert_eq!(flip(ADD, true, 29), Ok(format!("{ADD} {{NoCompact}}")));
    assert!(flip("mov (8) r1:df r2:df", false, 29).unwrap_err().contains("DataTypeIndex"));
    assert_eq!(flip(&compacted, false, 128 + 110), Ok(compacted.replace('-', "")));
    assert_eq!(flip(&compacted, false, 128 + 11), Ok(ADD.replace("M0", "M4")));
}

#[test]
fn a_compacted_instructions_tokens_point_into_its_expansion() {
    let source = format!("{ADD} {{NoDDClr, Compacted}}").replace("(8|", "(4|");
    let mut options = AssembleOptions::default();
    options.tokens = true;
    let tokens = gen9().assemble(&source, &options).rows.remove(0).tokens;
    let bit_of =
        |text: &str| tokens.iter().find(|token| &source[token.span[0]..token.span[1]] == text).map(|token| token.bit);
    assert_eq!(["r5", "NoDDClr", "Compacted"].map(bit_of), [Some(128 + 69), Some(128 + 9), Some(29)]);
}
