use opscope::playground::Session;
use opscope::{AssembleOptions, Assembly, DisassembleOptions, Reading, RowKind, Target};
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_tests::{assemble, disassemble, flip_bits, repository, target};
use std::fs;

fn encode(name: &str, text: &str) -> String {
    target(name).encode(text).map_or_else(|error| error.to_string(), hex::encode)
}

fn saxpy() -> String {
    fs::read_to_string(repository().join("static/examples/gcn/saxpy.s")).unwrap()
}

fn link(name: &str, source: &str) -> Assembly {
    let mut options = AssembleOptions::default();
    options.format = Some("hsaco");
    target(name).assemble(source, &options)
}

fn words(source: &str) -> String {
    opscope_model::hex_words(&assemble(target("gfx900"), source), 4).join(" ")
}

/// The bytes are those of llvm-mc 22.1.8.
#[test]
fn operands_are_taken_as_people_type_them() {
    for (text, bytes) in [
        ("v_add_f32 v0, neg(1.0), v1", "f3020002"),
        ("v_add_f32 v0, v1, neg(1.0)", "000001d101e50140"),
        ("v_add_f32 v0, lit(1.0), v1", "ff0200020000803f"),
        ("v_add_f32 v0, 0x1.8p1, v1", "ff02000200004040"),
        ("v_add_f32 v0 v1 v2", "01050002"),
        ("v_add_f32 v0, v1, v2, clamp", "008001d101050200"),
        ("v_add_f16 v0, 0xffff, v1", "c102003e"),
        ("v_rcp_f64 v[0:1], 1.5", "ff4a007e0000f83f"),
        ("v_cmp_eq_f32 v0, v1", "0003847c"),
        ("v_mov_b32 v0, 1+2&2", "8302007e"),
        ("v_mov_b32 v0, 1<2", "c102007e"),
        ("v_mov_b32 v0, -8>>60", "8f02007e"),
        ("v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0", "fa02007e010109ff"),
        ("s_waitcnt vmcnt(0) & lgkmcnt(0)", "70008cbf"),
        ("s_waitcnt vmcnt_sat(100)", "7fcf8cbf"),
        ("s_sendmsg sendmsg(2, GS_OP_CUT, 3)", "120390bf"),
        ("s_mov_b64 s[0:1], [vcc_lo,vcc_hi]", "6a0180be"),
        ("ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,\"01pi0\")", "06097ad801000000"),
        ("tbuffer_load_format_x v1, off, s[0:3], dfmt:4, nfmt:7, 0", "0000a0eb00010080"),
    ] {
        assert_eq!(encode("gfx900", text), bytes, "{text}");
    }
}

#[test]
fn an_error_states_the_rule() {
    for (name, text, rule) in [
        ("gfx900", "v_fma_f32 v0, s1, s2, v0", "the constant bus carries only one"),
        ("gfx900", "v_cndmask_b32 v0, s0, v1, vcc", "needs it for vcc"),
        ("gfx900", "s_add_u32 s0, 100, 200", "only one literal"),
        ("gfx900", "v_fma_f32 v0, 100, v1, v2", "needs a literal word"),
        ("gfx900", "s_mov_b64 s[1:2], 0", "starts at a multiple of 2"),
        ("gfx900", "v_rcp_f64 v0, v[2:3]", "is 1 register wide, and this operand takes 2"),
        ("gfx900", "s_mov_b32 s102, 0", "has s0 to s101"),
        ("gfx900", "v_add_f32 v0, -v256, v1", "has v0 to v255"),
        ("gfx900", "buffer_load_dword v1, off, s[0:3], 0 offset:4096", "the range is 0 to 4095"),
        ("gfx900", "buffer_load_dword v1, v2, s[0:3], 0", "one register with `idxen` or `offen`"),
        ("gfx900", "image_load v0, v1, s[0:7] dmask:3", "each bit of `dmask`"),
        ("gfx900", "v_add_f32_e32 v0, v1, s2", "without `_e32`"),
        ("gfx900", "v_fma_f32_e32 v0, v1, v2, v3", "has no `_e32` form"),
        ("gfx900", "s_waitcnt", "expected a counter"),
        ("gfx700", "v_add_f16 v0, v1, v2", "it needs gfx803, gfx900 or gfx906"),
        ("gfx803", "buffer_load_dword v0, v[0:1], s[0:3], 0 addr64", "gfx600 and gfx700"),
    ] {
        let error = encode(name, text);
        assert!(error.contains(rule), "{text}: {error}");
    }
}

