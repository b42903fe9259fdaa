//! What an old game has told the library of its entities. Its bots read that back, and items are found by it.

use glam::Vec3;
use harena_collision::{Bounds, CollisionMap};

use super::Slip;
use crate::goals::Sighting;

const COUNT: usize = 1024;

/// The [`Report::kind`] of an item.
const ITEM: i32 = 2;
/// The [`Report::solid`] of an entity that is one of the map's inline models.
const INLINE_MODEL: i32 = 3;

/// An entity as its game describes it. The numbers are the game's own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Report {
    /// A player, an item, a mover and so on.
    pub kind: i32,
    /// Its entity flags.
    pub flags: i32,
    /// Where it is.
    pub origin: Vec3,
    /// Which way it faces.
    pub angles: Vec3,
    /// Its state's second origin.
    pub origin2: Vec3,
    /// Its box, about the origin.
    pub bounds: Bounds,
    /// The entity that it stands on.
    pub ground: i32,
    /// What kind of shape it has.
    pub solid: i32,
    /// Its inline model, or which item it is.
    pub model: i32,
    /// What the library only hands back: a second model, frame, event and parameter, powerups, weapon, and two
    /// animations.
    pub looks: [i32; 8],
}

/// The latest report of an entity. It stays when the entity goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Known {
    /// All zero if there has been none.
    pub report: Report,
    /// When it came, in seconds.
    pub time: f32,
    /// How long after the one before.
    pub interval: f32,
    /// Where that one had the entity.
    pub previous_origin: Vec3,
    /// Whether it came in this frame.
    pub is_current: bool,
}

impl Known {
    const NOTHING: Self = Self {
        report: Report {
            kind: 0,
            flags: 0,
            origin: Vec3::ZERO,
            angles: Vec3::ZERO,
            origin2: Vec3::ZERO,
            bounds: Bounds::POINT,
            ground: 0,
            solid: 0,
            model: 0,
            looks: [0; 8],
        },
        time: 0.0,
        interval: 0.0,
        previous_origin: Vec3::ZERO,
        is_current: false,
    };
}

/// By entity number, as far as any has been reported.
#[derive(Default)]
pub struct Entities(Vec<Known>);

impl Entities {
    /// What is known of an entity.
    pub fn get(&self, number: i32) -> Result<&Known, Slip> {
        Ok(self.0.get(index(number)?).unwrap_or(&Known::NOTHING))
    }

    pub(super) fn take(
        &mut self,
        number: i32,
        mut report: Report,
        map: &CollisionMap,
        now: f32,
    ) -> Result<(), Slip> {
        let index = index(number)?;
        if report.solid == INLINE_MODEL
            && let Some(model) = map.inline_model(report.model.cast_unsigned())
        {
            report.bounds = turned(map.model_bounds(model), report.angles);
        }
        self.0.resize(self.0.len().max(index + 1), Known::NOTHING);
        let Known { report: Report { origin: previous_origin, .. }, time, .. } = self.0[index];
        self.0[index] = Known { report, time: now, interval: now - time, previous_origin, is_current: true };
        Ok(())
    }

    /// An entity is gone unless it is reported again.
    pub(super) fn start_frame(&mut self) {
        self.0.iter_mut().for_each(|known| known.is_current = false);
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Sighting> {
        let items = (0..).zip(&self.0).filter(|(_, known)| known.is_current && known.report.kind == ITEM);
        items.map(|(entity, known)| Sighting {
            entity,
            model: known.report.model,
            origin: known.report.origin,
            previous_origin: known.previous_origin,
        })
    }
}

fn index(number: i32) -> Result<usize, Slip> {
    let index = usize::try_from(number).ok().filter(|&index| index < COUNT);
    index.ok_or_else(|| Slip(format!("entity {number} is out of range (there are {COUNT})")))
}

/// A model that is turned at all gets a box that would hold it at any angle.
fn turned(bounds: Bounds, angles: Vec3) -> Bounds {
    let reach = Vec3::splat(bounds.min.abs().max(bounds.max.abs()).length());
    if angles == Vec3::ZERO { bounds } else { Bounds { min: -reach, max: reach } }
}
