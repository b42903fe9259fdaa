//! State that moves into a module's store for the length of a call.

use std::ops::{Deref, DerefMut};

/// A boxed value that a module can borrow by move.
///
/// A wasmtime store can hold only what it owns, so a call takes the box and puts it back before it
/// returns. The call holds `&mut` to the `Lendable` meanwhile, so nobody ever sees it empty.
#[derive(Debug)]
pub struct Lendable<T>(Option<Box<T>>);

impl<T> Lendable<T> {
    /// Boxes `value`.
    pub fn new(value: T) -> Self {
        Self(Some(Box::new(value)))
    }

    pub(crate) fn lend(&mut self) -> Box<T> {
        self.0.take().expect("a lent value is always given back")
    }

    pub(crate) fn restore(&mut self, value: Box<T>) {
        self.0 = Some(value);
    }
}

impl<T> Deref for Lendable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("a lent value is always given back")
    }
}

impl<T> DerefMut for Lendable<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a lent value is always given back")
    }
}
