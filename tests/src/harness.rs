//! The harness for mod authors. The examples' own tests use the rest of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use harena_harness::{Arena, Setup, vec3};

const INSTAGIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../sdk/examples/instagib");

fn floor() -> Setup {
    Setup::on_floor().of_mod(INSTAGIB)
}

fn failure<T>(test: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(test)).err().expect("the test fails").downcast().unwrap()
}

#[test]
fn players_meet_the_walls_triggers_and_cvars_of_a_setup() {
    let mut arena = floor()
        .set("g_password", "two words")
        .block(vec3(100.0, -64.0, 0.0), vec3(116.0, 64.0, 128.0))
        .volume("trigger_hurt", vec3(500.0, -64.0, 0.0), vec3(600.0, 64.0, 128.0), &[("dmg", "999")])
        .start();
    assert!(arena.try_join(&[("name", "bo")]).unwrap_err().contains("password"));
    let ana = arena.try_join(&[("name", "ana"), ("password", "two words")]).unwrap();

    arena.place(ana, vec3(0.0, 0.0, 24.0));
    arena[ana].aim_at(vec3(1000.0, 0.0, 50.0));
    arena[ana].input.forward = 127;
    arena.run_for(1000);
    assert_eq!(arena[ana].origin().x.round(), 85.0);

    arena.place(ana, vec3(400.0, 0.0, 24.0));
    assert!(arena.run_until(1000, |arena| arena[ana].health() <= 0));
    arena[ana].input.forward = 0;
    arena.respawn(ana);
    let reborn_at = arena[ana].origin().truncate();
    arena.reload();
    assert_eq!(arena[ana].origin().truncate(), reborn_at);
    assert!(arena[ana].configstring(0).contains("harena_floor"));

    assert!(arena[ana].is_connected);
    arena.leave(ana);
    assert!(failure(|| arena[ana].score()).contains("no longer connected"));
    assert!(arena.file("games.log").contains("ClientDisconnect: 0"));
    assert!(arena.operate("g_password").contains(&arena.cvar("g_password")));
}

#[test]
fn a_cvar_whose_value_looks_like_a_command_is_set_and_the_last_value_wins() {
    let arena =
        floor().set("first", 1).set("first", "+quit").set("second", "+attack").set("second", 2).start();

    assert_eq!(["first", "second"].map(|name| arena.cvar(name)), ["+quit", "2"]);
}

#[test]
fn the_same_test_sees_the_same_match() {
    let play = |mut arena: Arena| {
        let [ana] = arena.join(["ana"]);
        arena.operate("addbot sarge 3; addbot grunt 3");
        arena.run_for(10_000);
        (arena[ana].state, arena[ana].entities.clone(), arena[ana].messages.clone())
    };
    let [first, second] = [(); 2].map(|()| play(Setup::on_map("oa_dm1").of_mod(INSTAGIB).start()));
    assert!(first.2.iter().any(|message| message.contains("entered the game")));
    assert_eq!(first, second);
}

#[test]
fn what_goes_wrong_in_the_server_fails_the_test_with_the_cause() {
    assert!(failure(|| Setup::on_map("nowhere").of_mod(INSTAGIB).start()).contains("nowhere"));
    assert!(failure(|| floor().start().operate("killserver")).contains("the match has stopped"));
    assert!(failure(|| floor().of_mod(format!("{INSTAGIB}/none")).start()).contains("did not build"));
}
