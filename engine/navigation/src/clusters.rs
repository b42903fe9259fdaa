//! The map as routing sees it: clusters of areas, joined by portals.
//!
//! A portal is an area that belongs to two clusters. Each area with a way out has a seat in its cluster, and a
//! portal has one in both. A routing table covers one cluster, and has an entry for each seat.
//!
//! Routes treat the whole map as one cluster. A file's own clusters serve only to tell old mods the times that
//! Quake III would.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use crate::area::Pace;
use crate::navigation::Graph;
use crate::{AreaId, Travel};

/// The most seats and ways, summed over the tables towards every portal. One time may need all of those tables,
/// so the clusters of a map that has more are not used. OpenArena's worst has 600,000.
const MAX_PORTAL_WORK: usize = 1 << 21;

/// What a file says of an area's place among the clusters, by the file's own numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Membership {
    /// In this cluster, or in none if it is zero.
    Cluster(u16),
    /// Between a front and a back cluster, with its rank among the areas of each.
    Portal { number: u16, sides: [u16; 2], ranks: [i32; 2] },
}

impl Membership {
    /// In the one cluster of a map that is not divided.
    pub const SOLE: Self = Self::Cluster(1);

    pub fn number(self) -> i32 {
        match self {
            Self::Cluster(number) => number.into(),
            Self::Portal { number, .. } => -i32::from(number),
        }
    }
}

/// An area's place in one cluster.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Seat {
    pub cluster: u16,
    pub index: u16,
}

/// How an area takes part in routing.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Role {
    /// It has no way out, or is in no cluster.
    None,
    Member(Seat),
    /// An index into [`Clusters::portals`].
    Portal(u16),
}

pub(crate) struct Clusters {
    pub clusters: Vec<Cluster>,
    pub portals: Vec<Portal>,
    roles: Vec<Role>,
    /// Everything that some way or area needs. Travellers who differ in nothing else can share tables.
    pub needs: Travel,
}

#[derive(Default)]
pub(crate) struct Cluster {
    /// How many seats the clusters before it have.
    first_seat: usize,
    /// By seat.
    pub members: Vec<Member>,
    /// The ways between its members, grouped by the member that they enter.
    pub entrances: Vec<Entrance>,
    pub doors: Vec<Door>,
}

pub(crate) struct Member {
    pub area: AreaId,
    pub pace: Pace,
    pub needs: Travel,
    /// Its part of [`Cluster::entrances`].
    pub entrances: Range<usize>,
}

/// A way, with just what a search backwards from the goal reads.
#[derive(Clone, Copy)]
pub(crate) struct Entrance {
    pub needs: Travel,
    pub time: u16,
    /// The seat that it leaves.
    pub from: u16,
    /// Which of the ways out of that area it is.
    pub exit: u16,
    /// It leaves a portal that does not border this cluster. Quake III then books its time to whichever area
    /// has the seat here that the portal has in its back cluster.
    pub is_stray: bool,
    pub start: Vec3,
    pub end: Vec3,
}

/// A portal, as one of its clusters sees it.
#[derive(Clone, Copy)]
pub(crate) struct Door {
    pub portal: u16,
    pub seat: Seat,
    /// The portal's seat in its other cluster.
    pub beyond: Seat,
}

#[derive(Clone, Default)]
pub(crate) struct Portal {
    /// In front, and behind.
    pub seats: [Seat; 2],
    /// The longest that it can take to pass through, which every route through it is charged.
    pub toll: u32,
}

/// A portal that is still to be seated.
struct Doorway {
    area: AreaId,
    numbers: [u16; 2],
    ranks: [i32; 2],
}

impl Clusters {
    /// All areas in one cluster.
    pub fn whole(graph: &Graph) -> Self {
        Self::seated(graph, &vec![Membership::SOLE; graph.areas.len()]).joined(graph, &ways_entering(graph))
    }

    /// As a file divides them, unless that would make a question too slow to answer.
    pub fn divided(graph: &Graph, memberships: &[Membership]) -> Option<Self> {
        let (this, entering) = (Self::seated(graph, memberships), ways_entering(graph));
        let work = |cluster: &Cluster| {
            let size: usize =
                cluster.members.iter().map(|member| 1 + entering[member.area.index()].len()).sum();
            size.saturating_mul(cluster.doors.len())
        };
        let work = this.clusters.iter().map(work).fold(0, usize::saturating_add);
        (work <= MAX_PORTAL_WORK).then(|| this.joined(graph, &entering))
    }

    pub fn role(&self, area: AreaId) -> Role {
        self.roles[area.index()]
    }

    pub fn cluster(&self, index: u16) -> &Cluster {
        &self.clusters[usize::from(index)]
    }

    pub fn portal(&self, index: u16) -> &Portal {
        &self.portals[usize::from(index)]
    }

    /// The only seat of a member, or the front seat of a portal.
    pub fn first_seat(&self, area: AreaId) -> Option<Seat> {
        match self.role(area) {
            Role::None => None,
            Role::Member(seat) => Some(seat),
            Role::Portal(portal) => Some(self.portal(portal).seats[0]),
        }
    }

    pub fn seat_in(&self, cluster: u16, area: AreaId) -> Option<Seat> {
        match self.role(area) {
            Role::None => None,
            Role::Member(seat) => (seat.cluster == cluster).then_some(seat),
            Role::Portal(portal) => {
                self.portal(portal).seats.into_iter().find(|seat| seat.cluster == cluster)
            }
        }
    }

    /// Numbers the seats of all clusters in one run.
    pub fn seat_number(&self, seat: Seat) -> usize {
        self.cluster(seat.cluster).first_seat + usize::from(seat.index)
    }

