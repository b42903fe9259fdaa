//! A mod's source folder, and building it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use harena_console::ModuleKind;

use crate::contents::Contents;
use crate::manifest::{self, Language, Manifest};
use crate::{KINDS, c, file_stem, files, rust, tree};

/// Holds the SDK and what else can be made again.
pub(crate) const PRIVATE: &str = ".harena";
/// Holds the mod folder and the paks.
const DIST: &str = "dist";
/// The engine's home under `harena-mod run`.
pub(crate) const PLAY: &str = "play";
/// The mod folder of a tree that gives itself no name.
const UNNAMED: &str = "harena-build";
/// Goes into the mod folder as it is.
const ASSETS: &str = "assets";
/// The folders at the top of a mod that its author does not write, but for hidden ones.
pub(crate) const PRODUCTS: [&str; 4] = [DIST, PLAY, UNNAMED, "target"];

/// The longest `GAME/NAME.pk3` that a server can send.
const LONGEST_DOWNLOAD: usize = 63;

/// The source of a mod.
#[derive(Debug)]
pub struct Project {
    pub(crate) root: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) language: Language,
}

/// How to build.
#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// Optimises fully, however long that takes.
    pub release: bool,
    /// The mod folder to make, in place of [`Project::folder`].
    pub out: Option<PathBuf>,
}

/// Something that happened during a build. Cargo speaks for itself, on standard error.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    /// A C file was new or had changed, and has been compiled.
    Compiled {
        /// The module that it is for.
        kind: ModuleKind,
        /// Its path in the source tree.
        file: &'a str,
        /// How many of `total` are done.
        done: usize,
        /// How many files of the module need compiling.
        total: usize,
    },
    /// Lines for the mod's author.
    Message(&'a str),
}

pub(crate) type Report<'a> = &'a (dyn Fn(Progress) + Sync);

/// A finished mod folder.
#[derive(Debug)]
pub struct BuiltMod {
    /// Where it is.
    pub folder: PathBuf,
    /// Its modules.
    pub modules: Vec<Built>,
    pub(crate) contents: Contents,
}

/// A finished module.
#[derive(Debug, Clone)]
pub struct Built {
    /// Which of the three it is.
    pub kind: ModuleKind,
    /// Where it was written.
    pub file: PathBuf,
    /// Its size.
    pub bytes: usize,
    /// The C files that it was linked from, by their paths in the source tree.
    pub sources: Vec<String>,
}

/// A module that is not yet written.
pub(crate) struct Module {
    pub kind: ModuleKind,
    pub wasm: Vec<u8>,
    pub sources: Vec<String>,
}

