//! Branches, the execution mask, waiting, and the wavefront's own state.

use super::prelude::*;
use crate::layout::scalar::Part::*;

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    isa.scalar("s_branch", Sopp.all(2), &[Target], "Jumps, with all lanes.");
    isa.scalar("s_cbranch_scc0", Sopp.all(4), &[Target], "Jumps if scc is clear.");
    isa.scalar("s_cbranch_scc1", Sopp.all(5), &[Target], "Jumps if scc is set.");
    isa.scalar("s_cbranch_vccz", Sopp.all(6), &[Target], "Jumps if no bit of vcc is set.");
    isa.scalar("s_cbranch_vccnz", Sopp.all(7), &[Target], "Jumps if any bit of vcc is set.");
    isa.scalar("s_cbranch_execz", Sopp.all(8), &[Target], "Jumps if no lane is running.");
    isa.scalar("s_cbranch_execnz", Sopp.all(9), &[Target], "Jumps if any lane is running.");
    isa.scalar("s_cbranch_cdbgsys", Sopp.all(23), &[Target], "Jumps if the system's debug flag is set.");
    isa.scalar("s_cbranch_cdbguser", Sopp.all(24), &[Target], "Jumps if the user's debug flag is set.");
    isa.scalar("s_cbranch_cdbgsys_or_user", Sopp.all(25), &[Target], "Jumps if either debug flag is set.");
    isa.scalar("s_cbranch_cdbgsys_and_user", Sopp.all(26), &[Target], "Jumps if both debug flags are set.");
    isa.scalar("s_cbranch_i_fork", Sopk.op(17, 16), &[Read64, Target], "Splits the lanes by a mask: one group jumps, and the larger group waits on a stack.");
    isa.scalar("s_cbranch_g_fork", Sop2.op(43, 41), &[NoLiteral64, NoLiteral64], "Splits the lanes by the mask a: one group jumps to b, and the larger group waits on a stack.");
    isa.scalar("s_cbranch_join", Sop1.op(50, 46), &[Register32], "Ends one side of a fork, and runs the other if it is still waiting.");
    isa.scalar("s_getpc_b64", Sop1.op(31, 28), &[Out64], "Gives the address of the next instruction.");
    isa.scalar("s_setpc_b64", Sop1.op(32, 29), &[Register64], "Jumps to an address in registers, as a return does.");
    isa.scalar("s_swappc_b64", Sop1.op(33, 30), &[Out64, In64], "Calls the address a, and saves the address of the next instruction.");
    isa.scalar("s_call_b64", Sopk.since_gfx9(21), &[Out64, Target], "Calls nearby code, and saves the address of the next instruction.");
    isa.scalar("s_endpgm", Sopp.all(1), &[OptionalCount], "Ends the wavefront.");
    isa.scalar("s_endpgm_saved", Sopp.since_gfx8(27), &[], "Ends a wavefront whose state has been saved for a context switch.");
    isa.scalar("s_endpgm_ordered_ps_done", Sopp.since_gfx9(30), &[], "Ends the wavefront, and with it a pixel shader's ordered section.");

    for (name, codes, mask) in [
        ("and", Sop1.op(36, 32), "a & exec"),
        ("or", Sop1.op(37, 33), "a | exec"),
        ("xor", Sop1.op(38, 34), "a ^ exec"),
        ("andn2", Sop1.op(39, 35), "a & ~exec"),
        ("orn2", Sop1.op(40, 36), "a | ~exec"),
        ("nand", Sop1.op(41, 37), "~(a & exec)"),
        ("nor", Sop1.op(42, 38), "~(a | exec)"),
        ("xnor", Sop1.op(43, 39), "~(a ^ exec)"),
        ("andn1", Sop1.since_gfx9(51), "~a & exec"),
        ("orn1", Sop1.since_gfx9(52), "~a | exec"),
    ] {
        isa.scalar(format!("s_{name}_saveexec_b64"), codes, &[Out64, In64], format!("Saves exec, the mask of running lanes, and then sets it to {mask}."));
    }
    isa.scalar("s_andn1_wrexec_b64", Sop1.since_gfx9(53), &[Out64, In64], "Sets both exec and the destination to ~a & exec.");
    isa.scalar("s_andn2_wrexec_b64", Sop1.since_gfx9(54), &[Out64, In64], "Sets both exec and the destination to a & ~exec.");
    isa.scalar("s_setvskip", Sopc.all(16), &[In32, In32], "Skips all vector instructions from here on if bit b of a is set, and stops skipping if not.");

    isa.scalar("s_nop", Sopp.all(0), &[Count], "Does nothing, for one cycle more than its number.");
    isa.scalar("s_waitcnt", Sopp.all(12), &[Counters], "Waits until few enough memory operations and exports are unfinished.");
    isa.scalar("s_barrier", Sopp.all(10), &[], "Waits until every wavefront of the workgroup has come this far.");
    isa.scalar("s_sleep", Sopp.all(14), &[Count], "Sleeps for about 64 cycles times its number.");
    isa.scalar("s_wakeup", Sopp.since_gfx8(3), &[], "Wakes the workgroup's sleeping wavefronts.");
    isa.scalar("s_setprio", Sopp.all(15), &[Count], "Sets the wavefront's priority, from 0 to 3.");
    isa.scalar("s_sethalt", Sopp.all(13), &[Count], "Sets or clears the flag that halts the wavefront.");
    isa.scalar("s_setkill", Sopp.all(11), &[Count], "Sets or clears the flag that kills the wavefront.");
    isa.scalar("s_sendmsg", Sopp.all(16), &[Sendmsg], "Sends a message to another part of the chip.");
    isa.scalar("s_sendmsghalt", Sopp.all(17), &[Sendmsg], "Sends a message to another part of the chip, and halts.");
    isa.scalar("s_trap", Sopp.all(18), &[Count], "Enters the trap handler, and passes it a number.");
    isa.scalar("s_rfe_b64", Sop1.op(34, 31), &[Register64], "Returns from the trap handler to an address in registers.");
    isa.scalar("s_rfe_restore_b64", Sop2.since_gfx8(43), &[In64, In32], "Returns from the trap handler to the address a, after a context switch.");
    isa.scalar("s_icache_inv", Sopp.all(19), &[], "Empties the instruction cache.");
    isa.scalar("s_incperflevel", Sopp.all(20), &[Count], "Adds one to a performance counter.");
    isa.scalar("s_decperflevel", Sopp.all(21), &[Count], "Takes one from a performance counter.");
    isa.scalar("s_ttracedata", Sopp.all(22), &[], "Writes m0 to the thread trace.");

    isa.scalar("s_getreg_b32", Sopk.op(18, 17), &[Out32, Hwreg], "Reads bits of a hardware register.");
    isa.scalar("s_setreg_b32", Sopk.op(19, 18), &[Hwreg, Read32], "Writes bits of a hardware register from a scalar register.");
    isa.scalar("s_setreg_imm32_b32", Sopk.op(21, 20), &[Hwreg, Literal32], "Writes bits of a hardware register from a literal.");
    isa.scalar("s_set_gpr_idx_on", Sopc.since_gfx8(17), &[In32, GprIdx], "Starts adding an index to the vector register numbers of some operands.");
    isa.scalar("s_set_gpr_idx_off", Sopp.since_gfx8(28), &[], "Stops indexing vector registers.");
    isa.scalar("s_set_gpr_idx_idx", Sop1.since_gfx8(50), &[In32], "Changes the index that is added to vector register numbers.");
    isa.scalar("s_set_gpr_idx_mode", Sopp.since_gfx8(29), &[GprIdx], "Changes which operands have their vector register numbers indexed.");
}
