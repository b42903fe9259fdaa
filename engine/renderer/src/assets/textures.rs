//! Finds and decodes images, and keeps them from one map to the next.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::UVec2;
use harena_vfs::Vfs;
use rayon::prelude::*;

use super::{Outbox, names};
use crate::bitmap::{Bitmap, EXTENSIONS};
use crate::frame::{TextureId, Upload};
use crate::{AssetError, Quota};

pub const WHITE: TextureId = TextureId(0);
pub const BLACK: TextureId = TextureId(1);
/// A dark square with a white border, which stands in for what is missing.
pub const GRID: TextureId = TextureId(2);
/// The atlas of the current map.
pub const LIGHTMAPS: TextureId = TextureId(3);
/// The ids of the textures that `videoMap` stages show.
pub const FILMS: Range<u32> = 4..20;
/// Those of the canvases: one for each cinematic of the modules, and one for the engine's.
pub const CANVASES: Range<u32> = 20..37;

/// The most bytes of pixels that are kept.
const MAX_BYTES: usize = 2 << 30;
/// The most images that are known at once, counting those that failed.
const MAX_IMAGES: usize = 1 << 16;
/// The effort of looking for an image.
const SEARCH_EFFORT: usize = 64 << 10;
/// That of a damaged one, which may have failed at its last pixel.
const DAMAGE_EFFORT: usize = 32 << 20;

/// How much work the images of one file may take, in bytes read and decoded.
///
/// Nothing interrupts loading, and one model can name millions of images that leave little to keep.
#[derive(Clone, Copy)]
pub struct Effort(pub usize);

impl Effort {
    /// For what a module registers in one syscall.
    pub const ASSET: Self = Self(512 << 20);
    pub const MAP: Self = Self(3 << 30);
}

/// An image and the way it is prepared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub path: String,
    /// How many of the largest levels to leave out, or `None` for the image alone.
    pub mipmaps: Option<u32>,
}

pub struct Textures {
    loaded: HashMap<Request, Loaded>,
    failed: HashMap<Request, AssetError>,
    bytes: usize,
    last_id: u32,
}

struct Loaded {
    id: TextureId,
    /// Where it was found.
    file: String,
    /// Of its largest level.
    size: UVec2,
    bytes: usize,
    /// Whether it has been asked for since the last sweep.
    used: bool,
}

/// What the console says of a texture.
pub struct Image<'a> {
    pub file: &'a str,
    pub size: UVec2,
    pub is_mipmapped: bool,
    pub bytes: usize,
}

impl Textures {
    pub fn new(outbox: &mut Outbox) -> Self {
        let side = UVec2::splat(16);
        let grid = Bitmap::from_fn(side, |x, y| if x % 15 == 0 || y % 15 == 0 { [255; 4] } else { [32; 4] });
        let flat = |color| Bitmap::from_fn(side, |_, _| color);
        for (id, bitmap) in [(WHITE, flat([255; 4])), (BLACK, flat([0, 0, 0, 255])), (GRID, grid)] {
            outbox.uploads.push(Upload::Texture(id, bitmap.levels(0)));
        }
        Self { loaded: HashMap::new(), failed: HashMap::new(), bytes: 0, last_id: CANVASES.end }
    }

    pub fn quota(&self) -> Quota {
        ("image memory", (self.bytes, MAX_BYTES))
    }

    /// Drops what has not been used since the last sweep, and what comes from a file that may have changed.
    pub fn sweep(&mut self, is_unchanged: impl Fn(&str) -> bool, outbox: &mut Outbox) {
        self.failed.clear();
        self.loaded.retain(|_, loaded| {
            let keep = std::mem::take(&mut loaded.used) && is_unchanged(&loaded.file);
            if !keep {
                self.bytes -= loaded.bytes;
                outbox.uploads.push(Upload::DropTexture(loaded.id));
            }
            keep
        });
    }

