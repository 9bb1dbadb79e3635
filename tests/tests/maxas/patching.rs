use crate::{cubins, maxas, messages, sample};
use opscope::{AssembleOptions, Assembly, Target, inspect};
use opscope_tests::flip_bits;
use std::process::Command;

fn patch(target: Target, cubin: &[u8], kernel: Option<&str>, source: &str) -> Assembly {
    let mut options = AssembleOptions::default();
    (options.into, options.kernel) = (Some(cubin), kernel);
    target.assemble(source, &options)
}

#[track_caller]
fn patched(target: Target, cubin: &[u8], kernel: Option<&str>, source: &str) -> Vec<u8> {
    let assembly = patch(target, cubin, kernel, source);
    assembly.container.unwrap_or_else(|| panic!("{:#?}", assembly.diagnostics))
}

fn source_of(target: Target, cubin: &[u8]) -> String {
    target.disassemble(cubin, &Default::default()).unwrap().source
}

/// The source with a NOP after every few lines.
fn stretched(source: &str) -> String {
    let stretch = |(index, line): (usize, &str)| {
        let has_room = index % 4 == 0 && line.ends_with(';') && &line[9..10] != "0" && !line.contains("BRA");
        format!("{line}\n{}", if has_room { "--:-:-:-:1 NOP;\n" } else { "" })
    };
    source.lines().enumerate().map(stretch).collect()
}

#[test]
fn a_kernel_goes_back_as_it_was_even_after_it_grew() {
    for (target, cubin) in cubins() {
        for target in [target, target.with_dialect("maxas").unwrap()] {
            let source = source_of(target, &cubin);
            assert!(patched(target, &cubin, None, &source) == cubin, "{source}");
            let grown = patched(target, &cubin, None, &stretched(&source));
            assert!(grown.len() > cubin.len() && patched(target, &grown, None, &source) == cubin, "{source}");
        }
    }
}

#[test]
fn counts_and_symbols_follow_the_code() {
    let source = "LDS.128 R40, [RZ];\nBAR.SYNC 3;\nNOP;\nCAL f;\nEXIT;\nf: RET;";
    let info = inspect(&patched(maxas("sm_52"), &sample("divide_float.sm_52.cubin"), None, source)).unwrap();
    let amounts: Vec<u64> = info.kernels[0].resources.iter().take(2).map(|resource| resource.amount).collect();
    assert_eq!((info.kernels[0].size, amounts), (128, vec![44, 4]));
    assert_eq!(info.symbols.iter().find(|symbol| symbol.name.ends_with("slowpath")).unwrap().value, 0x38);
}

#[test]
fn a_jump_table_follows_its_labels() {
    let (target, cubin) = (maxas("sm_52"), sample("jump_table.sm_52.cubin"));
    let source = source_of(target, &cubin).replacen("--:-:-:-:6 MOV", &format!("{}MOV", "NOP;\n".repeat(3)), 1);
    let moved = patched(target, &cubin, None, &source);
    let table: Vec<u8> = [0x190_u32, 0xe0, 0xf8, 0x110, 0x120, 0x150].iter().flat_map(|it| it.to_le_bytes()).collect();
    // Once in the constant bank, and once in the attribute.
    assert_eq!(moved.windows(table.len()).filter(|window| *window == table).count(), 2);
    assert!(source_of(target, &moved).contains("BRX R5 -0xe0"));
    let unlabelled = patch(target, &cubin, None, &source.replace("CASE2_jump_table:", ""));
    assert!(unlabelled.container.is_none() && messages(&unlabelled, "the jump table").len() == 1);
}

#[test]
fn what_cannot_be_patched_is_refused() {
    let (several, single) = (cubins().pop().unwrap().1, sample("jump_table.sm_52.cubin"));
    for (cubin, kernel, source, cause) in [
        (&several[..], None, "EXIT;", "`--kernel` is needed"),
        (&several, Some("revers"), "EXIT;", "no kernel `revers`"),
        (&several, None, "# Kernel: other\nEXIT;", "no kernel `other`"),
        (&several, Some("reverse"), "", "no code"),
        (&several, Some("reverse"), "EXIT;\n.nofill", "whole bundles"),
        (&single, None, "DP4A R0, R1, R2, R3;", "does not have `IDP"),
        (&single[..200], None, "EXIT;", "damaged"),
        (b"text", None, "EXIT;", "not an ELF cubin"),
    ] {
        let assembly = patch(maxas("sm_61"), cubin, kernel, source);
        assert!(assembly.container.is_none() && messages(&assembly, "").concat().contains(cause), "{assembly:?}");
    }
}

#[test]
fn a_damaged_cubin_is_refused_or_patched() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(8), 0);
    let (target, cubin) = (maxas("sm_52"), sample("jump_table.sm_52.cubin"));
    let source = stretched(&source_of(target, &cubin));
    for _ in 0..500 {
        let mut damaged = cubin.clone();
        flip_bits(&mut damaged, 30, &mut random);
        let assembly = patch(target, &damaged, None, &source);
        assert_eq!(assembly.container.is_none(), assembly.has_errors());
        refused += usize::from(assembly.has_errors());
        drop(target.disassemble(&damaged, &Default::default()));
    }
    assert!((50..450).contains(&refused));
}

/// What nvdisasm prints, which must be nothing on standard error.
fn nvdisasm(cubin: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, cubin).unwrap();
    let output = Command::new("nvdisasm").arg("-novliw").arg(file.path()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs nvdisasm"]
fn nvdisasm_finds_the_same_branches_and_functions_in_a_kernel_that_grew() {
    let outline = |cubin: &[u8]| {
        let listing = nvdisasm(cubin);
        let code = listing[listing.find(".section\t.text").unwrap()..].lines();
        let lines = code.map(|line| line.rsplit("*/").next().unwrap().trim().to_owned());
        let lines = lines.filter(|line| !line.starts_with("NOP"));
        lines
            .map(|line| if line.starts_with("BRX") { line[line.find('(').unwrap()..].to_owned() } else { line })
            .collect::<Vec<_>>()
    };
    for (target, cubin) in cubins() {
        let target = target.with_dialect("maxas").unwrap();
        assert_eq!(outline(&patched(target, &cubin, None, &stretched(&source_of(target, &cubin)))), outline(&cubin));
        let kernel = inspect(&cubin).unwrap().kernels.remove(0).name;
        assert!(nvdisasm(&patched(target, &cubin, Some(&kernel), "MOV R77, 1;\nEXIT;")).contains("SHI_REGISTERS=78"));
    }
}
