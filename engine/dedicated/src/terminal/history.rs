//! The lines that the operator has typed, kept from one run to the next.

use std::collections::VecDeque;
use std::sync::Arc;

use harena_vfs::{Vfs, VfsError};

pub const MAX_LINES: usize = 500;

const FILE: &str = "q3history";
const HEADING: &str = "// Harena history, format 1";

pub struct History {
    vfs: Arc<Vfs>,
    /// Oldest first.
    pub lines: VecDeque<String>,
}

impl History {
    /// A file of another format, as ioquake3 writes, counts as empty.
    pub fn load(vfs: Arc<Vfs>) -> Self {
        let bytes = vfs.read_home(FILE).unwrap_or_default();
        let contents = String::from_utf8_lossy(&bytes);
        let mut lines = contents.lines();
        let is_ours = lines.next() == Some(HEADING);
        let lines = lines.filter(|line| is_ours && !line.contains(char::is_control));
        Self { lines: lines.map(str::to_owned).collect(), vfs }
    }

    /// Adds a line to the file, unless it may hold a password or starts with a space.
    pub fn add(&mut self, line: &str) -> Result<(), VfsError> {
        let is_secret = line.starts_with(' ') || line.to_ascii_lowercase().contains("password");
        if is_secret || line.is_empty() || self.lines.back().is_some_and(|last| last == line) {
            return Ok(());
        }
        self.lines.push_back(line.to_owned());
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
        let contents = self.lines.iter().fold(format!("{HEADING}\n"), |all, line| all + line + "\n");
        self.vfs.write(FILE, contents.as_bytes())
    }
}
