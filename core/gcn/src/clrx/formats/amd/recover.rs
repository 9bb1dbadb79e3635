//! Finds the `.config` that gives a kernel's header, metadata and notes, if there is one.

use super::config::{ABSENT, Config, Description, Platform, RESOURCE_TABLES, SETTINGS, USER_DATA_CLASSES};
use super::{metadata, notes};
use crate::clrx::formats::opencl::MOST_ARGUMENTS;
use crate::clrx::formats::opencl::argument::*;
use crate::clrx::formats::opencl::types::{Class, Type};
use crate::clrx::formats::registers::{self, ALWAYS_STATED};
use crate::clrx::formats::settings::Settings;
use crate::elf::number;
use std::collections::BTreeMap;

/// The entries of a note that holds pairs.
fn pairs(description: &Description, kind: u32) -> BTreeMap<u64, u64> {
    let bytes = description.notes.iter().find(|note| note.0 == kind).map_or(&[][..], |note| &note.1);
    let mut pairs = BTreeMap::new();
    pairs.extend(bytes.chunks(8).map(|pair| (number(pair, 0, 4), number(pair, 4, 4))));
    pairs
}

pub fn program_info(description: &Description) -> BTreeMap<u64, u64> {
    pairs(description, notes::PROGRAM_INFO)
}

fn parse(field: &str) -> Option<u64> {
    field.parse::<u32>().ok().map(u64::from)
}

/// What a line says of an argument, apart from its type.
fn argument_of(fields: &[&str]) -> Option<Argument> {
    let mut argument = Argument::new(fields.get(1)?, Type::VOID, None);
    match *fields {
        ["value", _, _, size, ..] => argument.structure_size = parse(size)?,
        ["counter", _, _, id, ..] => argument.id = parse(id),
        ["image", _, _, access, id, ..] => {
            (argument.access, argument.id) = (if access == "RO" { READ } else { WRITE }, parse(id))
        }
        ["pointer", _, type_name, _, _, _, memory, id, size, _, is_volatile, is_restrict] => {
            let space = SPACES[usize::from(memory != "uav") + usize::from(memory == "hl")];
            (argument.space, argument.id) = (Some(space), parse(id).filter(|_| space != Space::Local));
            argument.structure_size = if type_name == "struct" { parse(size)? } else { 0 };
            argument.qualifiers = VOLATILE * parse(is_volatile)?.min(1) + RESTRICT * parse(is_restrict)?.min(1);
        }
        _ => return None,
    }
    Some(argument)
}

/// All that the metadata says, and the kernel's number.
fn read_metadata(text: &str, platform: Platform) -> Option<(Config, u64)> {
    let (mut config, mut kernel_number, mut untyped, mut samplers) = (Config::default(), 0, Vec::new(), Vec::new());
    let ids = [".uavid", ".printfid", ".cbid", ".privateid"];
    ids.iter().for_each(|name| config.settings.set(name, ABSENT));
    for fields in metadata::lines(text) {
        match fields[..] {
            ["uniqueid", value] => kernel_number = parse(value)?,
            ["memory", "uavprivate", size] => config.settings.set(".uavprivate", parse(size)?),
            ["memory", "hwlocal", size] => config.settings.set(".localsize", parse(size)?),
            ["memory", "hwregion", size] => config.settings.set(".hwregion", parse(size)?),
            ["cws", x, y, z] => config.settings.set_all(".cws", &[parse(x)?, parse(y)?, parse(z)?]),
            ["value" | "pointer" | "image" | "counter", ..] => untyped.push((argument_of(&fields)?, fields.join(":"))),
            ["constarg", ..] => untyped.last_mut()?.0.qualifiers |= CONST,
            ["reflection", index, ..] => {
                untyped.get_mut(parse(index)? as usize)?.0.type_name = fields[2..].join(":").into()
            }
            ["sampler", _, _, "1", value] => config.samplers.push(parse(value)?),
            ["sampler", name, ..] => samplers.push(name),
            [key, id] => ids
                .iter()
                .filter(|name| name[1..] == *key)
                .for_each(|name| config.settings.set(name, parse(id).unwrap_or(0))),
            _ => {}
        }
        if untyped.len().max(samplers.len()) > MOST_ARGUMENTS {
            return None;
        }
    }
    let mut offset = 0;
    for (argument, line) in untyped {
        let is_sampler = samplers.contains(&argument.name.as_str());
        let is_right = |it: &Argument| {
            it.is(Class::Sampler) == is_sampler
                && metadata::argument_line(it, it.id.unwrap_or(0), offset, platform) == line
        };
        let argument = argument.with_fitting_type(false, &is_right)?;
        offset += metadata::room(&argument);
        config.arguments.push(argument);
    }
    Some((config, kernel_number))
}

