//! The text that describes a kernel's arguments to the driver. Each line is `;` and then fields between colons.

use super::config::{ABSENT, Plan, Platform, RESOURCE_TABLES, UAV_CONSTANTS};
use crate::clrx::formats::opencl::argument::{Argument, CONST, READ, RESTRICT, Space, VOLATILE};
use crate::clrx::formats::opencl::types::Class;

/// The fields of each line.
pub fn lines(metadata: &str) -> impl Iterator<Item = Vec<&str>> {
    metadata.split('\n').filter_map(|line| Some(line.strip_prefix(';')?.split(':').collect()))
}

/// The bytes that an argument takes in the constant buffer that passes it.
pub fn room(argument: &Argument) -> u64 {
    let kind = argument.kind;
    let size = match kind.base.class {
        _ if argument.space.is_some() => 16,
        Class::Structure => argument.structure_size,
        _ => kind.padded_lanes() * kind.base.size.max(4),
    };
    size.next_multiple_of(16)
}

pub fn argument_line(argument: &Argument, id: u64, offset: u64, platform: Platform) -> String {
    let Argument { name, kind, structure_size, .. } = argument;
    let (type_name, class, has) =
        (kind.base.catalyst, kind.base.class, |bit: u64| u8::from(argument.qualifiers & bit != 0));
    let Some(space) = argument.space else {
        return match class {
            Class::Image => {
                format!(
                    "image:{name}:{type_name}:{}:{id}:1:{offset}",
                    if argument.access == READ { "RO" } else { "WO" }
                )
            }
            Class::Counter => format!("counter:{name}:{type_name}:{id}:1:{offset}"),
            Class::Structure => format!("value:{name}:{type_name}:{structure_size}:1:{offset}"),
            _ => format!("value:{name}:{type_name}:{}:1:{offset}", kind.lanes),
        };
    };
    let (type_name, size) = match (class, *structure_size) {
        (Class::Structure, 0) => ("opaque", 4),
        (Class::Structure, size) => (type_name, size),
        _ => (type_name, kind.padded_lanes() * kind.base.size),
    };
    let (memory, id) = match space {
        Space::Global => ("uav", id),
        Space::Constant => (if platform.version < UAV_CONSTANTS { "hc" } else { "c" }, id),
        Space::Local => ("hl", 1),
    };
    let access = if has(CONST) == 1 || space == Space::Constant { "RO" } else { "RW" };
    format!("pointer:{name}:{type_name}:1:1:{offset}:{memory}:{id}:{size}:{access}:{}:{}", has(VOLATILE), has(RESTRICT))
}

impl Plan<'_> {
    pub fn metadata(&self, name: &str, number: u64) -> Vec<u8> {
        let (settings, platform) = (&self.config.settings, self.platform);
        let mut lines = vec![
            format!("ARGSTART:__OpenCL_{name}_kernel"),
            format!("version:3:1:{}", if self.is_before(RESOURCE_TABLES) { 104 } else { 111 }),
            format!("device:{}", platform.chip.target_name()),
            format!("uniqueid:{number}"),
            format!("memory:uavprivate:{}", self.private_size),
            format!("memory:hwlocal:{}", settings.number(".localsize")),
            format!("memory:hwregion:{}", settings.number(".hwregion")),
        ];
        lines.extend(
            settings.values(".cws").filter(|sizes| sizes[0] != 0).map(|[x, y, z, _]| format!("cws:{x}:{y}:{z}")),
        );
        let mut offset = 0;
        for (index, (argument, id)) in self.arguments().enumerate() {
            lines.push(argument_line(argument, id, offset, platform));
            lines.extend((argument.qualifiers & CONST != 0).then(|| format!("constarg:{index}:{}", argument.name)));
            offset += room(argument);
        }
        lines.extend((platform.global_size > 0).then(|| "memory:datareqd".to_owned()));
        lines.push(format!("function:1:{number}"));
        let constant = (self.count(|argument| argument.is(Class::Sampler))..).zip(&self.config.samplers);
        lines.extend(constant.map(|(id, value)| format!("sampler:unknown_{value}:{id}:1:{value}")));
        let passed = self.config.arguments.iter().filter(|argument| argument.is(Class::Sampler)).enumerate();
        lines.extend(passed.map(|(id, argument)| format!("sampler:{}:{id}:0:0", argument.name)));
        lines.extend(platform.is_64.then(|| "memory:64bitABI".to_owned()));
        let private = settings.get(".privateid").unwrap_or(8);
        let ids = [("uavid", self.uav), ("printfid", self.printf), ("cbid", self.constants), ("privateid", private)];
        lines.extend(ids.iter().filter(|(_, id)| *id != ABSENT).map(|(key, id)| format!("{key}:{id}")));

        let mut text = format!(";{}\n", lines.join("\n;")).into_bytes();
        for (index, argument) in self.config.arguments.iter().enumerate() {
            text.extend([format!(";reflection:{index}:").as_bytes(), &argument.type_name, b"\n"].concat());
        }
        text.extend(format!(";ARGEND:__OpenCL_{name}_kernel\n").bytes());
        text
    }
}
