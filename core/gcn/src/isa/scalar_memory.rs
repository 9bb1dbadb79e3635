//! Loads and stores of values that all lanes share.

use super::Text;
use super::prelude::*;
use crate::format::Codes;
use crate::layout::scalar_memory::{Data, scalar_memory};

pub const ADDRESS: Option<u16> = Some(2);
pub const BUFFER: Option<u16> = Some(4);

impl Isa {
    pub(super) fn scalar_memory(
        &mut self,
        name: impl Text,
        codes: Codes,
        data: Data,
        base: Option<u16>,
        doc: impl Text,
    ) {
        self.form(name, codes, doc, move |device| scalar_memory(device, data, base));
    }
}

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    for (prefix, base, place, loads, stores, sizes) in [
        ("s", ADDRESS, "memory", Smem.all(0), Smem.since_gfx8(16), 5),
        ("s_scratch", ADDRESS, "private memory", Smem.since_gfx9(5), Smem.since_gfx9(21), 3),
        ("s_buffer", BUFFER, "a buffer", Smem.all(8), Smem.since_gfx8(24), 5),
    ] {
        for (size, suffix) in (0..sizes).zip(["", "x2", "x4", "x8", "x16"]) {
            let (count, bytes) = (1 << size, 4 << size);
            let doc = format!("Loads {bytes} bytes from {place} into scalar registers.");
            isa.scalar_memory(format!("{prefix}_load_dword{suffix}"), loads.plus(size), Data::Loads(count), base, doc);
            if count <= 4 {
                let doc = format!("Stores {bytes} bytes from scalar registers to {place}.");
                isa.scalar_memory(format!("{prefix}_store_dword{suffix}"), stores.plus(size), Data::Stores(count), base, doc);
            }
        }
    }
    isa.scalar_memory("s_dcache_inv", Smem.op(31, 32), Data::None, None, "Empties the scalar cache.");
    isa.scalar_memory("s_dcache_inv_vol", Smem.op(29, 34).since(Gfx7), Data::None, None, "Drops the volatile lines of the scalar cache.");
    isa.scalar_memory("s_dcache_wb", Smem.since_gfx8(33), Data::None, None, "Writes the scalar cache's changed lines back.");
    isa.scalar_memory("s_dcache_wb_vol", Smem.since_gfx8(35), Data::None, None, "Writes the scalar cache's changed volatile lines back.");
    isa.scalar_memory("s_dcache_discard", Smem.since_gfx9(40), Data::None, ADDRESS, "Drops one line of the scalar cache without writing it back.");
    isa.scalar_memory("s_dcache_discard_x2", Smem.since_gfx9(41), Data::None, ADDRESS, "Drops two lines of the scalar cache without writing them back.");
    isa.scalar_memory("s_memtime", Smem.op(30, 36), Data::Loads(2), None, "Reads a 64-bit count of clock cycles.");
    isa.scalar_memory("s_memrealtime", Smem.since_gfx8(37), Data::Loads(2), None, "Reads a 64-bit clock that runs at a fixed rate.");
    isa.scalar_memory("s_atc_probe", Smem.since_gfx8(38), Data::Probe, ADDRESS, "Has an address translated ahead of its use.");
    isa.scalar_memory("s_atc_probe_buffer", Smem.since_gfx8(39), Data::Probe, BUFFER, "Has an address in a buffer translated ahead of its use.");
}
