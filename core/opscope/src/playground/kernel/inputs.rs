//! A run's inputs, from what was typed for each: a number, a list, or a range such as `-1..1`.

use crate::{Argument, ArgumentKind, Buffer, CompileOptions, CompileTarget, KernelLanguage, NumberType};
use opscope_model::kernel::MOST_VALUES;
use opscope_model::link::Link;
use opscope_model::wording::{count, quoted};
use opscope_model::{Diagnostic, build, parse_number};

/// A uniform that nobody has set. With 0 or 1, most kernels would show little.
const DEFAULT_UNIFORM: f64 = 2.0;

pub fn of(link: &Link, language: KernelLanguage, elements: u32) -> Result<Vec<Buffer>, Diagnostic> {
    let number_type = link.compile.number_type;
    // The nearest target that takes every kernel of the language.
    let target = if language == KernelLanguage::Flint { CompileTarget::Flint } else { CompileTarget::Generic };
    let arguments =
        crate::compile(&link.text, &build!(CompileOptions { language: Some(language), target, number_type })).arguments;
    let buffer = |argument: &Argument| {
        let number_type = if argument.kind == ArgumentKind::Buffer { argument.number_type } else { number_type };
        let values = values(argument, link.compile.input(&argument.name), number_type, elements)
            .map_err(|cause| Diagnostic::error(format!("the input {}: {cause}", quoted(&argument.name))))?;
        Ok(Buffer::new(&argument.name, number_type, values))
    };
    let is_given = |argument: &&Argument| argument.is_input || argument.kind == ArgumentKind::Buffer;
    arguments.iter().filter(is_given).map(buffer).collect()
}

fn values(
    argument: &Argument,
    typed: Option<&str>,
    number_type: NumberType,
    elements: u32,
) -> Result<Vec<f64>, String> {
    let length = argument.length(elements).unwrap_or(elements.into());
    if length > MOST_VALUES {
        return Err(format!("it would have {length} values, and the page takes at most {MOST_VALUES}"));
    }
    let length = length as usize;
    let typed = match typed {
        Some(typed) => typed.trim().trim_matches(['[', ']']),
        None if argument.kind == ArgumentKind::Uniform => return Ok(vec![DEFAULT_UNIFORM]),
        None => return Ok((0..length).map(|index| if argument.is_input { index as f64 } else { 0.0 }).collect()),
    };
    if let Some((first, last)) = typed.split_once("..") {
        let (first, last) = (number(first, number_type)?, number(last, number_type)?);
        let spread = |index: usize| first + (last - first) * index as f64 / (length.max(2) - 1) as f64;
        let rounded =
            |value: f64| if number_type == NumberType::Float { f64::from(value as f32) } else { value.round() };
        return Ok((0..length).map(spread).map(rounded).collect());
    }
    let words = typed.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let list = words.map(|word| number(word, number_type)).collect::<Result<Vec<_>, _>>()?;
    match list.len() {
        0 => Err("give a number, a list, or a range such as 0..1".to_owned()),
        2.. if argument.kind == ArgumentKind::Buffer => Ok(list),
        given if given > length => Err(format!("it has {}, but the run takes {length}", count(given, "value"))),
        _ => Ok(list.into_iter().cycle().take(length).collect()),
    }
}

fn number(word: &str, number_type: NumberType) -> Result<f64, String> {
    let word = word.trim().replace('−', "-");
    let value = parse_number(&word).map(|whole| whole as f64).or_else(|| word.parse().ok());
    let bits = number_type.bits(value.ok_or_else(|| format!("{} is not a number", quoted(&word)))?);
    bits.map(|bits| number_type.number(bits))
        .ok_or_else(|| format!("{} does not fit in {}", quoted(&word), number_type.name()))
}
