//! How much of each budget the modules use, and the budget for what they print.

use std::fmt;

use harena_console::{Command, ModuleKind, Rights};

use crate::Common;

/// How much a module may print at once, in bytes, and how much of that it wins back each second.
const LOG_BURST: u64 = 16 << 20;
const LOG_RATE: u64 = 16 << 10;

/// One budget, as `vminfo` shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gauge {
    /// What it measures.
    pub name: &'static str,
    /// How much is used, or was at the most.
    pub used: u64,
    /// How much may be.
    pub limit: u64,
    /// What the two count.
    pub unit: Unit,
}

/// What a [`Gauge`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Things.
    Count,
    /// Bytes.
    Bytes,
    /// Microseconds.
    Micros,
}

/// What one kind of module has printed lately. It outlasts the module, so a restart wins nothing.
#[derive(Clone, Default)]
pub(crate) struct Allowance {
    used: u64,
    /// By the live clock.
    counted_at: i32,
    is_muted: bool,
}

/// What becomes of a piece of a module's output.
pub(crate) enum Verdict {
    Print,
    /// It is the first to be dropped.
    Mute,
    Drop,
}

impl Gauge {
    /// A budget of so many things.
    pub fn count(name: &'static str, (used, limit): (usize, usize)) -> Self {
        Self { name, used: used as u64, limit: limit as u64, unit: Unit::Count }
    }

    /// A budget of so many bytes.
    pub fn bytes(name: &'static str, amounts: (usize, usize)) -> Self {
        Self { unit: Unit::Bytes, ..Self::count(name, amounts) }
    }
}

impl fmt::Display for Gauge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [used, limit] = [self.used, self.limit].map(|amount| match self.unit {
            Unit::Count => amount.to_string(),
            Unit::Bytes if amount < 1 << 20 => format!("{} KiB", amount.div_ceil(1 << 10)),
            Unit::Bytes => format!("{} MiB", amount.div_ceil(1 << 20)),
            Unit::Micros if amount < 100_000 => format!("{:.1} ms", amount as f64 / 1000.0),
            Unit::Micros => format!("{} ms", amount / 1000),
        });
        write!(f, "{:<20}{used:>9} of {limit}", self.name)
    }
}

impl Allowance {
    pub fn admit(&mut self, bytes: usize, now: i32) -> Verdict {
        self.refill(now);
        // A flood comes through in whole seconds, and not a byte at a time with a notice for each.
        self.is_muted &= self.used + LOG_RATE > LOG_BURST;
        if self.is_muted {
            Verdict::Drop
        } else if self.used + bytes as u64 > LOG_BURST {
            (self.used, self.is_muted) = (LOG_BURST, true);
            Verdict::Mute
        } else {
            self.used += bytes as u64;
            Verdict::Print
        }
    }

    fn refill(&mut self, now: i32) {
        let elapsed = now.wrapping_sub(std::mem::replace(&mut self.counted_at, now)).cast_unsigned();
        self.used = self.used.saturating_sub(u64::from(elapsed) * LOG_RATE / 1000);
    }
}

impl Common {
    /// Notes a running module's use of one budget, for `vminfo`.
    pub fn note_use(&mut self, kind: ModuleKind, gauge: Gauge) {
        replace(&mut self.standings[kind].gauges, gauge);
    }

    /// Notes the use of a budget that cgame and ui share, such as that for models.
    pub fn note_media_use(&mut self, gauge: Gauge) {
        replace(&mut self.standings.media, gauge);
    }

    /// Whether `text` is within the budget of whichever module is the cause of it.
    pub(crate) fn may_print(&mut self, text: &str, now: i32) -> bool {
        let Rights::Module(kind) = self.buffer.origin() else { return true };
        let verdict = self.standings[kind].log.admit(text.len(), now);
        if let Verdict::Mute = verdict {
            let limit = format!("{} MiB at once and {} KiB a second", LOG_BURST >> 20, LOG_RATE >> 10);
            let notice = format!(
                "\n^3WARNING: the {kind} module prints past its limit of {limit}; the rest is dropped\n"
            );
            self.log.write(&notice, now);
        }
        matches!(verdict, Verdict::Print)
    }

    /// A module's use of each of its budgets.
    pub fn gauges(&mut self, kind: ModuleKind) -> Vec<Gauge> {
        let (rights, now) = (Rights::Module(kind), self.now());
        self.standings[kind].log.refill(now);
        let shared = [
            Gauge {
                name: "log output",
                used: self.standings[kind].log.used,
                limit: LOG_BURST,
                unit: Unit::Bytes,
            },
            self.disk_gauge(rights),
            Gauge::count("cvars", self.cvars.made_by(rights)),
            Gauge::count("commands", self.commands.registered_by(kind)),
            Gauge::bytes("queued commands", self.buffer.module_text()),
        ];
        let media = self.standings.media.iter().filter(|_| kind != ModuleKind::Game);
        self.standings[kind].gauges.iter().chain(&shared).chain(media).copied().collect()
    }
}

/// The `vminfo` command.
pub(crate) fn show(common: &mut Common, _: &Command) {
    for kind in ModuleKind::ALL {
        let standing = &common.standings[kind];
        let mut lines =
            vec![format!("{kind:6} {}", standing.description.as_deref().unwrap_or("not running"))];
        if standing.description.is_some() {
            let licence = standing.licence.clone();
            lines.extend(licence.digest.map(|digest| format!("sha256 {digest}")));
            lines.extend((!licence.granted.is_empty()).then(|| format!("may {}", licence.granted)));
            lines.extend(common.gauges(kind).iter().map(Gauge::to_string));
        }
        common.println(lines.join("\n       "));
    }
}

fn replace(gauges: &mut Vec<Gauge>, gauge: Gauge) {
    match gauges.iter_mut().find(|known| known.name == gauge.name) {
        Some(known) => *known = gauge,
        None => gauges.push(gauge),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_cut_with_one_notice_and_the_module_is_heard_again_later() {
        let mut log = Allowance::default();
        let verdicts: Vec<_> = (0..20).map(|_| log.admit(1 << 20, 0) as u8).collect();
        assert_eq!(verdicts, [[0; 16].as_slice(), &[1, 2, 2, 2]].concat());
        assert!(matches!(log.admit(10, 500), Verdict::Drop));
        assert!(matches!(log.admit(10_000, 1000), Verdict::Print));
    }
}
