use crate::{cubins, messages};
use opscope::Target;
use opscope_tests::target;

fn warnings(target: Target, source: &str, start: &str) -> Vec<String> {
    let assembly = target.assemble(source, &Default::default());
    assert!(!assembly.has_errors(), "{:#?}", assembly.diagnostics);
    messages(&assembly, start)
}

#[test]
fn the_compiler_leaves_no_hazard_and_planted_ones_are_caught() {
    // For a wait that is taken out, and for a stall of 6 or more that is cut to 1: how many, and how many are caught.
    let mut planted = [[0; 2]; 2];
    for (index, (target, cubin)) in cubins().into_iter().enumerate() {
        let target = target.with_dialect(["nvidia", "maxas"][index % 2]).unwrap();
        let source = target.disassemble(&cubin, &Default::default()).unwrap().source;
        assert_eq!(warnings(target, &source, "hazard"), [""; 0]);
        for line in source.lines().filter(|line| line.ends_with(';')) {
            let at = line.as_ptr() as usize - source.as_ptr() as usize;
            let has_wait = !line.starts_with("--");
            for (kind, applies, range, text) in
                [(0, has_wait, at..at + 2, "--"), (1, &line[9..10] == "6", at + 9..at + 10, "1")]
            {
                if applies {
                    let mut changed = source.clone();
                    changed.replace_range(range, text);
                    planted[kind][0] += 1;
                    planted[kind][1] += usize::from(!warnings(target, &changed, "hazard").is_empty());
                }
            }
        }
    }
    // The compiler also waits and stalls where no value needs it.
    assert!(planted.iter().all(|[count, caught]| *count > 50 && caught * 4 > count * 3), "{planted:?}");
}

#[test]
fn each_rule_holds() {
    for (source, expected) in [
        ("--:-:-:-:5 MOV R0, 1; IADD R1, R0, 1", "R0 from the MOV on line 1 is read after 5 cycles, and needs 6"),
        ("--:-:-:-:6 MOV R0, 1; IADD R1, R0, 1", ""),
        ("--:-:-:-:2 MOV R1, 1; LDG.E R4, [R0]", ""),
        ("--:-:-:-:1 MOV R1, 1; LDG.E R4, [R0]", "R1 from the MOV on line 1 is read after 1 cycle, and needs 2"),
        ("--:-:-:-:c ISETP.LT.AND P0, PT, R0, R1, PT; @P0 EXIT", "after 12 cycles, and needs 13"),
        ("--:-:-:-:1 IADD R0.CC, R1, R2; IADD.X R3, R4, R5", "the condition code from the IADD"),
        ("--:-:-:-:1 HADD2.MRG_H0 R0, R1, R2; HADD2.MRG_H1 R0, R1, R2", "R0 from the HADD2"),
        (
            "--:-:1:-:1 LDS R0, [R1]; 01:-:-:-:1 MOV R2, R0",
            "barrier 1 from the LDS on line 1 is waited on after 1 cycle",
        ),
        ("--:-:2:-:2 LDS.128 R4, [R1]; 01:-:-:-:1 MOV R2, R7", "R7 is used without waiting on barrier 2"),
        ("--:-:2:-:2 DADD R4, R0, R2; MOV R5, 1", "R5 is overwritten without waiting on barrier 2"),
        ("--:3:-:-:2 STG.E [R0], R2; MOV R1, 1", "the STG on line 1 may have yet to read it"),
        ("S2R R0, SR_TID.X; S2R R1, SR_TID.Y; MOV R2, R0; MOV R3, R1", "R0 is used without waiting on a barrier"),
        ("--:-:1:-:2 STS [R0], R2", "STS has no result"),
        // A unit works in order.
        ("LDS R0, [R4]; --:-:1:-:2 LDS R1, [R5]; 01:-:-:-:1 MOV R2, R0", ""),
        ("LDG R0, [R4]; --:-:1:-:2 LDS R1, [R5]; 01:-:-:-:1 MOV R2, R0", "R0 is used"),
        ("--:-:1:-:2 LDG R0, [R4]; --:-:1:-:2 LDG R1, [R5]; DEPBAR.LE SB0, 1; MOV R2, R0", ""),
        ("--:-:1:-:2 LDG R0, [R4]; --:-:1:-:2 LDG R1, [R5]; DEPBAR.LE SB0, 1; MOV R2, R1", "R1 is used"),
        // Guards and paths.
        ("--:-:1:-:2 @P0 LDG R0, [R4]; @!P0 MOV R0, RZ", ""),
        ("--:-:1:-:2 @P0 LDG R0, [R4]; PSETP.AND.AND P0, PT, P1, PT, PT; @!P0 MOV R0, RZ", "R0 is overwritten"),
        ("top: MOV R2, R0; --:-:1:-:2 LDS R0, [R4]; @P0 BRA top", "R0 is used"),
        ("top: 01:-:-:-:1 MOV R2, R0; --:-:1:-:2 @P0 LDS R0, [R4]; @P0 BRA top; MOV R0, 1", ""),
        ("--:-:1:-:2 LDS R0, [R4]; @P0 BRA on; 01:-:-:-:1 NOP; on: MOV R2, R0", "R0 is used"),
        ("SSY on; --:-:1:-:2 LDS R0, [R4]; SYNC; EXIT; on: MOV R2, R0", "R0 is used"),
        ("CAL f; MOV R2, R0; EXIT; f: --:-:1:-:2 LDS R0, [R4]; RET", "R0 is used"),
        ("CAL f; MOV R2, R0; --:-:1:-:2 LDS R0, [R4]; CAL f; EXIT; f: RET", ""),
    ] {
        for dialect in ["nvidia", "maxas"] {
            let found = warnings(target("sm_61").with_dialect(dialect).unwrap(), source, "hazard");
            let is_right = found.len() == usize::from(!expected.is_empty()) && found.concat().contains(expected);
            assert!(is_right, "{source}: {found:?}");
        }
    }
}

#[test]
fn a_bank_conflict_is_reported_unless_a_cache_hides_it() {
    let conflicts = |source: &str| warnings(target("sm_52"), source, "bank conflict");
    let pair = "--:-:-:-:1 FMUL R0, R4.reuse, R5;\n--:-:-:-:1 FFMA R1, R4, R8, R9;";
    assert_eq!(conflicts(pair), [""; 0]);
    assert_eq!(conflicts(&pair.replace(".reuse", "")), ["bank conflict: R4 and R8 are in register bank 0"]);
    assert_eq!(conflicts("--:-:-:-:1 FMUL R0, R4, R4;"), [""; 0]);
}
