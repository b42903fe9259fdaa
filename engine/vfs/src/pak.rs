//! One pk3 file: a zip archive, indexed by name.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use harena_formats::text;
use zip::read::ZipArchiveMetadata;
use zip::result::ZipError;
use zip::{ZipArchive, ZipReadOptions};

use crate::{checksum, name};

/// The most that the directory of one downloaded pak may take, in bytes.
const MAX_DIRECTORY: u64 = 16 << 20;
/// How much of a file's end is searched for end records, which is more than the zip crate searches.
const TAIL: u64 = 128 << 10;

/// What the directories of more downloads may still hold. They stay in memory while they are mounted.
pub(crate) struct Allowance {
    entries: usize,
    bytes: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { entries: 1 << 18, bytes: 4 * MAX_DIRECTORY }
    }
}

/// A reader that ends after so many bytes, wherever they are read from.
struct Rationed<R>(io::Take<R>);

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.get_mut().seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.get_mut().stream_position()
    }
}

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
}

#[derive(Clone, Copy)]
pub(crate) struct PakFile {
    index: usize,
    /// Unpacked, in bytes, as the directory claims.
    pub size: u64,
}

impl Pak {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::index(ZipArchive::new(BufReader::new(File::open(path)?)).map_err(explain)?.metadata())
    }

    /// Opens a stranger's pak. If its directory is too large, the error is of the kind `FileTooLarge`.
    pub fn open_download(path: &Path, allowance: &mut Allowance) -> io::Result<Self> {
        let too_large = |reason| io::Error::new(io::ErrorKind::FileTooLarge, reason);
        let mut file = File::open(path)?;
        if is_zip64(&mut file)? {
            return Err(too_large("it is a zip64 file, and a download may hold only 65,535 files"));
        }
        let ration = MAX_DIRECTORY + TAIL;
        let mut reader = Rationed(BufReader::new(file).take(ration));
        let directory = ZipArchive::new(&mut reader).map(|archive| archive.metadata());
        if reader.0.limit() == 0 {
            return Err(too_large("its directory is over the limit of 16 MiB for a download"));
        }
        let directory = directory.map_err(explain)?;
        let entries = allowance.entries.checked_sub(directory.len());
        let bytes = allowance.bytes.checked_sub(ration - reader.0.limit());
        let (entries, bytes) = entries
            .zip(bytes)
            .ok_or_else(|| too_large("the server's paks hold too many files between them"))?;
        *allowance = Allowance { entries, bytes };
        Self::index(directory)
    }

    fn index(directory: Arc<ZipArchiveMetadata>) -> io::Result<Self> {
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
        Ok(Self { directory, keys, files, checksum, crcs })
    }

    pub fn pure_checksum(&self, feed: i32) -> i32 {
        checksum(&[&feed.to_le_bytes(), &self.crcs[..]].concat()).cast_signed()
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

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.keys.iter()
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

/// Whether any end record follows a zip64 locator. Without one, no record can count over 65,535 entries.
fn is_zip64(file: &mut File) -> io::Result<bool> {
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    file.take(TAIL).read_to_end(&mut tail)?;
    Ok(tail.windows(24).any(|bytes| bytes.starts_with(b"PK\x06\x07") && bytes.ends_with(b"PK\x05\x06")))
}

fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        ZipError::InvalidArchive(detail) => io::Error::other(format!("damaged or not a zip file ({detail})")),
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    fn open(names: usize, length: usize, allowance: &mut Allowance) -> Result<usize, String> {
        let disk = Disk::new();
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        (0..names).for_each(|number| zip.start_file(format!("{number:0length$}"), stored).unwrap());
        disk.file("a.pk3", zip.finish().unwrap().into_inner());
        let pak = Pak::open_download(&disk.path("a.pk3"), allowance);
        pak.map(|pak| pak.keys().len()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_download_with_too_large_a_directory_is_refused() {
        let allowance = &mut Allowance::default();
        assert!(open(65_536, 5, allowance).unwrap_err().contains("65,535 files"));
        assert!(open(300, 60_000, allowance).unwrap_err().contains("16 MiB"));
        assert_eq!(open(65_000, 60, allowance), Ok(65_000));
    }

    #[test]
    fn downloads_share_one_allowance() {
        for mut allowance in
            [Allowance { entries: 15, bytes: u64::MAX }, Allowance { entries: usize::MAX, bytes: 180_000 }]
        {
            assert_eq!(open(10, 10_000, &mut allowance), Ok(10));
            assert!(open(10, 10_000, &mut allowance).unwrap_err().contains("between them"));
        }
    }
}
