use crate::{build, build_with, lines, maxas, sample, texts};
use opscope::playground::Session;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_tests::{assemble, disassemble, entries, flip_bits, target};

fn source(name: &str) -> String {
    String::from_utf8(sample(&format!("{name}.sass"))).unwrap()
}

#[test]
fn sources_give_the_bytes_of_maxas() {
    for name in ["control_codes", "immediates", "labels", "register_fixed", "reuse"] {
        let expected = sample(&format!("{name}.bin"));
        assert_eq!(build(&source(name)).code, expected, "{name}");
        assert_eq!(build(&format!("\u{feff}{}", source(name).replace('\n', "\r\n"))).code, expected, "{name}");
    }
    let kept = sample("reuse.noreuse.bin");
    assert_eq!(build_with(&source("reuse"), |options| options.no_reuse = true).code, kept);
    assert_eq!(build(&format!("# Reuse: as written\n{}", source("reuse"))).code, kept);
}

#[test]
fn spellings_of_maxas_are_translated() {
    for (written, meant) in [
        ("DP4A R0, R1, R2, R3", "IDP.4A.U8.U8 R0, R1, R2, R3"),
        ("DP4A.S32.U32 R0, R1, c[0x0][0x8], R3", "IDP.4A.S8.U8 R0, R1, c[0x0][0x8], R3"),
        ("DP2A.HI.S32.S32 R0, R1, R2, R3", "IDP.2A.HI.S16.S8 R0, R1, R2, R3"),
        ("MOV32I R0, -INF", "MOV32I R0, 0xff800000"),
        ("MOV32I R0, 1e-3", "MOV32I R0, 0x3a83126f"),
        ("MOV32I R0, 0x1e3", "MOV32I R0, 0x1e3"),
        ("LOP.AND R0, R1, ~3", "LOP.AND R0, R1, 0x3.INV"),
        ("MOV R0, 4x<2x<8 >> 1> + 010>", "MOV R0, 0x48"),
        ("MOV R0, 1x<(-7 % 4) + (2 == 2) + (0 ? 4 : 32)>", "MOV R0, 0x22"),
        ("LDC R17, c[0x3][-0x2d0]", "LDC R17, c[0x3][-0x2d0]"),
        ("LDG.E.CS R0, [R2]", "LDG.E.CI R0, [R2]"),
        ("STS.U.64 [R0], R2", "STS.64 [R0], R2"),
        // maxas gives these the bits of other instructions.
        ("MUFU.LG2 R3, |R2|", "MUFU.LG2 R3, |R2|"),
        ("LEA.HI R2, R2, R5, RZ, 0x8", "LEA.HI R2, R2, R5, RZ, 0x8"),
    ] {
        assert_eq!(texts(&format!("--:-:-:-:1 {written};")), [meant]);
    }
    let products =
        "XMAD.LO R0, R1, R2, R3, R4;\n@P0 XMAD.S16.S16.LO2 R5, R1, -3, R2;\nXMAD.LO2C R6, R1, c[0x0][0x8], R2;";
    let expected = [
        "XMAD.MRG R4, R1, R2.H1, RZ",
        "XMAD R0, R1, R2, R3",
        "XMAD.PSL.CBCC R0, R1.H1, R4.H1, R0",
        "@P0 XMAD.S16.S16 R5, R1, -0x3, R2",
        "@P0 XMAD.S16.S16.PSL R5, R1.H1, -0x3, R5",
        "XMAD R6, R1, c[0x0] [0x8], R2",
        "XMAD.PSL R6, R1, c[0x0] [0x8].H1, R6",
    ];
    assert_eq!(texts(products), expected);
}

#[test]
fn a_float_is_cut_with_a_warning() {
    let source = "--:-:-:-:1 FADD R0, R1, -0.1;";
    assert_eq!(texts(source), ["FADD R0, R1, -0.0999755859375"]);
    let [warning] = &build(source).diagnostics[..] else { panic!() };
    assert!(warning.message.starts_with("`-0.1` is cut to -0.0999755859375"), "{warning:?}");
}

