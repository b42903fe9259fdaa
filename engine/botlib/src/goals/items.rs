//! The items of a match: those that the map places, and those that are dropped.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;
use harena_botfiles::{ItemConfig, ItemKind};
use harena_collision::{Bounds, Contents, MAX_ENTITIES, Sweep};
use harena_formats::entities::MapEntity;
use harena_navigation::{AreaContents, AreaId, out_of_floor};

use super::{Goal, GoalFlags, Ground, JumpPads};

/// How many of a map's items are looked at. No game has entities for more.
const MAX_PLACED: usize = 1024;
/// How far an item may fall from where the mapper put it.
const MAX_FALL: f32 = 100.0;
/// A suspended item with more air than this below it is only reached by jump pad.
const MAX_HOVER: f32 = 32.0;
/// An entity that is nearer than this to an item of its kind is that item.
const SAME_PLACE: f32 = 30.0;
/// How long games let a dropped item lie.
const DROPPED_LIFE: f32 = 30.0;
/// How long an item is thought to be away, if its kind does not say.
const USUAL_WAIT: f32 = 30.0;
/// The least such time, so that bots do not shuttle between weapons that come back at once.
pub(super) const SHORTEST_WAIT: f32 = 10.0;

/// An item's entity, as the game last reported it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sighting {
    /// Its number.
    pub entity: u16,
    /// Its model index, which tells its kind.
    pub model: i32,
    /// Where it is.
    pub origin: Vec3,
    /// Where it was in the report before.
    pub previous_origin: Vec3,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Items {
    config: Arc<ItemConfig>,
    /// The map's in its order, and then the dropped ones from the oldest on.
    list: Vec<Item>,
    /// How many are the map's. They are numbered from 1, and a dropped one by adding its entity to this.
    placed: i32,
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub number: i32,
    /// Its place in the config.
    kind: usize,
    pub origin: Vec3,
    pub approach: Option<Approach>,
    entity: Option<u16>,
    pub role: Role,
    /// Whether it belongs to this game type.
    in_play: bool,
    /// Whether the mapper has told bots to leave it.
    forbidden: bool,
}

/// Where a bot goes to get an item.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approach {
    pub area: AreaId,
    pub origin: Vec3,
    pub by_jump_pad: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Role {
    Placed,
    /// An `item_botroam`, which has no entity. Its weight is multiplied by `lure`.
    Roam {
        lure: f32,
    },
    Dropped {
        expires: f32,
    },
}

impl Items {
    pub fn new(
        config: Arc<ItemConfig>,
        entities: &[MapEntity],
        game_type: i32,
        ground: Ground,
        remarks: &mut Vec<String>,
    ) -> Self {
        let kinds = config.kinds();
        let mut found = entities.iter().filter_map(|entity| {
            let class = entity.get("classname")?;
            Some((entity, kinds.iter().position(|kind| kind.class == class)?))
        });
        let pads = OnceCell::new();
        let mut list = Vec::new();
        for (entity, kind) in found.by_ref().take(MAX_PLACED).take_while(|_| !ground.map.has_run_out()) {
            let class = &kinds[kind].class;
            let Some(mut origin) = entity.vector("origin") else {
                remarks.push(format!("{class} has no origin"));
                continue;
            };
            let mut remark = |what: &str, at: Vec3| remarks.push(format!("{class} at {at:.0} {what}"));
            let bounds = bounds(&kinds[kind]);
            let suspended = whole_number(entity, "spawnflags") & 1 != 0;
            if !suspended {
                let fall = ground.map.trace(&downwards(origin, bounds, MAX_FALL, Contents::SOLID));
                if fall.start_solid {
                    remark("is in a wall", origin);
                } else {
                    origin = fall.end;
                }
            }

            let approach = match ground.navigation {
                Some(navigation) if suspended && hangs_high(ground, origin, bounds) => {
                    let pads =
                        pads.get_or_init(|| JumpPads::new(entities, ground.map, navigation, ground.gravity));
                    let Some(area) = pads.area_for(bounds.moved(origin)) else {
                        remark("hangs where no jump pad throws", origin);
                        continue;
                    };
                    Some(Approach { area, origin, by_jump_pad: true })
                }
                _ => Approach::on_foot(ground, origin, bounds),
            };
            if approach.is_none() && ground.navigation.is_some() {
                remark("is out of the bots' reach", origin);
            }
            let role = match class.as_str() {
                "item_botroam" => Role::Roam { lure: entity.number("weight").unwrap_or(0.0) },
                _ => Role::Placed,
            };
            list.push(Item {
                number: list.len() as i32 + 1,
                kind,
                origin,
                approach,
                entity: None,
                role,
                in_play: whole_number(entity, key_that_leaves_out(game_type)) == 0,
                forbidden: whole_number(entity, "notbot") != 0,
            });
        }
        if !ground.map.has_run_out() && found.next().is_some() {
            remarks.push(format!("bots know only the first {MAX_PLACED} items"));
        }
        Self { config, placed: list.len() as i32, list }
    }

    pub fn update(&mut self, ground: Ground, now: f32, sightings: impl IntoIterator<Item = Sighting>) {
        self.list.retain(|item| !matches!(item.role, Role::Dropped { expires } if expires < now));
        for seen in sightings.into_iter().take_while(|_| !ground.map.has_run_out()) {
            let is_at_rest = seen.origin == seen.previous_origin && seen.origin.is_finite();
            if is_at_rest && seen.model != 0 && (1..MAX_ENTITIES).contains(&seen.entity) {
                match self.owner_of(&seen).or_else(|| self.waiting_for(&seen)) {
                    Some(index) => self.tie(index, ground, &seen),
                    None => self.add_dropped(ground, now, &seen),
                }
            }
        }
    }

