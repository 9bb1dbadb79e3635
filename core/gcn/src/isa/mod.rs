//! The instruction tables, one file for each group.
//!
//! `Sop1.op(3, 0)` is opcode 3 up to gfx7 and 0 from gfx8 on. In a sentence, a, b and c are the sources in order.

mod atomic;
mod buffer;
mod clrx;
mod compare;
mod control;
mod convert;
mod float;
mod graphics;
mod image;
mod integer;
mod movement;
mod packed;
mod scalar;
mod scalar_memory;
mod shared_memory;

pub use buffer::SEGMENT;

use crate::device::Generation::{self, Gfx8};
use crate::device::{DEVICES, Device};
use crate::format::{Codes, DPP, Format, SDWA};
use crate::layout::scalar::Part;
use crate::layout::vector::traits::{COMPARES, ONLY_LONG};
use crate::layout::vector::{SRC0, Shape};
use crate::layout::{self, lane_controls};
use opscope_encoding::{Form, Node, Table, either, lazy, seq, shared};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What every group's file uses.
mod prelude {
    pub(super) use super::Isa;
    pub(super) use crate::device::Generation::*;
    pub(super) use crate::format::Format::*;
    pub(super) use crate::layout::vector::traits::*;
    pub(super) use crate::layout::vector::{Shape, shape};
    pub(super) use crate::operand::Type::*;

    pub(super) const F16_1: Shape = shape(F16, &[F16]);
    pub(super) const F16_2: Shape = shape(F16, &[F16, F16]);
    pub(super) const F16_3: Shape = shape(F16, &[F16, F16, F16]);
    pub(super) const F32_1: Shape = shape(F32, &[F32]);
    pub(super) const F32_2: Shape = shape(F32, &[F32, F32]);
    pub(super) const F32_3: Shape = shape(F32, &[F32, F32, F32]);
    pub(super) const F64_1: Shape = shape(F64, &[F64]);
    pub(super) const F64_2: Shape = shape(F64, &[F64, F64]);
    pub(super) const F64_3: Shape = shape(F64, &[F64, F64, F64]);
    pub(super) const I16_2: Shape = shape(I16, &[I16, I16]);
    pub(super) const I16_3: Shape = shape(I16, &[I16, I16, I16]);
    pub(super) const I32_1: Shape = shape(I32, &[I32]);
    pub(super) const I32_2: Shape = shape(I32, &[I32, I32]);
    pub(super) const I32_3: Shape = shape(I32, &[I32, I32, I32]);
}

/// The priority of a second name for an instruction, which is never decoded. SDWA and DPP add one to it.
const ALIAS: u8 = 0;

pub fn is_alias(form: &Form) -> bool {
    form.priority <= ALIAS + 1
}

pub fn table(device: &'static Device) -> &'static Table {
    static TABLES: [[OnceLock<Table>; 2]; DEVICES.len()] =
        [const { [OnceLock::new(), OnceLock::new()] }; DEVICES.len()];
    TABLES[device.index()][usize::from(device.is_clrx)].get_or_init(|| {
        let mut isa = Isa {
            device,
            generation: device.generation(),
            forms: Vec::new(),
            scalar_layouts: BTreeMap::new(),
            layouts: BTreeMap::new(),
        };
        for group in [
            scalar::add,
            control::add,
            scalar_memory::add,
            movement::add,
            float::add,
            integer::add,
            convert::add,
            compare::add,
            packed::add,
            graphics::add,
            shared_memory::add,
            buffer::add,
            image::add,
            atomic::add,
        ] {
            group(&mut isa);
        }
        if device.is_clrx {
            clrx::adapt(&mut isa);
        }
        Table::new(isa.forms)
    })
}

/// The ways to encode a vector instruction, in the order in which the assembler tries them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    Short,
    Long,
    Sdwa,
    Dpp,
}

impl Encoding {
    pub const ALL: [Encoding; 4] = [Encoding::Short, Encoding::Long, Encoding::Sdwa, Encoding::Dpp];

    pub fn suffix(self) -> &'static str {
        ["_e32", "_e64", "_sdwa", "_dpp"][self as usize]
    }
}

/// A name or a sentence, which may be put together from parts.
trait Text: Into<Cow<'static, str>> {
    fn kept(self) -> &'static str {
        match self.into() {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => text.leak(),
        }
    }
}

impl<T: Into<Cow<'static, str>>> Text for T {}

fn always_has_literal(syntax: &Node) -> bool {
    match syntax {
        Node::Sequence(nodes) => nodes.iter().any(always_has_literal),
        node => node.field().is_some_and(|field| field.name == layout::LITERAL.name),
    }
}

struct Isa {
    device: &'static Device,
    generation: Generation,
    forms: Vec<Form>,
    /// Many instructions have the same operands.
    scalar_layouts: BTreeMap<(Format, Vec<Part>), Node>,
    layouts: BTreeMap<(Shape, Encoding), Node>,
}

