//! The files around the C++: a header, the Python and Java bindings, and the script that builds them.

use super::entry;
use super::names::has_word;
use super::unit::Unit;
use super::writer::fill;
use crate::kernel::{Role, Variable};
use opscope_model::compile::{Binding, CompileOptions, GeneratedFile};
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, build};

const JAVA_KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native new \
    null package private protected public return short static strictfp super switch synchronized this throw throws \
    transient true try void volatile while";

pub fn check_package(package: &str) -> Result<(), Diagnostic> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !has_word(JAVA_KEYWORDS, part)
    };
    if package.split('.').all(is_name) {
        return Ok(());
    }
    let rule = "a package is ASCII names with dots between them, such as `org.example`, and none is a keyword";
    Err(Diagnostic::error(format!("{} is not a Java package", quoted(package))).with_notes([rule.to_owned()]))
}

pub fn files(unit: &Unit, options: &CompileOptions, source: &str) -> Vec<GeneratedFile> {
    let library = format!("vecpy_{}", unit.stem);
    let package = options.java_package.as_deref().unwrap_or("vecpy");
    let java_file = format!("{}/VecPy.java", package.replace('.', "/"));
    let mut files = vec![(format!("{library}_core.cpp"), source.to_owned())];
    let compiler = format!("${{CXX:-g++}} {} {library}_core.cpp", unit.build_flags());
    let mut script = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_owned();
    if options.bindings.contains(&Binding::Cpp) {
        let (heading, labelled) = entry::public_declaration(unit);
        let declaration = labelled.unwrap_or(heading + ";");
        files.push((format!("{library}_cpp.h"), format!("#pragma once\n#include <cstdint>\n\n{declaration}\n")));
    }
    if options.bindings.contains(&Binding::Java) {
        files.push((format!("{library}_java.cpp"), native_java(unit, package)));
        files.push((java_file.clone(), java(unit, package, &library)));
        script += "jdk=${JAVA_HOME:-$(dirname \"$(dirname \"$(realpath \"$(command -v javac)\")\")\")}\n";
        script +=
            &format!("{compiler} {library}_java.cpp -I\"$jdk/include\" -I\"$jdk/include/linux\" -o lib{library}.so\n");
        script += &format!("\"$jdk/bin/javac\" {java_file}\n");
    } else {
        script += &format!("{compiler} -o lib{library}.so\n");
    }
    // The module needs Python's symbols, so it is a file apart from the library that C++ and Java load.
    if options.bindings.contains(&Binding::Python) {
        files.push((format!("{library}_python.cpp"), python(unit, &library)));
        script += "python=$(${PYTHON:-python3} -c 'import sysconfig; print(sysconfig.get_path(\"include\"))')\n";
        script += &format!("{compiler} {library}_python.cpp -I\"$python\" -o {library}.so\n");
    }
    files.push(("build.sh".to_owned(), script));
    files.into_iter().map(|(name, text)| build!(GeneratedFile { name, text })).collect()
}

/// A piece for each argument, from its index and itself.
fn each(unit: &Unit, separator: &str, piece: &dyn Fn(usize, &Variable) -> String) -> String {
    let pieces = unit.kernel.parameters().map(|(index, argument)| piece(index, argument));
    pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(separator)
}

/// The bindings name no argument in C++, since their headers bring names of their own.
fn entry_declaration(unit: &Unit) -> String {
    let pointer = |argument: &Variable| if argument.role == Role::Uniform { "" } else { "*" };
    let types = each(unit, ", ", &|_, argument| format!("{}{}", unit.number_type(), pointer(argument)));
    format!("extern \"C\" bool {}({types}, uint64_t);", unit.private_entry)
}

/// The argument whose length tells the number of elements, and its stride.
fn measure(unit: &Unit) -> (usize, u32) {
    let rank = |role| match role {
        Role::Plain => (0, 1),
        Role::Strided(stride) => (1, stride),
        Role::Fuse => (2, 1),
        _ => (3, 1),
    };
    let best = unit.kernel.parameters().min_by_key(|(_, argument)| rank(argument.role).0);
    best.map_or((0, 1), |(index, argument)| (index, rank(argument.role).1))
}

/// How many values a buffer holds for `N` elements.
fn length(role: Role) -> String {
    match role {
        Role::Strided(stride) => format!("N * {stride}"),
        Role::Fuse => "1".to_owned(),
        _ => "N".to_owned(),
    }
}

/// A C++ string of any text.
fn string_literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

