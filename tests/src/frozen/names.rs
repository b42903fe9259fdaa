//! The names that configs, scripts, dashboards and the sources of mods use go on existing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use harena_client::Key;

use super::fleet::{Fleet, with_matches};
use super::{c_api, pit, programs, releases, repository, rust_api};
use crate::arena::Arena;
use crate::home::Home;

pub type Names = BTreeSet<String>;

/// Today's lists, each after the name of its file.
pub static LISTS: LazyLock<[(&str, Names); 11]> = LazyLock::new(|| {
    let keys = Key::names().map(|name| format!("{name} {}", Key::named(&name).unwrap().0));
    // Another test keeps the page of the game true. A server has a few names of its own.
    let mut server = Arena::start(pit::home(), "+map pit");
    server.operate("writereference page");
    let pages = [repository("docs/reference.md"), server.home.path("baseoa/page.md")];
    let pages = pages.map(|page| fs::read_to_string(page).unwrap());
    let in_pages = |heading| pages.iter().flat_map(|page| in_reference(page, heading)).collect();
    let mut fleet = Fleet::start(with_matches(pit::home()));
    [
        ("commands.txt", in_pages("Commands")),
        ("cvars.txt", in_pages("Cvars")),
        ("keys.txt", keys.collect()),
        ("flags.txt", programs::flags()),
        ("statuses.txt", programs::statuses()),
        ("variables.txt", programs::variables()),
        ("metrics.txt", fleet.metrics()),
        ("fleet.txt", fleet.names()),
        ("maps.txt", built_in_maps()),
        ("c.txt", c_api::declarations()),
        ("rust.txt", rust_api::declarations()),
    ]
});

fn in_reference(page: &str, heading: &str) -> Names {
    let chapter = page.split("\n## ").find(|chapter| chapter.starts_with(heading)).expect(heading);
    let names = chapter.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    names.map(str::to_ascii_lowercase).collect()
}

/// With its checksum, since a saved game needs the very same map.
fn built_in_maps() -> Names {
    let server = Arena::start(Home::default(), "+set fs_builtin 1 +map harena");
    Names::from([format!("{} {}", server.cvar("mapname"), server.cvar("sv_mapChecksum"))])
}

pub fn check(release: &Path) {
    let mut lost = Vec::new();
    for (file, today) in &*LISTS {
        let then = fs::read_to_string(release.join("names").join(file)).expect(file);
        assert!(!then.is_empty(), "{file}");
        lost.extend(then.lines().filter(|name| !today.contains(*name)).map(|name| format!("{file}: {name}")));
    }
    assert!(lost.is_empty(), "changed or removed since {}:\n{}", release.display(), lost.join("\n"));
}

#[test]
fn every_name_of_each_release_still_exists() {
    releases().iter().for_each(|release| check(release));
}
