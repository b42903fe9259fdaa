//! The server's cvars.

use harena_console::{CvarFlags as Flags, CvarId, CvarSpec, Cvars, Rights};
use harena_protocol::MAX_CLIENTS;

const SHOWN: Flags = Flags::SERVERINFO;
const SAVED: Flags = Flags::ARCHIVE;

const MAX_CLIENTS_SPEC: CvarSpec = CvarSpec::new(
    "sv_maxclients",
    "8",
    SHOWN.union(SAVED).union(Flags::LATCH),
    "Slots for players and bots, from the next map on",
);

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub cheats: CvarId,
    pub client_paused: CvarId,
    pub frame_rate: CvarId,
    pub game_type: CvarId,
    pub kill: CvarId,
    pub map_checksum: CvarId,
    pub map_name: CvarId,
    pub max_clients: CvarId,
    pub next_map: CvarId,
    pub paused: CvarId,
    pub running: CvarId,
    pub server_id: CvarId,
}

impl Settings {
    pub fn declare(cvars: &mut Cvars) -> Self {
        let mut declare = |spec: CvarSpec| cvars.declare(&spec);
        declare(CvarSpec::new("sv_hostname", "Harena", SHOWN | SAVED, "The server's name"));
        declare(CvarSpec::new("bot_enable", "1", Flags::empty(), "Whether an old mod offers bots"));
        for name in ["vm_game", "vm_cgame", "vm_ui"] {
            declare(CvarSpec::new(name, "2", SAVED, "Has no effect: every module runs as WebAssembly"));
        }
        Self {
            cheats: declare(CvarSpec::new(
                "sv_cheats",
                "1",
                Flags::SYSTEMINFO | Flags::ROM,
                "Whether cheats work; `devmap` sets it and `map` clears it",
            )),
            client_paused: declare(CvarSpec::new(
                "cl_paused",
                "0",
                Flags::ROM,
                "Whether a menu asks for a pause",
            )),
            frame_rate: declare(
                CvarSpec::new("sv_fps", "20", Flags::SYSTEMINFO, "Game frames and snapshots a second")
                    .range(1.0, 1000.0),
            ),
            game_type: declare(CvarSpec::new(
                "g_gametype",
                "0",
                SHOWN | Flags::LATCH,
                "The game's rules, from the next map on; 0 is free-for-all",
            )),
            kill: declare(CvarSpec::new(
                "sv_killserver",
                "0",
                Flags::empty(),
                "Setting it ends the match, as old menus do",
            )),
            map_checksum: declare(CvarSpec::new(
                "sv_mapChecksum",
                "",
                Flags::ROM,
                "The checksum of the map's file",
            )),
            map_name: declare(CvarSpec::new("mapname", "nomap", SHOWN | Flags::ROM, "The map being played")),
            max_clients: declare(MAX_CLIENTS_SPEC.range(1.0, MAX_CLIENTS as f32)),
            next_map: declare(CvarSpec::new(
                "nextmap",
                "",
                Flags::empty(),
                "The command that runs when a match ends",
            )),
            paused: declare(CvarSpec::new("sv_paused", "0", Flags::ROM, "Whether the match is paused")),
            running: declare(CvarSpec::new(
                "sv_running",
                "0",
                Flags::ROM,
                "Whether this process runs a match",
            )),
            server_id: declare(CvarSpec::new(
                "sv_serverid",
                "0",
                Flags::SYSTEMINFO | Flags::ROM,
                "Rises with each map and restart",
            )),
        }
    }
}

/// Sets a cvar that the server keeps.
pub(crate) fn assign(cvars: &mut Cvars, id: CvarId, value: impl ToString) {
    let name = cvars[id].name().to_owned();
    // Only a map's name could be refused, and `Map::load` has checked it.
    cvars.force(&name, &value.to_string(), Rights::Operator).ok();
}
