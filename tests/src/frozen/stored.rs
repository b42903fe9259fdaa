//! The files in an operator's home and in a player's mean what they did.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use harena_arena::Visitor;
use harena_common::History;
use harena_console::{Args, Rights};
use harena_policy::{Policy, Want};
use harena_vfs::Chosen;
use harena_vm::host::Phase;
use zip::{ZipArchive, ZipWriter};

use super::{authored, fleet, home_of, modules, pit, releases};
use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;
use crate::menus::visitor::Visitor as _;
use crate::reloading::{assert_has, output};

/// What people write by hand, or a program does only after much play.
const TYPED: [(&str, &str); 3] = [
    (
        "policy.toml",
        "format = 1\npinned_only = false\n\n[mods.tallies]\nmemory = 300\ntime = 2000\ndisk = 16\n\
         commands = [\"banaddr\"]\ncvars = [\"sv_dlURL\"]\nread = [\"modes/*.cfg\"]\nwrite = [\"maps/*.cfg\"]\n\n\
         [mods.pinned]\nsha256 = [\"0707070707070707070707070707070707070707070707070707070707070707\"]\n",
    ),
    (
        "baseoa/progress.dat",
        "harena-progress 1\naward 12 Gauntlet\naward 137 Frags\narena 0,0,2,1,0 pit\nend\n",
    ),
    (
        "baseoa/scripts/arenas.txt",
        "{\nmap pit\nlongname \"The pit\"\nbots pip\ntype single\nspecial training\n}\n",
    ),
];

const OWNER: &str = "00000000000000000000000000000001";
const PEST: &str = "00000000000000000000000000000002";

/// Has a server and a game leave their files in `home`.
pub fn make(home: Home) -> Home {
    let home = TYPED.iter().fold(fleet::with_matches(home), |home, (path, text)| home.with(path, text));
    // In a home of its own, since the other files go with the installed data.
    let choice = choice(Path::new("other")).to_bytes(Path::new("other")).unwrap();
    let home = home.with(&Chosen::file(Path::new("other")).to_string_lossy(), choice);
    make_players(make_operators(home)).with("tallies/tallies-2.1.0.pk3", without_modules(&authored::C.pak))
}

fn choice(home: &Path) -> Chosen {
    Chosen { folder: home.join("My games/Quake III"), base_game: "baseq3".to_owned() }
}

fn key() -> Vec<u8> {
    (b'a'..=b'z').cycle().take(harena_vfs::KEY_BYTES).collect()
}

fn make_operators(home: Home) -> Home {
    let mut arena = Arena::start(home, &format!("{} +map pit", pit::SETTINGS));
    for (name, guid, address) in [("ana", OWNER, "198.51.100.1:1"), ("pest", PEST, "198.51.100.2:1")] {
        arena.connect_as(Visitor::named(name).with("cl_guid", guid).at(address)).unwrap();
    }
    arena.run_for(500);
    arena.operate("!setlevel ana 4; !ban pest 0 camping");
    arena.operate("banaddr 192.0.2.0/24; exceptaddr 192.0.2.7; banaddr 2001:db8::/32");
    arena.operate("seta sv_hostname \"The ^1old^7 pit, est. 1999\"; capturelimit 3");
    arena.host.common.save_settings("").unwrap();
    History::new(arena.host.common.vfs.clone()).add("map pit; say \"hello\"").unwrap();
    arena.home
}

fn make_players(home: Home) -> Home {
    let mut desk = Desk::start(home.with("qkey", key()), &format!("{} +map pit", pit::SETTINGS));
    desk.wait_for(Phase::Playing);
    desk.operate("unbindall; bind MOUSE2 +zoom; bind F5 \"vstr mine\"; seta mine \"echo one; echo two\"");
    desk.operate("name ^3Ana; sensitivity 2.75; seta ui_welcomed 1; record walk");
    desk.run_for(500);
    desk.operate("say Follow me; +forward");
    desk.run_for(1000);
    desk.operate("-forward; stoprecord; disconnect");
    desk.run_for(100);

    let mut desk = Desk::start(desk.quit().with("sample/vm/ui.wasm", modules::ui()), "+set fs_game sample");
    desk.operate("ui_tour");
    desk.quit()
}

