//! What Linux says of this process.

/// The number in a line of `/proc/self/status`, such as `VmRSS` (in KiB) or `Threads`.
pub fn status(name: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux's /proc");
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.and_then(|value| value.split_whitespace().next()?.parse().ok()).expect(name)
}
