//! The kernels and segments of a source, and the braces around them.

use crate::cubin::{self, CODE, KERNEL, RESOURCES, entry};
use crate::declaration::Segment;
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Part, Problem, Span};

const LOOSE_CODE: &str = ".text";

#[derive(Clone, Copy, PartialEq)]
pub enum Braces {
    /// The next statement may be, or for a kernel must be, `{`.
    Awaited,
    Open,
    /// The block has none, as in a listing, and ends where the next one starts.
    None,
}

struct OpenKernel {
    name: String,
    span: Span,
    braces: Braces,
    section: usize,
    resources: [Option<u64>; RESOURCES.len()],
    /// What the kernel's block holds before its code, and after it.
    parts: [Vec<Part>; 2],
}

struct OpenSegment {
    segment: Segment,
    span: Span,
    braces: Braces,
}

#[derive(Default)]
pub struct Blocks {
    kernel: Option<OpenKernel>,
    segment: Option<OpenSegment>,
}

impl Blocks {
    pub fn is_in_kernel(&self) -> bool {
        self.kernel.is_some()
    }

    pub fn is_in_braced_kernel(&self) -> bool {
        self.kernel.as_ref().is_some_and(|kernel| kernel.braces != Braces::None)
    }

    pub fn is_in_segment(&self) -> bool {
        self.segment.is_some()
    }

    pub fn start_kernel(&mut self, assembler: &mut Assembler, name: &str, span: Span, braces: Braces) {
        self.finish(assembler);
        let mut section_name = format!(".text.{name}");
        if assembler.has_section(&section_name) {
            assembler.report(Problem::error(span, format!("there is already a kernel {}", quoted(name))));
            section_name = format!("{section_name} {}", assembler.module.sections.len());
        }
        assembler.enter_section(&section_name, true);
        let section = assembler.section_index();
        assembler.set_label_scope(Some(section));
        let (resources, parts) = Default::default();
        self.kernel = Some(OpenKernel { name: name.to_owned(), span, braces, section, resources, parts });
    }

    pub fn set_resource(&mut self, index: usize, amount: u64, span: Span) -> Result<(), Problem> {
        let kernel =
            self.kernel.as_mut().ok_or_else(|| Problem::error(span, "this belongs inside an `.entry` block"))?;
        match kernel.resources[index].replace(amount) {
            Some(earlier) if earlier != amount => {
                Err(Problem::error(span, format!("the kernel already has `.{} {earlier}`", RESOURCES[index].key)))
            }
            _ => Ok(()),
        }
    }

    pub fn start_segment(&mut self, assembler: &mut Assembler, segment: Segment, span: Span, braces: Braces) {
        self.end_segment(assembler);
        let mut name = format!(".consts.{}", segment.name.as_deref().or(self.kernel_name()).unwrap_or(""));
        if assembler.has_section(&name) {
            name = format!("{name}.{}", assembler.module.sections.len());
        }
        assembler.enter_section(&name, false);
        assembler.section_mut().base = segment.offset;
        self.segment = Some(OpenSegment { segment, span, braces });
    }

    fn kernel_name(&self) -> Option<&str> {
        self.kernel.as_ref().map(|kernel| kernel.name.as_str())
    }

    /// Adds to the cubin at the place that the source has reached.
    pub fn add(&mut self, assembler: &mut Assembler, part: Part) {
        self.end_segment(assembler);
        match &mut self.kernel {
            Some(kernel) => kernel.parts[usize::from(assembler.offset() > 0)].push(part),
            None => assembler.module.outline.push(part),
        }
    }

    pub fn open_brace(&mut self, span: Span) -> Result<(), Problem> {
        let innermost = self.segment.as_mut().map(|open| &mut open.braces);
        match innermost.or(self.kernel.as_mut().map(|kernel| &mut kernel.braces)) {
            Some(braces @ Braces::Awaited) => *braces = Braces::Open,
            _ => return Err(Problem::error(span, "a `{` comes right after `.entry`, `.constseg` or `.reloc`")),
        }
        Ok(())
    }

