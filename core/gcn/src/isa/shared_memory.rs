//! The local and global data shares.

use super::Text;
use super::prelude::*;
use crate::format::Codes;
use crate::layout::shared_memory::Addressing::{self, *};
use crate::layout::shared_memory::shared_memory;

impl Isa {
    fn share(
        &mut self,
        name: impl Text,
        codes: Codes,
        addressing: Addressing,
        result: u16,
        data: &[u16],
        doc: impl Text,
    ) {
        let data = data.to_vec();
        self.form(name, codes, doc, move |device| shared_memory(device, addressing, result, &data));
    }
}

pub fn add(isa: &mut Isa) {
    // A 64-bit instruction lies 64 opcodes past its 32-bit one.
    for (first, count) in [(Ds.all(0), 1), (Ds.all(64), 2)] {
        atomics(isa, first, count);
        transfers(isa, first, count);
    }
    others(isa);
}

/// An atomic that returns the old value lies 32 opcodes on, and one that takes its operand from memory 128.
#[rustfmt::skip]
fn atomics(isa: &mut Isa, first: Codes, count: u16) {
    let mut rows = vec![
        ("add", 'u', first, 1, "Adds to an integer"),
        ("sub", 'u', first.plus(1), 1, "Subtracts from an integer"),
        ("rsub", 'u', first.plus(2), 1, "Replaces an integer x with the operand less x"),
        ("inc", 'u', first.plus(3), 1, "Counts up, going back to zero after a limit,"),
        ("dec", 'u', first.plus(4), 1, "Counts down, going back to a limit after zero,"),
        ("min", 'i', first.plus(5), 1, "Keeps the smaller signed integer"),
        ("max", 'i', first.plus(6), 1, "Keeps the larger signed integer"),
        ("min", 'u', first.plus(7), 1, "Keeps the smaller unsigned integer"),
        ("max", 'u', first.plus(8), 1, "Keeps the larger unsigned integer"),
        ("and", 'b', first.plus(9), 1, "Does a bitwise and with a value"),
        ("or", 'b', first.plus(10), 1, "Does a bitwise or with a value"),
        ("xor", 'b', first.plus(11), 1, "Does a bitwise exclusive or with a value"),
        ("mskor", 'b', first.plus(12), 2, "Clears the bits of data0 and sets those of data1"),
        ("cmpst", 'b', first.plus(16), 2, "Stores data1 if it finds data0"),
        ("cmpst", 'f', first.plus(17), 2, "Stores data1 if it finds a float equal to data0"),
        ("min", 'f', first.plus(18), 1, "Keeps the smaller float"),
        ("max", 'f', first.plus(19), 1, "Keeps the larger float"),
    ];
    rows.extend((count == 1).then_some(("add", 'f', Ds.since_gfx8(21), 1, "Adds to a float")));
    for (name, kind, codes, operands, action) in rows {
        let (kind, data, action) = (format!("{kind}{}", 32 * count), &[count; 2][..operands], format!("{action} in shared memory, atomically"));
        isa.share(format!("ds_{name}_{kind}"), codes, Plain, 0, data, format!("{action}."));
        isa.share(format!("ds_{name}_rtn_{kind}"), codes.plus(32), Plain, count, data, format!("{action}, and returns the old value."));
        if operands == 1 {
            isa.share(format!("ds_{name}_src2_{kind}"), codes.plus(128), Plain, 0, &[], format!("{action}, with an operand from a second address."));
        }
    }
}

#[rustfmt::skip]
fn transfers(isa: &mut Isa, first: Codes, count: u16) {
    let (bits, bytes) = (32 * count, 4 * count);
    isa.share(format!("ds_read_b{bits}"), first.plus(54), Plain, count, &[], format!("Reads {bytes} bytes of shared memory."));
    isa.share(format!("ds_write_b{bits}"), first.plus(13), Plain, 0, &[count], format!("Writes {bytes} bytes of shared memory."));
    isa.share(format!("ds_write_src2_b{bits}"), first.plus(141), Plain, 0, &[], format!("Copies {bytes} bytes within shared memory."));
    isa.share(format!("ds_wrxchg_rtn_b{bits}"), first.plus(45), Plain, count, &[count], format!("Writes {bytes} bytes of shared memory, and returns the old value."));
    for (next, stride, unit) in [(0, "", bytes), (1, "st64", 64 * bytes)] {
        let places = format!("{bytes} bytes at each of two places in shared memory, with offsets in units of {unit} bytes");
        isa.share(format!("ds_read2{stride}_b{bits}"), first.plus(55 + next), Two(unit), 2 * count, &[], format!("Reads {places}."));
        isa.share(format!("ds_write2{stride}_b{bits}"), first.plus(14 + next), Two(unit), 0, &[count; 2], format!("Writes {places}."));
        isa.share(format!("ds_wrxchg2{stride}_rtn_b{bits}"), first.plus(46 + next), Two(unit), 2 * count, &[count; 2], format!("Exchanges {places}."));
    }
}