#[test]
fn what_is_lost_on_the_way_gets_a_warning() {
    for (name, text, warning) in [
        ("gfx900", "v_rcp_f64 v[0:1], 1.1", "only the high half"),
        ("gfx700", "v_div_scale_f32 v0, vcc, v1, v2, v3 clamp", "no bit for `clamp`"),
        ("gfx900", "s_mov_b32 s0, elsewhere@rel32@lo", "is not defined in this source"),
        ("gfx900", "s_nop 1 ; bf800000", "out of date"),
    ] {
        let diagnostics = target(name).assemble(text, &AssembleOptions::default()).diagnostics;
        assert!(
            matches!(&diagnostics[..], [only] if !only.is_error() && only.message.contains(warning)),
            "{diagnostics:?}"
        );
    }
}

#[test]
fn a_value_that_is_not_yet_known_takes_a_literal() {
    assert_eq!(words("n = 1\ns_mov_b32 s0, n"), "be800081");
    assert_eq!(words("s_mov_b32 s0, n\nn = 1"), "be8000ff 00000001");
    assert_eq!(words("x: s_mov_b32 s0, y\ns_mov_b32 s0, y-x\ny:"), "be8000ff 0000000c be8000ff 00000010");
    assert_eq!(words("1: s_branch 1f\ns_branch 1b\n1: s_branch 1b\n.p2align 4"), "bf820001 bf82fffe bf82ffff bf800000");
}

#[test]
fn devices_have_their_levels_and_features() {
    for (typed, name, level, flags) in [
        ("Hawaii", "gfx701", "gfx700", 0x23),
        ("carrizo", "gfx801", "gfx803", 0x128),
        ("gfx900:xnack-", "gfx900:xnack-", "gfx900", 0x22c),
        ("gfx906:xnack+:sramecc-", "gfx906:sramecc-:xnack+", "gfx906", 0xb2f),
        ("gfx9-generic", "gfx9-generic", "gfx900", 0x100_0151_u32),
    ] {
        assert_eq!((target(typed).name(), target(typed).info().name), (name.to_owned(), level.to_owned()));
        let file = link(typed, "s_endpgm").container.unwrap();
        assert_eq!(file[48..52], flags.to_le_bytes());
        assert_eq!(opscope::inspect(&file).unwrap().target, name);
    }
    assert_eq!(Target::new("gfx803:xnack+").unwrap_err().message, "gfx803 has no `xnack`");
    assert_eq!(encode("gfx904", "v_fma_mix_f32 v0, v0, v0, v0"), encode("gfx900", "v_mad_mix_f32 v0, v0, v0, v0"));
}

#[test]
fn listings_are_read_as_hex_and_as_source() {
    let code = hex::decode("0103007eff0080be00010000000081bf").unwrap();
    for listing in [
        "k.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n0000000000000100 <k>:\n\
         \tv_mov_b32_e32 v0, v1 // 000000000100: 7E000301\n\ts_mov_b32 s0, 0x100 // 000000000104: BE8000FF 00000100\n\
         \ts_endpgm // 00000000010C: BF810000\n",
        "\t.text\n\tv_mov_b32_e32 v0, v1 ; encoding: [0x01,0x03,0x00,0x7e]\n\
         \ts_mov_b32 s0, 0x100 ; encoding: [0xff,0x00,0x80,0xbe,0x00,0x01,0x00,0x00]\n\
         \ts_endpgm ; encoding: [0x00,0x00,0x81,0xbf]\n",
        "BB0:\n\tv_mov_b32_e32 v0, v1 ; 7e000301\n\ts_mov_b32 s0, 0x100 ; be8000ff 00000100\n\ts_endpgm ; bf810000\n",
    ] {
        let gpu = target("gfx900");
        assert_eq!(gpu.assemble(listing, &AssembleOptions::default()).diagnostics, []);
        assert_eq!(assemble(gpu, listing), code);
        let misspelt = listing.replace("v0, v1", "v9, v9");
        assert_eq!(assemble(gpu, &gpu.disassemble_text(&misspelt, &Default::default()).unwrap().source), code);
    }
}

