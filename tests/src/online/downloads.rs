//! Maps that the player lacks, from the game's server and from the web.

use std::fs;

use harena_client::{Fetched, Key};
use harena_console::Rights;
use harena_vm::host::Phase;

use super::{SERVER, Wire, map_pak};
use crate::arena::{Arena, Line};
use crate::home::Home;
use crate::packing::pak;

const OFFERING: &str = "+set sv_pure 1 +set sv_allowDownload 1 +set sv_dlRate 0";
const URL: &str = "http://web.test/paks/baseoa/rare.pk3";
const REDIRECTING: &str = "+set sv_dlURL web.test/paks/";

/// A server on the map `rare`, which is in `pak`, and a player who lacks it.
fn lacking(pak: &[u8], server: &str, player: &str) -> Wire {
    let home = Home::default().with("baseoa/rare.pk3", pak);
    Wire::new(Arena::start(home, &format!("{OFFERING} {server} +map rare")), Home::default(), player)
}

/// The bytes of each file among the downloads.
fn stored(wire: &Wire) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(wire.desk.home.path("downloads/baseoa")).into_iter().flatten();
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn received(wire: &Wire) -> u64 {
    wire.desk.engine.client.joining().and_then(|joining| joining.download).map_or(0, |it| it.received)
}

#[test]
fn a_map_is_fetched_once_kept_apart_and_seen_only_on_that_server() {
    let pak = map_pak("rare", 0);
    let mut wire = lacking(&pak, "", "");
    wire.operate(&format!("connect {SERVER}"));
    wire.run_until("the first bytes", |wire| received(wire) > 0);
    let progress = wire.desk.engine.client.joining().unwrap().download.unwrap();
    assert_eq!((&*progress.name, progress.size), ("baseoa/rare.pk3", Some(pak.len() as u64)));
    wire.wait_for(Phase::Playing);

    wire.operate("disconnect");
    assert!(
        !wire.desk.engine.common.vfs.exists("maps/rare.bsp")
            && !wire.desk.home.path("baseoa/rare.pk3").exists()
    );
    wire.run_for(5000);
    wire.join();
    assert!(stored(&wire) == [pak] && wire.desk.console().matches("Downloading").count() == 1);
}

#[test]
fn a_pak_of_70_megabytes_arrives() {
    let pak = map_pak("rare", 70_000_000);
    let mut wire = lacking(&pak, "", "");
    wire.join();
    assert!(stored(&wire) == [pak]);
}

#[test]
fn a_download_survives_a_bad_line_a_restart_a_map_change_and_a_flood_of_chat() {
    let pak = map_pak("rare", 0);
    let mut wire = lacking(&pak, "", "");
    wire.operate(&format!("connect {SERVER}"));
    wire.run_until("the first bytes", |wire| received(wire) > 0);
    (wire.uplink, wire.downlink) = (Line::bad(3), Line::bad(4));
    for command in ["map_restart 0", "map rare", &"say flood; ".repeat(200)] {
        wire.arena.operate(command);
        wire.run_for(1000);
        assert_eq!(wire.phase(), Phase::Connecting, "{}", wire.consoles());
    }
    (wire.uplink.jitter, wire.downlink.jitter) = (0, 0);
    wire.wait_for(Phase::Playing);
    assert!(stored(&wire) == [pak] && wire.desk.console().matches("Downloading").count() == 1);
}

#[test]
fn the_gamestate_after_a_download_may_be_lost() {
    let mut wire = lacking(&map_pak("rare", 0), "", "");
    wire.operate(&format!("connect {SERVER}"));
    wire.run_until("the last byte", |wire| {
        wire.desk
            .engine
            .client
            .joining()
            .and_then(|it| it.download)
            .is_some_and(|it| Some(it.received) == it.size)
            || wire.desk.console().contains("Downloaded")
    });
    wire.downlink.loss = 100;
    wire.run_for(2000);
    assert_eq!(wire.phase(), Phase::Connecting);
    wire.downlink.loss = 0;
    wire.wait_for(Phase::Playing);
}

#[test]
fn a_download_that_is_cancelled_leaves_nothing() {
    let mut wire = lacking(&map_pak("rare", 0), "", "");
    wire.operate(&format!("connect {SERVER}"));
    wire.run_until("the first bytes", |wire| received(wire) > 0);
    wire.desk.tap(Key::ESCAPE);
    assert!(wire.phase() == Phase::Disconnected && stored(&wire).is_empty());
}

#[test]
fn the_web_comes_first_and_the_games_server_stands_in_for_it() {
    let pak = map_pak("rare", 0);
    for is_there in [true, false] {
        let mut wire = lacking(&pak, REDIRECTING, "");
        wire.web.extend(is_there.then(|| (URL.to_owned(), pak.clone())));
        wire.join();
        assert!(wire.web_requests == [URL] && stored(&wire) == [pak.clone()]);
        assert_eq!(wire.desk.console().contains("Downloading baseoa/rare.pk3"), !is_there);
    }
}

