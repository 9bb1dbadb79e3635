//! `.arg`, parsed and printed from one list of the fields that each type has.

use super::MOST_ARGUMENTS;
use super::types::{Class, Type};
use crate::clrx::formats::pseudo_op::{PseudoOp, bits, choice, name, unknown};
use crate::clrx::formats::source::string;
use crate::disassemble::spellable;
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Problem, Statement};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Constant,
    Local,
}

pub const SPACES: [Space; 3] = [Space::Global, Space::Constant, Space::Local];
const SPACE_NAMES: [&str; 3] = ["global", "constant", "local"];

pub const CONST: u64 = 1;
pub const RESTRICT: u64 = 2;
pub const VOLATILE: u64 = 4;
const QUALIFIERS: [&str; 3] = ["const", "restrict", "volatile"];

/// Bits of an image's access, and of the use that a kernel makes of an argument.
pub const READ: u64 = 1;
pub const WRITE: u64 = 2;
/// Two spellings of each value from 1 on.
const ACCESSES: [&str; 6] = ["read_only", "rdonly", "write_only", "wronly", "read_write", "rdwr"];
const USAGES: [&str; 3] = ["unused", "rdonly", "wronly"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    /// What the driver reports as its type.
    pub type_name: Vec<u8>,
    /// For a pointer, what it points to.
    pub kind: Type,
    /// Only a pointer has one.
    pub space: Option<Space>,
    pub qualifiers: u64,
    pub access: u64,
    pub structure_size: u64,
    pub buffer_size: u64,
    pub id: Option<u64>,
    pub usage: u64,
}

/// What may follow the type.
#[derive(Clone, Copy)]
enum Field {
    StructureSize,
    Space,
    Qualifiers,
    Access,
    BufferSize,
    Id,
    Usage,
}

/// Resources that are numbered together.
pub struct Pool {
    pub what: &'static str,
    pub ids: Range<u64>,
    /// Where numbering starts for arguments that name no id.
    pub first: u64,
    /// An id that any number of arguments may have.
    pub shared: Option<u64>,
}

impl Pool {
    pub fn new(what: &'static str, ids: Range<u64>) -> Pool {
        Pool { what, first: ids.start, ids, shared: None }
    }
}

impl Argument {
    pub fn new(name: &str, kind: Type, space: Option<Space>) -> Argument {
        let type_name = (kind.opencl_name() + if space.is_some() { "*" } else { "" }).into_bytes();
        let (name, usage) = (name.to_owned(), READ | WRITE);
        Argument {
            name,
            type_name,
            kind,
            space,
            qualifiers: 0,
            access: READ,
            structure_size: 0,
            buffer_size: 0,
            id: None,
            usage,
        }
    }

    /// Whether it is of this class, and not a pointer to it.
    pub fn is(&self, class: Class) -> bool {
        self.space.is_none() && self.kind.base.class == class
    }

    pub fn is_image(&self, access: u64) -> bool {
        self.is(Class::Image) && self.access == access
    }

    fn can_point_to(kind: Type) -> bool {
        !matches!(kind.base.class, Class::Image | Class::Sampler | Class::Counter)
    }

    /// The first type with which `is_right` accepts the argument. The one that its type's name spells is tried first.
    pub fn with_fitting_type(self, is_amdcl2: bool, is_right: &dyn Fn(&Argument) -> bool) -> Option<Argument> {
        let spelled = self.type_name.strip_suffix(b"*").unwrap_or(&self.type_name);
        let named = Type::all(is_amdcl2).find(|kind| kind.opencl_name().as_bytes() == spelled);
        let kinds = named.into_iter().chain(Type::all(is_amdcl2));
        let mut kinds = kinds.filter(|kind| self.space.is_none() || Argument::can_point_to(*kind));
        let mut argument = Some(self.clone()).filter(|_| spellable(&self.name) == self.name)?;
        kinds
            .any(|kind| {
                argument.kind = kind;
                is_right(&argument)
            })
            .then_some(argument)
    }

