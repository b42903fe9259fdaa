//! RoQ films with their sound, in a part of the screen.

use crate::AssetError;
pub use crate::bindings::cinema::{Ending, FilmStatus};
use crate::bindings::{Mirror, cinema};
use crate::graphics::{Rect, Screen};
use crate::instance::Batching;

/// A film that is playing. Dropping it ends it. Up to 16 are open at once, each file only once.
#[derive(Debug)]
pub struct Film(Option<u32>);

impl Film {
    /// Starts a film with its sound. A bare name is looked for in `video/`.
    pub fn open(name: &str, ending: Ending) -> Result<Self, AssetError> {
        cinema::open(name, ending, false).map(|id| Self(Some(id)))
    }

    /// Starts a film without its sound.
    pub fn open_silent(name: &str, ending: Ending) -> Result<Self, AssetError> {
        cinema::open(name, ending, true).map(|id| Self(Some(id)))
    }

    /// Brings the film up to the present, and draws it unless it has ended. Call it once a frame.
    pub fn show(&mut self, screen: &mut Screen, rect: Rect) -> FilmStatus {
        let status = self.0.map_or(FilmStatus::Ended, cinema::advance);
        // The id of a film that has ended may go to another.
        self.0 = self.0.filter(|_| status != FilmStatus::Ended);
        if let Some(id) = self.0 {
            screen.flush();
            cinema::draw(id, rect.lower());
        }
        status
    }
}

impl Drop for Film {
    fn drop(&mut self) {
        self.0.into_iter().for_each(cinema::close);
    }
}
