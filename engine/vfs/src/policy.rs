//! Which files may be written at all, and which ones modules are kept from.

use harena_formats::text;

use crate::name::Name;
use crate::{Vfs, VfsError};

/// Extensions of what this engine, another engine or the system would run.
const RUNNABLE: &[&str] = &[
    "app", "appimage", "bash", "bat", "cmd", "com", "command", "cpl", "cwasm", "desktop", "dll", "dylib",
    "exe", "hta", "jar", "js", "jse", "lnk", "msi", "pif", "pk3", "pk3dir", "ps1", "py", "qvm", "reg", "scf",
    "scr", "sh", "so", "url", "vbe", "vbs", "wasm", "wsf",
];

/// A game reads the others, such as `g_password`, as cvars.
const HIDDEN_PASSWORDS: [&str; 2] = ["rconpassword", "sv_privatepassword"];

impl Vfs {
    /// Refuses the files that a module must not read: keys, the console's log and history, saved
    /// settings, and any loose config that names a password hidden from modules. Map and vote lists pass.
    pub fn check_module_read(&self, path: &str) -> Result<(), VfsError> {
        let name = module_name(path)?;
        let has_password = || {
            let config = text::decode_file(&self.read_loose(path).unwrap_or_default()).to_ascii_lowercase();
            HIDDEN_PASSWORDS.iter().any(|cvar| config.contains(cvar))
        };
        if is_private(&name) || is_config(&name) && has_password() {
            return Err(VfsError::refused(path, "modules cannot read files that may hold keys or passwords"));
        }
        Ok(())
    }

    /// Refuses the files that a module must not write: those that nobody may, those that it may
    /// not read, and every config, since the operator might later run it.
    pub fn check_module_write(&self, path: &str) -> Result<(), VfsError> {
        check_write(path)?;
        let name = module_name(path)?;
        if is_private(&name) || is_config(&name) {
            return Err(VfsError::refused(path, "modules cannot write configs or the engine's own files"));
        }
        Ok(())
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
    // On Windows `Q3CONF~1.CFG` is another name for `q3config_server.cfg`.
    let stem = name.file_name().split('.').next().unwrap_or_default();
    match stem.rsplit_once('~') {
        Some((_, number)) if stem.len() <= 8 && number.parse::<u32>().is_ok() => {
            Err(VfsError::refused(path, "Windows would take the name as short for another"))
        }
        _ => Ok(name),
    }
}

fn is_runnable(component: &str) -> bool {
    // A library may carry its version after the extension, as in `libz.so.1`.
    let unversioned = component.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let extension = component.rsplit_once('.').map(|(_, extension)| extension);
    unversioned.ends_with(".so") || extension.is_some_and(|extension| RUNNABLE.contains(&extension))
}

fn is_config(name: &Name) -> bool {
    name.key.ends_with(".cfg")
}

fn is_private(name: &Name) -> bool {
    let file = name.file_name();
    matches!(file, "q3key" | "qkey" | "autoexec.cfg" | "qconsole.log" | "q3history")
        || file.starts_with('.')
        || file.starts_with("q3config")
        || file.ends_with("server.cfg")
        || file.ends_with(".key")
}

#[cfg(test)]
mod tests {
    use crate::testing::Disk;

    #[test]
    fn modules_read_map_lists_but_no_secrets() {
        let disk = Disk::new();
        disk.file("home/baseoa/mappools/maps_dm.cfg", "oa_dm1\noa_dm2\n");
        disk.file("home/baseoa/ctf.cfg", "set rconPassword hunter2\n");
        disk.file("home/baseoa/vote.cfg", "set g_password \"\"\n");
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
    fn modules_write_logs_and_data_but_no_configs() {
        let vfs = Disk::new().open(None);
        for path in ["games.log", "admin.dat", "admin.log", "challenges.dat", "stats/2024.12.01.xml"] {
            assert!(vfs.check_module_write(path).is_ok(), "{path}");
        }
        for path in ["autoexec.cfg", "Q3CONFIG.CFG", "cfg/later.cfg", "a.cfg.", "q3key", "vm/ui.qvm"] {
            assert!(vfs.check_module_write(path).is_err(), "{path}");
        }
    }
}
