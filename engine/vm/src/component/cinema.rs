//! The `cinema` interface, for cgame and ui.

use harena_formats::text::narrow;
use harena_scene::Drawable;
use wasmtime::Result;

use super::bindings::{assets, cinema as wit, graphics};
use super::graphics::rect;
use crate::host::{CinemaHost, CinematicOptions, CinematicStatus};
use crate::sandbox::{Context, Engine};

impl<H: CinemaHost + ?Sized, L> wit::Host for Context<H, L> {
    fn open(
        &mut self,
        name: String,
        ending: wit::Ending,
        silent: bool,
    ) -> Result<Result<u32, assets::AssetError>> {
        let (looping, hold) = (matches!(ending, wit::Ending::Repeat), matches!(ending, wit::Ending::Hold));
        self.syscall("open", |Engine { host, common, .. }| {
            let options = CinematicOptions { looping, hold, silent };
            Ok(host.open_cinematic(common, &narrow(name), options).map_err(Into::into))
        })
    }

    fn advance(&mut self, film: u32) -> Result<wit::FilmStatus> {
        self.syscall("advance", |Engine { host, common, .. }| {
            Ok(match host.run_cinematic(common, film) {
                CinematicStatus::Playing => wit::FilmStatus::Playing,
                CinematicStatus::Held => wit::FilmStatus::Held,
                CinematicStatus::Ended => wit::FilmStatus::Ended,
            })
        })
    }

    fn draw(&mut self, film: u32, place: graphics::Rect) -> Result<()> {
        self.syscall("draw", |Engine { host, .. }| {
            if rect(place).is_drawable() {
                host.draw_cinematic(film, rect(place));
            }
            Ok(())
        })
    }

    fn close(&mut self, film: u32) -> Result<()> {
        self.syscall("close", |Engine { host, .. }| {
            host.close_cinematic(film);
            Ok(())
        })
    }
}
