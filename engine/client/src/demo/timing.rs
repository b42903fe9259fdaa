//! The result of a timedemo.

use std::time::Duration;

/// How long each frame took, in milliseconds.
#[derive(Default)]
pub(crate) struct Timing(Vec<f64>);

impl Timing {
    pub fn add(&mut self, frame: Duration) {
        self.0.push(frame.as_secs_f64() * 1000.0);
    }

    /// Two lines, unless no frame was timed. The first is in ioquake3's form, which ends with the least, mean and
    /// greatest frame time and their deviation. The second says how even the frames were.
    pub fn report(&self) -> Option<[String; 2]> {
        let mut times = self.0.clone();
        times.sort_by(f64::total_cmp);
        let (least, worst, frames) = (*times.first()?, *times.last()?, times.len());
        let (sum, count) = (times.iter().sum::<f64>(), frames as f64);
        let (mean, seconds) = (sum / count, sum.max(1.0) / 1000.0);
        let deviation = (times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / count).sqrt();
        let (rate, median, rare) = (count / seconds, times[frames / 2], times[(frames - 1) * 99 / 100]);
        let place = 1 + self.0.iter().position(|time| *time == worst)?;
        Some([
            format!(
                "{frames} frames {seconds:.1} seconds {rate:.1} fps {least:.1}/{mean:.1}/{worst:.1}/{deviation:.1} ms"
            ),
            format!("median {median:.3} ms, 99% {rare:.3} ms, worst {worst:.3} ms at frame {place}"),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_frame_shows_as_the_worst_and_leaves_the_median_alone() {
        let mut timing = Timing::default();
        assert_eq!(timing.report(), None);
        for micros in [100_000].into_iter().chain([400; 9]).chain([212; 490]) {
            timing.add(Duration::from_micros(micros));
        }

        let [usual, evenness] = timing.report().unwrap();
        assert_eq!(usual, "500 frames 0.2 seconds 2409.9 fps 0.2/0.4/100.0/4.5 ms");
        assert_eq!(evenness, "median 0.212 ms, 99% 0.400 ms, worst 100.000 ms at frame 1");
    }
}
