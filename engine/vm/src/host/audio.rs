//! The speakers, as a cgame or a ui sees them.

use std::time::Duration;

use glam::Vec3;
use harena_common::Common;
use harena_scene::Orientation;

use super::{AssetError, Checked};

/// An entity and its place, for sound.
pub type Emitter = (u16, Vec3);

/// Where a sound comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SoundSource {
    /// Nowhere.
    Listener,
    /// An entity, which it follows.
    Entity(u16),
    /// A fixed point, on an entity's channel.
    Point(Emitter),
}

/// A sound that repeats through one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Loop {
    /// Which sound.
    pub sound: u32,
    /// Whose it is.
    pub entity: u16,
    /// Where it is.
    pub origin: Vec3,
    /// How it moves, in units a second, for the Doppler effect.
    pub velocity: Vec3,
    /// Whether it is part of the map's background: quieter, and never shifted in pitch.
    pub ambient: bool,
}

/// Where things are in one frame, for the ears.
#[derive(Debug, Clone, PartialEq)]
pub struct Soundscape {
    /// The entity that hears.
    pub listener: u16,
    /// Where its ears are.
    pub ears: Orientation,
    /// Whether they are in a liquid.
    pub underwater: bool,
    /// Entities that sounds follow.
    pub emitters: Vec<Emitter>,
    /// Sounds that repeat through this frame.
    pub loops: Vec<Loop>,
}

/// Which of the sounds that were started are to be cut short. Loops and music are not among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopSounds {
    /// Every one.
    All,
    /// Those of an entity.
    Entity(u16),
    /// Those on one channel of an entity.
    Channel(u16, u8),
}

/// The speakers, as a cgame or a ui sees them. Entities are in range, and numbers are finite.
pub trait AudioHost {
    /// Loads a sound.
    fn register_sound(&mut self, common: &mut Common, name: &str) -> Result<u32, AssetError>;
    /// How long a sound lasts.
    fn sound_duration(&self, sound: u32) -> Checked<Duration>;
    /// Starts a sound.
    fn play_sound(&mut self, sound: u32, source: SoundSource, channel: u8) -> Checked;
    /// Cuts sounds short.
    fn stop_sounds(&mut self, which: StopSounds);
    /// Places the ears, the emitters and the loops.
    fn update_sound(&mut self, soundscape: &Soundscape) -> Checked;
    /// Plays `intro` once and then `repeat` for ever. No `repeat` means `intro` again, and no `intro` silence.
    fn play_music(&mut self, common: &mut Common, intro: &str, repeat: &str) -> Result<(), AssetError>;
    /// Ends the music.
    fn stop_music(&mut self);
}
