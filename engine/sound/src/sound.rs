//! The game's side of sound: what is registered, what plays, and where it goes.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use harena_formats::roq::Soundtrack;

use crate::bank::Bank;
use crate::device::Device;
use crate::link::{LANES, MOVIE, MUSIC};
use crate::output::Output;
use crate::scene::Scene;
use crate::speakers::{Opener, Speakers};
use crate::stream::Stream;
use crate::{Frame, Mixer, Music, Sample, SoundError, SoundId, Source, UnknownSound};

/// The sound system. It starts at full volume.
pub struct Sound {
    /// First, so that the audio thread has ended before the samples that it plays are let go.
    sinks: Sinks,
    bank: Bank,
    scene: Scene,
    streams: [Option<Stream>; LANES],
    settings: Settings,
    /// How many times the sound has gone somewhere new.
    moves: u64,
    news: Vec<News>,
    /// The device that the player has chosen, and those that there were when first asked.
    chosen: String,
    outputs: Option<Vec<String>>,
}

/// What the player has chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// A factor on everything, from 0 to 1.
    pub volume: f32,
    /// A further one on music.
    pub music_volume: f32,
    /// Whether loops that pass close by are shifted in pitch.
    pub doppler: bool,
    /// Whether nothing is heard, though all plays on. A recording is not muted.
    pub muted: bool,
    /// Whether the system's device may be held.
    pub use_device: bool,
}

/// Something to tell the player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum News {
    /// Sound now goes to the device that this describes.
    Opened(String),
    /// There is no device, until further news.
    Lost(SoundError),
    /// A piece of music has ended early.
    Damaged(SoundError),
}

/// Where sound can go.
struct Sinks {
    usual: Sink,
    /// While this is there, it gets everything.
    recording: Option<(Output, Mixer)>,
}

enum Sink {
    Nowhere,
    Offline(Output),
    Speakers(Speakers),
}

impl Default for Settings {
    fn default() -> Self {
        Self { volume: 1.0, music_volume: 1.0, doppler: true, muted: false, use_device: true }
    }
}

impl Sound {
    /// Plays through the system's default device whenever there is one, from the first [`Self::tend`] on.
    pub fn speakers() -> Self {
        Self::opening_with(Arc::new(|| Device::open("")))
    }

    /// Accepts and checks everything, and plays nothing.
    pub fn silent() -> Self {
        Self::new(Sink::Nowhere)
    }

    /// Plays into a mixer that the caller runs, at `rate` frames a second.
    pub fn offline(rate: u32) -> (Self, Mixer) {
        let (output, mixer) = Output::new(rate);
        (Self::new(Sink::Offline(output)), mixer)
    }

    pub(crate) fn opening_with(open: Opener) -> Self {
        Self::new(Sink::Speakers(Speakers::new(open)))
    }

    fn new(usual: Sink) -> Self {
        let (bank, scene, streams, settings, news, chosen, outputs) = Default::default();
        Self {
            sinks: Sinks { usual, recording: None },
            bank,
            scene,
            streams,
            settings,
            moves: 0,
            news,
            chosen,
            outputs,
        }
    }

    /// Takes the player's settings, looks after the device and keeps the streams fed. Call it in every
    /// frame, with the real time that has passed.
    pub fn tend(&mut self, settings: Settings, elapsed: Duration) -> Vec<News> {
        let was_used = std::mem::replace(&mut self.settings, settings).use_device;
        if let Sink::Speakers(speakers) = &mut self.sinks.usual {
            if !settings.use_device {
                if was_used {
                    speakers.close();
                }
            } else if let Some(change) = speakers.tend(elapsed) {
                self.news.push(change.map_or_else(News::Lost, News::Opened));
                self.moves += u64::from(self.sinks.recording.is_none());
            }
        }
        self.bank.free_unused();
        self.feed();
        std::mem::take(&mut self.news)
    }

    /// The names of the devices, as of the first call since [`Self::reopen`]. Asking the system is slow.
    pub fn outputs(&mut self) -> &[String] {
        match self.sinks.usual {
            Sink::Speakers(_) => self.outputs.get_or_insert_with(Device::names),
            Sink::Nowhere | Sink::Offline(_) => &[],
        }
    }

    /// Plays on the device of this name from now on. If there is none, the system's default stands in.
    pub fn choose_output(&mut self, name: &str) {
        if let Sink::Speakers(speakers) = &mut self.sinks.usual
            && self.chosen != name
        {
            name.clone_into(&mut self.chosen);
            let name = name.to_owned();
            speakers.switch(Arc::new(move || Device::open(&name)));
        }
    }

    /// Lets go of the device, and opens it afresh.
    pub fn reopen(&mut self) {
        self.outputs = None;
        if let Sink::Speakers(speakers) = &mut self.sinks.usual {
            speakers.close();
        }
    }

    /// Where the sound goes, in words.
    pub fn describe(&self) -> String {
        match (&self.sinks.recording, &self.sinks.usual) {
            (Some((output, _)), _) => format!("a recording, {} Hz", output.rate()),
            (_, Sink::Offline(output)) => format!("off line, {} Hz", output.rate()),
            (_, Sink::Speakers(speakers)) => speakers.describe(),
            (_, Sink::Nowhere) => "no audio output".to_owned(),
        }
    }

    /// A number that changes when sound starts to go somewhere else. Effects are lost then, and streams jump.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// How many effects and loops are playing.
    pub fn voices(&mut self) -> usize {
        self.sinks.output().map_or(0, |output| output.voices.count())
    }

