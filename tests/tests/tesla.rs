//! Tesla instructions: what decuda lacks or misreads, what each chip has, and what the hardware cannot do.

use opscope::{AssembleOptions, Severity};
use opscope_tests::{repository, target};

fn word(arch: &str, text: &str) -> u64 {
    let bytes = target(arch).encode(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte))
}

fn error(arch: &str, text: &str) -> String {
    target(arch).encode(text).expect_err(text).to_string()
}

/// The registers that a text names, spelled as envydis spells them.
fn registers(text: &str) -> Vec<String> {
    let text = text.replace(".lo", "l").replace(".hi", "h");
    let name = |rest: &str| rest.chars().take_while(|c| c.is_ascii_digit() || "lh".contains(*c)).collect();
    text.split("$r").skip(1).map(name).collect()
}

#[test]
fn words_that_decuda_misreads_or_lacks_mean_what_envydis_says() {
    let (sm_13, vectors) =
        (target("sm_13"), std::fs::read_to_string(repository().join("tests/corpus/tesla/envydis.txt")).unwrap());
    for (hex, theirs) in vectors.lines().filter_map(|line| line.split_once('\t')) {
        let bytes = hex::decode(hex).unwrap();
        let ours = sm_13.decode(&bytes).unwrap();
        assert_eq!(sm_13.encode(&ours), Ok(bytes), "{ours}");
        assert_eq!(ours.contains(".sat"), theirs.contains(" sat"), "{ours} / {theirs}");
        // envydis names the register that `mac` adds to, and the one that `not` does not use.
        if !ours.contains("mac") && !ours.contains("not") {
            assert_eq!(registers(&ours), registers(theirs), "{ours} / {theirs}");
        }
    }
}

