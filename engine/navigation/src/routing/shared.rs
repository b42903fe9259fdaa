//! Lets the routers of one map, each in its own match, read each other's tables.
//!
//! A router holds the tables that it uses, so reading one takes no lock. A table is freed with its last holder.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::search::Step;
use super::tables::{Reckoning, Traveller};
use crate::{AreaId, Travel};

/// Boxed, or a weak reference would keep its memory.
pub(super) type Table = Arc<Box<[Step]>>;

/// A [`Rack`] for each kind of traveller that some router has tables for.
#[derive(Default)]
pub(crate) struct Racks(Mutex<Vec<Weak<Rack>>>);

/// Where to find the tables for one kind of traveller.
pub(super) struct Rack {
    traveller: (Reckoning, Travel, Arc<Vec<AreaId>>),
    tables: Mutex<Vec<Weak<Box<[Step]>>>>,
}

impl Racks {
    /// The rack for a traveller, who can have so many `tables`.
    pub(super) fn rack(&self, traveller: Traveller, tables: usize) -> Arc<Rack> {
        let traveller = (traveller.reckoning, traveller.travel, Arc::clone(traveller.disabled));
        let mut racks = lock(&self.0);
        racks.retain(|rack| rack.strong_count() > 0);
        racks.iter().filter_map(Weak::upgrade).find(|rack| rack.traveller == traveller).unwrap_or_else(|| {
            let tables = Mutex::new((0..tables).map(|_| Weak::new()).collect());
            let rack = Arc::new(Rack { traveller, tables });
            racks.push(Arc::downgrade(&rack));
            rack
        })
    }
}

impl Rack {
    /// Nobody waits while a table is made, so two matches may now and then make the same.
    pub fn table(&self, number: usize, make: impl FnOnce() -> Box<[Step]>) -> Table {
        let known = lock(&self.tables)[number].upgrade();
        known.unwrap_or_else(|| {
            let table = Arc::new(make());
            lock(&self.tables)[number] = Arc::downgrade(&table);
            table
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_travellers_share_a_table_for_as_long_as_one_holds_it() {
        let (racks, none, some) = (Racks::default(), Arc::default(), Arc::new(vec![AreaId::from_index(0)]));
        let rack = |disabled| {
            racks.rack(Traveller { reckoning: Reckoning::Best, travel: Travel::empty(), disabled }, 1)
        };
        let [ours, theirs, other] = [&none, &none, &some].map(rack);
        let of_length = |rack: &Rack, length| rack.table(0, || vec![Step::NO_ROUTE; length].into());

        let held = of_length(&ours, 1);
        assert_eq!([of_length(&theirs, 2).len(), of_length(&other, 3).len()], [1, 3]);
        drop(held);
        assert_eq!(of_length(&theirs, 4).len(), 4);
    }
}
