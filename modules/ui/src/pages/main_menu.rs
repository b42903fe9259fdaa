//! The first page.

use glam::Vec2;
use harena_sdk::console;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::Random;

use super::wordmark;
use crate::library::{self, Map, SHOT_ASPECT};
use crate::toolkit::{Frame, Layout, theme};
use crate::{Entry, Page, Situation, Transition, memory};

const TILE: Vec2 = Vec2::new(176.0, 132.0);
/// The room for the name.
const MASTHEAD: f32 = 96.0;
const TILE_GAP: f32 = 6.0;
/// How many maps the wall shows, so that an idle menu does not load every level shot.
const WALL_MAPS: usize = 36;

/// The first entries, beside a drifting wall of level shots.
pub struct MainMenu {
    shots: Vec<String>,
    entries: Vec<Entry>,
}

impl MainMenu {
    /// Picks the level shots.
    pub fn load(entries: Vec<Entry>) -> Self {
        let mut shots: Vec<_> = library::maps().iter().take(WALL_MAPS).map(Map::shot).collect();
        let mut random = Random::new(console::milliseconds() as u32);
        shots.sort_by_cached_key(|_| random.bits());
        Self { shots, entries }
    }

    /// Columns of shots that slide up and down by turns, and fade out towards the left of `area`.
    fn draw_wall(&self, frame: &mut Frame, area: Rect) {
        let pitch = TILE + TILE_GAP;
        let counts = (area.size / pitch).ceil().as_ivec2();
        for column in 0..counts.x {
            let rows_a_second = [0.05, -0.035, 0.04, -0.055][column as usize % 4];
            let travelled = f64::from(frame.time) / 1000.0 * rows_a_second + f64::from(column) * 0.4;
            for row in 0..=counts.y {
                let turn =
                    (travelled.floor() as i32 + row + column * (counts.y + 2)).rem_euclid(WALL_MAPS as i32);
                let Some(shot) = self.shots.get(turn as usize % self.shots.len().max(1)) else { return };
                let cell = Vec2::new(column as f32, row as f32 - travelled.rem_euclid(1.0) as f32);
                let tile = Rect { position: area.position + cell * pitch, size: TILE };
                frame.canvas.fill(tile, theme::PANEL);
                frame.canvas.picture(tile, shot, SHOT_ASPECT, Color::WHITE);
            }
        }
        frame.canvas.blend_across(area, [theme::BACKGROUND, theme::BACKGROUND.faded(0.05)]);
    }
}

impl Page for MainMenu {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let mut column = frame.page().cut_left(400.0).inset(24.0, 0.0);
        let mut wall = frame.canvas.bounds();
        frame.canvas.fill(wall, theme::BACKGROUND);
        wall.cut_left(column.position.x + 260.0);
        self.draw_wall(frame, wall);

        frame.hints(column.cut_bottom(22.0), &[("Arrows", "Choose"), ("Enter", "Accept")]);
        column.cut_bottom(theme::GAP);
        let situation = Situation::at_menu();
        let entries: Vec<_> = self.entries.iter().filter(|entry| (entry.shown)(situation)).collect();
        let pitch = ((column.size.y - MASTHEAD) / entries.len() as f32).min(theme::BUTTON);
        let mut column = column.centered(column.size.x, MASTHEAD + entries.len() as f32 * pitch);
        let mut masthead = column.cut_top(MASTHEAD).inset(20.0, 0.0);
        wordmark::draw(&mut frame.canvas, masthead.position + Vec2::Y * 12.0, 56.0);
        let game = memory::recall("fs_game");
        if !game.is_empty() {
            frame.heading(masthead.cut_bottom(26.0), &format!("Mod: {game}"));
        }

        super::list(frame, column, pitch, &entries)
    }
}
