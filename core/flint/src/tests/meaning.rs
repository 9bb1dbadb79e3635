//! Values worked out apart from both machines.

use super::{IDS, program, run, source};
use crate::{arguments, interpret, parse};
use opscope_model::compile::NumberType;

const STORE: &str = "| [simd8] store_buffer @data, %b:u32, %c:u32 | end_thread";

#[test]
fn operations() {
    let (float, signed) = (f32::to_bits, i32::cast_unsigned);
    for (operation, wanted) in [
        ("add %c:i32, 3:i32, --5:i32", 8),
        ("add %c:u32, 3:u32, -5:u32", signed(-2)),
        ("add %c:f32, 0.5:f32, 2:u32", float(2.5)),
        ("add %c:i32, 0.75:f32, -3:i32", signed(-2)),
        ("multiply %c:u32, 2654435761:u32, 2246822519:u32", 2654435761u32.wrapping_mul(2246822519)),
        ("multiply_word %c:u32, 3:u32, 65538:u32", 6),
        ("shift_right %c:i32, -64:i32, 3:u32", signed(-8)),
        ("shift_right %c:u32, 4294967232:u32, 35:i32", 0x1fff_fff8),
        ("shift_left %c:u32, 1:u32, 33:u32", 2),
        ("bitwise_and %c:u32, -1:u32, 255:u32", 255),
        ("bitwise_xor %c:f32, 1.5:f32, 2147483648:u32", float(-1.5)),
        ("bitwise_not %c:u32, 5:u32", !5),
        ("divide %c:i32, -7:i32, 2:i32", signed(-3)),
        ("divide %c:i32, -2147483648:i32, -1:i32", signed(i32::MIN)),
        ("integer_quotient %c:u32, 7:u32, 0:u32", u32::MAX),
        ("remainder %c:i32, -7:i32, 2:i32", signed(-1)),
        ("remainder %c:f32, -7:f32, 3:f32", float(-1.0)),
        ("remainder %c:f32, -6:f32, 3:f32", float(-0.0)),
        ("remainder %c:f32, 3e38:f32, 1e-42:f32", float(3e38 % 1e-42)),
        ("remainder %c:f32, -5:f32, inf:f32", float(-5.0)),
        ("remainder %c:f32, -5:f32, 0:f32", float(f32::NAN)),
        ("minimum %c:f32, nan:f32, 2:f32", float(2.0)),
        ("maximum %c:f32, 2:f32, nan:f32", float(2.0)),
        ("minimum %c:u32, -1:u32, 2:u32", 2),
        ("power %c:f32, -2:f32, 3:f32", float(8.0)),
        ("multiply_add %c:f32, 4097:f32, 4097:f32, -16785408:f32", float(1.0)),
        ("round_even %c:f32, 2.5:f32", float(2.0)),
        ("round_down %c:f32, -0.5:f32", float(-1.0)),
        ("reciprocal_root %c:f32, 16:f32", float(0.25)),
        ("log2 %c:f32, 8:f32", float(3.0)),
        ("mov %c:u32, -1.5:f32", 0),
        ("mov %c:i32, 3e9:f32", signed(i32::MAX)),
        ("mov %c:i32, nan:f32", 0),
        ("mov %c:f32, -abs(-7:i32)", float(-7.0)),
        ("mov %c:f32, 7.038531e-26:f32", float(7.038531e-26)),
        ("(+%p) select %c:u32, 1:u32, 2:u32", 2),
        ("array_length %c:u32, @data, 1:u32, stride(1)", 3),
        ("load_buffer %c:u32, @data, 4:u32", 0),
    ] {
        for platform in ["skylake", "gemini_lake"] {
            let text = source(&format!("{IDS} [simd8] {operation} {STORE}")).replace("skylake", platform);
            assert_eq!(run(&parse(&text).unwrap(), 8, &[9]), [wanted], "{operation}");
        }
    }
}

#[test]
fn regions_pick_elements() {
    for (operation, wanted) in [
        ("mov %c:u32, %a:u32[byte=8, broadcast]", [2; 8]),
        ("mov %c:u32, %a:u32[vstride=1, width=2, hstride=4]", [0, 4, 1, 5, 2, 6, 3, 7]),
        ("mov %c:u32, %a:u32[vstride=1, width=3, hstride=1]", [0, 1, 2, 1, 2, 3, 2, 3]),
        ("mov %c:u32, %a:u32[byte=12]", [3, 4, 5, 6, 7, 0, 0, 0]),
        ("mov %c:u32[byte=4, hstride=3], %b:u32", [0, 0, 0, 0, 4, 0, 0, 8]),
    ] {
        assert_eq!(run(&program(&format!("{IDS} [simd8] {operation} {STORE}")), 8, &[9; 8]), wanted, "{operation}");
    }
}

