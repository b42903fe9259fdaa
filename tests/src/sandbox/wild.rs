//! Every syscall of every world, with wild arguments and in any order.
//!
//! `HARENA_SWEEP=ROUNDS` makes the sweep longer, and `HARENA_SWEEP_SEED=NUMBER` another.

#[allow(dead_code, reason = "the puppets use the rest")]
#[path = "../../mods/src/puppet/dice.rs"]
mod dice;
mod traps;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use glam::Vec2;
use harena_client::{Input, Key};
use harena_console::{ModuleKind, Rights};

use self::dice::{Dice, Text};
use super::rig::{ALL, CGAMES, Front, GAMES, LEGACIES, Puppet, Rig, UIS, answer, each};

/// In each round, each syscall is called once.
const ROUNDS: u64 = 12;

/// What later calls work on. These come in between the others, so that a fault's clean slate is soon filled.
const BUILDERS: [&str; 7] =
    ["level.link", "server.publish", "set-solids", "body", "drawable", "corners", "cvar word"];

/// One syscall: a function of the WIT, or a trap's number and signature.
type Syscall = String;

struct Sweep<'a> {
    rig: &'a mut Rig,
    dice: Dice,
    returned: BTreeSet<Syscall>,
    calls: usize,
    faults: usize,
}

impl Sweep<'_> {
    fn round(&mut self, syscalls: &[Syscall]) {
        let builders =
            Vec::from_iter(syscalls.iter().filter(|name| BUILDERS.iter().any(|it| name.contains(it))));
        let mut waiting = syscalls.to_vec();
        while !waiting.is_empty() {
            if !builders.is_empty() && self.dice.below(2) == 0 {
                let builder = self.dice.pick(&builders);
                self.call(builder);
            }
            let next = waiting.swap_remove(self.dice.below(waiting.len() as u32) as usize);
            self.call(&next);
        }
    }

    fn call(&mut self, syscall: &Syscall) {
        let (Puppet(front, kind), seed) = (self.rig.puppet, self.dice.below(u32::MAX).into());
        let order = match front {
            Front::Component => format!("wild {syscall} {seed}"),
            Front::Legacy => traps::order(syscall, &mut Dice::new(seed)),
        };
        if kind != ModuleKind::Game {
            let desk = self.rig.desk();
            desk.input(Input::Motion(Vec2::ONE));
            desk.speakers.mix(&mut [[0.0; 2]; 64]);
        }
        let is_shown =
            ["draw", "view", "float float float float float"].iter().any(|it| syscall.contains(it));
        let _culprit = Culprit(&order);

        let said = self.rig.operate(&format!("set r_skipBackEnd {}; {kind}_do {order}", u8::from(!is_shown)));

        self.calls += 1;
        assert_ne!(answer(&said), Some("unknown"), "tests/mods/src/puppet has no wild call of {syscall}");
        if answer(&said).is_some() {
            self.returned.insert(syscall.clone());
        }
        if answer(&said).is_none() || self.rig.fault_in(&said).is_some() {
            self.faults += 1;
            self.prepare();
        }
    }

    /// Starts the puppet, and gives it the handles that tame arguments name.
    fn prepare(&mut self) {
        let start = self.rig.restart();
        let kinds =
            [("model", Text::Model), ("skin", Text::Skin), ("shader", Text::Shader), ("sound", Text::Sound)];
        let assets = kinds
            .iter()
            .flat_map(|(verb, text)| text.tame()[..3].iter().map(move |name| format!("{verb} {name}")));
        let orders = assets
            .chain(["hold wild.txt".to_owned()])
            .map(|order| format!("{}_do {order}\n", self.rig.puppet.1));
        let said = self.rig.operate(&orders.collect::<String>());
        assert!(answer(&said).is_some(), "{start}{said}");
    }
}

/// Names the order that was being carried out when the engine panicked.
struct Culprit<'a>(&'a str);

impl Drop for Culprit<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("during: {:.2000}", self.0);
        }
    }
}

