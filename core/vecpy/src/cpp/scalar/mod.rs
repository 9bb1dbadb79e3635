//! The function that runs one element at a time: the generic target, and the tail of the vector targets.

mod expression;

use super::names::Names;
use super::unit::{Literals, Start, Unit};
use super::writer::Writer;
use crate::kernel::{Assignment, Lines, Role, Statement};

struct Scalar<'a> {
    unit: &'a Unit<'a>,
    names: Names,
    literals: Literals,
    out: Writer,
}

pub fn function(unit: &Unit, out: &mut Writer) {
    let (kernel, number) = (unit.kernel, unit.number_type());
    let mut body = Scalar { unit, names: unit.names.clone(), literals: Literals::default(), out: Writer::indented(2) };
    body.out.quote_signature(kernel);
    body.statements(&kernel.body);
    body.out.quote_rest(kernel);

    let outputs = kernel.outputs();
    let uniform =
        |_, name: &str, start| (start == Start::Uniform).then(|| format!("const {number} {name} = args->{name};"));
    let fuse = |_, name: &str, start| (start == Start::Fuse).then(|| format!("{number}& {name} = *args->{name};"));
    let input = |_, name: &str, start| match start {
        Start::Loaded => Some(format!("{number} {name} = args->{name}[index];")),
        Start::Strided(stride) => Some(unit.strided_pointer(name, stride)),
        _ => None,
    };
    let local = |variable, name: &str, start| {
        (start == Start::Zero).then(|| format!("{}{} {name} = 0;", unit.attribute(variable), body.type_of(variable)))
    };
    let output = |variable, name: &str, _| outputs.contains(variable).then(|| format!("args->{name}[index] = {name};"));

    out.line("// Runs one element at a time.");
    out.open(&format!("void {}(KernelArgs* args)", unit.functions[0]));
    out.section("Uniforms", &unit.section(&uniform));
    out.section("Fuses", &unit.section(&fuse));
    out.section("Literals", &body.literals.section(unit, &|name, value| format!("const {number} {name} = {value};")));
    out.line("");
    out.open("for (uint64_t index = 0; index < args->N; ++index)");
    out.section("Inputs", &unit.section(&input));
    out.section("Variables", &unit.section(&local));
    out.line("");
    out.append(body.out);
    out.line("");
    out.section("Outputs", &unit.section(&output));
    out.close("");
    out.close("");
    out.line("");
}

impl Scalar<'_> {
    fn type_of(&self, variable: usize) -> &'static str {
        if self.unit.kernel.variables[variable].is_mask { "bool" } else { self.unit.number_type() }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign(assignment) => self.assign(assignment),
                Statement::If(arms, otherwise) => {
                    for (index, arm) in arms.iter().enumerate() {
                        let header =
                            format!("{}if ({})", if index > 0 { "else " } else { "" }, self.mask_of(&arm.condition));
                        self.block(arm.lines, &header, &arm.body);
                    }
                    if let Some(otherwise) = otherwise {
                        self.block(Lines { first: otherwise.line, last: otherwise.line }, "else", &otherwise.body);
                    }
                }
                Statement::While(arm) => {
                    let header = format!("while ({})", self.mask_of(&arm.condition));
                    self.block(arm.lines, &header, &arm.body);
                }
            }
        }
    }

    fn block(&mut self, lines: Lines, header: &str, body: &[Statement]) {
        self.out.quote(self.unit.kernel, lines);
        self.out.open(header);
        self.statements(body);
        self.out.origin = Some(lines.first);
        self.out.close("");
    }

    fn assign(&mut self, assignment: &Assignment) {
        let (unit, index) = (self.unit, assignment.variable);
        let (variable, name) = (&unit.kernel.variables[index], &unit.variables[index]);
        let value = if variable.is_mask { self.mask_of(&assignment.value) } else { self.number_of(&assignment.value) };
        let target = match &assignment.index {
            Some(position) => format!("{name}[int({})]", self.number_of(position)),
            None if variable.role == Role::Temporary => format!("const {} {name}", self.type_of(index)),
            None => name.clone(),
        };
        self.out.quote(unit.kernel, assignment.lines);
        self.out.line(&format!("{target} = {value};"));
        if let Some(written) = unit.written.get(&index) {
            self.out.line(&format!("args->{written} = true;"));
        }
    }
}
