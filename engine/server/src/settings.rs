//! The server's cvars.

use std::time::Duration;

use harena_common::Common;
use harena_console::{Cvar, CvarFlags as Flags, CvarId, CvarSpec, Cvars};

/// The game type of the single-player ladder.
pub(crate) const SINGLE_PLAYER: i32 = 2;

/// The default of `com_gamename`, which OpenArena keeps.
pub(crate) const GAME_NAME: &str = "Quake3Arena";

pub(crate) const MASTERS: usize = 5;
const MASTER_CVARS: [&str; MASTERS] = ["sv_master1", "sv_master2", "sv_master3", "sv_master4", "sv_master5"];
const OPENARENA_MASTERS: [&str; MASTERS] = ["dpmaster.deathmask.net", "", "", "", ""];
const QUAKE3_MASTERS: [&str; MASTERS] = ["master.quake3arena.com", "directory.ioquake3.org", "", "", ""];

const PLAIN: Flags = Flags::empty();
const SHOWN: Flags = Flags::SERVERINFO;
const SAVED: Flags = Flags::ARCHIVE;
const SECRET: Flags = Flags::PRIVATE.union(Flags::PROTECTED);
const PAK_LIST: Flags = Flags::SYSTEMINFO.union(Flags::ROM).union(Flags::PROTECTED);

/// Far above the protocol's limit, which is explained when the map loads and not applied in silence.
const MANY_CLIENTS: f32 = 1e6;

/// Only games read these. They exist before any game does, so that menus and configs find them.
const BOT_CVARS: [(&str, &str, Flags, &str); 13] = [
    ("bot_challenge", "0", PLAIN, "Whether the best bots aim better still"),
    ("bot_developer", "0", Flags::CHEAT, "Whether an old mod's bots tell more; with logfile, in botlib.log"),
    ("bot_fastchat", "0", PLAIN, "Whether bots chat at every chance"),
    ("bot_grapple", "0", PLAIN, "Whether bots travel by grappling hook"),
    ("bot_minplayers", "0", PLAIN, "Bots join until there are this many players"),
    ("bot_nochat", "0", PLAIN, "Whether bots keep quiet"),
    ("bot_pause", "0", Flags::CHEAT, "Whether bots stand still"),
    ("bot_reloadcharacters", "0", PLAIN, "Whether an old mod reads a bot's files anew each time it joins"),
    ("bot_report", "0", Flags::CHEAT, "Whether an old mod's bots publish what they are doing"),
    ("bot_rocketjump", "1", PLAIN, "Whether bots rocket jump"),
    ("bot_testichat", "0", PLAIN, "Whether an old mod's bots print all their chat lines as they join"),
    ("bot_testrchat", "0", PLAIN, "Whether an old mod's bots print their replies in place of saying them"),
    ("bot_thinktime", "100", Flags::CHEAT, "Milliseconds from one of a bot's decisions to the next"),
];

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub allow_download: CvarId,
    pub ban_file: CvarId,
    pub bots: CvarId,
    pub cheats: CvarId,
    pub client_paused: CvarId,
    pub download_rate: CvarId,
    pub flood_protect: CvarId,
    pub frame_rate: CvarId,
    pub game_name: CvarId,
    pub game_type: CvarId,
    pub guests: CvarId,
    pub host_name: CvarId,
    pub kill: CvarId,
    pub lan_force_rate: CvarId,
    pub legacy_protocol: CvarId,
    /// Checksums, then names.
    pub loaded_paks: [CvarId; 2],
    pub map_checksum: CvarId,
    pub map_name: CvarId,
    pub masters: [CvarId; MASTERS],
    pub max_clients: CvarId,
    pub max_ping: CvarId,
    pub max_rate: CvarId,
    pub min_ping: CvarId,
    pub min_rate: CvarId,
    pub next_map: CvarId,
    pub on_fault: CvarId,
    pub paused: CvarId,
    pub private_clients: CvarId,
    pub private_password: CvarId,
    pub protocol: CvarId,
    pub pure: CvarId,
    pub rcon_password: CvarId,
    pub reconnect_limit: CvarId,
    pub record: CvarId,
    pub record_faults: CvarId,
    pub record_past: CvarId,
    /// Checksums, then names.
    pub referenced_paks: [CvarId; 2],
    pub running: CvarId,
    pub server_id: CvarId,
    pub timeout: CvarId,
    pub zombie_time: CvarId,
}

