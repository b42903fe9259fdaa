//! The map as routing sees it: clusters of areas, joined by portals.
//!
//! A portal is an area that belongs to two clusters. Each area with a way out has a seat in its cluster, and a
//! portal has one in both. A routing table covers one cluster, and has an entry for each seat.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use crate::area::Pace;
use crate::navigation::Graph;
use crate::{AreaId, Travel};

/// The most seats and ways, summed over the tables towards every portal. One route may need all of those
/// tables, so a map that has more is routed as one cluster. OpenArena's worst has 600,000.
const MAX_PORTAL_WORK: usize = 1 << 22;

/// What a file says of an area's place among the clusters, by the file's own numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Membership {
    /// In this cluster, or in none if it is zero.
    Cluster(u16),
    /// Between a front and a back cluster.
    Portal { number: u16, sides: [u16; 2] },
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

pub(crate) struct Portal {
    /// In front, and behind.
    pub seats: [Seat; 2],
    /// The longest that it can take to pass through, which every route through it is charged.
    pub toll: u32,
}

impl Clusters {
    pub fn new(graph: &Graph, memberships: &[Membership]) -> Self {
        let entering = ways_entering(graph);
        let divided = Self::seated(graph, memberships);
        let work = |cluster: &Cluster| {
            let size: usize =
                cluster.members.iter().map(|member| 1 + entering[member.area.index()].len()).sum();
            size.saturating_mul(cluster.doors.len())
        };
        let mut this = if divided.clusters.iter().map(work).fold(0, usize::saturating_add) <= MAX_PORTAL_WORK
        {
            divided
        } else {
            Self::seated(graph, &vec![Membership::SOLE; memberships.len()])
        };
        for cluster in 0..this.clusters.len() {
            this.join_members(cluster, graph, &entering);
        }
        for portal in &mut this.portals {
            let seat = portal.seats[0];
            let area = this.clusters[usize::from(seat.cluster)].members[usize::from(seat.index)].area;
            portal.toll = longest_passage(graph, area, &entering[area.index()]);
        }
        this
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
                Membership::Portal { sides: [front, back], .. } if front != back && front.min(back) != 0 => {
                    portals.push((area, [front, back]));
                }
                Membership::Portal { sides: [front, back], .. } => members.push((area, front.max(back))),
                Membership::Cluster(number) => members.push((area, number)),
            }
        }
        members.retain(|&(_, number)| number != 0);

        let numbers =
            members.iter().map(|&(_, number)| number).chain(portals.iter().flat_map(|&(_, sides)| sides));
        let mut indices: BTreeMap<u16, u16> = numbers.map(|number| (number, 0)).collect();
        indices.values_mut().enumerate().for_each(|(index, value)| *value = index as u16);

        let area_needs = graph.areas.iter().map(|area| area.needs());
        let mut this = Self {
            clusters: indices.iter().map(|_| Cluster::default()).collect(),
            portals: Vec::new(),
            roles: vec![Role::None; graph.areas.len()],
            needs: area_needs.chain(graph.ways.iter().map(|way| way.needs())).collect(),
        };
        for (area, number) in members {
            this.roles[area.index()] = Role::Member(this.admit(indices[&number], area, graph));
        }
        for (area, sides) in portals {
            let portal = this.portals.len() as u16;
            let [front, back] = sides.map(|number| this.admit(indices[&number], area, graph));
            for (seat, beyond) in [(front, back), (back, front)] {
                this.clusters[usize::from(seat.cluster)].doors.push(Door { portal, seat, beyond });
            }
            this.portals.push(Portal { seats: [front, back], toll: 0 });
            this.roles[area.index()] = Role::Portal(portal);
        }
        let mut seats = 0;
        for cluster in &mut this.clusters {
            cluster.first_seat = seats;
            seats += cluster.members.len();
        }
        this
    }

    fn admit(&mut self, cluster: u16, id: AreaId, graph: &Graph) -> Seat {
        let (members, area) = (&mut self.clusters[usize::from(cluster)].members, &graph.areas[id.index()]);
        members.push(Member { area: id, pace: area.pace(), needs: area.needs(), entrances: 0..0 });
        Seat { cluster, index: (members.len() - 1) as u16 }
    }

    fn join_members(&mut self, cluster: usize, graph: &Graph, entering: &[Vec<u32>]) {
        let mut members = std::mem::take(&mut self.clusters[cluster].members);
        let mut entrances = Vec::new();
        for member in &mut members {
            let first = entrances.len();
            entrances.extend(entering[member.area.index()].iter().filter_map(|&index| {
                let way = &graph.ways[index as usize];
                Some(Entrance {
                    needs: way.needs(),
                    time: way.time.0 as u16,
                    from: self.seat_in(cluster as u16, way.from)?.index,
                    exit: (index as usize - graph.exits(way.from).start) as u16,
                    start: way.start,
                    end: way.end,
                })
            }));
            member.entrances = first..entrances.len();
        }
        entrances.shrink_to_fit();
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
