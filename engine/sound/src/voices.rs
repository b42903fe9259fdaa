//! Which sounds get one of the mixer's slots, and keeping the mixer up to date with them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::Producer;

use crate::link::{Link, MAX_VOICES, Order, Tone, Voice};
use crate::{Sample, SoundId, Source};

/// An entity cannot start the same sound twice within this many milliseconds, as shotgun pellets would.
const REPEAT_INTERVAL: u64 = 50;
/// How many of the same sound one entity may have playing, and how many if it is the listener's own.
const COPIES: usize = 5;
const OWN_COPIES: usize = 9;
/// The last of Quake III's channels. Its games were made on a mixer that lets the sounds of a channel overlap.
const ANNOUNCER: u8 = 7;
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

/// What tells one looping voice from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoopKey {
    pub sound: SoundId,
    /// Whose it is, unless all sources of the sound share it.
    pub entity: Option<u16>,
}

/// The game thread's record of the mixer's slots.
pub struct Voices {
    link: Arc<Link>,
    orders: Producer<Order>,
    slots: Vec<Option<Playing>>,
    /// The slots whose latest state the mixer has yet to be sent.
    changed: [bool; MAX_VOICES],
    serial: u64,
    /// Slots are taken in turn, which gives a stopped voice time to fade.
    last_taken: usize,
}

struct Playing {
    role: Role,
    voice: Voice,
    /// The mixer's frame count when it was started.
    started: u64,
}

#[derive(Clone, Copy)]
enum Role {
    Effect(SoundId, Effect),
    Loop(LoopKey),
}

impl Voices {
    pub fn new(link: Arc<Link>, orders: Producer<Order>) -> Self {
        let slots = (0..MAX_VOICES).map(|_| None).collect();
        Self { link, orders, slots, changed: [false; MAX_VOICES], serial: 0, last_taken: 0 }
    }

    /// How many were playing when last heard of.
    pub fn count(&self) -> usize {
        self.playing().count()
    }

    /// Starts an effect, unless it is one copy too many.
    pub fn play(&mut self, sound: SoundId, sample: &Arc<Sample>, effect: Effect, tone: Tone) {
        self.forget_finished();
        if self.is_surplus(sound, &effect) {
            return;
        }
        if effect.channel > ANNOUNCER {
            self.stop_effects(|entity, channel| (entity, channel) == (effect.entity, effect.channel));
        }
        self.start(Role::Effect(sound, effect), sample, tone);
        self.flush();
    }

    /// Makes `loops` the only ones playing, and gives each effect a new tone. There are at most [`MAX_LOOPS`].
    pub fn update(&mut self, loops: &[(LoopKey, Tone, &Arc<Sample>)], tone_of: impl Fn(&Effect) -> Tone) {
        self.forget_finished();
        self.stop(|role| matches!(role, Role::Loop(key) if loops.iter().all(|looped| looped.0 != key)));
        for &(key, tone, sample) in loops {
            let found =
                self.playing().find(|(_, playing)| matches!(playing.role, Role::Loop(it) if it == key));
            match found.map(|(slot, _)| slot) {
                Some(slot) => self.set_tone(slot, tone),
                None => self.start(Role::Loop(key), sample, tone),
            }
        }
        for slot in 0..MAX_VOICES {
            if let Some(Playing { role: Role::Effect(_, effect), .. }) = &self.slots[slot] {
                self.set_tone(slot, tone_of(effect));
            }
        }
        self.flush();
    }

    /// Stops the effects whose entity and channel are unwanted.
    pub fn stop_effects(&mut self, is_unwanted: impl Fn(u16, u8) -> bool) {
        self.stop(
            |role| matches!(role, Role::Effect(_, effect) if is_unwanted(effect.entity, effect.channel)),
        );
        self.flush();
    }

    pub fn stop_all(&mut self) {
        self.stop(|_| true);
        self.flush();
    }

    /// Tells the mixer what has changed. What finds no room in the queue goes next time.
    pub fn flush(&mut self) {
        self.forget_finished();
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
            matches!(playing.role, Role::Effect(id, other) if id == sound && other.entity == effect.entity)
        });
        let (now, interval) =
            (self.link.frames.load(Relaxed), u64::from(self.link.rate) * REPEAT_INTERVAL / 1000);
        copies.clone().count() >= if effect.is_own { OWN_COPIES } else { COPIES }
            || copies.any(|copy| now < copy.started + interval)
    }

    fn start(&mut self, role: Role, sample: &Arc<Sample>, tone: Tone) {
        let Some(slot) = self.choose_slot() else { return };
        self.serial += 1;
        let repeats = matches!(role, Role::Loop(_));
        let voice = Voice { serial: self.serial, sample: Arc::clone(sample), repeats, tone };
        self.slots[slot] = Some(Playing { role, voice, started: self.link.frames.load(Relaxed) });
        self.changed[slot] = true;
        self.last_taken = slot;
    }

    /// A free slot, or else that of the oldest effect. The listener's own go later, and the announcer's last.
    fn choose_slot(&self) -> Option<usize> {
        let mut in_turn = (1..=MAX_VOICES).map(|step| (self.last_taken + step) % MAX_VOICES);
        in_turn.find(|&slot| self.slots[slot].is_none()).or_else(|| {
            let rank = |(slot, playing): (usize, &Playing)| match playing.role {
                Role::Effect(_, it) => Some((it.channel == ANNOUNCER, it.is_own, playing.voice.serial, slot)),
                Role::Loop(_) => None,
            };
            self.playing().filter_map(rank).min().map(|(.., slot)| slot)
        })
    }

    fn set_tone(&mut self, slot: usize, tone: Tone) {
        if let Some(playing) = &mut self.slots[slot] {
            self.changed[slot] |= std::mem::replace(&mut playing.voice.tone, tone) != tone;
        }
    }

    fn stop(&mut self, is_unwanted: impl Fn(Role) -> bool) {
        for (slot, changed) in self.slots.iter_mut().zip(&mut self.changed) {
            *changed |= slot.take_if(|playing| is_unwanted(playing.role)).is_some();
        }
    }

    fn forget_finished(&mut self) {
        for (slot, finished) in self.slots.iter_mut().zip(&self.link.finished) {
            slot.take_if(|playing| playing.voice.serial == finished.load(Relaxed));
        }
    }
}
