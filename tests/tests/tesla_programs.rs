//! Tesla programs: cudasm's language, text cubins, decuda's listings, and what the page asks for.

use opscope::playground::Session;
use opscope::{AssembleOptions, Assembly, DisassembleOptions, Target};
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response, View};
use opscope_tests::{assemble, disassemble, repository, target};

const CUBIN: &str = "architecture {sm_11}
abiversion {1}
modname {cubin}
consts  {
\tname = table
\tsegname = const
\tsegnum = 0
\toffset = 16
\tbytes = 6
\tmem  {
\t\t0x00000003 0x0000ffff 
\t}
}
consts  {
\tname = from_host
\tsegname = const
\tsegnum = 0
\toffset = 32
\tbytes = 400
}
reloc  {
\tname = total
\tsegname = reloc
\tsegnum = 14
\toffset = 0
\tbytes = 8
}
sampler  {
\tname = image
\ttexunit = 1
}
code  {
\tname = _Z4fillPi
\tlmem = 0
\tsmem = 24
\treg = 2
\tbar = 0
\tctaidZUsed = 0
\tparams_SMEM  {
\t\tnote = \"a \\ b\" // c
\t}
\tconst  {
\t\tsegname = const
\t\tsegnum = 1
\t\toffset = 0
\t\tbytes = 4
\t\tmem  {
\t\t\t0x0000000a 
\t\t}
\t}
\tbincode  {
\t\t0x1100e804 0x10008200 0x10000003 0x00000280 
\t\t0xd00e0201 0xa0c00781 
\t}
}
code  {
\tname = idle
\tlmem = 0
\tsmem = 0
\treg = 0
\tbar = 0
\tbincode  {
\t\t0x10000003 0x00000780 
\t}
}
";

/// What decuda 0.4.1 prints for [`LISTED_SOURCE`]. The first four lines hide or misread some bits.
const LISTING: &str = "// Disassembling first
000000: 11002204          mov.half.b16 $r0.hi, %ntid.y
000004: 20478618          sub.half.b32 $r6, $r3, $r71
000008: e0008209 03f00003 label0: mac.rn.f32 $r2, $r1, 0x3f000000
000010: 1000a001 0023c780 mov.b16 $r0.lo, s[0x0020]
000018: 10001003 00000280 @$p0.ne bra.label label0
// segment: const (1:0000)
0000: 00000001 00000002 00000003 00000004 
0010: 00000005 
// Disassembling second
000000: 20000003 00000780 label0: call.label label0
000008: 30000003 00000780 return 
";
const LISTED_SOURCE: &str = ".entry first {
    mov.half.b16 $r0.hi, %ntid.x
    sub.half.b32 $r6, $r3, $r7
    again: mac.f32 $r2, -$r1, 0.5f
    mov.b16 $r0.lo, s.s16[0x20]
    @$p0.ne bra again
    .constseg 1:0 {
        d.u32 1, 2, 3, 4, 5
    }
}
.entry second {
    again: call again
    return
}";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/corpus/tesla").join(name)).unwrap()
}

fn build(arch: &str, source: &str) -> Assembly {
    let mut options = AssembleOptions::default();
    options.format = Some("cubin");
    target(arch).assemble(source, &options)
}

#[track_caller]
fn cubin(arch: &str, source: &str) -> String {
    let assembly = build(arch, source);
    String::from_utf8(assembly.container.unwrap_or_else(|| panic!("{:?}\n{source}", assembly.diagnostics))).unwrap()
}

fn source_of(text: &str) -> String {
    let target = Target::named_in(text.as_bytes()).unwrap().unwrap_or(target("sm_10"));
    target.disassemble_text(text, &DisassembleOptions::default()).unwrap().source
}

/// The line and message of each problem.
fn problems(source: &str) -> Vec<(usize, String)> {
    let diagnostics = target("sm_10").assemble(source, &AssembleOptions::default()).diagnostics;
    diagnostics.into_iter().map(|each| (each.place.unwrap().line, each.message)).collect()
}

fn show(session: &mut Session, text: &str) -> View {
    let link = Link { target: "sm_11".to_owned(), text: text.to_owned(), ..Link::default() };
    let Response::Built(view) = session.answer(Request::Build(Box::new(link))) else { panic!("no view") };
    *view
}

