//! Between the numbers that a caller gives and gets, and the bits that a run works on.

use opscope_model::compile::{Argument, ArgumentKind, Buffer, RunOptions};
use opscope_model::wording::{count, did_you_mean, list, quoted};
use opscope_model::{Diagnostic, limits};

/// The bits of each argument. A Flint buffer takes the type that it is given with.
pub fn load(arguments: &mut [Argument], options: &RunOptions) -> Result<Vec<Vec<u32>>, Diagnostic> {
    let names: Vec<&str> = arguments.iter().map(|argument| argument.name.as_str()).collect();
    for (index, input) in options.inputs.iter().enumerate() {
        let name = quoted(&input.name);
        if !names.contains(&input.name.as_str()) {
            let known = || format!("it has {}", if names.is_empty() { "none".to_owned() } else { list(&names, "and") });
            let note = did_you_mean(&input.name, names.iter().copied()).unwrap_or_else(known);
            return Err(Diagnostic::error(format!("the kernel has no argument or buffer {name}")).with_notes([note]));
        } else if options.inputs[..index].iter().any(|earlier| earlier.name == input.name) {
            return Err(Diagnostic::error(format!("the input {name} is given twice")));
        }
    }
    let values = arguments.iter().filter_map(|argument| argument.length(options.count)).fold(0, u64::saturating_add);
    if values > (limits::OUTPUT_BYTES / size_of::<f64>()) as u64 {
        let note = format!("a count of {} needs {values} values", options.count);
        return Err(Diagnostic::error(limits::OUTPUT_TOO_LARGE).with_notes([note]));
    }
    arguments.iter_mut().map(|argument| bits(argument, options)).collect()
}

fn bits(argument: &mut Argument, options: &RunOptions) -> Result<Vec<u32>, Diagnostic> {
    let (name, length) = (quoted(&argument.name), argument.length(options.count));
    let Some(input) = options.inputs.iter().find(|input| input.name == argument.name) else {
        return match length {
            Some(length) if argument.kind != ArgumentKind::Uniform || !argument.is_input => {
                Ok(vec![0; length as usize])
            }
            Some(_) => Err(Diagnostic::error(format!("the inputs have no value for the uniform {name}"))),
            None => Err(Diagnostic::error(format!("the inputs have no values for the buffer {name}"))),
        };
    };
    match length {
        None => argument.number_type = input.number_type,
        Some(length) if length != input.values.len() as u64 => {
            let why = match argument.kind {
                ArgumentKind::Uniform => "it is a uniform".to_owned(),
                ArgumentKind::Fuse => "it is a fuse".to_owned(),
                ArgumentKind::Strided(stride) => format!("its stride is {stride} and the count is {}", options.count),
                _ => format!("the count is {}", options.count),
            };
            let given = count(input.values.len(), "value");
            return Err(Diagnostic::error(format!("the input {name} has {given}, but {why}, so it needs {length}")));
        }
        Some(_) => {}
    }
    let number_type = argument.number_type;
    let convert = |(index, &value): (usize, &f64)| {
        let problem = || format!("value {index} of the input {name} is {value:?}, which is no {}", number_type.name());
        number_type.bits(value).ok_or_else(|| Diagnostic::error(problem()))
    };
    input.values.iter().enumerate().map(convert).collect()
}

pub fn outputs(arguments: Vec<Argument>, buffers: Vec<Vec<u32>>) -> Vec<Buffer> {
    let written = arguments.into_iter().zip(buffers).filter(|(argument, _)| argument.is_output);
    let numbers = |(Argument { name, number_type, .. }, bits): (Argument, Vec<u32>)| {
        Buffer::new(name, number_type, bits.into_iter().map(|bits| number_type.number(bits)).collect())
    };
    written.map(numbers).collect()
}
