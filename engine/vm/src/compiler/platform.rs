//! What differs between systems in running the compiler. Only Unix has limits and signals.

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{env, io};

/// On a busy machine, or where processor time cannot be limited, it ends at this many times that on the clock.
pub(super) const WAITING_FACTOR: u32 = if cfg!(unix) { 10 } else { 1 };

/// The running program, to be the compiler. On Linux that holds even after an upgrade has replaced its file.
pub fn this_program() -> io::Result<PathBuf> {
    let own = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && own.exists() { Ok(own.to_owned()) } else { env::current_exe() }
}

/// The signal that ended the compiler.
#[derive(PartialEq)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has signals"))]
pub(super) enum Ending {
    OutOfTime,
    Interrupted,
    Crashed,
}

#[cfg(unix)]
pub(super) fn signal(status: ExitStatus) -> Option<Ending> {
    use rustix::process::Signal;
    let signal = std::os::unix::process::ExitStatusExt::signal(&status)?;
    Some(match Signal::from_named_raw(signal) {
        Some(Signal::XCPU) => Ending::OutOfTime,
        Some(Signal::INT | Signal::TERM | Signal::HUP | Signal::KILL) => Ending::Interrupted,
        _ => Ending::Crashed,
    })
}

#[cfg(not(unix))]
pub(super) fn signal(_: ExitStatus) -> Option<Ending> {
    None
}

/// Limits this process to `seconds` of processor time and to [`MAX_MEMORY`](super::MAX_MEMORY).
#[cfg(unix)]
pub(super) fn limit_self(seconds: u64) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    for (resource, limit) in
        [(Resource::Cpu, seconds), (Resource::Data, super::MAX_MEMORY), (Resource::Core, 0)]
    {
        let old = getrlimit(resource);
        let outcome =
            setrlimit(resource, Rlimit { current: Some(old.current.unwrap_or(limit).min(limit)), ..old });
        // macOS refuses a limit on data.
        if resource == Resource::Cpu {
            outcome?;
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn limit_self(_: u64) -> io::Result<()> {
    Ok(())
}
