//! The drop-down console and the chat line.

mod font;
mod line;
mod paint;

use harena_common::Common;
use harena_console::Rights;
pub(crate) use line::Line;
pub(crate) use paint::Painter;

use crate::Key;

/// The cvars whose values are kept out of the log and the history, in lower case.
const SECRETS: [&str; 2] = ["rconpassword", "sv_privatepassword"];

const MAX_HISTORY: usize = 256;
/// Rows that a page key or the wheel scrolls.
const SCROLL_STEP: usize = 4;
/// Milliseconds that it takes to slide open.
const SLIDE_TIME: f32 = 120.0;

#[derive(Default)]
pub(crate) struct Console {
    pub is_open: bool,
    /// Whether a command has been entered since it was opened.
    is_used: bool,
    /// How far it has slid open, from 0 to 1.
    shown: f32,
    line: Line,
    /// What was entered before, oldest first.
    history: Vec<String>,
    /// How far back in `history` the line comes from; 0 is a new line.
    recalled: usize,
    /// Rows between the bottom of the text and the bottom of the view.
    scrolled: usize,
}

impl Console {
    pub fn toggle(&mut self) {
        (self.is_open, self.is_used) = (!self.is_open, false);
    }

    /// Closes for a match that the player may have asked for here. One that a module starts leaves it open.
    pub fn make_way(&mut self) {
        self.is_open &= !self.is_used;
    }

    pub fn is_visible(&self) -> bool {
        self.is_open || self.shown > 0.0
    }

    pub fn slide(&mut self, elapsed: i32) {
        let step = elapsed as f32 / SLIDE_TIME;
        self.shown = (self.shown + if self.is_open { step } else { -step }).clamp(0.0, 1.0);
    }

    pub fn type_character(&mut self, character: char) {
        self.line.insert(character);
    }

    pub fn press(&mut self, common: &mut Common, key: Key, ctrl: bool) {
        match key {
            Key::ENTER | Key::KEYPAD_ENTER => self.enter(common),
            Key::TAB => self.complete(common),
            Key::UP => self.recall(self.recalled + 1),
            Key::DOWN => self.recall(self.recalled.saturating_sub(1)),
            Key::PAGE_UP | Key::WHEEL_UP => self.scrolled += SCROLL_STEP,
            Key::PAGE_DOWN | Key::WHEEL_DOWN => self.scrolled = self.scrolled.saturating_sub(SCROLL_STEP),
            _ => self.line.press(key, ctrl),
        }
    }

    fn enter(&mut self, common: &mut Common) {
        let text = self.line.take();
        common.queue(command(&text), Rights::Operator);
        let (text, had_secret) = without_secrets(common, &text);
        common.println(format_args!("]{text}{}", if had_secret { "..." } else { "" }));
        (self.recalled, self.scrolled, self.is_used) = (0, 0, true);
        if !text.is_empty() && self.history.last() != Some(&text) {
            self.history.push(text);
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
    }

    fn recall(&mut self, back: usize) {
        if let Some(index) = self.history.len().checked_sub(back) {
            self.recalled = back;
            self.line.set(self.history.get(index).map_or("", String::as_str));
        }
    }

    /// Extends the command or cvar being typed as far as is certain, and lists the choices.
    fn complete(&mut self, common: &mut Common) {
        let typed = self.line.text();
        let word = command(&typed);
        let mut names: Vec<String> = common
            .commands
            .complete(word)
            .into_iter()
            .chain(common.cvars.complete(word))
            .map(str::to_owned)
            .collect();
        names.sort_by_key(|name| name.to_ascii_lowercase());
        match &names[..] {
            _ if word.is_empty() => {}
            [] => {}
            [only] => self.line.set(&format!("{only} ")),
            [first, .., last] => {
                let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
                self.line.set(&shared.map(|(character, _)| character).collect::<String>());
                common.println(format_args!("]{typed}\n    {}", names.join("\n    ")));
            }
        }
    }
}

/// `line` up to the first place where it may give a password away, and whether it has such a place.
fn without_secrets(common: &Common, line: &str) -> (String, bool) {
    let lower = line.to_ascii_lowercase();
    let places = SECRETS.into_iter().flat_map(|name| {
        let value =
            common.cvars.get(name, Rights::Operator).map(|cvar| cvar.text()).filter(|it| !it.is_empty());
        let after_name = lower.find(name).map(|start| start + name.len());
        [after_name.filter(|&end| !line[end..].trim().is_empty()), value.and_then(|value| line.find(value))]
    });
    match places.flatten().min() {
        Some(place) => (format!("{} ", line[..place].trim_end()), true),
        None => (line.to_owned(), false),
    }
}

/// Players are used to starting a command with a slash.
fn command(line: &str) -> &str {
    line.trim_start().trim_start_matches(['/', '\\'])
}
