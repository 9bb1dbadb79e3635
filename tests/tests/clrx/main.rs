//! CLRX's instruction dialect. Expected bytes are those of clrxasm 0.1.9, unless a test says otherwise.

mod vendor;

use opscope::{AssembleOptions, Assembly, DisassembleOptions, Reading, Target};
use opscope_tests::{assemble, disassemble, target};

fn clrx(name: &str) -> Target {
    target(name).with_dialect("clrx").unwrap()
}

fn assembly(name: &str, source: &str) -> Assembly {
    clrx(name).assemble(source, &AssembleOptions::default())
}

#[track_caller]
fn assert_gives(name: &str, cases: &[(&str, &str)]) {
    for (source, bytes) in cases {
        let Assembly { code, diagnostics, .. } = assembly(name, source);
        assert_eq!((hex::encode(code), diagnostics), (bytes.to_string(), vec![]), "{source}");
    }
}

#[test]
fn the_dialect_decides_what_both_accept() {
    for (name, text, in_llvm, in_clrx) in [
        ("gfx900", "s_mov_b32 s0, 0x3f800000", "f20080be", "ff0080be0000803f"),
        ("gfx900", "s_mov_b32 s0, 0xffffffff", "c10080be", "ff0080beffffffff"),
        ("gfx900", "v_mov_b32_sdwa v0, v1", "f902007e01160600", "f902007e01060600"),
        ("gfx803", "v_cmp_eq_f32 vcc, v0, v1 src0_sel:BYTE_0", "f902847c00000006", "f902847c00060006"),
        ("gfx900", "v_pk_add_f16 v0, v1, v2 op_sel_hi:[1,1]", "00408fd301050218", "00008fd301050218"),
        ("gfx900", "v_mad_mix_f32 v0, v1, v2, v3", "0000a0d301050e04", "0040a0d301050e1c"),
        ("gfx900", "image_load v0, v0, s[0:7]", "000000f000000000", "000100f000000000"),
    ] {
        let encode = |target: Target| hex::encode(target.encode(text).unwrap());
        assert_eq!([encode(target(name)), encode(clrx(name))], [in_llvm, in_clrx], "{text}");
    }
}

#[test]
fn a_constant_is_inline_only_as_it_is_written() {
    assert_gives(
        "gfx900",
        &[
            ("s_mov_b32 s0, lit(1)", "ff0080be01000000"),
            ("s_mov_b32_e64 s0, 1", "ff0080be01000000"),
            ("s_mov_b32 s0, later; later = 1", "ff0080be01000000"),
            ("s0 = 3; s_mov_b32 s0, @s0", "830080be"),
            ("s_mov_b64 s[0:1], 1.5", "ff0180be0000c03f"),
            ("s_mov_b32 s0, 1.0h", "ff0080be003c0000"),
            ("v_add_f16 v0, 1.0, v1", "f202003e"),
            ("v_add_f16 v0, 1.0s, v1", "ff02003e0000803f"),
            ("v_add_f16 v0, -100, v1", "ff02003e9cffffff"),
            ("v_cmp_eq_f64 vcc, 1.0000009, v[0:1]", "ff00c47c0100f03f"),
            (".buggyfplit; v_add_f16 v0, 1.0, v1", "ff02003e003c0000"),
            (".buggyfplit; v_rcp_f64 v[0:1], 1.5", "ff4a007e0000c03f"),
            (".buggyfplit; .nobuggyfplit; v_rcp_f64 v[0:1], 1.5", "ff4a007e0000f83f"),
        ],
    );
    assert_gives("gfx700", &[("s_load_dword s0, s[0:1], lit(1)", "ff0000c001000000")]);
}

