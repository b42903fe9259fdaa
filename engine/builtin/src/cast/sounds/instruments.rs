//! What the sounds are mixed from.

use super::synth::{Clip, RATE, chord, noise, saw, sine, tone};
use crate::math::pow;
use crate::paint::Noise;

/// The two lowest resonances of a mouth.
pub(super) const AH: [f32; 2] = [720.0, 1150.0];
pub(super) const OH: [f32; 2] = [480.0, 820.0];
pub(super) const UH: [f32; 2] = [600.0, 1300.0];

/// The pitch so many semitones above `base`.
fn above(base: f32, semitones: i8) -> f32 {
    base * pow(2.0, f32::from(semitones) / 12.0)
}

/// A drum.
pub(super) fn thump(seconds: f32, pitch: f32) -> Clip {
    tone(sine, seconds, [pitch, pitch * 0.3]).struck()
}

/// A burst of noise about a pitch.
pub(super) fn hiss(seed: u8, seconds: f32, pitch: [f32; 2]) -> Clip {
    noise(seed, seconds).band(pitch, 1.2).struck()
}

/// Noise that swells and falls.
pub(super) fn whoosh(seed: u8, seconds: f32, pitch: [f32; 2]) -> Clip {
    noise(seed, seconds).band(pitch, 2.5).faded(seconds * 0.35, seconds * 0.6)
}

/// Something struck, which rings at these multiples of `pitch`. The higher ones die first.
fn partials(seconds: f32, pitch: f32, multiples: &[f32]) -> Clip {
    let heard = multiples.iter().filter(|&multiple| multiple * pitch < RATE * 0.45);
    chord(heard.map(|multiple| {
        tone(sine, seconds / multiple.sqrt(), [pitch * multiple; 2]).struck() * (0.5 / multiple.sqrt())
    }))
}

/// A blow on a metal plate.
pub(super) fn clang(seconds: f32, pitch: f32) -> Clip {
    partials(seconds, pitch, &[1.0, 1.47, 2.09, 2.76, 3.93, 5.4]) + hiss(pitch as u8, 0.03, [3500.0; 2])
}

pub(super) fn bell(seconds: f32, pitch: f32) -> Clip {
    partials(seconds, pitch, &[1.0, 2.0, 3.01, 4.2])
}

/// Bells one after another, each so many semitones above `base`.
pub(super) fn chime(base: f32, gap: f32, notes: &[i8]) -> Clip {
    chord(
        (0u8..)
            .zip(notes)
            .map(|(index, &note)| bell(0.35 + gap * 3.0, above(base, note)).after(f32::from(index) * gap)),
    )
}

/// A catch that is drawn back and snaps home.
pub(super) fn latch(pitch: f32) -> Clip {
    clang(0.07, pitch) * 0.6
        + whoosh(3, 0.1, [1500.0, 3000.0]) * 0.4
        + (clang(0.12, pitch * 0.72) + thump(0.08, 220.0)).after(0.1)
}

/// A gun or an explosion: a crack, a body of the pitch `depth`, and a rumble.
pub(super) fn blast(seed: u8, seconds: f32, depth: f32) -> Clip {
    let rumble = noise(seed, seconds).low([depth * 28.0, depth * 1.5]).struck() * 2.2;
    (hiss(seed + 1, 0.05, [4500.0, 2000.0]) + rumble + thump(seconds * 0.6, depth)).driven(2.0)
}

/// An electric discharge.
pub(super) fn zap(seconds: f32, pitch: [f32; 2]) -> Clip {
    (tone(saw, seconds, pitch) + tone(saw, seconds, pitch.map(|it| it * 1.51)) * 0.5)
        .low([6000.0, 1200.0])
        .struck()
}

pub(super) fn crackle(seed: u8, seconds: f32) -> Clip {
    noise(seed, seconds)
        .band([3200.0; 2], 1.0)
        .throbbing([90.0; 2], 1.0)
        .throbbing([23.0; 2], 0.6)
        .driven(3.0)
}

/// A motor, for a little over a second. Pitches that are whole numbers make it fit a loop.
pub(super) fn hum(pitch: f32, brightness: f32) -> Clip {
    (tone(saw, 1.1, [pitch; 2]) + tone(saw, 1.1, [pitch * 2.0 + 1.0; 2]) * 0.5).low([brightness; 2])
}

/// Rushing air or fire, for a little over a second.
pub(super) fn roar(seed: u8, pitch: f32) -> Clip {
    noise(seed, 1.1).band([pitch; 2], 0.7).throbbing([7.0; 2], 0.25)
}

/// Water that is broken, and its bubbles.
pub(super) fn splash(seed: u8, seconds: f32) -> Clip {
    hiss(seed, seconds, [2600.0, 700.0]).faded(0.02, 0.0) + bubbles(seed, seconds * 0.7) * 0.25
}

