//! The pages over a match or a demo.

use harena_vm::host::Phase;

use super::visitor::Visitor;
use super::{desk, home};
use crate::desk::Desk;

/// Opens the menu, chooses these, and lets the match run on.
fn visit(desk: &mut Desk, labels: &[&str]) {
    desk.press("ESCAPE");
    desk.choose(labels);
    desk.run_for(1200);
}

#[test]
fn a_host_picks_a_team_commands_a_bot_votes_saves_and_watches_the_demo() {
    let mut desk = desk(home(), "+set g_gametype 3 +map stage");
    desk.wait_for(Phase::Playing);
    desk.operate("record game");
    visit(&mut desk, &["Team", "Join blue"]);

    desk.press("ESCAPE");
    desk.choose(&["Add bots"]);
    desk.seek("TAB", "Team");
    desk.press("LEFTARROW");
    desk.choose(&["Add"]);
    desk.run_for(2500);
    desk.press("F3");
    desk.press("DOWNARROW");
    let bot = desk.read().focused().to_owned();
    desk.choose(&[&bot, "Follow me"]);
    desk.run_for(1200);
    assert!(desk.console().contains(&format!("{bot} follow me")), "{}", desk.console());

    visit(&mut desk, &["Vote", "Change the frag limit", "30 frags"]);
    desk.run_for(4000);
    assert_eq!(desk.cvar("fraglimit"), "30");

    visit(&mut desk, &["Save game", "Save"]);
    desk.sees("stage-1");
    desk.press("ESCAPE");
    desk.choose(&["Remove bots", "Remove all"]);
    desk.run_for(500);
    assert!(!desk.command("status").contains(&bot));
    desk.operate("stoprecord");
    visit(&mut desk, &["Load game", "Load"]);
    assert!(desk.command("status").contains(&bot));

    visit(&mut desk, &["Leave match"]);
    desk.choose(&["Demos"]);
    desk.type_text("game");
    desk.press("ENTER");
    desk.wait_for(Phase::Playing);
    ["ESCAPE", "ENTER"].into_iter().for_each(|key| desk.press(key));
    desk.run_for(2000);
    desk.sees("0:00");
    desk.choose(&["Play"]);
    desk.press("TAB");
    desk.press("RIGHTARROW");
    desk.run_for(1100);
    desk.sees("0:02");
    assert_eq!(desk.engine.client.demo_progress().unwrap().speed, 2.0);
    desk.seek("TAB", "Stop");
    desk.press("TAB");
    desk.press("TAB");
    desk.press("LEFTARROW");
    desk.wait_for(Phase::Playing);
    desk.sees("0:00");
    desk.choose(&["Stop"]);
    desk.run_for(100);
    desk.sees("Recorded");
}

#[test]
fn a_skirmish_puts_the_player_on_a_team_and_a_vote_offers_the_maps_with_flags() {
    let mut desk = desk(home(), r"+set ui_match \type\9\map\stage\side\2\bots\0");
    desk.choose(&["Skirmish", "Stage"]);
    desk.wait_for(Phase::Playing);
    desk.run_for(500);
    desk.command("ui_open Server info");
    desk.sees("Blue");

    desk.command("ui_open Vote");
    desk.choose(&["Change the map"]);
    desk.type_text("oa_dm1");
    desk.sees("No such map");
    desk.press("ESCAPE");
    desk.type_text("stage");
    desk.press("ENTER");
    desk.run_for(4500);
    assert_eq!(desk.console().matches("Starting stage").count(), 2, "{}", desk.console());
}
