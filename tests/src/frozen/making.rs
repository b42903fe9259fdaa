//! Writes a release's folder from today's code.

use std::fs;
use std::path::Path;

use super::{authored, files_in, names, pit, recordings, repository, saves, stored, visits, write};

/// The parts of a release that are written here. The others are sources, which are written by hand.
const MADE: [&str; 4] = ["wit", "names", "home", "recordings"];

/// What a run leaves in a home that is not promised, or is built code.
const LEFT_OUT: [&str; 4] = [".log", ".wasm", ".old", "sample/q3config.cfg"];

pub fn make(release: &Path) {
    for part in MADE.map(|part| release.join(part)).into_iter().filter(|part| part.exists()) {
        fs::remove_dir_all(part).unwrap();
    }
    for (name, bytes) in files_in(&repository("wit")).iter().filter(|(name, _)| name.ends_with(".wit")) {
        write(&release.join("wit").join(name), bytes);
    }
    for (file, names) in &*names::LISTS {
        write(
            &release.join("names").join(file),
            names.iter().map(|it| format!("{it}\n")).collect::<String>(),
        );
    }
    let home = visits::make(authored::make_saves(saves::make(stored::make(pit::home()))));
    for (path, bytes) in files_in(&home.path("")) {
        if !LEFT_OUT.iter().any(|end| path.ends_with(end)) {
            write(&release.join("home").join(path), bytes);
        }
    }
    recordings::make(release);
}
