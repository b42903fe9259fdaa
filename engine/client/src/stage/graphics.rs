//! The syscalls that load and draw.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use harena_common::Common;
use harena_formats::font::Font;
use harena_scene::{ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, SkinId};
use harena_vm::host::{AssetError, Checked, MediaHost};

use super::{Stage, missing, unusable, violation};

/// A module that shows its progress as it loads gets a picture at most this often, in milliseconds.
const PROGRESS_INTERVAL: u32 = 100;

impl Stage {
    fn registered<T>(
        &mut self,
        common: &mut Common,
        outcome: Result<T, harena_renderer::AssetError>,
    ) -> Result<T, AssetError> {
        self.report_warnings(common);
        outcome.map_err(|error| match error {
            harena_renderer::AssetError::Missing(name) => missing(common, &name),
            // No module can say this for us, as it does not know what the script names.
            harena_renderer::AssetError::Incomplete(_) => {
                common.warn(error);
                AssetError::Missing
            }
            error => unusable(common, error),
        })
    }
}

impl MediaHost for Stage {
    fn screen_size(&self) -> Vec2 {
        self.renderer.size().as_vec2()
    }

    fn register_model(&mut self, common: &mut Common, name: &str) -> Result<ModelId, AssetError> {
        let outcome = self.renderer.register_model(name);
        self.registered(common, outcome)
    }

    fn register_skin(&mut self, common: &mut Common, name: &str) -> Result<SkinId, AssetError> {
        let outcome = self.renderer.register_skin(name);
        self.registered(common, outcome)
    }

    fn register_shader(
        &mut self,
        common: &mut Common,
        name: &str,
        usage: ShaderUse,
    ) -> Result<ShaderId, AssetError> {
        let outcome = self.renderer.register_shader(name, usage);
        self.registered(common, outcome)
    }

    fn register_font(
        &mut self,
        common: &mut Common,
        name: &str,
        size: u32,
    ) -> Result<Arc<Font<ShaderId>>, AssetError> {
        let outcome = self.renderer.register_font(name, size);
        self.registered(common, outcome)
    }

    fn remap_shader(
        &mut self,
        common: &mut Common,
        old: &str,
        new: &str,
        seconds: f32,
    ) -> Result<(), AssetError> {
        let outcome = self.renderer.remap_shader(old, new, seconds);
        self.registered(common, outcome)
    }

    fn model_bounds(&self, model: ModelId) -> Checked<(Vec3, Vec3)> {
        self.renderer.model_bounds(model).map_err(violation)
    }

    fn tag(&self, model: ModelId, pose: Pose, name: &str) -> Checked<Option<Orientation>> {
        let pose =
            if pose.fraction.is_finite() { pose } else { Pose { from: pose.to, fraction: 0.0, ..pose } };
        self.renderer.tag(model, pose, name).map_err(violation)
    }

    fn draw_scene(&mut self, scene: &Scene) -> Checked {
        self.has_shown_map |= scene.view.hidden_areas.is_some();
        self.renderer.draw_scene(scene).map_err(violation)
    }

    fn draw_quads(&mut self, quads: &[Quad]) -> Checked {
        self.renderer.draw_quads(quads).map_err(violation)
    }

    fn show_progress(&mut self, common: &mut Common) -> Checked {
        // These pictures have no prompt on them.
        let is_due = common.request().is_none()
            && self.progress_shown_at.is_none_or(|at| common.since(at) >= PROGRESS_INTERVAL);
        self.end_frame(common, is_due);
        if is_due {
            self.progress_shown_at = Some(common.now());
        }
        Ok(())
    }
}
