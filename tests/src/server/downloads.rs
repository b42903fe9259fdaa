//! Paks sent over the connection.

use std::fs;

use super::bare_home;
use crate::arena::{Arena, Line, Seat};
use crate::home;
use crate::packing::pak;

const FILE: &str = "mod/big.pk3";

/// A server whose mod has a pak of about `size` bytes, a client that has not loaded yet, and that pak.
fn offering(size: usize, arguments: &str) -> (Arena, Seat, Vec<u8>) {
    let mut dice = Line::default();
    // The period is prime, so that no two blocks are alike.
    let noise: Vec<u8> = (0..99_991).map(|_| dice.roll(256) as u8).collect();
    let file = pak(&[("noise.bin", &noise.repeat(size.div_ceil(noise.len()))[..size])]);
    let arguments = format!("+set fs_game mod +set sv_allowDownload 1 {arguments} +map oa_dm1");
    let mut arena = Arena::start(bare_home().with(FILE, &file), &arguments);
    let ana = newcomer(&mut arena);
    (arena, ana, file)
}

fn newcomer(arena: &mut Arena) -> Seat {
    let seat = arena.connect("guest").unwrap();
    arena[seat].is_loading = true;
    assert!(arena.run_until(1000, |arena| arena[seat].gamestates == 1));
    seat
}

fn outcome(arena: &mut Arena, seat: Seat, seconds: i32) -> Result<(), String> {
    assert!(
        arena.run_until(seconds * 1000, |arena| arena[seat].fetch_outcome.is_some()),
        "{}",
        arena.console()
    );
    arena[seat].fetch_outcome.clone().unwrap()
}

#[test]
fn a_pak_of_70_megabytes_arrives_in_blocks_that_an_old_client_can_count() {
    let (mut arena, ana, file) = offering(70_000_000, "+set sv_dlRate 0");

    arena[ana].fetch(FILE);
    arena.run_for(25);
    let first_window = arena[ana].fetched.len();

    assert_eq!(outcome(&mut arena, ana, 60), Ok(()));
    assert!(arena[ana].fetched == file && file.len() / (first_window / 4) < 32_768);
}

#[test]
fn a_download_survives_a_restart_a_flood_of_chat_a_new_map_and_a_lost_gamestate() {
    let (mut arena, ana, file) = offering(1_000_000, "+set sv_dlRate 200");
    arena[ana].fetch(FILE);
    for command in ["echo", "map_restart 0", "misbehave lecture 5000", "map oa_dm4", "misbehave panic"] {
        arena.operate(command);
        arena.run_for(500);
    }
    assert!(arena[ana].fetch_outcome.is_none());
    assert_eq!(outcome(&mut arena, ana, 10), Ok(()));
    assert!(arena[ana].fetched == file && arena[ana].gamestates == 1);

    for gamestates in [2, 3] {
        arena[ana].downlink.loss = 100;
        arena.command(ana, "donedl");
        arena.run_for(1000);
        arena[ana].downlink.loss = 0;
        assert!(arena.run_until(5000, |arena| arena[ana].gamestates == gamestates));
    }
    arena[ana].is_loading = false;
    arena.run_for(500);
    assert!(arena[ana].configstrings.get(0).contains("oa_dm4") && arena[ana].state().command_time > 0);
}

#[test]
fn a_download_gets_through_a_bad_line() {
    let (mut arena, ana, file) = offering(60_000, "");
    (arena[ana].uplink, arena[ana].downlink) = (Line::bad(1), Line::bad(2));

    arena[ana].fetch(FILE);

    assert_eq!(outcome(&mut arena, ana, 120), Ok(()));
    assert!(arena[ana].fetched == file);
}

#[test]
fn clients_share_the_download_rate_evenly() {
    let (mut arena, ana, _) = offering(1_000_000, "+set sv_dlRate 100");
    let bo = newcomer(&mut arena);

    [ana, bo].into_iter().for_each(|seat| arena[seat].fetch(FILE));
    arena.run_for(4000);

    let kibibytes = [ana, bo].map(|seat| arena[seat].fetched.len() >> 10);
    assert!(kibibytes.iter().all(|got| (190..=210).contains(got)), "{kibibytes:?}");
}

#[test]
fn only_referenced_paks_are_sent_and_only_when_downloads_are_on() {
    let (mut arena, ana, _) = offering(100, "");
    fs::write(arena.home.path("baseoa/other.pk3"), pak(&[("a.txt", b"a")])).unwrap();
    fs::write(arena.home.path("mod/server.cfg"), "set rconPassword sesame").unwrap();
    arena.operate("map oa_dm1");
    arena.run_for(200);
    let absolute = arena.home.path(FILE).display().to_string();
    let mut refusal = |setting: i32, file: &str| {
        arena.operate(&format!("sv_allowDownload {setting}"));
        arena[ana].fetch(file);
        outcome(&mut arena, ana, 2).err().unwrap_or_default()
    };

    for file in ["baseoa/other.pk3", "mod/server.cfg", "mod/big", "mod/../mod/big.pk3", &absolute, ""] {
        assert!(refusal(1, file).contains("not a pak that this match uses"), "{file}");
    }
    assert!(refusal(1, "baseoa/pak6-patch088.pk3").contains("part of the game itself"));
    assert!([0, 4, 5].iter().all(|&setting| refusal(setting, FILE).contains("sv_allowDownload is")));
    assert_eq!(refusal(1, "MOD/Big.PK3"), "");
}

#[test]
fn a_client_still_on_the_last_maps_list_is_given_the_new_one() {
    let map = home::installed().read("maps/oa_dm1.bsp").unwrap();
    let home = bare_home().with("baseoa/mine.pk3", pak(&[("maps/mine.bsp", &map)]));
    let home = home.with("mod/small.pk3", pak(&[("a.txt", b"a")]));
    let mut arena = Arena::start(home, "+set fs_game mod +set sv_allowDownload 1 +map mine");
    let ana = newcomer(&mut arena);
    arena[ana].fetch("mod/small.pk3");
    assert_eq!(outcome(&mut arena, ana, 2), Ok(()));

    arena.operate("map oa_dm4");
    arena[ana].fetch("baseoa/mine.pk3");
    arena.run_for(500);

    assert!(arena[ana].gamestates == 2 && arena[ana].fetched.is_empty());
}

#[test]
fn a_wrong_acknowledgement_or_a_pak_that_shrinks_ends_with_the_reason() {
    let (mut arena, ana, _) = offering(1_000_000, "+set sv_dlRate 100");
    let bo = newcomer(&mut arena);
    [ana, bo].into_iter().for_each(|seat| arena[seat].fetch(FILE));
    arena.run_for(200);

    arena.command(ana, "nextdl 2147483647");
    arena.run_for(100);
    fs::write(arena.home.path(FILE), "").unwrap();
    arena.run_for(200);

    assert!(
        arena[ana].was_told("the wrong part of a download") && arena[bo].was_told("could not be sent a pak")
    );
    assert!(arena.console().contains("mod/big.pk3 cannot be read"));
}
