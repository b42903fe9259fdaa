//! The queue of command text that waits to be run.

use std::collections::VecDeque;

use crate::quoting::line_rights;
use crate::{Args, Rights};

/// The most bytes that the operator may have queued, and the most that all others together may.
const MAX_TEXT: usize = 1 << 20;
/// A file of any length is taken while the files already queued hold fewer bytes than this.
const MAX_FILES: usize = 16 << 20;
/// How deep `exec` and `vstr` may go with no `wait` between.
const MAX_DEPTH: u32 = 1000;
/// A pass ends after this many commands, and the rest run in the next.
const COMMANDS_PER_PASS: u32 = 100_000;

/// A command, and the rights of whoever supplied it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// Its name and arguments.
    pub args: Args,
    /// What it may do.
    pub rights: Rights,
}

/// Why text was not queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BufferError {
    /// Too much text is waiting already.
    #[error("the command buffer is full (its limit is {} MiB), so the text is dropped", .limit >> 20)]
    Full {
        /// The limit that was reached, in bytes.
        limit: usize,
    },
    /// A script keeps calling itself.
    #[error("stopped after calling itself {MAX_DEPTH} deep; a loop needs a wait")]
    Runaway,
}

/// Command text in the order that it will run.
///
/// Each piece of text ends its last command, with or without a line break, so text from two
/// suppliers never joins into one command.
#[derive(Default)]
pub struct CommandBuffer {
    scripts: VecDeque<Script>,
    /// The bytes held for each [`Account`].
    held: [usize; 3],
    /// Passes still to sit out.
    wait: u32,
    /// The rights of the latest command, which during a wait is the one that asked for it.
    latest: Option<Rights>,
    /// The depth of the script whose command is running.
    depth: u32,
}

/// One run through the buffer. A client makes two a frame.
pub struct Pass {
    commands_left: u32,
}

struct Script {
    text: String,
    /// How much of `text` has run.
    done: usize,
    /// The words, if `text` is one command that is not to be split again.
    args: Option<Args>,
    rights: Rights,
    account: Account,
    /// How many insertions led to this one since the last wait.
    depth: u32,
}

