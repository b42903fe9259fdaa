//! The commands that have been typed, kept from one run to the next.

use std::sync::Arc;

use harena_vfs::{Vfs, VfsError};

const FILE: &str = "q3history";
const HEADING: &str = "// Harena history, format 1";

/// The file of typed commands, which the game's console and a terminal share.
pub struct History(Arc<Vfs>);

impl History {
    /// How many lines are kept.
    pub const MAX_LINES: usize = 500;

    /// The history in the folder that `vfs` writes to.
    pub fn new(vfs: Arc<Vfs>) -> Self {
        Self(vfs)
    }

    /// Its lines, oldest first.
    pub fn lines(&self) -> Vec<String> {
        self.read().ok().flatten().unwrap_or_default()
    }

    /// Adds a line, unless it may hold a password or starts with a space. A file of another engine or format
    /// is left as it is.
    pub fn add(&self, line: &str) -> Result<(), VfsError> {
        let is_secret = line.starts_with(' ') || line.to_ascii_lowercase().contains("password");
        // It is read again, since another console may have added to it.
        let Some(mut lines) = self.read()? else { return Ok(()) };
        if is_secret || line.is_empty() || lines.last().is_some_and(|last| last == line) {
            return Ok(());
        }
        lines.push(line.to_owned());
        let kept = &lines[lines.len().saturating_sub(Self::MAX_LINES)..];
        self.0.write(FILE, format!("{HEADING}\n{}\n", kept.join("\n")).as_bytes())
    }

    fn read(&self) -> Result<Option<Vec<String>>, VfsError> {
        let bytes = match self.0.read_home(FILE) {
            Err(error) if error.is_not_found() => Vec::new(),
            outcome => outcome?,
        };
        let contents = String::from_utf8_lossy(&bytes);
        let mut lines = contents.trim_start_matches('\u{FEFF}').lines();
        let is_ours = lines.next().is_none_or(|heading| heading == HEADING);
        Ok(is_ours
            .then(|| lines.filter(|line| !line.contains(char::is_control)).map(str::to_owned).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn two_consoles_add_to_one_file_and_keep_secrets_out() {
        let run = Disk::new().start(&[]);
        let [first, second] = [(); 2].map(|()| History::new(run.common.vfs.clone()));

        for (console, line) in
            [(&first, "a"), (&second, "b"), (&first, "b"), (&first, "g_Password x"), (&first, "c")]
        {
            console.add(line).unwrap();
        }

        assert_eq!(second.lines(), ["a", "b", "c"]);
    }

    #[test]
    fn a_file_of_another_format_is_not_touched() {
        let (disk, newer) = (Disk::new(), "// Harena history, format 2\nquit\n");
        disk.file("home/baseoa/q3history", newer);
        let run = disk.start(&[]);
        let history = History::new(run.common.vfs.clone());

        history.add("echo").unwrap();

        assert!(history.lines().is_empty());
        assert_eq!(run.common.vfs.read_home(FILE).unwrap(), newer.as_bytes());
    }
}