impl Project {
    /// The mod whose source is in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read the source folder {}", folder.display());
        let manifest = match files::child(folder, manifest::FILE).with_context(unreadable)? {
            Some(file) => Manifest::parse(&file.display().to_string(), files::read(&file)?)?,
            None => Manifest::default(),
        };
        let root = std::path::absolute(folder).with_context(unreadable)?;
        let is_crate = root.join("Cargo.toml").is_file();
        let language = manifest.language.unwrap_or(match manifest.name {
            _ if is_crate => Language::Rust,
            Some(_) => Language::C,
            None => Language::LegacyC,
        });
        // An old tree may have a file of this name for some other purpose.
        if let Some(stray) = manifest.strays.first().filter(|_| is_crate || manifest.name.is_some()) {
            bail!("{stray}");
        }
        ensure!(
            manifest.name.is_some() || language == Language::LegacyC,
            "{} is not a mod: it needs a {} that gives its name in [mod]. `harena-mod new NAME` makes one",
            root.display(),
            manifest::FILE
        );
        Ok(Self { root, manifest, language })
    }

    /// The mod that holds `folder`, however far down.
    pub fn around(folder: &Path) -> Result<Self> {
        let has_manifest = |folder: &&Path| matches!(files::child(folder, manifest::FILE), Ok(Some(_)));
        // A mod folder has a manifest too.
        let found = folder.ancestors().filter(has_manifest).find(|folder| !Contents::is_in(folder));
        Self::open(found.with_context(|| {
            format!(
                "there is no {} in or above {}. Go to a mod's folder, name one, or make one with \
                 `harena-mod new NAME`",
                manifest::FILE,
                folder.display()
            )
        })?)
    }

    /// What to check when asked about `path`: the mod folder that was built there if it is a mod's source,
    /// and otherwise `path` itself. This runs nothing of the mod's.
    pub fn product(path: &Path) -> Result<PathBuf> {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let names: Vec<String> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let holds =
            |patterns: &[&str]| names.iter().any(|name| patterns.iter().any(|it| tree::matches(it, name)));
        // What the engine would run from the folder itself must never go unchecked.
        if !holds(&[manifest::FILE]) || !holds(&["src", DIST]) || holds(&["vm", "*.pk3", "*.pk3dir", "*.cfg"])
        {
            return Ok(path.to_owned());
        }
        let folder = Self::open(path)?.folder();
        ensure!(folder.is_dir(), "{} is a mod's source, and has not been built", path.display());
        Ok(folder)
    }

    /// The name of its mod folder, and so its `fs_game`.
    pub fn name(&self) -> &str {
        self.manifest.name.as_deref().unwrap_or(UNNAMED)
    }

    /// The mod folder that it is built into.
    pub fn folder(&self) -> PathBuf {
        match &self.manifest.name {
            Some(name) => self.root.join(DIST).join(name),
            None => self.root.join(UNNAMED),
        }
    }

    /// Where the recordings of its faults are kept, from `run` and from tests.
    pub fn recordings(&self) -> PathBuf {
        self.root.join(PLAY).join(self.name()).join("replays")
    }

    /// Compiles what has changed, and brings the mod folder up to date.
    ///
    /// Nothing there changes unless every module compiles. Builds of one mod take turns.
    pub fn build(&self, options: &BuildOptions, report: &(dyn Fn(Progress) + Sync)) -> Result<BuiltMod> {
        for stray in &self.manifest.strays {
            report(Progress::Message(&format!("warning: {stray}, so it is ignored")));
        }
        let folder = options.out.clone().unwrap_or_else(|| self.folder());
        let is_asset = std::path::absolute(&folder)?.starts_with(self.root.join(ASSETS));
        ensure!(!is_asset, "{} cannot be among the assets that go into it", folder.display());

        let (modules, _turn) = match self.language {
            Language::LegacyC => c::legacy::build(self, &folder, report)?,
            language => {
                let turn = take_turn(&self.root.join(PRIVATE))?;
                match language {
                    Language::Rust => (rust::build(self, options.release, report)?, turn),
                    _ => (c::component::build(self, report)?, turn),
                }
            }
        };

        let mut contents = self.data()?;
        for (link, target) in contents.links_out_of(&self.root)? {
            let (link, target) = (link.display(), target.display());
            report(Progress::Message(&format!("warning: {link} brings in {target}, from outside the mod")));
        }
        let mut built = Vec::new();
        for Module { kind, wasm, sources } in modules {
            built.push(Built { kind, file: folder.join(module_path(kind)), bytes: wasm.len(), sources });
            contents.add(&module_path(kind), wasm)?;
        }
        contents.install(&folder)?;

        // It may have come from somewhere else on purpose, so it stays.
        let foreign = KINDS.map(module_path).into_iter().filter(|path| !contents.has(path));
        for file in foreign.map(|path| folder.join(path)).filter(|file| file.exists()) {
            let warning = format!("warning: {} is not from this build, and will still run", file.display());
            report(Progress::Message(&warning));
        }
        Ok(BuiltMod { folder, modules: built, contents })
    }

    /// Builds fully optimised, and writes all of the mod as one pak: to `out`, or else beside the mod folder.
    pub fn pack(&self, out: Option<&Path>, report: &(dyn Fn(Progress) + Sync)) -> Result<PathBuf> {
        let built = self.build(&BuildOptions { release: true, out: None }, report)?;
        let version = self.manifest.version.as_ref().map(|version| format!("-{version}")).unwrap_or_default();
        let usual = || self.root.join(DIST).join(format!("{}{version}.pk3", self.name()));
        let pak = out.map_or_else(usual, Path::to_owned);
        files::write(&pak, &built.contents.pack()?)?;
        if self.name().len() + 1 + pak.file_name().unwrap_or_default().len() > LONGEST_DOWNLOAD {
            report(Progress::Message("warning: give the pak a shorter name, or no server can send it"));
        }
        Ok(pak)
    }

    /// All that goes into the mod folder but the modules.
    fn data(&self) -> Result<Contents> {
        let mut contents = Contents::default();
        if let Some(bytes) = &self.manifest.bytes {
            contents.add(manifest::FILE, bytes.clone())?;
        }
        let assets = self.root.join(ASSETS);
        if self.manifest.name.is_some() && (assets.is_dir() || assets.is_symlink()) {
            contents.add_folder(&assets)?;
        }
        if let Some(line) = self.manifest.description.as_ref().filter(|_| !contents.has("description.txt")) {
            contents.add("description.txt", format!("{line}\n").into_bytes())?;
        }
        Ok(contents)
    }
}

/// Waits until no other build uses the folder `work`. The turn ends when the file is closed.
pub(crate) fn take_turn(work: &Path) -> Result<File> {
    let lock = fs::create_dir_all(work).and_then(|()| File::create(work.join("lock")));
    let turn = lock.and_then(|lock| lock.lock().map(|()| lock));
    turn.with_context(|| format!("cannot write in {}", work.display()))
}

fn module_path(kind: ModuleKind) -> String {
    format!("vm/{}.wasm", file_stem(kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_stands_for_its_mod_folder_unless_it_could_run_itself() {
        let scratch = tempfile::tempdir().unwrap();
        let (root, built) = (scratch.path(), scratch.path().join("dist/pit"));
        files::write(&root.join("MOD.toml"), b"[mod]\nname = 'pit'").unwrap();
        files::write(&root.join("src/game/main.c"), b"").unwrap();
        assert!(Project::product(root).unwrap_err().to_string().ends_with("has not been built"));

        Project::open(root).unwrap().data().unwrap().install(&built).unwrap();
        assert_eq!(Project::product(root).unwrap(), built);
        assert_eq!(Project::around(&built).unwrap().root, root);

        files::write(&root.join("hidden.PK3"), b"").unwrap();
        assert_eq!(Project::product(root).unwrap(), root);
    }
}
