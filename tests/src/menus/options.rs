//! Every option changes something that is read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use harena_console::{CvarFlags, Rights};
use harena_vm::host::Phase;

use super::visitor::{Reading, Visitor};
use super::{desk, home};
use crate::desk::Desk;

const TABS: usize = 9;

fn cvars(desk: &Desk) -> BTreeMap<String, String> {
    let all = desk.engine.common.cvars.iter().map(|(_, cvar)| cvar);
    all.map(|cvar| (cvar.name().to_owned(), cvar.latched_text().unwrap_or(cvar.text()).to_owned())).collect()
}

fn changed_since(desk: &Desk, before: &BTreeMap<String, String>) -> Vec<String> {
    cvars(desk)
        .into_iter()
        .filter(|(name, value)| before.get(name) != Some(value))
        .map(|(name, _)| name)
        .collect()
}

/// Changes each row from the focus down to the first of `ends`, and returns its label with the cvars that changed.
fn walk(desk: &mut Desk, ends: &[&str]) -> Vec<(String, Vec<String>)> {
    let mut rows = Vec::new();
    loop {
        let (page, before) = (desk.read(), cvars(desk));
        if ends.contains(&page.focused()) {
            return rows;
        }
        let is_text = ["Name", "Password"].contains(&page.focused());
        let keys: &[&str] = if is_text { &["x"] } else { &["LEFTARROW", "RIGHTARROW"] };
        let is_moved = keys.iter().any(|key| {
            if *key == "x" {
                desk.type_text(key)
            } else {
                desk.press(key)
            }
            desk.read() != page
        });
        assert!(is_moved && rows.len() < 50, "{} does not change", page.focused());
        rows.push((page.focused().to_owned(), changed_since(desk, &before)));
        desk.press("TAB");
    }
}

fn sources(folder: &Path, text: &mut String) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(&path, text);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            *text += &fs::read_to_string(path).unwrap();
        }
    }
}

/// Each must be registered by something other than the menus, and go to the server or have a field that is used.
fn assert_read(desk: &Desk, names: BTreeSet<String>) {
    let mut code = String::new();
    for folder in ["engine", "modules/game", "modules/cgame", "modules/shared"] {
        sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder), &mut code);
    }
    let is_read = |name: &&String| {
        let cvar = desk.engine.common.cvars.get(name, Rights::Operator).unwrap();
        let lines = code
            .match_indices(&format!("\"{name}\","))
            .filter_map(|(at, _)| code[..at].lines().last())
            .collect::<Vec<_>>();
        let mut fields = lines
            .iter()
            .filter_map(|line| line.trim().split_once(": "))
            .filter(|it| !it.0.contains([' ', '(']));
        let is_used =
            fields.clone().next().is_none() || fields.any(|(field, _)| code.contains(&format!(".{field}")));
        cvar.is_registered() && !lines.is_empty() && (is_used || cvar.flags().contains(CvarFlags::USERINFO))
    };
    assert_eq!(names.iter().filter(|name| !is_read(name)).collect::<Vec<_>>(), [""; 0]);
}

fn read_tabs(desk: &mut Desk) -> Vec<Reading> {
    desk.command("ui_open Settings");
    let read = |_| {
        desk.press("CTRL+TAB");
        desk.read()
    };
    (0..TABS).map(read).collect()
}

/// In a mod the menus leave cgame's cvars alone, and so show their own tables' values until a match has run.
#[test]
fn the_tables_have_the_defaults_that_cgame_turns_out_to_have() {
    let mut desk = desk(home().with("mod/description.txt", "A mod"), "+set fs_game mod");
    let before_any_match = read_tabs(&mut desk);
    assert_eq!(desk.cvar("cg_fov"), "");

    desk.operate("devmap stage");
    desk.wait_for(Phase::Playing);

    assert_eq!(before_any_match, read_tabs(&mut desk));
}

