//! `vmtrace`, `vmprofile` and `vminfo`.

use std::fs;

use super::{assert_has, output, start, tally, wait_until};
use crate::legacy;

#[test]
fn a_trace_shows_the_chosen_syscalls_with_arguments_and_results() {
    let mut arena = start(tally(), "");

    let said = output(&mut arena, "vmtrace game server contents -publish; count");
    let lines: Vec<_> = said.lines().filter(|line| line.starts_with("game: ")).collect();
    assert_eq!(lines[0], "game: server.set-configstring(index: 20, value: \"1\") = Ok(())");
    assert!(lines.len() == 2 && lines[1].starts_with("game: level.contents-at(point: "), "{said}");
    assert_has(lines[1], &["-510.0", "ignore: None) = "]);

    fs::write(arena.home.path("mod/meal.dat"), vec![7; 1 << 20]).unwrap();
    assert!((500..1000).contains(&output(&mut arena, "vmtrace all read; gorge 1").len()));
    assert_eq!(output(&mut arena, "vmtrace off; count"), "Tracing nothing\ncounted 2, crate true\n");
}

#[test]
fn a_trace_of_a_c_game_follows_its_pointers() {
    let mut arena = start(legacy::c_mod("c-game", "qagame"), "");
    arena.join(["ana"]);

    let said = output(&mut arena, "vmtrace game trace 16 userinfo; unlinked; evict; trap 20 99");

    assert_has(
        &said,
        &[
            "game: trace#24(out [0 0 0.4",
            "], [-560.0 768.0 40.0], 0, 0, [-460.0 768.0 40.0], 5, 33554432) = 0",
        ],
    );
    assert_has(&said, &["game: drop_client#16(0, \"was evicted\") = 0", "game: userinfo#20(0, out \"\\\\"]);
    assert_has(&said, &["game: userinfo#20(99) traps"]);
    assert!(!said.contains("link_entity"), "{said}");
}

#[test]
fn a_profile_counts_syscalls_and_samples_the_modules_own_functions() {
    let mut arena = start(tally(), "");
    arena.operate("vmprofile start game; count; count; count");
    wait_until(|| {
        let said = output(&mut arena, "toil 20000000; vmprofile");
        said.split("samples fell:").nth(1).is_some_and(|hottest| hottest.contains("toil"))
    });

    let said = output(&mut arena, "vmprofile stop run");

    let row = said.lines().find(|line| line.ends_with("  level.contents-at"));
    assert_eq!(row.and_then(|row| row.split_whitespace().next()), Some("3"), "{said}");
    let file = fs::read(arena.home.path("mod/profiles/run.speedscope.json")).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&file).unwrap();
    let (frames, profile) = (&json["shared"]["frames"], &json["profiles"][0]);
    let [samples, weights] = ["samples", "weights"].map(|key| profile[key].as_array().unwrap());
    let names = |stack: &serde_json::Value| -> String {
        let name =
            |index: &serde_json::Value| frames[index.as_u64().unwrap() as usize]["name"].as_str().unwrap();
        stack.as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" > ")
    };
    assert!(profile["type"] == "sampled" && samples.len() == weights.len());
    let is_toil =
        |stack: &String| stack.split_once("tally::toil").is_some_and(|(outer, _)| outer.contains("console"));
    assert!(samples.iter().map(names).any(|stack| is_toil(&stack)), "{json}");
    assert_has(&output(&mut arena, "vmprofile stop"), &["nothing is being profiled"]);
}

#[test]
fn a_game_cannot_use_the_operators_tools() {
    let mut arena = start(tally(), "");
    for command in [
        "vmtrace all",
        "vmprofile start",
        "vmrecord",
        "vmstoprecord",
        "vm_reload",
        "savegame a",
        "loadgame a",
    ] {
        assert_has(&output(&mut arena, &format!("order {command}")), &["ordered false"]);
    }
    assert_has(&output(&mut arena, "order set vm_watch 1; order set vm_record 1"), &["may not"]);
    assert_eq!([arena.cvar("vm_watch"), arena.cvar("vm_record")], ["0", "0"]);

    let said = output(&mut arena, "vminfo");
    let stack = said.lines().find(|line| line.trim_start().starts_with("stack")).unwrap_or_default();
    assert!(stack.ends_with("KiB of 512 KiB") && !stack.contains(" 0 KiB"), "{said}");
}
