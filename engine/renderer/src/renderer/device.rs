//! The renderer's dealings with the screen and the device.

use glam::UVec2;

use crate::back::{Backend, Job, Prepare};
use crate::frame::Upload;
use crate::front::Frontend;
use crate::{Abilities, Display, Picture, RenderError, Renderer, Shadows};

pub enum Health {
    Working,
    Failed(RenderError),
    /// There is a new device, which has none of the assets.
    Reopened(RenderError),
}

impl Renderer {
    /// What the device is and can do.
    pub fn abilities(&self) -> &Abilities {
        &self.back.abilities
    }

    /// The size in pixels that frames are built for.
    pub fn size(&self) -> UVec2 {
        self.layout
    }

    /// Changes the size of the screen and of frames. Each side is kept between 1 and [`Abilities::max_side`],
    /// and a screen whose buffers would take over 1 GiB is scaled down, with a warning.
    pub fn resize(&mut self, size: UVec2) {
        self.layout = self.back.abilities.fit(size).0;
        self.stretch_to(size);
    }

    /// Changes the size of the screen only. Frames are stretched to fill it, and stay sharp.
    pub fn stretch_to(&mut self, size: UVec2) {
        (self.screen, self.screen_shortfall) = self.back.abilities.fit(size);
        self.set_display(self.wanted);
    }

    /// Changes how frames reach the screen. What cannot be done gives a warning, and the nearest that can.
    pub fn set_display(&mut self, wanted: Display) {
        let (display, mut shortfalls) = self.back.abilities.grant(wanted, self.screen);
        shortfalls.extend(self.screen_shortfall.clone());
        let news = shortfalls.iter().filter(|shortfall| !self.shortfalls.contains(shortfall));
        news.for_each(|shortfall| self.assets.edit().outbox.warn(shortfall.clone()));
        if display.stereo.is_some() != self.display.stereo.is_some() {
            self.right_eye = Frontend::default();
        }
        (self.wanted, self.display, self.shortfalls) = (wanted, display, shortfalls);
    }

    /// How frames do reach the screen, and why that falls short of what was asked.
    pub fn display(&self) -> (Display, &[String]) {
        (self.display, &self.shortfalls)
    }

    /// Why nothing is being drawn, such as the loss of the device or of the window's surface.
    pub fn failure(&self) -> Option<&RenderError> {
        match &self.health {
            Health::Working => None,
            Health::Failed(error) | Health::Reopened(error) => Some(error),
        }
    }

    /// After a [`Renderer::failure`], opens a device and a surface afresh. Ids stay valid and nothing is
    /// drawn until the next [`Renderer::reset`], after which everything must be registered again.
    pub fn reopen(&mut self) -> Result<(), RenderError> {
        let Some(failure) = self.failure().cloned() else { return Ok(()) };
        self.back.close();
        self.back = Backend::open(self.target.clone())?;
        self.health = Health::Reopened(failure);
        self.set_display(self.wanted);
        Ok(())
    }

    /// Loses the device as a driver's reset would.
    pub fn destroy_device(&mut self) {
        self.back.destroy_device();
    }

    /// Waits until the device has taken in all that has been loaded. A failure shows in the next frame.
    pub fn settle(&mut self) {
        let uploads = self.take_uploads();
        self.send(Job { drains: true, ..self.job(uploads, Box::new(|| None)) }, true).ok();
    }

    pub(super) fn job(&self, uploads: Vec<Upload>, prepare: Prepare) -> Job {
        let stencil = self.settings().shadows == Shadows::Stencil;
        Job { display: self.display, stencil, uploads, prepare, drains: false }
    }

    /// Hands the back end a job. Only if it `waits` for that can there be a picture.
    pub(super) fn send(&mut self, job: Job, waits: bool) -> Result<Option<Picture>, RenderError> {
        if let Some(failure) = self.failure() {
            return Err(failure.clone());
        }
        let begun = self.back.begin(job);
        let outcome = begun.and_then(|()| if waits { self.back.finish() } else { Ok(None) });
        outcome.inspect_err(|error| self.health = Health::Failed(error.clone()))
    }
}
