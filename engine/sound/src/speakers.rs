//! Keeping a device open: noticing when it goes, and trying again until it is back.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::SoundError;
use crate::device::Device;
use crate::output::Output;

/// The pause before a device is tried again. It doubles with each refusal, since ALSA prints several lines then.
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(16);
/// A device that has asked for nothing in this long is gone, whatever it says.
const STALL: Duration = Duration::from_secs(4);
/// A longer frame counts as this long: the whole machine may have been asleep.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// How long the end of the program waits for the device to close.
const PATIENCE: Duration = Duration::from_millis(500);

type Opened = Result<(Device, Output), SoundError>;
pub type Opener = Arc<dyn Fn() -> Opened + Send + Sync>;

pub struct Speakers {
    open: Opener,
    state: State,
    pause: Duration,
    /// Why there is no device, once that has been told.
    complaint: Option<SoundError>,
}

enum State {
    /// No device has been wanted yet.
    Unused,
    Open {
        device: Device,
        output: Box<Output>,
        /// How many frames it had taken, and for how long that has been so.
        frames: u64,
        still_for: Duration,
    },
    /// For so much longer.
    Waiting(Duration),
    /// A sound server may take seconds to answer, which the game does not wait for.
    Opening(JoinHandle<Opened>),
}

impl Speakers {
    pub fn new(open: Opener) -> Self {
        Self { open, state: State::Unused, pause: SHORTEST_PAUSE, complaint: None }
    }

    /// Changes to another device.
    pub fn switch(&mut self, open: Opener) {
        self.open = open;
        if !matches!(self.state, State::Unused) {
            self.close();
        }
    }

    pub fn output(&mut self) -> Option<&mut Output> {
        if let State::Open { output, .. } = &mut self.state { Some(output) } else { None }
    }

    /// The device, or why there is none.
    pub fn describe(&self) -> String {
        match (&self.state, &self.complaint) {
            (State::Open { device, .. }, _) => device.description.clone(),
            (_, Some(complaint)) => complaint.to_string(),
            (_, None) => "no audio output".to_owned(),
        }
    }

    /// Lets go of the device. It is opened again shortly, if it is still wanted.
    pub fn close(&mut self) {
        if let State::Open { device, .. } = std::mem::replace(&mut self.state, State::Waiting(SHORTEST_PAUSE))
        {
            release(device);
        }
        (self.pause, self.complaint) = (SHORTEST_PAUSE, None);
    }

    /// Lets time pass. Gives the description of a device that has opened, or why there is none, once.
    pub fn tend(&mut self, elapsed: Duration) -> Option<Result<String, SoundError>> {
        let elapsed = elapsed.min(LONGEST_FRAME);
        match &mut self.state {
            // The first sounds of the game should not be lost.
            State::Unused => return self.take((self.open)()),
            State::Open { device, output, frames, still_for } => {
                let now = output.link.frames.load(Relaxed);
                *still_for =
                    if std::mem::replace(frames, now) == now { *still_for + elapsed } else { Duration::ZERO };
                let stall = || SoundError::Device("the device has stopped taking sound".to_owned());
                let failure = device.failure().or_else(|| (*still_for >= STALL).then(stall))?;
                // One that fails as soon as it opens is tried ever more seldom.
                let pause = if now > u64::from(output.rate()) * 10 { SHORTEST_PAUSE } else { self.pause };
                self.close();
                self.pause = pause;
                return self.take(Err(failure));
            }
            State::Waiting(left) if *left > elapsed => *left -= elapsed,
            State::Waiting(_) => {
                let open = self.open.clone();
                self.state = State::Opening(thread::spawn(move || open()));
            }
            State::Opening(thread) if !thread.is_finished() => {}
            State::Opening(_) => {
                let State::Opening(thread) = std::mem::replace(&mut self.state, State::Unused) else {
                    return None;
                };
                let crash = |_| Err(SoundError::Device("the driver failed".to_owned()));
                return self.take(thread.join().unwrap_or_else(crash));
            }
        }
        None
    }

    fn take(&mut self, opened: Opened) -> Option<Result<String, SoundError>> {
        match opened {
            Ok((device, output)) => {
                self.state =
                    State::Open { device, output: output.into(), frames: 0, still_for: Duration::ZERO };
                self.complaint = None;
                Some(Ok(self.describe()))
            }
            Err(error) => {
                self.state = State::Waiting(self.pause);
                if error != SoundError::NoDevice {
                    self.pause = (self.pause * 2).min(LONGEST_PAUSE);
                }
                self.complaint.replace(error.clone()).is_none().then_some(Err(error))
            }
        }
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        if let State::Open { device, .. } = std::mem::replace(&mut self.state, State::Unused) {
            release(device).recv_timeout(PATIENCE).ok();
        }
    }
}

/// Closes a device on another thread, since one that is stuck never returns. The channel ends when it is closed.
fn release(device: Device) -> Receiver<()> {
    let (done, wait) = mpsc::channel();
    thread::spawn(move || drop((device, done)));
    wait
}
