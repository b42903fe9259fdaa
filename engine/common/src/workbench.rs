//! What a mod's author asks of the running modules: `vm_reload`, `vmtrace` and `vmprofile`.
//!
//! The wishes are kept here so that they reach all three modules and outlast each. Whoever runs a module
//! carries them out.

pub(crate) mod profile;

use harena_console::{Command, CvarFlags, CvarId, CvarSpec, Cvars, ModuleKind};

pub use self::profile::{Profile, SAMPLE_INTERVAL, Syscall};
use crate::Common;
use crate::builtins::matches;

const WATCH: CvarSpec = CvarSpec::new(
    "vm_watch",
    "0",
    CvarFlags::empty(),
    "1 reloads a module when its file changes; 2 also restarts a match whose game cannot hand over its state",
)
.range(0.0, 2.0);

const MAX_NAME: usize = 64;

pub(crate) struct Workbench {
    watch: CvarId,
    probes: [Probe; 3],
    reloads: [Option<Reload>; 3],
}

/// How a module is being looked into.
#[derive(Default)]
pub struct Probe {
    /// The patterns of `vmtrace`.
    trace: Option<Vec<String>>,
    /// What `vmprofile` has gathered.
    pub profile: Option<Profile>,
}

/// What `vm_reload` wants for one module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reload {
    /// A new instance if the code is new.
    IfChanged,
    /// A new instance in any case.
    Always,
}

impl Workbench {
    pub fn new(cvars: &mut Cvars) -> Self {
        Self { watch: cvars.declare(&WATCH), probes: Default::default(), reloads: [None; 3] }
    }
}

impl Probe {
    /// Whether there is anything to note.
    pub fn is_on(&self) -> bool {
        self.trace.is_some() || self.profile.is_some()
    }

    /// Whether `syscall` is to be logged.
    pub fn traces(&self, syscall: Syscall) -> bool {
        let Some(patterns) = &self.trace else { return false };
        let fits = |pattern: &str| match pattern.parse::<i32>() {
            Ok(number) => syscall.number == Some(number),
            // A function goes by its own name as well as by its interface's.
            Err(_) => {
                std::iter::once(syscall.name).chain(syscall.name.split('.')).any(|it| matches(pattern, it))
            }
        };
        let mut wanted = patterns.iter().filter(|pattern| !pattern.starts_with('-')).peekable();
        (wanted.peek().is_none() || wanted.any(|pattern| fits(pattern)))
            && !patterns.iter().filter_map(|pattern| pattern.strip_prefix('-')).any(fits)
    }
}

impl Common {
    /// How the module of a kind is being looked into.
    pub fn probe(&mut self, kind: ModuleKind) -> &mut Probe {
        &mut self.workbench.probes[kind as usize]
    }

    /// Whether changed module files are reloaded.
    pub fn watches_modules(&self) -> bool {
        self.cvars[self.workbench.watch].bool()
    }

    /// Whether a match is restarted for new code that cannot take it over.
    pub fn restarts_for_reload(&self) -> bool {
        self.cvars[self.workbench.watch].int() == 2
    }

    /// Whether a `vm_reload` waits to be taken.
    pub fn wants_reload(&self, kind: ModuleKind) -> bool {
        self.workbench.reloads[kind as usize].is_some()
    }

    /// What `vm_reload` has asked for since this was last called.
    pub fn take_reload(&mut self, kind: ModuleKind) -> Option<Reload> {
        self.workbench.reloads[kind as usize].take()
    }
}

/// The path of the save, recording or profile that somebody calls `name`, with or without its `extension`.
pub fn named_file(folder: &str, name: &str, extension: &str) -> Result<String, String> {
    let stem = name.strip_suffix(extension).unwrap_or(name);
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    match (1..=MAX_NAME).contains(&stem.len()) && stem.bytes().all(is_plain) {
        true => Ok(format!("{folder}/{stem}{extension}")),
        false => Err(format!("a name is up to {MAX_NAME} letters, digits, hyphens and underscores")),
    }
}

