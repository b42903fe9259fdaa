//! The items that a bot has taken or chosen lately, and when it expects each to be back.

use std::collections::BTreeMap;

use super::Places;

const MAX_AVOIDED: usize = 256;

/// The goals that a bot keeps away from, by their numbers.
#[derive(Debug, Clone, Default)]
pub struct Avoided {
    until: BTreeMap<i32, f32>,
}

impl Avoided {
    /// Avoids a goal for `seconds` from `now`, however long it was avoided before. If there are too many,
    /// the one that was to be back first is forgotten.
    pub fn set(&mut self, number: i32, now: f32, seconds: f32) {
        self.until.insert(number, now + seconds);
        self.until.retain(|_, until| *until > now);
        if self.until.len() > MAX_AVOIDED
            && let Some((&soonest, _)) = self.until.iter().min_by(|a, b| a.1.total_cmp(b.1))
        {
            self.remove(soonest);
        }
    }

    /// Stops avoiding a goal.
    pub fn remove(&mut self, number: i32) {
        self.until.remove(&number);
    }

    /// Stops avoiding any.
    pub fn clear(&mut self) {
        self.until.clear();
    }

    /// For how much longer a goal is avoided, which is 0 if it is not.
    pub fn remaining(&self, number: i32, now: f32) -> f32 {
        self.until.get(&number).map_or(0.0, |until| (until - now).max(0.0))
    }

    /// A line for each goal that is still avoided.
    pub fn describe(&self, places: &Places, now: f32) -> Vec<String> {
        let line = |(&number, until): (&i32, &f32)| {
            let name = places.name(number).unwrap_or("not an item");
            format!("goal {number} ({name}) is avoided for {:.1} s", until - now)
        };
        self.until.iter().filter(|&(_, &until)| until > now).map(line).collect()
    }
}