#[test]
fn every_setting_changes_a_cvar_that_is_read_and_the_video_reverts_unless_kept() {
    let mut desk = desk(home(), "+set s_device unplugged");
    desk.operate("devmap stage");
    desk.wait_for(Phase::Playing);
    read_tabs(&mut desk);

    desk.press("TAB");
    let mut rows = walk(&mut desk, &["sarge"]);
    desk.press("CTRL+TAB");
    for _ in 2..TABS {
        desk.press("CTRL+TAB");
        rows.extend(walk(&mut desk, &["Apply", "Restore defaults"]));
    }
    let (waiting, live): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.1.is_empty());
    assert!(live.len() > 70, "{live:?}");

    let before = cvars(&desk);
    desk.press("ESCAPE");
    desk.choose(&["Apply"]);
    desk.wait_for(Phase::Playing);
    desk.run_for(500);
    desk.sees("Keep these settings?");
    let tried: Vec<_> =
        changed_since(&desk, &before).into_iter().filter(|name| name.starts_with("r_")).collect();
    // A window's size is two cvars.
    assert!((waiting.len()..=waiting.len() + 1).contains(&tried.len()), "{waiting:?} changed {tried:?}");
    desk.run_for(16_000);
    assert!(tried.iter().all(|name| desk.cvar(name) == before[name]), "{tried:?}");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);
    desk.sees("Texture detail");

    assert_read(&desk, live.into_iter().flat_map(|row| row.1).chain(tried).collect());
}

#[test]
fn every_action_can_take_a_key_from_another_and_is_a_command() {
    let mut desk = desk(home(), "+bind F9 kill +set r_intensity 2 +devmap stage");
    desk.wait_for(Phase::Playing);
    desk.command("ui_open Settings");
    let known = desk.command("cmdlist");
    desk.press("CTRL+TAB");
    let mut commands = BTreeSet::new();
    while desk.read().focused() != "Restore defaults" {
        ["ENTER", "F9"].into_iter().for_each(|key| desk.press(key));
        desk.sees("F9 is already used for");
        desk.press("ENTER");
        let bound = desk.command("bind F9");
        let command = bound.trim().trim_end_matches('"').rsplit('"').next().unwrap().to_owned();
        assert!(commands.insert(command));
        ["TAB"; 3].into_iter().for_each(|key| desk.press(key));
    }
    let count = commands.len();
    commands.retain(|command| !known.split_whitespace().any(|name| Some(name) == command.split(' ').next()));
    assert!(count > 40 && commands.is_empty(), "{commands:?}");

    desk.press("ENTER");
    desk.choose(&["Restore"]);
    assert!(desk.command("bind w").contains("+forward") && !desk.command("bind F9").contains("screenshot"));
    assert_eq!(cvars(&desk)["r_intensity"], "2");
}

#[test]
fn every_rule_of_a_skirmish_reaches_the_game() {
    let mut desk = desk(home(), "");
    desk.choose(&["Host a match"]);
    let hosting = walk(&mut desk, &["Free for all"]);
    assert!(hosting.iter().all(|row| row.1.len() == 1), "{hosting:?}");
    let mut names: BTreeSet<_> = hosting.into_iter().flat_map(|row| row.1).collect();

    let mut labels = BTreeSet::new();
    for mode in ["Last man standing", "CTF elimination"] {
        desk.operate("disconnect");
        desk.command("set ui_match \"\"; ui_open Skirmish");
        desk.type_text("stage");
        desk.seek("SHIFT+TAB", "Free for all");
        desk.seek("LEFTARROW", mode);
        desk.press("CTRL+TAB");
        let rows = walk(&mut desk, &[mode]);
        let before = cvars(&desk);
        desk.choose(&["Fight"]);
        desk.wait_for(Phase::Playing);
        labels.extend(rows.into_iter().map(|row| row.0));
        let plan = desk.cvar("ui_match").to_owned();
        let words: Vec<_> = plan.split('\\').skip(1).collect();
        for [name, value] in
            words.as_chunks().0.iter().filter(|[name, _]| name.contains('_') || *name == "dmflags")
        {
            assert_eq!(desk.cvar(name), *value, "{name} was {:?}", before.get(*name));
            names.insert((*name).to_owned());
        }
    }
    assert_eq!(
        ["g_gametype", "capturelimit", "timelimit", "dmflags"].map(|name| desk.cvar(name)),
        ["9", "7", "5", "1032"]
    );
    // Two rows share `dmflags`, one has two cvars, and the three limits were seen above.
    assert_eq!(names.len() - 6, labels.len() - 3, "{names:?} {labels:?}");
    assert_read(&desk, names);
}
