//! The simulator follows the bytes.

use super::{BODY_LINE, IDS, program};
use crate::{Code, compile, interpret, simulate};
use opscope_model::compile::TRACE_STEPS;

fn assembled(lines: &[&str]) -> Code {
    let bytes = lines.iter().flat_map(|line| opscope_gen9::encode_line(line, 0, &|_| None).unwrap()).collect();
    Code { bytes, workgroup_size: [8, 1, 1], ..Code::default() }
}

#[test]
fn refuses_by_name_what_it_does_not_model() {
    for (line, words) in [
        ("lzd (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud", "`lzd`, at byte 0"),
        ("math.idiv (8|M0) r4.0<1>:ud r1.0<8;8,1>:ud 3:ud", "`math.idiv`"),
        ("goto.b (8|M0) 16 0", "`goto.b`"),
        ("while (8|M0) 8", "`while` to where no instruction starts"),
        ("add (8|M0) (sat)r4.0<1>:f r1.0<8;8,1>:f 1.0:f", "`add` with `(sat)`"),
        ("add (8|M0) (lt)f0.0 r4.0<1>:f r1.0<8;8,1>:f 1.0:f", "`add` with `(lt)`"),
        ("mov (16|M0) r4.0<1>:f 1.0:f", "`mov` on 16 channels"),
        ("mov (8|M0) r4.0<1>:hf 1.0:f", "`mov` on `:hf`"),
        ("mov (8|M0) r4.0<1>:f r[a0.0]<8;8,1>:f", "`mov` with such operands"),
        ("mov (8|M0) r127.4<1>:f 1.0:f", "past the last register"),
        ("(f0.0.any8h) mov (8|M0) r4.0<1>:f 1.0:f", "combines channels"),
        ("send (8|M0) r4 r1 0xA 0x02110000", "`send` with this message"),
        ("mov (8|M0) r4.0<1>:f 1.0:f", "runs past the end"),
    ] {
        let error = simulate(&assembled(&[line]), 8, &mut [], None).unwrap_err();
        assert!(error.message.contains(words), "{error:?}");
    }
}

#[test]
fn runs_compacted_code() {
    let code = assembled(&[
        "add (8|M0) r4.0<1>:d r1.0<8;8,1>:d -3:d {Compacted}",
        "(W) send (8|M0) null r112 0x27 0x02000010 {EOT}",
    ]);
    let trace = simulate(&code, 3, &mut [], Some(0)).unwrap();
    assert_eq!(trace.steps[0].writes[0].lanes, [-3, -2, -1, 0, 0, 0, 0, 0].map(i32::cast_unsigned));
    assert_eq!(trace.steps[1].offset, 8);
}

#[test]
fn a_trace_shows_lanes_part_and_meet() {
    let body = "[simd8] cmp_less_than %p, %a:u32, 10:u32 | conditional_branch (+%p), .low, .done
        .low: | [simd8] mov %c:f32, %a:u32 | jump .done | .done: | end_thread";
    let trace = simulate(&compile(&program(&format!("{IDS} {body}"))).unwrap(), 13, &mut [], Some(1)).unwrap();
    assert_eq!((trace.threads, trace.is_cut_short), (2, false));
    let masks = Vec::from_iter(trace.steps.iter().map(|step| step.active_lanes));
    assert_eq!(masks, [0x1f, 0x1f, 0x1f, 0x1f, 0x03, 0x03, 0x1f, 0xff, 0xff]);
    let (flag, float) = (&trace.steps[3].writes[0], &trace.steps[5].writes[0]);
    assert_eq!((flag.register.as_str(), &flag.lanes[..]), ("f0.0", &[1, 1, 0, 0, 0, 0, 0, 0][..]));
    assert_eq!(Vec::from_iter(float.lanes[..2].iter().map(|bits| float.number_type.number(*bits))), [8.0, 9.0]);
}

#[test]
fn a_long_trace_is_cut_short() {
    let body = "[simd8] add %a:u32, %a:u32, 1:u32 | [simd8] cmp_less_than %p, %a:u32, 2000:u32
        conditional_branch (+%p), .entry, .done | .done: end_thread";
    let trace = simulate(&compile(&program(body)).unwrap(), 1, &mut [], Some(0)).unwrap();
    assert_eq!((trace.steps.len(), trace.is_cut_short), (TRACE_STEPS, true));
}

#[test]
fn an_endless_loop_meets_the_limit() {
    let endless = program("jump .entry");
    for error in [
        interpret(&endless, 1, &mut []).unwrap_err(),
        simulate(&compile(&endless).unwrap(), 1, &mut [], None).unwrap_err(),
    ] {
        assert!(error.line == BODY_LINE && error.message.contains("10 million steps"));
    }
}
