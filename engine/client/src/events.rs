//! Who gets the player's input: the console, then the prompt, then a menu, then cgame, the chat line, the match.

use glam::{IVec2, Vec2};
use harena_common::Common;
use harena_console::{Rights, quote};
use harena_vm::host::{KeyHost, Phase};
use harena_vm::{CgameCall, Coverage, Lendable, Menu, UiCall};

use crate::client::Shared;
use crate::console::Chord;
use crate::input::pad::{self, Pad};
use crate::{Client, Clipboard, Input, Key, Stick};

/// How many characters one paste may type.
const MAX_PASTE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    Console,
    Prompt,
    Menu,
    Cgame,
    Chat,
    Match,
}

impl Client {
    /// Takes something that the player did.
    pub fn input(&mut self, common: &mut Lendable<Common>, input: Input) {
        let is_pads =
            matches!(input, Input::Tilt(..)) || matches!(input, Input::Press(key) if Key::PAD.contains(&key));
        if is_pads && !common.cvars[self.settings.controls.use_pad].bool() {
            // It may be the very stick that has turned the gamepad off, and must not stay held.
            if let Input::Tilt(stick, _) = input {
                self.tilt(common, stick, Vec2::ZERO);
            }
            return;
        } else if is_pads {
            self.stage.keyboard.binds.lay_out_pad(common);
        }
        if self.cinematic_takes(common, input) {
            return;
        }
        match (input, self.focus()) {
            (Input::Tilt(stick, position), _) => self.tilt(common, stick, position),
            (_, Focus::Prompt) => self.input_to_prompt(common, input),
            (Input::Press(key), _) => self.press(common, key),
            (Input::Release(key), focus) => {
                self.stage.keyboard.down.remove(&key);
                self.stage.keyboard.binds.release(common, key);
                match focus {
                    Focus::Menu => self.tell_ui(common, UiCall::Key(self.for_menu(key).0, false)),
                    Focus::Cgame => self.tell_cgame(common, CgameCall::Key(key.0, false)),
                    _ => {}
                }
            }
            (Input::Character(character), Focus::Console) => {
                self.console.type_text(&common.log, &character.to_string())
            }
            (Input::Character(character), Focus::Menu) if !character.is_control() => {
                self.tell_ui(common, UiCall::Character(harena_formats::text::byte(character).into()));
            }
            (Input::Character(character), Focus::Chat) => {
                self.chat.iter_mut().for_each(|(_, line)| line.insert(character))
            }
            (Input::Motion(counts), Focus::Chat | Focus::Match) => self.buttons.mouse.counts += counts,
            (Input::Motion(counts), Focus::Menu | Focus::Cgame) => self.motion += counts,
            (Input::Pointer(position), focus) => {
                let is_dragged =
                    focus == Focus::Console && self.stage.keyboard.down.contains(&Key::MOUSE_LEFT);
                self.console.point(&common.log, position, is_dragged);
                self.pointer = Some(position);
            }
            (Input::FocusLost, _) => {
                self.buttons.pad = Pad::default();
                for key in self.stage.keyboard.down.clone() {
                    self.input(common, Input::Release(key));
                }
                self.stage.keyboard.binds.release_all(common);
            }
            (Input::Character(_) | Input::Motion(_), _) => {}
        }
    }

    /// What the player has asked of the clipboard since this was last called. No module can ask.
    pub fn poll_clipboard(&mut self) -> Option<Clipboard> {
        self.clipboard.take()
    }

    /// Types the clipboard's text. It stays one line, so nothing in it is entered.
    pub fn paste(&mut self, common: &mut Lendable<Common>, text: &str) {
        let spaced = text.trim().chars().map(|it| if it.is_whitespace() { ' ' } else { it });
        let typed: String = spaced.take(MAX_PASTE).collect();
        match self.focus() {
            Focus::Console => self.console.type_text(&common.log, &typed),
            _ => typed.chars().for_each(|character| self.input(common, Input::Character(character))),
        }
    }

    /// Repeats the gamepad's key that is held in a menu, as the system does for a keyboard.
    pub(crate) fn repeat_pad(&mut self, common: &mut Shared) {
        let (in_menu, elapsed) = (self.focus() == Focus::Menu, self.stage.last_frame.as_millis() as i32);
        if let Some(key) =
            self.buttons.pad.repeat(elapsed, |key| in_menu && self.stage.keyboard.down.contains(&key))
        {
            self.press(common, key);
        }
    }

    pub(crate) fn toggle_console(&mut self, common: &mut Common) {
        self.console.toggle();
        self.show_modules_who_types();
        self.stage.keyboard.binds.release_all(common);
    }

    pub(crate) fn toggle_menu(&mut self, common: &mut Shared) {
        match self.phase() {
            // An old ui has no menu for a demo.
            Phase::Playing
                if self.stage.plays_demo()
                    && (self.modules.has_legacy_ui() || self.modules.has_no_menu()) =>
            {
                self.leave(common, None);
            }
            Phase::Playing if self.modules.coverage == Coverage::Hidden => {
                self.stage.keyboard.binds.release_all(common);
                self.tell_ui(common, UiCall::Open(Menu::InGame));
            }
            Phase::Playing => self.tell_ui(common, UiCall::Open(Menu::Closed)),
            Phase::Connecting | Phase::Loading => self.leave(common, None),
            Phase::Disconnected => {}
        }
    }