impl Settings {
    #[rustfmt::skip]
    pub fn declare(common: &mut Common) -> Self {
        let is_openarena = common.vfs.roots().base_game.eq_ignore_ascii_case(harena_vfs::BASE_GAME);
        let (legacy, masters) = if is_openarena { ("71", OPENARENA_MASTERS) } else { ("68", QUAKE3_MASTERS) };
        let on_fault = if common.is_dedicated() { "restart" } else { "stop" };

        let cvars = &mut common.cvars;
        crate::navigating::declare(cvars);
        let mut ranged = |spec: CvarSpec, min, max| cvars.declare(&spec.range(min, max));
        let frame_rate = ranged(CvarSpec::new("sv_fps", "20", Flags::SYSTEMINFO,
            "Game frames and snapshots a second"), 1.0, 1000.0);
        let max_clients = ranged(CvarSpec::new("sv_maxclients", "8", SHOWN | SAVED | Flags::LATCH,
            "Slots for players and bots, 64 at most, from the next map on"), 1.0, MANY_CLIENTS);
        let guests = ranged(CvarSpec::new("net_guests", "1", SAVED,
            "Who may join a player's own match: 0 nobody, 1 the local network, 2 anyone"), 0.0, 2.0);
        let timeout = ranged(CvarSpec::new("sv_timeout", "200", PLAIN,
            "Seconds of silence after which a player is dropped"), 1.0, 86_400.0);
        let zombie_time = ranged(CvarSpec::new("sv_zombietime", "2", PLAIN,
            "Seconds for which a dropped player is told so"), 0.0, 60.0);
        let record_faults = ranged(CvarSpec::new("vm_recordFaults", "8", PLAIN,
            "How many recordings of the game's faults are kept; 0 makes none, from the next match on"), 0.0, 1000.0);
        let record_past = ranged(CvarSpec::new("vm_recordPast", "8", PLAIN,
            "Mebibytes of the game's past that a fault's recording has at least, from the next match on"), 1.0, 32.0);

        let mut cvar = |name, default, flags, help| cvars.declare(&CvarSpec::new(name, default, flags, help));
        for (name, default, flags, help) in BOT_CVARS {
            cvar(name, default, flags, help);
        }
        cvar("sv_dlURL", "", SHOWN | SAVED, "The web folder from which clients fetch GAME/NAME.pk3");
        cvar("sv_keywords", "", SHOWN, "Words for server browsers to search");
        for name in ["vm_game", "vm_cgame", "vm_ui"] {
            cvar(name, "2", SAVED, "Has no effect: every module runs as WebAssembly");
        }
        let advertised = cvar("protocol", legacy, Flags::ROM, "The protocol that server browsers are told");
        let settings = Self {
            frame_rate, max_clients, guests, timeout, zombie_time, record_faults, record_past,
            allow_download: cvar("sv_allowDownload", "0", SHOWN,
                "1 lets clients fetch paks; add 2 for never by sv_dlURL, or 4 for only by it"),
            ban_file: cvar("sv_banFile", "serverbans.dat", SAVED, "The file of bans, named like serverbans*.dat"),
            bots: cvar("bot_enable", "1", Flags::LATCH, "Whether the game offers bots, from the next map on"),
            cheats: cvar("sv_cheats", "1", Flags::SYSTEMINFO | Flags::ROM,
                "Whether cheats work; `devmap` sets it and `map` clears it"),
            client_paused: cvar("cl_paused", "0", Flags::ROM, "Whether a menu asks for a pause"),
            download_rate: cvar("sv_dlRate", "1000", SHOWN | SAVED,
                "Kibibytes a second for all downloads together; 0 is no limit"),
            flood_protect: cvar("sv_floodProtect", "1", SHOWN | SAVED,
                "Ignore a player's commands past ten at once and one a second"),
            game_name: cvar("com_gamename", GAME_NAME, SHOWN | Flags::INIT, "The game's name, to clients and masters"),
            game_type: cvar("g_gametype", "0", SHOWN | Flags::LATCH,
                "The game's rules, from the next map on; 0 is free-for-all"),
            host_name: cvar("sv_hostname", "Harena", SHOWN | SAVED, "The server's name"),
            kill: cvar("sv_killserver", "0", PLAIN, "Setting it ends the match, as old menus do"),
            lan_force_rate: cvar("sv_lanForceRate", "1", SAVED, "Whether players on the local network have no rate limit"),
            legacy_protocol: cvar("com_legacyprotocol", legacy, Flags::INIT,
                "The protocol number that means Quake III's own framing; 0 for none"),
            loaded_paks: [
                cvar("sv_paks", "", PAK_LIST, "The checksums of the paks that a pure server allows"),
                cvar("sv_pakNames", "", PAK_LIST, "The names of the paks that a pure server allows"),
            ],
            map_checksum: cvar("sv_mapChecksum", "", Flags::ROM, "The checksum of the map's file"),
            map_name: cvar("mapname", "nomap", SHOWN | Flags::ROM, "The map being played"),
            masters: std::array::from_fn(|index| cvar(MASTER_CVARS[index], masters[index], PLAIN,
                "A master server, which lists public servers")),
            max_ping: cvar("sv_maxPing", "0", SHOWN | SAVED, "The highest ping that may join; 0 is any"),
            max_rate: cvar("sv_maxRate", "0", SHOWN | SAVED, "The most bytes a second to a player; 0 is as each asks"),
            min_ping: cvar("sv_minPing", "0", SHOWN | SAVED, "The lowest ping that may join"),
            min_rate: cvar("sv_minRate", "0", SHOWN | SAVED, "Bytes a second for a player who asks for fewer"),
            next_map: cvar("nextmap", "", PLAIN, "The command that runs when a match ends"),
            on_fault: cvar("vm_onFault", on_fault, PLAIN,
                "What follows a fault of the game module: restart, stock or stop"),
            paused: cvar("sv_paused", "0", Flags::ROM, "Whether the match is paused"),
            private_clients: cvar("sv_privateClients", "0", SHOWN, "How many slots need sv_privatePassword"),
            private_password: cvar("sv_privatePassword", "", SECRET, "What players set password to for a private slot"),
            protocol: cvar("com_protocol", "71", SHOWN | Flags::INIT,
                "The protocol number that means ioquake3's framing, unless it is com_legacyprotocol"),
            pure: cvar("sv_pure", "1", Flags::SYSTEMINFO | Flags::LATCH,
                "Whether players may use only the server's paks, from the next map on"),
            rcon_password: cvar("rconPassword", "", SECRET, "The remote console's password; empty turns it off"),
            reconnect_limit: cvar("sv_reconnectlimit", "3", PLAIN, "Seconds before a client may connect again"),
            record: cvar("vm_record", "0", PLAIN, "Whether all that the game is told is recorded, from the next match on"),
            referenced_paks: [
                cvar("sv_referencedPaks", "", PAK_LIST, "The checksums of the paks that the match needs"),
                cvar("sv_referencedPakNames", "", PAK_LIST, "The names of the paks that the match needs"),
            ],
            running: cvar("sv_running", "0", Flags::ROM, "Whether this process runs a match"),
            server_id: cvar("sv_serverid", "0", Flags::SYSTEMINFO | Flags::ROM, "Rises with each map and restart"),
        };
        let number = settings.advertised_protocol(cvars);
        cvars.assign(advertised, number);
        settings
    }

    /// The older of the two, since newer clients speak that as well.
    pub fn advertised_protocol(&self, cvars: &Cvars) -> i32 {
        Some(cvars[self.legacy_protocol].int())
            .filter(|&number| number > 0)
            .unwrap_or(cvars[self.protocol].int())
    }
}

pub(crate) fn seconds(cvar: &Cvar) -> Duration {
    Duration::from_secs(cvar.int().try_into().unwrap_or(0))
}
