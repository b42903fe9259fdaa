//! What comes out of the mixer for what the game asks.

use std::f32::consts::TAU;

use glam::Vec3;

use super::sample;
use crate::listener::FULL_GAIN;
use crate::*;

const RATE: u32 = 8000;

struct Studio {
    sound: Sound,
    mixer: Mixer,
    registered: usize,
}

impl Studio {
    fn new() -> Self {
        let (sound, mixer) = Sound::offline(RATE);
        Self { sound, mixer, registered: 0 }
    }

    fn register(&mut self, rate: u32, values: &[i16]) -> SoundId {
        self.registered += 1;
        self.sound.register(&self.registered.to_string(), sample(rate, values)).unwrap()
    }

    /// Two seconds at a steady `level`, where a level of 100 is a quarter of full scale.
    fn steady(&mut self, level: i16) -> SoundId {
        self.register(10, &[(i32::from(level) * 8192 / 100) as i16; 20])
    }

    fn play(&mut self, level: i16, source: Source, channel: u8) {
        let id = self.steady(level);
        self.sound.play(id, source, channel).unwrap();
    }

    fn update(&mut self, positions: &[(u16, Vec3)], loops: &[Loop]) {
        self.sound.update(&Frame { listener: Listener::default(), positions, loops }).unwrap();
    }

    fn record(&mut self, frames: usize) -> Vec<[f32; 2]> {
        let mut output = vec![[9.0; 2]; frames];
        output.chunks_mut(37).for_each(|block| self.mixer.mix(block));
        output
    }

    /// The left and right level after 20 ms, on the scale of `steady` at full volume.
    fn levels(&mut self) -> [i32; 2] {
        self.record(160)[159].map(|value| (value * 400.0 / FULL_GAIN).round() as i32)
    }
}

fn at(x: f32, y: f32) -> Source {
    Source::Point { entity: 9, origin: Vec3::new(x, y, 0.0) }
}

fn sine(rate: u32, hertz: f32, frames: u32) -> Vec<i16> {
    (0..frames).map(|index| ((index as f32 * hertz / rate as f32 * TAU).sin() * 32_767.0) as i16).collect()
}

fn assert_is_sine(output: &[[f32; 2]], skip: usize, hertz: f32) {
    for (index, [left, _]) in output.iter().enumerate().skip(skip) {
        let expected = (index as f32 * hertz / RATE as f32 * TAU).sin() * FULL_GAIN;
        assert!((left - expected).abs() < 0.005, "frame {index} is {left}, not {expected}");
    }
}

#[test]
fn direction_and_distance_set_the_level_in_each_ear() {
    for (source, levels) in [
        (Source::Listener, [100, 100]),
        (at(0.0, 80.0), [100, 0]),
        (at(0.0, -80.0), [0, 100]),
        (at(80.0, 0.0), [50, 50]),
        (at(0.0, 0.0), [50, 50]),
        (at(-40.0, 30.0), [80, 20]),
        (at(0.0, 705.0), [50, 0]),
        (at(0.0, 1330.0), [0, 0]),
        (at(f32::NAN, 0.0), [0, 0]),
        (at(0.0, f32::INFINITY), [0, 0]),
        (Source::Entity(9), [0, 0]),
    ] {
        let mut studio = Studio::new();
        studio.play(100, source, 0);
        assert_eq!(studio.levels(), levels, "{source:?}");
    }
}

#[test]
fn a_sound_follows_its_entity_and_the_turn_of_the_head_without_a_click() {
    let mut studio = Studio::new();
    studio.update(&[(9, Vec3::Y * 60.0)], &[]);
    studio.play(100, Source::Entity(9), 0);
    assert_eq!(studio.levels(), [100, 0]);

    studio.update(&[(9, Vec3::NEG_Y * 60.0)], &[]);
    assert!(studio.record(1)[0][1] < 0.01);
    assert_eq!(studio.levels(), [0, 100]);

    let listener = Listener { axes: [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z], ..Listener::default() };
    studio.sound.update(&Frame { listener, ..Frame::default() }).unwrap();
    assert_eq!(studio.levels(), [100, 0]);
}

#[test]
fn the_listeners_own_sounds_have_a_direction_only_in_third_person() {
    for (distance, levels) in [(48.0, [100, 100]), (49.0, [100, 0])] {
        let mut studio = Studio::new();
        studio.update(&[(0, Vec3::Y * distance)], &[]);
        studio.play(100, Source::Entity(0), 0);
        assert_eq!(studio.levels(), levels);
    }
}

#[test]
fn a_channel_holds_one_sound_for_each_entity_but_channel_zero_holds_many() {
    let mut studio = Studio::new();
    let other = Source::Point { entity: 8, origin: Vec3::Y };
    for (level, source, channel, total) in [
        (1, at(0.0, 1.0), 2, 1),
        (2, at(0.0, 1.0), 2, 2),
        (4, other, 2, 6),
        (8, other, 3, 14),
        (16, other, 0, 30),
        (32, other, 0, 62),
    ] {
        studio.play(level, source, channel);
        assert_eq!(studio.levels(), [total, 0]);
    }
}

#[test]
fn an_entity_cannot_pile_up_one_sound() {
    let mut studio = Studio::new();
    let pellet = studio.steady(10);
    for expected in [10, 20, 30, 40, 50, 50] {
        (0..11).for_each(|_| studio.sound.play(pellet, at(0.0, 1.0), 0).unwrap());
        assert_eq!(studio.levels(), [expected, 0]);
        studio.record(240);
    }
}

