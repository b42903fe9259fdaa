//! The same scripted input, given to the stock game and to OpenArena's own, with every snapshot compared.
//!
//! A [`Case`] is a stage, some players and a script. Whatever [facts] can be read from the snapshots must be
//! equal to the last bit, unless a [`Tolerance`] names the fact and the reason. A tolerance that a case does
//! not need fails it, and so does a script under which OpenArena never changes the fact that it is about.

mod damage;
mod facts;
mod items;
mod movers;
mod weapons;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use glam::Vec3;

use self::facts::Facts;
use super::Stage;
use crate::arena::{Arena, STEP, Seat};
use crate::home::Home;

const NAMES: [&str; 4] = ["ana", "bo", "cy", "di"];
const ANA: usize = 0;
const BO: usize = 1;
const CY: usize = 2;

/// One line of a script. Players go by their index.
#[derive(Debug, Clone, Copy)]
enum Step {
    /// Milliseconds pass.
    Wait(i32),
    /// A player sends a command.
    Send(usize, &'static str),
    /// The operator runs one.
    Operate(&'static str),
    /// A player selects a weapon.
    Select(usize, u8),
    /// A player holds these buttons from now on.
    Hold(usize, i32),
    /// A player holds these buttons for one command.
    Tap(usize, i32),
    /// A player holds these directions from now on: forward, right and up.
    Move(usize, [i8; 3]),
    /// A player turns to a point.
    Aim(usize, [i32; 3]),
    /// A player turns to where it last saw another's chest.
    Face(usize, usize),
}

/// A difference that is let pass.
#[derive(Debug, Clone, Copy)]
struct Tolerance {
    /// It covers each fact whose name holds one of these.
    facts: &'static [&'static str],
    /// How far apart the numbers may be. With [`ANYTHING`], one game may even lack the fact.
    slack: f32,
    why: &'static str,
}

const ANYTHING: f32 = f32::INFINITY;

struct Case {
    name: String,
    stage: Stage,
    settings: String,
    userinfo: Vec<(usize, &'static str, &'static str)>,
    places: Vec<[i32; 3]>,
    sides: &'static [&'static str],
    script: Vec<Step>,
    about: &'static str,
    tolerances: Vec<Tolerance>,
}

impl Case {
    /// A case in which a fact whose name holds `about` must change.
    fn new(name: impl Into<String>, about: &'static str, stage: Stage) -> Self {
        let (settings, userinfo, places, sides, script, tolerances) = Default::default();
        Self { name: name.into(), stage, settings, userinfo, places, sides, script, about, tolerances }
    }

    /// Sets a cvar before the map loads, as in `g_speed 400`.
    fn set(mut self, setting: &str) -> Self {
        self.settings += &format!(" +set {setting}");
        self
    }

    fn userinfo(mut self, player: usize, key: &'static str, value: &'static str) -> Self {
        self.userinfo.push((player, key, value));
        self
    }

    /// Adds the next player, who has come to rest about here, facing east, with 100 health, when the script starts.
    fn player(mut self, x: i32, y: i32) -> Self {
        self.places.push([x - super::SLIDE as i32, y, 24]);
        self
    }

    /// Has the players join these teams.
    fn sides(self, sides: &'static [&'static str]) -> Self {
        Self { sides, ..self }
    }

    fn tolerate_if(self, needed: bool, tolerance: Tolerance) -> Self {
        if needed { self.tolerate(tolerance) } else { self }
    }

    fn then(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.script.extend(steps);
        self
    }

    fn tolerate(mut self, tolerance: Tolerance) -> Self {
        self.tolerances.push(tolerance);
        self
    }

    /// Plays it, and returns what is wrong.
    fn play(self) -> Vec<String> {
        static OPENARENA: LazyLock<Vec<u8>> = LazyLock::new(|| crate::legacy::openarena("qagame"));
        let homes = [Home::default(), Home::default().with("baseoa/vm/qagame.wasm", &*OPENARENA)];
        let arguments = format!("+set g_logsync 1 +set bot_enable 0{} +devmap stage", self.settings);
        let mut arenas = homes
            .map(|home| Arena::start(home.with("baseoa/maps/stage.bsp", self.stage.to_bytes()), &arguments));
        let [seats, _] = arenas.each_mut().map(|arena| self.seat_players(arena));
        let mut run = Run { case: &self, arenas, seats, findings: Findings::default(), elapsed: 0 };
        self.script.iter().for_each(|&step| run.take(step));
        run.finish()
    }

    fn seat_players(&self, arena: &mut Arena) -> Vec<Seat> {
        let seat = |(index, [x, y, z]): (usize, &[i32; 3])| {
            let visitor = crate::arena::Visitor::numbered(NAMES[index], index);
            let settings = self.userinfo.iter().filter(|it| it.0 == index);
            let seat =
                arena.connect_as(settings.fold(visitor, |it, (_, key, value)| it.with(key, value))).unwrap();
            arena.run_for(300);
            if let Some(side) = self.sides.get(index) {
                arena.order(seat, &format!("team {side}"));
            }
            arena.command(seat, &format!("setviewpos {x} {y} {z} 0"));
            seat
        };
        let seats: Vec<_> = self.places.iter().enumerate().map(seat).collect();
        arena.run_for(800);
        seats.iter().for_each(|&seat| arena.command(seat, "give health"));
        arena.run_for(100);
        arena.players().iter_mut().for_each(|player| player.commands.clear());
        seats
    }
}

/// Plays the cases, and fails with the first difference in each fact of each.
#[track_caller]
fn compare(cases: impl IntoIterator<Item = Case>) {
    let faults: Vec<_> = cases.into_iter().flat_map(Case::play).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// A case being played.
struct Run<'a> {
    case: &'a Case,
    /// Ours, then OpenArena's.
    arenas: [Arena; 2],
    seats: Vec<Seat>,
    findings: Findings,
    elapsed: i32,
}

