//! A model that an artist has put in the world, or in the viewer's hands, to look it over.

use glam::Vec3;
use harena_sdk::console::Args;
use harena_sdk::graphics::{Entity, EntityFlags, Form, Model, Orientation, Pose};
use harena_sdk::{log, text};

use super::placed;
use crate::{Stage, weapons};

/// The model on show.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Specimen {
    model: Model,
    /// Where it stands; `None` in the viewer's hands.
    place: Option<Orientation>,
    frame: u32,
    /// How far it is towards the next frame.
    blend: f32,
    variant: u32,
}

impl Specimen {
    pub fn is_held(&self) -> bool {
        self.place.is_none()
    }
}

/// Shows the model that a command names, or none if it names none.
pub(crate) fn exhibit(stage: &mut Stage, args: &Args, held: bool) {
    let camera = &stage.state.camera;
    let ahead = camera.eye.origin + camera.eye.axes[0] * 100.0;
    let place = (!held).then(|| placed(ahead, Vec3::Y * (camera.angles.y + 180.0), 1.0));
    let blend = text::float(args.get(2)).clamp(0.0, 1.0);
    let model = stage.media.optional_model(args.get(1));
    if model.is_none() && args.count() > 1 {
        log!("{}: no such model", args.get(1));
    }
    stage.effects.specimen = model.map(|model| Specimen { model, place, frame: 0, blend, variant: 0 });
}

/// Steps through its frames and its skins.
pub(crate) fn step(stage: &mut Stage, frames: i32, skins: i32) {
    let Some(specimen) = &mut stage.effects.specimen else { return log!("use testmodel or testgun first") };
    specimen.frame = specimen.frame.saturating_add_signed(frames);
    specimen.variant = specimen.variant.saturating_add_signed(skins);
    log!("frame {}, skin {}", specimen.frame, specimen.variant);
}

pub(super) fn draw(stage: &mut Stage) {
    let Some(Specimen { model, place, frame, blend, variant }) = stage.effects.specimen else { return };
    let eye = stage.state.camera.eye;
    let (place, flags) = match place {
        Some(place) => (place, EntityFlags::empty()),
        None => (Orientation { origin: eye.origin + weapons::gun_shift(stage), ..eye }, weapons::IN_VIEW),
    };
    let pose = Pose { from: frame, to: frame.saturating_add(1), fraction: blend };
    let form = Form::Model { model, axes: place.axes, pose, skin: None, lighting_origin: place.origin };
    stage.scene.add(&Entity { flags, variant, ..Entity::new(form, place.origin) });
}
