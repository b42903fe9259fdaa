//! What a map's entities mean for getting about.

use std::collections::HashMap;

use glam::{Vec3, vec3};
use harena_collision::{Bounds, CollisionMap, InlineModel, MAX_ENTITIES};
use harena_formats::entities::MapEntity;
use harena_navigation::launch_velocity;

use crate::{SurveyError, at_most};

/// No number in a map is taken to be greater, and nothing is surveyed farther out.
pub(crate) const EXTENT: f32 = 65_536.0;
/// A hurt trigger that does this much damage a second cannot be run through.
const LETHAL: f32 = 150.0;
/// A platform that bobs no farther than this from its middle is within a step of where it is drawn.
const SLIGHT_BOB: f32 = 9.0;
/// How many entities are followed from one trigger.
const MAX_CHAIN: usize = 32;

/// The classes whose origins are places that somebody is to get to, by how their names begin.
const LANDMARKS: [&str; 9] = [
    "info_player_",
    "team_",
    "item_",
    "weapon_",
    "ammo_",
    "holdable_",
    "domination_",
    "monster_",
    "info_camp",
];

/// The parts of a map that are not its walls.
#[derive(Default)]
pub(crate) struct Features {
    pub gravity: f32,
    /// Spawn points and items.
    pub landmarks: Vec<Vec3>,
    /// What is solid, and taken to stay where it is.
    pub fixtures: Vec<Volume>,
    pub doors: Vec<Door>,
    pub hazards: Vec<Hazard>,
    pub gates: Vec<Gate>,
    pub rides: Vec<Ride>,
}

/// An inline model in its place.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    pub model: InlineModel,
    pub origin: Vec3,
    pub bounds: Bounds,
}

/// Taken to be open.
pub(crate) struct Door {
    pub volume: Volume,
    /// It waits for a button, a trigger or a shot.
    pub locked: bool,
}

pub(crate) struct Hazard {
    pub volume: Volume,
    pub lethal: bool,
}

/// A trigger that sends whoever touches it somewhere else.
pub(crate) struct Gate {
    pub volume: Volume,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Teleport { exit: Vec3, facing: Vec3 },
    Push(Vec3),
}

/// A platform that carries players.
pub(crate) struct Ride {
    /// At the end where a lift rests.
    pub volume: Volume,
    /// From there to the other end.
    pub travel: Vec3,
    /// How long that takes.
    pub seconds: f32,
    pub is_lift: bool,
}

impl Volume {
    fn moved(self, offset: Vec3) -> Self {
        Self { origin: self.origin + offset, bounds: self.bounds.moved(offset), ..self }
    }
}

impl Features {
    pub fn read(map: &CollisionMap, entities: &[MapEntity]) -> Result<Self, SurveyError> {
        let gravity = entities.first().map_or(800.0, |world| Keys(world).nonzero("gravity", 800.0));
        let mut features = Self { gravity: gravity.max(50.0), ..Self::default() };
        let names = Names::new(entities);
        let mut volumes = 0;
        for keys in entities.iter().map(Keys) {
            let class = keys.class();
            if let Some(volume) = keys.volume(map) {
                volumes += 1;
                at_most(volumes, MAX_ENTITIES.into(), "triggers and movers")?;
                features.add_mover(&class, keys, volume);
                features.add_trigger(&class, keys, volume, &names);
            } else if LANDMARKS.iter().any(|it| class.starts_with(it)) && !class.ends_with("intermission") {
                features.landmarks.push(keys.vector("origin"));
            }
        }
        Ok(features)
    }

    fn add_mover(&mut self, class: &str, keys: Keys, volume: Volume) {
        let size = volume.bounds.max - volume.bounds.min;
        match class {
            "func_static" => self.fixtures.push(volume),
            "func_rotating" if !keys.flag(4 | 8) => self.fixtures.push(volume),
            "func_door" => {
                let heading = keys.heading();
                let slide = heading * (heading.abs().dot(size) - keys.number("lip").unwrap_or(8.0));
                let locked = keys.0.get("targetname").is_some() || keys.nonzero("health", 0.0) != 0.0;
                self.doors
                    .push(Door { volume: if keys.flag(1) { volume.moved(slide) } else { volume }, locked });
            }
            "func_plat" => {
                let height = keys.number("height").unwrap_or(size.z - keys.number("lip").unwrap_or(8.0));
                let (travel, seconds) = (Vec3::Z * height, (height / keys.nonzero("speed", 200.0)).abs());
                self.fixtures.push(volume.moved(-travel));
                self.rides.push(Ride { volume: volume.moved(-travel), travel, seconds, is_lift: true });
            }
            "func_bobbing" => {
                let axis = [(1, Vec3::X), (2, Vec3::Y)].into_iter().find(|&(bit, _)| keys.flag(bit));
                let reach =
                    axis.map_or(Vec3::Z, |(_, axis)| axis) * keys.number("height").unwrap_or(32.0).abs();
                if reach.max_element() <= SLIGHT_BOB {
                    self.fixtures.push(volume);
                } else {
                    let (volume, seconds) = (volume.moved(-reach), keys.nonzero("speed", 4.0).abs() / 2.0);
                    self.rides.push(Ride { volume, travel: reach * 2.0, seconds, is_lift: false });
                }
            }
            _ => {}
        }
    }

