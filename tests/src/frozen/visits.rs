//! What play on servers leaves with a player: downloads, the files of downloaded mods, and challenges.

use std::fs;
use std::path::Path;

use harena_vfs::{Download, DownloadLimits, ListedPak, Roots, ServerPaks, Vfs};
use harena_vm::host::Phase;

use super::{files_in, home_of, pit, releases};
use crate::arena::Arena;
use crate::home::Home;
use crate::online::Wire;
use crate::packing::pak;

const CHALLENGES: &str = "baseoa/challenges.dat";

/// Adds to `home` what a player has after a visit to each server.
pub fn make(home: Home) -> Home {
    let mut wire = visit_mod(pit::home(), "+set sv_allowDownload 1");
    wire.operate("seta guest_rank 7");
    let visited = die_once(leave(wire));

    let (roots, pak, listed) = pak_with_code(&visited);
    let limits = DownloadLimits { file: u64::MAX, folder: u64::MAX };
    let mut download = Download::begin(&roots, &listed, limits).unwrap();
    download.write(&pak).and_then(|()| download.finish()).unwrap();
    files_with(&roots, &listed).write("notes.txt", b"kept").unwrap();

    let files = files_in(&visited.path("")).into_iter();
    let kept = files.filter(|(path, _)| path.starts_with("downloads/") || path == CHALLENGES);
    kept.fold(home, |home, (path, bytes)| home.with(&path, bytes))
}

/// A player on a server whose mod is not installed in `home`.
fn visit_mod(home: Home, arguments: &str) -> Wire {
    let server = pit::home().with("guest/rules.pk3", pak(&[("motto.txt", b"Be our guest")]));
    visit(Arena::start(server, &format!("{} +set fs_game guest {arguments} +map pit", pit::SETTINGS)), home)
}

fn visit(arena: Arena, home: Home) -> Wire {
    let mut wire = Wire::new(arena, home, "");
    wire.join();
    wire
}

fn leave(mut wire: Wire) -> Home {
    wire.operate("disconnect");
    wire.wait_for(Phase::Disconnected);
    wire.desk.quit()
}

/// Only a death at another player's hands counts.
fn die_once(home: Home) -> Home {
    let mut arena = Arena::start(pit::home(), &format!("{} +devmap pit", pit::SETTINGS));
    let [bo] = arena.join(["bo"]);
    let mut wire = visit(arena, home);
    wire.operate("setviewpos 300 -300 40 0");
    wire.run_for(2000);
    let spot = wire.desk.engine.client.player().unwrap().origin;
    wire.arena.command(bo, &format!("setviewpos {} {} {} 0", spot.x, spot.y, spot.z));
    wire.run_for(500);
    leave(wire)
}

/// A mod in the base game's folder. Its files are kept by the name of its pak, whose code is never run here.
fn pak_with_code(home: &Home) -> (Roots, Vec<u8>, ListedPak) {
    let roots = |home: &Home| Roots {
        install: home.path(""),
        home: home.path(""),
        base_game: harena_vfs::BASE_GAME.to_owned(),
        game: None,
    };
    let bytes = pak(&[("vm/cgame.qvm", b"code")]);
    let server = Home::default().with("baseoa/hud.pk3", &bytes);
    let checksum = Vfs::open(&roots(&server)).paks().next().unwrap().checksum();
    (roots(home), bytes, ListedPak::new("baseoa/hud", checksum).unwrap())
}

fn files_with(roots: &Roots, pak: &ListedPak) -> Vfs {
    Vfs::open_for(roots, &ServerPaks { pure: Vec::new(), referenced: vec![pak.checksum()] })
}

pub fn check_downloads(release: &Path) {
    let wire = visit_mod(home_of(release), "+set sv_allowDownload 0");
    assert_eq!(wire.desk.engine.common.vfs.read("motto.txt").unwrap(), b"Be our guest");
    assert_eq!(wire.desk.cvar("guest_rank"), "7");

    let (roots, _, listed) = pak_with_code(&wire.desk.home);
    assert_eq!(files_with(&roots, &listed).read("notes.txt").unwrap(), b"kept");
}

pub fn check_challenges(release: &Path) {
    // OpenArena's table, in which the count of deaths is the third.
    let mut counts = [0_u32; 2048];
    counts[2] = 2;

    let home = die_once(home_of(release));

    assert!(fs::read(home.path(CHALLENGES)).unwrap() == counts.map(u32::to_le_bytes).concat());
}

#[test]
fn what_each_release_downloaded_is_not_fetched_again_and_its_mods_keep_their_files() {
    releases().iter().for_each(|release| check_downloads(release));
}

#[test]
fn the_challenges_from_each_release_go_on_adding_up() {
    releases().iter().for_each(|release| check_challenges(release));
}
