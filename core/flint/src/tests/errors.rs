//! Each fault is found, and is blamed on its line.

use super::{BODY_LINE, program, source};
use crate::{Error, compile, diagnostics, interpret, is_flint, parse, print};

fn only_error(text: &str) -> Error {
    let errors = parse(text).and_then(|program| compile(&program)).expect_err(text);
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors[0].clone()
}

fn assert_error(text: &str, line: u32, words: &str) {
    let error = only_error(text);
    assert!(
        error.line == line && format!("{} {:?}", error.message, error.notes).contains(words),
        "{error:?} for\n{text}"
    );
}

#[test]
fn in_an_instruction() {
    for (instruction, words) in [
        ("[simd8] ad %a:u32, %a:u32, %a:u32", "did you mean `add`"),
        ("add %a:u32, %a:u32, %a:u32", "such as `[simd8]`"),
        ("[simd3] mov %a:u32, 1:u32", "expected a width"),
        ("[simd8] add %a:u32, %a:u32", "expected `,`"),
        ("[simd8] add %a:u32, %a:u32,", "expected a register"),
        ("[simd8] mov %a:u32, %b", "a type such as"),
        ("[simd8] mov %a:u32, %b:u32, %c:u32", "found `,`"),
        ("[simd8] mov %a:u32, %e:u32", "no register or flag `%e`"),
        ("[simd8] mov %p:u32, 1:u32", "this is a flag"),
        ("[simd8] (+%a) mov %a:u32, 1:u32", "this is a register"),
        ("[simd8] (%p) mov %a:u32, 1:u32", "`+` or `-`"),
        ("[simd8] mov %a:u32, 4294967296:u32", "0 to 4294967295"),
        ("[simd8] mov %a:i32, 2147483648:i32", "is no `i32`"),
        ("[simd8] mov %a:i32, 1.5:i32", "whole decimal"),
        ("[simd8] mov %a:f32, 1e39:f32", "is no `f32`"),
        ("[simd8] mov %a:u32, 1:u16", "a number is `u32`"),
        ("[simd8] mov %a:u32, 1:u32[broadcast]", "no offset or region"),
        ("[simd8] mov 1:u32, 1:u32", "expected a register"),
        ("[simd8] mov null:u32, 1:u32", "cannot be a number or `null`"),
        ("[simd8] mov r128:u32, 1:u32", "r0 to r127"),
        ("[simd8] mov %a:u32[hstride=0], 1:u32", "stride may not be 0"),
        ("[simd8] mov %a:u32, %b:u32[vstride=1, width=0, hstride=1]", "width may not be 0"),
        ("[simd8] load_global_invocation_id %a:u32, component(3)", "0, 1 or 2"),
        ("[simd8] load_global_invocation_id %a:i32, component(0)", "is `u32`"),
        ("[simd8] load_buffer %a:u32, @date, 0:u32", "did you mean `@data`"),
        ("[simd8] load_buffer %a:u32, @data, 0:i32", "an address is `u32`"),
        ("[simd8] store_buffer @data, 0:u32, %a:u16", "data in memory"),
        ("[simd8] load_buffer %a:u32, @data, 0:u32 [simd8] load_buffer %a:u32, bti(0), 0:u32", "only once no other"),
        ("[simd8] surface_read %a:u32, @data, 0:u32", "expected `bti`"),
        ("[simd8] surface_message read bti(0), payload(%a, 1), type(u32)", "a response of 1"),
        ("[simd8] surface_message write bti(0), payload(%a, 1), type(u32)", "a payload of 2"),
        ("[simd8] surface_message write bti(0), payload(acc0, 2), type(u32)", "`%name` or `rN`"),
        ("[simd8] parallel_copy []", "may not be empty"),
        ("[simd8] (+%p) parallel_copy [%q <- true]", "cannot have a predicate"),
        ("[simd8] parallel_copy [%a:u32 <- 1:u32, %a:u32 <- 2:u32]", "each destination once"),
        ("[simd8] parallel_copy [r5:u32 <- 1:u32]", "virtual registers"),
        ("[simd8] parallel_copy [%a:u32 <- 1:f32]", "takes `u32`, and is given `f32`"),
        ("[simd8] parallel_copy [%a:u32 <- null:u32]", "`null` cannot"),
        ("[simd8] parallel_copy [%a:i32 <- 1:i32]", "declared `u32`, and cannot be copied as `i32`"),
        ("[simd8] array_length %a:u32, @data, 0:u32, stride(0)", "stride may not be 0"),
        ("[simd8] mov %a:u32, %b:u32[vstride=1073741824, width=1, hstride=0]", "reaches further"),
        ("[simd8] select %a:u32, 1:u32, 2:u32", "needs a predicate"),
        ("[simd8] sine %a:u32, 1:f32", "are `f32`"),
        ("[simd16] mov %a:u32, 1:u32", "`[simd1]` or `[simd8]`"),
        ("[simd8] mov %a:u16, 1:u32", "not `u16`"),
        ("[simd8] mov %a:u32[byte=2], 1:u32", "multiple of"),
        ("[simd8] mov r127:u32[byte=4], 1:u32", "only 32"),
        ("[simd8] mov %a:u32, acc2:u32", "no `acc2`"),
        ("[simd8] (+f1.1) mov %a:u32, 1:u32", "not `f1.1`"),
        ("[simd8] surface_read %a:u32, bti(4), 0:u32", "bti(0) to bti(3)"),
        ("[simd8] mov %a:u32[byte=4000], 1:u32", "too many values"),
    ] {
        for next in ["end_thread", "[simd8] mov %a:u32, 1:u32 | end_thread"] {
            assert_error(&source(&format!("{instruction} | {next}")), BODY_LINE, words);
        }
    }
}

