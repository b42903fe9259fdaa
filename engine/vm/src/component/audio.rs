//! The `audio` interface, for cgame and ui.

use harena_formats::text::narrow;
use harena_scene::Drawable;
use wasmtime::Result;

use super::bindings::{assets, audio as wit};
use super::geometry::finite;
use super::graphics::orientation;
use crate::host::{self, AudioHost, Checked, Emitter, Loop, SoundSource, Soundscape, StopSounds, Violation};
use crate::sandbox::{Context, Engine};

impl<H: AudioHost + ?Sized, L> wit::Host for Context<H, L> {
    fn register_sound(&mut self, name: String) -> Result<Result<u32, assets::AssetError>> {
        self.syscall("register-sound", |Engine { host, common, .. }| {
            Ok(host.register_sound(common, &narrow(name)).map_err(Into::into))
        })
    }

    fn duration(&mut self, sound: u32) -> Result<u32> {
        self.syscall("duration", |Engine { host, .. }| {
            Ok(host.sound_duration(sound)?.as_millis().try_into().unwrap_or(u32::MAX))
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

    fn stop(&mut self, which: wit::Playing) -> Result<()> {
        self.syscall("stop", |Engine { host, .. }| {
            host.stop_sounds(match which {
                wit::Playing::All => StopSounds::All,
                wit::Playing::Entity(entity) => StopSounds::Entity(host::entity(entity)?),
                wit::Playing::Channel((entity, channel)) => {
                    StopSounds::Channel(host::entity(entity)?, channel)
                }
            });
            Ok(())
        })
    }

    fn update(
        &mut self,
        listener: wit::Listener,
        emitters: Vec<wit::Emitter>,
        loops: Vec<wit::Looped>,
    ) -> Result<()> {
        self.syscall("update", |Engine { host, .. }| {
            host.update_sound(&Soundscape {
                listener: host::entity(listener.entity)?,
                ears: Some(orientation(listener.ears))
                    .filter(Drawable::is_drawable)
                    .ok_or_else(|| Violation("the ears are not finite".to_owned()))?,
                underwater: listener.underwater,
                emitters: emitters.into_iter().map(emitter).collect::<Checked<_>>()?,
                loops: loops.into_iter().map(looped).collect::<Checked<_>>()?,
            })
        })
    }

    fn play_music(
        &mut self,
        intro: String,
        repeat: Option<String>,
    ) -> Result<Result<(), assets::AssetError>> {
        self.syscall("play-music", |Engine { host, common, .. }| {
            Ok(host
                .play_music(common, &narrow(intro), &narrow(repeat.unwrap_or_default()))
                .map_err(Into::into))
        })
    }

    fn stop_music(&mut self) -> Result<()> {
        self.syscall("stop-music", |Engine { host, .. }| {
            host.stop_music();
            Ok(())
        })
    }
}

fn looped(looped: wit::Looped) -> Checked<Loop> {
    let (entity, origin) = emitter(looped.emitter)?;
    Ok(Loop {
        sound: looped.sound,
        entity,
        origin,
        velocity: finite(looped.velocity)?,
        ambient: looped.ambient,
    })
}

fn emitter(emitter: wit::Emitter) -> Checked<Emitter> {
    Ok((host::entity(emitter.entity)?, finite(emitter.origin)?))
}