#[test]
fn names_hold_for_the_whole_kernel() {
    let source = "# Kernel: k\n# 0:0x140:8:0 data, and more\n# 1:0x148:4:0 n\n\
        a: IADD a, v, data[1];\nMOV n, size;\nBRA a;\n\
        <CONSTANT_MAPPING>\nsize : 4x<half * 2>\nhalf : 3\n</CONSTANT_MAPPING>\n\
        <REGISTER_MAPPING>\n1, 9 : a, n\n6-7 : v<08-09>\n</REGISTER_MAPPING>";
    assert_eq!(texts(source), ["IADD R1, R6, c[0x0][0x144]", "MOV R9, 0x18", "BRA TARGET1"]);
    assert_eq!(texts("<INCLUDE file=\"some/folder/reuse_names.inc\"/>\nMOV acc3, y;"), ["MOV R3, R6"]);
}

#[test]
fn macros_and_repetitions_work_in_blocks_and_mappings() {
    let source = "<REGISTER_MAPPING>\n.irp n, 4, 5\n\\n : x\\n\n.endr\n</REGISTER_MAPPING>\n\
        .macro step r\n--:-:-:-:1 IADD \\r, \\r, 1;\n.endm\n\
        <SCHEDULE_BLOCK>\n.rept 2\nstep x4\n.endr\nstep x5\n</SCHEDULE_BLOCK>";
    let expected = ["--:-:-:-:1 IADD R4, R4, 0x1", "--:-:-:Y:5 IADD R5, R5, 0x1", "--:-:-:-:1 IADD R4, R4, 0x1"];
    assert_eq!(lines(source), expected);
}

#[test]
fn a_flag_never_keeps_a_value_that_another_name_overwrote() {
    let mapped = |middle: &str| {
        let source =
            format!("<REGISTER_MAPPING>\n4 = a, b\n</REGISTER_MAPPING>\nIADD R0, a, 1;\n{middle};\nIADD R1, a, 2;");
        lines(&source)[0].contains(".reuse")
    };
    assert!(mapped("MOV R9, 1") && !mapped("MOV b, 1") && !mapped("LDS.64 R4, [RZ]"));
}

#[test]
fn errors_name_their_place_and_cause() {
    let mapping = |line: &str| format!("<REGISTER_MAPPING>\n{line}\n</REGISTER_MAPPING>\n");
    let constants = |line: &str| format!("<CONSTANT_MAPPING>\n{line}\n</CONSTANT_MAPPING>\n");
    for (source, blamed, cause) in [
        (mapping("0-1 : a, b, c"), "c", "3 names for 2 registers"),
        (mapping("0-255 ~ a"), "0-255", "0 to 254"),
        (mapping("0-1 = a, b"), "0-1", "more than one"),
        (mapping("0-3 ~ a[4]"), "[4]", "the banks are"),
        (mapping("0-3 : a<3-0>"), "3-0", "lower number"),
        (mapping("0-3 : a<0-1>, a1"), "a1", "already names"),
        (mapping("0-3 ~ x") + "LDS.64 x, [RZ];", "LDS.64 x, [RZ]", "automatic"),
        (mapping("1-2 : x<0-1>") + "LDS.64 x0, [RZ];", "LDS.64 x0, [RZ]", "multiple of 2"),
        (mapping("0 : count") + "MOV cuont, 1;", "cuont", "did you mean `count`"),
        (constants("big : 0x100000") + "IADD R0, R1, big;", "big", "does not fit"),
        (constants("a : b\nb : a + 1") + "MOV R0, a;", "MOV R0, a", "uses itself"),
        (constants("a : a a a a a a a a") + "MOV R0, a;", "MOV R0, a", "more than 4096"),
        ("MOV R0, 4x<7 / 2>;".to_owned(), "4x<7 / 2", "not a whole number"),
        ("MOV R0, 4x<$n>;".to_owned(), "$n", "Perl's variables"),
        ("XMAD.LO R0, R0, R1, R2, R3;".to_owned(), "R0", "overwrites"),
        ("XMAD.LO R0, R1, R2;".to_owned(), "XMAD.LO", "takes the operands"),
        ("<SCHEDULE_BLOCK>\nhere: NOP;\n</SCHEDULE_BLOCK>".to_owned(), "here", "cannot hold a label"),
        ("<SCHEDULE_BLOCK>\nNOP;".to_owned(), "<SCHEDULE_BLOCK>", "not closed"),
        ("<ORDERED>".to_owned(), "<ORDERED>", "goes inside"),
        ("<SCHEDULE_BLOK>".to_owned(), "<SCHEDULE_BLOK>", "did you mean `SCHEDULE_BLOCK`"),
        ("<CODE>\nmy $x = 1;\n</CODE>\nMOV x, 1;".to_owned(), "<CODE>", "maxas.pl --pre"),
        ("LDG.[+ type() +] x, [R0];".to_owned(), "LDG.[+ type() +] x, [R0]", "`.rept`, `.macro`"),
        ("[-\nour $n = 4;\n-]".to_owned(), "[-", "Perl"),
    ] {
        let [error] = &build(&source).diagnostics[..] else { panic!("{source}\n{:#?}", build(&source).diagnostics) };
        let place = error.place.as_ref().unwrap();
        assert_eq!(&source[place.start..place.end], blamed, "{error:?}");
        assert!(error.is_error() && format!("{} {:?}", error.message, error.notes).contains(cause), "{error:?}");
    }
    let elsewhere = target("sm_52").assemble("<SCHEDULE_BLOCK>", &Default::default());
    assert!(elsewhere.diagnostics[0].message.contains("dialect `maxas`"));
}

