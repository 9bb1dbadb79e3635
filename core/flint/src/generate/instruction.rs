//! One lowered instruction in iga64's syntax.

use crate::ir::*;
use crate::passes::encodable_region;
use crate::text::{spell_flag, spell_register};
use opscope_gen9::SharedMessage;

/// Lines up the parts of an instruction. A condition may follow the mnemonic. `(W)` runs it whichever lanes are active.
pub fn spell(
    is_unmasked: bool,
    predicate: Option<Predicate>,
    mnemonic: &str,
    lanes: u32,
    operands: &[String],
) -> String {
    let flag = predicate.map(|each| [if each.inverted { "~" } else { "" }, &spell_flag(each.flag)].concat());
    let guards = Vec::from_iter(is_unmasked.then(|| "W".to_owned()).into_iter().chain(flag)).join("&");
    let guards = if guards.is_empty() { guards } else { format!("({guards})") };
    let (mnemonic, condition) = mnemonic.split_once(' ').unwrap_or((mnemonic, ""));
    let mut text = format!("{guards:7} {:19}", format!("{mnemonic} ({lanes}|M0) {condition}"));
    operands.iter().for_each(|operand| text += &format!(" {operand:14}"));
    text.trim_end().to_owned()
}

pub fn send(response: Option<(Register, Type)>, payload: Register, message: SharedMessage) -> Vec<String> {
    let (extended, descriptor) = message.descriptors();
    let response = response.map_or("null".to_owned(), |(register, kind)| spell_register(register) + suffix(kind));
    vec![response, spell_register(payload), format!("{extended:#X} {descriptor:#010X}")]
}

/// The text and a comment, unless a pass should have removed the operation.
pub fn translate(instruction: &Instruction) -> Option<(String, String)> {
    let (lanes, kind) = (instruction.width.lanes(), instruction.operation.working_type());
    let source = |source: &Source| regioned(*source, lanes);
    let mut comment = String::new();
    let compare;
    let (mnemonic, mut operands) = match &instruction.operation {
        Operation::Unary(unary, to, from) => (unary_mnemonic(*unary), vec![destination(*to, lanes), source(from)?]),
        Operation::Binary(binary, to, [left, right]) => {
            let right = if *binary == Binary::MultiplyWord { low_words(*right, lanes)? } else { source(right)? };
            (binary_mnemonic(*binary, kind), vec![destination(*to, lanes), source(left)?, right])
        }
        Operation::MultiplyAdd(to, [left, right, addend]) => {
            let shaped = |each: &Source, run: &str, scalar: &str| {
                let is_scalar = encodable_region(*each, lanes) == Some(Region::BROADCAST);
                register(*each, if is_scalar { scalar } else { run })
            };
            let first = |each| shaped(each, "<2;1>", "<0;0>");
            ("mad", vec![destination(*to, lanes), first(addend), first(left), shaped(right, "<1>", "<0>")])
        }
        Operation::Compare(comparison, flag, [left, right]) => {
            compare = format!("cmp ({}){}", condition(*comparison), spell_flag(*flag));
            (compare.as_str(), vec![format!("null<1>{}", suffix(kind)), source(left)?, source(right)?])
        }
        Operation::Message(Message { kind, table_index, payload, response, data }) => {
            comment = format!("{} bti({table_index})", kind.name());
            let message = match kind {
                MessageKind::Read => SharedMessage::Read(*table_index),
                MessageKind::Write => SharedMessage::Write(*table_index),
            };
            ("send", send(response.map(|response| (response.first, *data)), payload.first, message))
        }
        _ => return None,
    };
    let accesses = instruction.accesses();
    if accesses.iter().any(|access| access.is_write && access.operand.register == Register::Ip) {
        operands.push("{Switch}".to_owned());
    }
    let is_allocated = accesses.iter().all(|access| !matches!(access.operand.register, Register::Virtual(_)));
    is_allocated.then(|| (spell(lanes == 1, instruction.predicate, mnemonic, lanes, &operands), comment))
}

