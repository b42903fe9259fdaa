//! Keeps the tables that were used last, within a limit.

use std::sync::Arc;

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
    #[cfg(test)]
    lists_compared: u64,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self {
            sets: Vec::new(),
            limit,
            bytes: 0,
            clock: 0,
            #[cfg(test)]
            lists_compared: 0,
        }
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
        let index = self.find(traveller).unwrap_or_else(|| self.add(Tables::new(navigation, traveller)));
        let set = &mut self.sets[index];
        let before = set.bytes();
        let answer = ask(set.reader(navigation, self.clock));
        self.bytes += set.bytes() - before;
        while self.bytes > self.limit {
            self.drop_older_half();
        }
        answer
    }

    #[cfg(test)]
    pub fn work(&self) -> (u64, u64) {
        (self.clock, self.lists_compared)
    }

    /// Lists of disabled areas may be long, so they are read only for the first question after a change.
    fn find(&mut self, traveller: Traveller) -> Option<usize> {
        let mut alike =
            self.sets.iter().map(Tables::traveller).enumerate().filter(|(_, other)| {
                (other.reckoning, other.travel) == (traveller.reckoning, traveller.travel)
            });
        if let Some((index, _)) =
            alike.clone().find(|(_, other)| Arc::ptr_eq(other.disabled, traveller.disabled))
        {
            return Some(index);
        }
        #[cfg(test)]
        {
            self.lists_compared += alike.clone().count() as u64;
        }
        let (index, _) = alike.find(|(_, other)| other.disabled == traveller.disabled)?;
        self.sets[index].adopt(traveller.disabled);
        Some(index)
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
