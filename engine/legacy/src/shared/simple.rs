//! The traps that need nothing but the module's own memory. All three interfaces give them the same numbers.
//!
//! They are answered without the engine, and left off tapes, so that code which copies more still fits a recording.

use harena_vm::host::Checked;

use crate::memory::Memory;
use crate::trap::traps;

struct Simple<'a, 'm> {
    memory: &'a mut Memory<&'m mut [u8]>,
    arguments: i32,
}

#[inline]
pub(crate) fn is_simple(number: i32) -> bool {
    matches!(number, 100..=102 | 106)
}

/// Answers one of them. `arguments` is the address of the first.
#[inline(always)]
pub(crate) fn answer(memory: &mut Memory<&mut [u8]>, number: i32, arguments: i32) -> Checked<i32> {
    let mut simple = Simple { memory, arguments };
    traps!(simple, number, {
        100 => memset,
        101 => memcpy,
        102 => strncpy,
        106 => square_root,
    })
}

impl Simple<'_, '_> {
    #[inline]
    fn memset(&mut self) -> Checked {
        let [address, value, length] = self.words();
        self.memory.bytes_mut(address, length).map(|bytes| bytes.fill(value as u8))
    }

    #[inline]
    fn memcpy(&mut self) -> Checked {
        let [to, from, length] = self.words();
        self.memory.copy(to, from, length)
    }

    fn strncpy(&mut self) -> Checked<i32> {
        let words = self.words();
        self.memory.copy_string(words)
    }

    /// Unlike the other functions of a float, it is the same on every machine.
    #[inline]
    fn square_root(&mut self) -> f32 {
        let [bits] = self.words();
        f32::from_bits(bits.cast_unsigned()).sqrt()
    }

    #[inline]
    fn words<const N: usize>(&self) -> [i32; N] {
        std::array::from_fn(|index| self.memory.argument(self.arguments, index))
    }
}