/// Each word was checked with envydis.
#[test]
fn new_spellings_go_both_ways() {
    for (text, expected) in [
        ("atom.add.u32 $r0, g[$r1], $r2", 0xe0c0_0780_d702_0201),
        ("atom.cas.b64 $r4, g3[$r1], $r6, $r8", 0xe082_0788_d186_0211),
        ("red.max.s32 g[$r1], $r2", 0xc0e0_0798_d00e_0209),
        ("vote.any $p1, $p0.ne", 0x6000_02d0_1000_0201),
        ("bar.arrive.u32 0x00000001, 0x00000004", 0x0000_0000_8220_0803),
        ("bar.sync.u32 0x00000002, all", 0x0000_4000_8640_0003),
        ("mov.atom.b32 $p0|$r1, s[0x0020]", 0x4480_c7c0_1000_1005),
        ("min.f64 $r0, -$r2, |$r4|", 0xa408_0780_e004_0401),
        ("cvt.rzi.s64.f64 $r0, $r2", 0x8c46_4780_a000_0401),
        ("xor.b32 $r0, ~$r1, 0x000000ff", 0x0000_000f_d07f_8201),
        ("mov2.b32 $r0, $r1, $r2", 0x0400_c780_d002_0201),
        ("mad24.hi.sat.s32 $r0, $r1, $r2, -c1[0x0004]", 0x0440_4780_7102_0201),
        ("mad24.half.lo.u32 $r0, -$r1, $r2, $r0", 0x7002_8300),
        ("mad24c.lo.u32.u16.u16.u32 $r0, $r1.lo, $r1.hi, $r2, $p1", 0x0c00_9780_6003_0401),
        ("mul24.lo.s32.s16.u16 $r0, $r1.lo, $r1.hi", 0x0000_8780_4003_0401),
        ("sad.half.s32 $r0, $r1, $r2, $r0", 0x5002_8300),
        ("addc.sat.s32 $r0, $r1, $r2, $p2", 0x0c00_a780_3040_0201),
        ("add.u32 $r0, s.u8[0x0011], $r2", 0x0420_8780_2000_2201),
        ("add.u32 $r0, s[$ofs1+=-0x0004], $r2", 0x0420_8780_2600_fe01),
        ("mac.half.rn.sat.f32 $r0, -$r1, $r2, -$r0", 0xe042_8300),
        ("set.ltu.u32.f32.f32 $r0, -|$r1|, $r2", 0x6412_4780_b002_0201),
        ("slct.b32.b32.b32.f32 $r0, $r1, $r2, -$r3", 0x6000_c780_c002_0201),
        ("cvt.neg.rn.abs.u8.s32 $r0, $r1", 0x2419_4780_a000_0201),
        ("mov.l03.b32 $r0, $r1", 0x0402_4780_1000_0201),
        ("mov.u32 $r0, l[0x00000100]", 0x40c0_0780_d002_0001),
        ("tex.all.2d.b32.f32 {$r4,_,_,$r5}, $tex1, $smp2, {$r4,$r5}, {0x1,-0x2,0x0}", 0x01e0_8780_f244_0211),
        ("txb.cube.b32.f32 {$r0,_,_,_}, $tex0, {$r0,$r1,$r2,$r3}", 0x2000_0784_fac0_0001),
        ("txg.b32.f32 {$r0,$r1,$r2,$r3}, $tex0, {$r0,$r1}", 0x8000_c784_f740_0001),
        ("txq.lod.b32.f32 {$r0,$r1,_,_}, $tex0, {$r0,$r1}", 0x6002_0784_f640_0001),
        ("txq.prep.cube.b32.f32 {$r0,$r1,$r2,_}, $tex0, {$r0,$r1,$r2,$r3}", 0x6001_4784_fec0_0001),
        ("quadop.add.sub.subr.mov2.dx.f32 $r0, $r1, $r2", 0x8240_8780_c034_0201),
        ("interp.cent.f32 $r0, v[0x0010], $r1", 0x0003_0780_8004_0201),
        ("mov.b32 $r0, a[0x0010]", 0x0423_c780_0000_0801),
        ("mov.b32 o[$ofs1+0x0010], $r0", 0x80c0_0780_0400_0801),
        ("emit", 0xc000_0780_f000_0201),
        ("pmevent.u32 0x00000003", 0xe000_0784_f000_0c01),
        ("preret.u32 0x000010", 0x0000_0000_d000_2003),
        ("bra.u32 c1[$ofs1+0x0004]", 0x0040_0000_c400_0803),
    ] {
        let arch =
            if ["txg", "txq", "preret", "bra"].iter().any(|name| text.starts_with(name)) { "gt215" } else { "sm_13" };
        assert_eq!(word(arch, text), expected, "{text}");
        assert_eq!(target(arch).decode(&target(arch).encode(text).unwrap()).unwrap(), text);
    }
}

#[test]
fn other_ways_to_write_an_instruction_give_the_same_word() {
    for (typed, printed) in [
        ("MOV.B32 $R1, S[$OFS1 + 0X10]", "mov.b32 $r1, s[$ofs1+0x0010]"),
        ("add.u32.u32.u32.end $r1, $r2, $r3", "add.end.u32 $r1, $r2, $r3"),
        ("@!$p1.eq return", "@$p1.neu return"),
        ("@$p1 return", "@$p1.ne return"),
        ("@!$p1 return", "@$p1.eq return"),
        ("set.lt.f32 $p0|_, $r1, $r2", "set.lt.u16.f32.f32 $p0|$o127, $r1, $r2"),
        ("mul.f32 $r0, $r1, -0.25f", "mul.rn.f32 $r0, $r1, 0xbe800000"),
        ("add.b32 $r0, $r1, -1", "add.b32 $r0, $r1, 0xffffffff"),
        ("and.b32 $r0, $r1, ~0xff", "and.b32 $r0, $r1, 0xffffff00"),
        ("and.b32 $r0, $r1, ~$r2", "andn.b32 $r0, $r1, $r2"),
        ("sub.f32 $r0, $r1, $r2", "add.rn.f32 $r0, $r1, -$r2"),
        ("subr.rz.f32 $r0, $r1, -$r2", "add.rz.f32 $r0, -$r1, -$r2"),
        ("neg.f32 $r3, $r2", "cvt.neg.rn.f32 $r3, $r2"),
        ("abs.s32 $r3, $r2", "cvt.rn.abs.s32 $r3, $r2"),
        ("cvt.u32.u16 $r0, %ntid.x", "cvt.rn.u32.u16 $r0, s[0x0002]"),
        ("cvt.u32.u16 $r0, %ctaid.x", "cvt.rn.u32.u16 $r0, s[0x000c]"),
        ("mov.b32 $r0, c2[$ofs1-4]", "mov.b32 $r0, c2[$ofs1+0xfffc]"),
        ("pre.lg2.f32 $r0, $r1", "pre.ex2.f32 $r0, $r1"),
    ] {
        let sm_10 = target("sm_10");
        assert_eq!(sm_10.decode(&sm_10.encode(typed).unwrap()).unwrap(), printed, "{typed}");
    }
}

