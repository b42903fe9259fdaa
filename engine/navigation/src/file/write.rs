//! Writes `.aas` files, so that tests and fuzzers need no game data.

use glam::Vec3;

use super::{
    AREAS, CLUSTERS, HEADER_BYTES, LUMPS, MAGIC, NODES, PLANES, PORTALS, SCRAMBLED_VERSION, SETTINGS,
    TEAM_BITS, WAYS, scramble,
};
use crate::{AreaContents, Axis, Child, Draft, Way, WayKind};

impl Draft {
    /// A file of version 5 for the map with `map_checksum`. It has just what Harena reads, so it is of no use to
    /// other engines. Areas that hold a [cluster portal](AreaContents::CLUSTER_PORTAL) divide the clusters.
    ///
    /// # Panics
    ///
    /// If a way names an area that is not there.
    pub fn to_bytes(&self, map_checksum: i32) -> Vec<u8> {
        let mut lumps: [Vec<i32>; LUMPS] = Default::default();
        for layout in [AREAS, SETTINGS, WAYS, NODES, PORTALS, CLUSTERS] {
            lumps[layout.place] = vec![0; layout.words];
        }
        for (node, plane) in self.nodes.iter().zip(0..) {
            lumps[PLANES.place].extend(vector(node.normal).into_iter().chain([float(node.distance), 0]));
            lumps[NODES.place].extend([plane, child(node.front), child(node.back)]);
        }

        let mut ways = self.ways.clone();
        ways.sort_by_key(|way| way.from);
        lumps[WAYS.place].extend(ways.iter().flat_map(way));

        let neighbours = self.neighbours();
        let clusters = self.clusters(&neighbours);
        let cluster_count = clusters.iter().max().map_or(0, |&last| last as usize);
        lumps[CLUSTERS.place].resize(CLUSTERS.words * (cluster_count + 1), 0);
        for (index, area) in self.areas.iter().enumerate() {
            let (number, mut cluster) = (index as i32 + 1, clusters[index]);
            if cluster == 0 {
                let mut sides =
                    neighbours[index].iter().map(|&other| clusters[other]).filter(|&side| side != 0);
                let front = sides.next().unwrap_or(0);
                cluster = -((lumps[PORTALS.place].len() / PORTALS.words) as i32);
                lumps[PORTALS.place].extend([
                    number,
                    front,
                    sides.find(|&side| side != front).unwrap_or(0),
                    0,
                    0,
                ]);
            }
            let [first, end] =
                [index, index + 1].map(|area| ways.partition_point(|way| way.from.index() < area));
            let corners = [area.bounds.min, area.bounds.max, area.center].map(vector);
            let flags = [area.contents.bits(), area.flags.bits(), area.presence.bits()].map(u32::cast_signed);
            lumps[AREAS.place].extend([number, 0, 0].iter().chain(corners.as_flattened()));
            lumps[SETTINGS.place].extend(flags.into_iter().chain([
                cluster,
                0,
                (end - first) as i32,
                first as i32 + 1,
            ]));
        }
        assemble(&lumps, map_checksum)
    }

    /// For each area, those that a way joins it to in either direction.
    fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.areas.len()];
        for way in &self.ways {
            neighbours[way.from.index()].push(way.to.index());
            neighbours[way.to.index()].push(way.from.index());
        }
        neighbours
    }

    /// The number of each area's cluster, or zero for a portal.
    fn clusters(&self, neighbours: &[Vec<usize>]) -> Vec<i32> {
        let mut clusters = vec![0; self.areas.len()];
        let mut next = 1;
        for seed in 0..self.areas.len() {
            let mut waiting = vec![seed];
            while let Some(area) = waiting.pop() {
                if clusters[area] == 0 && !self.areas[area].contents.contains(AreaContents::CLUSTER_PORTAL) {
                    clusters[area] = next;
                    waiting.extend(&neighbours[area]);
                }
            }
            next += i32::from(clusters[seed] == next);
        }
        clusters
    }
}

fn assemble(lumps: &[Vec<i32>; LUMPS], map_checksum: i32) -> Vec<u8> {
    let mut words = vec![i32::from_le_bytes(MAGIC), SCRAMBLED_VERSION, map_checksum];
    let mut offset = HEADER_BYTES;
    for lump in lumps {
        words.extend([offset as i32, 4 * lump.len() as i32]);
        offset += 4 * lump.len();
    }
    let mut bytes: Vec<u8> =
        words.iter().chain(lumps.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect();
    scramble(bytes.first_chunk_mut().expect("the header was written first"));
    bytes
}

fn way(way: &Way) -> Vec<i32> {
    let details = match way.kind {
        WayKind::Lift { model, height } => [model.into(), height as i32],
        WayKind::JumpPad { up, forward } => [up as i32, forward as i32],
        WayKind::Bobber { model, axis, board, leave } => {
            let axis = match axis {
                Axis::X => 1,
                Axis::Y => 2,
                Axis::Z => 0,
            };
            [axis << 16 | i32::from(model), (board as i32) << 16 | leave as i32 & 0xffff]
        }
        _ => [0, 0],
    };
    let teams: i32 =
        TEAM_BITS.into_iter().filter(|&(_, team)| way.teams.contains(team)).map(|(bit, _)| bit).sum();
    let kind_and_time = [way.kind.number() | teams, way.time.0.cast_signed()];
    [&[way.to.number()][..], &details, &vector(way.start), &vector(way.end), &kind_and_time].concat()
}

fn child(child: Child) -> i32 {
    match child {
        Child::Solid => 0,
        Child::Area(area) => area.number().wrapping_neg(),
        Child::Node(index) => index.cast_signed().wrapping_add(1),
    }
}

fn vector(vector: Vec3) -> [i32; 3] {
    vector.to_array().map(float)
}

fn float(value: f32) -> i32 {
    value.to_bits().cast_signed()
}
