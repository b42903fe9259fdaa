//! The map, laid out for drawing.

mod curves;
mod fog;
mod geometry;
pub mod light_grid;
mod lightmaps;
mod nest;
mod patch;
mod sight;
pub mod sky;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use harena_formats::bsp::{self, Bsp, Lighting, SurfaceKind};
use harena_formats::{FormatError, entities};

use self::curves::{Curve, Group};
pub use self::fog::Fog;
use self::light_grid::LightGrid;
use self::lightmaps::Atlas;
use self::nest::Nest;
pub use self::sight::{Sight, Sights};
use crate::Shadows;
use crate::assets::{Effort, MaterialId, Materials, Outbox};
use crate::frame::{Bindings, Mesh, MeshId, Pipeline, Upload};
use crate::material::Usage;
use crate::space::Extent;

/// The surface flag of patches that are only there to be collided with.
const NO_DRAW: u32 = 0x80;
/// As many as a map compiler writes. Every entity of every frame is tested against them.
const MAX_SEARCHED_FOGS: usize = 256;
/// Each key loads a shader by itself, with an allowance of its own.
const MAX_REMAPS: usize = 64;
const DEFAULT_SUN: Vec3 = Vec3::new(0.45, 0.3, 0.9);

pub struct World {
    bsp: Bsp,
    pub mesh_id: MeshId,
    /// The device draws its vertices; each frame picks from its indices.
    pub mesh: Arc<Mesh>,
    /// In the map's order, with `None` for those that are not drawn.
    surfaces: Vec<Option<Surface>>,
    everything: Sight,
    /// Around the triangles that are no inline model's, in full detail.
    pub nest: Nest,
    /// The side of one lightmap, as a share of the atlas.
    pub page_size: f32,
    pub fogs: Vec<Fog>,
    pub light_grid: Option<LightGrid>,
    /// The direction towards the sun.
    pub sun: Vec3,
    /// The shaders that the renderer uses of its own accord, where the scripts have them.
    pub sun_shader: Option<MaterialId>,
    pub flare: Option<MaterialId>,
    pub planar_shadow: Option<MaterialId>,
    curve_groups: Vec<Group>,
}

#[derive(Clone)]
pub struct Surface {
    pub material: MaterialId,
    pub fog: Option<usize>,
    pub vertices: Range<usize>,
    /// In full detail.
    pub indices: Range<usize>,
    curve: Option<Curve>,
    /// Holds it however it is deformed.
    pub extent: Extent,
    /// For one that is flat.
    pub normal: Option<Vec3>,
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
        let drawn: Vec<_> = bsp.surfaces().iter().filter(|surface| is_drawn(bsp, surface)).collect();
        let shapes = geometry::Shapes::new(bsp, &drawn, materials.settings.subdivisions).map_err(refuse)?;

        let settings = materials.settings;
        let atlas = Atlas::load(file, bsp, materials, outbox).map_err(refuse)?;
        remap(file, bsp, materials, outbox);
        materials.set_foggy(!bsp.fogs().is_empty(), outbox);
        let fogs = fog::volumes(file, bsp, materials, outbox);
        let ids = surface_materials(file, bsp, &drawn, &atlas, materials, outbox);
        let (mesh, built, curve_groups) =
            shapes.build(&atlas, &settings, ids.iter().map(|&id| (id, &materials[id])));

