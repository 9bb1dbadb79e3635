//! Writes the source of an OpenCL 2 binary.

use super::inner::{self, CODE_ALIGNMENT, HIGH, SAMPLER_SIZE, SAMPLER_TAG};
use super::read::{Binary, Kernel};
use super::write::{Subject, outer_sections};
use super::*;
use crate::clrx::formats::format::Form;
use crate::clrx::formats::hsa;
use crate::clrx::formats::opencl::METADATA;
use crate::clrx::formats::opencl::outer::TEXT;
use crate::clrx::formats::source::{self, Entry, Text};
use crate::elf::{Relocation, number};
use std::collections::BTreeMap;
use std::ops::Range;

/// A label at the start of each section of [`DATA`].
const LABELS: [&str; 3] = ["rwdata", "bssdata", "globaldata"];

/// Relocations that share a label.
struct Run<'a> {
    label: String,
    relocations: &'a [Relocation],
}

/// The expression for each relocated word, by its offset in all the code.
fn references(runs: &[Run]) -> BTreeMap<usize, String> {
    let mut references = BTreeMap::new();
    for Run { label, relocations } in runs {
        for Relocation { offset, kind, addend, .. } in *relocations {
            references.insert(*offset as usize, source::half(label, *addend, *kind == HIGH));
        }
    }
    references
}

