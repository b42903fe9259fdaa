//! What each release has promised, held against today's code. `docs/compatibility.md` has the promises.
//!
//! A release is a folder in `tests/frozen`, which is never edited: when a test here fails, mend the change.

mod authored;
mod bytecode;
mod c_api;
mod fleet;
mod making;
mod modules;
mod names;
mod pit;
mod programs;
mod recordings;
mod rust_api;
mod saves;
mod stored;
mod visits;
mod wit;

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::home::Home;

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let folders: Vec<_> =
        fs::read_dir(repository("tests/frozen")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Each file below `folder`, by its path from there.
fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display())) {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        match path.is_dir() {
            true => {
                files.extend(files_in(&path).into_iter().map(|(it, bytes)| (format!("{name}/{it}"), bytes)))
            }
            false => files.push((name, fs::read(&path).unwrap())),
        }
    }
    files.sort();
    files
}

fn write(file: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, contents).unwrap();
}

/// A copy of the home that `release` has left.
fn home_of(release: &Path) -> Home {
    files_in(&release.join("home")).iter().fold(Home::default(), |home, (path, bytes)| home.with(path, bytes))
}

/// `HARENA_FREEZE=tests/frozen/VERSION` keeps what this makes, as that release's.
#[test]
fn today_could_be_frozen_as_the_next_release() {
    let scratch = tempfile::tempdir().unwrap();
    let release = env::var("HARENA_FREEZE").map_or(scratch.path().to_owned(), |folder| repository(&folder));

    making::make(&release);

    wit::check(&release);
    names::check(&release);
    stored::check_operators(&release);
    stored::check_players(&release);
    stored::check_rights(&release);
    visits::check_downloads(&release);
    visits::check_challenges(&release);
    fleet::check(&release);
    saves::check(&release);
    authored::check_saves(&release);
    recordings::check(&release);
}
