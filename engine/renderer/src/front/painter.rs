//! Turns the visible parts of a scene into draws.

mod sky;

use bytemuck::Zeroable;
use glam::{Mat4, U8Vec4, Vec2, Vec3, Vec4};
use harena_formats::shader::{Deform, sort};
use harena_scene::Light;

use super::allowance::Lens;
use super::builder::Builder;
use super::camera::{Camera, Depth};
use super::collect::{Content, Item, Object, Shown, Visible};
use super::flares::{Flare, Glare};
use super::{geometry, screen, shadows, shapes};
use crate::frame::{DrawUniforms, Geometry, Paint, Pipeline, Source};
use crate::material::animate::{self, Moment};
use crate::material::{Material, additive};
use crate::space::Extent;
use crate::world::{Fog, World};

/// In front of all that a view shows, and behind what surrounds a portal.
const FLARE_DEPTH: f32 = 0.9999;

pub struct Painter<'a> {
    builder: &'a mut Builder,
    visible: &'a Visible<'a>,
}

impl<'a> Painter<'a> {
    pub fn new(builder: &'a mut Builder, visible: &'a Visible<'a>) -> Self {
        Self { builder, visible }
    }

    /// Shadows fall on what is solid, and on marks, but not on smoke and flames.
    pub fn draw(&mut self, glare: &mut Glare) {
        let items = &self.visible.items;
        let (solid, airy) = items.split_at(items.partition_point(|item| item.material.sort <= sort::BANNER));
        self.draw_items(solid);
        self.draw_shadows();
        self.draw_items(airy);
        self.draw_flares(glare);
        if self.visible.settings.debug.triangles {
            items.iter().filter(|item| item.material.sky.is_none()).for_each(|item| self.outline(item));
        }
    }

    /// Makes the pixels of a portal black and infinitely deep. `window` is a part of the view.
    pub fn cut_opening(&mut self, item: &Item, window: &Camera) {
        let world_from_local = &self.visible.objects[item.object].world_from_local;
        let clip_from_local = window.clip_from_local(world_from_local, Depth::Infinite, false);
        if let Some((geometry, uniforms)) = self.bare(item, clip_from_local) {
            self.builder.overlay(
                Pipeline::OPENING,
                &geometry,
                &DrawUniforms { overlay: Vec4::W, ..uniforms },
            );
        }
    }

    fn draw_items(&mut self, items: &[Item]) {
        let objects = &self.visible.objects;
        let go_together = |a: &Item, b: &Item| {
            std::ptr::eq(a.material, b.material) && (a.material.sky.is_some() || share_a_draw(a, b, objects))
        };
        for run in items.chunk_by(go_together) {
            match &run[0].material.sky {
                _ if self.builder.is_full() => break,
                Some(sky) => self.draw_sky(sky, run),
                None => self.draw_run(run),
            }
        }
    }

    /// A surface's own passes, then dynamic lights, then fog. Several items must [share a draw](share_a_draw).
    fn draw_run(&mut self, items: &[Item]) {
        let item = &items[0];
        let (material, object, fog) = (item.material, &self.visible.objects[item.object], self.fog(item));
        let mut uniforms = self.item_uniforms(item);
        let fogs = usize::from(fog.is_some());
        let (passes, images) = (material.passes.len() + fogs, material.layer_count() + fogs);
        let lens = self.builder.lens(uniforms.clip_from_local, material.reach(), passes, images);
        let Some(geometry) = self.afford(items, &lens) else { return };
        let moment = self.moment(material, object, item.delay);
        match self.visible.settings.debug.lightmaps.then(|| material.lightmap_alone()).flatten() {
            Some((pipeline, bindings)) => {
                animate::apply_deforms(&material.deforms, moment.time, &mut uniforms);
                self.builder.draw(pipeline, bindings, &geometry, &uniforms);
            }
            None => self.builder.paint(material, &geometry, &mut uniforms, moment),
        }
        if let (Some(pipeline), Content::Surfaces(world, run), Source::Picked(_)) =
            (material.light_pass, &item.content, geometry.source)
        {
            for light in &self.visible.scene.lights {
                let light = Light { origin: object.local_point(light.origin), ..*light };
                let pipeline = if light.additive { additive(pipeline) } else { pipeline };
                let surfaces = &self.visible.surfaces[run.clone()];
                self.draw_light(pipeline, light, world, surfaces, material.reach(), uniforms);
            }
        }
        self.draw_fog(material, fog, &geometry, uniforms);
    }

