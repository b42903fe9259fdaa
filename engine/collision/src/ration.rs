//! A limit on the work of many queries together.

use std::cell::Cell;

use glam::Vec3;

use crate::{CollisionMap, Contents, Sweep, Trace};

/// The planes, nodes and colliders that the queries of one [`Rationed`] may look at between them. The
/// hardest step of a bot on OpenArena's maps takes a tenth of it at most.
pub const RATION: u64 = 1 << 25;
/// What a query costs apart from that.
const QUERY_COST: u64 = 16;

/// A map for a task that takes thousands of queries, such as planning a jump.
///
/// Each query is charged for what it has looked at. On a map made to be slow the [`RATION`] runs out, and from
/// then on everything is solid. The query that overdraws it is still answered.
#[derive(Debug)]
pub struct Rationed<'a> {
    map: &'a CollisionMap,
    spent: Cell<u64>,
}

impl<'a> Rationed<'a> {
    /// With a whole ration.
    pub fn new(map: &'a CollisionMap) -> Self {
        Self { map, spent: Cell::new(0) }
    }

    /// The map itself, for what costs nothing to ask.
    pub fn map(&self) -> &'a CollisionMap {
        self.map
    }

    /// As [`CollisionMap::trace`].
    pub fn trace(&self, sweep: &Sweep) -> Trace {
        if self.has_run_out() {
            return Trace::stuck(sweep.start);
        }
        let (trace, work) = self.map.trace_counting(sweep);
        self.charge(QUERY_COST + work);
        trace
    }

    /// As [`CollisionMap::contents_at`].
    pub fn contents_at(&self, point: Vec3) -> Contents {
        if self.has_run_out() {
            return Contents::SOLID;
        }
        let (contents, work) = self.map.contents_counting(point);
        self.charge(QUERY_COST + work);
        contents
    }

    /// Takes other `work` of the same task out of the ration.
    pub fn charge(&self, work: u64) {
        self.spent.update(|spent| spent.saturating_add(work));
    }

    /// How much has been charged.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Whether everything is solid by now.
    pub fn has_run_out(&self) -> bool {
        self.spent() > RATION
    }
}
