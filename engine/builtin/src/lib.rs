//! The built-in arena: all the game data that a match needs, made by code and packed as an ordinary pk3.
//!
//! Pure servers compare checksums, so the bytes must be the same on every platform. Hence all noise is seeded,
//! transcendental functions come from `math`, and no sum depends on how threads share the work.
//!
//! This crate does no I/O and knows nothing of the engine but its file formats.

mod cast;
mod files;
mod math;
mod paint;
mod world;

pub use files::Files;

/// A plain name that changes with the code that makes the files, under which they may be cached.
pub const KEY: &str = env!("HARENA_BUILTIN_KEY");

/// Makes every file, on all cores.
pub fn generate() -> Files {
    let (mut files, cast) = rayon::join(world::files, cast::files);
    files.merge(cast);
    files
}

/// The bytes of the pk3 that holds every file.
pub fn pak() -> Vec<u8> {
    generate().to_pak()
}
