//! Other people's admin tools from PyPI, which the scenarios run against the real server.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{Workspace, announce, run};

/// An rcon client with its one dependency, and a log parser. What that declares is for its web site alone.
const PACKAGES: [&str; 3] = ["aio-q3-rcon==1.0.1", "asyncio-dgram==2.2.0", "quakestats==1.5.1"];

/// Puts them in a virtual environment in the target folder, unless they are there.
pub fn install(workspace: &Workspace) -> Result<()> {
    let folder = workspace.target.join("python-tools");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    // Written last, so that an interrupted install, or one of other versions, is made again.
    let (receipt, wanted) = (folder.join("installed.txt"), PACKAGES.join("\n"));
    if python.exists() && fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }

    announce("Installing an rcon client and a log parser from PyPI");
    run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&folder))
        .context("this needs Python 3.10 or later with its venv module (Debian's python3-venv)")?;
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"];
    run(Command::new(python).args(pip).args(PACKAGES))?;
    fs::write(&receipt, wanted).with_context(|| format!("cannot write {}", receipt.display()))
}
