//! Who gets the player's input: the console, then a menu, then the chat line, then the match.

use harena_common::Common;
use harena_console::{Rights, quote};
use harena_vm::host::Phase;
use harena_vm::{Coverage, Lendable, Menu, UiCall};

use crate::client::Shared;
use crate::{Client, Input, Key};

enum Focus {
    Console,
    Menu,
    Chat,
    Match,
}

impl Client {
    /// Takes something that the player did.
    pub fn input(&mut self, common: &mut Lendable<Common>, input: Input) {
        match (input, self.focus()) {
            (Input::Press(key), _) => self.press(common, key),
            (Input::Release(key), focus) => {
                self.keys_down.remove(&key);
                self.binds.release(common, key);
                if let Focus::Menu = focus {
                    self.tell_ui(common, UiCall::Key(key.0, false));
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
            (Input::Pointer(position), _) => self.pointer = Some(position),
            (Input::FocusLost, _) => {
                self.keys_down.clear();
                self.binds.release_all(common);
            }
            (Input::Character(_) | Input::Motion(_), _) => {}
        }
    }

    pub(crate) fn toggle_console(&mut self, common: &mut Common) {
        self.console.is_open = !self.console.is_open;
        self.binds.release_all(common);
    }

    pub(crate) fn toggle_menu(&mut self, common: &mut Shared) {
        match self.phase() {
            Phase::Playing if self.modules.coverage == Coverage::Hidden => {
                self.binds.release_all(common);
                self.tell_ui(common, UiCall::Open(Menu::InGame));
            }
            Phase::Playing => self.tell_ui(common, UiCall::Open(Menu::Closed)),
            Phase::Connecting | Phase::Loading => self.leave(common, None),
            Phase::Disconnected => {}
        }
    }

    fn focus(&self) -> Focus {
        if self.console.is_open {
            Focus::Console
        } else if self.modules.coverage != Coverage::Hidden {
            Focus::Menu
        } else if self.chat.is_some() {
            Focus::Chat
        } else {
            Focus::Match
        }
    }

    fn press(&mut self, common: &mut Shared, key: Key) {
        let repeated = !self.keys_down.insert(key);
        let [alt, ctrl, shift] = [Key::ALT, Key::CTRL, Key::SHIFT].map(|key| self.keys_down.contains(&key));
        match (key, self.focus()) {
            (Key::CONSOLE | Key::ESCAPE, _) if repeated => {}
            (Key::CONSOLE, _) | (Key::ESCAPE, Focus::Console) => self.toggle_console(common),
            (Key::ESCAPE, _) if shift => self.toggle_console(common),
            (Key::ENTER, _) if alt && !repeated => common.queue("toggle r_fullscreen", Rights::Operator),
            (_, Focus::Console) => self.console.press(common, key, ctrl),
            (_, Focus::Menu) => {
                // A click must land where the pointer is now, not where the last frame had it.
                if let Some(position) = self.pointer.take() {
                    self.tell_ui(common, UiCall::Pointer(position));
                }
                self.tell_ui(common, UiCall::Key(key.0, true));
            }
            (_, Focus::Chat) => self.press_in_chat(common, key, ctrl),
            (Key::ESCAPE, Focus::Match) => self.toggle_menu(common),
            (_, Focus::Match) if !repeated => self.binds.press(common, key),
            (_, Focus::Match) => {}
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

    fn tell_ui(&mut self, common: &mut Shared, call: UiCall<'_>) {
        self.modules.call_ui(common, &mut self.stage, call);
        self.check_modules(common);
    }
}
