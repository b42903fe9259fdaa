use glam::{Vec2, Vec3};

use super::lumps::Lump;
use super::*;

const BLOCK: Bounds = Bounds { min: Vec3::new(-8.0, -16.0, -24.0), max: Vec3::new(8.0, 16.0, 24.0) };

/// Two rooms, with one brush and one patch.
fn draft() -> Draft {
    let points = (0..9).map(|point| Vec3::new((point % 3) as f32, (point / 3) as f32, 0.0)).collect();
    let piece = |form| Piece { form, contents: 1, surface_flags: 2 };
    Draft {
        bounds: Bounds { min: Vec3::new(-70.0, 0.0, 0.0), max: Vec3::new(70.0, 64.0, 100.0) },
        dividers: vec![0.0],
        models: vec![vec![piece(Form::Brush(BLOCK, vec![])), piece(Form::Patch(3, points))]],
        entity_text: "{ classname worldspawn }\0junk".to_owned(),
    }
}

fn parse(edit: impl FnOnce(&mut Writer)) -> Result<Bsp, FormatError> {
    let mut writer = draft().write();
    edit(&mut writer);
    Bsp::parse("maps/pit.bsp", &writer.finish())
}

/// Parses the draft with some words of one lump replaced.
fn parse_with(lump: Lump, words: &[(usize, i32)]) -> Result<Bsp, FormatError> {
    parse(|writer| {
        for &(index, value) in words {
            writer.lumps[lump as usize][index * 4..][..4].copy_from_slice(&value.to_le_bytes());
        }
    })
}

#[test]
fn a_map_reads_back_as_written() {
    let bsp = parse(|_| {}).unwrap();
    assert_eq!(bsp.entity_text(), "{ classname worldspawn }");
    assert_eq!(bsp.shaders()[1], Shader { name: "draft/1".to_owned(), surface_flags: 2, contents: 1 });
    assert_eq!((bsp.nodes()[0].front, bsp.nodes()[0].back), (Child::Node(1), Child::Leaf(0)));
    assert_eq!(bsp.leafs().iter().map(|leaf| leaf.cluster).collect::<Vec<_>>(), [None, Some(0), Some(1)]);
    assert_eq!(bsp.leaf_brushes(&bsp.leafs()[1]), [0]);
    assert_eq!(bsp.brush_bounds(&bsp.brushes()[0]), BLOCK);
    assert!(matches!(bsp.surfaces()[0].kind, SurfaceKind::Patch { width: 3, height: 3, .. }));
    assert_eq!(bsp.vertices()[5].position, Vec3::new(2.0, 1.0, 0.0));
    assert!(bsp.visibility().is_some_and(|visibility| visibility.sees(0, 1) && !visibility.sees(0, 2)));
    assert_eq!(bsp.area_count(), 2);
}

#[test]
fn only_quake_3_and_quake_live_versions_load() {
    let with_header = |header: &[u8]| {
        let mut bytes = draft().to_bytes();
        bytes[..header.len()].copy_from_slice(header);
        Bsp::parse("maps/pit.bsp", &bytes).err().map(|error| error.to_string())
    };
    assert_eq!(with_header(b"IBSP\x26").unwrap(), "maps/pit.bsp: header.version: 38 is not 46 or 47");
    assert_eq!(with_header(b"RBSP").unwrap(), "maps/pit.bsp: header.magic: not a Quake III map");
}

