//! A whole mod: its modules, and what it asks for.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use harena_policy::{Manifest, Permissions};
use harena_vfs::{Located, Roots, Vfs, VfsError};

use super::{Checked, Checker, printable};
use crate::{KINDS, file_stem, files};

/// Loose configs that the engine runs unasked, as the operator's own.
const OPERATORS_CONFIGS: [&str; 3] = ["autoexec.cfg", "q3config.cfg", "q3config_server.cfg"];

/// What [`Checker::any`] found. It prints as a paragraph for each module, and one for the mod.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedMod {
    /// Each module, after its file and place.
    pub modules: Vec<(String, Checked)>,
    /// What the manifest asks for, if there is one; or what is wrong with it.
    pub asks: Result<Option<Permissions>, String>,
    /// Configs that came with it and would run with the operator's rights.
    pub configs: Vec<&'static str>,
}

impl Checker {
    /// Checks a mod's folder, a pak, a manifest, or one module with the manifest above its `vm` folder.
    pub fn any(&self, path: &Path) -> Result<CheckedMod> {
        let has_extension = |wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        if path.is_dir() || has_extension("pk3") {
            return self.packed(path);
        }
        let (modules, manifest) = if has_extension("toml") {
            (Vec::new(), Some(path.to_owned()))
        } else {
            let whole = std::path::absolute(path)?;
            let folder = whole.parent().filter(|folder| folder.ends_with("vm")).and_then(Path::parent);
            let manifest = folder.map(|folder| folder.join(Manifest::FILE)).filter(|file| file.exists());
            (vec![(path.display().to_string(), self.module(path)?)], manifest)
        };
        let manifest =
            manifest.map(|file| files::read(&file).map(|bytes| (file.display().to_string(), bytes)));
        Ok(CheckedMod { modules, asks: asks(manifest.transpose()?), configs: Vec::new() })
    }

    fn packed(&self, path: &Path) -> Result<CheckedMod> {
        let cannot_read = || format!("cannot read {}", path.display());
        let whole = path.canonicalize().with_context(cannot_read)?;
        let folder = if whole.is_dir() { &whole } else { whole.parent().with_context(cannot_read)? };
        let (root, name) = folder.parent().zip(folder.file_name()).with_context(cannot_read)?;
        let (install, base_game) = (root.to_owned(), harena_vfs::path_text(name.as_ref()));
        let vfs = Vfs::open(&Roots { home: install.clone(), install, base_game, game: None });
        let is_meant = |place: &Path| whole.is_dir() || place == whole;
        for warning in vfs.warnings() {
            if !matches!(warning, VfsError::Skipped { place, .. } if !is_meant(place)) {
                bail!("{warning}");
            }
        }
        let find = |names: &[&str]| {
            let places = vfs.places().filter(|place| is_meant(&place.path));
            let tries = places.flat_map(|place| {
                names.iter().map(|&name| Located { name: name.into(), place: place.clone() })
            });
            let mut reads = tries.map(|file| vfs.read_located(&file).map(|bytes| (file.to_string(), bytes)));
            reads.find(|read| !read.as_ref().is_err_and(VfsError::is_not_found)).transpose()
        };
        let mut modules = Vec::new();
        for stem in KINDS.map(file_stem) {
            let found = find(&[&format!("vm/{stem}.wasm"), &format!("vm/{stem}.qvm")])?;
            modules.extend(found.map(|(file, bytes)| (file, self.load(stem, bytes))));
        }
        let manifest = find(&[Manifest::FILE])?;
        ensure!(
            !modules.is_empty() || manifest.is_some(),
            "{} has no module in vm/, and no manifest",
            path.display()
        );
        let configs =
            OPERATORS_CONFIGS.into_iter().filter(|name| whole.is_dir() && vfs.read_loose(name).is_ok());
        Ok(CheckedMod { modules, asks: asks(manifest), configs: configs.collect() })
    }
}

impl CheckedMod {
    /// Whether every module loads and the manifest can be read.
    pub fn is_sound(&self) -> bool {
        self.asks.is_ok() && self.modules.iter().all(|(_, module)| module.refusal.is_none())
    }
}

impl fmt::Display for CheckedMod {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (file, module) in &self.modules {
            writeln!(f, "file:    {}\n{module}\n", printable(file))?;
        }
        for config in &self.configs {
            writeln!(f, "beware:  {config} would run with your own rights; read it or remove it")?;
        }
        match &self.asks {
            Err(error) => write!(f, "asks:    unknown: {}", printable(error)),
            Ok(None) => write!(f, "asks:    nothing beyond the safe default; there is no {}", Manifest::FILE),
            Ok(Some(asks)) if asks.is_empty() => write!(f, "asks:    nothing beyond the safe default"),
            Ok(Some(asks)) => {
                let wants: Vec<String> = asks.iter().map(|want| format!("to {want}")).collect();
                write!(f, "asks:    {}", wants.join("\n         "))
            }
        }
    }
}

fn asks(manifest: Option<(String, Vec<u8>)>) -> Result<Option<Permissions>, String> {
    let parsed = manifest.map(|(file, bytes)| Manifest::parse(&file, &bytes)).transpose();
    parsed.map(|manifest| Some(manifest?.asks)).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use super::*;
    use crate::translate::tests::small_qvm;

    const ASKING: &[u8] = b"[permissions]\r\nmemory = 512\r\ncommands = ['quit']\r\n";

    #[test]
    fn a_folder_a_pak_a_module_and_a_manifest_all_show_what_the_mod_asks_for() {
        let home = tempfile::tempdir().unwrap();
        let mut pak = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [("vm/qagame.qvm", &small_qvm()[..]), ("mod.toml", ASKING)] {
            files::write(&home.path().join("loose").join(name), bytes).unwrap();
            pak.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            pak.write_all(bytes).unwrap();
        }
        files::write(&home.path().join("packed/a.pk3"), pak.finish().unwrap().get_ref()).unwrap();
        files::write(&home.path().join("packed/autoexec.cfg"), b"quit").unwrap();
        let check = |path| Checker::new(None).unwrap().any(&home.path().join(path)).unwrap();

        for path in ["loose", "loose/vm/qagame.qvm", "loose/mod.toml", "packed", "packed/a.pk3"] {
            let (checked, text) = (check(path), check(path).to_string());
            assert!(
                checked.is_sound() && text.ends_with("to use 512 MiB of memory\n         to run quit"),
                "{text}"
            );
            assert_eq!(text.contains("beware:  autoexec.cfg"), path == "packed");
            assert_eq!(checked.modules.is_empty(), path.ends_with(".toml"));
        }
        files::write(&home.path().join("loose/mod.toml"), b"[permissions]\nmemroy = 1").unwrap();
        assert!(!check("loose").is_sound() && check("loose").to_string().contains("2: memroy: unknown key"));
    }
}
