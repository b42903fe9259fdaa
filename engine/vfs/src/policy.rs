//! Which files may be written at all, and which ones modules are kept from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use harena_formats::text;

use crate::name::Name;
use crate::{Located, MAX_FILE_SIZE, Place, PlaceKind, Vfs, VfsError, loose, platform};

/// Extensions of what this engine, another engine or the system would run.
const RUNNABLE: &[&str] = &[
    "app", "appimage", "bash", "bat", "cmd", "com", "command", "cpl", "cwasm", "desktop", "dll", "dylib",
    "exe", "hta", "jar", "js", "jse", "lnk", "msi", "pif", "pk3", "pk3dir", "ps1", "py", "qvm", "reg", "scf",
    "scr", "sh", "so", "url", "vbe", "vbs", "wasm", "wsf",
];

/// A game reads the others, such as `g_password`, as cvars.
const HIDDEN_PASSWORDS: [&str; 2] = ["rconpassword", "sv_privatepassword"];

/// How many bytes are searched for those, in a file that is not called a config.
const MAX_SEARCHED: u64 = 1 << 20;

impl Vfs {
    /// Withholds the files that a module must not read: keys, the console's log and history, saved
    /// settings, recordings, loose files that give a password hidden from modules, and links out of a mod's folder. Map
    /// and vote lists pass.
    pub fn check_module_read(&self, path: &str) -> Result<(), VfsError> {
        let name = module_name(path)?;
        let withheld = |reason| Err(VfsError::Withheld { file: path.to_owned(), reason });
        let secret = || withheld("it may hold keys or passwords");
        if name.key.split('/').any(is_private) {
            return secret();
        }
        let Some(Located { place, .. }) =
            self.locate_first(&[path]).filter(|at| at.place.checksum().is_none())
        else {
            return Ok(());
        };
        let Some(file) = loose::find(&place.path, &name).and_then(|file| file.canonicalize().ok()) else {
            return Ok(());
        };
        if !place.is_stock && !game_folder(&place).is_some_and(|folder| file.starts_with(folder)) {
            return withheld("it is a link that leads out of the mod's folder");
        }
        let real_name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_config = is_config(name.file_name()) || is_config(&real_name);
        let mut start = Vec::new();
        let searched = if is_config { MAX_FILE_SIZE } else { MAX_SEARCHED };
        let read = File::open(&file).and_then(|file| file.take(searched).read_to_end(&mut start));
        read.map_err(|cause| VfsError::Read { file: path.to_owned(), place: place.path, cause })?;
        if is_private(&real_name) || gives_password(&start, is_config) {
            return secret();
        }
        Ok(())
    }

    /// Refuses the files that a module must not write: those that nobody may, and the engine's own.
    /// Withholds every other config, since the operator might later run it.
    pub fn check_module_write(&self, path: &str) -> Result<(), VfsError> {
        check_write(path)?;
        let name = module_name(path)?;
        // A folder of such a name would keep the engine from making the file.
        if name.key.split('/').any(|part| is_private(part) || is_engines_own(part)) {
            Err(VfsError::refused(path, "modules cannot write the engine's own files"))
        } else if loose::find(&self.writable_dir(), &name).is_some_and(|file| is_program(&file)) {
            Err(VfsError::refused(path, "it is a program"))
        } else if name.key.split('/').any(is_config) {
            Err(VfsError::Withheld { file: path.to_owned(), reason: "it is a config" })
        } else {
            Ok(())
        }
    }
}

/// The rules for every write, the engine's included.
pub(crate) fn check_write(path: &str) -> Result<Name<'_>, VfsError> {
    let name = Name::parse(path)?;
    let reason = if name.key.is_empty() || path.ends_with(['/', '\\']) {
        "a file name is needed"
    } else if path.starts_with(['/', '\\']) {
        "the name must be relative to the game folder"
    } else if !name.is_portable() {
        "the name has a character, an ending or a device name that Windows reserves"
    } else if name.key.split('/').any(is_runnable) {
        "programs, modules and paks cannot be written"
    } else {
        return Ok(name);
    };
    Err(VfsError::refused(path, reason))
}

