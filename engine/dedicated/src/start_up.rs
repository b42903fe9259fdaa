//! Whether the match that a program was started for has begun, which its exit status tells.

use anyhow::{Result, bail};
use harena_common::{Common, for_terminal};
use harena_server::Event;

/// Follows the commands of the command line and the configs, until none is left.
#[derive(Default)]
pub struct StartUp {
    is_over: bool,
    failure: Option<String>,
}

impl StartUp {
    /// Takes note of what the server has done.
    pub fn note(&mut self, event: &Event) {
        self.failure = match event {
            Event::Failed(cause) => Some(cause.clone()),
            _ => None,
        };
    }

    /// Takes note of a client's try at another machine's match or at a demo, and of why that has failed, if it has.
    pub fn note_try(&mut self, failure: Option<String>) {
        self.failure = failure;
    }

    /// Call this after each frame. It fails once, if those commands end with a match that could not start.
    pub fn check(&mut self, common: &Common) -> Result<()> {
        if !self.is_over && (common.buffer.is_empty() || common.quit_requested()) {
            self.is_over = true;
            if let Some(cause) = self.failure.take() {
                bail!("the match did not start: {}", String::from_utf8_lossy(&for_terminal(&cause)));
            }
        }
        Ok(())
    }
}
