//! The command line of `harena`. Its help, man page and completions are made from this.

use harena_dedicated::process::Arguments;

/// A Quake III engine whose game, cgame and ui run as sandboxed WebAssembly
#[derive(Debug, clap::Parser)]
#[command(name = "harena", version, after_help = EXAMPLES)]
pub struct Options {
    /// What `harena-server` takes too.
    #[command(flatten)]
    pub shared: Arguments,
}

const EXAMPLES: &str = "\
Examples:
  harena +set name Ana +map oa_dm1 +addbot sarge 3
  harena +find WORD +quit    Describe the commands and cvars that have to do with a word";
