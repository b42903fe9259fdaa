//! What scripts rely on in the three programs: their options, and their exit statuses.

use std::process::{Command, Stdio};

use super::names::Names;
use super::{fleet, pit};
use crate::home;

const PROGRAMS: [&str; 3] = ["harena", "harena-server", "harena-mod"];

/// Each way to end that needs no graphics. They run in a home with a file of matches.
const ENDINGS: [&str; 21] = [
    "harena --version",
    "harena --no-such-option",
    "harena --use-data auto",
    "harena --use-data nowhere",
    "harena +set fs_basepath nowhere",
    "harena-server --version",
    "harena-server --no-such-option",
    "harena-server +no_such_command +quit",
    "harena-server +map nowhere",
    "harena-server +set fs_basepath nowhere",
    "harena-server --doctor",
    "harena-server --doctor +set fs_basepath nowhere",
    "harena-server --fetch-data --data-mirror shared.cfg",
    "harena-server --matches matches.toml --check",
    "harena-server --matches shared.cfg --check",
    "harena-mod --version",
    "harena-mod --no-such-option",
    "harena-mod new fresh --lang c",
    "harena-mod build nowhere",
    "harena-mod check nowhere",
    "harena-mod replay shared.cfg",
];

/// Each program and each of its commands, with the options, their values and the templates that its help lists.
pub fn flags() -> Names {
    PROGRAMS.into_iter().flat_map(in_help).collect()
}

/// Each of the [`ENDINGS`], with its status.
pub fn statuses() -> Names {
    let home = fleet::with_matches(pit::home());
    let status = |line: &str| {
        let (options, commands) = line.split_at(line.find(" +").unwrap_or(line.len()));
        let mut command = command(options);
        if !line.starts_with("harena-mod") {
            command.args(home.arguments(commands));
        }
        command.env("XDG_CACHE_HOME", home::target_folder().join("tutorial-cache"));
        let output = command.current_dir(home.path("")).output().unwrap();
        format!("{line}: {}", output.status.code().expect(line))
    };
    ENDINGS.into_iter().map(status).collect()
}

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(home::target_folder().join(words.next().unwrap()));
    command.args(words).stdin(Stdio::null());
    command
}

fn in_help(line: &str) -> Names {
    let help = String::from_utf8(command(line).arg("-h").output().unwrap().stdout).unwrap();
    assert!(help.contains("Usage:"), "{line} -h: {help}");

    let (mut names, mut heading) = (Names::from([line.to_owned()]), "");
    for row in help.lines().filter(|row| !row.is_empty()) {
        let entry = row.trim_start().split("  ").next().unwrap_or_default();
        if !row.starts_with(' ') {
            heading = row;
        } else if heading == "Commands:" && entry != "help" && !entry.contains(' ') {
            names.extend(in_help(&format!("{line} {entry}")));
        } else if heading == "Templates:" {
            names.insert(format!("{line} --template {entry}"));
        } else if entry.starts_with('-') {
            let listed = row.split_once("[possible values: ").and_then(|(_, rest)| rest.split(']').next());
            for option in entry.split([' ', ',', '=', '[']).filter(|word| word.starts_with('-')) {
                let values = listed.into_iter().flat_map(|values| values.split(", "));
                names.extend(values.map(|value| format!("{line} {option} {value}")));
                names.insert(format!("{line} {option}"));
            }
        }
    }
    names
}
