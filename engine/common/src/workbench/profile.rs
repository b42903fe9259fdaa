//! `vmprofile`: the calls and time of each syscall, and samples of the module's own stack.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use harena_console::{Command, ModuleKind};
use harena_formats::text;
use harena_vfs::path_text;

use super::{modules, named_file};
use crate::Common;

/// How often a module's stack is sampled while it runs.
pub const SAMPLE_INTERVAL: Duration = Duration::from_micros(500);

/// Past this many different functions or stacks, a new one is counted under [`OVERFLOW`].
const MAX_DISTINCT: usize = 1 << 16;
const MAX_NAME_BYTES: usize = 256;
const OVERFLOW: &str = "(too many different stacks)";

/// How many functions the console is shown.
const HOTTEST: usize = 10;

/// A syscall of either front end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Syscall {
    /// The number of a legacy trap.
    pub number: Option<i32>,
    /// The interface and function, or what the trap does.
    pub name: &'static str,
}

/// Where one module's time has gone.
#[derive(Default)]
pub struct Profile {
    /// By the live clock.
    began: i32,
    calls: Tally,
    syscalls: BTreeMap<Syscall, Tally>,
    /// Each function's number in the stacks.
    functions: BTreeMap<String, u32>,
    /// Outermost first, with the time that their samples stand for.
    stacks: BTreeMap<Vec<u32>, Duration>,
}

#[derive(Default, Clone, Copy)]
struct Tally {
    count: u64,
    time: Duration,
}

impl fmt::Display for Syscall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            Some(number) => f.pad(&format!("{}#{number}", self.name)),
            None => f.pad(self.name),
        }
    }
}

impl Tally {
    fn add(&mut self, time: Duration) {
        (self.count, self.time) = (self.count + 1, self.time + time);
    }

    fn row(self, name: impl fmt::Display) -> String {
        let (total, count) = (self.time.as_secs_f64(), self.count);
        format!("{count:>10} {:>10.2} {:>10.2}  {name}", total * 1e3, total * 1e6 / count.max(1) as f64)
    }
}

impl Profile {
    /// Counts a call into the module, with its syscalls.
    pub fn note_call(&mut self, time: Duration) {
        self.calls.add(time);
    }

    /// Counts a syscall.
    pub fn note_syscall(&mut self, syscall: Syscall, time: Duration) {
        self.syscalls.entry(syscall).or_default().add(time);
    }

    /// Counts a sample of the stack, outermost function first, that stands for `time`.
    pub fn note_sample(&mut self, stack: &[String], time: Duration) {
        let mut stack: Vec<u32> = stack.iter().map(|name| self.number(name)).collect();
        if self.stacks.len() >= MAX_DISTINCT && !self.stacks.contains_key(&stack) {
            stack = vec![self.number(OVERFLOW)];
        }
        *self.stacks.entry(stack).or_default() += time;
    }

    fn number(&mut self, name: &str) -> u32 {
        let (name, next) = (text::truncate(name, MAX_NAME_BYTES), self.functions.len());
        let name = if next < MAX_DISTINCT || self.functions.contains_key(name) { name } else { OVERFLOW };
        *self.functions.entry(name.to_owned()).or_insert(next as u32)
    }

    /// The functions, by number.
    fn names(&self) -> Vec<&str> {
        let mut names = vec![""; self.functions.len()];
        self.functions.iter().for_each(|(name, &number)| names[number as usize] = name);
        names
    }

    fn table(&self, kind: ModuleKind, now: i32) -> String {
        let seconds = f64::from(now.wrapping_sub(self.began).cast_unsigned()) / 1e3;
        let mut lines = vec![
            format!("The {kind} module, over {seconds:.1} s:"),
            format!("{:>10} {:>10} {:>10}", "calls", "ms in all", "us each"),
            self.calls.row("(calls into the module, syscalls included)"),
        ];
        let mut syscalls: Vec<_> = self.syscalls.iter().collect();
        syscalls.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.time));
        lines.extend(syscalls.into_iter().map(|(syscall, tally)| tally.row(syscall)));

        let mut own: Vec<_> = self.names().into_iter().map(|name| (Duration::ZERO, name)).collect();
        for (innermost, time) in self.stacks.iter().filter_map(|(stack, time)| Some((stack.last()?, time))) {
            own[*innermost as usize].0 += *time;
        }
        own.retain(|(time, _)| !time.is_zero());
        own.sort_by(|a, b| b.cmp(a));
        let sampled: Duration = own.iter().map(|(time, _)| time).sum();
        lines.extend((!own.is_empty()).then(|| "Where the samples fell:".to_owned()));
        let share = |(time, name): &(Duration, &str)| {
            format!("{:>9.1}%  {name}", 100.0 * time.div_duration_f64(sampled))
        };
        lines.extend(own.iter().take(HOTTEST).map(share));
        lines.join("\n")
    }
}

