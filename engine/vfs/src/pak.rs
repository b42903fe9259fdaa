//! One pk3 file: a zip archive, indexed by name.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use harena_formats::text;
use zip::read::ZipArchiveMetadata;
use zip::result::ZipError;
use zip::{ZipArchive, ZipReadOptions};

use crate::{checksum, name};

/// The directory of a pak. The file itself is opened for each read, so that threads never wait
/// for each other and a collection of a thousand maps does not use up the process's handles.
pub(crate) struct Pak {
    directory: Arc<ZipArchiveMetadata>,
    /// The key of each file, in the archive's order.
    keys: Vec<Arc<str>>,
    files: HashMap<Arc<str>, PakFile>,
    pub checksum: i32,
    /// What that is the checksum of: the CRC of each file that is not empty.
    crcs: Vec<u8>,
    referenced: AtomicBool,
}

#[derive(Clone, Copy)]
pub(crate) struct PakFile {
    index: usize,
    /// Unpacked, in bytes, as the directory claims.
    pub size: u64,
}

impl Pak {
    pub fn open(path: &Path) -> io::Result<Self> {
        let directory = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(explain)?.metadata();
        let mut keys = Vec::with_capacity(directory.len());
        let mut files = HashMap::with_capacity(directory.len());
        let mut crcs = Vec::new();
        for index in 0..directory.len() {
            let entry = directory.entry(index).map_err(explain)?;
            if entry.size() > 0 {
                crcs.extend(entry.crc32().to_le_bytes());
            }
            if !entry.is_dir() {
                let key: Arc<str> = name::key(&text::decode(entry.name_raw())).into();
                keys.push(key.clone());
                files.insert(key, PakFile { index, size: entry.size() });
            }
        }
        let checksum = checksum(&crcs).cast_signed();
        Ok(Self { directory, keys, files, checksum, crcs, referenced: AtomicBool::new(false) })
    }

    pub fn pure_checksum(&self, feed: i32) -> i32 {
        checksum(&[&feed.to_le_bytes(), &self.crcs[..]].concat()).cast_signed()
    }

    pub fn is_referenced(&self) -> bool {
        self.referenced.load(Ordering::Relaxed)
    }

    pub fn set_referenced(&self, referenced: bool) {
        self.referenced.store(referenced, Ordering::Relaxed);
    }

    /// Checks the files against their CRCs, unpacking `budget` bytes at most. Each is checked again when read.
    pub fn verify(&self, path: &Path, mut budget: u64) -> io::Result<()> {
        let mut archive = File::open(path)?;
        for index in 0..self.directory.len() {
            let entry = self.directory.entry(index).map_err(explain)?;
            // Entries may overlap, and unpack to little or nothing.
            let Some(rest) = budget.checked_sub(entry.size().max(entry.compressed_size())) else { break };
            let size = entry.size();
            budget = rest;
            // A file that is packed in an unknown way spoils no other.
            let Ok(reader) = entry.with_reader(&mut archive, ZipReadOptions::new()) else { continue };
            io::copy(&mut reader.take(size + 1), &mut io::sink())
                .map_err(|cause| io::Error::other(format!("damaged ({cause})")))?;
        }
        Ok(())
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.keys.iter().map(|key| &**key)
    }

    pub fn find(&self, key: &str) -> Option<PakFile> {
        self.files.get(key).copied()
    }

    /// Unpacks `file`, whose size the caller has accepted, from the archive at `path`.
    pub fn read(&self, path: &Path, file: PakFile) -> io::Result<Vec<u8>> {
        let mut archive = File::open(path)?;
        let entry = self.directory.entry(file.index).map_err(explain)?;
        let reader = entry.with_reader(&mut archive, ZipReadOptions::new()).map_err(explain)?;

        // Asking for one byte more reaches the end of an honest entry, where its CRC is checked.
        let mut bytes = Vec::with_capacity(file.size as usize);
        reader.take(file.size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != file.size {
            return Err(io::Error::other("its size is not the one that the pak's directory gives"));
        }
        Ok(bytes)
    }
}

fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        ZipError::InvalidArchive(detail) => io::Error::other(format!("damaged or not a zip file ({detail})")),
        other => io::Error::other(other),
    }
}
