//! Binding keys and the buttons of a gamepad.

use harena_sdk::graphics::Rect;
use harena_sdk::text::quote;
use harena_sdk::ui::Key;
use harena_sdk::{files, keys};

use crate::Transition;
use crate::options::Binding;
use crate::pages::{Dialog, run};
use crate::toolkit::{Align, Cue, FIRST_PAD_KEY, Frame, Input, Layout, PAD_START, Scroller, theme};

/// The columns: two for the keyboard and the mouse, and one for a gamepad.
const SLOTS: [(&str, f32); 3] = [("Key", 112.0), ("Or", 112.0), ("Gamepad", 142.0)];
const PAD_SLOT: usize = 2;
/// The names of keys that say little as `bind` has them, in lower case and without `pad0_`.
#[rustfmt::skip]
const NAMES: &[(&str, &str)] = &[
    ("mouse1", "Left mouse"), ("mouse2", "Right mouse"), ("mouse3", "Middle mouse"), ("mwheelup", "Wheel up"),
    ("mwheeldown", "Wheel down"), ("uparrow", "Up"), ("downarrow", "Down"), ("leftarrow", "Left"), ("rightarrow", "Right"),
    ("pgup", "Page up"), ("pgdn", "Page down"), ("semicolon", ";"), ("lefttrigger", "Left trigger"),
    ("righttrigger", "Right trigger"), ("leftshoulder", "Left shoulder"), ("rightshoulder", "Right shoulder"),
];

enum Line {
    Heading(&'static str),
    Action(Binding),
}

pub struct Keys {
    lines: Vec<Line>,
    scroller: Scroller,
    /// The line and the slot that wait for a key.
    waiting: Option<(usize, usize)>,
}

impl Keys {
    pub fn new(bindings: &[Binding]) -> Self {
        let groups = bindings.chunk_by(|a, b| a.group == b.group);
        let lines = groups.flat_map(|group| {
            [Line::Heading(group[0].group)].into_iter().chain(group.iter().copied().map(Line::Action))
        });
        Self { lines: lines.collect(), scroller: Scroller::default(), waiting: None }
    }

    pub fn show(&mut self, frame: &mut Frame, body: Rect, mut side: Rect) -> Option<Transition> {
        let mut question = None;
        let before = self.waiting;
        if let Some((line, slot)) = before
            && let Line::Action(binding) = self.lines[line]
            && let Some(key) = frame.capture_key()
        {
            self.waiting = None;
            if ![Key::ESCAPE, PAD_START].contains(&key) {
                frame.sound(Cue::Accept);
                question = self.assign(binding, slot, key);
            }
        }
        self.scroller.show(frame, body, (self.lines.len(), theme::ROW), |frame, mut place, line| match self
            .lines[line]
        {
            Line::Heading(title) => {
                for (name, width) in SLOTS.into_iter().rev() {
                    frame.canvas.text(place.last_cell(width), name, theme::NOTE.aligned(Align::Center));
                }
                frame.heading(place, title);
            }
            Line::Action(binding) => {
                let waiting = self.waiting.filter(|waiting| waiting.0 == line).map(|waiting| waiting.1);
                self.waiting =
                    show_action(frame, place, binding, waiting).map(|slot| (line, slot)).or(self.waiting);
            }
        });
        if before.is_none() && self.waiting.is_some() {
            frame.capture_key();
        }

        let is_reset = frame.small_button(side.last_row(theme::ROW), "Restore defaults");
        let (title, help) = match self.waiting {
            Some((_, PAD_SLOT)) => ("Press a button", "Or move a stick. Start or Escape leaves it as it is."),
            Some(_) => ("Press a key", "Or a mouse button, or turn the wheel. Escape leaves it as it is."),
            None => (
                "Keys",
                "Choose a box, then press what you want there. If that does something else already, you are asked first.",
            ),
        };
        let mut room = frame.panel(side);
        frame.canvas.paragraph(&mut room, title, theme::STRONG);
        frame.canvas.paragraph(&mut room, help, theme::NOTE);
        if is_reset {
            return Some(Transition::to(
                Dialog::confirm("Restore defaults", "Give every key its default?", "Restore", restore)
                    .grave(),
            ));
        }

        question.map(Transition::to)
    }

