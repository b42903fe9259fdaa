//! A map's areas and ways, checked and indexed.

use std::fmt;
use std::ops::Range;

use glam::Vec3;
use harena_formats::FormatError;

use crate::clusters::{Clusters, Membership};
use crate::draft::Inspector;
use crate::routing::Racks;
use crate::tree::Tree;
use crate::{Area, AreaContents, AreaId, Draft, Travel, Way, WayId, file};

/// Where players can be on one map, and how they get from place to place. It never changes.
///
/// Its methods panic if given an id from another map. Numbers from outside become ids through
/// [`Navigation::area_id`].
pub struct Navigation {
    pub(crate) tree: Tree,
    pub(crate) graph: Graph,
    /// What routes are found in.
    pub(crate) whole: Clusters,
    /// The clusters of a file, if they can be used.
    pub(crate) divided: Option<Clusters>,
    /// Empty unless it is from a file.
    memberships: Vec<Membership>,
    /// The ways that are ridden, in the order of their models.
    rides: Vec<(u16, WayId)>,
    /// The tables that its routers have made.
    pub(crate) racks: Racks,
}

/// The areas, and the ways out of each.
pub(crate) struct Graph {
    pub areas: Vec<Area>,
    /// In the order of the areas that they leave.
    pub ways: Vec<Way>,
    /// Where each area's ways begin, and then where the last area's end.
    first_exits: Vec<u32>,
}

impl Graph {
    fn new(areas: Vec<Area>, mut ways: Vec<Way>) -> Self {
        ways.sort_by_key(|way| way.from);
        let first_exit = |area| ways.partition_point(|way| way.from.index() < area) as u32;
        Self { first_exits: (0..=areas.len()).map(first_exit).collect(), areas, ways }
    }

    /// The ways out of `area`, as indices.
    pub fn exits(&self, area: AreaId) -> Range<usize> {
        self.first_exits[area.index()] as usize..self.first_exits[area.index() + 1] as usize
    }
}

impl Navigation {
    /// Checks and indexes a `draft`. `name` is the map's, for errors.
    pub fn new(name: &str, draft: Draft) -> Result<Self, FormatError> {
        Inspector { name, first: 0 }.check(&draft)?;
        Ok(Self::index(Tree::drafted(draft.nodes), Graph::new(draft.areas, draft.ways), Vec::new()))
    }

    /// Reads and checks an `.aas` file of version 4 or 5. `file` is its name, for errors. It must have been
    /// made for the `.bsp` file whose checksum is `map_checksum`.
    pub fn parse(file: &str, bytes: &[u8], map_checksum: i32) -> Result<Self, FormatError> {
        let (draft, memberships) = file::read(file, bytes, map_checksum)?;
        Inspector { name: file, first: 1 }.check(&draft)?;
        Ok(Self::index(Tree::compiled(draft.nodes), Graph::new(draft.areas, draft.ways), memberships))
    }

    fn index(tree: Tree, graph: Graph, memberships: Vec<Membership>) -> Self {
        let ride = |(index, way): (usize, &Way)| Some((way.kind.model()?, WayId::from_index(index)));
        let mut rides: Vec<_> = graph.ways.iter().enumerate().filter_map(ride).collect();
        rides.sort_unstable();
        let divided = if memberships.is_empty() { None } else { Clusters::divided(&graph, &memberships) };
        Self {
            whole: Clusters::whole(&graph),
            divided,
            tree,
            graph,
            memberships,
            rides,
            racks: Racks::default(),
        }
    }

    /// How many areas there are.
    pub fn area_count(&self) -> usize {
        self.graph.areas.len()
    }

    /// How many ways there are.
    pub fn way_count(&self) -> usize {
        self.graph.ways.len()
    }

    /// The area with this [number](AreaId::number), if there is one.
    pub fn area_id(&self, number: i32) -> Option<AreaId> {
        let index = usize::try_from(number).ok()?.checked_sub(1)?;
        (index < self.area_count()).then(|| AreaId::from_index(index))
    }

    /// One area.
    pub fn area(&self, id: AreaId) -> &Area {
        &self.graph.areas[id.index()]
    }

    /// One way.
    pub fn way(&self, id: WayId) -> &Way {
        &self.graph.ways[id.index()]
    }

    /// Every area.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = (AreaId, &Area)> + Clone {
        self.graph.areas.iter().enumerate().map(|(index, area)| (AreaId::from_index(index), area))
    }

    /// Every way, in the order of the areas that they leave.
    pub fn ways(&self) -> impl ExactSizeIterator<Item = (WayId, &Way)> + Clone {
        self.some_ways(0..self.way_count())
    }

    /// The ways out of `area`.
    pub fn exits(&self, area: AreaId) -> impl ExactSizeIterator<Item = (WayId, &Way)> + Clone {
        self.some_ways(self.graph.exits(area))
    }

    /// Whether any way leads out of `area`. Routes begin and end only in such areas.
    pub fn has_exits(&self, area: AreaId) -> bool {
        !self.graph.exits(area).is_empty()
    }

    /// The ways on the lift or bobbing platform whose inline model is `model`.
    pub fn ways_on(&self, model: u16) -> impl Iterator<Item = (WayId, &Way)> + Clone {
        let rides = &self.rides[self.rides.partition_point(|&(ridden, _)| ridden < model)..];
        rides.iter().take_while(move |&&(ridden, _)| ridden == model).map(|&(_, way)| (way, self.way(way)))
    }

    /// What old mods are told of `area`: the number of its cluster, zero for none, or the negated number of
    /// the portal that it is. A drafted map is all cluster 1.
    pub fn cluster_number(&self, area: AreaId) -> i32 {
        self.memberships.get(area.index()).unwrap_or(&Membership::SOLE).number()
    }

    /// A number below [`Navigation::reachability_count`] for the area at `point`, which no other area with
    /// a way out has. It is zero anywhere else too.
    pub fn reachability_index(&self, point: Vec3) -> usize {
        let seat = self.area_at(point).and_then(|area| self.legacy_clusters().first_seat(area));
        seat.map_or(0, |seat| self.legacy_clusters().seat_number(seat))
    }

    /// How many values [`Navigation::reachability_index`] can have.
    pub fn reachability_count(&self) -> usize {
        self.legacy_clusters().seat_count()
    }

    /// `travel`, and also the areas that bots should keep out of if the journey begins or ends in one.
    pub fn widened(&self, from: AreaId, goal: AreaId, travel: Travel) -> Travel {
        let contents = self.area(from).contents | self.area(goal).contents;
        if contents.contains(AreaContents::DO_NOT_ENTER) { travel | Travel::DO_NOT_ENTER } else { travel }
    }

    fn legacy_clusters(&self) -> &Clusters {
        self.divided.as_ref().unwrap_or(&self.whole)
    }

    fn some_ways(&self, indices: Range<usize>) -> impl ExactSizeIterator<Item = (WayId, &Way)> + Clone {
        indices.clone().map(WayId::from_index).zip(&self.graph.ways[indices])
    }
}

impl fmt::Debug for Navigation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Navigation")
            .field("areas", &self.area_count())
            .field("ways", &self.way_count())
            .finish_non_exhaustive()
    }
}
