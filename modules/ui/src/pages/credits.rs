//! Whom Harena has to thank.

use glam::Vec2;

use super::wordmark;
use crate::toolkit::{Frame, Layout, theme};
use crate::{Page, Transition};

const CREDITS: [(&str, &str); 5] = [
    (
        "Harena",
        "Its contributors. It is free software, under the GNU General Public License, version 2 or later.",
    ),
    (
        "OpenArena",
        "The OpenArena team and its community made the maps, models, sounds and music, and the rules that this game \
         follows. The file CREDITS that comes with OpenArena names them all.",
    ),
    ("Quake III Arena", "id Software designed the game, and set its source free."),
    ("ioquake3 and Quake3e", "Their maintainers kept it alive, and set the standard for an engine."),
    ("Built with", "Rust, Wasmtime and Cranelift, wgpu, winit, Tokio, and many other free libraries."),
];

/// The credits.
pub struct Credits;

impl Page for Credits {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, body) = frame.sheet("Credits", &[("Esc", "Back")]);
        let mut column = body.centered(700.0, 400.0);
        wordmark::draw(&mut frame.canvas, column.cut_top(76.0).position + Vec2::Y * 4.0, 44.0);
        for (name, thanks) in CREDITS {
            frame.heading(column.cut_top(22.0), name);
            frame.canvas.paragraph(&mut column, thanks, theme::BODY);
            column.cut_top(theme::PADDING);
        }
        None
    }
}
