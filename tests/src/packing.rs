//! Paks that are made on the spot.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A `.pk3` that holds `files`, uncompressed.
pub fn pak(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .expect(name);
        zip.write_all(contents).expect(name);
    }
    zip.finish().expect("a write to memory").into_inner()
}
