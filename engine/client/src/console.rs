//! The drop-down console and the chat line.

mod font;
mod line;
pub(crate) mod notices;
mod paint;
mod recall;
mod scrollback;
mod wrap;

use glam::Vec2;
use harena_common::{Common, Log, Unfinished};
use harena_console::{Args, Rights, quote};
pub(crate) use line::Line;
pub(crate) use paint::Painter;

use self::recall::Recall;
use self::scrollback::{Rows, Scrollback, Spot};
use crate::Key;
use crate::settings::Settings;

/// Rows that a notch of the wheel scrolls.
const WHEEL_STEP: isize = 3;
/// What a press of Ctrl with plus or minus adds to `con_scale`.
const SCALE_STEP: f32 = 0.25;
/// Milliseconds that it takes to slide open.
const SLIDE_TIME: f32 = 120.0;

/// What the player has asked of the system's clipboard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clipboard {
    /// That it hold this text.
    Copy(String),
    /// That its text be given to [`Client::paste`](crate::Client::paste).
    Paste,
}

/// What else bears on a key.
#[derive(Clone, Copy)]
pub(crate) struct Chord {
    pub ctrl: bool,
    pub shift: bool,
}

pub(crate) struct Console {
    pub is_open: bool,
    /// Whether a command has been entered since it was opened.
    is_used: bool,
    /// How far it has slid open, from 0 to 1.
    shown: f32,
    line: Line,
    /// What is being looked for, which has the keys meanwhile.
    sought: Option<Line>,
    recall: Recall,
    scrollback: Scrollback,
    grid: Grid,
    pointer: Vec2,
}

/// Where the log's text was last drawn.
#[derive(Clone, Copy)]
struct Grid {
    /// The lower left corner of the lowest row.
    corner: Vec2,
    cell: Vec2,
    columns: usize,
    /// Those that are wholly in view.
    rows: usize,
}

impl Console {
    pub fn new(common: &Common) -> Self {
        Self {
            is_open: false,
            is_used: false,
            shown: 0.0,
            line: Line::default(),
            sought: None,
            recall: Recall::new(common),
            scrollback: Scrollback::default(),
            grid: Grid { corner: Vec2::ZERO, cell: Vec2::ONE, columns: 80, rows: 1 },
            pointer: Vec2::ZERO,
        }
    }

    pub fn toggle(&mut self) {
        (self.is_open, self.is_used) = (!self.is_open, false);
        (self.sought, self.scrollback) = Default::default();
    }

    /// Closes for a match that the player may have asked for here. One that a module starts leaves it open.
    pub fn make_way(&mut self) {
        self.is_open &= !self.is_used;
    }

    pub fn is_visible(&self) -> bool {
        self.is_open || self.shown > 0.0
    }

    /// Ends a search, and returns whether there was one.
    pub fn end_search(&mut self) -> bool {
        self.sought.take().is_some()
    }

    pub fn slide(&mut self, elapsed: i32) {
        let step = elapsed as f32 / SLIDE_TIME;
        self.shown = (self.shown + if self.is_open { step } else { -step }).clamp(0.0, 1.0);
    }

    pub fn type_text(&mut self, log: &Log, text: &str) {
        self.edit(log, |line| text.chars().for_each(|character| line.insert(character)));
    }

    /// Follows the pointer, which selects while it `is_dragged`.
    pub fn point(&mut self, log: &Log, pointer: Vec2, is_dragged: bool) {
        self.pointer = pointer;
        if let Some([from, _]) = self.scrollback.selection.filter(|_| is_dragged) {
            self.scrollback.selection = self.spot_at_pointer(log).map(|to| [from, to]);
        }
    }

    /// Takes a key. Returns what it asks of the clipboard.
    pub fn press(
        &mut self,
        common: &mut Common,
        settings: &Settings,
        key: Key,
        chord: Chord,
    ) -> Option<Clipboard> {
        let letter = u8::try_from(key.0).ok().filter(|_| chord.ctrl);
        let (page, log) = (self.grid.rows.saturating_sub(1).max(1) as isize, &common.log);
        let is_searching = self.sought.is_some();
        match (key, letter) {
            (_, Some(b'c')) if !self.scrollback.selected().is_empty() => {
                let text = self.scrollback.selected_text(log);
                self.scrollback.selection.take_if(|_| !is_searching);
                return Some(Clipboard::Copy(text));
            }
            (_, Some(b'c' | b'x')) => {
                return Some(self.line.take()).filter(|it| !it.is_empty()).map(Clipboard::Copy);
            }
            (Key::MOUSE_MIDDLE, _) => return Some(Clipboard::Paste),
            (Key::MOUSE_LEFT, _) => {
                self.scrollback.selection = self.spot_at_pointer(log).map(|spot| [spot; 2])
            }
            (Key::WHEEL_UP, _) | (_, Some(b'=' | b'+')) if chord.ctrl => zoom(common, settings, SCALE_STEP),
            (Key::WHEEL_DOWN, _) | (_, Some(b'-')) if chord.ctrl => zoom(common, settings, -SCALE_STEP),
            (Key::WHEEL_UP, _) => self.scroll(log, WHEEL_STEP),
            (Key::WHEEL_DOWN, _) => self.scroll(log, -WHEEL_STEP),
            (Key::PAGE_UP, _) => self.scroll(log, page),
            (Key::PAGE_DOWN, _) => self.scroll(log, -page),
            (Key::HOME, _) if chord.ctrl => self.scroll(log, isize::MAX),
            (Key::END, _) if chord.ctrl => self.scrollback.bottom = None,
            (_, Some(b'l')) => common.log.clear(),
            (Key::ENTER | Key::KEYPAD_ENTER | Key::UP | Key::DOWN, _) | (_, Some(b'f')) if is_searching => {
                self.find(log, key != Key::DOWN && !chord.shift);
            }
            (_, Some(b'f')) => self.sought = Some(Line::default()),
            (Key::ENTER | Key::KEYPAD_ENTER, _) => self.enter(common, settings),
            (Key::TAB, _) if !is_searching => self.complete(common),
            (Key::UP, _) | (_, Some(b'p')) => self.recall.step(&mut self.line, 1),
            (Key::DOWN, _) | (_, Some(b'n')) => self.recall.step(&mut self.line, -1),
            _ => self.edit(log, |line| line.press(key, chord.ctrl)),
        }
        None
    }

