//! The `harena-mod` command. docs/harena-mod.md is its manual.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use harena_mod::{Checker, Progress};

/// Builds, translates and checks mods for Harena
#[derive(Parser)]
#[command(name = "harena-mod", version)]
enum Command {
    /// Compile a Quake III mod's C source into a mod folder
    Build {
        /// The source tree. A mod.toml at its top may say how to build it
        dir: PathBuf,
        /// The mod folder to make [default: DIR/harena-build]
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Translate QVM bytecode to WebAssembly, naming its functions from the .map file beside it
    Translate {
        /// The .qvm file
        qvm: PathBuf,
        /// The module to write [default: the same name, with .wasm]
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Describe a mod and what it asks for, and say whether the engine loads it. The exit status is 0 if it does
    Check {
        /// A mod's folder, a pak, a mod.toml, or one module
        path: PathBuf,
    },
    /// Turn what cargo built with the Rust SDK into a module for the engine
    Wrap {
        /// The core module that cargo built
        core: PathBuf,
        /// The component to write
        #[arg(short, long)]
        out: PathBuf,
    },
}

fn main() -> ExitCode {
    if let Some(status) = harena_vm::serve_as_compiler() {
        return status;
    }
    let outcome = match Command::parse() {
        Command::Build { dir, out } => {
            build(&dir, &out.unwrap_or_else(|| dir.join(harena_mod::DEFAULT_OUTPUT)))
        }
        Command::Translate { qvm, out } => {
            translate(&qvm, &out.unwrap_or_else(|| qvm.with_extension("wasm")))
        }
        Command::Check { path } => check(&path),
        Command::Wrap { core, out } => harena_mod::wrap(&core, &out),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn translate(qvm: &Path, out: &Path) -> Result<()> {
    match harena_mod::translate(qvm, out)? {
        Some(map) => println!("{}: functions named from {}", out.display(), map.display()),
        None => println!("{}: functions numbered, since there is no .map file", out.display()),
    }
    Ok(())
}

fn check(path: &Path) -> Result<()> {
    let checked = Checker::new(Some(harena_vm::this_program()?))?.any(path)?;
    println!("{checked}");
    ensure!(checked.is_sound(), "the engine would not take {} as it is", path.display());
    Ok(())
}

fn build(source: &Path, out: &Path) -> Result<()> {
    let show = |progress: Progress| match progress {
        Progress::Compiled { kind, file, done, total } => eprintln!("{kind:>5} [{done:>2}/{total}] {file}"),
        Progress::Warning(text) => eprintln!("{text}"),
    };
    for module in harena_mod::build(source, out, &show)? {
        let (files, kilobytes) = (module.sources.len(), module.bytes.div_ceil(1000));
        println!("{}: {kilobytes} kB from {files} source files", module.file.display());
    }
    Ok(())
}
