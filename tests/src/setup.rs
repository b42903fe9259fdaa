//! What the engine does for any menu: lists to choose from, imports, trials of video modes, and saved settings.

mod choices;
mod demos;
mod importing;
mod settings;
mod video;

use std::fs;

use harena_client::Key;

use crate::desk::{Desk, FRAME};
use crate::home::Home;
use crate::mods;
use crate::reloading::assert_has;

const SETTINGS: &str = "baseoa/q3config.cfg";

/// A player whose menu answers questions, and whose user's folder is `user` in the home.
fn with_inquirer(home: Home, arguments: &str) -> Desk {
    let home = home.with("baseoa/vm/ui.wasm", mods::component("inquirer_ui"));
    let user = home.path("user");
    Desk::start(home, &format!("+set fs_userpath {} +set r_picmip 4 {arguments}", user.display()))
}

/// What the menu finds out. Any command that it queues for that has run.
fn ask(desk: &mut Desk, question: &str) -> String {
    desk.operate(&format!("ui_ask {question}"));
    let console = desk.console();
    let answer = console.lines().rev().find_map(|line| line.strip_prefix("answer "));
    answer.unwrap_or_else(|| panic!("{console}")).to_owned()
}

/// Answers the engine's prompt with a letter, and gives its question.
fn answer(desk: &mut Desk, letter: u8) -> String {
    desk.run_for(600);
    let question = desk.engine.client.question().unwrap_or_else(|| panic!("{}", desk.console())).to_owned();
    desk.tap(Key(letter.into()));
    desk.run_for(FRAME);
    question
}

fn saved(desk: &Desk) -> String {
    String::from_utf8_lossy(&fs::read(desk.home.path(SETTINGS)).unwrap()).into_owned()
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` in:\n{text}");
    }
}
