//! Music, and recordings.

use std::time::Duration;

use super::studio::*;
use super::{installed, wave};
use crate::listener::FULL_GAIN;
use crate::*;

/// As loud as an effect, so that the same measures serve.
const SETTINGS: Settings =
    Settings { volume: 1.0, music_volume: FULL_GAIN, doppler: true, muted: false, use_device: true };

fn music(rate: u32, values: &[i16]) -> Option<Music> {
    Some(Music::open("tune.wav", wave(rate, values)).unwrap())
}

/// Plays so many frames of the game, each a tenth of a second long.
fn play(studio: &mut Studio, frames: usize) -> (Vec<[f32; 2]>, Vec<News>) {
    let (mut output, mut news) = (Vec::new(), Vec::new());
    for _ in 0..frames {
        news.extend(studio.sound.tend(SETTINGS, Duration::from_millis(100)));
        output.extend(studio.record(RATE as usize / 10));
    }
    (output, news)
}

#[test]
fn an_intro_runs_into_its_loop_and_the_loop_into_itself_without_a_seam() {
    let mut studio = Studio::new();
    let tune = sine(3150, 90.0, 9999);
    // The cuts are in the middle of a wave, where a frame lost or doubled would show.
    studio.sound.play_music(music(3150, &tune[..1500]), music(3150, &tune[1500..][..35 * 40]));
    assert_is_sine(&play(&mut studio, 30).0, 30, 90.0);
}

#[test]
fn an_intro_and_its_loop_each_keep_their_pitch() {
    let mut studio = Studio::new();
    studio
        .sound
        .play_music(music(44_100, &sine(44_100, 200.0, 22_050)), music(2000, &sine(2000, 300.0, 2000)));
    let (output, _) = play(&mut studio, 10);
    assert!(strength(&output[..3600], 200.0) > 0.99 && strength(&output[4400..], 300.0) > 0.99);
}

#[test]
fn music_plays_through_a_long_frame_and_stops_at_once_without_a_click() {
    let mut studio = Studio::new();
    studio.sound.play_music(None, music(RATE, &[8192; 4000]));
    studio.set(SETTINGS);
    studio.record(7000);
    assert_eq!((studio.levels(), studio.sound.music()), ([100, 100], Some("tune.wav")));

    studio.set(Settings { volume: 0.5, music_volume: FULL_GAIN / 2.0, ..SETTINGS });
    assert_eq!(studio.levels(), [25, 25]);
    studio.sound.play_music(None, None);
    assert!(studio.record(1)[0][0] > 0.02);
    assert_eq!((studio.levels(), studio.sound.music()), ([0, 0], None));

    studio.sound.play_music(music(RATE, &[-8192; 500]), None);
    studio.set(SETTINGS);
    assert_eq!(studio.levels(), [-100, -100]);
    assert_eq!(play(&mut studio, 2).0[500..], [[0.0; 2]; 1100]);
}

#[test]
fn an_ogg_loops_at_its_exact_length() {
    let vfs = installed();
    let file = vfs.list("sound/player/neko", ".ogg").into_iter().next().unwrap();
    let bytes = vfs.read(&format!("sound/player/neko/{file}")).unwrap();
    let sample = Sample::decode(&file, bytes.clone()).unwrap();
    let (mut sound, mut mixer) = Sound::offline(sample.rate());
    sound.play_music(None, Some(Music::open(&file, bytes).unwrap()));
    let mut output = vec![[0.0; 2]; 3 * sample.frames()];
    for block in output.chunks_mut(5000) {
        sound.tend(Settings::default(), Duration::ZERO);
        mixer.mix(block);
    }
    let played = output.iter().map(|[left, _]| (left * 32_768.0).round() as i16);
    assert!(played.eq(sample.sides()[0].repeat(3)));
}

#[test]
fn damaged_music_plays_up_to_the_damage_and_says_so_once() {
    let mut bytes = installed().read("music/OA01.ogg").unwrap();
    bytes[15_000] ^= 1;
    let mut studio = Studio::new();
    studio.sound.play_music(None, Some(Music::open("a.ogg", bytes).unwrap()));
    let (output, news) = play(&mut studio, 50);
    let [News::Damaged(error)] = &news[..] else { panic!("{news:?}") };
    assert!(error.to_string().starts_with("a.ogg: the Ogg page at byte 1"), "{error}");
    assert!(output[30_000..].iter().any(|[left, _]| left.abs() > 0.01));
}

#[test]
fn music_of_no_length_or_next_to_none_does_not_hold_up_the_game() {
    let mut studio = Studio::new();
    studio.sound.play_music(None, music(RATE, &[]));
    let empty = SoundError::decode("tune.wav", "the file holds no samples");
    assert_eq!((play(&mut studio, 3).1, studio.sound.music()), (vec![News::Damaged(empty)], None));

    studio.sound.play_music(None, music(384_000, &[9]));
    let heap = allocation_counter::measure(|| studio.set(SETTINGS));
    assert!(heap.count_total < 2000, "{heap:?}");
}

#[test]
fn a_recording_takes_all_sound_from_the_speakers_and_is_not_muted() {
    let mut studio = Studio::new();
    studio.sound.play_music(None, music(RATE, &[8192; 4000]));
    studio.set(SETTINGS);
    studio.sound.start_recording(RATE);
    studio.set(Settings { muted: true, ..SETTINGS });
    studio.play(100, Source::Listener, 0);
    let mut frames = [[0.0; 2]; 100];
    studio.sound.record(&mut frames);
    assert!((frames[99][0] - FULL_GAIN / 2.0).abs() < 1e-4);
    assert_eq!(studio.levels(), [0, 0]);

    studio.sound.stop_recording();
    studio.set(SETTINGS);
    assert_eq!(studio.levels(), [100, 100]);
}
