//! Volumes of fog.

use glam::{Vec3, Vec4};
use harena_formats::bsp::Bsp;

use crate::assets::{Effort, MaterialId, Materials, Outbox};
use crate::material::Usage;
use crate::space::Extent;

pub struct Fog {
    /// `None` for fog that fills the map.
    pub extent: Option<Extent>,
    /// Gives how far a point is inside the side that can be seen through; zero if there is none.
    pub surface: Vec4,
    pub color: Vec3,
    pub opaque_depth: f32,
}

impl Fog {
    /// How much of a point it hides, when that is `distance` ahead of the eye. `back/surface.wgsl` agrees.
    pub fn density(&self, eye: Vec3, point: Vec3, distance: f32) -> f32 {
        let [eye, point] = [eye, point].map(|place| self.surface.dot(place.extend(1.0)));
        let share = match point {
            ..0.0 => 0.0,
            _ if eye < 0.0 => point / (point - eye),
            _ => 1.0,
        };
        (share * distance / self.opaque_depth).clamp(0.0, 1.0).sqrt()
    }
}

pub fn volumes(file: &str, bsp: &Bsp, materials: &mut Materials, outbox: &mut Outbox) -> Vec<Fog> {
    let wanted: Vec<_> = bsp.fogs().iter().map(|fog| (&*fog.shader, Usage::Model)).collect();
    let ids = materials.load_for(file, &wanted, MaterialId::DEFAULT, Effort::ASSET, outbox);
    let volumes = bsp.fogs().iter().zip(ids).map(|(volume, id)| {
        let filling = materials[id].fog.unwrap_or_default();
        Fog {
            extent: volume.bounds.map(|bounds| Extent::around([bounds.min, bounds.max])),
            surface: volume.surface.map_or(Vec4::ZERO, |plane| (-plane.normal).extend(plane.distance)),
            color: filling.color * materials.settings.white(),
            opaque_depth: filling.opaque_depth.max(1.0),
        }
    });
    volumes.collect()
}
