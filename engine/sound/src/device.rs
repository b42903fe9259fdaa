//! The system's audio output.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use crate::output::Output;
use crate::{Mixer, SoundError};

/// Frames mixed at a time, and asked of the device: about 10 ms, so that a shot is heard as it is seen.
const BLOCK_FRAMES: usize = 512;

/// A running output stream.
pub struct Device {
    /// Its name and format, for the player.
    pub description: String,
    /// Whatever keeps it running.
    pub _stream: Box<dyn Send>,
    pub failures: Receiver<cpal::Error>,
}

/// Opens the default device for a moment, and describes it.
pub fn probe() -> Result<String, SoundError> {
    Device::open("").map(|(device, _)| device.description)
}

impl Device {
    /// The names of the system's outputs.
    pub fn names() -> Vec<String> {
        let mut names: Vec<String> = outputs().map(|(name, _)| name).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Starts the device `wanted`, or else the default one, and gives the means to play on it.
    pub fn open(wanted: &str) -> Result<(Self, Output), SoundError> {
        if cfg!(target_os = "linux") && !alsa_has_somewhere_to_play() {
            return Err(SoundError::NoDevice);
        }
        // ALSA has several devices to one name, of which some are busy.
        let chosen =
            (!wanted.is_empty()).then(outputs).into_iter().flatten().filter(|(name, _)| name == wanted);
        chosen.map(|(_, device)| Self::start_on(device)).find_map(Result::ok).map_or_else(
            || Self::start_on(cpal::default_host().default_output_device().ok_or(SoundError::NoDevice)?),
            Ok,
        )
    }

    fn start_on(device: cpal::Device) -> Result<(Self, Output), SoundError> {
        let supported = device.default_output_config().map_err(describe)?;
        let start = match supported.sample_format() {
            SampleFormat::U8 => Self::start::<u8>,
            SampleFormat::I16 => Self::start::<i16>,
            SampleFormat::U16 => Self::start::<u16>,
            SampleFormat::I24 => Self::start::<cpal::I24>,
            SampleFormat::I32 => Self::start::<i32>,
            SampleFormat::F64 => Self::start::<f64>,
            _ => Self::start::<f32>,
        };
        let config = StreamConfig::from(supported);
        start(&device, StreamConfig { buffer_size: BufferSize::Fixed(BLOCK_FRAMES as u32), ..config })
            .or_else(|_| start(&device, config))
            .map_err(describe)
    }

    /// Why the stream has stopped, if it has.
    pub fn failure(&self) -> Option<SoundError> {
        self.failures.try_recv().ok().map(describe)
    }

    fn start<T>(device: &cpal::Device, config: StreamConfig) -> Result<(Self, Output), cpal::Error>
    where
        T: SizedSample + FromSample<f32>,
    {
        let (output, mut mixer) = Output::new(config.sample_rate);
        let channels = usize::from(config.channels);
        let (report, failures) = mpsc::sync_channel(1);
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                // A full channel already holds the first failure, which is the one worth telling.
                report.try_send(error).ok();
            }
        };
        let on_data = move |output: &mut [T], _: &_| fill(&mut mixer, output, channels);
        let stream = device.build_output_stream(config, on_data, on_error, None)?;
        stream.play()?;
        let name =
            device.description().map_or_else(|_| "the default device".to_owned(), |it| it.name().to_owned());
        let description = format!("{name}, {} Hz, {channels} channels", config.sample_rate);
        Ok((Self { description, _stream: Box::new(stream), failures }, output))
    }
}

/// Each output, with a name that a cvar and a command can hold.
fn outputs() -> impl Iterator<Item = (String, cpal::Device)> {
    let may_ask = !cfg!(target_os = "linux") || alsa_has_somewhere_to_play();
    let devices = may_ask.then(|| cpal::default_host().output_devices().ok()).flatten();
    devices.into_iter().flatten().filter_map(|device| {
        let is_odd = |character| !matches!(character, ' '..='~') || "\";".contains(character);
        Some((device.description().ok()?.name().replace(is_odd, "?"), device))
    })
}

/// Mixes into the first two of the device's `channels`, or into its only one.
fn fill<T: SizedSample + FromSample<f32>>(mixer: &mut Mixer, output: &mut [T], channels: usize) {
    let mut block = [[0.0; 2]; BLOCK_FRAMES];
    output.fill(T::EQUILIBRIUM);
    for part in output.chunks_mut(BLOCK_FRAMES * channels) {
        let block = &mut block[..part.len() / channels];
        mixer.mix(block);
        for (frame, &[left, right]) in part.chunks_exact_mut(channels).zip(&*block) {
            match frame {
                [first, second, ..] => (*first, *second) = (T::from_sample(left), T::from_sample(right)),
                mono => mono.fill(T::from_sample(left.midpoint(right))),
            }
        }
    }
}

/// Whether there is a card, a sound server or a user's own set-up.
///
/// With none of them ALSA is sure to fail, and prints a screenful to stderr as it does.
fn alsa_has_somewhere_to_play() -> bool {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let holds = |folder, file| variable(folder).is_some_and(|folder| folder.join(file).exists());
    let is_card = |entry: DirEntry| entry.file_name().to_string_lossy().starts_with("pcm");
    std::fs::read_dir("/dev/snd").is_ok_and(|entries| entries.flatten().any(is_card))
        || Path::new("/etc/asound.conf").exists()
        || ["PULSE_SERVER", "PIPEWIRE_REMOTE", "ALSA_CONFIG_PATH"]
            .into_iter()
            .any(|name| variable(name).is_some())
        || ["pulse/native", "pipewire-0"].into_iter().any(|socket| holds("XDG_RUNTIME_DIR", socket))
        || [".asoundrc", ".config/alsa/asoundrc"].into_iter().any(|file| holds("HOME", file))
}

fn describe(error: cpal::Error) -> SoundError {
    SoundError::Device(error.to_string().replace('\n', " "))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::tests::sample;
    use crate::{Sound, Source};

    #[test]
    fn any_number_of_speakers_is_served() {
        for expected in [&[4064_i16][..], &[8128, 0], &[8128, 0, 0, 0, 0, 0]] {
            let (mut sound, mut mixer) = Sound::offline(8000);
            let id = sound.register("hum", sample(8000, &[16_384; 2000])).unwrap();
            sound.play(id, Source::Point { entity: 9, origin: Vec3::Y * 64.0 }, 0).unwrap();
            let mut output = vec![1; 1100 * expected.len()];
            let heap = allocation_counter::measure(|| fill(&mut mixer, &mut output, expected.len()));
            assert_eq!(heap.count_total, 0);
            assert_eq!(output, expected.repeat(1100));
        }
    }
}
