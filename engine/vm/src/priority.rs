//! What the system's scheduler tells of a thread, and having work give way to the matches.
//!
//! Only Linux has all of it. Elsewhere a question has no answer, and a request does nothing.

use std::process::Child;
use std::time::Duration;

/// The niceness of work that gives way. It still gets a tenth of a busy processor.
pub const LOW: i32 = 10;

/// How long this thread has had a processor.
pub fn processor_time() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(unix))]
    None
}

/// Has this thread give way from now on. That cannot be undone.
pub fn lower_this_thread() {
    // Elsewhere this would lower the whole process.
    #[cfg(target_os = "linux")]
    if rustix::process::getpriority_process(None).is_ok_and(|now| now < LOW) {
        rustix::process::setpriority_process(None, LOW).ok();
    }
}

/// How long this thread has been ready to run, but without a processor.
pub(crate) fn time_in_line() -> Option<Duration> {
    let line =
        cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/thread-self/schedstat"))?.ok()?;
    line.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}

#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn lower_process(child: &Child) {
    #[cfg(unix)]
    rustix::process::setpriority_process(Some(rustix::process::Pid::from_child(child)), LOW).ok();
}