        let mut built = built.into_iter();
        let surfaces: Vec<_> = bsp
            .surfaces()
            .iter()
            .map(|surface| is_drawn(bsp, surface).then(|| built.next()).flatten())
            .collect();
        let sun = ids.iter().filter_map(|&id| Some((id, materials[id].sun?))).max_by_key(|&(id, _)| id);
        let has_sky = ids.iter().any(|&id| materials[id].sky.is_some());
        let has_flares =
            bsp.surfaces().iter().any(|surface| matches!(surface.kind, SurfaceKind::Flare { .. }));
        let [sun_shader, flare, planar_shadow] =
            [("sun", has_sky), ("flareShader", has_flares), ("projectionShadow", true)].map(
                |(name, wanted)| {
                    wanted.then(|| materials.load_one(name, Usage::Model, outbox).ok()).flatten()
                },
            );
        let stencil =
            [Pipeline::VOLUME, Pipeline::SHADE].into_iter().filter(|_| settings.shadows == Shadows::Stencil);
        let pipelines = stencil.chain([Pipeline::OPENING]);
        outbox.uploads.extend(pipelines.map(|pipeline| Upload::Pipeline(pipeline, Bindings::default())));
        let fixed = bsp.models()[0].surfaces.clone();
        let nest = Nest::new(
            &mesh,
            fixed.filter_map(|number| Some((number, surfaces[number].as_ref()?.indices.clone()))),
        );
        let mesh = Arc::new(mesh);
        Ok(Self {
            bsp: bsp.clone(),
            mesh_id: outbox.add_mesh(Arc::clone(&mesh)),
            mesh,
            everything: Sight::of_everything(bsp, &surfaces),
            surfaces,
            nest,
            page_size: atlas.page_size(),
            fogs,
            light_grid: bsp.light_grid().map(|grid| LightGrid::new(grid, &settings)),
            sun: sun.map_or(DEFAULT_SUN.normalize(), |(_, direction)| direction),
            sun_shader,
            flare,
            planar_shadow,
            curve_groups,
        })
    }

    pub fn bsp(&self) -> &Bsp {
        &self.bsp
    }

    /// One of the map's surfaces by its number, if it is drawn.
    pub fn surface(&self, index: usize) -> Option<&Surface> {
        self.surfaces.get(index)?.as_ref()
    }

    /// A surface's triangles as they are seen from `eye`, in its own space. A curve may stray by its distance
    /// divided by `sharpness`.
    pub fn indices(&self, surface: &Surface, eye: Vec3, sharpness: f32) -> &[u32] {
        let coarser = (surface.curve.as_ref())
            .and_then(|curve| Some(&curve.levels[self.curve_groups[curve.group].level(eye, sharpness)?]));
        &self.mesh.indices[coarser.unwrap_or(&surface.indices).clone()]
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
    atlas: &Atlas,
    materials: &mut Materials,
    outbox: &mut Outbox,
) -> Vec<MaterialId> {
    let settings = materials.settings;
    let mut slots = HashMap::new();
    let mut wanted = Vec::new();
    let slot = |surface: &&bsp::Surface| {
        let usage = match (surface.kind, atlas.lighting(surface)) {
            (SurfaceKind::Mesh, _) | (_, Lighting::Vertex) => Usage::VertexLit,
            (_, Lighting::Lightmap(_)) if settings.fullbright => Usage::Fullbright,
            (_, Lighting::Lightmap(_)) if settings.vertex_light => Usage::VertexLit,
            (_, Lighting::Lightmap(_)) => Usage::Lightmapped,
            (_, Lighting::White) => Usage::Fullbright,
            (_, Lighting::None) => Usage::Model,
        };
        *slots.entry((surface.shader, usage)).or_insert_with(|| {
            wanted.push((bsp.shaders()[surface.shader].name.as_str(), usage));
            wanted.len() - 1
        })
    };
    let surface_slots: Vec<usize> = surfaces.iter().map(slot).collect();
    let ids = materials.load_for(file, &wanted, MaterialId::DEFAULT, Effort::MAP, outbox);
    surface_slots.into_iter().map(|slot| ids[slot]).collect()
}

/// Obeys the world entity's `"remapshader" "old;new"` keys, and those that are only for vertex lighting.
fn remap(file: &str, bsp: &Bsp, materials: &mut Materials, outbox: &mut Outbox) {
    let (world, vertex_light) = (entities::world(bsp.entity_text()), materials.settings.vertex_light);
    let applies =
        |key: &str| key.starts_with("remapshader") || (vertex_light && key.starts_with("vertexremapshader"));
    for (key, value) in world.pairs().iter().filter(|(key, _)| applies(key)).take(MAX_REMAPS) {
        match value.split_once(';').map(|(old, new)| materials.remap(old, new, 0.0, outbox)) {
            Some(Ok(())) => {}
            Some(Err(error)) => outbox.warn(format!("{file}: {key}: {error}")),
            None => outbox.warn(format!("{file}: {key}: expected two shaders with ; between them")),
        }
    }
}
