//! Votes of all and of a team, and what a vote menu is told.

use super::Stage;
use super::chat::news;
use crate::arena::{Arena, Seat};
use crate::home::Home;

/// The question and the count, while a vote is open. `first` is the configstring of its start.
fn ballot(arena: &Arena, seat: Seat, first: usize, stride: usize) -> Option<[String; 3]> {
    let string = |index: usize| arena[seat].configstrings.get(first + index * stride).to_owned();
    (!string(0).is_empty()).then(|| [1, 2, 3].map(string))
}

fn answer(arena: &mut Arena, seat: Seat, command: &str) -> String {
    news(arena, seat);
    arena.order(seat, command);
    news(arena, seat).concat()
}

#[test]
fn a_majority_of_the_people_who_play_decides() {
    let mut arena = Stage::new().open_with("+set g_maxVotes 2");
    let [ana, bo, cy, di] = arena.join(["ana", "bo", "cy", "di"]);
    arena.order(di, "team spectator");

    arena.order(ana, "callvote fraglimit 7");
    assert!(answer(&mut arena, di, "vote yes").contains("Spectators have no vote"));
    assert!(answer(&mut arena, cy, "callvote nextmap").contains("already in progress"));
    arena.order(bo, "vote no");
    assert_eq!(ballot(&arena, di, 8, 1).unwrap(), ["Change fraglimit to: 7?", "1", "1"]);
    arena.order(bo, "vote Y");
    assert!(ballot(&arena, di, 8, 1).is_none() && arena[di].was_told("Vote passed."));
    assert_eq!(arena.cvar("fraglimit"), "20");
    arena.run_for(3000);
    assert_eq!(arena.cvar("fraglimit"), "7");

    arena.order(ana, "callvote timelimit 5");
    assert!(!arena.run_until(29_500, |arena| arena[di].was_told("Vote failed.")));
    assert!(arena.run_until(1000, |arena| arena[di].was_told("Vote failed.")));
    assert!(answer(&mut arena, ana, "callvote nextmap").contains("You may call 2 votes"));

    // The vote goes with the one whom it is about, and spares whoever gets the slot.
    arena.order(bo, "callvote kick cy");
    arena.order(ana, "vote yes");
    arena.order(cy, "disconnect");
    arena.run_for(2100);
    let [heir] = arena.join(["heir"]);
    arena.run_for(1000);
    assert!(arena[heir].is_connected && arena[heir].client == arena[cy].client);

    arena.operate("g_voteBan 5");
    arena.order(bo, "callvote clientkick 2");
    arena.order(ana, "vote yes");
    arena.run_for(3200);
    assert!(arena[heir].was_told("was voted out"));
    let again = crate::arena::Visitor::numbered("heir", 4).at("10.9.9.9:1");
    assert!(arena.connect_as(again).unwrap_err().to_string().contains("voted out"));
}

#[test]
fn the_operator_chooses_what_can_be_voted_for_and_the_rotation_goes_on() {
    let custom = "\u{feff}// Ours\r\n{\r\nvotecommand \"moon\"\r\ndisplayname \"Low gravity?\"\r\n\
        command \"g_gravity 100; g_speed 200\"\r\n}\r\n{ votecommand broken }";
    let home = Home::default()
        .with("baseoa/votecustom.cfg", custom)
        .with("baseoa/votemaps.cfg", "OA_DM1\r\nstage.bsp\r\nmissing\r\n");
    let settings =
        "+set g_voteNames /map/custom/timelimit/g_gametype/ +set g_voteGametypes /0/3/ +set g_maxVotes 9";
    let mut arena = Stage::new().open_in(home, settings);
    let [ana] = arena.join(["ana"]);
    assert!(
        arena[ana].was_told("customvotes moon")
            && arena[ana].configstrings.get(0).contains(r"\voteflags\332")
    );
    for warning in ["votecustom.cfg: vote 2 is left out: it has no command", "not installed: missing"] {
        assert!(arena.console().contains(warning), "{}", arena.console());
    }

    for (command, expected) in [
        ("getmappage 5", "mappage 0 oa_dm1 stage"),
        ("callvote map oa_dm2", "There is no map oa_dm2"),
        ("callvote kick ana", "these votes: map NAME, g_gametype NUMBER, timelimit MINUTES, custom NAME."),
        ("callvote timelimit 0", "from 1 to 1000"),
        ("callvote g_gametype 1", "to vote for are: 0, 3."),
        ("callvote custom sun", "The custom votes are: moon"),
        ("callvote custom MOON", "Vote passed."),
    ] {
        let answer = answer(&mut arena, ana, command);
        assert!(answer.contains(expected), "{command}: {answer}");
    }
    assert!(arena.run_until(4500, |arena| arena[ana].was_told("g_speed changed to 200")));
    assert_eq!([arena.cvar("g_gravity"), arena.cvar("g_speed")], ["100", "200"]);

    arena.operate("set nextmap \"vstr second; echo on\"; g_votemapsfile \"\"");
    assert_eq!(answer(&mut arena, ana, "getmappage 1").split(' ').count(), 12);
    for vote in ["callvote map STAGE", "callvote g_gametype 3"] {
        arena.order(ana, vote);
        arena.run_for(4000);
    }
    assert_eq!((arena[ana].gamestates, arena.cvar("g_gametype")), (3, "3"));
    assert_eq!(arena.cvar("nextmap"), "vstr second; echo on");
}

#[test]
fn a_team_elects_its_leader_by_itself() {
    let mut arena = Stage::new().open_with("+set g_gametype 3");
    let [ana, bo, cy] = arena.join(["ana", "bo", "cy"]);
    arena.operate("forceteam ana blue; forceteam bo blue; forceteam cy red");
    assert!(answer(&mut arena, bo, "callteamvote leader cy").contains("not in your team"));

    arena.order(bo, "callteamvote leader");
    assert!(answer(&mut arena, cy, "teamvote yes").contains("No team vote in progress"));
    assert_eq!(ballot(&arena, ana, 13, 2).unwrap(), ["Make bo^7 the leader?", "1", "0"]);
    arena.order(ana, "teamvote yes");

    assert!(arena[ana].was_told("Team vote passed.") && !arena[cy].was_told("passed"));
    assert_eq!([544, 545].map(|index| arena[cy].configstrings.get(index).ends_with(r"\tl\1")), [false, true]);
}
