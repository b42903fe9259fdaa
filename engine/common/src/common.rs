//! The shared state, and what every frame asks of it.

use std::fmt::Display;
use std::sync::Arc;

use harena_console::{Command, CommandBuffer, Commands, CvarFlags, CvarId, CvarSpec, Cvars, Pass, Rights};
use harena_formats::info::Info;
use harena_formats::text;
use harena_vfs::{PlaceKind, Vfs, path_text};

use crate::Log;
use crate::clock::Clock;
use crate::command_line::CommandLine;
use crate::mod_files::Disk;
use crate::requests::Requests;
use crate::settings::Saves;
use crate::standing::Standings;
use crate::workbench::Workbench;

/// The longest frame of a local match, in milliseconds, so that a hitch throws nobody off a ledge.
const MAX_LOCAL_FRAME: i32 = 200;
/// The longest frame when other machines keep time too.
const MAX_FRAME: i32 = 5000;

/// What is printed past this many bytes of a capture is dropped.
const MAX_CAPTURE: usize = 1 << 20;

const VERSION: CvarSpec = CvarSpec::new(
    "version",
    concat!("Harena ", env!("CARGO_PKG_VERSION")),
    CvarFlags::ROM.union(CvarFlags::SERVERINFO),
    "The engine's name and version",
);
const DEVELOPER: CvarSpec =
    CvarSpec::new("developer", "0", CvarFlags::TEMP, "Print messages meant for developers");
const SERVER_RUNNING: CvarSpec = CvarSpec::new(
    "sv_running",
    "0",
    CvarFlags::ROM.union(CvarFlags::PROTECTED),
    "Whether this process is running a match",
);
const FIXED_TIME: CvarSpec = CvarSpec::new(
    "fixedtime",
    "0",
    CvarFlags::TEMP,
    "Make every frame count as this many milliseconds; 0 follows the clock",
)
.range(0.0, MAX_FRAME as f32);
const TIME_SCALE: CvarSpec = CvarSpec::new(
    "timescale",
    "1",
    CvarFlags::CHEAT.union(CvarFlags::SYSTEMINFO),
    "How fast game time passes",
)
.range(0.0, 1000.0);

/// What the server and the client share.
pub struct Common {
    /// Every cvar.
    pub cvars: Cvars,
    /// The names of all commands.
    pub commands: Commands,
    /// The command text that waits to be run.
    pub buffer: CommandBuffer,
    /// The search path. [`Self::remount`] may replace it.
    pub vfs: Arc<Vfs>,
    /// The console's text.
    pub log: Log,
    pub(crate) clock: Clock,
    pub(crate) standings: Standings,
    pub(crate) disk: Disk,
    pub(crate) requests: Requests,
    /// What the menu is yet to show.
    pub(crate) notices: Vec<String>,
    pub(crate) workbench: Workbench,
    /// What has been printed since [`Self::begin_capture`].
    pub(crate) captured: Option<String>,
    /// How many passes through the command buffer have ended.
    pub(crate) passes: u64,
    /// When the running command began, by the live clock.
    pub(crate) command_began: Option<i32>,
    pub(crate) ids: CommonCvars,
    pub(crate) command_line: CommandLine,
    pub(crate) built_in: Option<Arc<crate::BuiltIn>>,
    /// The policy file, unless it is the home's.
    pub(crate) policy_path: Option<std::path::PathBuf>,
    pub(crate) dedicated: bool,
    pub(crate) quit_requested: bool,
    /// The version of the saved cvars that is on disk, or `None` until start-up has finished.
    pub(crate) saved_version: Option<u64>,
    pub(crate) saves: Saves,
    /// The page that describes the stock modules' cvars and commands.
    pub(crate) reference: &'static str,
}

pub(crate) struct CommonCvars {
    developer: CvarId,
    server_running: CvarId,
    fixed_time: CvarId,
    time_scale: CvarId,
}

