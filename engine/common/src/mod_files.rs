//! Files as modules read and write them: under the policy, within a quota, and replaced in one step.
//!
//! A mod's folder has a ledger of the files that its modules have written. They are what counts against its
//! quota, from one run to the next, and `exec` never gives one of them more rights than its writer had.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};

use harena_console::{ModuleKind, Rights};
use harena_formats::text;
use harena_policy::{Permissions, Want};
use harena_vfs::{Draft, VfsError};

use crate::usage::{Gauge, Unit};
use crate::{Common, Denial};

/// No module can read or write a name that starts with a dot.
pub(crate) const LEDGER: &str = ".written-by-modules";
const LEDGER_HEADING: &str =
    "// Harena ledger, format 1. These files count against the mod's quota, and run with its rights.\n";

/// The default quotas, in mebibytes: for an installed mod, and for one that a server sent.
const QUOTA: u32 = 2048;
const DOWNLOAD_QUOTA: u32 = 256;

/// What each file, and each folder above it, counts as beyond its contents.
const ENTRY_BYTES: u64 = 16 << 10;

/// How often a full folder is measured again, in milliseconds, in case the operator has made room.
const MEASURE_INTERVAL: u32 = 10_000;

/// Why a module could not read or write a file. It names none of the host's folders.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// There is no such file.
    #[error("there is no such file")]
    NotFound,
    /// The sandbox forbids it.
    #[error(transparent)]
    Denied(#[from] Denial),
    /// The file is damaged or too large, or the system failed.
    #[error("{0}")]
    Failed(String),
}

/// What the modules hold of the disk.
#[derive(Default)]
pub(crate) struct Disk {
    /// The writable folder that the ledger was read from.
    folder: PathBuf,
    ledger: BTreeSet<String>,
    in_ledger: u64,
    measured_at: i32,
    open: Vec<Weak<Tally>>,
    /// Screenshots and demos that modules have asked for since the engine started.
    captured: u64,
}

/// A file that a module is writing.
pub struct ModFile {
    rights: Rights,
    path: String,
    sink: Sink,
    position: u64,
    is_draft: bool,
    tally: Arc<Tally>,
}

/// An open file, for as long as it is open.
struct Tally {
    key: String,
    length: AtomicU64,
    /// A draft has no name yet, and a file that has been replaced has none any more. Both still fill the disk.
    is_nameless: AtomicBool,
}

enum Sink {
    Replacing(Draft),
    Appending(File),
}

impl Common {
    /// A whole file, if a module may read it.
    pub fn read_for(&mut self, kind: ModuleKind, path: &str) -> Result<Vec<u8>, FileError> {
        self.read_at_most_for(kind, path, usize::MAX)
    }

    /// Like [`Self::read_for`], but a file of over `limit` bytes is refused before it is unpacked.
    pub fn read_at_most_for(
        &mut self,
        kind: ModuleKind,
        path: &str,
        limit: usize,
    ) -> Result<Vec<u8>, FileError> {
        self.check_read(Rights::Module(kind), path)?;
        Ok(self.vfs.read_at_most(path, limit)?)
    }

    /// Opens a file for a module: at its end, or else as a new one that [`ModFile::publish`] puts in its place.
    pub fn open_for(&mut self, kind: ModuleKind, path: &str, append: bool) -> Result<ModFile, FileError> {
        let rights = Rights::Module(kind);
        self.judge(rights, Want::Write, path, self.vfs.check_module_write(path))?;
        let key = Want::path(path);
        self.open_ledger();
        let is_new = !self.disk.ledger.contains(&key);
        if is_new {
            if self.vfs.written_size(path).is_some() {
                // What is kept from its eyes is kept from its hands.
                self.check_read(rights, path)?;
            }
            self.check_room(rights, entry_size(&key))?;
            // It is listed first, since an attempt that fails may still have made folders.
            self.add_to_ledger(key.clone())?;
        }
        let (sink, length) = match append {
            true => (Sink::Appending(self.vfs.append(path)?), self.vfs.written_size(path).unwrap_or(0)),
            false => (Sink::Replacing(self.vfs.draft(path)?), 0),
        };
        let tally = Arc::new(Tally { key, length: length.into(), is_nameless: (!append).into() });
        self.disk.open.retain(|open| open.strong_count() > 0);
        self.disk.open.push(Arc::downgrade(&tally));
        Ok(ModFile { rights, path: path.to_owned(), sink, position: length, is_draft: !append, tally })
    }