/// `count` sounds at random times. `make` is given a random number and its time, each from 0 to 1.
fn scattered(seed: u8, seconds: f32, count: i32, make: impl Fn(f32, f32) -> Clip) -> Clip {
    chord((0..count).map(|index| {
        let [chance, time] = [0, 1].map(|what| Noise(seed.into()).random(index, what));
        make(chance, time).after(time * seconds)
    }))
}

pub(super) fn bubbles(seed: u8, seconds: f32) -> Clip {
    scattered(seed, seconds, (seconds * 22.0) as i32, |pitch, _| {
        tone(sine, 0.08, [300.0, 700.0].map(|it| it * (1.0 + 1.5 * pitch))).struck()
    })
}

/// Pieces of metal that fall one after another.
pub(super) fn clatter(seed: u8, seconds: f32) -> Clip {
    scattered(seed, seconds, 7, |pitch, time| clang(0.18, 400.0 + 1100.0 * pitch) * (0.7 - 0.5 * time))
}

/// Gusts that now and then sing in the arches. All their rhythms fit a loop of twelve seconds.
pub(super) fn wind() -> Clip {
    let gusts = |seed: u8, pitch: f32, sharpness: f32, [slow, quick]: [f32; 2]| {
        let air = noise(seed, 12.1).band([pitch; 2], sharpness);
        air.throbbing([slow / 12.0; 2], 0.7).throbbing([quick / 12.0; 2], 0.4)
    };
    let song = gusts(2, 520.0, 14.0, [1.0, 4.0]) + gusts(3, 790.0, 16.0, [2.0, 3.0]) * 0.6;
    (gusts(1, 260.0, 0.9, [2.0, 5.0]) + song * 0.6).low([1100.0; 2])
}

/// Flames that flutter, and wood that snaps, for a little over six seconds.
pub(super) fn fire() -> Clip {
    let flames = noise(1, 6.1).band([170.0; 2], 0.8).throbbing([5.5; 2], 0.35).throbbing([2.0 / 3.0; 2], 0.3);
    let snap = |size: f32, time: f32| {
        hiss((time * 255.0) as u8, 0.008 + 0.025 * size, [4200.0 - 2800.0 * size; 2]) * (0.1 + pow(size, 5.0))
    };
    flames + scattered(2, 6.0, 70, snap)
}

/// An automaton's cry: a reed in a bronze mouth.
pub(super) fn cry(seconds: f32, pitch: [f32; 2], vowel: [f32; 2]) -> Clip {
    let reed = tone(saw, seconds, pitch).throbbing([31.0; 2], 0.35) + noise(9, seconds) * 0.15;
    let resonance = |(pitch, level): (f32, f32)| reed.clone().band([pitch, pitch * 0.85], 7.0) * level;
    chord([(vowel[0], 1.0), (vowel[1], 0.9), (2500.0, 0.6)].map(resonance))
        .driven(2.5)
        .faded(0.015, seconds * 0.6)
}

/// Two horns in fifths. Each note is its semitones above the A below middle C, and its length in
/// ninths of a second.
pub(super) fn fanfare(notes: &[(i8, u8)]) -> Clip {
    let (mut whole, mut time) = (Clip::default(), 0.0);
    for &(note, beats) in notes {
        let (pitch, seconds) = (above(220.0, note), f32::from(beats) / 9.0);
        let lip = |multiple: f32| tone(saw, seconds + 0.03, [pitch * multiple; 2]);
        let horns = (lip(1.0) + lip(1.004) * 0.6 + lip(0.749) * 0.5).low([pitch * 7.0, pitch * 4.0]);
        whole = whole + horns.faded(0.025, 0.03 + seconds * 0.3).after(time) * 0.4;
        time += seconds;
    }
    (whole + thump(0.3, 130.0) * 0.5).echoing(0.3)
}

/// The stands, as they rise to a `vowel`.
pub(super) fn crowd(seconds: f32, vowel: [f32; 2]) -> Clip {
    let voices = |seed: u8, pitch: f32| {
        noise(seed, seconds).band([pitch * 1.1, pitch * 0.9], 3.0).throbbing([f32::from(seed); 2], 0.2)
    };
    (voices(5, vowel[0]) + voices(7, vowel[1]) * 0.7 + voices(11, 2600.0) * 0.15)
        .faded(seconds * 0.25, seconds * 0.6)
}

pub(super) fn gong(seconds: f32) -> Clip {
    clang(seconds, 98.0) + clang(seconds, 151.0) * 0.6 + whoosh(4, seconds * 0.5, [1400.0, 900.0]) * 0.1
}
