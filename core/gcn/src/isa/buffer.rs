//! Loads and stores with an address for each lane: buffers, and the flat, global and scratch segments.

use super::prelude::*;
use crate::device::PACKED_D16;
use crate::format::Codes;
use crate::layout::buffer::Access::{self, *};
use crate::layout::buffer::{cache_control, store_from_lds, typed, untyped};
use crate::layout::flat::{Segment, flat};
use opscope_encoding::{Bits, bits};

/// Where gfx9 keeps the segment of a FLAT instruction.
pub const SEGMENT: Bits = bits(14, 15);

impl Isa {
    /// Adds an operation that buffers and flat addresses share, by its MUBUF opcodes. `doc` gets the kind of memory.
    pub(super) fn memory(
        &mut self,
        name: &str,
        codes: Codes,
        access: Access,
        [result, data]: [u16; 2],
        doc: impl Fn(&str) -> String,
    ) {
        self.form(format!("buffer_{name}"), codes, doc("a buffer"), move |device| {
            untyped(device, access, result.max(data))
        });
        let Some((_, number)) = codes.of(self.generation) else { return };
        for (segment, prefix, place, first) in [
            (Segment::Flat, "flat", "global, shared or private memory", Gfx7),
            (Segment::Global, "global", "global memory", Gfx9),
            (Segment::Scratch, "scratch", "the lane's private memory", Gfx9),
        ] {
            if (segment, access) == (Segment::Scratch, Atomic) {
                continue;
            }
            let (has_segments, operands) =
                (self.generation == Gfx9, move |device| flat(device, segment, access, result, data));
            let form = self.form(format!("{prefix}_{name}"), Flat.all(number).since(first), doc(place), operands);
            if let Some(form) = form.filter(|_| has_segments) {
                form.opcode.mask |= SEGMENT.mask();
                form.opcode.value |= SEGMENT.place(segment as u64);
            }
        }
    }
}

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    for (name, codes, access, count, what) in [
        ("ubyte", Mubuf.op(8, 16), LoadOrLds, 1, "an unsigned byte"),
        ("sbyte", Mubuf.op(9, 17), LoadOrLds, 1, "a signed byte"),
        ("ushort", Mubuf.op(10, 18), LoadOrLds, 1, "an unsigned 16-bit value"),
        ("sshort", Mubuf.op(11, 19), LoadOrLds, 1, "a signed 16-bit value"),
        ("dword", Mubuf.op(12, 20), LoadOrLds, 1, "4 bytes"),
        ("dwordx2", Mubuf.op(13, 21), Load, 2, "8 bytes"),
        ("dwordx3", Mubuf.op(15, 22), Load, 3, "12 bytes"),
        ("dwordx4", Mubuf.op(14, 23), Load, 4, "16 bytes"),
        ("ubyte_d16", Mubuf.since_gfx9(32), Load, 1, "a register's low half with an unsigned byte"),
        ("ubyte_d16_hi", Mubuf.since_gfx9(33), Load, 1, "a register's high half with an unsigned byte"),
        ("sbyte_d16", Mubuf.since_gfx9(34), Load, 1, "a register's low half with a signed byte"),
        ("sbyte_d16_hi", Mubuf.since_gfx9(35), Load, 1, "a register's high half with a signed byte"),
        ("short_d16", Mubuf.since_gfx9(36), Load, 1, "a register's low half"),
        ("short_d16_hi", Mubuf.since_gfx9(37), Load, 1, "a register's high half"),
    ] {
        isa.memory(&format!("load_{name}"), codes, access, [count, 0], |place| format!("Loads {what} from {place}, for each lane."));
    }
    for (name, codes, count, what) in [
        ("byte", Mubuf.all(24), 1, "a byte"),
        ("byte_d16_hi", Mubuf.since_gfx9(25), 1, "a byte from a register's high half"),
        ("short", Mubuf.all(26), 1, "2 bytes"),
        ("short_d16_hi", Mubuf.since_gfx9(27), 1, "a register's high half"),
        ("dword", Mubuf.all(28), 1, "4 bytes"),
        ("dwordx2", Mubuf.all(29), 2, "8 bytes"),
        ("dwordx3", Mubuf.op(31, 30), 3, "12 bytes"),
        ("dwordx4", Mubuf.op(30, 31), 4, "16 bytes"),
    ] {
        isa.memory(&format!("store_{name}"), codes, Store, [0, count], |place| format!("Stores {what} to {place}, for each lane."));
    }
    formatted(isa);
    isa.form("buffer_load_format_d16_hi_x", Mubuf.since_gfx9(38), "Loads one component into a register's high half, converting from the buffer's format.", move |device| untyped(device, Load, 1));
    isa.form("buffer_store_format_d16_hi_x", Mubuf.since_gfx9(39), "Stores one component from a register's high half, converting to the buffer's format.", move |device| untyped(device, Store, 1));
    isa.form("buffer_store_lds_dword", Mubuf.since_gfx8(61), "Stores 4 bytes from shared memory to a buffer, for each lane.", store_from_lds);
    isa.form("buffer_wbinvl1", Mubuf.op(113, 62), "Writes the first-level vector cache back, and empties it.", cache_control);
    isa.form("buffer_wbinvl1_sc", Mubuf.old(112).until(Gfx6), "Writes back and drops the system-coherent lines of the first-level vector cache.", cache_control);
    isa.form("buffer_wbinvl1_vol", Mubuf.op(112, 63).since(Gfx7), "Writes back and drops the volatile lines of the first-level vector cache.", cache_control);
}

/// MUBUF takes the format from the descriptor and MTBUF from the instruction, with the same opcodes.
fn formatted(isa: &mut Isa) {
    for (first, d16, size, since) in [(0, "", "", Gfx6), (8, "d16_", "16-bit ", Gfx8)] {
        for (next, access, verb, action, way) in
            [(0, Load, "load", "Loads", "from"), (4, Store, "store", "Stores", "to")]
        {
            for count in 1..=4_u16 {
                let (number, components) = (first + next + count - 1, &"xyzw"[..count.into()]);
                let registers = if !d16.is_empty() && isa.device.has(PACKED_D16) { count.div_ceil(2) } else { count };
                let name = format!("buffer_{verb}_format_{d16}{components}");
                let doc = |whose: &str| {
                    format!(
                        "{action} the {size}{components} of a buffer's element, converting {way} the format in {whose}."
                    )
                };
                let codes = Mtbuf.all(number).since(since);
                isa.form(format!("t{name}"), codes, doc("the instruction"), move |device| {
                    typed(device, access, registers)
                });
                let (codes, access) = (Mubuf.all(number).since(since), if number == 0 { LoadOrLds } else { access });
                isa.form(name, codes, doc("its descriptor"), move |device| untyped(device, access, registers));
            }
        }
    }
}
