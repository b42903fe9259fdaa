//! The game's side of sound: what is registered, what plays, and where everything is.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use crate::bank::Bank;
use crate::device::Device;
use crate::listener::FULL_GAIN;
use crate::voices::{Effect, MAX_LOOPS, Voices};
use crate::{Listener, Mixer, Sample, SoundError, SoundId, UnknownSound};

/// The sound system. It starts at full volume.
pub struct Sound {
    /// First, so that the audio thread has ended before the samples that it plays are let go.
    device: Option<Device>,
    /// `None` when silent.
    voices: Option<Voices>,
    bank: Bank,
    scene: Scene,
}

/// Where an effect comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    /// From no direction, at full volume, like a menu or the announcer.
    Listener,
    /// From an entity, wherever it goes.
    Entity(u16),
    /// From a fixed place.
    Point {
        /// The entity whose channel it uses.
        entity: u16,
        /// The place.
        origin: Vec3,
    },
}

/// A sound that repeats for as long as each frame names it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Loop {
    /// The entity that makes it, whose effects then come from `origin` too.
    pub entity: u16,
    /// The sound.
    pub sound: SoundId,
    /// Where it comes from.
    pub origin: Vec3,
}

/// Where everything is in one frame of the game.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Frame<'a> {
    /// The ears.
    pub listener: Listener,
    /// Entities and their places. One that is not named stays where it was.
    pub positions: &'a [(u16, Vec3)],
    /// Every loop that should be playing.
    pub loops: &'a [Loop],
}

/// All that decides how loud a sound is.
struct Scene {
    listener: Listener,
    positions: HashMap<u16, Vec3>,
    volume: f32,
}

impl Sound {
    /// Plays through the system's default output device.
    pub fn open() -> Result<Self, SoundError> {
        let (device, voices) = Device::open()?;
        Ok(Self { device: Some(device), voices: Some(voices), ..Self::silent() })
    }

    /// Accepts and checks everything, and plays nothing.
    pub fn silent() -> Self {
        let scene = Scene { listener: Listener::default(), positions: HashMap::new(), volume: 1.0 };
        Self { device: None, voices: None, bank: Bank::default(), scene }
    }

    /// Plays into a mixer that the caller runs, at `rate` frames a second.
    pub fn offline(rate: u32) -> (Self, Mixer) {
        let (voices, mixer) = Voices::new(rate.max(1));
        (Self { voices: Some(voices), ..Self::silent() }, mixer)
    }

    /// The sound registered as `name`, ignoring case and the kind of slash.
    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.bank.find(name)
    }

    /// Keeps `sample` until the next reset. A name that is already registered keeps its first sample.
    pub fn register(&mut self, name: &str, sample: Sample) -> Result<SoundId, SoundError> {
        self.bank.register(name, sample)
    }

    /// How many sounds are registered, and how many bytes they take.
    pub fn held(&self) -> (usize, usize) {
        self.bank.held()
    }

    /// Plays `sound` once. It cuts off what the same entity plays on `channel`, unless that is 0.
    ///
    /// An entity that has only just started the same sound, or has several copies playing, adds none.
    pub fn play(&mut self, sound: SoundId, source: Source, channel: u8) -> Result<(), UnknownSound> {
        let sample = self.bank.get(sound)?;
        if let Some(voices) = &mut self.voices {
            let effect = self.scene.effect(source, channel);
            voices.play(sound, sample, effect, self.scene.effect_gains(&effect));
            voices.flush();
        }
        Ok(())
    }

    /// Moves the listener and the entities, and sets the loops. Call it once a frame.
    pub fn update(&mut self, frame: &Frame) -> Result<(), UnknownSound> {
        self.bank.free_unused();
        self.scene.listener = frame.listener;
        self.scene.positions.extend(frame.loops.iter().map(|looped| (looped.entity, looped.origin)));
        self.scene.positions.extend(frame.positions.iter().copied());
        let loops = self.scene.merge_loops(frame.loops, &self.bank)?;
        if let Some(voices) = &mut self.voices {
            voices.set_loops(&loops);
            voices.place_effects(|effect| self.scene.effect_gains(effect));
            voices.flush();
        }
        Ok(())
    }

    /// Sets the volume, from 0 to 1. Sounds that are playing follow at the next update.
    pub fn set_volume(&mut self, volume: f32) {
        self.scene.volume = if volume.is_nan() { 0.0 } else { volume.clamp(0.0, 1.0) };
    }

    /// Stops every effect and loop.
    pub fn stop_all(&mut self) {
        if let Some(voices) = &mut self.voices {
            voices.stop_all();
            voices.flush();
        }
    }

    /// Stops everything, and forgets all samples and positions.
    pub fn reset(&mut self) {
        self.stop_all();
        self.scene.positions.clear();
        self.bank.clear();
    }

    /// Why the device stopped, once. From then on this is [`Sound::silent`], with the same samples.
    pub fn take_error(&mut self) -> Option<SoundError> {
        let error = self.device.as_ref()?.failure()?;
        self.device = None;
        self.voices = None;
        Some(error)
    }
}

/// A looping sound with the gains of all its sources together.
type MergedLoop<'a> = (SoundId, &'a Arc<Sample>, [f32; 2]);

impl Scene {
    fn position(&self, source: Source) -> Option<Vec3> {
        match source {
            Source::Listener => None,
            Source::Entity(entity) => self.positions.get(&entity).copied(),
            Source::Point { origin, .. } => Some(origin),
        }
    }

    fn effect(&self, source: Source, channel: u8) -> Effect {
        let entity = match source {
            Source::Listener => self.listener.entity,
            Source::Entity(entity) | Source::Point { entity, .. } => entity,
        };
        Effect { source, entity, channel, is_own: self.listener.is_source_of(entity, self.position(source)) }
    }

    fn effect_gains(&self, effect: &Effect) -> [f32; 2] {
        let gains = match self.position(effect.source) {
            _ if effect.is_own => [FULL_GAIN; 2],
            Some(point) => self.listener.gains(point),
            None => [0.0; 2],
        };
        gains.map(|gain| gain * self.volume)
    }

    /// The loudest loops that can be heard. Sources of one sound are in step, so they share a voice.
    fn merge_loops<'a>(&self, loops: &[Loop], bank: &'a Bank) -> Result<Vec<MergedLoop<'a>>, UnknownSound> {
        let mut loops = loops.to_vec();
        loops.sort_by_key(|looped| looped.sound.0);
        let mut merged = Vec::new();
        for sources in loops.chunk_by(|a, b| a.sound == b.sound) {
            let (sound, each) =
                (sources[0].sound, sources.iter().map(|looped| self.listener.gains(looped.origin)));
            let total = each.fold([0.0; 2], |total, gains| [total[0] + gains[0], total[1] + gains[1]]);
            merged.push((sound, bank.get(sound)?, total.map(|gain| gain.min(1.0) * self.volume)));
        }
        let loudness = |(.., [left, right]): &MergedLoop| left + right;
        merged.retain(|looped| loudness(looped) > 0.0);
        merged.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
        merged.truncate(MAX_LOOPS);
        Ok(merged)
    }
}
