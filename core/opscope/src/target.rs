use crate::families;
use opscope_family::{Family, Mode};
use opscope_model::wording::{did_you_mean, list, quoted};
use opscope_model::{Diagnostic, ELF_MAGIC, TargetInfo, UNKNOWN_ELF, build};
use std::fmt;

/// A GPU to assemble for, and the assembler language to use.
#[derive(Clone, Copy)]
pub struct Target {
    pub(crate) family: &'static dyn Family,
    pub(crate) mode: Mode,
}

/// Every ISA level in this build.
pub fn targets() -> Vec<TargetInfo> {
    let levels = |&family: &&'static dyn Family| {
        (0..family.levels().len()).map(move |level| Target { family, mode: Mode { level, ..Mode::default() } }.info())
    };
    families().iter().flat_map(levels).collect()
}

impl Target {
    /// Finds a target by its level, chip or product: `sm_52`, `gm107` or `GTX 980`.
    pub fn new(name: &str) -> Result<Target, Diagnostic> {
        let key = name.to_ascii_lowercase().replace(' ', "");
        let found =
            families().iter().find_map(|&family| Some(family.find_target(&key)?.map(|mode| Target { family, mode })));
        found.unwrap_or_else(|| {
            let levels = || families().iter().flat_map(|family| family.levels());
            let aliases = levels().flat_map(|level| level.aliases.iter().copied());
            let known =
                format!("the targets are {}", list(&levels().map(|level| level.name).collect::<Vec<_>>(), "and"));
            // A level one digit away is another GPU, not a slip.
            let suggestion = did_you_mean(&key, aliases.filter(|alias| !alias.contains(|c: char| c.is_ascii_digit())));
            Err(Diagnostic::error(format!("{} is not a supported target", quoted(name)))
                .with_notes(suggestion)
                .with_notes([known]))
        })
    }

    /// The target that a container names, or that source or a listing names in UTF-8 text.
    pub fn named_in(input: &[u8]) -> Result<Option<Target>, Diagnostic> {
        let names: Vec<String> = match (crate::disassemble::open(input)?, str::from_utf8(input)) {
            (Some((_, module)), _) => module.target.into_iter().collect(),
            (None, _) if input.starts_with(ELF_MAGIC) => return Err(Diagnostic::error(UNKNOWN_ELF)),
            (None, Ok(text)) => families().iter().flat_map(|family| family.named_targets(text)).collect(),
            (None, Err(_)) => Vec::new(),
        };
        // The first that is supported, or else the error for the first.
        names.iter().map(|name| Target::new(name)).min_by_key(Result::is_err).transpose()
    }

    /// The same target with another of its [`TargetInfo::dialects`].
    pub fn with_dialect(self, name: &str) -> Result<Target, Diagnostic> {
        let dialects = self.family.dialects();
        let dialect = dialects.iter().position(|each| each.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Diagnostic::error(format!(
                "{} has no dialect {}: it has {}",
                self.name(),
                quoted(name),
                list(dialects, "and")
            ))
        })?;
        Ok(Target { mode: Mode { dialect, ..self.mode }, ..self })
    }

    /// A name that [`Target::new`] finds this target by.
    pub fn name(&self) -> String {
        self.family.target_name(self.mode)
    }

    /// The assembler language in use.
    pub fn dialect(&self) -> &'static str {
        self.family.dialects()[self.mode.dialect]
    }

    /// The target's ISA level.
    pub fn info(&self) -> TargetInfo {
        let level = &self.family.levels()[self.mode.level];
        let owned = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect();
        build!(TargetInfo {
            name: level.name.to_owned(),
            family: self.family.name().to_owned(),
            title: level.title.to_owned(),
            aliases: owned(level.aliases),
            dialects: owned(self.family.dialects()),
            formats: owned(&[&["raw"], self.family.formats()].concat()),
            can_compact: self.family.can_compact(),
            word_size: self.family.word_size(),
        })
    }

    pub(crate) fn is_of(&self, family: &dyn Family) -> bool {
        self.family.name() == family.name()
    }

    /// A warning if the input names targets, and this level is not among them.
    pub(crate) fn disagreement(&self, named: &[String]) -> Option<Diagnostic> {
        let is_same = |other: Target| other.is_of(self.family) && other.mode.level == self.mode.level;
        let first = named.first().filter(|_| !named.iter().any(|name| Target::new(name).is_ok_and(is_same)))?;
        Some(Diagnostic::warning(format!("the input is for {}, but is read as {}", quoted(first), self.name())))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Target({}, {})", self.name(), self.dialect())
    }
}

/// The target with the dialect that the source shows signs of, if that is not its own.
pub fn in_apparent_dialect(target: Target, source: &str) -> Option<Target> {
    target.with_dialect(target.family.dialect_of(source).filter(|name| *name != target.dialect())?).ok()
}
