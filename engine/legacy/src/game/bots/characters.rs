//! Characters. A trait is asked for by the character's handle and its own index.

use std::fmt::Display;

use harena_botfiles::Character;
use harena_botlib::Slip;

use super::{Game, Tried};
use crate::trap::Trap;

impl Trap<'_, Game> {
    /// A file and a skill. Answers with a handle, or 0.
    pub(super) fn load_character(&mut self) -> Tried<i32> {
        let (file, skill) = (self.string(0)?, self.float(1));
        Ok(self.with_files(|library, files| library.load_character(&file, skill, files))?.unwrap_or(0))
    }

    pub(super) fn free_character(&mut self) -> Tried {
        let handle = self.word(0);
        Ok(self.library().cast.free(handle)?)
    }

    pub(super) fn trait_float(&mut self) -> Tried<f32> {
        Ok(self.character_trait(Character::float)?.unwrap_or(0.0))
    }

    pub(super) fn trait_float_within(&mut self) -> Tried<f32> {
        within(self.trait_float()?, self.float(2), self.float(3))
    }

    pub(super) fn trait_integer(&mut self) -> Tried<i32> {
        Ok(self.character_trait(Character::integer)?.unwrap_or(0))
    }

    pub(super) fn trait_integer_within(&mut self) -> Tried<i32> {
        within(self.trait_integer()?, self.word(2), self.word(3))
    }

    /// The buffer is left as it was if the trait is no text.
    pub(super) fn trait_text(&mut self) -> Tried {
        let text = self.character_trait(|character, index| character.text(index).map(str::to_owned))?;
        Ok(text.map_or(Ok(()), |text| self.answer_string(2, &text))?)
    }

    fn character_trait<T>(&mut self, get: impl FnOnce(&Character, usize) -> Option<T>) -> Tried<Option<T>> {
        let [handle, index] = self.words();
        Ok(get(self.library().cast.get(handle)?, index.cast_unsigned() as usize))
    }
}

fn within<T: PartialOrd + Display>(value: T, least: T, most: T) -> Tried<T> {
    match value {
        _ if least > most => Err(Slip(format!("nothing is between {least} and {most}")).into()),
        _ if value < least => Ok(least),
        _ if value > most => Ok(most),
        _ => Ok(value),
    }
}
