//! A short scripted match for a machine with no display, which leaves screenshots and the scores.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::workspace::{Workspace, announce};
use crate::{mentions, setup};

const FRAME_MS: u32 = 50;
/// The client runs its command buffer twice a frame.
const WAITS_PER_SECOND: u32 = 2 * 1000 / FRAME_MS;
/// How long the engine may take. A match that cannot start would sit at the menu for ever.
const TIME_LIMIT: Duration = Duration::from_secs(240);

/// The player's part: each button is held for that many seconds, while running forward.
const MOVES: [(&str, u32); 3] = [("attack", 3), ("left", 1), ("attack", 2)];
/// How often the moves are made, each time with a screenshot.
const ROUNDS: u32 = 5;

const BOTS: &str = "addbot Sarge 3\naddbot Major 3\naddbot Tony 3\n";
const BUILT_IN_BOTS: &str = "execq opponents.cfg\n";

const SETTINGS: [(&str, &str); 8] = [
    ("r_offscreen", "1"),
    ("r_mode", "-1"),
    ("r_customwidth", "1280"),
    ("r_customheight", "720"),
    ("com_maxfps", "0"),
    ("cl_motd", "0"),
    ("net_enabled", "0"),
    ("activeAction", "exec match.cfg"),
];

/// Plays the match. The engine's `arguments` may change its settings, its mod or its map.
pub fn play(workspace: &Workspace, arguments: &[OsString]) -> Result<()> {
    let home = workspace.target.join("offscreen-match");
    let is_built_in = !mentions(arguments, &["fs_basepath"]) && setup::missing_data(workspace)?.is_some();
    write_scripts(&home, if is_built_in { BUILT_IN_BOTS } else { BOTS })
        .with_context(|| format!("cannot prepare {}", home.display()))?;

    let mut engine = workspace.program("harena");
    engine.args(["+set", "fs_homepath"]).arg(&home).args(["+set", "fixedtime", &FRAME_MS.to_string()]);
    engine.args(SETTINGS.into_iter().flat_map(|(name, value)| ["+set", name, value])).args(arguments);
    if !mentions(arguments, &["+map", "+devmap"]) {
        engine.args(["+map", "oa_dm1"]);
    }
    let console = run_and_record(engine.args(["+exec", "bots.cfg"]), TIME_LIMIT)?;

    let scoreboard = scoreboard(&console).context("the match ended without a scoreboard; see above")?;
    let folder = screenshot_folder(&home).context("the match ended without a screenshot; see above")?;
    let file = folder.join("scoreboard.txt");
    fs::write(&file, &scoreboard).with_context(|| format!("cannot write {}", file.display()))?;

    announce("The match is over");
    println!("{scoreboard}\nThe screenshots and scoreboard.txt are in {}", folder.display());
    Ok(())
}

fn write_scripts(home: &Path, bots: &str) -> io::Result<()> {
    if home.exists() {
        fs::remove_dir_all(home)?;
    }
    let game = home.join("baseoa");
    fs::create_dir_all(&game)?;
    fs::write(game.join("bots.cfg"), bots)?;
    fs::write(game.join("match.cfg"), match_script())
}

/// What the player does from the first snapshot on. Only the frames around a screenshot are drawn.
fn match_script() -> String {
    let screenshot =
        |name: &str| format!("r_skipBackEnd 0; wait 4; screenshotPNG {name}; wait 4; r_skipBackEnd 1\n");
    let mut script = String::from("r_skipBackEnd 1\nteam free\n+forward\n");
    for round in 1..=ROUNDS {
        for (button, seconds) in MOVES {
            script += &format!("+{button}; wait {}; -{button}\n", seconds * WAITS_PER_SECOND);
        }
        script += &screenshot(&format!("match-{round}"));
        script += &format!("echo Played {round} of {ROUNDS} rounds\n");
    }
    script += &format!("-forward; +scores; wait {WAITS_PER_SECOND}\n");
    script + &screenshot("scores") + "printscores\nquit\n"
}

/// Runs `engine` to its end, showing its console as it goes, and gives the lines.
fn run_and_record(engine: &mut Command, limit: Duration) -> Result<Vec<String>> {
    let deadline = Instant::now() + limit;
    let mut child =
        engine.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().context("cannot run harena")?;
    let output = BufReader::new(child.stdout.take().context("cannot read harena's console")?);
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || output.split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let mut console = Vec::new();
    loop {
        let time_left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
        match time_left.and_then(|time_left| lines.recv_timeout(time_left)) {
            Ok(line) => {
                let line = String::from_utf8_lossy(&line).trim_end().to_owned();
                println!("{line}");
                console.push(line);
            }
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                child.kill().and_then(|()| child.wait()).context("cannot stop harena")?;
                bail!("the match did not finish within {} s; see above", limit.as_secs());
            }
        }
    }
    let status = child.wait().context("cannot wait for harena")?;
    ensure!(status.success(), "harena failed ({status})");
    Ok(console)
}

/// The lines between the last `Scoreboard:` and the blank line after it.
fn scoreboard(console: &[String]) -> Option<String> {
    let heading = console.iter().rposition(|line| line == "Scoreboard:")?;
    let rows = console[heading + 1..].iter().take_while(|line| !line.is_empty());
    Some(rows.map(|row| format!("{row}\n")).collect::<String>()).filter(|rows| !rows.is_empty())
}

/// Where the screenshots went, which depends on the mod.
fn screenshot_folder(home: &Path) -> Option<PathBuf> {
    let games = fs::read_dir(home).ok()?.flatten();
    games.map(|game| game.path().join("screenshots")).find(|folder| folder.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_plays_about_thirty_seconds_and_quits() {
        let script = match_script();
        let waits = script.split([';', '\n']).filter_map(|command| command.trim().strip_prefix("wait "));
        let waits: u32 = waits.map(|count| count.parse::<u32>().unwrap()).sum();
        assert!((30..35).contains(&(waits * FRAME_MS / 2 / 1000)), "{waits}");
        assert!(script.ends_with("\nprintscores\nquit\n"));
    }

    #[test]
    fn the_scoreboard_is_cut_out_of_the_console() {
        let console =
            ["Tony was railed", "Scoreboard:", "3 Sarge", "1 Tony", "", "Goodbye"].map(String::from);
        assert_eq!(scoreboard(&console).unwrap(), "3 Sarge\n1 Tony\n");
        assert_eq!(scoreboard(&console[..2]), None);
    }

    #[cfg(unix)]
    #[test]
    fn an_engine_that_fails_or_never_ends_is_an_error() {
        let run = |script, limit| run_and_record(Command::new("sh").args(["-c", script]), limit);
        assert_eq!(run("printf 'a\\r\\nb'", TIME_LIMIT).unwrap(), ["a", "b"]);
        assert!(run("exit 3", TIME_LIMIT).unwrap_err().to_string().contains("failed"));
        assert!(run("exec sleep 60", Duration::ZERO).unwrap_err().to_string().contains("did not finish"));
    }
}
