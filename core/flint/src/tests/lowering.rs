//! What the passes make.

use super::{BODY_LINE, IDS, program, run, source};
use crate::ir::Program;
use crate::{PASSES, Pass, compile, parse};

/// The lines of the blocks after a pass.
fn after(name: &str, mut program: Program) -> Vec<String> {
    let count = PASSES.iter().position(|pass| pass.name == name).unwrap() + 1;
    PASSES[..count].iter().for_each(|pass| pass.run(&mut program).unwrap());
    let text = PASSES[count - 1].stage(&program).text;
    let lines = text.lines().skip_while(|line| *line != ".entry:").filter(|line| !line.is_empty());
    lines.map(|line| line.trim().replace("[simd8] ", "").replace(":u32", "")).collect()
}

#[test]
fn an_edge_becomes_a_copy_and_a_cycle_takes_one_register() {
    let swap = program("jump .next(%b:u32, %a:u32, %a:u32, (-%p)) | .next(%a, %b, %c, %p): end_thread");
    let copy = "parallel_copy [%a <- %b, %b <- %a, %c <- %a, %p <- (-%p)]";
    assert_eq!(
        after("block-arguments", swap.clone()),
        [".entry:", "jump .b2", ".next:", "end_thread", ".b2:", copy, "jump .next"]
    );
    let moves = [
        "mov %saved_flag, 0",
        "(-%p) mov %saved_flag, 1",
        "mov %c, %a",
        "mov %saved, %b",
        "mov %b, %a",
        "mov %a, %saved",
        "cmp_not_equal %p, %saved_flag, 0",
    ];
    assert_eq!(after("parallel-copies", swap)[5..12], moves);
}

#[test]
fn a_store_becomes_a_message() {
    let store = program(
        "[simd8] store_buffer @data, %a:u32, offset(8), %b:u32 | [simd8] load_buffer %c:u32, @data, 4:u32, offset(8) | end_thread",
    );
    assert_eq!(after("resources", store.clone())[1], "store_buffer bti(0), %a, offset(8), %b");
    assert_eq!(after("messages", store.clone())[1], "surface_write bti(0), %a, offset(8), %b");
    let added = ["add %address, %a, 8", "surface_write bti(0), %address, %b", "surface_read %c, bti(0), 12"];
    assert_eq!(after("addresses", store.clone())[1..4], added);
    let sent = [
        "mov %payload, %address",
        "mov %payload[byte=32], %b",
        "surface_message write bti(0), payload(%payload, 2), type(u32)",
    ];
    assert_eq!(after("payloads", store.clone())[2..5], sent);
    let text = Vec::from_iter(compile(&store).unwrap().stage.text.split_whitespace()).join(" ");
    for descriptors in ["0xC 0x04026E00", "0xC 0x02106E00", "(W) send (8|M0) null r112 0x27 0x02000010 {EOT}"] {
        assert!(text.contains(descriptors), "{text}");
    }
}

#[test]
fn a_number_moves_last_or_into_a_register() {
    let body = "[simd8] cmp_less_than %p, 1:u32, %a:u32 | [simd8] shift_left %a:u32, 1:u32, %a:u32 | end_thread";
    assert_eq!(
        after("operands", program(body))[1..4],
        ["cmp_greater_than %p, %a, 1", "mov %number, 1", "shift_left %a, %number, %a"]
    );
}

/// Adds up `count` registers and as many flags, each made just before its use or all at the start.
fn sum(count: u32, is_made_early: bool) -> Program {
    let declare = |n| format!("%v{n}: vgrf u32[8], class(temporary), size(32), alignment(32) %f{n}: vflag ");
    let make = |n| format!("[simd8] add %v{n}:u32, %a:u32, {n}:u32 | [simd8] cmp_less_than %f{n}, %a:u32, {n}:u32 |");
    let add = |n| format!("[simd8] (+%f{n}) add %c:u32, %c:u32, %v{n}:u32 |");
    let body: String = match is_made_early {
        true => (0..count).map(make).chain((0..count).map(add)).collect(),
        false => (0..count).map(|n| make(n) + &add(n)).collect(),
    };
    let text = source(&format!("{IDS} {body} [simd8] store_buffer @data, %b:u32, %c:u32 | end_thread"));
    parse(&text.replace("%q: vflag", &String::from_iter((0..count).map(declare)))).unwrap()
}

#[test]
fn registers_and_flags_are_reused_and_flags_are_spilled() {
    for (count, is_made_early) in [(300, false), (50, true)] {
        let wanted = Vec::from_iter((0..8).map(|id| (id + 1..count).map(|n| id + n).sum::<u32>()));
        assert_eq!(run(&sum(count, is_made_early), 8, &[0; 8]), wanted);
    }
    assert!(!after("registers", sum(300, false)).concat().contains("r10"));
    let errors = compile(&sum(200, true)).unwrap_err();
    assert!(errors[0].message.contains("do not fit in r4 to r111") && errors[0].line > BODY_LINE);
}

#[test]
fn each_instruction_knows_its_source_line() {
    let code = compile(&program("[simd8] sine %a:f32, 1:f32 | [simd8] store_buffer @data, 0:u32, %a:f32 | end_thread"))
        .unwrap();
    let lines = code.stage.text.lines().zip(&code.stage.source_lines).filter(|(text, _)| !text.ends_with(':'));
    assert_eq!(Vec::from_iter(lines.map(|(_, line)| line.unwrap() - BODY_LINE as usize)), [0, 0, 1, 1, 1, 2, 2]);
}

#[test]
fn made_up_names_are_valid_and_differ() {
    let mut program = program("end_thread");
    for name in ["a", "a", "a_2", "p", "größe", "v8"] {
        program.add_register(name, crate::ir::Type::U32, 0);
    }
    let names = crate::text::Names::of(&program);
    assert_eq!(names.registers[4..], ["%a_3", "%a_4", "%a_2", "%p_2", "%v8", "%v8_2"]);
}

#[test]
fn a_pass_is_found_by_name() {
    assert_eq!(Pass::named("Block_Arguments").unwrap().name, "block-arguments");
    assert!(Pass::named("linking").err().unwrap().notes[0].contains("flags or registers"));
}
