//! One story, told by the stock game's log and by OpenArena's.

use crate::arena::{Arena, Seat, Visitor};
use crate::home::Home;
use crate::legacy::openarena;
use crate::numbers::RAILGUN;

fn order(arena: &mut Arena, seat: Seat, command: &str) {
    arena.command(seat, command);
    arena.run_for(1000);
}

/// Ana and Bo meet in a corridor of oa_dm1 and talk. She frags him, the match ends, and he leaves.
fn log_of(home: Home) -> String {
    let mut arena = Arena::start(home, "+set fs_game mod +devmap oa_dm1");
    let mut enter = |name: &str, place: &str| {
        let guid = name[..1].to_uppercase().repeat(32);
        let seat = arena.connect_as(Visitor::named(name).with("cl_guid", &guid).with("color1", "4")).unwrap();
        arena.run_for(500);
        order(&mut arena, seat, &format!("setviewpos {place}"));
        seat
    };
    let [bo, ana] = [enter("bo", "-40 768 30 0"), enter("ana", "-560 768 30 0")];

    for command in ["say hello  there", "say_team anyone?", "tell 0 psst", "give all", "give Quad Damage"] {
        order(&mut arena, ana, command);
    }
    arena[ana].input.weapon = RAILGUN;
    arena.run_for(1000);
    let target = arena[bo].state().origin;
    arena[ana].aim_at(target);
    arena[ana].input.buttons = 1;
    assert!(arena.run_until(5000, |arena| arena[ana].state().persistant[0] == 1), "{}", arena.console());
    arena[ana].input.buttons = 0;
    arena.operate("fraglimit 1");
    arena.run_for(200);
    order(&mut arena, bo, "disconnect");
    arena.operate("killserver");
    std::fs::read_to_string(arena.home.path("mod/games.log")).unwrap()
}

/// The lines, less what depends on the list of settings or on where a player first appears.
fn story(log: &str) -> Vec<&str> {
    let lines = log.lines().filter(|line| !line.contains("Item: ") || line.ends_with("item_quad"));
    let cut = |line: &str, mark: &str| line.find(mark).map(|start| start + mark.len());
    lines
        .map(|line| &line[..cut(line, "InitGame: \\").or(cut(line, "length: ")).unwrap_or(line.len())])
        .collect()
}

#[test]
fn the_stock_game_logs_a_match_line_for_line_as_openarena_does() {
    let ours = log_of(Home::default().with("mod/description.txt", ""));
    let theirs = log_of(super::home_with_game(openarena("qagame")));

    assert!(theirs.contains("Kill: 1 0 10: ana killed bo by MOD_RAILGUN"), "{theirs}");
    assert_eq!(story(&ours), story(&theirs), "\n{ours}\n{theirs}");
}
