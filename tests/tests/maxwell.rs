use opscope::{AssembleOptions, Diagnostic, DisassembleOptions, Target};
use opscope_tests::{assemble, corpus, disassemble, repository, target};
use std::fs;

const NOP: u64 = 0x50b0_0000_0007_0f00;
const EXIT: u64 = 0xe300_0000_0007_000f;
const NO_PREFIXES: u64 = 0x001f_fc00_ffe0_07ff;

fn sm_52() -> Target {
    target("sm_52")
}

fn bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[track_caller]
fn words(source: &str) -> Vec<u64> {
    assemble(sm_52(), source).as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect()
}

fn problems(source: &str) -> Vec<Diagnostic> {
    sm_52().assemble(source, &AssembleOptions::default()).diagnostics
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/fixtures/maxwell").join(name)).unwrap()
}

#[test]
fn one_line_makes_a_whole_bundle() {
    assert_eq!(words("EXIT"), [NO_PREFIXES, EXIT, NOP, NOP]);
}

#[test]
fn prefixes_and_reuse_make_the_control_word() {
    let source = "--:-:-:-:6 NOP; --:-:1:-:1 NOP; --:-:2:-:f NOP
        01:-:-:-:1 XMAD R3, R0.reuse, R1, RZ; 02:-:-:-:6 XMAD R2, R0.reuse, R1, R2; --:-:-:-:6 NOP";
    assert_eq!((words(source)[0], words(source)[4]), (0x001c_fc00_e220_07f6, 0x001f_d842_fec2_0ff1));
}

#[test]
fn typing_is_forgiving() {
    for (clean, typed) in [
        ("@!P0 FADD.FTZ.RM R1, -|R2|, c[0x0][0x20]", "@ ! p0\tfadd.rm.ftz  r1 , - | r2 |,C [0] [32] ;"),
        ("IADD R0, R1, -0x1", "iadd r0,r1,0xFFFFFFFF"),
        ("IADD R0, R1, -0x18", "\u{feff}IADD\u{a0}R0, R1, \u{2212}(4 * 6)\r\n"),
        ("LDG.E R0, [R2+-0x10]", "LDG.E.32 R0, [R2 - 16] // a comment"),
        ("FMUL R0, R1, 0.5", "FMUL.RN R0, R1, .5f"),
        ("FMUL R0, R1, 1", "FMUL R0, R1, 0x3f800000"),
        ("XMAD R0, R1, c[0x0] [0x8], R2", "```\nXMAD.U16.U16 R0, R1.H0, c[0x0][0x8], R2\n```"),
        ("MOV R0, c[0x3][-0x4]", "MOV R0, c[3][0xfffc]"),
    ] {
        assert_eq!(sm_52().encode(typed).and_then(|bytes| sm_52().decode(&bytes)).as_deref(), Ok(clean));
    }
}

#[test]
fn errors_underline_the_cause_and_give_the_rule() {
    for (source, underlined, said) in [
        ("FADD R0, R1, 0.1", "0.1", "0.0999755859375 and 0.100006103515625; FADD32I"),
        ("FADD32I R0, R1, 1e39", "1e39", "outside a 32-bit float"),
        ("FADD R256, R1, R2", "R256", "R0 to R254"),
        ("IADD R0, R1, 0x80000", "0x80000", "-0x80000 to 0x7ffff"),
        ("MOV R0, c[0][0x22]", "0x22", "multiple of 4"),
        ("FADDD R0, R1, R2", "FADDD", "did you mean `FADD`"),
        ("FADD.FZT R0, R1, R2", ".FZT", "did you mean `.FTZ`"),
        ("FADD.RM.RP R0, R1, R2", ".RP", "conflicts"),
        ("FADD R0, R1, R2, R3", ", R3", "too many operands"),
        ("FADD R0, |R1, R2", ",", "expected `|`"),
        ("BAR 0", "0", ".SYNC, .ARV"),
        ("IADD R0, -R1, -R2", "-", "only one source"),
        ("F2F.F16.F32 R0, R1.H1", ".H1", ".H1"),
        ("IDP.4A.S8.S8 R0, R1, R2, R3", "IDP", "sm_61 or sm_62"),
        ("again: BRA agian", "agian", "did you mean `again`"),
        ("BRA 0x800010", "0x800010", "out of reach"),
        ("a: NOP\na: NOP", "a", "already defined, on line 1"),
        ("40:-:-:-:1 NOP", "40", "wait mask"),
        ("NOP xor(0x10000000000000000)", "xor(0x10000000000000000)", "64 bits"),
        (".byte 1\nNOP", "NOP", "no place in a bundle"),
        (".byte 256", "256", "-0x80 to 0xff"),
        (".kernel a\nx: NOP\n.kernel b\nBRA x", "x", "another kernel"),
        ("NOP /* open", "/*", "not closed"),
        (".zero 0x10000001", ".zero 0x10000001", "256 MiB"),
    ] {
        let [error] = &problems(source)[..] else { panic!("{source}: {:?}", problems(source)) };
        let place = error.place.as_ref().unwrap();
        assert_eq!(&source[place.start..place.end], underlined, "{error}");
        assert!(error.to_string().contains(said), "{error}");
    }
}