    pub(crate) fn show_modules_who_types(&mut self) {
        let catchers = &mut self.stage.keyboard.catchers;
        (catchers.console, catchers.chat) = (self.console.is_open, self.chat.is_some());
    }

    /// Tells the module that has the input what the mouse has done since it was last told.
    pub(crate) fn deliver_pointer(&mut self, common: &mut Shared) {
        let counts = self.motion.as_ivec2();
        self.motion = self.motion.fract();
        match self.focus() {
            _ if counts == IVec2::ZERO => {}
            Focus::Menu => self.tell_ui(common, UiCall::Motion(counts)),
            Focus::Cgame => self.tell_cgame(common, CgameCall::Motion(counts)),
            _ => {}
        }
        if let Some(position) = self.pointer.take_if(|_| self.modules.coverage != Coverage::Hidden) {
            self.tell_ui(common, UiCall::Pointer(position));
        }
    }

    pub(crate) fn focus(&self) -> Focus {
        if self.console.is_open {
            Focus::Console
        } else if self.prompt.is_some() {
            Focus::Prompt
        } else if self.modules.coverage != Coverage::Hidden {
            Focus::Menu
        } else if self.stage.keyboard.catchers.cgame {
            Focus::Cgame
        } else if self.chat.is_some() {
            Focus::Chat
        } else {
            Focus::Match
        }
    }

    fn tilt(&mut self, common: &mut Shared, stick: Stick, position: Vec2) {
        let (dead_zone, in_match) =
            (common.cvars[self.settings.controls.dead_zone].float(), self.focus() == Focus::Match);
        for (key, is_down) in self.buttons.pad.tilt(stick, position, dead_zone, in_match) {
            self.input(common, if is_down { Input::Press(key) } else { Input::Release(key) });
        }
    }

    fn for_menu(&self, key: Key) -> Key {
        if self.modules.has_legacy_ui() { pad::on_keyboard(key) } else { key }
    }

    fn press(&mut self, common: &mut Shared, key: Key) {
        let repeated = !self.stage.keyboard.down.insert(key);
        let [alt, ctrl, shift] =
            [Key::ALT, Key::CTRL, Key::SHIFT].map(|key| self.stage.keyboard.down.contains(&key));
        let is_paste = key == Key(b'v'.into()) && ctrl && !alt || key == Key::INSERT && shift;
        match (key, self.focus()) {
            (Key::CONSOLE | Key::ESCAPE, _) if repeated => {}
            (Key::ESCAPE, Focus::Console) if !shift && self.console.end_search() => {}
            (Key::CONSOLE, _) | (Key::ESCAPE, Focus::Console) => self.toggle_console(common),
            (Key::ESCAPE, _) if shift => self.toggle_console(common),
            (Key::ENTER, _) if alt && repeated => {}
            (Key::ENTER, _) if alt => common.queue("toggle r_fullscreen", Rights::Operator),
            (_, Focus::Console | Focus::Menu | Focus::Chat) if is_paste => {
                self.clipboard = Some(Clipboard::Paste)
            }
            (_, Focus::Console) => {
                // On Windows, AltGr is Ctrl with Alt.
                let asked =
                    self.console.press(common, &self.settings, key, Chord { ctrl: ctrl && !alt, shift });
                self.clipboard = asked.or(self.clipboard.take());
            }
            (_, Focus::Menu) => {
                if !repeated {
                    self.buttons.pad.hold(key);
                }
                // A click must land where the pointer is now, not where the last frame had it.
                self.deliver_pointer(common);
                self.tell_ui(common, UiCall::Key(self.for_menu(key).0, true));
            }
            (Key::ESCAPE, Focus::Cgame) => {
                self.stage.catch_input(common, false, false);
                self.tell_cgame(common, CgameCall::Release);
            }
            (_, Focus::Cgame) => {
                self.deliver_pointer(common);
                self.tell_cgame(common, CgameCall::Key(key.0, true));
            }
            (_, Focus::Chat) => self.press_in_chat(common, key, ctrl),
            (Key::ESCAPE | Key::PAD_START, Focus::Match) => self.toggle_menu(common),
            (_, Focus::Match) if !repeated => self.stage.keyboard.binds.press(common, key),
            (_, Focus::Match | Focus::Prompt) => {}
        }
    }

    fn press_in_chat(&mut self, common: &mut Shared, key: Key, ctrl: bool) {
        let Some((command, mut line)) = self.chat.take() else { return };
        match (key, &mut self.stage.connection) {
            (Key::ENTER | Key::KEYPAD_ENTER, Some(connection)) if !line.characters.is_empty() => {
                connection.send_command(common, &format!("{command} {}", quote(&line.take())));
            }
            (Key::ENTER | Key::KEYPAD_ENTER | Key::ESCAPE, _) => {}
            _ => {
                line.press(key, ctrl);
                self.chat = Some((command, line));
            }
        }
    }

    fn tell_cgame(&mut self, common: &mut Shared, call: CgameCall<'_>) {
        self.modules.call_cgame(common, &mut self.stage, call);
        self.check_modules(common);
    }

    fn tell_ui(&mut self, common: &mut Shared, call: UiCall<'_>) {
        self.modules.call_ui(common, &mut self.stage, call);
        self.check_modules(common);
    }
}
