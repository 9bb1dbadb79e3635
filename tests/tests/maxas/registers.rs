use crate::{build, messages, sample, texts};

fn registers(text: &str) -> Vec<u8> {
    text.split([' ', ',', '[', ']', '+', '.']).filter_map(|word| word.strip_prefix('R')?.parse().ok()).collect()
}

#[test]
fn automatic_registers_keep_to_their_pool_and_bank() {
    let source = String::from_utf8(sample("register_auto.sass")).unwrap();
    assert_eq!(build(&source).diagnostics, []);
    let texts = texts(&source);
    let results: Vec<u8> = [0, 1, 2, 3, 6, 7, 8, 9, 11].map(|line| registers(&texts[line])[0]).into();
    assert!(results.iter().all(|own| (4..20).contains(own) && results.iter().filter(|it| *it == own).count() == 1));
    assert_eq!(results[8] % 4, 3);
}

#[test]
fn conflicts_are_avoided_where_the_pool_is_full() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..20 {
        // The sources of each line differ in a hidden choice of banks, so an assignment with no conflict exists.
        let mut hidden: Vec<usize> = (0..16).collect();
        random.shuffle(&mut hidden);
        let mut source = "# Reuse: as written\n<REGISTER_MAPPING>\n0-15 ~ v<0-15>\n</REGISTER_MAPPING>\n".to_owned();
        for _ in 0..24 {
            let first = random.usize(..4);
            let [a, b, c] = [0, 1, 2].map(|step| hidden[(first + step) % 4 + 4 * random.usize(..4)]);
            source += &format!("--:-:-:-:6 FFMA R20, v{a}, v{b}, v{c};\n");
        }
        assert_eq!(build(&source).diagnostics, [], "{source}");
    }
}

#[test]
fn values_that_are_needed_at_once_do_not_share_a_register() {
    let source = |pool: &str| {
        format!(
            "<REGISTER_MAPPING>\n4 : kept\n{pool} ~ scratch\n</REGISTER_MAPPING>\nMOV kept, 1;\n\
            again: IADD R0, R0, kept;\nMOV scratch, 2;\nIADD R0, R0, scratch;\n@P0 BRA again;\nEXIT;"
        )
    };
    assert_eq!(texts(&source("4-5"))[2], "MOV R5, 0x2");
    assert_eq!(messages(&build(&source("4")), "hazard: `scratch` shares R4").len(), 1);
}

#[test]
fn a_block_keeps_the_order_of_names_that_share_a_register() {
    let source = "<REGISTER_MAPPING>\n4 ~ a\n4 ~ b\n</REGISTER_MAPPING>\n<SCHEDULE_BLOCK>\n\
        MOV a, 1;\nMOV R0, a;\nMOV b, 2;\nMOV R1, b;\n</SCHEDULE_BLOCK>";
    assert_eq!(texts(source), ["MOV R4, 0x1", "MOV R0, R4", "MOV R4, 0x2", "MOV R1, R4"]);
}

#[test]
fn a_bank_that_cannot_be_had_gets_a_warning() {
    let assembly = build("<REGISTER_MAPPING>\n4-5 ~ a[3]\n</REGISTER_MAPPING>\nMOV a, 1;");
    assert_eq!(messages(&assembly, ""), ["`a` is R4: its line has no register left for it in bank 3"]);
}
