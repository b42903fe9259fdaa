//! The traps that cgame and ui both have, for the screen, the speakers and the keyboard.
//!
//! Old mods pass handles that they never set and floats that are not numbers, and the original carries on.
//! So here a handle that was never given out counts as 0, and what is not finite is left out.

mod assets;
mod cinema;
mod fonts;
mod keys;
mod scenes;
mod screen;

use harena_botlib::Sources;
use harena_vm::host::{KeyHost, MediaHost};
use wasmtime::Result;

pub(crate) use self::assets::Asset;
pub(crate) use self::keys::key;
use crate::module::{Guest, World};
use crate::scripts::Scripted;
use crate::trap::Trap;

/// The memory that modules are told is free. They put off loading players when they hear of too little.
pub(crate) const FREE_MEMORY: i32 = 256 << 20;

/// A world that draws.
pub(crate) trait Presenter: World<Host: MediaHost + KeyHost> {
    fn media(&mut self) -> &mut Media;
}

/// What those traps keep between calls.
#[derive(Default)]
pub(crate) struct Media {
    handles: assets::Handles,
    films: cinema::Extents,
    scene: scenes::Draft,
    screen: screen::Screen,
    redraw: Redraw,
    sources: Sources,
}

impl<W: Presenter> Scripted for W {
    fn sources<'a>(&'a mut self, _: &'a mut Self::Host) -> &'a mut Sources {
        &mut self.media().sources
    }
}

/// Where a module's request to show the screen in the middle of a call stands.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Redraw {
    #[default]
    Unwanted,
    Wanted,
    Running,
}

impl<W: Presenter> Trap<'_, W> {
    /// Asks for [`Guest::redraw`], unless that is what called the module.
    pub fn update_screen(&mut self) {
        let redraw = &mut self.world.media().redraw;
        if *redraw == Redraw::Unwanted {
            (*redraw, self.shared.unsettled) = (Redraw::Wanted, true);
        }
    }
}

impl<W: Presenter> Guest<'_, W> {
    /// If the module has asked for it, enters it with `draw` and shows the picture.
    pub fn redraw(&mut self, draw: &[i32]) -> Result<()> {
        let is_wanted = self.with(|trap| {
            let redraw = &mut trap.world.media().redraw;
            Ok((*redraw == Redraw::Wanted).then(|| *redraw = Redraw::Running).is_some())
        })?;
        if !is_wanted {
            return Ok(());
        }
        self.enter(draw)?;
        self.with(|trap| {
            trap.world.media().redraw = Redraw::Unwanted;
            trap.host.show_progress(trap.common)
        })
    }
}
