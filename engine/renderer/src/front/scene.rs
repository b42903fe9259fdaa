//! Turns the visible parts of a scene into draws.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use harena_scene::{Axes, Light, Scene};

use super::allowance::Lens;
use super::builder::Builder;
use super::camera::Camera;
use super::collect::{Content, Item, Object, Visible};
use super::{screen, shapes};
use crate::assets::Assets;
use crate::frame::{DrawUniforms, Geometry, Mesh, Paint, Pipeline, Source};
use crate::material::{Billboard, Material, Sky, additive};
use crate::space::Extent;
use crate::world::{Fog, Sight, Surface, World, sky};

pub fn draw(builder: &mut Builder, scene: &Scene, assets: &Assets, sight: &mut Sight) {
    let Some(camera) = Camera::new(&scene.view, builder.screen.size).filter(|_| !builder.is_full()) else {
        return;
    };
    builder.viewport = camera.viewport;
    if builder.frame.draws.iter().any(|draw| draw.pipeline.depth_write) {
        screen::clear_depth(builder);
    }
    let visible = Visible::collect(scene, assets, &camera, sight, &mut builder.allowance);
    let mut painter = Painter { builder, scene, camera: &camera, visible: &visible };
    let mut last_sky = None;
    for item in &visible.items {
        let material = &assets.materials[item.material];
        match &material.sky {
            _ if painter.builder.is_full() => break,
            Some(_) if last_sky.replace(item.material) == Some(item.material) => {}
            Some(sky) => painter.draw_sky(material, sky, item),
            None => painter.draw_item(material, item),
        }
    }
}

struct Painter<'a> {
    builder: &'a mut Builder,
    scene: &'a Scene,
    camera: &'a Camera,
    visible: &'a Visible<'a>,
}

impl<'a> Painter<'a> {
    /// A surface's own passes, then dynamic lights, then fog.
    fn draw_item(&mut self, material: &Material, item: &Item) {
        let object = &self.visible.objects[item.object];
        let fog = self.fog(item);
        let mut uniforms = self.uniforms(object, fog);
        match item.content {
            Content::Surfaces(world, _) => uniforms.page_size = world.page_size,
            Content::Part(_, _, pose) => uniforms.pose_fraction = pose.fraction,
            _ => {}
        }
        let geometry = match material.billboard().and_then(|kind| self.billboards(kind, item, object)) {
            Some(geometry) => geometry,
            None => self.geometry(item, object),
        };
        let fogs = usize::from(fog.is_some());
        let (passes, images) = (material.passes.len() + fogs, material.layer_count() + fogs);
        let lens = self.builder.lens(uniforms.clip_from_local, material.reach(), passes, images);
        if !self.pay_for(item, &geometry, &lens) {
            return;
        }
        self.builder.paint(material, &geometry, &mut uniforms, self.time(object), object.color);
        if let (Some(pipeline), Content::Surfaces(world, run), Source::Picked(_)) =
            (material.light_pass, &item.content, geometry.source)
        {
            let lens = self.builder.lens(uniforms.clip_from_local, material.reach(), 1, 1);
            for light in &self.scene.lights {
                let light = Light { origin: object.local_point(light.origin), ..*light };
                let pipeline = if light.additive { additive(pipeline) } else { pipeline };
                self.draw_light(pipeline, light, world, &self.visible.surfaces[run.clone()], &lens, uniforms);
            }
        }
        self.draw_fog(material, fog, &geometry, uniforms);
    }

