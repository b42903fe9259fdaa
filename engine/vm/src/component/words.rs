//! States as plain words, which cross the module boundary many times faster than records do.

use std::slice::{Iter, IterMut};

use glam::Vec3;

use crate::host::{Checked, Violation};

/// How many words an entity's state takes, and a player's.
pub const ENTITY: usize = 52;
pub const PLAYER: usize = 112;

/// A list of words as records of `N` each. Messages call one `kind`.
pub fn records<'a, const N: usize>(words: &'a [u32], kind: &str) -> Checked<&'a [[u32; N]]> {
    match words.as_chunks() {
        (records, []) => Ok(records),
        _ => Err(Violation(format!("the list ends within {kind}"))),
    }
}

/// A word for each number, in the order of the WIT's fields. A float is its bits.
pub trait Words: Sized {
    fn put(&self, words: &mut IterMut<'_, u32>);

    fn take(words: &mut Iter<'_, u32>) -> Self;

    #[inline]
    fn pack<const N: usize>(&self) -> [u32; N] {
        let mut words = [0; N];
        self.put(&mut words.iter_mut());
        words
    }

    #[inline]
    fn unpack<const N: usize>(words: &[u32; N]) -> Self {
        Self::take(&mut words.iter())
    }
}

/// Implements [`Words`] for a struct, given all of its fields in order.
macro_rules! words {
    ($type:ty { $($field:ident),* }) => {
        impl $crate::component::words::Words for $type {
            #[inline]
            fn put(&self, words: &mut std::slice::IterMut<'_, u32>) {
                $($crate::component::words::Words::put(&self.$field, words);)*
            }

            #[inline]
            fn take(words: &mut std::slice::Iter<'_, u32>) -> Self {
                Self { $($field: $crate::component::words::Words::take(words)),* }
            }
        }
    };
}
pub(crate) use words;

macro_rules! word {
    ($type:ty, $to_word:expr, $from_word:expr) => {
        impl Words for $type {
            #[inline]
            fn put(&self, words: &mut IterMut<'_, u32>) {
                words.next().into_iter().for_each(|word| *word = $to_word(*self));
            }

            #[inline]
            fn take(words: &mut Iter<'_, u32>) -> Self {
                $from_word(words.next().copied().unwrap_or(0))
            }
        }
    };
}

word!(i32, i32::cast_unsigned, u32::cast_signed);
word!(f32, f32::to_bits, f32::from_bits);
word!(u16, u32::from, |word| u16::try_from(word).unwrap_or(u16::MAX));
words!(Vec3 { x, y, z });

impl<const N: usize> Words for [i32; N] {
    #[inline]
    fn put(&self, words: &mut IterMut<'_, u32>) {
        self.iter().for_each(|number| number.put(words));
    }

    #[inline]
    fn take(words: &mut Iter<'_, u32>) -> Self {
        std::array::from_fn(|_| i32::take(words))
    }
}
