//! Reads the lumps of a map and checks how they refer to each other.

use std::ops::Range;

use glam::Vec3;

use super::lumps::{Lump, Lumps, WOLFENSTEIN};
use super::{
    Bounds, Brush, BrushSide, Bsp, Child, Fog, Leaf, LightGrid, LightSample, Lighting, MAX_AREAS, MAX_DEPTH,
    MAX_PATCH_POINTS, MAX_PATCH_SIDE, Model, Node, Plane, Shader, Surface, SurfaceKind, Vertex, Visibility,
};
use crate::reader::{Reader, Record, terminated_text};
use crate::{FormatError, entities};

/// The most entries that the runs in one lump may cover between them. Runs can overlap, so without this a
/// small file could describe an enormous map.
const MAX_REFERENCES: usize = 1 << 23;
const NAME_LENGTH: usize = 64;
const DEFAULT_GRID_SPACING: Vec3 = Vec3::new(64.0, 64.0, 128.0);

type Result<T> = std::result::Result<T, FormatError>;

pub(super) fn parse(file: &str, bytes: &[u8]) -> Result<Bsp> {
    let lumps = &Lumps::read(Reader::new(file, bytes))?;
    let visibility = read_visibility(file, lumps)?;
    let clusters = visibility.as_ref().map_or(lumps.count(Lump::Leafs), Visibility::clusters);
    let indices = lumps.table(Lump::Indices).read(|r| r.u32("vertex"))?;
    let mut bsp = Bsp {
        entity_text: terminated_text(lumps.table(Lump::Entities).bytes()),
        shaders: lumps.table(Lump::Shaders).read(read_shader)?,
        planes: lumps.table(Lump::Planes).read(read_plane)?,
        nodes: lumps.table(Lump::Nodes).read(|r| read_node(r, lumps))?,
        leafs: read_with_runs(lumps, Lump::Leafs, |r, runs| read_leaf(r, runs, clusters))?,
        leaf_surfaces: lumps
            .table(Lump::LeafSurfaces)
            .read(|r| r.index("surface", lumps.count(Lump::Surfaces)))?,
        leaf_brushes: lumps
            .table(Lump::LeafBrushes)
            .read(|r| r.index("brush", lumps.count(Lump::Brushes)))?,
        models: read_with_runs(lumps, Lump::Models, read_model)?,
        brushes: read_with_runs(lumps, Lump::Brushes, read_brush)?,
        brush_sides: lumps.table(Lump::BrushSides).read(|r| read_brush_side(r, lumps))?,
        vertices: lumps.table(Lump::Vertices).read(read_vertex)?,
        surfaces: read_with_runs(lumps, Lump::Surfaces, |r, runs| read_surface(r, runs, &indices))?,
        indices,
        lightmaps: lumps.table(Lump::Lightmaps).bytes().as_chunks().0.to_vec(),
        visibility,
        fogs: Vec::new(),
        light_grid: None,
    };
    check_tree(&bsp.nodes).map_err(|cause| lumps.reader.error(cause))?;
    let world = bsp.models.first().ok_or_else(|| lumps.reader.error("models: the map has no world"))?;
    bsp.light_grid = read_light_grid(lumps, world.bounds, grid_spacing(&bsp.entity_text))?;
    bsp.fogs = lumps.table(Lump::Fogs).read(|r| read_fog(r, &bsp))?;
    Ok(bsp)
}

/// Reads the runs of entries that one lump's records name, up to [`MAX_REFERENCES`] in all.
struct Runs<'a> {
    lumps: &'a Lumps<'a>,
    covered: usize,
}

impl Runs<'_> {
    fn read(&mut self, r: &mut Record, field: &str, target: Lump) -> Result<Range<usize>> {
        let run = r.range(field, self.lumps.count(target))?;
        self.covered += run.len();
        if self.covered > MAX_REFERENCES {
            return Err(r.error(field, format_args!("over the limit of {MAX_REFERENCES} references in all")));
        }
        Ok(run)
    }
}

fn read_with_runs<T>(
    lumps: &Lumps,
    lump: Lump,
    read: impl Fn(&mut Record, &mut Runs) -> Result<T>,
) -> Result<Vec<T>> {
    let mut runs = Runs { lumps, covered: 0 };
    lumps.table(lump).read(|r| read(r, &mut runs))
}

fn read_shader(r: &mut Record) -> Result<Shader> {
    Ok(Shader {
        name: r.text("name", NAME_LENGTH)?,
        surface_flags: r.u32("surface_flags")?,
        contents: r.u32("contents")?,
    })
}

fn read_plane(r: &mut Record) -> Result<Plane> {
    Ok(Plane { normal: r.vec3("normal")?, distance: r.f32("distance")? })
}

fn read_node(r: &mut Record, lumps: &Lumps) -> Result<Node> {
    Ok(Node {
        plane: r.index("plane", lumps.count(Lump::Planes))?,
        front: read_child(r, "front", lumps)?,
        back: read_child(r, "back", lumps)?,
        bounds: read_integer_bounds(r)?,
    })
}

