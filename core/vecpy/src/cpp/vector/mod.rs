//! The function that runs a vector of elements at a time.

mod expression;
mod statement;

use super::VectorIsa;
use super::names::Names;
use super::unit::{Literals, Start, Unit};
use super::writer::Writer;
use statement::Lanes;

struct Vector<'a> {
    unit: &'a Unit<'a>,
    isa: &'a VectorIsa,
    /// The type of numbers and masks alike.
    kind: String,
    names: Names,
    literals: Literals,
    /// How many masks and temporaries have been named.
    masks: usize,
    temporaries: usize,
    out: Writer,
}

impl VectorIsa {
    pub fn vector_type(&self, is_float: bool) -> String {
        format!("__m{}{}", self.bits, if is_float { "" } else { "i" })
    }
}

pub fn function(unit: &Unit, isa: &VectorIsa, out: &mut Writer) {
    let kernel = unit.kernel;
    let (kind, names) = (isa.vector_type(kernel.is_float), unit.names.clone());
    let literals = Literals::default();
    let mut body = Vector { unit, isa, kind, names, literals, masks: 0, temporaries: 0, out: Writer::indented(2) };
    let outputs = kernel.outputs();
    body.out.quote_signature(kernel);
    body.statements(&kernel.body, &Lanes::default(), &outputs);
    body.out.quote_rest(kernel);

    let (kind, zero) = (&body.kind, body.bitwise("setzero", &[]));
    let written = |variable: usize, start| unit.written.get(&variable).filter(|_| start == Start::Fuse);
    let constant = |name: &str, value: &str| format!("const {kind} {name} = {};", body.lanewise("set1", &[value]));
    let uniform = |_, name: &str, start| (start == Start::Uniform).then(|| constant(name, &format!("args->{name}")));
    let fuse = |variable, name: &str, start| {
        written(variable, start).map(|written| format!("{kind} {name} = {zero}, {written} = {zero};"))
    };
    let address = |name: &str| match kernel.is_float {
        true => format!("args->{name} + index"),
        false => format!("reinterpret_cast<{kind}*>(args->{name} + index)"),
    };
    let input = |_, name: &str, start| match start {
        Start::Loaded => Some(format!("{kind} {name} = {};", body.bitwise("loadu", &[&address(name)]))),
        Start::Strided(stride) => Some(unit.strided_pointer(name, stride)),
        _ => None,
    };
    let local = |variable, name: &str, start| {
        (start == Start::Zero).then(|| format!("{}{kind} {name} = {zero};", unit.attribute(variable)))
    };
    let output = |variable, name: &str, start| match written(variable, start) {
        Some(written) => Some(format!("args->{written} |= lanes::store_last(args->{name}, {name}, {written});")),
        None => outputs.contains(variable).then(|| body.bitwise("storeu", &[&address(name), name]) + ";"),
    };

    out.line(&format!("// Runs {} elements at a time. N is a multiple of that.", isa.lanes));
    out.line(
        "// A mask is all ones in the lanes where it holds. An assignment under a mask blends, unless no other lane",
    );
    out.line("// will read the variable again.");
    out.open(&format!("void {}(KernelArgs* args)", unit.functions[1]));
    out.section("Uniforms", &unit.section(&uniform));
    out.section("Literals", &body.literals.section(unit, &constant));
    out.line("");
    out.open(&format!("for (uint64_t index = 0; index < args->N; index += {})", isa.lanes));
    out.section("Fuses", &unit.section(&fuse));
    out.section("Inputs", &unit.section(&input));
    out.section("Variables", &unit.section(&local));
    let stores = unit.section(&output);
    out.line("");
    out.append(body.out);
    out.line("");
    out.section("Outputs", &stores);
    out.close("");
    out.close("");
    out.line("");
}

impl Vector<'_> {
    fn intrinsic(&self, name: &str, suffix: &str, arguments: &[&str]) -> String {
        format!("{}{name}_{suffix}({})", self.isa.prefix, arguments.join(", "))
    }

    /// An intrinsic that knows where one lane ends and the next begins.
    fn lanewise(&self, name: &str, arguments: &[&str]) -> String {
        self.intrinsic(name, if self.unit.kernel.is_float { "ps" } else { "epi32" }, arguments)
    }

    /// An intrinsic that sees only bits.
    fn bitwise(&self, name: &str, arguments: &[&str]) -> String {
        let whole = format!("si{}", self.isa.bits);
        self.intrinsic(name, if self.unit.kernel.is_float { "ps" } else { &whole }, arguments)
    }

    /// Declares a constant with a name like the wanted one, and gives the name.
    fn define(&mut self, wanted: &str, value: &str) -> String {
        let name = self.names.add(wanted);
        self.out.line(&format!("const {} {name} = {value};", self.kind));
        name
    }
}
