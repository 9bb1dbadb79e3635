//! The atomic operations that buffers, flat addresses, images and scalar memory share.

use super::prelude::*;
use super::scalar_memory::{ADDRESS, BUFFER};
use crate::layout::buffer::Access;
use crate::layout::{image, scalar_memory};

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    for (name, buffer, image, values, action) in [
        ("swap", Some(Mubuf.op(48, 64)), Mimg.op(15, 16), 1, "Replaces a value"),
        ("cmpswap", Some(Mubuf.op(49, 65)), Mimg.op(16, 17), 2, "Stores the first value if it finds the second"),
        ("add", Some(Mubuf.op(50, 66)), Mimg.op(17, 18), 1, "Adds to an integer"),
        ("sub", Some(Mubuf.op(51, 67)), Mimg.op(18, 19), 1, "Subtracts from an integer"),
        ("rsub", None, Mimg.old(19), 1, "Replaces an integer x with the operand less x"),
        ("smin", Some(Mubuf.op(53, 68)), Mimg.all(20), 1, "Keeps the smaller signed integer"),
        ("umin", Some(Mubuf.op(54, 69)), Mimg.all(21), 1, "Keeps the smaller unsigned integer"),
        ("smax", Some(Mubuf.op(55, 70)), Mimg.all(22), 1, "Keeps the larger signed integer"),
        ("umax", Some(Mubuf.op(56, 71)), Mimg.all(23), 1, "Keeps the larger unsigned integer"),
        ("and", Some(Mubuf.op(57, 72)), Mimg.all(24), 1, "Does a bitwise and with a value"),
        ("or", Some(Mubuf.op(58, 73)), Mimg.all(25), 1, "Does a bitwise or with a value"),
        ("xor", Some(Mubuf.op(59, 74)), Mimg.all(26), 1, "Does a bitwise exclusive or with a value"),
        ("inc", Some(Mubuf.op(60, 75)), Mimg.all(27), 1, "Counts up, going back to zero after a limit,"),
        ("dec", Some(Mubuf.op(61, 76)), Mimg.all(28), 1, "Counts down, going back to a limit after zero,"),
        ("fcmpswap", Some(Mubuf.old(62)), Mimg.old(29), 2, "Stores the first float if it finds the second"),
        ("fmin", Some(Mubuf.old(63)), Mimg.old(30), 1, "Keeps the smaller float"),
        ("fmax", Some(Mubuf.old(64)), Mimg.old(31), 1, "Keeps the larger float"),
    ] {
        let doc = |place: &str, width: &str| format!("{action} in {place}, atomically{width}. With glc it returns the old value.");
        let layout = image::Image { access: Access::Atomic, data: image::Data::Atomic(values), has_sampler: false, address_counts: super::image::COORDINATES, clrx_counts: (1, 4) };
        isa.form(format!("image_atomic_{name}"), image, doc("an image", ""), move |device| image::image(device, layout));
        let Some(buffer) = buffer.or(isa.device.is_clrx.then_some(Mubuf.old(52).until(Gfx6))) else { continue };
        for (codes, suffix, count, width) in [(buffer, "", 1, ""), (buffer.plus(32), "_x2", 2, " and on 64 bits")] {
            isa.memory(&format!("atomic_{name}{suffix}"), codes, Access::Atomic, [count, count * values], |place| doc(place, width));
            if let Some((_, number)) = codes.of(Gfx9) {
                let data = scalar_memory::Data::Stores(count * values);
                let first = if isa.device.is_clrx { Gfx8 } else { Gfx9 };
                isa.scalar_memory(format!("s_buffer_atomic_{name}{suffix}"), Smem.all(number).since(first), data, BUFFER, doc("a buffer", width));
                isa.scalar_memory(format!("s_atomic_{name}{suffix}"), Smem.since_gfx9(number + 64), data, ADDRESS, doc("memory", width));
            }
        }
    }
}
