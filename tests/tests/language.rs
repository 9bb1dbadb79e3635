//! Macros, repetitions, conditions, scopes and expressions, which every dialect shares.

use opscope::{AssembleOptions, Diagnostic, Target};
use opscope_tests::{assemble, target};

fn clrx() -> Target {
    target("gfx600").with_dialect("clrx").unwrap()
}

#[track_caller]
fn check(target: Target, cases: &[(&str, &str)]) {
    for (source, bytes) in cases {
        assert_eq!(hex::encode(assemble(target, source)), bytes.replace(' ', ""), "{source}");
    }
}

fn problems(target: Target, source: &str) -> Vec<Diagnostic> {
    target.assemble(source, &AssembleOptions::default()).diagnostics
}

/// The bytes in the tests of CLRX's rules are those of clrxasm 0.1.9.
#[test]
fn clrx_evaluates_expressions_by_its_own_precedence() {
    check(
        clrx(),
        &[
            (".byte 1 + 2 << 3, 6 | 1 + 1, 12 - 4 & 6, 5 ^ 3 ! -16, 1 || 0 && 0", "11 08 08 0f 00"),
            (".byte -17 / 5, -17 % 5, 17 // 5, -8 >>> 70, 1 << 64, -1 >> 56", "fd fe 03 ff 00 ff"),
            (".byte 3 < 4, -1 <@ 1, 3 <> 3, !7, 0 ? 1 : 2 ? 3 : 4, '#', ';', '\\n', 017", "ff 00 00 00 03 23 3b 0a 0f"),
            ("a: .byte 1\nb: .byte 2*b-a-b, a<b, -a+b", "01 01 ff 01"),
            (".byte 1 \\\n + 2 # a comment goes on \\\n.byte 4\n.byte 5", "03 05"),
        ],
    );
}

#[test]
fn clrx_gives_an_early_use_the_next_value_and_a_whole_word() {
    check(
        clrx(),
        &[
            (".byte x\nx = 1\nx = 2\n.undef x\n.byte x\nx = 3", "01 03"),
            ("x = y\ns_mov_b32 s0, x\ny = 2\ns_mov_b32 s0, x", "ff0380be 02000000 820380be"),
            ("a: s_nop 0\nb: s_mov_b32 s0, b - a", "000080bf 840380be"),
            ("a = 3\n.eqv twice, a * 2\n.byte twice\na = 4\n.byte twice", "06 08"),
            ("1: .byte 1f - 1b\n1: .byte 1f - 1b, 0\n1:", "01 02 00"),
        ],
    );
}

#[test]
fn clrx_parts_and_joins_macro_arguments_at_spaces() {
    let shown = |call: &str| {
        let source = format!(".macro m a, b=7, c:vararg\n.ascii \"\\a|\\b|\\c\"\n.endm\n{call}");
        String::from_utf8(assemble(clrx(), &source)).unwrap()
    };
    assert_eq!(shown("m 1 + 2 3"), "1+2|3|");
    assert_eq!(shown("M 1 -2"), "1|-2|");
    assert_eq!(shown("m v[1 : 2],, 3 + 4, x"), "v[1:2]|7|3+4,x");
    assert_eq!(shown("m \"a, b\" \\%6*7"), "a, b|42|");
    assert_eq!(shown("m (1, 2)"), "(1|2)|");
}

#[test]
fn clrx_runs_macros_repetitions_and_conditions() {
    check(
        clrx(),
        &[
            (
                ".macro down n\n.if \\n == 0\n.exitm\n.endif\n.byte \\n, \\@\ndown \\%\\n-1\n.endm\ndown 2",
                "02 00 01 01",
            ),
            (".macro make n\n.macro put\\n\n.byte \\n\n.endm\n.endm\nmake 5\nput5", "05"),
            (".altmacro\n.macro m x\nlocal here\nhere: .byte x, . - here\n.endm\nm %2+3\nm <1!+1>", "05 00 02 00"),
            (".irp a, 1, 2\n.irpc b, 34\n.byte \\a\\b\n.endr\n.endr", "0d 0e 17 18"),
            (".for i = 1, i < 5, i * 2\n.byte i\n.endr\n.byte i", "01 02 04 04"),
            ("n = 9\n.while n > 1\n.byte n\nn = n / 3\n.endr\n.rept 0\nnot code\n.endr", "09 03"),
            (".ifc a + + b, a++b; .byte 1; .elseif 1; .byte 2; .else; .byte 3; .endif", "01"),
            (".ifarch gcn1.1; .byte 1; .elseifgpu tahiti; .byte 2; .endif; .end; .byte 3", "02"),
        ],
    );
}

