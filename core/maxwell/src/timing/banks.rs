//! Register banks. Each of the four gives one register a cycle, unless an operand cache has it already.

use super::Step;
use crate::control::REUSE;
use crate::isa::effects::Place;

pub const BANKS: Place = 4;
/// How many registers a cache is taken to keep. The hardware's number is not published.
const CACHED: usize = 4;

#[derive(Default)]
pub struct Caches([Vec<Place>; 4]);

impl Caches {
    /// Runs an instruction, and gives the different registers that it reads from the banks.
    pub fn fetch(&mut self, step: &Step) -> Vec<Place> {
        let (mut fetched, flags) = (Vec::new(), REUSE.bits.get(step.word));
        for (source, position) in step.effects.banked() {
            // nvdisasm and maxas disagree on the cache for source b of an addition, so either will do.
            let caches = [Some(position), source.cache.filter(|cache| *cache != position)];
            let mut is_cached = false;
            for number in caches.into_iter().flatten() {
                let cache = &mut self.0[usize::from(number)];
                is_cached |= cache.contains(&source.first);
                cache.retain(|kept| *kept != source.first);
                if flags >> number & 1 == 1 {
                    cache.truncate(CACHED - 1);
                    cache.insert(0, source.first);
                }
            }
            if !is_cached && !fetched.contains(&source.first) {
                fetched.push(source.first);
            }
        }
        fetched
    }
}

/// Each instruction that reads several registers from one bank, with those registers.
pub fn conflicts(steps: &[Step]) -> impl Iterator<Item = (usize, Vec<Place>)> {
    let mut caches = Caches::default();
    steps.iter().enumerate().filter_map(move |(index, step)| {
        let fetched = caches.fetch(step);
        let shares = |one: &Place| fetched.iter().any(|other| other != one && other % BANKS == one % BANKS);
        let sharing: Vec<Place> = fetched.iter().copied().filter(shares).collect();
        (!sharing.is_empty()).then_some((index, sharing))
    })
}
