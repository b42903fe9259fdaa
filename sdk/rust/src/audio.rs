//! Sound effects.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::bindings::{Mirror, audio};
use crate::graphics::Orientation;
use crate::{AssetError, EntityId};

/// A registered sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sound(u32);

impl Sound {
    /// Loads a WAV or Ogg Vorbis file. If it is missing, the other extension is tried.
    pub fn load(name: &str) -> Result<Self, AssetError> {
        audio::register_sound(name).map(Self)
    }

    /// Starts the sound. It replaces the last one on the same entity's `channel`, unless that is 0.
    pub fn play(self, source: Source, channel: u8) {
        let source = match source {
            Source::Listener => audio::Source::Listener,
            Source::Entity(entity) => audio::Source::Entity(entity.0),
            Source::Point(entity, origin) => audio::Source::Point(emitter(entity, origin)),
        };
        audio::play(self.0, source, channel);
    }
}

/// Where a sound comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    /// Nowhere: it plays at full volume in both ears.
    Listener,
    /// An entity, which it follows.
    Entity(EntityId),
    /// A fixed point, on an entity's channel.
    Point(EntityId, Vec3),
}

/// Where things are in one frame, for the ears.
#[derive(Default)]
pub struct Soundscape {
    emitters: Vec<audio::Emitter>,
    loops: Vec<audio::Looped>,
}

impl Soundscape {
    /// Moves the sounds that follow `entity`.
    pub fn place(&mut self, entity: EntityId, origin: Vec3) {
        self.emitters.push(emitter(entity, origin));
    }

    /// Keeps a sound repeating through this frame.
    pub fn add_loop(&mut self, entity: EntityId, origin: Vec3, sound: Sound) {
        self.loops.push(audio::Looped { sound: sound.0, emitter: emitter(entity, origin) });
    }

    /// Sends the frame to the engine and starts the next. Sounds of `listener` play at full volume.
    pub fn submit(&mut self, listener: EntityId, ears: &Orientation) {
        audio::update(listener.0, ears.lower(), &self.emitters, &self.loops);
        self.emitters.clear();
        self.loops.clear();
    }
}

fn emitter(entity: EntityId, origin: Vec3) -> audio::Emitter {
    audio::Emitter { entity: entity.0, origin: origin.lower() }
}
