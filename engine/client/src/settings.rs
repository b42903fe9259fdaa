//! The client's cvars.

mod controls;
mod look;
mod screen;

use harena_console::{CvarFlags as Flags, CvarSpec, Cvars};
use harena_protocol::ENGINE_KEY;

pub use self::screen::{Desktop, Video};
pub(crate) use self::screen::{Latched, MODES, TEXTURE_MODES};

const SAVED: Flags = Flags::ARCHIVE;
const VIDEO: Flags = Flags::ARCHIVE.union(Flags::LATCH);
const GUARDED: Flags = Flags::ARCHIVE.union(Flags::PROTECTED);
const IDENTITY: Flags = Flags::USERINFO.union(Flags::ROM).union(Flags::PROTECTED);
const PLAYER: Flags = Flags::ARCHIVE.union(Flags::USERINFO);

/// What the game is told of the player. The engine only passes these on.
const USERINFO: [CvarSpec; 16] = [
    CvarSpec::new("name", "Player", PLAYER, "The player's name"),
    CvarSpec::new("model", "sarge/default", PLAYER, "The player's model and skin"),
    CvarSpec::new("headmodel", "sarge/default", PLAYER, "The model and skin of the player's head"),
    CvarSpec::new("color1", "4", PLAYER, "The colour of the rail's core, from 1 to 7"),
    CvarSpec::new("color2", "5", PLAYER, "The colour of the rail's spiral, from 1 to 7"),
    CvarSpec::new("handicap", "100", PLAYER, "The player's health and damage, in percent"),
    CvarSpec::new("sex", "male", PLAYER, "The pronoun in obituaries"),
    CvarSpec::new("team_model", "sarge/default", PLAYER, "The player's model in team games"),
    CvarSpec::new("team_headmodel", "sarge/default", PLAYER, "The player's head in team games"),
    CvarSpec::new("teamtask", "0", Flags::USERINFO, "The player's job in the team"),
    CvarSpec::new("password", "", Flags::USERINFO, "The password that the game asks for"),
    CvarSpec::new("rate", "25000", PLAYER, "The bytes a second that the player asks of a server"),
    CvarSpec::new("snaps", "20", PLAYER, "The snapshots a second that the player asks of a server"),
    CvarSpec::new("cg_predictItems", "1", PLAYER, "Whether cgame picks up items before the server says so"),
    CvarSpec::new("cl_guid", "", IDENTITY, "What this server's mod knows the player by"),
    CvarSpec::new(
        ENGINE_KEY,
        env!("CARGO_PKG_VERSION"),
        IDENTITY,
        "Tells a server that WebAssembly runs here",
    ),
];

/// What legacy modules expect the engine to have declared. The engine reads none of them.
const FOR_MODS: [CvarSpec; 5] = [
    CvarSpec::new("cl_running", "1", Flags::ROM, "Tells mods that this process has a client"),
    CvarSpec::new("com_errorMessage", "", Flags::ROM, "Why the last match ended, for a mod's menu"),
    CvarSpec::new("com_blood", "1", SAVED, "Whether mods show blood and gibs"),
    CvarSpec::new("cg_autoswitch", "1", SAVED, "Whether mods switch to a weapon that is picked up"),
    CvarSpec::new("cg_viewsize", "100", SAVED, "How much of the screen a mod's view takes, in percent"),
];

/// Defines a struct of cvar ids, with a `declare` that declares them all.
macro_rules! settings {
    ($table:ident {
        $($field:ident: $name:literal, $default:literal, $flags:expr, $help:literal $(, $min:literal..=$max:literal)?;)*
    } $($part:ident: $kind:ty;)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $table {
            $(pub $field: harena_console::CvarId,)*
            $(pub $part: $kind,)*
        }

        impl $table {
            pub fn declare(cvars: &mut harena_console::Cvars) -> Self {
                Self {
                    $($field: cvars.declare(
                        &harena_console::CvarSpec::new($name, $default, $flags, $help)$(.range($min, $max))?
                    ),)*
                    $($part: <$kind>::declare(cvars),)*
                }
            }
        }
    };
}
pub(crate) use settings;

/// Declares the cvars that the engine only passes on.
pub(crate) fn declare_unread(cvars: &mut Cvars) {
    USERINFO.iter().chain(&FOR_MODS).for_each(|spec| _ = cvars.declare(spec));
}

