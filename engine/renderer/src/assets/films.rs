//! Textures whose pixels change: those of `videoMap` stages, and the canvases on which the client shows films.

use glam::UVec2;
use harena_formats::roq::{self, Movie};
use harena_vfs::Vfs;

use super::textures::{CANVASES, FILMS};
use super::{Outbox, names};
use crate::AssetError;
use crate::bitmap::Bitmap;
use crate::frame::{Draw, MAX_TEXTURE_SIZE, TextureId, Upload};

/// What the films of one map's shaders may hold between them.
const MAX_BYTES: usize = 256 << 20;
/// The most milliseconds that a film moves on in one frame, which is the most that [`Movie::loop_to`] takes.
const LONGEST_STEP: i32 = 250;

/// The films that shaders show. They are silent, and loop.
#[derive(Default)]
pub struct Films {
    playing: Vec<Film>,
    /// Each was read in full, so they count towards the limit too.
    refused: Vec<(String, AssetError)>,
}

struct Film {
    file: String,
    movie: Movie,
    texture: TextureId,
    /// The time of the last frame, if that showed it, and for how long it has played.
    shown_at: Option<i32>,
    clock: i32,
}

impl Films {
    /// The texture that shows the film `name`.
    pub fn open(
        &mut self,
        name: &str,
        vfs: Option<&Vfs>,
        outbox: &mut Outbox,
    ) -> Result<TextureId, AssetError> {
        let file = roq::path(&names::path(name)?);
        if let Some(film) = self.playing.iter().find(|film| film.file == file) {
            return Ok(film.texture);
        } else if let Some((_, error)) = self.refused.iter().find(|(refused, _)| *refused == file) {
            return Err(error.clone());
        }
        let movie = self.read(&file, vfs).inspect_err(|error| {
            if !matches!(error, AssetError::Missing(_)) && !self.is_full() {
                self.refused.push((file.clone(), error.clone()));
            }
        })?;
        let texture = TextureId(FILMS.start + self.playing.len() as u32);
        paint(texture, movie.size(), movie.rgba(), outbox);
        self.playing.push(Film { file, movie, texture, shown_at: None, clock: 0 });
        Ok(texture)
    }

    /// Brings the films that `draws` show up to `time_ms`. The others stand still, and cost nothing.
    pub fn advance(&mut self, time_ms: i32, draws: &[Draw], outbox: &mut Outbox) {
        for Film { movie, texture, shown_at, clock, .. } in &mut self.playing {
            if !draws.iter().flat_map(|draw| draw.bindings.iter().flatten()).any(|it| it.texture == *texture)
            {
                *shown_at = None;
                continue;
            }
            let step = shown_at.replace(time_ms).map_or(0, |last| time_ms.wrapping_sub(last));
            *clock = clock.wrapping_add(step.clamp(0, LONGEST_STEP));
            if movie.loop_to(*clock).inspect_err(|error| outbox.warn(error.to_string())).unwrap_or(true) {
                paint(*texture, movie.size(), movie.rgba(), outbox);
            }
        }
    }

    pub fn clear(&mut self, outbox: &mut Outbox) {
        self.refused.clear();
        outbox.uploads.extend(self.playing.drain(..).map(|film| Upload::DropTexture(film.texture)));
    }

    /// Each film's name and size.
    pub fn iter(&self) -> impl Iterator<Item = (&str, UVec2)> {
        self.playing.iter().map(|film| (&*film.file, film.movie.size()))
    }

    fn is_full(&self) -> bool {
        self.playing.len() + self.refused.len() == FILMS.len()
    }

    fn read(&self, file: &str, vfs: Option<&Vfs>) -> Result<Movie, AssetError> {
        let movie =
            (!self.is_full()).then(|| Ok::<_, AssetError>(Movie::open(file, super::read(vfs, file)?)?));
        let held: usize = self.playing.iter().map(|film| film.movie.bytes()).sum();
        movie.transpose()?.filter(|movie| held + movie.bytes() <= MAX_BYTES).ok_or_else(|| {
            AssetError::Limit(format!(
                "{file}: shaders show over {} films or {} MiB",
                FILMS.len(),
                MAX_BYTES >> 20
            ))
        })
    }
}

/// The texture of a canvas. A slot past the last counts as the last.
pub fn canvas(slot: usize) -> TextureId {
    TextureId(CANVASES.start + slot.min(CANVASES.len() - 1) as u32)
}

/// Gives a texture new pixels, in place of any that the device has not yet been sent. Those that do not make
/// a picture of `size` give a black one.
pub fn paint(texture: TextureId, size: UVec2, rgba: &[u8], outbox: &mut Outbox) {
    let pixels = rgba.as_chunks().0;
    let fits = size.max_element() <= MAX_TEXTURE_SIZE && pixels.len() == size.element_product() as usize;
    let bitmap = match fits && !pixels.is_empty() {
        true => Bitmap { size, pixels: pixels.to_vec() },
        false => Bitmap::from_fn(UVec2::ONE, |_, _| [0, 0, 0, 255]),
    };
    outbox.uploads.retain(|upload| !matches!(upload, Upload::Texture(id, _) if *id == texture));
    outbox.uploads.push(Upload::Texture(texture, vec![bitmap]));
}
