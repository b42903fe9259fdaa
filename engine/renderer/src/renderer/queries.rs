//! What a module may ask of the map as it is drawn.

use glam::Vec3;
use harena_scene::Illumination;

use crate::{Counts, Renderer};

impl Renderer {
    /// What went into the last frame.
    pub fn frame_counts(&self) -> Counts {
        self.assets.wait();
        self.front.counts()
    }

    /// The light that falls on a model at `point`, if there is a map with a light grid.
    pub fn light_at(&self, point: Vec3) -> Option<Illumination> {
        Some(self.assets.world.as_ref()?.light_grid.as_ref()?.at(point))
    }
}
