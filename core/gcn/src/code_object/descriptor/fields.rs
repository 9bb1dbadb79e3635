//! The 512 bits of a kernel descriptor.

use crate::device::Generation::{self, Gfx6, Gfx9};

pub struct Setting {
    /// Its directive, without `.amdhsa_`.
    pub name: &'static str,
    pub low: u32,
    pub width: u32,
    pub source: Origin,
    pub doc: &'static str,
}

/// Where a field's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A directive of its name, with its default and the first generation that has it.
    Directive(u64, Generation),
    /// A directive that asks for this many scalar registers to be filled in before the kernel starts.
    UserSgprs(u64),
    /// The assembler or the linker works it out.
    Derived,
    /// It must be zero in a file, and the hardware or the driver may set it at launch.
    Launch,
}
use Origin::*;

pub const ENTRY: &str = "kernel_code_entry_byte_offset";
pub const VGPR_BLOCKS: &str = "granulated_workitem_vgpr_count";
pub const SGPR_BLOCKS: &str = "granulated_wavefront_sgpr_count";
pub const USER_SGPR_COUNT: &str = "user_sgpr_count";

const ZERO: Origin = Directive(0, Gfx6);
const ONE: Origin = Directive(1, Gfx6);
const RSRC1: u32 = 384;
const RSRC2: u32 = 416;
const PROPERTIES: u32 = 448;

const fn setting(name: &'static str, low: u32, width: u32, source: Origin, doc: &'static str) -> Setting {
    Setting { name, low, width, source, doc }
}

