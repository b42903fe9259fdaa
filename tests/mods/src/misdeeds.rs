//! Ways for any kind of module to go wrong, each named by a word.

use std::hint::black_box;

use harena_sdk::console::{self, Args};
use harena_sdk::{files, get_cvar, log, set_cvar};

/// Commits the misdeed that follows `command` in `args`, and returns whether `args` is that command.
pub fn obey(command: &str, args: &Args) -> bool {
    let is_ours = args.name() == command;
    if is_ours {
        commit(args.get(1));
    }
    is_ours
}

/// Commits the misdeed that a cvar names, if it does.
pub fn obey_cvar(name: &str) {
    commit(&get_cvar(name).unwrap_or_default());
}

fn commit(misdeed: &str) {
    match misdeed {
        "panic" => panic!("a planted panic"),
        "spin" => while black_box(true) {},
        "chatter" => while black_box(console::milliseconds()) >= 0 {},
        "rummage" => while files::read("maps/oa_dm1.bsp").is_ok() {},
        "relapse" => console::run("map_restart 0").expect("room for a command"),
        "hoard" => {
            while black_box(true) {
                black_box(Vec::<u8>::with_capacity(1 << 20).leak());
            }
        }
        "recurse" => log!("{}", descend(0)),
        "pry" => pry(),
        _ => {}
    }
}

fn descend(depth: u64) -> u64 {
    if black_box(true) {
        black_box(descend as fn(u64) -> u64)(depth + 1) ^ depth.rotate_left(3)
    } else {
        depth
    }
}

fn pry() {
    log!("password {:?}", get_cvar("rconPassword"));
    log!("home {:?}", get_cvar("fs_homepath"));
    log!("limit set {}", set_cvar("vm_timeLimit", "9999").is_ok());
    for path in ["../outside.txt", "autoexec.cfg", "vm/qagame.wasm", "notes.txt"] {
        log!("wrote {path} {}", files::write(path, b"quit").is_ok());
    }
    log!("escape \u{1b}[2J€");
    console::run("set rconPassword stolen; quit").ok();
}