impl Binary<'_> {
    /// Whether the code needs `.hsalayout`, or seems to have been written with it.
    fn is_shared(&self) -> bool {
        let places: Vec<&Range<usize>> = self.inner.kernels.iter().map(|kernel| &kernel.range).collect();
        let follows = |pair: &[&Range<usize>]| {
            let is_padded = pair[1].start == pair[0].end.next_multiple_of(CODE_ALIGNMENT);
            is_padded && self.code[pair[0].end..pair[1].start].iter().all(|byte| *byte == 0)
        };
        let (Some(first), Some(last)) = (places.first(), places.last()) else { return false };
        let is_apart = first.start == 0 && last.end == self.code.len() && places.windows(2).all(follows);
        let is_unbroken = places.len() > 1 && places.windows(2).all(|pair| pair[0].end == pair[1].start);
        let has_headers = self.kernels.iter().all(|kernel| kernel.description.setup.len() == hsa::SIZE);
        !is_apart
            || is_unbroken && has_headers
            || !self.inner.relocations.is_sorted_by_key(|relocation| relocation.offset)
    }

    fn write_data(&self, text: &mut Text, runs: &[Run]) {
        let inner = &self.inner;
        for index in [CONSTANTS, 0, ZEROS].into_iter().filter(|index| inner.size_of(*index) > 0) {
            let alignment = Some(inner.zeros_alignment).filter(|alignment| index == ZEROS && *alignment != 8);
            text.line(
                0,
                &format!("{}{}", DATA[index].1, alignment.map(|size| format!(" align={size}")).unwrap_or_default()),
            );
            let mut labels: Vec<&str> =
                runs.iter().filter(|run| run.relocations[0].symbol == index).map(|run| &*run.label).collect();
            labels.dedup();
            labels.iter().for_each(|label| text.line(0, &format!("{label}:")));
            let lines =
                if index == ZEROS { vec![format!(".skip {}", inner.zeros)] } else { source::data(inner.data[index]) };
            lines.iter().for_each(|line| text.line(1, line));
        }
        let samplers = inner.samplers.chunks(SAMPLER_SIZE as usize);
        if samplers
            .clone()
            .all(|sampler| sampler.len() == SAMPLER_SIZE as usize && number(sampler, 0, 4) == SAMPLER_TAG)
        {
            samplers.for_each(|sampler| text.line(0, &format!(".sampler {:#x}", number(sampler, 4, 4))));
        } else {
            text.data(0, SAMPLER_INIT, &inner.samplers);
        }
        inner
            .sampler_offsets
            .iter()
            .enumerate()
            .for_each(|(id, offset)| text.line(0, &format!(".samplerreloc {offset}, {id}")));
    }

    fn write_description(&self, text: &mut Text, form: Form, index: usize) {
        let Kernel { name, description, code, samplers } = &self.kernels[index];
        text.kernel(name);
        let subject = Subject {
            index,
            code: &self.code[code.clone()],
            used: Default::default(),
            control: &[],
            platform: self.platform,
        };
        // Only a configuration can say which samplers a kernel uses.
        let is_wanted = form == Form::Configured || !samplers.is_empty();
        if let Some((heading, lines)) = is_wanted.then(|| recover::config(description, samplers, subject)).flatten() {
            text.block(1, heading, &lines);
            return text.control_directive(&description.setup);
        }
        let arguments = metadata::read(&description.metadata, self.platform).unwrap_or_default().arguments;
        arguments.iter().for_each(|argument| text.line(1, &format!("# {}", argument.print(true))));
        text.data(1, METADATA, &description.metadata);
        if self.inner_elf.is_none() {
            text.data(1, ISA_METADATA, &description.isa_metadata);
            text.data(1, STUB, &description.stub);
        }
        text.data(1, SETUP, &description.setup);
    }

    fn write_shared_code(&self, text: &mut Text, runs: &[Run]) {
        let entry = |Kernel { name, description, code, .. }: &Kernel| Entry {
            name: name.clone(),
            header: code.start - description.setup.len()..code.start,
            is_generated: true,
        };
        text.line(0, "\n.text");
        text.shared_code(self.code, self.kernels.iter().map(entry).collect(), references(runs));
    }

    /// Under `.hsalayout` the order of relocations follows from the names of their labels. So each run of them has a
    /// label of its own, and a trial shows which label must go to which run.
    fn shared_runs(&self, text: &mut Text) -> Vec<Run<'_>> {
        let runs = self.inner.relocations.chunk_by(|one, next| one.symbol == next.symbol && one.offset < next.offset);
        let mut runs: Vec<Run> =
            runs.enumerate().map(|(index, relocations)| Run { label: format!("data.{index}"), relocations }).collect();
        if runs.len() > 1 {
            let labels: Vec<&str> = runs.iter().map(|run| &*run.label).collect();
            let (declaration, mut trial) = (format!(".local {}", labels.join(", ")), text.sibling());
            text.line(0, &format!("{declaration} # This keeps the order of the relocations."));
            trial.line(0, &declaration);
            self.write_data(&mut trial, &runs);
            self.write_shared_code(&mut trial, &runs);
            let mentions = Mentions::of(&trial.finish().source);
            let ordered = mentions.order().into_iter().filter(|name| name.starts_with("data."));
            runs.iter_mut().zip(ordered).for_each(|(run, label)| run.label = label.to_owned());
        }
        runs
    }

    pub fn write(&self, text: &mut Text, form: Form) {
        let (platform, is_shared) = (self.platform, self.is_shared());
        text.address_size(platform.is_64);
        text.line(0, &format!(".driver_version {}", platform.driver_version));
        if self.inner_elf.is_some() {
            text.architecture(self.inner.architecture, driver::architecture(platform));
        }
        text.string(".compile_options", self.options, b"");
        text.string(".acl_version", self.acl_version, driver::acl_version(platform.driver_version));
        if is_shared {
            text.line(0, ".hsalayout");
            let runs = self.shared_runs(text);
            self.write_data(text, &runs);
            (0..self.kernels.len()).for_each(|index| self.write_description(text, form, index));
            self.write_shared_code(text, &runs);
        } else {
            let runs = self
                .inner
                .relocations
                .chunks(1)
                .map(|one| Run { label: LABELS[one[0].symbol].to_owned(), relocations: one });
            let runs: Vec<Run> = runs.collect();
            self.write_data(text, &runs);
            let references = references(&runs);
            for (index, Kernel { code, .. }) in self.kernels.iter().enumerate() {
                self.write_description(text, form, index);
                text.line(0, TEXT);
                let own = references
                    .range(code.clone())
                    .map(|(offset, expression)| (offset - code.start, expression.clone()));
                text.code(&self.code[code.clone()], own.collect());
            }
        }
        let loaded = [DATA[0].2, DATA[1].2, DATA[2].2, inner::CODE, inner::SAMPLERS, ".note"];
        text.extra_sections(".inner", &self.inner_elf.as_ref().map(|elf| elf.others(&loaded)).unwrap_or_default());
        let known = outer_sections(!self.kernels.is_empty(), self.inner_elf.is_some());
        text.extra_sections(".main", &self.outer.others(known));
    }
}
