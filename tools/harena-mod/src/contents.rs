//! A set of files that is kept in step with a folder, or made into a pak.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::files;
use crate::tree::{self, Tree};

/// Lists the files of a folder that were put there from here, so that only those are ever removed.
const LEDGER: &str = ".built";
const LEDGER_HEADING: &str = "# harena-mod's files in this folder, format 1";

/// What editors and file managers leave beside a file.
const LITTER: [&str; 4] = ["*~", "#*#", "thumbs.db", "desktop.ini"];

/// Files by their paths, which have `/` between folders and differ in more than letter case.
#[derive(Debug, Default)]
pub struct Contents(BTreeMap<String, (String, Source)>);

#[derive(Debug)]
enum Source {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Contents {
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.insert(path, Source::Bytes(bytes))
    }

    /// Adds what is in `folder`, by the paths from there.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let tree = Tree::read_whole(folder)?;
        for path in tree.files.iter().filter(|path| !is_litter(tree::name(path))) {
            let file = tree.root.join(path);
            ensure!(is_portable(path), "{} has a name that not every system allows", file.display());
            let size = fs::metadata(&file).with_context(|| format!("cannot read {}", file.display()))?.len();
            let most = harena_vfs::MAX_FILE_SIZE;
            ensure!(
                size <= most,
                "{} is larger than the {} MiB that the engine reads",
                file.display(),
                most >> 20
            );
            self.insert(path, Source::File(file))?;
        }
        Ok(())
    }

    /// Each link by which files come from outside the folder `root`, with where it leads.
    pub fn links_out_of(&self, root: &Path) -> Result<BTreeMap<&Path, PathBuf>> {
        let real =
            |path: &Path| fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()));
        let (inside, mut links) = (real(root)?, BTreeMap::new());
        for (_, source) in self.0.values() {
            let Source::File(file) = source else { continue };
            let is_outside = |path: &&Path| real(path).is_ok_and(|real| !real.starts_with(&inside));
            if let Some(link) = file.ancestors().take_while(is_outside).last() {
                links.insert(link, real(link)?);
            }
        }
        Ok(links)
    }

    /// Whether anything has been installed in `folder`.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(LEDGER).exists()
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(&path.to_ascii_lowercase())
    }

    /// Replaces each file in `folder` that differs, in one step, and removes those of the last time that are
    /// no longer wanted. Modules come last, so that a running engine finds their assets.
    ///
    /// Changes nothing if that would replace a file that was not put there from here, unless it is a module.
    pub fn install(&self, folder: &Path) -> Result<()> {
        let ledger = files::read_text(&folder.join(LEDGER)).unwrap_or_default();
        let is_known = ledger.lines().next() == Some(LEDGER_HEADING);
        let earlier: BTreeSet<_> = ledger.lines().skip(1).filter(|_| is_known).collect();
        self.check_room(folder, &earlier)?;
        let is_wanted =
            |path: &str| self.0.get(&path.to_ascii_lowercase()).is_some_and(|(own, _)| own == path);
        for path in earlier.into_iter().filter(|path| is_portable(path) && !is_wanted(path)) {
            remove(folder, path).with_context(|| format!("cannot remove {}", folder.join(path).display()))?;
        }
        let listed: String = self.0.values().map(|(path, _)| format!("{path}\n")).collect();
        files::write(&folder.join(LEDGER), format!("{LEDGER_HEADING}\n{listed}").as_bytes())?;

        let (modules, others): (Vec<_>, Vec<_>) =
            self.0.values().partition(|(path, _)| path.starts_with("vm/"));
        others.into_iter().chain(modules).try_for_each(|(path, source)| match source {
            Source::Bytes(bytes) => files::write(&folder.join(path), bytes),
            Source::File(file) => copy(file, &folder.join(path)),
        })
    }

    /// A pak that depends on nothing but the paths and the bytes.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let most = usize::from(u16::MAX);
        ensure!(self.0.len() <= most, "a pak holds {most} files, and the mod has {}", self.0.len());
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(9))
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .unix_permissions(0o644);
        let mut pak = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, source) in self.0.values() {
            ensure!(
                !tree::matches("*.pk3", tree::name(path)),
                "the engine reads no pak inside a pak: {path}"
            );
            pak.start_file(path, options)?;
            match source {
                Source::Bytes(bytes) => pak.write_all(bytes)?,
                Source::File(file) => pak.write_all(&files::read(file)?)?,
            }
        }
        Ok(pak.finish()?.into_inner())
    }

    /// Fails if a file of someone else's is in the way in `folder`, whose ledger lists `earlier`.
    fn check_room(&self, folder: &Path, earlier: &BTreeSet<&str>) -> Result<()> {
        let real = |path: &str| fs::canonicalize(folder.join(path)).ok();
        for (path, source) in self.0.values() {
            let file = folder.join(path);
            let is_module = tree::matches("vm/*.wasm", path);
            if is_module || earlier.contains(path.as_str()) || file.symlink_metadata().is_err() {
                continue;
            }
            // Where letter case does not count, a renamed asset meets its earlier copy.
            let is_respelt =
                earlier.iter().any(|old| old.eq_ignore_ascii_case(path) && real(old) == real(path));
            // A folder in the way may yet go with the files that were put in it, and is never replaced.
            ensure!(
                is_respelt || file.is_dir() || source.is_same_as(&file),
                "{} is not from an earlier build, and would be replaced. Move it away, or build \
                 into another folder",
                file.display()
            );
        }
        Ok(())
    }

    fn insert(&mut self, path: &str, source: Source) -> Result<()> {
        let described = source.describe(path);
        if let Some((path, other)) = self.0.insert(path.to_ascii_lowercase(), (path.to_owned(), source)) {
            bail!("{} and {described} would be the same file to the engine", other.describe(&path));
        }
        Ok(())
    }
}

