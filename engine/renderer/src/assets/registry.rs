//! Ids for named things.

use std::collections::HashMap;
use std::hash::Hash;

use crate::{AssetError, Quota};

/// Loads each name once, and remembers failures too. Ids count from one.
pub struct Registry<K, T> {
    kind: &'static str,
    limit: usize,
    outcomes: HashMap<K, Result<u32, AssetError>>,
    items: Vec<T>,
}

impl<K: Eq + Hash, T> Registry<K, T> {
    pub fn new(kind: &'static str, limit: usize) -> Self {
        Self { kind, limit, outcomes: HashMap::new(), items: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.outcomes.clear();
        self.items.clear();
    }

    /// Moves everything out, and leaves it empty.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.kind, self.limit))
    }

    pub fn quota(&self) -> Quota {
        (self.kind, (self.outcomes.len(), self.limit))
    }

    pub fn register(
        &mut self,
        name: &str,
        key: K,
        load: impl FnOnce() -> Result<T, AssetError>,
    ) -> Result<u32, AssetError> {
        if let Some(outcome) = self.outcomes.get(&key) {
            return outcome.clone();
        }
        if self.outcomes.len() == self.limit {
            return Err(AssetError::Limit(format!("{name}: more than {} {}", self.limit, self.kind)));
        }
        let outcome = load().map(|item| self.add(item));
        self.outcomes.insert(key, outcome.clone());
        outcome
    }

    /// Gives an id to something that has no name, and that does not count towards the limit.
    pub fn add(&mut self, item: T) -> u32 {
        self.items.push(item);
        self.items.len() as u32
    }

    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }

    /// What has been loaded by name, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &T)> {
        self.outcomes.iter().filter_map(|(key, outcome)| Some((key, self.get(*outcome.as_ref().ok()?)?)))
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut T> {
        self.items.get_mut(id.checked_sub(1)? as usize)
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        self.items.get(id.checked_sub(1)? as usize)
    }
}