impl CommonCvars {
    pub fn declare(cvars: &mut Cvars) -> Self {
        cvars.declare(&VERSION);
        Self {
            developer: cvars.declare(&DEVELOPER),
            server_running: cvars.declare(&SERVER_RUNNING),
            fixed_time: cvars.declare(&FIXED_TIME),
            time_scale: cvars.declare(&TIME_SCALE),
        }
    }
}

impl Common {
    /// Whether this process has no client: it was launched so, or with `+set dedicated 1`.
    pub fn is_dedicated(&self) -> bool {
        self.dedicated
    }

    /// Whether this process runs a match.
    pub fn is_hosting(&self) -> bool {
        self.cvars[self.ids.server_running].bool()
    }

    /// Whether `quit` has run.
    pub fn quit_requested(&self) -> bool {
        self.quit_requested
    }

    /// Does what `quit` does, as when the window is closed.
    pub fn request_quit(&mut self) {
        self.quit_requested = true;
    }

    /// Prints game text as it is, with no line break added.
    pub fn print(&mut self, text: &str) {
        let now = self.now();
        if self.may_print(text, now) {
            match &mut self.captured {
                Some(captured) if captured.len() < MAX_CAPTURE => captured.push_str(text),
                Some(_) => {}
                None => self.log.write(text, now),
            }
        }
    }

    /// `text` with each path in the home or the install made relative, so that a module may be shown it.
    pub fn hide_paths(&self, text: &str) -> String {
        let folders = self.vfs.places().filter(|place| place.kind == PlaceKind::Folder && !place.is_download);
        let roots = folders.filter_map(|place| place.path.parent()).chain([&*self.vfs.roots().home]);
        let mut roots: Vec<_> = roots.map(|root| path_text(&root.join(""))).collect();
        // One may lie inside the other.
        roots.sort_by_key(|root| std::cmp::Reverse(root.len()));
        roots.iter().filter(|root| root.len() > 1).fold(text.to_owned(), |text, root| text.replace(root, ""))
    }

    /// Prints past any module's budget, and to the console even during a capture.
    pub(crate) fn print_for_the_record(&mut self, text: &str) {
        self.log.write(text, self.now());
        self.captured.iter_mut().for_each(|captured| captured.push_str(text));
    }

    /// Keeps what is printed from the console, for [`Self::end_capture`] to return.
    pub fn begin_capture(&mut self) {
        self.captured = Some(String::new());
    }

    /// What has been printed since [`Self::begin_capture`], up to a mebibyte or so.
    pub fn end_capture(&mut self) -> String {
        self.captured.take().unwrap_or_default()
    }

    /// Prints a line.
    pub fn println(&mut self, line: impl Display) {
        self.print(&format!("{line}\n"));
    }

    /// Prints a line in yellow, after `WARNING: `.
    pub fn warn(&mut self, line: impl Display) {
        self.print(&format!("^3WARNING: {line}\n"));
    }

    /// Prints a line in red, after `ERROR: `. If the menu has caused it, the menu is told too.
    pub fn error(&mut self, line: impl Display) {
        if self.buffer.origin() == crate::requests::UI {
            self.keep_notice(&line.to_string());
        }
        self.print(&format!("^1ERROR: {line}\n"));
    }

    /// The info string `name`, made of the cvars with `flags`. Those past `limit` bytes are left out, with
    /// a warning. Cvars that were only typed are the first to go, then the modules'.
    pub fn info(&mut self, name: &str, flags: CvarFlags, limit: usize) -> Info {
        let mut info = Info::default();
        let mut room = limit;
        let mut left_out = Vec::new();
        let mut cvars: Vec<_> = self.cvars.with_flags(flags).filter(|cvar| !cvar.text().is_empty()).collect();
        cvars.sort_by_key(|cvar| {
            [CvarFlags::USER_CREATED, CvarFlags::VM_CREATED].map(|it| cvar.flags().contains(it))
        });
        for cvar in cvars {
            match room.checked_sub(text::len(cvar.name()) + text::len(cvar.text()) + 2) {
                Some(rest) if info.set(cvar.name(), cvar.text()).is_ok() => room = rest,
                _ => left_out.push(cvar.name()),
            }
        }
        if !left_out.is_empty() {
            self.warn(format!("the {name} holds {limit} bytes, so it lacks {}", left_out.join(", ")));
        }
        info
    }

