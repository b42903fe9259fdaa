//! Values that many matches use and nobody changes, made once and freed with their last user.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Finds the value that somebody already holds for a key. It keeps none alive itself.
pub struct Sharing<K, V>(Mutex<HashMap<K, Entry<V>>>);

/// Locked while its value is made, so that two who want it at once make it once, and nobody else waits.
type Entry<V> = Arc<Mutex<Weak<V>>>;

impl<K, V> Default for Sharing<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V> Sharing<K, V> {
    /// The value for `key`, which must cover all that `make` depends on.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self.try_get(key, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    /// The same, for a `make` that may fail. The next to ask then tries again.
    pub fn try_get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        let entry = self.entry(key);
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        match entry.upgrade() {
            Some(value) => Ok(value),
            None => make().map(Arc::new).inspect(|value| *entry = Arc::downgrade(value)),
        }
    }

    fn entry(&self, key: K) -> Entry<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Sweeping only when the table would grow costs each entry a constant.
        if entries.len() == entries.capacity() {
            entries.retain(|_, entry| {
                Arc::strong_count(entry) > 1 || entry.lock().is_ok_and(|value| value.strong_count() > 0)
            });
        }
        entries.entry(key).or_default().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_while_it_is_held_and_is_not_kept_longer() {
        let sharing = Sharing::default();
        let first = sharing.get("map", || 1);
        assert_eq!(*sharing.get("map", || 2), 1);
        drop(first);
        assert_eq!(sharing.try_get("map", || Err("damaged")), Err("damaged"));
        assert_eq!(*sharing.get("map", || 3), 3);
    }

    #[test]
    fn making_one_value_does_not_hold_up_another_and_old_keys_do_not_pile_up() {
        let sharing = Sharing::default();
        let outer = sharing.get(0, || (1..1000).map(|key| *sharing.get(key, || 1)).sum());
        assert_eq!(*outer, 999);
        assert!(sharing.0.lock().unwrap().len() < 10);
    }
}
