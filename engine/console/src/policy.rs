//! What modules and servers are kept from.
//!
//! The rules go by name, so that they hold before the engine has declared the cvar or command, and
//! in a binary that never does.

use crate::{CvarFlags, ModuleKind, Rights};

/// The cvar that chooses the mod. The menu and a server may set it, but no other module.
pub(crate) const GAME_CVAR: &str = "fs_game";

const PRIVATE: &[&str] = &["fs_basepath", "fs_homepath", "fs_userpath", "rconpassword", "sv_privatepassword"];

const PROTECTED: &[&str] = &[
    "cl_allowdownload",
    "cl_downloadfolderlimit",
    "cl_downloadlimit",
    "cl_guid",
    "cl_guidserveruniq",
    "cl_motd",
    "cl_timeout",
    "com_basegame",
    "com_gamename",
    "com_legacyprotocol",
    "com_protocol",
    "rconaddress",
    "sv_allowdownload",
    "sv_banfile",
    "sv_dlrate",
    "sv_dlurl",
];

/// Paths, the network, master servers and the sandbox itself.
const PROTECTED_PREFIXES: &[&str] = &["fs_", "net_", "sv_master", "vm_"];

/// Commands that use a password, write the engine's own files, look into modules, or change who can reach this
/// machine.
const OPERATORS_COMMANDS: &[&str] = &[
    "banaddr",
    "bandel",
    "condump",
    "drain",
    "exceptaddr",
    "exceptdel",
    "flushbans",
    "heartbeat",
    "listbans",
    "net_restart",
    "permit",
    "rcon",
    "rehashbans",
    "vm_reload",
    "vmprofile",
    "vmrecord",
    "vmstoprecord",
    "vmtrace",
    "writeconfig",
    "writereference",
];

/// Commands that end the process, change the player's set-up, or turn to another server, demo or saved game. A menu needs them.
const MENU_COMMANDS: &[&str] = &[
    "connect",
    "demo",
    "globalservers",
    "importconfig",
    "loadgame",
    "localservers",
    "ping",
    "quit",
    "reconnect",
    "savegame",
    "serverstatus",
    "vid_keep",
    "vid_try",
];

impl Rights {
    /// Whether text with these rights may run the command `name`, unless it has been granted more.
    pub fn may_run(self, name: &str) -> bool {
        let is_any = |names: &[&str]| names.iter().any(|other| other.eq_ignore_ascii_case(name));
        match self {
            Self::Operator => true,
            Self::Remote => false,
            Self::Module(_) if is_any(OPERATORS_COMMANDS) => false,
            Self::Module(kind) => kind == ModuleKind::Ui || !is_any(MENU_COMMANDS),
        }
    }
}

/// The flags that a cvar has by its lower-case name alone.
pub(crate) fn implied_flags(key: &str) -> CvarFlags {
    let has_prefix = || PROTECTED_PREFIXES.iter().any(|prefix| key.starts_with(prefix));
    if PRIVATE.contains(&key) {
        CvarFlags::PROTECTED | CvarFlags::PRIVATE
    } else if key != GAME_CVAR && (PROTECTED.contains(&key) || has_prefix()) {
        CvarFlags::PROTECTED
    } else {
        CvarFlags::empty()
    }
}

/// Whether `rights` may change the value or the flags of the cvar `name`.
pub(crate) fn may_change(name: &str, flags: CvarFlags, rights: Rights) -> bool {
    match rights {
        Rights::Operator => true,
        _ if flags.intersects(CvarFlags::PROTECTED | CvarFlags::PRIVATE) => false,
        Rights::Module(kind) => kind == ModuleKind::Ui || !name.eq_ignore_ascii_case(GAME_CVAR),
        Rights::Remote => flags.intersects(CvarFlags::SYSTEMINFO | CvarFlags::SERVER_CREATED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_run_a_match_but_only_the_menu_ends_the_process() {
        let [game, ui] = [ModuleKind::Game, ModuleKind::Ui].map(Rights::Module);
        for name in ["map", "map_restart", "vstr", "addbot", "kick", "play", "cmd", "+attack", "vid_restart"]
        {
            assert!(game.may_run(name), "{name}");
        }
        assert!(ui.may_run("quit") && ui.may_run("connect") && !game.may_run("QUIT"));
        assert!(!ui.may_run("Rcon") && !ui.may_run("writeconfig") && !Rights::Remote.may_run("echo"));
    }
}
