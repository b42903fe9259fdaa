//! The `audio` interface, for cgame and ui.

use harena_formats::text::narrow;
use harena_scene::Drawable;
use wasmtime::Result;

use super::bindings::{assets, audio as wit, graphics};
use super::geometry::finite;
use super::graphics::orientation;
use crate::host::{self, Checked, Emitter, MediaHost, SoundSource, Soundscape, Violation};
use crate::sandbox::{Context, Engine};

impl<H: MediaHost + ?Sized, L> wit::Host for Context<H, L> {
    fn register_sound(&mut self, name: String) -> Result<Result<u32, assets::AssetError>> {
        self.syscall("register-sound", |Engine { host, common, .. }| {
            Ok(host.register_sound(common, &narrow(name)).map_err(Into::into))
        })
    }

    fn play(&mut self, sound: u32, source: wit::Source, channel: u8) -> Result<()> {
        self.syscall("play", |Engine { host, .. }| {
            let source = match source {
                wit::Source::Listener => SoundSource::Listener,
                wit::Source::Entity(entity) => SoundSource::Entity(host::entity(entity)?),
                wit::Source::Point(place) => SoundSource::Point(emitter(place)?),
            };
            host.play_sound(sound, source, channel)
        })
    }

    fn update(
        &mut self,
        listener: u16,
        ears: graphics::Orientation,
        emitters: Vec<wit::Emitter>,
        loops: Vec<wit::Looped>,
    ) -> Result<()> {
        self.syscall("update", |Engine { host, .. }| {
            host.update_sound(&Soundscape {
                listener: host::entity(listener)?,
                ears: Some(orientation(ears))
                    .filter(Drawable::is_drawable)
                    .ok_or_else(|| Violation("the ears are not finite".to_owned()))?,
                emitters: emitters.into_iter().map(emitter).collect::<Checked<_>>()?,
                loops: loops.iter().map(|it| Ok((it.sound, emitter(it.emitter)?))).collect::<Checked<_>>()?,
            })
        })
    }
}

fn emitter(emitter: wit::Emitter) -> Checked<Emitter> {
    Ok((host::entity(emitter.entity)?, finite(emitter.origin)?))
}
