//! Sources that are wrong, or that ask for something that would be lost.

use crate::assemble_as;

const CATALYST: &str = ".amd\n.kernel k\n.config\n";
const AMDCL2: &str = ".amdcl2\n.driver_version 200406\n";
const PLAIN: &str = ".amdcl2\n.driver_version 200406\n.kernel k\n.config\n";
const HSA: &str = ".amdcl2\n.driver_version 200406\n.kernel k\n.hsaconfig\n";
const GALLIUM: &str = ".gallium\n.llvm_version 30800\n.text\nk: s_endpgm\n.kernel k\n";
const ROCM: &str = ".rocm\n.text\nk: .skip 256\n.kernel k\n.config\n";

/// The start of a source, its end, the text that the first diagnostic points at, and part of its message.
#[rustfmt::skip]
const ERRORS: &[(&str, &str, &str, &str)] = &[
    ("", ".format elf", "elf", "is not a format"),
    ("", ".amd3", ".amd3", "after GCN"),
    ("s_endpgm\n", ".amd", ".amd", "too late"),
    (".rawcode\n", ".kernel k", ".kernel k", "raw code"),
    (".rawcode\n", ".dims x", ".dims x", "it needs .amd"),
    (".amd\n.gpu gfx900\n", "", ".amd", "end with GCN 1.2"),
    (".amd\n", ".kernel k", ".kernel k", "needs a `.config`, or else a `.metadata`"),
    (".amd\n", ".data", ".data", "belongs in a kernel"),
    (".amd\n", ".section .mine, \"q\"", "\"q\"", "a, w and x"),
    (".amd\n", ".section .mine align=3", "3", "power of two"),
    (".amd\n", ".section .mine, \"w\", @nobits\n.byte 1", ".byte 1", "only zeros"),
    (CATALYST, ".64bit", ".64bit", "too late"),
    (CATALYST, "s_endpgm", "s_endpgm", "put `.text` before code"),
    (CATALYST, ".hsaconfig", ".hsaconfig", "it needs .amdcl2"),
    (CATALYST, ".header", ".header", "generated from this kernel's configuration"),
    (CATALYST, ".entry 1, 2", ".entry 1, 2", "belongs under .uav or .proginfo"),
    (CATALYST, ".sgprsnum 101", "101", "outside the range"),
    (CATALYST, ".dims xw", "xw", "x, y and z"),
    (CATALYST, ".cws 8, 0", "8, 0", "all sizes"),
    (CATALYST, ".userdata imm_uav, 0, 14, 4", "4", "outside the range"),
    (CATALYST, ".arg a, flaot", "flaot", "is not a type"),
    (CATALYST, ".arg a, pipe", "pipe", "is not a type"),
    (CATALYST, ".arg a, int\n.arg a, int", "a", "already"),
    (CATALYST, ".arg a, image2d*, global", "image2d*", "cannot point"),
    (CATALYST, ".arg a, int, unused, 4", "4", "nothing more"),
    (CATALYST, ".arg a, structure", ".arg a, structure", "size"),
    (CATALYST, ".arg a, image2d, , 3\n.arg b, image3d, , 3", ".kernel k", "which another argument has"),
    (CATALYST, ".arg a, int*, global, , 3", ".kernel k", "outside the range 9 to 1023"),
    (CATALYST, ".uavid\n.arg a, int*, global", ".kernel k", "needs a number after `.uavid`"),
    (".amdcl2\n.gpu tahiti\n", "", ".amdcl2", "start with GCN 1.1"),
    (".amdcl2\n.gpu gfx906\n", ".driver_version 252700", ".amdcl2", "258000 or later"),
    (".amdcl2\n", ".globaldata", ".globaldata", "191205 or later"),
    (AMDCL2, ".sampler 1", ".amdcl2", "8 bytes in `.globaldata`"),
    (AMDCL2, ".bssdata\n.byte 1", ".byte 1", "only zeros"),
    (AMDCL2, ".hsalayout\n.kernel k\n.config", ".kernel k", "needs its label"),
    (AMDCL2, ".hsalayout\n.kernel k\n.config\n.text\nk: s_endpgm", ".kernel k", "needs `.skip 256`"),
    (AMDCL2, ".hsalayout\n.text\n.kcode nobody", "nobody", "is not a kernel"),
    (AMDCL2, ".kernel k\n.stub", ".stub", "before 191205"),
    (PLAIN, ".use_ptr64", ".use_ptr64", "belongs in `.hsaconfig`"),
    (PLAIN, ".hsaconfig", ".hsaconfig", "cannot be mixed"),
    (PLAIN, ".sampler 0", ".kernel k", "defines 0 samplers"),
    (PLAIN, ".sgprsnum 100\n.usegeneric", ".kernel k", "more than 102"),
    (PLAIN, ".arg a, int\n.setupargs", ".setupargs", "before every `.arg`"),
    (HSA, ".useargs", ".useargs", "belongs in `.config`"),
    (HSA, ".wavefront_size 48", "48", "power of two"),
    (HSA, ".control_directive\n.int 0", ".kernel k", "4 bytes in `.control_directive`"),
    (PLAIN, ".text\nhere: s_mov_b32 s0, here", "s_mov_b32 s0, here", "only addresses in `.globaldata`"),
    (GALLIUM, ".arg global, 8", ".arg global, 8", "belongs under `.args`"),
    (GALLIUM, ".args\n.arg global, 8, 8, 6", "6", "power of two"),
    (GALLIUM, ".config\n.proginfo", ".proginfo", "cannot be mixed"),
    (GALLIUM, ".config\n.hsa_dims x", ".hsa_dims x", "40000 or later"),
    (GALLIUM, ".proginfo\n.rept 4\n.entry 1, 2\n.endr", ".entry 1, 2", "past the 3 entries"),
    (GALLIUM, ".llvm_version 40000\n.config", ".kernel k", "needs `.skip 256`"),
    (GALLIUM, ".scratchsym s\n.text\n.int s + 4", "s + 4", "nothing can be added"),
    (ROCM, ".gotsym nowhere", "nowhere", "is not defined"),
    (ROCM, ".gotsym k", "k", "needs `.global`"),
    (ROCM, ".llvm10binfmt", ".rocm", "need a `.globaldata`"),
    (ROCM, ".llvm10binfmt\n.globaldata", ".kernel k", "64 bytes for its descriptor"),
    (ROCM, ".cws 64\n.metadata", ".metadata", "cannot be mixed"),
    (ROCM, ".arg a, 8, 8, globalbuf, f32", ".arg a, 8, 8, globalbuf, f32", "AddrSpaceQual"),
    (ROCM, ".arg a, 8, 8, value, f32 cosnt", "cosnt", "is not a flag"),
    (ROCM, ".printf 1, \"a\"\n.printf 1, \"b\"", ".rocm", "two `.printf` have the id 1"),
];