#[test]
fn sources_give_cudasms_cubins_byte_for_byte() {
    for name in ["saxpy", "block_sum", "three_kernels"] {
        let (source, expected) = (fixture(&format!("{name}.asm")), fixture(&format!("{name}.cubin")));
        assert_eq!(cubin("sm_10", &source), expected, "{name}");
        assert_eq!(cubin("sm_10", &format!("\u{feff}{}", source.replace('\n', "\r\n"))), expected, "{name}");
        assert_eq!(cubin("sm_10", &source_of(&expected)), expected, "{name}");
    }
}

#[test]
fn a_cubin_survives_a_round_trip_whole() {
    let source = source_of(CUBIN);
    for directive in
        [".constseg 0:0x0010 table, 6", ".reloc 14:0x0000 total, 8", ".sampler image, 1", "bra.label label0"]
    {
        assert!(source.contains(directive), "{directive} in\n{source}");
    }
    // The source itself asks for a cubin.
    let assembly = target("sm_11").assemble(&source, &AssembleOptions::default());
    assert_eq!(assembly.diagnostics, []);
    assert_eq!(String::from_utf8(assembly.container.unwrap()).unwrap(), CUBIN);
    let as_saved = format!("\u{feff}{}", CUBIN.replace('\n', "\r\n").replace('\t', "    ").replace("  {", " {"));
    assert_eq!(source_of(&as_saved), source);
}

#[test]
fn kernels_cut_out_of_a_cubin_open_too() {
    let last = &CUBIN[CUBIN.rfind("code  {\n\tname").unwrap()..];
    assert_eq!(
        cubin("sm_10", &source_of(last)),
        format!("architecture {{sm_10}}\nabiversion {{0}}\nmodname {{cubin}}\n{last}")
    );
}