fn read_child(r: &mut Record, field: &str, lumps: &Lumps) -> Result<Child> {
    match r.i32(field)? {
        node @ 0.. => r.check_index(field, node, lumps.count(Lump::Nodes)).map(Child::Node),
        leaf => r.check_index(field, !leaf, lumps.count(Lump::Leafs)).map(Child::Leaf),
    }
}

fn read_integer_bounds(r: &mut Record) -> Result<Bounds> {
    let mut corners = [[0.0; 3]; 2];
    for coordinate in corners.as_flattened_mut() {
        *coordinate = r.i32("bounds")? as f32;
    }
    Ok(Bounds { min: corners[0].into(), max: corners[1].into() })
}

/// A node with two parents is refused like a cycle: a chain of them has exponentially many paths.
fn check_tree(nodes: &[Node]) -> std::result::Result<(), String> {
    if nodes.is_empty() {
        return Err("nodes: the map has none".to_owned());
    }
    let mut reached = vec![false; nodes.len()];
    let mut pending = vec![(0, 1)];
    while let Some((index, depth)) = pending.pop() {
        if std::mem::replace(&mut reached[index], true) {
            return Err(format!("nodes[{index}]: reached twice, so the nodes are not a tree"));
        }
        if depth > MAX_DEPTH {
            return Err(format!("nodes[{index}]: deeper than the limit of {MAX_DEPTH}"));
        }
        for child in [nodes[index].front, nodes[index].back] {
            if let Child::Node(child) = child {
                pending.push((child, depth + 1));
            }
        }
    }
    Ok(())
}

fn read_leaf(r: &mut Record, runs: &mut Runs, clusters: usize) -> Result<Leaf> {
    Ok(Leaf {
        cluster: r.optional_index("cluster", clusters)?,
        area: r.optional_index("area", MAX_AREAS)?,
        bounds: read_integer_bounds(r)?,
        surfaces: runs.read(r, "surfaces", Lump::LeafSurfaces)?,
        brushes: runs.read(r, "brushes", Lump::LeafBrushes)?,
    })
}

fn read_model(r: &mut Record, runs: &mut Runs) -> Result<Model> {
    Ok(Model {
        bounds: Bounds { min: r.vec3("bounds")?, max: r.vec3("bounds")? },
        surfaces: runs.read(r, "surfaces", Lump::Surfaces)?,
        brushes: runs.read(r, "brushes", Lump::Brushes)?,
    })
}

fn read_brush(r: &mut Record, runs: &mut Runs) -> Result<Brush> {
    let sides = runs.read(r, "sides", Lump::BrushSides)?;
    if sides.len() < 6 {
        return Err(
            r.error("sides", format_args!("{} is fewer than the six that bound a brush", sides.len()))
        );
    }
    Ok(Brush { sides, shader: r.index("shader", runs.lumps.count(Lump::Shaders))? })
}

fn read_brush_side(r: &mut Record, lumps: &Lumps) -> Result<BrushSide> {
    Ok(BrushSide {
        plane: r.index("plane", lumps.count(Lump::Planes))?,
        shader: r.index("shader", lumps.count(Lump::Shaders))?,
    })
}

fn read_vertex(r: &mut Record) -> Result<Vertex> {
    Ok(Vertex {
        position: r.vec3("position")?,
        texture: r.vec2("texture")?,
        lightmap: r.vec2("lightmap")?,
        normal: r.vec3("normal")?,
        color: r.array("color")?,
    })
}

fn read_fog(r: &mut Record, bsp: &Bsp) -> Result<Fog> {
    let shader = r.text("shader", NAME_LENGTH)?;
    let Some(brush) = r.optional_index("brush", bsp.brushes.len())? else {
        return Ok(Fog { shader, bounds: None, surface: None });
    };
    let brush = &bsp.brushes[brush];
    let sides = bsp.brush_sides(brush);
    let surface = r.optional_index("visible_side", sides.len())?.map(|side| bsp.planes[sides[side].plane]);
    Ok(Fog { shader, bounds: Some(bsp.brush_bounds(brush)), surface })
}

fn read_surface(r: &mut Record, runs: &mut Runs, all_indices: &[u32]) -> Result<Surface> {
    let lumps = runs.lumps;
    let shader = r.index("shader", lumps.count(Lump::Shaders))?;
    // Old compilers put flares in fog 0 even where the map has no fog.
    let fog = usize::try_from(r.i32("fog")?).ok().filter(|&fog| fog < lumps.count(Lump::Fogs));
    let kind = r.i32("kind")?;
    let vertices = runs.read(r, "vertices", Lump::Vertices)?;
    let indices = runs.read(r, "indices", Lump::Indices)?;
    let (lightmap, lightmaps) = (r.i32("lightmap")?, lumps.count(Lump::Lightmaps));
    let lighting = lighting(lightmap, lightmaps);
    let external_lightmap = u16::try_from(lightmap).ok().filter(|_| lightmaps == 0);
    r.bytes("lightmap_rectangle", 16)?;
    let kind = read_surface_kind(r, kind, vertices.len())?;
    let (vertices, indices) = match kind {
        SurfaceKind::Flare { .. } => (0..0, 0..0),
        SurfaceKind::Patch { width, height, .. } => (vertices.start..vertices.start + width * height, 0..0),
        SurfaceKind::Planar { .. } | SurfaceKind::Mesh => {
            check_triangles(r, &all_indices[indices.clone()], vertices.len())?;
            (vertices, indices)
        }
    };
    Ok(Surface { shader, fog, lighting, external_lightmap, kind, vertices, indices })
}

