//! Stories that measure their whole process, and so need one that no other test shares.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::rig::ALL;

/// Set in the process that tells the story.
const MARK: &str = "HARENA_TEST_ALONE";

/// Far longer than any story takes, even on a crowded machine.
const PATIENCE: Duration = Duration::from_secs(1800);

/// What the process holds of the system.
#[derive(Debug, Clone, Copy)]
pub struct Holdings {
    pub resident_kib: usize,
    pub open_files: usize,
    pub mappings: usize,
    pub threads: usize,
}

/// Tells `story` in a new process with an empty temporary folder. `test` is the name of the caller in `module`.
pub fn alone(module: &str, test: &str, story: impl FnOnce()) {
    // Building the puppets is no part of any story.
    ALL[0].bytes();
    if env::var_os(MARK).is_some() {
        return story();
    }
    let name = format!("{}::{test}", module.split_once("::").unwrap().1);
    let (folder, log) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &name, "--nocapture"]).env(MARK, "1").env("TMPDIR", folder.path());
    command.stdout(log.as_file().try_clone().unwrap()).stderr(log.as_file().try_clone().unwrap());
    let (mut child, began) = (command.spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() {
        if began.elapsed() > PATIENCE {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(50));
    }
    let said = String::from_utf8_lossy(&fs::read(log.path()).unwrap()).into_owned();
    println!("{said}");
    assert!(said.contains("test result: ok. 1 passed"), "{name} failed, hung or does not exist");
}

impl Holdings {
    pub fn now() -> Self {
        let status = |name| harena_dedicated::process::status("self", name).expect(name) as usize;
        Self {
            resident_kib: status("VmRSS"),
            open_files: fs::read_dir("/proc/self/fd").unwrap().count(),
            mappings: fs::read_to_string("/proc/self/maps").unwrap().lines().count(),
            threads: status("Threads"),
        }
    }

    /// Checks that the process holds no more now than it did, but for `slack_kib` of memory.
    #[track_caller]
    pub fn have_not_grown(self, slack_kib: usize) {
        let now = Self::now();
        println!("from {self:?}\n  to {now:?}");
        assert!(now.resident_kib <= self.resident_kib + slack_kib && now.mappings <= self.mappings + 32);
        assert!(now.open_files <= self.open_files && now.threads <= self.threads);
    }
}
