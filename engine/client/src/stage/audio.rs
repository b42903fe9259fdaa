//! The syscalls for sound and music.

use std::time::Duration;

use harena_common::Common;
use harena_formats::text;
use harena_sound::{
    Frame, Listener, Loop, MAX_MUSIC_BYTES, MAX_NAME_LENGTH, MAX_SAMPLE_BYTES, Music, Sample, SoundId, Source,
};
use harena_vm::host::{self, AssetError, AudioHost, Checked, SoundSource, Soundscape, StopSounds};

use super::refusals::Refusals;
use super::{Stage, missing, unusable, violation};

impl AudioHost for Stage {
    fn register_sound(&mut self, common: &mut Common, name: &str) -> Result<u32, AssetError> {
        if let Some(known) = self.sound.find(name) {
            return Ok(known.0);
        }
        let file = find(common, name)?;
        let register = |bytes| self.sound.register(name, Sample::decode(&file, bytes)?);
        self.refused.sounds.load(common, &file, MAX_SAMPLE_BYTES, register).map(|id| id.0)
    }

    fn sound_duration(&self, sound: u32) -> Checked<Duration> {
        self.sound.sample(SoundId(sound)).map(Sample::duration).map_err(violation)
    }

    fn play_sound(&mut self, sound: u32, source: SoundSource, channel: u8) -> Checked {
        let source = match source {
            SoundSource::Listener => Source::Listener,
            SoundSource::Entity(entity) => Source::Entity(entity),
            SoundSource::Point((entity, origin)) => Source::Point { entity, origin },
        };
        self.sound.play(SoundId(sound), source, channel).map_err(violation)
    }

    fn stop_sounds(&mut self, which: StopSounds) {
        self.sound.stop_effects(|entity, channel| match which {
            StopSounds::All => true,
            StopSounds::Entity(whose) => entity == whose,
            StopSounds::Channel(whose, number) => (entity, channel) == (whose, number),
        });
    }

    fn update_sound(&mut self, soundscape: &Soundscape) -> Checked {
        let Soundscape { listener, ears, underwater, emitters, loops } = soundscape;
        let convert = |&host::Loop { sound, entity, origin, velocity, ambient }| Loop {
            sound: SoundId(sound),
            entity,
            origin,
            velocity,
            ambient,
        };
        let frame = Frame {
            listener: Listener { entity: *listener, origin: ears.origin, axes: ears.axes },
            muffled: *underwater && self.hearing.water_muffles,
            positions: emitters,
            loops: &loops.iter().map(convert).collect::<Vec<_>>(),
        };
        self.sound.update(&frame).map_err(violation)
    }

    fn play_music(&mut self, common: &mut Common, intro: &str, repeat: &str) -> Result<(), AssetError> {
        self.stop_music();
        if intro.is_empty() {
            return Ok(());
        }
        let first = open_music(common, &mut self.refused.music, intro)?;
        if repeat.is_empty() || repeat.eq_ignore_ascii_case(intro) {
            self.sound.play_music(None, Some(first));
            return Ok(());
        }
        // An intro is heard even if what should follow it cannot be.
        let repeat = open_music(common, &mut self.refused.music, repeat);
        let outcome = repeat.as_ref().map(drop).map_err(Clone::clone);
        self.sound.play_music(Some(first), repeat.ok());
        outcome
    }

    fn stop_music(&mut self) {
        self.sound.play_music(None, None);
    }
}

fn open_music(common: &mut Common, refusals: &mut Refusals, name: &str) -> Result<Music, AssetError> {
    let found = find(common, name);
    if matches!(found, Err(AssetError::Missing)) {
        // Many of OpenArena's own maps name music that it does not ship, so this is no warning.
        common.println(format_args!("{name}: the music is not found"));
    }
    let file = found?;
    refusals.load(common, &file, MAX_MUSIC_BYTES, |bytes| Music::open(&file, bytes))
}

/// The file that `name` stands for. Its extension is only a first choice.
fn find(common: &mut Common, name: &str) -> Result<String, AssetError> {
    if text::len(name) > MAX_NAME_LENGTH {
        return Err(unusable(common, format_args!("a sound's name is longer than {MAX_NAME_LENGTH} bytes")));
    }
    let stem =
        name.rsplit_once('.').filter(|(_, end)| !end.contains(['/', '\\'])).map_or(name, |(stem, _)| stem);
    let names = [name.to_owned(), format!("{stem}.wav"), format!("{stem}.ogg")];
    names.into_iter().find(|file| common.vfs.exists(file)).ok_or_else(|| missing(common, name))
}
