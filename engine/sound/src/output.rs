//! The game's end of one mixer.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::time::Duration;

use rtrb::{Producer, RingBuffer};

use crate::Mixer;
use crate::link::{LANES, Link, QUEUE_LENGTH};
use crate::voices::Voices;

/// How far streams are decoded ahead, and so the longest frame that they play through.
pub const STREAM_LEAD: Duration = Duration::from_secs(1);

pub struct Output {
    pub link: Arc<Link>,
    pub voices: Voices,
    lanes: [Producer<[f32; 2]>; LANES],
    /// How many frames have ever been put in each lane.
    written: [u64; LANES],
}

impl Output {
    /// An output of `rate` frames a second, with the mixer that it drives.
    pub fn new(rate: u32) -> (Self, Mixer) {
        let link = Arc::new(Link::new(rate.max(1)));
        let (orders, order_queue) = RingBuffer::new(QUEUE_LENGTH);
        // There is room for a new piece while the mixer has yet to pass over the old.
        let [(music, music_queue), (movie, movie_queue)] =
            [(); LANES].map(|()| RingBuffer::new(2 * lead(&link)));
        let mixer = Mixer::new(link.clone(), order_queue, [music_queue, movie_queue]);
        let voices = Voices::new(link.clone(), orders);
        (Self { link, voices, lanes: [music, movie], written: [0; LANES] }, mixer)
    }

    pub fn rate(&self) -> u32 {
        self.link.rate
    }

    /// How many frames a lane lacks.
    pub fn room(&self, lane: usize) -> usize {
        let (free, capacity) = (self.lanes[lane].slots(), self.lanes[lane].buffer().capacity());
        let since_cut = self.written[lane] - self.link.cuts[lane].load(Relaxed);
        let waiting = since_cut.min((capacity - free) as u64) as usize;
        lead(&self.link).saturating_sub(waiting).min(free)
    }

    /// Adds `count` frames, for which there must be room.
    pub fn extend(&mut self, lane: usize, count: usize, frame: impl Fn(usize) -> [f32; 2]) {
        if let Ok(room) = self.lanes[lane].write_chunk_uninit(count) {
            let frames = (0..count).map(frame);
            self.written[lane] += room.fill_from_iter(frames) as u64;
        }
    }

    /// Silences what is waiting in a lane.
    pub fn cut(&mut self, lane: usize) {
        self.link.cuts[lane].store(self.written[lane], Release);
    }

    /// Silences everything.
    pub fn clear(&mut self) {
        self.voices.stop_all();
        (0..LANES).for_each(|lane| self.cut(lane));
    }
}

fn lead(link: &Link) -> usize {
    link.rate as usize * STREAM_LEAD.as_secs() as usize
}
