//! Printing, time, and console commands.

use harena_console::{Args, Command};
use harena_vm::host::{Checked, Violation};

use crate::module::World;
use crate::trap::Trap;

/// Console text is queued when it is this long, even in the middle of a line.
const MAX_UNFINISHED: usize = 1 << 16;

impl<W: World> Trap<'_, W> {
    pub fn print(&mut self) -> Checked {
        self.string(0).map(|text| self.common.print(&text))
    }

    pub fn error(&mut self) -> Checked {
        Err(Violation(self.string(0)?.trim_end().to_owned()))
    }

    pub fn milliseconds(&mut self) -> i32 {
        self.common.now()
    }

    /// Fills a C `struct tm`, if there is one, and answers with the Unix time.
    pub fn real_time(&mut self) -> Checked<i32> {
        let date = self.common.date();
        let fields: [i32; 9] = [
            date.second().into(),
            date.minute().into(),
            date.hour().into(),
            date.day().into(),
            i32::from(date.month()) - 1,
            i32::from(date.year()) - 1900,
            date.weekday().to_sunday_zero_offset().into(),
            i32::from(date.day_of_year()) - 1,
            date.time_zone().to_offset_info(date.timestamp()).dst().is_dst().into(),
        ];
        if self.flag(0) {
            self.memory.write(self.word(0), &fields)?;
        }
        Ok(date.timestamp().as_second() as i32)
    }

    pub fn argument_count(&mut self) -> i32 {
        self.shared.command.len() as i32
    }

    pub fn argument(&mut self) -> Checked {
        let word = self.shared.command.get(self.word(0).cast_unsigned() as usize);
        self.memory.write_string(self.word(1), self.word(2), word)
    }

    /// Console text, after a word that says when it runs: now, next or last.
    pub fn execute_text(&mut self) -> Checked {
        let (text, rights) = (self.string(1)?, self.services.rights());
        match self.word(0) {
            0 => {
                let args = Args::parse(&blank_high_bytes(&text));
                self.shared.immediate = (!args.is_empty()).then_some(Command { args, rights });
                self.shared.unsettled = true;
            }
            1 => self.queue_first(&text),
            2 => self.queue_last(&text),
            other => return Err(Violation(format!("{other} is not a time to run a command"))),
        }
        Ok(())
    }

    /// Modules give a line in pieces, so text waits for a line's end, or for the module to return.
    pub fn queue_last(&mut self, piece: &str) {
        self.shared.unfinished.push_str(piece);
        if piece.ends_with('\n') || self.shared.unfinished.len() > MAX_UNFINISHED {
            self.queue_unfinished();
        }
    }

    /// Queues what has waited for the module to return.
    pub fn queue_leftovers(&mut self) {
        self.queue_unfinished();
        std::mem::take(&mut self.shared.postponed).iter().rev().for_each(|line| self.queue_first(line));
    }

    fn queue_unfinished(&mut self) {
        if !self.shared.unfinished.is_empty() {
            self.common.queue(&std::mem::take(&mut self.shared.unfinished), self.services.rights());
        }
    }

    fn queue_first(&mut self, text: &str) {
        let rights = self.services.rights();
        if let Err(error) = self.common.buffer.insert(text, rights) {
            self.common.warn(format_args!("commands from {rights}: {error}"));
        }
    }
}

/// The original takes a byte above 127 outside quotes for a space, and a module reads these words back.
/// What people type is spared that.
fn blank_high_bytes(text: &str) -> String {
    let mut quoted = false;
    let blank = |character: char| {
        quoted ^= character == '"';
        if quoted || character.is_ascii() { character } else { ' ' }
    };
    text.chars().map(blank).collect()
}
