//! Chooses the automatic registers, by a search for the assignment that costs least.

use super::kernel::Kernel;
use super::liveness;
use super::random::Random;
use crate::isa::effects::{CONDITION_CODE, FIRST_AUTOMATIC, Place, is_register};
use crate::timing::banks::{BANKS, Caches};
use opscope_model::wording::quoted;
use opscope_source::Problem;
use std::collections::BTreeMap;

// Each cost outweighs any likely sum of those below it. The least is a register's number, as low ones let more
// threads run.
/// Two values that are needed at once are in one register.
const CLASH: i64 = 1 << 40;
const WRONG_BANK: i64 = 1 << 34;
const CONFLICT: i64 = 1 << 20;
/// Two names that are used in the same stretch of the source share a register.
const OVERLAP: i64 = 1 << 9;

const MOVES_FOR_EACH: usize = 200;
const REGISTERS: usize = CONDITION_CODE as usize;

/// What it costs if two variables share a bank, and if they share a register.
#[derive(Clone, Copy, Default)]
struct Tie {
    bank: i64,
    register: i64,
}

struct Variable<'a> {
    pool: usize,
    choices: &'a [Place],
    /// The first and the last instruction that use it.
    uses: Option<(usize, usize)>,
    ties: BTreeMap<usize, Tie>,
    /// The cost of each choice, given those of the others.
    by_bank: [i64; BANKS as usize],
    by_register: Vec<i64>,
    register: Option<Place>,
}

impl Variable<'_> {
    fn cost(&self, register: Place) -> i64 {
        self.by_bank[(register % BANKS) as usize] + self.by_register[register as usize] + i64::from(register)
    }

    fn present_cost(&self) -> i64 {
        self.register.map_or(0, |register| self.cost(register))
    }
}

struct Search<'a> {
    variables: Vec<Variable<'a>>,
    /// For each pool and register, the variable that has it.
    owners: Vec<Vec<Option<usize>>>,
    total: i64,
}

fn variable_of(place: Place) -> Option<usize> {
    place.checked_sub(FIRST_AUTOMATIC).map(|index| index as usize)
}

/// The register for each automatic name.
pub fn choose(kernel: &Kernel, problems: &mut Vec<Problem>) -> Vec<Place> {
    let (registers, clashes) = (kernel.registers, liveness::clashes(kernel, true));
    let mut search = Search::new(kernel, &clashes);
    let used: Vec<usize> =
        (0..search.variables.len()).filter(|index| search.variables[*index].uses.is_some()).collect();
    search.start(&used);
    search.descend(&used);
    search.explore(&used);
    search.descend(&used);
    let chosen: Vec<Place> = search.variables.iter().map(|variable| variable.register.unwrap_or(0)).collect();

    let warn = |index: usize, message: String| {
        Some(Problem::warning(kernel.lines[search.variables[index].uses?.0].span, message))
    };
    for &index in &used {
        let automatic = &registers.automatic[index];
        if let Some(bank) = automatic.bank.filter(|bank| *bank != chosen[index] % BANKS) {
            let name = quoted(&automatic.name);
            problems.extend(warn(
                index,
                format!("{name} is R{}: its line has no register left for it in bank {bank}", chosen[index]),
            ));
        }
    }
    let register = |place: Place| variable_of(place).map_or(place, |index| chosen[index]);
    let is_shared = |(one, other): &&(Place, Place)| register(*one) == register(*other);
    let certain =
        if clashes.iter().any(|pair| is_shared(&pair)) { liveness::clashes(kernel, false) } else { Vec::new() };
    let shared = certain.iter().filter(is_shared);
    let shared: BTreeMap<Place, Place> = shared.map(|&(one, other)| (one.max(other), one.min(other))).collect();
    for (own, other) in shared {
        let name = |place: Place| variable_of(place).map(|index| quoted(&registers.automatic[index].name));
        let (own_name, other_name) = (name(own).unwrap_or_default(), name(other).unwrap_or("a fixed name".to_owned()));
        let message = format!(
            "hazard: {own_name} shares R{} with {other_name}, and both may hold a value at once",
            register(own)
        );
        let remedy = "give its line of the mapping more registers, or some that no other line has".to_owned();
        problems.extend(variable_of(own).and_then(|index| warn(index, message)).map(|it| it.with_notes([remedy])));
    }
    chosen
}

