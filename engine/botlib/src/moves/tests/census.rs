//! How often walkers get there on real maps: by each kind of way, between items, and when dodging.
//!
//! The ignored test `whole_census` counts on many maps. `HARENA_MAPS` names them (all by default),
//! `HARENA_TRIALS` says how many of each trial to make, `HARENA_THINK` how many milliseconds a think lasts,
//! `HARENA_OLD=1` makes commands as Quake III 1.32 does, and `HARENA_SURVEY=1` surveys the maps.
//! `HARENA_SHOW` lists the trials that went wrong, and follows each
//! think of the one whose number it is.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;
use harena_botfiles::Random;
use harena_collision::{ENTITY_NONE, Rationed, Sweep};
use harena_navigation::{AreaFlags, AreaId, Presence, Travel, Way, WayKind};

use super::level::{Level, installed};
use super::runner::{Ending, Runner};
use crate::moves::terrain::{CARRYING, HARMFUL, WALLS, bounds, compass};
use crate::moves::{Destination, Gait, Input, Progress, Scene};

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub tried: u32,
    pub arrived: u32,
    /// Those of the arrivals that took much longer than they should.
    pub late: u32,
    pub died: u32,
    /// What the arrivals took, and what the routes said that they would, in seconds.
    pub taken: f32,
    pub planned: f32,
}

#[derive(Default)]
pub struct Census {
    pub tallies: BTreeMap<String, Tally>,
    pub think: i32,
    pub old_commands: bool,
    /// The largest share of its ration of traces that a think has used.
    pub most_spent: f32,
    /// The trial to follow, if any are to be listed.
    show: Option<u32>,
    trials: u32,
    random: Random,
}

impl Census {
    pub fn new(think: i32) -> Self {
        Self { think, ..Self::default() }
    }

    /// Makes `count` trials of each kind on `level`.
    pub fn take(&mut self, level: &mut Level, count: usize) {
        self.random = Random::new(1);
        self.trials = 0;
        self.try_ways(level, count);
        let items = items(level);
        for _ in 0..if items.is_empty() { 0 } else { count } {
            let [from, to] = [(); 2].map(|()| items[self.random.below(items.len())]);
            self.try_trip(level, from, to);
            self.try_dodging(level, from.origin);
        }
    }

    fn try_ways(&mut self, level: &mut Level, count: usize) {
        let navigation = level.routes.navigation().clone();
        // Many areas of a file are slivers that nobody can get to.
        let Some(home) = items(level).first().and_then(|item| item.area) else { return };
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        navigation.ways().for_each(|(id, way)| kinds.entry(way.kind.number()).or_default().push((id, way)));
        for ways in kinds.values_mut() {
            let mut left = count;
            for _ in 0..(count * 8).min(ways.len()) {
                let (id, way) = ways.swap_remove(self.random.below(ways.len()));
                let travel = Travel::DEFAULT | way.kind.needs();
                let is_used =
                    level.routes.route(way.from, None, way.to, travel).is_some_and(|it| it.way == Some(id))
                        && navigation.area(way.to).needs().difference(travel).is_empty()
                        && !navigation.area(way.from).contents.intersects(HARMFUL)
                        && level.routes.time(home, None, way.from, Travel::DEFAULT).is_some();
                if is_used
                    && left > 0
                    && let Some(origin) = footing(level, way)
                {
                    self.try_way(level, way, origin, travel);
                    left -= 1;
                }
            }
        }
    }

