//! Real, odd and broken sound files.

use std::collections::BTreeSet;
use std::time::Duration;

use harena_formats::wav::chunk;
use harena_vfs::Vfs;

use super::{data, installed, pcm_format, riff, sample};
use crate::{MAX_SAMPLE_BYTES, Sample};

/// The files under `sound`, at any depth, whose names end in `extension`.
fn effects(vfs: &Vfs, extension: &str) -> BTreeSet<String> {
    let (mut folders, mut seen, mut files) = (vec!["sound".to_owned()], BTreeSet::new(), BTreeSet::new());
    while let Some(folder) = folders.pop() {
        let list =
            |extension| vfs.list(&folder, extension).into_iter().map(|name| format!("{folder}/{name}"));
        files.extend(list(extension));
        folders.extend(list("/").filter(|inner| seen.insert(inner.clone())));
    }
    files
}

fn frames(bytes: Vec<u8>) -> Vec<[f32; 2]> {
    let sample = Sample::decode("odd.wav", bytes).unwrap();
    let (left, right) = (&sample.sides()[0], sample.sides().last().unwrap());
    left.iter()
        .zip(right)
        .map(|(left, right)| [left, right].map(|value| f32::from(*value) / 32_768.0))
        .collect()
}

#[test]
fn every_installed_effect_decodes() {
    let vfs = installed();
    let (waves, oggs) = (effects(&vfs, ".wav"), effects(&vfs, ".ogg"));
    assert!(waves.len() > 400 && oggs.len() >= 14, "{} and {}", waves.len(), oggs.len());
    let decoded = waves.iter().chain(&oggs).map(|path| Sample::decode(path, vfs.read(path).unwrap()));
    let (samples, errors): (Vec<_>, Vec<_>) = decoded.partition(Result::is_ok);
    assert_eq!(errors, []);
    let rates: BTreeSet<_> = samples.iter().flatten().map(Sample::rate).collect();
    assert!(rates.is_superset(&[11_025, 16_000, 22_050, 32_000, 32_075, 44_100].into()), "{rates:?}");
}

#[test]
fn eight_bit_samples_are_unsigned() {
    let file = riff(&[chunk(b"fmt ", &pcm_format(1, 11_025, 8)), chunk(b"data", &[0, 128, 192])]);
    assert_eq!(frames(file), [[-1.0; 2], [0.0; 2], [0.5; 2]]);
}

#[test]
fn stereo_keeps_its_sides() {
    let file = riff(&[chunk(b"fmt ", &pcm_format(2, 44_100, 16)), data(&[16_384, -8192])]);
    assert_eq!(frames(file), [[0.5, -0.25]]);
}

#[test]
fn wide_integers_and_floats_play_too() {
    let wide = [chunk(b"fmt ", &pcm_format(1, 96_000, 24)), chunk(b"data", &[0, 0, 0x40])];
    let float = [&[3, 0], &pcm_format(1, 96_000, 32)[2..]].concat();
    let float = [chunk(b"fmt ", &float), chunk(b"data", &[0.5_f32, -9.0].map(f32::to_le_bytes).concat())];
    assert_eq!(frames(riff(&wide)), [[0.5; 2]]);
    assert_eq!(frames(riff(&float)), [[0.5; 2], [-1.0; 2]]);
}

#[test]
fn other_chunks_may_be_anywhere() {
    let format = chunk(b"fmt ", &[pcm_format(1, 32_075, 16), vec![9, 9]].concat());
    let (cue, list, fact) = (chunk(b"cue ", b"odd"), chunk(b"LIST", b"INFOjunk"), chunk(b"fact", &[7; 4]));
    assert_eq!(frames(riff(&[cue, list, format.clone(), fact, data(&[16_384])])), [[0.5; 2]]);
    assert_eq!(frames(riff(&[data(&[16_384]), format])), [[0.5; 2]]);
}

#[test]
fn a_file_plays_as_far_as_it_goes_whatever_its_lengths_say() {
    let mut file = riff(&[chunk(b"fmt ", &pcm_format(1, 8000, 16)), data(&[16_384; 100])]);
    file[4..8].fill(0);
    file.truncate(44 + 5);
    assert_eq!(frames(file), [[0.5; 2]; 2]);
}

#[test]
fn the_duration_follows_from_the_rate() {
    assert_eq!(sample(8000, &[0; 2000]).duration(), Duration::from_millis(250));
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let with = |channels, rate, body| riff(&[chunk(b"fmt ", &pcm_format(channels, rate, 8)), body]);
    for (bytes, cause) in [
        (Vec::new(), "not a WAV or Ogg Vorbis file"),
        (riff(&[data(&[1])]), "the WAV file has no format chunk"),
        (with(1, 8000, Vec::new()), "the WAV file has no data chunk"),
        (with(1, 8000, data(&[])), "the file holds no samples"),
        (with(6, 8000, data(&[0; 3])), "the file has 6 channels; it must be mono or stereo"),
        (
            riff(&[chunk(b"fmt ", &[&[1, 0, 255, 255], &pcm_format(1, 8000, 16)[4..]].concat()), data(&[1])]),
            "the file has 65535 channels; it must be mono or stereo",
        ),
        (with(1, 999_999, data(&[1])), "the sample rate is 999999 Hz; it must be from 1 to 384000"),
        (vec![0; MAX_SAMPLE_BYTES + 1], "the sound is larger than the limit of 32 MiB"),
        (
            with(1, 8000, chunk(b"data", &vec![0; MAX_SAMPLE_BYTES / 2 + 1])),
            "the sound is larger than the limit of 32 MiB",
        ),
    ] {
        assert_eq!(Sample::decode("a/b.wav", bytes).unwrap_err().to_string(), format!("a/b.wav: {cause}"));
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_no_more_sound_than_it_had() {
    let vfs = installed();
    let ogg = vfs.read(effects(&vfs, ".ogg").first().unwrap()).unwrap();
    let wave = riff(&[chunk(b"fmt ", &pcm_format(1, 8000, 8)), data(&[1; 20])]);
    for file in [ogg, wave] {
        let frames = Sample::decode("whole", file.clone()).unwrap().frames();
        for at in (0..44).chain((44..file.len()).step_by(997)) {
            let changed = |byte| [&file[..at], &[byte], &file[at + 1..]].concat();
            for damaged in [file[..at].to_vec(), changed(0), changed(0xFF)] {
                match Sample::decode("damaged", damaged) {
                    Ok(sample) => assert!((1..=frames).contains(&sample.frames())),
                    Err(error) => assert!(error.to_string().starts_with("damaged: ")),
                }
            }
        }
    }
}
