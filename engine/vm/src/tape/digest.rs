//! A quick digest of what a module says.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// As much of a [`Digest`] as a tape keeps. It guards against chance, not against forgery.
pub type Mark = [u8; 3];

/// A running digest. Recordings hold its results, so it must never change within one version of their format.
#[derive(Debug, Clone, Copy, Default)]
pub struct Digest(u64);

impl Digest {
    /// The mark of a value.
    pub fn of(value: &impl Serialize) -> Mark {
        postcard::serialize_with_flavor(value, Self::default()).unwrap_or_default()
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

impl Flavor for Digest {
    type Output = Mark;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.add(byte.into());
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.add_bytes(bytes);
        Ok(())
    }

    #[inline]
    fn finalize(self) -> postcard::Result<Mark> {
        Ok(self.mark())
    }
}
