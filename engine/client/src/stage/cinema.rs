//! The syscalls for cinematics.

use harena_common::Common;
use harena_formats::roq::{self, Movie};
use harena_scene::Rect;
use harena_vm::host::{AssetError, CinemaHost, CinematicOptions, CinematicStatus, MAX_CINEMATICS};

use super::{Stage, missing, unusable};
use crate::cinema::{self, Reel};

impl CinemaHost for Stage {
    fn open_cinematic(
        &mut self,
        common: &mut Common,
        name: &str,
        options: CinematicOptions,
    ) -> Result<u32, AssetError> {
        let file = roq::path(name);
        if let Some(slot) = self.cinema.find(&file) {
            return Ok(slot as u32);
        } else if !common.vfs.exists(&file) {
            return Err(missing(common, &file));
        }
        let movie =
            self.refused.films.load(common, &file, cinema::MAX_BYTES, |bytes| Movie::open(&file, bytes))?;
        let slot = self.cinema.add(Reel::new(file, movie, options));
        slot.map(|slot| slot as u32).map_err(|error| unusable(common, error))
    }

    fn run_cinematic(&mut self, common: &mut Common, id: u32) -> CinematicStatus {
        slot(id).map_or(CinematicStatus::Ended, |slot| self.cinema.run(common, &mut self.sound, slot))
    }

    fn draw_cinematic(&mut self, id: u32, rect: Rect) {
        if let Some(slot) = slot(id) {
            self.cinema.draw(&mut self.renderer, slot, rect);
        }
    }

    fn close_cinematic(&mut self, id: u32) {
        if let Some(slot) = slot(id) {
            self.cinema.close(&mut self.sound, slot);
        }
    }
}

/// The slot past these is the engine's own.
fn slot(id: u32) -> Option<usize> {
    Some(id as usize).filter(|&slot| slot < MAX_CINEMATICS)
}
