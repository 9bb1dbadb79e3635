//! The listings that cuobjdump and nvdisasm print.

use crate::level::Sm;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_family::Operands;
use opscope_model::Diagnostic;
use opscope_source::{Kernel, Module, Section};
use std::cell::RefCell;

/// Directives that describe the cubin that a listing came from. They do not change the code.
pub const DESCRIPTIVE_DIRECTIVES: [&str; 12] = [
    ".headerflags",
    ".elftype",
    ".sectioninfo",
    ".sectionflags",
    ".sectionentsize",
    ".global",
    ".globl",
    ".weak",
    ".local",
    ".type",
    ".size",
    ".other",
];

/// The keys of cuobjdump's header for each file in an executable.
const HEADER_KEYS: [&str; 9] = [
    "arch",
    "code version",
    "producer",
    "host",
    "compile_size",
    "identifier",
    "ptxasOptions",
    "has debug info",
    "compressed",
];

/// A line of cuobjdump's that is neither an instruction nor a directive.
pub enum Heading<'a> {
    Target(&'a str),
    Function(&'a str),
    Other,
}

pub fn heading(line: &str) -> Option<Heading<'_>> {
    if let Some(target) = line.strip_prefix("code for ") {
        return Some(Heading::Target(target.trim()));
    }
    if let Some(name) =
        line.strip_prefix("Function").and_then(|rest| rest.strip_prefix(' ')?.trim_start().strip_prefix(':'))
    {
        return Some(Heading::Function(name.trim()));
    }
    let is_rule = line.len() >= 4 && ['.', '='].iter().any(|&mark| line.chars().all(|c| c == mark));
    let has_key = |key: &&str| line.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with(" ="));
    (is_rule || line.starts_with("Fatbin ") || line.starts_with("member ") || HEADER_KEYS.iter().any(has_key))
        .then_some(Heading::Other)
}

/// The targets that a text names, in order.
pub fn named_targets(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let directive =
            |name: &str| line.split_at_checked(name.len()).filter(|(head, _)| head.eq_ignore_ascii_case(name));
        let word = |text: &str| {
            Some(Cursor { text: text.trim_start(), at: 0 }.word().to_owned()).filter(|word| !word.is_empty())
        };
        if let Some((_, rest)) = directive(".target").or(directive("code for ")) {
            return word(rest);
        }
        Some(format!("sm_{}", word(directive(".headerflags")?.1.split_once("EF_CUDA_SM")?.1)?))
    })
}

/// Whether the listing has code for `sm` and for other targets too, so that the others are to be passed over.
pub fn has_choice_of_targets(text: &str, sm: Sm) -> bool {
    text.contains("code for ") && named_targets(text).any(|target| target == sm.name())
}

fn comment_digits(comment: &str) -> Option<&str> {
    Some(comment.strip_prefix("/*")?.strip_suffix("*/")?.trim())
}

/// The address in `/*0008*/`.
pub fn address_comment(comment: &str) -> Option<u64> {
    let digits = comment.strip_prefix("/*")?.strip_suffix("*/").filter(|digits| digits.len() >= 4)?;
    u64::from_str_radix(digits, 16).ok().filter(|address| address % 8 == 0)
}

/// The word in `/* 0x4c98078000870001 */`.
pub fn word_comment(comment: &str) -> Option<u64> {
    let digits = comment_digits(comment).filter(|digits| digits.len() == 18)?;
    u64::from_str_radix(digits.strip_prefix("0x").or(digits.strip_prefix("0X"))?, 16).ok()
}

/// The code in a listing's hex comments.
pub fn read_hex(sm: Sm, text: &str) -> Option<Result<Module, Diagnostic>> {
    let mut module = Module { format: "listing", ..Module::default() };
    let (has_choice, mut is_wanted) = (has_choice_of_targets(text, sm), true);
    let (mut name, mut has_words) = (None, false);
    for line in text.lines().map(str::trim) {
        let section =
            line.strip_prefix(".section").and_then(|rest| rest.trim_start().strip_prefix(".text.")?.split(',').next());
        match heading(line).or(section.map(Heading::Function)) {
            Some(Heading::Target(target)) => is_wanted = !has_choice || target == sm.name(),
            Some(Heading::Function(function)) => name = Some(function),
            _ => {}
        }
        let Some(word) = line.rfind("/*").and_then(|at| word_comment(&line[at..])) else { continue };
        has_words = true;
        if is_wanted {
            if name.is_some() || module.sections.is_empty() {
                let kernel =
                    |name: &str| Kernel { name: name.to_owned(), section: module.sections.len(), ..Kernel::default() };
                module.kernels.extend(name.take().map(kernel));
                module.sections.push(Section { is_code: true, ..Section::default() });
            }
            module.sections.last_mut()?.bytes.extend(word.to_le_bytes());
        }
    }
    for kernel in &mut module.kernels {
        kernel.range = 0..module.sections[kernel.section].bytes.len();
    }
    let is_headless = !module.kernels.is_empty() && module.kernels.len() < module.sections.len();
    let error = || Diagnostic::error("the listing has code before its first function, so it is cut off at the top");
    has_words.then(|| if is_headless { Err(error()) } else { Ok(module) })
}

/// Operands as nvdisasm writes them: `` `(.L_x_0) `` for a label, and `32@lo(name)` for what the loader fills in.
pub struct ListingOperands<'a> {
    pub plain: Operands<'a>,
    /// The last operand that was taken for a relocation.
    pub relocated: RefCell<Option<String>>,
    pub wants_tokens: bool,
}

impl Scope for ListingOperands<'_> {
    fn wants_tokens(&self) -> bool {
        self.wants_tokens
    }

    fn address(&self) -> u64 {
        self.plain.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        refuse_constant(cursor)?;
        let may_open = matches!(cursor.rest().trim_ascii_start().as_bytes(), [b'`', ..] | [b'3', b'2', ..]);
        if !may_open || !["`(", "32@lo(", "32@hi("].iter().any(|opening| cursor.eat(opening)) {
            return self.plain.integer(cursor);
        }
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        };
        let length = cursor.rest().find(closes).ok_or_else(|| Miss::unfit("this `(` is not closed"))?;
        self.relocated.replace(Some(cursor.rest()[..length].trim().to_owned()));
        cursor.at += length + 1;
        Ok(0)
    }

    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        refuse_constant(cursor)?;
        cursor.eat("`");
        self.plain.local(self.plain.place(cursor)?)
    }
}

/// Looking up the `c` of `c[0x0][0x20]` as a symbol would make its line seem to depend on more than its text.
fn refuse_constant(cursor: &Cursor) -> Result<(), Miss> {
    if cursor.rest().trim_start_matches(['-', '~', ' ']).starts_with("c[") { Err(Miss::Absent) } else { Ok(()) }
}