    fn try_way(&mut self, level: &mut Level, way: &Way, origin: Vec3, travel: Travel) {
        let area = *level.navigation().area(way.to);
        let onward = level.navigation().exits(way.to).next().map(|(_, way)| way.to);
        let onward = onward.filter(|_| area.contents.intersects(CARRYING));
        let goal = Destination { origin: area.center, area: Some(onward.unwrap_or(way.to)) };
        let near = |runner: &Runner, area: AreaId| {
            let bounds = runner.level.navigation().area(area).bounds.grown(24.0);
            runner.player.origin.clamp(bounds.min, bounds.max) == runner.player.origin
        };
        let is_there = |runner: &Runner| {
            let rests = runner.player.ground_entity != i32::from(ENTITY_NONE)
                || !area.flags.contains(AreaFlags::GROUNDED);
            let passed = runner.history.last().is_some_and(|(_, progress)| progress.way.is_none());
            runner.area() == Some(way.to)
                && (rests || area.flags.contains(AreaFlags::LIQUID) || onward.is_some())
                || (passed && near(runner, way.to) && rests)
                || runner.area() == goal.area && onward.is_some()
        };
        let wait = if way.kind.model().is_some() { 10.0 } else { 2.0 };
        let pace = if way.kind == WayKind::Crouch { 60.0 } else { 150.0 };
        let planned = wait + (origin.distance(way.start) + way.start.distance(way.end).min(400.0)) / pace;
        let name = format!("{:?}", way.kind).split(' ').next().unwrap().to_owned();
        self.record(level, &name, origin, planned, |runner| {
            runner.travel = travel;
            runner.go_until(goal, planned + 15.0, is_there)
        });
    }

    fn try_trip(&mut self, level: &mut Level, from: Destination, to: Destination) {
        let Some(time) =
            level.routes.time(from.area.unwrap(), Some(from.origin), to.area.unwrap(), Travel::DEFAULT)
        else {
            return;
        };
        let planned = time.seconds();
        self.record(level, "trips", from.origin, planned, |runner| runner.go_to(to, planned * 2.0 + 20.0));
    }

    /// Ten seconds of changing direction and gait at random, as in a fight.
    fn try_dodging(&mut self, level: &mut Level, origin: Vec3) {
        let mut random = Random::new(self.random.bits().into());
        self.record(level, "dodging", origin, 10.0, |runner| {
            let mut direction = Vec3::X;
            for _ in 0..10_000 / runner.think {
                let gait = if random.chance(0.1) { Gait::Jump } else { Gait::Walk };
                let moved = runner.think(|walker, around, input| {
                    walker.head_along(around, direction, Input::FULL_SPEED, gait, input)
                });
                let report = Progress { direction: runner.input.direction, ..Default::default() };
                runner.history.push((runner.player.origin, report));
                if !moved || random.chance(0.08) {
                    direction = compass(random.unit());
                }
                runner.run();
                if runner.is_dead {
                    return Ending::Died;
                }
            }
            Ending::Arrived
        });
    }

    fn record(
        &mut self,
        level: &mut Level,
        name: &str,
        origin: Vec3,
        planned: f32,
        trial: impl FnOnce(&mut Runner) -> Ending,
    ) {
        let start = level.time;
        let mut runner = Runner::new(level, origin, self.think);
        runner.old_commands = self.old_commands;
        let ending = trial(&mut runner);
        let taken = (runner.level.time - start) as f32 / 1000.0;
        let late = ending == Ending::Arrived && taken > planned * 1.5 + 3.0;
        let tally = self.tallies.entry(name.into()).or_default();
        tally.tried += 1;
        tally.died += u32::from(ending == Ending::Died);
        tally.late += u32::from(late);
        if ending == Ending::Arrived {
            tally.arrived += 1;
            tally.taken += taken;
            tally.planned += planned;
        }
        self.trials += 1;
        self.most_spent = self.most_spent.max(runner.most_spent);
        if self.show.is_some() && (late || ending != Ending::Arrived) {
            let (place, last) = runner.history.last().copied().unwrap_or_default();
            println!(
                "  {} {name} {ending:?} {taken}s {place:.0} {:?} {:?}",
                self.trials, last.travel, last.failure
            );
        }
        if self.show == Some(self.trials) {
            follow(&runner);
        }
    }
}

fn follow(runner: &Runner) {
    let (navigation, mut way) = (runner.level.navigation(), None);
    for (place, progress) in &runner.history {
        if std::mem::replace(&mut way, progress.way) != way
            && let Some(way) = way.map(|id| navigation.way(id))
        {
            let Way { from, to, start, end, kind, .. } = way;
            println!("    {kind:?} from {} {start:.0} to {} {end:.0}", from.number(), to.number());
        }
        let area = navigation.area_at(*place).map_or(0, AreaId::number);
        println!("      {place:.0} in {area} {:.1} {:?}", progress.direction, progress.legacy_words());
    }
}

