//! Playing sounds by name.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::audio::{Sound, Source};
use harena_shared::EntityKind;
use harena_shared::prelude::*;

use crate::{Stage, world};

/// A sound cuts off the last one on the same entity's channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// Cuts off nothing.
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

    /// Keeps a sound repeating through this frame.
    pub fn play_loop(&mut self, name: &str, entity: EntityId, origin: Vec3) {
        if entity.index() < EntityId::COUNT
            && let Some(sound) = self.media.sound(name)
        {
            self.soundscape.add_loop(entity, world::tame(origin), sound);
        }
    }

    fn find_sound(&mut self, name: &str, entity: Option<EntityId>) -> Option<Sound> {
        let Some(cry) = name.strip_prefix('*') else { return self.media.sound(name) };
        let server = &self.state.server;
        let actor =
            entity.map(|it| &self.state.entities[it].state).filter(|it| it.kind() == EntityKind::ACTOR);
        let costume = match actor {
            Some(actor) => server.costume_of(actor)?,
            None => &server.client(entity.and_then(EntityId::client).unwrap_or(self.state.client))?.costume,
        };
        self.media.outfit(costume)?.cry(cry)
    }
}
