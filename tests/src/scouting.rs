//! Navigation, the bots' files and the precompiler, as a component game asks for them.

use std::fs;

use glam::{IVec3, Vec3};
use harena_formats::bsp::{Bounds, Draft, Form, Piece};

use crate::arena::Arena;
use crate::home::Home;
use crate::mods;
use crate::reloading::replays::{assert_same_state, recordings};
use crate::reloading::{GAME, assert_has, output, reload};

/// The two sides of the yard's wall.
const ACROSS: &str = "-200,0,25 400,0,25";
/// The corners of its doorways.
const NEAR_DOOR: &str = "90,-64,0 140,64,100";
const FAR_DOOR: &str = "90,400,0 140,528,100";

/// A floor over the void, and a wall across it with two doorways. Neither side sees the other.
fn yard() -> Vec<u8> {
    let bounds = |min: [i32; 3], max: [i32; 3]| Bounds {
        min: IVec3::from(min).as_vec3(),
        max: IVec3::from(max).as_vec3(),
    };
    let block =
        |min, max| Piece { form: Form::Brush(bounds(min, max), Vec::new()), contents: 1, surface_flags: 0 };
    let walls = [(-1024, -64), (64, 400), (528, 1024)]
        .map(|(south, north)| block([100, south, 0], [132, north, 300]));
    let draft = Draft {
        bounds: Bounds { min: Vec3::splat(-1100.0), max: Vec3::splat(1100.0) },
        dividers: vec![116.0],
        models: vec![[block([-640, -640, -32], [640, 640, 0])].into_iter().chain(walls).collect()],
        entity_text: "{ classname worldspawn } { classname info_player_deathmatch origin \"-200 0 24\" }"
            .to_owned(),
    };
    draft.to_bytes()
}

fn start(home: Home, arguments: &str) -> Arena {
    let home = home.with(GAME, mods::component("scout")).with("mod/maps/yard.bsp", yard());
    let mut arena = Arena::start(home, &format!("+set fs_game mod +set sv_navigationWait 1 {arguments}"));
    arena.run_for(200);
    arena
}

fn in_the_yard() -> Arena {
    start(Home::default(), "+devmap yard")
}

#[track_caller]
fn ask(arena: &mut Arena, question: &str) -> String {
    let said = output(arena, question);
    let answer = said.lines().find_map(|line| line.strip_prefix("answer "));
    answer.unwrap_or_else(|| panic!("{question}: {said}")).to_owned()
}

#[track_caller]
fn number(arena: &mut Arena, question: &str) -> u32 {
    let answer = ask(arena, question);
    answer.split(' ').next().unwrap().parse().unwrap_or_else(|_| panic!("{question}: {answer}"))
}

/// How the hound's walk ends, and after how many milliseconds.
#[track_caller]
fn walk(arena: &mut Arena) -> (String, i32) {
    let ending = (50..20_000).step_by(50).find_map(|time| {
        arena.run_for(50);
        Some((arena.take_console().split_once("the hound ")?.1.trim_end().to_owned(), time))
    });
    ending.expect("the hound never stops")
}

#[test]
fn routes_go_round_what_is_closed_and_a_failed_reload_closes_nothing() {
    let (mut arena, time) = (in_the_yard(), format!("time {ACROSS}"));
    let straight = number(&mut arena, &time);
    assert!((1000..2500).contains(&straight), "{straight}");
    assert!(ask(&mut arena, &format!("route {ACROSS}")).ends_with(" [Walk]"));

    ask(&mut arena, &format!("close {NEAR_DOOR}"));
    let round = number(&mut arena, &time);
    assert!(
        round > straight + 1000 && round.abs_diff(number(&mut arena, &format!("route {ACROSS}"))) < 300,
        "{round}"
    );
    arena.operate("set scout_refuses 1");
    assert_has(&reload(&mut arena, mods::component("scout")), &["it has closed everything"]);
    assert_eq!(number(&mut arena, &time), round);

    ask(&mut arena, &format!("close {NEAR_DOOR} {FAR_DOOR}"));
    assert_eq!(ask(&mut arena, &time), "none");
    ask(&mut arena, "close");
    assert_eq!(number(&mut arena, &time), straight);
}

