//! The part of the command line that `harena` and `harena-server` share.

use std::ffi::OsString;

/// What both programs take.
#[derive(Debug, Default, clap::Args)]
pub struct Arguments {
    /// Console commands, as in: +set fraglimit 10 +map oa_dm1. Options come before the first of them
    #[arg(value_name = "+COMMAND", trailing_var_arg = true)]
    pub commands: Vec<OsString>,
}
