//! The names that a program's parts are printed under.

use crate::ir::Program;
use std::collections::BTreeMap;

/// Valid names that differ from each other, each with its sigil.
pub struct Names {
    pub buffers: Vec<String>,
    pub registers: Vec<String>,
    pub flags: Vec<String>,
    pub blocks: Vec<String>,
}

impl Names {
    pub fn of(program: &Program) -> Names {
        let mut kinds = [
            ("@buffer", Vec::from_iter(program.buffers.iter().map(|each| each.name.clone()))),
            ("%f", Vec::from_iter(program.flags.iter().map(|each| each.name.clone()))),
            ("%v", Vec::from_iter(program.registers.iter().map(|each| each.name.clone()))),
            (".b", Vec::from_iter(program.blocks.iter().map(|each| each.name.clone()))),
        ];
        // By name, how many have asked for it. All are entered first, so that no made-up name takes a given one.
        let mut claims: BTreeMap<String, usize> = BTreeMap::new();
        for (unnamed, names) in &mut kinds {
            for (index, name) in names.iter_mut().enumerate() {
                *name = if is_valid(name) { [&unnamed[..1], name].concat() } else { format!("{unnamed}{index}") };
                claims.insert(name.clone(), 0);
            }
        }
        for name in kinds.iter_mut().flat_map(|(_, names)| names) {
            let (asked, mut count) = (name.clone(), claims[name] + 1);
            while count > 1 && claims.contains_key(name) {
                *name = format!("{asked}_{count}");
                count += usize::from(claims.contains_key(name));
            }
            claims.insert(asked, count);
        }
        let [buffers, flags, registers, blocks] = kinds.map(|(_, names)| names);
        Names { buffers, registers, flags, blocks }
    }
}

fn is_valid(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