#[test]
fn a_single_lane_runs_once_even_if_the_first_waits() {
    let body = "[simd8] cmp_greater_than %p, %a:u32, 5:u32 | conditional_branch (+%p), .high, .done | .high:
        [simd1] add %d:u32, %d:u32, 4:u32 | [simd8] mov %c:u32, %d:u32[broadcast] | jump .done | .done:";
    assert_eq!(run(&program(&format!("{IDS} {body} {STORE}")), 8, &[9; 8]), [0, 0, 0, 0, 0, 0, 4, 4]);
}

#[test]
fn lanes_that_leave_a_loop_meet_after_it() {
    let body =
        "jump .loop | .after: | [simd1] add %d:u32, %d:u32, 1:u32 | [simd8] add %c:u32, %c:u32, %d:u32[broadcast]
        jump .done | .loop: | [simd8] cmp_equal %p, %c:u32, %a:u32 | conditional_branch (+%p), .after, .step
        .step: | [simd8] add %c:u32, %c:u32, 1:u32 | jump .loop | .done:";
    assert_eq!(run(&program(&format!("{IDS} {body} {STORE}")), 8, &[0; 8]), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn invocations_cover_the_count_in_any_workgroup() {
    for [width, height, depth] in [[1, 1, 1], [5, 3, 2], [128, 1, 1], [1, 2, 64]] {
        let body = format!(
            "[simd8] load_global_invocation_id %c:u32, component(2) | [simd8] multiply %c:u32, %c:u32, {height}:u32
            [simd8] load_global_invocation_id %a:u32, component(1) | [simd8] add %c:u32, %c:u32, %a:u32
            [simd8] mov r1:u32, 99:u32 | [simd8] multiply %c:u32, %c:u32, 12:u32
            [simd8] load_global_invocation_id %a:u32, component(0) | [simd8] add %c:u32, %c:u32, %a:u32
            [simd8] shift_left %b:u32, %c:u32, 2:u32 {STORE}"
        );
        let text = source(&body).replace("8, 1, 1", &format!("{width}, {height}, {depth}"));
        let wanted = Vec::from_iter((0..12 * height * depth).map(|id| if id % 12 == 11 { 9999 } else { id }));
        assert_eq!(run(&parse(&text).unwrap(), 11, &vec![9999; wanted.len()]), wanted);
    }
}

#[test]
fn the_interpreter_runs_what_gen9_cannot() {
    let body = "[simd16] load_global_invocation_id %a:u32, component(0) | [simd16] shift_left %b:u32, %a:u32, 2:u32
        [simd16] multiply %d:u8, %a:u32, 20:u32 | [simd16] add %d:f64, %d:i8, 0.5:f32 | [simd16] mov %c:f16, %d:f64
        [simd16] mov %c:i64, %c:f16 | [simd16] shift_right %c:i32, %c:i64, 1:u32 | [simd16] store_buffer @data, %b:u32, %c:i32
        end_thread";
    let text = source(body).replace("8, 1, 1", "16, 1, 1").replace("simd8", "simd16").replace("gen9", "gen11");
    let mut buffers = [vec![0; 16]];
    interpret(&parse(&text).unwrap(), 16, &mut buffers).unwrap();
    let wanted = Vec::from_iter((0..16).map(|id| ((f32::from((id * 20) as i8) + 0.5) as i32 >> 1).cast_unsigned()));
    assert_eq!(buffers, [wanted]);
}

#[test]
fn buffers_are_bound_by_set_and_binding() {
    let buffers = "@first = storage_buffer[set(1), binding(0)] @same = storage_buffer[set(1), binding(0)] @data";
    let body = "[simd8] load_buffer %a:f32, @data, 0:u32 | [simd8] surface_write bti(1), 0:u32, %a:i32 | end_thread";
    let program = parse(&source(body).replacen("@data", buffers, 1)).unwrap();
    let mut buffers = [vec![1], vec![2], vec![3]];
    interpret(&program, 1, &mut buffers).unwrap();
    assert_eq!(buffers, [[3], [3], [3]]);
    let uses = Vec::from_iter(arguments(&program).into_iter().map(|each| (each.is_input, each.is_output)));
    assert_eq!(uses, [(false, true), (false, true), (true, false)]);
    let types = Vec::from_iter(arguments(&program).into_iter().map(|each| each.number_type));
    assert_eq!(types, [NumberType::Int32, NumberType::Int32, NumberType::Float]);
}

#[test]
fn a_lane_that_has_not_written_shows_others_a_zero() {
    let body = "[simd8] add %d:u32, %a:u32, 50:u32 | [simd8] cmp_greater_than %p, %d:u32, 55:u32
        conditional_branch (+%p), .high, .done | .high: | [simd8] mov %e:u32, 7:u32
        [simd8] add %c:u32, %e:u32[broadcast], %e:u32 | jump .done | .done:";
    let text = source(&format!("{IDS} {body} {STORE}"))
        .replace("%q: vflag", "%e: vgrf u32[8], class(temporary), size(32), alignment(32)");
    assert_eq!(run(&parse(&text).unwrap(), 8, &[9; 8]), [0, 0, 0, 0, 0, 0, 7, 7]);
}