#[test]
fn deep_nesting_is_refused_by_name() {
    assert!(problems(&format!("MOV R0, {}1", "(".repeat(100_000)))[0].message.contains("256 levels"));
    let read = |name: &str, _: &str| Ok((name.to_owned(), ".include \"self\"\n.include \"self\"".to_owned()));
    let mut options = AssembleOptions::default();
    options.read_include = Some(&read);
    assert!(sm_52().assemble(".include \"self\"", &options).diagnostics[0].message.contains("256 levels"));
}

#[test]
fn all_errors_are_reported_and_good_lines_keep_their_places() {
    let assembly = sm_52().assemble("BOGUS\nEXIT\nMOV R0", &AssembleOptions::default());
    assert_eq!(assembly.diagnostics.len(), 2);
    assert_eq!(assembly.code[16..24], EXIT.to_le_bytes());
}

#[test]
fn both_conventions_for_the_start_of_a_bundle_survive() {
    for (target, number) in [("start", "0x20"), ("start+8", "0x28")] {
        let code = assemble(sm_52(), &format!("BRA {target}; NOP; NOP; start: EXIT"));
        assert_eq!(code, assemble(sm_52(), &format!("BRA {number}; NOP; NOP; EXIT")));
        assert!(disassemble(sm_52(), &code).contains(&format!("BRA {};", target.replace("start", ".L0"))));
    }
}

#[test]
fn odd_code_has_its_own_spellings() {
    for (code, spelling) in [
        (vec![EXIT], ".nocontrol\nEXIT;"),
        (vec![EXIT, NOP], ".nocontrol\nEXIT;\nNOP;"),
        (vec![NO_PREFIXES, EXIT], "EXIT;\n.nofill"),
        (vec![NO_PREFIXES | 1 << 63, 1, NOP, NOP], ".control 0x801ffc00ffe007ff\n--:-:-:-:f .inst 0x0000000000000001;"),
        (vec![NO_PREFIXES ^ 1 << 5 | 9 << 17, EXIT | 1 << 40, NOP, NOP], "--:-:7:-:f:9 EXIT xor(0x10000000000);"),
    ] {
        let source = disassemble(sm_52(), &bytes(&code));
        assert!(source.contains(spelling), "{source}");
        assert_eq!(words(&source), code);
    }
}

#[test]
fn nan_payloads_and_duplicate_spellings_are_kept_by_xor() {
    for (word, text) in [
        (0x3858_007f_c007_0000, "FADD R0, R0, +QNAN"),
        (0x3858_007f_8017_0000, "FADD R0, R0, +QNAN xor(0x40100000)"),
        (0x3870_007f_f017_0000, "DADD R0, R0, +SNAN"),
        (0x5ca8_0100_0017_0a00, "F2F.F32.F32.PASS R0, R1 xor(0x18000000000)"),
    ] {
        assert_eq!(sm_52().decode(&bytes(&[word])).as_deref(), Ok(text));
        assert_eq!(sm_52().encode(text), Ok(bytes(&[word])));
    }
}

#[test]
fn misaligned_and_cut_off_code_gets_a_warning() {
    let code = bytes(&[NO_PREFIXES, EXIT, NOP, NOP].repeat(3));
    let warnings =
        |code: &[u8]| format!("{:?}", sm_52().disassemble(code, &DisassembleOptions::default()).unwrap().diagnostics);
    assert_eq!(warnings(&code), "[]");
    assert!(warnings(&code[8..]).contains("first 24 bytes"));
    assert!(warnings(&code[..93]).contains("3 bytes more"));
}

#[test]
fn listings_and_their_cubin_give_the_same_code() {
    let (cubin, options) = (fixture("kernels.cubin"), DisassembleOptions::default());
    let sm_61 = Target::named_in(&cubin).unwrap().unwrap();
    let code = assemble(sm_61, &sm_61.disassemble(&cubin, &options).unwrap().source);
    assert_eq!(code.len(), 320 + 192);
    for name in ["kernels.sass", "kernels.nvdisasm.txt"] {
        let listing = String::from_utf8(fixture(name)).unwrap();
        assert_eq!(Target::named_in(listing.as_bytes()).unwrap().unwrap().name(), "sm_61");
        assert_eq!(assemble(sm_61, &listing), code, "{name}");
        assert_eq!(assemble(sm_61, &listing.replace('\n', "\r\n")), code, "{name}");
        assert_eq!(assemble(sm_61, &sm_61.disassemble_text(&listing, &options).unwrap().source), code, "{name}");
    }
}

