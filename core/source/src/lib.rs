//! The assembler language that all families share: statements, expressions, symbols, sections and diagnostics.
//!
//! This crate is internal to opscope and has no stable API.

mod assembler;
mod clean;
mod dialect;
mod directives;
mod driver;
mod expression;
mod files;
mod gnu;
mod lexer;
mod linkage;
mod module;
mod symbols;

pub use assembler::{Assembler, Placed, Problem};
pub use clean::Clean;
pub use dialect::{Dialect, Function, Gnu, Operator};
pub use driver::{Assembled, Backend, Input, assemble};
pub use expression::{ExpressionError, Value};
pub use files::{NoIncludes, Resolver, Span};
pub use lexer::{Statement, without_comments};
pub use linkage::{Binding, Fixup, Linkage, LinkedSymbol, Reference, SectionTraits, SymbolKind, Visibility};
pub use module::{Kernel, Module, Part, Relocation, Section, Symbol};
