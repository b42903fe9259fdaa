//! The characters that a game has loaded.

use harena_botfiles::Character;

use super::Slip;
use super::handles::{place, unknown};

/// Far more than there can be bots, since a character outlives its bot.
const MAX_CHARACTERS: usize = 256;

/// Bots of one file and skill share a handle. Old games go on using one that they have freed, so it stays good
/// until its place is needed.
#[derive(Default)]
pub struct Cast(Vec<Role>);

struct Role {
    file: String,
    skill: f32,
    character: Character,
    /// Loads less frees.
    users: u32,
}

impl Cast {
    /// The character that `handle` stands for.
    pub fn get(&self, handle: i32) -> Result<&Character, Slip> {
        self.0.get(place(handle)).map(|role| &role.character).ok_or_else(|| unknown("character", handle))
    }

    /// Notes that one bot fewer has this character.
    pub fn free(&mut self, handle: i32) -> Result<(), Slip> {
        let role = self.0.get_mut(place(handle)).ok_or_else(|| unknown("character", handle))?;
        role.users = role.users.saturating_sub(1);
        Ok(())
    }

    /// The handle of a character that is loaded already, which gains a user.
    pub(super) fn share(&mut self, file: &str, skill: f32) -> Option<i32> {
        let is_alike = |role: &Role| role.skill == skill && role.file.eq_ignore_ascii_case(file);
        let (handle, role) = (1..).zip(&mut self.0).find(|(_, role)| is_alike(role))?;
        role.users = role.users.saturating_add(1);
        Some(handle)
    }

    pub(super) fn add(&mut self, file: &str, skill: f32, character: Character) -> Result<i32, Slip> {
        let role = Role { file: file.to_owned(), skill, character, users: 1 };
        if self.0.len() < MAX_CHARACTERS {
            self.0.push(role);
            return Ok(self.0.len() as i32);
        }
        let unused = (1..).zip(&mut self.0).find(|(_, role)| role.users == 0);
        let (handle, old) =
            unused.ok_or_else(|| Slip(format!("a module may hold {MAX_CHARACTERS} characters at once")))?;
        *old = role;
        Ok(handle)
    }

    pub(super) fn free_all(&mut self) {
        self.0.iter_mut().for_each(|role| role.users = 0);
    }
}