impl fmt::Display for Census {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (name, Tally { tried, arrived, late, died, taken, planned }) in &self.tallies {
            let (lost, pace) = (tried - arrived - died, taken / planned);
            writeln!(
                formatter,
                "{name:12} {tried:5} tried {late:4} late {lost:4} lost {died:4} died, time x{pace:.2}"
            )?;
        }
        writeln!(formatter, "at most {:.3} of a ration of traces", self.most_spent)
    }
}

/// Where to stand for the items that lie on safe floors.
fn items(level: &Level) -> Vec<Destination> {
    let navigation = level.navigation();
    let is_item = |class: &str| ["item_", "weapon_", "ammo_"].iter().any(|prefix| class.starts_with(prefix));
    let entities = level.entities.iter().filter(|entity| entity.get("classname").is_some_and(is_item));
    let places =
        entities.filter(|entity| entity.number("spawnflags").unwrap_or(0.0) == 0.0).filter_map(|entity| {
            let (_, origin) = navigation.best_area(entity.vector("origin")?, bounds(true))?;
            let origin =
                stand(level, harena_navigation::out_of_floor(&Rationed::new(level.world.map()), origin))?;
            let area = navigation.area_at(origin).filter(|&area| navigation.has_exits(area))?;
            let is_safe = !navigation.area(area).contents.intersects(HARMFUL | CARRYING);
            is_safe.then_some(Destination { origin, area: Some(area) })
        });
    places.collect()
}

/// The floor below `place`.
fn stand(level: &Level, place: Vec3) -> Option<Vec3> {
    let drop = Sweep::ray(place + Vec3::Z, place - Vec3::Z * 1000.0, WALLS);
    let (trace, _) = level.scene().trace(&Sweep { bounds: bounds(true), ..drop }, None);
    (!trace.start_solid && trace.normal.z >= 0.7).then_some(trace.end)
}

/// Where a trial of `way` starts.
fn footing(level: &Level, way: &Way) -> Option<Vec3> {
    let (navigation, area) = (level.navigation(), level.navigation().area(way.from));
    let floats = area.flags.contains(AreaFlags::LIQUID) || area.contents.intersects(CARRYING);
    let place = if floats { area.center } else { stand(level, area.center)? };
    let place = if matches!(way.kind, WayKind::JumpPad { .. }) { way.start } else { place };
    let fits = !navigation.trace(place, place, Presence::CROUCH).start_solid
        && !level
            .scene()
            .trace(&Sweep { bounds: bounds(true), ..Sweep::ray(place, place, WALLS) }, None)
            .0
            .start_solid;
    (fits && navigation.area_at(place) == Some(way.from)).then_some(place)
}

#[test]
#[ignore = "a measurement, which takes minutes"]
fn whole_census() {
    let setting = |name: &str| std::env::var(format!("HARENA_{name}")).ok();
    let number = |name: &str| setting(name).map(|text| text.parse::<u32>().unwrap());
    let vfs = installed();
    let all =
        || vfs.list("maps", ".bsp").iter().map(|name| name.trim_end_matches(".bsp").to_owned()).collect();
    let maps: Vec<String> =
        setting("MAPS").map_or_else(all, |maps| maps.split(',').map(Into::into).collect());
    let think = number("THINK").unwrap_or(100).cast_signed();
    let mut census =
        Census { show: number("SHOW"), old_commands: setting("OLD").is_some(), ..Census::new(think) };
    for name in maps {
        let surveyed = || Level::surveyed(&vfs.read(&format!("maps/{name}.bsp")).unwrap());
        let level =
            if setting("SURVEY").is_some() { Some(surveyed()) } else { Level::installed(&vfs, &name) };
        if let Some(mut level) = level {
            if census.show.is_some() {
                println!("{name}");
            }
            census.take(&mut level, number("TRIALS").unwrap_or(6) as usize);
        }
    }
    println!("{census}");
}
