//! A map with just enough of a game in it to travel through: triggers, lifts and bobbing platforms.
//!
//! Doors are left out, as if they were always open.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use harena_collision::{Body, Bounds, CollisionMap, Contents, World};
use harena_formats::bsp::Bsp;
use harena_formats::entities::{self, MapEntity};
use harena_navigation::{Navigation, Router};
use harena_shared::angles;
use harena_vfs::{BASE_GAME, Roots, Vfs};

use crate::moves::{Live, Physics};

/// The entity numbers below this are left to players.
const PLAYERS: usize = 2;

#[derive(Clone, Copy)]
pub enum Effect {
    Push(Vec3),
    Teleport { origin: Vec3, yaw: f32 },
    Kill,
}

#[derive(Clone, Copy)]
enum Motion {
    /// `idle` counts the seconds at the top with nobody on it.
    Lift {
        top: f32,
        bottom: f32,
        speed: f32,
        rising: bool,
        idle: f32,
    },
    Bob {
        base: Vec3,
        swing: Vec3,
        period: f32,
        phase: f32,
    },
}

pub struct Level {
    pub world: World,
    pub bodies: Vec<Option<Body>>,
    pub entities: Vec<MapEntity>,
    pub routes: Router,
    pub physics: Physics,
    triggers: Vec<(Body, Effect)>,
    movers: Vec<(usize, Motion)>,
    /// In milliseconds.
    pub time: i32,
}

pub fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is installed");
    let roots =
        Roots { home: install.join("no such folder"), install, base_game: BASE_GAME.into(), game: None };
    Vfs::open(&roots)
}

impl Level {
    /// An installed map with its own file of areas, if it has one.
    pub fn installed(vfs: &Vfs, name: &str) -> Option<Self> {
        let bytes = vfs.read(&format!("maps/{name}.bsp")).unwrap();
        let areas = vfs.read(&format!("maps/{name}.aas")).ok()?;
        let navigation = Navigation::parse(name, &areas, harena_vfs::checksum(&bytes).cast_signed()).ok()?;
        Some(Self::new(&bytes, |_, _| navigation))
    }

    /// A map whose areas come from a survey.
    pub fn surveyed(bytes: &[u8]) -> Self {
        Self::new(bytes, |map, entities| {
            let spawned = harena_survey::spawned(entities, 0);
            let draft = harena_survey::survey(map, &spawned, &harena_survey::Progress::default()).unwrap();
            Navigation::new("surveyed", draft).unwrap()
        })
    }

    pub fn new(bytes: &[u8], navigation: impl FnOnce(&CollisionMap, &[MapEntity]) -> Navigation) -> Self {
        let bsp = Bsp::parse("map", bytes).unwrap();
        let map = Arc::new(CollisionMap::new("map", &bsp).unwrap());
        let entities = entities::parse("map", bsp.entity_text()).unwrap();
        let gravity = entities[0].number("gravity").filter(|&gravity| gravity > 0.0).unwrap_or(800.0);
        let mut level = Self {
            routes: Router::new(Arc::new(navigation(&map, &entities))),
            world: World::new(map),
            bodies: vec![None; PLAYERS],
            entities,
            physics: Physics { gravity, ..Physics::default() },
            triggers: Vec::new(),
            movers: Vec::new(),
            time: 1000,
        };
        for entity in level.entities.clone() {
            level.spawn(&entity);
        }
        level
    }

    pub fn navigation(&self) -> &Navigation {
        self.routes.navigation()
    }