    /// The newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        self.list.iter().rev()
    }

    pub fn numbered(&self, number: i32) -> Option<&Item> {
        self.iter().find(|item| item.number == number)
    }

    pub fn kind(&self, item: &Item) -> &ItemKind {
        &self.config.kinds()[item.kind]
    }

    pub fn goal(&self, item: &Item) -> Goal {
        let role = match item.role {
            Role::Placed => GoalFlags::empty(),
            Role::Roam { .. } => GoalFlags::ROAM,
            Role::Dropped { .. } => GoalFlags::DROPPED,
        };
        Goal {
            origin: item.approach.map_or(item.origin, |approach| approach.origin),
            area: item.approach.map(|approach| approach.area),
            bounds: bounds(self.kind(item)),
            entity: item.entity.map_or(0, i32::from),
            number: item.number,
            flags: GoalFlags::ITEM | role,
            kind: item.kind as i32,
        }
    }

    pub fn respawn_wait(&self, item: &Item) -> f32 {
        let time = self.kind(item).respawn_time;
        if time == 0.0 { USUAL_WAIT } else { time.max(SHORTEST_WAIT) }
    }

    /// The item that has this entity. If the game has made something else of the entity, the item loses it.
    fn owner_of(&mut self, seen: &Sighting) -> Option<usize> {
        let index = self.list.iter().position(|item| item.entity == Some(seen.entity))?;
        if self.kind(&self.list[index]).model_index == seen.model {
            return Some(index);
        }
        if self.list[index].is_dropped() {
            self.list.remove(index);
        } else {
            // It may be back as another entity, as after a restart.
            self.list[index].entity = None;
        }
        None
    }

    /// One of the map's items that has no entity yet, and is what and where this one is.
    fn waiting_for(&self, seen: &Sighting) -> Option<usize> {
        self.list.iter().rposition(|item| {
            item.entity.is_none()
                && item.in_play
                && self.kind(item).model_index == seen.model
                && item.origin.distance(seen.origin) < SAME_PLACE
        })
    }

    fn tie(&mut self, index: usize, ground: Ground, seen: &Sighting) {
        let bounds = bounds(self.kind(&self.list[index]));
        let item = &mut self.list[index];
        item.entity = Some(seen.entity);
        let leeway =
            if item.approach.is_some_and(|approach| approach.by_jump_pad) { SAME_PLACE } else { 0.0 };
        if item.origin.distance(seen.origin) > leeway {
            item.origin = seen.origin;
            item.approach = Approach::on_foot(ground, seen.origin, bounds);
        }
    }

    /// Whatever else a game spawns counts as dropped too, and is added again each time that it expires.
    fn add_dropped(&mut self, ground: Ground, now: f32, seen: &Sighting) {
        let kinds = self.config.kinds();
        let Some(kind) = kinds.iter().position(|kind| kind.model_index == seen.model) else { return };
        let approach = Approach::on_foot(ground, seen.origin, bounds(&kinds[kind]));
        // A bot would be thrown off before it got there, again and again.
        let is_on_pad = approach.zip(ground.navigation).is_some_and(|(approach, navigation)| {
            navigation.area(approach.area).contents.contains(AreaContents::JUMP_PAD)
        });
        if !is_on_pad {
            self.list.push(Item {
                number: self.placed + i32::from(seen.entity),
                kind,
                origin: seen.origin,
                approach,
                entity: Some(seen.entity),
                role: Role::Dropped { expires: now + DROPPED_LIFE },
                in_play: true,
                forbidden: false,
            });
        }
    }
}

impl Item {
    pub fn is_for_bots(&self) -> bool {
        self.in_play && !self.forbidden
    }

    /// Games leave out more than bots can tell from the map, such as flags where nobody captures them.
    pub fn has_appeared(&self) -> bool {
        self.entity.is_some() || matches!(self.role, Role::Roam { .. })
    }

    pub fn is_dropped(&self) -> bool {
        matches!(self.role, Role::Dropped { .. })
    }
}

impl Approach {
    fn on_foot(ground: Ground, origin: Vec3, bounds: Bounds) -> Option<Self> {
        let (area, origin) = ground.navigation?.best_area(origin, bounds)?;
        Some(Self { area, origin: out_of_floor(ground.map, origin), by_jump_pad: false })
    }
}

/// The key by which a mapper leaves an item out of this game type.
fn key_that_leaves_out(game_type: i32) -> &'static str {
    match game_type {
        ..2 => "notfree",
        2 => "notsingle",
        3.. => "notteam",
    }
}

/// Whether an item can be reached neither from the floor nor by swimming.
fn hangs_high(ground: Ground, origin: Vec3, bounds: Bounds) -> bool {
    let floor = downwards(origin, bounds, MAX_HOVER, Contents::SOLID | Contents::PLAYER_CLIP);
    !ground.map.contents_at(origin).contains(Contents::WATER) && ground.map.trace(&floor).fraction >= 1.0
}

fn downwards(start: Vec3, bounds: Bounds, distance: f32, mask: Contents) -> Sweep {
    Sweep { bounds, ..Sweep::ray(start, start - distance * Vec3::Z, mask) }
}

fn bounds(kind: &ItemKind) -> Bounds {
    Bounds::new(kind.min, kind.max)
}

fn whole_number(entity: &MapEntity, key: &str) -> i32 {
    entity.number(key).unwrap_or(0.0) as i32
}
