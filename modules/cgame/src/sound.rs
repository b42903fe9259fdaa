//! Playing sounds by name.

use glam::Vec3;
use harena_sdk::audio::{self, Sound, Source};
use harena_sdk::cgame::connection;
use harena_sdk::{EntityId, get_cvar};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, configstring};

use crate::{Stage, players, world};

/// What sort of sound it is. Sounds overlap on all of these, and the announcer's is the last to be pushed out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// Anything else.
    Auto = 0,
    /// Shots.
    Weapon = 2,
    /// Cries.
    Voice = 3,
    /// Powerups.
    Item = 4,
    /// Footsteps.
    Body = 5,
    /// Beeps meant for this player.
    Feedback = 6,
    /// The announcer.
    Announcer = 7,
}

impl Stage {
    /// Starts a sound. A name such as `*jump1.wav` is in the voice of the player or actor it comes from.
    pub fn play(&mut self, name: &str, source: Source, channel: Channel) {
        let (source, entity) = match source {
            Source::Listener => (source, None),
            Source::Entity(entity) => (source, Some(entity)),
            Source::Point(entity, origin) => (Source::Point(entity, world::tame(origin)), Some(entity)),
        };
        if entity.is_none_or(|entity| entity.index() < EntityId::COUNT)
            && let Some(sound) = self.find_sound(name, entity)
        {
            sound.play(source, channel as u8);
        }
    }

    /// Starts a sound at a fixed point.
    pub fn play_at(&mut self, name: &str, origin: Vec3) {
        self.play(name, Source::Point(EntityId::WORLD, origin), Channel::Auto);
    }

    /// Starts one of some sounds at a fixed point.
    pub fn play_one_at(&mut self, names: &[&str], origin: Vec3) {
        if let Some(name) = self.state.random.pick(names) {
            self.play_at(name, origin);
        }
    }

    /// Keeps a sound repeating through this frame. That of a missile drops in pitch as it passes.
    pub fn play_loop(&mut self, name: &str, entity: EntityId, origin: Vec3) {
        if entity.index() < EntityId::COUNT
            && let Some(sound) = self.media.sound(name)
        {
            self.add_loop(sound, entity, world::tame(origin));
        }
    }

    pub(crate) fn add_loop(&mut self, sound: Sound, entity: EntityId, origin: Vec3) {
        let state = &self.state.entities[entity].state;
        match state.kind() {
            EntityKind::SPEAKER => self.soundscape.add_ambient_loop(entity, origin, sound),
            EntityKind::MISSILE => {
                let velocity = world::tame(state.position.velocity_at(self.state.time));
                self.soundscape.add_moving_loop(entity, origin, velocity, sound);
            }
            _ => self.soundscape.add_loop(entity, origin, sound),
        }
    }

    fn find_sound(&mut self, name: &str, entity: Option<EntityId>) -> Option<Sound> {
        let Some(cry) = name.strip_prefix('*') else { return self.media.sound(name) };
        let actor =
            entity.map(|it| self.state.entities[it].state).filter(|it| it.kind() == EntityKind::ACTOR);
        let outfit = match actor {
            Some(actor) => players::outfit_on(self, &actor),
            None => players::outfit_of(
                self,
                entity.and_then(EntityId::client).unwrap_or(self.state.client).0.into(),
            ),
        };
        outfit?.cry(cry)
    }
}

/// Starts what `cg_music` or else the map names: an introduction, and perhaps another piece to repeat after it.
pub(crate) fn play_music() {
    let chosen = get_cvar("cg_music").filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none"));
    let pieces = chosen.unwrap_or_else(|| connection::configstring(configstring::MUSIC));
    let mut pieces = pieces.split_whitespace().map(|piece| piece.trim_matches('"'));
    // The engine has warned of a piece that it cannot play.
    _ = audio::play_music(pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default());
}
