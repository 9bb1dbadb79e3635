//! Numbers that look random and are the same in every run and on every machine, for searches.

#[derive(Default)]
pub struct Random(u64);

impl Random {
    /// By Knuth's linear congruential generator from MMIX.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * end as u64) >> 32) as usize
    }
}