    /// Prints a line if `developer` is on.
    pub fn debug(&mut self, line: impl Display) {
        if self.cvars[self.ids.developer].bool() {
            self.println(line);
        }
    }

    /// Appends `text` to the buffer, or warns that it is full.
    pub fn queue(&mut self, text: &str, rights: Rights) {
        if let Err(error) = self.buffer.append(text, rights) {
            self.warn(format_args!("commands from {rights}: {error}"));
        }
    }

    /// Starts a run through the command buffer. A client makes two a frame.
    pub fn begin_pass(&self) -> Pass {
        self.buffer.begin_pass()
    }

    /// The next command of this pass. There is none after `quit`.
    pub fn next_command(&mut self, pass: &mut Pass) -> Option<Command> {
        let now = self.now();
        self.clock.wind(now);
        pass.spend(self.command_began.map_or(0, |began| now.wrapping_sub(began)));
        let command = if self.quit_requested { None } else { self.buffer.next(pass) };
        self.command_began = command.as_ref().map(|_| now);
        self.passes += u64::from(command.is_none());
        command
    }

    /// How many passes have ended. While this stays the same, the console is not being read.
    pub fn passes(&self) -> u64 {
        self.passes
    }

    /// How far game time moves in a frame that took `real_ms`.
    ///
    /// The server must keep `sv_running` true. On another machine's server `fixedtime` is a cheat.
    pub fn frame_time(&self, real_ms: i32) -> i32 {
        let hosting = self.is_hosting();
        let fixed = self.cvars[self.ids.fixed_time].int();
        let scale = self.cvars[self.ids.time_scale].float();
        let wanted = if fixed > 0 && (hosting || self.dedicated || self.cvars.cheats_allowed()) {
            fixed
        } else if scale > 0.0 {
            ((real_ms as f32 * scale) as i32).max(1)
        } else {
            real_ms
        };
        wanted.clamp(0, if hosting && !self.dedicated { MAX_LOCAL_FRAME } else { MAX_FRAME })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn frame_time_is_scaled_fixed_and_clamped() {
        let mut run = Disk::new().start(&[]);
        assert_eq!([0, 16, 60_000].map(|ms| run.common.frame_time(ms)), [1, 16, 5000]);
        run.type_in("timescale 0.5");
        run.common.cvars.force("sv_running", "1", Rights::Operator).unwrap();
        assert_eq!([1, 17, i32::MAX].map(|ms| run.common.frame_time(ms)), [1, 8, 200]);
        run.type_in("fixedtime 50");
        assert_eq!(run.common.frame_time(3), 50);
    }

    #[test]
    fn without_cheats_fixedtime_works_only_on_ones_own_server() {
        let mut run = Disk::new().start(&["+set", "fixedtime", "50"]);
        run.common.cvars.set_cheats_allowed(false);
        assert_eq!(run.common.frame_time(16), 16);
        run.common.cvars.force("sv_running", "1", Rights::Operator).unwrap();
        assert_eq!(run.common.frame_time(16), 50);
    }

    #[test]
    fn a_cvar_that_does_not_fit_an_info_string_is_named() {
        let mut run = Disk::new().start(&[]);
        run.type_in("setu a 1; setu b 12345678; setu c 3");
        assert_eq!(run.common.info("userinfo", CvarFlags::USERINFO, 10).to_string(), "\\a\\1\\c\\3");
        assert!(run.console().contains("the userinfo holds 10 bytes, so it lacks b"));
    }

    #[test]
    fn debug_lines_need_developer() {
        let mut run = Disk::new().start(&[]);
        run.common.debug("hidden");
        run.type_in("developer 1");
        run.common.debug("shown");
        let last = run.common.log.lines().next_back().unwrap();
        assert_eq!((&*last.text, last.time), ("shown", 1234));
        assert!(run.common.log.lines().all(|line| line.text != "hidden"));
    }
}
