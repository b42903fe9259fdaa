//! Long sounds, which are decoded a little ahead of the mixer.

use std::sync::Arc;
use std::time::Duration;

use harena_formats::roq::Soundtrack;

use crate::SoundError;
use crate::decoder::{self, Decoder};
use crate::filter::{self, FRACTION_BITS, MAX_REACH};
use crate::output::Output;

/// The largest file of music: twelve minutes of WAV in stereo at 44.1 kHz.
pub const MAX_MUSIC_BYTES: usize = 128 << 20;

/// What one call may decode. A second of a real file is under 400 packets; a crafted one merely stutters.
const PACKETS_AT_ONCE: usize = 1024;
/// What going back to the start counts as, in packets.
const REWIND_COST: usize = 16;

/// A piece of music whose headers have been read.
pub struct Music(Decoder);

/// Sounds that play one after another, with no gap.
pub struct Stream {
    /// What plays once, and then what repeats.
    intro: Option<Decoder>,
    repeat: Option<Decoder>,
    /// The frames around `position`, at `rate`.
    sides: [Vec<i16>; 2],
    position: u64,
    rate: u32,
    /// Whether `repeat` has given anything since it last started.
    has_sounded: bool,
    has_told_of_damage: bool,
}

impl Music {
    /// Opens a WAV or Ogg Vorbis file, whatever its name says. `file` names it in errors.
    pub fn open(file: &str, bytes: Vec<u8>) -> Result<Self, SoundError> {
        Decoder::open(file, bytes, MAX_MUSIC_BYTES).map(Self)
    }
}

impl Stream {
    pub fn of_music(intro: Option<Music>, repeat: Option<Music>) -> Self {
        Self {
            intro: intro.map(|music| music.0),
            repeat: repeat.map(|music| music.0),
            sides: [vec![0; MAX_REACH], vec![0; MAX_REACH]],
            position: (MAX_REACH as u64) << FRACTION_BITS,
            rate: 1,
            has_sounded: false,
            has_told_of_damage: false,
        }
    }

    pub fn of_movie(soundtrack: Soundtrack, from: Duration) -> Self {
        let mut stream = Self::of_music(Some(Music(Decoder::of_movie(soundtrack))), None);
        let skipped = (from.as_secs_f64() * f64::from(Soundtrack::RATE)) as u32;
        stream.position += u64::from(skipped.min(u32::MAX / 2)) << FRACTION_BITS;
        stream
    }

    /// The file that is being read, until the last has ended.
    pub fn file(&self) -> Option<&str> {
        self.intro.as_ref().or(self.repeat.as_ref()).map(Decoder::file)
    }

    /// Tops up one of the output's lanes. Damage ends a piece early, and is an error only the first time.
    pub fn feed(&mut self, output: &mut Output, lane: usize) -> Result<(), SoundError> {
        let (mut room, mut work, mut outcome) = (output.room(lane), 0, Ok(()));
        loop {
            room -= self.resample(output, lane, room);
            if room == 0 || work >= PACKETS_AT_ONCE || self.file().is_none() {
                return outcome;
            }
            self.forget_played();
            let (cost, read) = self.read_packet();
            work += cost;
            if read.is_err() && !std::mem::replace(&mut self.has_told_of_damage, true) {
                outcome = read;
            }
        }
    }

    /// Gives up to `room` frames from what has been decoded, and returns how many.
    fn resample(&mut self, output: &mut Output, lane: usize, room: usize) -> usize {
        let step = filter::step(self.rate, output.rate());
        let end = ((self.sides[0].len().saturating_sub(MAX_REACH)) as u64) << FRACTION_BITS;
        let count = end.saturating_sub(self.position).div_ceil(step).min(room as u64);
        let link = Arc::clone(&output.link);
        let filter = link.filters.for_step(step);
        output.extend(lane, count as usize, |index| {
            let position = self.position + index as u64 * step;
            self.sides.each_ref().map(|side| filter.read(side, position, false))
        });
        self.position += count * step;
        count as usize
    }

    fn forget_played(&mut self) {
        let played = ((self.position >> FRACTION_BITS) as usize - MAX_REACH).min(self.sides[0].len());
        self.sides.iter_mut().for_each(|side| _ = side.drain(..played));
        self.position -= (played as u64) << FRACTION_BITS;
    }

    /// Returns what that cost, in packets.
    fn read_packet(&mut self) -> (usize, Result<(), SoundError>) {
        let is_repeating = self.intro.is_none();
        let Some(decoder) = self.intro.as_mut().or(self.repeat.as_mut()) else { return (1, Ok(())) };
        self.rate = decoder.format().rate;
        let before = self.sides[0].len();
        let mut outcome = match decoder.read(&mut self.sides) {
            Ok(true) => {
                self.has_sounded |= is_repeating && self.sides[0].len() > before;
                return (1, Ok(()));
            }
            end => end.map(drop),
        };
        if !is_repeating {
            self.intro = None;
        } else if !std::mem::take(&mut self.has_sounded) || decoder.rewind().is_err() {
            outcome = outcome.and(Err(SoundError::decode(decoder.file(), decoder::EMPTY)));
            self.repeat = None;
        }
        if self.file().is_none() {
            // The filter reads this far past the last frame.
            self.sides.iter_mut().for_each(|side| side.extend([0; MAX_REACH]));
        }
        (REWIND_COST, outcome)
    }
}
