//! The names that configs, scripts, dashboards and C sources use go on existing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use harena_client::Key;

use super::{authored, fleet, pit, releases, repository};
use crate::arena::Arena;
use crate::home::{self, Home};

type Names = BTreeSet<String>;

/// Today's lists, each after the name of its file.
pub static LISTS: LazyLock<[(&str, Names); 7]> = LazyLock::new(|| {
    let keys = Key::names().map(|name| format!("{name} {}", Key::named(&name).unwrap().0));
    // Another test keeps the page of the game true. A server has a few names of its own.
    let mut server = Arena::start(pit::home(), "+map pit");
    server.operate("writereference page");
    let pages = [repository("docs/reference.md"), server.home.path("baseoa/page.md")];
    let pages = pages.map(|page| fs::read_to_string(page).unwrap());
    let in_pages = |heading| pages.iter().flat_map(|page| in_reference(page, heading)).collect();
    [
        ("commands.txt", in_pages("Commands")),
        ("cvars.txt", in_pages("Cvars")),
        ("keys.txt", keys.collect()),
        ("flags.txt", ["harena", "harena-server", "harena-mod"].into_iter().flat_map(flags).collect()),
        ("metrics.txt", metrics()),
        ("maps.txt", built_in_maps()),
        ("c.txt", in_c_headers()),
    ]
});

fn in_reference(page: &str, heading: &str) -> Names {
    let chapter = page.split("\n## ").find(|chapter| chapter.starts_with(heading)).expect(heading);
    let names = chapter.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    names.map(str::to_ascii_lowercase).collect()
}

/// Each metric, alone and with each label. Some labels have values that a dashboard would ask for.
fn metrics() -> Names {
    let home = fleet::FILES.iter().fold(pit::home(), |home, (path, text)| home.with(path, text));
    let mut names = Names::new();
    for sample in fleet::metrics(&home).lines().filter(|line| !line.starts_with('#')) {
        let name = sample.split(['{', ' ']).next().unwrap();
        names.insert(name.to_owned());
        for label in sample.split(['{', '}']).nth(1).into_iter().flat_map(|labels| labels.split(',')) {
            let key = label.split('=').next().unwrap();
            names.insert(format!("{name} {}", if ["state", "budget"].contains(&key) { label } else { key }));
        }
    }
    names
}

/// With its checksum, since a saved game needs the very same map.
fn built_in_maps() -> Names {
    let server = Arena::start(Home::default(), "+set fs_builtin 1 +map harena");
    Names::from([format!("{} {}", server.cvar("mapname"), server.cvar("sv_mapChecksum"))])
}

/// A program, or one of its commands, with each option and command that its help lists.
fn flags(line: &str) -> Names {
    let mut words = line.split(' ');
    let output =
        Command::new(home::target_folder().join(words.next().unwrap())).args(words).arg("-h").output();
    let help = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(help.contains("Usage:"), "{line} -h: {help}");

    let (mut names, mut heading) = (Names::from([line.to_owned()]), "");
    for row in help.lines().filter(|row| !row.is_empty()) {
        let entry = row.trim_start().split("  ").next().unwrap_or_default();
        if !row.starts_with(' ') {
            heading = row;
        } else if heading == "Commands:" && entry != "help" && !entry.contains(' ') {
            names.extend(flags(&format!("{line} {entry}")));
        } else if entry.starts_with('-') {
            let options = entry.split([' ', ',', '=', '[']).filter(|word| word.starts_with('-'));
            names.extend(options.map(|option| format!("{line} {option}")));
        }
    }
    names
}

/// The types that the C SDK declares for each module. A generator names them, and may come to name them otherwise.
fn in_c_headers() -> Names {
    let mut names = Names::new();
    for (path, header) in authored::C.headers.iter().filter(|(path, _)| path.ends_with(".h")) {
        let module = path.strip_prefix("bindings/").and_then(|rest| rest.split('/').next()).unwrap_or("all");
        let words =
            str::from_utf8(header).unwrap().split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        // Those with one word, such as `size_t`, are C's own.
        let is_type = |word: &&str| word.strip_suffix("_t").is_some_and(|stem| stem.contains('_'));
        names.extend(words.filter(is_type).map(|name| format!("{module} {name}")));
    }
    names
}

pub fn check(release: &Path) {
    for (file, today) in &*LISTS {
        let then = fs::read_to_string(release.join("names").join(file)).expect(file);
        let lost: Vec<_> = then.lines().filter(|name| !today.contains(*name)).collect();
        assert!(!then.is_empty() && lost.is_empty(), "{file} of {} has {lost:#?}", release.display());
    }
}

#[test]
fn every_name_of_each_release_still_exists() {
    releases().iter().for_each(|release| check(release));
}