    fn add_trigger(&mut self, class: &str, keys: Keys, volume: Volume, names: &Names) {
        let effect = match class {
            "trigger_hurt" if !keys.flag(1) => {
                let rate = keys.nonzero("dmg", 5.0) * if keys.flag(16) { 1.0 } else { 10.0 };
                return self.hazards.push(Hazard { volume, lethal: rate >= LETHAL });
            }
            "trigger_teleport" if !keys.flag(1) => names.teleport(keys),
            "trigger_push" => names.throw(keys, volume.bounds.center(), self.gravity),
            "trigger_multiple" => {
                let fired = names.fired_by(keys);
                if fired.iter().any(|target| target.class() == "target_kill") {
                    return self.hazards.push(Hazard { volume, lethal: true });
                }
                fired.into_iter().find_map(|target| match target.class().as_str() {
                    "target_teleporter" => names.teleport(target),
                    "target_push" if target.0.get("target").is_some() => {
                        names.throw(target, target.vector("origin"), self.gravity)
                    }
                    "target_push" => Some(Effect::Push(target.heading() * target.nonzero("speed", 1000.0))),
                    _ => None,
                })
            }
            _ => None,
        };
        self.gates.extend(effect.map(|effect| Gate { volume, effect }));
    }
}

/// The entities that have each `targetname`.
struct Names<'a>(HashMap<String, Vec<Keys<'a>>>);

impl<'a> Names<'a> {
    fn new(entities: &'a [MapEntity]) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for entity in entities {
            if let Some(name) = entity.get("targetname") {
                names.entry(name.to_ascii_lowercase()).or_default().push(Keys(entity));
            }
        }
        Self(names)
    }

    fn targets(&self, source: Keys) -> &[Keys<'a>] {
        let targets = source.0.get("target").and_then(|name| self.0.get(&name.to_ascii_lowercase()));
        targets.map_or(&[], Vec::as_slice)
    }

    /// What a trigger sets off at once, through any relays.
    fn fired_by(&self, trigger: Keys) -> Vec<Keys<'a>> {
        let mut fired: Vec<_> = self.targets(trigger).iter().copied().take(MAX_CHAIN).collect();
        for index in 0..MAX_CHAIN {
            if let Some(&relay) = fired.get(index).filter(|it| it.class() == "target_relay") {
                fired.extend(self.targets(relay).iter().take(MAX_CHAIN - fired.len()));
            }
        }
        fired
    }

    fn teleport(&self, source: Keys) -> Option<Effect> {
        let exit = self.targets(source).first()?;
        Some(Effect::Teleport { exit: exit.vector("origin"), facing: exit.heading() })
    }

    /// The push at `start` whose flight peaks at the target of `source`.
    fn throw(&self, source: Keys, start: Vec3, gravity: f32) -> Option<Effect> {
        let to_peak = self.targets(source).first()?.vector("origin") - start;
        let velocity = launch_velocity(to_peak, gravity)?;
        (velocity.length() <= EXTENT).then_some(Effect::Push(velocity))
    }
}

/// An entity, read so that every number is finite and within [`EXTENT`].
#[derive(Clone, Copy)]
struct Keys<'a>(&'a MapEntity);

impl Keys<'_> {
    fn class(self) -> String {
        self.0.get("classname").unwrap_or_default().to_ascii_lowercase()
    }

    fn number(self, key: &str) -> Option<f32> {
        self.0.number(key).map(|number| number.clamp(-EXTENT, EXTENT))
    }

    fn nonzero(self, key: &str, default: f32) -> f32 {
        self.number(key).filter(|&number| number != 0.0).unwrap_or(default)
    }

    fn vector(self, key: &str) -> Vec3 {
        self.0.vector(key).unwrap_or_default().clamp(Vec3::splat(-EXTENT), Vec3::splat(EXTENT))
    }

    fn flag(self, bits: i32) -> bool {
        self.nonzero("spawnflags", 0.0) as i32 & bits != 0
    }

    fn heading(self) -> Vec3 {
        let angles = self.number("angle").map_or_else(|| self.vector("angles"), |yaw| vec3(0.0, yaw, 0.0));
        match angles.to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            [pitch, yaw, _] => {
                let (pitch, yaw) = (pitch.to_radians(), yaw.to_radians());
                vec3(pitch.cos() * yaw.cos(), pitch.cos() * yaw.sin(), -pitch.sin())
            }
        }
    }

    fn volume(self, map: &CollisionMap) -> Option<Volume> {
        let index = self.0.get("model")?.strip_prefix('*')?.parse().ok().filter(|&index| index > 0)?;
        let model = map.inline_model(index)?;
        let Bounds { min, max } = map.model_bounds(model).grown(-1.0);
        let [min, max] = [min.min(max), max].map(|it| it.clamp(Vec3::splat(-EXTENT), Vec3::splat(EXTENT)));
        Some(Volume { model, origin: Vec3::ZERO, bounds: Bounds::new(min, max) }.moved(self.vector("origin")))
    }
}
