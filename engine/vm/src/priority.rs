//! What the system's scheduler tells of a thread, and having work give way to the matches.
//!
//! Only Linux has all of it. Elsewhere a question has no answer, and a request does nothing.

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
    if cfg!(target_os = "linux") {
        lower(0);
    }
}

/// Has the process or Linux's thread with this `id` give way, unless it does already. 0 is the caller.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn lower(id: u32) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, getpriority_process, setpriority_process};

        let Ok(id) = i32::try_from(id).map(Pid::from_raw) else { return };
        if getpriority_process(id).is_ok_and(|now| now < LOW) {
            setpriority_process(id, LOW).ok();
        }
    }
}

/// How long the thread with this `id` has been ready to run, but without a processor.
pub fn time_in_line_of(id: u32) -> Option<Duration> {
    read_time_in_line(&format!("/proc/self/task/{id}/schedstat"))
}

/// The same for this thread.
pub fn time_in_line() -> Option<Duration> {
    read_time_in_line("/proc/thread-self/schedstat")
}

fn read_time_in_line(path: &str) -> Option<Duration> {
    let line = cfg!(target_os = "linux").then(|| std::fs::read_to_string(path))?.ok()?;
    line.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}