#[test]
fn any_bytes_survive_a_round_trip() {
    let (mut random, target) = (fastrand::Rng::with_seed(8), maxas("sm_52"));
    for path in entries("tests/corpus/maxas").into_iter().filter(|path| path.extension().unwrap() == "bin") {
        let original = std::fs::read(path).unwrap();
        assert!(!disassemble(target, &original).contains("NOP"));
        for _ in 0..100 {
            let mut code = original.clone();
            flip_bits(&mut code, 4, &mut random);
            code.truncate(if random.bool() { code.len() } else { random.usize(..code.len()) });
            let source = disassemble(target, &code);
            assert_eq!(assemble(target, &source), code, "{source}");
        }
    }
}

#[test]
fn damaged_sources_do_not_panic() {
    let mut random = fastrand::Rng::with_seed(8);
    let pieces = [
        "<",
        ">",
        "é",
        "4x<",
        "[",
        "]",
        ",",
        ":",
        "~",
        "\n",
        ".",
        ".byte 1\n",
        ".kernel k\n",
        ".nofill\n",
        "<ORDERED>\n",
    ];
    for name in ["immediates", "labels", "register_auto", "schedule_block", "xmad_macros"] {
        for _ in 0..150 {
            let mut text: Vec<String> = source(name).chars().map(String::from).collect();
            for _ in 0..6 {
                let at = random.usize(..text.len());
                text[at] = random.choice(pieces).unwrap().to_owned();
            }
            let text = text.concat();
            let assembly = build_with(&text, |options| options.tokens = true);
            let mut tokens = assembly.rows.iter().flat_map(|row| &row.tokens);
            assert!(tokens.all(|token| text.get(token.span[0]..token.span[1]).is_some()), "{text}");
        }
    }
}

#[test]
fn flipping_a_bit_keeps_the_names() {
    let text = "<REGISTER_MAPPING>\n4-9 ~ a, b\n</REGISTER_MAPPING>\n<SCHEDULE_BLOCK>\n--:-:-:-:1 FADD a, a, b;\n</SCHEDULE_BLOCK>";
    let link = Link { target: "sm_52".into(), dialect: Some("maxas".into()), text: text.into(), ..Link::default() };
    let mut session = Session::default();
    session.answer(Request::Build(Box::new(link)));
    let Response::Edit(edit) = session.answer(Request::Flip { row: 1, bit: 45 }) else { panic!() };
    assert_eq!(edit.text, "--:-:-:-:1 FADD a, a, -b");
    for chosen_bit in [64, 81] {
        assert!(matches!(session.answer(Request::Flip { row: 1, bit: chosen_bit }), Response::Refused(_)));
    }
}
