//! The listings that llvm-objdump, `llvm-mc -show-encoding` and Mesa print.

use crate::instruction::Bytes;
use opscope_model::playground::Style;
use opscope_model::{Diagnostic, hex_words, limits};
use opscope_source::{Assembler, Kernel, Module, Problem, Statement};

/// A line of llvm-objdump's that is not an instruction.
enum Heading<'a> {
    /// `0000000000001a00 <name>:`, in which the address may be missing.
    Symbol(Option<u64>, &'a str),
    /// `...`, for a run of zeros.
    Zeros,
    Other,
}

fn heading(line: &str) -> Option<Heading<'_>> {
    if let Some((address, name)) = line.strip_suffix(">:").and_then(|line| line.split_once('<')) {
        let parsed = u64::from_str_radix(address.trim(), 16).ok();
        return (parsed.is_some() || address.is_empty()).then_some(Heading::Symbol(parsed, name));
    }
    let is_other = line.starts_with("Disassembly of section ") || line.ends_with("file format elf64-amdgpu");
    if line == "..." { Some(Heading::Zeros) } else { is_other.then_some(Heading::Other) }
}

/// The address, if there is one, and the bytes in a comment that follows an instruction.
fn hex_of(comment: &str) -> Option<(Option<u64>, Vec<u8>)> {
    let comment = comment.trim_start_matches([';', '/']).trim();
    if let Some(list) = comment.strip_prefix("encoding: [") {
        // `A` stands for a byte that the linker fills in.
        let byte =
            |text: &str| if text == "A" { Some(0) } else { u8::from_str_radix(text.strip_prefix("0x")?, 16).ok() };
        return Some((None, list.split_once(']')?.0.split(',').map(|text| byte(text.trim())).collect::<Option<_>>()?));
    }
    let (address, words) = match comment
        .split_once(':')
        .and_then(|(address, words)| Some((u64::from_str_radix(address, 16).ok()?, words)))
    {
        Some((address, words)) => (Some(address), words),
        None => (None, comment),
    };
    let word = |text: &str| u32::from_str_radix(text, 16).ok().filter(|_| text.len() == 8).map(u32::to_le_bytes);
    let words = words.split(['<', ';', '/']).next()?.split_whitespace().map(word).collect::<Option<Vec<_>>>()?;
    (!words.is_empty()).then(|| (address, words.concat()))
}

fn is_instruction(text: &str) -> bool {
    let prefixes = ["s_", "v_", "ds_", "buffer_", "tbuffer_", "image_", "flat_", "global_", "scratch_", "exp", ".long"];
    prefixes.iter().any(|prefix| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
}

pub fn read_hex(text: &str) -> Option<Result<Module, Diagnostic>> {
    let (mut code, mut base, mut symbols, mut without_hex) = (Vec::new(), None, Vec::new(), None);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let comment = [line.find(';'), line.find("//")].into_iter().flatten().min().map(|at| &line[at..]);
        let (address, bytes) = match (heading(line), comment.and_then(hex_of)) {
            (Some(Heading::Symbol(address @ Some(_), _)), _) => (address, Vec::new()),
            (None, Some(found)) if is_instruction(line) => found,
            _ => {
                without_hex = without_hex.or((is_instruction(line) && !line.ends_with(':')).then_some(number));
                continue;
            }
        };
        if let Some(address) = address {
            // Zeros fill what `...` left out. An address that goes back starts another section, which is joined on.
            let offset = address.saturating_sub(*base.get_or_insert(address.saturating_sub(code.len() as u64)));
            if offset > limits::INPUT_BYTES as u64 {
                return Some(Err(Diagnostic::error(limits::INPUT_TOO_LARGE)));
            }
            code.resize(code.len().max(offset as usize), 0);
        }
        if let Some(Heading::Symbol(_, name)) = heading(line) {
            symbols.push((name, code.len()));
        }
        code.extend(bytes);
    }
    if code.is_empty() {
        return None;
    }
    if let Some(number) = without_hex {
        return Some(Err(Diagnostic::error(format!("the instruction on line {number} of this listing has no hex"))));
    }
    let ends = symbols.iter().skip(1).map(|(_, start)| *start).chain([code.len()]);
    let kernel = |(&(name, start), end): (&(&str, usize), usize)| Kernel {
        name: name.to_owned(),
        range: start..end,
        ..Kernel::default()
    };
    let kernels = symbols.iter().zip(ends).map(kernel).collect();
    Some(Ok(Module { format: "listing", kernels, ..Module::bare(code, base.unwrap_or(0)) }))
}

/// Lets a listing be assembled as source.
#[derive(Default)]
pub struct ListingState {
    /// The bytes of the instruction on this line.
    last: Option<Bytes>,
    /// The listing's address for the start of the section.
    base: Option<u64>,
    /// A `...` whose length is not yet known.
    zeros: Option<opscope_source::Span>,
}

impl ListingState {
    pub fn claim(&mut self, assembler: &mut Assembler, statement: &Statement) -> bool {
        self.last = None;
        let (heading, zeros) = (heading(statement.text), self.zeros.take());
        match (&heading, zeros) {
            (Some(Heading::Symbol(Some(address), _)), _) => {
                let start = *self.base.get_or_insert(address.wrapping_sub(assembler.offset() as u64));
                let size = address.saturating_sub(start).saturating_sub(assembler.offset() as u64);
                if let Some(span) = zeros {
                    assembler.emit_data(span, &[0], size);
                }
            }
            (_, Some(span)) => {
                assembler.report(Problem::warning(span, "the zeros here are left out: `llvm-objdump -z` lists them"))
            }
            _ => {}
        }
        match heading {
            Some(Heading::Symbol(_, name)) => {
                let end = statement.text.len() - 2;
                let defined = assembler.define(statement.part(end - name.len()..end), assembler.here(), true);
                defined.unwrap_or_else(|problem| assembler.report(problem));
            }
            Some(Heading::Zeros) => self.zeros = Some(statement.span),
            Some(Heading::Other) => assembler.highlight(statement.span, Style::Comment),
            None => return false,
        }
        true
    }

    pub fn assembled(&mut self, bytes: Bytes) {
        self.last = Some(bytes);
    }

    pub fn comment(&mut self, assembler: &mut Assembler, comment: Statement, follows_code: bool) {
        let Some(bytes) = self.last.take().filter(|_| follows_code) else { return };
        if hex_of(comment.text).is_some_and(|(_, listed)| listed != *bytes) && !comment.text.contains(",A") {
            let message = format!("this hex is out of date: the line assembles to {}", hex_words(&bytes, 4).join(" "));
            assembler.report(Problem::warning(comment.span, message));
        }
    }
}
