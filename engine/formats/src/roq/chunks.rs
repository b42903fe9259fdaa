//! The container: a run of chunks, each with a kind, an argument and a body.

use std::sync::Arc;

pub const SIGNATURE: u16 = 0x1084;
pub const INFO: u16 = 0x1001;
pub const CODEBOOK: u16 = 0x1002;
pub const PICTURE: u16 = 0x1011;
/// Quake III shows nothing for these two.
pub const JPEG: u16 = 0x1012;
pub const HANG: u16 = 0x1013;
pub const MONO: u16 = 0x1020;
pub const STEREO: u16 = 0x1021;
/// A group, whose members follow its header.
pub const PACKET: u16 = 0x1030;

/// The size of a chunk's header, and of the file's.
pub const HEADER: usize = 8;

pub struct Chunk<'a> {
    pub kind: u16,
    pub argument: [u8; 2],
    pub body: &'a [u8],
}

/// A place in a file.
#[derive(Clone)]
pub struct Chunks {
    bytes: Arc<[u8]>,
    offset: usize,
}

impl Chunks {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        Self { bytes, offset: HEADER }
    }

    pub fn file_size(&self) -> usize {
        self.bytes.len()
    }

    pub fn rewound(&self) -> Self {
        Self::new(self.bytes.clone())
    }

    /// The next chunk, or `None` at the end.
    pub fn take(&mut self) -> Result<Option<Chunk<'_>>, String> {
        const CUT: &str = "the file is cut short";
        let rest = &self.bytes[self.offset..];
        if rest.is_empty() {
            return Ok(None);
        }
        let (&[k0, k1, l0, l1, l2, l3, low, high], rest) = rest.split_first_chunk().ok_or(CUT)?;
        let kind = u16::from_le_bytes([k0, k1]);
        let length = match kind {
            // Files are sometimes joined end to end, and only the first is played.
            SIGNATURE => return Ok(None),
            PACKET | HANG => 0,
            INFO | CODEBOOK | PICTURE | JPEG | MONO | STEREO => u32::from_le_bytes([l0, l1, l2, l3]) as usize,
            _ => return Err(format!("a chunk is of the unknown kind {kind:#06x}")),
        };
        let body = rest.get(..length).ok_or(CUT)?;
        self.offset += HEADER + length;
        Ok(Some(Chunk { kind, argument: [low, high], body }))
    }
}
