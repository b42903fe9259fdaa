//! Saved games of the stock game open whole.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use harena_vm::envelope::SAVED_GAME;
use rmpv::Value;

use super::{home_of, pit, releases};
use crate::arena::{Arena, Seat};
use crate::home::Home;

const GAME_TYPES: RangeInclusive<i32> = 0..=12;
const SINGLE_PLAYER: i32 = 2;

/// The grenade, rocket and mine launchers, and the hook. Their shots are still about when the game is saved.
const WEAPONS: [u8; 4] = [12, 4, 5, 10];

/// Leaves a busy match of each game type in `home`.
pub fn make(home: Home) -> Home {
    let settings = "+set g_doWarmup 0 +set elimination_warmup 1 +set elimination_activewarmup 1";
    let mut arena = Arena::start(pit::home(), &format!("{} {settings} +devmap pit", pit::SETTINGS));
    let [ana] = arena.join(["ana"]);
    GAME_TYPES.fold(home, |home, game_type| {
        let start = if game_type == SINGLE_PLAYER { "spdevmap" } else { "devmap" };
        arena
            .operate(&format!("kickbots; g_gametype {game_type}; {start} pit; fraglimit {}", 30 + game_type));
        arena.run_for(500);
        arena.command(ana, "team red");
        arena.operate("addbot pip 4 blue; addbot pip 2 red");
        arena.run_for(4000);
        for command in ["kill", "callvote timelimit 9"].into_iter().filter(|_| game_type == 0) {
            arena.command(ana, command);
            arena[ana].input.buttons = 1;
            arena.run_for(3000);
        }
        for command in
            ["god", "give all", "give grappling hook", "setviewpos -1000 0 24 0", "say_team \"follow ana\""]
        {
            arena.command(ana, command);
        }
        for weapon in WEAPONS {
            (arena[ana].input.weapon, arena[ana].input.buttons) = (weapon, 1);
            arena.run_for(1100);
        }
        arena.operate(&format!("savegame type-{game_type}"));
        arena[ana].input.buttons = 0;
        let file = format!("baseoa/saves/type-{game_type}.save");
        home.with(&file, fs::read(arena.home.path(&file)).unwrap())
    })
}

/// Loads a save, and lets its player carry on. Saved again before that, it must still hold all that it did.
pub fn load_whole(arena: &mut Arena, player: Seat, name: &str) {
    arena.take_console();
    arena[player].is_loading = true;
    arena.operate(&format!("loadgame {name}; savegame again"));
    let console = arena.console();
    assert!(console.contains("Saved saves/again.save") && !console.contains("ERROR"), "{name}: {console}");

    let folder = arena.host.common.vfs.writable_dir().join("saves");
    let [then, now] = [name, "again"].map(|name| contents(&folder.join(name).with_extension("save")));
    let mut losses = Vec::new();
    compare(&then, &now, name, &mut losses);
    assert!(losses.is_empty(), "{}\n{console}", losses.join("\n"));

    arena[player].is_loading = false;
    arena.run_for(300);
}

/// The heading and the state, as a tree.
fn contents(file: &Path) -> Value {
    let file = fs::read(file).unwrap();
    let parts = SAVED_GAME.open(&file).unwrap().into_iter().map(|part| part.unpack("", usize::MAX).unwrap());
    Value::Array(parts.map(Value::Binary).collect())
}

/// Notes what `then` holds and `now` does not. A renamed field with a default would load, and be lost unseen.
fn compare(then: &Value, now: &Value, path: &str, losses: &mut Vec<String>) {
    let nested = |mut bytes: &[u8]| rmpv::decode::read_value(&mut bytes).ok().filter(|_| bytes.is_empty());
    match (then, now) {
        _ if then == now => {}
        // A later game has more of these, and may tell its clients other things.
        (Value::Array(then), Value::Array(now))
            if path.ends_with(".cvars") || path.ends_with(".configstrings") =>
        {
            let is_lost =
                |pair: &&Value| !now.contains(pair) && !REWRITTEN.contains(&pair[0].to_string().as_str());
            losses.extend(then.iter().filter(is_lost).map(|pair| format!("{path}: {pair} is lost")));
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                compare(then, now, &format!("{path}[{index}]"), losses);
            }
        }
        (Value::Map(then), Value::Map(now)) => {
            for (key, then) in then {
                let path = format!("{path}.{}", key.to_string().trim_matches('"'));
                match now.iter().find(|(other, _)| other == key) {
                    Some((_, now)) => compare(then, now, &path, losses),
                    None => losses.push(format!("{path} is lost")),
                }
            }
        }
        (Value::Binary(then), Value::Binary(now))
            if let Some((then, now)) = nested(then).zip(nested(now)) =>
        {
            compare(&then, &now, path, losses);
        }
        _ => losses.push(format!("{path} was {then}, and is {now}")),
    }
}

/// The cvars that tell of the running code and not of the match.
const REWRITTEN: [&str; 1] = ["\"gamedate\""];

pub fn check(release: &Path) {
    let mut arena = Arena::start(home_of(release), &format!("{} +map pit", pit::SETTINGS));
    let [ana] = arena.join(["ana"]);
    for game_type in GAME_TYPES {
        load_whole(&mut arena, ana, &format!("type-{game_type}"));

        let rules = ["g_gametype", "fraglimit"].map(|name| arena.cvar(name).parse());
        assert_eq!(rules, [Ok(game_type), Ok(30 + game_type)]);
        assert!(arena[ana].configstrings.iter().any(|(_, text)| text.contains("n\\Pip")), "{game_type}");
        let time = arena[ana].snapshot.server_time;
        arena.run_for(2000);
        let console = arena.console();
        assert!(arena[ana].snapshot.server_time == time + 2000 && !console.contains("ERROR"), "{console}");
    }
}

#[test]
fn a_match_of_each_game_type_that_each_release_saved_goes_on() {
    releases().iter().for_each(|release| check(release));
}