    pub fn close_brace(&mut self, assembler: &mut Assembler, span: Span) -> Result<(), Problem> {
        match (&mut self.segment, &mut self.kernel) {
            (Some(OpenSegment { braces: braces @ Braces::Open, .. }), _) => {
                *braces = Braces::None;
                self.end_segment(assembler);
            }
            (_, Some(OpenKernel { braces: braces @ Braces::Open, .. })) => {
                *braces = Braces::None;
                self.finish(assembler);
            }
            _ => return Err(Problem::error(span, "this `}` closes no block")),
        }
        Ok(())
    }

    /// Call before each statement other than `{`.
    pub fn no_brace_follows(&mut self, assembler: &mut Assembler, span: Span, is_data: bool) {
        if let Some(OpenKernel { braces: braces @ Braces::Awaited, span, .. }) = &mut self.kernel {
            assembler.report(Problem::error(*span, "expected `{` after this"));
            *braces = Braces::Open;
        }
        if let Some(OpenSegment { braces: braces @ Braces::Awaited, .. }) = &mut self.segment {
            *braces = Braces::None;
            // cudasm's sources have code straight after the directive.
            if self.is_in_kernel() {
                let message = "inside a kernel, a segment's data goes between `{` and `}`";
                is_data.then(|| assembler.report(Problem::error(span, message)));
                self.end_segment(assembler);
            }
        }
    }

    /// Call before an instruction, which ends a segment that has no braces.
    pub fn enter_code(&mut self, assembler: &mut Assembler, span: Span) -> Result<(), Problem> {
        if self.segment.as_ref().is_some_and(|open| open.braces == Braces::Open) {
            return Err(Problem::error(span, "a segment holds only data, such as `d.u32 1, 2` or `d.f32 0.5f`"));
        }
        self.end_segment(assembler);
        Ok(())
    }

    fn end_segment(&mut self, assembler: &mut Assembler) {
        let Some(OpenSegment { mut segment, span, braces }) = self.segment.take() else { return };
        if braces == Braces::Open {
            assembler.report(Problem::error(span, "this segment is not closed: it needs a `}`"));
        }
        segment.data = (assembler.offset() > 0).then_some(assembler.section_index());
        assembler.section_mut().unstored = segment.size.unwrap_or(0).saturating_sub(assembler.offset() as u64);
        let code = self.kernel.as_ref().map(|kernel| assembler.module.sections[kernel.section].name.clone());
        assembler.enter_section(code.as_deref().unwrap_or(LOOSE_CODE), true);
        // With neither data nor a size it only names an offset, and cudasm writes nothing for it either.
        if segment.data.is_some() || segment.size.is_some() {
            match segment.to_part(&assembler.module, self.is_in_kernel()) {
                Ok(part) => self.add(assembler, part),
                Err(message) => assembler.report(Problem::error(span, message)),
            }
        }
    }

    /// Ends whatever is open.
    pub fn finish(&mut self, assembler: &mut Assembler) {
        self.end_segment(assembler);
        let Some(OpenKernel { name, span, braces, section, resources, parts: [before, after] }) = self.kernel.take()
        else {
            return;
        };
        if braces != Braces::None {
            assembler
                .report(Problem::error(span, format!("the kernel {} is not closed: it needs a `}}`", quoted(&name))));
        }
        let amounts =
            RESOURCES.iter().zip(resources).map(|(resource, amount)| entry(resource.key, amount.unwrap_or(0)));
        let code = Part::Bytes { name: CODE.to_owned(), section };
        let parts: Vec<Part> =
            [entry("name", name)].into_iter().chain(amounts).chain(before).chain([code]).chain(after).collect();
        assembler.module.kernels.extend(cubin::kernel(&parts, &assembler.module));
        assembler.module.outline.push(Part::Block { name: KERNEL.to_owned(), parts });
        assembler.enter_section(LOOSE_CODE, true);
        assembler.set_label_scope(None);
    }
}
