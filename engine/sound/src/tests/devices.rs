//! Devices that come and go, and a real one.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cpal::ErrorKind;

use super::{sample, wave};
use crate::device::Device;
use crate::output::Output;
use crate::*;

const FRAME: Duration = Duration::from_millis(100);

/// A socket for a device of the given rate, and what has been opened on it.
#[derive(Default)]
struct Socket {
    rate: Option<u32>,
    opened: Option<(Mixer, SyncSender<cpal::Error>)>,
}

fn sound_on(socket: Arc<Mutex<Socket>>) -> Sound {
    Sound::opening_with(Arc::new(move || {
        let mut socket = socket.lock().unwrap();
        let rate = socket.rate.ok_or(SoundError::NoDevice)?;
        let ((output, mixer), (report, failures)) = (Output::new(rate), mpsc::sync_channel(1));
        socket.opened = Some((mixer, report));
        Ok((Device { description: rate.to_string(), _stream: Box::new(()), failures }, output))
    }))
}

fn next_news(sound: &mut Sound) -> News {
    let frame = |_| {
        std::thread::sleep(Duration::from_millis(1));
        sound.tend(Settings::default(), FRAME).pop()
    };
    (0..60_000).find_map(frame).expect("no news came")
}

#[test]
fn sound_starts_when_a_device_appears_and_moves_on_when_it_fails_or_stalls() {
    let socket = Arc::<Mutex<Socket>>::default();
    let mut sound = sound_on(socket.clone());
    let id = sound.register("hum", sample(8000, &[16_384; 4000])).unwrap();
    sound.play_music(None, Some(Music::open("tune", wave(8000, &[8192; 4000])).unwrap()));
    assert_eq!(next_news(&mut sound), News::Lost(SoundError::NoDevice));
    assert!((0..100).all(|_| sound.tend(Settings::default(), FRAME).is_empty()));

    for (rate, fails) in [(8000, true), (11_025, false), (22_050, true)] {
        socket.lock().unwrap().rate = Some(rate);
        assert_eq!(next_news(&mut sound), News::Opened(rate.to_string()));
        let (mut mixer, report) = socket.lock().unwrap().opened.take().unwrap();
        let mut output = [[0.0; 2]; 200];
        sound.play(id, Source::Listener, 0).unwrap();
        mixer.mix(&mut output);
        assert!((output[199][0] - 0.498).abs() < 0.001, "{:?}", output[199]);

        if fails {
            report.send(cpal::Error::with_message(ErrorKind::DeviceNotAvailable, "unplugged")).unwrap();
        }
        let cause = if fails { "unplugged" } else { "the device has stopped taking sound" };
        assert_eq!(next_news(&mut sound), News::Lost(SoundError::Device(cause.to_owned())));
    }
}

#[test]
fn a_device_is_held_only_while_it_is_wanted() {
    let socket = Arc::new(Mutex::new(Socket { rate: Some(8000), opened: None }));
    let mut sound = sound_on(socket.clone());
    for _ in 0..2 {
        assert!(
            (0..100)
                .all(|_| sound.tend(Settings { use_device: false, ..Settings::default() }, FRAME).is_empty())
        );
        assert_eq!(sound.describe(), "no audio output");
        assert_eq!(next_news(&mut sound), News::Opened("8000".to_owned()));
    }
}

#[test]
fn a_device_that_is_stuck_does_not_keep_the_game_from_ending() {
    struct Stuck(Arc<Mutex<()>>);
    impl Drop for Stuck {
        fn drop(&mut self) {
            drop(self.0.lock());
        }
    }
    let gate = Arc::new(Mutex::new(()));
    let (_shut, shared) = (gate.lock(), gate.clone());
    let mut sound = Sound::opening_with(Arc::new(move || {
        let (_stream, failures) = (Box::new(Stuck(shared.clone())), mpsc::channel().1);
        Ok((Device { description: String::new(), _stream, failures }, Output::new(8000).0))
    }));
    assert_eq!(next_news(&mut sound), News::Opened(String::new()));
    drop(sound);
    assert_eq!(Arc::strong_count(&gate), 2, "the device is still closing");
}

/// ALSA reads its set-up from the environment, so this runs itself again with one of its own.
#[test]
#[cfg(target_os = "linux")]
fn samples_reach_a_real_alsa_device() {
    if std::env::var_os("HARENA_PLAY").is_some() {
        let mut sound = Sound::speakers();
        assert!(matches!(next_news(&mut sound), News::Opened(_)));
        let id = sound.register("hum", sample(22_050, &[16_384; 11_025])).unwrap();
        sound.play(id, Source::Point { entity: 1, origin: glam::Vec3::Y }, 0).unwrap();
        while sound.voices() > 0 {
            assert_eq!(sound.tend(Settings::default(), Duration::ZERO), []);
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (config, heard) = (folder.path().join("alsa.conf"), folder.path().join("heard"));
    // The device takes sound as fast as it is made, so its silence is squeezed out on the way to the disk.
    let file =
        format!("type file; slave.pcm {{ type null }}; file \"|tr -d '\\\\000' > '{}'\"", heard.display());
    let slave = format!("pcm {{ {file} }}; format S16_LE; rate 48000; channels 2");
    std::fs::write(&config, format!("pcm.default {{ type plug; slave {{ {slave} }} }}")).unwrap();
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("samples_reach_a_real_alsa_device")
        .env("HARENA_PLAY", "1")
        .env("ALSA_CONFIG_PATH", config)
        .output()
        .unwrap();
    assert!(run.status.success(), "{run:?}");

    let bytes = std::fs::read(heard).unwrap();
    let levels: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    assert_eq!(levels.len(), 24_000, "half a second, on the left alone");
    assert!(levels.iter().all(|level| (8127..=8128).contains(level)));
}
