//! What each of two eyes sees.

use harena_scene::{EntityFlags, Scene};

use crate::Stereo;

/// The view weapon is so near that both eyes could not take it in, so it follows each this far.
const WEAPON_SHARE: f32 = 15.0 / 16.0;

/// `scene` for the left eye and for the right. One without the map is part of the HUD, and stays flat.
pub fn split(scene: &Scene, stereo: Stereo) -> [Scene; 2] {
    [stereo.offset, -stereo.offset].map(|offset| {
        let mut scene = scene.clone();
        if scene.view.hidden_areas.is_some() {
            let eye = &mut scene.view.eye;
            let [forward, left, _] = eye.axes;
            eye.origin += left * offset;
            // A shear rather than a turn, so that both eyes see every point at the same height.
            eye.axes[1] += forward * offset / stereo.convergence;
            for entity in scene.entities.iter_mut().filter(|it| it.flags.contains(EntityFlags::DEPTH_HACK)) {
                entity.origin += left * offset * WEAPON_SHARE;
            }
        }
        scene
    })
}
