//! Films in a part of the screen, and music.

use glam::{IVec2, Vec2};
use harena_scene::Rect;
use harena_vm::host::{
    AudioHost, Checked, CinemaHost, CinematicOptions, CinematicStatus, MAX_CINEMATICS, MediaHost,
};

use super::Presenter;
use crate::trap::Trap;

/// Films are placed on a screen of this size, whatever the real one's.
const SCREEN: Vec2 = Vec2::new(640.0, 480.0);

const LOOP: i32 = 2;
const HOLD: i32 = 4;
/// One for a film that is silent, and one for a film that is meant for a shader.
const SILENT: i32 = 8 | 16;

const IDLE: i32 = 0;
const PLAYING: i32 = 1;
const ENDED: i32 = 2;

/// The position and size of each film, by its handle, which is the host's id.
#[derive(Default)]
pub(super) struct Extents([[IVec2; 2]; MAX_CINEMATICS]);

impl<W: Presenter> Trap<'_, W> {
    /// A name, a position, a size and some flags. A film that cannot be played has the handle -1.
    pub fn open_cinematic(&mut self) -> Checked<i32> {
        let (name, has) = (self.string(0)?, |flag| self.word(5) & flag != 0);
        let options = CinematicOptions { looping: has(LOOP), hold: has(HOLD), silent: has(SILENT) };
        let Ok(id) = self.host.open_cinematic(self.common, &name, options) else { return Ok(-1) };
        self.place_cinematic(id.cast_signed());
        Ok(id.cast_signed())
    }

    /// The position and size are the second to fifth arguments.
    pub fn place_cinematic(&mut self, handle: i32) {
        let [_, x, y, width, height] = self.words();
        if let Some(extents) = self.world.media().films.0.get_mut(handle.cast_unsigned() as usize) {
            *extents = [IVec2::new(x, y), IVec2::new(width, height)];
        }
    }

    pub fn run_cinematic(&mut self) -> i32 {
        let id = self.word(0).cast_unsigned();
        match self.host.run_cinematic(self.common, id) {
            CinematicStatus::Playing => PLAYING,
            CinematicStatus::Held => IDLE,
            CinematicStatus::Ended => ENDED,
        }
    }

    pub fn draw_cinematic(&mut self) {
        let (id, scale) = (self.word(0).cast_unsigned(), self.host.screen_size() / SCREEN);
        if let Some(extents) = self.world.media().films.0.get(id as usize) {
            let [position, size] = extents.map(|it| it.as_vec2() * scale);
            self.host.draw_cinematic(id, Rect { position, size });
        }
    }

    pub fn close_cinematic(&mut self) -> i32 {
        let id = self.word(0).cast_unsigned();
        self.host.close_cinematic(id);
        ENDED
    }

    /// What is played first, and what is repeated. The host has told the player of what it cannot play.
    pub fn play_music(&mut self) -> Checked {
        let (intro, repeat) = (self.string(0)?, self.string(1)?);
        _ = self.host.play_music(self.common, &intro, &repeat);
        Ok(())
    }

    pub fn stop_music(&mut self) {
        self.host.stop_music();
    }
}
