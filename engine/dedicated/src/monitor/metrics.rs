//! The [`Board`] as Prometheus reads it. Names and labels are promised; see `docs/monitoring.md`.

use std::fmt;
use std::sync::Arc;

use harena_formats::text;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use crate::system;
use crate::vitals::{Board, Figures, State};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A name, its help, and how to read it for one match.
type Metric<T> = (&'static str, &'static str, fn(&Figures) -> T);

#[rustfmt::skip]
const COUNTERS: &[Metric<u64>] = &[
    ("harena_frames", "Game frames that were due.", |it| it.frames),
    ("harena_late_frames", "Frames whose snapshots had not left when the next was due.", |it| it.late_frames),
    ("harena_received_packets", "UDP packets taken in.", |it| it.received.packets),
    ("harena_received_bytes", "Bytes of those, without headers.", |it| it.received.bytes),
    ("harena_sent_packets", "UDP packets sent.", |it| it.sent.packets),
    ("harena_sent_bytes", "Bytes of those, without headers.", |it| it.sent.bytes),
    ("harena_faults", "Faults of the game module.", |it| it.faults),
    ("harena_failures", "Times that the match could not start, or the engine failed in it.", |it| it.failures),
    ("harena_dropped_log_lines", "Lines that standard output was too slow for.", |it| it.lines_dropped),
];

const GAUGES: &[Metric<usize>] = &[
    ("harena_players", "People who are connected.", |it| it.players),
    ("harena_bots", "Bots in the match.", |it| it.bots),
    ("harena_slots", "Room for players and bots.", |it| it.slots),
    ("harena_demoted", "1 while the match runs at a low priority.", |it| it.is_demoted.into()),
];

struct Scrape {
    board: Arc<Board>,
    started: jiff::Timestamp,
}

pub fn registry(board: Arc<Board>) -> Registry {
    let mut registry = Registry::default();
    registry.register_collector(Box::new(Scrape { board, started: jiff::Timestamp::now() }));
    registry
}

pub fn text(registry: &Registry) -> String {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, registry).expect("a string takes any text");
    text
}

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let matches = self.board.read();
        self.process(&mut encoder)?;
        conditions(&mut encoder, &matches)?;
        amounts(&mut encoder, &matches)
    }
}

impl Scrape {
    fn process(&self, encoder: &mut DescriptorEncoder) -> fmt::Result {
        let mut gauge = |name, help, value: f64| {
            encoder.encode_descriptor(name, help, None, MetricType::Gauge)?.encode_gauge(&value)
        };
        let outdated = f64::from(u8::from(self.board.is_outdated()));
        gauge(
            "harena_reload_failed",
            "1 if the file of matches was refused when it was last read.",
            outdated,
        )?;
        gauge(
            "process_start_time_seconds",
            "When the process began, in Unix time.",
            self.started.as_second() as f64,
        )?;
        if let Some(kibibytes) = system::status("self", "VmRSS") {
            gauge(
                "process_resident_memory_bytes",
                "Memory that the process holds.",
                (kibibytes << 10) as f64,
            )?;
        }
        if let Some(time) = system::process_time() {
            let help = "Processor time of the whole process.";
            let mut counter =
                encoder.encode_descriptor("process_cpu_seconds", help, None, MetricType::Counter)?;
            counter.encode_counter::<NoLabelSet, _, u64>(&time.as_secs_f64(), None)?;
        }
        let mut build =
            encoder.encode_descriptor("harena_build_info", "Always 1.", None, MetricType::Gauge)?;
        build.encode_family(&[("version", env!("CARGO_PKG_VERSION"))])?.encode_gauge(&1i64)
    }
}

/// The metrics that have more labels than the match.
fn conditions(encoder: &mut DescriptorEncoder, matches: &[Figures]) -> fmt::Result {
    let mut info = encoder.encode_descriptor("harena_match_info", "Always 1.", None, MetricType::Gauge)?;
    for it in matches {
        let (game, port) =
            (String::from_utf8_lossy(&text::encode(&it.game)).into_owned(), it.port.to_string());
        let labels = [("match", &*it.name), ("port", &port), ("mod", &game), ("map", &it.map)];
        info.encode_family(&labels)?.encode_gauge(&1i64)?;
    }
    let help = "1 for what the match is doing, and 0 for the other states.";
    let mut states = encoder.encode_descriptor("harena_match_state", help, None, MetricType::Gauge)?;
    for (it, state) in matches.iter().flat_map(|it| State::ALL.map(|state| (it, state))) {
        let labels = [("match", &*it.name), ("state", state.name())];
        states.encode_family(&labels)?.encode_gauge(&i64::from(it.state == state))?;
    }
    let help = "The share of a budget that the game module uses. Time and stack are peaks since it started.";
    let mut budgets = encoder.encode_descriptor("harena_budget_used_ratio", help, None, MetricType::Gauge)?;
    for (it, (budget, share)) in matches.iter().flat_map(|it| it.budgets.iter().map(move |used| (it, used))) {
        budgets.encode_family(&[("match", &*it.name), ("budget", budget)])?.encode_gauge(share)?;
    }
    Ok(())
}

fn amounts(encoder: &mut DescriptorEncoder, matches: &[Figures]) -> fmt::Result {
    let labelled = || matches.iter().map(|it| ([("match", &*it.name)], it));
    for (name, help, read) in GAUGES {
        let mut metric = encoder.encode_descriptor(name, help, None, MetricType::Gauge)?;
        labelled()
            .try_for_each(|(label, it)| metric.encode_family(&label)?.encode_gauge(&(read(it) as i64)))?;
    }
    for (name, help, read) in COUNTERS {
        let mut metric = encoder.encode_descriptor(name, help, None, MetricType::Counter)?;
        for (label, it) in labelled() {
            metric.encode_family(&label)?.encode_counter::<NoLabelSet, _, u64>(&read(it), None)?;
        }
    }
    let help = "Processor time of the match's frames, packets and commands.";
    let mut metric = encoder.encode_descriptor("harena_cpu_seconds", help, None, MetricType::Counter)?;
    for (label, it) in labelled() {
        let seconds = it.processor_time.as_secs_f64();
        metric.encode_family(&label)?.encode_counter::<NoLabelSet, _, u64>(&seconds, None)?;
    }
    let help = "From the start of a frame until its snapshots had left.";
    let mut metric =
        encoder.encode_descriptor("harena_frame_duration_seconds", help, None, MetricType::Histogram)?;
    labelled().try_for_each(|(label, it)| it.frame_times.encode(metric.encode_family(&label)?))
}

impl fmt::Debug for Scrape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scrape").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vitals::Vitals;

    #[test]
    fn every_metric_is_in_the_manual_and_a_label_cannot_break_out() {
        let (board, vitals) = (Arc::new(Board::default()), Vitals::new("duel"));
        vitals.write().game = "a\"} 1\nforged".to_owned();
        board.show(vec![vitals]);

        let text = text(&registry(board));

        assert!(text.contains(r#"mod="a\"} 1\nforged""#) && text.ends_with("# EOF\n"), "{text}");
        let manual = include_str!("../../../../docs/monitoring.md");
        for (name, kind) in text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split_once(' ')) {
            let suffix = if kind == "counter" { "_total" } else { "" };
            assert!(manual.contains(&format!("`{name}{suffix}`")), "{name}");
        }
    }
}
