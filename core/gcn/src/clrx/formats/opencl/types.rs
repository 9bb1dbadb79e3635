//! The types of a kernel's arguments, and what each format calls them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Void,
    Number,
    Structure,
    Image,
    Sampler,
    /// Catalyst only.
    Counter,
    /// These three are for OpenCL 2 only.
    Pipe,
    Queue,
    Event,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Base {
    pub name: &'static str,
    /// Its name in OpenCL C, where that differs.
    opencl: &'static str,
    pub class: Class,
    /// Bytes in an element. For a handle, those that OpenCL 2 sets aside.
    pub size: u64,
    pub catalyst: &'static str,
    pub amdcl2: u64,
}

const fn base(
    name: &'static str,
    opencl: &'static str,
    class: Class,
    size: u64,
    catalyst: &'static str,
    amdcl2: u64,
) -> Base {
    Base { name, opencl, class, size, catalyst, amdcl2 }
}

/// Of types that a format cannot tell apart, a disassembly shows the first.
static BASES: [Base; 24] = [
    base("uchar", "", Class::Number, 1, "u8", 6),
    base("char", "", Class::Number, 1, "i8", 6),
    base("ushort", "", Class::Number, 2, "u16", 7),
    base("short", "", Class::Number, 2, "i16", 7),
    base("uint", "", Class::Number, 4, "u32", 8),
    base("int", "", Class::Number, 4, "i32", 8),
    base("ulong", "", Class::Number, 8, "u64", 9),
    base("long", "", Class::Number, 8, "i64", 9),
    base("float", "", Class::Number, 4, "float", 11),
    base("double", "", Class::Number, 8, "double", 12),
    base("void", "", Class::Void, 1, "u8", 6),
    base("structure", "", Class::Structure, 0, "struct", 15),
    base("image2d", "image2d_t", Class::Image, 32, "2D", 0),
    base("image", "image2d_t", Class::Image, 32, "2D", 0),
    base("image1d", "image1d_t", Class::Image, 32, "1D", 0),
    base("image1d_array", "image1d_array_t", Class::Image, 32, "1DA", 0),
    base("image1d_buffer", "image1d_buffer_t", Class::Image, 32, "1DB", 0),
    base("image2d_array", "image2d_array_t", Class::Image, 32, "2DA", 0),
    base("image3d", "image3d_t", Class::Image, 32, "3D", 0),
    base("sampler", "sampler_t", Class::Sampler, 16, "u32", 0),
    base("counter32", "counter32_t", Class::Counter, 4, "32", 0),
    base("pipe", "", Class::Pipe, 16, "", 7),
    base("queue", "queue_t", Class::Queue, 16, "", 18),
    base("clkevent", "clk_event_t", Class::Event, 8, "", 7),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub base: &'static Base,
    pub lanes: u64,
}

impl Type {
    pub const VOID: Type = Type { base: &BASES[10], lanes: 1 };

    /// The types of one format.
    pub fn all(is_amdcl2: bool) -> impl Iterator<Item = Type> {
        let is_known =
            move |base: &&Base| if is_amdcl2 { base.class != Class::Counter } else { !base.catalyst.is_empty() };
        BASES.iter().filter(is_known).flat_map(|base| {
            let widths: &[u64] = if base.class == Class::Number { &[1, 2, 4, 8, 16, 3] } else { &[1] };
            widths.iter().map(move |&lanes| Type { base, lanes })
        })
    }

    fn with_lanes(self, name: &str) -> String {
        if self.lanes == 1 { name.to_owned() } else { format!("{name}{}", self.lanes) }
    }

    pub fn name(self) -> String {
        self.with_lanes(self.base.name)
    }

    pub fn opencl_name(self) -> String {
        self.with_lanes(if self.base.opencl.is_empty() { self.base.name } else { self.base.opencl })
    }

    /// A vector of three takes the room of four.
    pub fn padded_lanes(self) -> u64 {
        self.lanes.next_power_of_two()
    }
}