    /// Changes the line that has the keys. A search starts again whenever its word changes.
    fn edit(&mut self, log: &Log, change: impl FnOnce(&mut Line)) {
        let Some(sought) = &mut self.sought else { return change(&mut self.line) };
        let before = sought.text();
        change(sought);
        if sought.text() != before {
            self.scrollback.selection = None;
            self.find(log, true);
        }
    }

    fn rows<'a>(&self, log: &'a Log) -> Rows<'a> {
        Rows { log, columns: self.grid.columns }
    }

    fn scroll(&mut self, log: &Log, count: isize) {
        self.scrollback.scroll(self.rows(log), count, self.grid.rows);
    }

    fn find(&mut self, log: &Log, is_backwards: bool) {
        let word = self.sought.as_ref().map(Line::text).unwrap_or_default();
        self.scrollback.find(self.rows(log), &word, is_backwards, self.grid.rows);
    }

    fn spot_at_pointer(&self, log: &Log) -> Option<Spot> {
        let cells = (self.pointer - self.grid.corner) / self.grid.cell;
        let above = (-cells.y as usize).min(self.grid.rows);
        let rows = self.rows(log);
        let (line, start) = rows.up_from(self.scrollback.bottom).take(above + 1).last()?;
        Some((line, start + (cells.x.round() as usize).min(rows.span((line, start)).len())))
    }

    fn enter(&mut self, common: &mut Common, settings: &Settings) {
        let text = self.line.take();
        let command = text.trim_start().trim_start_matches(['/', '\\']);
        let is_chat =
            common.cvars[settings.controls.auto_chat].bool() && command == text && is_talk(common, command);
        common.queue(
            &if is_chat { format!("cmd say {}", quote(command)) } else { command.to_owned() },
            Rights::Operator,
        );
        self.recall.add(common, &text);
        (self.scrollback, self.is_used) = (Scrollback::default(), true);
    }

    /// Extends the word before the cursor as far as is certain, and lists the choices.
    fn complete(&mut self, common: &mut Common) {
        let line = self.line.before_cursor();
        let typed = being_bound(&line).unwrap_or(&line);
        let unfinished = Unfinished::new(typed);
        let names = match unfinished.is_argument_of(&["bind", "unbind"]) {
            true => unfinished.among(Key::names().collect()),
            false => unfinished.candidates(common),
        };
        let word = match &names[..] {
            _ if typed.is_empty() => return,
            [] => return,
            [only] => format!("{only} "),
            [first, .., last] => {
                let table = in_columns(&names, self.grid.columns);
                common.print(&format!("]{}\n{table}", &typed[unfinished.start..]));
                self.scrollback.bottom = None;
                let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
                shared.map(|(character, _)| character).collect()
            }
        };
        self.line.replace_back(typed[unfinished.start..].chars().count(), &word);
    }
}

/// What follows the key, if `line` ends in a `bind` that has got so far.
fn being_bound(line: &str) -> Option<&str> {
    let command = line.rsplit(';').next()?.trim_start_matches([' ', '/', '\\']);
    let (name, rest) = command.split_once(' ')?;
    let (_key, text) = rest.trim_start().split_once(' ')?;
    name.eq_ignore_ascii_case("bind").then(|| text.trim_start_matches([' ', '"']))
}

fn zoom(common: &mut Common, settings: &Settings, step: f32) {
    let scale = common.cvars[settings.controls.console_scale].float() + step;
    common.cvars.set("con_scale", &scale.to_string(), Rights::Operator).ok();
}

/// Whether a line is neither a command nor a slip for one, which might give a password away.
fn is_talk(common: &Common, line: &str) -> bool {
    let args = Args::parse(line);
    let name = args.name();
    let is_known = common.commands.get(name).is_some() || common.cvars.get(name, Rights::Operator).is_some();
    !name.is_empty() && !is_known && (name.len() < 6 || common.nearest_name(name, Rights::Operator).is_none())
}

fn in_columns(names: &[String], room: usize) -> String {
    let width = names.iter().map(String::len).max().unwrap_or(0) + 2;
    let rows = names.chunks((room.saturating_sub(2) / width).max(1));
    let row =
        |names: &[String]| names.iter().fold("  ".to_owned(), |row, name| format!("{row}{name:width$}"));
    rows.map(|names| format!("{}\n", row(names).trim_end())).collect()
}
