//! The binary metadata that describes a kernel's arguments to the driver: a header, three names, an entry for each
//! argument, and the arguments' names. Many fields are as wide as an address.

use super::Config;
use super::driver::{self, HINTS, INNER_FILE};
use crate::clrx::formats::opencl::MOST_ARGUMENTS;
use crate::clrx::formats::opencl::argument::*;
use crate::clrx::formats::opencl::types::{Class, Type};
use crate::clrx::formats::program::Platform;
use crate::elf::{number, words};

const KERNEL_NAME: &str = "__OpenCL_dummy_kernel";
/// In the order of [`SPACES`].
const SPACE_CODES: [u64; 3] = [4, 5, 3];

/// The arguments that the driver passes before a kernel's own.
pub fn setup_arguments(is_64: bool) -> Vec<Argument> {
    let size = Type::all(true).find(|kind| kind.name() == if is_64 { "long" } else { "int" }).unwrap_or(Type::VOID);
    let names =
        ["global_offset_0", "global_offset_1", "global_offset_2", "printf_buffer", "vqueue_pointer", "aqlwrap_pointer"];
    let argument = |name: &str| {
        let (kind, space) = if name == "printf_buffer" { (Type::VOID, Some(Space::Global)) } else { (size, None) };
        Argument { type_name: b"size_t".to_vec(), usage: 0, ..Argument::new(&format!("_.{name}"), kind, space) }
    };
    names.into_iter().map(argument).collect()
}

fn pool(argument: &Argument) -> Option<Pool> {
    match (argument.kind.base.class, argument.access) {
        (Class::Sampler, _) => Some(Pool::new("sampler", 0..16)),
        (Class::Image, READ) => Some(Pool::new("read-only image", 0..128)),
        (Class::Image, WRITE) => Some(Pool::new("write-only image", 0..64)),
        (Class::Image, _) => Some(Pool::new("read-write image", 0..64)),
        _ => None,
    }
}

fn width(platform: Platform) -> usize {
    if platform.is_64 { 8 } else { 4 }
}

fn wide(platform: Platform, numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width(platform))).collect()
}

fn entry_size(platform: Platform) -> usize {
    6 * width(platform) + 40
}

fn lanes(kind: Type, platform: Platform) -> u64 {
    if platform.driver_version < INNER_FILE { kind.lanes } else { kind.padded_lanes() }
}

/// The size of the segment that passes the arguments. All but numbers are passed by address.
pub fn segment_size(arguments: &[Argument], platform: Platform) -> u64 {
    let end = arguments.iter().fold(0, |end: u64, argument| {
        let is_value = argument.is(Class::Number) || argument.is(Class::Void);
        let (size, lanes) = if is_value {
            (argument.kind.base.size, lanes(argument.kind, platform))
        } else {
            (width(platform) as u64, 1)
        };
        end.next_multiple_of(size) + size * lanes
    });
    end.next_multiple_of(if platform.driver_version < INNER_FILE { 1 } else { 16 })
}

/// What an argument adds to the offset of the next entry.
fn room(argument: &Argument, platform: Platform) -> u64 {
    let size = match argument.kind.base.class {
        _ if argument.space.is_some() => 1,
        Class::Structure => argument.structure_size,
        _ => argument.kind.base.size.max(4) * lanes(argument.kind, platform),
    };
    size.next_multiple_of(16)
}

