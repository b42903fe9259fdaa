//! Resampling: the value of a sound between its samples, by windowed sinc.

use std::f64::consts::PI;

/// Positions within a sound count frames with this many bits of fraction.
pub const FRACTION_BITS: u32 = 32;
/// The most samples that a filter reads on each side of a position.
pub const MAX_REACH: usize = 72;

/// How far each filter reaches. The shortest passes all that a sound holds; one that is twice as long
/// passes the lower half, as it must for a sound that is read at twice the rate of the output.
const REACHES: [usize; 6] = [12, 16, 24, 36, 48, MAX_REACH];
/// So little more than its share folds back only above what can be heard, as from 48 to 44.1 kHz.
const SLACK: f64 = 1.1;
/// The positions between two samples that the shortest filter tells apart.
const PHASES: usize = 512;
/// Samples that are summed side by side, which the compiler turns into vector instructions.
const LANES: usize = 8;

/// A filter for each speed.
pub struct Filters([Filter; REACHES.len()]);

pub struct Filter {
    reach: usize,
    phases: usize,
    /// A row for each phase, and one for the next sample itself.
    weights: Vec<f32>,
}

/// How far a position in a sound of `rate` moves for each frame of `output_rate`.
pub fn step(rate: u32, output_rate: u32) -> u64 {
    (u64::from(rate) << FRACTION_BITS).div_ceil(output_rate.into())
}

impl Filters {
    pub fn new() -> Self {
        Self(REACHES.map(Filter::new))
    }

    pub fn for_step(&self, step: u64) -> &Filter {
        let needed = step as f64 / (1_u64 << FRACTION_BITS) as f64 * REACHES[0] as f64 / SLACK;
        let [.., longest] = &self.0;
        self.0.iter().find(|filter| filter.reach as f64 >= needed).unwrap_or(longest)
    }
}

impl Filter {
    fn new(reach: usize) -> Self {
        let phases = PHASES * REACHES[0] / reach;
        let mut weights = Vec::with_capacity((phases + 1) * 2 * reach);
        for phase in 0..=phases {
            let centre = (reach - 1) as f64 + phase as f64 / phases as f64;
            let row: Vec<f64> =
                (0..2 * reach).map(|tap| kernel((tap as f64 - centre) / reach as f64)).collect();
            // A steady level stays just what it is, and comes out between -1 and 1.
            let scale = row.iter().sum::<f64>() * 32_768.0;
            weights.extend(row.iter().map(|weight| (weight / scale) as f32));
        }
        Self { reach, phases, weights }
    }

    /// The value of `samples` at `position`. Past their ends they go round if they `repeat`, or else stay level.
    #[inline]
    pub fn read(&self, samples: &[i16], position: u64, repeat: bool) -> f32 {
        let taps = 2 * self.reach;
        let phase =
            (u64::from(position as u32) * self.phases as u64 + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
        let weights = &self.weights[phase as usize * taps..][..taps];
        let first = (position >> FRACTION_BITS) as isize + 1 - self.reach as isize;
        match samples.get(first as usize..).and_then(|rest| rest.get(..taps)) {
            Some(window) => dot(window, weights),
            None => dot(&self.window_at_edge(samples, first, repeat), weights),
        }
    }

    #[cold]
    fn window_at_edge(&self, samples: &[i16], first: isize, repeat: bool) -> [i16; 2 * MAX_REACH] {
        let taps = 2 * self.reach;
        let mut window = [0; 2 * MAX_REACH];
        let length = samples.len() as isize;
        if repeat {
            let round = samples[first.rem_euclid(length) as usize..].iter().chain(samples.iter().cycle());
            window[..taps].iter_mut().zip(round).for_each(|(value, sample)| *value = *sample);
        } else {
            let level = (first..).map(|at| samples[at.clamp(0, length - 1) as usize]);
            window[..taps].iter_mut().zip(level).for_each(|(value, sample)| *value = sample);
        }
        window
    }
}

/// A sinc under a Blackman window, from -1 to 1.
fn kernel(x: f64) -> f64 {
    let angle = x * REACHES[0] as f64 * PI;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    sinc * (0.42 + 0.5 * (x * PI).cos() + 0.08 * (2.0 * x * PI).cos())
}

fn dot(samples: &[i16], weights: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (samples, weights) in samples.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += f32::from(samples[lane]) * weights[lane];
        }
    }
    let [a, b, c, d] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    (a + c) + (b + d)
}
