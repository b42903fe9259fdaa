//! The operator's settings.

use harena_sdk::console::local_time;
use harena_sdk::{Cvar, CvarFlags, CvarValue, get_cvar, set_cvar, text, warn};
use harena_shared::{DmFlags, movement};

const PLAIN: CvarFlags = CvarFlags::empty();
const SAVED: CvarFlags = CvarFlags::ARCHIVE;
const PUBLIC: CvarFlags = CvarFlags::SERVER_INFO.union(SAVED);
const LATCHED: CvarFlags = CvarFlags::SERVER_INFO.union(CvarFlags::LATCH);
const SHOWN: CvarFlags = CvarFlags::SERVER_INFO.union(CvarFlags::READ_ONLY);
const PREDICTED: CvarFlags = CvarFlags::SYSTEM_INFO.union(SAVED);

/// OpenArena's settings for ways to play that this game lacks.
const LACKING: [&str; 6] =
    ["g_instantgib", "g_rockets", "g_vampire", "g_regen", "g_doWarmup", "g_delagHitscan"];

/// Declares each cvar once: its field, name, default, flags and help.
macro_rules! cvars {
    ($($field:ident: $kind:ty = $name:literal, $default:literal, $flags:expr, $help:literal;)*) => {
        /// The cvars that the stock game reads.
        pub struct Cvars {
            $(#[doc = concat!("`", $name, "`: ", $help)] pub $field: Cvar<$kind>,)*
        }

        impl Cvars {
            pub(crate) fn register() -> Self {
                register_for_clients();
                Self { $($field: Cvar::new($name, $default, $flags, $help),)* }
            }
        }
    };
}

cvars! {
    game_type: i32 = "g_gametype", "0", LATCHED, "The game type; 0 is free for all.";
    frag_limit: i32 = "fraglimit", "20", PUBLIC, "The score that wins a match; 0 for none.";
    time_limit: i32 = "timelimit", "0", PUBLIC, "The minutes that a match lasts; 0 for no limit.";
    dm_flags: i32 = "dmflags", "0", PUBLIC, "8 spares falls, 32 silences steps, 1024 spares self.";
    auto_next_map: bool = "g_autonextmap", "0", SAVED, "With no nextmap, go on to the next installed map.";
    motd: String = "g_motd", "", PLAIN, "A message shown while a map loads.";
    motd_file: String = "g_motdfile", "motd.cfg", PLAIN, "A file whose text greets each player.";
    password: String = "g_password", "", PLAIN, "What remote players must set password to.";
    needs_password: bool = "g_needpass", "0", SHOWN, "Whether g_password is set.";
    max_players: i32 = "g_maxGameClients", "0", PUBLIC, "How many may play while the rest watch; 0 for all.";
    inactivity: i32 = "g_inactivity", "0", PLAIN, "The seconds until an idle player is dropped; 0 for never.";
    smooth_clients: bool = "g_smoothClients", "1", PLAIN, "Players whose input is late are shown running on.";
    synchronous: bool = "g_synchronousClients", "0", CvarFlags::SYSTEM_INFO, "Move players once a frame.";
    log: String = "g_log", "games.log", SAVED, "The file that records matches; empty for none.";
    log_sync: bool = "g_logsync", "0", SAVED, "Write each line of the log at once.";
    speed: i32 = "g_speed", "320", PLAIN, "Running speed, in units a second.";
    gravity: i32 = "g_gravity", "800", PLAIN, "What pulls players down. Each map sets it.";
    knockback: i32 = "g_knockback", "1000", PLAIN, "How hard damage pushes.";
    quad_factor: f32 = "g_quadfactor", "3", PLAIN, "What the quad multiplies damage by.";
    weapon_respawn: i32 = "g_weaponrespawn", "5", PLAIN, "The seconds until a weapon returns.";
    force_respawn: i32 = "g_forcerespawn", "20", PLAIN, "The seconds one may stay dead; 0 for ever.";
    spawn_protection: i32 = "g_spawnprotect", "500", SAVED, "The milliseconds that shots spare a newcomer.";
    award_pushing: bool = "g_awardpushing", "1", SAVED, "Pushing somebody to their death counts as a frag.";
    blood: bool = "com_blood", "1", PLAIN, "Bodies can burst.";
    fixed_moves: bool = "pmove_fixed", "0", PREDICTED, "Move all players in steps of pmove_msec.";
    move_step: i32 = "pmove_msec", "11", PREDICTED, "The step of pmove_fixed, from 8 to 33 milliseconds.";
    float_moves: bool = "pmove_float", "1", PREDICTED, "Keep velocity unrounded at any frame rate.";
    min_players: i32 = "bot_minplayers", "0", CvarFlags::SERVER_INFO, "Keep this many players, with bots.";
    bot_skill: f32 = "g_spSkill", "2", SAVED, "The skill, from 1 to 5, of bots that the game adds itself.";
    bot_no_chat: bool = "bot_nochat", "0", PLAIN, "Bots keep quiet.";
    bot_fast_chat: bool = "bot_fastchat", "0", PLAIN, "Bots chat at every chance.";
    bot_rocket_jump: bool = "bot_rocketjump", "1", PLAIN, "Bots may take routes that need a rocket jump.";
    bot_challenge: bool = "bot_challenge", "0", PLAIN, "Bots of skill 4 and 5 aim better still.";
    bot_think_time: i32 = "bot_thinktime", "100", CvarFlags::CHEAT, "Milliseconds between a bot's decisions.";
    bot_pause: bool = "bot_pause", "0", CvarFlags::CHEAT, "Bots stand still.";
}

impl Cvars {
    /// `dmflags`.
    pub fn flags(&self) -> DmFlags {
        DmFlags::from_bits_retain(self.dm_flags.get())
    }

    /// The settings that clients predict movement with.
    pub fn movement(&self) -> movement::Settings {
        movement::Settings {
            fixed_step: self.fixed_moves.get().then(|| self.move_step.get()),
            float_velocity: self.float_moves.get(),
            dm_flags: self.flags(),
        }
    }
}

/// The cvars that only clients, server browsers and log parsers read.
///
/// OpenArena's clients take a key that is missing for a rule that is off. So the settings that this game
/// lacks are not published, whatever the operator's config makes of them.
fn register_for_clients() {
    for (name, default, flags, help) in [
        ("gamename", "baseoa", SHOWN, "The game that this server runs."),
        ("videoflags", "7", PUBLIC, "The graphics settings that OpenArena's clients may not exploit."),
        ("capturelimit", "8", PUBLIC, "The captures that win a match with flags; 0 for none."),
        ("g_timestamp", "", CvarFlags::SERVER_INFO, "When the match began, by the server's clock."),
    ] {
        Cvar::<String>::new(name, default, flags, help);
    }
}

/// Notes when the match began.
pub(crate) fn stamp_time() {
    let now = local_time();
    let date = format!("{:04}-{:02}-{:02}", now.year, now.month, now.day);
    set("g_timestamp", &format!("{date} {:02}:{:02}:{:02}", now.hour, now.minute, now.second));
}

/// Names the settings in the operator's config that change nothing here.
pub(crate) fn warn_of_lacking() {
    let wanted: Vec<_> = LACKING.into_iter().filter(|name| engine::<f32>(name) != 0.0).collect();
    if !wanted.is_empty() {
        warn!("this game plays without {}", wanted.join(", "));
    }
}

/// The value of a cvar that the engine owns.
pub(crate) fn engine<T: CvarValue>(name: &str) -> T {
    let value = get_cvar(name).unwrap_or_default();
    T::read(&value, text::integer(&value), text::float(&value))
}

/// Sets a cvar, or warns why not.
pub(crate) fn set(name: &str, value: &str) {
    if let Err(error) = set_cvar(name, value) {
        warn!("cannot set {name}: {}", error.reason());
    }
}
