//! A fuzzer's bytes as a series of choices.

use harena_formats::text;

/// Reads from the front. Once it is used up, every number is zero and every run is empty.
pub struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    /// Starts at the first of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Whether it is used up.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Any byte.
    pub fn byte(&mut self) -> u8 {
        self.array::<1>()[0]
    }

    /// Yes or no.
    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    /// One of `choices`.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()].clone()
    }

    /// Any 16 bits.
    pub fn short(&mut self) -> u16 {
        u16::from_le_bytes(self.array())
    }

    /// Any 32 bits.
    pub fn word(&mut self) -> i32 {
        i32::from_le_bytes(self.array())
    }

    /// Up to `length` bytes.
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(length.min(self.0.len()));
        self.0 = rest;
        taken
    }

    /// A run of bytes after its length in 16 bits, as [`seeds::counted`](crate::seeds::counted) writes it.
    pub fn counted(&mut self) -> &'a [u8] {
        let length = self.short();
        self.take(length.into())
    }

    /// Game text up to the next zero, which is skipped.
    pub fn text(&mut self) -> String {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(self.0.len());
        let text = text::decode(self.take(length));
        self.take(1);
        text
    }

    /// All that is left.
    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        let (mut array, taken) = ([0; N], self.take(N));
        array[..taken.len()].copy_from_slice(taken);
        array
    }
}