    /// The sound registered as `name`, ignoring case and the kind of slash.
    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.bank.find(name)
    }

    /// Keeps `sample` until the next reset. A name that is already registered keeps its first sample.
    pub fn register(&mut self, name: &str, sample: Sample) -> Result<SoundId, SoundError> {
        self.bank.register(name, sample)
    }

    /// A registered sound.
    pub fn sample(&self, sound: SoundId) -> Result<&Sample, UnknownSound> {
        self.bank.get(sound).map(Arc::as_ref)
    }

    /// Every registered sound, in the order of their names.
    pub fn samples(&self) -> impl Iterator<Item = (&str, &Sample)> {
        self.bank.list()
    }

    /// How many sounds are registered, and how many bytes they take.
    pub fn held(&self) -> (usize, usize) {
        self.bank.held()
    }

    /// Plays `sound` once. On a `channel` above 7 it cuts off what the same entity plays there.
    ///
    /// An entity that has only just started the same sound, or has several copies playing, adds none.
    pub fn play(&mut self, sound: SoundId, source: Source, channel: u8) -> Result<(), UnknownSound> {
        let sample = self.bank.get(sound)?;
        if let Some(output) = self.sinks.output() {
            let effect = self.scene.effect(source, channel);
            output.voices.play(sound, sample, effect, self.scene.effect_tone(&effect));
        }
        Ok(())
    }

    /// Moves the listener and the entities, and sets the loops. Call it once in each frame of a match.
    pub fn update(&mut self, frame: &Frame) -> Result<(), UnknownSound> {
        frame.loops.iter().try_for_each(|looped| self.bank.get(looped.sound).map(drop))?;
        self.scene.update(frame);
        if let Some(output) = self.sinks.output() {
            let merged = self.scene.merge_loops(frame.loops, self.settings.doppler).into_iter();
            let loops = merged.map(|(key, tone)| Ok((key, tone, self.bank.get(key.sound)?)));
            let loops: Vec<_> = loops.collect::<Result<_, _>>()?;
            output.voices.update(&loops, |effect| self.scene.effect_tone(effect));
            output.link.is_muffled.store(frame.muffled, Relaxed);
        }
        Ok(())
    }

    /// Plays `intro` once and then `repeat` for ever, in place of any music. With neither there is none.
    pub fn play_music(&mut self, intro: Option<Music>, repeat: Option<Music>) {
        self.replace_stream(MUSIC, Some(Stream::of_music(intro, repeat)));
    }

    /// The file of the music that is playing.
    pub fn music(&self) -> Option<&str> {
        self.streams[MUSIC].as_ref()?.file()
    }

    /// Plays a movie's sound `from` so far in, in place of any other's.
    pub fn play_soundtrack(&mut self, soundtrack: Soundtrack, from: Duration) {
        self.replace_stream(MOVIE, Some(Stream::of_movie(soundtrack, from)));
    }

    /// Silences a movie's sound.
    pub fn stop_soundtrack(&mut self) {
        self.replace_stream(MOVIE, None);
    }

    /// Lets a movie's sound ring on for up to [`STREAM_LEAD`](crate::STREAM_LEAD), past its last picture.
    pub fn release_soundtrack(&mut self) {
        self.streams[MOVIE] = None;
    }

    /// Stops the effects whose entity and channel are unwanted.
    pub fn stop_effects(&mut self, is_unwanted: impl Fn(u16, u8) -> bool) {
        if let Some(output) = self.sinks.output() {
            output.voices.stop_effects(is_unwanted);
        }
    }

    /// Stops every effect, loop and stream.
    pub fn stop_all(&mut self) {
        self.streams = Default::default();
        if let Some(output) = self.sinks.output() {
            output.clear();
            output.link.is_muffled.store(false, Relaxed);
        }
    }

    /// Stops everything, and forgets all samples and positions.
    pub fn reset(&mut self) {
        self.stop_all();
        self.scene = Scene::default();
        self.bank.clear();
    }

    /// Sends all sound to [`Self::record`] instead, at `rate` frames a second. Time passes only there.
    pub fn start_recording(&mut self, rate: u32) {
        self.sinks.output().into_iter().for_each(Output::clear);
        (self.sinks.recording, self.moves) = (Some(Output::new(rate)), self.moves + 1);
    }

    /// Fills `frames` with the next of the recording, which are at most [`STREAM_LEAD`](crate::STREAM_LEAD) long.
    pub fn record(&mut self, frames: &mut [[f32; 2]]) {
        self.feed();
        match &mut self.sinks.recording {
            Some((_, mixer)) => mixer.mix(frames),
            None => frames.fill([0.0; 2]),
        }
    }

    /// Sends sound where it went before.
    pub fn stop_recording(&mut self) {
        self.moves += u64::from(self.sinks.recording.take().is_some());
    }

    fn replace_stream(&mut self, lane: usize, stream: Option<Stream>) {
        self.streams[lane] = stream;
        if let Some(output) = self.sinks.output() {
            output.cut(lane);
        }
    }

    fn feed(&mut self) {
        let is_muted = self.settings.muted && self.sinks.recording.is_none();
        let Some(output) = self.sinks.output() else { return };
        output.link.volume.set(if is_muted { 0.0 } else { self.settings.volume });
        output.link.lane_volumes[MUSIC].set(self.settings.music_volume);
        output.voices.flush();
        for (lane, stream) in self.streams.iter_mut().enumerate() {
            self.news.extend(stream.as_mut().and_then(|it| it.feed(output, lane).err()).map(News::Damaged));
        }
    }
}

impl Sinks {
    fn output(&mut self) -> Option<&mut Output> {
        match (&mut self.recording, &mut self.usual) {
            (Some((output, _)), _) | (_, Sink::Offline(output)) => Some(output),
            (_, Sink::Speakers(speakers)) => speakers.output(),
            (_, Sink::Nowhere) => None,
        }
    }
}
