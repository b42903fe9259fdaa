//! A demo as it is recorded. After each message the file is a whole demo, so a kill loses nothing.

use std::error::Error;
use std::fs::File;
use std::io::{Seek, Write};

use harena_common::Common;
use harena_console::Rights;
use harena_protocol::demo::{self, Record};
use harena_protocol::{ClientEnd, Gamestate};
use harena_vfs::Vfs;

use crate::session::Session;

/// Demos of one name are numbered below this.
const MAX_NUMBERED: u32 = 10_000;
/// What even an empty file takes on disk, in bytes.
const FILE_COST: u64 = 4096;

pub(crate) struct Recording {
    name: String,
    file: File,
    /// Who asked for it, and so answers for the space that it takes.
    rights: Rights,
    /// Until a snapshot comes that builds on no earlier one.
    is_waiting: bool,
}

impl Recording {
    /// Makes the file for the demo `name`. It is numbered if it has no name, or one that is taken.
    pub fn start(
        common: &mut Common,
        files: &Vfs,
        name: &str,
        protocol: i32,
        rights: Rights,
    ) -> Result<Self, Box<dyn Error>> {
        let extension = format!(".dm_{protocol}");
        let stem = name.strip_suffix(&extension).unwrap_or(name);
        let numbered = |number| match (stem, number) {
            ("", _) => format!("demos/demo{number:04}{extension}"),
            (_, 0) => format!("demos/{stem}{extension}"),
            _ => format!("demos/{stem}-{}{extension}", number + 1),
        };
        let name = (0..MAX_NUMBERED)
            .map(numbered)
            .find(|file| !files.exists(file))
            .ok_or("every number is taken")?;
        common.charge_disk(rights, FILE_COST)?;
        let mut recording = Self { file: files.create(&name)?, name, rights, is_waiting: true };
        recording.append(common, Vec::new())?;
        if !stem.is_empty() && recording.name != numbered(0) {
            common.println(format_args!("{} is there already, and stays.", numbered(0)));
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
        match self.is_waiting {
            true => common.println(format_args!("{} is empty: no snapshot came in time", self.name)),
            false => common.println(format_args!("Wrote {}", self.name)),
        }
    }

    /// Writes `bytes` over the end marker, and a new one after them.
    fn append(&mut self, common: &mut Common, mut bytes: Vec<u8>) -> Result<(), Box<dyn Error>> {
        common.charge_disk(self.rights, bytes.len() as u64)?;
        bytes.extend(demo::END);
        self.file.write_all(&bytes)?;
        Ok(self.file.seek_relative(-(demo::END.len() as i64))?)
    }
}
