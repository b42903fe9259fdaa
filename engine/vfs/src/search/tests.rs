use std::fs;

use super::*;
use crate::testing::Disk;
use crate::{BASE_GAME, find_install};

fn text(vfs: &Vfs, path: &str) -> String {
    String::from_utf8(vfs.read(path).unwrap()).unwrap()
}

fn openarena(home: &Disk) -> Vfs {
    let install = find_install().expect("OpenArena's data is installed");
    Vfs::open(&Roots { install, home: home.path("home"), base_game: BASE_GAME.into(), game: None })
}

#[test]
fn each_layer_hides_the_ones_before() {
    let disk = Disk::new();
    for layer in [
        "install/baseoa/pak2-players-mature.pk3",
        "install/baseoa/pak2-players.pk3",
        "install/baseoa/Z.pk3",
        "install/baseoa/_last.pk3",
        "install/baseoa/a.txt",
        "home/baseoa/a.pk3",
        "home/baseoa/b.pk3dir/a.txt",
        "home/baseoa/c.pk3",
        "home/baseoa/a.txt",
        "install/mod/a.pk3",
        "home/mod/a.pk3",
    ] {
        if layer.ends_with(".pk3") {
            disk.pak(layer, &[("a.txt", layer)]);
        } else {
            disk.file(layer, layer);
        }
        assert_eq!(text(&disk.open(Some("mod")), "a.txt"), layer);
    }
}

#[test]
fn case_and_slashes_are_ignored_in_paks_and_folders() {
    let disk = Disk::new();
    disk.pak("install/baseoa/a.pk3", &[("Models/My Gun.MD3", "packed"), ("empty.txt", ""), ("dir/", "")]);
    let vfs = disk.open(None);
    disk.file("home/baseoa/Demos/Duel.DM_71", "loose");

    assert_eq!(text(&vfs, r"/models\my gun.md3"), "packed");
    assert_eq!(text(&vfs, r"DEMOS\duel.dm_71"), "loose");
    assert_eq!(text(&vfs, "empty.txt"), "");
    for absent in ["dir", "demos", "", "nothing.txt"] {
        assert!(vfs.read(absent).unwrap_err().is_not_found(), "{absent}");
    }
}

