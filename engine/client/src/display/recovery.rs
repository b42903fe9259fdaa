//! Going on after the graphics device, or the window's surface, has been lost.
//!
//! The match goes on unseen until there is a new device, and then loads again as for `vid_restart`.

use std::time::Duration;

use harena_renderer::{Display, RenderError};

use crate::Client;
use crate::client::Shared;

/// Losses that are further apart than this have nothing to do with each other.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(60);
/// From this loss in a row on, costly settings are left out, since the device may lack the memory.
const RESTRAINED_FROM: u32 = 2;
/// At this loss the window gets a shape that works everywhere.
const SAFE_FROM: u32 = 3;
/// At this loss the match is left, since it may be the cause. The next ends the program.
const LAST_LOSS: u32 = 4;
/// A driver that is being reset offers no device for a while.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const MAX_RETRIES: u32 = 30;

#[derive(Default)]
pub(super) struct Recovery {
    losses: u32,
    is_restrained: bool,
    /// How often a new device has been refused since the last loss.
    retries: u32,
    tried_at: Duration,
}

impl Recovery {
    pub fn restrain(&self, wanted: Display) -> Display {
        match self.is_restrained {
            true => Display { samples: 1, scale: wanted.scale.min(1.0), bloom: None, ..wanted },
            false => wanted,
        }
    }

    pub fn forgive(&mut self) {
        self.is_restrained = false;
    }
}

impl Client {
    pub(super) fn follow_device(&mut self, common: &mut Shared) -> Result<(), RenderError> {
        let Some(failure) = self.stage.renderer.failure().cloned() else { return Ok(()) };
        let (recovery, now) = (&mut self.screen.recovery, self.stage.real);
        if recovery.retries == 0 {
            recovery.losses = if now - recovery.tried_at < FORGOTTEN_AFTER { recovery.losses + 1 } else { 1 };
            if recovery.losses > LAST_LOSS {
                return Err(failure);
            }
            common.warn(format_args!("{failure}; starting the graphics again"));
        } else if now - recovery.tried_at < RETRY_INTERVAL {
            return Ok(());
        }
        recovery.tried_at = now;
        if let Err(error) = self.stage.renderer.reopen() {
            recovery.retries += 1;
            return if recovery.retries > MAX_RETRIES { Err(error) } else { Ok(()) };
        }
        recovery.retries = 0;
        if recovery.losses >= RESTRAINED_FROM && !std::mem::replace(&mut recovery.is_restrained, true) {
            common
                .warn("r_ext_multisample, r_bloom and an r_renderScale over 1 are ignored until vid_restart");
        }
        let losses = recovery.losses;
        if self.end_trial(common) {
            common.notify("The graphics failed with the new video settings, so the old ones are back.");
        } else if losses == SAFE_FROM
            && self.screen.has_window
            && self.settings.screen.make_safe(common, &failure)
        {
            self.apply_video(common);
        }
        if losses == LAST_LOSS {
            self.give_up(common, format!("The graphics keep failing: {failure}"));
        }
        self.restart_media(common);
        Ok(())
    }
}
