//! A demo as it is recorded. After each message the file is a whole demo, so a kill loses nothing.

use std::error::Error;
use std::fs::File;
use std::io::{Seek, Write};
use std::sync::Arc;

use harena_common::Common;
use harena_console::Rights;
use harena_protocol::demo::{self, Record};
use harena_protocol::{ClientEnd, Gamestate};
use harena_vfs::{MAX_FILE_SIZE, Vfs};

use crate::captures::{self, Series};
use crate::session::Session;

/// What even an empty file takes on disk, in bytes.
const FILE_COST: u64 = 4096;

pub(crate) struct Recording {
    name: String,
    file: File,
    /// Where the file is.
    files: Arc<Vfs>,
    /// Its size in bytes, without the end marker.
    length: u64,
    /// Who asked for it, and so answers for the space that it takes.
    rights: Rights,
    /// Until a snapshot comes that builds on no earlier one.
    is_waiting: bool,
}

impl Recording {
    /// Makes the file for the demo `name`. It is numbered if it has no name, or one that is taken.
    pub fn start(
        common: &mut Common,
        files: Arc<Vfs>,
        name: &str,
        protocol: i32,
        rights: Rights,
    ) -> Result<Self, Box<dyn Error>> {
        let extension = format!(".dm_{protocol}");
        let stem = name.strip_suffix(&extension).unwrap_or(name);
        let series = Series { folder: "demos", unnamed: "demo", extension: &extension };
        let name = series.next_free(&files, stem)?;
        common.charge_disk(rights, FILE_COST)?;
        let mut recording =
            Self { file: files.create(&name)?, files, length: 0, name, rights, is_waiting: true };
        recording.append(common, Vec::new())?;
        if !stem.is_empty() && recording.name != series.named(stem) {
            common.println(format_args!("{} is there already, and stays.", series.named(stem)));
        }
        common.println(format_args!("Recording to {}", recording.name));
        Ok(recording)
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Adds the message that `end` has just taken, and that `session` has been told of.
    pub fn keep(
        &mut self,
        common: &mut Common,
        end: &ClientEnd,
        session: &Session,
    ) -> Result<(), Box<dyn Error>> {
        let record = end.last_message();
        let mut bytes = Vec::new();
        if self.is_waiting {
            let Some(start) = end.demo_start().filter(|_| session.newest_time().is_some()) else {
                return Ok(());
            };
            let gamestate =
                Gamestate { configstrings: session.latest_configstrings(), client: session.client, ..start };
            bytes = Record { sequence: record.sequence - 1, message: &demo::opening(&gamestate)? }.encode();
            self.is_waiting = false;
        }
        bytes.extend(record.encode());
        self.append(common, bytes)
    }

    pub fn finish(self, common: &mut Common) {
        let Self { name, file, files, length, .. } = self;
        drop(file);
        if length > 0 {
            return common.println(format_args!("Wrote {name}"));
        }
        captures::discard(common, &files, &name);
    }

    /// Writes `bytes` over the end marker, and a new one after them.
    fn append(&mut self, common: &mut Common, mut bytes: Vec<u8>) -> Result<(), Box<dyn Error>> {
        let length = grown(self.length, bytes.len())?;
        common.charge_disk(self.rights, bytes.len() as u64)?;
        bytes.extend(demo::END);
        self.file.write_all(&bytes)?;
        self.length = length;
        Ok(self.file.seek_relative(-(demo::END.len() as i64))?)
    }
}

/// A demo's `length` with `added` bytes more, provided that it can still be read.
fn grown(length: u64, added: usize) -> Result<u64, String> {
    Some(length + added as u64)
        .filter(|length| length + demo::END.len() as u64 <= MAX_FILE_SIZE)
        .ok_or_else(|| format!("a demo of over {} MiB could not be played", MAX_FILE_SIZE >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_stops_while_it_can_still_be_played() {
        let full = MAX_FILE_SIZE - demo::END.len() as u64;
        assert_eq!(grown(full - 100, 100), Ok(full));
        assert!(grown(full - 100, 101).unwrap_err().contains("256 MiB"));
    }
}
