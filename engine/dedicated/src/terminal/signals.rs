//! Signals that ask a program to end, and mean more when they come again.

#![allow(unsafe_code, reason = "signal-hook's ready-made handlers cannot read the clock")]

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::low_level;

/// A repeat within this many milliseconds is the same request: `timeout`, for one, signals both its child and the
/// child's group.
const ECHO: u64 = 250;

/// From which millisecond on a signal is a new request.
#[derive(Default)]
struct Requests(AtomicU64);

impl Requests {
    fn is_new(&self, now: u64) -> bool {
        let next = |from| (now >= from).then_some(now + ECHO);
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).is_ok()
    }
}

/// Sets `flag` at `signal`. One that comes while `quitting` is set ends the process at once, and so does any if
/// this fails.
pub fn hear(signal: c_int, flag: Arc<AtomicBool>, quitting: Arc<AtomicBool>) {
    let (began, requests) = (Instant::now(), Requests::default());
    let handler = move || {
        if requests.is_new(began.elapsed().as_millis() as u64) {
            if quitting.load(Ordering::Relaxed) {
                low_level::emulate_default_handler(signal).ok();
            }
            flag.store(true, Ordering::Relaxed);
        }
    };
    // SAFETY: the handler uses only atomics, the monotonic clock and a function made for handlers. None of those
    // locks or allocates.
    unsafe { low_level::register(signal, handler) }.ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_is_no_request_and_does_not_put_off_the_next() {
        let requests = Requests::default();
        let heard = [0, 0, 200, 250, 400, 9000].map(|now| requests.is_new(now));
        assert_eq!(heard, [true, false, false, true, false, true]);
    }
}
