//! `.include` and `.incbin`.

use crate::pass::{Frame, Pass};
use crate::{Problem, Resolver, Statement};
use opscope_model::wording::quoted;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
enum Contents {
    Source(u32),
    Bytes(Rc<[u8]>),
}

/// What each including file and name stand for, so that each file is read once.
pub(crate) struct Included<'a> {
    resolver: &'a dyn Resolver,
    found: BTreeMap<String, Result<Contents, String>>,
}

impl<'a> Included<'a> {
    pub fn new(resolver: &'a dyn Resolver) -> Self {
        Included { resolver, found: BTreeMap::new() }
    }
}

impl Pass<'_, '_, '_> {
    fn read(&mut self, argument: Statement, is_binary: bool) -> Result<Contents, Problem> {
        let (name, file, resolver) = (argument.unquoted(), argument.span.file, self.included.resolver);
        let (files, dialect) = (&mut self.assembler.files, self.assembler.dialect);
        let found = self.included.found.entry(format!("{file} {is_binary} {name}")).or_insert_with(|| {
            let including = &files.get(file).name;
            if is_binary {
                let bytes = resolver.read_bytes(name, including)?;
                files.count_input(bytes.len())?;
                return Ok(Contents::Bytes(bytes.into()));
            }
            let (full_name, text) = resolver.read(name, including)?;
            Ok(Contents::Source(files.add(&full_name, &text, dialect)?))
        });
        found
            .clone()
            .map_err(|cause| Problem::error(argument.span, format!("cannot include {}: {cause}", quoted(name))))
    }

    pub(crate) fn include(&mut self, frame: &Frame, whole: Statement, name: Statement) -> Result<(), Problem> {
        if let Contents::Source(file) = self.read(name, false)? {
            let expansion = Some(self.assembler.files.expand_at(whole.span));
            self.nest(Frame { expansion, depth: frame.depth + 1, ..Frame::of_file(self.assembler, file) }, whole.span);
        }
        Ok(())
    }

    pub(crate) fn include_bytes(&mut self, whole: Statement, rest: Statement) -> Result<(), Problem> {
        let [name, skipped, count] = rest.up_to(whole, "a file's name, and perhaps an offset and a count")?;
        let [skipped, count] = [(skipped, 0), (count, i64::MAX.into())]
            .map(|(argument, default)| self.assembler.number_or(argument, default, 0..=i64::MAX.into()));
        if let Contents::Bytes(bytes) = self.read(name, true)? {
            let (start, size) = (skipped?, bytes.len() as i128);
            self.assembler.emit_data(
                whole.span,
                &bytes[start.min(size) as usize..(start + count?).min(size) as usize],
                1,
            );
        }
        Ok(())
    }
}
