//! The files that a source includes.

use crate::files::{decode, read_limited};
use opscope::{AssembleOptions, Assembly, Target};
use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};

/// A file that the assembler has asked for.
pub enum Included<'a> {
    Source { path: &'a str, text: &'a str },
    Binary(&'a [u8]),
}

/// Assembles a source, and shows `see` each file that it reads, with what the source calls it.
pub fn assemble(
    target: &Target,
    source: &str,
    options: AssembleOptions,
    folders: &[PathBuf],
    see: impl FnMut(&str, Included),
) -> Assembly {
    let see = RefCell::new(see);
    let read_include = |name: &str, including: &str| {
        let (path, bytes) = read(name, including, folders)?;
        let text = decode(&bytes).into_owned();
        see.borrow_mut()(name, Included::Source { path: &path, text: &text });
        Ok((path, text))
    };
    let read_binary = |name: &str, including: &str| {
        let (_, bytes) = read(name, including, folders)?;
        see.borrow_mut()(name, Included::Binary(&bytes));
        Ok(bytes)
    };
    // Bound again, so that it may borrow what lives only here.
    let mut options = options;
    options.read_include = Some(&read_include);
    options.read_binary = Some(&read_binary);
    target.assemble(source, &options)
}

/// A file's path and bytes. It is looked for beside the including file, in the working folder, and in each `-I` folder.
fn read(name: &str, including: &str, folders: &[PathBuf]) -> Result<(String, Vec<u8>), String> {
    let beside = Path::new(including).with_file_name(name);
    let mut paths = [beside.clone(), name.into()].into_iter().chain(folders.iter().map(|folder| folder.join(name)));
    let path = paths.find(|path| path.exists()).unwrap_or(beside);
    let bytes = File::open(&path).and_then(read_limited).map_err(|cause| cause.to_string())?;
    Ok((path.display().to_string(), bytes))
}
