//! Which of another engine's cvars make sense here.

use harena_console::{CvarFlags, Cvars, Rights};

/// An engine's own cvars. One of these that Harena lacks means nothing here, whereas any other may be a mod's
/// setting or the player's alias.
const ENGINES: [&str; 16] = [
    "bot_", "cl_", "cm_", "com_", "con_", "debug", "graph", "in_", "joy_", "m_", "s_", "server", "ui_",
    "vid_", "win_", "ttycon",
];

/// The files, the network and the sandbox; and a renderer, a pad or a server that works otherwise.
const NEVER: [&str; 7] = ["fs_", "j_", "net_", "r_", "rcon", "sv_", "vm_"];
const ALL_THE_SAME: [&str; 4] = ["r_gamma", "r_swapinterval", "sv_hostname", "sv_maxclients"];

/// Every config has these, and nobody chose them. Harena's own defaults are better.
const OLD_DEFAULTS: [(&str, &str); 9] = [
    ("cl_maxpackets", "30"),
    ("com_maxfps", "85"),
    ("in_joystick", "0"),
    ("name", "UnnamedPlayer"),
    ("rate", "3000"),
    ("s_device", "default"),
    ("sv_hostname", "noname"),
    ("com_introplayed", "0"),
    ("joy_threshold", "0.150000"),
];

pub(super) fn is_wanted(name: &str, value: &str, cvars: &Cvars) -> bool {
    let key = name.to_ascii_lowercase();
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| key.starts_with(prefix));
    if key.contains("password")
        || starts_with(&NEVER) && !ALL_THE_SAME.contains(&&*key)
        || OLD_DEFAULTS.contains(&(&key, value))
    {
        return false;
    }
    // OpenArena's favourite servers, most of which are empty.
    if key.strip_prefix("server").is_some_and(|number| number.parse::<u8>().is_ok()) {
        return !value.is_empty();
    }
    let flags = cvars.get(name, Rights::Operator).map(|cvar| cvar.flags());
    match flags.filter(|flags| !flags.contains(CvarFlags::USER_CREATED)) {
        // One that is not saved, such as `activeAction`, is no setting.
        Some(flags) => {
            let guarded = CvarFlags::PROTECTED | CvarFlags::ROM | CvarFlags::INIT | CvarFlags::CHEAT;
            flags.contains(CvarFlags::ARCHIVE) && !flags.intersects(guarded)
        }
        None => !starts_with(&ENGINES),
    }
}
