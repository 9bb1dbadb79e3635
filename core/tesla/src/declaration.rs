//! Constants, global variables and samplers: as blocks of a cubin, and as directives.

use crate::cubin::{DATA, entry, number, section_of, value};
use crate::format::WORD_BYTES;
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Module, Part, Problem, Statement};

const SPACE_BYTES: u64 = 0x1_0000;
const LAST_SPACE: i128 = 15;
const LAST_TEXTURE_UNIT: i128 = 255;

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Constant,
    /// Variables in global memory, which the driver places.
    Relocated,
}

/// A stretch of a memory space.
pub struct Segment {
    pub memory: Memory,
    /// A kernel's own constants have none.
    pub name: Option<String>,
    pub space: u64,
    pub offset: u64,
    /// If it is not simply that of the data.
    pub size: Option<u64>,
    pub data: Option<usize>,
}

pub fn is_name(text: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
    text.starts_with(|c: char| !c.is_ascii_digit() && c != '.') && text.bytes().all(is_name_byte)
}

fn name(text: Statement) -> Result<String, Problem> {
    let error = || Problem::error(text.span, format!("expected a name, found {}", quoted(text.text)));
    is_name(text.text).then(|| text.text.to_owned()).ok_or_else(error)
}

impl Segment {
    /// Reads `SPACE:OFFSET [NAME] [, SIZE]`.
    pub fn parse(memory: Memory, assembler: &Assembler, whole: Statement, rest: Statement) -> Result<Segment, Problem> {
        let usage =
            || Problem::error(whole.span, "expected `SPACE:OFFSET NAME`, and perhaps `, SIZE`: `0:0x0010 table`");
        let (place, size) = match rest.arguments()[..] {
            [place] => (place, None),
            [place, size] => (place, Some(assembler.number(size, 0..=u32::MAX.into())? as u64)),
            _ => return Err(usage()),
        };
        let colon = place.text.find(':').ok_or_else(usage)?;
        let space = assembler.number(place.part(0..colon).trimmed(), 0..=LAST_SPACE)? as u64;
        let after = place.after(colon + 1);
        let length = after.text.find([' ', '\t']).unwrap_or(after.text.len());
        let offset = assembler.number(after.part(0..length), 0..=u32::MAX.into())? as u64;
        let name = Some(after.after(length)).filter(|text| !text.text.is_empty()).map(name).transpose()?;
        Ok(Segment { memory, name, space, offset, size, data: None })
    }

    /// Takes the place of a segment whose directive has an error.
    pub fn stand_in() -> Segment {
        Segment { memory: Memory::Relocated, name: Some("_".to_owned()), space: 0, offset: 0, size: None, data: None }
    }

    /// The segment that `part` is, if a directive would give just that block again.
    pub fn of(part: &Part, module: &Module, is_in_kernel: bool) -> Option<Segment> {
        let Part::Block { parts, .. } = part else { return None };
        let data = section_of(parts, DATA);
        let stored = data.map(|section| module.sections[section].bytes.len() as u64);
        let field = |key| number(parts, key).filter(|number| *number <= u32::MAX.into());
        let segment = Segment {
            memory: if value(parts, "segname")? == "reloc" { Memory::Relocated } else { Memory::Constant },
            name: value(parts, "name").filter(|name| is_name(name)).map(str::to_owned),
            space: field("segnum").filter(|space| i128::from(*space) <= LAST_SPACE)?,
            offset: field("offset")?,
            size: Some(field("bytes")?).filter(|size| Some(*size) != stored),
            data,
        };
        (stored != Some(0) && segment.to_part(module, is_in_kernel).as_ref() == Ok(part)).then_some(segment)
    }

    pub fn directive(&self) -> String {
        let keyword = if self.memory == Memory::Constant { ".constseg" } else { ".reloc" };
        let name = self.name.as_ref().map_or(String::new(), |name| format!(" {name}"));
        let size = self.size.map_or(String::new(), |size| format!(", {size}"));
        format!("{keyword} {}:{:#06x}{name}{size}", self.space, self.offset)
    }

    pub fn to_part(&self, module: &Module, is_in_kernel: bool) -> Result<Part, String> {
        let stored = self.data.map_or(0, |section| module.sections[section].bytes.len() as u64);
        let size = self.size.unwrap_or(stored);
        if stored > size.next_multiple_of(WORD_BYTES as u64) {
            return Err(format!("the segment's size is {size} bytes, and its data has {stored}"));
        }
        if self.memory == Memory::Constant && self.offset + size > SPACE_BYTES {
            return Err(format!("this ends at {:#x}, and a constant space at {SPACE_BYTES:#x}", self.offset + size));
        }
        let (block, segname) = match self.memory {
            Memory::Constant => (if is_in_kernel { "const" } else { "consts" }, "const"),
            Memory::Relocated => ("reloc", "reloc"),
        };
        let name = match &self.name {
            _ if block == "const" => None,
            Some(name) => Some(entry("name", name)),
            None => return Err("outside a kernel, a segment needs a name by which the host finds it".to_owned()),
        };
        let place = [entry("segname", segname), entry("segnum", self.space), entry("offset", self.offset)];
        let data = self.data.map(|section| Part::Bytes { name: DATA.to_owned(), section });
        let parts = name.into_iter().chain(place).chain([entry("bytes", size)]).chain(data).collect();
        Ok(Part::Block { name: block.to_owned(), parts })
    }
}

/// A texture reference, and the unit that it is bound to.
pub struct Sampler {
    name: String,
    unit: i128,
}

impl Sampler {
    /// Reads `NAME, UNIT`.
    pub fn parse(assembler: &Assembler, whole: Statement, rest: Statement) -> Result<Sampler, Problem> {
        let [text, unit] = rest.arguments()[..] else {
            return Err(Problem::error(whole.span, "expected a name and a texture unit: `.sampler image, 0`"));
        };
        Ok(Sampler { name: name(text)?, unit: assembler.number(unit, 0..=LAST_TEXTURE_UNIT)? })
    }

    /// The sampler that `part` is, if a directive would give just that block again.
    pub fn of(part: &Part) -> Option<Sampler> {
        let Part::Block { parts, .. } = part else { return None };
        let sampler = Sampler { name: value(parts, "name")?.to_owned(), unit: number(parts, "texunit")?.into() };
        (is_name(&sampler.name) && sampler.unit <= LAST_TEXTURE_UNIT && sampler.to_part() == *part).then_some(sampler)
    }

    pub fn directive(&self) -> String {
        format!(".sampler {}, {}", self.name, self.unit)
    }

    pub fn to_part(&self) -> Part {
        Part::Block { name: "sampler".to_owned(), parts: vec![entry("name", &self.name), entry("texunit", self.unit)] }
    }
}

/// `.keep "…"` carries a line of a cubin that no other directive stands for.
pub fn keep_directive(line: &str) -> String {
    format!(".keep \"{}\"", line.replace('\\', r"\\").replace('"', "\\\""))
}

pub fn kept_line(rest: Statement) -> Result<Part, Problem> {
    if rest.unquoted().len() == rest.text.len() {
        return Err(Problem::error(rest.span, "expected a line of the cubin in double quotes"));
    }
    let pieces: Vec<String> = rest.unquoted().split(r"\\").map(|piece| piece.replace("\\\"", "\"")).collect();
    Ok(Part::Line(pieces.join("\\")))
}