fn entry(argument: &Argument, id: u64, offset: u64, platform: Platform) -> Vec<u8> {
    let (kind, base, is_new) = (argument.kind, argument.kind.base, platform.driver_version >= INNER_FILE);
    let usage = if is_new { argument.usage.max(READ) } else { READ | WRITE };
    // A length, size or id; the type; the alignment, type, space and use of what it points to; its category.
    let [count, code, alignment, target, space, usage, category] = match (argument.space, base.class) {
        (Some(space), class) => {
            let size =
                if class == Class::Structure { argument.structure_size } else { base.size * lanes(kind, platform) };
            [
                1,
                7,
                size.max(2 * u64::from(size == 0)).next_power_of_two(),
                base.amdcl2,
                SPACE_CODES[space as usize],
                usage,
                5,
            ]
        }
        (_, Class::Image) => [id, argument.access, 1, 0, 0, 0, 2],
        (_, Class::Sampler) => [id, 0, 0, 0, 0, 0, 1],
        (_, Class::Structure) => [argument.structure_size, base.amdcl2, 0, 0, 0, 0, 4],
        (_, Class::Pipe) => [1, base.amdcl2, 256, 15, 4, if argument.usage == 0 { 1 } else { 3 }, 5],
        (_, Class::Queue) => [1, base.amdcl2, if is_new { 4 } else { 2 }, 0, 0, 0, 7],
        (_, Class::Event) => [1, base.amdcl2, 4, 18, 4, usage, 5],
        _ => {
            let is_signed = platform.driver_version >= HINTS && kind.lanes == 1 && base.catalyst.starts_with('i');
            [lanes(kind, platform), base.amdcl2 - 4 * u64::from(is_signed), 0, 0, 0, 0, 4]
        }
    };
    let has = |qualifier: u64| u64::from(argument.qualifiers & qualifier != 0);
    let flags = has(VOLATILE) | has(RESTRICT) << 8 | u64::from(argument.is(Class::Pipe)) << 16;
    let sizes = [entry_size(platform), argument.name.len(), argument.type_name.len(), 0, 0].map(|size| size as u64);
    let fields = [count, (category != 1).into(), offset, code, alignment, target, space, usage, flags, category];
    [wide(platform, &sizes), words(&fields), wide(platform, &[has(CONST)])].concat()
}

pub fn pipes(config: &Config) -> u64 {
    config.arguments.iter().filter(|argument| argument.is(Class::Pipe) && argument.usage != 0).count() as u64
}

/// The metadata of the kernel with this `index`. The error says what the kernel does wrong.
pub fn write(config: &Config, index: usize, platform: Platform) -> Result<Vec<u8>, String> {
    let (is_new, has_hints) = (platform.driver_version >= INNER_FILE, platform.driver_version >= HINTS);
    let plain = |name: &str| if config.is_hsa { 0 } else { config.settings.number(name) };
    let [group, hint] = [".cws", ".work_group_size_hint"].map(|name| config.settings.values(name).unwrap_or_default());
    let (enqueues, scratch, pipes) = (plain(".useenqueue"), plain(".scratchbuffer"), pipes(config));
    let has_memory = !is_new && enqueues + scratch + pipes + plain(".localsize") > 0;
    let options = u64::from(group[0] != 0) << 2 | u64::from(platform.is_64) << 5 | u64::from(has_memory) << 8;
    let (architecture, zeros) = (driver::architecture_name(platform), |wide: usize, narrow: usize| {
        vec![0; if platform.is_64 { wide } else { narrow }]
    });
    let private_size = if is_new {
        0
    } else if scratch > 0 {
        scratch
    } else {
        16 * pipes
    };
    let mut header = vec![
        words(&[3, 1, 0x68, options, (1024 + index as u64) & 0xffff, 0, 8, 1, 1, 2]),
        wide(platform, &group[..3]),
        zeros(16, 12),
        wide(platform, &[KERNEL_NAME.len() as u64, architecture.len() as u64, 0, 0, 0, private_size, 0, 0]),
        words(&[config.arguments.len() as u64, 0]),
        zeros(40, 16),
        words(&[enqueues, index as u64]),
    ];
    if is_new {
        let queue = if pipes + enqueues == 0 { u32::MAX.into() } else { 0 };
        header.extend([words(&[6]), zeros(4 * usize::from(has_hints), 0), words(&[queue])]);
    }
    if has_hints {
        header.extend([zeros(4, 0), wide(platform, &[hint[0], hint[1], hint[2], config.vector_type.len() as u64, 0])]);
    }

    let mut body = format!("{KERNEL_NAME}\0{architecture}\0").into_bytes();
    body.extend(config.vector_type.bytes().chain([0]).filter(|_| has_hints));
    let mut offset = 0;
    for (argument, id) in config.arguments.iter().zip(resource_ids(&config.arguments, &pool)?) {
        body.extend(entry(argument, id, offset, platform));
        offset += room(argument, platform);
    }
    body.extend(vec![0; entry_size(platform)]);
    for argument in &config.arguments {
        body.extend([argument.name.as_bytes(), b"\0", &argument.type_name, b"\0"].concat());
    }
    body.extend(zeros(48, 24));
    let header = header.concat();
    let size = (2 * width(platform) + header.len()) as u64;
    Ok([wide(platform, &[size, size + body.len() as u64]), header, body].concat())
}

