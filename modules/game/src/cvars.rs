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

/// Declares each cvar once: its field, name, default, flags and help.
macro_rules! cvars {
    ($($field:ident: $kind:ty = $name:literal, $default:literal, $flags:expr, $help:literal;)*) => {
        /// The cvars that the stock game reads.
        #[non_exhaustive]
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
    game_type: i32 = "g_gametype", "0", LATCHED, "The game type, 0 to 12; 0 is free for all.";
    frag_limit: i32 = "fraglimit", "20", PUBLIC, "The score that wins a match; 0 for none.";
    time_limit: i32 = "timelimit", "0", PUBLIC, "The minutes that a match lasts; 0 for no limit.";
    dm_flags: i32 = "dmflags", "0", PUBLIC, "A sum of changes to the rules, listed in docs/weapons.md.";
    auto_next_map: bool = "g_autonextmap", "0", SAVED, "Choose each next map from g_mappools.";
    map_pools: String = "g_mappools", "0\\maps_dm.cfg\\1\\maps_tourney.cfg\\3\\maps_tdm.cfg\\4\\maps_ctf.cfg\
        \\5\\maps_oneflag.cfg\\6\\maps_obelisk.cfg\\7\\maps_harvester.cfg\\8\\maps_elimination.cfg\
        \\9\\maps_ctf.cfg\\10\\maps_lms.cfg\\11\\maps_dd.cfg\\12\\maps_dom.cfg\\",
        SAVED, "The file of maps for each game type, with backslashes between the numbers and names.";
    capture_limit: i32 = "capturelimit", "8", PUBLIC, "The team score that wins, but in TDM; 0 for none.";
    do_warmup: bool = "g_doWarmup", "0", PUBLIC, "Start each match with a warm-up.";
    warmup: i32 = "g_warmup", "20", SAVED, "The seconds that a warm-up counts down, 1 to 3600.";
    restarted: bool = "g_restarted", "0", CvarFlags::READ_ONLY, "A warm-up has just ended.";
    friendly_fire: bool = "g_friendlyFire", "0", SAVED, "Teammates can hurt each other.";
    team_auto_join: bool = "g_teamAutoJoin", "0", SAVED, "Newcomers join the weaker team and do not watch.";
    team_force_balance: bool = "g_teamForceBalance", "0", SAVED, "Nobody may join a team that has two more.";
    respawn_waves: i32 = "g_respawntime", "0", SAVED, "The seconds between waves of respawns, 0 to 3600.";
    podium_distance: f32 = "g_podiumDist", "80", PLAIN, "How far the podium is from the camera, 0 to 1000.";
    podium_drop: f32 = "g_podiumDrop", "70", PLAIN, "How far it is below the camera, -1000 to 1000.";
    obelisk_health: i32 = "g_obeliskHealth", "2500", PLAIN, "An obelisk's health, 1 to 1000000.";
    obelisk_period: i32 = "g_obeliskRegenPeriod", "1", PLAIN, "The seconds between its repairs, 0 to 3600.";
    obelisk_repair: i32 = "g_obeliskRegenAmount", "15", PLAIN, "What each repair restores, 0 to 1000000.";
    obelisk_delay: i32 = "g_obeliskRespawnDelay", "10", CvarFlags::SERVER_INFO,
        "The seconds until a fallen obelisk returns, 0 to 3600.";
    skull_timeout: i32 = "g_cubeTimeout", "30", PLAIN, "The seconds that a skull lies, 1 to 3600.";
    round_time: i32 = "elimination_roundtime", "120", PUBLIC, "A round's seconds, to 86400; 0 for no limit.";
    round_break: i32 = "elimination_warmup", "7", SAVED, "The seconds between rounds, 2 to 3600.";
    round_lineup: i32 = "elimination_activewarmup", "5", SAVED, "The last of those, 1 or more, after all spawn.";
    one_way: bool = "elimination_ctf_oneway", "0", SAVED, "In CTF elimination the teams attack in turn.";
    lock_spectators: i32 = "elimination_lockspectator", "0", PLAIN,
        "1 lets the eliminated follow only teammates, and 2 also keeps them from flying.";
    round_flags: i32 = "elimflags", "0", SHOWN, "Tells clients of one-way rounds (1) and locked cameras (2).";
    lms_lives: i32 = "g_lms_lives", "1", PLAIN, "The lives in a round of Last Man Standing, 1 to 999.";
    lms_mode: i32 = "g_lms_mode", "0", PUBLIC,
        "0 and 1 score rounds won, 2 and 3 players outlived; 0 and 2 have overtime.";
    kit_everywhere: bool = "g_elimination", "0", CvarFlags::LATCH, "Every game type has Elimination's kit.";
    kit_self_damage: i32 = "elimination_selfdamage", "0", PLAIN,
        "With the kit, 1 lets falls and one's own shots hurt, and 2 also a teammate's in a round.";
    kit_health: i32 = "elimination_startHealth", "200", SAVED, "The kit's health, 1 to 999.";
    kit_armor: i32 = "elimination_startArmor", "150", SAVED, "The kit's armour, 0 to 999.";
    kit_grapple: bool = "elimination_grapple", "0", SAVED, "The kit has the grappling hook.";
    kit_machinegun: i32 = "elimination_machinegun", "500", SAVED,
        "Ammo for the kit's machinegun, 0 to 999.";
    kit_shotgun: i32 = "elimination_shotgun", "500", SAVED, "Ammo for the kit's shotgun, 0 to 999.";
    kit_grenades: i32 = "elimination_grenade", "100", SAVED,
        "Ammo for the kit's grenade launcher, 0 to 999.";
    kit_rockets: i32 = "elimination_rocket", "50", SAVED, "Ammo for the kit's rocket launcher, 0 to 999.";
    kit_lightning: i32 = "elimination_lightning", "300", SAVED,
        "Ammo for the kit's lightning gun, 0 to 999.";
    kit_railgun: i32 = "elimination_railgun", "20", SAVED, "Ammo for the kit's railgun, 0 to 999.";
    kit_plasma: i32 = "elimination_plasmagun", "200", SAVED, "Ammo for the kit's plasma gun, 0 to 999.";
    kit_bfg: i32 = "elimination_bfg", "0", SAVED, "Ammo for the kit's BFG, 0 to 999.";
    kit_nails: i32 = "elimination_nail", "0", SAVED, "Ammo for the kit's nailgun, 0 to 999.";
    kit_mines: i32 = "elimination_mine", "0", SAVED, "Ammo for the kit's mine launcher, 0 to 999.";
    kit_chaingun: i32 = "elimination_chain", "0", SAVED, "Ammo for the kit's chaingun, 0 to 999.";
    motd: String = "g_motd", "", PLAIN, "A message shown while a map loads.";
    motd_file: String = "g_motdfile", "motd.cfg", PLAIN, "A file whose text greets each player.";
    password: String = "g_password", "", PLAIN, "What remote players must set password to.";
    needs_password: bool = "g_needpass", "0", SHOWN, "Whether g_password is set.";
    people: String = "g_humanplayers", "0", CvarFlags::READ_ONLY, "How many people play or watch.";
    red_slots: String = "g_redTeamClientNumbers", "", CvarFlags::READ_ONLY, "The slots of the red team.";
    blue_slots: String = "g_blueTeamClientNumbers", "", CvarFlags::READ_ONLY, "The slots of the blue team.";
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
    weapon_respawn: i32 = "g_weaponrespawn", "5", PLAIN, "The seconds until a weapon returns; -1 for never.";
    team_weapon_respawn: i32 = "g_weaponTeamRespawn", "30", PLAIN, "The same as g_weaponrespawn, for team deathmatch.";
    instagib: i32 = "g_instantgib", "0", LATCHED, "1 plays with one-hit railguns alone, 2 with gauntlets too.";
    rockets: bool = "g_rockets", "0", LATCHED, "Play with rocket launchers alone.";
    runes: bool = "g_runes", "0", SAVED.union(CvarFlags::LATCH), "The map's runes appear.";
    vampire: f32 = "g_vampire", "0", PLAIN, "The share of a foe's lost health that the attacker gains.";
    vampire_health: i32 = "g_vampire_max_health", "500", PLAIN, "Where g_vampire stops healing, up to 999.";
    regeneration: i32 = "g_regen", "0", PLAIN, "The health that the wounded regain each second.";
    catch_up: i32 = "g_catchup", "0", SAVED, "The percentage of damage, 0 to 100, lost per point of lead over 5.";
    damage_factor: f32 = "g_damageModifier", "0", PLAIN, "What damage to players is multiplied by; 0 for 1.";
    gravity_factor: f32 = "g_gravityModifier", "1", PLAIN, "What each map's gravity is multiplied by.";
    mine_timeout: i32 = "g_proxMineTimeout", "20000", PLAIN, "The milliseconds that a mine waits, up to an hour.";
    debug_damage: bool = "g_debugDamage", "0", PLAIN, "Print each hit on a player.";
    sprees: String = "g_sprees", "sprees.dat", PLAIN, "The file of announcements for sprees; empty for none.";
    spree_step: i32 = "g_spreeDiv", "5", PLAIN, "The frags or deaths in each level of a spree, from 2.";
    alt_excellent: bool = "g_altExcellent", "0", CvarFlags::SERVER_INFO, "Announce multikills from g_sprees.";
    delag: bool = "g_delagHitscan", "0", PUBLIC, "Instant shots hit players where the shooter saw them.";
    lag_lightning: bool = "g_lagLightning", "1", SAVED, "g_delagHitscan leaves lightning 50 milliseconds of lag.";
    true_ping: bool = "g_truePing", "0", SAVED, "The scoreboard's ping is the age of a player's commands.";
    force_respawn: i32 = "g_forcerespawn", "20", PLAIN, "The seconds one may stay dead; 0 for ever.";
    spawn_protection: i32 = "g_spawnprotect", "500", SAVED, "The milliseconds that shots spare a newcomer.";
    award_pushing: bool = "g_awardpushing", "1", SAVED, "Pushing somebody to their death counts as a frag.";
    blood: bool = "com_blood", "1", PLAIN, "Bodies can burst.";
    fixed_moves: bool = "pmove_fixed", "0", PREDICTED, "Move all players in steps of pmove_msec.";
    move_step: i32 = "pmove_msec", "11", PREDICTED, "The step of pmove_fixed, from 8 to 33 milliseconds.";
    float_moves: bool = "pmove_float", "1", PREDICTED, "Keep velocity unrounded at any frame rate.";
    min_players: i32 = "bot_minplayers", "0", CvarFlags::SERVER_INFO, "Bots fill each side up to this many.";
    bot_skill: f32 = "g_spSkill", "2", SAVED, "The skill, from 1 to 5, of bots that the game adds itself.";
    bot_no_chat: i32 = "bot_nochat", "0", PLAIN, "With 1 bots only answer their team, and with 2 not even that.";
    bot_fast_chat: bool = "bot_fastchat", "0", PLAIN, "Bots chat at every chance.";
    bot_rocket_jump: bool = "bot_rocketjump", "1", PLAIN, "Bots may take routes that need a rocket jump.";
    bot_grapple: bool = "bot_grapple", "0", PLAIN, "Bots that have the hook may take routes that need it.";
    bot_challenge: bool = "bot_challenge", "0", PLAIN, "Bots of skill 4 and 5 aim better still.";
    bot_think_time: i32 = "bot_thinktime", "100", CvarFlags::CHEAT, "Milliseconds between a bot's decisions.";
    bot_pause: bool = "bot_pause", "0", CvarFlags::CHEAT, "Bots stand still.";
    music: String = "g_music", "", PLAIN, "A music file to play in place of each map's own.";
    dust: bool = "g_enableDust", "0", CvarFlags::SERVER_INFO, "Landings raise dust. Each map sets it.";
    breath: bool = "g_enableBreath", "0", CvarFlags::SERVER_INFO, "Breath can be seen. Each map sets it.";
    spectator_chat: bool = "g_specChat", "1", SAVED, "Players read what spectators say, except in a duel.";
    flood_cost: i32 = "g_floodMinTime", "2000", SAVED, "The milliseconds that each message counts for; 0 for no limit.";
    flood_allowance: i32 = "g_floodMaxDemerits", "5000", SAVED, "By how many milliseconds messages may run ahead.";
    rename_pause: i32 = "g_minNameChangePeriod", "10", PLAIN, "The seconds between a player's changes of name.";
    max_renames: i32 = "g_maxNameChanges", "50", PLAIN, "A player's changes of name in a match; 0 for any number.";
    banned_addresses: String = "g_banIPs", "", SAVED, "The ranges of addresses that addip has listed.";
    filter_bans: bool = "g_filterBan", "1", SAVED, "1 keeps those in g_banIPs out; 0 lets only them in.";
    allow_vote: bool = "g_allowVote", "1", PUBLIC, "Players may call votes.";
    max_votes: i32 = "g_maxVotes", "3", SAVED, "How many votes each player may call in a match.";
    vote_names: String = "g_voteNames",
        "/map_restart/nextmap/map/g_gametype/kick/clientkick/g_doWarmup/timelimit/fraglimit/shuffle/", SAVED,
        "The votes that may be called. Add custom/ for the server's own; * allows all.";
    vote_flags: i32 = "voteflags", "0", SHOWN, "What g_voteNames allows, for vote menus.";
    vote_game_types: String = "g_voteGametypes", "/0/1/3/4/5/6/7/8/9/10/11/12/", PUBLIC,
        "The game types that may be voted for; * for all.";
    vote_min_time: i32 = "g_voteMinTimelimit", "0", PUBLIC, "The lowest timelimit that may be voted for.";
    vote_max_time: i32 = "g_voteMaxTimelimit", "1000", PUBLIC, "The highest timelimit to vote for; 0 for any or none.";
    vote_min_frags: i32 = "g_voteMinFraglimit", "0", PUBLIC, "The lowest fraglimit that may be voted for.";
    vote_max_frags: i32 = "g_voteMaxFraglimit", "0", PUBLIC, "The highest fraglimit to vote for; 0 for any or none.";
    vote_ban: i32 = "g_voteBan", "0", SAVED, "The minutes for which one who is voted out is banned.";
    vote_maps_file: String = "g_votemapsfile", "votemaps.cfg", PLAIN, "The maps to vote for; without this file, all.";
    vote_custom_file: String = "g_votecustomfile", "votecustom.cfg", PLAIN, "The file of the server's own votes.";
    admin_file: String = "g_admin", "admin.dat", SAVED, "The file of admins, bans and warnings; empty for none.";
    admin_log: String = "g_adminLog", "admin.log", SAVED, "The file that records ! commands; empty for none.";
    admin_parse_say: bool = "g_adminParseSay", "1", SAVED, "A ! command can be given as chat.";
    admin_name_protect: bool = "g_adminNameProtect", "1", SAVED, "Nobody else may take an admin's name.";
    admin_temp_ban: String = "g_adminTempBan", "2m", SAVED, "How long !kick keeps a player out, like 90s or 2m.";
    admin_max_ban: String = "g_adminMaxBan", "2w", SAVED, "The longest ban without flag 8; 0 for any that ends.";
    public_admin_messages: bool = "g_publicAdminMessages", "1", SAVED, "Anybody may write to the admins, with a.";
    max_warnings: i32 = "g_maxWarnings", "3", SAVED, "The warnings that bring a ban; 0 for never.";
    warning_seconds: i32 = "g_warningExpire", "3600", SAVED, "The seconds that a warning, and that ban, last.";
    muted: String = "g_muted", "", PLAIN, "Whom !mute has silenced, by cl_guid or address.";
}

impl Cvars {
    /// `dmflags`.
    pub fn flags(&self) -> DmFlags {
        DmFlags::from_bits_retain(self.dm_flags.get())
    }

    /// What pulls players down, after `g_gravityModifier`. It has 16 bits on the wire.
    pub fn gravity_now(&self) -> i32 {
        ((self.gravity.get() as f32 * self.gravity_factor.get()) as i32).clamp(0, 0xFFFF)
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
fn register_for_clients() {
    for (name, default, flags, help) in [
        ("gamename", "baseoa", SHOWN, "The game that this server runs."),
        ("videoflags", "7", PUBLIC, "The graphics settings that OpenArena's clients may not exploit."),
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
