//! Earlier commands, which the arrow keys bring back.

use harena_common::{Common, History};
use harena_console::Rights;

use super::Line;

/// The cvars whose values are kept out of the log and the history, in lower case.
const SECRETS: [&str; 2] = ["rconpassword", "sv_privatepassword"];

pub(crate) struct Recall {
    /// Until it cannot be written.
    file: Option<History>,
    /// Oldest first. Some are not in the file.
    lines: Vec<String>,
    /// How far back the line on show comes from; 0 is the new one.
    back: usize,
    /// The new line, while an earlier one is on show.
    draft: String,
}

impl Recall {
    pub fn new(common: &Common) -> Self {
        let file = History::new(common.vfs.clone());
        Self { lines: file.lines(), file: Some(file), back: 0, draft: String::new() }
    }

    /// Prints and keeps a line that has been entered.
    pub fn add(&mut self, common: &mut Common, line: &str) {
        let (line, had_secret) = without_secrets(common, line);
        common.println(format_args!("]{line}{}", if had_secret { "..." } else { "" }));
        self.back = 0;
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.add(&line)) {
            common.warn(format_args!("the history is not saved: {error}"));
            self.file = None;
        }
        if !line.is_empty() && self.lines.last() != Some(&line) {
            self.lines.push(line);
            self.lines.drain(..self.lines.len().saturating_sub(History::MAX_LINES));
        }
    }

    /// Puts an older command in `line`, or with a negative `step` a newer.
    pub fn step(&mut self, line: &mut Line, step: isize) {
        let Some(back) = self.back.checked_add_signed(step).filter(|back| *back <= self.lines.len()) else {
            return;
        };
        if self.back == 0 {
            self.draft = line.text();
        }
        self.back = back;
        line.set(self.lines.get(self.lines.len() - back).unwrap_or(&self.draft));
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