    /// Renames a damaged file for a module that could have replaced it. Returns the new name.
    pub fn set_aside_for(&mut self, kind: ModuleKind, path: &str) -> Result<String, FileError> {
        let rights = Rights::Module(kind);
        self.judge(rights, Want::Write, path, self.vfs.check_module_write(path))?;
        let size = self.vfs.written_size(path).ok_or(FileError::NotFound)?;
        self.check_read(rights, path)?;
        let new = self.vfs.name_aside(path)?;
        let (old_key, key) = (Want::path(path), Want::path(&new));
        self.open_ledger();
        if self.disk.open_files().any(|open| open.key == old_key) {
            return Err(FileError::Failed(format!("{path}: it is being written")));
        }
        let uncounted = if self.disk.ledger.contains(&old_key) { 0 } else { size };
        self.check_room(rights, entry_size(&key).saturating_add(uncounted))?;
        if !self.disk.ledger.contains(&key) {
            self.add_to_ledger(key)?;
        }
        self.vfs.rename(path, &new)?;
        self.disk.in_ledger += uncounted;
        Ok(new)
    }

    /// Counts `bytes` of a screenshot or a demo against the quota, if it was a module that asked for it.
    pub fn charge_disk(&mut self, rights: Rights, bytes: u64) -> Result<(), Denial> {
        if rights != Rights::Operator {
            self.open_ledger();
            self.check_room(rights, bytes)?;
            self.disk.captured += bytes;
        }
        Ok(())
    }

    pub(crate) fn check_read(&mut self, rights: Rights, path: &str) -> Result<(), FileError> {
        self.judge(rights, Want::Read, path, self.vfs.check_module_read(path))
    }

    pub(crate) fn disk_gauge(&mut self, rights: Rights) -> Gauge {
        self.open_ledger();
        Gauge {
            name: "disk",
            used: self.disk.used(),
            limit: u64::from(self.quota(rights)) << 20,
            unit: Unit::Bytes,
        }
    }

    fn judge(
        &mut self,
        rights: Rights,
        want: fn(String) -> Want,
        path: &str,
        check: Result<(), VfsError>,
    ) -> Result<(), FileError> {
        match check {
            Err(VfsError::Withheld { reason, .. }) => {
                Ok(self.require(rights, &want(Want::path(path)), reason)?)
            }
            Err(VfsError::Refused { reason, file }) => {
                let denial = format!("{rights} may not {}: {reason}", want(file));
                // A game whose log is turned off opens the empty name.
                if !path.is_empty() {
                    self.remark(format!("{denial}. No policy can allow that."));
                }
                Err(Denial(denial).into())
            }
            other => Ok(other?),
        }
    }

    fn quota(&self, rights: Rights) -> u32 {
        let is_download = ModuleKind::ALL.into_iter().any(|kind| self.standings[kind].licence.is_download);
        let default = if is_download { DOWNLOAD_QUOTA } else { QUOTA };
        self.granted(rights).and_then(Permissions::disk).unwrap_or(default)
    }

    fn check_room(&mut self, rights: Rights, bytes: u64) -> Result<(), Denial> {
        let quota = self.quota(rights);
        let fits = |disk: &Disk| disk.used().saturating_add(bytes) <= u64::from(quota) << 20;
        if !fits(&self.disk) && self.since(self.disk.measured_at) >= MEASURE_INTERVAL {
            self.measure();
        }
        match fits(&self.disk) {
            true => Ok(()),
            false => Err(self.deny(
                rights,
                &Want::Disk(quota * 2),
                &format!("it has filled its quota of {quota} MiB"),
            )),
        }
    }

    fn open_ledger(&mut self) {
        let folder = self.vfs.writable_dir();
        if self.disk.folder != folder {
            (self.disk.ledger, self.disk.folder) = (read_ledger(&folder), folder);
            self.measure();
        }
    }

    /// Counts the listed files anew. A name that is gone still counts a little, so that the list stays bounded.
    fn measure(&mut self) {
        let size = |key: &String| match self.vfs.written_size(key) {
            Some(size) => size + entry_size(key),
            None => entry_size(key) - ENTRY_BYTES * 3 / 4,
        };
        self.disk.in_ledger = self.disk.ledger.iter().map(size).sum();
        self.disk.measured_at = self.now();
    }

    fn add_to_ledger(&mut self, key: String) -> Result<(), FileError> {
        let heading = if self.vfs.written_size(LEDGER).is_none() { LEDGER_HEADING } else { "" };
        // The break comes first, so that a line which a full disk cut short never joins the next.
        let written = self.vfs.append(LEDGER)?.write_all(&text::encode(&format!("{heading}\n{key}")));
        written.map_err(|cause| FileError::Failed(format!("{key}: {cause}")))?;
        self.disk.in_ledger += entry_size(&key) + self.vfs.written_size(&key).unwrap_or(0);
        self.disk.ledger.insert(key);
        Ok(())
    }
}