#[test]
fn in_control_flow() {
    for (body, line, words) in [
        ("jump .nowhere", 0, "no block `.nowhere`"),
        ("structured_selection .nowhere | end_thread", 0, "no block"),
        ("jump .next | .next: | <missing terminator>", 2, "`.next` has no terminator"),
        ("jump .next | .next: | .last: end_thread", 1, "`.next` has no terminator"),
        ("end_thread | end_thread", 1, "follows its block's terminator"),
        ("end_thread | .entry: end_thread", 1, "declared twice"),
        ("jump .next | .next(%a): end_thread", 0, "takes 1 argument, and is given 0"),
        ("jump .next(true) | .next(%a): end_thread", 0, "a register or a number"),
        ("jump .next(1:u32) | .next(%p): end_thread", 0, "or a predicate"),
        ("jump .next(1:i32) | .next(%a): end_thread", 0, "takes `u32`"),
        ("end_thread | .next(%a): end_thread | .last(%a): end_thread", 2, "only once"),
        ("conditional_branch (+%p), .entry", 0, "the text ends"),
    ] {
        assert_error(&source(body), BODY_LINE + line, words);
    }
}

#[test]
fn in_a_declaration() {
    for (from, to, line, words) in [
        ("[8, 1, 1]", "[8, 0, 1]", 1, "may be 0"),
        ("[8, 1, 1]", "[64, 3, 1]", 1, "at most 128"),
        ("[8, 1, 1]", "[1, 1, 65]", 1, "128 x 128 x 64"),
        ("gen9", "gen11", 2, "only `gen9`"),
        ("; .generation: gen9", "", 1, "lacks `.generation`"),
        ("skylake", "sky_lake", 3, "did you mean `skylake`"),
        ("simd8", "simd4", 4, "simd8, simd16 or simd32"),
        ("simd8", "simd16", 4, "is `simd8`"),
        ("size(32)", "size(0)", 6, "size may not be 0"),
        ("u32[8]", "u32[0]", 6, "at least one lane"),
        ("alignment(32)", "alignment(24)", 6, "power of two"),
        ("%q", "%a", 6, "`%a` is declared twice"),
        (".entry:", ".entry(%a):", 7, "no parameters"),
        (".entry:", "", 8, "in no block"),
        (".entry:\nend_thread", "", 1, "has no block"),
    ] {
        assert_error(&source("end_thread").replacen(from, to, 1), line, words);
    }
}

#[test]
fn every_bad_line_is_reported_and_underlined() {
    let text = source("[simd8] mov %a:u33, 1:u32 | [simd8] mov %a:u32, 1:u32 | jump .gone");
    let places = diagnostics(parse(&text).unwrap_err(), "", &text).into_iter().map(|each| each.place.unwrap());
    assert_eq!(Vec::from_iter(places.map(|place| &text[place.start..place.end])), ["u33", ".gone"]);
    let text = source("  [simd8] mov r128:u32, 1:u32  | end_thread");
    let place = diagnostics(vec![only_error(&text)], "", &text).remove(0).place.unwrap();
    assert_eq!(&text[place.start..place.end], "[simd8] mov r128:u32, 1:u32");
}

#[test]
fn rare_spellings_print_back() {
    for operand in [
        "--5:i32",
        "-5:i32",
        "-0:i32",
        "-5:u32",
        "-abs(-2147483648:i32)",
        "-0:f32",
        "--inf:f32",
        "nan:f32",
        "0.000000000000000000000000000000000000000000001:f32",
        "340282350000000000000000000000000000000:f32",
        "abs(acc1:f16[byte=64, vstride=0, width=1, hstride=1])",
    ] {
        let line = format!("    [simd32] (-f3.7) mov %a:i64[hstride=7], {operand}\n");
        assert!(print(&program(&format!("{line} end_thread"))).text.contains(&line), "{operand}");
    }
}

#[test]
fn python_is_not_taken_for_flint() {
    for text in [
        "def f(x):\n  x = 1",
        "@jit\ndef f(x): pass",
        "# vgrf; Flint compute program:\ndef f(x): x = 1",
        "; mov r1, r2",
        "",
    ] {
        assert!(!is_flint(text), "{text}");
    }
    assert!(is_flint("@a = storage_buffer") && is_flint("%a: vflag") && is_flint("; Flint compute program:"));
}

#[test]
fn the_interpreter_stops_where_it_cannot_go_on() {
    for (body, words) in
        [("unreachable", "reached `unreachable`"), ("[simd1] mov ip:u32, 0:u32 | end_thread", "write to `ip`")]
    {
        let error = interpret(&program(body), 1, &mut []).unwrap_err();
        assert!(error.line == BODY_LINE && error.message.contains(words), "{error:?}");
    }
}