impl Source {
    fn is_same_as(&self, other: &Path) -> bool {
        files::read(other).is_ok_and(|other| match self {
            Self::Bytes(bytes) => *bytes == other,
            Self::File(file) => files::read(file).is_ok_and(|bytes| bytes == other),
        })
    }

    fn describe(&self, path: &str) -> String {
        match self {
            Self::Bytes(_) => format!("the build's {path}"),
            Self::File(file) => file.display().to_string(),
        }
    }
}

pub fn is_litter(name: &str) -> bool {
    LITTER.iter().any(|pattern| tree::matches(pattern, name))
}

/// Whether `path` stays in its folder, and means the same on every system.
fn is_portable(path: &str) -> bool {
    path.split('/').all(|name| harena_vfs::is_plain_name(&harena_vfs::path_text(name.as_ref())))
}

/// Removes a file, and the folders that it leaves empty.
fn remove(folder: &Path, path: &str) -> io::Result<()> {
    match fs::remove_file(folder.join(path)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    for above in Path::new(path).ancestors().skip(1).filter(|above| !above.as_os_str().is_empty()) {
        // This fails for one that holds anything.
        fs::remove_dir(folder.join(above)).ok();
    }
    Ok(())
}

/// The copy takes the original's time, so that large assets need not be read to see that they are the same.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let stamp = |file: &Path| fs::metadata(file).and_then(|about| Ok((about.len(), about.modified()?)));
    let (size, time) = stamp(from).with_context(|| format!("cannot read {}", from.display()))?;
    if stamp(to).is_ok_and(|copied| copied == (size, time)) {
        return Ok(());
    }
    files::write(to, &files::read(from)?)?;
    // Without the time, it is only compared again.
    File::options().write(true).open(to).and_then(|file| file.set_modified(time)).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    fn folder_of(paths: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        paths.iter().for_each(|path| files::write(&folder.path().join(path), path.as_bytes()).unwrap());
        folder
    }

    fn read(folder: &Path) -> Result<Contents> {
        let mut contents = Contents::default();
        contents.add("vm/ui.wasm", b"code".to_vec())?;
        contents.add_folder(folder).map(|()| contents)
    }

    #[test]
    fn a_folder_follows_the_assets_and_keeps_what_others_put_there() {
        let assets = folder_of(&["maps/a.bsp", "gfx/old/b.png", "gfx/b.png~", "Thumbs.db", ".DS_Store"]);
        let out = folder_of(&["games.log", "gfx/mine.png"]);
        let listing = || Tree::read(out.path(), &[]).unwrap().files.join(" ");

        read(assets.path()).unwrap().install(out.path()).unwrap();
        assert_eq!(listing(), "games.log gfx/mine.png gfx/old/b.png maps/a.bsp vm/ui.wasm");

        fs::remove_dir_all(assets.path().join("gfx")).unwrap();
        fs::write(assets.path().join("maps/a.bsp"), "again").unwrap();
        read(assets.path()).unwrap().install(out.path()).unwrap();
        assert_eq!(listing(), "games.log gfx/mine.png maps/a.bsp vm/ui.wasm");
        assert_eq!(fs::read(out.path().join("maps/a.bsp")).unwrap(), b"again");
        assert!(!out.path().join("gfx/old").exists());
    }

    #[test]
    fn a_ledger_cannot_reach_out_of_its_folder() {
        let above = folder_of(&["precious"]);
        let (out, precious) = (above.path().join("out"), above.path().join("precious"));
        let ledger = format!("{LEDGER_HEADING}\n../precious\n{}\n", precious.display());
        files::write(&out.join(LEDGER), ledger.as_bytes()).unwrap();

        Contents::default().install(&out).unwrap();

        assert!(precious.exists());
    }

    #[test]
    fn nothing_is_removed_that_a_newer_ledger_lists() {
        let out = folder_of(&["precious"]);
        for format in ["2", "10"] {
            let ledger = format!("{}\nprecious\n", LEDGER_HEADING.replace('1', format));
            files::write(&out.path().join(LEDGER), ledger.as_bytes()).unwrap();

            Contents::default().install(out.path()).unwrap();

            assert!(out.path().join("precious").exists(), "{format}");
        }
    }

    #[test]
    fn a_pak_is_the_same_whenever_and_wherever_its_files_were_made() {
        let (first, second) = (folder_of(&["b.txt", "a/Z.txt"]), folder_of(&["a/Z.txt", "b.txt"]));
        let older = File::options().write(true).open(second.path().join("b.txt")).unwrap();
        older.set_modified(SystemTime::UNIX_EPOCH).unwrap();

        let [first, second] = [first, second].map(|folder| read(folder.path()).unwrap().pack().unwrap());

        assert_eq!(first, second);
        let mut pak = zip::ZipArchive::new(Cursor::new(first)).unwrap();
        assert_eq!(io::read_to_string(pak.by_name("a/Z.txt").unwrap()).unwrap(), "a/Z.txt");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn assets_that_would_not_reach_every_player_are_named() {
        for (paths, complaint) in [
            (&["gfx/A.png", "gfx/a.png"][..], "gfx/a.png would be the same file"),
            (&["VM/ui.wasm"], "the build's vm/ui.wasm and "),
            (&["sound/aux.wav"], "aux.wav has a name that not every system allows"),
            (&["what?.txt"], "what?.txt has a name"),
            (&["more.pk3"], "no pak inside a pak: more.pk3"),
        ] {
            let error = read(folder_of(paths).path()).and_then(|contents| contents.pack()).unwrap_err();
            assert!(error.to_string().contains(complaint), "{error}");
        }
    }

    #[test]
    fn only_a_module_replaces_what_no_build_put_there() {
        let assets = folder_of(&["server.cfg", "same.txt"]);
        let out = folder_of(&["vm/ui.wasm", "same.txt"]);
        let mine = out.path().join("server.cfg");
        fs::write(&mine, "mine").unwrap();

        let error = read(assets.path()).unwrap().install(out.path()).unwrap_err().to_string();
        assert!(error.contains("server.cfg is not from an earlier build"), "{error}");
        Contents::default().install(out.path()).unwrap();
        assert_eq!(fs::read(&mine).unwrap(), b"mine");

        fs::remove_file(mine).unwrap();
        read(assets.path()).unwrap().install(out.path()).unwrap();
        assert_eq!(fs::read(out.path().join("vm/ui.wasm")).unwrap(), b"code");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn links_are_followed_and_no_asset_goes_missing_without_a_word() {
        use std::ffi::OsStr;
        use std::os::unix::{ffi::OsStrExt, fs::symlink};

        let (assets, outside) = (folder_of(&["red/skin.png"]), folder_of(&["a.txt", "b.txt"]));
        let (root, far) = (assets.path(), assets.path().join("far"));
        symlink("red", root.join("blue")).unwrap();
        symlink(outside.path(), &far).unwrap();
        let contents = read(root).unwrap();
        assert!(["red/skin.png", "blue/skin.png", "far/a.txt"].iter().all(|path| contents.has(path)));
        assert_eq!(Vec::from_iter(contents.links_out_of(root).unwrap().into_keys()), [&far]);

        for (name, target, complaint) in [
            (&b"lost"[..], "nowhere", "lost is a link that cannot be followed"),
            (b"round", ".", "round leads back"),
            (b"caf\xe9", "red", "has a name that is not UTF-8"),
        ] {
            let link = root.join(OsStr::from_bytes(name));
            symlink(target, &link).unwrap();
            let error = read(root).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
            fs::remove_file(link).unwrap();
        }
    }
}