/// The functions of the interfaces that a world imports, as `interface.function`.
fn imports(kind: ModuleKind) -> Vec<Syscall> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../wit"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let wit: String = files
        .filter(|path| path.extension().is_some_and(|it| it == "wit"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let block = |heading: String| {
        let lines = wit.lines().skip_while(move |line| *line != heading).take_while(|line| *line != "}");
        lines.map(str::trim).filter(|line| !line.starts_with("//"))
    };
    let interfaces =
        block(format!("world {kind} {{")).filter_map(|line| line.strip_prefix("import ")?.strip_suffix(';'));
    let functions = interfaces.flat_map(|interface| {
        let names = block(format!("interface {interface} {{")).filter_map(|line| line.split_once(": func("));
        names.map(move |(name, _)| format!("{interface}.{}", name.trim_start_matches('%')))
    });
    functions.collect()
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[cfg(target_os = "linux")]
#[test]
fn no_syscall_with_any_arguments_panics_hangs_or_leaks() {
    use super::alone::{Holdings, alone};

    let (rounds, seed) =
        (setting("HARENA_SWEEP").unwrap_or(ROUNDS), setting("HARENA_SWEEP_SEED").unwrap_or(1));
    alone(module_path!(), "no_syscall_with_any_arguments_panics_hangs_or_leaks", || {
        each(&ALL, |rig| {
            let Puppet(front, kind) = rig.puppet;
            let syscalls = if front == Front::Legacy { traps::all(kind) } else { imports(kind) };
            assert!(syscalls.len() > 25, "{syscalls:?}");
            let mut sweep =
                Sweep { rig, dice: Dice::new(seed), returned: BTreeSet::new(), calls: 0, faults: 0 };
            let mut before = None;
            for round in 0..rounds {
                // A long sweep visits a real map in each of its halves, so that they need as much memory.
                let is_away = rounds > ROUNDS && round * 20 / rounds % 10 == 5;
                let map = if is_away { "oa_dm1" } else { "room" };
                if std::mem::replace(&mut sweep.rig.map, map) != map || round == 0 {
                    sweep.prepare();
                }
                sweep.round(&syscalls);
                before = before.or((round >= rounds / 2).then(Holdings::now));
            }

            println!("{} syscalls, {} calls, {} faults", syscalls.len(), sweep.calls, sweep.faults);
            let never_returned =
                Vec::from_iter(syscalls.iter().filter(|name| !sweep.returned.contains(*name)));
            assert!(matches!(never_returned[..], [only] if only.contains("fail")), "{never_returned:?}");
            rig.operate("r_skipBackEnd 1; -attack");
            rig.restart();
            before.unwrap().have_not_grown(48 << 10);
        });
    });
}

#[test]
fn the_sweep_knows_every_trap_that_exists() {
    each(&LEGACIES, |rig| {
        for number in traps::unknown(rig.puppet.1) {
            let said = rig.operate(&format!("{}_do trap {number}", rig.puppet.1));
            assert!(
                said.contains("which does not exist"),
                "trap {number} needs a signature in traps.rs: {said}"
            );
            rig.restart();
        }
    });
}

/// The first word of each line of a listing that names a cvar or a command.
fn listed(rig: &mut Rig, listing: &str, exists: impl Fn(&mut Rig, &str) -> bool) -> Vec<String> {
    let said = rig.operate(listing);
    let names = said
        .lines()
        .filter_map(|line| line.split_whitespace().find(|word| word.len() > 2 && exists(rig, word)));
    names.map(str::to_owned).collect()
}

#[test]
fn no_value_of_the_engines_cvars_takes_it_down() {
    each(&[GAMES[1], CGAMES[0]], |rig| {
        let is_cvar = |rig: &mut Rig, word: &str| rig.common().cvars.get(word, Rights::Operator).is_some();
        let names = listed(rig, "cvarlist", is_cvar);
        assert!(names.len() > 30, "{names:?}");
        let usual = Vec::from_iter(names.iter().map(|name| rig.cvar(name)));
        for value in ["nan", "-1", "0", "1e38", "2147483647", "-2147483648"] {
            for (name, usual) in names.iter().zip(&usual) {
                let order = format!("set {name} {value}");
                let _culprit = Culprit(&order);
                let is_answered = answer(&rig.tell(&order)).is_some();
                rig.common().cvars.force(name, usual, Rights::Operator).unwrap();
                if !is_answered {
                    rig.restart();
                }
            }
        }
    });
}

#[test]
fn no_arguments_to_the_engines_commands_take_it_down() {
    each(&[GAMES[0], CGAMES[1], UIS[0]], |rig| {
        let names = listed(rig, "cmdlist", |rig, word| rig.common().commands.get(word).is_some());
        assert!(names.len() > 20, "{names:?}");
        // These take the name of a machine, end the process, or leave the mod.
        let spared = [
            "connect",
            "reconnect",
            "ping",
            "serverstatus",
            "globalservers",
            "localservers",
            "rcon",
            "quit",
            "game_restart",
            "wait",
        ];
        for name in names.iter().filter(|name| !spared.contains(&name.as_str())) {
            for arguments in ["", "-2147483648 nan", "2147483647 2147483647", "%22%22 %22%22", "{300} ../%FF"]
            {
                let order = format!("run \"{name} {arguments}\"");
                let _culprit = Culprit(&order);
                if answer(&rig.tell(&order)).is_none() {
                    rig.restart();
                    rig.ask(&order);
                }
            }
        }
        // Only a menu gets as far as a question to the player.
        assert_eq!(rig.common().request().is_some(), rig.puppet.1 == ModuleKind::Ui);
        rig.common().answer_request(false);
        if rig.puppet.1 != ModuleKind::Game {
            rig.desk().run_for(50);
            // The chat line is open.
            rig.desk().tap(Key::ESCAPE);
        }
    });
}
