//! An author's cvars, on their way to an engine's command line.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use harena_console::quote;

/// Holds the cvars whose values a command line would take for commands, such as `+attack`.
const CONFIG: &str = "harena-mod-cvars.cfg";

/// The arguments that set `cvars`, for an engine whose mod is in `mod_folder`. They may write a config there.
pub fn set_arguments<'a>(
    cvars: impl IntoIterator<Item = (&'a str, &'a str)>,
    mod_folder: &Path,
) -> io::Result<Vec<OsString>> {
    let (mut arguments, mut awkward) = (Vec::new(), Vec::<(&str, &str)>::new());
    for (name, value) in cvars {
        // The config runs after the other arguments, and the last value must win.
        awkward.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        match value.starts_with('+') {
            true => awkward.push((name, value)),
            false => arguments.extend(["+set", name, value]),
        }
    }
    let config: String =
        awkward.iter().map(|(name, value)| format!("set {} {}\n", quote(name), quote(value))).collect();
    if !config.is_empty() {
        fs::write(mod_folder.join(CONFIG), config)?;
        arguments.extend(["+execq", CONFIG]);
    }
    Ok(arguments.into_iter().map(OsString::from).collect())
}