fn module_name(path: &str) -> Result<Name<'_>, VfsError> {
    let name = Name::parse(path)?;
    if !path.is_ascii() && String::from_utf8_lossy(&text::encode(path)).contains(is_disguise) {
        return Err(VfsError::refused(path, "macOS would take the name for another"));
    }
    // On Windows `Q3CONF~1.CFG` is another name for `q3config_server.cfg`.
    let stem = name.file_name().split('.').next().unwrap_or_default();
    match stem.rsplit_once('~') {
        Some((_, number)) if stem.len() <= 8 && number.parse::<u32>().is_ok() => {
            Err(VfsError::refused(path, "Windows would take the name as short for another"))
        }
        _ => Ok(name),
    }
}

/// Whether a file system that ignores case by Unicode's rules passes over `character`, or reads it as ASCII: the
/// long s, the sign for kelvins and the ligatures. `qagame.waſm` would be a module there.
fn is_disguise(character: char) -> bool {
    matches!(character, '\u{17F}' | '\u{212A}' | '\u{FB00}'..='\u{FB06}')
        || matches!(character, '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{206A}'..='\u{206F}' | '\u{FEFF}')
}

fn is_runnable(component: &str) -> bool {
    // A library may carry its version after the extension, as in `libz.so.1`.
    let unversioned = component.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let extension = component.rsplit_once('.').map(|(_, extension)| extension);
    unversioned.ends_with(".so") || extension.is_some_and(|extension| RUNNABLE.contains(&extension))
}

fn game_folder(place: &Place) -> Option<PathBuf> {
    let folder = if place.kind == PlaceKind::PakFolder { place.path.parent()? } else { &place.path };
    folder.canonicalize().ok()
}

/// Whether a config names a hidden password other than to empty it, or another file has a line that sets one.
fn gives_password(bytes: &[u8], is_config: bool) -> bool {
    let text = text::decode_file(bytes).to_ascii_lowercase();
    let sets_one = |line: &str| {
        let mut words = line.split([' ', '\t', '"', '+', '/']).filter(|word| !word.is_empty());
        words.find(|word| !word.starts_with("set")).is_some_and(|word| HIDDEN_PASSWORDS.contains(&word))
    };
    let mut mentions =
        text.split(['\n', '\r', ';']).filter(|line| HIDDEN_PASSWORDS.iter().any(|it| line.contains(it)));
    let empties_one = |line: &str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], [set, _, "\"\""] if set.starts_with("set"));
    mentions.any(|line| !empties_one(line) && (is_config || sets_one(line) || line.contains("+set ")))
}

/// Some file systems mark every file as executable, so that alone says little.
fn is_program(file: &Path) -> bool {
    let mut start = [0; 2];
    file.metadata().is_ok_and(|about| platform::is_executable(&about))
        && (file.extension().is_none()
            || File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && matches!(&start, b"#!" | b"\x7fE"))
}

fn is_config(file: &str) -> bool {
    file.ends_with(".cfg")
}

/// What the engine acts on, beside the files that modules cannot even read.
fn is_engines_own(file: &str) -> bool {
    matches!(file, "default.cfg" | "mod.toml") || file.starts_with("serverbans") || file.ends_with(".save")
}

fn is_private(file: &str) -> bool {
    matches!(file, "q3key" | "qkey" | "autoexec.cfg" | "qconsole.log" | "q3history")
        || file.starts_with('.')
        || file.starts_with("q3config")
        || file.ends_with("server.cfg")
        || file.ends_with(".key")
        || file.ends_with(".replay")
}

#[cfg(test)]
mod tests {
    use crate::testing::Disk;