    /// The triangles of as many of `items` as the frame can pay for.
    fn afford(&mut self, items: &[Item], lens: &Lens) -> Option<Geometry> {
        let mut paid: Option<Geometry> = None;
        for item in items {
            let geometry = geometry::of(self.builder, self.visible, item);
            if !geometry::pay_for(self.builder, self.visible, item, &geometry, lens) {
                break;
            }
            let end = geometry.indices.end;
            paid.get_or_insert(geometry).indices.end = end;
            if self.builder.is_full() {
                break;
            }
        }
        paid
    }

    /// `light` is in the space of the surfaces.
    fn draw_light(
        &mut self,
        pipeline: Pipeline,
        light: Light,
        world: &World,
        surfaces: &[Shown],
        slack: f32,
        mut uniforms: DrawUniforms,
    ) {
        let reach = Extent { center: light.origin, half: Vec3::new(0.5, 0.5, 1.0) * light.radius };
        let lit = surfaces.iter().filter(|shown| shown.surface.extent.overlaps(reach));
        if self.builder.is_full() || lit.clone().next().is_none() {
            return;
        }
        let lens = self.builder.lens(uniforms.clip_from_local, slack, 1, 1);
        if geometry::pay_for_surfaces(&mut self.builder.allowance, world, lit.clone(), &lens) {
            let geometry = geometry::pick(self.builder, world, lit);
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
            let uniforms = DrawUniforms { overlay: fog.color.extend(1.0), ..uniforms };
            self.builder.overlay(pipeline, geometry, &uniforms);
        }
    }

    /// Counts in the stencil the volumes that each pixel lies in, and then darkens those that lie in any.
    fn draw_shadows(&mut self) {
        let Visible { casters, objects, figures, .. } = self.visible;
        if casters.is_empty() {
            return;
        }
        let uniforms = self.uniforms(&objects[0], None, false);
        let lens = self.builder.lens(uniforms.clip_from_local, 0.0, 1, 1);
        for &(object, figure, part) in casters {
            if self.builder.allowance.is_half_spent()
                || self.builder.is_full()
                || !self.builder.allowance.inspect(part.vertices.len() + part.indices.len())
            {
                break;
            }
            let first = self.builder.frame.mesh.indices.len();
            shadows::add_volume(&mut self.builder.frame.mesh, &objects[object], &figures[figure], part);
            let geometry = self.builder.geometry_since(Source::Frame, first);
            if self.builder.pay_for(&geometry, None, &lens) {
                self.builder.overlay(Pipeline::VOLUME, &geometry, &uniforms);
            }
        }
        // This also empties the stencil, so it is drawn whatever is left.
        self.builder.allowance.cover(1.0);
        screen::fill(self.builder, Pipeline::SHADE, 0.0, shadows::SHADE);
    }

    fn draw_flares(&mut self, glare: &mut Glare) {
        let shader = self.visible.world.and_then(|world| world.flare);
        let Some(shader) = shader.filter(|_| self.visible.settings.flares) else { return };
        let (material, size) = (self.visible.material(shader), self.builder.viewport.size.as_vec2());
        let (first, flip) = (self.builder.frame.mesh.indices.len(), Vec2::new(1.0, -1.0));
        for Flare { place, radius, color } in glare.flares(self.visible, &mut self.builder.allowance) {
            let [red, green, blue] = (color * 255.0).to_array().map(|channel| channel as u8);
            let mut corners = shapes::SQUARE.map(|corner| {
                let offset = (2.0 * corner - 1.0) * flip * 2.0 * radius / size;
                ((place + offset).extend(FLARE_DEPTH), Paint::new(corner, [red, green, blue, 255]))
            });
            if self.visible.camera.mirrored {
                corners.reverse();
            }
            shapes::fan(&mut self.builder.frame.mesh, Vec3::Z, corners);
        }
        let geometry = self.builder.geometry_since(Source::Frame, first);
        if self.builder.allowance.cover((geometry.indices.len() / 6 * material.layer_count()) as f32) {
            let mut uniforms = DrawUniforms { clip_from_local: Mat4::IDENTITY, ..DrawUniforms::zeroed() };
            let moment = self.moment(material, &self.visible.objects[0], 0.0);
            self.builder.paint(material, &geometry, &mut uniforms, moment);
        }
    }

