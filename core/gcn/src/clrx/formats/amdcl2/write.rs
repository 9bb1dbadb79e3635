//! Writes an OpenCL 2 binary.

use super::driver::{self, INNER_FILE};
use super::inner::{self, CODE_ALIGNMENT, HIGH, Inner, LOW, SAMPLER_SIZE, SAMPLER_TAG};
use super::*;
use crate::clrx::formats::hsa::{self, CONTROL};
use crate::clrx::formats::opencl::METADATA;
use crate::clrx::formats::opencl::outer::{COMMENT, Outer, RODATA, TEXT};
use crate::clrx::formats::program::{Context, Owner, Platform};
use crate::clrx::formats::registers::Registers;
use crate::elf::{Relocation, STT_OBJECT, Symbol, words};
use opscope_model::wording::count;
use opscope_source::AddressPart;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub const OPTIONS: &str = "__OpenCL_compiler_options";
pub const ACL_VERSION: &str = "acl_version_string";
/// A kernel's name stands between a prefix and a suffix in the outer file's symbols.
pub const METADATA_PREFIX: &str = "__OpenCL_&__OpenCL_";
pub const ISA_PREFIX: &str = "__ISA_&__OpenCL_";
pub const METADATA_SUFFIX: &str = "_kernel_metadata";
pub const BINARY_SUFFIX: &str = "_kernel_binary";

/// What a kernel's configuration stands for, or what its source spells out.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Description {
    pub metadata: Vec<u8>,
    pub setup: Vec<u8>,
    /// These two are only for drivers with no inner file.
    pub stub: Vec<u8>,
    pub isa_metadata: Vec<u8>,
}

/// What a configuration is for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub index: usize,
    pub code: &'a [u8],
    pub used: Registers,
    pub control: &'a [u8],
    pub platform: Platform,
}

impl Config {
    /// The error says what the kernel does wrong.
    pub fn describe(&self, Subject { index, code, used, control, platform }: Subject) -> Result<Description, String> {
        let (metadata, setup) =
            (metadata::write(self, index, platform)?, setup::header(self, used, control, platform)?);
        if platform.driver_version >= INNER_FILE {
            return Ok(Description { metadata, setup, ..Description::default() });
        }
        Ok(Description {
            metadata,
            setup,
            stub: stub::write(self, used, code, platform)?,
            isa_metadata: stub::ISA_METADATA.to_vec(),
        })
    }
}

impl OpenCl2 {
    fn describe(&mut self, context: &Context, index: usize) -> Result<Description, Problem> {
        let (kernel, own) = (&context.program.kernels[index], |name: &str| context.bytes(Owner::Kernel(index), name));
        if context.is_configured(index) {
            let (code, control) = (own(TEXT).unwrap_or_default(), context.control_directive(index)?);
            let subject = Subject { index, code, used: kernel.registers, control, platform: context.program.platform };
            self.configs[index].settings = kernel.settings.clone();
            return self.configs[index].describe(subject).map_err(|predicate| context.kernel_error(index, &predicate));
        } else if own(CONTROL).is_some() {
            return Err(context.kernel_error(index, "has a `.control_directive`, which needs an `.hsaconfig`"));
        }
        let [metadata, setup, stub] = [METADATA, SETUP, STUB].map(|name| own(name).unwrap_or_default().to_vec());
        Ok(Description {
            metadata,
            setup,
            stub,
            isa_metadata: own(ISA_METADATA).unwrap_or(stub::ISA_METADATA).to_vec(),
        })
    }

    /// The section of each kernel's code, and its part of that.
    fn places(&self, context: &Context) -> Result<Vec<(usize, Range<usize>)>, Problem> {
        let (program, shared) = (&context.program, context.program.find(Owner::Inner, TEXT));
        if self.is_shared {
            return Ok(context.kernel_ranges(shared)?.into_iter().map(|range| (shared.unwrap_or(0), range)).collect());
        }
        let sections = (0..program.kernels.len()).filter_map(|index| program.find(Owner::Kernel(index), TEXT));
        Ok(sections.map(|section| (section, 0..context.content(section).len())).collect())
    }

