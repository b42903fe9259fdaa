//! Things that a module holds by number.

/// A module asked for something that makes no sense. Old mods do so now and then and expect to carry on, so it is
/// no fault.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Slip(pub String);

/// At most [`Self::LIMIT`] things of one kind, numbered from 1. A freed number is given out again.
pub struct Handles<T> {
    /// What one of them is called.
    kind: &'static str,
    places: Vec<Option<T>>,
}

impl<T> Handles<T> {
    /// One for each client.
    pub const LIMIT: usize = 64;

    pub(super) const fn new(kind: &'static str) -> Self {
        Self { kind, places: Vec::new() }
    }

    /// Keeps `value`, and returns its handle.
    pub fn add(&mut self, value: T) -> Result<i32, Slip> {
        let place = self.places.iter().position(Option::is_none).unwrap_or(self.places.len());
        if place == Self::LIMIT {
            return Err(Slip(format!("a module may hold {} {}s at once", Self::LIMIT, self.kind)));
        }
        self.places.resize_with(self.places.len().max(place + 1), || None);
        self.places[place] = Some(value);
        Ok(place as i32 + 1)
    }

    /// What `handle` stands for.
    pub fn get(&self, handle: i32) -> Result<&T, Slip> {
        self.places.get(place(handle)).and_then(Option::as_ref).ok_or_else(|| unknown(self.kind, handle))
    }

    /// What `handle` stands for, to be changed.
    pub fn get_mut(&mut self, handle: i32) -> Result<&mut T, Slip> {
        self.places.get_mut(place(handle)).and_then(Option::as_mut).ok_or_else(|| unknown(self.kind, handle))
    }

    /// Lets go of what `handle` stands for.
    pub fn remove(&mut self, handle: i32) -> Result<(), Slip> {
        let removed = self.places.get_mut(place(handle)).and_then(Option::take);
        removed.map(drop).ok_or_else(|| unknown(self.kind, handle))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.places.iter().flatten()
    }

    pub(super) fn clear(&mut self) {
        self.places.clear();
    }
}

/// Zero and negative handles come out far past any table.
pub(super) fn place(handle: i32) -> usize {
    handle.cast_unsigned().wrapping_sub(1) as usize
}

#[cold]
pub(super) fn unknown(kind: &str, handle: i32) -> Slip {
    Slip(format!("{handle} is not a {kind}'s handle"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_live_handle_finds_anything_and_a_freed_one_is_used_again() {
        let mut handles = Handles::new("hat");
        assert_eq!([handles.add('a'), handles.add('b')], [Ok(1), Ok(2)]);
        handles.remove(1).unwrap();

        for wrong in [1, 0, -1, 3, 65, i32::MIN, i32::MAX] {
            assert_eq!(handles.get(wrong), Err(Slip(format!("{wrong} is not a hat's handle"))));
            assert!(handles.get_mut(wrong).is_err() && handles.remove(wrong).is_err());
        }
        assert_eq!((handles.get(2).copied(), handles.add('c')), (Ok('b'), Ok(1)));
    }

    #[test]
    fn the_table_is_bounded() {
        let mut handles = Handles::new("hat");
        assert_eq!((0..64).map(|_| handles.add(())).last(), Some(Ok(64)));
        assert_eq!(handles.add(()), Err(Slip("a module may hold 64 hats at once".to_owned())));
    }
}
