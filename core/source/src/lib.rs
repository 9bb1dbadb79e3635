//! The assembler language that all families share: statements, expressions, symbols, macros, sections and diagnostics.
//!
//! This crate is internal to opscope and has no stable API.

mod assembler;
mod clean;
mod define;
mod dialect;
mod directives;
mod driver;
mod evaluate;
mod expression;
mod files;
mod gnu;
mod include;
mod lexer;
mod linkage;
mod literal;
mod macros;
mod memo;
mod module;
mod pass;
mod problems;
mod recall;
mod scopes;
mod symbols;

pub use assembler::{Assembler, Placed};
pub use clean::Clean;
pub use define::symbol_name;
pub use dialect::{Dialect, Function, Gnu};
pub use driver::{Assembled, Backend, Input, assemble};
pub use expression::{AddressPart, ExpressionError, Operator, Value};
pub use files::{NoIncludes, Resolver, Span};
pub use lexer::{Statement, directive_lines, without_comments};
pub use linkage::{Binding, Fixup, Linkage, LinkedSymbol, Reference, SectionTraits, SymbolKind, Visibility};
pub use memo::Memo;
pub use module::{Kernel, Module, Part, Relocation, Section, Symbol};
pub use problems::Problem;
pub use recall::Recall;
pub use symbols::RegisterRange;
