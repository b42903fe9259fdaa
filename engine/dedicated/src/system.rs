//! What a server asks of the system. Where that has no answer, the matches still run.

#![allow(unsafe_code, reason = "these are plain calls into the C library")]

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

/// Lets the process open as many files as it may, since each match has sockets and a log.
pub fn allow_many_files() {
    #[cfg(unix)]
    {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls are given a pointer to a live `rlimit`.
        unsafe {
            if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
                // macOS refuses more.
                limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(10_240));
                libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
            }
        }
    }
}

/// Has freed memory go back to the system from now on: large blocks at once, and the rest within ten seconds.
/// Left to itself, glibc keeps what compiling or loading a map has needed, once for each thread that has done so.
pub fn keep_memory_lean() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: the call takes no pointer, and glibc locks what it changes.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10) };
        let trim = || {
            loop {
                std::thread::sleep(std::time::Duration::from_secs(10));
                // SAFETY: likewise.
                unsafe { libc::malloc_trim(0) };
            }
        };
        std::thread::Builder::new().name("trimmer".to_owned()).spawn(trim).ok();
    }
}

/// The number in a line of Linux's `/proc/PROCESS/status`, such as `VmRSS` (in KiB) or `Threads`.
pub fn status(process: &str, name: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next()?.parse().ok()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use harena_vm::priority;

    /// A thread, as another can watch and slow it. It must not be used after the thread has ended.
    pub struct Thread {
        id: u32,
        clock: Option<libc::clockid_t>,
    }

    impl Thread {
        pub fn current() -> Self {
            let mut clock = 0;
            // SAFETY: the thread is this one, so it lives, and the pointer is to a live `clockid_t`.
            let (id, status) =
                unsafe { (libc::gettid(), libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock)) };
            Self { id: id.cast_unsigned(), clock: (status == 0).then_some(clock) }
        }

        pub fn processor_time(&self) -> Option<Duration> {
            read(self.clock?)
        }

        /// How long it has been ready to run, but without a processor.
        pub fn time_in_line(&self) -> Option<Duration> {
            priority::time_in_line_of(self.id)
        }

        /// That cannot be undone.
        pub fn lower_priority(&self) {
            priority::lower(self.id);
        }
    }

    pub fn process_time() -> Option<Duration> {
        read(libc::CLOCK_PROCESS_CPUTIME_ID)
    }

    fn read(clock: libc::clockid_t) -> Option<Duration> {
        // SAFETY: a `timespec` holds only integers, so zeros are valid, and the pointer is to that live one.
        let (status, time) = unsafe {
            let mut time = std::mem::zeroed();
            (libc::clock_gettime(clock, &mut time), time)
        };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::time::Duration;

    pub struct Thread;

    impl Thread {
        pub fn current() -> Self {
            Self
        }

        pub fn processor_time(&self) -> Option<Duration> {
            None
        }

        pub fn time_in_line(&self) -> Option<Duration> {
            None
        }

        pub fn lower_priority(&self) {}
    }

    pub fn process_time() -> Option<Duration> {
        None
    }
}
