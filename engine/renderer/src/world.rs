//! The map, laid out for drawing.

mod fog;
mod geometry;
pub mod light_grid;
mod lightmaps;
mod patch;
mod sight;
pub mod sky;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use harena_formats::bsp::{self, Bsp, Lighting, SurfaceKind};
use harena_formats::{FormatError, entities};

pub use self::fog::Fog;
use self::light_grid::LightGrid;
use self::lightmaps::Atlas;
pub use self::sight::Sight;
use crate::assets::{Effort, LIGHTMAPS, MaterialId, Materials, Outbox};
use crate::frame::{Mesh, MeshId, Upload};
use crate::material::Usage;
use crate::space::Extent;

/// The surface flag of patches that are only there to be collided with.
const NO_DRAW: u32 = 0x80;
/// As many as a map compiler writes. Every entity of every frame is tested against them.
const MAX_SEARCHED_FOGS: usize = 256;
const DEFAULT_SUN: Vec3 = Vec3::new(0.45, 0.3, 0.9);

pub struct World {
    bsp: Bsp,
    pub mesh_id: MeshId,
    /// The device draws its vertices; each frame picks from its indices.
    pub mesh: Arc<Mesh>,
    /// In the map's order, with `None` for those that are not drawn.
    surfaces: Vec<Option<Surface>>,
    /// The side of one lightmap, as a share of the atlas.
    pub page_size: f32,
    pub fogs: Vec<Fog>,
    pub light_grid: Option<LightGrid>,
    /// The direction towards the sun.
    pub sun: Vec3,
}

#[derive(Clone)]
pub struct Surface {
    pub material: MaterialId,
    pub fog: Option<usize>,
    pub vertices: Range<usize>,
    pub indices: Range<usize>,
    /// Holds it however it is deformed.
    pub extent: Extent,
    /// For one that is flat and keeps still: gives the distance in front of it.
    pub plane: Option<Vec4>,
}

impl World {
    pub fn new(
        file: &str,
        bsp: &Bsp,
        materials: &mut Materials,
        outbox: &mut Outbox,
    ) -> Result<Self, FormatError> {
        let refuse = |cause| FormatError::new(file, cause);
        let atlas = Atlas::new(bsp.lightmaps().len()).map_err(refuse)?;
        let drawn: Vec<_> = bsp.surfaces().iter().filter(|surface| is_drawn(bsp, surface)).collect();
        let shapes = geometry::Shapes::new(bsp, &drawn).map_err(refuse)?;

        let settings = materials.settings;
        outbox.uploads.push(Upload::Texture(LIGHTMAPS, vec![atlas.pack(bsp.lightmaps(), &settings)]));
        materials.foggy = !bsp.fogs().is_empty();
        let fogs = fog::volumes(file, bsp, materials, outbox);
        let ids = surface_materials(file, bsp, &drawn, materials, outbox);
        let (mesh, built) = shapes.build(&atlas, &settings, ids.iter().map(|&id| (id, &materials[id])));

        let mut built = built.into_iter();
        let surfaces =
            bsp.surfaces().iter().map(|surface| is_drawn(bsp, surface).then(|| built.next()).flatten());
        let sun = ids.iter().filter_map(|&id| Some((id, materials[id].sun?))).max_by_key(|&(id, _)| id);
        let mesh = Arc::new(mesh);
        Ok(Self {
            bsp: bsp.clone(),
            mesh_id: outbox.add_mesh(Arc::clone(&mesh)),
            mesh,
            surfaces: surfaces.collect(),
            page_size: atlas.page_size(),
            fogs,
            light_grid: bsp.light_grid().map(|grid| LightGrid::new(grid, &settings)),
            sun: sun.map_or(DEFAULT_SUN.normalize(), |(_, direction)| direction),
        })
    }

    pub fn model(&self, index: usize) -> Option<&bsp::Model> {
        self.bsp.models().get(index)
    }

    pub fn model_surfaces(&self, model: &bsp::Model) -> impl Iterator<Item = &Surface> {
        self.surfaces[model.surfaces.clone()].iter().flatten()
    }

    /// The first fog that `extent` reaches into.
    pub fn fog_around(&self, extent: Extent) -> Option<usize> {
        self.fogs
            .iter()
            .take(MAX_SEARCHED_FOGS)
            .position(|fog| fog.extent.is_none_or(|volume| volume.overlaps(extent)))
    }
}

fn is_drawn(bsp: &Bsp, surface: &bsp::Surface) -> bool {
    match surface.kind {
        SurfaceKind::Patch { .. } => bsp.shaders()[surface.shader].surface_flags & NO_DRAW == 0,
        SurfaceKind::Planar { .. } | SurfaceKind::Mesh => !surface.indices.is_empty(),
        SurfaceKind::Flare { .. } => false,
    }
}

/// The material of each of `surfaces`.
fn surface_materials(
    file: &str,
    bsp: &Bsp,
    surfaces: &[&bsp::Surface],
    materials: &mut Materials,
    outbox: &mut Outbox,
) -> Vec<MaterialId> {
    let remaps = remaps(bsp);
    let mut slots = HashMap::new();
    let mut wanted = Vec::new();
    let slot = |surface: &&bsp::Surface| {
        let usage = match (surface.kind, surface.lighting) {
            (SurfaceKind::Mesh, _) | (_, Lighting::Vertex) => Usage::VertexLit,
            (_, Lighting::Lightmap(_)) => Usage::Lightmapped,
            (_, Lighting::White) => Usage::Fullbright,
            (_, Lighting::None) => Usage::Model,
        };
        *slots.entry((surface.shader, usage)).or_insert_with(|| {
            let name = &bsp.shaders()[surface.shader].name;
            wanted.push((remaps.get(&name.to_ascii_lowercase()).unwrap_or(name).as_str(), usage));
            wanted.len() - 1
        })
    };
    let surface_slots: Vec<usize> = surfaces.iter().map(slot).collect();
    let ids = materials.load_for(file, &wanted, MaterialId::DEFAULT, Effort::MAP, outbox);
    surface_slots.into_iter().map(|slot| ids[slot]).collect()
}

/// The world entity's `"remapshader" "old;new"` keys.
fn remaps(bsp: &Bsp) -> HashMap<String, String> {
    (entities::world(bsp.entity_text()).pairs().iter())
        .filter(|(key, _)| key.starts_with("remapshader"))
        .filter_map(|(_, value)| value.split_once(';'))
        .map(|(old, new)| (old.to_ascii_lowercase(), new.to_owned()))
        .collect()
}
