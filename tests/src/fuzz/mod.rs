//! What `./dev fuzz` checks of any input. The tests run the same checks on the seeds, and on what fuzzing has found.
//!
//! An input's first byte picks a target and options, and the rest is the text or the bytes.

mod checks;
mod seeds;

use crate::{repository, target};
use opscope::Target;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Dialect,
    Decoder,
    Hex,
    Containers,
    Links,
    Flint,
    Kernels,
}

/// A parser, with the targets that it serves.
pub struct Subject {
    pub name: String,
    kind: Kind,
    targets: Vec<Target>,
}

impl Subject {
    /// One for each dialect, one for each family's decoder, and one for each other parser.
    pub fn all() -> Vec<Subject> {
        let mut subjects: Vec<Subject> = Vec::new();
        let mut add = |name: &str, kind, target| match subjects.iter_mut().find(|subject| subject.name == name) {
            Some(subject) => subject.targets.push(target),
            None => subjects.push(Subject { name: name.to_owned(), kind, targets: vec![target] }),
        };
        for level in opscope::targets() {
            for dialect in &level.dialects {
                let target = target(&level.name).with_dialect(dialect).unwrap();
                add(dialect, Kind::Dialect, target);
                add(&level.family, Kind::Decoder, target);
                add("containers", Kind::Containers, target);
            }
            for (name, kind) in
                [("hex", Kind::Hex), ("links", Kind::Links), ("flint", Kind::Flint), ("kernels", Kind::Kernels)]
            {
                add(name, kind, target(&level.name));
            }
        }
        subjects
    }

    pub fn named(name: &str) -> Subject {
        let names = Vec::from_iter(Subject::all().into_iter().map(|subject| subject.name));
        Subject::all()
            .into_iter()
            .find(|subject| subject.name == name)
            .unwrap_or_else(|| panic!("the targets are {names:?}"))
    }

    /// Panics if the input breaks an invariant.
    pub fn check(&self, input: &[u8]) {
        let Some((&choice, bytes)) = input.split_first() else { return };
        let (target, options) = (self.targets[usize::from(choice % 32) % self.targets.len()], choice / 32);
        let text = String::from_utf8_lossy(bytes);
        match self.kind {
            Kind::Dialect => checks::source(target, &text, options),
            Kind::Decoder => checks::code(target, bytes),
            Kind::Hex => checks::hex(target, &text, options),
            Kind::Containers => checks::container(target, bytes),
            Kind::Links => checks::link(target, bytes, options),
            Kind::Flint => checks::kernel(opscope::KernelLanguage::Flint, &text, options),
            Kind::Kernels => checks::kernel(opscope::KernelLanguage::Python, &text, options),
        }
    }

    /// Fills `fuzz/corpus/NAME` with inputs to start from, unless it has them.
    pub fn write_seeds(&self) {
        let folder = repository().join("fuzz/corpus").join(&self.name);
        if folder.join("seed-0").exists() {
            return;
        }
        std::fs::create_dir_all(&folder).unwrap();
        for (index, seed) in self.seeds().iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
        }
    }
}
