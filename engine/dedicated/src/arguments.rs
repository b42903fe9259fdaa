//! The part of the command line that `harena` and `harena-server` share.

use std::ffi::OsString;
use std::path::PathBuf;

use harena_gamedata::{Mirror, Source};

/// What both programs take.
#[derive(Debug, Default, clap::Args)]
pub struct Arguments {
    /// Report what Harena finds on this machine, and what to do about any problem
    #[arg(long, group = "errand")]
    pub doctor: bool,
    /// Fetch OpenArena's data (425 MB) into the home, use it from now on, and exit
    #[arg(long, group = "errand")]
    pub fetch_data: bool,
    /// Use Quake III's or OpenArena's data in FOLDER from now on, and exit. "auto" forgets the choice
    #[arg(long, group = "errand", value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    pub use_data: Option<PathBuf>,
    /// Fetch openarena-0.8.8.zip from here, and not from the usual mirrors. May be repeated
    #[arg(long, value_name = "URL|FILE", value_hint = clap::ValueHint::FilePath)]
    pub data_mirror: Vec<OsString>,
    /// The checksum of that zip, if it is one of your own making
    #[arg(long, value_name = "HEX", requires = "data_mirror", value_parser = sha256)]
    pub data_sha256: Option<String>,
    /// Console commands, as in: +set fraglimit 10 +map oa_dm1. Options come before the first of them
    #[arg(value_name = "+COMMAND", trailing_var_arg = true)]
    pub commands: Vec<OsString>,
}

impl Arguments {
    /// What a fetch is to bring.
    pub fn source(&self) -> Source {
        let mut source = Source::default();
        if !self.data_mirror.is_empty() {
            source.mirrors = self.data_mirror.iter().map(|given| Mirror::from(&**given)).collect();
        }
        if let Some(sha256) = self.data_sha256.clone().filter(|it| !it.eq_ignore_ascii_case(&source.sha256)) {
            (source.sha256, source.bytes) = (sha256, None);
        }
        source
    }
}

fn sha256(text: &str) -> Result<String, &'static str> {
    let is_checksum = text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_checksum.then(|| text.to_owned()).ok_or("a SHA-256 is 64 hexadecimal digits")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::Options;

    #[test]
    fn all_that_follows_the_first_command_is_the_consoles() {
        let words =
            ["+set", "r_mode", "-1", "+echo", "--help", "--", "-V", "", "--doctor", "+set", "a", "--b=c"];

        let options =
            Options::try_parse_from(["harena-server", "--fetch-data"].iter().chain(&words)).unwrap();

        assert_eq!(options.shared.commands, words);
        assert!(options.shared.fetch_data && !options.shared.doctor);
    }
}