#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    setting("group_segment_fixed_size", 0, 32, ZERO, "The bytes of shared memory that a workgroup needs, before any that a launch adds."),
    setting("private_segment_fixed_size", 32, 32, ZERO, "The bytes of private memory that each lane needs."),
    setting("kernarg_size", 64, 32, ZERO, "The bytes of arguments that the kernel takes."),
    setting(ENTRY, 128, 64, Derived, "The distance in bytes from this descriptor to the kernel's first instruction. The linker fills it in."),
    setting(VGPR_BLOCKS, RSRC1, 6, Derived, "The vector registers that each lane gets, in fours, less one. Fewer let more wavefronts run at once."),
    setting(SGPR_BLOCKS, RSRC1 + 6, 4, Derived, "The scalar registers that a wavefront gets, in eights, less one. They include vcc and the like."),
    setting("priority", RSRC1 + 10, 2, Launch, "The priority with which a wavefront starts."),
    setting("float_round_mode_32", RSRC1 + 12, 2, ZERO, "How 32-bit floats are rounded."),
    setting("float_round_mode_16_64", RSRC1 + 14, 2, ZERO, "How 16-bit and 64-bit floats are rounded."),
    setting("float_denorm_mode_32", RSRC1 + 16, 2, ZERO, "Whether the smallest 32-bit floats, the denormals, are kept or taken as zero."),
    setting("float_denorm_mode_16_64", RSRC1 + 18, 2, Directive(3, Gfx6), "Whether 16-bit and 64-bit denormals are kept or taken as zero."),
    setting("priv", RSRC1 + 20, 1, Launch, "Starts a wavefront with the trap handler's privileges."),
    setting("dx10_clamp", RSRC1 + 21, 1, ONE, "Makes `clamp` turn NaN into zero."),
    setting("debug_mode", RSRC1 + 22, 1, Launch, "Starts a wavefront in single-step mode."),
    setting("ieee_mode", RSRC1 + 23, 1, ONE, "Treats signalling NaNs as IEEE 754 says."),
    setting("bulky", RSRC1 + 24, 1, Launch, "Lets only one such workgroup run on a compute unit."),
    setting("cdbg_user", RSRC1 + 25, 1, Launch, "The debug flag that `s_cbranch_cdbguser` tests."),
    setting("fp16_overflow", RSRC1 + 26, 1, Directive(0, Gfx9), "Makes a 16-bit float that overflows the largest one, not infinity."),
    setting("system_sgpr_private_segment_wavefront_offset", RSRC2, 1, ZERO, "Asks for a scalar register with the offset of the wavefront's private memory."),
    setting(USER_SGPR_COUNT, RSRC2 + 1, 5, ZERO, "How many scalar registers, from s0 on, the driver fills in."),
    setting("enable_trap_handler", RSRC2 + 6, 1, Launch, "Says that a trap handler is present."),
    setting("system_sgpr_workgroup_id_x", RSRC2 + 7, 1, ONE, "Asks for a scalar register with the workgroup's x index."),
    setting("system_sgpr_workgroup_id_y", RSRC2 + 8, 1, ZERO, "Asks for a scalar register with the workgroup's y index."),
    setting("system_sgpr_workgroup_id_z", RSRC2 + 9, 1, ZERO, "Asks for a scalar register with the workgroup's z index."),
    setting("system_sgpr_workgroup_info", RSRC2 + 10, 1, ZERO, "Asks for a scalar register with facts about the workgroup, such as its size."),
    setting("system_vgpr_workitem_id", RSRC2 + 11, 2, ZERO, "Which of a lane's indices in its workgroup are put in v0, v1 and v2."),
    setting("enable_exception_address_watch", RSRC2 + 13, 1, Launch, "Traps when a watched address is used."),
    setting("enable_exception_memory", RSRC2 + 14, 1, Launch, "Traps on a memory violation."),
    setting("granulated_lds_size", RSRC2 + 15, 9, Launch, "The shared memory of a workgroup, in blocks."),
    setting("exception_fp_ieee_invalid_op", RSRC2 + 24, 1, ZERO, "Traps on an invalid float operation."),
    setting("exception_fp_denorm_src", RSRC2 + 25, 1, ZERO, "Traps when a source is a denormal."),
    setting("exception_fp_ieee_div_zero", RSRC2 + 26, 1, ZERO, "Traps when a float is divided by zero."),
    setting("exception_fp_ieee_overflow", RSRC2 + 27, 1, ZERO, "Traps when a float overflows."),
    setting("exception_fp_ieee_underflow", RSRC2 + 28, 1, ZERO, "Traps when a float underflows."),
    setting("exception_fp_ieee_inexact", RSRC2 + 29, 1, ZERO, "Traps when a float result is rounded."),
    setting("exception_int_div_zero", RSRC2 + 30, 1, ZERO, "Traps when an integer is divided by zero."),
    setting("user_sgpr_private_segment_buffer", PROPERTIES, 1, UserSgprs(4), "Asks for four scalar registers with a buffer descriptor for private memory."),
    setting("user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, UserSgprs(2), "Asks for two scalar registers with the address of the packet that launched the kernel."),
    setting("user_sgpr_queue_ptr", PROPERTIES + 2, 1, UserSgprs(2), "Asks for two scalar registers with the address of the queue."),
    setting("user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, UserSgprs(2), "Asks for two scalar registers with the address of the arguments."),
    setting("user_sgpr_dispatch_id", PROPERTIES + 4, 1, UserSgprs(2), "Asks for two scalar registers with the launch's number."),
    setting("user_sgpr_flat_scratch_init", PROPERTIES + 5, 1, UserSgprs(2), "Asks for two scalar registers from which to set flat_scratch."),
    setting("user_sgpr_private_segment_size", PROPERTIES + 6, 1, UserSgprs(1), "Asks for a scalar register with the size of a lane's private memory."),
    setting("uses_dynamic_stack", PROPERTIES + 11, 1, ZERO, "Says that the stack's size is not known, as with recursion."),
];

impl Setting {
    pub fn has_directive(&self, generation: Generation) -> bool {
        matches!(self.source, UserSgprs(_)) || matches!(self.source, Directive(_, since) if since <= generation)
    }

    pub fn meaning(&self, value: u64) -> String {
        let pick = |names: [&str; 4]| names[value as usize & 3].to_owned();
        match self.name {
            ENTRY => format!("{} bytes", value as i64),
            VGPR_BLOCKS => format!("{} vector registers", 4 * (value + 1)),
            SGPR_BLOCKS => format!("{} scalar registers", 8 * (value + 1)),
            "system_vgpr_workitem_id" => pick(["x", "x and y", "x, y and z", "undefined"]),
            name if name.starts_with("float_round") => pick(["to nearest, ties to even", "up", "down", "toward zero"]),
            name if name.starts_with("float_denorm") => {
                pick(["zero in sources and results", "zero in results", "zero in sources", "kept"])
            }
            _ if self.width == 32 => format!("{value} bytes"),
            _ if self.width == 1 => pick(["off", "on", "", ""]),
            _ => value.to_string(),
        }
    }
}
