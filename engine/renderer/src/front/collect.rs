//! Finds what a camera can see of a scene, and puts it in drawing order.

use std::ops::Range;

use glam::{Affine3A, Vec3};
use harena_formats::shader::{Sides, sort};
use harena_scene::{Entity, EntityFlags, Illumination, Pose, Scene, Shape};

use super::allowance::Allowance;
use super::camera::Camera;
use super::shapes;
use crate::assets::{Animated, Assets, MaterialId, Model};
use crate::space::Extent;
use crate::world::{Sight, Surface, World, light_grid};

/// The most items that one scene draws.
const MAX_ITEMS: usize = 32768;
/// The sky follows what is opaque, so that its hidden pixels cost nothing.
const SKY_ORDER: f32 = sort::OPAQUE.next_up();
/// A flat surface is kept until the eye is this far behind it, since its corners are not quite on its plane.
const PLANE_SLACK: f32 = 8.0;

/// Something that one material is drawn on.
pub struct Item<'a> {
    pub content: Content<'a>,
    pub material: MaterialId,
    pub fog: Option<usize>,
    /// An index into [`Visible::objects`].
    pub object: usize,
    distance_squared: f32,
}

pub enum Content<'a> {
    /// A run of [`Visible::surfaces`].
    Surfaces(&'a World, Range<usize>),
    /// One surface of a model.
    Part(&'a Animated, usize, Pose),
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

/// What the items of one entity, or of the world, share.
#[derive(Default)]
pub struct Object {
    pub world_from_local: Affine3A,
    pub as_weapon: bool,
    pub color: [u8; 4],
    pub shader_start: i32,
    pub light: Illumination,
}

impl Object {
    /// A direction in the object's own space. Axes are taken to be square to each other, and may be flat.
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        let axes = self.world_from_local.matrix3;
        let along =
            |axis: Vec3| if axis == Vec3::ZERO { 0.0 } else { axis.dot(vector) / axis.length_squared() };
        [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| along(axis.into())).into()
    }

    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - Vec3::from(self.world_from_local.translation))
    }
}

pub struct Visible<'a> {
    pub items: Vec<Item<'a>>,
    pub objects: Vec<Object>,
    pub surfaces: Vec<&'a Surface>,
    /// The map, if the scene shows it.
    pub world: Option<&'a World>,
    scene: &'a Scene,
    assets: &'a Assets,
    camera: &'a Camera,
}

impl<'a> Visible<'a> {
    pub fn collect(
        scene: &'a Scene,
        assets: &'a Assets,
        camera: &'a Camera,
        sight: &'a mut Sight,
        allowance: &mut Allowance,
    ) -> Self {
        let world = assets.world.as_ref().filter(|_| scene.view.hidden_areas.is_some());
        let (items, objects, surfaces) = (Vec::new(), vec![Object::default()], Vec::new());
        let mut visible = Self { items, objects, surfaces, world, scene, assets, camera };
        if let Some((world, hidden_areas)) = world.zip(scene.view.hidden_areas) {
            let candidates = sight.surfaces(world, camera.origin, hidden_areas);
            if allowance.inspect(candidates.len()) {
                visible.add_surfaces(world, candidates.iter().filter(|surface| camera.sees(surface.extent)));
            }
        }
        for polygon in &scene.polygons {
            let extent = Extent::around(polygon.vertices.iter().map(|vertex| vertex.position));
            let material = assets.shader(polygon.shader).unwrap_or(MaterialId::DEFAULT);
            visible.add_shape(Content::Polygon(&polygon.vertices), material, extent);
        }
        for entity in scene.entities.iter().filter(|entity| !entity.flags.contains(EntityFlags::THIRD_PERSON))
        {
            if allowance.inspect(visible.piece_count(entity)) {
                visible.add_entity(entity);
            }
        }
        visible.sort();
        visible
    }

    /// Opaque things go from near to far, so that fewer pixels are shaded twice. The rest follow Quake III.
    fn sort(&mut self) {
        let rank = |item: &Item| match &self.assets.materials[item.material] {
            material if material.sky.is_some() => (SKY_ORDER, 0.0),
            material if material.sort <= sort::OPAQUE && material.spills() => (SKY_ORDER.next_up(), 0.0),
            material if material.sort == sort::OPAQUE => (material.sort, item.distance_squared),
            material => (material.sort, 0.0),
        };
        self.items.sort_by(|a, b| {
            let ((a_sort, a_distance), (b_sort, b_distance)) = (rank(a), rank(b));
            (a_sort.total_cmp(&b_sort).then(a_distance.total_cmp(&b_distance)))
                .then(a.material.cmp(&b.material))
        });
    }

    /// Adds an item to the latest object.
    fn add(&mut self, content: Content<'a>, material: MaterialId, fog: Option<usize>, distance_squared: f32) {
        if self.items.len() < MAX_ITEMS {
            self.items.push(Item {
                content,
                material,
                fog,
                object: self.objects.len() - 1,
                distance_squared,
            });
        }
    }

    fn add_shape(&mut self, content: Content<'a>, material: MaterialId, extent: Extent) {
        if self.camera.sees(extent.grown(self.assets.materials[material].reach())) {
            let fog = self.world.and_then(|world| world.fog_around(extent));
            self.add(content, material, fog, extent.distance_squared(self.camera.origin));
        }
    }

