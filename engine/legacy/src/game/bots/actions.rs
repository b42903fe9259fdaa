//! A bot's controls. Each trap takes the client first.

use harena_botlib::moves::{Actions, Input};

use super::layout::RawInput;
use super::{Game, Tried};
use crate::trap::Trap;

impl Trap<'_, Game> {
    pub(super) fn press(&mut self, actions: Actions) -> Tried {
        self.controls().map(|input| input.press(actions))
    }

    /// Mods add bits of their own, and read them back.
    pub(super) fn press_any(&mut self) -> Tried {
        self.press(Actions::from_bits_retain(self.word(1).cast_unsigned()))
    }

    pub(super) fn jump(&mut self, how: fn(&mut Input)) -> Tried {
        self.controls().map(how)
    }

    pub(super) fn select_weapon(&mut self) -> Tried {
        self.controls()?.weapon = self.word(1);
        Ok(())
    }

    pub(super) fn go(&mut self) -> Tried {
        let (direction, speed) = (self.vector(1)?, self.float(2));
        self.controls().map(|input| input.go(direction, speed))
    }

    pub(super) fn look(&mut self) -> Tried {
        self.controls()?.view = self.vector(1)?;
        Ok(())
    }

    /// The seconds that the input is for, and where it goes.
    pub(super) fn bot_input(&mut self) -> Tried {
        let Input { direction, speed, view, actions, weapon } = *self.controls()?;
        let raw = RawInput { think: self.float(1), direction, speed, view, actions: actions.bits(), weapon };
        Ok(self.memory.write(self.word(2), &raw)?)
    }

    pub(super) fn reset_input(&mut self) -> Tried {
        self.controls().map(Input::reset)
    }

    fn controls(&mut self) -> Tried<&mut Input> {
        let client = self.word(0);
        Ok(self.library().input(client)?)
    }
}
