//! The glare of the map's lights, which lies over the whole picture and fades as a light is hidden.
//!
//! Reading the depth back would make the front end wait for the device, so a ray is cast instead.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use harena_formats::bsp::SurfaceKind;

use super::allowance::Allowance;
use super::collect::{Content, Item, Visible};
use crate::space::Extent;

/// The most in one view.
const MAX_FLARES: usize = 256;
/// What is less than this in front of a light does not hide it, so that it may lie in its lamp.
const SLACK: f32 = 24.0;
/// Full strengths a second.
const FADE: f32 = 7.0;
/// The larger, the further a flare keeps its brightness.
const CARRY: f32 = 150.0;

/// How strong each flare was, and when.
#[derive(Default)]
pub struct Glare {
    /// By the surface's number, and whether it is seen through a portal.
    last_frame: HashMap<(usize, bool), (f32, i32)>,
    this_frame: HashMap<(usize, bool), (f32, i32)>,
}

/// A flare to draw.
pub struct Flare {
    /// In the viewport, from -1 to 1.
    pub place: Vec2,
    /// Half its width, in pixels.
    pub radius: f32,
    pub color: Vec3,
}

impl Glare {
    /// Forgets the flares that have left the screen.
    pub fn end_frame(&mut self) {
        std::mem::swap(&mut self.last_frame, &mut self.this_frame);
        self.this_frame.clear();
    }

    /// The flares of a view.
    pub fn flares(&mut self, visible: &Visible, allowance: &mut Allowance) -> Vec<Flare> {
        let mut flares = Vec::new();
        let (Visible { camera, scene, settings, .. }, Some(world)) = (visible, visible.world) else {
            return flares;
        };
        let mut tested = 0;
        for &number in visible.flares {
            let surface = &world.bsp().surfaces()[number];
            let SurfaceKind::Flare { origin, color, normal } = surface.kind else { continue };
            let (place, distance) = camera.project(origin);
            let to_eye = (camera.origin - origin).normalize_or_zero();
            let facing = if normal == Vec3::ZERO { 1.0 } else { normal.dot(to_eye) };
            if !(distance > 1.0 && place.abs().max_element() < 1.0 && facing > 0.0 && camera.admits(origin)) {
                continue;
            }
            tested += 1;
            if tested > MAX_FLARES || allowance.is_half_spent() {
                break;
            }
            let end = camera.origin.lerp(origin, (1.0 - SLACK / distance).max(0.0));
            let hidden = visible.items.iter().any(|item| blocks(visible, item, end, allowance));
            let strength = self.fade((number, camera.is_in_portal()), hidden, scene.view.time);

            // Its size hardly changes with distance, so its brightness does.
            let radius = scene.view.viewport.size.x * (settings.flare_size / 640.0 + 8.0 / distance);
            let classic_radius = (settings.flare_size + 640.0 * 8.0 / distance) * CARRY.sqrt();
            let brightness = (classic_radius / (distance + classic_radius)).powi(2);
            let fog = surface.fog.and_then(|fog| world.fogs.get(fog));
            let clarity = fog.map_or(1.0, |fog| 1.0 - fog.density(camera.origin, origin, distance));
            if strength > 0.0 {
                flares.push(Flare { place, radius, color: color * facing * strength * brightness * clarity });
            }
        }
        flares
    }

    fn fade(&mut self, key: (usize, bool), hidden: bool, now: i32) -> f32 {
        let (before, then) = self.last_frame.get(&key).copied().unwrap_or((0.0, now));
        let step = now.abs_diff(then) as f32 / 1000.0 * FADE;
        let strength = (if hidden { before - step } else { before + step }).clamp(0.0, 1.0);
        self.this_frame.insert(key, (strength, now));
        strength
    }
}

/// Whether an item lies between the eye and `end`. What there is no allowance to test counts as doing so.
fn blocks(visible: &Visible, item: &Item, end: Vec3, allowance: &mut Allowance) -> bool {
    if !allowance.inspect(1) {
        return true;
    } else if !item.material.is_solid() {
        return false;
    }
    let object = &visible.objects[item.object];
    let (start, end) = (object.local_point(visible.camera.origin), object.local_point(end));
    let hits = |corners| {
        crossing(start, end, corners)
            .is_some_and(|point| visible.camera.admits(object.world_from_local.transform_point3(point)))
    };
    let is_near = |extent: Extent| extent.meets_line(start, end);
    match item.content {
        Content::Surfaces(world, ref run) => {
            let mut near = visible.surfaces[run.clone()].iter().filter(|shown| is_near(shown.surface.extent));
            !allowance.inspect(run.len())
                || near.any(|shown| {
                    !allowance.inspect(shown.indices.len() / 3)
                        || world.mesh.triangles(shown.indices).any(hits)
                })
        }
        Content::Part(figure, part) => {
            let figure = &visible.figures[figure];
            figure.extent.is_none_or(is_near)
                && (!allowance.inspect(part.indices.len() / 3) || figure.triangles(part).any(hits))
        }
        _ => false,
    }
}

/// Where the line from `start` to `end` passes through a triangle.
fn crossing(start: Vec3, end: Vec3, corners: [Vec3; 3]) -> Option<Vec3> {
    let ([a, b, c], along) = (corners.map(|corner| corner - start), end - start);
    let sides = Vec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(along)));
    let fraction = a.dot(b.cross(c)) / sides.element_sum();
    let is_within = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    (is_within && (0.0..=1.0).contains(&fraction)).then(|| start + along * fraction)
}