    /// Decodes those of `requests` that are new, on all cores.
    pub fn load<'a>(
        &mut self,
        vfs: Option<&Vfs>,
        requests: impl Iterator<Item = &'a Request>,
        effort: Effort,
        outbox: &mut Outbox,
    ) {
        let is_new =
            |request: &&Request| !self.loaded.contains_key(request) && !self.failed.contains_key(request);
        let (mut seen, room) = (HashSet::new(), MAX_IMAGES - self.loaded.len() - self.failed.len());
        let new: Vec<_> =
            requests.filter(is_new).filter(|&request| seen.insert(request)).take(room).collect();
        // The limits are passed by at most one image for each core.
        let (taken, spent) = (AtomicUsize::new(self.bytes), AtomicUsize::new(0));
        let decode = |request: &&Request| {
            if taken.load(Ordering::Relaxed) > MAX_BYTES {
                return Err(no_room(&request.path));
            }
            if spent.fetch_add(SEARCH_EFFORT, Ordering::Relaxed) > effort.0 {
                let cause = format!("the images that are loaded with it take over {} MiB", effort.0 >> 20);
                return Err(AssetError::Limit(format!("{}: {cause}", request.path)));
            }
            let (file, bitmap) = find(vfs, &request.path, &spent)?;
            let levels = match request.mipmaps {
                Some(skip) => bitmap.levels(skip),
                None => vec![bitmap],
            };
            taken.fetch_add(size_in_bytes(&levels), Ordering::Relaxed);
            Ok((file, levels))
        };
        let outcomes: Vec<_> = new.par_iter().with_max_len(1).map(decode).collect();
        for (request, outcome) in new.into_iter().cloned().zip(outcomes) {
            match outcome {
                Ok((file, levels)) => self.add(request, file, levels, outbox),
                Err(error) => drop(self.failed.insert(request, error)),
            }
        }
    }

    /// The outcome of a request that has been passed to [`Self::load`].
    pub fn get(&mut self, request: &Request) -> Result<TextureId, AssetError> {
        let surplus = || AssetError::Limit(format!("{}: more than {MAX_IMAGES} images", request.path));
        let failure = || self.failed.get(request).cloned().unwrap_or_else(surplus);
        let loaded = self.loaded.get_mut(request).ok_or_else(failure)?;
        loaded.used = true;
        Ok(loaded.id)
    }

    /// Makes `bitmap` what `path` leads to at full size, unless that has been loaded already.
    pub fn add_made(&mut self, path: &str, bitmap: Bitmap, outbox: &mut Outbox) -> Result<(), AssetError> {
        let request = Request { path: path.to_owned(), mipmaps: None };
        if !self.loaded.contains_key(&request) {
            if self.bytes > MAX_BYTES || self.loaded.len() + self.failed.len() == MAX_IMAGES {
                return Err(no_room(path));
            }
            self.add(request, path.to_owned(), vec![bitmap], outbox);
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = Image<'_>> {
        self.loaded.iter().map(|(request, Loaded { file, size, bytes, .. })| Image {
            file,
            size: *size,
            is_mipmapped: request.mipmaps.is_some(),
            bytes: *bytes,
        })
    }

    fn add(&mut self, request: Request, file: String, levels: Vec<Bitmap>, outbox: &mut Outbox) {
        self.last_id += 1;
        let id = TextureId(self.last_id);
        let bytes = size_in_bytes(&levels);
        self.bytes += bytes;
        self.loaded.insert(request, Loaded { id, file, size: levels[0].size, bytes, used: false });
        outbox.uploads.push(Upload::Texture(id, levels));
    }
}

fn size_in_bytes(levels: &[Bitmap]) -> usize {
    levels.iter().map(|level| size_of_val(&*level.pixels)).sum()
}

fn no_room(path: &str) -> AssetError {
    AssetError::Limit(format!("{path}: images take over {} MiB", MAX_BYTES >> 20))
}

/// Tries the extension that `path` has, then all the others. A damaged file does not end the search.
/// Gives the name of the file with its pixels, and adds the work that it took to `spent`.
pub fn find(vfs: Option<&Vfs>, path: &str, spent: &AtomicUsize) -> Result<(String, Bitmap), AssetError> {
    let (stem, named) = match path.rsplit_once('.') {
        Some((_, extension)) if EXTENSIONS.contains(&extension) => (names::stem(path), Some(extension)),
        _ => (path, None),
    };
    let mut damage = None;
    for extension in named.into_iter().chain(EXTENSIONS.into_iter().filter(|&other| Some(other) != named)) {
        let file = format!("{stem}.{extension}");
        let spend = |effort| spent.fetch_add(effort, Ordering::Relaxed);
        let bytes = super::read(vfs, &file).inspect(|bytes| _ = spend(bytes.len()));
        match bytes.and_then(|bytes| Ok(Bitmap::decode(&file, &bytes)?)) {
            Ok(bitmap) => {
                spend(size_of_val(&*bitmap.pixels));
                return Ok((file, bitmap));
            }
            Err(AssetError::Missing(_)) => {}
            Err(error) => {
                spend(DAMAGE_EFFORT);
                damage = damage.or(Some(error));
            }
        }
    }
    Err(damage.unwrap_or_else(|| AssetError::Missing(path.to_owned())))
}
