//! Tar, gzip and lists of checksums. The same files and date always give the same bytes.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use sha2::Digest;
use tar::{Builder, EntryType, Header};

/// All belongs to root. What is in a `bin` folder, and a script, may be run.
pub fn tarball(files: &[(String, &[u8])], date: Timestamp) -> Result<Vec<u8>> {
    let mut tar = Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    let mut append = |path: &str, kind, mode, bytes: &[u8]| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(bytes.len() as u64);
        header.set_mtime(date.as_second().unsigned_abs());
        header.set_uid(0);
        header.set_gid(0);
        header.set_username("root").and(header.set_groupname("root"))?;
        tar.append_data(&mut header, path, bytes)
    };
    let mut folders = BTreeSet::new();
    for (path, bytes) in files {
        for folder in path.match_indices('/').map(|(at, _)| &path[..=at]).filter(|it| folders.insert(*it)) {
            append(folder, EntryType::Directory, 0o755, &[])?;
        }
        let is_program = path.contains("/bin/") || bytes.starts_with(b"#!/");
        append(path, EntryType::Regular, if is_program { 0o755 } else { 0o644 }, bytes)?;
    }
    Ok(tar.into_inner()?.finish()?)
}

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// As `sha256sum` and `md5sum` write it.
pub fn checksum_line<Hash: Digest>(name: &str, bytes: &[u8]) -> String {
    let digits: String = Hash::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{digits}  {name}\n")
}