/// The `vmprofile` command.
pub(crate) fn command(common: &mut Common, Command { args, .. }: &Command) {
    let kinds = modules(if args.len() > 2 { args.get(2) } else { "all" });
    let is_running = common.workbench.probes.iter().any(|probe| probe.profile.is_some());
    match (args.get(1).to_ascii_lowercase().as_str(), kinds) {
        ("start", Some(kinds)) => {
            let began = common.now();
            kinds
                .iter()
                .for_each(|&kind| common.probe(kind).profile = Some(Profile { began, ..Profile::default() }));
            common.println(
                "Profiling. vmprofile shows the figures so far, and vmprofile stop writes the samples",
            );
        }
        ("", _) if is_running => show(common),
        ("stop", _) if is_running => stop(common, args.get(2)),
        ("stop", _) => common.println("vmprofile: nothing is being profiled"),
        _ => common.println("usage: vmprofile start [game|cgame|ui], and later vmprofile stop [name]"),
    }
}

/// The profiles of the modules that have been called.
fn gathered(common: &Common) -> impl Iterator<Item = (ModuleKind, &Profile)> {
    let probes = ModuleKind::ALL.into_iter().zip(&common.workbench.probes);
    probes.filter_map(|(kind, probe)| Some((kind, probe.profile.as_ref().filter(|it| it.calls.count > 0)?)))
}

fn show(common: &mut Common) {
    let tables: Vec<_> = gathered(common).map(|(kind, profile)| profile.table(kind, common.now())).collect();
    common.println(if tables.is_empty() {
        "No module has been called yet".to_owned()
    } else {
        tables.join("\n")
    });
}

/// The profiles go on if they cannot be written.
fn stop(common: &mut Common, name: &str) {
    show(common);
    let name = if name.is_empty() { common.date_stem() } else { name.to_owned() };
    let written = named_file("profiles", &name, ".speedscope.json").and_then(|file| {
        let json = speedscope(gathered(common));
        common.vfs.write(&file, json.as_bytes()).map(|()| file).map_err(|error| error.to_string())
    });
    match written {
        Ok(file) => {
            common.workbench.probes.iter_mut().for_each(|probe| probe.profile = None);
            common.println(format_args!("Wrote {}", path_text(&common.vfs.writable_dir().join(file))));
        }
        Err(error) => common.error(format_args!("vmprofile: {error}")),
    }
}

/// One file for the speedscope viewer, with a sampled profile for each module. A list of numbers is the same in
/// JSON as in `Debug`.
fn speedscope<'a>(profiles: impl Iterator<Item = (ModuleKind, &'a Profile)>) -> String {
    let (mut frames, mut sampled) = (Vec::new(), Vec::new());
    for (kind, profile) in profiles {
        let first = frames.len() as u32;
        frames.extend(profile.names().into_iter().map(|name| format!(r#"{{"name": "{}"}}"#, escape(name))));
        let renumber = |stack: &Vec<u32>| stack.iter().map(|number| first + number).collect();
        let samples: Vec<Vec<u32>> = profile.stacks.keys().map(renumber).collect();
        let weights: Vec<u128> = profile.stacks.values().map(Duration::as_micros).collect();
        let total: u128 = weights.iter().sum();
        sampled.push(format!(
            r#"{{"type": "sampled", "name": "{kind}", "unit": "microseconds", "startValue": 0, "endValue": {total},
"samples": {samples:?},
"weights": {weights:?}}}"#
        ));
    }
    let (frames, sampled) = (frames.join(",\n"), sampled.join(",\n"));
    format!(
        r#"{{"$schema": "https://www.speedscope.app/file-format-schema.json",
"shared": {{"frames": [{frames}]}},
"profiles": [{sampled}]}}"#
    )
}

/// Game text as the inside of a JSON string.
fn escape(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{byte:04x}"),
    };
    text::encode(name).into_iter().map(escape).collect()
}
