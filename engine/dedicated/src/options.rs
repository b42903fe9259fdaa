//! The command line of `harena-server`. Its help, man page and completions are made from this.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{ValueHint, value_parser};

use crate::drain::MAX_SECONDS;
use crate::logs::LogFormat;
use crate::process::Arguments;

/// A Quake III server whose game runs as sandboxed WebAssembly
#[derive(Debug, Default, clap::Parser)]
#[command(name = "harena-server", version, after_help = EXAMPLES)]
pub struct Options {
    /// Run all the matches of this TOML file. SIGHUP reads it again
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub matches: Option<PathBuf>,

    /// Check that file, and the configs, policies, mods and maps that it names, but run nothing
    #[arg(long, requires = "matches")]
    pub check: bool,

    /// How many threads take turns at the matches [default: one for each processor]
    #[arg(long, value_name = "COUNT", requires = "matches", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Serve /metrics, /health and /ready by HTTP, on loopback unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = endpoint)]
    pub metrics: Option<SocketAddr>,

    /// How the console's lines are written
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub log_format: LogFormat,

    /// At SIGTERM, take no new players, and give the others up to this long to finish
    #[arg(long, value_name = "SECONDS", default_value_t = 0, value_parser = seconds())]
    pub drain: u32,

    /// Report to the Agones sidecar at AGONES_SDK_HTTP_PORT
    #[arg(long)]
    pub agones: bool,

    /// Once Agones has allocated the server, quit when it has been empty for this long; 0 is never
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "agones", value_parser = seconds())]
    pub agones_idle: u32,

    /// What `harena` takes too.
    #[command(flatten)]
    pub shared: Arguments,
}

const EXAMPLES: &str = "\
Examples:
  harena-server +set fraglimit 10 +map oa_dm1 +addbot sarge 3
  harena-server --matches matches.toml --metrics 9090 --drain 300
  harena-server +find WORD +quit    Describe the commands and cvars that have to do with a word";

fn seconds() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(..=i64::from(MAX_SECONDS))
}

fn endpoint(text: &str) -> Result<SocketAddr, &'static str> {
    match text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>() {
        Ok(port) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => text.parse().map_err(|_| "expected a port, or an address and a port, as in 0.0.0.0:9090"),
    }
}
