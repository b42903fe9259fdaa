//! Who gets the player's input: the console, then the prompt, then a menu, then cgame, the chat line, the match.

use glam::IVec2;
use harena_common::Common;
use harena_console::{Rights, quote};
use harena_vm::host::{KeyHost, Phase};
use harena_vm::{CgameCall, Coverage, Lendable, Menu, UiCall};

use crate::client::Shared;
use crate::{Client, Input, Key};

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
        if self.cinematic_takes(common, input) {
            return;
        }
        match (input, self.focus()) {
            (_, Focus::Prompt) => self.input_to_prompt(common, input),
            (Input::Press(key), _) => self.press(common, key),
            (Input::Release(key), focus) => {
                self.stage.keyboard.down.remove(&key);
                self.stage.keyboard.binds.release(common, key);
                match focus {
                    Focus::Menu => self.tell_ui(common, UiCall::Key(key.0, false)),
                    Focus::Cgame => self.tell_cgame(common, CgameCall::Key(key.0, false)),
                    _ => {}
                }
            }
            (Input::Character(character), Focus::Console) => self.console.type_character(character),
            (Input::Character(character), Focus::Menu) if !character.is_control() => {
                self.tell_ui(common, UiCall::Character(harena_formats::text::byte(character).into()));
            }
            (Input::Character(character), Focus::Chat) => {
                self.chat.iter_mut().for_each(|(_, line)| line.insert(character))
            }
            (Input::Motion(counts), Focus::Chat | Focus::Match) => self.buttons.motion += counts,
            (Input::Motion(counts), Focus::Menu | Focus::Cgame) => self.motion += counts,
            (Input::Pointer(position), _) => self.pointer = Some(position),
            (Input::FocusLost, _) => {
                self.stage.keyboard.down.clear();
                self.stage.keyboard.binds.release_all(common);
            }
            (Input::Character(_) | Input::Motion(_), _) => {}
        }
    }

    pub(crate) fn toggle_console(&mut self, common: &mut Common) {
        self.console.toggle();
        self.show_modules_who_types();
        self.stage.keyboard.binds.release_all(common);
    }

    pub(crate) fn toggle_menu(&mut self, common: &mut Shared) {
        match self.phase() {
            Phase::Playing if self.stage.plays_demo() => self.leave(common, None),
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

    fn press(&mut self, common: &mut Shared, key: Key) {
        let repeated = !self.stage.keyboard.down.insert(key);
        let [alt, ctrl, shift] =
            [Key::ALT, Key::CTRL, Key::SHIFT].map(|key| self.stage.keyboard.down.contains(&key));
        match (key, self.focus()) {
            (Key::CONSOLE | Key::ESCAPE, _) if repeated => {}
            (Key::CONSOLE, _) | (Key::ESCAPE, Focus::Console) => self.toggle_console(common),
            (Key::ESCAPE, _) if shift => self.toggle_console(common),
            (Key::ENTER, _) if alt && !repeated => common.queue("toggle r_fullscreen", Rights::Operator),
            (_, Focus::Console) => self.console.press(common, key, ctrl),
            (_, Focus::Menu) => {
                // A click must land where the pointer is now, not where the last frame had it.
                self.deliver_pointer(common);
                self.tell_ui(common, UiCall::Key(key.0, true));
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
            (Key::ESCAPE, Focus::Match) => self.toggle_menu(common),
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
