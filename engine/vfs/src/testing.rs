//! A scratch install and home for tests.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{BASE_GAME, Roots, Vfs};

/// A temporary folder, whose `install` and `home` are the roots.
pub struct Disk(TempDir);

impl Disk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn file(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn pak(&self, path: &str, files: &[(&str, &str)]) {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(contents.as_bytes()).unwrap();
        }
        self.file(path, zip.finish().unwrap().into_inner());
    }

    pub fn open(&self, game: Option<&str>) -> Vfs {
        Vfs::open(&Roots {
            install: self.path("install"),
            home: self.path("home"),
            base_game: BASE_GAME.into(),
            game: game.map(Into::into),
        })
    }
}
