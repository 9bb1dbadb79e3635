#![allow(clippy::unwrap_used)]

use std::fs;

/// The exit status, standard output and standard error.
fn opscope(words: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output =
        assert_cmd::Command::new(env!("CARGO_BIN_EXE_opscope")).args(words).write_stdin(input).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}

#[test]
fn every_text_output_reads_back() {
    for emit in ["hex", "words", "c", "rust"] {
        let (_, text, _) = opscope(&["asm", "--arch", "GTX 980", "--emit", emit, "-"], "MOV R1, c[0][32]");
        let (status, source, detected) = opscope(&["disasm", "--arch", "sm_52", "-"], text);
        assert_eq!((status, source.lines().nth(1)), (0, Some("--:-:-:-:f MOV R1, c[0x0][0x20];")));
        assert!(detected.contains(", 32 bytes, for sm_52"), "{detected}");
    }
}

#[test]
fn the_listing_is_the_default_and_the_source_may_name_its_target() {
    let (_, listing, _) = opscope(&["asm", "-"], ".target sm_50\nEXIT");
    assert_eq!(
        listing.lines().take(2).collect::<Vec<_>>(),
        ["0000  001ffc00ffe007ff  (control word)", "0008  e30000000007000f  EXIT"]
    );
}

#[test]
fn bad_input_exits_1_and_leaves_the_output_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let words = ["asm", "--arch", "sm_52", "-o", file.path().to_str().unwrap(), "-"];
    assert_eq!(opscope(&words, "EXIT").0, 0);
    let (status, _, errors) = opscope(&words, "NOP\nFADDD R0");
    assert_eq!((status, fs::read(&file).unwrap().len()), (1, 32));
    assert!(errors.starts_with("error: unknown instruction `FADDD`\n --> <stdin>:2:1"), "{errors}");
}

#[test]
fn bad_usage_exits_2() {
    for words in [
        &["asm", "-"][..],
        &["asm", "--arch", "sm_99", "-"],
        &["asm", "--arch", "sm_52", "--dialect", "intel", "-"],
        &["asm", "--arch", "sm_52", "--format", "hsaco", "-"],
        &["disasm", "--arch", "sm_52", "--offset", "ten", "-"],
    ] {
        let (status, _, errors) = opscope(words, "EXIT");
        assert!(status == 2 && errors.starts_with("error"), "{words:?}: {errors}");
    }
}

#[test]
fn a_window_cuts_the_code_out_of_a_dump() {
    let words = ["disasm", "--arch", "sm_52", "--offset", "0x2", "--length", "8", "--base", "0x100", "--annotate", "-"];
    let (_, source, _) = opscope(&words, b"\0\0\x0f\x00\x07\x08\x00\x00\x40\xe2\xff");
    assert!(source.contains("BRA 0x188;") && source.contains("// 0100: e24000000807000f"), "{source}");
    assert_eq!(opscope(&["disasm", "--arch", "sm_52", "--offset", "9", "-"], [0; 8]).0, 1);
}

#[test]
fn utf16_and_a_legacy_code_page_give_the_same_as_utf8() {
    let asm = |input: Vec<u8>| opscope(&["asm", "--arch", "sm_52", "--emit", "hex", "-"], input);
    let clean = asm("EXIT // café".into());
    assert_eq!(asm("\u{feff}EXIT // café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    assert_eq!(asm(b"EXIT // caf\xe9".into()), clean);
}

#[test]
fn an_error_in_an_include_shows_both_places() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.s"), ".include \"part.s\"").unwrap();
    fs::write(folder.path().join("part.s"), "NOP\nBOGUS").unwrap();
    let (_, _, errors) = opscope(&["asm", "--arch", "sm_52", folder.path().join("main.s").to_str().unwrap()], "");
    assert!(errors.contains("part.s:2:1") && errors.contains("main.s:1:1"), "{errors}");
}

#[test]
fn info_does_not_take_a_number_for_a_symbol_of_another_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    opscope(&["asm", "--arch", "gfx900", "--format", "hsaco", "-o", path, "-"], "size = 4\ns_endpgm");
    let (_, info, _) = opscope(&["info", path], "");
    assert!(info.contains("0x4 size in no section"), "{info}");
}

#[test]
fn batch_answers_each_line() {
    let (status, answers, _) = opscope(&["batch", "encode", "--arch", "sm_52"], "EXIT\n\nBOGUS\r\nBRA 0x8\n");
    let answers: Vec<&str> = answers.lines().map(|line| &line[..line.find(':').unwrap_or(line.len())]).collect();
    assert_eq!((status, answers), (0, vec!["0f000700000000e3", "error", "error", "0f000700000040e2"]));
}