    /// Adds an item for each run of `candidates` that shares a material and fog, less those that face away.
    fn add_surfaces(&mut self, world: &'a World, candidates: impl Iterator<Item = &'a Surface>) {
        let eye = self.objects[self.objects.len() - 1].local_point(self.camera.origin);
        let faces_eye =
            |surface: &&Surface| match (surface.plane, self.assets.materials[surface.material].sides) {
                (Some(plane), Sides::Front) => plane.dot(eye.extend(1.0)) >= -PLANE_SLACK,
                (Some(plane), Sides::Back) => plane.dot(eye.extend(1.0)) <= PLANE_SLACK,
                _ => true,
            };
        let mut surfaces = std::mem::take(&mut self.surfaces);
        let mut first = surfaces.len();
        surfaces.extend(candidates.filter(faces_eye));
        for run in surfaces[first..].chunk_by(|a, b| (a.material, a.fog) == (b.material, b.fog)) {
            let nearest =
                run.iter().map(|surface| surface.extent.distance_squared(eye)).fold(f32::MAX, f32::min);
            self.add(
                Content::Surfaces(world, first..first + run.len()),
                run[0].material,
                run[0].fog,
                nearest,
            );
            first += run.len();
        }
        self.surfaces = surfaces;
    }

    /// How many surfaces or parts an entity has.
    fn piece_count(&self, entity: &Entity) -> usize {
        let Shape::Model(model) = entity.shape else { return 1 };
        match (self.assets.model(model.id), &self.assets.world) {
            (Ok(Model::Animated(animated)), _) => animated.parts.len(),
            (Ok(&Model::Inline(index)), Some(world)) => world.model(index).map_or(0, |it| it.surfaces.len()),
            _ => 0,
        }
    }

    fn add_entity(&mut self, entity: &Entity) {
        let Entity { origin, color, shader_start, .. } = *entity;
        let as_weapon = entity.flags.contains(EntityFlags::DEPTH_HACK);
        let object = Object { as_weapon, color, shader_start, ..Object::default() };
        let shader = entity.shader.and_then(|id| self.assets.shader(id).ok());
        let beam = |end, radius| Extent::around([origin, end]).grown(radius);
        let (content, extent) = match entity.shape {
            Shape::Model(mut model) => {
                if let Ok(Model::Animated(animated)) = self.assets.model(model.id)
                    && entity.flags.contains(EntityFlags::WRAP_FRAMES)
                {
                    model.pose = animated.wrapped(model.pose);
                }
                let [x, y, z] = model.axes;
                let world_from_local = Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into());
                return self.add_model(&model, shader, Object { world_from_local, ..object });
            }
            Shape::Sprite { radius, rotation } => {
                (Content::Sprite { center: origin, radius, rotation }, Extent::cube(origin, radius * 1.5))
            }
            Shape::RailCore(end) => (Content::RailCore([origin, end]), beam(end, shapes::RAIL_RADIUS)),
            Shape::Lightning(end) => (Content::Lightning([origin, end]), beam(end, shapes::LIGHTNING_RADIUS)),
            Shape::RailRings(end) => (Content::RailRings([origin, end]), beam(end, shapes::TUBE_RADIUS)),
            Shape::Beam(end) => (Content::Beam([origin, end]), beam(end, shapes::TUBE_RADIUS)),
        };
        self.objects.push(object);
        self.add_shape(content, shader.unwrap_or(MaterialId::DEFAULT), extent);
    }

    fn add_model(&mut self, model: &harena_scene::Model, shader: Option<MaterialId>, object: Object) {
        match self.assets.model(model.id) {
            Ok(Model::Animated(animated)) => self.add_animated(animated, model, shader, object),
            Ok(&Model::Inline(index)) => {
                let Some(world) = &self.assets.world else { return };
                let Some(inline) = world.model(index) else { return };
                let extent = Extent::around([inline.bounds.min, inline.bounds.max]);
                if self.camera.sees(extent.transformed(&object.world_from_local)) {
                    self.objects.push(Object { light: self.light_at(model.lighting_origin), ..object });
                    self.add_surfaces(world, world.model_surfaces(inline));
                }
            }
            Err(_) => {}
        }
    }

    fn add_animated(
        &mut self,
        animated: &'a Animated,
        model: &harena_scene::Model,
        shader: Option<MaterialId>,
        object: Object,
    ) {
        let local = animated.extent(model.pose);
        let extent = local.transformed(&object.world_from_local);
        // The margin is for shells and for parts that turn to the camera.
        if !self.camera.sees(extent.grown(extent.half.max_element() / 2.0 + 8.0)) {
            return;
        }
        self.objects.push(Object { light: self.light_at(model.lighting_origin), ..object });
        let skin = model.skin.and_then(|id| self.assets.skin(id).ok());
        let fog = self.world.and_then(|world| world.fog_around(extent));
        for (index, (part, surface)) in animated.parts.iter().zip(animated.md3.surfaces()).enumerate() {
            let material = shader
                .or_else(|| Some(skin?.material(surface.name())))
                .unwrap_or_else(|| part.material(model.variant));
            let content = Content::Part(animated, index, model.pose);
            self.add(content, material, fog, extent.distance_squared(self.camera.origin));
        }
    }

    fn light_at(&self, point: Vec3) -> Illumination {
        let white = self.assets.materials.settings.white();
        let still = match self.world.and_then(|world| world.light_grid.as_ref()) {
            Some(grid) => grid.at(point),
            None => light_grid::without_grid(
                self.assets.world.as_ref().map_or(Vec3::ZERO, |world| world.sun),
                white,
            ),
        };
        light_grid::finished(still, point, &self.scene.lights, white)
    }
}
