//! The cinematics that are open: those of the modules, and the one that fills the screen.

mod reel;
pub(crate) mod screen;

use std::error::Error;
use std::time::Duration;

use glam::Vec2;
use harena_common::Common;
use harena_console::Rights;
use harena_renderer::Renderer;
use harena_scene::{Quad, Rect, ShaderId};
use harena_sound::Sound;
use harena_vm::host::{CinematicStatus, MAX_CINEMATICS};

pub(crate) use self::reel::Reel;

/// The slot of the one that fills the screen.
const SCREEN: usize = MAX_CINEMATICS;
/// The memory that those of the modules may hold together.
pub const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Cinema {
    slots: [Slot; SCREEN + 1],
    now: Duration,
    /// Only the latest to start is heard.
    heard: Option<usize>,
    /// [`Sound::moves`] when its sound was started, unless that has been stopped since.
    heard_at: Option<u64>,
    /// Who asked for the one that fills the screen. The intro has nobody, and nothing follows it.
    asker: Option<Rights>,
}

#[derive(Default)]
struct Slot {
    reel: Option<Reel>,
    canvas: Option<ShaderId>,
    /// Whether the canvas has been painted in this frame, which bounds what a module can queue for the renderer.
    is_painted: bool,
}

impl Cinema {
    /// Starts a frame.
    pub fn pass_time(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.slots.iter_mut().for_each(|slot| slot.is_painted = false);
    }

    /// Follows a reset of the modules, the renderer and the sound. What fills the screen plays on.
    pub fn clear(&mut self) {
        let reel = self.slots[SCREEN].reel.take();
        self.slots = Default::default();
        self.slots[SCREEN].reel = reel;
        (self.heard, self.heard_at) = (self.heard.filter(|&slot| slot == SCREEN), None);
    }

    /// The slot in which a module has `file` open.
    pub fn find(&self, file: &str) -> Option<usize> {
        let holds_it =
            |slot: &Slot| slot.reel.as_ref().is_some_and(|reel| reel.file.eq_ignore_ascii_case(file));
        self.slots[..SCREEN].iter().position(holds_it)
    }

    /// Gives a module's cinematic a slot.
    pub fn add(&mut self, reel: Reel) -> Result<usize, Box<dyn Error>> {
        let slots = &mut self.slots[..SCREEN];
        let open = slots.iter().filter_map(|slot| slot.reel.as_ref());
        let bytes: usize = open.chain([&reel]).map(|reel| reel.movie.bytes()).sum();
        let Some(free) = slots.iter().position(|slot| slot.reel.is_none()).filter(|_| bytes <= MAX_BYTES)
        else {
            let limits = format!("the limits are {MAX_CINEMATICS} and {} MiB", MAX_BYTES >> 20);
            return Err(format!("{}: too many cinematics are open; {limits}", reel.file).into());
        };
        slots[free].reel = Some(reel);
        Ok(free)
    }

    /// Brings a cinematic and its sound up to the present. One that ends is closed.
    pub fn run(&mut self, common: &mut Common, sound: &mut Sound, slot: usize) -> CinematicStatus {
        let Some(reel) = &mut self.slots[slot].reel else { return CinematicStatus::Ended };
        if reel.run(common, self.now) && !reel.options.silent {
            (self.heard, self.heard_at) = (Some(slot), None);
        }
        let status = reel.status;
        if self.heard == Some(slot) {
            if status != CinematicStatus::Playing {
                sound.release_soundtrack();
                self.heard = None;
            } else if self.heard_at.replace(sound.moves()) != Some(sound.moves()) {
                sound.play_soundtrack(reel.movie.soundtrack(), reel.age);
            }
        }
        if status == CinematicStatus::Ended {
            self.slots[slot].reel = None;
        }
        status
    }

    pub fn draw(&mut self, renderer: &mut Renderer, index: usize, rect: Rect) {
        let Slot { reel: Some(reel), canvas, is_painted } = &mut self.slots[index] else { return };
        if (reel.is_fresh || canvas.is_none()) && !std::mem::replace(is_painted, true) {
            *canvas = Some(renderer.set_canvas(index, reel.movie.size(), reel.movie.rgba()));
            reel.is_fresh = false;
        }
        let quad = Quad { rect, texture: [Vec2::ZERO, Vec2::ONE], color: [255; 4], shader: *canvas };
        renderer.draw_quads(&[quad]).expect("canvases are forgotten with every reset");
    }

    pub fn close(&mut self, sound: &mut Sound, slot: usize) {
        self.slots[slot].reel = None;
        if self.heard.take_if(|heard| *heard == slot).is_some() {
            sound.stop_soundtrack();
        }
    }
}