    fn field(&self, index: usize, is_amdcl2: bool) -> Option<Field> {
        let class = self.kind.base.class;
        let has_id = match self.space {
            Some(space) => space != Space::Local && !is_amdcl2,
            None => matches!((class, is_amdcl2), (Class::Image | Class::Counter, _) | (Class::Sampler, true)),
        };
        let fields = [
            (Field::StructureSize, class == Class::Structure),
            (Field::Space, self.space.is_some()),
            (Field::Qualifiers, self.space.is_some()),
            (Field::Access, class == Class::Image),
            (Field::BufferSize, self.space == Some(Space::Constant) && !is_amdcl2),
            (Field::Id, has_id),
            (Field::Usage, true),
        ];
        fields.into_iter().filter(|field| field.1).nth(index).map(|field| field.0)
    }

    fn set(
        &mut self,
        field: Field,
        text: Statement,
        assembler: &mut Assembler,
        is_amdcl2: bool,
    ) -> Result<(), Problem> {
        match field {
            Field::StructureSize => self.structure_size = bits(assembler, text, 32)?,
            Field::Space => self.space = Some(SPACES[choice(text, "an address space", &SPACE_NAMES)?]),
            _ if text.text.is_empty() => {}
            Field::Qualifiers => {
                let mut rest = text;
                while !rest.text.is_empty() {
                    let length = rest.text.find(|c: char| c.is_ascii_whitespace()).unwrap_or(rest.text.len());
                    self.qualifiers |= 1 << choice(rest.part(0..length), "a qualifier", &QUALIFIERS)?;
                    rest = rest.after(length);
                }
            }
            Field::Access => {
                self.access =
                    1 + choice(text, "an image's access", &ACCESSES[..if is_amdcl2 { 6 } else { 4 }])? as u64 / 2
            }
            Field::BufferSize => self.buffer_size = bits(assembler, text, 32)?,
            Field::Id => self.id = Some(assembler.number(text, 0..=1023)? as u64),
            Field::Usage => {
                self.usage = choice(text, "a use of an argument", &USAGES[..if is_amdcl2 { 3 } else { 1 }])? as u64
            }
        }
        Ok(())
    }

    fn print_field(&self, field: Field) -> String {
        let unless = |is_usual: bool, text: String| if is_usual { String::new() } else { text };
        match field {
            Field::StructureSize => self.structure_size.to_string(),
            Field::Space => self.space.map_or("", |space| SPACE_NAMES[space as usize]).to_owned(),
            Field::Qualifiers => {
                let given = (0..3).filter(|bit| self.qualifiers >> bit & 1 != 0).map(|bit| QUALIFIERS[bit]);
                given.collect::<Vec<_>>().join(" ")
            }
            Field::Access => ACCESSES[2 * (self.access.clamp(1, 3) as usize - 1)].to_owned(),
            Field::BufferSize => unless(self.buffer_size == 0, self.buffer_size.to_string()),
            Field::Id => self.id.map(|id| id.to_string()).unwrap_or_default(),
            Field::Usage => USAGES.get(self.usage as usize).copied().unwrap_or_default().to_owned(),
        }
    }