impl Disk {
    fn used(&self) -> u64 {
        let nameless = self.open_files().filter(|open| open.is_nameless.load(Relaxed));
        self.in_ledger + self.captured + nameless.map(|open| open.length.load(Relaxed)).sum::<u64>()
    }

    fn open_files(&self) -> impl Iterator<Item = Arc<Tally>> {
        self.open.iter().filter_map(Weak::upgrade)
    }
}

impl ModFile {
    /// Writes all of `bytes`. After a failure, drop the file: a replacement then leaves the old one as it was.
    pub fn write(&mut self, common: &mut Common, bytes: &[u8]) -> Result<(), FileError> {
        let start = if matches!(self.sink, Sink::Appending(_)) { self.length() } else { self.position };
        let end = start + bytes.len() as u64;
        let growth = end.saturating_sub(self.length());
        common.check_room(self.rights, growth)?;
        if !self.tally.is_nameless.load(Relaxed) {
            common.disk.in_ledger += growth;
        }
        self.tally.length.fetch_add(growth, Relaxed);
        self.position = end;
        let Err(cause) = self.file().write_all(bytes) else { return Ok(()) };
        // What a full disk has cut short is taken back, so that the module can append all of it again.
        if let Sink::Appending(file) = &self.sink
            && file.metadata().is_ok_and(|about| (start..end).contains(&about.len()))
            && file.set_len(start).is_ok()
        {
            common.disk.in_ledger = common.disk.in_ledger.saturating_sub(growth);
            self.tally.length.store(start, Relaxed);
        }
        Err(self.failure(&cause))
    }

    /// Moves to a place within what has been written. A file that is appended to stays at its end.
    pub fn seek(&mut self, to: SeekFrom) -> io::Result<()> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
        };
        let position =
            position.filter(|position| *position <= self.length()).ok_or(io::ErrorKind::InvalidInput)?;
        if let Sink::Replacing(draft) = &mut self.sink {
            self.position = draft.file().seek(SeekFrom::Start(position))?;
        }
        Ok(())
    }

    /// Whether it is yet to replace the old file.
    pub fn is_draft(&self) -> bool {
        self.is_draft
    }

    /// Puts what has been written in the old file's place. It can still be added to afterwards.
    pub fn publish(&mut self, common: &mut Common) -> Result<(), FileError> {
        let (Sink::Replacing(draft), true) = (&mut self.sink, self.is_draft) else { return Ok(()) };
        let replaced = common.vfs.written_size(&self.path).unwrap_or(0);
        if let Err(cause) = draft.publish() {
            return Err(self.failure(&cause));
        }
        for open in common.disk.open_files().filter(|open| open.key == self.tally.key) {
            if !open.is_nameless.swap(true, Relaxed) {
                open.length.fetch_max(replaced, Relaxed);
            }
        }
        self.tally.is_nameless.store(false, Relaxed);
        self.is_draft = false;
        common.disk.in_ledger = common.disk.in_ledger.saturating_sub(replaced) + self.length();
        Ok(())
    }

    fn length(&self) -> u64 {
        self.tally.length.load(Relaxed)
    }

    fn file(&mut self) -> &mut File {
        match &mut self.sink {
            Sink::Replacing(draft) => draft.file(),
            Sink::Appending(file) => file,
        }
    }

    fn failure(&self, cause: &io::Error) -> FileError {
        FileError::Failed(format!("{}: {cause}", self.path))
    }
}

impl From<VfsError> for FileError {
    fn from(error: VfsError) -> Self {
        match error {
            VfsError::NotFound { .. } => Self::NotFound,
            VfsError::Refused { .. } | VfsError::Withheld { .. } => Denial(error.to_string()).into(),
            VfsError::Read { file, cause, .. } | VfsError::Write { file, cause, .. } => {
                Self::Failed(format!("{file}: {cause}"))
            }
            VfsError::TooLarge { file, size, limit, .. } => {
                Self::Failed(format!("{file}: {size} bytes is too large; the limit is {limit}"))
            }
            VfsError::Skipped { cause, .. } => Self::Failed(cause.to_string()),
        }
    }
}

/// Whether the ledger in the game folder `folder` lists `path`.
pub(crate) fn is_written_by_module(folder: &Path, path: &str) -> bool {
    read_ledger(folder).contains(&Want::path(path))
}

