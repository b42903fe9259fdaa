//! Which jump pad throws a player at something that hangs in the air.

use std::collections::HashMap;

use glam::Vec3;
use harena_collision::{Bounds, Contents, Rationed, Sweep};
use harena_formats::entities::MapEntity;
use harena_navigation::{AreaContents, AreaId, Navigation, Presence, Travel, Way, WayKind, launch_velocity};

/// A map has no more inline models than this.
const MAX_PADS: usize = 256;
/// A flight is followed in steps of so many seconds,
const STEP: f32 = 0.05;
/// and for this many steps.
const STEPS: usize = 60;
/// A player can steer in the air, and so get about this much further than a pad throws.
const STEERING: f32 = 1.1;

/// The flights from all the jump pads of a map.
#[derive(Debug, Clone, Default)]
pub struct JumpPads {
    pads: Vec<Pad>,
}

#[derive(Debug, Clone)]
struct Pad {
    area: AreaId,
    /// The space that a player covers in each step of a flight, with and without steering.
    flight: Vec<Bounds>,
}

impl JumpPads {
    /// Follows a player from each `trigger_push` among `entities`, for as long as the ration lasts.
    pub fn new(entities: &[MapEntity], map: &Rationed, navigation: &Navigation, gravity: f32) -> Self {
        let entrances = count_entrances(navigation);
        // From the last to the first, since the first of a name counts.
        let targets: HashMap<_, _> =
            entities.iter().rev().filter_map(|entity| Some((entity.get("targetname")?, entity))).collect();
        let pad = |entity: &MapEntity| {
            let model = map.map().inline_model(entity.get("model")?.strip_prefix('*')?.parse().ok()?)?;
            let trigger = map.map().model_bounds(model).moved(entity.vector("origin").unwrap_or(Vec3::ZERO));
            let apex = targets.get(entity.get("target")?)?.vector("origin")?;
            let velocity = launch_velocity(apex - trigger.center(), gravity)?;
            let area = launching_area(navigation, &entrances, trigger)?;
            let start = standing_place(map, trigger.center());
            let flights = [1.0, STEERING].map(|gain| (velocity * gain).with_z(velocity.z));
            let flight =
                flights.into_iter().flat_map(|velocity| fly(map, start, velocity, gravity)).collect();
            Some(Pad { area, flight })
        };
        let triggers = entities.iter().filter(|entity| entity.get("classname") == Some("trigger_push"));
        Self { pads: triggers.take(MAX_PADS).take_while(|_| !map.has_run_out()).filter_map(pad).collect() }
    }

    /// The area of the first pad whose flight touches `target`, which is a box in the world.
    pub fn area_for(&self, target: Bounds) -> Option<AreaId> {
        self.pads.iter().find(|pad| pad.flight.iter().any(|step| step.touches(&target))).map(|pad| pad.area)
    }
}

/// How many ways lead into each area from those that a bot can get to after a flight. That leaves out the
/// ways from ledges and nooks where it never is.
fn count_entrances(navigation: &Navigation) -> Vec<u32> {
    let mut entrances = vec![0; navigation.area_count()];
    let mut waiting: Vec<_> = navigation.ways().map(|(_, way)| way).filter(|way| is_flight(way)).collect();
    while let Some(way) = waiting.pop() {
        entrances[way.to.index()] += 1;
        if entrances[way.to.index()] == 1 {
            let onward = navigation.exits(way.to).map(|(_, way)| way);
            waiting
                .extend(onward.filter(|way| !is_flight(way) && Travel::DEFAULT.contains(way.kind.needs())));
        }
    }
    entrances
}

/// Of the areas in which `trigger` throws a player, the one that is easiest to get into. Many cannot be
/// entered at all.
fn launching_area(navigation: &Navigation, entrances: &[u32], trigger: Bounds) -> Option<AreaId> {
    let player = Presence::CROUCH.bounds();
    let touching = Bounds::new(trigger.min - player.max, trigger.max - player.min);
    let starts_here = |way: &Way| is_flight(way) && touching.touches(&Bounds::POINT.moved(way.start));
    let throws = |&id: &AreaId| {
        navigation.area(id).contents.contains(AreaContents::JUMP_PAD)
            || navigation.exits(id).any(|(_, way)| starts_here(way))
    };
    let areas = navigation.areas_touching(trigger).into_iter().filter(throws);
    areas.max_by_key(|&id| (navigation.has_exits(id), entrances[id.index()]))
}

fn is_flight(way: &Way) -> bool {
    matches!(way.kind, WayKind::JumpPad { .. })
}

/// The lowest place, at `center` or a little above it, where a player fits.
fn standing_place(map: &Rationed, center: Vec3) -> Vec3 {
    let trace = map.trace(&player_sweep(center + 64.0 * Vec3::Z, center));
    if trace.all_solid { center } else { trace.end }
}

/// The space covered in each step of a flight, which slides along walls and ends on a floor.
fn fly(map: &Rationed, mut origin: Vec3, mut velocity: Vec3, gravity: f32) -> Vec<Bounds> {
    let player = Presence::STAND.bounds();
    let mut steps = Vec::new();
    while steps.len() < STEPS {
        let pull = gravity * STEP * Vec3::Z;
        let trace = map.trace(&player_sweep(origin, origin + (velocity - pull / 2.0) * STEP));
        steps.push(player.moved(origin).union(player.moved(trace.end)));
        if trace.all_solid || (trace.normal.z > 0.7 && velocity.z <= 0.0) {
            break;
        }
        origin = trace.end;
        velocity -= pull * trace.fraction;
        // A little more than all of the speed into a wall is lost, so that the next step is free of it.
        velocity -= trace.normal * (velocity - pull / 2.0).dot(trace.normal).min(0.0) * 1.001;
    }
    steps
}

fn player_sweep(start: Vec3, end: Vec3) -> Sweep {
    Sweep {
        bounds: Presence::STAND.bounds(),
        ..Sweep::ray(start, end, Contents::SOLID | Contents::PLAYER_CLIP)
    }
}
