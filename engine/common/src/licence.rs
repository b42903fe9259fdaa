//! The policy file: whether a mod's module may run, and with what permissions.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::Read;
use std::{fs, path};

use harena_console::ModuleKind;
use harena_policy::{Digest, Grant, Manifest, Permissions, Policy};
use harena_vfs::{Located, Vfs, path_text, replace_file};
use sha2::{Digest as _, Sha256};

use crate::Common;

/// Enough of a policy for its reader to see that it is too long.
const MAX_POLICY_BYTES: u64 = 2 << 20;

/// What the policy says of one module. A stock module has the default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Licence {
    /// What it may do beyond the safe default.
    pub granted: Permissions,
    pub(crate) digest: Option<Digest>,
    pub(crate) is_download: bool,
    /// Whether it is the base game's, standing in for one that the mod lacks.
    pub(crate) is_borrowed: bool,
}

/// What the engine calls a module's file in `vm/`, without the extension.
pub fn module_stem(kind: ModuleKind) -> &'static str {
    match kind {
        ModuleKind::Game => "qagame",
        ModuleKind::Cgame => "cgame",
        ModuleKind::Ui => "ui",
    }
}

/// The SHA-256 by which a policy pins the module in `bytes`.
pub fn digest(bytes: &[u8]) -> Digest {
    Digest(Sha256::digest(bytes).into())
}

impl Common {
    /// The first module of a kind on the search path, unless that is OpenArena's own.
    pub fn module_file(&self, kind: ModuleKind) -> Option<Located> {
        module_in(&self.vfs, kind)
    }

    /// What the policy file, as it is now, allows the module `bytes` from `file`; or why it may not run.
    pub fn license(&mut self, file: &Located, bytes: &[u8]) -> Result<Licence, String> {
        // A slip in the file must not undo the pins in it.
        let policy =
            self.policy().map_err(|error| format!("no mod runs until the policy is mended: {error}"))?;
        let Grant { permissions, pins } = policy.of(&file.place.game);
        let (digest, is_download) = (digest(bytes), file.place.is_download);
        let is_pinned = pins.as_ref().is_some_and(|pins| pins.contains(&digest));
        if !is_pinned && (pins.is_some() || policy.pinned_only) {
            let remedy =
                format!("To allow it, add \"{digest}\" to sha256 {}", self.place_in_policy(&file.place.game));
            return Err(format!("the policy does not pin this file. {remedy}"));
        }
        let is_borrowed = !is_the_mods_own(&self.vfs, file);
        let licence =
            Licence { granted: Permissions::default(), digest: Some(digest), is_download, is_borrowed };
        if is_borrowed {
            return Ok(licence);
        }
        // Any server can send a mod under the name of one that is trusted.
        let granted = if is_download && !is_pinned { Permissions::default() } else { permissions };
        match manifest_of(&self.vfs).map(|manifest| manifest.asks.beyond(&granted)) {
            Ok(lacking) if lacking.is_empty() => {}
            Ok(lacking) => self.remark(format!("this mod asks to {lacking}. The command permit grants that")),
            Err(error) => self.remark(error),
        }
        Ok(Licence { granted, ..licence })
    }

    /// What `permit` would add to the policy: what the mod of `vfs` asks for, and its pins where those are needed.
    pub(crate) fn wanted_grant(&self, vfs: &Vfs) -> Result<Grant, String> {
        let policy = self.policy()?;
        let old = policy.of(vfs.roots().current_game());
        let files = ModuleKind::ALL.into_iter().filter_map(|kind| module_in(vfs, kind));
        let files: Vec<Located> = files.filter(|file| is_the_mods_own(vfs, file)).collect();
        let mut pins = None;
        if old.pins.is_some() || policy.pinned_only || files.iter().any(|file| file.place.is_download) {
            let digests = files.iter().map(|file| vfs.read_located(file).map(|bytes| digest(&bytes)));
            pins = Some(digests.collect::<Result<_, _>>().map_err(|error| error.to_string())?);
        }
        let pins = pins.filter(|pins| !old.pins.unwrap_or_default().is_superset(pins));
        let asks = manifest_of(vfs)?.asks;
        // With a new pin comes all that was granted under the name before, so that must be shown too.
        let permissions = match pins {
            Some(_) => asks.iter().chain(old.permissions.iter()).cloned().collect(),
            None => asks.beyond(&old.permissions),
        };
        Ok(Grant { permissions, pins })
    }

    /// Adds `grant` for the mod `game` to the policy file.
    pub(crate) fn store_grant(&self, game: &str, grant: &Grant) -> Result<(), String> {
        let (name, old) = policy_file(&self.policy_path())?;
        let new = Policy::grant(&name, &old, game, grant).map_err(|error| error.to_string())?;
        replace_file(&self.policy_path(), &new).map_err(|error| format!("{name}: cannot write it: {error}"))
    }

    /// Where the policy is read from.
    pub fn policy_path(&self) -> path::PathBuf {
        self.policy_path.clone().unwrap_or_else(|| self.vfs.roots().home.join(Policy::FILE))
    }

    pub(crate) fn policy(&self) -> Result<Policy, String> {
        read_policy(&self.policy_path())
    }
}

/// The policy at `path`. A missing one is empty.
pub fn read_policy(path: &path::Path) -> Result<Policy, String> {
    let (name, bytes) = policy_file(path)?;
    Policy::parse(&name, &bytes).map_err(|error| error.to_string())
}