    /// Puts `key` in a slot. If it is in use, it returns the question to ask first.
    fn assign(&self, binding: Binding, slot: usize, key: Key) -> Option<Dialog> {
        let bound = slots(binding);
        // A key of the other device goes to that one's column.
        let slot = match (key.0 >= FIRST_PAD_KEY, slot) {
            (true, _) => PAD_SLOT,
            (false, PAD_SLOT) => usize::from(bound[0].is_some()),
            (false, slot) => slot,
        };
        let freed = bound[slot].filter(|old| *old != key).map(unbind).unwrap_or_default();
        let commands = format!("{freed}\nbind {} {}", quote(&keys::name(key)), quote(binding.command));
        let present = keys::binding(key);
        if present.is_empty() || present.eq_ignore_ascii_case(binding.command) {
            run(&commands);
            return None;
        }
        let known = self.lines.iter().find_map(|line| match line {
            Line::Action(other) if other.command.eq_ignore_ascii_case(&present) => Some(other.label),
            _ => None,
        });
        let (key, present) = (name(key), known.unwrap_or(&present));
        let message = format!("{key} is already used for {present}. Use it for {} instead?", binding.label);
        Some(Dialog::confirm("That is taken", &message, "Replace", move || run(&commands)))
    }
}

/// The game's own file has settings too, which stay as they are.
fn restore() {
    let defaults = files::read_text("default.cfg").unwrap_or_default();
    let is_bind = |line: &&str| {
        line.split_whitespace()
            .next()
            .is_some_and(|word| ["bind", "unbindall"].contains(&&*word.to_ascii_lowercase()))
    };
    run(&defaults.lines().filter(is_bind).collect::<Vec<_>>().join("\n"));
}

/// Returns the slot that the player chose.
fn show_action(frame: &mut Frame, mut rect: Rect, binding: Binding, waiting: Option<usize>) -> Option<usize> {
    let bound = slots(binding);
    let mut cells = SLOTS.map(|_| rect);
    for (cell, (_, width)) in cells.iter_mut().zip(SLOTS).rev() {
        *cell = rect.last_cell(width);
    }
    frame.canvas.fill(rect, theme::PANEL);
    frame.canvas.text(rect.inset(theme::PADDING, 0.0), binding.label, theme::BODY);
    let mut chosen = None;
    for (slot, (cell, key)) in cells.into_iter().zip(bound).enumerate() {
        let look = frame.claim(cell);
        frame.canvas.fill(cell, if look.focused || look.hovered { theme::RAISED } else { theme::PANEL });
        if look.focused {
            frame.canvas.outline(cell.inset(2.0, 2.0), 2.0, theme::ACCENT);
        }
        let (text, color) = match key {
            _ if waiting == Some(slot) => ("Press one".to_owned(), theme::ACCENT),
            Some(key) => (name(key), theme::TEXT),
            None if slot == 0 => ("Not bound".to_owned(), theme::MUTED),
            None => ("-".to_owned(), theme::LINE),
        };
        frame.canvas.text(cell.inset(4.0, 0.0), &text, theme::NOTE.colored(color).aligned(Align::Center));
        if frame.activated(look) {
            chosen = Some(slot);
        } else if let Some(key) =
            key.filter(|_| look.focused && (frame.take(Input::Remove) || frame.take(Input::Erase)))
        {
            run(&unbind(key));
        }
    }
    chosen
}

fn slots(binding: Binding) -> [Option<Key>; 3] {
    let (pad, mut rest): (Vec<_>, Vec<_>) =
        keys::bound_to(binding.command).into_iter().partition(|key| key.0 >= FIRST_PAD_KEY);
    // The defaults give some actions three keys, of which the mouse's is the one that is used.
    rest.sort_by_key(|key| !(Key::MOUSE_LEFT..=Key::WHEEL_UP).contains(key));
    [rest.first(), rest.get(1), pad.first()].map(|key| key.copied())
}

fn unbind(key: Key) -> String {
    format!("unbind {}", quote(&keys::name(key)))
}

fn name(key: Key) -> String {
    let name = keys::name(key).to_ascii_lowercase();
    let name = name.trim_start_matches("pad0_");
    if let Some((_, better)) = NAMES.iter().find(|known| known.0 == name) {
        return (*better).to_owned();
    }
    let mut name = name.replace("stick_", " stick ").replace("dpad_", "d-pad ").replace("kp_", "keypad ");
    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    name
}