#[test]
fn explain_takes_text_or_hex() {
    let explain = |flag, input| opscope(&["explain", "--arch", "sm_52", flag, input], "").1;
    let json = explain("--json", "@!P0 FADD R9, R9, -24");
    assert!(explain("--from=auto", "MUFU.SQRT R0, R1").contains("On sm_50: .inst 0x"));
    assert_eq!(explain("--json", "0x39580041c0080909"), json);
    assert_eq!(opscope(&["batch", "explain", "--arch", "sm_52"], "090908c041005839").1, json);
    assert!(json.contains(r#""role":"immediate","ranges":[[20,38],[56,56]],"value":"0xc1c00","meaning":"-24.0""#));
    assert!(json.contains(r#""spans":[[18,21]]"#));
    assert!(explain("--from=auto", "FADD R9, R9, -24").contains("imm[18:12]"));
    let svg = explain("--svg", "XMAD.CBCC R0, R1, R2, R3");
    let mut reader = quick_xml::Reader::from_str(&svg);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert!(svg.contains(">PSL<"));
}

#[test]
fn link_prints_a_url() {
    let (_, url, _) = opscope(&["link", "--arch", "sm_52", "--site", "https://example.org/", "-"], "LDG R0, [R2+4]");
    assert_eq!(url, "https://example.org/#v=1&arch=sm_52&dialect=nvidia&src=LDG%20R0%2C%20%5BR2%2B4%5D\n");
}

#[test]
fn a_source_that_shows_its_dialect_needs_no_flag() {
    let maxas = "# Arch: sm_52\n<REGISTER_MAPPING>\n3 : x\n</REGISTER_MAPPING>\n--:-:-:-:1 MOV x, RZ;\n";
    for (dialect, default, source) in [("clrx", "llvm", ".rawcode\n.gpu fiji\ns_endpgm"), ("maxas", "nvidia", maxas)] {
        let chosen = opscope(&["asm", "--emit", "hex", "--dialect", dialect, "-"], source);
        assert_eq!((chosen.0, opscope(&["asm", "--emit", "hex", "-"], source)), (0, chosen));
        assert_eq!(opscope(&["asm", "--dialect", default, "-"], source).0, 1);
        assert!(opscope(&["link", "-"], source).1.contains(&format!("&dialect={dialect}&")));
    }
    // What assembles in the default dialect stays in it.
    let source = ".macro .config\n.endm\n.config\nv_add_u32 v0, v1, v2";
    assert!(opscope(&["link", "--arch", "gfx900", "-"], source).1.contains("&dialect=llvm&"));
}

#[test]
fn input_for_another_command_is_pointed_there() {
    let kernel = "def double(x, y):\n    y = 2 * x\n    return y\n";
    assert!(opscope(&["asm", "--arch", "gfx900", "-"], "ff 02 00 02 db 0f 49 40").2.contains("`opscope disasm`"));
    assert!(opscope(&["asm", "--arch", "gen9", "-"], kernel).2.contains("`opscope compile`"));
    assert!(opscope(&["asm", "--arch", "sm_52", "--format", "cubin", "-"], "NOP").2.contains("`--into CUBIN`"));
    assert!(opscope(&["link", "-"], kernel).1.contains("arch=gen9"));
}

#[test]
fn a_lone_digit_among_padded_bytes_gets_a_warning() {
    let warnings = |hex: &str| opscope(&["disasm", "--arch", "gfx700", "-"], hex).2;
    assert!(warnings("01 05 00 0").contains("this has 1 hex digit, so one is missing"));
    assert!(!warnings("1 5 0 7e").contains("warning"));
}

#[test]
fn link_warns_of_two_different_includes_with_one_name() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let link = || opscope(&["link", "--arch", "sm_52", folder.path().join("main.s").to_str().unwrap()], "");
    fs::create_dir(folder.path().join("inner")).unwrap();
    write("main.s", ".include \"common.s\"\n.include \"inner/part.s\"");
    write("inner/part.s", ".include \"common.s\"");
    write("common.s", "NOP");
    write("inner/common.s", "NOP");
    let (status, url, warnings) = link();
    assert_eq!((status, warnings.as_str()), (0, ""));
    write("inner/common.s", "EXIT");
    let (status, same_url, warnings) = link();
    assert_eq!((status, same_url), (0, url));
    assert!(warnings.starts_with("warning: two different files are included as `common.s`"), "{warnings}");
}

#[test]
fn hex_with_a_stray_control_character_is_not_taken_for_raw_code() {
    let (status, _, errors) = opscope(&["disasm", "--arch", "sm_52", "-"], "01 00 87 00 80 07 98 4c\0\n");
    assert!(status == 1 && errors.contains("is not hex"), "{errors}");
}

#[test]
fn completions_offer_commands_flags_and_targets() {
    for shell in ["elvish", "fish", "powershell", "zsh"] {
        let (status, script, _) = opscope(&["completions", shell], "");
        assert!(status == 0 && script.contains("disasm") && script.contains("stop-after"), "{shell}");
    }
    let (_, script, _) = opscope(&["completions", "bash"], "");
    let ask = "COMP_WORDS=(opscope asm --arch gfx9); COMP_CWORD=3; _opscope opscope gfx9 --arch; echo ${COMPREPLY[@]}";
    assert_cmd::Command::new("bash").write_stdin(script + ask).assert().stdout("gfx900 gfx906\n");
}