/// A packed mod, but for the built code.
fn without_modules(pak: &[u8]) -> Vec<u8> {
    let (mut whole, mut rest) =
        (ZipArchive::new(Cursor::new(pak)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..whole.len() {
        let file = whole.by_index_raw(index).unwrap();
        if !file.name_raw().starts_with(b"vm/") {
            rest.raw_copy_file(file).unwrap();
        }
    }
    rest.finish().unwrap().into_inner()
}

/// Each `seta` in the file `config` of `release` is in force.
fn assert_settings(release: &Path, config: &str, common: &harena_common::Common) {
    let text = fs::read_to_string(release.join("home/baseoa").join(config)).unwrap();
    let settings: Vec<_> = text.lines().map(Args::parse).filter(|args| args.name() == "seta").collect();
    let is_lost = |args: &&Args| {
        let is_on_command_line =
            ["sv_master", "net_enabled", "cl_motd"].iter().any(|it| args.get(1).starts_with(it));
        !is_on_command_line
            && common.cvars.get(args.get(1), Rights::Operator).map(|it| it.text()) != Some(args.get(2))
    };
    let lost: Vec<_> = settings.iter().filter(is_lost).map(Args::line).collect();
    assert!(settings.len() > 20 && lost.is_empty(), "{config}: {lost:#?}");
}

pub fn check_operators(release: &Path) {
    let mut arena = Arena::start(home_of(release), &format!("{} +map pit", pit::SETTINGS));
    assert_settings(release, "q3config_server.cfg", &arena.host.common);
    assert_eq!(arena.cvar("sv_hostname"), "The ^1old^7 pit, est. 1999");
    assert_eq!(History::new(arena.host.common.vfs.clone()).lines(), ["map pit; say \"hello\""]);

    let mut refusal = |guid, address| {
        arena
            .connect_as(Visitor::named("guest").with("cl_guid", guid).at(address))
            .err()
            .map(|it| it.to_string())
    };
    assert!(refusal("", "192.0.2.9:1").is_some() && refusal("", "[2001:db8::9]:1").is_some());
    assert_eq!(refusal("", "192.0.2.7:1"), None);
    assert_has(&refusal(PEST, "203.0.113.1:1").unwrap(), &["camping"]);
    assert_has(&output(&mut arena, "!listadmins"), &["ana", "Senior Admin"]);

    let policy = Policy::parse(Policy::FILE, &fs::read(arena.home.path(Policy::FILE)).unwrap()).unwrap();
    let granted = policy.of("tallies").permissions;
    assert_eq!([granted.memory(), granted.time(), granted.disk()], [Some(300), Some(2000), Some(16)]);
    assert!(granted.allow(&Want::Command("banaddr".into())) && granted.iter().count() == 7);
    assert!(policy.of("pinned").pins.unwrap().iter().map(|pin| pin.0).eq([[7; 32]]));
}

pub fn check_players(release: &Path) {
    let other = release.join("home/other");
    assert_eq!(Chosen::read(&other).unwrap(), Some(choice(&other)));

    let mut desk = Desk::start(home_of(release), "");
    desk.choose(&["Single player"]);
    ["Won on Hard", "137"].into_iter().for_each(|text| desk.sees(text));

    desk.operate("demo walk");
    desk.wait_for(Phase::Playing);
    let start = desk.engine.client.player().unwrap().origin;
    desk.run_for(1200);
    assert!(desk.engine.client.player().unwrap().origin.distance(start) > 100.0);
    assert_settings(release, "q3config.cfg", &desk.engine.common);
    assert_has(&desk.command("bind F5; vstr mine"), &["vstr mine", "one\ntwo"]);
    assert_has(&desk.console(), &["Follow me"]);
    assert_eq!(desk.engine.common.vfs.roots().key(|| panic!("the key is not found")).unwrap(), key());

    let mut desk = Desk::start(desk.quit().with("sample/vm/ui.wasm", modules::ui()), "+set fs_game sample");
    let favorites = "(\"favorites\", [(\"127.0.0.1:27961\", \"Friday night\"), (\"[::1]:27962\", \"\")])";
    assert_has(&desk.command("ui_tour"), &[favorites, "(\"tallies\", \"2.1.0\", 7)"]);
}

/// What modules have left runs with their rights: the lines that the settings mark, and the files in the ledger.
pub fn check_rights(release: &Path) {
    let settings = fs::read_to_string(release.join("home/baseoa/q3config.cfg")).unwrap();
    let marks: BTreeSet<_> = settings.lines().filter_map(|line| Some(line.rsplit_once("\" //")?.1)).collect();
    let marked: String = marks
        .iter()
        .map(|mark| format!("set marked 1 //{mark}\nset rconPassword theirs //{mark}\n"))
        .collect();
    let home = home_of(release)
        .with("baseoa/unlisted.log", "set rconPassword mine")
        .with("baseoa/marked.cfg", marked)
        .with("baseoa/games.log", "set listed 1; set rconPassword theirs");

    let arena = Arena::start(home, "+exec unlisted.log +exec marked.cfg +exec games.log");

    assert_eq!(["marked", "listed", "rconPassword"].map(|name| arena.cvar(name)), ["1", "1", "mine"]);
}

#[test]
fn what_modules_left_under_each_release_gains_no_rights() {
    releases().iter().for_each(|release| check_rights(release));
}

#[test]
fn an_operators_files_from_each_release_are_in_force() {
    releases().iter().for_each(|release| check_operators(release));
}

#[test]
fn a_players_files_from_each_release_are_in_force() {
    releases().iter().for_each(|release| check_players(release));
}