#[derive(Default)]
struct Findings {
    first_differences: BTreeMap<String, (i32, String)>,
    needed: BTreeSet<&'static str>,
    /// The facts that the case is about, as OpenArena first had them.
    opening: Option<Facts>,
    eventful: bool,
}

impl Run<'_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Wait(milliseconds) => (0..milliseconds / STEP).for_each(|_| self.step()),
            Step::Send(who, text) => self.arenas.iter_mut().for_each(|it| it.command(self.seats[who], text)),
            Step::Operate(text) => self.arenas.iter_mut().for_each(|arena| arena.operate(text)),
            Step::Select(who, weapon) => self.steer(who, |player| player.input.weapon = weapon),
            Step::Hold(who, buttons) => self.steer(who, |player| player.input.buttons = buttons),
            Step::Tap(who, buttons) => {
                for step in [Step::Hold(who, buttons), Step::Wait(STEP), Step::Hold(who, 0)] {
                    self.take(step);
                }
            }
            Step::Move(who, directions) => self.steer(who, |player| {
                [player.input.forward, player.input.right, player.input.up] = directions;
            }),
            Step::Aim(who, point) => self.steer(who, |it| it.aim_at(glam::IVec3::from(point).as_vec3())),
            Step::Face(who, other) => self.steer(who, |player| {
                let seen = player.entities().iter().find(|it| usize::from(it.number) == other);
                player.aim_at(seen.expect("a player in sight").position.base + Vec3::Z * 8.0);
            }),
        }
    }

    /// Changes a player's input by what it sees in OpenArena, and gives the very same to ours.
    fn steer(&mut self, who: usize, change: impl FnOnce(&mut crate::arena::Player)) {
        let ([ours, theirs], seat) = (&mut self.arenas, self.seats[who]);
        change(&mut theirs[seat]);
        ours[seat].input = theirs[seat].input;
    }

    fn step(&mut self) {
        let snapshots = self.arenas[1][self.seats[0]].snapshots;
        self.arenas.iter_mut().for_each(|arena| arena.step());
        self.elapsed += STEP;
        if self.arenas[1][self.seats[0]].snapshots != snapshots {
            let [ours, mut theirs] = self.arenas.each_mut().map(|arena| facts::of_snapshots(arena.players()));
            self.weigh(&ours, &theirs);
            theirs.retain(|name, _| name.contains(self.case.about));
            self.findings.eventful |= *self.findings.opening.get_or_insert_with(|| theirs.clone()) != theirs;
        }
    }

    fn weigh(&mut self, ours: &Facts, theirs: &Facts) {
        let found = &mut self.findings;
        for name in ours.keys().chain(theirs.keys()).filter(|&name| ours.get(name) != theirs.get(name)) {
            let gap = match (ours.get(name), theirs.get(name)) {
                (Some(a), Some(b)) if a.len() == b.len() => {
                    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
                }
                _ => ANYTHING,
            };
            let covers = |it: &&Tolerance| gap <= it.slack && it.facts.iter().any(|part| name.contains(part));
            match self.case.tolerances.iter().find(covers) {
                Some(tolerance) => _ = found.needed.insert(tolerance.why),
                None => {
                    found.first_differences.entry(name.clone()).or_insert_with(|| {
                        let [ours, theirs] =
                            [ours, theirs].map(|it| it.get(name).map_or(&[][..], Vec::as_slice));
                        (self.elapsed, format!("{name} is {ours:?}, in OpenArena {theirs:?}"))
                    });
                }
            }
        }
    }

    fn finish(mut self) -> Vec<String> {
        let [ours, theirs] = self.arenas.each_mut().map(facts::of_record);
        let about = self.case.about;
        let eventful = self.findings.eventful || theirs.keys().any(|name| name.contains(about));
        self.weigh(&ours, &theirs);

        let Findings { first_differences, needed, .. } = self.findings;
        let mut differences: Vec<_> = first_differences.into_values().collect();
        differences.sort();
        // Later differences mostly follow from the first.
        let differences = differences.iter().take(6).map(|(time, what)| format!("at {time} ms {what}"));
        let needless = self.case.tolerances.iter().filter(|it| !needed.contains(it.why));
        differences
            .chain(needless.map(|it| format!("it need not tolerate that {}", it.why)))
            .chain((!eventful).then(|| format!("the script never changes {about}")))
            .map(|fault| format!("{}: {fault}", self.case.name))
            .collect()
    }
}

#[test]
fn a_difference_a_needless_tolerance_and_an_idle_script_are_each_reported() {
    // Only the stock game knows items by their classnames.
    let script = [Step::Wait(100), Step::Send(ANA, "give item_armor_body"), Step::Wait(100)];
    let excuse = Tolerance { facts: &["origin"], slack: 1.0, why: "the floor is slippery" };
    let faults =
        Case::new("odd", "ana.armor", Stage::new()).player(0, 0).then(script).tolerate(excuse).play();

    for fault in ["ana.armor is [100.0], in OpenArena [0.0]", "need not tolerate", "never changes ana.armor"]
    {
        assert!(faults.iter().any(|it| it.contains(fault)), "{fault}: {faults:#?}");
    }
}

#[test]
fn players_run_jump_and_collide_alike() {
    use Step::*;
    let case = Case::new("moving", "ana.origin", Stage::new()).player(0, 0).player(300, 10).player(300, 200);
    compare([case.then([Face(ANA, BO), Move(ANA, [127, 0, 0]), Move(CY, [0, 127, 127]), Wait(2000)])]);
}