fn unary_mnemonic(unary: Unary) -> &'static str {
    match unary {
        Unary::Move => "mov",
        Unary::Not => "not",
        Unary::RoundDown => "rndd",
        Unary::RoundUp => "rndu",
        Unary::RoundEven => "rnde",
        Unary::RoundZero => "rndz",
        Unary::Reciprocal => "math.inv",
        Unary::SquareRoot => "math.sqt",
        Unary::ReciprocalRoot => "math.rsqt",
        Unary::Log2 => "math.log",
        Unary::Exp2 => "math.exp",
        Unary::Sine => "math.sin",
        Unary::Cosine => "math.cos",
    }
}

/// The mnemonic and any condition. That of `sel` names a flag, and does not write it.
fn binary_mnemonic(binary: Binary, kind: Type) -> &'static str {
    match binary {
        Binary::Minimum => "sel (lt)f0.0",
        Binary::Maximum => "sel (ge)f0.0",
        Binary::Select => "sel",
        Binary::Add => "add",
        Binary::Multiply | Binary::MultiplyWord => "mul",
        Binary::And => "and",
        Binary::Or => "or",
        Binary::Xor => "xor",
        Binary::ShiftLeft => "shl",
        Binary::ShiftRight if kind == Type::I32 => "asr",
        Binary::ShiftRight => "shr",
        Binary::Divide if kind == Type::F32 => "math.fdiv",
        Binary::Divide | Binary::Quotient => "math.iqot",
        Binary::Remainder => "math.irem",
        Binary::Power => "math.pow",
    }
}

fn condition(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "eq",
        Comparison::NotEqual => "ne",
        Comparison::Less => "lt",
        Comparison::LessOrEqual => "le",
        Comparison::Greater => "gt",
        Comparison::GreaterOrEqual => "ge",
    }
}

fn suffix(kind: Type) -> &'static str {
    match kind {
        Type::U16 => ":uw",
        Type::I32 => ":d",
        Type::F32 => ":f",
        _ => ":ud",
    }
}

fn register(source: Source, shape: &str) -> String {
    let name = spell_register(match source.register {
        Register::General(first) => Register::General(first + source.byte / REGISTER_BYTES),
        other => other,
    });
    let element = source.byte % REGISTER_BYTES / source.kind.bytes();
    let element = if source.register == Register::Ip { String::new() } else { format!(".{element}") };
    let (minus, absolute) = (if source.negate { "-" } else { "" }, if source.absolute { "(abs)" } else { "" });
    [minus, absolute, &name, &element, shape, suffix(source.kind)].concat()
}

fn destination(destination: Destination, lanes: u32) -> String {
    register(destination.source(), if lanes > 1 && destination.hstride == 2 { "<2>" } else { "<1>" })
}

fn regioned(source: Source, lanes: u32) -> Option<String> {
    if let Register::Immediate(bits) = source.register {
        return Some(number(bits, source.kind) + suffix(source.kind));
    }
    let Region { vstride, width, hstride } = encodable_region(source, lanes)?;
    Some(register(source, &format!("<{vstride};{width},{hstride}>")))
}

/// The low half of each element of a whole register, a broadcast or a number.
fn low_words(source: Source, lanes: u32) -> Option<String> {
    let words = source.typed(Type::U16);
    match source.register {
        Register::Immediate(bits) => regioned(Source { register: Register::Immediate(bits & 0xffff), ..words }, lanes),
        _ if encodable_region(source, lanes)? == Region::BROADCAST => Some(register(words, "<0;1,0>")),
        _ => Some(register(words, "<16;8,2>")),
    }
}

fn number(bits: u32, kind: Type) -> String {
    let float = f32::from_bits(bits);
    let decimal = format!("{float:?}");
    // The assembler reads a decimal as a double first, which now and then rounds to another float.
    let reads_back = || decimal.parse().is_ok_and(|double: f64| (double as f32).to_bits() == bits);
    match kind {
        Type::F32 if !float.is_nan() && reads_back() => decimal,
        Type::I32 => bits.cast_signed().to_string(),
        Type::U32 | Type::U16 if bits < 0xffff => bits.to_string(),
        _ => format!("{bits:#X}"),
    }
}
