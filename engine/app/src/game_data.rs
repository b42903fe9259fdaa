//! The commands that fetch OpenArena or choose an installed game, and the cvars by which a menu follows them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use harena_common::Common;
use harena_console::{Args, Command, CvarFlags, CvarSpec, ModuleKind, Rights};
use harena_dedicated::errands::{self, AUTO};
use harena_formats::text;
use harena_gamedata::{FetchError, Install, Job, Progress, Source};
use harena_vfs::{Chosen, path_text};

const FETCH: &str = "fetchdata";
const USE: &str = "usedata";
/// So much of a path fits the engine's question.
const MAX_SHOWN_PATH: usize = 300;

const fn report(name: &'static str, help: &'static str) -> CvarSpec {
    CvarSpec::new(name, "", CvarFlags::ROM, help)
}

const STATE: CvarSpec =
    report("fs_dataState", "How fetchdata stands: fetching, checking, unpacking, ready or failed");
const PROGRESS: CvarSpec =
    report("fs_dataProgress", "The bytes of that stage that are done, and all of them if known");
const ERROR: CvarSpec = report("fs_dataError", "Why the latest fetchdata or usedata has failed");
const FOUND: CvarSpec = report("fs_dataFound", "The games that usedata has found, each ended by a semicolon");

/// Gets other game data ready while the game runs.
pub struct GameData {
    /// What `fetchdata` brings. It has no mirror until the program gives it some, so no test reaches one.
    pub source: Source,
    job: Option<Job>,
    found: Vec<Install>,
    has_offered: bool,
    /// The data to change to, and whether that may end a match.
    next: Option<(Chosen, bool)>,
}

impl GameData {
    pub(crate) fn declare(common: &mut Common) -> Self {
        common.commands.declare(FETCH, "Fetch OpenArena's data, and change to it: fetchdata [cancel]");
        common
            .commands
            .declare(USE, "List the installed games, or change to one: usedata [number|folder|auto]");
        [STATE, PROGRESS, ERROR, FOUND].iter().for_each(|spec| _ = common.cvars.declare(spec));
        Self {
            source: Source { mirrors: Vec::new(), ..Source::default() },
            job: None,
            found: Vec::new(),
            has_offered: false,
            next: None,
        }
    }

    /// Runs `command` if it is one of the two, and returns whether it is.
    pub(crate) fn execute(&mut self, common: &mut Common, Command { args, .. }: &Command) -> bool {
        match &*args.name().to_ascii_lowercase() {
            FETCH => self.fetch(common, args),
            USE if args.len() == 1 => self.list(common),
            USE => self.choose(common, &args.rest(1)),
            _ => return false,
        }
        true
    }

    /// Tells a player who has arrived in the built-in arena, once, that there is more.
    pub(crate) fn offer(&mut self, common: &mut Common) {
        if common.is_built_in() && common.is_hosting() && !std::mem::replace(&mut self.has_offered, true) {
            common.println("^3This is the built-in arena. Press Escape to get the full game.");
        }
    }

    /// Follows the fetch. When it is time for other data, this gives the command line that starts on it.
    pub(crate) fn tend(&mut self, common: &mut Common, is_in_match: bool) -> Option<Vec<OsString>> {
        if let Some(job) = &self.job {
            let Progress { stage, done, total, .. } = job.progress();
            publish(common, &STATE, stage.name());
            publish(common, &PROGRESS, &total.map_or(done.to_string(), |total| format!("{done} {total}")));
            if let Some(outcome) = job.outcome(Duration::ZERO) {
                self.job = None;
                self.conclude(common, outcome, is_in_match);
            }
        }
        let (chosen, _) = self.next.take_if(|(_, is_urgent)| *is_urgent || !is_in_match)?;
        if let Err(error) = common.pass_settings_to(&chosen.base_game) {
            common.warn(error);
        }
        Some(common.arguments_for(&chosen))
    }

    fn fetch(&mut self, common: &mut Common, args: &Args) {
        if args.get(1).eq_ignore_ascii_case("cancel") {
            self.job.iter().filter(|_| is_own_menu_or_player(common)).for_each(Job::cancel);
        } else if args.len() > 1 {
            common.println("usage: fetchdata [cancel]");
        } else if self.job.is_some() {
            common.println("OpenArena is being fetched already; fetchdata cancel stops that.");
        } else if common.is_players_wish(&self.question(common), &[FETCH]) {
            self.job = Some(Job::start(self.source.clone(), &common.vfs.roots().home));
            publish(common, &ERROR, "");
            common.println("Fetching OpenArena. fs_dataProgress shows how far that has come.");
        }
    }