#[test]
fn a_playstation_dump_gets_its_offset_and_length() {
    let code = assemble(target("gfx700"), "s_mov_b32 vcc_hi, lit(1)\ns_nop 0\ns_endpgm");
    let dump = [&[0xff; 8], &code[..], b"OrbShdr\x07\x00\x10\0\0"].concat();
    let (_, window) = target("gfx700").disassemble(&dump, &Default::default()).unwrap().wrapping.unwrap();
    assert_eq!((window.offset, window.length), (8, Some(16)));
    assert_eq!(assemble(target("gfx700"), &disassemble(target("gfx700"), &dump)), dump);
}

#[test]
fn further_words_are_fields_and_source_codes_have_meanings() {
    let meanings = |text: &str| {
        let fields = target("gfx900").explain(text, Reading::Auto).unwrap().0.remove(0).fields;
        fields
            .iter()
            .map(|field| format!("{} {} {}\n", field.name, field.bit_list(), field.meaning))
            .collect::<String>()
    };
    for (text, line) in [
        ("v_add_f32 v0, 1.0, v1", "src0 8:0 code 242: the inline constant 1.0"),
        ("v_add_f32 v0, 1.5, v1", "src0 8:0 code 255: the literal in the next word"),
        ("v_add_f32 v0, 1.5, v1", "literal 63:32 1.5 as a 32-bit float"),
        ("v_mov_b32 v0, v1 src0_sel:BYTE_2", "src0_sel 50:48 bits 23:16"),
        ("v_mov_b32 v0, v1 wave_shr:1", "dpp_ctrl 48:40 each lane reads the next lower lane"),
        ("s_movk_i32 s0, 0xffff", "simm16 15:0 -1"),
    ] {
        assert!(meanings(text).contains(line), "{}", meanings(text));
    }
}

#[test]
fn a_code_object_opens_and_its_disassembly_builds_it_again() {
    let (gpu, assembly) = (target("gfx900"), link("gfx900", &saxpy()));
    let file = assembly.container.unwrap();
    let kernel = &opscope::inspect(&file).unwrap().kernels[0];
    assert_eq!((kernel.name.as_str(), kernel.size), ("saxpy", assembly.code.len() as u64));
    assert!(kernel.resources.iter().any(|each| each.name == "bytes of arguments" && each.amount == 20));
    let source = gpu.disassemble(&file, &Default::default()).unwrap().source;
    assert!(source.contains(".amdhsa_kernel saxpy") && source.contains(".amdgpu_metadata"), "{source}");
    assert_eq!(link("gfx900", &source).container.unwrap(), file);

    let mut options = DisassembleOptions::default();
    options.kernel = Some("saxpy");
    assert_eq!(assemble(gpu, &gpu.disassemble(&file, &options).unwrap().source), assembly.code);

    let mut later = file.clone();
    later[48] = 0x41;
    assert!(opscope::inspect(&later).unwrap_err().message.contains("gfx1100"));
}

#[test]
fn a_code_object_imports_only_what_its_source_declares_or_refers_to() {
    let source = "start: s_nop 0\nsize = . - start\ngone = 1\n.undef gone\n.globl declared\ns_mov_b32 s0, referred@gotpcrel32@lo";
    let symbols = opscope::inspect(&link("gfx900", source).container.unwrap()).unwrap().symbols;
    let names: Vec<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    assert_eq!(names, ["start", "size", "_DYNAMIC", "declared", "referred"]);
}