#[test]
fn a_damaged_cubin_is_refused_at_its_line() {
    for (text, cause) in [
        (CUBIN.replace("0x0000000a", "0x0000000z"), "line 48 of the cubin: `0x0000000z` is not a 32-bit word in hex"),
        (CUBIN.trim_end().trim_end_matches('}').to_owned(), "line 56 of the cubin: this block is not closed"),
        (CUBIN.replace("\tname = idle\n", ""), "line 56 of the cubin: a kernel needs a name"),
        (CUBIN.replace("sm_11", "sm_20"), "`sm_20`"),
    ] {
        let error = opscope::inspect(text.as_bytes()).unwrap_err().message;
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn spliced_cubins_are_refused_or_keep_their_code() {
    let (mut random, lines) = (fastrand::Rng::with_seed(1), CUBIN.lines().collect::<Vec<_>>());
    let mut rebuilt = 0;
    for _ in 0..500 {
        let mut spliced = lines.clone();
        for _ in 0..random.usize(1..3) {
            spliced[random.usize(1..lines.len())] = random.choice(&lines[1..]).unwrap();
        }
        let text = spliced.join("\n");
        let Ok(before) = opscope::inspect(text.as_bytes()) else { continue };
        if let Some(again) = build("sm_11", &source_of(&text)).container {
            let sizes = |info: opscope::ContainerInfo| {
                info.kernels.into_iter().map(|each| (each.name, each.size)).collect::<Vec<_>>()
            };
            assert_eq!(sizes(opscope::inspect(&again).unwrap()), sizes(before), "{text}");
            rebuilt += 1;
        }
    }
    assert!(rebuilt > 100, "{rebuilt}");
}

#[test]
fn constants_reach_the_cubin_and_their_labels_are_offsets() {
    let source = ".constseg 0:0x10 scale\n{\nd.f32 1.5f\nbias: d.u32 -1\n}\n.entry k\n{\nmov.b32 $r0, c0[bias]\nmov.b32 $r1, c0[scale]\n}";
    let text = cubin("sm_10", source);
    let block = "consts  {\n\tname = scale\n\tsegname = const\n\tsegnum = 0\n\toffset = 16\n\tbytes = 8\n\tmem  {\n\t\t0x3fc00000 0xffffffff \n\t}\n}\n";
    assert!(text.contains(block), "{text}");
    assert_eq!(build("sm_10", source).code, assemble(target("sm_10"), "mov.b32 $r0, c0[0x14]\nmov.b32 $r1, c0[0x10]"));
}

#[test]
fn each_fault_in_a_program_is_one_error_at_its_line() {
    for (source, line, cause) in [
        ("nop\nmov.half.b32 $r0, $r1\nnop\nnop", 2, "no partner"),
        (".entry k\n{\nnop\nmov.half.b32 $r0, $r1\n}", 4, "no partner"),
        ("d.u32 0\nnop\nnop", 2, "multiple of 8"),
        (".entry k\n{\na: nop\na: nop\n}", 4, "already defined, on line 3"),
        (".entry a\n{\nhere: nop\n}\n.entry b\n{\nbra here\n}", 7, "not defined"),
        ("\n.entry k\n{\nnop", 2, "not closed"),
        (".entry a\n{\nnop\n.entry b\n{\n}", 1, "not closed"),
        (".entry a\nnop\n}", 1, "expected `{`"),
        (".entry a {\n}\n.entry a {\n}", 3, "already a kernel"),
        ("nop\n}", 2, "closes no block"),
        (".reg 4", 1, "inside an `.entry`"),
        (".constseg 16:0 t\n{\nd.u32 1\n}", 1, "outside the range"),
        (".constseg 0:0 t, 4\n{\nd.u32 1, 2\n}", 1, "its data has 8"),
        (".constseg 0:0xfffc t\n{\nd.u32 1, 2\n}", 1, "ends at 0x10004"),
        (".constseg 0:0 t\n{\nnop\n}", 3, "only data"),
        (".entry k {\n.constseg 1:0\nd.u32 1\n}", 3, "between `{` and `}`"),
        (CUBIN, 1, "a text cubin, not source"),
    ] {
        let found = problems(source);
        assert!(matches!(&found[..], [(at, message)] if *at == line && message.contains(cause)), "{source}\n{found:?}");
    }
}

#[test]
fn code_outside_a_kernel_is_not_dropped_from_a_cubin() {
    let assembly = build("sm_10", "nop\n.entry k {\nnop\n}");
    assert!(assembly.container.is_none() && assembly.diagnostics[0].message.contains("only kernels"));
    assert!(build("sm_10", "// nothing").has_errors());
}

#[test]
fn a_listing_gives_its_own_bytes_as_source_and_as_hex() {
    let expected = cubin("sm_10", LISTED_SOURCE);
    assert_eq!(cubin("sm_10", LISTING), expected);
    assert_eq!(cubin("sm_10", &source_of(LISTING)), expected);
    let really = |text: &str| format!("decuda prints this for what is really `{text}`");
    let warnings = [
        (2, really("mov.half.b16 $r0.hi, s[0x0002]")),
        (3, really("sub.half.b32 $r6, $r3, $r7")),
        (4, really("mac.rn.f32 $r2, -$r1, 0x3f000000")),
    ];
    assert_eq!(problems(LISTING), warnings);
}

#[test]
fn an_edit_to_a_listing_wins_over_its_hex() {
    let edited = LISTING.replace("s[0x0020]", "s[0x0022]");
    assert_eq!(build("sm_10", &edited).code[16..24], target("sm_10").encode("mov.b16 $r0.lo, s[0x22]").unwrap());
    assert!(problems(&edited).iter().any(|(line, message)| *line == 5 && message.contains("in place of the hex")));
}

#[test]
fn an_excerpt_of_a_listing_keeps_its_branches() {
    let excerpt = LISTING.lines().nth(5).unwrap();
    assert_eq!(assemble(target("sm_10"), excerpt), target("sm_10").encode("@$p0.ne bra 8").unwrap());
}

#[test]
fn a_bare_bincode_block_is_read_as_words() {
    let expected = ".target sm_10\nmov.half.b32 $r1, s[0x0010]\nd.u32 0x00000000\n";
    assert_eq!(source_of("bincode { 0x1100e804 0000000000 }"), expected);
    let view = show(&mut Session::default(), "bincode { 0x1100e804 0000000000 }");
    assert_eq!(view.assembly.code, [4, 0xe8, 0, 0x11, 0, 0, 0, 0]);
}

#[test]
fn misaligned_code_is_disassembled_with_a_warning() {
    let (sm_10, code) = (target("sm_10"), hex::decode("04e80011010000f0800700e0").unwrap());
    let warnings = sm_10.disassemble(&code, &DisassembleOptions::default()).unwrap().diagnostics;
    assert!(warnings.len() == 1 && warnings[0].message.contains("at 0x4"), "{warnings:?}");
    assert_eq!(disassemble(sm_10, &code), ".target sm_10\n.unaligned\nmov.half.b32 $r1, s[0x0010]\nnop\n");
}

#[test]
fn the_page_opens_a_cubin_edits_it_and_downloads_it() {
    let mut session = Session::default();
    let open = Request::Open { target: "sm_52".to_owned(), bytes: CUBIN.into(), kernel: None };
    let Response::Opened(opened) = session.answer(open) else { panic!("not opened") };
    assert_eq!(opened.target, "sm_11");
    show(&mut session, &opened.text.replace("s[0x0010]", "s[0x0014]"));
    let Response::File(bytes) = session.answer(Request::Export { format: "cubin".to_owned() }) else {
        panic!("no file")
    };
    assert_eq!(String::from_utf8(bytes).unwrap(), CUBIN.replace("0x1100e804", "0x1100ea04"));
}

#[test]
fn the_page_takes_a_listing_for_source() {
    assert_eq!(show(&mut Session::default(), LISTING).assembly.code, build("sm_10", LISTED_SOURCE).code);
}

#[test]
fn a_short_instruction_is_shown_with_its_partner() {
    let mut session = Session::default();
    show(&mut session, "mov.half.b32 $r0, $r1\nadd.half.b32 $r2, $r3, $r4\nnop");
    let layouts = [0, 1, 2].map(|row| match session.answer(Request::Explain { row }) {
        Response::Explained(explanation) => explanation.layouts.into_iter().map(|layout| layout.doc).collect(),
        _ => vec![String::new()],
    });
    assert_eq!(layouts[0], ["second half of the pair, at 0004: add.half.b32 $r2, $r3, $r4"]);
    assert_eq!(layouts[1], ["first half of the pair, at 0000: mov.half.b32 $r0, $r1"]);
    assert_eq!(layouts[2], [""; 0]);
}

#[test]
fn flipping_a_bit_changes_that_bit_alone() {
    let source = ".entry k {\nmov.half.b32 $r0, $r1\nadd.half.b32 $r2, $r3, $r4\ntop: mul.f32 $r0, $r1, 1.5f\n@$p0.ne bra top\n}";
    let (mut session, code) = (Session::default(), assemble(target("sm_11"), source));
    // The first row also reaches its partner's bits, which count from 64.
    for (row, first_bit, first_stored, count) in [(0, 0, 0, 32), (0, 64, 32, 32), (2, 0, 64, 64), (3, 0, 128, 64)] {
        for bit in 0..count {
            show(&mut session, source);
            let Response::Edit(edit) = session.answer(Request::Flip { row, bit: first_bit + bit }) else {
                panic!("refused")
            };
            let (mut text, mut expected) = (source.to_owned(), code.clone());
            text.replace_range(edit.span[0]..edit.span[1], &edit.text);
            expected[(first_stored + bit) as usize / 8] ^= 1 << (bit % 8);
            assert_eq!(assemble(target("sm_11"), &text), expected, "{text}");
        }
    }
}

#[test]
fn a_name_that_source_cannot_spell_is_changed_with_a_warning() {
    let cubin = "architecture {sm_10}\ncode {\n name = a {b}\n bincode {\n 0x30000003 0x00000780\n }\n}\n";
    let target = opscope::Target::new("sm_10").unwrap();
    let disassembly = target.disassemble_text(cubin, &Default::default()).unwrap();
    assert_eq!(disassembly.diagnostics[0].message, "source cannot spell the name `a {b}`, so it is `a__b_`");
    assert!(!target.assemble(&disassembly.source, &Default::default()).has_errors());
}
