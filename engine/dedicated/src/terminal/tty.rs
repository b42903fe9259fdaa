//! Job control and terminal modes, which the standard library does not reach.

#![allow(unsafe_code, reason = "these are plain calls into the C library")]

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::mem::MaybeUninit;
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use libc::STDIN_FILENO;

    /// How the terminal on standard input was set.
    pub struct Mode(libc::termios);

    impl Mode {
        pub fn save() -> Option<Self> {
            let mut mode = MaybeUninit::zeroed();
            // SAFETY: the pointer is to room for one `termios`, which holds only integers and so is valid as
            // zeros and as whatever the call writes.
            unsafe {
                (libc::tcgetattr(STDIN_FILENO, mode.as_mut_ptr()) == 0).then(|| Self(mode.assume_init()))
            }
        }

        pub fn restore(&self) {
            // SAFETY: the pointer is to a live `termios`, which the call only reads.
            unsafe { libc::tcsetattr(STDIN_FILENO, libc::TCSANOW, &self.0) };
        }
    }

    /// Whether the terminal is ours to use, and not the shell's.
    pub fn is_in_foreground() -> bool {
        // SAFETY: neither call takes a pointer.
        let (owner, own) = unsafe { (libc::tcgetpgrp(STDIN_FILENO), libc::getpgrp()) };
        // A terminal that does not control this process has no job control.
        owner == own || owner == -1
    }

    /// Sets `flag` at SIGHUP, as when the terminal goes away: `always`, or unless `nohup` has said to carry on.
    pub fn on_hang_up(flag: Arc<AtomicBool>, always: bool) {
        // SAFETY: no handler is installed, so no code runs when the signal comes.
        if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN || always {
            signal_hook::flag::register(libc::SIGHUP, flag).ok();
        }
    }

    /// A job that uses its terminal from the background is stopped, unless it ignores the signals for that.
    pub fn keep_running_in_background() {
        for signal in [libc::SIGTTIN, libc::SIGTTOU] {
            // SAFETY: no handler is installed, so no code runs when the signal comes.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
    }
}

/// Windows has no background jobs, and its shells set their console's mode for themselves.
#[cfg(not(unix))]
mod other {
    pub struct Mode;

    impl Mode {
        pub fn save() -> Option<Self> {
            None
        }

        pub fn restore(&self) {}
    }

    pub fn is_in_foreground() -> bool {
        true
    }

    pub fn on_hang_up(_: std::sync::Arc<std::sync::atomic::AtomicBool>, _: bool) {}

    pub fn keep_running_in_background() {}
}