    fn question(&self, common: &Common) -> String {
        let size = self.source.bytes.map(|bytes| format!(" ({} MB)", bytes / 1_000_000)).unwrap_or_default();
        let mirror = self.source.mirrors.first().map(ToString::to_string).unwrap_or_default();
        let others = if self.source.mirrors.len() > 1 { ", or another mirror," } else { "" };
        let folder = harena_vfs::fetched_folder(&common.vfs.roots().home);
        let mirror = text::decode(mirror.as_bytes());
        format!("The menu asks to fetch OpenArena{size} from\n{mirror}{others} into\n{}", shown(&folder))
    }

    fn conclude(&mut self, common: &mut Common, outcome: Result<Chosen, FetchError>, is_in_match: bool) {
        let state = match outcome {
            Ok(chosen) => {
                let when = if is_in_match { ", and starts when you leave this match" } else { "" };
                common.println(format_args!("OpenArena is ready{when}."));
                self.change_to(common, chosen, false);
                "ready"
            }
            Err(FetchError::Cancelled) => {
                common.println("The fetch is cancelled. The next goes on where it stopped.");
                ""
            }
            Err(error) => {
                fail(common, &errands::explain(&error));
                "failed"
            }
        };
        publish(common, &STATE, state);
    }

    fn list(&mut self, common: &mut Common) {
        if !is_own_menu_or_player(common) {
            return;
        }
        self.search(common);
        if common.buffer.origin() == Rights::Operator {
            common.println("usage: usedata <number, folder or auto>");
            for (Install { title, data }, number) in self.found.iter().zip(1..) {
                common.println(format_args!("{number:3}  {title}: {}", path_text(&data.folder)));
            }
        }
    }

    fn search(&mut self, common: &mut Common) {
        self.found = harena_gamedata::search(&common.vfs.roots().home, common.user_folder().as_deref());
        publish(common, &FOUND, &self.found.iter().map(|it| format!("{};", it.title)).collect::<String>());
    }

    /// A path is looked at only after the player's yes, so that a menu cannot probe the disk.
    fn choose(&mut self, common: &mut Common, word: &str) {
        if word == AUTO {
            if common
                .is_players_wish("The menu asks to forget which game data you have chosen.", &[USE, AUTO])
            {
                match harena_gamedata::forget(&common.vfs.roots().home) {
                    Ok(()) => {
                        common.println("From its next start on, Harena looks for the game data itself.")
                    }
                    Err(error) => fail(common, &error.to_string()),
                }
            }
            return;
        }
        let number = word.parse::<usize>().ok();
        if number.is_some() && self.found.is_empty() && is_own_menu_or_player(common) {
            self.search(common);
        }
        let listed = number.and_then(|number| self.found.get(number.wrapping_sub(1)));
        let folder =
            listed.map_or_else(|| harena_vfs::host_path(word), |it| it.data.folder.join(&it.data.base_game));
        let question = format!(
            "The menu asks to use the game in\n{}\nfrom now on. Harena starts again on it.",
            shown(&folder)
        );
        if common.is_players_wish(&question, &[USE, &path_text(&folder)]) {
            // A menu's keys type each accented letter as one byte, and the disk has it in UTF-8.
            let typed = Some(PathBuf::from(word)).filter(|typed| !folder.exists() && typed.exists());
            match harena_gamedata::inspect(&typed.unwrap_or(folder)) {
                Ok(chosen) => self.change_to(common, chosen, true),
                Err(error) => fail(common, &error.to_string()),
            }
        }
    }

    fn change_to(&mut self, common: &mut Common, chosen: Chosen, is_urgent: bool) {
        if let Err(error) = harena_gamedata::remember(&common.vfs.roots().home, &chosen) {
            let error = text::decode(error.to_string().as_bytes());
            common.warn(format_args!("this choice of game data lasts only until you quit: {error}"));
        }
        self.next = Some((chosen, is_urgent));
    }
}

fn is_own_menu_or_player(common: &Common) -> bool {
    let origin = common.buffer.origin();
    origin == Rights::Operator || origin == Rights::Module(ModuleKind::Ui) && !common.vfs.is_guest()
}

/// `message` is the host's text, and may name its folders.
fn fail(common: &mut Common, message: &str) {
    let message = text::decode(message.as_bytes());
    common.warn(&message);
    publish(common, &ERROR, &common.hide_paths(&message));
}

fn publish(common: &mut Common, spec: &CvarSpec, value: &str) {
    common.cvars.force(spec.name, value, Rights::Operator).ok();
}

/// On one line, so that it cannot pass for the engine's own words.
fn shown(folder: &Path) -> String {
    text::truncate(&path_text(folder), MAX_SHOWN_PATH).replace('\n', " ")
}