#[test]
fn a_listing_is_edited_by_its_text() {
    let listing = "/* 0x001fd842fec20ff1 */
        /*0008*/ XMAD R3, R0.reuse, R1, RZ ; /* 0x5b007f8000170003 */
        /*0010*/ XMAD R2, R0.reuse, R1, R2 ;
        /*0018*/ EXIT ;";
    assert_eq!((words(listing)[0], problems(listing)), (0x001f_d842_fec2_0ff1, vec![]));
    assert_eq!(words(&listing.replace(".reuse", ""))[0], 0x001f_d802_fec0_0ff1);
    assert!(problems(&listing.replace("R3", "R4"))[0].message.contains("no longer agrees"));
    let inserted = words(&listing.replace("/*0018*/", "NOP\n/*0018*/"));
    assert_eq!((inserted[0] >> 42, inserted[4] & 0x1f_ffff), (0x7ff, 0x7f6));
}

#[test]
fn a_cubin_lists_its_resources() {
    let info = opscope::inspect(&fixture("kernels.cubin")).unwrap();
    let amounts: Vec<u64> = info.kernels[1].resources.iter().map(|resource| resource.amount).collect();
    assert_eq!((info.kernels[1].name.as_str(), amounts), ("reverse", vec![6, 1, 128, 0, 8, 328]));
}

#[test]
fn a_cubin_for_another_gpu_is_refused_by_name() {
    let mut cubin = fixture("kernels.cubin");
    cubin[48] = 86;
    assert!(Target::named_in(&cubin).unwrap_err().message.contains("sm_86"));
    assert!(sm_52().disassemble(&cubin, &DisassembleOptions::default()).unwrap_err().message.contains("sm_86"));
}

#[test]
fn a_damaged_cubin_is_an_error_or_still_round_trips() {
    let (cubin, mut random) = (fixture("kernels.cubin"), fastrand::Rng::with_seed(1));
    let mut opened = 0;
    for _ in 0..300 {
        let mut damaged = cubin.clone();
        (0..8).for_each(|_| damaged[random.usize(20..cubin.len())] = random.u8(..));
        if let Ok(disassembly) = target("sm_61").disassemble(&damaged, &DisassembleOptions::default()) {
            let assembly = target("sm_61").assemble(&disassembly.source, &AssembleOptions::default());
            opened += usize::from(!assembly.has_errors());
        }
    }
    assert!(opened > 100, "{opened}");
    assert!(opscope::inspect(&cubin[..cubin.len() / 2]).unwrap_err().message.contains("damaged"));
}

/// Splices the texts of one mnemonic together. What assembles must be an instruction with the same registers.
#[test]
fn text_that_assembles_is_never_another_instruction() {
    let registers = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        words
            .filter(|word| word.strip_prefix(['R', 'P']).is_some_and(|n| n.parse::<u8>().is_ok()))
            .map(str::to_owned)
            .collect()
    };
    let mut random = fastrand::Rng::with_seed(1);
    for (target, vectors) in corpus().into_iter().filter(|(target, _)| target.info().family == "maxwell") {
        for pair in vectors.windows(2).cycle().take(vectors.len() * 8) {
            let mut cut =
                |text: &str| random.choice(text.match_indices([' ', '.']).collect::<Vec<_>>()).map_or(0, |(at, _)| at);
            let spliced = [&pair[0].text[..cut(&pair[0].text)], &pair[1].text[cut(&pair[1].text)..]].concat();
            if let Ok(bytes) = target.encode(&spliced) {
                let text = target.decode(&bytes).unwrap();
                assert!(!text.contains(".inst") && !text.contains("xor("), "{target:?} {spliced} gave {text}");
                assert_eq!(registers(&text), registers(&spliced), "{target:?} {spliced} gave {text}");
            }
        }
    }
}

#[test]
fn pascal_writes_out_the_default_types_of_vmad() {
    let code = bytes(&[0x5f07_0060_6037_0201]);
    assert_eq!(sm_52().decode(&code).as_deref(), Ok("VMAD R1, R2, R3, R0"));
    assert_eq!(target("sm_61").decode(&code).as_deref(), Ok("VMAD.S32.S32 R1, R2, R3, R0"));
    assert_eq!(target("sm_61").encode("VMAD R1, R2, R3, R0"), Ok(code));
}