    pub fn seat_count(&self) -> usize {
        self.clusters.last().map_or(0, |last| last.first_seat + last.members.len())
    }

    /// Gives out the seats: first to ordinary areas and then to portals, as the map compiler does.
    fn seated(graph: &Graph, memberships: &[Membership]) -> Self {
        let areas = (0..).map(AreaId::from_index).zip(memberships);
        let (mut members, mut portals) = (Vec::new(), Vec::new());
        for (area, &membership) in areas.filter(|&(area, _)| !graph.exits(area).is_empty()) {
            match membership {
                Membership::Portal { sides: [front, back], ranks, .. }
                    if front != back && front.min(back) != 0 =>
                {
                    portals.push(Doorway { area, numbers: [front, back], ranks });
                }
                Membership::Portal { sides: [front, back], .. } => members.push((area, front.max(back))),
                Membership::Cluster(number) => members.push((area, number)),
            }
        }
        members.retain(|&(_, number)| number != 0);

        let numbers =
            members.iter().map(|&(_, number)| number).chain(portals.iter().flat_map(|portal| portal.numbers));
        let mut indices: BTreeMap<u16, u16> = numbers.map(|number| (number, 0)).collect();
        indices.values_mut().enumerate().for_each(|(index, value)| *value = index as u16);

        let mut this = Self {
            clusters: indices.iter().map(|_| Cluster::default()).collect(),
            portals: Vec::new(),
            roles: vec![Role::None; graph.areas.len()],
            needs: graph.areas.iter().map(|area| area.needs()).collect(),
        };
        for (area, number) in members {
            this.roles[area.index()] = Role::Member(this.admit(indices[&number], area, graph));
        }
        this.admit_portals(&portals, &indices, graph);
        let mut seats = 0;
        for cluster in &mut this.clusters {
            cluster.first_seat = seats;
            seats += cluster.members.len();
        }
        this
    }

    fn admit_portals(&mut self, portals: &[Doorway], indices: &BTreeMap<u16, u16>, graph: &Graph) {
        let mut sides: Vec<_> = (0..portals.len()).flat_map(|portal| [(portal, 0), (portal, 1)]).collect();
        sides.sort_by_key(|&(portal, side)| portals[portal].ranks[side]);
        self.portals = vec![Portal::default(); portals.len()];
        for &(portal, side) in &sides {
            let Doorway { area, numbers, .. } = portals[portal];
            self.portals[portal].seats[side] = self.admit(indices[&numbers[side]], area, graph);
            self.roles[area.index()] = Role::Portal(portal as u16);
        }
        for (portal, side) in sides {
            let [seat, beyond] = [side, 1 - side].map(|side| self.portals[portal].seats[side]);
            self.clusters[usize::from(seat.cluster)].doors.push(Door { portal: portal as u16, seat, beyond });
        }
    }

    fn admit(&mut self, cluster: u16, id: AreaId, graph: &Graph) -> Seat {
        let (members, area) = (&mut self.clusters[usize::from(cluster)].members, &graph.areas[id.index()]);
        members.push(Member { area: id, pace: area.pace(), needs: area.needs(), entrances: 0..0 });
        Seat { cluster, index: (members.len() - 1) as u16 }
    }

    fn joined(mut self, graph: &Graph, entering: &[Vec<u32>]) -> Self {
        for cluster in 0..self.clusters.len() {
            self.join_members(cluster, graph, entering);
        }
        for portal in &mut self.portals {
            let seat = portal.seats[0];
            let area = self.clusters[usize::from(seat.cluster)].members[usize::from(seat.index)].area;
            portal.toll = longest_passage(graph, area, &entering[area.index()]);
        }
        self
    }

    fn join_members(&mut self, cluster: usize, graph: &Graph, entering: &[Vec<u32>]) {
        let mut members = std::mem::take(&mut self.clusters[cluster].members);
        let (seats, mut entrances) = (members.len(), Vec::new());
        for member in &mut members {
            let first = entrances.len();
            entrances.extend(entering[member.area.index()].iter().filter_map(|&index| {
                let way = &graph.ways[index as usize];
                let (from, is_stray) = match (self.seat_in(cluster as u16, way.from), self.role(way.from)) {
                    (Some(seat), _) => (seat.index, false),
                    (None, Role::Portal(portal)) => (self.portal(portal).seats[1].index, true),
                    (None, _) => return None,
                };
                (usize::from(from) < seats).then(|| Entrance {
                    is_stray,
                    needs: way.needs(),
                    time: way.time.0 as u16,
                    from,
                    exit: (index as usize - graph.exits(way.from).start) as u16,
                    start: way.start,
                    end: way.end,
                })
            }));
            member.entrances = first..entrances.len();
        }
        entrances.shrink_to_fit();
        self.needs.extend(entrances.iter().map(|entrance| entrance.needs));
        let cluster = &mut self.clusters[cluster];
        (cluster.members, cluster.entrances) = (members, entrances);
    }
}

/// The indices of the ways into each area, last first: the order decides between routes that are equally good
/// so far, and through them the times further on.
fn ways_entering(graph: &Graph) -> Vec<Vec<u32>> {
    let mut entering = vec![Vec::new(); graph.areas.len()];
    for (index, way) in graph.ways.iter().enumerate().rev() {
        entering[way.to.index()].push(index as u32);
    }
    entering
}

fn longest_passage(graph: &Graph, area: AreaId, entering: &[u32]) -> u32 {
    let (pace, exits) = (graph.areas[area.index()].pace(), &graph.ways[graph.exits(area)]);
    let arrivals = entering.iter().map(|&index| graph.ways[index as usize].end);
    arrivals
        .flat_map(|arrival| exits.iter().map(move |exit| pace.time(arrival, exit.start)))
        .max()
        .unwrap_or(0)
}