    /// The whole sky is drawn behind everything, whichever of its surfaces are in view.
    fn draw_sky(&mut self, material: &Material, sky: &Sky, item: &Item) {
        // Clouds cover each pixel once, unless deforms fold them over each other.
        let folds = if material.reach() == 0.0 { 1 } else { sky::CLOUDS.len() / 3 };
        if !self.builder.allowance.cover((1 + folds * (material.layer_count() + 1)) as f32) {
            return;
        }
        let scale = Vec3::splat(sky::SCALE);
        let world_from_local =
            Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, self.camera.origin);
        let object = Object { world_from_local, ..Object::default() };
        let fog = self.fog(item);
        let mut uniforms = self.uniforms(&object, fog);
        let (source, time) = (Source::Posed(sky.mesh, [0, 0]), self.time(&object));
        for (index, face) in sky.faces.iter().enumerate() {
            self.builder.paint(
                face,
                &Geometry { source, indices: sky::face(index) },
                &mut uniforms,
                time,
                [0; 4],
            );
        }
        if !material.passes.is_empty() {
            let clouds = Geometry { source, indices: sky::CLOUDS };
            self.builder.paint(material, &clouds, &mut uniforms, time, [0; 4]);
            self.draw_fog(material, fog, &clouds, uniforms);
        }
    }

    /// `light` is in the space of the surfaces.
    fn draw_light(
        &mut self,
        pipeline: Pipeline,
        light: Light,
        world: &World,
        surfaces: &[&Surface],
        lens: &Lens,
        mut uniforms: DrawUniforms,
    ) {
        if self.builder.is_full() {
            return;
        }
        let reach = Extent { center: light.origin, half: Vec3::new(0.5, 0.5, 1.0) * light.radius };
        let lit = surfaces.iter().copied().filter(|surface| surface.extent.overlaps(reach));
        let geometry = self.pick(world, lit.clone());
        if !geometry.indices.is_empty() && self.pay_for_surfaces(world, lit, lens) {
            (uniforms.light_origin, uniforms.light_radius) = (light.origin, light.radius);
            uniforms.overlay = light.color.extend(1.0);
            self.builder.overlay(pipeline, &geometry, &uniforms);
        }
    }

    fn draw_fog(
        &mut self,
        material: &Material,
        fog: Option<&Fog>,
        geometry: &Geometry,
        uniforms: DrawUniforms,
    ) {
        if let Some((pipeline, fog)) = material.fog_pass.zip(fog) {
            self.builder.overlay(
                pipeline,
                geometry,
                &DrawUniforms { overlay: fog.color.extend(1.0), ..uniforms },
            );
        }
    }

    /// Whether the frame can afford to draw an item.
    fn pay_for(&mut self, item: &Item, geometry: &Geometry, lens: &Lens) -> bool {
        let Builder { frame, allowance, .. } = &mut *self.builder;
        match (&item.content, geometry.source) {
            (Content::Surfaces(world, run), Source::Picked(_)) => {
                self.pay_for_surfaces(world, self.visible.surfaces[run.clone()].iter().copied(), lens)
            }
            (&Content::Part(model, part, pose), Source::Posed(..)) => {
                let surface = &model.md3.surfaces()[part];
                let [from, to] = model.frames(pose).map(|frame| surface.vertices(frame));
                let corner =
                    |at: u32| from[at as usize].position().lerp(to[at as usize].position(), pose.fraction);
                // A pose that overshoots its frames leaves their extent.
                let extent = (0.0..=1.0).contains(&pose.fraction).then(|| model.extent(pose));
                allowance.draw(lens, extent, surface.triangles().iter().map(|corners| corners.map(corner)))
            }
            _ => {
                let indices = geometry.indices.start as usize..geometry.indices.end as usize;
                allowance.draw(lens, None, triangles(&frame.mesh, indices))
            }
        }
    }

    fn pay_for_surfaces<'s>(
        &mut self,
        world: &World,
        mut surfaces: impl Iterator<Item = &'s Surface>,
        lens: &Lens,
    ) -> bool {
        let allowance = &mut self.builder.allowance;
        surfaces.all(|it| allowance.draw(lens, Some(it.extent), triangles(&world.mesh, it.indices.clone())))
    }

    fn fog(&self, item: &Item) -> Option<&'a Fog> {
        self.visible.world?.fogs.get(item.fog?)
    }

    /// In seconds.
    fn time(&self, object: &Object) -> f64 {
        (f64::from(self.scene.view.time) - f64::from(object.shader_start)) / 1000.0
    }

    fn uniforms(&self, object: &Object, fog: Option<&Fog>) -> DrawUniforms {
        let Object { world_from_local, light, .. } = object;
        let mut uniforms = DrawUniforms {
            clip_from_local: self.camera.clip_from_local(world_from_local, object.as_weapon),
            eye: object.local_point(self.camera.origin),
            ambient: light.ambient,
            directed: light.directed,
            towards_light: world_from_local.matrix3.transpose() * light.direction,
            ..DrawUniforms::zeroed()
        };
        if let Some(fog) = fog {
            let local_plane = |plane: Vec4| Mat4::from(*world_from_local).transpose() * plane;
            let (eye, forward) = (self.camera.origin, self.camera.axes[0]);
            uniforms.fog_distance = local_plane(forward.extend(-forward.dot(eye)) / fog.opaque_depth);
            uniforms.fog_surface = local_plane(fog.surface);
            uniforms.eye_in_fog = fog.surface.dot(eye.extend(1.0));
        }
        uniforms
    }

    fn view_axes(&self, object: &Object) -> Axes {
        self.camera.axes.map(|axis| object.local_vector(axis).normalize_or_zero())
    }

    fn geometry(&mut self, item: &Item, object: &Object) -> Geometry {
        let mesh = &mut self.builder.frame.mesh;
        let first = mesh.indices.len();
        match item.content {
            Content::Surfaces(world, ref run) => {
                return self.pick(world, self.visible.surfaces[run.clone()].iter().copied());
            }
            Content::Part(model, part, pose) => {
                let source = Source::Posed(model.mesh, model.frames(pose).map(|frame| frame as u32));
                return Geometry { source, indices: model.parts[part].indices.clone() };
            }
            Content::Sprite { center, radius, rotation } => {
                shapes::sprite(mesh, self.camera.axes, center, radius, rotation, object.color);
            }
            Content::RailCore(ends) => shapes::rail_core(mesh, self.camera.origin, ends, object.color),
            Content::Lightning(ends) => shapes::lightning(mesh, self.camera.origin, ends, object.color),
            Content::RailRings(ends) => shapes::rail_rings(mesh, ends, object.color),
            Content::Beam(ends) => shapes::tube(mesh, ends, object.color),
            Content::Polygon(corners) => {
                let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position);
                let corners =
                    corners.iter().map(|corner| (corner.position, Paint::new(corner.texture, corner.color)));
                shapes::fan(mesh, (c - a).cross(b - a).normalize_or_zero(), corners);
            }
        }
        self.builder.geometry_since(Source::Frame, first)
    }

    /// Lists the triangles of some of the map's surfaces, so that one draw covers them.
    fn pick<'s>(&mut self, world: &World, surfaces: impl Iterator<Item = &'s Surface>) -> Geometry {
        let indices = &mut self.builder.frame.mesh.indices;
        let first = indices.len();
        surfaces.for_each(|surface| indices.extend_from_slice(&world.mesh.indices[surface.indices.clone()]));
        self.builder.geometry_since(Source::Picked(world.mesh_id), first)
    }

    /// Takes an item's vertices four at a time and turns each quad to the camera. `None` for the shapes
    /// that face it already.
    fn billboards(&mut self, kind: Billboard, item: &Item, object: &Object) -> Option<Geometry> {
        let view = self.view_axes(object);
        let mesh = &mut self.builder.frame.mesh;
        let first = mesh.indices.len();
        match item.content {
            Content::Surfaces(world, ref run) => {
                for Surface { vertices, indices, .. } in &self.visible.surfaces[run.clone()] {
                    let corner = |at: usize| (world.mesh.points[at].position, world.mesh.paints[at]);
                    turn_quads(
                        mesh,
                        kind,
                        view,
                        vertices.clone(),
                        corner,
                        &world.mesh.indices[indices.clone()],
                    );
                }
            }
            Content::Part(model, part, pose) => {
                let surface = &model.md3.surfaces()[part];
                let [from, to] = model.frames(pose).map(|frame| surface.vertices(frame));
                let corner = |at: usize| {
                    let position = from[at].position().lerp(to[at].position(), pose.fraction);
                    (position, Paint::new(surface.texture()[at], [255; 4]))
                };
                turn_quads(mesh, kind, view, 0..from.len(), corner, surface.triangles().as_flattened());
            }
            // Only the sprite's rotation is lost.
            Content::Sprite { center, radius, .. } if kind == Billboard::Square => {
                shapes::sprite(mesh, view, center, radius.abs(), 0.0, object.color);
            }
            _ => return None,
        }
        Some(self.builder.geometry_since(Source::Frame, first))
    }
}

fn triangles(mesh: &Mesh, indices: Range<usize>) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
    let corners = mesh.indices[indices].as_chunks().0.iter();
    corners.map(|corners| corners.map(|at| mesh.points[at as usize].position))
}

fn turn_quads(
    mesh: &mut Mesh,
    kind: Billboard,
    view: Axes,
    vertices: Range<usize>,
    corner: impl Fn(usize) -> (Vec3, Paint),
    indices: &[u32],
) {
    let mut windings = indices.as_chunks::<6>().0.iter();
    for first in (0..vertices.len() / 4).map(|quad| vertices.start + 4 * quad) {
        let winding =
            windings.next().map_or([0; 6], |winding| winding.map(|index| index.wrapping_sub(first as u32)));
        shapes::billboard(mesh, kind, view, [0, 1, 2, 3].map(|at| corner(first + at)), winding);
    }
}
