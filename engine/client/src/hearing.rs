//! The player's say in what is heard: volumes, muting, and the commands for sound, cinematics and video.

use harena_common::Common;
use harena_console::{Command, Rights};
use harena_sound::{MAX_VOICES, News};
use harena_vm::host::{AssetError, AudioHost, SoundSource};

use crate::client::Shared;
use crate::commands::{Run, is_players, would_loop};
use crate::{Client, cinema, filming};

pub(crate) const COMMANDS: &[(&str, &str, Run)] = &[
    ("play", "Play sound files", play),
    ("music", "Play music: music <file> [file to repeat after it]", play_music),
    ("stopmusic", "End the music", |client, _, _| client.stage.stop_music()),
    ("s_stop", "Stop all sounds and music", |client, _, _| client.stage.sound.stop_all()),
    ("s_list", "List the sounds that are loaded", list),
    ("s_info", "Show the audio device and what is playing", describe),
    ("snd_restart", "Open the audio device again, and load sounds, cgame and ui again", restart),
    (
        "cinematic",
        "Play a RoQ movie; add 1 to hold its last picture, or 2 to repeat it",
        cinema::screen::play,
    ),
    ("video", "Write the demo that is playing to an AVI file: video [name]", filming::start),
    ("stopvideo", "End the video", filming::stop),
];

/// What bears on sound from outside a module's calls.
#[derive(Default)]
pub(crate) struct Hearing {
    pub is_unfocused: bool,
    pub is_minimized: bool,
    /// `s_underwater`, as of the last frame.
    pub water_muffles: bool,
}

impl Client {
    /// Says whether the window has the keyboard and whether it is minimized, for the cvars that mute it.
    pub fn set_attention(&mut self, is_focused: bool, is_minimized: bool) {
        let hearing = &mut self.stage.hearing;
        (hearing.is_unfocused, hearing.is_minimized) = (!is_focused, is_minimized);
    }

    /// Applies the cvars, keeps the device and the streams going, and says what has become of them.
    pub(crate) fn tend_sound(&mut self, common: &mut Common) {
        let (stage, ids, cvars) = (&mut *self.stage, &self.settings, &common.cvars);
        stage.hearing.water_muffles = cvars[ids.underwater].bool();
        stage.sound.choose_output(cvars[ids.sound_device].text());
        let settings = harena_sound::Settings {
            volume: cvars[ids.volume].float(),
            music_volume: cvars[ids.music_volume].float(),
            doppler: cvars[ids.doppler].bool(),
            muted: stage.hearing.is_unfocused && cvars[ids.mute_unfocused].bool()
                || stage.hearing.is_minimized && cvars[ids.mute_minimized].bool(),
            use_device: cvars[ids.use_sound].bool(),
        };
        for news in stage.sound.tend(settings, stage.last_frame) {
            match news {
                News::Opened(device) => common.println(format_args!("Sound: {device}")),
                News::Lost(error) => common.println(format_args!("Playing without sound for now: {error}")),
                News::Damaged(error) => common.warn(error),
            }
        }
    }
}

fn play(client: &mut Client, common: &mut Shared, Command { args, rights }: &Command) {
    if args.len() < 2 {
        return common.println("usage: play <file> [more files]");
    } else if args.len() > 2 && *rights != Rights::Operator {
        // The time that a module's commands take is checked only between them.
        return common.warn(format_args!("play takes one file from {rights}"));
    }
    for name in &args.words()[1..] {
        match client.stage.register_sound(common, name) {
            Ok(sound) => {
                client.stage.play_sound(sound, SoundSource::Listener, 0).expect("it was just registered")
            }
            Err(AssetError::Missing) => common.println(format_args!("play: {name} is not found")),
            Err(AssetError::Unusable(_)) => common.println(format_args!("play: {name} cannot be played")),
        }
    }
}

fn play_music(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    match args.len() {
        // What is wrong with a file has been printed.
        2 | 3 => _ = client.stage.play_music(common, args.get(1), args.get(2)),
        _ => common.println("usage: music <file> [file to repeat after it]"),
    }
}

/// Making a list takes time that no module would be charged for.
fn list(client: &mut Client, common: &mut Shared, command: &Command) {
    if !is_players(common, command) {
        return;
    }
    common.println(" seconds     Hz  sides     KiB  name");
    for (name, sample) in client.stage.sound.samples() {
        let (seconds, rate, size) =
            (sample.duration().as_secs_f32(), sample.rate(), sample.bytes().div_ceil(1024));
        let sides = if sample.is_stereo() { "stereo" } else { "mono" };
        common.println(format_args!("{seconds:8.2} {rate:6}  {sides:6} {size:6}  {name}"));
    }
    common.println(totals(client));
}

fn describe(client: &mut Client, common: &mut Shared, command: &Command) {
    let sound = &mut client.stage.sound;
    common.println(format_args!("Output: {}", sound.describe()));
    if command.rights == Rights::Operator {
        sound.outputs().iter().for_each(|name| common.println(format_args!("Device: {name}")));
    }
    common.println(format_args!("Voices: {} of {MAX_VOICES}", sound.voices()));
    common.println(format_args!("Music: {}", sound.music().unwrap_or("none")));
    common.println(format_args!("Loaded: {}", totals(client)));
}

fn totals(client: &Client) -> String {
    let (count, bytes) = client.stage.sound.held();
    format!("{count} sounds in {} KiB", bytes.div_ceil(1024))
}

fn restart(client: &mut Client, common: &mut Shared, command: &Command) {
    if would_loop(client, command) {
        return;
    }
    client.stage.sound.reopen();
    client.restart_media(common);
}