#[test]
fn a_feature_that_the_target_lacks_is_refused_by_name() {
    for (text, lacking, having, name) in [
        ("red.add.u32 g[$r0], $r1", "sm_10", "sm_11", "atomic operations"),
        ("brkpt", "g80", "g84", "breakpoints"),
        ("mov.b32 $r0, s[0x400]", "sm_10", "sm_11", "load from s[]"),
        ("atom.add.u64 $r0, g[$r2], $r4", "sm_11", "sm_12", "64-bit atomic"),
        ("vote.all $p0, $p1.ne", "sm_11", "sm_12", "vote"),
        ("mov.atom.b32 s[0x10], $r0", "sm_11", "sm_12", "locks"),
        ("mul.sat.f32 $r0, $r1, $r2", "sm_11", "sm_12", "saturation"),
        ("add.f64 $r0, $r2, $r4", "gt215", "sm_13", "f64"),
        ("cvt.f32.s64 $r0, $r2", "sm_12", "gtx280", "64-bit conversions"),
        ("txg.f32 {$r0,_,_,_}, $tex0, {$r0,$r1}", "sm_13", "gt215", "Direct3D 10.1"),
        ("preret 8", "sm_12", "gt216", "preret"),
    ] {
        let message = error(lacking, text);
        assert!(message.contains(name) && message.contains(&target(lacking).name()), "{message}");
        let bytes = target(having).encode(text).unwrap();
        assert!(target(lacking).decode(&bytes).unwrap().starts_with("d.u32"), "{text}");
        assert_eq!(target(lacking).explain_bytes(&bytes).unwrap().problem, Some(message));
    }
}

#[test]
fn a_typed_read_of_shared_memory_is_a_plain_move_where_there_is_no_load() {
    assert_eq!(word("sm_10", "mov.u32 $r1, s[0x10]"), word("sm_10", "mov.b32 $r1, s[0x10]"));
    assert_eq!(word("sm_11", "mov.u32 $r1, s[0x10]"), 0x4400_c780_1000_0805);
}

