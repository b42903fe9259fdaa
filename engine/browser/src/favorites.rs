//! The file of favourite servers. It is the player's, so it lies beside the games' folders and not in one.
//!
//! People edit it, perhaps while the game runs. So each change starts from what is on disk, and leaves alone
//! every line that it is not about.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use harena_common::Common;
use harena_formats::text;

use crate::pace::{Meter, Rate};
use crate::target::SERVER_PORT;
use crate::{BrowserError, Server, Target};

pub(crate) const FILE: &str = "favorites.txt";
pub(crate) const VERSION: &str = "1";
/// The file as it was before this run first changed it, since any ui may remove favourites.
const BACKUP: &str = "favorites.old";
const INTRODUCTION: &str =
    "# Favourite servers, one on each line: an address or a name, then a label if you like.";

const MAX_BYTES: u64 = 256 << 10;
const MAX_LABEL: usize = 64;
/// Each change waits for the disk.
const CHANGES: Rate = Rate::new(2, 32);

pub(crate) struct Favorites {
    home: PathBuf,
    is_backed_up: bool,
    meter: Meter,
}

/// The text of the file.
pub(crate) struct Document {
    lines: Vec<String>,
    line_end: &'static str,
}

enum Line<'a> {
    Blank,
    Version(&'a str),
    Server(Result<Server, BrowserError>),
}

impl Favorites {
    pub fn new(home: &Path) -> Self {
        Self { home: home.to_owned(), is_backed_up: false, meter: Meter::default() }
    }

    pub fn read(&self) -> Result<Document, BrowserError> {
        Document::parse(&self.bytes().map_err(failure)?)
    }

    /// Replaces the file in one step.
    pub fn write(&mut self, common: &Common, document: &Document, now: Duration) -> Result<(), BrowserError> {
        if !self.meter.admit(CHANGES, now) {
            return Err(BrowserError::TooOften);
        }
        let bytes = text::encode(&(document.lines.join(document.line_end) + document.line_end));
        self.back_up(common).and_then(|()| replace(common, FILE, &bytes)).map_err(failure)
    }

    /// A missing file reads as empty.
    fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match File::open(self.home.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            file => file?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?,
        };
        within_limit(&bytes).map(|()| bytes)
    }

    fn back_up(&mut self, common: &Common) -> io::Result<()> {
        if !self.is_backed_up {
            let old = self.bytes()?;
            if !old.is_empty() {
                replace(common, BACKUP, &old)?;
            }
        }
        self.is_backed_up = true;
        Ok(())
    }
}

impl Document {
    fn parse(bytes: &[u8]) -> Result<Self, BrowserError> {
        let text = text::decode_file(bytes);
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        if lines.is_empty() {
            lines = vec![INTRODUCTION.to_owned(), format!("version {VERSION}")];
        }
        for line in &lines {
            if let Line::Version(version) = Line::parse(line)
                && version != VERSION
            {
                return Err(BrowserError::Version(label(version)));
            }
        }
        Ok(Self { lines, line_end: if bytes.contains(&b'\r') { "\r\n" } else { "\n" } })
    }

    /// Each server, or what is wrong with its line.
    pub fn servers(&self) -> impl Iterator<Item = Result<Server, String>> {
        self.lines.iter().zip(1..).filter_map(|(line, number)| match Line::parse(line) {
            Line::Server(server) => Some(server.map_err(|error| format!("{FILE}:{number}: {error}"))),
            Line::Blank | Line::Version(_) => None,
        })
    }

    pub fn add(&mut self, server: &Server) {
        let mut target = server.target.to_string();
        if matches!(Line::parse(&target), Line::Version(_)) {
            target = format!("{target}:{SERVER_PORT}");
        }
        self.lines.push(format!("{target:<24} {}", server.label).trim_ascii_end().to_owned());
    }

    pub fn remove(&mut self, target: &Target) {
        self.lines.retain(|line| !matches!(Line::parse(line), Line::Server(Ok(it)) if it.target == *target));
    }
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Self {
        let line = line.trim_ascii();
        let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        match word {
            _ if word.is_empty() || word.starts_with('#') || word.starts_with("//") => Self::Blank,
            _ if word.eq_ignore_ascii_case("version") => Self::Version(rest.trim_ascii()),
            _ => Self::Server(Target::parse(word).map(|target| Server::new(target, label(rest)))),
        }
    }
}

/// `text` as a label, which fits on one line.
pub(crate) fn label(text: &str) -> String {
    text::printable(text.trim_ascii(), MAX_LABEL).trim_ascii().to_owned()
}

fn replace(common: &Common, name: &str, bytes: &[u8]) -> io::Result<()> {
    within_limit(bytes)?;
    harena_vfs::replace_file(&common.vfs.roots().home.join(name), bytes)
}

fn within_limit(bytes: &[u8]) -> io::Result<()> {
    match bytes.len() as u64 {
        ..=MAX_BYTES => Ok(()),
        _ => Err(io::Error::other(format!("it may hold {} KiB at most", MAX_BYTES >> 10))),
    }
}

fn failure(error: io::Error) -> BrowserError {
    BrowserError::File(error.to_string())
}
