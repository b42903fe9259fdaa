//! Registering models, skins, shaders and sounds, and questions about them.

use glam::Vec3;
use harena_scene::{ModelId, Orientation, Pose, ShaderUse};
use harena_vm::host::{AssetError, AudioHost, Checked, MediaHost, SoundSource};

use super::Presenter;
use crate::trap::Trap;

/// The kinds of thing that have handles.
#[derive(Clone, Copy)]
pub(crate) enum Asset {
    Model,
    Skin,
    Shader,
    Sound,
}

/// A handle is one more than the host's id, so that 0 means none. These are the lowest and highest id of each
/// kind that the module has been given; the host leaves no gaps between them.
#[derive(Default)]
pub(super) struct Handles([Option<(u32, u32)>; 4]);

impl<W: Presenter> Trap<'_, W> {
    /// The host's id for a handle, if the module can have been given it.
    pub fn asset(&mut self, kind: Asset, handle: i32) -> Option<u32> {
        let (lowest, highest) = self.world.media().handles.0[kind as usize]?;
        handle.cast_unsigned().checked_sub(1).filter(|id| (lowest..=highest).contains(id))
    }

    pub fn register_model(&mut self) -> Checked<i32> {
        let id = self.host.register_model(self.common, &self.string(0)?);
        Ok(self.hand_out(Asset::Model, id.ok().map(|id| id.0)))
    }

    pub fn register_skin(&mut self) -> Checked<i32> {
        let id = self.host.register_skin(self.common, &self.string(0)?);
        Ok(self.hand_out(Asset::Skin, id.ok().map(|id| id.0)))
    }

    pub fn register_shader(&mut self, usage: ShaderUse) -> Checked<i32> {
        let id = self.host.register_shader(self.common, &self.string(0)?, usage);
        Ok(self.hand_out(Asset::Shader, id.ok().map(|id| id.0)))
    }

    pub fn register_sound(&mut self) -> Checked<i32> {
        let id = self.host.register_sound(self.common, &self.string(0)?);
        Ok(self.hand_out(Asset::Sound, id.ok()))
    }

    /// The old name, the new one, and as text the time in seconds at which the new one's animation starts.
    pub fn remap_shader(&mut self) -> Checked {
        let (old, new, seconds) =
            (self.string(0)?, self.string(1)?, self.string(2)?.trim().parse().unwrap_or(0.0));
        if self.host.remap_shader(self.common, &old, &new, seconds) == Err(AssetError::Missing) {
            self.common.warn(format_args!("{new}: not found, so it cannot stand in for {old}"));
        }
        Ok(())
    }

    /// A model, and where its two corners go.
    pub fn model_bounds(&mut self) -> Checked {
        let model = self.asset(Asset::Model, self.word(0));
        let (min, max) = model.map(|id| self.host.model_bounds(ModelId(id))).transpose()?.unwrap_or_default();
        self.memory.write(self.word(1), &min)?;
        self.memory.write(self.word(2), &max)
    }

    /// Where the tag goes, a model, two frames, a fraction and a name. A missing tag is the model's origin.
    pub fn model_tag(&mut self) -> Checked<bool> {
        let [from, to] = [2, 3].map(|argument| self.word(argument).max(0).unsigned_abs());
        let (pose, name) = (Pose { from, to, fraction: self.float(4) }, self.string(5)?);
        let model = self.asset(Asset::Model, self.word(1));
        let tag = model.map(|id| self.host.tag(ModelId(id), pose, &name)).transpose()?.flatten();
        let Orientation { origin, axes: [forward, left, up] } =
            tag.unwrap_or(Orientation { origin: Vec3::ZERO, axes: Vec3::AXES });
        self.memory.write(self.word(0), &[origin, forward, left, up])?;
        Ok(tag.is_some())
    }

    /// A sound and a channel.
    pub fn start_local_sound(&mut self) -> Checked {
        self.play(self.word(0), SoundSource::Listener, self.word(1))
    }

    pub fn play(&mut self, handle: i32, source: SoundSource, channel: i32) -> Checked {
        let Some(sound) = self.asset(Asset::Sound, handle) else { return Ok(()) };
        self.host.play_sound(sound, source, channel.try_into().unwrap_or(0))
    }

    pub(super) fn hand_out(&mut self, kind: Asset, id: Option<u32>) -> i32 {
        let Some(id) = id else { return 0 };
        let (lowest, highest) = self.world.media().handles.0[kind as usize].get_or_insert((id, id));
        (*lowest, *highest) = (id.min(*lowest), id.max(*highest));
        id.cast_signed() + 1
    }
}