impl<'a> Search<'a> {
    fn new(kernel: &'a Kernel, clashes: &[(Place, Place)]) -> Search<'a> {
        let registers = kernel.registers;
        let variables = registers.automatic.iter().map(|automatic| Variable {
            pool: automatic.pool,
            choices: &registers.pools[automatic.pool],
            uses: None,
            ties: BTreeMap::new(),
            by_bank: std::array::from_fn(|bank| {
                WRONG_BANK * i64::from(automatic.bank.is_some_and(|it| it as usize != bank))
            }),
            by_register: vec![0; REGISTERS],
            register: None,
        });
        let mut search =
            Search { variables: variables.collect(), owners: vec![Vec::new(); registers.pools.len()], total: 0 };
        search.variables.iter().for_each(|variable| search.owners[variable.pool].resize(REGISTERS, None));

        let (mut caches, mut uses) = (Caches::default(), BTreeMap::new());
        for (index, step) in kernel.steps.iter().enumerate() {
            let fetched = caches.fetch(step);
            for (at, one) in fetched.iter().enumerate() {
                fetched[..at].iter().for_each(|other| search.tie(*one, *other, Tie { bank: CONFLICT, register: 0 }));
            }
            for operand in step.effects.operands.iter().filter(|operand| is_register(operand.first)) {
                for place in operand.places() {
                    uses.entry((place, kernel.name_of(index, operand))).or_insert((index, index)).1 = index;
                }
            }
        }
        // Names in one block overlap wherever they stand, as sharing would tie the scheduler's hands.
        let widened = |index: usize| {
            let block = kernel.blocks.get(kernel.blocks.partition_point(|block| block.end <= index));
            block.filter(|block| block.contains(&index)).map_or((index, index), |block| (block.start, block.end - 1))
        };
        let spans: Vec<_> =
            uses.iter().map(|((place, _), (first, last))| (*place, widened(*first).0, widened(*last).1)).collect();
        for (at, (&(place, first, last), own)) in spans.iter().zip(uses.values()).enumerate() {
            let Some(index) = variable_of(place) else { continue };
            search.variables[index].uses = Some(*own);
            for (other, ..) in spans[..at].iter().filter(|(_, start, end)| first <= *end && *start <= last) {
                search.tie(place, *other, Tie { bank: 0, register: OVERLAP });
            }
        }
        clashes.iter().for_each(|(one, other)| search.tie(*one, *other, Tie { bank: 0, register: CLASH }));
        search
    }

    fn tie(&mut self, one: Place, other: Place, tie: Tie) {
        for (own, other) in [(one, other), (other, one)] {
            let other_pool = variable_of(other).map(|index| self.variables[index].pool);
            let Some(variable) = variable_of(own).map(|index| &mut self.variables[index]) else { continue };
            match variable_of(other) {
                // The names of one line never share a register.
                Some(_) if other_pool == Some(variable.pool) && tie.bank == 0 => {}
                Some(index) => {
                    let sum = variable.ties.entry(index).or_default();
                    *sum = Tie { bank: sum.bank + tie.bank, register: sum.register + tie.register };
                }
                None => {
                    variable.by_bank[(other % BANKS) as usize] += tie.bank;
                    variable.by_register[other as usize] += tie.register;
                }
            }
        }
    }

    /// Gives a variable a register that is free in its pool, or takes its register away.
    fn set(&mut self, index: usize, new: Option<Place>) {
        let (pool, ties) = (self.variables[index].pool, std::mem::take(&mut self.variables[index].ties));
        for (register, sign) in [(self.variables[index].register, -1), (new, 1)] {
            let Some(register) = register else { continue };
            self.total += sign * self.variables[index].cost(register);
            self.owners[pool][register as usize] = (sign > 0).then_some(index);
            for (other, tie) in &ties {
                self.variables[*other].by_bank[(register % BANKS) as usize] += sign * tie.bank;
                self.variables[*other].by_register[register as usize] += sign * tie.register;
            }
        }
        (self.variables[index].register, self.variables[index].ties) = (new, ties);
    }

    /// Moves a variable to a register, and the one that had it to the register that it leaves.
    fn exchange(&mut self, index: usize, register: Place) {
        let (old, owner) = (self.variables[index].register, self.owners[self.variables[index].pool][register as usize]);
        owner.into_iter().for_each(|owner| self.set(owner, None));
        self.set(index, Some(register));
        owner.into_iter().for_each(|owner| self.set(owner, old));
    }

    /// The exchange for a variable that adds least to the total, with what it adds.
    fn best_exchange(&self, index: usize, is_allowed: &dyn Fn(Place) -> bool) -> Option<(i64, Place)> {
        let variable = &self.variables[index];
        let old = variable.register?;
        let change = |&new: &Place| {
            let owner = self.owners[variable.pool][new as usize].map_or(0, |owner| {
                // Each one's cost counts the other as staying where it is.
                let tie = variable.ties.get(&owner).filter(|_| old % BANKS != new % BANKS).map_or(0, |tie| tie.bank);
                self.variables[owner].cost(old) - self.variables[owner].cost(new) - 2 * tie
            });
            (variable.cost(new) - variable.cost(old) + owner, new)
        };
        variable.choices.iter().filter(|new| **new != old && is_allowed(**new)).map(change).min()
    }

    /// Gives out the registers one by one, first to the variables whose bank matters most.
    fn start(&mut self, used: &[usize]) {
        let mut order = used.to_vec();
        opscope_model::sort_by_rank(&mut order, |index| {
            let Variable { by_bank, ties, .. } = &self.variables[*index];
            u64::MAX - (by_bank.iter().sum::<i64>() + ties.values().map(|tie| tie.bank).sum::<i64>()) as u64
        });
        for index in order {
            let variable = &self.variables[index];
            let free = variable.choices.iter().copied().filter(|it| self.owners[variable.pool][*it as usize].is_none());
            self.set(index, free.min_by_key(|register| variable.cost(*register)));
        }
    }

    /// Makes exchanges as long as they help.
    fn descend(&mut self, used: &[usize]) {
        for _ in 0..MOVES_FOR_EACH {
            let before = self.total;
            for &index in used {
                if let Some((..0, register)) = self.best_exchange(index, &|_| true) {
                    self.exchange(index, register);
                }
            }
            if self.total == before {
                return;
            }
        }
    }

    /// Moves variables that are in conflict to another bank, at times for the worse, and keeps the best that it meets.
    fn explore(&mut self, used: &[usize]) {
        let registers =
            |search: &Search| used.iter().map(|index| search.variables[*index].register).collect::<Vec<_>>();
        let (mut best, mut random) = ((self.total, registers(self)), Random::default());
        for _ in 0..MOVES_FOR_EACH * used.len().min(100) {
            let troubled: Vec<usize> =
                used.iter().copied().filter(|it| self.variables[*it].present_cost() >= CONFLICT).collect();
            let Some(&index) = troubled.get(random.below(troubled.len())) else { break };
            // A neighbour may be the one that has to give way.
            let index = if random.below(4) == 0 { used[random.below(used.len())] } else { index };
            let bank = random.below(BANKS as usize) as Place;
            let allowance = if random.below(16) == 0 { 2 * CONFLICT } else { CONFLICT / 2 };
            if let Some((_, register)) =
                self.best_exchange(index, &|it| it % BANKS == bank).filter(|it| it.0 < allowance)
            {
                self.exchange(index, register);
            }
            if self.total < best.0 {
                best = (self.total, registers(self));
            }
        }
        used.iter().for_each(|index| self.set(*index, None));
        used.iter().zip(best.1).for_each(|(index, register)| self.set(*index, register));
    }
}
