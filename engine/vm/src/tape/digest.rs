//! A quick digest of what a module says.

mod serializing;

use serde::Serialize;

/// As much of a [`Digest`] as a tape keeps. It guards against chance, not against forgery.
pub type Mark = [u8; 3];

/// A running digest. Recordings hold its results, so it must never change within one version of their format.
#[derive(Debug, Clone, Copy, Default)]
pub struct Digest(u64);

impl Digest {
    /// The mark of a value.
    pub fn of(value: &impl Serialize) -> Mark {
        let mut digest = Self::default();
        value.serialize(&mut digest).ok();
        digest.mark()
    }

    /// Adds a number.
    #[inline]
    pub fn add(&mut self, number: u64) {
        self.0 = (self.0.rotate_left(29) ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Adds bytes.
    #[inline]
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.add(u64::from_le_bytes(*word)));
        self.add(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    /// What a tape keeps.
    #[inline]
    pub fn mark(mut self) -> Mark {
        self.add(self.0 >> 32);
        let [a, b, c, ..] = self.0.to_be_bytes();
        [a, b, c]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_differ_anywhere_have_different_marks() {
        let values = [
            (vec![1u32, 2], None, "a"),
            (vec![2, 1], None, "a"),
            (vec![1, 2, 0], None, "a"),
            (vec![1, 2], Some(0.0f32), "a"),
            (vec![1, 2], Some(-0.0), "a"),
            (vec![1, 2], None, "a\0"),
        ];
        let marks: std::collections::BTreeSet<_> = values.iter().map(Digest::of).collect();
        assert_eq!(marks.len(), values.len());
    }
}
