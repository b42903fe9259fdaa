//! What a manifest overrides, and how its mistakes are reported.

use super::*;

const TREE: &str = "game/g_main.c game/g_old.c game/g_local.h extra/Hook.c cgame/cg_main.c ui/ui_main.c";

const MANIFEST: &str = r#"[build]
defines = ["A"]
exclude = ["game/*_old.c"]

[build.game]
sources = ["game/*", '.\EXTRA\hook.c']
defines = ["B=2"]
include = ["Extra"]
flags = ["-O1"]

[build.ui]
sources = []
"#;

#[test]
fn a_manifest_overrides_some_modules_however_it_was_saved() {
    let sample = Sample::of_names(TREE);
    let windows = format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [MANIFEST.into(), windows.into_bytes(), utf16] {
        sample.write("Mod.TOML", bytes);
        let [game, cgame] = &sample.plans().unwrap()[..] else { panic!("the ui was not left out") };
        assert_eq!(game.sources, ["game/g_main.c", "extra/Hook.c"]);
        assert_eq!(game.settings.defines, ["A", "B=2"]);
        assert!(sample.source().join(&game.settings.include[0]).is_dir());
        assert_eq!(game.settings.flags, ["-O1"]);
        assert_eq!(cgame.sources, ["cgame/cg_main.c"]);
        assert_eq!(cgame.settings.defines, ["A"]);
    }
}

#[test]
fn mistakes_name_the_line_and_the_key() {
    let sample = Sample::of_names(TREE);
    for (text, complaint) in [
        ("build = 1", "1: build: expected a table"),
        ("[build]\r\ndefine = []", "2: build.define: unknown key"),
        ("[build]\nsources = []", "2: build.sources: belongs in [build.game]"),
        ("[build]\nflags = '-O1'", "2: build.flags: expected a list of strings"),
        ("[build.ui]\ndefines = [\n'A',\n3]", "4: build.ui.defines: expected a list of strings"),
        ("[build]\ndefines = ['-DA']", "2: build.defines: \"-DA\" is not NAME or NAME=VALUE"),
        ("[build.game]\n\nsources = ['nope.c']", "3: build.game.sources: no C file in the source tree"),
        ("[build]\ninclude = ['nope']", "2: build.include: there is no folder \"nope\""),
        ("[build]\nflags = []\nflags = []", "3: duplicate key, in: flags = []"),
    ] {
        sample.write("mod.toml", text);
        let error = sample.plans().unwrap_err().to_string();
        assert!(error.contains(&format!("mod.toml:{complaint}")), "{error}");
    }
}

#[test]
fn another_table_is_only_a_warning_in_a_tree_with_no_name() {
    let sample =
        Sample::new(&[("mod.toml", "\n[biuld]\nflags = 1"), ("a.c", "int vmMain(void) { return 0; }")]);
    let (_, events) = sample.build().unwrap();
    assert!(events.iter().any(|event| event.contains("mod.toml:2: biuld: not in any of")), "{events:?}");

    sample.write("mod.toml", "[mod]\nname = 'named'\n[biuld]");
    assert!(sample.build_error().contains("mod.toml:3: biuld: not in any of"));
}
