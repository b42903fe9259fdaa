//! The file of favourites, as the menus and people change it.

use super::*;
use crate::BrowserError;

const FILE: &str = "favorites.txt";

fn saved(world: &World) -> String {
    text::decode(&fs::read(world.home(FILE)).unwrap())
}

#[test]
fn a_favourite_is_pinged_outlives_the_program_and_is_known_by_name_or_address() {
    let mut world = World::new();
    world.names.insert("pit.example", Ok(vec!["192.0.2.1".parse().unwrap()]));
    world.serve("192.0.2.1:27960", "Pit", 40);
    assert_eq!(world.browser.add(&world.common, List::Favorites, "Pit.Example", "Friday\nnight"), Ok(true));
    assert_eq!(world.browser.add(&world.common, List::Favorites, "version", ""), Ok(true));
    world.run(100);
    assert_eq!(world.browser.add(&world.common, List::Favorites, "192.0.2.1", "Again"), Ok(false));
    assert!(saved(&world).ends_with("\nversion 1\npit.example              Friday night\nversion:27960\n"));

    world.restart();
    world.refresh(List::Favorites);
    world.run(100);
    assert_eq!(world.shown(List::Favorites), ["pit.example Pit 40", "version Asked"]);
    assert!(world.browser.is_favorite("192.0.2.1:27960") && !world.browser.is_favorite("192.0.2.1:27961"));

    assert_eq!(world.browser.remove(&world.common, List::Favorites, "192.0.2.1"), Ok(true));
    assert_eq!(world.browser.remove(&world.common, List::Favorites, "192.0.2.1"), Ok(false));
    assert!(!saved(&world).contains("pit.example"));
    assert!(fs::read_to_string(world.home("favorites.old")).unwrap().contains("pit.example"));
}

#[test]
fn a_hand_written_file_reads_alike_however_it_was_saved() {
    let plain = "# Mine\r\nVersion 1\r\n\r\n  192.0.2.1\tThe pit\r\n[2001:db8::1]:5";
    let wide: Vec<u8> = [0xFEFF].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [plain.as_bytes(), format!("\u{FEFF}{plain}").as_bytes(), &wide] {
        let mut world = World::new();
        fs::write(world.home(FILE), bytes).unwrap();
        world.restart();
        let listing = world.browser.listing(List::Favorites);
        assert_eq!((listing.problem(), listing.servers()[0].label.as_str()), (None, "The pit"));
        assert_eq!(world.shown(List::Favorites), ["192.0.2.1:27960 Unasked", "[2001:db8::1]:5 Unasked"]);
    }
}

#[test]
fn a_change_keeps_comments_mistakes_line_ends_and_what_was_written_meanwhile() {
    let mut world = World::new();
    fs::write(world.home(FILE), b"# Caf\xE9\r\n192.0.2.1\r\n192.0.2.999 typo\r\n192.0.2.2").unwrap();
    world.browser.add(&world.common, List::Favorites, "192.0.2.3", "").unwrap();
    let problem = world.browser.listing(List::Favorites).problem().unwrap();
    assert!(problem.starts_with("favorites.txt:3: \"192.0.2.999\" is not"), "{problem}");

    world.browser.remove(&world.common, List::Favorites, "192.0.2.1").unwrap();
    assert_eq!(saved(&world), "# Café\r\n192.0.2.999 typo\r\n192.0.2.2\r\n192.0.2.3:27960\r\n");
    assert!(world.browser.listing(List::Favorites).problem().unwrap().starts_with("favorites.txt:2: "));
}

#[test]
fn a_file_that_is_newer_or_too_large_is_left_alone() {
    for (contents, cause) in
        [("version 2\nnew things\n".to_owned(), "version 2"), ("#".repeat(300_000), "KiB")]
    {
        let mut world = World::new();
        fs::write(world.home(FILE), &contents).unwrap();
        world.restart();
        assert!(world.browser.listing(List::Favorites).problem().unwrap().contains(cause));
        let error = world.browser.add(&world.common, List::Favorites, "192.0.2.1", "").unwrap_err();
        assert!(error.to_string().contains(cause));
        assert!(saved(&world) == contents && world.shown(List::Favorites).is_empty());
    }
}

#[test]
fn a_failed_write_changes_nothing_and_names_no_folder() {
    let mut world = World::new();
    fs::write(world.home(FILE), "192.0.2.1\n").unwrap();
    fs::create_dir(world.home("favorites.old")).unwrap();
    let error = world.browser.remove(&world.common, List::Favorites, "192.0.2.1").unwrap_err().to_string();
    assert!(error.starts_with("favorites.txt: ") && !error.contains("home"), "{error}");
    assert!(world.browser.is_favorite("192.0.2.1") && saved(&world) == "192.0.2.1\n");
    assert_eq!(fs::read_dir(world.home("")).unwrap().count(), 2);
}

#[test]
fn the_list_has_a_limit_and_lines_past_it_stay_in_the_file() {
    let mut world = World::new();
    let lines: String = (1..=130).map(|last| format!("192.0.2.{last}\n")).collect();
    fs::write(world.home(FILE), lines).unwrap();
    assert_eq!(
        world.browser.add(&world.common, List::Favorites, "192.0.2.200", ""),
        Err(BrowserError::Full(128))
    );
    assert_eq!(
        world.browser.listing(List::Favorites).problem(),
        Some("the list is full: it holds 128 servers")
    );
    world.browser.remove(&world.common, List::Favorites, "192.0.2.1").unwrap();
    assert_eq!(saved(&world).lines().count(), 129);
    assert!(world.browser.is_favorite("192.0.2.129"));
}

#[test]
fn a_ui_cannot_keep_the_disk_busy() {
    let mut world = World::new();
    let outcomes: Vec<_> = (1..=40)
        .map(|last| world.browser.add(&world.common, List::Favorites, &format!("192.0.2.{last}"), ""))
        .collect();
    assert_eq!(outcomes[31..33], [Ok(true), Err(BrowserError::TooOften)]);
    world.run(1000);
    assert_eq!(world.browser.add(&world.common, List::Favorites, "192.0.2.33", ""), Ok(true));
}