/// Splits a name of this length, and its ending, from the start of `bytes`.
fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Option<&'a [u8]> {
    bytes.split_off(..usize::try_from(length.checked_add(1)?).ok()?).map(|name| &name[..name.len() - 1])
}

/// What an entry says of an argument, apart from its type.
fn argument_of(entry: &[u8], names: &mut &[u8], platform: Platform) -> Option<Argument> {
    let size = width(platform);
    let mut argument = Argument::new(str::from_utf8(take(names, number(entry, size, size))?).ok()?, Type::VOID, None);
    argument.type_name = take(names, number(entry, 2 * size, size))?.to_vec();
    let [count, _, _, code, alignment, target, space, usage, flags, category, is_const] =
        std::array::from_fn(|index| number(entry, 5 * size + 4 * index, 4));
    let is_pointer = category == 5 && flags >> 16 == 0 && (target, alignment) != (18, 4);
    argument.space = SPACE_CODES.iter().position(|code| *code == space && is_pointer).map(|index| SPACES[index]);
    argument.qualifiers = CONST * (is_const & 1) + VOLATILE * (flags & 1) + RESTRICT * (flags >> 8 & 1);
    argument.structure_size = if is_pointer { alignment } else { count };
    argument.id = (category < 3).then_some(count);
    argument.access = if category == 2 { code.clamp(1, 3) } else { READ };
    argument.usage = if category != 5 {
        READ | WRITE
    } else if flags >> 16 != 0 && usage == 1 {
        0
    } else {
        usage & 3
    };
    Some(argument)
}

/// The configuration that the metadata seems to come from. The caller writes it again to be sure.
pub fn read(bytes: &[u8], platform: Platform) -> Option<Config> {
    let (size, mut config) = (width(platform), Config::default());
    let field = |at: usize| number(bytes, at, size);
    let sizes = |at: usize| [0, 1, 2].map(|axis| field(at + axis * size) & 0xffff_ffff);
    let (lengths, count, enqueues) = if platform.is_64 { (96, 160, 208) } else { (72, 104, 128) };
    let mut rest = bytes.get(usize::try_from(field(0)).ok()?..)?;
    take(&mut rest, field(lengths)).and(take(&mut rest, field(lengths + size)))?;
    config.settings.set_all(".cws", &sizes(2 * size + 40));
    config.settings.set(".useenqueue", number(bytes, enqueues, 4) & 1);
    if platform.driver_version >= HINTS {
        let hints = (field(0) as usize).checked_sub(5 * size)?;
        config.settings.set_all(".work_group_size_hint", &sizes(hints));
        config.vector_type = String::from_utf8(take(&mut rest, field(hints + 3 * size))?.to_vec()).ok()?;
    }
    let count = Some(number(bytes, count, 4) as usize).filter(|count| *count <= MOST_ARGUMENTS)?;
    let entries = rest.split_off(..(count + 1) * entry_size(platform))?;
    let (mut offset, mut usual) = (0, setup_arguments(platform.is_64).into_iter());
    for stored in entries.chunks(entry_size(platform)).take(count) {
        let is_right = |it: &Argument| entry(it, it.id.unwrap_or(0), offset, platform) == stored;
        let found = argument_of(stored, &mut rest, platform)?;
        let usual =
            usual.next().filter(|it| (&it.name, &it.type_name) == (&found.name, &found.type_name) && is_right(it));
        let argument = usual.or_else(|| found.with_fitting_type(true, &is_right))?;
        offset += room(&argument, platform);
        config.arguments.push(argument);
    }
    drop_usual_ids(&mut config.arguments, &pool);
    Some(config)
}
