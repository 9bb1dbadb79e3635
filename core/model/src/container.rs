use serde::{Deserialize, Serialize};

pub const ELF_MAGIC: &[u8] = b"\x7fELF";
pub const UNKNOWN_ELF: &str = "this ELF file is cut off, or is not for a GPU that opscope knows; \
    `cuobjdump -xelf all FILE` takes the cubins out of a CUDA program";

/// What a container file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContainerInfo {
    /// The kind of container, such as `cubin`.
    pub format: String,
    pub target: String,
    pub kernels: Vec<KernelInfo>,
    pub sections: Vec<SectionInfo>,
    pub symbols: Vec<SymbolInfo>,
}

/// A kernel or other function in a container.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KernelInfo {
    pub name: String,
    /// Bytes of code.
    pub size: u64,
    pub resources: Vec<Resource>,
}

/// Something that a kernel needs in order to run, such as registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    pub name: String,
    pub amount: u64,
}

/// A section of a container.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SectionInfo {
    pub name: String,
    pub size: u64,
}

/// A named place in a container.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SymbolInfo {
    pub name: String,
    /// The name of its section. A plain number has none, nor has a symbol of another file.
    pub section: Option<String>,
    pub value: u64,
}