#[test]
fn a_walker_that_is_no_client_arrives_alike_through_a_reload_and_in_a_replay() {
    let (mut arena, order) =
        (start(Home::default(), "+set vm_record 1 +devmap yard"), "hound -200,-400,25 400,-400,25");
    arena.operate(order);
    let undisturbed = walk(&mut arena);
    assert!(undisturbed.0 == "arrives" && (2500..5000).contains(&undisturbed.1), "{undisturbed:?}");
    assert_has(&ask(&mut arena, "forecast 0,0,424 0,0,0"), &["[0, 0, 24] Incidents(LANDING)"]);
    let said = output(&mut arena, "devmap yard");
    assert_has(
        &assert_same_state(&recordings(&arena, "match-")[0], &said),
        &["hound arrives", "Incidents(LANDING)"],
    );

    arena.run_for(200);
    arena.operate(order);
    arena.run_for(1000);
    reload(&mut arena, mods::component("scout"));
    assert_eq!(walk(&mut arena), (undisturbed.0, undisturbed.1 - 1000));
}

#[test]
fn a_step_says_what_is_in_its_way_and_keeps_from_the_edge() {
    let mut arena = in_the_yard();
    assert_eq!(ask(&mut arena, "dodge -200,0,24.2 -1,0,0"), "Moving None");
    assert_eq!(ask(&mut arena, "dodge -650,0,24.2 -1,0,0"), "Unsafe None");
    arena.operate("hound -300,0,25 400,0,25 116,232,0");
    assert_eq!(walk(&mut arena).0, "stops: HeldBack");

    arena.operate("show crate -243,0,40");
    assert!(ask(&mut arena, "dodge -200,0,24.2 -1,0,0").ends_with("Some(EntityId(100))"));
    arena.operate("show crate 116,0,40; hound 76,0,25 400,0,25");
    assert_eq!(walk(&mut arena).0, "meets 100");
}

#[test]
fn a_step_says_whether_it_has_arrived_or_why_it_cannot() {
    let mut arena = in_the_yard();
    ask(&mut arena, &format!("close {NEAR_DOOR} {FAR_DOOR}"));

    let answers = ["-400,0,25", "-195,0,25", "400,0,25", "9999,0,-9999"]
        .map(|goal| ask(&mut arena, &format!("step -200,0,24.2 {goal}")));

    assert_eq!(answers, ["Moving", "Arrived", "NoRoute", "NoGoal"]);
}

#[test]
fn places_are_found_on_a_real_map_and_none_without_navigation() {
    let mut arena = start(Home::default(), "+devmap oa_dm1");
    assert_eq!(ask(&mut arena, "readiness"), "Ready");
    assert_eq!(ask(&mut arena, "locate -560,768,40"), ask(&mut arena, "locate -560,768,20"));
    assert!(ask(&mut arena, "locate -560,768,40").starts_with("Some([-560.0, 768.0, "));
    assert_eq!(ask(&mut arena, "locate 9999,0,0"), "None");
    assert!((30..=50).contains(&number(&mut arena, "sample 1 -560,768,30")));

    arena.operate("sv_navigation file; devmap yard");
    arena.run_for(200);
    let answers = ["readiness", "sample 1", &format!("time {ACROSS}"), "dodge 0,0,25 1,0,0"]
        .map(|it| ask(&mut arena, it));
    assert_eq!(answers, ["Missing", "0", "none", "NotReady None"]);
    let said = output(&mut arena, &format!("close{}", " 0 1".repeat(65)));
    assert_has(&said, &["65 regions are more than 64"]);
}

