//! One model of code and data for what is assembled and what is read from a container.

use crate::Linkage;
use opscope_model::wording::{did_you_mean, list};
use opscope_model::{ContainerInfo, KernelInfo, Resource, SectionInfo, SymbolInfo, build};
use std::ops::Range;

/// A longer list of kernels is left to `opscope info`.
const KERNELS_LISTED: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    /// The kind of container that it was read from, or that its source asks for. Empty for raw code.
    pub format: &'static str,
    /// The target that the container names.
    pub target: Option<String>,
    pub sections: Vec<Section>,
    pub kernels: Vec<Kernel>,
    pub symbols: Vec<Symbol>,
    pub relocations: Vec<Relocation>,
    pub linkage: Linkage,
    /// All of a container that is text, in its order, so that it can be written again whole.
    pub outline: Vec<Part>,
    /// The whole container, where the fields above do not say enough to write it.
    pub file: Vec<u8>,
}

/// A piece of a container that is text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Line(String),
    Block {
        name: String,
        parts: Vec<Part>,
    },
    /// A block that holds the bytes of a section.
    Bytes {
        name: String,
        section: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub name: String,
    pub is_code: bool,
    /// The address of its first byte.
    pub base: u64,
    pub bytes: Vec<u8>,
    /// How many more bytes it has than `bytes` holds: zero-filled space, or data that was not read.
    pub unstored: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    pub name: String,
    pub section: usize,
    /// Its code within the section.
    pub range: Range<usize>,
    pub resources: Vec<(&'static str, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub section: Option<usize>,
    pub value: u64,
}

/// A place that the loader fills with a symbol's address.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Relocation {
    pub section: usize,
    pub offset: u64,
    pub symbol: String,
}

impl Module {
    /// Code that came with no container.
    pub fn bare(bytes: Vec<u8>, base: u64) -> Module {
        let section = Section { name: ".text".to_owned(), is_code: true, base, bytes, unstored: 0 };
        Module { sections: vec![section], ..Module::default() }
    }

    /// The index of the kernel of this name. The error is the notes that may help to find it.
    pub fn find_kernel(&self, name: &str) -> Result<usize, Vec<String>> {
        let names = || self.kernels.iter().map(|kernel| kernel.name.as_str());
        let notes = || did_you_mean(name, names()).into_iter().chain(self.kernels_note()).collect();
        names().position(|each| each == name).ok_or_else(notes)
    }

    /// A note that names the kernels, unless there are too many.
    pub fn kernels_note(&self) -> Option<String> {
        let names: Vec<&str> = self.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        (1..=KERNELS_LISTED).contains(&names.len()).then(|| format!("it has {}", list(&names, "and")))
    }

    pub fn info(&self) -> ContainerInfo {
        let resource = |&(name, amount): &(&str, u64)| build!(Resource { name: name.to_owned(), amount });
        let kernel = |kernel: &Kernel| {
            let resources = kernel.resources.iter().map(resource).collect();
            build!(KernelInfo { name: kernel.name.clone(), size: kernel.range.len() as u64, resources })
        };
        let section = |section: &Section| {
            let size = section.unstored.saturating_add(section.bytes.len() as u64);
            build!(SectionInfo { name: section.name.clone(), size })
        };
        let symbol = |symbol: &Symbol| {
            let section = symbol.section.and_then(|index| Some(self.sections.get(index)?.name.clone()));
            build!(SymbolInfo { name: symbol.name.clone(), section, value: symbol.value })
        };
        build!(ContainerInfo {
            format: self.format.to_owned(),
            target: self.target.clone().unwrap_or_default(),
            kernels: self.kernels.iter().map(kernel).collect(),
            sections: self.sections.iter().filter(|section| !section.name.is_empty()).map(section).collect(),
            symbols: self.symbols.iter().map(symbol).collect(),
        })
    }
}