#[test]
fn modifiers_take_parameters() {
    assert_gives(
        "gfx900",
        &[
            ("v_add_f32 v0, v0, v1 abs:0 clamp:0 omod:0 vop3:0", "00030002"),
            ("v_add_f32 v0, -v0, v1 neg:2", "000001d100030260"),
            ("v_add_f32 v0, v0, v1 op_sel:4", "004001d100030200"),
            ("v_add_f32 v0, v0, v1 neg:[1,0] clamp:0 row_shl:1", "fa020002000111ff"),
            ("v_add_f32 v0, v0, v1 bound_ctrl:1:0", "fa02000200e400ff"),
            ("v_add_f32 v0, v0, v1 dst_sel:@7", "f902000200070606"),
            ("v_pk_add_f16 v0, -v1, v2 neg_lo:[0,1]", "00408fd301050278"),
            ("buffer_load_dword v0, s[0:3], 0 glc:2 slc:0", "004050e000000080"),
            ("tbuffer_load_format_x v0, off, s[0:3], 0 format:[@15,@1]", "0000f8e800000080"),
            ("s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT_CUT, 3)", "320390bf"),
        ],
    );
}

#[test]
fn symbols_stand_for_registers_and_constants() {
    assert_gives(
        "gfx900",
        &[
            ("pool = %v[1:8]; part = %pool[1:2]; v_add_f32 v0, -part[0], v1", "000001d102030220"),
            ("one = %1.0; v_add_f32 v0, -one, v1", "000001d1f2020220"),
            ("carry = %vcc; v_add_co_u32 v0, carry, 100, v1", "ff02003264000000"),
            ("s_mov_b32 s0, vcc[1]", "6b0080be"),
            (".scope inner; r = %s5; .ends; s_mov_b32 s0, inner::r", "050080be"),
        ],
    );
}

#[test]
fn some_opcodes_and_names_are_only_clrxs() {
    for (name, text, bytes) in [
        ("gfx900", "s_mov_regrd_b32 s0, s0", "002f80be"),
        ("gfx600", "v_mov_fed_b32 v0, s0", "0012007e"),
        ("gfx600", "buffer_atomic_rsub v0, v0, s[0:3], s0", "0000d0e000000000"),
        ("gfx803", "s_buffer_atomic_swap s0, s[0:3], m0", "000000c17c000000"),
        ("gfx900", "image_gather4h_pck v[0:3], v[0:3], s[0:7], s[0:3]", "000128f100000000"),
    ] {
        assert_gives(name, &[(text, bytes)]);
        assert_eq!(clrx(name).decode(&hex::decode(bytes).unwrap()).unwrap(), text);
        assert!(target(name).encode(text).is_err(), "{text}");
    }
    assert_gives("gfx803", &[("v_add_i32 v0, vcc, v1, v2", "01050032"), ("v_cmp_ne_u32 vcc, v0, v1", "00039a7d")]);
}

#[test]
fn what_clrxasm_drops_gets_a_warning() {
    for (source, bytes, warning) in [
        ("s_mov_b32 s0, 0x100000001", "ff0080be01000000", "does not fit in 32 bits"),
        ("ds_add_u32 v0, v1 offset:-1", "ffff00d800010000", "does not fit in 16 bits"),
        (".oldmodparam; buffer_load_dword v0, v0, s[0:3], 0 glc:2", "000050e000000080", "from 0 to 1"),
        ("ds_add_u32 v0, v1 offset:1 offset:2", "020000d800010000", "only the last counts"),
        ("v_mad_mix_f32 v0, |v1|, v2, v3", "0040a0d301050e1c", "bars have no effect"),
        ("s_waitcnt vmcnt(1) & expcnt(2)&vmcnt(0)", "200f8cbf", "only the last counts"),
        ("v_cmp_o_f16 vcc, 1.5, v0", "ff004e7c0000c03f", "reads the low 16"),
    ] {
        let Assembly { code, diagnostics, .. } = assembly("gfx900", source);
        assert_eq!(hex::encode(code), bytes, "{source}");
        assert!(
            matches!(&diagnostics[..], [only] if !only.is_error() && only.message.contains(warning)),
            "{diagnostics:?}"
        );
    }
}

