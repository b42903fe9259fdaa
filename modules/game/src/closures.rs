//! The regions that no route may pass. The engine keeps one set, which mods and bots must share.

use std::collections::BTreeMap;

use harena_sdk::Bounds;
use harena_sdk::game::navigation::Navigation;
use serde::{Deserialize, Serialize};

use crate::World;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Closures {
    /// What mods have closed, by the names that they gave.
    named: BTreeMap<String, Vec<Bounds>>,
    /// The doors that bots could not open. They get the room that mods leave.
    doors: Vec<Bounds>,
}

impl Closures {
    fn set(&mut self, name: &str, regions: &[Bounds]) -> Result<(), String> {
        let others = self.named.iter().filter(|(other, _)| *other != name).map(|(_, it)| it.len());
        let (count, limit) = (others.sum::<usize>() + regions.len(), Navigation::MAX_CLOSED);
        if count > limit {
            return Err(format!("{name} would make {count} closed regions, and the limit is {limit}"));
        }
        if !regions.iter().all(|region| region.min.is_finite() && region.max.is_finite()) {
            return Err(format!("a region of {name} is not finite"));
        }
        match regions {
            [] => self.named.remove(name),
            _ => self.named.insert(name.to_owned(), regions.to_vec()),
        };
        Ok(())
    }

    fn merged(&self) -> Vec<Bounds> {
        self.named.values().flatten().chain(&self.doors).copied().take(Navigation::MAX_CLOSED).collect()
    }
}

impl World<'_> {
    /// Keeps all routes out of the areas that meet `regions`, in place of those last given this `name`. That
    /// outlasts reloads and saved games.
    ///
    /// Nothing changes if a region is not finite, or if all names together would have more than
    /// [`Navigation::MAX_CLOSED`].
    pub fn close_routes(&mut self, name: &str, regions: &[Bounds]) -> Result<(), String> {
        self.level.closures.set(name, regions)?;
        self.publish_closures();
        Ok(())
    }

    /// Replaces the regions that bots have closed. The first matter most.
    pub(crate) fn close_doors(&mut self, regions: Vec<Bounds>) {
        if self.level.closures.doors != regions {
            self.level.closures.doors = regions;
            self.publish_closures();
        }
    }

    /// The engine forgets what is closed when a game is restored.
    pub(crate) fn publish_closures(&mut self) {
        self.server.navigation().set_closed(&self.level.closures.merged());
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn doors_get_the_room_that_mods_leave_and_never_pass_the_limit() {
        let (door, fire) = (Bounds::POINT, Bounds::POINT.at(Vec3::X));
        let mut closures = Closures { doors: vec![door; 128], ..Closures::default() };
        assert_eq!(closures.merged(), [door; 64]);

        closures.set("fire", &[fire; 64]).unwrap();
        closures.set("fire", &[fire; 60]).unwrap();
        assert!(closures.set("flood", &[fire; 5]).unwrap_err().contains("65 closed regions"));
        assert!(closures.set("fire", &[fire.at(Vec3::NAN)]).is_err());
        assert_eq!(closures.merged(), [&[fire; 60][..], &[door; 4]].concat());

        closures.set("fire", &[]).unwrap();
        assert_eq!(closures.merged(), [door; 64]);
    }
}