#[test]
fn errors_point_at_the_fault_and_give_the_rule() {
    for (text, blamed, rule) in [
        ("mov.b32 $r2, c0[$ofs2+$r3]", "$r3", "adds only a number"),
        ("mov.b32 $r2, s[0x12]", "0x12", "not a multiple of 4"),
        ("add.u32 $r2, s[0x80], $r1", "0x80", "0x0 to 0x7c"),
        ("add.half.b32 $r1, $r2, $r64", "$r64", "$r0 to $r63"),
        ("or.b16 $r0, $r1.lo, $r2.lo", "$r0", "takes a half"),
        ("mov.b16 $r0.lo, 0x10000", "0x10000", "16 bits"),
        ("@$p1.lt add.b32 $r0, $r1, 1", "@$p1.lt", "immediate form cannot have a guard"),
        ("add.b32 $p0|$r0, $r1, 1", "$p0|", "cannot have a predicate output"),
        ("@$p1.lt call 8", "@$p1.lt", "cannot have a guard"),
        ("mov.half.end.b32 $r0, $r1", ".end", "short instruction cannot have"),
        ("sub.rm.f32 $r0, $r1, $r2", ".rm", "only to nearest"),
        ("mad24.u32.u16.u16.u16 $r0, $r1.lo, $r1.hi, $r2.lo", ".u32.u16.u16.u16", "whole 32-bit register"),
        ("mad24.u32 $r0, -$r1, $r2, -$r3", "-", "cannot negate both"),
        ("mad.f32 $r0, $r1, c0[0], c0[4]", "c0", "only one source"),
        ("mul.u32 $r0, $r1, $r2", ".u32", "`mul24` for integers"),
        ("add $r0, $r1, $r2", "$r0", "lacks a modifier or a type"),
        ("add.f32 $r0, $r1, 2", "2", "`2.0f`"),
        ("add.b32 $r70, $r1, 2", "2", "`$r0` to `$r63`"),
        ("min.s32 $r0, $r1, 2", "2", "no room for a number"),
        ("set.s32 $r0, $r1, $r2", "$r0", ".lt, .eq"),
        ("tex.2d.f32 {$r0,$r2,_,_}, $tex0, {$r0,$r1}", "$r0,$r2,_,_", "follow one another"),
    ] {
        let error = target("sm_13").encode(text).expect_err(text);
        let place = error.place.as_ref().unwrap();
        assert_eq!(&text[place.start..place.end], blamed, "{text}: {error}");
        assert!(error.to_string().contains(rule), "{text}: {error}");
    }
}

#[test]
fn text_that_the_hardware_reads_differently_gets_a_warning() {
    for (text, warning) in [
        ("mov.b32 $r3, l[$r8]", "`mov.u32 $r3, l[0x00000008]`"),
        ("set.lt.s32.f32.f32 $r0, $r1, $r2", "`set.lt.u32.f32.f32 $r0, -$r1, -$r2`"),
        ("cvt.scale.f32.u32 $r4, $r5", "`cvt.neg.rn.f16.u16 $r2.lo, $r2.hi`"),
        ("delta.f32 $r4, $r5", "`cvt.neg.rn.f16.f32 $r2.lo, $r5`"),
        ("mad.rz.f32 $r0, $r1, $r2, $r3", "`mad.rn.f32 $r0, $r1, $r2, $r3`"),
        ("add.rm.f32 $r0, $r1, $r2", "no valid instruction"),
        ("mov.b64 $r1, g[$r0]", "multiple of 2"),
        ("mov.b32 $r1, c0[$ofs0+=4]", "refuses `+=`"),
        ("mov.b32 $r1, l[2]", "not a multiple of 4"),
    ] {
        let assembly = target("sm_13").assemble(text, &AssembleOptions::default());
        let [only] = &assembly.diagnostics[..] else { panic!("{text}: {:?}", assembly.diagnostics) };
        assert!(only.severity == Severity::Warning && only.message.contains(warning), "{text}: {only}");
    }
}

#[test]
fn the_immediate_is_one_field_in_two_pieces() {
    let sm_10 = target("sm_10");
    let explanation = sm_10.explain_bytes(&sm_10.encode("mul.f32 $r0, $r1, 1.5f").unwrap()).unwrap();
    let immediate = explanation.fields.iter().find(|field| field.name == "imm").unwrap();
    assert_eq!(immediate.ranges, [[16, 21], [34, 59]]);
    assert_eq!((immediate.value.as_str(), immediate.meaning.as_str()), ("0x3fc00000", "1.5"));
}

#[test]
fn an_offset_is_explained_as_it_is_written() {
    for (text, meaning) in [
        ("add.u32 $r0, s[$ofs1+=-8], $r1", "-0x2 × 4 = -0x8"),
        ("add.u16 $r0.lo, s[0xc], $r1.lo", "0x6 × 2 = 0xc, which holds %ctaid.x: this block's x in the grid"),
    ] {
        let explanation = target("g80").explain_bytes(&target("g80").encode(text).unwrap()).unwrap();
        assert_eq!(explanation.fields.iter().find(|field| field.name == "src1").unwrap().meaning, meaning);
    }
}
