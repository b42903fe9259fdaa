//! `harena-wrap CORE.wasm OUT.wasm`: turns what cargo built with the SDK into a module for the engine.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("harena-wrap: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [core, out] = &paths[..] else { return Err("usage: harena-wrap CORE.wasm OUT.wasm".into()) };
    let component = harena_module_build::wrap(core)?;
    let written = out.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(out, component));
    written.map_err(|cause| format!("{}: {cause}", out.display()).into())
}
