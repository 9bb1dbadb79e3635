//! The opcodes that only CLRX knows, and its names for the others.

use super::prelude::*;
use super::{ALIAS, Encoding, Text};
use crate::device::Generation;
use crate::layout::scalar::Part::*;
use crate::layout::shared_memory::{Addressing, shared_memory};
use crate::layout::vector::Transfer;
use opscope_encoding::{Form, Node, either, shared};

pub fn adapt(isa: &mut Isa) {
    add(isa);
    let mut aliases = Vec::new();
    for form in &mut isa.forms {
        let (name, alias) = names(form.mnemonic, isa.generation);
        if let Some(alias) = alias {
            rename(aliases.push_mut(Form { priority: ALIAS + form.priority % 2, ..form.clone() }), alias);
        }
        rename(form, name);
    }
    isa.forms.extend(aliases);
}

#[rustfmt::skip]
fn add(isa: &mut Isa) {
    isa.scalar("s_mov_regrd_b32", Sop1.op(51, 47), &[Out32, In32], "Copies a scalar value. AMD keeps this for its own tests of register reads.");
    isa.scalar("s_getreg_regrd_b32", Sopk.op(20, 19), &[Out32, Hwreg], "Reads bits of a hardware register. AMD keeps this for its own tests.");
    let faulty = "Copies a value with a deliberate double error, to test the registers' error detection.";
    isa.scalar("s_mov_fed_b32", Sop1.op(53, 49), &[Out32, In32], faulty);
    isa.vector("v_mov_fed_b32", Vop1.all(9), I32_1, faulty);
    isa.vector("v_mov_prsv_b32", Vop1.since_gfx9(54), I32_1, "Copies a value. What sets it apart from v_mov_b32 is not published.");
    isa.vector("v_writelane_regwr_b32", Vop1.since_gfx9(80), I32_1, "Writes one lane of a vector register. AMD keeps this for its own tests.");
    isa.vector("v_readlane_regrd_b32", Vop3.since_gfx9(667), Transfer::ReadLane.shape(), "Copies lane b's value to a scalar register. AMD keeps this for its own tests.");
    isa.vector("v_mac_legacy_f32", Vop3.since_gfx8(654), F32_2 | ACCUMULATES, "Adds a × b to the destination, with zero times anything giving zero.");
    let doc = "Writes each of four words whose top bit is set, and returns the old ones.";
    isa.form("ds_condxchg32_rtn_b128", Ds.all(253).since(Gfx7), doc, move |device| shared_memory(device, Addressing::NoAddress, 4, &[]));
}

/// The name that is printed for an instruction, and another that is taken.
fn names(name: &'static str, generation: Generation) -> (&'static str, Option<&'static str>) {
    let with = |old: &str, new: &str| name.replacen(old, new, 1).kept();
    let is_comparison = name.starts_with("v_cmp");
    match (name, generation) {
        _ if is_comparison && name.contains("_ne_") => (with("_ne_", "_lg_"), Some(name)),
        _ if is_comparison && name.contains("_t_") => (with("_t_", "_tru_"), Some(name)),
        _ if is_comparison && name.contains("_tru_") => (name, Some(with("_tru_", "_t_"))),
        ("s_cmp_lg_u64", _) => (name, Some("s_cmp_ne_u64")),
        ("v_add_i32" | "v_sub_i32" | "v_subrev_i32", Gfx6 | Gfx7) => (name, Some(with("i32", "u32"))),
        ("v_add_u32" | "v_sub_u32" | "v_subrev_u32", Gfx8) => (name, Some(with("u32", "i32"))),
        ("v_qsad_pk_u16_u8" | "v_mqsad_pk_u16_u8", Gfx6) => (with("_pk_u16", ""), None),
        ("v_qsad_pk_u16_u8" | "v_mqsad_pk_u16_u8", _) => (name, Some(with("_pk_u16", ""))),
        ("buffer_wbinvl1_vol", Gfx7) => ("buffer_wbinvl1_sc", None),
        _ if name.starts_with("v_fma_mix") => (name, Some(with("fma", "mad"))),
        _ => (name, None),
    }
}

/// Any instruction can have a suffix. `_e32` and `_e64` speak of its length, which is checked once it is known.
fn rename(form: &mut Form, mnemonic: &'static str) {
    let encodings: &[Encoding] = match form.variant {
        "SDWA" => &[Encoding::Sdwa],
        "DPP" => &[Encoding::Dpp],
        "VOP1" | "VOP2" | "VOPC" | "VINTRP" => &[Encoding::Short],
        _ if form.width == 32 => &[Encoding::Short, Encoding::Long],
        _ => &[Encoding::Long],
    };
    let suffixed = encodings.iter().map(|encoding| [mnemonic, encoding.suffix()].concat().kept());
    if let Node::Sequence(nodes) = &mut form.syntax {
        nodes[0] = shared(either([mnemonic].into_iter().chain(suffixed).map(Node::Text)), Some(mnemonic));
    }
    form.mnemonic = mnemonic;
}
