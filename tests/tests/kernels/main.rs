//! Python kernels: the language, its refusals, and every target held to the interpreter.

mod bindings;
mod case;
mod cpp;
mod functions;
mod gen9;
mod language;
mod random;
mod refusals;
