//! The command line of `harena-server`. Its help, man page and completions are made from this.

use crate::process::Arguments;

/// A Quake III server whose game runs as sandboxed WebAssembly
#[derive(Debug, Default, clap::Parser)]
#[command(name = "harena-server", version, after_help = EXAMPLES)]
pub struct Options {
    /// What `harena` takes too.
    #[command(flatten)]
    pub shared: Arguments,
}

const EXAMPLES: &str = "\
Examples:
  harena-server +set fraglimit 10 +map oa_dm1 +addbot sarge 3
  harena-server +find WORD +quit    Describe the commands and cvars that have to do with a word";