    pub fn scene(&self) -> Live<'_, Vec<Option<Body>>> {
        Live::new(&self.world, &self.bodies)
    }

    pub fn place(&mut self, id: usize, body: Body) {
        self.bodies[id] = Some(body);
        self.world.link(id as u16, &body);
    }

    /// What the triggers do to a player who takes up `bounds`.
    pub fn effects(&self, bounds: Bounds) -> impl Iterator<Item = Effect> {
        let near = self.triggers.iter().filter(move |(body, _)| body.absolute_bounds().touches(&bounds));
        near.filter(move |(body, _)| self.world.touches(body, bounds, false)).map(|&(_, effect)| effect)
    }

    /// Runs the movers for a frame, and returns how far they carry a player who takes up `player` and stands
    /// on the entity `ground`.
    pub fn advance(&mut self, milliseconds: i32, player: Bounds, ground: i32) -> Vec3 {
        self.time += milliseconds;
        let (now, seconds) = (self.time as f32 / 1000.0, milliseconds as f32 / 1000.0);
        let mut carried = Vec3::ZERO;
        for index in 0..self.movers.len() {
            let (id, motion) = &mut self.movers[index];
            let (id, body) = (*id, self.bodies[*id].unwrap());
            let is_ridden = ground == id as i32;
            let origin = match motion {
                Motion::Bob { base, swing, period, phase } => {
                    *base + *swing * ((now / *period - *phase) * TAU).sin()
                }
                Motion::Lift { top, bottom, speed, rising, idle } => {
                    let middle = body.bounds.moved(body.origin).center();
                    let half = ((body.bounds.max - body.bounds.min) / 2.0 - 33.0).max(Vec3::ONE);
                    let half = half.with_z((body.bounds.max.z - body.bounds.min.z) / 2.0 + 8.0);
                    let called = body.origin.z <= *bottom
                        && Bounds::new(middle - half, middle + half).touches(&player);
                    *idle = if body.origin.z >= *top && !is_ridden { *idle + seconds } else { 0.0 };
                    *rising = (*rising || called) && *idle < 1.0;
                    let rise = if *rising { *speed } else { -*speed } * seconds;
                    body.origin.with_z((body.origin.z + rise).min(*top).max(*bottom))
                }
            };
            let moved = Body { origin, ..body };
            let is_hit = self.world.touches(&moved, player, false);
            if is_hit
                && origin.z < body.origin.z
                && let Motion::Lift { rising, .. } = motion
            {
                *rising = true;
                continue;
            }
            if is_ridden || is_hit {
                carried = origin - body.origin;
            }
            self.place(id, moved);
        }
        carried
    }

    fn spawn(&mut self, entity: &MapEntity) {
        let map = self.world.map();
        let number = entity.get("model").and_then(|name| name.strip_prefix('*')?.parse().ok());
        let Some(model) = number.and_then(|number| map.inline_model(number)) else { return };
        let origin = entity.vector("origin").unwrap_or_default();
        let bounds = map.model_bounds(model);
        let body = Body { origin, bounds, model: Some(model), contents: Contents::SOLID, ..Body::default() };
        let value = |key, default| entity.number(key).filter(|&value| value != 0.0).unwrap_or(default);
        let flags = value("spawnflags", 0.0) as u32;
        let target = self.target_of(entity);
        let aim = target.and_then(|target| target.vector("origin"));

        let (body, motion) = match entity.get("classname").unwrap_or_default() {
            "func_static" => (body, None),

            "func_plat" => {
                let height = value("height", bounds.max.z - bounds.min.z - value("lip", 8.0));
                let (top, bottom, speed) = (origin.z, origin.z - height, value("speed", 200.0));
                let motion = Motion::Lift { top, bottom, speed, rising: false, idle: 0.0 };
                (Body { origin: origin.with_z(bottom), ..body }, Some(motion))
            }
            "func_bobbing" => {
                let axis = [Vec3::Z, Vec3::X, Vec3::Y, Vec3::X][flags as usize & 3];
                let (swing, period) = (axis * value("height", 32.0), value("speed", 4.0));
                (body, Some(Motion::Bob { base: origin, swing, period, phase: value("phase", 0.0) }))
            }
            class => {
                let effect = match (class, target.and_then(|target| target.get("classname"))) {
                    ("trigger_hurt", _) if flags & 1 == 0 && value("dmg", 5.0) >= 50.0 => Some(Effect::Kill),
                    ("trigger_push", _) => aim.map(|aim| self.push(bounds.moved(origin).center(), aim)),
                    ("trigger_teleport", _) if flags & 1 == 0 => target.map(teleport),
                    ("trigger_multiple", Some("target_teleporter")) => {
                        target.and_then(|it| self.target_of(it)).map(teleport)
                    }
                    ("trigger_multiple", Some("target_push")) => target.map(|target| self.push_of(target)),
                    _ => None,
                };
                return self.triggers.extend(effect.map(|effect| (body, effect)));
            }
        };
        self.bodies.push(None);
        self.movers.extend(motion.map(|motion| (self.bodies.len() - 1, motion)));
        self.place(self.bodies.len() - 1, body);
    }

    fn target_of(&self, entity: &MapEntity) -> Option<&MapEntity> {
        let name = entity.get("target")?;
        self.entities
            .iter()
            .find(|other| other.get("targetname").is_some_and(|it| it.eq_ignore_ascii_case(name)))
    }

    fn push(&self, from: Vec3, apex: Vec3) -> Effect {
        let time = (2.0 * (apex.z - from.z).max(1.0) / self.physics.gravity).sqrt();
        Effect::Push(((apex - from) / time).with_z(time * self.physics.gravity))
    }

    fn push_of(&self, pusher: &MapEntity) -> Effect {
        let origin = pusher.vector("origin").unwrap_or_default();
        let direction = match (pusher.number("angle"), pusher.vector("angles")) {
            (Some(-1.0), _) => Vec3::Z,
            (yaw, angles) => angles::forward(angles.unwrap_or(Vec3::Y * yaw.unwrap_or(0.0))),
        };
        let aim = self.target_of(pusher).and_then(|target| target.vector("origin"));
        aim.map_or(Effect::Push(direction * pusher.number("speed").unwrap_or(1000.0)), |aim| {
            self.push(origin, aim)
        })
    }
}

fn teleport(exit: &MapEntity) -> Effect {
    let yaw = exit.number("angle").or(exit.vector("angles").map(|angles| angles.y)).unwrap_or(0.0);
    Effect::Teleport { origin: exit.vector("origin").unwrap_or_default() + Vec3::Z, yaw }
}
