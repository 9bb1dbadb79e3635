//! What an ELF file records of sections and symbols beyond their names and places.

use crate::Value;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linkage {
    /// By index among the module's sections. One that is not here is a linker's own, or is code with no directive.
    pub sections: BTreeMap<usize, SectionTraits>,
    /// In the order in which they were first named.
    pub symbols: Vec<LinkedSymbol>,
    pub fixups: Vec<Fixup>,
    /// The tools that made it.
    pub makers: Vec<String>,
    /// The version of the container's format.
    pub version: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SectionTraits {
    pub is_loaded: bool,
    pub is_writable: bool,
    /// It takes no room in the file.
    pub is_zeros: bool,
    pub is_note: bool,
    /// As a power of two.
    pub alignment: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkedSymbol {
    pub name: String,
    /// `None` if it is defined elsewhere.
    pub value: Option<Value>,
    pub size: u64,
    pub binding: Binding,
    pub kind: SymbolKind,
    pub visibility: Visibility,
}

/// These three have ELF's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    Local,
    Global,
    Weak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    #[default]
    Plain,
    Object,
    Function,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Internal,
    Hidden,
    Protected,
}

/// `symbol@specifier+addend`: a value that is known only once the sections have addresses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    pub symbol: String,
    /// Such as `@rel32@lo`. Empty for the plain address.
    pub specifier: String,
    pub addend: i64,
}

/// Bytes that hold a [`Reference`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fixup {
    pub section: usize,
    pub offset: usize,
    pub size: usize,
    pub reference: Reference,
}
