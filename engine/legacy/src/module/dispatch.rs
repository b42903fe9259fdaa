//! A trap's way from the module to its handler, and what must be done before it returns.
//!
//! The way depends on who is listening: nobody, the tape, or `vmtrace` and `vmprofile` as well. A game with bots
//! makes thousands of traps in a frame, so each has a function of its own, and pays for no other.

use std::time::Instant;

use harena_common::Syscall;
use harena_console::Command;
use harena_vm::sandbox::note_syscall;
use harena_vm::tape::Tape;
use wasmtime::{AsContextMut, Caller, Result, ensure};

use super::{Data, Guest, World, noting, taped, work_on};
use crate::journal::show_word;
use crate::memory::Memory;
use crate::shared::simple;
use crate::trap::Trap;

/// How many commands may wait for a module to return.
const MAX_POSTPONED: usize = 256;

/// The module's one import.
pub(super) fn syscall<W: World>(mut caller: Caller<'_, Data<W>>, number: i32, arguments: i32) -> Result<i32> {
    let mut guest = Guest::<W>(caller.as_context_mut());
    if simple::is_simple(number) && !guest.0.data().is_probed() {
        let (bytes, context) = guest.parts()?;
        context.check_time()?;
        return Ok(simple::answer(&mut Memory::new(bytes), number, arguments)?);
    }
    full_syscall(guest, number, arguments)
}

/// Apart from [`syscall`], so that the simple traps do not pay for this function's large frame.
#[inline(never)]
fn full_syscall<W: World>(mut guest: Guest<'_, W>, number: i32, arguments: i32) -> Result<i32> {
    let context = guest.0.data();
    let answer = match &context.tape {
        Tape::Playing(_) => return guest.replay_trap(number, arguments),
        _ if context.is_probed() => guest.watched_trap(number, arguments)?,
        Tape::Recording(_) if taped::is_taped(number) => guest.taped_trap(number, arguments)?,
        _ => guest.reach(arguments, false, |trap| W::trap(trap, number))??,
    };
    let unsettled = std::mem::take(&mut guest.0.data_mut().local.shared.unsettled);
    if unsettled {
        guest.settle()?;
    }
    Ok(answer)
}

impl<W: World> Guest<'_, W> {
    /// Handles a trap, and tells the tape of it. Nearly all of a game's traps come this way.
    #[inline]
    fn taped_trap(&mut self, number: i32, arguments: i32) -> Result<i32> {
        let (bytes, context) = self.parts()?;
        let (answer, journal) = work_on(bytes, context, arguments, true, |trap| W::trap(trap, number))?;
        journal.iter().for_each(|journal| noting::trap(&mut context.tape, journal, bytes, number, &answer));
        context.local.journal = journal;
        Ok(answer?)
    }

    /// Handles a trap, and tells the tape, `vmtrace` and `vmprofile` of it.
    #[inline(never)]
    fn watched_trap(&mut self, number: i32, arguments: i32) -> Result<i32> {
        let context = self.0.data();
        let is_taped = context.tape.is_recording() && taped::is_taped(number);
        let began = Instant::now();
        let answer = self.reach(arguments, true, |trap| match simple::is_simple(number) {
            true => simple::answer(&mut trap.memory, number, arguments),
            false => W::trap(trap, number),
        })?;
        let took = began.elapsed();

        let (memory, context) = self.parts()?;
        let Some(journal) = context.local.journal.take() else { return Ok(answer?) };
        if is_taped {
            noting::trap(&mut context.tape, &journal, memory, number, &answer);
        }
        let syscall = Syscall { name: journal.name, number: Some(number) };
        let line = context.traces(syscall).then(|| {
            let shown = journal.describe(memory);
            let end =
                answer.as_ref().map_or_else(|_| "traps".to_owned(), |&word| format!("= {}", show_word(word)));
            format!("{syscall}({shown}) {end}")
        });
        context.local.journal = Some(journal);
        note_syscall(self.0.as_context_mut(), syscall, took, line);
        Ok(answer?)
    }

    #[cold]
    fn settle(&mut self) -> Result<()> {
        if let Some(command) = self.0.data_mut().local.shared.immediate.take() {
            self.run_now(&command)?;
        }
        W::settle(self)
    }

    /// Runs a command that the module wants done before its trap returns. One that belongs to the server
    /// or the client could unload the module, so it goes first in the queue when the module returns.
    fn run_now(&mut self, command: &Command) -> Result<()> {
        self.0.data_mut().local.shared.command = command.args.clone();
        let (done, is_engines) = self.with(|Trap { common, .. }| {
            let is_engines =
                common.commands.get(command.args.name()).is_some_and(|info| info.modules.is_empty());
            Ok((common.execute(command) || !is_engines && common.execute_cvar(command), is_engines))
        })?;
        if !done && (is_engines || !self.console_command(command.args.words())?) {
            let postponed = &mut self.0.data_mut().local.shared.postponed;
            ensure!(postponed.len() < MAX_POSTPONED, "it ran more than {MAX_POSTPONED} commands in one call");
            postponed.push(command.args.line().to_owned());
        }
        Ok(())
    }
}