#[test]
fn a_search_asks_only_the_folders_and_the_paks_that_have_the_file() {
    let disk = Disk::new();
    for number in 0..300 {
        let own = format!("maps/{number}.bsp");
        disk.pak(&format!("home/baseoa/{number:03}.pk3"), &[(&own, &own), ("all.txt", &own)]);
    }
    let vfs = disk.open(None);
    let asked = |path| vfs.candidates(&Name::parse(path).unwrap()).count();

    assert_eq!([asked("maps/none.bsp"), asked("maps/7.bsp"), asked("all.txt")], [2, 3, 302]);
    assert_eq!([text(&vfs, "MAPS/7.bsp"), text(&vfs, "all.txt")], ["maps/7.bsp", "maps/299.bsp"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folders_names_are_read_again_only_when_it_has_changed() {
    let disk = Disk::new();
    disk.file("home/baseoa/Old.cfg", "");
    let date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    let backdate = || File::open(disk.path("home/baseoa")).unwrap().set_modified(date).unwrap();
    backdate();
    let vfs = disk.open(None);
    assert!(vfs.exists("old.cfg"));

    disk.file("home/baseoa/Unnoticed.cfg", "");
    backdate();
    assert!(!vfs.exists("unnoticed.cfg") && vfs.exists("Unnoticed.cfg"));

    for name in ["A.cfg", "B.cfg", "C.cfg"] {
        disk.file(&format!("home/baseoa/{name}"), "");
        assert!(vfs.exists(&name.to_ascii_lowercase()), "{name}");
    }
}

#[test]
fn reads_stay_inside_the_game_folders() {
    let disk = Disk::new();
    disk.file("home/baseoa/a.txt", "");
    disk.file("home/secret.txt", "");
    let vfs = disk.open(None);
    let absolute = disk.path("home/secret.txt").display().to_string();
    for path in ["../secret.txt", r"..\secret.txt", &absolute, &format!("/{absolute}")] {
        assert!(vfs.read(path).is_err() && !vfs.exists(path), "{path}");
    }
    assert!(vfs.list("..", "").is_empty());
}

#[test]
fn loose_reads_pass_over_paks() {
    let disk = Disk::new();
    disk.pak("home/mod/a.pk3", &[("autoexec.cfg", "packed")]);
    disk.file("install/baseoa/autoexec.cfg", "installed");
    let vfs = disk.open(Some("mod"));
    assert_eq!(vfs.read_loose("autoexec.cfg").unwrap(), b"installed");
    assert!(vfs.read_home("autoexec.cfg").unwrap_err().is_not_found());
}

#[test]
fn the_place_counts_before_the_order_of_names() {
    let disk = Disk::new();
    let names = ["vm/ui.wasm", "vm/ui.qvm"];
    disk.pak("install/baseoa/a.pk3", &[("vm/ui.qvm", "base qvm"), ("vm/ui.wasm", "base wasm")]);
    disk.pak("install/mod/a.pk3", &[("vm/ui.qvm", "mod qvm")]);

    for (game, expected, is_stock) in [(None, "base wasm", true), (Some("mod"), "mod qvm", false)] {
        let vfs = disk.open(game);
        let found = vfs.locate_first(&names).unwrap();
        assert_eq!(vfs.read_located(&found).unwrap(), expected.as_bytes());
        assert_eq!(found.place.is_stock, is_stock);
    }
}

#[test]
fn lists_follow_the_search_path_without_duplicates() {
    let disk = Disk::new();
    let files = ["s/z.x", "s/B.x", "s/sub/c.x", "s/sub/deep/d.x", "s/e.y", "s2/f.x"].map(|name| (name, ""));
    disk.pak("install/baseoa/a.pk3", &files);
    disk.pak("install/baseoa/b.pk3", &[("s/m.x", ""), ("s/b.x", "")]);
    disk.file("home/baseoa/S/Z.X", "");
    disk.file("home/baseoa/S/own/g.x", "");
    let vfs = disk.open(None);
    assert_eq!(vfs.list("s/", ".x"), ["Z.X", "m.x", "b.x", "sub/c.x"]);
    assert_eq!(vfs.list("s", "/"), ["own", "sub"]);
}

#[test]
fn a_damaged_pak_is_named_and_skipped() {
    let disk = Disk::new();
    disk.pak("install/baseoa/good.pk3", &[("a.txt", "fine")]);
    let bytes = fs::read(disk.path("install/baseoa/good.pk3")).unwrap();
    for length in 0..bytes.len() - 2 {
        disk.file("install/baseoa/short.pk3", &bytes[..length]);
        let vfs = disk.open(None);
        assert!(vfs.warnings()[0].to_string().contains("short.pk3 is skipped: "), "{length}");
        assert_eq!(text(&vfs, "a.txt"), "fine");
    }
}

#[test]
fn no_changed_byte_gives_wrong_contents() {
    let disk = Disk::new();
    let contents = "a sentence that deflates, a sentence that deflates";
    disk.pak("install/baseoa/a.pk3", &[("a.txt", contents)]);
    let good = fs::read(disk.path("install/baseoa/a.pk3")).unwrap();
    let mut named = 0;
    for at in 0..good.len() {
        let mut bytes = good.clone();
        bytes[at] ^= 0x55;
        disk.file("install/baseoa/a.pk3", bytes);
        match disk.open(None).read("a.txt") {
            Ok(read) => assert_eq!(read, contents.as_bytes(), "byte {at}"),
            Err(error) if error.is_not_found() => {}
            Err(error) => {
                let message = error.to_string();
                assert!(message.starts_with("a.txt in ") && message.contains("a.pk3: "), "{message}");
                named += 1;
            }
        }
    }
    assert!(named > 20);
}

#[test]
fn an_oversized_entry_is_refused_unread() {
    let disk = Disk::new();
    disk.pak("install/baseoa/a.pk3", &[("a.txt", "small")]);
    let mut bytes = fs::read(disk.path("install/baseoa/a.pk3")).unwrap();
    let size_field = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap() + 24;
    bytes[size_field..][..4].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    disk.file("install/baseoa/a.pk3", bytes);
    assert!(matches!(disk.open(None).read("a.txt"), Err(VfsError::TooLarge { size: 0xF000_0000, .. })));
}

#[test]
fn a_reader_can_set_a_lower_limit() {
    let disk = Disk::new();
    disk.pak("install/baseoa/a.pk3", &[("a.txt", &"x".repeat(2048))]);
    let vfs = disk.open(None);
    assert_eq!(vfs.read_at_most("a.txt", 2048).unwrap().len(), 2048);
    let refusal = vfs.read_at_most("a.txt", 1024).unwrap_err().to_string();
    assert!(refusal.ends_with("2048 bytes is over the limit of 1 KiB"), "{refusal}");
}

#[test]
fn a_new_pak_outdates_the_search_path_but_a_loose_file_does_not() {
    let disk = Disk::new();
    let vfs = disk.open(None);
    vfs.write("games.log", b"").unwrap();
    assert!(vfs.is_current(vfs.roots()));
    disk.pak("home/baseoa/new.pk3", &[]);
    assert!(!vfs.is_current(vfs.roots()));
}

#[test]
fn openarena_paks_have_the_checksums_that_peers_expect() {
    let vfs = openarena(&Disk::new());
    assert!(vfs.warnings().is_empty());
    for (name, checksum) in [
        ("pak0.pk3", -1059476049),
        ("pak1-maps.pk3", 1809027058),
        ("pak2-players.pk3", 1807528105),
        ("pak2-players-mature.pk3", 267250180),
        ("pak4-textures.pk3", 1886599373),
        ("pak5-TA.pk3", 553326033),
        ("pak6-misc.pk3", 1197836179),
        ("pak6-patch085.pk3", -633993734),
        ("pak6-patch088.pk3", -693262601),
    ] {
        let place = vfs.places().find(|place| place.path.ends_with(name)).expect(name);
        assert_eq!(place.checksum(), Some(checksum), "{name}");
    }
}

#[test]
fn openarena_maps_are_listed_and_read() {
    let vfs = openarena(&Disk::new());
    assert!(vfs.list("maps", ".bsp").contains(&"oa_dm1.bsp".to_owned()));
    assert!(vfs.read("MAPS/OA_DM1.BSP").unwrap().starts_with(b"IBSP"));
}

#[test]
fn matches_share_the_paks_of_their_fleet_but_not_their_files_or_references() {
    let disk = Disk::new();
    disk.pak("home/baseoa/map.pk3", &[("maps/a.bsp", "a")]);
    disk.file("home/mod/motd.cfg", "shared");
    let fleet = disk.open(None);
    let [one, two] = ["one", "two"].map(|name| fleet.for_match(name, Some("mod".to_owned())));
    assert!(std::sync::Arc::ptr_eq(&one.index, &two.reopen(two.roots()).index));
    assert!(one.has_its_game() && !fleet.for_match("three", Some("typo".to_owned())).has_its_game());

    one.write("motd.cfg", b"own").unwrap();
    one.read("maps/a.bsp").unwrap();

    assert!(disk.path("home/matches/one/mod/motd.cfg").is_file());
    assert_eq!([&one, &two].map(|vfs| vfs.read("motd.cfg").unwrap()), [&b"own"[..], b"shared"]);
    assert_eq!([&one, &two].map(|vfs| vfs.paks().any(|pak| pak.is_referenced())), [true, false]);
    assert!(!crate::is_game_name("Matches"));
}
