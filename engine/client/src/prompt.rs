//! The engine's own question to the player, about something that a menu has asked for.
//!
//! No module can answer it, draw over it, or learn of the keys that are pressed while it shows.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::Vec2;
use harena_common::Common;
use harena_scene::Rect;

use crate::{Client, Input, Key};

/// Keys count only after the prompt has been on the screen this long, since they were meant for the menu.
const GRACE: Duration = Duration::from_millis(500);
/// A frame counts as no longer than this, or one slow frame would use up the grace unseen.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

pub(crate) struct Prompt {
    pub question: String,
    /// Where each answer is drawn. Nobody can agree to what they cannot read, so there may be no yes.
    pub answers: Vec<(bool, Rect)>,
    /// Known only once it has moved, since the menu could have lured it to where the yes appears.
    pub pointer: Option<Vec2>,
    /// The answer on which the mouse button went down.
    aimed: Option<bool>,
    shown_for: Duration,
    /// Keys that went down too early. They repeat, but answer nothing until they have come up.
    early: BTreeSet<Key>,
    /// The key that answers when it comes up. By then all that it types has been swallowed.
    chosen: Option<Key>,
}

impl Prompt {
    pub fn takes_keys(&self) -> bool {
        self.shown_for >= GRACE
    }

    fn pointed_at(&self) -> Option<bool> {
        let pointer = self.pointer?;
        self.answers.iter().find(|(_, place)| is_within(*place, pointer)).map(|(yes, _)| *yes)
    }

    /// The answer, if `input` gives one.
    fn take(&mut self, input: Input) -> Option<bool> {
        let fits = self.answers.iter().any(|(yes, _)| *yes);
        match input {
            Input::Pointer(position) => self.pointer = Some(position),
            Input::Press(key) if !self.takes_keys() => _ = self.early.insert(key),
            Input::Press(key) if !self.early.contains(&key) => {
                (self.chosen, self.aimed) = (Some(key), self.pointed_at())
            }
            Input::Release(key) if self.early.remove(&key) || self.chosen != Some(key) => {}
            Input::Release(Key::MOUSE_LEFT) if self.aimed == self.pointed_at() => return self.aimed,
            Input::Release(key) if [Key(b'y'.into()), Key::PAD_Y].contains(&key) && fits => {
                return Some(true);
            }
            Input::Release(key) if [Key(b'n'.into()), Key::ESCAPE, Key::PAD_B].contains(&key) => {
                return Some(false);
            }
            Input::FocusLost => (self.shown_for, self.early, self.chosen) = Default::default(),
            _ => {}
        }
        None
    }
}

pub(crate) fn is_within(place: Rect, point: Vec2) -> bool {
    point.cmpge(place.position).all() && point.cmplt(place.position + place.size).all()
}

impl Client {
    /// The question that the player is being asked, if any.
    pub fn question(&self) -> Option<&str> {
        self.prompt.as_ref().map(|prompt| &*prompt.question)
    }

    /// Shows the request that waits, unless the console is open, which no menu may keep the player from.
    pub(crate) fn follow_request(&mut self, common: &mut Common) {
        let question =
            common.request().filter(|_| !self.console.is_open).map(|request| request.question.clone());
        match (&mut self.prompt, question) {
            (_, None) => self.prompt = None,
            (Some(prompt), Some(question)) if prompt.question == question => {
                prompt.shown_for += self.stage.last_frame.min(LONGEST_FRAME);
            }
            (old, Some(question)) => {
                let mut early = std::mem::take(&mut self.stage.keyboard.down);
                early.extend(old.take().into_iter().flat_map(|old| old.early.into_iter().chain(old.chosen)));
                self.stage.keyboard.binds.release_all(common);
                self.prompt = Some(Prompt {
                    question,
                    answers: Vec::new(),
                    pointer: None,
                    aimed: None,
                    shown_for: Duration::ZERO,
                    early,
                    chosen: None,
                });
            }
        }
    }

    pub(crate) fn input_to_prompt(&mut self, common: &mut Common, input: Input) {
        let down = &mut self.stage.keyboard.down;
        match input {
            Input::Press(Key::SHIFT) => _ = down.insert(Key::SHIFT),
            Input::Release(Key::SHIFT) | Input::FocusLost => _ = down.remove(&Key::SHIFT),
            _ => {}
        }
        if let Input::Press(key) = input
            && (key == Key::CONSOLE || key == Key::ESCAPE && down.contains(&Key::SHIFT))
        {
            down.insert(key);
            self.prompt = None;
            self.toggle_console(common);
        } else if let Some(yes) = self.prompt.as_mut().and_then(|prompt| prompt.take(input))
            && let Some(prompt) = self.prompt.take()
            && common.request().is_some_and(|request| request.question == prompt.question)
        {
            common.answer_request(yes);
        }
    }
}
