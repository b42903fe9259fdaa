//! Keeps the tables that were used last, within a limit.

use super::tables::{Reader, Tables, Traveller};
use crate::Navigation;

/// How many kinds of traveller have tables at once.
const MAX_TRAVELLERS: usize = 32;

pub(super) struct Cache {
    /// One set for each kind of traveller.
    sets: Vec<Tables>,
    limit: usize,
    bytes: usize,
    /// Counts the questions, and so dates each use of a table.
    clock: u64,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self { sets: Vec::new(), limit, bytes: 0, clock: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Lets `ask` read the tables for one kind of traveller, and make those that are missing.
    pub fn consult<T>(
        &mut self,
        navigation: &Navigation,
        traveller: Traveller,
        ask: impl FnOnce(Reader) -> T,
    ) -> T {
        self.clock += 1;
        let known = self.sets.iter().position(|set| set.traveller() == traveller);
        let index = known.unwrap_or_else(|| self.add(Tables::new(navigation, traveller)));
        let set = &mut self.sets[index];
        let before = set.bytes();
        let answer = ask(set.reader(navigation, self.clock));
        self.bytes += set.bytes() - before;
        while self.bytes > self.limit {
            self.drop_older_half();
        }
        answer
    }

    fn add(&mut self, set: Tables) -> usize {
        if self.sets.len() == MAX_TRAVELLERS
            && let Some(oldest) = (0..self.sets.len()).min_by_key(|&index| self.sets[index].last_used())
        {
            self.bytes -= self.sets.swap_remove(oldest).bytes();
        }
        self.bytes += set.bytes();
        self.sets.push(set);
        self.sets.len() - 1
    }

    /// Dropping many at once spares the questions in between any bookkeeping but a date.
    fn drop_older_half(&mut self) {
        let mut dates: Vec<u64> = self.sets.iter().flat_map(Tables::dates).collect();
        let middle = dates.len().saturating_sub(1) / 2;
        let median = if dates.is_empty() { self.clock } else { *dates.select_nth_unstable(middle).1 };
        self.sets.retain_mut(|set| {
            set.drop_up_to(median);
            set.dates().next().is_some()
        });
        self.bytes = self.sets.iter().map(Tables::bytes).sum();
    }
}
