//! What is said of a file, whole or damaged.

use crate::{assemble_as, file, samples, source_for, target_of};
use opscope::{DisassembleOptions, inspect};

const TWO_KERNELS: &str = ".gpu hawaii
.driver_version 200406
.kernel first
    .config
        .dims x
    .text
        s_endpgm
.kernel second
    .config
        .dims xy
        .localsize 512
        .scratchbuffer 32
        .arg values, float4*, global, restrict
    .text
        v_mov_b32 v20, 0
        s_endpgm
";

fn in_both_formats() -> [Vec<u8>; 2] {
    [".amd", ".amdcl2"].map(|format| file(&format!("{format}\n{TWO_KERNELS}")))
}

#[test]
fn info_gives_the_chip_and_each_kernels_needs() {
    for (bytes, format) in in_both_formats().into_iter().zip(["amd", "amdcl2"]) {
        let info = inspect(&bytes).unwrap();
        assert_eq!((&*info.format, &*info.target), (format, "hawaii"));
        let kernels: Vec<_> = info.kernels.iter().map(|kernel| (&*kernel.name, kernel.size)).collect();
        assert_eq!(kernels, [("first", 4), ("second", 8)]);
        let amount = |name: &str| info.kernels[1].resources.iter().find(|each| each.name == name).unwrap().amount;
        assert_eq!(
            ["vector registers", "bytes of shared memory", "bytes of private memory"].map(amount),
            [21, 512, 32]
        );
    }
}

#[test]
fn of_two_chips_that_give_one_file_the_one_that_clrxdisasm_names_is_taken() {
    let fiji = format!(".amdcl2\n{}", TWO_KERNELS.replace("hawaii", "fiji"));
    assert!(file(&fiji) == file(&fiji.replace("fiji", "baffin").replace("200406", "211700")));
    assert_eq!(inspect(&file(&fiji)).unwrap().target, "fiji");
}

#[test]
fn a_disassembly_has_the_settings_that_were_written_and_no_others() {
    for bytes in in_both_formats() {
        let source = source_for(target_of(&bytes), &bytes);
        let second = source.lines().map(str::trim).skip_while(|line| *line != ".kernel second");
        let settings: Vec<&str> =
            second.skip(2).take_while(|line| *line != ".text").filter(|line| !line.contains("gprsnum")).collect();
        assert_eq!(
            settings,
            [".dims xy", ".localsize 512", ".scratchbuffer 32", ".arg values, float4*, global, restrict"]
        );
    }
}

#[test]
fn one_kernel_can_be_disassembled_alone() {
    for bytes in in_both_formats() {
        let mut options = DisassembleOptions::default();
        options.kernel = Some("second");
        let source = target_of(&bytes).disassemble(&bytes, &options).unwrap().source;
        assert_eq!(assemble_as(&source, None).code, [0x80, 2, 0x28, 0x7e, 0, 0, 0x81, 0xbf]);
    }
}

#[test]
fn names_that_cannot_be_spelled_come_back_as_strings() {
    for format in [".amd", ".amdcl2"] {
        let source = TWO_KERNELS.replace("first", "\"a b\\n.abort\"") + ".section \".note.GNU-stack\"\n";
        assert!(
            source_for(target_of(source.as_bytes()), &file(&format!("{format}\n{source}")))
                .contains(".kernel \"a b\\n.abort\"")
        );
    }
}

#[test]
fn a_file_that_no_source_gives_is_disassembled_with_a_warning() {
    for mut bytes in in_both_formats() {
        // Padding in ELF's identification.
        bytes[12] = 1;
        let disassembly = target_of(&bytes).disassemble(&bytes, &DisassembleOptions::default()).unwrap();
        assert!(disassembly.diagnostics[0].message.contains("differs from this one at byte 0xc"));
        assert_eq!(disassembly.source.matches(".config").count(), 2);
    }
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    for bytes in in_both_formats() {
        for size in (20..bytes.len()).step_by(97) {
            let message = inspect(&bytes[..size]).unwrap_err().message;
            assert!(message.contains("but there are only"), "{message}");
        }
    }
}

/// Either a refusal, or a source for the same file, or a warning that it is not.
#[test]
fn a_damaged_file_is_never_misread_in_silence() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(7), [0; 3]);
    for (source, whole) in samples() {
        let filled: Vec<usize> = (0..whole.len() - 4).filter(|at| whole[*at] != 0).collect();
        for _ in 0..80 {
            let (mut bytes, at) = (whole.clone(), filled[random.usize(..filled.len())]);
            match random.u8(..3) {
                0 => bytes[at] ^= 1 << random.u8(..8),
                1 => bytes[at] = random.u8(..),
                _ => bytes[at..at + 4].fill(0xff),
            }
            if inspect(&bytes).map_or(true, |info| info.format == "hsaco") {
                outcomes[0] += 1;
                continue;
            }
            let target = target_of(source.as_bytes());
            let disassembly = target.disassemble(&bytes, &DisassembleOptions::default()).unwrap();
            let is_silent = disassembly.diagnostics.is_empty();
            assert!(!is_silent || file(&disassembly.source) == bytes, "{}", disassembly.source);
            outcomes[1 + usize::from(is_silent)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn a_code_object_from_a_linker_is_not_taken_for_one_from_clrxasm() {
    let source = std::fs::read_to_string(opscope_tests::repository().join("static/examples/gcn/saxpy.s")).unwrap();
    let mut options = opscope::AssembleOptions::default();
    options.format = Some("hsaco");
    let mut bytes =
        target_of(source.as_bytes()).with_dialect("llvm").unwrap().assemble(&source, &options).container.unwrap();
    // Code object 3, which clrxasm writes too.
    bytes[8] = 1;
    assert_eq!(inspect(&bytes).unwrap().format, "hsaco");
}
