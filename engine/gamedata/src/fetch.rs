//! From a list of mirrors to an archive that has the right checksum, and from that to the game's folder.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use harena_net::{Download, HttpError, Progress};
use harena_vfs::{BASE_GAME, Chosen, fetched_folder};
use sha2::{Digest, Sha256};

use crate::job::Monitor;
use crate::source::MAX_BYTES;
use crate::{FetchError, Mirror, Source, Stage, WriteError, inspect, unpack};

/// How often one mirror is asked, as long as each answer brings more than the one before.
const MAX_ATTEMPTS: usize = 20;
/// How soon a silent download notices that it is cancelled.
const GLANCE: Duration = Duration::from_millis(100);
pub(crate) const BUFFER_BYTES: usize = 256 << 10;

/// Why one mirror has not delivered.
enum Setback {
    /// The next may.
    Mirror(String),
    /// The connection has failed, and the next to the same mirror may not.
    Broken(String),
    Fatal(FetchError),
}

impl<E: Into<FetchError>> From<E> for Setback {
    fn from(error: E) -> Self {
        Self::Fatal(error.into())
    }
}

/// As much of the archive as has come.
struct Part<'a> {
    file: File,
    path: PathBuf,
    source: &'a Source,
    monitor: &'a Monitor,
}

pub(crate) fn fetch(source: &Source, home: &Path, monitor: &Monitor) -> Result<Chosen, FetchError> {
    let chosen = Chosen { folder: fetched_folder(home), base_game: BASE_GAME.to_owned() };
    let beside = |name: &str| chosen.folder.with_file_name(name);
    let is_there = || inspect(&chosen.folder).is_ok();
    if is_there() {
        return Ok(chosen);
    }
    let _lock = lock(&beside("lock"))?;
    if !is_there() {
        // Named for what it is to become, so that the parts of two archives are never joined.
        let path = beside(&format!("{:.16}.part", source.sha256.to_ascii_lowercase()));
        let mut part = Part { file: open(&path)?, path: path.clone(), source, monitor };
        let archive = part.complete();
        let is_empty = part.length() == 0;
        drop(part);
        let outcome = archive.and_then(|archive| unpack::unpack(archive, &chosen.folder, monitor));
        if is_empty || matches!(outcome, Ok(()) | Err(FetchError::Archive(_))) {
            fs::remove_file(path).ok();
        }
        outcome?;
    }
    Ok(chosen)
}

/// The system lets go of it when the process ends, in whatever way.
fn lock(path: &Path) -> Result<File, FetchError> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(WriteError::at(folder))?;
    let file = open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(FetchError::Busy(folder.to_owned())),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

fn open(path: &Path) -> Result<File, WriteError> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(WriteError::at(path))
}

impl Part<'_> {
    /// The whole archive, checked.
    fn complete(&mut self) -> Result<File, FetchError> {
        let mut setbacks = Vec::new();
        for mirror in &self.source.mirrors {
            self.monitor.change(|progress| progress.mirror = mirror.to_string());
            let outcome = match mirror {
                Mirror::Web(url) => self.fill_from(url),
                Mirror::File(path) => self.borrow(path),
            };
            match outcome {
                Ok(archive) => return Ok(archive),
                Err(Setback::Fatal(error)) => return Err(error),
                Err(Setback::Mirror(why) | Setback::Broken(why)) => setbacks.push((mirror.to_string(), why)),
            }
        }
        Err(FetchError::Mirrors(setbacks))
    }

    fn borrow(&self, path: &Path) -> Result<File, Setback> {
        // Opening a pipe would never return.
        if !path.is_file() {
            return Err(Setback::Mirror("there is no such file".to_owned()));
        }
        self.check(File::open(path).map_err(|cause| Setback::Mirror(cause.to_string()))?)
    }

    fn fill_from(&mut self, url: &str) -> Result<File, Setback> {
        let had_some = self.length() > 0;
        match self.receive_and_check(url) {
            // The fault may lie in what was there before.
            Err(Setback::Mirror(_)) if had_some && self.length() == 0 => self.receive_and_check(url),
            outcome => outcome,
        }
    }

    /// Empties the part if it turns out to be wrong.
    fn receive_and_check(&mut self, url: &str) -> Result<File, Setback> {
        for attempt in 1.. {
            let before = self.length();
            match self.receive(url) {
                Err(Setback::Broken(_)) if self.length() > before && attempt < MAX_ATTEMPTS => {}
                outcome => {
                    outcome?;
                    break;
                }
            }
        }
        let outcome = self.check(open(&self.path)?);
        if let Err(Setback::Mirror(_)) = outcome {
            self.cut_to(0)?;
        }
        outcome
    }

    /// Asks once for all that is missing.
    fn receive(&mut self, url: &str) -> Result<(), Setback> {
        let (have, expected) = (self.length(), self.source.bytes);
        if expected.is_some_and(|expected| have >= expected) {
            return Ok(());
        }
        self.monitor.begin(Stage::Fetching, have, expected);
        let mut download = Download::resume(url, have, expected.unwrap_or(MAX_BYTES));
        loop {
            self.monitor.advance(0)?;
            match download.wait(GLANCE) {
                None => {}
                Some(Progress::Started { length, offset }) => {
                    // An error page, say, which must not cost what has come from elsewhere.
                    if let Some((length, expected)) = length.zip(expected).filter(|(one, other)| one != other)
                    {
                        return Err(Setback::Mirror(format!("its file has {length} bytes, not {expected}")));
                    }
                    self.cut_to(offset)?;
                    self.monitor.begin(Stage::Fetching, offset, expected.or(length));
                }
                Some(Progress::Chunk(bytes)) => {
                    self.file.write_all(&bytes).map_err(WriteError::at(&self.path))?;
                    self.monitor.advance(bytes.len())?;
                }
                // Without a length in the answer, a connection that breaks looks like the end.
                Some(Progress::Finished) if expected.is_some_and(|expected| self.length() < expected) => {
                    return Err(Setback::Broken("the file was cut short".to_owned()));
                }
                Some(Progress::Finished) => return Ok(()),
                // There is nothing past what has come.
                Some(Progress::Failed(HttpError::Status(416))) if expected.is_none() => return Ok(()),
                Some(Progress::Failed(error @ HttpError::Connection(_))) => {
                    return Err(Setback::Broken(error.to_string()));
                }
                Some(Progress::Failed(error)) => return Err(Setback::Mirror(error.to_string())),
            }
        }
    }

    /// Gives `archive` back if it has the source's checksum.
    fn check(&self, mut archive: File) -> Result<File, Setback> {
        self.monitor.begin(Stage::Checking, 0, archive.metadata().ok().map(|about| about.len()));
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; BUFFER_BYTES]);
        while let count @ 1.. =
            archive.read(&mut buffer).map_err(|cause| Setback::Mirror(cause.to_string()))?
        {
            hasher.update(&buffer[..count]);
            self.monitor.advance(count)?;
        }
        let found: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        match found.eq_ignore_ascii_case(&self.source.sha256) {
            true => Ok(archive),
            false => Err(Setback::Mirror(format!("its file has the wrong SHA-256, {found}"))),
        }
    }

    fn length(&self) -> u64 {
        self.file.metadata().map_or(0, |about| about.len())
    }

    fn cut_to(&mut self, length: u64) -> Result<(), WriteError> {
        let outcome = self.file.set_len(length).and_then(|()| self.file.seek(std::io::SeekFrom::End(0)));
        outcome.map(drop).map_err(WriteError::at(&self.path))
    }
}
