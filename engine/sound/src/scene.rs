//! Where everything is, and so how each sound is heard.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use crate::link::Tone;
use crate::listener::FULL_GAIN;
use crate::voices::{Effect, LoopKey, MAX_LOOPS};
use crate::{Listener, SoundId};

/// How loud an ambient loop is beside any other.
const AMBIENT_GAIN: f32 = 90.0 / 127.0;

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
    /// How it moves, in units a second.
    pub velocity: Vec3,
    /// Whether it is part of the background: quieter, and never shifted in pitch.
    pub ambient: bool,
}

/// Where everything is in one frame of the game.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Frame<'a> {
    /// The ears.
    pub listener: Listener,
    /// Whether effects and loops lose their treble, as under water.
    pub muffled: bool,
    /// Entities and their places. One that is not named stays where it was.
    pub positions: &'a [(u16, Vec3)],
    /// Every loop that should be playing.
    pub loops: &'a [Loop],
}

#[derive(Default)]
pub struct Scene {
    listener: Listener,
    positions: HashMap<u16, Vec3>,
}

impl Scene {
    pub fn update(&mut self, frame: &Frame) {
        self.listener = frame.listener;
        self.positions.extend(frame.loops.iter().map(|looped| (looped.entity, looped.origin)));
        self.positions.extend(frame.positions.iter().copied());
    }

    pub fn effect(&self, source: Source, channel: u8) -> Effect {
        let entity = match source {
            Source::Listener => self.listener.entity,
            Source::Entity(entity) | Source::Point { entity, .. } => entity,
        };
        Effect { source, entity, channel, is_own: self.listener.is_source_of(entity, self.position(source)) }
    }

    pub fn effect_tone(&self, effect: &Effect) -> Tone {
        let gains = match self.position(effect.source) {
            _ if effect.is_own => [FULL_GAIN; 2],
            Some(point) => self.listener.gains(point),
            None => [0.0; 2],
        };
        Tone { gains, pitch: 1.0 }
    }

    /// The loudest loops that can be heard. Sources of one sound are in step, so they share a voice unless
    /// their pitch is shifted.
    pub fn merge_loops(&self, loops: &[Loop], doppler: bool) -> Vec<(LoopKey, Tone)> {
        let mut merged = BTreeMap::new();
        for &Loop { entity, sound, origin, velocity, ambient } in loops {
            let pitch = (doppler && !ambient).then(|| self.listener.doppler(origin, velocity)).flatten();
            let key = LoopKey { sound, entity: pitch.map(|_| entity) };
            let tone = merged.entry(key).or_insert(Tone { gains: [0.0; 2], pitch: pitch.unwrap_or(1.0) });
            let (gains, scale) = (self.listener.gains(origin), if ambient { AMBIENT_GAIN } else { 1.0 });
            tone.gains = [0, 1].map(|side| (tone.gains[side] + gains[side] * scale).min(1.0));
        }
        let loudness = |(_, tone): &(LoopKey, Tone)| tone.gains[0] + tone.gains[1];
        let mut merged: Vec<_> = merged.into_iter().filter(|looped| loudness(looped) > 0.0).collect();
        merged.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
        merged.truncate(MAX_LOOPS);
        merged
    }

    fn position(&self, source: Source) -> Option<Vec3> {
        match source {
            Source::Listener => None,
            Source::Entity(entity) => self.positions.get(&entity).copied(),
            Source::Point { origin, .. } => Some(origin),
        }
    }
}
