//! Finding one's way through the menus by what they say.

use harena_client::{Input, Key};

use crate::desk::Desk;

/// What the open page says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub lines: Vec<String>,
    focus: Option<usize>,
}

impl Reading {
    pub fn has(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line.contains(text))
    }

    /// The first line of what has the focus.
    pub fn focused(&self) -> &str {
        self.focus.map_or("", |index| &self.lines[index])
    }
}

/// Somebody with a keyboard and a console.
pub trait Visitor {
    /// Runs a command, and returns what it printed.
    fn command(&mut self, command: &str) -> String;

    /// Presses a key by its name for `bind`, or several at once with `+` between them, and waits for the menu to
    /// have seen them.
    fn press(&mut self, keys: &str);

    fn read(&mut self) -> Reading {
        let printed = self.command("ui_read");
        let lines: Vec<_> =
            printed.lines().filter(|line| line.starts_with("| ") || line.starts_with("> ")).collect();
        let focus = lines.iter().position(|line| line.starts_with('>'));
        Reading { lines: lines.iter().map(|line| line[2..].to_owned()).collect(), focus }
    }

    /// Presses `key` until the widget with this label has the focus.
    fn seek(&mut self, key: &str, label: &str) {
        for _ in 0..200 {
            if self.read().focused() == label {
                return;
            }
            self.press(key);
        }
        panic!("nothing is called {label} in {:?}", self.read());
    }

    /// Goes to each of these in turn, and presses Enter on it.
    fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.seek("TAB", label);
            self.press("ENTER");
        }
    }

    #[track_caller]
    fn sees(&mut self, text: &str) {
        let page = self.read();
        assert!(page.has(text), "{text} is not in {page:?}");
    }
}

impl Visitor for Desk {
    fn command(&mut self, command: &str) -> String {
        let start = self.console().len();
        self.operate(command);
        self.console().split_off(start)
    }

    fn press(&mut self, keys: &str) {
        let keys: Vec<_> = keys.split('+').map(|name| Key::named(name).expect(name)).collect();
        keys.iter().for_each(|&key| self.input(Input::Press(key)));
        keys.iter().rev().for_each(|&key| self.input(Input::Release(key)));
        self.run_for(crate::desk::FRAME);
    }
}