#[test]
fn clrx_looks_for_names_outwards_and_through_used_scopes() {
    check(
        clrx(),
        &[
            ("x = 1\n.scope a\nx = 2\n.scope b\n.byte x, ::x\n.ends\n.ends\n.byte x, a::x", "02 01 01 02"),
            (".scope a\nx = 2\n.ends\n.using a\nx = 3\n.unusing\n.byte a::x", "03"),
            (".rept 2\n.scope\n.byte end - .\nend:\n.ends\n.endr", "01 01"),
            (".enum A, B\n.enum >8, C\n.scope s\n.enum D\n.ends\n.byte A, B, C, s::D", "00 01 08 00"),
            (".byte size\n.struct 4\nfirst: .skip 12\nsize:", "10"),
        ],
    );
}

#[test]
fn clrx_stores_and_pads_data() {
    check(
        clrx(),
        &[
            (".half 1.0, -2\n.float 0x1p-3, -nan\n.string16 \"a\"", "003c 00c0 0000003e 0000c07f 6100 0000"),
            (".fill 1, 6, -2\n.fillq 1, 6, -2\n.byte 300,", "feffffff0000 feffffffffff 2c 00"),
            (
                ".byte 1, 2\n.balignw 8\n.byte 1\n.align 4, 0\n.org 14, 7\n. = . + 1",
                "0102 0000 000080bf 01000000 0707 00",
            ),
        ],
    );
}

/// The bytes are those of llvm-mc 22.1.8.
#[test]
fn llvm_has_named_arguments_and_brackets_that_group() {
    let source = ".macro m a b=5\n.ascii \"\\a|\\b|\\+ \"\n.endm\nm b=1, a=2\nm 1 + 2 3\nm (1, 2) x\nm 1 -1";
    assert_eq!(assemble(target("gfx900"), source), b"2|1|0 1+2|3|1 (1, 2)|x|2 1-1|5|3 ");
    check(target("gfx900"), &[(".byte x\nx = 1\nx = 2", "01")]);
}

#[test]
fn every_family_expands_macros_to_what_is_written_out() {
    for (name, line, first, second) in [
        ("sm_52", "--:-:-:-:6 \\op.FTZ R0, R1, \\x", "FADD, c[0x0][0x20]", "FMUL, -R2"),
        ("sm_13", "\\op.f32 $r0, $r1, \\x", "add.rn, $r2", "mul.rn, $r3"),
        ("gen9", "\\op (8|M0) r1.0<1>:f r2.0<8;8,1>:f \\x", "add, r3.0<8;8,1>:f", "mul, 2.0:f"),
        ("gfx900", "v_\\op\\()_f32 v0, \\x, v1", "add, s2", "mul, 1.5"),
    ] {
        let written = |call: &str| {
            let (op, x) = call.split_once(", ").unwrap();
            line.replace("\\op", op).replace("\\x", x).replace("\\()", "") + "\n"
        };
        let source = format!(
            ".macro one op, x\n{line}\n.endm\n.for i = 0, i < 3, i + 1\n.if (i & 1) == 0\none {first}\n.else\none {second}\n.endif\n.endr"
        );
        let expected = [first, second, first].map(written).concat();
        assert_eq!(assemble(target(name), &source), assemble(target(name), &expected), "{name}");
    }
}

#[test]
fn outside_clrx_a_label_hides_an_outer_one_throughout_its_scope() {
    let scoped = "skip: NOP\n.scope\nBRA skip\nBRA 1f\nBRA end\nskip: NOP\n.ends\n1: NOP\nend: EXIT";
    let flat = "NOP\nBRA a\nBRA b\nBRA c\na: NOP\nb: NOP\nc: EXIT";
    assert_eq!(assemble(target("sm_52"), scoped), assemble(target("sm_52"), flat));
}

#[test]
fn an_error_in_a_macro_has_its_operand_its_new_text_and_the_chain_of_calls() {
    let source = ".macro inner r\ns_mov_b32 s\\r, 1\n.endm\n.macro outer\ninner 999\n.endm\ns_nop 0\nouter";
    let [error] = &problems(clrx(), source)[..] else { panic!() };
    let place = error.place.as_ref().unwrap();
    assert_eq!((&source[place.start..place.end], place.line), ("s\\r", 2));
    assert!(error.notes.contains(&"the statement expands to `s_mov_b32 s999, 1`".to_owned()));
    assert_eq!(error.expansions.iter().map(|place| place.line).collect::<Vec<_>>(), [5, 8]);
}