/// The `vm_reload` command.
pub(crate) fn reload(common: &mut Common, Command { args, .. }: &Command) {
    let Some(kinds) = modules(if args.len() > 1 { args.get(1) } else { "all" }) else {
        return common.println("usage: vm_reload [game|cgame|ui]");
    };
    let (is_named, mut is_heard) = (kinds.len() == 1, false);
    for &kind in kinds {
        // A match whose game has faulted is waiting for just this.
        let is_there = match kind {
            ModuleKind::Game => common.is_hosting(),
            ModuleKind::Cgame => common.standings[kind].description.is_some(),
            ModuleKind::Ui => !common.dedicated,
        };
        let wish = if is_named || kind == ModuleKind::Game { Reload::Always } else { Reload::IfChanged };
        if is_there {
            (common.workbench.reloads[kind as usize], is_heard) = (Some(wish), true);
        }
    }
    if !is_heard {
        common.error("vm_reload: there is no running module to reload");
    }
}

/// The `vmtrace` command.
pub(crate) fn trace(common: &mut Common, Command { args, .. }: &Command) {
    let patterns = args.words().get(2..).unwrap_or_default();
    let is_off = |word: &str| word.eq_ignore_ascii_case("off");
    match modules(args.get(1)) {
        Some(kinds) => kinds.iter().for_each(|&kind| {
            common.probe(kind).trace = (!is_off(args.get(2))).then(|| patterns.to_vec());
        }),
        None if is_off(args.get(1)) => {
            common.workbench.probes.iter_mut().for_each(|probe| probe.trace = None)
        }
        None => common.println("usage: vmtrace game|cgame|ui|all [pattern -pattern ...], or vmtrace off"),
    }
    let traced = ModuleKind::ALL.into_iter().filter_map(|kind| {
        let patterns = common.workbench.probes[kind as usize].trace.as_ref()?;
        Some(if patterns.is_empty() { kind.to_string() } else { format!("{kind} ({})", patterns.join(" ")) })
    });
    let traced = traced.collect::<Vec<_>>().join(", ");
    common.println(format_args!("Tracing {}", if traced.is_empty() { "nothing" } else { &traced }));
}

/// The module that `word` names, or all of them.
fn modules(word: &str) -> Option<&'static [ModuleKind]> {
    let all: &'static [ModuleKind] = &ModuleKind::ALL;
    let named = all.iter().find(|kind| kind.to_string().eq_ignore_ascii_case(word));
    named.map(std::slice::from_ref).or(word.eq_ignore_ascii_case("all").then_some(all))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_choose_by_interface_function_or_number_and_a_minus_excludes() {
        let names =
            [("level.cast", None), ("level.link", None), ("cvars.changes", None), ("trace", Some(24))];
        let chosen = |patterns: &str| {
            let trace = Some(patterns.split_whitespace().map(str::to_owned).collect());
            let probe = Probe { trace, profile: None };
            names.map(|(name, number)| u8::from(probe.traces(Syscall { name, number })))
        };
        assert_eq!(chosen(""), [1, 1, 1, 1]);
        assert_eq!(chosen("level"), [1, 1, 0, 0]);
        assert_eq!(chosen("CAST 24"), [1, 0, 0, 1]);
        assert_eq!(chosen("level.l *ges"), [0, 1, 1, 0]);
        assert_eq!(chosen("level -link"), [1, 0, 0, 0]);
        assert_eq!(chosen("-cvars -24"), [1, 1, 0, 0]);
    }

    #[test]
    fn a_named_file_stays_in_its_folder() {
        assert_eq!(named_file("saves", "one.save", ".save").unwrap(), "saves/one.save");
        for name in ["", "../one", "a/b", "a.cfg", "a b", &"a".repeat(65)] {
            assert!(named_file("saves", name, ".save").is_err(), "{name}");
        }
    }
}