#[test]
fn an_error_states_the_rule() {
    for (source, rule) in [
        ("v_add_f32_e32 v0, 100, v1", "`_e32` asks for 4 bytes"),
        ("s_branch 8", "a branch takes a label"),
        ("v_add_f32 v0 v0 v1", "expected `,`"),
        ("v_add_f64 v[0:1], s[3:4], v[0:1]", "must not cross a multiple of 4"),
        ("v_add_f32 v0, s0, s1", "the constant bus"),
        ("s_getreg_b32 s0, hwreg(5, 0, 1)", "needs `@`"),
        ("pair = %v[0:1]; v_mov_b32 v0, pair[2]", "it is from 0 to 1"),
        ("buffer_load_dwordx2 v[0:1], v[2:3], s[0:3], 0", "one register with `idxen`"),
        ("big = %100", "needs a literal word"),
        (".regvar x:v:4", "`.regvar` is not supported"),
        (".cf_jump", "`.cf_jump` is not supported"),
    ] {
        let diagnostics = assembly("gfx900", source).diagnostics;
        assert!(
            matches!(&diagnostics[..], [only] if only.is_error() && only.to_string().contains(rule)),
            "{source}: {diagnostics:?}"
        );
    }
}

#[test]
fn a_source_in_the_other_dialect_is_named_as_such() {
    let errors = target("fiji").assemble(".rocm\n.kernel k", &AssembleOptions::default()).diagnostics;
    assert_eq!(errors[0].notes.last().unwrap(), "this looks like source in the dialect `clrx`");
    assert!(
        assembly("fiji", ".rocm\nnonsense").diagnostics.iter().all(|error| !error.to_string().contains("looks like"))
    );
}

/// clrxdisasm's text for these assembles to other bytes, or to none.
#[test]
fn text_says_what_clrxdisasm_leaves_out() {
    for (bytes, text) in [
        ("f902007e01060600", "v_mov_b32 v0, v1 sdwa"),
        ("000001d1f2020220", "v_add_f32 v0, neg(1.0), v1"),
        ("00008fd301050218", "v_pk_add_f16 v0, v1, v2 op_sel_hi:[1,1]"),
        ("000100f0fe000000", "image_load v0, v254, s[0:7]"),
        ("520090bf", "s_sendmsg sendmsg(gs, @5, 0)"),
        ("010081bf", "s_endpgm xor(0x1)"),
    ] {
        assert_eq!(clrx("gfx900").decode(&hex::decode(bytes).unwrap()).unwrap(), text);
        assert_gives("gfx900", &[(text, bytes)]);
    }
}

#[test]
fn a_disassembly_has_labels_and_comments_that_assemble() {
    let code = assemble(clrx("hawaii"), "top: s_cbranch_scc0 top\ns_branch .+400");
    let source = disassemble(clrx("hawaii"), &code);
    assert_eq!(source, ".rawcode\n.gpu Hawaii\n.L0:\n    s_cbranch_scc0 .L0\n    s_branch .+400\n");
    let mut options = DisassembleOptions::default();
    (options.reading, options.annotate, options.window.base) = (Reading::Raw, true, 0x100);
    let source = clrx("hawaii").disassemble(&code, &options).unwrap().source;
    assert!(source.contains("# 0104: bf820063"), "{source}");
    assert_eq!(assemble(clrx("hawaii"), &source), code);
}

/// The counts are those in the header that clrxasm writes, which include vcc.
#[test]
fn a_kernel_gets_the_registers_that_it_writes() {
    for (gpu, text, counts) in [
        ("Fiji", "v_add_u32 v9, s[20:21], v30, s40", [24, 10]),
        ("Fiji", "buffer_store_dword v9, v1, s[20:23], 0", [3, 1]),
        ("Fiji", "flat_atomic_add v9, v[0:1], v20", [3, 1]),
        ("Fiji", "flat_atomic_add v9, v[0:1], v20 glc", [3, 10]),
        ("Fiji", "s_mov_b32 s0, flat_scratch_lo", [7, 1]),
        ("Fiji", "s_cmpk_eq_u32 s9, 0", [12, 1]),
        ("Hawaii", "s_cmpk_eq_u32 s9, 0", [3, 1]),
        ("GFX900", "s_mov_b64 flat_scratch, 0", [104, 1]),
    ] {
        let source = format!(
            ".amdcl2\n.64bit\n.gpu {gpu}\n.driver_version 240400\n.kernel k\n.hsaconfig\n.dims x\n.text\n{text}"
        );
        let file = assembly(gpu, &source).container.unwrap();
        let info = opscope::inspect(&file).unwrap();
        let amount = |name: &str| info.kernels[0].resources.iter().find(|it| it.name == name).unwrap().amount;
        assert_eq!([amount("scalar registers"), amount("vector registers")], counts, "{gpu} {text}");
    }
}