#[test]
fn a_descriptor_is_a_record_whose_fields_cover_it() {
    assert!(link("gfx900", &saxpy()).rows.iter().any(|row| row.kind == RowKind::Record && row.size == 64));
    let descriptor = target("gfx900").explain(&saxpy(), Reading::Auto).unwrap().0.pop().unwrap();
    assert!((0..512).all(|bit| descriptor.fields.iter().filter(|field| field.contains(bit)).count() == 1));
    assert!(descriptor.fields.iter().any(|field| field.meaning == "4 vector registers"));
}

#[test]
fn mistakes_in_a_kernel_are_named() {
    for (from, to, message) in [
        (".amdhsa_next_free_vgpr .amdgcn.next_free_vgpr", "", "needs `.amdhsa_next_free_vgpr`"),
        (".amdhsa_kernarg_size 20", ".amdhsa_kernarg_sise 20", "did you mean `kernarg_size`"),
        (".amdhsa_kernarg_size 20", ".amdhsa_user_sgpr_count 1", "asks for 2 user registers"),
        (".end_amdhsa_kernel", "", "needs `.end_amdhsa_kernel`"),
        ("    .wavefront_size: 64\n", "", "needs `.wavefront_size`"),
        ("[1, 2]", "[1, 2", "not valid YAML"),
    ] {
        let diagnostics = link("gfx900", &saxpy().replace(from, to)).diagnostics;
        assert!(diagnostics.iter().any(|each| each.to_string().contains(message)), "{diagnostics:?}");
    }
}

#[test]
fn damaged_code_objects_and_kernel_sources_cause_no_panic() {
    let source = saxpy() + ".data\n.quad saxpy\n.text\ns_mov_b32 s0, other@gotpcrel32@lo\n.bss\nb: .zero 8";
    let (file, mut random, mut opened) = (link("gfx900", &source).container.unwrap(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut damaged = file.clone();
        flip_bits(&mut damaged, 12, &mut random);
        if let Ok(disassembly) = target("gfx900").disassemble(&damaged, &Default::default()) {
            // A damaged size can ask for a great deal of empty space.
            if !disassembly.source.lines().any(|line| line.contains(".zero") && line.len() > 16) {
                link("gfx900", &disassembly.source);
            }
            opened += 1;
        }
        let (mut text, at) = (source.clone(), random.usize(..source.len()));
        text.replace_range(
            at..(at + random.usize(..6)).min(source.len()),
            random.choice(["", "\n", "é", "'", "-1", "[", ":"]).unwrap(),
        );
        link("gfx900", &text);
    }
    assert!(opened > 1000);
}

#[test]
fn a_flip_rewrites_the_line_or_the_descriptor() {
    let flipped = |text: &str, name: &str, bit: u32| {
        let mut session = Session::default();
        let link = Link { target: "gfx900".to_owned(), text: text.to_owned(), ..Link::default() };
        let Response::Built(view) = session.answer(Request::Build(Box::new(link))) else { panic!() };
        let row = view.rows.iter().position(|row| view.name_of(row) == name).unwrap();
        match session.answer(Request::Flip { row, bit }) {
            Response::Edit(edit) => edit.text,
            other => format!("{other:?}"),
        }
    };
    assert_eq!(flipped("v_add_f32 v0, 1.0, v1", "v_add_f32", 0), "v_add_f32_e32 v0, -1.0, v1");
    assert_eq!(flipped("v_mov_b32 v0, 100", "v_mov_b32", 8), "v_mov_b32_e32 v0, v255\n.long 0x00000064");
    assert_eq!(flipped("here: s_cbranch_scc0 here", "s_cbranch_scc0", 16), "s_cbranch_scc1 here");
    assert_eq!(flipped(".long 0xbf9f0000", ".long", 16), "s_endpgm_ordered_ps_done");
    assert!(flipped(&saxpy(), "kernel descriptor", 384).contains(".amdhsa_next_free_vgpr 8"));
    assert!(flipped(&saxpy(), "kernel descriptor", 200).contains("No `.amdhsa_` directive"));
}
