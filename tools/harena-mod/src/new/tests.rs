use super::*;
use crate::Project;
use crate::tree::Tree;

fn starter() -> Template {
    Template::choose(None, None).unwrap()
}

#[test]
fn a_new_mod_has_its_own_name_and_needs_no_workspace() {
    let above = tempfile::tempdir().unwrap();
    for template in Template::all().unwrap() {
        let root = above.path().join(&template.name).join("my mods/Rail-Only");
        create(&root, &template).unwrap();

        let project = Project::open(&root).unwrap();
        assert_eq!((project.name(), project.language), ("Rail-Only", template.language));
        if template.language == Language::Rust {
            let read = |file: &str| fs::read_to_string(root.join(file)).unwrap();
            let (manifest, game) = (read("Cargo.toml"), read("src/bin/game.rs"));
            assert!(
                manifest.contains("\"rail-only-game\"") && !manifest.contains("workspace ="),
                "{manifest}"
            );
            assert!(game.contains("<rail_only::"), "{game}");
        }
    }
}

#[test]
fn a_name_that_rust_has_a_use_for_still_names_the_mod() {
    for (name, package) in [("test", "mod_test"), ("1v1", "mod_1v1"), ("Loop", "mod_loop"), ("a-b", "a_b")] {
        let renamed =
            Package::new("homing", name).source("homing::A<homing::B>, crate::homing::C, rehoming::D");
        assert_eq!(renamed, format!("{package}::A<{package}::B>, crate::homing::C, rehoming::D"));
    }
}

#[test]
fn a_bad_name_or_a_folder_in_the_way_changes_nothing() {
    let above = tempfile::tempdir().unwrap();
    files::write(&above.path().join("taken/notes.txt"), b"mine").unwrap();
    for (path, complaint) in [
        ("taken", "is there already"),
        ("taken/notes.txt/inner", "cannot make"),
        ("new/two words", "\"two words\" cannot name a mod"),
        ("mödchen", "cannot name a mod"),
        ("-x", "cannot name a mod"),
        ("nul", "has its own use for that name"),
        ("taken/..", "cannot name a mod"),
        (&"x".repeat(33), "longer than 32"),
    ] {
        let error = create(&above.path().join(path), &starter()).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
    assert_eq!(Tree::read(above.path(), &[]).unwrap().files, ["taken/notes.txt"]);
    assert_eq!(fs::read_dir(above.path()).unwrap().count(), 1);
}

#[test]
fn an_empty_folder_is_filled() {
    let above = tempfile::tempdir().unwrap();
    fs::create_dir(above.path().join("ready")).unwrap();

    create(&above.path().join("ready"), &starter()).unwrap();

    assert_eq!(Project::around(&above.path().join("ready/src/bin")).unwrap().name(), "ready");
}

#[test]
fn a_template_that_does_not_fit_brings_the_choices() {
    let error = |name, language| Template::choose(Some(name), language).unwrap_err().to_string();
    assert!(error("rocket", None).starts_with("there is no template \"rocket\"; choose from starter, "));
    assert_eq!(
        error("starter", Some(Language::C)),
        "starter is written in Rust; in C, choose from hill, bare"
    );
    assert_eq!(Template::choose(Some("HILL"), None).unwrap().language, Language::C);
}
