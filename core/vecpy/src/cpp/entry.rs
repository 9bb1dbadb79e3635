//! VecPy's interface: the arguments, the threads, and the exported function.

use super::names;
use super::unit::Unit;
use super::writer::{Writer, fill};
use crate::kernel::Role;

const RUN: &str = include_str!("text/run.h");

pub fn arguments_struct(unit: &Unit, out: &mut Writer) {
    out.open("struct KernelArgs");
    for (index, argument) in unit.kernel.parameters() {
        out.line_from(argument.line, &format!("{};", unit.declaration(index)));
    }
    out.origin = None;
    out.line("uint64_t N;");
    unit.written.values().for_each(|written| out.line(&format!("bool {written};")));
    out.close(";");
    out.line("");
}

pub fn run_function(unit: &Unit, threads: Option<u32>, out: &mut Writer) {
    let [mut cells, mut checks, mut pointers, mut results] = [const { String::new() }; 4];
    for (index, argument) in unit.kernel.parameters() {
        let name = &unit.variables[index];
        match (argument.role, unit.written.get(&index)) {
            (Role::Uniform, _) => continue,
            (_, Some(written)) => {
                cells += &format!("\n    {} {name}_cell;", unit.number_type());
                pointers += &format!("\n        args.{name} = &parts[t].{name}_cell;");
                results += &format!("\n        if (part.args.{written}) *all.{name} = part.{name}_cell;");
            }
            (Role::Strided(stride), _) => pointers += &format!("\n        args.{name} += first * {stride};"),
            _ => pointers += &format!("\n        args.{name} += first;"),
        }
        checks += &format!("{}!all.{name}", if checks.is_empty() { "" } else { " || " });
    }
    let threads = threads.map_or("std::max(1u, std::thread::hardware_concurrency())".to_owned(), |n| n.to_string());
    let [scalar, vector, run] = &unit.functions;
    let values = [
        ("RUN", run.as_str()),
        ("SCALAR", scalar),
        ("WORKER", if unit.isa.is_some() { vector } else { scalar }),
        ("LANES", &unit.isa.map_or(1, |isa| isa.lanes).to_string()),
        ("THREADS", &threads),
        ("CELLS", &cells),
        ("CHECKS", &checks),
        ("POINTERS", &pointers),
        ("RESULTS", &results),
    ];
    out.lines(&fill(RUN, &values));
}

/// How C++ declares the function that has the kernel's own name as its symbol.
pub fn public_declaration(unit: &Unit) -> (String, Option<String>) {
    let name = &unit.kernel.name;
    if !names::is_taken_globally(name) {
        return (format!("extern \"C\" bool {name}({})", unit.parameters()), None);
    }
    let heading = format!("extern \"C\" bool vecpy_{}({})", unit.stem, unit.parameters());
    let labelled = format!(
        "// C++ may have its own use for the kernel's name, so only the symbol has it.\n{heading} __asm__(\"{name}\");"
    );
    (heading, Some(labelled))
}

pub fn exported_functions(unit: &Unit, out: &mut Writer) {
    let list: String = unit.kernel.parameters().map(|(index, _)| format!("{}, ", unit.variables[index])).collect();
    let marks = ", false".repeat(unit.written.len());
    let body = format!("return {}(KernelArgs{{{list}N{marks}}});", unit.functions[2]);
    let (heading, labelled) = public_declaration(unit);
    out.line("// Runs the kernel on N elements. Pointers need no alignment, and a null one gives false.");
    labelled.iter().for_each(|declaration| out.lines(declaration));
    out.open(&heading);
    out.line(&body);
    out.close("");
    out.lines("\n// The same for the bindings, under a name that no other library in their process has.");
    out.open(&format!("extern \"C\" bool {}({})", unit.private_entry, unit.parameters()));
    out.line(&body);
    out.close("");
}
