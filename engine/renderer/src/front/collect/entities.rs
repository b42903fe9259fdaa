//! The items that entities add to a view.

use glam::{Affine3A, Vec3};
use harena_formats::shader::sort;
use harena_scene::{Entity, EntityFlags, Illumination, Shape};

use super::{Content, MAX_ITEMS, Object, Visible};
use crate::Shadows;
use crate::assets::{Animated, MaterialId, Model};
use crate::front::builder::Builder;
use crate::front::camera::Depth;
use crate::front::figure::{self, Figure};
use crate::front::{shadows, shapes};
use crate::space::Extent;
use crate::world::light_grid;

impl<'a> Visible<'a> {
    pub(super) fn add_entity(&mut self, entity: &Entity, builder: &mut Builder) {
        let Entity { origin, color, shader_start, texture_scroll, flags, .. } = *entity;
        let in_portal = self.camera.is_in_portal();
        if (in_portal && flags.contains(EntityFlags::FIRST_PERSON)) || !builder.allowance.inspect(1) {
            return;
        }
        let in_front = flags.intersects(EntityFlags::DEPTH_HACK | EntityFlags::CROSSHAIR);
        let depth = if in_front { Depth::Weapon } else { Depth::True };
        let object = Object { depth, color, shader_start, texture_scroll, ..Object::default() };
        let beam = |end, radius| Extent::around([origin, end]).grown(radius);
        let rail = self.settings.rail;
        let (content, extent) = match entity.shape {
            Shape::Model(model) => {
                let [x, y, z] = model.axes;
                let world_from_local = Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into());
                let ground = model.shadow_plane.unwrap_or(0.0);
                return self.add_model(entity, model, Object { world_from_local, ground, ..object }, builder);
            }
            _ if self.is_own_body(entity) => return,
            Shape::Mirror | Shape::Portal { .. } => return,
            Shape::Sprite { radius, rotation } => {
                (Content::Sprite { center: origin, radius, rotation }, Extent::cube(origin, radius * 1.5))
            }
            Shape::RailCore(end) => (Content::RailCore([origin, end]), beam(end, rail.core_width)),
            Shape::Lightning(end) => (Content::Lightning([origin, end]), beam(end, shapes::LIGHTNING_RADIUS)),
            Shape::RailRings(end) => (Content::RailRings([origin, end]), beam(end, rail.ring_width)),
            Shape::Beam(end) => (Content::Beam([origin, end]), beam(end, shapes::TUBE_RADIUS)),
        };
        let fallback =
            if matches!(content, Content::Beam(_)) { MaterialId::BEAM } else { MaterialId::DEFAULT };
        let material = self.shader_of(entity).unwrap_or(fallback);
        self.objects.push(object);
        if !self.add_shape(content, material, extent, !flags.contains(EntityFlags::CROSSHAIR)) {
            self.objects.pop();
        }
    }

    /// Whether only a portal would show it.
    fn is_own_body(&self, entity: &Entity) -> bool {
        entity.flags.contains(EntityFlags::THIRD_PERSON) && !self.camera.is_in_portal()
    }

    fn shader_of(&self, entity: &Entity) -> Option<MaterialId> {
        self.assets.shader(entity.shader?).ok()
    }

    fn add_model(
        &mut self,
        entity: &Entity,
        mut model: harena_scene::Model,
        object: Object,
        builder: &mut Builder,
    ) {
        match self.assets.model(model.id) {
            Ok(Model::Animated(animated)) => {
                if entity.flags.contains(EntityFlags::WRAP_FRAMES) {
                    model.pose = animated.wrapped(model.pose);
                }
                self.add_animated(entity, animated, &model, object, builder);
            }
            Ok(&Model::Inline(index)) if !self.is_own_body(entity) => {
                let Some(world) = &self.assets.world else { return };
                let Some(inline) = world.model(index) else { return };
                let extent = Extent::around([inline.bounds.min, inline.bounds.max]);
                if self.sees(extent.transformed(&object.world_from_local))
                    && builder.allowance.inspect(inline.surfaces.len())
                {
                    self.objects.push(Object { light: self.light_at(model.lighting_origin), ..object });
                    self.add_surfaces(world, world.model_surfaces(inline));
                }
            }
            _ => {}
        }
    }

    fn add_animated(
        &mut self,
        entity: &Entity,
        animated: &'a Animated,
        model: &harena_scene::Model,
        mut object: Object,
        builder: &mut Builder,
    ) {
        let extent = animated.extent(model.pose).transformed(&object.world_from_local);
        // The margin is for shells and for parts that turn to the camera.
        let shown =
            !self.is_own_body(entity) && self.sees(extent.grown(extent.half.max_element() / 2.0 + 8.0));
        let mut shadow = self.shadow_of(entity, model);
        if !shown && shadow == Shadows::None {
            return;
        }
        object.light = self.light_at(model.lighting_origin);
        let fog = self.world.and_then(|world| world.fog_around(extent));
        // A shadow would darken the fog in front of it.
        if fog.is_some() || !self.sees(shadows::extent(shadow, extent, &object)) {
            shadow = Shadows::None;
        }
        let level = figure::level(animated, model.pose, entity.origin, self.camera, self.settings);
        if (!shown && shadow == Shadows::None) || !builder.allowance.inspect(level.parts.len()) {
            return;
        }
        let Some(figure) = Figure::new(animated, level, model.pose, builder) else { return };
        let (object_index, figure_index) = (self.objects.len(), self.figures.len());
        self.objects.push(object);
        self.figures.push(figure);
        let (shader, skin) = (self.shader_of(entity), model.skin.and_then(|id| self.assets.skin(id).ok()));
        let distance_squared = extent.distance_squared(self.camera.origin);
        for part in &level.parts {
            let material = (shader.or_else(|| Some(skin?.material(&part.name))))
                .unwrap_or_else(|| part.material(model.variant));
            if shown {
                self.add(Content::Part(figure_index, part), material, fog, distance_squared);
            }
            match (shadow, self.world.and_then(|world| world.planar_shadow)) {
                _ if self.material(material).sort != sort::OPAQUE => {}
                (Shadows::Stencil, _) if self.casters.len() < MAX_ITEMS => {
                    self.casters.push((object_index, figure_index, part));
                }
                (Shadows::Planar, Some(flat)) => {
                    self.add(Content::Part(figure_index, part), flat, None, distance_squared);
                }
                _ => {}
            }
        }
    }

    /// A stencil shadow of the player's own body would be cast from around the eye, by nothing in view.
    fn shadow_of(&self, entity: &Entity, model: &harena_scene::Model) -> Shadows {
        let unfit = EntityFlags::NO_SHADOW | EntityFlags::DEPTH_HACK | EntityFlags::CROSSHAIR;
        let casts = match self.settings.shadows {
            Shadows::None => false,
            Shadows::Stencil => !entity.flags.intersects(unfit) && !self.is_own_body(entity),
            Shadows::Planar => model.shadow_plane.is_some(),
        };
        if casts && self.world.is_some() { self.settings.shadows } else { Shadows::None }
    }

    fn light_at(&self, point: Vec3) -> Illumination {
        let white = self.settings.white();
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
