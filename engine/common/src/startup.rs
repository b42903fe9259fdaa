//! From the command line to a running console.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use harena_console::{Command, CommandBuffer, Commands, CvarFlags, CvarSpec, Cvars, Rights, leading_int};
use harena_vfs::Vfs;

use crate::clock::Clock;
use crate::command_line::CommandLine;
use crate::common::CommonCvars;
use crate::workbench::Workbench;
use crate::{BuiltIn, Common, Folders, Log, builtins, mount};

const DEDICATED: CvarSpec = CvarSpec::new(
    "dedicated",
    "0",
    CvarFlags::INIT.union(CvarFlags::PROTECTED),
    "Whether this process is a server with no client",
);

const HOW_TO_INSTALL: &str = "Name the folder that holds it with +set fs_basepath FOLDER. To get OpenArena, \
    run this program with --fetch-data, or on Debian or Ubuntu: sudo apt-get install openarena";

/// What a binary hands over to start.
pub struct Launch {
    /// The command line, without the program's name.
    pub arguments: Vec<OsString>,
    /// Whether the binary has no client.
    pub dedicated: bool,
    /// Where the console's text is copied to.
    pub output: Box<dyn Write + Send>,
    /// Reads a clock that counts milliseconds.
    pub clock: Box<dyn Fn() -> i32 + Send>,
    /// The local date and time at which that clock read 0.
    pub started: jiff::Zoned,
    /// What to play if no game data is installed.
    pub built_in: Option<Arc<BuiltIn>>,
}

/// Why the engine cannot start. The message is for the terminal, and is not game text.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// An argument came before the first `+command`.
    #[error(
        "unexpected argument \"{}\": a command starts with + and each of its words is an argument, \
         as in: +set name Ana +map oa_dm1",
        .0.display()
    )]
    StrayArgument(OsString),
    /// A game's name is a path, or is not allowed on every platform.
    #[error("{cvar} must be one plain folder name, not \"{}\"", .value.display())]
    BadGameName {
        /// The cvar that gave it.
        cvar: &'static str,
        /// The name.
        value: OsString,
    },
    /// The platform names no folder for the user's data.
    #[error("there is no home folder for settings; choose one with +set fs_homepath FOLDER")]
    NoHome,
    /// The built-in data is needed, and no folder will take it.
    #[error("the built-in arena cannot be stored in the cache or among the temporary files: {0}")]
    BuiltIn(String),
    /// The base game is not installed.
    #[error("found no game data: there is no {game}/*.pk3 in\n{}{HOW_TO_INSTALL}", one_a_line(.searched))]
    NoData {
        /// The base game's folder name.
        game: String,
        /// Where it was looked for.
        searched: Vec<PathBuf>,
    },
}

impl StartError {
    /// Whether the command line itself is wrong, and not what it leads to.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::StrayArgument(_) | Self::BadGameName { .. })
    }
}

impl Common {
    /// Reads the command line, opens the search path, and queues `default.cfg`, the saved settings
    /// and `autoexec.cfg`. Drain the buffer, then call [`Self::finish_startup`].
    pub fn start(launch: Launch) -> Result<Self, StartError> {
        let mut common = Self::start_fleet(launch)?;
        if common.is_built_in() {
            common.begin_built_in();
        }
        common.queue_configs(Vec::new());
        Ok(common)
    }

    /// Like [`Self::start`], for the console of a process with many matches. It has no configs to run.
    pub fn start_fleet(launch: Launch) -> Result<Self, StartError> {
        let command_line = CommandLine::parse(&launch.arguments)?;
        let Folders { roots, warnings, .. } = launch.folders_for(command_line.clone())?;
        Ok(Self::assemble(launch, command_line, Vfs::open(&roots), warnings))
    }

    /// Like [`Self::start`], for one of many matches. It has `sets` in place of a command line.
    pub fn start_match(launch: Launch, vfs: Vfs, policy: PathBuf, sets: Vec<(String, String)>) -> Self {
        let mut command_line = CommandLine::default();
        command_line.more = sets;
        let mut common = Self::assemble(launch, command_line, vfs, Vec::new());
        common.policy_path = Some(policy);
        common.queue_configs(Vec::new());
        common
    }

    fn assemble(launch: Launch, command_line: CommandLine, vfs: Vfs, warnings: Vec<String>) -> Self {
        let mut log = Log::new(launch.output);
        for warning in warnings {
            log.write(&format!("^3WARNING: {warning}\n"), (launch.clock)());
        }

        let mut cvars = Cvars::new();
        for (name, value) in command_line.sets() {
            // Each is set again when start-up finishes, and a failure is reported then.
            cvars.set(&name, &value, Rights::Operator).ok();
        }
        let level = command_line.text(DEDICATED.name).map_or(0, |text| leading_int(&text));
        let level = level.clamp(i32::from(launch.dedicated), 2);

        let mut common = Self {
            ids: CommonCvars::declare(&mut cvars),
            workbench: Workbench::new(&mut cvars),
            cvars,
            commands: Commands::new(),
            buffer: CommandBuffer::new(),
            vfs: Arc::new(vfs),
            log,
            clock: Clock::new(launch.clock, launch.started),
            standings: Default::default(),
            disk: Default::default(),
            requests: Default::default(),
            notices: Vec::new(),
            captured: None,
            passes: 0,
            command_began: None,
            command_line,
            built_in: launch.built_in,
            policy_path: None,
            dedicated: level > 0,
            quit_requested: false,
            saved_version: None,
            saves: Default::default(),
            reference: "",
        };
        builtins::declare(&mut common.commands);
        common.publish(&DEDICATED, &level.to_string());
        common.cvars.declare(&crate::import::USER_FOLDER);
        common.publish_roots();
        common.report_mount();
        common
    }

