//! Finds what a camera can see of a scene, and puts it in drawing order.

mod entities;

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3};
use harena_formats::shader::{Sides, sort};
use harena_scene::{Illumination, Scene};

use super::builder::Builder;
use super::camera::{Camera, Depth};
use super::figure::Figure;
use crate::Settings;
use crate::assets::{Assets, MaterialId, Part};
use crate::material::Material;
use crate::space::Extent;
use crate::world::{Sight, Surface, World};

/// The most items that one view draws.
const MAX_ITEMS: usize = 32768;
/// Room is made at once for so many of the map's surfaces.
const USUAL_SURFACES: usize = 2048;
/// The sky follows what is opaque, so that its hidden pixels cost nothing.
const SKY_ORDER: f32 = sort::OPAQUE.next_up();
/// A flat surface is kept until the eye is this far behind it, since its corners are not quite on its plane.
const PLANE_SLACK: f32 = 8.0;

/// Something that one material is drawn on.
#[derive(Clone)]
pub struct Item<'a> {
    pub content: Content<'a>,
    pub material: &'a Material,
    /// Seconds by which its animation lags, after a remapping.
    pub delay: f32,
    pub fog: Option<usize>,
    /// An index into [`Visible::objects`].
    pub object: usize,
    id: MaterialId,
    distance_squared: f32,
}

#[derive(Clone)]
pub enum Content<'a> {
    /// A run of [`Visible::surfaces`].
    Surfaces(&'a World, Range<usize>),
    /// One surface of one of [`Visible::figures`].
    Part(usize, &'a Part),
    Sprite {
        center: Vec3,
        radius: f32,
        rotation: f32,
    },
    RailCore([Vec3; 2]),
    Lightning([Vec3; 2]),
    RailRings([Vec3; 2]),
    Beam([Vec3; 2]),
    Polygon(&'a [harena_scene::Vertex]),
}

/// One of the map's surfaces, at the level of detail that it is seen in.
pub struct Shown<'a> {
    pub surface: &'a Surface,
    pub indices: &'a [u32],
}

/// What the items of one entity, or of the world, share.
#[derive(Default)]
pub struct Object {
    pub world_from_local: Affine3A,
    pub depth: Depth,
    pub color: [u8; 4],
    pub shader_start: i32,
    pub texture_scroll: Vec2,
    pub light: Illumination,
    /// The height of the ground that a planar shadow lies on.
    pub ground: f32,
}

impl Object {
    /// A direction in the object's own space. Axes are taken to be square to each other, and may be flat.
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        let axes = self.world_from_local.matrix3;
        let along =
            |axis: Vec3| if axis == Vec3::ZERO { 0.0 } else { axis.dot(vector) / axis.length_squared() };
        Vec3::new(along(axes.x_axis.into()), along(axes.y_axis.into()), along(axes.z_axis.into()))
    }

    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - Vec3::from(self.world_from_local.translation))
    }
}

pub struct Visible<'a> {
    pub items: Vec<Item<'a>>,
    /// The parts of models that cast stencil shadows: the object, the figure and the part.
    pub casters: Vec<(usize, usize, &'a Part)>,
    /// The first is the world.
    pub objects: Vec<Object>,
    pub figures: Vec<Figure<'a>>,
    pub surfaces: Vec<Shown<'a>>,
    /// The numbers of the map's surfaces that are flares, and may be in view.
    pub flares: &'a [usize],
    /// The map, if the scene shows it.
    pub world: Option<&'a World>,
    pub scene: &'a Scene,
    pub assets: &'a Assets,
    pub settings: &'a Settings,
    pub camera: &'a Camera,
}

impl<'a> Visible<'a> {
    /// `sight` is what may be visible of the map, if the scene shows that.
    pub fn collect(
        scene: &'a Scene,
        assets: &'a Assets,
        camera: &'a Camera,
        sight: Option<&'a Sight>,
        builder: &mut Builder,
    ) -> Self {
        let (world, settings) = (sight.and(assets.world.as_ref()), &assets.materials.settings);
        let mut objects = Vec::with_capacity(1 + scene.entities.len());
        objects.push(Object::default());
        let surfaces = sight.map_or(0, |sight| sight.surfaces.len().min(USUAL_SURFACES));
        let mut visible = Self {
            items: Vec::with_capacity(surfaces / 4 + scene.polygons.iter().len() + 2 * scene.entities.len()),
            casters: Vec::new(),
            objects,
            figures: Vec::with_capacity(scene.entities.len()),
            surfaces: Vec::with_capacity(surfaces),
            flares: &[],
            world,
            scene,
            assets,
            settings,
            camera,
        };
        if let Some((world, sight)) = world.zip(sight).filter(|_| settings.debug.world)
            && builder.allowance.inspect(sight.surfaces.len() + sight.flares.len())
        {
            visible.flares = &sight.flares;
            let in_view =
                sight.surfaces.iter().filter(|(_, extent)| settings.debug.no_cull || camera.sees(*extent));
            visible.add_surfaces(world, in_view.filter_map(|&(number, _)| world.surface(number as usize)));
        }
        for (shader, corners) in scene.polygons.iter() {
            let extent = Extent::around(corners.iter().map(|corner| corner.position));
            let material = assets.shader(shader).unwrap_or(MaterialId::DEFAULT);
            visible.add_shape(Content::Polygon(corners), material, extent, true);
        }
        if settings.debug.entities {
            scene.entities.iter().for_each(|entity| visible.add_entity(entity, builder));
        }
        visible.sort();
        builder.counts.views += 1;
        builder.counts.surfaces += visible.surfaces.len();
        builder.counts.entities += visible.objects.len() - 1;
        visible
    }