#[test]
fn any_rate_keeps_its_pitch_and_length() {
    for rate in [4000, 8000, 11_025, 32_075, 192_000] {
        let mut studio = Studio::new();
        let id = studio.register(rate, &sine(rate, 100.0, rate / 5));
        studio.sound.play(id, Source::Listener, 0).unwrap();
        assert_is_sine(&studio.record(1600), 0, 100.0);
        assert_eq!(studio.record(50)[1..], [[0.0; 2]; 49]);
    }
}

#[test]
fn a_loop_has_no_seam_and_stops_when_it_is_not_named() {
    let mut studio = Studio::new();
    let hum = Loop { entity: 9, sound: studio.register(3150, &sine(3150, 90.0, 35)), origin: Vec3::Y };
    let mut output = studio.record(123);
    for _ in 0..20 {
        studio.update(&[], &[hum]);
        output.extend(studio.record(100));
    }
    assert_is_sine(&output, 123 + 40, 90.0);
    studio.update(&[], &[]);
    assert_eq!(studio.record(100)[40..], [[0.0; 2]; 60]);
}

#[test]
fn loops_of_one_sound_add_up_to_twice_full_volume() {
    let mut studio = Studio::new();
    let sound = studio.steady(100);
    let hum = |y| Loop { entity: 9, sound, origin: Vec3::Y * y };
    studio.update(&[], &[hum(1.0), hum(705.0), hum(-705.0)]);
    assert_eq!(studio.levels(), [150, 50]);
    studio.update(&[], &[hum(1.0); 500]);
    assert_eq!(studio.levels(), [202, 0]);
}

#[test]
fn sixty_four_loud_sources_are_turned_down_rather_than_clipped() {
    let mut studio = Studio::new();
    let id = studio.register(RATE, &sine(RATE, 200.0, 2000));
    for entity in 1..=64 {
        studio.sound.play(id, Source::Point { entity, origin: Vec3::Y }, 0).unwrap();
    }
    let output = studio.record(2000);
    assert!(output.iter().all(|[left, _]| left.abs() <= 1.0));
    let at_the_top = output.iter().filter(|[left, _]| left.abs() > 0.999).count();
    assert!((1..500).contains(&at_the_top), "{at_the_top}");

    studio.record(4000);
    studio.play(100, Source::Listener, 0);
    assert_eq!(studio.levels(), [100, 100]);
}

#[test]
fn a_crowd_of_sounds_pushes_out_the_oldest_but_not_the_listeners() {
    let mut studio = Studio::new();
    studio.play(1, Source::Listener, 0);
    studio.play(50, at(0.0, 1.0), 0);
    (0..MAX_VOICES - 2).for_each(|_| studio.play(0, at(0.0, 1.0), 0));
    assert_eq!(studio.levels(), [51, 1]);
    studio.play(20, at(0.0, 1.0), 0);
    assert_eq!(studio.levels(), [21, 1]);
}

#[test]
fn a_change_of_gain_does_not_restart_a_sound_that_has_ended() {
    let mut studio = Studio::new();
    studio.play(100, Source::Listener, 0);
    studio.record(2 * RATE as usize + 1);
    studio.sound.set_volume(0.5);
    studio.update(&[], &[]);
    assert_eq!(studio.levels(), [0, 0]);
}

#[test]
fn a_stalled_device_catches_up_with_what_should_be_playing() {
    let mut studio = Studio::new();
    let sound = studio.steady(100);
    for step in 0..20_000 {
        studio.update(&[], &[Loop { entity: 9, sound, origin: Vec3::Y * (100 + step % 2) as f32 }]);
    }
    studio.sound.stop_all();
    assert_ne!(studio.levels(), [0, 0]);
    studio.update(&[], &[]);
    assert_eq!(studio.levels(), [0, 0]);
}

#[test]
fn the_volume_scales_everything_and_stays_in_range() {
    let mut studio = Studio::new();
    studio.play(100, Source::Listener, 0);
    for (volume, level) in [(0.25, 25), (7.0, 100), (f32::NAN, 0), (-1.0, 0)] {
        studio.sound.set_volume(volume);
        studio.update(&[], &[]);
        assert_eq!(studio.levels(), [level; 2]);
    }
}

#[test]
fn a_reset_silences_and_forgets() {
    let mut studio = Studio::new();
    studio.play(100, Source::Listener, 0);
    assert_eq!(studio.levels(), [100, 100]);
    studio.sound.reset();
    assert_eq!((studio.levels(), studio.sound.find("1")), ([0, 0], None));
}

#[test]
fn a_silent_system_checks_ids_all_the_same() {
    let mut sound = Sound::silent();
    let (known, unknown) = (sound.register("hit", sample(RATE, &[1])).unwrap(), SoundId(1));
    assert_eq!(sound.play(known, Source::Listener, 0), Ok(()));
    assert_eq!(sound.play(unknown, Source::Listener, 0), Err(UnknownSound(unknown)));
    let loops = [Loop { entity: 1, sound: unknown, origin: Vec3::splat(9999.0) }];
    assert_eq!(sound.update(&Frame { loops: &loops, ..Frame::default() }), Err(UnknownSound(unknown)));
    assert_eq!(sound.take_error(), None);
}

#[test]
fn a_name_that_is_too_long_is_not_kept() {
    let mut sound = Sound::silent();
    let [longest, longer] = [255, 256].map(|length| "\u{e9}".repeat(length));

    assert!(sound.register(&longest, sample(8000, &[1])).is_ok());
    assert_eq!(sound.register(&longer, sample(8000, &[1])), Err(crate::SoundError::LongName(longest)));
}