fn entry_size(key: &str) -> u64 {
    ENTRY_BYTES * key.split('/').count() as u64
}

fn read_ledger(folder: &Path) -> BTreeSet<String> {
    let ledger = text::decode_file(&std::fs::read(folder.join(LEDGER)).unwrap_or_default());
    ledger.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).map(Want::path).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::{Disk, Run};

    const GAME: ModuleKind = ModuleKind::Game;

    fn write(run: &mut Run, path: &str, bytes: &[u8], append: bool) -> Result<(), FileError> {
        let mut file = run.common.open_for(GAME, path, append)?;
        file.write(&mut run.common, bytes)?;
        file.publish(&mut run.common)
    }

    fn with_a_quota_of_one_mebibyte(disk: Disk) -> Run {
        disk.file("home/policy.toml", "[mods.baseoa]\ndisk = 1");
        let mut run = disk.start(&[]);
        run.start_module(GAME).unwrap();
        run
    }

    #[test]
    fn a_replacement_that_is_not_finished_leaves_the_old_file_and_nothing_else() {
        let mut run = with_a_quota_of_one_mebibyte(Disk::new());
        write(&mut run, "admin.dat", b"old", false).unwrap();
        assert!(matches!(write(&mut run, "admin.dat", &[0; 2 << 20], false), Err(FileError::Denied(_))));
        let mut file = run.common.open_for(GAME, "admin.dat", false).unwrap();
        file.write(&mut run.common, b"half").unwrap();
        assert!(file.seek(SeekFrom::End(1)).is_err());
        drop(file);

        assert_eq!(run.common.read_for(GAME, "admin.dat").unwrap(), b"old");
        assert!(run.common.vfs.list("", ".tmp").is_empty());
    }

    #[test]
    fn the_quota_counts_what_is_kept_and_outlasts_the_process() {
        let mut run = with_a_quota_of_one_mebibyte(Disk::new());
        (0..10).for_each(|_| write(&mut run, "state.dat", &[0; 400 << 10], false).unwrap());
        write(&mut run, "games.log", &[0; 400 << 10], true).unwrap();

        let mut run = with_a_quota_of_one_mebibyte(run.disk);
        assert!(write(&mut run, "games.log", &[0; 400 << 10], true).is_err());
        assert!(run.console().contains("put disk = 2 under [mods.baseoa]"), "{}", run.console());
        assert!((0..100).any(|number| write(&mut run, &format!("empty{number}"), b"", true).is_err()));

        fs::remove_file(run.disk.path("home/baseoa/games.log")).unwrap();
        write(&mut with_a_quota_of_one_mebibyte(run.disk), "games.log", b"room again", true).unwrap();
    }

    #[test]
    fn removing_a_log_makes_room_however_long_the_server_has_run() {
        let mut run = with_a_quota_of_one_mebibyte(Disk::new());
        write(&mut run, "games.log", &[0; 600 << 10], true).unwrap();
        run.wait_days(30);
        fs::remove_file(run.disk.path("home/baseoa/games.log")).unwrap();
        write(&mut run, "games.log", &[0; 600 << 10], true).unwrap();
    }

    #[test]
    fn a_file_that_has_been_replaced_counts_for_as_long_as_it_is_held_open() {
        let mut run = with_a_quota_of_one_mebibyte(Disk::new());
        let held = run.common.open_for(GAME, "a.dat", true).unwrap();
        write(&mut run, "a.dat", &[0; 600 << 10], true).unwrap();
        write(&mut run, "a.dat", b"", false).unwrap();
        assert!(write(&mut run, "a.dat", &[0; 600 << 10], true).is_err());
        drop(held);
        write(&mut run, "a.dat", &[0; 600 << 10], true).unwrap();
    }

    #[test]
    fn a_copy_of_a_config_cannot_be_changed_until_it_may_be_read() {
        let mut run = Disk::new().start(&[]);
        run.disk.file("home/baseoa/ctf.bak", "set rconPassword hunter2");
        assert!(matches!(write(&mut run, "ctf.bak", b"padding", true), Err(FileError::Denied(_))));
    }

    #[test]
    fn a_file_that_a_module_wrote_never_runs_as_the_operators() {
        let mut run = Disk::new().start(&[]);
        write(&mut run, "Rotation.txt", b"set a 1; set rconPassword mine", false).unwrap();

        let mut run = run.disk.start(&["+exec", "./rotation.TXT"]);
        assert_eq!(run.cvar("a"), "1");
        assert!(run.type_in("print rconPassword").contains("no such cvar"));
    }
}
