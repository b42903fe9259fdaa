//! No page cuts its own words short, in a window of any shape.

use glam::UVec2;
use harena_vm::host::Phase;

use super::visitor::Visitor;
use crate::desk::Desk;
use crate::home;

/// The entries that lead to pages, and how many tabs each has.
const MAIN: &[(&str, usize)] = &[
    ("", 1),
    ("Single player", 1),
    ("Skirmish", 4),
    ("Join a server", 3),
    ("Load game", 1),
    ("Demos", 1),
    ("Cinematics", 1),
    ("Get the full game", 1),
    ("Settings", 9),
    ("Credits", 1),
];
const IN_MATCH: &[(&str, usize)] = &[
    ("", 1),
    ("Team", 1),
    ("Team orders", 1),
    ("Remove bots", 1),
    ("Vote", 1),
    ("Save game", 1),
    ("Quit", 1),
];

/// The lines of these pages that end in dots, with the focus on each widget in turn.
fn cut_lines(desk: &mut Desk, pages: &[(&str, usize)]) -> Vec<String> {
    let mut lines = Vec::new();
    for &(entry, tabs) in pages {
        assert_eq!(desk.command(&format!("ui_open {entry}")), "");
        if entry == "Skirmish" {
            // The names of other people's maps may be too long.
            desk.type_text("stage");
        }
        for _ in 0..tabs {
            for _ in 0..if tabs > 3 { 22 } else { 1 } {
                lines.extend(desk.read().lines);
                desk.press("TAB");
            }
            desk.press("CTRL+TAB");
        }
    }
    assert!(lines.len() > 5 * pages.len());
    lines.retain(|line| line.ends_with("...") && line != "Searching...");
    lines.sort();
    lines.dedup();
    lines
}

#[test]
fn every_label_and_explanation_is_whole() {
    let arguments = "+set ui_welcomed 1 +set r_picmip 4 +set g_gametype 3";
    for size in [[1024, 768], [1280, 720], [3440, 1440]] {
        let mut desk = Desk::start_with(home::runtime(), UVec2::from(size), super::home(), arguments);
        let mut cut = cut_lines(&mut desk, MAIN);
        desk.operate("map stage; set activeAction \"team red\"");
        desk.wait_for(Phase::Playing);
        desk.run_for(300);
        cut.extend(cut_lines(&mut desk, IN_MATCH));
        assert_eq!(cut, [""; 0], "{size:?}");
    }
}