settings! { Settings {
    active_action: "activeAction", "", Flags::TEMP, "Commands that run once, at the next match's first snapshot";
    paused: "cl_paused", "0", Flags::ROM, "Whether a menu asks for a pause";
    server_paused: "sv_paused", "0", Flags::ROM, "Whether the match is paused";
    max_fps: "com_maxfps", "125", SAVED, "The most frames a second; 0 for no limit", 0.0..=1000.0;
    unfocused_fps: "com_maxfpsUnfocused", "0", SAVED, "The most frames a second while another window has the keyboard; 0 for com_maxfps", 0.0..=1000.0;
    minimized_fps: "com_maxfpsMinimized", "0", SAVED, "The same while the window is minimized", 0.0..=1000.0;
    notify_time: "con_notifytime", "3", SAVED, "Seconds that new console lines stay on the screen";
    volume: "s_volume", "0.8", SAVED, "The volume of all sound", 0.0..=1.0;
    music_volume: "s_musicvolume", "0.25", SAVED, "The volume of music, as a part of s_volume", 0.0..=1.0;
    doppler: "s_doppler", "1", SAVED, "Whether the pitch of a missile changes as it passes";
    underwater: "s_underwater", "0", SAVED, "Whether effects lose their treble while the player is in a liquid";
    mute_unfocused: "s_muteWhenUnfocused", "0", SAVED, "Whether sound is off while another window has the keyboard";
    mute_minimized: "s_muteWhenMinimized", "0", SAVED, "Whether sound is off while the window is minimized";
    use_sound: "s_initsound", "1", Flags::empty(), "Whether the audio device is used";
    sound_device: "s_device", "", SAVED, "The audio device, as s_info lists it; empty for the system's choice";
    intro_played: "com_introplayed", "0", SAVED, "Whether the intro has been shown";
    film_rate: "cl_aviFrameRate", "25", SAVED, "Frames a second in a file that `video` writes", 1.0..=1000.0;
    film_jpeg: "cl_aviMotionJpeg", "1", SAVED, "Whether `video` writes JPEG frames, not uncompressed ones";

    timeout: "cl_timeout", "200", Flags::PROTECTED, "Seconds of silence after which a server is given up", 1.0..=86400.0;
    max_packets: "cl_maxpackets", "125", SAVED, "The most packets a second to a server", 15.0..=125.0;
    lan_packets: "cl_lanForcePackets", "1", SAVED, "Whether a server on the LAN gets a packet with every frame";
    packet_repeats: "cl_packetdup", "1", SAVED, "How many earlier packets' input each repeats, against loss", 0.0..=5.0;
    time_nudge: "cl_timeNudge", "0", Flags::TEMP, "Milliseconds to show the match later, or if negative sooner", -30.0..=30.0;
    guid_per_server: "cl_guidServerUniq", "1", GUARDED, "Whether each server gets a cl_guid of its own";
    allow_download: "cl_allowDownload", "1", GUARDED, "1 to download what a server needs; add 2 for no HTTP, 4 for no UDP";
    download_limit: "cl_downloadLimit", "1024", GUARDED, "The largest pak to download, in MiB", 1.0..=1e6;
    download_folder_limit: "cl_downloadFolderLimit", "8192", GUARDED, "The most that all downloads may take, in MiB", 1.0..=1e6;
    rcon_address: "rconAddress", "", Flags::PROTECTED, "The server for rcon, while none is joined";

    timedemo: "timedemo", "0", Flags::empty(), "Whether demos play as fast as they can, and report the frame rate";
    freeze_demo: "cl_freezeDemo", "0", Flags::TEMP, "Whether a demo stands still";
    next_demo: "nextdemo", "", Flags::empty(), "Commands that run once, when a demo ends";

    sensitivity: "sensitivity", "5", SAVED, "A factor on mouse movement", 0.0..=1000.0;
    mouse_yaw: "m_yaw", "0.022", SAVED, "Degrees of turn for each count of the mouse", -10.0..=10.0;
    mouse_pitch: "m_pitch", "0.022", SAVED, "Degrees of pitch for each count; negative inverts", -10.0..=10.0;
    mouse_side: "m_side", "0.25", SAVED, "Sideways speed for each count, with +strafe", -10.0..=10.0;
    mouse_forward: "m_forward", "0.25", SAVED, "Forward speed for each count, with +strafe", -10.0..=10.0;
    free_look: "cl_freelook", "1", SAVED, "Whether the mouse pitches the view without +mlook";
    always_run: "cl_run", "1", SAVED, "Whether the player runs unless +speed is held";
    yaw_speed: "cl_yawspeed", "140", SAVED, "Degrees a second for +left and +right", -1e5..=1e5;
    pitch_speed: "cl_pitchspeed", "140", SAVED, "Degrees a second for +lookup and +lookdown", -1e5..=1e5;
    angle_speed: "cl_anglespeedkey", "1.5", Flags::empty(), "A factor on those two while +speed is held", -100.0..=100.0;
}
    controls: controls::Controls;
    look: look::Look;
    screen: screen::ScreenCvars;
}