/// Limits are separate, so that a module cannot crowd out the operator.
#[derive(Clone, Copy)]
enum Account {
    Operator,
    Others,
    Files,
}

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether nothing is left to run.
    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty()
    }

    /// Queues `text` to run after everything else.
    pub fn append(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        if !text.is_empty() {
            let script = self.admit(text, rights, Account::of(rights))?;
            self.scripts.push_back(script);
        }
        Ok(())
    }

    /// Queues one command, word for word, to run after everything else.
    pub fn append_command(&mut self, command: Command) -> Result<(), BufferError> {
        let script = self.admit(command.args.line(), command.rights, Account::of(command.rights))?;
        self.scripts.push_back(Script { args: Some(command.args), ..script });
        Ok(())
    }

    /// Queues `text` to run next.
    pub fn insert(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        self.call(text, rights, Account::of(rights))
    }

    /// Like [`Self::insert`], for the text of a file, which may have any length.
    pub fn insert_file(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        self.call(text, rights, Account::Files)
    }

    /// Ends the current pass, and holds the buffer until `passes` have ended in all.
    ///
    /// A negative number counts as one. Only passes that find text waiting are counted.
    pub fn wait(&mut self, passes: i32) {
        self.wait = u32::try_from(passes).unwrap_or(1);
        if self.wait > 0 {
            let nested = self.scripts.iter_mut().take_while(|script| script.depth > 0);
            nested.for_each(|script| script.depth = 0);
        }
    }

    /// Drops the queued text that has `rights`, and ends its wait, as when its module has faulted.
    pub fn discard(&mut self, rights: Rights) {
        if self.latest == Some(rights) {
            self.wait = 0;
        }
        self.scripts.retain(|script| {
            if script.rights == rights {
                self.held[script.account as usize] -= script.text.len();
            }
            script.rights != rights
        });
    }

    /// Starts a run through the buffer.
    pub fn begin_pass(&self) -> Pass {
        Pass { commands_left: COMMANDS_PER_PASS }
    }

    /// The next command to run, or `None` when this pass is over.
    pub fn next(&mut self, pass: &mut Pass) -> Option<Command> {
        while pass.commands_left > 0
            && let Some(script) = self.scripts.front_mut()
        {
            if self.wait > 0 {
                self.wait -= 1;
                break;
            }
            self.depth = script.depth;
            let command = script.take_command();
            if script.done == script.text.len() {
                self.drop_front(1);
            }
            if !command.args.is_empty() {
                pass.commands_left -= 1;
                self.latest = Some(command.rights);
                return Some(command);
            }
        }
        pass.commands_left = 0;
        self.depth = 0;
        None
    }

    fn call(&mut self, text: &str, rights: Rights, account: Account) -> Result<(), BufferError> {
        // The added line keeps a file's final `wait` counting, as it does in ioquake3.
        let text = format!("{text}\n");
        let admitted = if self.depth < MAX_DEPTH {
            self.admit(&text, rights, account)
        } else {
            Err(BufferError::Runaway)
        };
        let script = admitted.inspect_err(|_| self.unwind(&text))?;
        self.scripts.push_front(Script { depth: self.depth + 1, ..script });
        Ok(())
    }

    /// Abandons the outermost unfinished call of `text`, whose remainder would only loop again.
    fn unwind(&mut self, text: &str) {
        let outermost = self.scripts.iter().rposition(|script| script.depth > 0 && script.text == text);
        self.drop_front(outermost.map_or(0, |index| index + 1));
    }

    fn admit(&mut self, text: &str, rights: Rights, account: Account) -> Result<Script, BufferError> {
        let held = &mut self.held[account as usize];
        let (needed, limit) = match account {
            Account::Files => (*held, MAX_FILES),
            Account::Operator | Account::Others => (*held + text.len(), MAX_TEXT),
        };
        if needed > limit {
            return Err(BufferError::Full { limit });
        }
        *held += text.len();
        Ok(Script { text: text.to_owned(), done: 0, args: None, rights, account, depth: 0 })
    }

    fn drop_front(&mut self, count: usize) {
        for script in self.scripts.drain(..count) {
            self.held[script.account as usize] -= script.text.len();
        }
    }
}

impl Account {
    fn of(rights: Rights) -> Self {
        if rights == Rights::Operator { Self::Operator } else { Self::Others }
    }
}

impl Script {
    fn take_command(&mut self) -> Command {
        if let Some(args) = self.args.take() {
            self.done = self.text.len();
            return Command { args, rights: self.rights };
        }
        let (line, rest) = split_command(&self.text[self.done..]);
        self.done = self.text.len() - rest.len();
        Command { args: Args::parse(line), rights: line_rights(line, self.rights) }
    }
}

