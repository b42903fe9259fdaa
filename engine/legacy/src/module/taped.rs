//! A legacy game's calls and traps, back from a tape.
//!
//! A trap is on the tape as where it read, what it wrote and what it answered. So a replay runs no handler and
//! needs to know no trap, but for the few that are left off the tape.

use harena_vm::host::{Checked, Violation};
use harena_vm::sandbox::brief;
use harena_vm::tape::{Cue, Digest, Landmarks, MAX_ANSWER_BYTES, Player};
use wasmtime::{Result, format_err};

use super::{Guest, World};
use crate::game::{Arrays, RUN_FRAME};
use crate::journal::{Arguments, MAX_READS, Place, Question, Span, show_word};
use crate::memory::Memory;
use crate::shared::simple::{self, is_simple};
use crate::trap::traps;

/// A few traps tell a game nothing. A replay runs them for real, so an error is the game's own, and code that prints
/// more still fits the recording.
pub(super) fn is_taped(number: i32) -> bool {
    !matches!(number, 0 | 1 | 15) && !is_simple(number)
}

/// One of those traps that is not simple, in a replay.
struct Alone<'a> {
    memory: Memory<&'a mut [u8]>,
    arguments: Arguments,
    player: &'a mut Player,
    players: &'a mut Landmarks,
}

impl Alone<'_> {
    fn run(&mut self, number: i32) -> Checked<i32> {
        traps!(self, number, {
            0 => print,
            1 => error,
            15 => locate_game_data,
        })
    }

    fn print(&mut self) -> Checked {
        self.memory.string(self.arguments[0]).map(|text| self.player.print(&text))
    }

    fn error(&mut self) -> Checked {
        Err(Violation(self.memory.string(self.arguments[0])?.trim_end().to_owned()))
    }

    fn locate_game_data(&mut self) -> Checked {
        Arrays::new(&self.memory, self.words()).map(|arrays| *self.players = arrays.players())
    }

    fn words<const N: usize>(&self) -> [i32; N] {
        std::array::from_fn(|index| self.arguments[index])
    }
}

/// What `vmMain` returns may be an address, which would differ in other code.
pub(super) fn return_cue(answer: i32) -> Cue {
    Cue::Return(Digest::of(&(answer != 0)))
}

impl<W: World> Guest<'_, W> {
    /// Carries out the next event, which must be the engine's doing.
    pub fn replay_event(&mut self) -> Result<()> {
        match self.player()?.next_cue()? {
            Some(Cue::Wrote) => self.replay_writes(&Arguments::default()),
            Some(Cue::Call) => {
                let words: Vec<i32> = self.player()?.take_within(128)?;
                let shown = words.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
                let time = if let [RUN_FRAME, time] = words[..] { Some(time) } else { None };
                self.player()?.note_call(format!("vmMain({shown})"), time);
                let answer = self.descend(&words)?;
                self.player()?.expect(return_cue(answer), || format!("a return with {}", brief(&answer)))
            }
            _ => Err(self.player()?.damaged()),
        }
    }

    /// Answers a trap from the tape, and calls the game back as the engine did.
    pub(super) fn replay_trap(&mut self, number: i32, address: i32) -> Result<i32> {
        let (bytes, context) = self.parts()?;
        context.check_time()?;
        let mut memory = Memory::new(bytes);
        if is_simple(number) {
            return Ok(simple::answer(&mut memory, number, address)?);
        }
        let arguments = std::array::from_fn(|index| memory.argument(address, index));
        if !is_taped(number) {
            let (player, players) = (context.tape.player()?, &mut context.local.shared.players);
            return Ok(Alone { memory, arguments, player, players }.run(number)?);
        }
        self.compare(number, arguments)?;
        self.replay_writes(&arguments)?;
        let answer: std::result::Result<i32, String> = self.player()?.take_within(MAX_ANSWER_BYTES)?;
        let answer = answer.map_err(|cause| format_err!("{cause}"))?;
        while matches!(self.player()?.peek(), Some(Cue::Call | Cue::Wrote)) {
            self.replay_event()?;
        }
        Ok(answer)
    }

    /// Traps the game unless it asks what the recorded one did.
    fn compare(&mut self, number: i32, arguments: Arguments) -> Result<()> {
        let (memory, context) = self.parts()?;
        let player = context.tape.player()?;
        let unforeseen = || format!("trap {number}({}, ...)", arguments.map(show_word)[..4].join(", "));
        let Some(Cue::Syscall(mark)) = player.next_cue()? else { return player.step(false, unforeseen) };
        let (recorded, numbers, reads): (i32, u16, Vec<Span>) = player.take_within(16 * MAX_READS)?;
        if recorded != number {
            return player.step(false, unforeseen);
        }
        let mut digest = Digest::default();
        for span in &reads {
            digest.add_bytes(
                span.range(&arguments, [0; 2]).and_then(|range| memory.get(range)).unwrap_or_default(),
            );
            context.check_time()?;
        }
        let question = Question { arguments, numbers, reads: &reads };
        let describe = || format!("trap {number}({})", question.describe(memory, &[]));
        context.tape.player()?.step(question.mark(number, digest) == mark, describe)
    }

    fn replay_writes(&mut self, arguments: &Arguments) -> Result<()> {
        let (memory, context) = self.parts()?;
        for _ in 0..context.tape.player()?.take::<usize>()? {
            context.check_time()?;
            let (span, bytes): (Span, Vec<u8>) = context.tape.player()?.take()?;
            let players = context.local.shared.players;
            // Other code may not have said yet where its players are.
            if matches!(span.place, Place::Player(..)) && players == [0; 2] {
                continue;
            }
            let place = span.range(arguments, players).and_then(|range| memory.get_mut(range));
            let place = place.ok_or_else(|| format_err!("it gave a trap an address outside its memory"))?;
            let Some((start, rest)) = place.split_at_mut_checked(bytes.len()) else {
                return Err(context.tape.player()?.damaged());
            };
            start.copy_from_slice(&bytes);
            rest.fill(0);
        }
        Ok(())
    }

    fn player(&mut self) -> Result<&mut Player> {
        self.0.data_mut().tape.player()
    }
}
