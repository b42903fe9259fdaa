//! The `harena-mod` command. docs/harena-mod.md is its manual.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, CommandFactory, FromArgMatches, Parser};

use crate::check::Checker;
use crate::play::PlayOptions;
use crate::project::{BuildOptions, BuiltMod, Progress, Project};
use crate::replay::ReplayOptions;
use crate::{Language, Template, files};

const EXIT_STATUS: &str = "\
Exit status:
  0  It is done
  1  It failed: a build, a test, a check, a replay or the engine
  2  The command line is wrong";

/// Makes, builds, runs, tests and packs mods for Harena
#[derive(Parser)]
#[command(name = "harena-mod", version, after_help = EXIT_STATUS)]
enum Command {
    /// Start a mod in a new folder
    New {
        /// The folder to make. Its last part names the mod
        name: PathBuf,
        /// What to start from [default: starter, or hill in C]
        #[arg(short, long)]
        template: Option<String>,
        /// What the mod is written in [default: the template's]
        #[arg(short, long, ignore_case = true)]
        lang: Option<Language>,
    },
    /// Compile a mod, or a Quake III mod's C source, into a mod folder, and print that folder's path
    Build {
        #[command(flatten)]
        source: Source,
        /// Optimise fully, as `pack` does
        #[arg(short, long)]
        release: bool,
        /// The mod folder to make [default: DIR/dist/NAME, or DIR/harena-build if no mod.toml gives a name]
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Build a mod and play it
    Run {
        #[command(flatten)]
        source: Source,
        /// Build again at each save, and have the new code take over the match
        #[arg(short, long)]
        watch: bool,
        /// Start a dedicated server, and no window
        #[arg(short, long)]
        server: bool,
        /// Optimise fully, as `pack` does
        #[arg(short, long)]
        release: bool,
        /// The map to play, or "" for the menu [default: the manifest's]
        #[arg(short, long)]
        map: Option<String>,
        /// For the engine, as in: -- +set fraglimit 5
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Build a mod and run its tests: tests/*.match, then cargo's
    Test {
        #[command(flatten)]
        source: Source,
        /// Run only the tests that have this in their names
        #[arg(short, long, value_name = "TEXT")]
        only: Option<String>,
        /// For `cargo test`
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Describe a mod and what it asks for, and say whether the engine loads it. The exit status is 0 if it does
    Check {
        /// A mod's folder, a pak, a mod.toml, or one module [default: the mod here, which is built first]
        path: Option<PathBuf>,
    },
    /// Build a mod fully optimised, make it one pak, and print the pak's path
    Pack {
        #[command(flatten)]
        source: Source,
        /// The pak to write [default: DIR/dist/NAME-VERSION.pk3]
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Run a recording of a game again, and say how it ends. The exit status is 0 if that is as recorded,
    /// or if other code gets past the recorded fault
    Replay {
        /// A .replay file, from `vmrecord` or from a fault
        file: PathBuf,
        /// Run this game module in place of the recorded one, and stop where it first acts otherwise
        #[arg(short, long, value_name = "FILE")]
        module: Option<PathBuf>,
        /// The module's limit of memory, for a mod that was granted more than the default
        #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=4095))]
        memory: Option<u32>,
        /// Its limit of time for one call, likewise
        #[arg(long, value_name = "MILLISECONDS", value_parser = clap::value_parser!(u32).range(1..=600_000))]
        time: Option<u32>,
    },
    /// Translate QVM bytecode to WebAssembly, naming its functions from the .map file beside it
    Translate {
        /// The .qvm file
        qvm: PathBuf,
        /// The module to write [default: the same name, with .wasm]
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Turn what cargo built with the Rust SDK into a module for the engine
    Wrap {
        /// The core module that cargo built
        core: PathBuf,
        /// The component to write
        #[arg(short, long)]
        out: PathBuf,
    },
    /// Print the reference of every syscall, in Markdown
    Syscalls,
    /// Serve a match with a built mod to harena-harness, on standard input and output
    #[command(hide = true)]
    Harness {
        #[command(flatten)]
        source: Source,
    },
}

#[derive(Args)]
struct Source {
    /// The mod's source [default: the nearest folder with a mod.toml, from here up]
    dir: Option<PathBuf>,
}

impl Source {
    fn open(&self) -> Result<Project> {
        match &self.dir {
            Some(dir) => Project::open(dir),
            None => Project::around(&env::current_dir()?),
        }
    }
}

/// The `harena-mod` program.
pub fn main() -> ExitCode {
    if let Some(status) = harena_vm::serve_as_compiler() {
        return status;
    }
    match parse().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// The command line, from which the help, the man pages and the completions are made.
pub fn definition() -> Result<clap::Command> {
    let row = |it: &Template| format!("\n  {:10}{:6}{}", it.name, it.language, it.description);
    let templates = format!("Templates:{}", Template::all()?.iter().map(row).collect::<String>());
    Ok(Command::command().mut_subcommand("new", |new| new.after_help(templates)))
}

fn parse() -> Result<Command> {
    Ok(Command::from_arg_matches(&definition()?.get_matches())?)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::New { name, template, lang } => new(&name, &Template::choose(template.as_deref(), lang)?),
        Command::Build { source, release, out } => {
            print(build(&source, &BuildOptions { release, out })?.folder.display())
        }
        Command::Run { source, watch, server, release, map, arguments } => {
            source.open()?.play(&PlayOptions { watch, server, release, map, arguments }, &show)
        }
        Command::Test { source, only, arguments } => source.open()?.test(only.as_deref(), &arguments, &show),
        Command::Check { path: Some(path) } => check(&Project::product(&path)?),
        Command::Check { path: None } => {
            check(&build(&Source { dir: None }, &BuildOptions::default())?.folder)
        }
        Command::Pack { source, out } => print(source.open()?.pack(out.as_deref(), &show)?.display()),
        Command::Translate { qvm, out } => {
            translate(&qvm, &out.unwrap_or_else(|| qvm.with_extension("wasm")))
        }
        Command::Replay { file, module, memory, time } => {
            replay(&file, &ReplayOptions { module, memory, time })
        }
        Command::Wrap { core, out } => files::write(&out, &harena_module_build::wrap(&core)?),
        Command::Syscalls => print(crate::syscalls::syscall_reference()?.trim_end()),
        Command::Harness { source } => {
            let project = source.open()?;
            harena_arena::serve(&project.folder(), &project.recordings())
        }
    }
}

fn new(path: &Path, template: &Template) -> Result<()> {
    crate::new::create(path, template)?;
    let path = path.display().to_string();
    print(format_args!(
        "Made {path}, in {}, from the template {}. To play it:\n\n    cd {}\n    harena-mod run --watch",
        template.language,
        template.name,
        crate::shell::shell_word(&path)
    ))
}

fn build(source: &Source, options: &BuildOptions) -> Result<BuiltMod> {
    let built = source.open()?.build(options, &show)?;
    for module in &built.modules {
        eprintln!("{:>5}: {} kB", module.kind, module.bytes.div_ceil(1000));
    }
    Ok(built)
}

fn check(path: &Path) -> Result<()> {
    let checked = Checker::new(Some(harena_vm::this_program()?))?.any(path)?;
    print(&checked)?;
    ensure!(checked.is_sound(), "the engine would not take {} as it is", path.display());
    Ok(())
}

fn replay(file: &Path, options: &ReplayOptions) -> Result<()> {
    // A failure to write shows in the last line too.
    let replayed =
        crate::replay::replay(file, options, &mut |text| drop(io::stdout().write_all(text.as_bytes())))?;
    print(&replayed)?;
    ensure!(options.is_met_by(&replayed), "the replay differs from {}", file.display());
    Ok(())
}

fn translate(qvm: &Path, out: &Path) -> Result<()> {
    match crate::translate::translate(qvm, out)? {
        Some(map) => print(format_args!("{}: functions named from {}", out.display(), map.display())),
        None => print(format_args!("{}: functions numbered, since there is no .map file", out.display())),
    }
}

fn show(progress: Progress) {
    match progress {
        Progress::Compiled { kind, file, done, total } => eprintln!("{kind:>5} [{done:>2}/{total}] {file}"),
        Progress::Message(text) => eprintln!("{text}"),
    }
}

/// A reader that has seen enough, as `head` does, is no failure.
fn print(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
