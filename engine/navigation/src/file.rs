//! Reads `.aas` files.
//!
//! A file is a header and fourteen lumps of records, all made of 32-bit words. Those that are read here begin
//! with a blank record, so that zero can mean none, except for the planes. The areas' faces, edges and vertices
//! are not read: the tree says the same, and most files have had them stripped.

mod lump;
mod write;

use harena_collision::Bounds;
use harena_formats::FormatError;

use crate::clusters::Membership;
use crate::{
    Area, AreaContents, AreaFlags, AreaId, Axis, Centis, Child, Draft, MAX_AREAS, MAX_NODES, MAX_WAYS, Node,
    Presence, Travel, Way, WayKind,
};
use lump::{Layout, Lump, Record};

/// The largest `.aas` file that is worth reading, in bytes. OpenArena's largest has under 7 MiB.
pub const MAX_FILE_BYTES: usize = 128 << 20;

const MAGIC: [u8; 4] = *b"EAAS";
const PLAIN_VERSION: i32 = 4;
const SCRAMBLED_VERSION: i32 = 5;
const LUMPS: usize = 14;
/// The magic, the version, the map's checksum, and an offset and a length for each lump.
const HEADER_BYTES: usize = 12 + 8 * LUMPS;

const PLANES: Layout = Layout { name: "planes", place: 2, words: 5, limit: 2 * MAX_NODES };
const AREAS: Layout = Layout { name: "areas", place: 7, words: 12, limit: MAX_AREAS };
const SETTINGS: Layout = Layout { name: "settings", place: 8, words: 7, limit: MAX_AREAS };
const WAYS: Layout = Layout { name: "ways", place: 9, words: 11, limit: MAX_WAYS };
const NODES: Layout = Layout { name: "nodes", place: 10, words: 3, limit: MAX_NODES };
const PORTALS: Layout = Layout { name: "portals", place: 11, words: 5, limit: MAX_AREAS };
const PORTAL_LISTS: Layout = Layout { name: "portal lists", place: 12, words: 1, limit: 2 * MAX_AREAS };
const CLUSTERS: Layout = Layout { name: "clusters", place: 13, words: 4, limit: MAX_AREAS };

/// The bits above a way's kind that close it to a team.
const TEAM_BITS: [(i32, Travel); 2] = [(1 << 24, Travel::NOT_RED), (1 << 25, Travel::NOT_BLUE)];
const KIND_MASK: i32 = (1 << 24) - 1;

/// The draft is still to be checked; the memberships are sound, and there is one for each area.
pub(crate) fn read(
    file: &str,
    bytes: &[u8],
    map_checksum: i32,
) -> Result<(Draft, Vec<Membership>), FormatError> {
    let places = read_header(file, bytes, map_checksum)?;
    let lump = |layout: Layout| Lump::new(file, layout, places[layout.place]);
    let (shapes, settings) = (lump(AREAS)?, lump(SETTINGS)?);
    if shapes.len() != settings.len() {
        let cause = format!("settings: there are {} for {} areas", settings.len(), shapes.len());
        return Err(FormatError::new(file, cause));
    }
    let draft = Draft {
        nodes: read_nodes(&lump(NODES)?, &lump(PLANES)?)?,
        areas: shapes.records().zip(settings.records()).map(read_area).collect(),
        ways: read_ways(&settings, &lump(WAYS)?)?,
    };
    if draft.ways.is_empty() {
        return Err(FormatError::new(
            file,
            "ways: there are none; the file was compiled without reachabilities",
        ));
    }
    lump(PORTAL_LISTS)?;
    let (portals, clusters) = (lump(PORTALS)?, lump(CLUSTERS)?.len());
    let memberships = settings.records().map(|area| read_membership(area, &portals, clusters));
    Ok((draft, memberships.collect::<Result<_, _>>()?))
}

/// The bytes of each lump.
fn read_header<'a>(file: &str, bytes: &'a [u8], map_checksum: i32) -> Result<Vec<&'a [u8]>, FormatError> {
    let refuse = |cause: String| Err(FormatError::new(file, cause));
    if !bytes.starts_with(&MAGIC) {
        return refuse("header.magic: not an area file".into());
    }
    let Some(mut header) = bytes.first_chunk::<HEADER_BYTES>().copied() else {
        return refuse(format!("header: the file ends after {} of its {HEADER_BYTES} bytes", bytes.len()));
    };
    let word = |header: &[u8], index: usize| i32::from_le_bytes(header.as_chunks().0[index]);
    match word(&header, 1) {
        PLAIN_VERSION => {}
        SCRAMBLED_VERSION => scramble(&mut header),
        other => {
            return refuse(format!(
                "header.version: {other}, but only {PLAIN_VERSION} and {SCRAMBLED_VERSION} are supported"
            ));
        }
    }
    let checksum = word(&header, 2);
    if checksum != map_checksum {
        return refuse(format!(
            "header.checksum: made for another version of the map ({checksum}, but the map has {map_checksum})"
        ));
    }
    let lump = |place: usize| {
        let (offset, length) = (word(&header, 3 + 2 * place), word(&header, 4 + 2 * place));
        let within = || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
        // The offset of nothing is not checked: tools leave junk there.
        let lump = if length == 0 { Some(&[][..]) } else { within() };
        lump.ok_or_else(|| {
            let size = bytes.len();
            let cause = format!("{length} bytes at {offset} run past the end of the file ({size} bytes)");
            FormatError::new(file, format!("header.lumps[{place}]: {cause}"))
        })
    };
    (0..LUMPS).map(lump).collect()
}

