//! Many matches of bots in one `harena-server`, in real time, beside one that spins and faults without pause.

use std::thread;
use std::time::{Duration, Instant};

use crate::site::{Metrics, ROGUE, Site};

const MATCHES: usize = 50;
const BOTS: u8 = 8;
const MAPS: [&str; 10] = [
    "oa_dm1",
    "oa_dm2",
    "oa_dm7",
    "oa_dm4",
    "oa_dm5",
    "oa_dm6",
    "aggressor",
    "wrackdm17",
    "oa_shine",
    "kaos2",
];

/// The goals: the percentage of late frames, and the megabytes for each match after the first.
const MOST_LATE: f64 = 1.0;
const MOST_MEMORY: f64 = 15.0;

/// Prints the figures, and returns whether they meet the goals.
pub fn run(seconds: u16) -> bool {
    let table =
        |number: usize| format!("map = '{}'\ncvars.bot_minplayers = {BOTS}", MAPS[number % MAPS.len()]);
    let matches: Vec<_> = (0..MATCHES).map(|number| (format!("m{number}"), table(number))).collect();
    let mut site = Site::start(&matches[..1]);
    // Its recording is still short, so what the others add is overstated.
    let alone = site.wait_for_bots(&matches[..1], BOTS).megabytes();
    site.reload(&matches);
    let first = site.wait_for_bots(&matches, BOTS);

    let (began, mut last, mut faults, mut peak) = (Instant::now(), site.metrics(), None, 0f64);
    while began.elapsed().as_secs() < u64::from(seconds) {
        let so_far = last.of("harena_faults_total", ROGUE);
        if faults.replace(so_far) != Some(so_far) {
            site.provoke(if so_far % 4.0 == 3.0 { "panic" } else { "spin" });
        }
        thread::sleep(Duration::from_millis(500));
        last = site.metrics();
        peak = peak.max(last.megabytes());
    }

    let lasted = began.elapsed().as_secs_f64();
    let grown = |metric: &str, name: &str| last.of(metric, name) - first.of(metric, name);
    let sum = |metric| matches.iter().map(|(name, _)| grown(metric, name)).sum::<f64>();
    let late = 100.0 * sum("harena_late_frames_total") / sum("harena_frames_total");
    let worst = |(name, _): &(String, String)| {
        100.0 * grown("harena_late_frames_total", name) / grown("harena_frames_total", name)
    };
    let each = (peak - alone) / (MATCHES - 1) as f64;
    let process = |metrics: &Metrics| metrics.get("process_cpu_seconds_total");
    println!("{MATCHES} matches of {BOTS} bots on {} maps, for {seconds} s", MAPS.len());
    println!(
        "Late frames: {late:.3}% of {}; {:.2}% in the worst match",
        sum("harena_frames_total"),
        matches.iter().map(worst).fold(0.0, f64::max)
    );
    println!(
        "A frame took {:.2} ms on average",
        1e3 * sum("harena_frame_duration_seconds_sum") / sum("harena_frame_duration_seconds_count")
    );
    println!(
        "Memory: {alone:.0} MB with one of them, and at most {peak:.0} MB with all: {each:.1} MB for each"
    );
    println!(
        "Processors: {:.2} for the process, {:.2} for those matches and {:.2} for the rogue, which faulted {} times",
        (process(&last) - process(&first)) / lasted,
        sum("harena_cpu_seconds_total") / lasted,
        grown("harena_cpu_seconds_total", ROGUE) / lasted,
        grown("harena_faults_total", ROGUE)
    );
    let are_whole = matches.iter().all(|(name, _)| last.of("harena_bots", name) == f64::from(BOTS));
    let is_sound = are_whole && sum("harena_faults_total") + sum("harena_failures_total") == 0.0;
    late < MOST_LATE && each < MOST_MEMORY && is_sound && grown("harena_faults_total", ROGUE) > 0.0
}