#[rustfmt::skip]
const WARNINGS: &[(&str, &str, &str, &str)] = &[
    (".rawcode\n", ".64bit", ".64bit", "no effect"),
    (".amd\n", ".globaldata\n.int 1", ".amd", "leaves out"),
    (".amd\n", ".driver_info \"mine\"\n.driver_version 180005", ".amd", "cancel out"),
    (".amd\n", ".section .mine\n.section .mine align=4", ".mine align=4", "ignored"),
    (CATALYST, ".floatmode 0x1c0", "0x1c0", "cut to 0xc0"),
    (GALLIUM, ".config\n.spilledvgprs 1", ".spilledvgprs 1", "not stored"),
    (ROCM, ".arg a, 2, 2, value, ushort", "ushort", "stored as `I16`"),
];

#[test]
fn a_problem_is_shown_at_its_place_with_its_cause() {
    for (cases, is_error) in [(ERRORS, true), (WARNINGS, false)] {
        for (start, end, place, message) in cases {
            let source = format!("{start}{end}\n");
            let assembly = assemble_as(&source, None);
            let first = assembly.diagnostics.first().unwrap_or_else(|| panic!("nothing is said of\n{source}"));
            let (from, to) = first.place.as_ref().map(|place| (place.start, place.end)).unwrap();
            assert!(first.message.contains(message) && source[from..to] == **place, "{first:?}\nfor\n{source}");
            assert_eq!(assembly.has_errors(), is_error, "{source}");
        }
    }
}

#[test]
fn a_source_cannot_be_written_in_a_format_that_it_is_not_for() {
    let assembly = assemble_as(CATALYST, Some("amdcl2"));
    assert!(assembly.diagnostics[0].message.contains("asks for `amd`, but the output is to be `amdcl2`"));
    assert_eq!(assembly.container, None);
}