/// Hides or reveals what follows the version.
fn scramble(header: &mut [u8; HEADER_BYTES]) {
    for (byte, index) in header[8..].iter_mut().zip(0u8..) {
        *byte ^= index.wrapping_mul(119);
    }
}

fn read_nodes(nodes: &Lump, planes: &Lump) -> Result<Vec<Node>, FormatError> {
    let child = |number: i32| match number {
        0 => Child::Solid,
        1.. => Child::Node(number.unsigned_abs() - 1),
        _ => Child::Area(AreaId::from_index(number.unsigned_abs() as usize - 1)),
    };
    let node = |node: Record| {
        let plane = planes.get(node.index("plane", node.int(0), planes.len())?);
        let (front, back) = (child(node.int(1)), child(node.int(2)));
        Ok(Node { normal: plane.vec3(0), distance: plane.float(3), front, back })
    };
    nodes.records().map(node).collect()
}

fn read_area((shape, settings): (Record, Record)) -> Area {
    Area {
        bounds: Bounds::new(shape.vec3(3), shape.vec3(6)),
        center: shape.vec3(9),
        contents: AreaContents::from_bits_retain(settings.int(0).cast_unsigned()),
        flags: AreaFlags::from_bits_retain(settings.int(1).cast_unsigned()),
        presence: Presence::from_bits_retain(settings.int(2).cast_unsigned()),
    }
}

/// Each area's run of ways must follow the one before, so that a way keeps its number and has one owner.
fn read_ways(settings: &Lump, records: &Lump) -> Result<Vec<Way>, FormatError> {
    let mut ways = Vec::with_capacity(records.len());
    for (index, area) in settings.records().enumerate() {
        let (count, first, next) = (area.int(5), area.int(6), ways.len() + 1);
        if count == 0 {
            continue;
        }
        if usize::try_from(first) != Ok(next) {
            return Err(area.error("ways", format_args!("they begin at {first}, but the next is {next}")));
        }
        let Some(end) =
            usize::try_from(count).ok().map(|count| next + count).filter(|&end| end <= records.len())
        else {
            let cause = format_args!("{count} from {first} out of range ({} entries)", records.len());
            return Err(area.error("ways", cause));
        };
        for way in (next..end).map(|number| records.get(number)) {
            ways.push(read_way(way, AreaId::from_index(index), settings.len())?);
        }
    }
    Ok(ways)
}

fn read_way(way: Record, from: AreaId, areas: usize) -> Result<Way, FormatError> {
    let Some(to) = way.index("to", way.int(0), areas)?.checked_sub(1) else {
        return Err(way.error("to", "there is no area 0"));
    };
    let kind = way.int(9);
    Ok(Way {
        from,
        to: AreaId::from_index(to),
        start: way.vec3(3),
        end: way.vec3(6),
        // The upper half of the word is padding.
        time: Centis((way.int(10) as u16).into()),
        kind: way_kind(kind & KIND_MASK, way.int(1), way.int(2)),
        teams: TEAM_BITS.into_iter().filter(|(bit, _)| kind & bit != 0).map(|(_, team)| team).collect(),
    })
}

/// Some kinds keep their details in the two words where the others name a face and an edge.
fn way_kind(number: i32, first: i32, second: i32) -> WayKind {
    let model = first as u16;
    let axis = match first >> 16 & 3 {
        0 => Axis::Z,
        2 => Axis::Y,
        _ => Axis::X,
    };
    let kinds = [
        WayKind::Walk,
        WayKind::Crouch,
        WayKind::BarrierJump,
        WayKind::Jump,
        WayKind::Ladder,
        WayKind::Ledge,
        WayKind::Swim,
        WayKind::WaterJump,
        WayKind::Teleport,
        WayKind::Lift { model, height: second as f32 },
        WayKind::RocketJump,
        WayKind::BfgJump,
        WayKind::Grapple,
        WayKind::DoubleJump,
        WayKind::RampJump,
        WayKind::StrafeJump,
        WayKind::JumpPad { up: first as f32, forward: second as f32 },
        WayKind::Bobber { model, axis, board: (second >> 16) as f32, leave: (second as i16).into() },
    ];
    kinds.into_iter().find(|kind| kind.number() == number).unwrap_or(WayKind::Unusable)
}

/// The clusters' own records and lists of portals follow from this, so they are not read.
fn read_membership(area: Record, portals: &Lump, clusters: usize) -> Result<Membership, FormatError> {
    let number = area.int(3);
    if clusters == 0 {
        return Ok(Membership::SOLE);
    }
    if number >= 0 {
        return Ok(Membership::Cluster(area.index("cluster", number, clusters)? as u16));
    }
    let number = area.index("portal", number.saturating_neg(), portals.len())?;
    let portal = portals.get(number);
    let sides =
        [portal.index("front", portal.int(1), clusters)?, portal.index("back", portal.int(2), clusters)?];
    let ranks = [portal.int(3), portal.int(4)];
    Ok(Membership::Portal { number: number as u16, sides: sides.map(|side| side as u16), ranks })
}
