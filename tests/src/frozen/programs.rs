//! What scripts rely on in the three programs: their options, exit statuses and environment variables.

use std::env;
use std::process::{Command, Stdio};

use super::names::Names;
use super::{fleet, pit};
use crate::home::{self, Home};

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

/// Lines that name `marked` in what they print, if their first variable is heeded. `~` is the home that they run in.
const MARKINGS: [&str; 10] = [
    "HARENA_DATA=~/marked harena-server --doctor +set net_ip 127.0.0.1",
    "XDG_CACHE_HOME=~/marked harena-server --doctor +set net_ip 127.0.0.1",
    "HARENA_CLANG=marked harena-mod build c",
    "HARENA_WASI_SYSROOT=marked harena-mod build c",
    "WASI_SDK_PATH=marked HARENA_WASI_SYSROOT=nowhere HARENA_CLANG= harena-mod build c",
    "HARENA_CLIENT=marked harena-mod run c -- +quit",
    "HARENA_SERVER=marked harena-mod run c --server -- +quit",
    "HARENA_MOD_PROFILE=marked harena-mod build rust",
    "HARENA_MOD_TARGET_DIR=marked/bin/clang HARENA_MOD_PROFILE= harena-mod build rust",
    "CARGO_TARGET_DIR=marked/bin/clang HARENA_MOD_TARGET_DIR= HARENA_MOD_PROFILE= harena-mod build rust",
];

const MANIFEST: &str = "[mod]\nname = \"empty\"\nversion = \"1.0.0\"\n";

/// What the [`MARKINGS`] name: two empty mods, and a file that is neither a program nor a folder.
const MARKED_FILES: [(&str, &str); 6] = [
    ("c/mod.toml", MANIFEST),
    ("c/src/game/main.c", ""),
    ("rust/mod.toml", MANIFEST),
    ("rust/Cargo.toml", "[package]\nname = \"empty-game\"\nedition = \"2024\"\n"),
    ("rust/src/main.rs", "fn main() {}\n"),
    ("marked/bin/clang", ""),
];

/// Each program and each of its commands, with the options, their values and the templates that its help lists.
pub fn flags() -> Names {
    PROGRAMS.into_iter().flat_map(in_help).collect()
}

/// Each of the [`ENDINGS`], with its status.
pub fn statuses() -> Names {
    let home = fleet::with_matches(pit::home());
    let status = |line: &str| {
        let output = command_in(&home, line).output().unwrap();
        format!("{line}: {}", output.status.code().expect(line))
    };
    ENDINGS.into_iter().map(status).collect()
}

/// The environment variables, each of which must be heeded.
pub fn variables() -> Names {
    let home = MARKED_FILES.iter().fold(Home::default(), |home, (path, text)| home.with(path, text));
    let marking = |line: &'static str| {
        let (settings, line) = line.split_at(line.find(" harena").unwrap());
        let mut command = command_in(&home, line.trim_start());
        for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
            command.env(name, value.strip_prefix("~/").map_or(value.into(), |path| home.path(path)));
        }
        (settings.split('=').next().unwrap(), command)
    };
    // The harness is a library, so its scenarios stand for a mod's tests.
    let mut tests = Command::new(env::current_exe().unwrap());
    tests.arg("harness::").env("HARENA_MOD", "marked");

    let heeded = |(name, mut command): (&str, Command)| {
        let output = command.output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(printed.contains("marked"), "{name} is not heeded:\n{printed}");
        name.to_owned()
    };
    MARKINGS.into_iter().map(marking).chain([("HARENA_MOD", tests)]).map(heeded).collect()
}

/// An engine that `line` starts has `home` as its own.
fn command_in(home: &Home, line: &str) -> Command {
    let (options, commands) = line.split_at(line.find(" +").unwrap_or(line.len()));
    let mut command = command(options);
    if !line.starts_with("harena-mod") || !commands.is_empty() {
        command.args(home.arguments(commands));
    }
    command.env("XDG_CACHE_HOME", home::target_folder().join("tutorial-cache")).current_dir(home.path(""));
    command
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