#[rustfmt::skip]
fn others(isa: &mut Isa) {
    isa.share("ds_read_i8", Ds.all(57), Plain, 1, &[], "Reads a signed byte of shared memory.");
    isa.share("ds_read_u8", Ds.all(58), Plain, 1, &[], "Reads an unsigned byte of shared memory.");
    isa.share("ds_read_i16", Ds.all(59), Plain, 1, &[], "Reads a signed 16-bit value from shared memory.");
    isa.share("ds_read_u16", Ds.all(60), Plain, 1, &[], "Reads an unsigned 16-bit value from shared memory.");
    isa.share("ds_read_b96", Ds.all(254).since(Gfx7), Plain, 3, &[], "Reads 12 bytes of shared memory.");
    isa.share("ds_read_b128", Ds.all(255).since(Gfx7), Plain, 4, &[], "Reads 16 bytes of shared memory.");
    for (number, kind, what) in [(86, "u8", "an unsigned byte"), (88, "i8", "a signed byte"), (90, "u16", "16 bits")] {
        isa.share(format!("ds_read_{kind}_d16"), Ds.since_gfx9(number), Plain, 1, &[], format!("Reads {what} of shared memory into a register's low half."));
        isa.share(format!("ds_read_{kind}_d16_hi"), Ds.since_gfx9(number + 1), Plain, 1, &[], format!("Reads {what} of shared memory into a register's high half."));
    }
    isa.share("ds_write_b8", Ds.all(30), Plain, 0, &[1], "Writes a byte of shared memory.");
    isa.share("ds_write_b16", Ds.all(31), Plain, 0, &[1], "Writes 2 bytes of shared memory.");
    isa.share("ds_write_b96", Ds.all(222).since(Gfx7), Plain, 0, &[3], "Writes 12 bytes of shared memory.");
    isa.share("ds_write_b128", Ds.all(223).since(Gfx7), Plain, 0, &[4], "Writes 16 bytes of shared memory.");
    isa.share("ds_write_b8_d16_hi", Ds.since_gfx9(84), Plain, 0, &[1], "Writes a byte of shared memory from a register's high half.");
    isa.share("ds_write_b16_d16_hi", Ds.since_gfx9(85), Plain, 0, &[1], "Writes 2 bytes of shared memory from a register's high half.");
    isa.share("ds_read_addtid_b32", Ds.since_gfx9(182), NoAddress, 1, &[], "Reads 4 bytes of shared memory at m0 plus four times the lane's number.");
    isa.share("ds_write_addtid_b32", Ds.since_gfx9(29), NoAddress, 0, &[1], "Writes 4 bytes of shared memory at m0 plus four times the lane's number.");
    isa.share("ds_wrap_rtn_b32", Ds.all(52).since(Gfx7), Plain, 1, &[1, 1], "Subtracts data0 from a counter if it is large enough, else adds data1, and returns the old value.");
    isa.share("ds_condxchg32_rtn_b64", Ds.all(126).since(Gfx7), Plain, 2, &[2], "Writes each of two words whose top bit is set, and returns the old ones.");
    isa.share("ds_consume", Ds.op(61, 189), NoAddress, 1, &[], "Takes the number of running lanes from a counter, and returns the old value.");
    isa.share("ds_append", Ds.op(62, 190), NoAddress, 1, &[], "Adds the number of running lanes to a counter, and returns the old value.");
    isa.share("ds_nop", Ds.all(20).since(Gfx7), Nothing, 0, &[], "Does nothing, in the data share.");

    isa.share("ds_swizzle_b32", Ds.op(53, 61), Swizzle, 1, &[], "Moves values between lanes in a fixed pattern, using no memory.");
    isa.share("ds_permute_b32", Ds.since_gfx8(62), Permute, 1, &[1], "Sends each lane's value to lane addr / 4, using no memory.");
    isa.share("ds_bpermute_b32", Ds.since_gfx8(63), Permute, 1, &[1], "Fetches the value of lane addr / 4 into each lane, using no memory.");

    isa.share("ds_ordered_count", Ds.op(63, 191), Global(true), 1, &[], "Updates a global counter, in the order in which the wavefronts were started.");
    isa.share("ds_gws_init", Ds.op(25, 153), Global(true), 0, &[], "Sets up a barrier or semaphore that the whole chip shares.");
    isa.share("ds_gws_barrier", Ds.op(29, 157), Global(true), 0, &[], "Waits at a barrier that the whole chip shares.");
    isa.share("ds_gws_sema_v", Ds.op(26, 154), Global(false), 0, &[], "Signals a global semaphore.");
    isa.share("ds_gws_sema_br", Ds.op(27, 155), Global(true), 0, &[], "Signals a global semaphore a given number of times.");
    isa.share("ds_gws_sema_p", Ds.op(28, 156), Global(false), 0, &[], "Waits for a global semaphore.");
    isa.share("ds_gws_sema_release_all", Ds.op(24, 152).since(Gfx7), Global(false), 0, &[], "Releases every wavefront that waits for a global semaphore.");
}
