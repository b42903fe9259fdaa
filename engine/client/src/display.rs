//! The screen: its size, which the player, the window system and the modules all have a say in, and the
//! settings for how frames reach it.

mod commands;
mod recovery;
mod trial;

use std::time::Duration;

use glam::UVec2;
use harena_common::Common;
use harena_console::{CvarFlags, CvarId};
use harena_renderer::RenderError;

pub(crate) use self::commands::COMMANDS;
use self::recovery::Recovery;
use crate::client::Shared;
use crate::settings::{Latched, TEXTURE_MODES};
use crate::{Client, Desktop, Video};

/// How long a size must last before old modules start again for it.
const SETTLING: Duration = Duration::from_millis(500);
/// A slow frame counts as no longer than this, since the window system has had no turn in it.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// OpenArena's menu reads no more.
const MAX_LISTED_MODES: usize = 31;

pub(crate) struct Screen {
    /// The window's size in pixels. For a while, modules may be drawing for another.
    size: UVec2,
    /// How much longer.
    settling: Duration,
    has_window: bool,
    latched: Latched,
    /// The version of `r_textureMode` that has been checked.
    texture_mode: u64,
    recovery: Recovery,
}

impl Screen {
    pub fn new(size: UVec2, has_window: bool, latched: Latched) -> Self {
        let (settling, texture_mode, recovery) = Default::default();
        Self { size, settling, has_window, latched, texture_mode, recovery }
    }
}

impl Client {
    /// The window that the player wants.
    pub fn video(&self, common: &Common) -> Video {
        self.settings.screen.video(&common.cvars, &self.screen.latched, &self.stage.desktop)
    }

    /// The window is on this monitor.
    pub fn set_desktop(&mut self, common: &mut Common, desktop: Desktop) {
        let largest = &desktop.modes[desktop.modes.len().saturating_sub(MAX_LISTED_MODES)..];
        let modes: Vec<String> = largest.iter().map(|size| format!("{}x{}", size.x, size.y)).collect();
        common.cvars.assign(self.settings.screen.modes, modes.join(" "));
        self.stage.desktop = desktop;
    }

    /// The window has a new size in pixels. One with no pixels, as when it is minimized, is ignored.
    pub fn resize(&mut self, size: UVec2) {
        if size != self.screen.size && size.min_element() > 0 {
            (self.screen.size, self.screen.settling) = (size, SETTLING);
            match self.modules.has_legacy() {
                true => self.stage.renderer.stretch_to(size),
                false => self.stage.renderer.resize(size),
            }
        }
    }

    /// The player has given the window its present size, which is to last.
    pub fn keep_window_size(&mut self, common: &mut Common) {
        let Screen { size, latched, .. } = &mut self.screen;
        self.settings.screen.keep_size(&mut common.cvars, latched, &self.stage.desktop, *size);
    }

    /// Begins a frame. Fails if the graphics device is gone for good.
    pub(crate) fn follow_screen(&mut self, common: &mut Shared) -> Result<(), RenderError> {
        self.follow_device(common)?;
        self.follow_trial(common);
        self.follow_size(common);
        self.apply_display(common);
        if common.cvars[self.settings.screen.speeds].bool() {
            common.println(self.stage.renderer.frame_counts());
        }
        Ok(())
    }

    /// Lets the values that waited for `vid_restart` take effect.
    pub(crate) fn unlatch_video(&mut self, common: &mut Common) {
        let waiting = common
            .cvars
            .iter()
            .filter(|(_, cvar)| cvar.flags().contains(CvarFlags::LATCH) && cvar.name().starts_with("r_"));
        let waiting: Vec<CvarId> = waiting.map(|(id, _)| id).collect();
        waiting.into_iter().for_each(|id| _ = common.cvars.apply_latched(id));
        self.screen.recovery.forgive();
        self.apply_video(common);
        if !self.screen.has_window {
            self.screen.size = self.video(common).size;
            self.stage.renderer.resize(self.screen.size);
        }
    }

    /// Takes on the latched cvars as they are. The modules must start again after it.
    pub(crate) fn apply_video(&mut self, common: &Common) {
        let before = self.video(common);
        self.screen.latched = self.settings.screen.latched(&common.cvars);
        // The window follows a little later, but modules ask for its size as they start.
        let expected = match self.video(common) {
            _ if !self.screen.has_window => self.screen.size,
            Video { fullscreen: true, .. } if self.screen.size == before.size => self.stage.desktop.size,
            Video { fullscreen: false, size, .. } if size != before.size => size,
            _ => self.screen.size,
        };
        self.stage.renderer.resize(expected);
        self.stage.renderer.stretch_to(self.screen.size);
        self.screen.settling = SETTLING;
    }

    /// An old module asks for the screen's size only once. Its picture is stretched until a new size has
    /// settled, and then it starts again.
    fn follow_size(&mut self, common: &mut Shared) {
        let Screen { size, settling, .. } = &mut self.screen;
        *settling = settling.saturating_sub(self.stage.last_frame.min(LONGEST_STEP));
        let known = self.stage.renderer.size();
        if settling.is_zero() && known != *size {
            self.stage.renderer.resize(*size);
            if self.stage.renderer.size() != known && self.modules.has_legacy() {
                self.restart_media(common);
            }
        }
    }

    fn apply_display(&mut self, common: &mut Common) {
        let cvars = self.settings.screen;
        let version = common.cvars[cvars.texture_mode].version();
        if std::mem::replace(&mut self.screen.texture_mode, version) != version
            && cvars.texture_mode(&common.cvars).is_none()
        {
            let names = TEXTURE_MODES.map(|(name, ..)| name).join(", ");
            common.warn(format_args!("r_textureMode is none of {names}; the last of them is used"));
        }
        let wanted = cvars.display(&common.cvars, &self.screen.latched);
        self.stage.renderer.set_display(self.screen.recovery.restrain(wanted));
    }
}
