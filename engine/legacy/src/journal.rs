//! What one trap has read of a module's memory and written to it.
//!
//! Nothing declares a trap's arguments, so this is how any trap is traced and recorded with no code of its own:
//! an argument that the handler followed is a pointer, and any other that it looked at is a number.

use std::cell::{Cell, Ref, RefCell};

use harena_formats::text;
use harena_vm::sandbox::brief;
use harena_vm::tape::{Digest, Landmarks, Mark};
use serde::Deserialize;

/// No trap has more.
pub(crate) const MAX_ARGUMENTS: usize = 16;

/// A trap's later reads do not count towards its mark.
pub(crate) const MAX_READS: usize = 32;

/// How far into a struct that an argument points to a trap may reach.
const REACH: u32 = 4096;

/// The most words of a struct that are shown.
const SHOWN_WORDS: usize = 16;

pub(crate) type Arguments = [i32; MAX_ARGUMENTS];

#[derive(Default)]
pub(crate) struct Journal {
    /// The trap's handler.
    pub name: &'static str,
    arguments: [Cell<i32>; MAX_ARGUMENTS],
    /// A bit for each argument that has been looked at.
    seen: Cell<u16>,
    /// And for each that has been followed.
    pointers: Cell<u16>,
    /// The argument that was last looked at, and its index.
    latest: Cell<(u32, u8)>,
    /// Only those from before the first write, since only they can be repeated without the handler.
    reads: RefCell<Vec<Span>>,
    digest: Cell<Digest>,
    /// Each with its address.
    writes: Vec<(usize, Span)>,
}

/// Some bytes of memory.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Span {
    pub place: Place,
    pub length: u32,
    pub is_text: bool,
}

/// An address, in terms that hold for other code too, where all lies elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Place {
    /// So far into what an argument points to.
    Argument(u8, u32),
    /// So far into a client's player.
    Player(u8, u32),
    Absolute(u32),
}

/// What a trap was asked.
pub(crate) struct Question<'a> {
    pub arguments: Arguments,
    /// A bit for each argument that counts as a number.
    pub numbers: u16,
    pub reads: &'a [Span],
}

impl Journal {
    #[inline]
    pub fn clear(&mut self) {
        (self.name, self.seen, self.pointers, self.latest, self.digest) = Default::default();
        self.reads.get_mut().clear();
        self.writes.clear();
    }

    #[inline]
    pub fn note_argument(&self, index: usize, word: i32) {
        if let Some(argument) = self.arguments.get(index) {
            argument.set(word);
            self.latest.set((word.cast_unsigned(), index as u8));
            self.seen.set(self.seen.get() | 1 << index);
        }
    }

    #[inline(always)]
    pub fn note_read(&self, address: usize, bytes: &[u8], is_text: bool) {
        let mut reads = self.reads.borrow_mut();
        if self.writes.is_empty() && reads.len() < MAX_READS {
            reads.push(Span { place: self.place(address as u32), length: bytes.len() as u32, is_text });
            let mut digest = self.digest.get();
            digest.add_bytes(bytes);
            self.digest.set(digest);
        }
    }

    #[inline]
    pub fn note_write(&mut self, address: usize, length: usize, is_text: bool) {
        self.writes
            .push((address, Span { place: self.place(address as u32), length: length as u32, is_text }));
    }

    pub fn writes(&self) -> &[(usize, Span)] {
        &self.writes
    }

    pub fn reads(&self) -> Ref<'_, Vec<Span>> {
        self.reads.borrow()
    }

    /// A bit for each argument that counts as a number.
    #[inline]
    pub fn numbers(&self) -> u16 {
        self.seen.get() & !self.pointers.get()
    }

    /// The mark of what trap `number` was asked.
    #[inline]
    pub fn mark(&self, number: i32) -> Mark {
        mark(self.digest.get(), number, self.numbers(), |index| self.arguments[index].get())
    }

    /// What the trap was asked, in words.
    pub fn describe(&self, memory: &[u8]) -> String {
        let arguments = self.arguments.each_ref().map(Cell::get);
        let writes: Vec<_> = self.writes.iter().map(|(_, span)| *span).collect();
        Question { arguments, numbers: self.numbers(), reads: &self.reads() }.describe(memory, &writes)
    }

    /// `address`, from the nearest argument below it.
    #[inline]
    fn place(&self, address: u32) -> Place {
        let (word, index) = self.latest.get();
        let nearest =
            if word == address && word != 0 { Some((0, index)) } else { self.nearest_below(address) };
        let Some((offset, index)) = nearest else { return Place::Absolute(address) };
        self.pointers.set(self.pointers.get() | 1 << index);
        Place::Argument(index, offset)
    }

    #[inline(never)]
    fn nearest_below(&self, address: u32) -> Option<(u32, u8)> {
        let offsets = bits(self.seen.get()).filter_map(|index| {
            let base = Some(self.arguments[index].get().cast_unsigned()).filter(|&base| base != 0)?;
            Some((address.checked_sub(base).filter(|&offset| offset < REACH)?, index as u8))
        });
        offsets.min()
    }
}