    #[test]
    fn modules_read_map_lists_but_no_secrets() {
        let disk = Disk::new();
        disk.file("home/baseoa/mappools/maps_dm.cfg", "oa_dm1\noa_dm2\n");
        disk.file("home/baseoa/ctf.cfg", "set rconPassword hunter2\n");
        disk.file("home/baseoa/vote.cfg", "set g_password x\nseta rconPassword \"\"\n");
        let wide: Vec<u8> =
            "\u{feff}set sv_privatePassword x".encode_utf16().flat_map(u16::to_le_bytes).collect();
        disk.file("home/baseoa/wide.cfg", wide);
        let vfs = disk.open(None);
        for path in ["mappools/maps_dm.cfg", "vote.cfg", "models/players/sarge/animation.cfg", "admin.dat"] {
            assert!(vfs.check_module_read(path).is_ok(), "{path}");
        }
        for path in
            ["CTF.cfg", "wide.cfg", "Q3KEY", "./server.cfg", "/q3config.cfg/", "qconsole.log", "Q3CONF~1.CFG"]
        {
            assert!(vfs.check_module_read(path).is_err(), "{path}");
        }
    }

    #[test]
    fn a_copy_of_a_config_keeps_its_secret_but_a_menu_may_name_the_cvar() {
        let disk = Disk::new();
        disk.file("home/baseoa/ctf.cfg.bak", "map x; seta \"rconPassword\" hunter2\n");
        disk.file("home/baseoa/start.txt", "harena-server +set rconpassword hunter2");
        disk.file("home/baseoa/admin.menu", "itemDef { cvar \"rconPassword\" }");
        let readable = ["ctf.cfg.bak", "start.txt", "admin.menu"]
            .map(|it| disk.open(None).check_module_read(it).is_ok());
        assert_eq!(readable, [false, false, true]);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_in_a_mod_leads_to_nothing_that_its_module_could_not_read() {
        let disk = Disk::new();
        for file in ["private/diary.txt", "home/mod/qkey", "home/mod/notes.txt", "install/baseoa/x"] {
            disk.file(file, "text");
        }
        let link = |to, from| std::os::unix::fs::symlink(disk.path(to), disk.path(from)).unwrap();
        link("private/diary.txt", "home/mod/a.txt");
        link("private", "home/mod/all.pk3dir");
        link("home/mod/qkey", "home/mod/b.txt");
        link("home/mod/notes.txt", "home/mod/c.txt");
        link("private/diary.txt", "install/baseoa/d.txt");
        let vfs = disk.open(Some("mod"));
        let readable =
            ["a.txt", "diary.txt", "b.txt", "c.txt", "d.txt"].map(|it| vfs.check_module_read(it).is_ok());
        assert_eq!(readable, [false, false, false, true, true]);
    }

    #[test]
    #[cfg(unix)]
    fn modules_do_not_rewrite_the_operators_scripts() {
        let disk = Disk::new();
        for (name, text) in
            [("start", "harena-server"), ("start.srv", "#!/bin/sh"), ("games.log", "0:00 InitGame")]
        {
            disk.file(&format!("home/baseoa/{name}"), text);
            let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
            std::fs::set_permissions(disk.path("home/baseoa").join(name), mode).unwrap();
            assert_eq!(disk.open(None).check_module_write(name).is_ok(), name == "games.log");
        }
    }

    #[test]
    fn a_name_cannot_pass_for_another_by_unicodes_rules_of_case() {
        let vfs = Disk::new().open(None);
        let is_allowed =
            |name: &str| vfs.check_module_write(&harena_formats::text::decode(name.as_bytes())).is_ok();
        for name in ["vm/qagame.wa\u{17F}m", "a.p\u{212A}3", "q3con\u{FB01}g.txt", "autoexec.c\u{200C}fg"] {
            assert!(!is_allowed(name), "{name}");
        }
        assert!(is_allowed("stats/Zoë ı Śmiały.txt"));
    }

    #[test]
    fn modules_write_logs_and_data_but_no_configs() {
        let vfs = Disk::new().open(None);
        for path in ["games.log", "admin.dat", "admin.log", "challenges.dat", "stats/2024.12.01.xml"] {
            assert!(vfs.check_module_write(path).is_ok(), "{path}");
        }
        for path in [
            "autoexec.cfg",
            "Q3CONFIG.CFG",
            "cfg/later.cfg",
            "a.cfg.",
            "q3key",
            "vm/ui.qvm",
            ".git/config",
            "serverbans.dat/x",
            "a.cfg/x",
        ] {
            assert!(vfs.check_module_write(path).is_err(), "{path}");
        }
    }
}
