//! Taking the paks out of a checked archive.

use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use harena_vfs::{BASE_GAME, is_plain_name};
use zip::ZipArchive;

use crate::fetch::BUFFER_BYTES;
use crate::job::Monitor;
use crate::source::MAX_BYTES;
use crate::{FetchError, Stage, WriteError, inspect};

const GAMES: [&str; 2] = [BASE_GAME, "missionpack"];
/// The licence and the authors go with the data. The archive's programs do not.
const PAPERS: [&str; 3] = ["COPYING", "CREDITS", "README"];

/// Makes `folder` from `archive`, in one step. After a failure nothing is left of the attempt.
pub(crate) fn unpack(archive: File, folder: &Path, monitor: &Monitor) -> Result<(), FetchError> {
    let draft = folder.with_file_name("unpacking");
    // A process that was killed may have left it.
    fs::remove_dir_all(&draft).ok();
    let outcome = fill(archive, &draft, monitor).and_then(|()| publish(&draft, folder));
    fs::remove_dir_all(&draft).ok();
    outcome
}

fn fill(archive: File, draft: &Path, monitor: &Monitor) -> Result<(), FetchError> {
    let mut archive = ZipArchive::new(BufReader::new(archive)).map_err(unusable)?;
    let (mut wanted, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unusable)?;
        let place = std::str::from_utf8(entry.name_raw()).ok().and_then(place_of);
        if let Some(place) = place.filter(|_| entry.is_file()) {
            total = total.saturating_add(entry.size());
            wanted.push((index, draft.join(place)));
        }
    }
    if total > MAX_BYTES {
        return Err(unusable(format_args!("it unpacks to more than {} GiB", MAX_BYTES >> 30)));
    }

    monitor.begin(Stage::Unpacking, 0, Some(total));
    for (index, path) in wanted {
        let entry = archive.by_index(index).map_err(unusable)?;
        let size = entry.size();
        copy(entry.take(size), &path, monitor)?;
    }
    inspect(draft).map(drop).map_err(|_| unusable(format_args!("it has no {BASE_GAME}/pak0.pk3")))
}

/// Where an entry goes, if it is wanted. Of its name only the last part is used, and only if that is plain.
fn place_of(name: &str) -> Option<PathBuf> {
    let parts: Vec<&str> = name.split('/').collect();
    // The release has one folder around everything.
    let is_wrapped = parts.len() > 1 && !GAMES.contains(&parts[0]);
    match parts[usize::from(is_wrapped)..] {
        [paper] if PAPERS.contains(&paper) => Some(paper.into()),
        [game, pak] if GAMES.contains(&game) && is_plain_name(pak) && pak.ends_with(".pk3") => {
            Some(Path::new(game).join(pak))
        }
        _ => None,
    }
}

fn copy(mut entry: impl Read, path: &Path, monitor: &Monitor) -> Result<(), FetchError> {
    let failed = WriteError::at(path);
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(&failed)?;
    let (mut file, mut buffer) = (File::create(path).map_err(&failed)?, vec![0; BUFFER_BYTES]);
    while let count @ 1.. = entry.read(&mut buffer).map_err(unusable)? {
        file.write_all(&buffer[..count]).map_err(&failed)?;
        monitor.advance(count)?;
    }
    Ok(file.sync_all().map_err(&failed)?)
}

/// What is in the way lacks the game, but may hold files of the user's, so it is kept under another name.
fn publish(draft: &Path, folder: &Path) -> Result<(), FetchError> {
    let mut asides = (1..).map(|number| folder.with_file_name(format!("incomplete-{number}")));
    if let Some(aside) = asides.find(|aside| !aside.exists()).filter(|_| folder.exists()) {
        fs::rename(folder, &aside).map_err(WriteError::at(&aside))?;
    }
    Ok(fs::rename(draft, folder).map_err(WriteError::at(folder))?)
}

fn unusable(cause: impl ToString) -> FetchError {
    FetchError::Archive(cause.to_string())
}
