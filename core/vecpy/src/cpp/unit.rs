//! What the parts of one C++ file agree on: names, types, literals and the sections of a kernel function.

use super::VectorIsa;
use super::names::{self, Names};
use crate::kernel::{Kernel, Role, Variable};
use std::collections::BTreeMap;

pub struct Unit<'a> {
    pub kernel: &'a Kernel,
    pub isa: Option<&'static VectorIsa>,
    /// The kernel's name in ASCII, for files and for longer names.
    pub stem: String,
    /// The functions `NAME_scalar`, `NAME_vector` and `NAME_run`.
    pub functions: [String; 3],
    /// The entry point under a name that no library has. The bindings call it.
    pub private_entry: String,
    pub variables: Vec<String>,
    /// For each fuse, the name of its mark.
    pub written: BTreeMap<usize, String>,
    pub names: Names,
    starts: Vec<Start>,
}

/// How a variable gets its first value.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Uniform,
    Fuse,
    Loaded,
    Strided(u32),
    Zero,
    /// It is unused, or declared where it is assigned.
    Undeclared,
}

fn starts(kernel: &Kernel) -> Vec<Start> {
    let needed = kernel.needed_at_start();
    let start =
        |(index, variable): (usize, &Variable)| match (variable.role, needed.contains(index), variable.is_written) {
            (Role::Uniform, true, _) => Start::Uniform,
            (Role::Fuse, _, true) => Start::Fuse,
            (Role::Plain, true, _) => Start::Loaded,
            (Role::Strided(stride), true, _) | (Role::Strided(stride), _, true) => Start::Strided(stride),
            (Role::Local, ..) | (Role::Plain, false, true) => Start::Zero,
            _ => Start::Undeclared,
        };
    kernel.variables.iter().enumerate().map(start).collect()
}

/// Lines of a section, each with the source line that it comes from.
pub type Section = Vec<(Option<u32>, String)>;

/// The constants that a function has used, by their bits.
#[derive(Default)]
pub struct Literals(BTreeMap<usize, String>);

impl<'a> Unit<'a> {
    pub fn new(kernel: &'a Kernel, isa: Option<&'static VectorIsa>) -> Unit<'a> {
        let mut names = Names::default();
        let stem = names::ascii(&kernel.name);
        let functions = ["scalar", "vector", "run"].map(|suffix| names.add(&format!("{stem}_{suffix}")));
        let private_entry = names.add(&format!("vecpy_{stem}_entry"));
        let mut variables = vec![String::new(); kernel.variables.len()];
        // The user's own names come first, so that those are the ones that keep their spelling.
        for is_temporary in [false, true] {
            for (variable, name) in kernel.variables.iter().zip(&mut variables) {
                if (variable.role == Role::Temporary) == is_temporary {
                    *name = names.add(&variable.name);
                }
            }
        }
        let fuses = kernel.parameters().filter(|(_, variable)| variable.role == Role::Fuse);
        let written = fuses.map(|(index, fuse)| (index, names.add(&format!("{}_written", fuse.name)))).collect();
        Unit { kernel, isa, stem, functions, private_entry, variables, written, names, starts: starts(kernel) }
    }

    pub fn number_type(&self) -> &'static str {
        if self.kernel.is_float { "float" } else { "unsigned int" }
    }

    /// Contraction would fuse a product and a sum in one function and perhaps not in the other.
    pub fn build_flags(&self) -> String {
        let flag = self.isa.map_or(String::new(), |isa| format!(" {}", isa.flag));
        format!("-std=c++17 -O3{flag} -ffp-contract=off -pthread -shared -fPIC")
    }

    /// An argument's type and name.
    pub fn declaration(&self, argument: usize) -> String {
        let pointer = if self.kernel.variables[argument].role == Role::Uniform { "" } else { "*" };
        format!("{}{pointer} {}", self.number_type(), self.variables[argument])
    }

    /// The parameters of the entry point.
    pub fn parameters(&self) -> String {
        self.kernel.parameters().map(|(index, _)| self.declaration(index) + ", ").collect::<String>() + "uint64_t N"
    }

    /// A call of the C library, for one element.
    pub fn library_call(&self, name: &str, arguments: &[&str]) -> String {
        let name = if name == "gamma" { "tgamma" } else { name };
        let is_float = self.kernel.is_float;
        // The kernel's own symbol may hide the library's function, but then not its wider form too.
        let is_hidden = self.kernel.name.strip_suffix(if is_float { "f" } else { "" }) == Some(name);
        let cast = match (is_float, is_hidden) {
            (true, false) => return format!("std::{name}({})", arguments.join(", ")),
            (true, true) | (false, false) => "double",
            (false, true) => "static_cast<long double>",
        };
        let arguments: Vec<String> = arguments.iter().map(|argument| format!("{cast}({argument})")).collect();
        format!("{}(std::{name}({}))", if is_float { "float" } else { "scalar::truncate" }, arguments.join(", "))
    }

    /// A line for each variable that `line` has one for. It is given the variable's index, name and start.
    pub fn section(&self, line: &dyn Fn(usize, &str, Start) -> Option<String>) -> Section {
        let placed = |(index, variable): (usize, &Variable)| {
            Some((Some(variable.line), line(index, &self.variables[index], self.starts[index])?))
        };
        self.kernel.variables.iter().enumerate().filter_map(placed).collect()
    }

    /// Declares the pointer to the first value of the current element.
    pub fn strided_pointer(&self, name: &str, stride: u32) -> String {
        format!("{}* const {name} = args->{name} + index * {stride};", self.number_type())
    }

    /// What keeps the compiler quiet about a variable that is only ever assigned.
    pub fn attribute(&self, variable: usize) -> &'static str {
        let variable = &self.kernel.variables[variable];
        if variable.role == Role::Local && !variable.is_read { "[[maybe_unused]] " } else { "" }
    }

    /// A constant as C++ writes it.
    pub fn literal(&self, bits: u32) -> String {
        match f32::from_bits(bits) {
            _ if !self.kernel.is_float && bits < 0x10000 => format!("{bits}u"),
            _ if !self.kernel.is_float => format!("{bits:#x}u"),
            f32::INFINITY => "INFINITY".to_owned(),
            f32::NEG_INFINITY => "-INFINITY".to_owned(),
            number => format!("{number:?}f"),
        }
    }
}

impl Literals {
    /// The name of a constant, such as `lit_0_5`.
    pub fn name(&mut self, unit: &Unit, names: &mut Names, bits: u32) -> String {
        let make_name = || {
            let digits = unit.literal(bits).to_lowercase();
            let digits = match f32::from_bits(bits) {
                std::f32::consts::PI if unit.kernel.is_float => "pi",
                std::f32::consts::E if unit.kernel.is_float => "e",
                _ => digits.trim_end_matches(if unit.kernel.is_float { 'f' } else { 'u' }).trim_end_matches(".0"),
            };
            names.add(&format!("lit_{}", digits.replace('.', "_").replace('-', "minus_")))
        };
        self.0.entry(bits as usize).or_insert_with(make_name).clone()
    }

    /// `define` is given each name and value.
    pub fn section(&self, unit: &Unit, define: &dyn Fn(&str, &str) -> String) -> Section {
        self.0.iter().map(|(bits, name)| (None, define(name, &unit.literal(*bits as u32)))).collect()
    }
}