    /// Draws the edges of an item's triangles over everything.
    fn outline(&mut self, item: &Item) {
        let Some((geometry, uniforms)) = self.bare(item, self.item_uniforms(item).clip_from_local) else {
            return;
        };
        let stored = match item.content {
            Content::Part(figure, _) => &self.visible.figures[figure].level.data.indices[..],
            _ => &[],
        };
        let lines = self.builder.edges(&geometry, stored);
        self.builder.overlay(Pipeline::OUTLINE, &lines, &DrawUniforms { overlay: Vec4::ONE, ..uniforms });
    }

    /// An item's shape, deformed and paid for, for one pass that reads no images.
    fn bare(&mut self, item: &Item, clip_from_local: Mat4) -> Option<(Geometry, DrawUniforms)> {
        if self.builder.is_full() {
            return None;
        }
        let mut uniforms = DrawUniforms { clip_from_local, ..self.item_uniforms(item) };
        let moment = self.moment(item.material, &self.visible.objects[item.object], item.delay);
        animate::apply_deforms(&item.material.deforms, moment.time, &mut uniforms);
        let geometry = geometry::of(self.builder, self.visible, item);
        let lens = self.builder.lens(clip_from_local, item.material.reach(), 1, 1);
        geometry::pay_for(self.builder, self.visible, item, &geometry, &lens).then_some((geometry, uniforms))
    }

    fn fog(&self, item: &Item) -> Option<&'a Fog> {
        self.visible.world?.fogs.get(item.fog?)
    }

    fn moment(&self, material: &Material, object: &Object, delay: f32) -> Moment {
        let since_start = (f64::from(self.visible.scene.view.time) - f64::from(object.shader_start)) / 1000.0;
        Moment {
            entity_color: U8Vec4::from(object.color).as_vec4() / 255.0,
            entity_scroll: object.texture_scroll,
            ..Moment::new(material, since_start - f64::from(delay), self.visible.settings.white())
        }
    }

    fn item_uniforms(&self, item: &Item) -> DrawUniforms {
        let (object, nudged) = (&self.visible.objects[item.object], item.material.polygon_offset);
        let mut uniforms = self.uniforms(object, self.fog(item), nudged);
        if item.material.deforms.iter().any(|deform| matches!(deform, Deform::ProjectionShadow)) {
            let flattened = shadows::flattening(object) * object.world_from_local;
            uniforms.clip_from_local = self.visible.camera.clip_from_local(&flattened, object.depth, nudged);
        }
        match item.content {
            Content::Surfaces(world, _) => uniforms.page_size = world.page_size,
            Content::Part(figure, _) => uniforms.pose_fraction = self.visible.figures[figure].fraction,
            _ => {}
        }
        uniforms
    }

    fn uniforms(&self, object: &Object, fog: Option<&Fog>, nudged: bool) -> DrawUniforms {
        let (Object { world_from_local, light, .. }, camera) = (object, self.visible.camera);
        let mut uniforms = DrawUniforms {
            clip_from_local: camera.clip_from_local(world_from_local, object.depth, nudged),
            eye: object.local_point(camera.origin),
            ambient: light.ambient,
            directed: light.directed,
            towards_light: world_from_local.matrix3.transpose() * light.direction,
            ..DrawUniforms::zeroed()
        };
        if let Some(fog) = fog {
            let local_plane = |plane: Vec4| Mat4::from(*world_from_local).transpose() * plane;
            let (eye, forward) = (camera.origin, camera.axes[0]);
            uniforms.fog_distance = local_plane(forward.extend(-forward.dot(eye)) / fog.opaque_depth);
            uniforms.fog_surface = local_plane(fog.surface);
            uniforms.eye_in_fog = fog.surface.dot(eye.extend(1.0));
        }
        uniforms
    }
}

/// Whether two items of one material have the same uniforms, and look the same drawn together as in turn. Marks and
/// smoke come in hundreds.
fn share_a_draw(a: &Item, b: &Item, objects: &[Object]) -> bool {
    let is_loose = |item: &Item| matches!(item.content, Content::Polygon(_) | Content::Sprite { .. });
    let material = a.material;
    let is_one_pass = material.passes.len() == 1 && (a.fog.is_none() || material.fog_pass.is_none());
    let look_alike = || match material.is_still() {
        true => objects[a.object].depth == objects[b.object].depth,
        false => a.object == b.object && a.delay == b.delay,
    };
    is_loose(a) && is_loose(b) && a.fog == b.fog && is_one_pass && look_alike()
}