impl Place {
    /// The same place, from the start of a player if it is inside one. `players` is their address and stride.
    pub fn among(self, players: Landmarks) -> Self {
        let Self::Absolute(address) = self else { return self };
        let [base, stride] = players.map(i32::cast_unsigned);
        let within = address.checked_sub(base).and_then(|offset| {
            Some(Self::Player(offset.checked_div(stride)?.try_into().ok()?, offset % stride))
        });
        within.unwrap_or(self)
    }

    fn address(self, arguments: &Arguments, players: Landmarks) -> Option<u32> {
        let [base, stride] = players.map(i32::cast_unsigned);
        match self {
            Self::Argument(index, offset) => {
                arguments.get(usize::from(index))?.cast_unsigned().checked_add(offset)
            }
            Self::Player(client, offset) => {
                stride.checked_mul(client.into())?.checked_add(base)?.checked_add(offset)
            }
            Self::Absolute(address) => Some(address),
        }
    }
}

impl Span {
    /// Its addresses, which need not be inside the memory.
    pub fn range(self, arguments: &Arguments, players: Landmarks) -> Option<std::ops::Range<usize>> {
        let start = self.place.address(arguments, players)? as usize;
        Some(start..start.checked_add(self.length as usize)?)
    }
}

impl Question<'_> {
    /// The mark of trap `number`, from the `digest` of its reads.
    pub fn mark(&self, number: i32, digest: Digest) -> Mark {
        mark(digest, number, self.numbers, |index| self.arguments[index])
    }

    /// The arguments in words, with what they point to in `memory`. One that was not looked at is `_`.
    pub fn describe(&self, memory: &[u8], writes: &[Span]) -> String {
        let show = |(index, &word): (usize, &i32)| {
            let find = |spans: &[Span]| {
                let span = spans
                    .iter()
                    .find(|it| matches!(it.place, Place::Argument(at, _) if usize::from(at) == index))?;
                Some(show_memory(memory.get(span.range(&self.arguments, [0; 2])?.start..)?, *span))
            };
            let number = || (self.numbers & 1 << index != 0).then(|| show_word(word));
            find(self.reads).or_else(|| Some(format!("out {}", find(writes)?))).or_else(number)
        };
        let mut shown: Vec<_> = self.arguments.iter().enumerate().map(show).collect();
        shown.truncate(shown.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        shown.iter().map(|it| it.as_deref().unwrap_or("_")).collect::<Vec<_>>().join(", ")
    }
}

#[inline]
fn mark(mut digest: Digest, number: i32, numbers: u16, argument: impl Fn(usize) -> i32) -> Mark {
    digest.add(number.cast_unsigned().into());
    bits(numbers).for_each(|index| digest.add(argument(index).cast_unsigned().into()));
    digest.mark()
}

/// A word has no type. No game counts as high as the bits of an everyday float, so those are taken for one.
pub(crate) fn show_word(word: i32) -> String {
    let float = f32::from_bits(word.cast_unsigned());
    if (1e-4..1e8).contains(&float.abs()) { format!("{float:?}") } else { word.to_string() }
}

fn show_memory(bytes: &[u8], Span { length, is_text, .. }: Span) -> String {
    if is_text {
        let start = &bytes[..bytes.len().min(1024)];
        return brief(&text::decode(start.split(|&byte| byte == 0).next().unwrap_or_default()));
    }
    let words = bytes.as_chunks().0.iter().take((length as usize / 4).min(SHOWN_WORDS));
    let words: Vec<_> = words.map(|word| show_word(i32::from_le_bytes(*word))).collect();
    let rest = if length as usize > words.len() * 4 { format!(" ... {length} bytes") } else { String::new() };
    format!("[{}{rest}]", words.join(" "))
}

fn bits(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
