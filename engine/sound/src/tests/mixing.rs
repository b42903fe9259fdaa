//! What comes out of the mixer for what the game asks.

use glam::Vec3;

use super::sample;
use super::studio::*;
use crate::*;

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
fn sounds_overlap_on_the_channels_of_quake_and_replace_each_other_on_higher_ones() {
    let mut studio = Studio::new();
    let other = Source::Point { entity: 8, origin: Vec3::Y };
    for (level, source, channel, total) in [
        (1, at(0.0, 1.0), 8, 1),
        (2, at(0.0, 1.0), 8, 2),
        (4, other, 8, 6),
        (8, other, 9, 14),
        (16, other, 7, 30),
        (32, other, 7, 62),
    ] {
        studio.play(level, source, channel);
        assert_eq!(studio.levels(), [total, 0]);
    }
    studio.sound.stop_effects(|entity, channel| (entity, channel) == (8, 7));
    assert_eq!(studio.levels(), [14, 0]);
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
        assert_is_sine(&studio.record(1600)[..1590], 10, 100.0);
        assert_eq!(studio.record(50)[1..], [[0.0; 2]; 49]);
    }
}

#[test]
fn resampling_keeps_the_treble_and_adds_no_pitch_of_its_own() {
    // A sound, its pitch, and where a crude resampler would put a ghost of it.
    for (rate, hertz, wanted, ghost) in [
        (4000, 1400.0, 1.0, 2600.0),
        (3150, 1000.0, 1.0, 2150.0),
        (16_000, 6000.0, 0.0, 2000.0),
        (44_100, 9000.0, 0.0, 1000.0),
    ] {
        let mut studio = Studio::new();
        let id = studio.register(rate, &sine(rate, hertz, rate));
        studio.sound.play(id, Source::Listener, 0).unwrap();
        let output = &studio.record(4200)[200..];
        assert!((strength(output, hertz) - wanted).abs() < 0.005, "{rate}: {}", strength(output, hertz));
        assert!(strength(output, ghost) < 0.001, "{rate}: {}", strength(output, ghost));
    }
}

#[test]
fn a_missile_whistles_as_it_passes_close_and_others_of_its_kind_do_not() {
    // At 50 units, and 1,000 away in a second, the pitch is (1000 / 500) squared.
    let velocity = Vec3::X * (1000_f32.powi(2) - 50_f32.powi(2)).sqrt();
    for (distance, velocity, ambient, doppler, hertz) in [
        (50.0, velocity, false, true, 400.0),
        (50.0, velocity, false, false, 100.0),
        (50.0, velocity, true, true, 100.0),
        (50.0, Vec3::ZERO, false, true, 100.0),
        (50.0, Vec3::NAN, false, true, 100.0),
        (110.0, velocity, false, true, 100.0),
    ] {
        let mut studio = Studio::new();
        studio.set(Settings { doppler, ..Settings::default() });
        let sound = studio.register(4000, &sine(4000, 100.0, 400));
        let far = Loop { entity: 8, ..hum(sound, Vec3::Y * 1205.0) };
        studio.update(&[], &[Loop { velocity, ambient, ..hum(sound, Vec3::Y * distance) }, far]);
        let output = &studio.record(1000)[200..];
        assert!(strength(output, hertz) > 0.7, "{distance} {velocity} {ambient} {doppler}");
        assert!(strength(output, 100.0) > 0.09);
    }
}

#[test]
fn an_ambient_loop_is_quieter() {
    let mut studio = Studio::new();
    let sound = studio.steady(127);
    studio.update(&[], &[Loop { ambient: true, ..hum(sound, Vec3::Y) }]);
    assert_eq!(studio.levels(), [90, 0]);
}

#[test]
fn water_takes_the_treble_and_leaves_the_bass() {
    let mut studio = Studio::new();
    for hertz in [100.0, 3000.0] {
        let id = studio.register(RATE, &sine(RATE, hertz, 2000));
        studio.sound.play(id, Source::Listener, 0).unwrap();
    }
    studio.sound.update(&Frame { muffled: true, ..Frame::default() }).unwrap();
    let output = studio.record(800);
    assert!(strength(&output, 100.0) > 0.95 && strength(&output, 3000.0) < 0.33);
}

#[test]
fn a_loop_has_no_seam_and_stops_when_it_is_not_named() {
    let mut studio = Studio::new();
    let hum = hum(studio.register(3150, &sine(3150, 90.0, 35)), Vec3::Y);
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
    let hum = |y| hum(sound, Vec3::Y * y);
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
fn a_crowd_of_sounds_pushes_out_the_oldest_but_not_the_listeners_or_the_announcers() {
    let mut studio = Studio::new();
    studio.play(1, Source::Listener, 0);
    studio.play(2, at(0.0, 1.0), 7);
    studio.play(50, at(0.0, 1.0), 0);
    (0..MAX_VOICES - 3).for_each(|_| studio.play(0, at(0.0, 1.0), 0));
    assert_eq!(studio.levels(), [53, 1]);
    studio.play(20, at(0.0, 1.0), 0);
    assert_eq!(studio.levels(), [23, 1]);
}

#[test]
fn a_change_of_gain_does_not_restart_a_sound_that_has_ended() {
    let mut studio = Studio::new();
    studio.update(&[(9, Vec3::Y)], &[]);
    studio.play(100, Source::Entity(9), 0);
    studio.record(2 * RATE as usize + 1);
    studio.update(&[(9, Vec3::X)], &[]);
    assert_eq!(studio.levels(), [0, 0]);
}

#[test]
fn a_stalled_device_catches_up_with_what_should_be_playing() {
    let mut studio = Studio::new();
    let sound = studio.steady(100);
    for step in 0..20_000 {
        studio.update(&[], &[hum(sound, Vec3::Y * (100 + step % 2) as f32)]);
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
        studio.set(Settings { volume, ..Settings::default() });
        assert_eq!(studio.levels(), [level; 2]);
    }
    for (muted, level) in [(true, 0), (false, 100)] {
        studio.set(Settings { muted, ..Settings::default() });
        assert_eq!(studio.levels(), [level; 2]);
    }
}

#[test]
fn a_reset_silences_and_forgets() {
    let mut studio = Studio::new();
    studio.play(100, Source::Listener, 0);
    assert_eq!(studio.levels(), [100, 100]);
    studio.sound.reset();
    // The mixer lets go of the sample here, and must not be the one to free it.
    assert_eq!((studio.levels(), studio.sound.find("1")), ([0, 0], None));
}

#[test]
fn a_silent_system_checks_ids_all_the_same() {
    let mut sound = Sound::silent();
    let (known, unknown) = (sound.register("hit", sample(RATE, &[1])).unwrap(), SoundId(1));
    assert_eq!(sound.play(known, Source::Listener, 0), Ok(()));
    assert_eq!(sound.play(unknown, Source::Listener, 0), Err(UnknownSound(unknown)));
    let loops = [hum(unknown, Vec3::splat(9999.0))];
    assert_eq!(sound.update(&Frame { loops: &loops, ..Frame::default() }), Err(UnknownSound(unknown)));
}

#[test]
fn a_name_that_is_too_long_is_not_kept() {
    let mut sound = Sound::silent();
    let [longest, longer] = [255, 256].map(|length| "\u{e9}".repeat(length));

    assert!(sound.register(&longest, sample(8000, &[1])).is_ok());
    assert_eq!(sound.register(&longer, sample(8000, &[1])), Err(crate::SoundError::LongName(longest)));
}