    /// Adds the argument that `op` describes to a kernel's.
    pub fn parse(
        all: &mut Vec<Argument>,
        assembler: &mut Assembler,
        op: &PseudoOp,
        is_amdcl2: bool,
    ) -> Result<(), Problem> {
        op.require(all.len() < MOST_ARGUMENTS, "goes past the limit of 4096 arguments")?;
        let mut parts = op.rest.arguments().into_iter().peekable();
        let mut next = |is_wanted: fn(&Statement) -> bool| parts.next_if(is_wanted);
        let missing = op.rest.after(op.rest.text.len());
        let word = next(|_| true).unwrap_or(missing);
        if all.iter().any(|earlier| earlier.name == word.text) {
            return Err(Problem::error(
                word.span,
                format!("this kernel has an argument {} already", quoted(word.text)),
            ));
        }
        let name = name(word, "an argument")?;
        let type_name = next(|part| part.text.starts_with('"')).map(|text| text.string()).transpose()?;
        let spelled = next(|_| true).unwrap_or(missing);
        let is_pointer = spelled.text.ends_with('*');
        let word = spelled.part(0..spelled.text.len() - usize::from(is_pointer)).trimmed();
        let kind = Type::all(is_amdcl2).find(|kind| kind.name().eq_ignore_ascii_case(word.text)).ok_or_else(|| {
            let names: Vec<String> = Type::all(is_amdcl2).map(Type::name).collect();
            unknown(word, "a type of argument in this format", &names.iter().map(String::as_str).collect::<Vec<_>>())
        })?;
        if is_pointer && !Argument::can_point_to(kind) {
            return Err(Problem::error(spelled.span, "an argument cannot point to an image, a sampler or a counter"));
        }
        let mut argument = Argument::new(name, kind, is_pointer.then_some(Space::Global));
        argument.type_name = type_name.unwrap_or(argument.type_name);
        op.require(kind.base.class != Class::Structure || parts.peek().is_some(), "needs the structure's size")?;
        for (index, part) in parts.enumerate() {
            let field = argument.field(index, is_amdcl2);
            let field = field.ok_or_else(|| Problem::error(part.span, "this type of argument takes nothing more"))?;
            argument.set(field, part, assembler, is_amdcl2)?;
        }
        all.push(argument);
        Ok(())
    }

    pub fn print(&self, is_amdcl2: bool) -> String {
        let mut parts = vec![self.name.clone()];
        parts.extend(
            (self.type_name != Argument::new("", self.kind, self.space).type_name).then(|| string(&self.type_name)),
        );
        parts.push(self.kind.name() + if self.space.is_some() { "*" } else { "" });
        parts.extend((0..).map_while(|index| self.field(index, is_amdcl2)).map(|field| self.print_field(field)));
        format!(".arg {}", parts.join(", ").trim_end_matches([',', ' ']))
    }
}

/// Each argument's resource id: the one that it names, or else the next that is free in its pool. One in no pool has 0.
/// The error says what the kernel does wrong.
pub fn resource_ids(arguments: &[Argument], pool_of: &dyn Fn(&Argument) -> Option<Pool>) -> Result<Vec<u64>, String> {
    let (mut ids, mut taken) = (vec![0; arguments.len()], BTreeSet::new());
    for is_named in [true, false] {
        for (argument, id) in arguments.iter().zip(&mut ids).filter(|(argument, _)| argument.id.is_some() == is_named) {
            let Some(Pool { what, ids, first, shared }) = pool_of(argument) else { continue };
            let name = quoted(&argument.name);
            let free = || (first..ids.end).find(|id| Some(*id) == shared || !taken.contains(&(what, *id)));
            *id = argument.id.or_else(free).ok_or_else(|| format!("has no {what} id left for {name}"))?;
            if is_named && !ids.contains(id) {
                return Err(format!(
                    "gives {name} the {what} id {id}, outside the range {} to {}",
                    ids.start,
                    ids.end - 1
                ));
            }
            if !taken.insert((what, *id)) && Some(*id) != shared {
                return Err(format!("gives {name} the {what} id {id}, which another argument has"));
            }
        }
    }
    Ok(ids)
}

/// Takes away the ids, if they are those that the arguments would get anyway.
pub fn drop_usual_ids(arguments: &mut [Argument], pool_of: &dyn Fn(&Argument) -> Option<Pool>) {
    let bare: Vec<Argument> = arguments.iter().map(|argument| Argument { id: None, ..argument.clone() }).collect();
    let is_usual = |(argument, id): (&Argument, u64)| argument.id.is_none_or(|own| own == id);
    if resource_ids(&bare, pool_of).is_ok_and(|ids| arguments.iter().zip(ids).all(is_usual)) {
        arguments.clone_from_slice(&bare);
    }
}