/// The first command of `text`, and what follows it.
///
/// A command ends at a line break, even within quotes, at a semicolon outside quotes and comments,
/// or with a `/* */` comment.
fn split_command(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let mut quoted = false;
    let mut commented = false;
    for at in 0..bytes.len() {
        match bytes[at..] {
            [b'\n' | b'\r', ..] => return (&text[..at], &text[at + 1..]),
            _ if commented => {}
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b';', ..] => return (&text[..at], &text[at + 1..]),
            [b'/', b'/', ..] => commented = true,
            [b'/', b'*', ..] => return (&text[..at], text[at + 2..].split_once("*/").unwrap_or_default().1),
            _ => {}
        }
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ModuleKind, leading_int};

    const GAME: Rights = Rights::Module(ModuleKind::Game);

    fn holding(text: &str) -> CommandBuffer {
        let mut buffer = CommandBuffer::new();
        buffer.append(text, Rights::Operator).unwrap();
        buffer
    }

    /// Runs one pass in which `wait` works and `again` inserts `body`; gives the other commands.
    fn run_with(buffer: &mut CommandBuffer, body: &str) -> Vec<String> {
        let mut pass = buffer.begin_pass();
        let mut seen = Vec::new();
        while let Some(Command { args, rights }) = buffer.next(&mut pass) {
            match args.name() {
                "wait" => buffer.wait(leading_int(args.get(1))),
                "again" => seen.extend(buffer.insert(body, rights).err().map(|error| format!("{error:?}"))),
                _ => seen.push(args.words().join("|")),
            }
        }
        seen
    }

    fn run(buffer: &mut CommandBuffer) -> Vec<String> {
        run_with(buffer, "")
    }

    #[test]
    fn commands_end_at_semicolons_and_lines_but_not_in_quotes_or_comments() {
        let text = "a;b \"c;d\"\r\n\n// e;f\ng // it's \"h;i\nj \"open;\nk /* l;\nm */ n /* o";
        assert_eq!(run(&mut holding(text)), ["a", "b|c;d", "g", "j|open;", "k", "n"]);
    }

    #[test]
    fn wait_sits_out_that_many_passes() {
        let mut buffer = holding("a; wait 3; b; wait 0; c; wait -5; d");
        let passes: Vec<_> = (0..5).map(|_| run(&mut buffer).join(" ")).collect();
        assert_eq!(passes, ["a", "", "", "b c", "d"]);
    }

    #[test]
    fn a_wait_with_nothing_behind_it_delays_the_next_text() {
        let mut buffer = holding("wait 1\n");
        run(&mut buffer);
        run(&mut buffer);
        buffer.append("a", Rights::Operator).unwrap();
        assert!(run(&mut buffer).is_empty());
        assert_eq!(run(&mut buffer), ["a"]);
    }

    #[test]
    fn text_keeps_its_own_rights_and_never_joins_the_next() {
        let mut buffer = CommandBuffer::new();
        buffer.append("say \"/*", GAME).unwrap();
        buffer.append("last", Rights::Operator).unwrap();
        buffer.insert("first /*", GAME).unwrap();
        let mut pass = buffer.begin_pass();
        let commands = std::iter::from_fn(|| buffer.next(&mut pass));
        let seen: Vec<_> = commands.map(|command| (command.args.rest(0), command.rights)).collect();
        assert_eq!(
            seen,
            [("first".into(), GAME), ("say /*".into(), GAME), ("last".into(), Rights::Operator)]
        );
    }

    #[test]
    fn a_script_that_calls_itself_is_stopped_and_the_rest_runs() {
        for body in ["again", "again; again; again"] {
            assert_eq!(run_with(&mut holding("again; quit"), body), ["Runaway", "quit"], "{body}");
        }
    }

    #[test]
    fn a_loop_with_a_wait_goes_on_for_ever() {
        let mut buffer = holding("again");
        for _ in 0..3 * MAX_DEPTH {
            assert_eq!(run_with(&mut buffer, "tick; wait 1; again"), ["tick"]);
        }
    }

    #[test]
    fn a_file_of_any_length_runs_over_several_passes() {
        let mut buffer = CommandBuffer::new();
        buffer.insert_file(&"a_long_name\n".repeat(100_001), GAME).unwrap();
        assert_eq!([run(&mut buffer).len(), run(&mut buffer).len()], [100_000, 1]);
        assert_eq!(buffer.held, [0; 3]);
    }

    #[test]
    fn a_discarded_modules_wait_no_longer_holds_the_operator() {
        let mut buffer = holding("a; wait 1; b");
        buffer.insert("wait 999999; never", GAME).unwrap();
        assert!(run(&mut buffer).is_empty());
        buffer.discard(GAME);
        assert_eq!(run(&mut buffer), ["a"]);
    }

    #[test]
    fn a_module_that_fills_the_buffer_does_not_shut_out_the_operator() {
        let mut buffer = CommandBuffer::new();
        buffer.append(&"a".repeat(MAX_TEXT), GAME).unwrap();
        assert_eq!(buffer.append("b", GAME), Err(BufferError::Full { limit: MAX_TEXT }));
        buffer.append("quit", Rights::Operator).unwrap();
        buffer.discard(GAME);
        buffer.append("c", GAME).unwrap();
        assert_eq!(run(&mut buffer), ["quit", "c"]);
    }
}
