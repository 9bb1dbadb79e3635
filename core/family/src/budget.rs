//! A bound on what reading a container may cost.

use opscope_model::limits;

/// Sections and names may overlap, so a small file could otherwise claim any amount of time and memory.
pub struct Budget(usize);

impl Budget {
    /// For going through parts that lie within `size` bytes.
    pub fn for_size(size: usize) -> Budget {
        Budget(size.saturating_mul(4).saturating_add(1 << 16))
    }

    /// For copying out of a file, in which many relocations may name one symbol.
    pub fn for_copies_of(file: &[u8]) -> Budget {
        Budget(limits::INPUT_BYTES.min(file.len().saturating_mul(16)))
    }

    pub fn spend(&mut self, size: usize) -> Result<(), &'static str> {
        self.0 = self.0.checked_sub(size).ok_or("its parts add up to far more than the file holds")?;
        Ok(())
    }

    pub fn copy(&mut self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        self.spend(bytes.len() + 1).map(|()| bytes.to_vec())
    }

    pub fn copy_name(&mut self, bytes: &[u8]) -> Result<String, &'static str> {
        self.spend(bytes.len() + 1).map(|()| String::from_utf8_lossy(bytes).into_owned())
    }
}
