//! The mixer's end of a queue of ready frames.

use rtrb::Consumer;

use super::approach;

pub struct Lane {
    queue: Consumer<[f32; 2]>,
    /// How many frames have ever been taken from it.
    taken: u64,
    /// The volume now, on its way to what is wanted. It starts there after silence.
    volume: Option<f32>,
    last: [f32; 2],
    /// Where the sound broke off, on its way back to nothing. A jump would click.
    tail: [f32; 2],
}

impl Lane {
    pub fn new(queue: Consumer<[f32; 2]>) -> Self {
        Self { queue, taken: 0, volume: None, last: [0.0; 2], tail: [0.0; 2] }
    }

    /// Passes over what is left of the first `cut` frames.
    pub fn cut(&mut self, cut: u64) {
        if let Ok(unwanted @ 1..) = usize::try_from(cut.saturating_sub(self.taken))
            && let Ok(frames) = self.queue.read_chunk(unwanted)
        {
            frames.commit_all();
            self.taken = cut;
            self.break_off();
        }
    }

    pub fn add_to(&mut self, output: &mut [[f32; 2]], wanted: f32, ramp: f32) {
        for frame in output {
            if let Ok(fresh) = self.queue.pop() {
                let volume = approach(self.volume.unwrap_or(wanted), wanted, ramp);
                (self.volume, self.last) = (Some(volume), fresh.map(|value| value * volume));
                self.taken += 1;
            } else {
                self.break_off();
            }
            self.tail = self.tail.map(|value| approach(value, 0.0, ramp));
            *frame = [0, 1].map(|side| frame[side] + self.last[side] + self.tail[side]);
        }
    }

    fn break_off(&mut self) {
        self.tail = [0, 1].map(|side| self.tail[side] + self.last[side]);
        (self.volume, self.last) = (None, [0.0; 2]);
    }
}
