//! Keeping the recent past of a game, and all of it from some moment on.
//!
//! The recent past is two reels. Each begins with the module's start or with an image of its memory, so when a
//! third begins the first can go. That bounds the memory however long a match lasts.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

use super::recording::{About, Ending, StateHash};
use super::{MAX_REEL_BYTES, Tape, Taped, image};
use crate::envelope::Sealer;
use crate::{Fault, Source};

/// A reel is full at an eighth of the module's memory, up to this, unless more has been asked for. So a module
/// cannot make the engine spend much longer on images than it has spent itself on filling the reels.
const REEL_BYTES: usize = 32 << 20;

/// A take deflates its cues this many at a time, which needs about a millisecond.
const BATCH_BYTES: usize = 128 << 10;

/// A take is full at this size.
const MAX_TAKE_BYTES: usize = 256 << 20;

/// A tape as it is recorded.
pub struct Recorder {
    earlier: Option<Reel>,
    /// There is none while an image is needed.
    latest: Option<Reel>,
    /// Where the running call begins in the latest reel.
    call_began: usize,
    take: Option<Take>,
    /// No reel is full with fewer bytes.
    least: usize,
}

struct Reel {
    /// Empty at the module's start.
    image: Vec<u8>,
    cues: Vec<u8>,
    capacity: usize,
}

/// A recording that somebody has asked for.
struct Take {
    file: Sealer,
    /// How much of the latest reel it holds; or nothing, once it has missed a call.
    copied: Option<usize>,
}

/// The controls for recording one game, between its calls.
pub struct Deck<'a>(pub &'a mut dyn Taped);

impl Recorder {
    #[inline]
    pub(super) fn put(&mut self, event: &impl Serialize) {
        let Some(reel) = &mut self.latest else { return };
        if postcard::serialize_with_flavor(event, Bounded(&mut reel.cues)).is_err() {
            self.lose_track();
        }
    }

    #[inline]
    pub(super) fn put_encoded(&mut self, most: usize, write: impl FnOnce(&mut Vec<u8>)) {
        match &mut self.latest {
            Some(reel) if most <= MAX_REEL_BYTES.saturating_sub(reel.cues.len()) => write(&mut reel.cues),
            Some(_) => self.lose_track(),
            None => {}
        }
    }

    /// Gives up on a call that is told too much. The next begins with an image.
    #[cold]
    fn lose_track(&mut self) {
        self.latest.iter_mut().for_each(|reel| reel.cues.truncate(self.call_began));
        self.copy_to_take(0);
        self.take.iter_mut().for_each(|take| take.copied = None);
        (self.earlier, self.latest) = (None, None);
    }

    /// Adds the new cues to the take, if there are more than `least` bytes of them.
    fn copy_to_take(&mut self, least: usize) {
        if let (Some(Take { file, copied: Some(copied) }), Some(reel)) = (&mut self.take, &self.latest)
            && reel.cues.len() - *copied > least
        {
            file.add(&reel.cues[std::mem::replace(copied, reel.cues.len())..]);
        }
    }

    fn change_reel(&mut self, mut reel: Reel) {
        self.copy_to_take(0);
        // Fresh memory would cost a fault for each page.
        if let Some(Reel { mut cues, .. }) = self.earlier.take() {
            cues.clear();
            cues.shrink_to(2 * reel.capacity);
            reel.cues = cues;
        }
        self.take.iter_mut().for_each(|take| take.copied = take.copied.map(|_| 0));
        self.earlier = self.latest.replace(reel);
    }

    /// A recording of the recent past, without its ending.
    fn past(&self, about: &About, source: &Source) -> Option<Sealer> {
        let latest = self.latest.as_ref()?;
        let mut file = about.begin(source, &self.earlier.as_ref().unwrap_or(latest).image);
        self.earlier.iter().chain([latest]).for_each(|reel| file.add(&reel.cues));
        Some(file)
    }
}

impl Deck<'_> {
    /// Starts to keep the recent past of a game that has not been called yet: at `least` so many bytes.
    pub fn keep_from_start(&mut self, least: usize) {
        self.switch_on(Some(Reel { image: Vec::new(), cues: Vec::new(), capacity: least }), least);
    }

    /// Does what is due before each call.
    #[inline]
    pub fn before_call(&mut self) {
        let Some(recorder) = self.recorder() else { return };
        recorder.copy_to_take(BATCH_BYTES);
        let (mut fresh, least) = (None, recorder.least);
        if recorder.latest.as_ref().is_none_or(|reel| reel.cues.len() >= reel.capacity) {
            self.0.look(&mut |memory, landmarks| {
                let capacity = (memory.len() / 8).min(REEL_BYTES).max(least);
                fresh = Some(Reel { image: image::take(memory, landmarks), cues: Vec::new(), capacity });
            });
        }
        let Some(recorder) = self.recorder() else { return };
        fresh.into_iter().for_each(|reel| recorder.change_reel(reel));
        recorder.call_began = recorder.latest.as_ref().map_or(0, |reel| reel.cues.len());
    }

    /// Begins a take, with as much of the past as has been kept. Returns whether the game can be recorded.
    pub fn begin_take(&mut self, about: &About, source: &Source) -> bool {
        if self.recorder().is_none() {
            self.switch_on(None, REEL_BYTES / 4);
        }
        self.before_call();
        let Some(recorder) = self.recorder() else { return false };
        recorder.take =
            recorder.past(about, source).map(|file| Take { file, copied: Some(recorder.call_began) });
        recorder.take.is_some()
    }

    /// Whether the take can hold no more.
    pub fn is_take_full(&mut self) -> bool {
        let take = self.recorder().and_then(|recorder| recorder.take.as_ref());
        take.is_some_and(|take| take.copied.is_none() || take.file.size() >= MAX_TAKE_BYTES)
    }

    /// Ends the take, which `fault` may have cut off. Gives its file, and the hash of the state at its end.
    pub fn end_take(&mut self, fault: Option<&Fault>) -> Option<(Vec<u8>, Option<StateHash>)> {
        let recorder = self.recorder()?;
        recorder.copy_to_take(0);
        let Take { file, copied } = recorder.take.take()?;
        let ending = match (copied, fault) {
            (None, _) => Ending::default(),
            (_, Some(fault)) => Ending::of(fault),
            (_, None) => Ending { state: StateHash::of(self.0), fault: None },
        };
        Some((ending.seal(file), ending.state))
    }

    /// The file of the recent past of a game that has just had `fault`, if that has been kept.
    pub fn fault_recording(&mut self, about: &About, source: &Source, fault: &Fault) -> Option<Vec<u8>> {
        Some(Ending::of(fault).seal(self.recorder()?.past(about, source)?))
    }

    fn switch_on(&mut self, latest: Option<Reel>, least: usize) {
        *self.0.tape() =
            Tape::Recording(Box::new(Recorder { earlier: None, latest, call_began: 0, take: None, least }));
    }

    fn recorder(&mut self) -> Option<&mut Recorder> {
        if let Tape::Recording(recorder) = self.0.tape() { Some(recorder) } else { None }
    }
}

/// Appends to a reel for as long as there is room.
struct Bounded<'a>(&'a mut Vec<u8>);

impl Flavor for Bounded<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        if bytes.len() > MAX_REEL_BYTES.saturating_sub(self.0.len()) {
            return Err(postcard::Error::SerializeBufferFull);
        }
        // Most numbers take one byte, which is not worth a call to copy.
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    #[inline]
    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
