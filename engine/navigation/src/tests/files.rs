//! Files and drafts, sound and damaged.

use proptest::sample::Index;

use super::*;

fn refusal(bytes: &[u8]) -> String {
    Navigation::parse("maps/pit.aas", bytes, CHECKSUM).unwrap_err().to_string()
}

/// The same file as version 4, whose header can be read.
fn unscrambled(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes[4] = 4;
    bytes[8..124].iter_mut().zip(0u8..).for_each(|(byte, index)| *byte ^= index.wrapping_mul(119));
    bytes
}

/// Five rooms with a portal in the middle, as version 4.
fn sample() -> Vec<u8> {
    unscrambled(with_portals(corridor(5), &[2]).to_bytes(CHECKSUM))
}

fn set_word(bytes: &mut [u8], index: usize, value: i32) {
    bytes[4 * index..][..4].copy_from_slice(&value.to_le_bytes());
}

/// The sample, with one word of one lump changed.
fn damaged(lump: usize, word: usize, value: i32) -> Vec<u8> {
    let mut bytes = sample();
    let offset = i32::from_le_bytes(bytes.as_chunks().0[3 + 2 * lump]) as usize;
    set_word(&mut bytes, offset / 4 + word, value);
    bytes
}

#[test]
fn both_versions_keep_every_kind_of_way() {
    let mut draft = rooms(2);
    draft.areas[1].contents = AreaContents::mover(200) | AreaContents::WATER;
    draft.areas[1].flags = AreaFlags::from_bits_retain(0x2004);
    let kinds = [
        WayKind::Ledge,
        WayKind::StrafeJump,
        WayKind::Unusable,
        WayKind::Lift { model: 7, height: 120.0 },
        WayKind::JumpPad { up: 700.0, forward: 250.0 },
        WayKind::Bobber { model: 3, axis: Axis::X, board: -40.0, leave: 90.0 },
        WayKind::Bobber { model: 7, axis: Axis::Y, board: 40.0, leave: -90.0 },
        WayKind::Bobber { model: 9, axis: Axis::Z, board: -1.0, leave: -2.0 },
    ];
    draft.ways = kinds.map(|kind| leap(0, 1, kind, 65_535)).to_vec();
    draft.ways[0].teams = Travel::NOT_BLUE;
    for bytes in [draft.to_bytes(CHECKSUM), unscrambled(draft.to_bytes(CHECKSUM))] {
        let read = Navigation::parse("f", &bytes, CHECKSUM).unwrap();
        assert!(read.areas().map(|(_, area)| area).eq(&draft.areas));
        assert!(read.ways().map(|(_, way)| way).eq(&draft.ways));
        assert!(read.ways_on(7).map(|(id, _)| id.index()).eq([3, 6]));
        assert_eq!(read.area(room(1)).contents.model(), Some(200));
    }
}

#[test]
fn a_bad_header_is_named_with_its_cause() {
    let with = |word, value| {
        let mut bytes = sample();
        set_word(&mut bytes, word, value);
        refusal(&bytes)
    };
    assert_eq!(refusal(b""), "maps/pit.aas: header.magic: not an area file");
    assert_eq!(refusal(&sample()[..50]), "maps/pit.aas: header: the file ends after 50 of its 124 bytes");
    assert_eq!(with(1, 6), "maps/pit.aas: header.version: 6, but only 4 and 5 are supported");
    assert_eq!(
        with(2, 12),
        "maps/pit.aas: header.checksum: made for another version of the map (12, but the map has -77)"
    );
    assert!(with(4 + 2 * 9, -44).contains("header.lumps[9]: -44 bytes at"));
    assert!(refusal(&sample()[..900]).ends_with("run past the end of the file (900 bytes)"));
    assert_eq!(with(4 + 2 * 9, 45), "maps/pit.aas: ways: 45 bytes do not make records of 44");
    assert_eq!(with(4 + 2 * 8, 28), "maps/pit.aas: settings: there are 1 for 6 areas");
}

