//! Films, as a cgame or a ui sees them.

use harena_common::Common;
use harena_scene::Rect;

use super::AssetError;

/// The most cinematics that are open at once. Their ids are below this.
pub const MAX_CINEMATICS: usize = 16;

/// How a cinematic is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct CinematicOptions {
    /// It starts again at its end.
    pub looping: bool,
    /// Its last picture stays at its end.
    pub hold: bool,
    /// Its sound is left out.
    pub silent: bool,
}

/// How far a cinematic has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CinematicStatus {
    /// It has more to show.
    Playing,
    /// It stands at its last picture.
    Held,
    /// It is over, and closed.
    Ended,
}

/// Films, as a cgame or a ui sees them. An id that is not open counts as one that has ended.
pub trait CinemaHost {
    /// Starts a film, or gives its id if it is open already.
    fn open_cinematic(
        &mut self,
        common: &mut Common,
        name: &str,
        options: CinematicOptions,
    ) -> Result<u32, AssetError>;
    /// Brings a film up to the present.
    fn run_cinematic(&mut self, common: &mut Common, id: u32) -> CinematicStatus;
    /// Draws a film's picture in a `rect` that is finite.
    fn draw_cinematic(&mut self, id: u32, rect: Rect);
    /// Ends a film.
    fn close_cinematic(&mut self, id: u32);
}
