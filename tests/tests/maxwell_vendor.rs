//! Random words, decoded by opscope and by nvdisasm 12.9. `OPSCOPE_WORDS` sets how many for each target.

use opscope_tests::{corpus, disassemble, target, vendor_spelling};
use std::collections::BTreeSet;
use std::process::Command;

const NOP: u64 = 0x50b0_0000_0007_0f00;
/// Operand positions, which are pushed to their extremes because RZ and zero change the text.
const OPERANDS: [(u32, u32); 12] =
    [(0, 8), (8, 8), (20, 8), (28, 8), (39, 8), (20, 16), (20, 19), (20, 24), (20, 32), (28, 20), (0, 5), (39, 4)];

fn random_word(seeds: &[u64], random: &mut fastrand::Rng) -> u64 {
    let kept = [0, 12, 16, 16, 64, 64, 64, 64, 64, 64][random.usize(..10)];
    let noise = u64::MAX.unbounded_shr(kept);
    let mut word = random.choice(seeds).unwrap() & !noise | random.u64(..) & noise;
    for _ in 0..random.u8(..4) {
        word ^= 1 << random.u8(..64);
    }
    for _ in 0..random.u8(..3) {
        let (low, width) = random.choice(OPERANDS).unwrap();
        let ones = (1 << width) - 1;
        word = word & !(ones << low) | random.choice([0, ones, ones - 1, ones / 2 + 1]).unwrap() << low;
    }
    // nvdisasm gives no address for an all-zero word.
    word.max(1)
}

/// Bundles of instructions with their reuse bits.
fn bundles(words: &[(u64, u64)]) -> Vec<u8> {
    let bundle = |three: &[(u64, u64)]| {
        let control = three.iter().rev().fold(0, |control, (_, reuse)| control << 21 | reuse << 17 | 0x7f1);
        [control, three[0].0, three[1].0, three[2].0]
    };
    words.chunks(3).flat_map(bundle).flat_map(u64::to_le_bytes).collect()
}

/// The listing, or the indices of the words that nvdisasm refuses.
fn nvdisasm(arch: &str, words: &[(u64, u64)]) -> Result<Vec<String>, BTreeSet<usize>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bundles(words)).unwrap();
    let flags = ["-b", &arch.replace("sm_", "SM"), "-raw", "-novliw"];
    let output = Command::new("nvdisasm").args(flags).arg(file.path()).output().expect("nvdisasm is on PATH");
    if output.status.success() {
        let text = |line: &str| Some(vendor_spelling(line.split_once("*/")?.1.split_once(';')?.0));
        return Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(text).collect());
    }
    let index = |rest: &str| {
        let address = usize::from_str_radix(rest.split(|c: char| !c.is_ascii_hexdigit()).next()?, 16).ok()?;
        Some(address / 32 * 3 + address % 32 / 8 - 1)
    };
    Err(String::from_utf8_lossy(&output.stderr).split("at address 0x").skip(1).filter_map(index).collect())
}

fn vendor_texts(arch: &str, words: &[(u64, u64)]) -> Vec<Option<String>> {
    let (mut words, mut refused) = (words.to_vec(), BTreeSet::new());
    loop {
        match nvdisasm(arch, &words) {
            Ok(texts) => {
                let is_legal =
                    |index, text: &str| !refused.contains(&index) && !text.contains("INVALID") && !text.contains("???");
                return texts
                    .into_iter()
                    .enumerate()
                    .map(|(index, text)| is_legal(index, &text).then_some(text))
                    .collect();
            }
            Err(indices) => {
                assert!(!indices.is_subset(&refused), "nvdisasm fails without naming a word");
                indices.iter().for_each(|&index| words[index] = (NOP, 0));
                refused.extend(indices);
            }
        }
    }
}

fn our_texts(arch: &str, words: &[(u64, u64)]) -> Vec<Option<String>> {
    let source = disassemble(target(arch), &bundles(words));
    let lines = source.lines().filter_map(|line| line.strip_suffix(';')?.split_once(' '));
    lines.map(|(_, text)| (!text.starts_with(".inst")).then(|| vendor_spelling(text))).collect()
}

/// opscope gives a label where nvdisasm gives an address.
fn agree(ours: &Option<String>, theirs: &Option<String>) -> bool {
    match (ours.as_ref().and_then(|text| text.split_once(" .L")), theirs) {
        (Some((before, _)), Some(theirs)) => theirs.rsplit_once(' ').is_some_and(|(start, _)| start == before),
        _ => ours == theirs,
    }
}

#[test]
#[ignore = "needs nvdisasm"]
fn random_words_decode_as_nvdisasm_decodes_them() {
    let count =
        std::env::var("OPSCOPE_WORDS").map_or(30_000, |count| count.parse::<usize>().unwrap()).next_multiple_of(3);
    let vectors =
        corpus().into_iter().filter(|(target, _)| target.info().family == "maxwell").flat_map(|(_, vectors)| vectors);
    let seeds: Vec<u64> = vectors.map(|vector| u64::from_le_bytes(vector.bytes.try_into().unwrap())).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut differences = Vec::new();
    for arch in ["sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62"] {
        let words: Vec<_> = (0..count)
            .map(|_| (random_word(&seeds, &mut random), random.choice([0, 0, 0, 1, 2, 4, 5, 6]).unwrap()))
            .collect();
        let (ours, theirs) = (our_texts(arch, &words), vendor_texts(arch, &words));
        assert_eq!((ours.len(), theirs.len()), (count, count));
        println!("{arch}: {} of {count} words are instructions", theirs.iter().flatten().count());
        for (((word, reuse), ours), theirs) in words.iter().zip(ours).zip(theirs) {
            if !agree(&ours, &theirs) {
                differences.push(format!("{arch} {word:016x} reuse {reuse}: {ours:?}, but nvdisasm has {theirs:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}