impl Isa {
    /// Adds an instruction if this generation has it. `operands` is all that follows the mnemonic.
    fn form(
        &mut self,
        name: impl Text,
        codes: Codes,
        doc: impl Text,
        operands: impl FnOnce(&'static Device) -> Node + Send + 'static,
    ) -> Option<&mut Form> {
        let device = self.device;
        self.form_with(name, codes, doc, lazy(move || operands(device)))
    }

    fn form_with(&mut self, name: impl Text, codes: Codes, doc: impl Text, operands: Node) -> Option<&mut Form> {
        let ((format, number), mnemonic) = (codes.of(self.generation)?, name.kept());
        let header = format.header(self.generation);
        let opcode = format.opcode(self.generation, number);
        // Formats with a longer prefix take their opcodes from those with a shorter one.
        let priority = 2 * header.encoding.0.width() as u8;
        let syntax = seq![mnemonic, operands];
        // A literal that a source may call for lies past this width.
        let width = if always_has_literal(&syntax) { 64 } else { 32 * header.words as u32 };
        Some(self.forms.push_mut(Form {
            mnemonic,
            variant: header.name,
            doc: doc.kept(),
            opcode,
            width,
            priority,
            syntax,
        }))
    }

    fn scalar(&mut self, name: impl Text, codes: Codes, parts: &[Part], doc: impl Text) {
        let Some((format, _)) = codes.of(self.generation) else { return };
        let operands = self.scalar_layouts.entry((format, parts.to_vec())).or_insert_with(|| {
            let operands = layout::scalar::scalar(self.device, format, parts);
            if always_has_literal(&operands) { operands } else { shared(operands, None) }
        });
        let operands = operands.clone();
        self.form_with(name, codes, doc, operands);
    }

    /// Adds one encoding of a vector instruction. It can be written with its suffix or without.
    fn encoding(
        &mut self,
        name: &'static str,
        codes: Codes,
        encoding: Encoding,
        shows_suffix: bool,
        doc: &'static str,
        operands: Node,
    ) {
        let Some((format, number)) = codes.of(self.generation) else { return };
        let first_in_vop3 = match format {
            Format::Vop2 => 256,
            Format::Vop1 if self.generation < Gfx8 => 384,
            Format::Vop1 => 320,
            Format::Vintrp => 624,
            _ => 0,
        };
        let is_clrx = self.device.is_clrx;
        let is_promoted = encoding == Encoding::Long && format != Format::Vop3p;
        let codes = if is_promoted { Format::Vop3.all(first_in_vop3 + number) } else { codes };
        let Some(form) = self.form_with(name, codes, doc, operands.clone()) else { return };
        if !is_clrx {
            let suffixed = format!("{name}{}", encoding.suffix()).kept();
            form.syntax = seq![if shows_suffix { either![suffixed, name] } else { either![name, suffixed] }, operands];
        }
        if let Encoding::Sdwa | Encoding::Dpp = encoding {
            let (code, variant) = if encoding == Encoding::Sdwa { (SDWA, "SDWA") } else { (DPP, "DPP") };
            form.opcode.mask |= SRC0.bits.mask();
            form.opcode.value |= SRC0.bits.place(code);
            (form.width, form.priority, form.variant) = (64, form.priority + 1, variant);
        }
    }

    /// Adds every encoding of a vector instruction.
    fn vector(&mut self, name: impl Text, codes: Codes, shape: Shape, doc: impl Text) {
        let Some((format, _)) = codes.of(self.generation) else { return };
        let (name, doc, device) = (name.kept(), doc.kept(), self.device);
        let has_choice = !matches!(format, Format::Vop3 | Format::Vop3p);
        let shape = if device.is_clrx && !has_choice { shape | ONLY_LONG } else { shape };
        for encoding in Encoding::ALL {
            let (exists, layout): (bool, fn(&'static Device, Shape) -> Node) = match encoding {
                Encoding::Short if device.is_clrx => (has_choice, layout::clrx_vector::short),
                Encoding::Short => (has_choice, layout::vector::short),
                Encoding::Long if format == Format::Vop3p => (true, layout::packed::packed),
                Encoding::Long if device.is_clrx => (true, layout::clrx_vector::long),
                Encoding::Long => (true, layout::vector::long),
                Encoding::Sdwa => (has_choice && lane_controls::has_sdwa(device, shape), lane_controls::sdwa),
                Encoding::Dpp => (has_choice && lane_controls::has_dpp(device, shape), lane_controls::dpp),
            };
            if exists {
                let build = || lazy(move || layout(device, shape));
                let operands = match format {
                    Format::Vop3p => build(),
                    _ => self.layouts.entry((shape, encoding)).or_insert_with(build).clone(),
                };
                let is_unmarked = encoding == Encoding::Sdwa && shape.is(COMPARES) && self.generation == Gfx8;
                self.encoding(name, codes, encoding, has_choice && !is_unmarked, doc, operands);
            }
        }
    }

    /// Lets `add`'s instructions be assembled, but leaves decoding to those that have the same opcodes.
    fn aliases(&mut self, add: impl FnOnce(&mut Isa)) {
        let first = self.forms.len();
        add(self);
        self.forms[first..].iter_mut().for_each(|form| form.priority = ALIAS + form.priority % 2);
    }
}