#[test]
fn a_wrong_file_from_the_web_ends_in_one_checksum_error() {
    for wrong in [map_pak("rare", 1), b"<html>Welcome</html>".to_vec()] {
        let mut wire = lacking(&map_pak("rare", 0), REDIRECTING, "");
        wire.web.insert(URL.to_owned(), wrong);
        assert!(wire.fail_to_join().starts_with("Cannot download baseoa/rare.pk3: the checksum is wrong"));
        wire.run_for(20_000);
        assert!(wire.web_requests == [URL] && stored(&wire).is_empty());
        assert_eq!(wire.desk.console().matches("checksum").count(), 1);
        assert!(wire.desk.console().contains("With cl_allowDownload 3,"));
        wire.operate("cl_allowDownload 3");
        wire.join();
    }
}

#[test]
fn a_config_that_comes_with_a_map_never_runs_on_the_players_settings() {
    let map = crate::home::installed().read("maps/oa_dm1.bsp").unwrap();
    let theirs = &b"seta planted 1"[..];
    let pak = pak(&[("maps/rare.bsp", &map), ("mine.cfg", theirs), ("other.cfg", theirs)]);
    let home = Home::default().with("baseoa/mine.cfg", "set mine 1");
    let mut wire = Wire::new(lacking(&pak, "", "").arena, home, "");
    wire.join();
    wire.operate("exec mine; exec other");
    assert_eq!(["mine", "planted"].map(|name| wire.desk.cvar(name)), ["1", ""]);
}

#[test]
fn a_redirect_to_anything_but_the_web_is_not_followed() {
    for address in ["file:///tmp", "ftp://web.test"] {
        let mut wire = lacking(&map_pak("rare", 0), "", "");
        wire.arena.operate(&format!("sv_dlURL \"{address}\"; map rare"));
        wire.join();
        assert!(wire.web_requests.is_empty() && wire.desk.console().contains("not an http or https address"));
    }
}

#[test]
fn limits_and_switches_each_stop_a_download_and_say_so() {
    let pak = map_pak("rare", 1 << 20);
    for (server, player, cause) in [
        ("", "+set cl_downloadLimit 1", "larger than the limit of 1 MiB (cl_downloadLimit)"),
        (REDIRECTING, "+set cl_downloadLimit 1", "larger than the limit of 1 MiB (cl_downloadLimit)"),
        ("", "+set cl_downloadFolderLimit 1", "(cl_downloadFolderLimit)"),
        (REDIRECTING, "+set cl_allowDownload 0", "uses baseoa/rare.pk3, and cl_allowDownload forbids"),
        ("+set sv_allowDownload 0", "", "uses baseoa/rare.pk3, and the server offers no downloads"),
    ] {
        let mut wire = lacking(&pak, server, player);
        wire.web.insert(URL.to_owned(), pak.clone());
        assert!(wire.fail_to_join().contains(cause), "{cause}\n{}", wire.consoles());
        assert!(stored(&wire).is_empty());
    }
}

#[test]
fn no_name_but_a_plain_one_in_the_games_folder_is_asked_for() {
    let long = format!("baseoa/{}", "a".repeat(60));
    let names =
        ["../escape", "baseoa/../../escape", "baseoa/vm/cgame", "/escape", "downloads/a", "other/a", &long];
    let arena =
        Arena::start(Home::default(), &format!("{OFFERING} {REDIRECTING} +set sv_pure 0 +map oa_dm1"));
    let mut wire = Wire::new(arena, Home::default(), "");
    let cvars = &mut wire.arena.host.common.cvars;
    cvars.force("sv_referencedPakNames", &names.join(" "), Rights::Operator).unwrap();
    cvars.force("sv_referencedPaks", "1 2 3 4 5 6 7", Rights::Operator).unwrap();

    wire.join();

    assert_eq!(wire.desk.console().matches("is left out").count(), names.len(), "{}", wire.consoles());
    assert!(wire.web_requests.is_empty() && !wire.desk.home.path("downloads").exists());
}

#[test]
fn a_download_ends_when_it_outgrows_its_announced_size_or_stalls() {
    let outgrown = [Fetched::Started(Some(10)), Fetched::Bytes(vec![0; 11])];
    for (news, cause) in
        [(&outgrown[..], "than the 10 bytes announced"), (&outgrown[..1], "nothing has come for 60")]
    {
        let mut wire = lacking(&map_pak("rare", 0), REDIRECTING, "");
        wire.is_web_silent = true;
        wire.operate(&format!("connect {SERVER}"));
        wire.run_until("the request", |wire| wire.desk.engine.client.wanted_fetch().is_some());
        let engine = &mut wire.desk.engine;
        let ticket = engine.client.wanted_fetch().unwrap().ticket;

        news.iter().for_each(|news| engine.client.fetched(&mut engine.common, ticket, news.clone()));

        wire.wait_for(Phase::Disconnected);
        assert!(wire.desk.console().contains(cause) && stored(&wire).is_empty(), "{}", wire.consoles());
    }
}
