//! Draws a scene: first what its mirrors and portals show, and then the view that they are in.

use std::sync::Arc;

use glam::Vec3;
use harena_scene::Scene;

use super::builder::Builder;
use super::camera::Camera;
use super::collect::Visible;
use super::flares::Glare;
use super::painter::Painter;
use super::{portals, screen};
use crate::assets::Assets;
use crate::frame::Pipeline;
use crate::world::{Sight, Sights};

/// What one frame's scenes leave for the next.
#[derive(Default)]
pub struct Memory {
    sights: Sights,
    pub glare: Glare,
    /// Where the eye was when `r_lockpvs` was set, and which areas were hidden.
    locked: Option<(Vec3, [u8; 32])>,
}

pub fn draw(builder: &mut Builder, scene: &Scene, assets: &Assets, memory: &mut Memory) {
    let Some(mut camera) = Camera::new(&scene.view, builder.screen.size).filter(|_| !builder.is_full())
    else {
        return;
    };
    let settings = &assets.materials.settings;
    if let Some((world, hidden_areas)) = assets.world.as_ref().zip(scene.view.hidden_areas) {
        let now = (camera.origin, hidden_areas);
        memory.locked = settings.debug.lock_visibility.then(|| memory.locked.unwrap_or(now));
        camera.lookout = memory.locked.unwrap_or(now).0;
        builder.counts.cluster = world.cluster_at(camera.origin);
    }
    builder.counts.lights += scene.lights.len();
    let sight = sight(builder, scene, assets, &camera, memory);
    let visible = Visible::collect(scene, assets, &camera, sight.as_deref(), builder);
    builder.aim(&camera);
    if scene.view.hyperspace && visible.world.is_some() {
        screen::fill(builder, Pipeline::OPENING, 0.0, f32::from(scene.view.time as u8) / 255.0);
    }
    for opening in portals::find(&visible, &mut builder.allowance) {
        // The view itself matters more.
        if builder.allowance.is_half_spent() || builder.is_full() {
            break;
        }
        draw_opening(builder, &visible, &opening, memory);
    }
    builder.aim(&camera);
    if builder.has_depth {
        screen::fill(builder, Pipeline::DEPTH, 0.0, 0.0);
    }
    Painter::new(builder, &visible).draw(&mut memory.glare);
    if visible.world.is_some() {
        builder.frame.world_end = builder.frame.draws.len();
    }
}

/// Depth confines the view to the portal's own pixels, so no pipeline needs to know that it is in one.
fn draw_opening(builder: &mut Builder, around: &Visible, opening: &portals::Opening, memory: &mut Memory) {
    let Some(window) = around.camera.cropped([opening.extent].into_iter()) else { return };
    builder.aim(&window);
    builder.allowance.cover(1.0);
    screen::fill(builder, Pipeline::DEPTH, 1.0, 0.0);
    let mut painter = Painter::new(builder, around);
    opening.items.iter().for_each(|item| painter.cut_opening(item, &window));

    let camera = window.through(&opening.transform, opening.threshold, opening.lookout);
    let sight = sight(builder, around.scene, around.assets, &camera, memory);
    let visible = Visible::collect(around.scene, around.assets, &camera, sight.as_deref(), builder);
    builder.aim(&camera);
    Painter::new(builder, &visible).draw(&mut memory.glare);
}

/// What may be visible of the map, if the scene shows it.
fn sight(
    builder: &mut Builder,
    scene: &Scene,
    assets: &Assets,
    camera: &Camera,
    memory: &mut Memory,
) -> Option<Arc<Sight>> {
    let (world, hidden_areas) = assets.world.as_ref().zip(scene.view.hidden_areas)?;
    let hidden_areas = memory.locked.map_or(hidden_areas, |(_, locked)| locked);
    let cluster = world.cluster_at(camera.lookout).filter(|_| !assets.materials.settings.debug.no_visibility);
    Some(memory.sights.find(world, cluster, hidden_areas, |work| builder.allowance.survey(work)))
}
