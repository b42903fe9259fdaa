//! Draws the sky, infinitely far away, where its surfaces are.

use glam::{Affine3A, Quat, Vec3};

use super::Painter;
use crate::frame::{DrawUniforms, Source, Stored};
use crate::front::camera::{Camera, Depth};
use crate::front::collect::{Content, Item, Object};
use crate::front::shapes;
use crate::material::Sky;
use crate::space::Extent;
use crate::world::sky;

/// Half the width of the sun, as a share of its distance.
const SUN_RADIUS: f32 = 0.1;

impl Painter<'_> {
    /// `items` are all those with this sky. It fills the least rectangle around them, so that a map can
    /// show two skies at once.
    pub(super) fn draw_sky(&mut self, sky: &Sky, items: &[Item]) {
        let (material, camera) = (items[0].material, self.visible.camera);
        let Some(window) = self.window_around(items).filter(|_| self.visible.settings.sky) else { return };
        // Clouds cover each pixel once, unless deforms fold them over each other.
        let folds = if material.reach() == 0.0 { 1 } else { sky::CLOUDS.len() / 3 };
        if !self.builder.allowance.cover((1 + folds * (material.layer_count() + 1)) as f32) {
            return;
        }
        let scale = Vec3::splat(sky::SCALE);
        let world_from_local =
            Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, camera.origin);
        let object = Object { world_from_local, ..Object::default() };
        let fog = self.fog(&items[0]);
        let clip_from_local = window.clip_from_local(&world_from_local, Depth::Infinite, false);
        let still = DrawUniforms { clip_from_local, ..self.uniforms(&object, fog, false) };
        let (stored, moment) = (Stored::still(sky.mesh), self.moment(material, &object, items[0].delay));
        self.builder.aim(&window);
        let mut uniforms = still;
        for (index, face) in sky.faces.iter().enumerate() {
            let geometry = self.builder.stored(stored, &sky.shape, sky::face(index));
            self.builder.paint(face, &geometry, &mut uniforms, moment);
        }
        if !material.passes.is_empty() {
            let clouds = self.builder.stored(stored, &sky.shape, sky::CLOUDS);
            self.builder.paint(material, &clouds, &mut uniforms, moment);
            self.draw_fog(material, fog, &clouds, uniforms);
        }
        self.draw_sun(&object, still);
        self.builder.aim(camera);
    }

    fn window_around(&self, items: &[Item]) -> Option<Camera> {
        let visible = self.visible;
        let mut extents: Vec<Extent> = Vec::new();
        for item in items {
            let Content::Surfaces(_, run) = &item.content else { return Some(visible.camera.clone()) };
            let world_from_local = &visible.objects[item.object].world_from_local;
            let surfaces = visible.surfaces[run.clone()].iter();
            extents.extend(surfaces.map(|shown| shown.surface.extent.transformed(world_from_local)));
        }
        visible.camera.cropped(extents.into_iter())
    }

    fn draw_sun(&mut self, sky: &Object, mut uniforms: DrawUniforms) {
        let Some(world) = self.visible.world.filter(|_| self.visible.settings.sun) else { return };
        let Some(material) = world.sun_shader.map(|id| self.visible.material(id)) else { return };
        if self.builder.allowance.cover(2.0 * material.layer_count() as f32) {
            let (first, (left, up)) =
                (self.builder.frame.mesh.indices.len(), world.sun.any_orthonormal_pair());
            let mesh = &mut self.builder.frame.mesh;
            shapes::sprite(mesh, [world.sun, left, up], world.sun, SUN_RADIUS, 0.0, [255; 4]);
            let geometry = self.builder.geometry_since(Source::Frame, first);
            self.builder.paint(material, &geometry, &mut uniforms, self.moment(material, sky, 0.0));
        }
    }
}