    /// The material that is drawn in place of `id`.
    pub fn material(&self, id: MaterialId) -> &'a Material {
        &self.assets.materials[self.assets.materials.remapped(id).0]
    }

    /// Opaque things go from near to far, so that fewer pixels are shaded twice. So do portals, or a far one
    /// would tint the view through a near one. The rest follow Quake III.
    fn sort(&mut self) {
        let rank = |item: &Item| match item.material {
            material if material.sky.is_some() => (SKY_ORDER, 0.0),
            material if material.is_portal() => (material.sort, item.distance_squared),
            material if material.sort <= sort::OPAQUE && material.spills() => (SKY_ORDER.next_up(), 0.0),
            material if material.sort == sort::OPAQUE => (material.sort, item.distance_squared),
            material => (material.sort, 0.0),
        };
        self.items.sort_by_cached_key(|item| {
            let (order, distance) = rank(item);
            (ordinal(order), ordinal(distance), item.id)
        });
    }

    #[inline]
    fn sees(&self, extent: Extent) -> bool {
        self.settings.debug.no_cull || self.camera.sees(extent)
    }

    /// Adds an item to the latest object.
    fn add(&mut self, content: Content<'a>, id: MaterialId, fog: Option<usize>, distance_squared: f32) {
        if self.items.len() < MAX_ITEMS {
            let (id, delay) = self.assets.materials.remapped(id);
            let (material, object) = (&self.assets.materials[id], self.objects.len() - 1);
            self.items.push(Item { content, material, delay, fog, object, id, distance_squared });
        }
    }

    /// Whether it is in view.
    #[inline]
    fn add_shape(
        &mut self,
        content: Content<'a>,
        material: MaterialId,
        extent: Extent,
        fogged: bool,
    ) -> bool {
        let seen = self.sees(extent.grown(self.material(material).reach()));
        if seen {
            let fog = self.world.filter(|_| fogged).and_then(|world| world.fog_around(extent));
            self.add(content, material, fog, extent.distance_squared(self.camera.origin));
        }
        seen
    }

    /// Adds an item for each run of `candidates` that shares a material and fog, less those that face away.
    fn add_surfaces(&mut self, world: &'a World, candidates: impl Iterator<Item = &'a Surface>) {
        let eye = self.objects[self.objects.len() - 1].local_point(self.camera.origin);
        let mut surfaces = std::mem::take(&mut self.surfaces);
        let mut first = surfaces.len();
        let faces_eye = |surface: &&Surface| match (surface.plane, self.material(surface.material).sides) {
            (Some(plane), Sides::Front) => plane.dot(eye.extend(1.0)) >= -PLANE_SLACK,
            (Some(plane), Sides::Back) => plane.dot(eye.extend(1.0)) <= PLANE_SLACK,
            _ => true,
        };
        let sharpness = self.settings.curve_detail * self.camera.magnification;
        let shown = |surface: &'a Surface| Shown { surface, indices: world.indices(surface, eye, sharpness) };
        surfaces.extend(candidates.filter(faces_eye).map(shown));
        let batch = |shown: &Shown| (shown.surface.material, shown.surface.fog);
        for run in surfaces[first..].chunk_by(|a, b| batch(a) == batch(b)) {
            let distances = run.iter().map(|shown| shown.surface.extent.distance_squared(eye));
            let (material, fog) = batch(&run[0]);
            let content = Content::Surfaces(world, first..first + run.len());
            self.add(content, material, fog, distances.fold(f32::MAX, f32::min));
            first += run.len();
        }
        self.surfaces = surfaces;
    }
}

/// A whole number that sorts as `number` does.
fn ordinal(number: f32) -> u32 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}
