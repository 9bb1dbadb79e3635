use opscope::playground::language_of;
use opscope::{Diagnostic, DisassembleOptions, Reading};
use opscope_model::Language;
use opscope_tests::{assemble, target};

const BYTES: &str = "010087008007984c0f000700000000e3";

fn read(text: &str, reading: Reading) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let mut options = DisassembleOptions::default();
    options.reading = reading;
    let disassembly = target("sm_52").disassemble_text(text, &options)?;
    Ok((hex::encode(assemble(target("sm_52"), &disassembly.source)), disassembly.diagnostics))
}

#[test]
fn every_form_gives_the_same_bytes() {
    for text in [
        BYTES,
        "01 00 87 00 80 07 98 4c\n0f 00 07 00 00 00 00 e3",
        "\u{feff}```\r\n01\u{a0}00 87 00 80 07 98 4C\r\n\r\n0F\t00 07 00 00 00 00 E3\r\n```",
        "0x4c98078000870001 e30000000007000f",
        "00870001 4C980780 0007000F E3000000",
        "{ 0x870001, 0x4c980780, 0x7000f, 0xe3000000 }",
        "static const uint64_t code[2] = {\n  0x4c98078000870001ULL, // MOV\n  0xe30000000007000full /* EXIT */\n};",
        "const CODE: &[u32] = &[0x0087_0001, 0x4c98_0780_u32, 458767, 0xe300_0000];",
        "unsigned char a_bin[] = {0x01,0,0x87,0,0x80,7,0x98,0x4c,0xf,0,7,0,0,0,0,0xe3};\nunsigned int a_bin_len = 16;",
        "[1, 0, 135, 0, 128, 7, 152, 76, 15, 0, 7, 0, 0, 0, 0, 227]",
        r"b'\x01\x00\x87\x00\x80\x07\x98L\x0f\x00\x07\x00\x00\x00\x00\xe3'",
        "00000000: 0100 8700 8007 984c 0f00 0700 0000 00e3  .......L........",
        "00000000: 00870001 4c980780 0007000f e3000000  .......L........",
        "00000000: 01008700 8007984c 0f000700 000000e3  .......L........",
        "0000000 0001 0087 0780 4c98 000f 0007 0000 e300\n0000010",
        "00000000  01 00 87 00 80 07 98 4c  0f 00 07 00 00 00 00 e3  |.......L........|\n00000010",
        "0x7f001000:\t0x4c98078000870001\t0xe30000000007000f",
    ] {
        assert_eq!(read(text, Reading::Auto), Ok((BYTES.to_owned(), vec![])), "{text}");
        assert_eq!(language_of(text), Language::Hex, "{text}");
    }
}

#[test]
fn a_star_repeats_the_line_above() {
    let text = "0000000 0001 0087 0780 4c98 000f 0007 0000 e300\n*\n0000030 0041\n0000031";
    assert_eq!(read(text, Reading::Auto).unwrap().0, BYTES.repeat(3) + "41");
    assert!(read(&text.replace("0000030", "fffffff0"), Reading::Auto).unwrap_err().message.contains("128 MiB"));
}

#[test]
fn a_reading_can_be_forced() {
    assert_eq!(read("010087008007984c", Reading::Bytes).unwrap().0, BYTES[..16]);
    assert_eq!(read("0001 0087 0780 4c98", Reading::Words).unwrap().0, BYTES[..16]);
}

#[test]
fn a_missing_digit_is_a_warning_and_the_rest_decodes() {
    let (bytes, warnings) = read(&BYTES[..31], Reading::Auto).unwrap();
    assert_eq!(bytes, BYTES[..30]);
    assert!(warnings[0].message.contains("one is missing") && warnings[1].message.contains("1 byte more"));
}

#[test]
fn a_slip_is_an_error_at_its_place() {
    let text = "01 00 87 00\n80 O7 98 4c";
    let place = read(text, Reading::Auto).unwrap_err().place.unwrap();
    assert_eq!((&text[place.start..place.end], place.line, language_of(text)), ("O7", 2, Language::Hex));
    assert!(
        read("00000000: 0100 8700\n00000010: 8007 984c", Reading::Auto).unwrap_err().message.contains("offset 0x10")
    );
}

#[test]
fn assembly_is_not_taken_for_hex() {
    for text in ["", "FADD", "DADD R0", "01:-:-:-:1 NOP", "face: NOP", "a = 4\nLDG R0, [0x10]", "BRA 0x10", "// 00 01"]
    {
        assert_eq!(language_of(text), Language::Assembly, "{text}");
    }
}
