//! The paks on the search path as peers see them, and the proof that a pure server asks for.

use std::fs::File;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::pak::Pak;
use crate::{Place, Vfs};

/// How many referenced paks a proof names, so that it fits in one reliable command.
const MAX_PROVEN: usize = 64;

/// A pak on the search path.
#[derive(Clone, Copy)]
pub struct MountedPak<'a> {
    pub(crate) place: &'a Place,
    pub(crate) pak: &'a Pak,
    pub(crate) referenced: &'a AtomicBool,
    pub(crate) in_mod: bool,
}

impl<'a> MountedPak<'a> {
    /// Where it is.
    pub fn place(&self) -> &'a Place {
        self.place
    }

    /// What peers call it: the game folder and the file's name without `.pk3`, such as `baseoa/pak0`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.place.game, self.place.stem())
    }

    /// The number by which peers know it.
    pub fn checksum(&self) -> i32 {
        self.pak.checksum
    }

    /// Its checksum salted with a server's `feed`, which only someone who has the pak can work out.
    pub fn pure_checksum(&self, feed: i32) -> i32 {
        self.pak.pure_checksum(feed)
    }

    /// Whether a match needs it: it is a mod's, or has been read from since [`Vfs::clear_references`].
    ///
    /// Scripts, lists, level shots and the game module do not count, as those are read from every pak.
    pub fn is_referenced(&self) -> bool {
        self.in_mod || self.referenced.load(Relaxed)
    }

    /// Whether it is one of OpenArena 0.8.8's own, or Debian's stand-in for one.
    pub fn is_openarenas(&self) -> bool {
        self.place.is_openarenas()
    }

    /// The pak's own file, for sending it to a client.
    pub fn open(&self) -> io::Result<File> {
        File::open(&self.place.path)
    }
}

impl Vfs {
    /// Forgets which paks have been read from, as before a new map.
    pub fn clear_references(&self) {
        self.paks().for_each(|mounted| mounted.referenced.store(false, Relaxed));
    }

    /// The pure checksums that start a proof: those of the paks with cgame and with the ui, or else 0.
    ///
    /// Stock peers look for the QVMs, so those count even when WebAssembly runs in their place.
    pub fn module_checksums(&self, feed: i32) -> [i32; 2] {
        ["cgame", "ui"].map(|module| {
            let found = ["qvm", "wasm"].iter().find_map(|kind| self.pak_with(&format!("vm/{module}.{kind}")));
            found.map_or(0, |pak| pak.pure_checksum(feed))
        })
    }

    /// What follows the server id in a client's `cp` command.
    pub fn pure_proof(&self, feed: i32) -> String {
        let mut sums = Vec::new();
        for pak in self.paks().filter(MountedPak::is_referenced).take(MAX_PROVEN) {
            // A server takes one pak named twice for cheating.
            sums.extend(Some(pak.pure_checksum(feed)).filter(|sum| !sums.contains(sum)));
        }
        let check = sums.iter().fold(feed ^ sums.len() as i32, |check, sum| check ^ sum);
        let [cgame, ui] = self.module_checksums(feed);
        let list: String = sums.iter().map(|sum| format!("{sum} ")).collect();
        format!("{cgame} {ui} @ {list}{check}")
    }
}

/// Whether reading the file `key` makes its pak one that the match needs.
pub(crate) fn is_reference(key: &str) -> bool {
    const FROM_EVERY_PAK: [&str; 7] = [".shader", ".txt", ".cfg", ".config", ".bot", ".arena", ".menu"];
    !FROM_EVERY_PAK.iter().any(|extension| key.ends_with(extension))
        && !key.starts_with("vm/qagame.")
        && !key.contains("levelshots")
}

/// Whether a pure server lets its clients read the loose file `key`.
pub(crate) fn is_allowed_loose(key: &str) -> bool {
    let extension = key.rsplit_once('.').map_or("", |(_, extension)| extension);
    matches!(extension, "cfg" | "menu" | "game" | "dat") || extension.starts_with("dm_")
}

#[cfg(test)]
mod tests {
    use crate::testing::Disk;
    use crate::{ServerPaks, Vfs, checksum};

    fn names(vfs: &Vfs, referenced_only: bool) -> Vec<String> {
        vfs.paks().filter(|pak| pak.is_referenced() || !referenced_only).map(|pak| pak.name()).collect()
    }

    #[test]
    fn a_pak_is_referenced_by_its_content_or_by_being_the_mods() {
        let disk = Disk::new();
        disk.pak("install/baseoa/map.pk3", &[("maps/a.bsp", "a")]);
        disk.pak("install/baseoa/other.PK3", &[("scripts/b.arena", "b"), ("levelshots/b.jpg", "b")]);
        disk.pak("home/mod/code.pk3", &[("c", "c")]);
        let vfs = disk.open(Some("mod"));
        for file in ["maps/a.bsp", "scripts/b.arena", "levelshots/b.jpg"] {
            vfs.read(file).unwrap();
        }
        assert_eq!(names(&vfs, false), ["mod/code", "baseoa/other", "baseoa/map"]);
        assert_eq!(names(&vfs, true), ["mod/code", "baseoa/map"]);
        vfs.clear_references();
        assert_eq!(names(&vfs, true), ["mod/code"]);
    }

    #[test]
    fn the_proof_salts_each_pak_once_with_the_feed() {
        let disk = Disk::new();
        for copy in ["home/mod/a.pk3", "install/mod/a.pk3"] {
            disk.pak(copy, &[("vm/cgame.qvm", "123456789"), ("vm/ui.qvm", "")]);
        }
        // The CRC of those nine digits is CBF43926.
        let sum = checksum(b"\x07\0\0\0\x26\x39\xF4\xCB").cast_signed();
        assert_eq!(disk.open(Some("mod")).pure_proof(7), format!("{sum} {sum} @ {sum} {}", 7 ^ sum ^ 1));
    }

    #[test]
    fn a_pure_server_chooses_the_paks_and_their_order() {
        let disk = Disk::new();
        for name in ["a", "b", "c"] {
            disk.pak(&format!("install/baseoa/{name}.pk3"), &[("skin.tga", name)]);
        }
        disk.file("home/baseoa/skin.tga", "bright");
        disk.file("home/baseoa/z.pk3dir/skin.tga", "bright");
        disk.file("home/baseoa/scripts/see_through.shader", "");
        disk.file("home/baseoa/mine.cfg", "");
        disk.file("home/baseoa/demos/last.dm_71", "");
        let own = disk.open(None);
        let [_, b, a] = own.paks().map(|pak| pak.checksum()).collect::<Vec<_>>()[..] else { panic!() };

        let vfs = Vfs::open_for(own.roots(), &ServerPaks { pure: vec![a, 5, b], referenced: vec![] });
        assert_eq!(names(&vfs, false), ["baseoa/a", "baseoa/b"]);
        assert_eq!(vfs.read("skin.tga").unwrap(), b"a");
        assert!(vfs.list("scripts", ".shader").is_empty());
        assert!(vfs.exists("mine.cfg") && vfs.list("demos", "") == ["last.dm_71"]);
        assert_eq!(vfs.read_home("skin.tga").unwrap(), b"bright", "the engine still sees its own files");
    }
}