#[test]
fn bots_files_are_answered_by_name_and_a_bred_one_is_read_afresh() {
    let weights = |usual| {
        format!(
            "weight \"light\" {{ return balance({usual}, 0, 50); }}\n\
             weight \"heavy\" {{ switch (1) {{ case 1: return 0; default: return 90; }} }}"
        )
    };
    let files = [
        ("a.c", weights(10).as_str()),
        ("b.c", weights(30).as_str()),
        ("bad.c", "weight \"light\"\n{ return fish; }"),
        ("ana_c.c", "skill 1 { 0 \"Ana\" 2 0.0 } skill 4 { 0 \"Ana\" 2 0.75 }"),
        ("ana_t.c", "chat \"ana\" { type \"hello\" { \"Hi, \", 0; } }"),
        ("syn.c", "1 { [(\"help\", 1), (\"assist\", 0)] }"),
        ("match.c", "1 { 0, \": help \", 1 = (3, 4); }"),
        ("rchat.c", "[\"hello\", &female] = 1 { \"Madam to you\"; }"),
    ]
    .map(|(name, text)| (format!("mod/botfiles/{name}"), text.to_owned()));
    let home = files.iter().fold(Home::default(), |home, (path, text)| home.with(path, text));
    let mut arena = start(home, "+devmap yard");

    for (question, answer) in [
        ("character ana_c.c 2", "Some(\"Ana\") Some(0.25) None"),
        ("weigh a.c 0", "[Some(10.0), Some(0.0), None] Some(0)"),
        ("weigh A.C 5", "[Some(10.0), Some(90.0), None] Some(1)"),
        ("weigh child.c 0", "botfiles/child.c: there is no such file"),
        ("breed a.c b.c child.c", "Ok(())"),
        ("weigh child.c 0", "[Some(20.0), Some(0.0), None] Some(0)"),
        ("compose ana_t.c ana hello", "Some(\"Hi, ana\")"),
        ("compose ana_t.c ana goodbye", "None"),
        ("reply \"bo: hello there\" ana", "Some(\"Madam to you\")"),
        ("understand \"bo:  assist me\"", "Some((3, 4, Some(\"bo\"), Some(\"me\")))"),
        ("understand hello", "None"),
    ] {
        assert_eq!(ask(&mut arena, question), answer, "{question}");
    }
    assert!(ask(&mut arena, "weigh bad.c 0").starts_with("botfiles/bad.c: line 2: expected"));
}

#[test]
fn tokens_and_errors_come_with_their_files_and_lines_and_secrets_stay_unread() {
    let home = Home::default()
        .with("mod/ui/main.menu", "// A menu\r\n#include \"parts.h\"\r\nsize -WIDE 0.5")
        .with("mod/ui/parts.h", "\"a\" \"b\" 'c'")
        .with("mod/ui/nosy.menu", "\n#include \"server.cfg\"")
        .with("mod/server.cfg", "set rconPassword sesame");
    let mut arena = start(home, "+devmap yard");

    assert_eq!(
        ask(&mut arena, "tokens ui main.menu \"WIDE 640\""),
        "ui/parts.h: line 1: Word::Text(\"ab\") | ui/parts.h: line 1: Word::Literal(\"c\") | \
         ui/main.menu: line 3: Word::Name(\"size\") | ui/main.menu: line 3: Word::Punctuation(\"-\") | \
         ui/main.menu: line 3: Word::Integer(640) | ui/main.menu: line 3: Word::Real(0.5)"
    );
    fs::write(arena.home.path("mod/ui/parts.h"), "\n\n#error too old").unwrap();
    assert_has(&ask(&mut arena, "tokens ui main.menu A"), &["ui/parts.h: line 3: ", "too old"]);
    let refusal = ask(&mut arena, "tokens \"\" ui/nosy.menu A");
    assert!(refusal.starts_with("ui/nosy.menu: line 2: ") && !refusal.contains("sesame"), "{refusal}");
}

#[test]
fn whoever_sees_a_portal_is_sent_what_its_camera_sees() {
    let mut arena = in_the_yard();
    let [ana] = arena.join(["ana"]);
    let mut seen_after = |order| {
        arena.operate(order);
        arena.run_for(200);
        Vec::from_iter(arena[ana].entities().iter().map(|entity| entity.number))
    };
    assert!(seen_after("show crate 400,0,40").is_empty());
    assert_eq!(seen_after("show portal -100,0,40 300,0,40"), [100, 101]);
}
