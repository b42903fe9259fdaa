//! Sound effects and music.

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

    /// How long it lasts, in milliseconds.
    pub fn duration(self) -> u32 {
        audio::duration(self.0)
    }

    /// Starts the sound. Sounds on channels 0 to 7 overlap, as in Quake III, and those on 7, the announcer's,
    /// are the last to be pushed out. On a higher channel a sound replaces its entity's last.
    pub fn play(self, source: Source, channel: u8) {
        let source = match source {
            Source::Listener => audio::Source::Listener,
            Source::Entity(entity) => audio::Source::Entity(entity.0),
            Source::Point(entity, origin) => audio::Source::Point(emitter(entity, origin)),
        };
        audio::play(self.0, source, channel);
    }
}

/// Cuts short every sound that has been started. Loops and music go on.
pub fn stop_all() {
    audio::stop(audio::Playing::All);
}

/// Cuts short the sounds of `entity`: those on one channel, or else all.
pub fn stop(entity: EntityId, channel: Option<u8>) {
    audio::stop(
        channel.map_or(audio::Playing::Entity(entity.0), |it| audio::Playing::Channel((entity.0, it))),
    );
}

/// Plays the file `intro` once, and then `repeat` for ever, in place of any other music. If `repeat` is empty,
/// `intro` is repeated; if `intro` is, the music stops.
pub fn play_music(intro: &str, repeat: &str) -> Result<(), AssetError> {
    audio::play_music(intro, Some(repeat).filter(|name| !name.is_empty()))
}

/// Ends the music.
pub fn stop_music() {
    audio::stop_music();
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
    underwater: bool,
}

impl Soundscape {
    /// Moves the sounds that follow `entity`.
    pub fn place(&mut self, entity: EntityId, origin: Vec3) {
        self.emitters.push(emitter(entity, origin));
    }

    /// Keeps a sound repeating through this frame.
    pub fn add_loop(&mut self, entity: EntityId, origin: Vec3, sound: Sound) {
        self.add_moving_loop(entity, origin, Vec3::ZERO, sound);
    }

    /// The same for something that flies at `velocity`, in units a second, and whose pitch drops as it passes.
    pub fn add_moving_loop(&mut self, entity: EntityId, origin: Vec3, velocity: Vec3, sound: Sound) {
        let (emitter, velocity) = (emitter(entity, origin), velocity.lower());
        self.loops.push(audio::Looped { sound: sound.0, emitter, velocity, ambient: false });
    }

    /// The same for a part of the map's background, which is quieter.
    pub fn add_ambient_loop(&mut self, entity: EntityId, origin: Vec3, sound: Sound) {
        let (emitter, velocity) = (emitter(entity, origin), Vec3::ZERO.lower());
        self.loops.push(audio::Looped { sound: sound.0, emitter, velocity, ambient: true });
    }

    /// Says that the ears are in a liquid through this frame.
    pub fn submerge(&mut self) {
        self.underwater = true;
    }

    /// Sends the frame to the engine and starts the next. Sounds of `listener` play at full volume.
    pub fn submit(&mut self, listener: EntityId, ears: &Orientation) {
        let underwater = std::mem::take(&mut self.underwater);
        let listener = audio::Listener { entity: listener.0, ears: ears.lower(), underwater };
        audio::update(listener, &self.emitters, &self.loops);
        self.emitters.clear();
        self.loops.clear();
    }
}

fn emitter(entity: EntityId, origin: Vec3) -> audio::Emitter {
    audio::Emitter { entity: entity.0, origin: origin.lower() }
}
