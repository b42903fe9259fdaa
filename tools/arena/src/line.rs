//! One direction of a simulated network.

use harena_protocol::Packet;

/// It is perfect until its figures are set. The same packets always meet the same fates.
#[derive(Default)]
pub struct Line {
    /// How many packets in a hundred are lost.
    pub loss: u32,
    /// How many in a hundred come twice.
    pub duplicates: u32,
    /// Each takes from none to this many milliseconds, so they overtake each other.
    pub jitter: u32,
    dice: u64,
    /// Each with when it arrives.
    flying: Vec<(i64, Packet)>,
}

impl Line {
    /// One that loses a fifth of all packets, repeats a tenth, and has 300 ms of jitter.
    pub fn bad(seed: u64) -> Self {
        Self { loss: 20, duplicates: 10, jitter: 300, dice: seed, flying: Vec::new() }
    }

    /// Puts a packet on its way at `now` milliseconds.
    pub fn send(&mut self, now: i64, packet: Packet) {
        if self.roll(100) < self.loss {
            return;
        }
        let copy = (self.roll(100) < self.duplicates).then(|| packet.clone());
        for packet in copy.into_iter().chain([packet]) {
            let delay = self.roll(self.jitter + 1);
            self.flying.push((now + i64::from(delay), packet));
        }
    }

    /// The packets that have come by `now`, in the order that they did.
    pub fn arrivals(&mut self, now: i64) -> Vec<Packet> {
        self.flying.sort_by_key(|(due, _)| *due);
        self.flying.extract_if(.., |(due, _)| *due <= now).map(|(_, packet)| packet).collect()
    }

    /// A number below `sides`, from the high bits of a linear congruential generator.
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.dice >> 33) as u32 % sides
    }
}
