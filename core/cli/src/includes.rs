//! The files that a source includes.

use crate::files::{decode, read_limited};
use opscope::{AssembleOptions, Assembly, Target};
use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Included {
    /// What the source calls it.
    pub name: String,
    pub path: String,
    /// A source is in UTF-8.
    pub bytes: Vec<u8>,
    pub is_source: bool,
}

pub struct Includes<'a> {
    folders: &'a [PathBuf],
    read: RefCell<Vec<Included>>,
}

impl Includes<'_> {
    /// Assembles a source, and gives the files that it read.
    pub fn assemble(
        target: &Target,
        source: &str,
        options: AssembleOptions,
        folders: &[PathBuf],
    ) -> (Assembly, Vec<Included>) {
        let includes = Includes { folders, read: RefCell::default() };
        let read_include = |name: &str, including: &str| {
            includes.read(name, including, true).map(|(path, bytes)| (path, decode(&bytes).into_owned()))
        };
        let read_binary = |name: &str, including: &str| includes.read(name, including, false).map(|(_, bytes)| bytes);
        let mut options = options;
        options.read_include = Some(&read_include);
        options.read_binary = Some(&read_binary);
        (target.assemble(source, &options), includes.read.take())
    }

    /// Looks beside the including file, then in the working folder, then in each `-I` folder.
    fn read(&self, name: &str, including: &str, is_source: bool) -> Result<(String, Vec<u8>), String> {
        let beside = Path::new(including).with_file_name(name);
        let mut paths =
            [beside.clone(), name.into()].into_iter().chain(self.folders.iter().map(|folder| folder.join(name)));
        let path = paths.find(|path| path.exists()).unwrap_or(beside);
        let bytes = File::open(&path).and_then(read_limited).map_err(|cause| cause.to_string())?;
        let (path, bytes) =
            (path.display().to_string(), if is_source { decode(&bytes).into_owned().into_bytes() } else { bytes });
        self.read.borrow_mut().push(Included {
            name: name.to_owned(),
            path: path.clone(),
            bytes: bytes.clone(),
            is_source,
        });
        Ok((path, bytes))
    }
}