fn lighting(number: i32, lightmaps: usize) -> Lighting {
    match usize::try_from(number) {
        Ok(index) if index < lightmaps => Lighting::Lightmap(index),
        _ if number == -1 => Lighting::None,
        _ if number == -2 => Lighting::White,
        _ => Lighting::Vertex,
    }
}

/// The end of a surface record, where four vectors mean something different to each kind.
fn read_surface_kind(r: &mut Record, kind: i32, vertices: usize) -> Result<SurfaceKind> {
    let origin = r.vec3("origin")?;
    let [first, second, normal] = [r.vec3("vectors")?, r.vec3("vectors")?, r.vec3("normal")?];
    match kind {
        1 => Ok(SurfaceKind::Planar { normal }),
        2 => {
            let (width, height) = (read_patch_side(r, "patch_width")?, read_patch_side(r, "patch_height")?);
            let limit = vertices.min(MAX_PATCH_POINTS);
            if width * height > limit {
                return Err(
                    r.error("vertices", format_args!("a {width} by {height} patch is over {limit} points"))
                );
            }
            Ok(SurfaceKind::Patch { width, height, lod_bounds: Bounds { min: first, max: second } })
        }
        3 => Ok(SurfaceKind::Mesh),
        4 => Ok(SurfaceKind::Flare { origin, color: first, normal }),
        5 => Err(r.error("kind", format_args!("5 is foliage: {WOLFENSTEIN}"))),
        _ => Err(r.error("kind", format_args!("{kind} is not a kind of surface"))),
    }
}

fn read_patch_side(r: &mut Record, field: &str) -> Result<usize> {
    match r.count(field, MAX_PATCH_SIDE)? {
        side @ 3.. if side % 2 == 1 => Ok(side),
        side => Err(r.error(field, format_args!("{side} is not an odd number of at least 3"))),
    }
}

fn check_triangles(r: &Record, indices: &[u32], vertices: usize) -> Result<()> {
    if !indices.len().is_multiple_of(3) {
        return Err(r.error("indices", format_args!("{} is not a multiple of 3", indices.len())));
    }
    indices.iter().try_for_each(|&index| r.check_index("indices", index.cast_signed(), vertices).map(drop))
}

fn read_visibility(file: &str, lumps: &Lumps) -> Result<Option<Visibility>> {
    let bytes = lumps.table(Lump::Visibility).bytes();
    if bytes.is_empty() {
        return Ok(None);
    }
    let mut r = Reader::new(file, bytes).record("visibility", 0, bytes.len())?;
    let clusters = r.count("clusters", usize::MAX)?;
    let row_length = r.count("row_length", usize::MAX)?;
    if row_length < clusters.div_ceil(8) {
        return Err(r.error("row_length", format_args!("{row_length} bytes cannot hold {clusters} clusters")));
    }
    let rows = r.bytes("rows", clusters.saturating_mul(row_length))?.to_vec();
    Ok(Some(Visibility { clusters, row_length, rows }))
}

/// The world's `gridsize`, with the default for whatever it leaves out.
fn grid_spacing(entity_text: &str) -> Vec3 {
    let world = entities::world(entity_text);
    let written = world.get("gridsize").unwrap_or_default();
    let sizes = written.split_ascii_whitespace().map_while(|size| size.parse().ok());
    let mut spacing = DEFAULT_GRID_SPACING;
    spacing.as_mut().iter_mut().zip(sizes).for_each(|(axis, size)| *axis = size);
    spacing
}

/// The grid's shape is not stored: it has a sample at each multiple of `spacing` within the world.
fn read_light_grid(lumps: &Lumps, world: Bounds, spacing: Vec3) -> Result<Option<LightGrid>> {
    let table = lumps.table(Lump::LightGrid);
    let (first, last) = ((world.min / spacing).ceil(), (world.max / spacing).floor());
    let origin = first * spacing;
    let counts = (last - first + 1.0).to_array().map(|count| count as usize);
    let total = counts.iter().copied().fold(1, usize::saturating_mul);
    if total == 0 || total != table.len() || !origin.is_finite() || spacing.min_element() <= 0.0 {
        return Ok(None);
    }
    let samples = table.read(|r| {
        let (ambient, directed) = (r.array("ambient")?, r.array("directed")?);
        let [polar, azimuth] = r.array("direction")?;
        Ok(LightSample { ambient, directed, polar, azimuth })
    })?;
    Ok(Some(LightGrid { origin, spacing, counts, samples }))
}