#[test]
fn a_bad_record_is_named_by_its_number_in_the_file() {
    let nan = f32::NAN.to_bits().cast_signed();
    for (lump, word, value, cause) in [
        (10, 3, 99, "nodes[1].plane: index 99 out of range (7 entries)"),
        (10, 3 + 1, 8, "nodes[1].front: there is no node 8"),
        (10, 3 + 2, i32::MIN, "nodes[1].back: there is no area 2147483648"),
        (10, 6 + 2, 1, "nodes[2].back: node 1 is in the tree already"),
        (10, 3 + 2, 2, "nodes[1].back: node 2 is in the tree already"),
        (2, 2, 0, "nodes[1].normal: [0, 0, 0] is not a direction"),
        (2, 3, nan, "nodes[1].distance: NaN is out of range"),
        (7, 12 + 9, nan, "areas[1].center: [NaN, 0, 50] is out of range"),
        (9, 22, 0, "ways[2].to: there is no area 0"),
        (9, 22, 6, "ways[2].to: index 6 out of range (6 entries)"),
        (9, 11 + 5, nan, "ways[1].start: [100, 0, NaN] is out of range"),
        (8, 14 + 5, i32::MAX, "settings[2].ways: 2147483647 from 2 out of range (9 entries)"),
        (8, 14 + 6, 1, "settings[2].ways: they begin at 1, but the next is 2"),
        (8, 7 + 3, 3, "settings[1].cluster: index 3 out of range (3 entries)"),
        (8, 7 + 3, -2, "settings[1].portal: index 2 out of range (2 entries)"),
        (11, 5 + 2, -1, "portals[1].back: index -1 out of range (3 entries)"),
    ] {
        assert_eq!(refusal(&damaged(lump, word, value)), format!("maps/pit.aas: {cause}"));
    }
}

#[test]
fn a_file_needs_ways_but_no_clusters() {
    assert!(refusal(&rooms(2).to_bytes(CHECKSUM)).ends_with("compiled without reachabilities"));
    let mut bytes = sample();
    set_word(&mut bytes, 4 + 2 * 13, 0);
    let router = Router::new(Arc::new(Navigation::parse("f", &bytes, CHECKSUM).unwrap()));
    assert_eq!(legacy_time(&router, 0, 4), Some(16 + 1 + 4 + 3 * ROOM_TIME));
}

#[test]
fn a_draft_is_held_to_the_limits() {
    let cause = |draft| Navigation::new("pit", draft).unwrap_err().cause().to_owned();
    let with_ways = |ways| Draft { ways, ..rooms(2) };
    let step = leap(0, 1, WayKind::Walk, 1);
    assert_eq!(cause(Draft::default()), "nodes: there are none");
    assert_eq!(cause(rooms(MAX_AREAS + 1)), "areas: 65536 is over the limit of 65535");
    assert_eq!(cause(with_ways(vec![step; MAX_EXITS + 1])), "areas[0].ways: more than 1024 lead out");
    assert_eq!(cause(with_ways(vec![Way { from: room(2), ..step }])), "ways[0].from: there is no area 2");
    assert_eq!(
        cause(with_ways(vec![Way { time: Centis(65_536), ..step }])),
        "ways[0].time: 65536 is over the limit of 65535"
    );
}

#[test]
fn the_deepest_tree_allowed_can_be_walked() {
    // Every plane cuts the line, and the near side is the deep one, so all the far sides wait at once.
    let chain = |depth: usize| {
        let node = |index: usize| Node {
            normal: Vec3::X,
            distance: (depth - index) as f32,
            front: Child::Area(room(index % 2)),
            back: if index + 1 < depth { Child::Node(index as u32 + 1) } else { Child::Solid },
        };
        Navigation::new("chain", Draft { nodes: (0..depth).map(node).collect(), ..rooms(2) })
    };
    let entries: Vec<_> = chain(MAX_DEPTH).unwrap().areas_along(Vec3::ZERO, 2048.0 * Vec3::X).collect();
    assert!(entries.iter().map(|(_, entry)| entry.x.round() as usize).eq(1..=MAX_DEPTH));
    let error = chain(MAX_DEPTH + 1).unwrap_err();
    assert_eq!(error.cause(), "nodes[1023].back: the tree is deeper than the limit of 1024");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_works(
        edits in prop::collection::vec((any::<Index>(), prop_oneof![4 => -4..10, 1 => any::<i32>()]), 1..5),
    ) {
        let mut bytes = sample();
        for (place, value) in edits {
            let word = place.index(bytes.len() / 4);
            set_word(&mut bytes, word, value);
        }
        if let Ok(navigation) = Navigation::parse("f", &bytes, CHECKSUM).map(Arc::new) {
            let router = Router::new(Arc::clone(&navigation));
            prop_assert!(navigation.trace(middle(0), middle(4), Presence::STAND).end.is_finite());
            for (from, _) in navigation.areas() {
                for (goal, _) in navigation.areas() {
                    prop_assert_ne!(router.legacy_time(from, Some(Vec3::ZERO), goal, Travel::all()), Some(Centis(0)));
                    let mut here = from;
                    for way in router.follow(from, Vec3::ZERO, goal, Travel::all()) {
                        prop_assert_eq!(navigation.way(way).from, here);
                        here = navigation.way(way).to;
                    }
                }
            }
        }
    }
}