    /// Lets the command line's `+set`s win over the configs, applies every latched value, and
    /// queues the other `+commands`.
    pub fn finish_startup(&mut self) {
        for (name, value) in self.overrides() {
            let known = self.cvars.get(&name, Rights::Operator);
            let outcome = match known.is_some_and(|cvar| !cvar.flags().contains(CvarFlags::ROM)) {
                true => self.cvars.force(&name, &value, Rights::Operator),
                false => self.cvars.set(&name, &value, Rights::Operator),
            };
            if let Err(error) = outcome {
                self.warn(format_args!("+set {name}: {error}"));
            }
        }

        let settled = self.cvars.iter().filter(|(_, cvar)| cvar.name() != mount::GAME.name);
        for id in settled.map(|(id, _)| id).collect::<Vec<_>>() {
            self.cvars.apply_latched(id);
        }

        for args in std::mem::take(&mut self.command_line.commands) {
            if let Err(error) = self.buffer.append_command(Command { args, rights: Rights::Operator }) {
                self.warn(format_args!("the command line: {error}"));
            }
        }
        self.saved_version.get_or_insert(0);
    }

    /// The command line's `+set`s, without those that [`Self::start`] has acted on for good.
    pub fn overrides(&self) -> Vec<(String, String)> {
        let is_spent = |name: &str| {
            mount::CVARS.iter().chain([&DEDICATED]).any(|spec| spec.name.eq_ignore_ascii_case(name))
        };
        self.command_line.sets().filter(|(name, _)| !is_spent(name)).collect()
    }

    /// Declares a cvar that reports a choice already made.
    pub(crate) fn publish(&mut self, spec: &CvarSpec, value: &str) {
        self.cvars.declare(spec);
        if let Err(error) = self.cvars.force(spec.name, value, Rights::Operator) {
            self.warn(error);
        }
    }
}

fn one_a_line(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| format!("    {}\n", folder.display())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Disk, Run, launch};

    #[test]
    fn configs_run_in_order_and_the_command_line_wins() {
        let disk = Disk::new();
        disk.file("install/baseoa/default.cfg", "set a 1; set b 1; set c 1; set d 1; bind w +forward");
        disk.file("home/baseoa/q3config.cfg", "set b 2; set c 2; set d 2");
        disk.file("install/baseoa/AutoExec.cfg", "set c 3; set d 3");
        let run = disk.start(&["+say", "x; y", "+set", "d", "4", "+set", "e", "say \"hi\""]);
        assert_eq!(["a", "b", "c", "d", "e"].map(|name| run.cvar(name)), ["1", "2", "3", "4", "say \"hi\""]);
        assert_eq!(run.passed_on, ["bind|w|+forward", "say|x; y"]);
    }

    #[test]
    fn a_config_sets_latched_cvars_at_once_and_the_command_line_sets_init_ones() {
        let disk = Disk::new();
        disk.file("home/baseoa/autoexec.cfg", "set r_mode 5; set start_only 1");
        let mut common = disk.try_start(&["+set", "start_only", "2", "+set", "fixed", "2"]).unwrap();
        for (name, flags) in
            [("r_mode", CvarFlags::LATCH), ("start_only", CvarFlags::INIT), ("fixed", CvarFlags::ROM)]
        {
            common.cvars.declare(&CvarSpec::new(name, "0", flags, ""));
        }
        let run = Run::finish(common, disk);
        assert_eq!(["r_mode", "start_only", "fixed"].map(|name| run.cvar(name)), ["5", "2", "0"]);
        assert!(run.console().contains("+set fixed: fixed is read only"));
    }

    #[test]
    fn a_dedicated_server_has_its_own_settings_and_no_keys() {
        let disk = Disk::new();
        disk.file("install/baseoa/default.cfg", "unbindall; bind w +forward");
        disk.file("home/baseoa/q3config.cfg", "set side client");
        disk.file("home/baseoa/q3config_server.cfg", "set side server");
        let run = disk.start(&["+set", "dedicated", "1"]);
        assert!(run.common.is_dedicated() && run.passed_on.is_empty());
        assert_eq!(run.cvar("side"), "server");
    }

    #[test]
    fn openarena_is_found_and_its_default_config_runs_with_full_rights() {
        let disk = Disk::new();
        let arguments = vec!["+set".into(), "fs_homepath".into(), disk.path("home").into()];
        let run = Run::finish(Common::start(launch(arguments)).unwrap(), disk);
        assert!(run.passed_on.contains(&"unbindall".to_owned()));
        assert_eq!(run.common.cvars.get("r_intensity", Rights::Operator).unwrap().writer(), Rights::Operator);
        assert!(!run.console().contains("WARNING"), "{}", run.console());
    }
}