#[test]
fn a_row_belongs_to_its_macro_call_or_to_its_line_in_a_repetition() {
    let source = ".macro two\ns_nop 0\ns_nop 1\n.endm\ntwo\n.irp n, 2, 3\ns_nop \\n\n.endr";
    let rows = clrx().assemble(source, &AssembleOptions::default()).rows;
    let lines: Vec<_> = rows.iter().map(|row| row.span.map(|[start, end]| &source[start..end]).unwrap()).collect();
    assert_eq!(lines, ["two", "two", "s_nop \\n", "s_nop \\n"]);
}

#[test]
fn mistakes_are_named_once_at_their_place() {
    for (source, underlined, said) in [
        (".macro m\ns_nop 0", ".macro m", "no `.endm`"),
        (".rept 2\n.if 1\n.endr", ".if 1", "no `.endif`"),
        (".endr", ".endr", "no `.rept` is open"),
        (".if 0\n.else\n.else\n.endif", ".else", "follows the `.else`"),
        (".if later\n.endif\nlater = 1", "later", "must be known here"),
        (".ifdfe x\n.endif", ".ifdfe x", "`.ifdef`"),
        (".macro m a:req\n.endm\nm", "m", "`a` is required"),
        (".macro m a\n.endm\nm 1, 2", "2", "more than"),
        (".rept 500\nbogus\n.endr", "bogus", "unknown instruction"),
        (".rept -1\n.endr", "-1", "negative"),
        (".equiv x, 1\nx = 2", "x", "already defined"),
        (".eqv x, x + 1\n.byte x", "x", "256 levels"),
        ("a: .byte a & 3", "a & 3", "an address can only"),
        (".byte 1\n.org 0", "0", "move back"),
        (".struct 0\n.byte 1", ".byte 1", "nothing can be stored"),
        (".error \"no room\"", ".error \"no room\"", "no room"),
    ] {
        let [error] = &problems(clrx(), source)[..] else { panic!("{source}: {:?}", problems(clrx(), source)) };
        let place = error.place.as_ref().unwrap();
        assert_eq!(&source[place.start..place.end], underlined, "{error}");
        assert!(error.is_error() && error.to_string().contains(said), "{error}");
    }
}

#[test]
fn defines_and_files_come_from_the_caller() {
    let source = |name: &str, _: &str| Ok((name.to_owned(), ".macro put\n.byte SIZE\n.endm".to_owned()));
    let bytes = |_: &str, _: &str| Ok(vec![1, 2, 3, 4]);
    let mut options = AssembleOptions::default();
    options.defines = &[("SIZE", 9)];
    options.read_include = Some(&source);
    options.read_binary = Some(&bytes);
    let assembly = clrx().assemble(".include \"put.s\"\nput\n.incbin \"x\", 1, 2\n.incbin \"x\", 3, 9", &options);
    assert_eq!((assembly.code, assembly.diagnostics), (vec![9, 2, 3, 4], vec![]));
}

#[test]
fn a_limit_is_foreseen_only_where_every_round_is_alike() {
    let counted = clrx().assemble("n = 0\n.while 1\nn = n + 1\n.byte 0\n.endr", &AssembleOptions::default());
    assert!(counted.diagnostics[0].message.contains("10 million lines"));
    assert_eq!(counted.code.len(), 1);
    check(clrx(), &[("n = 0\n.while 1\nn = n + 1\n.if n == 3\n.exitm\n.endif\n.byte n\n.endr", "01 02")]);
}

#[test]
fn altmacro_leaves_directives_alone_in_every_dialect() {
    for target in [target("gen9"), target("sm_13"), target("gfx900"), clrx()] {
        check(target, &[(".altmacro\n.macro m x\n.int x, x + 1\n.endm\nm 3", "03000000 04000000")]);
    }
}

#[test]
fn a_loop_that_a_mistake_keeps_going_ends_with_that_mistake() {
    let source = "i = 0\nn = 0\n.while i < 4\nn = n + 1\ni += 1\n.endr";
    let [error] = &problems(clrx(), source)[..] else { panic!() };
    assert_eq!(error.place.as_ref().unwrap().line, 5);
    let forward = ".for i = 0, i < 25000, i + 1\n.byte end - end + 1\n.endr\nend:";
    assert_eq!(assemble(clrx(), forward), [1; 25_000]);
}