    /// Puts each kernel's header and code into the inner file, and gives where each section of code starts there.
    fn lay_out(
        &self,
        context: &Context,
        descriptions: &[Description],
        inner: &mut Inner,
    ) -> Result<BTreeMap<usize, usize>, Problem> {
        let (mut starts, mut labelled) = (BTreeMap::new(), BTreeSet::new());
        inner.code = context.bytes(Owner::Inner, TEXT).unwrap_or_default().to_vec();
        for (index, (section, mut range)) in self.places(context)?.into_iter().enumerate() {
            let (kernel, setup) = (&context.program.kernels[index], &descriptions[index].setup);
            if self.is_shared {
                let has_none = !context.is_configured(index) && context.bytes(Owner::Kernel(index), SETUP).is_none();
                let size = if has_none { hsa::SIZE } else { setup.len() };
                if range.len() < size.max(1) || !labelled.insert(range.start) {
                    return Err(
                        context.kernel_error(index, &format!("needs `.skip {size}` after its label, for its header"))
                    );
                }
                inner.code[range.start..][..setup.len()].copy_from_slice(setup);
            } else {
                let start = inner.code.len().next_multiple_of(CODE_ALIGNMENT);
                inner.code.resize(start, 0);
                inner.code.extend(setup.iter().chain(context.content(section)));
                starts.insert(section, start + setup.len());
                range = start..inner.code.len();
            }
            let samplers = self.configs[index].samplers.clone();
            if let Some(id) = samplers.iter().find(|id| **id >= inner.sampler_count()) {
                let known = count(inner.sampler_count() as usize, "sampler");
                return Err(context.kernel_error(index, &format!("uses sampler {id}, but the source defines {known}")));
            }
            inner.kernels.push(inner::Kernel { name: kernel.name.clone(), range, samplers });
        }
        Ok(starts)
    }

    fn relocations(
        &self,
        context: &Context,
        starts: &BTreeMap<usize, usize>,
        inner: &Inner,
    ) -> Result<Vec<Relocation>, Problem> {
        let mut ranks = BTreeMap::new();
        if self.is_shared && !context.program.relocations.is_empty() {
            ranks.extend(self.mentions.order().into_iter().map(str::to_owned).zip(0_usize..));
        }
        let mut ranked = Vec::new();
        for (relocation, label) in context.program.relocations.iter().zip(&self.relocated) {
            let target = relocation.target;
            let symbol = DATA
                .iter()
                .position(|names| context.program.find(Owner::Inner, names.0) == target.section)
                .unwrap_or(0);
            if inner.size_of(symbol) == 0 {
                return Err(Problem::error(
                    relocation.span,
                    format!("this is an address in `{}`, which is empty", DATA[symbol].1),
                ));
            }
            let offset = (starts.get(&relocation.section).unwrap_or(&0) + relocation.offset) as u64;
            let kind = if target.part == AddressPart::High { HIGH } else { LOW };
            let rank = ranks.get(label).map_or(0, |rank| *rank as u64);
            ranked.push((rank << 32 | offset, Relocation { offset, symbol, kind, addend: target.number as i64 }));
        }
        opscope_model::sort_by_rank(&mut ranked, |each| each.0);
        Ok(ranked.into_iter().map(|each| each.1).collect())
    }

    fn check_samplers(&self, inner: &Inner) -> Result<(), String> {
        let (size, offsets) = (inner.size_of(CONSTANTS), &self.sampler_offsets);
        if !offsets.is_empty() && offsets.len() as u64 != inner.sampler_count() {
            let samplers = count(inner.sampler_count() as usize, "sampler");
            return Err(format!(
                "the last `.samplerreloc` is for sampler {}, but the source defines {samplers}",
                offsets.len() - 1
            ));
        }
        if !inner.samplers.is_empty() && size == 0
            || offsets.iter().any(|offset| offset.saturating_add(SAMPLER_SIZE) > size)
        {
            return Err("each sampler needs 8 bytes in `.globaldata`".to_owned());
        }
        Ok(())
    }