fn python(unit: &Unit, module: &str) -> String {
    let kernel = unit.kernel;
    let declarations = each(unit, "\n    ", &|index, argument| {
        let name = string_literal(&argument.name);
        match argument.role {
            Role::Uniform => {
                format!("Number a{index};\n    if (!read_number(objects[{index}], a{index})) return nullptr;")
            }
            _ => format!(
                "Buffer a{index}({name});\n    if (!a{index}.open(objects[{index}], {})) return nullptr;",
                argument.is_written
            ),
        }
    });
    let checks = each(unit, "\n    ", &|index, argument| match argument.role {
        Role::Uniform => String::new(),
        role => format!("if (!a{index}.holds({})) return nullptr;", length(role)),
    });
    let member = |argument: &Variable| if argument.role == Role::Uniform { "" } else { ".data()" };
    let (measured, stride) = measure(unit);
    let (formats, read) = match kernel.is_float {
        true => ("f", include_str!("text/python_float.h")),
        false => ("IL", include_str!("text/python_uint32.h")),
    };
    let values = [
        ("MODULE", module),
        ("NAME", &string_literal(&kernel.name)),
        ("DOC", &string_literal(&kernel.doc)),
        ("T", unit.number_type()),
        ("TYPE", kernel.number_type().name()),
        ("FORMATS", formats),
        ("READ", read),
        ("DECLARATION", &entry_declaration(unit)),
        ("ENTRY", &unit.private_entry),
        ("COUNT", &kernel.parameters().count().to_string()),
        ("ARGUMENTS", &declarations),
        ("N", &format!("a{measured}.length() / {stride}")),
        ("CHECKS", &checks),
        ("CALL", &each(unit, ", ", &|index, argument| format!("a{index}{}", member(argument)))),
    ];
    fill(include_str!("text/python.cpp"), &values)
}

/// Java's names for a number, and for a buffer of them.
fn java_types(unit: &Unit) -> (&'static str, &'static str) {
    if unit.kernel.is_float { ("float", "FloatBuffer") } else { ("int", "IntBuffer") }
}

fn java(unit: &Unit, package: &str, library: &str) -> String {
    let (number, buffer) = java_types(unit);
    let mut names = unit.names.clone();
    let mut java_name =
        |name: &String| if has_word(JAVA_KEYWORDS, name) { names.add(&format!("{name}_")) } else { name.clone() };
    let method = java_name(&unit.stem);
    let arguments: Vec<String> = unit.kernel.parameters().map(|(index, _)| java_name(&unit.variables[index])).collect();
    let is_uniform = |argument: &Variable| argument.role == Role::Uniform;
    let parameter = |index: usize, argument: &Variable| {
        format!("{} {}", if is_uniform(argument) { number } else { buffer }, arguments[index])
    };
    let passed = |index: usize, argument: &Variable| match (&arguments[index], argument.role) {
        (name, Role::Uniform) => name.clone(),
        (name, role) => format!("checkedSlice(\"{name}\", {name}, {}, {})", length(role), argument.is_written),
    };
    let (measured, stride) = measure(unit);
    let values = [
        ("PACKAGE", package),
        ("LIBRARY", library),
        ("BUFFER", buffer),
        ("METHOD", &method),
        ("PARAMETERS", &each(unit, ", ", &parameter)),
        ("N", &format!("{}.remaining() / {stride}", arguments[measured])),
        ("CALL", &each(unit, ",\n            ", &passed)),
    ];
    fill(include_str!("text/VecPy.java"), &values)
}

fn native_java(unit: &Unit, package: &str) -> String {
    let (number, java_number) = (unit.number_type(), java_types(unit).0);
    let parameters = each(unit, ", ", &|index, argument| {
        format!("j{} a{index}", if argument.role == Role::Uniform { java_number } else { "object" })
    });
    let call = each(unit, ",\n        ", &|index, argument| match argument.role {
        Role::Uniform => format!("a{index}"),
        _ => format!("static_cast<{number}*>(java->GetDirectBufferAddress(a{index}))"),
    });
    let values = [
        ("DECLARATION", entry_declaration(unit)),
        ("PACKAGE", package.replace('_', "_1").replace('.', "_")),
        ("PARAMETERS", parameters),
        ("ENTRY", unit.private_entry.clone()),
        ("CALL", call),
    ];
    fill(include_str!("text/java.cpp"), &values.each_ref().map(|(key, value)| (*key, value.as_str())))
}