/// Its name for messages, and its bytes.
fn policy_file(path: &path::Path) -> Result<(String, Vec<u8>), String> {
    let (name, mut bytes) = (path_text(path), Vec::new());
    // A policy that is only out of reach, or behind a broken link, may well have pins in it.
    let is_absent =
        || path.symlink_metadata().is_err_and(|error| matches!(error.kind(), NotFound | NotADirectory));
    match fs::File::open(path).and_then(|file| file.take(MAX_POLICY_BYTES).read_to_end(&mut bytes)) {
        Err(error) if !is_absent() => Err(format!("{name}: cannot read it: {error}")),
        _ => Ok((name, bytes)),
    }
}

/// The manifest of the mod that `vfs` is for.
pub(crate) fn manifest_of(vfs: &Vfs) -> Result<Manifest, String> {
    let Some(file) = vfs.locate_first(&[Manifest::FILE]).filter(|file| is_the_mods_own(vfs, file)) else {
        return Ok(Manifest::default());
    };
    let bytes =
        vfs.read_at_most(Manifest::FILE, MAX_POLICY_BYTES as usize).map_err(|error| error.to_string())?;
    Manifest::parse(&path_text(&file.place.path.join(Manifest::FILE)), &bytes)
        .map_err(|error| error.to_string())
}

fn module_in(vfs: &Vfs, kind: ModuleKind) -> Option<Located> {
    let [wasm, bytecode] = ["wasm", "qvm"].map(|extension| format!("vm/{}.{extension}", module_stem(kind)));
    let found = vfs.locate_first(&[&wasm, &bytecode]);
    found.filter(|at| !at.place.is_openarenas())
}

/// Whether `file` is not one of the base game's, below the mod that `vfs` is for.
fn is_the_mods_own(vfs: &Vfs, file: &Located) -> bool {
    file.place.game.eq_ignore_ascii_case(vfs.roots().current_game())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Disk, GAME, MODULE, Run, UI};

    fn asking_mod(policy: &str) -> Run {
        let disk = Disk::new();
        disk.file("home/x/mod.toml", "[permissions]\ncommands = ['quit']\ncvars = ['sv_dlURL']");
        disk.file("home/policy.toml", policy);
        disk.start(&["+set", "fs_game", "x"])
    }

    #[test]
    fn asking_grants_nothing_until_the_operator_permits_it() {
        let mut run = asking_mod("# mine");
        run.start_module(ModuleKind::Game).unwrap();
        run.send("permit; quit; quit; set sv_dlURL a", GAME);
        assert_eq!(run.console().matches(r#"put commands = ["quit"] under [mods.x] in "#).count(), 1);
        assert!(run.console().contains("may not run permit. No policy") && !run.common.quit_requested());

        assert!(run.type_in("permit").ends_with("run quit\n  use the cvar sv_dlurl"));
        run.start_module(ModuleKind::Game).unwrap();
        run.send("set sv_dlURL b; quit", GAME);
        assert!(run.cvar("sv_dlURL") == "b" && run.common.quit_requested());
    }

    #[test]
    fn a_menu_can_only_ask_and_not_for_ever() {
        let mut run = asking_mod("");
        run.send("permit; set cl_allowDownload 1", UI);
        assert!(run.common.request().unwrap().question.contains("x asks for permission to:\n  run quit"));
        run.common.answer_request(false);
        assert!(run.common.policy().unwrap() == Policy::default() && run.common.request().is_none());

        run.send("set cl_allowDownload 1", UI);
        run.common.answer_request(true);
        assert_eq!(run.cvar("cl_allowDownload"), "1");
        let asked = (0..9).filter(|_| {
            run.send("permit", UI);
            let is_asked = run.common.request().is_some();
            run.common.answer_request(false);
            is_asked
        });
        assert_eq!(asked.count(), 3);
    }

    #[test]
    fn a_pinned_mod_runs_only_the_files_that_were_pinned() {
        let pinned = format!("pinned_only = true\n[mods.X]\nsha256 = ['{}']", digest(MODULE));
        assert!(asking_mod(&pinned).start_module(ModuleKind::Game).is_ok());
        for (policy, cause) in [
            (format!("[mods.x]\nsha256 = '{}'", digest(b"other")), "does not pin"),
            ("pinned_only = true".to_owned(), "does not pin"),
            (pinned.replace("sha256", "sha265"), "policy.toml:3: sha265: unknown key"),
        ] {
            let refusal = asking_mod(&policy).start_module(ModuleKind::Game).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_policy_that_cannot_be_reached_is_not_taken_for_an_empty_one() {
        let disk = Disk::new();
        std::os::unix::fs::symlink("loop", disk.path("loop")).unwrap();
        assert!(read_policy(&disk.path("loop/policy.toml")).unwrap_err().contains("cannot read it"));
        assert_eq!(read_policy(&disk.path("absent/policy.toml")), Ok(Policy::default()));
    }

    #[test]
    fn neither_a_download_nor_the_base_games_module_gets_anything_from_a_trusted_name() {
        let mut run = asking_mod("[mods.x]\ncommands = ['quit']");
        run.start_module(ModuleKind::Game).unwrap();
        let mut file = run.common.module_file(ModuleKind::Game).unwrap();
        assert!(!run.common.license(&file, MODULE).unwrap().granted.is_empty());
        file.place.game = "baseoa".to_owned();
        assert!(run.common.license(&file, MODULE).unwrap().granted.is_empty());
        (file.place.game, file.place.is_download) = ("x".to_owned(), true);
        assert!(run.common.license(&file, MODULE).unwrap().granted.is_empty());
    }
}
