//! `opscope link`: the playground's link for a file.

use crate::arguments;
use crate::commands::{choose_target, in_fitting_dialect};
use crate::files::{Input, Output};
use crate::includes::{self, Included};
use crate::report::{self, Sources, Stop};
use opscope::playground::{Session, language_of, open_file};
use opscope::{AssembleOptions, Assembly, Diagnostic, Target};
use opscope_model::build;
use opscope_model::compile::CompileTarget;
use opscope_model::link::{LONG_LINK, Link};
use opscope_model::playground::{Opened, Request, Response};
use opscope_model::wording::quoted;
use std::path::PathBuf;

pub fn run(arguments: &arguments::Link, output: &Output) -> Result<(), Stop> {
    let input = Input::read(&arguments.file)?;
    let text = input.text();
    let contents = text.as_ref().map_or(&input.bytes[..], |text| text.as_bytes());
    let target = match &text {
        Some(text) if arguments.target.arch.is_none() && language_of(text).is_kernel() => {
            Target::new(CompileTarget::Gen9.name())?
        }
        _ => choose_target(&arguments.target, contents)?,
    };
    let mut link = Link { target: target.name(), dialect: Some(target.dialect().to_owned()), ..Link::default() };
    let opened = match open_file(&target.name(), contents, None)?.filter(|opened| opened.is_container) {
        Some(opened) => opened,
        None => Opened::unrecognised(&target.name(), contents, text.is_some()).map_err(Diagnostic::error)?,
    };
    link.adopt(opened, &arguments.file.file_name().unwrap_or_default().to_string_lossy(), contents);
    link.language = Some(language_of(&link.text));
    let (mut files, mut warnings) = (Vec::new(), Vec::new());
    let (target, _) = in_fitting_dialect(&arguments.target, target, &link.text, |target| {
        let mut whole = link.clone();
        let (assembly, clashes) = add_includes(&mut whole, target, &input.name, &arguments.folders);
        (files, warnings) = (whole.files, clashes);
        assembly
    });
    if arguments.target.dialect.is_none() && target.dialect() != target.info().dialects[0] {
        link.dialect = Some(target.dialect().to_owned());
    }
    if let Response::Built(view) = Session::default().answer(Request::Build(Box::new(link.clone()))) {
        link.reading = view.reading;
    }
    link.files = files;

    let url = format!("{}#{}", arguments.site, link.to_fragment());
    if url.len() > LONG_LINK {
        let message = format!("the link has {} characters; some programs cut it at {LONG_LINK}", url.len());
        warnings.push(Diagnostic::warning(message));
    }
    report::check(&warnings, &Sources::new())?;
    output.write(url + "\n")
}

/// Puts what the source includes into the link, so that it opens whole. A link has no folders, so it can hold only one
/// file of each name, and there is a warning for any other.
fn add_includes(link: &mut Link, target: &Target, file_name: &str, folders: &[PathBuf]) -> (Assembly, Vec<Diagnostic>) {
    let (source, mut warnings) = (link.text.clone(), Vec::new());
    let options = build!(AssembleOptions { file_name, no_rows: true });
    let assembly = includes::assemble(target, &source, options, folders, |name, file| {
        let bytes = match file {
            Included::Source { text, .. } => text.as_bytes(),
            Included::Binary(bytes) => bytes,
        };
        match link.file(name) {
            None => link.files.push((name.to_owned(), bytes.to_vec())),
            Some(first) if first == bytes => {}
            Some(_) => {
                let message =
                    format!("two different files are included as {}, and the link has only the first", quoted(name));
                warnings.push(Diagnostic::warning(message).with_notes(["rename one of them".to_owned()]));
            }
        }
    });
    (assembly, warnings)
}