#[test]
fn version_47_loads_if_it_is_quake_lives_and_is_named_if_it_is_wolfensteins() {
    let parse =
        |bytes: &[u8]| Bsp::parse("a.bsp", bytes).map(|bsp| bsp.brushes().len()).map_err(|it| it.to_string());
    assert_eq!(parse(&draft().to_lit_bytes(&[], Edition::QuakeLive)), parse(&draft().to_bytes()));
    let plain = draft().to_lit_bytes(&[], Edition::Wolfenstein);
    // Compilers put their name where Quake Live's header has its last entry.
    let mut marked = draft().to_lit_bytes(&[], Edition::QuakeLive);
    marked[144..152].copy_from_slice(b"I LOVE M");
    for bytes in [plain, marked] {
        assert!(
            parse(&bytes)
                .unwrap_err()
                .starts_with("a.bsp: header.version: this is a map for Return to Castle")
        );
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let bytes = draft().to_bytes();
    assert!((0..bytes.len()).all(|length| Bsp::parse("f", &bytes[..length]).is_err()));
}

#[test]
fn bad_records_are_named() {
    let cases: [(_, &[_], _); _] = [
        (Lump::Nodes, &[(9, 912)], "nodes[1].plane: index 912 out of range (8 entries)"),
        (Lump::Nodes, &[(2, -4)], "nodes[0].back: index 3 out of range (3 entries)"),
        (Lump::Nodes, &[(10, 0)], "nodes[0]: reached twice, so the nodes are not a tree"),
        (Lump::Nodes, &[(2, 1)], "nodes[1]: reached twice, so the nodes are not a tree"),
        (Lump::Leafs, &[(0, 2)], "leafs[0].cluster: index 2 out of range (2 entries)"),
        (Lump::Leafs, &[(1, 256)], "leafs[0].area: index 256 out of range (256 entries)"),
        (Lump::Models, &[(9, 2)], "models[0].brushes: 2 from 0 out of range (1 entries)"),
        (Lump::Brushes, &[(1, 5)], "brushes[0].sides: 5 is fewer than the six that bound a brush"),
        (Lump::Surfaces, &[(2, 0)], "surfaces[0].kind: 0 is not a kind of surface"),
        (Lump::Surfaces, &[(24, 2)], "surfaces[0].patch_width: 2 is not an odd number of at least 3"),
        (Lump::Surfaces, &[(25, 67)], "surfaces[0].patch_height: 67 is over the limit of 65"),
        (Lump::Surfaces, &[(24, 5)], "surfaces[0].vertices: a 5 by 3 patch is over 9 points"),
        (Lump::Visibility, &[(0, 9)], "visibility.row_length: 1 bytes cannot hold 9 clusters"),
        (Lump::Visibility, &[(0, 3)], "visibility.rows: the record ends too soon"),
    ];
    for (lump, words, cause) in cases {
        assert_eq!(parse_with(lump, words).unwrap_err().cause(), cause);
    }
}

#[test]
fn triangles_stay_within_their_surface() {
    let mesh = |indices: &[i32]| {
        parse(|writer| {
            writer.words(Lump::Indices, indices);
            writer.words(Lump::Surfaces, &[0, -1, 3, 6, 3, 0, indices.len() as i32, -3]);
            writer.words(Lump::Surfaces, &[0; 18]);
        })
    };
    assert_eq!(mesh(&[0, 2, 1]).unwrap().surfaces()[1].indices, 0..3);
    assert_eq!(
        mesh(&[0, 3, 1]).unwrap_err().cause(),
        "surfaces[1].indices: index 3 out of range (3 entries)"
    );
    assert_eq!(mesh(&[0, 1]).unwrap_err().cause(), "surfaces[1].indices: 2 is not a multiple of 3");
}

#[test]
fn the_tree_has_a_depth_limit() {
    let with_depth = |depth: usize| {
        let dividers = (1..depth).map(|x| x as f32).collect();
        let mut writer = Draft { dividers, ..draft() }.write();
        // So many rooms cannot each be an area.
        writer.lumps[Lump::Leafs as usize].chunks_mut(48).for_each(|leaf| leaf[4..8].fill(0));
        Bsp::parse("f", &writer.finish())
    };
    assert!(with_depth(MAX_DEPTH).is_ok());
    assert_eq!(with_depth(MAX_DEPTH + 1).unwrap_err().cause(), "nodes[1024]: deeper than the limit of 1024");
}

#[test]
fn overlapping_runs_cannot_multiply_a_small_file() {
    let error = parse(|writer| {
        writer.words(Lump::LeafBrushes, &[0; 4096]);
        (0..2048).for_each(|_| writer.words(Lump::Leafs, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4096]));
    });
    assert_eq!(
        error.unwrap_err().cause(),
        "leafs[2050].brushes: over the limit of 8388608 references in all"
    );
}

#[test]
fn nan_in_lightmap_coordinates_is_forgiven() {
    let bsp = parse_with(Lump::Vertices, &[(5, f32::NAN.to_bits().cast_signed())]).unwrap();
    assert_eq!(bsp.vertices()[0].lightmap, Vec2::ZERO);
}

#[test]
fn a_missing_fog_or_lightmap_is_forgiven() {
    let bsp = parse_with(Lump::Surfaces, &[(1, 0), (7, 0)]).unwrap();
    assert_eq!((bsp.surfaces()[0].fog, bsp.surfaces()[0].lighting), (None, Lighting::Vertex));
}

#[test]
fn fog_takes_its_shape_from_its_brush() {
    let bsp = parse(|writer| {
        for brush_and_side in [[0, 5], [-1, -1]] {
            writer.words(Lump::Fogs, &[0; 16]);
            writer.words(Lump::Fogs, &brush_and_side);
        }
    });
    let shapes: Vec<_> = bsp.unwrap().fogs().iter().map(|fog| (fog.bounds, fog.surface)).collect();
    assert_eq!(shapes, [(Some(BLOCK), Some(Plane { normal: Vec3::Z, distance: 24.0 })), (None, None)]);
}

#[test]
fn the_light_grid_follows_the_worlds_gridsize() {
    let grid = |gridsize: &str, samples: usize| {
        let mut writer = Draft { entity_text: format!("{{ GridSize \"{gridsize}\" }}"), ..draft() }.write();
        writer.lumps[Lump::LightGrid as usize] = [1, 2, 3, 4, 5, 6, 7, 8].repeat(samples);
        Bsp::parse("f", &writer.finish()).unwrap().light_grid().cloned()
    };
    let usual = grid("", 6).unwrap();
    assert_eq!((usual.origin, usual.counts), (Vec3::new(-64.0, 0.0, 0.0), [3, 2, 1]));
    assert_eq!(
        usual.samples[5],
        LightSample { ambient: [1, 2, 3], directed: [4, 5, 6], polar: 7, azimuth: 8 }
    );
    assert_eq!(grid("32 64 50", 30).unwrap().counts, [5, 2, 3]);
    assert_eq!([grid("", 7), grid("0 0 0", 6), grid("nan", 6), grid("inf", 2)], [const { None }; 4]);
}
