//! The syscalls that every world has.

use crate::harena::engine::geometry::{Bounds, Sweep, Vec3};
use crate::harena::engine::{commands, cvars, files, precompiler, system};

/// Makes each call, and prints its answer.
macro_rules! show {
    ($($call:expr;)*) => {$(
        $crate::harena::engine::system::print(&format!("{:?}\n", $call));
    )*};
}
pub(crate) use show;

pub const fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

pub const BOX: Bounds = Bounds { min: at(-15.0, -15.0, -24.0), max: at(15.0, 15.0, 32.0) };

/// A box falls onto whatever is at the middle of the map.
pub const FALL: Sweep =
    Sweep { start: at(0.0, 0.0, 200.0), end: at(0.0, 0.0, -200.0), bounds: BOX, mask: !0, capsule: false };

/// Answers the command `name`, and `name_fail`.
pub fn answer(name: &str, words: &[String], tour: fn()) -> bool {
    match words[0].strip_prefix(name) {
        Some("") => {
            common_tour(name);
            tour();
        }
        Some("_fail") => system::fail("as it was told to"),
        _ => return false,
    }
    true
}

fn common_tour(name: &str) {
    let file = format!("notes/{name}.txt");
    system::milliseconds();
    system::local_time();
    show! {
        cvars::register(&format!("{name}_level"), "3", cvars::CvarFlags::ARCHIVE, "How high.");
        cvars::set(&format!("{name}_level"), "4");
        cvars::changes();
        cvars::get(&format!("{name}_level"));
        cvars::describe(&format!("{name}_level"));
        commands::register(name, "Makes every syscall.");
        commands::run("rcon status\n").is_err();
        files::write(&file, b"ab");
        files::append(&file, b"c");
        files::read(&file);
        files::list("notes", ".txt");
        files::set_aside(&file);
        files::read(&file);
        precompiler::precompile("botfiles", "sum.c", &["LIVES 3".to_owned()]);
    }
}