    fn inner_file(&self, context: &Context, descriptions: &[Description], whole: Span) -> Result<Vec<u8>, Problem> {
        let (platform, zeros) = (context.program.platform, context.program.find(Owner::Inner, DATA[ZEROS].0));
        let mut data = DATA.map(|names| context.bytes(Owner::Inner, names.0).unwrap_or_default());
        let listed = self.samplers.iter().flatten().flat_map(|sampler| words(&[SAMPLER_TAG, *sampler]));
        let mut inner = Inner {
            architecture: context.program.architecture(driver::architecture(platform)),
            zeros: std::mem::take(&mut data[ZEROS]).len() as u64,
            zeros_alignment: zeros
                .and_then(|index| context.program.section(index))
                .map_or(0, |section| section.alignment),
            data,
            samplers: context.bytes(Owner::Inner, SAMPLER_INIT).map_or_else(|| listed.collect(), <[u8]>::to_vec),
            sampler_offsets: self.sampler_offsets.clone(),
            extra: context.extra_sections(Owner::Inner),
            ..Inner::default()
        };
        self.check_samplers(&inner).map_err(|message| Problem::error(whole, message))?;
        let starts = self.lay_out(context, descriptions, &mut inner)?;
        if inner.kernels.is_empty() && !inner.code.is_empty() {
            return Err(Problem::error(whole, "this source has code but no `.kernel`, so the file would leave it out"));
        }
        inner.relocations = self.relocations(context, &starts, &inner)?;
        inner.file(platform).map_err(|message| Problem::error(whole, message))
    }
}

/// The outer file's own sections, in order.
pub fn outer_sections(has_kernels: bool, has_inner_file: bool) -> &'static [&'static str] {
    match (has_kernels, has_inner_file) {
        (true, _) => &[COMMENT, RODATA, TEXT],
        (false, true) => &[COMMENT, TEXT],
        (false, false) => &[COMMENT],
    }
}

pub fn file(format: &mut OpenCl2, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
    for (index, (section, range)) in format.places(context)?.into_iter().enumerate() {
        context.place_kernel(index, section, range);
    }
    let (context, platform, error) =
        (&*context, context.program.platform, |message: String| Problem::error(whole, message));
    let (kernels, is_new) = (&context.program.kernels, platform.driver_version >= INNER_FILE);
    let flags = driver::chip_number(platform).map_err(error)?;
    let descriptions =
        (0..kernels.len()).map(|index| format.describe(context, index)).collect::<Result<Vec<_>, _>>()?;
    let mut outer =
        Outer::new(platform.is_64, driver::machine(platform.is_64), outer_sections(!kernels.is_empty(), is_new));
    let extra = context.extra_sections(Owner::Main);
    outer.elf.flags = flags;
    outer.append(COMMENT, if format.compile_options.is_empty() { "" } else { OPTIONS }, &format.compile_options);
    for (kernel, description) in kernels.iter().zip(&descriptions) {
        outer.append(RODATA, &format!("{METADATA_PREFIX}{}{METADATA_SUFFIX}", kernel.name), &description.metadata);
    }
    if let Some(index) = extra.iter().position(|section| section.name == ".brig") {
        let (name, size) = ("__BRIG__".to_owned(), extra[index].size());
        outer.symbols.push(Symbol { name, size, kind: STT_OBJECT, section: 7 + index, ..Symbol::default() });
    }
    if is_new {
        outer.append(TEXT, "", &format.inner_file(context, &descriptions, whole)?);
    } else if context.program.sections_of(Owner::Inner).iter().any(|(index, _)| !context.content(*index).is_empty()) {
        return Err(error("code or data outside a kernel needs a `.driver_version` of 191205 or later".to_owned()));
    } else {
        for (index, (kernel, Description { stub, setup, isa_metadata, .. })) in
            kernels.iter().zip(&descriptions).enumerate()
        {
            let binary = [stub, setup, context.bytes(Owner::Kernel(index), TEXT).unwrap_or_default()].concat();
            outer.append(TEXT, &format!("{ISA_PREFIX}{}{BINARY_SUFFIX}", kernel.name), &binary);
            outer.append(RODATA, &format!("{ISA_PREFIX}{}{METADATA_SUFFIX}", kernel.name), isa_metadata);
        }
    }
    let usual = driver::acl_version(platform.driver_version);
    outer.append(COMMENT, ACL_VERSION, if format.acl_version.is_empty() { usual } else { &format.acl_version });
    outer.file(extra).map_err(error)
}
