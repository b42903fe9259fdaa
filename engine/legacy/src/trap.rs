//! One trap: its arguments, what it may touch, and its answer.

use glam::Vec3;
use harena_collision::Bounds;
use harena_common::Common;
use harena_vm::host::{self, Checked, Violation};
use harena_vm::sandbox::Services;

use crate::memory::Memory;
use crate::module::World;
use crate::shared::Shared;

/// What a trap's handler works on. Between calls the front end gets one too, with no arguments.
pub(crate) struct Trap<'a, W: World> {
    /// The address of the first argument.
    pub arguments: i32,
    pub memory: Memory<&'a mut [u8]>,
    pub common: &'a mut Common,
    pub host: &'a mut W::Host,
    pub services: &'a mut Services,
    pub shared: &'a mut Shared,
    pub world: &'a mut W,
}

impl<W: World> Trap<'_, W> {
    /// An argument. Nothing says how many there are, so one past the end of memory reads as zero.
    #[inline]
    pub fn word(&self, argument: usize) -> i32 {
        self.memory.argument(self.arguments, argument)
    }

    /// The first arguments.
    pub fn words<const N: usize>(&self) -> [i32; N] {
        std::array::from_fn(|argument| self.word(argument))
    }

    pub fn float(&self, argument: usize) -> f32 {
        f32::from_bits(self.word(argument).cast_unsigned())
    }

    pub fn flag(&self, argument: usize) -> bool {
        self.word(argument) != 0
    }

    /// The string that an argument points to.
    pub fn string(&self, argument: usize) -> Checked<String> {
        self.memory.string(self.word(argument))
    }

    /// The vector that an argument points to, which need not be finite.
    pub fn vector(&self, argument: usize) -> Checked<Vec3> {
        self.memory.read(self.word(argument))
    }

    /// The box whose corners this argument and the next point to. A null corner is the origin.
    pub fn bounds(&self, argument: usize) -> Checked<Bounds> {
        let corner = |address| self.memory.read_optional(address).map(Option::unwrap_or_default);
        Ok(Bounds { min: corner(self.word(argument))?, max: corner(self.word(argument + 1))? })
    }

    /// An argument that numbers one of `count` things of some `kind`.
    pub fn index(&self, argument: usize, kind: &str, count: usize) -> Checked<usize> {
        index(self.word(argument), kind, count)
    }

    /// Gives `answer` to a trap that has nothing to do here.
    pub fn fixed(&mut self, answer: i32) -> i32 {
        answer
    }

    /// Fills the buffer that this argument points to, whose size is the next.
    pub fn answer_string(&mut self, argument: usize, value: &str) -> Checked {
        self.memory.write_string(self.word(argument), self.word(argument + 1), value)
    }
}

/// A word that numbers one of `count` things of some `kind`.
pub(crate) fn index(word: i32, kind: &str, count: usize) -> Checked<usize> {
    let number = usize::try_from(word).map_err(|_| Violation(format!("{kind} {word} is negative")))?;
    host::below(kind, number, count)
}

/// What a handler can return as the trap's one word.
pub(crate) trait Answer {
    fn word(self) -> Checked<i32>;
}

impl Answer for () {
    fn word(self) -> Checked<i32> {
        Ok(0)
    }
}

impl Answer for i32 {
    fn word(self) -> Checked<i32> {
        Ok(self)
    }
}

impl Answer for bool {
    fn word(self) -> Checked<i32> {
        Ok(self.into())
    }
}

impl Answer for f32 {
    fn word(self) -> Checked<i32> {
        Ok(self.to_bits().cast_signed())
    }
}

impl<T: Answer> Answer for Checked<T> {
    fn word(self) -> Checked<i32> {
        self?.word()
    }
}

/// A world's table: `NUMBER => handler`, or `NUMBER => handler(arguments)`, where each handler is a method of
/// [`Trap`]. A refusal names the handler, and a number that is not in the table is refused.
macro_rules! traps {
    ($trap:ident, $number:ident, { $($pattern:pat => $handler:ident $(($($argument:expr),*))?,)* }) => {
        match $number {
            $($pattern => {
                $trap.memory.note_handler(stringify!($handler));
                $crate::trap::Answer::word($trap.$handler($($($argument),*)?))
                    .map_err(|cause| $crate::trap::refusal($number, stringify!($handler), &cause))
            })*
            _ => Err(harena_vm::host::Violation(format!("it called trap {}, which does not exist", $number))),
        }
    };
}
pub(crate) use traps;

#[cold]
pub(crate) fn refusal(number: i32, handler: &str, cause: &Violation) -> Violation {
    Violation(format!("{} (trap {number}): {cause}", handler.replace('_', " ")))
}