/// Adds what only the header and the notes say.
fn read_notes(config: &mut Config, description: &Description, platform: Platform) -> Option<()> {
    let (info, buffers) = (program_info(description), pairs(description, notes::CONSTANT_BUFFERS));
    let value = |key: u64| info.get(&key).copied();
    let is_used = |id: u64| value(notes::UAV_MASK + id / 32).is_some_and(|mask| mask >> (id % 32) & 1 != 0);
    let (uav, mut images) = (config.settings.number(".uavid"), 0..);
    for argument in &mut config.arguments {
        let id = argument.id.unwrap_or(0);
        if argument.is_image(WRITE) && !is_used(images.next()?)
            || platform.is_uav(argument) && id == uav && !is_used(id)
        {
            argument.usage = 0;
        }
        let size = buffers.get(&id).filter(|size| **size != notes::WHOLE_BUFFER && platform.version < RESOURCE_TABLES);
        argument.buffer_size = size.map_or(0, |size| 16 * size);
    }
    drop_usual_ids(&mut config.arguments, &|argument| platform.pool(uav, argument));
    for first in
        (0..value(notes::USER_DATA).filter(|count| *count <= 16)?).map(|index| notes::USER_DATA + 1 + 4 * index)
    {
        config.user_data.push([value(first)?, value(first + 1)?, value(first + 2)?, value(first + 3)?]);
    }

    let rsrc2 = value(notes::RSRC2)? & !config.plan(platform).ok()?.local_size_bits();
    let (settings, only_word) = (&mut config.settings, |kind: u32| pairs(description, kind).into_keys().next());
    let resources = registers::settings_of(0, rsrc2);
    for name in [".dims", ".tgsize", ".exceptions", ".pgmrsrc2"] {
        resources.values(name).into_iter().for_each(|values| settings.set_all(name, &values));
    }
    // A size that was rounded up to words may still be in the metadata.
    let (scratch, private) = (4 * value(notes::SCRATCH_WORDS)?, settings.number(".uavprivate"));
    let found = [
        (".sgprsnum", value(notes::SGPRS)?),
        (".vgprsnum", value(notes::VGPRS)?),
        (".floatmode", value(notes::FLOAT_MODE)?),
        (".ieeemode", value(notes::IEEE_MODE)?.min(1)),
        (".scratchbuffer", if private.next_multiple_of(4) == scratch { private } else { scratch }),
        (".condout", only_word(notes::CONDITION_OUT)?),
        (".earlyexit", only_word(notes::EARLY_EXIT)?),
        (".useprintf", number(&description.header, 16, 4) >> 1 & 1),
        (".useconstdata", is_used(settings.number(".cbid") % 32).into()),
    ];
    found.into_iter().for_each(|(name, value)| settings.set(name, value));
    Some(())
}

/// The lines under `.config`.
pub fn config(name: &str, description: &Description, platform: Platform) -> Option<Vec<String>> {
    let (mut config, number) = read_metadata(str::from_utf8(&description.metadata).ok()?, platform)?;
    read_notes(&mut config, description, platform)?;
    let is_right = |settings: &Settings| {
        let config = Config { settings: settings.clone(), ..config.clone() };
        config.plan(platform).is_ok_and(|plan| plan.describe(name, number) == *description)
    };
    let mut settings = config.settings.clone();
    let mut lines = settings.reduce(&[SETTINGS], ALWAYS_STATED, &is_right).then(|| settings.lines(&[SETTINGS]))?;
    for [class, slot, first, count] in &config.user_data {
        let class = USER_DATA_CLASSES.get(*class as usize).filter(|_| *first < 16 && first + count <= 16)?;
        lines.push(format!(".userdata {class}, {slot}, {first}, {count}"));
    }
    lines.extend(config.samplers.iter().map(|sampler| format!(".sampler {sampler:#x}")));
    lines.extend(config.arguments.iter().map(|argument| argument.print(false)));
    Some(lines)
}
