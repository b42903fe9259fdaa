//! Which sounds get one of the mixer's slots, and keeping the mixer up to date with them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::{Producer, RingBuffer};

use crate::link::{MAX_VOICES, Order, Progress, QUEUE_LENGTH, Voice};
use crate::{Mixer, Sample, SoundId, Source};

/// An entity cannot start the same sound twice within this many milliseconds, as shotgun pellets would.
const REPEAT_INTERVAL: u64 = 50;
/// How many of the same sound one entity may have playing, and how many if it is the listener's own.
const COPIES: usize = 5;
const OWN_COPIES: usize = 9;
/// Slots that loops may take, so that some are always left for effects.
pub const MAX_LOOPS: usize = MAX_VOICES / 2;

/// A sound that plays once.
#[derive(Clone, Copy)]
pub struct Effect {
    pub source: Source,
    pub entity: u16,
    pub channel: u8,
    /// Whether it comes from the listener, and so from no direction.
    pub is_own: bool,
}

/// The game thread's record of the mixer's slots.
pub struct Voices {
    rate: u32,
    orders: Producer<Order>,
    progress: Arc<Progress>,
    slots: Vec<Option<Playing>>,
    /// The slots whose latest state the mixer has yet to be sent.
    changed: [bool; MAX_VOICES],
    serial: u64,
    /// Slots are taken in turn, which gives a stopped voice time to fade.
    last_taken: usize,
}

struct Playing {
    sound: SoundId,
    voice: Voice,
    /// `None` for a loop.
    effect: Option<Effect>,
    /// The mixer's frame count when it was started.
    started: u64,
}

impl Voices {
    /// The record, with the mixer that it drives.
    pub fn new(rate: u32) -> (Self, Mixer) {
        let (orders, consumer) = RingBuffer::new(QUEUE_LENGTH);
        let progress = Arc::<Progress>::default();
        let mixer = Mixer::new(rate, consumer, Arc::clone(&progress));
        let slots = (0..MAX_VOICES).map(|_| None).collect();
        (
            Self { rate, orders, progress, slots, changed: [false; MAX_VOICES], serial: 0, last_taken: 0 },
            mixer,
        )
    }

    /// Starts an effect, in place of any on the same entity and channel, unless it is one copy too many.
    pub fn play(&mut self, sound: SoundId, sample: &Arc<Sample>, effect: Effect, gains: [f32; 2]) {
        self.forget_finished();
        if self.is_surplus(sound, &effect) {
            return;
        }
        if effect.channel != 0 {
            let place = |effect: Effect| (effect.entity, effect.channel);
            self.stop(|playing| playing.effect.map(place) == Some(place(effect)));
        }
        self.start(sound, sample, Some(effect), gains);
    }

    /// Makes `loops`, each with its gains, the only ones playing. There are at most [`MAX_LOOPS`].
    pub fn set_loops(&mut self, loops: &[(SoundId, &Arc<Sample>, [f32; 2])]) {
        self.forget_finished();
        self.stop(|playing| {
            playing.effect.is_none() && loops.iter().all(|&(sound, ..)| sound != playing.sound)
        });
        for &(sound, sample, gains) in loops {
            let found =
                self.playing().find(|(_, playing)| playing.effect.is_none() && playing.sound == sound);
            match found.map(|(slot, _)| slot) {
                Some(slot) => self.set_gains(slot, gains),
                None => self.start(sound, sample, None, gains),
            }
        }
    }

    /// Gives each effect new gains.
    pub fn place_effects(&mut self, gains: impl Fn(&Effect) -> [f32; 2]) {
        for slot in 0..MAX_VOICES {
            if let Some(Playing { effect: Some(effect), .. }) = &self.slots[slot] {
                self.set_gains(slot, gains(effect));
            }
        }
    }

    pub fn stop_all(&mut self) {
        self.stop(|_| true);
    }

    /// Tells the mixer what has changed. What finds no room in the queue goes next time.
    pub fn flush(&mut self) {
        for (slot, changed) in self.changed.iter_mut().enumerate().filter(|(_, changed)| **changed) {
            let voice = self.slots[slot].as_ref().map(|playing| playing.voice.clone());
            *changed = self.orders.push(Order { slot, voice }).is_err();
        }
    }

    fn playing(&self) -> impl Iterator<Item = (usize, &Playing)> + Clone {
        self.slots.iter().enumerate().filter_map(|(slot, playing)| Some((slot, playing.as_ref()?)))
    }

    fn is_surplus(&self, sound: SoundId, effect: &Effect) -> bool {
        let mut copies = self.playing().map(|(_, playing)| playing).filter(|playing| {
            playing.sound == sound && playing.effect.is_some_and(|other| other.entity == effect.entity)
        });
        let (now, interval) =
            (self.progress.frames.load(Relaxed), u64::from(self.rate) * REPEAT_INTERVAL / 1000);
        copies.clone().count() >= if effect.is_own { OWN_COPIES } else { COPIES }
            || copies.any(|copy| now < copy.started + interval)
    }

    fn start(&mut self, sound: SoundId, sample: &Arc<Sample>, effect: Option<Effect>, gains: [f32; 2]) {
        let Some(slot) = self.choose_slot() else { return };
        self.serial += 1;
        let voice =
            Voice { serial: self.serial, sample: Arc::clone(sample), repeats: effect.is_none(), gains };
        self.slots[slot] =
            Some(Playing { sound, voice, effect, started: self.progress.frames.load(Relaxed) });
        self.changed[slot] = true;
        self.last_taken = slot;
    }

    /// A free slot, or else that of the oldest effect. The listener's own are the last to go.
    fn choose_slot(&self) -> Option<usize> {
        let mut in_turn = (1..=MAX_VOICES).map(|step| (self.last_taken + step) % MAX_VOICES);
        in_turn.find(|&slot| self.slots[slot].is_none()).or_else(|| {
            let rank = |(slot, playing): (usize, &Playing)| {
                Some((playing.effect?.is_own, playing.voice.serial, slot))
            };
            self.playing().filter_map(rank).min().map(|(.., slot)| slot)
        })
    }

    fn set_gains(&mut self, slot: usize, gains: [f32; 2]) {
        if let Some(playing) = &mut self.slots[slot] {
            self.changed[slot] |= std::mem::replace(&mut playing.voice.gains, gains) != gains;
        }
    }

    fn stop(&mut self, is_unwanted: impl Fn(&Playing) -> bool) {
        for (slot, changed) in self.slots.iter_mut().zip(&mut self.changed) {
            *changed |= slot.take_if(|playing| is_unwanted(playing)).is_some();
        }
    }

    fn forget_finished(&mut self) {
        for (slot, finished) in self.slots.iter_mut().zip(&self.progress.finished) {
            slot.take_if(|playing| playing.voice.serial == finished.load(Relaxed));
        }
    }
}
