//! Bots in teams: objectives, roles, orders and answers.

use super::super::hooks::reload;
use super::super::{Reading, Stage};
use super::{logs_within, pen, place_of};
use crate::arena::{Arena, Seat};
use crate::home::Home;
use crate::numbers::{RAILGUN, SOLID};

const FOG: u32 = 64;
const RED_SCORE: usize = 6;

/// A stage with every objective: red's in the west, and blue's in the east.
fn field() -> Stage {
    let mut stage = Stage::new();
    for (team, point, x) in [("red", "A", -900), ("blue", "B", 900)] {
        for y in [-200, 200, 300] {
            stage = stage
                .entity(&format!("team_CTF_{team}player"), &format!("origin={x} {y} 24"))
                .entity(&format!("team_CTF_{team}spawn"), &format!("origin={x} {y} 24"));
        }
        stage = stage
            .entity(&format!("team_CTF_{team}flag"), &format!("origin={x} 0 24"))
            .entity(&format!("team_{team}obelisk"), &format!("origin={x} 0 24"))
            .entity("domination_point", &format!("origin={x} -600 24, message=Hill {point}"));
    }
    stage.entity("team_CTF_neutralflag", "origin=0 0 24").entity("team_neutralobelisk", "origin=0 0 24")
}

/// Seats a person whom bots leave alone.
fn enlist(arena: &mut Arena, name: &str, team: &str) -> Seat {
    let [seat] = arena.join([name]);
    arena.order(seat, &format!("team {team}"));
    arena.order(seat, "notarget");
    seat
}

/// A match of `game_type` on `stage` in which Ana leads the bots Rex and Max, whose chat files are empty.
fn squad(stage: Stage, game_type: i32) -> (Arena, Seat) {
    let home = Home::default().with("baseoa/botfiles/bots/sarge_t.c", "chat \"sarge\" { }");
    let mut arena = stage.open_in(home, &format!("+set g_gametype {game_type} +set g_runes 1"));
    let ana = enlist(&mut arena, "Ana", "red");
    arena.operate("addbot sarge 4 red 0 Rex; addbot sarge 4 red 0 Max");
    (arena, ana)
}

/// Gives a command, and expects `answer` among what is said next.
#[track_caller]
fn ask(arena: &mut Arena, seat: Seat, command: &str, answer: &str) {
    let before = arena.log().len();
    arena.command(seat, command);
    arena.run_for(1500);
    let said = arena.log().split_off(before);
    assert!(said.contains(answer), "{command}:\n{said}");
}

fn status(arena: &mut Arena) -> String {
    arena.take_console();
    arena.operate("botstatus");
    arena.take_console()
}

fn comes_to(arena: &mut Arena, bot: u8, x: f32, y: f32) -> bool {
    arena.run_until(15_000, |arena| place_of(arena, bot).truncate().distance([x, y].into()) < 200.0)
}

#[test]
fn a_bot_scores_each_kind_of_objective() {
    for (game_type, seconds) in [(4, 20), (5, 20), (6, 60), (7, 30), (9, 30), (11, 30), (12, 20)] {
        let stage =
            field().entity("weapon_plasmagun", "origin=-700 100 20").entity("ammo_cells", "origin=500 0 20");
        let mut arena = stage.open_with(&format!("+set g_gametype {game_type} +set g_obeliskHealth 400"));
        let bo = enlist(&mut arena, "Bo", "blue");
        arena.operate("addbot sarge 4 red");
        if game_type == 7 {
            arena.run_for(500);
            arena.order(bo, "kill");
        }

        let scores =
            |arena: &Arena| arena[bo].configstrings.get(RED_SCORE as _).parse().is_ok_and(|it: i32| it > 0);

        assert!(
            arena.run_until(seconds * 1000, scores),
            "{game_type}: {}{}",
            status(&mut arena),
            arena.log()
        );
    }
}

#[test]
fn a_team_shares_out_roles_and_changes_them_as_flags_are_taken() {
    let mut arena = field().open_with("+set g_gametype 4 +set bot_pause 1");
    let [ana, bo] = [("Ana", "red"), ("Bo", "blue")].map(|(name, team)| enlist(&mut arena, name, team));
    arena.operate("addbot sarge 4 red; addbot major 4 red; addbot grism 4 red");
    let roles = |arena: &mut Arena| {
        arena.run_for(1000);
        let status = status(arena);
        ["[Attack]", "[Defend]", "[Escort]", "[Retrieve]"].map(|role| status.matches(role).count())
    };
    assert_eq!(roles(&mut arena), [2, 1, 0, 0]);

    arena.stand(ana, 900.0, 0.0);
    assert_eq!(roles(&mut arena), [0, 1, 2, 0]);

    arena.stand(bo, -900.0, 0.0);
    assert_eq!(roles(&mut arena), [0, 0, 1, 2]);

    arena.stand(bo, 0.0, -500.0);
    arena.arm(ana, RAILGUN);
    arena.shoot(ana, bo);
    arena.operate("bot_pause 0");
    assert!(logs_within(&mut arena, 8, "returned the RED flag"), "{}", arena.log());
}

#[test]
fn bots_go_where_they_are_told_and_say_so() {
    let stage = field().entity("weapon_railgun", "origin=0 -1200 20").entity("item_quad", "origin=0 1200 20");
    let (mut arena, ana) = squad(stage.entity("holdable_medkit", "origin=-1500 -1200 20"), 4);
    ask(&mut arena, ana, "say_team Max defend the base", "Max to Ana: I will defend the base.");
    arena.stand(ana, -1500.0, 1000.0);

    ask(&mut arena, ana, "say_team Rex, camp here!", "Rex to Ana: I will camp there.");
    reload(&mut arena);
    assert!(comes_to(&mut arena, 1, -1500.0, 1000.0) && logs_within(&mut arena, 2, "I am in position."));
    arena.stand(ana, -1500.0, -300.0);
    arena.run_for(2000);
    assert!(place_of(&arena, 1).y > 700.0);

    ask(&mut arena, ana, "tell Rex follow me for 8 seconds", "I will follow Ana.");
    assert!(
        comes_to(&mut arena, 1, -1500.0, -300.0) && logs_within(&mut arena, 8, "I am off on my own, Ana.")
    );

    ask(&mut arena, ana, "say_team rex get the medkit", "I will get the Medkit.");
    assert!(logs_within(&mut arena, 12, "I have the Medkit."), "{}", arena.log());

    ask(
        &mut arena,
        ana,
        "say_team Rex patrol from the rail to the quad",
        "I will patrol Railgun to Quad Damage.",
    );
    assert!(comes_to(&mut arena, 1, 0.0, -1200.0));
    ask(&mut arena, ana, "say_team where is Rex?", "I am near the ");
    assert!(comes_to(&mut arena, 1, 0.0, 1200.0) && comes_to(&mut arena, 1, 0.0, -1200.0));

    ask(&mut arena, ana, "say_team Rex rush to the base", "I am heading for the base.");
    assert!(arena.run_until(8000, |arena| place_of(arena, 1).x < -650.0));
    assert!(place_of(&arena, 2).x < -200.0, "Max has left the base");
}

#[test]
fn bots_answer_each_wording_and_only_their_own_team() {
    let (mut arena, ana) = squad(field(), 4);
    let bo = enlist(&mut arena, "Bo", "blue");
    arena.operate("bot_pause 1; bot_nochat 1");
    for (command, answer) in [
        ("say_team Rex get the enemy flag", "Rex to Ana: I will get the flag."),
        ("say_team Rex and Max, return our flag", "Max to Ana: I will get the flag back."),
        ("say_team everyone report", "Rex to Ana: I am getting the flag back."),
        ("say_team Max help me", "On my way, Ana."),
        ("say_team Max what are you doing?", "I am helping Ana."),
        ("say_team Max kill Bo", "I will get Bo."),
        ("say_team Max kill Zed", "Who is zed?"),
        ("say_team Max go to the moon", "I cannot find moon."),
        ("say_team Max defend the enemy base", "I will defend the Blue Flag."),
        ("say_team checkpoint dock is at 1e39 0 nan", "That is no checkpoint."),
        ("say_team checkpoint dock is at (100 200 24)", "Checkpoint dock is at [100, 200, 24]."),
        ("say_team Rex join squad alpha", "I am in squad alpha."),
        ("say_team alpha guard checkpoint dock", "Rex to Ana: I will defend the dock."),
        ("say_team Rex dismissed", "I am on my own, then."),
        ("say_team who is the leader?", "Ana leads."),
        ("vtell 2 followme", "vtell: Max to Ana: yes"),
        ("vsay_team getflag", "Max to Ana: I will get the flag."),
        ("say_team Max kill Bo", "I will get Bo."),
    ] {
        ask(&mut arena, ana, command, answer);
    }
    ask(&mut arena, bo, "kill", "Max to Ana: Bo is dead.");

    let before = arena.log().len();
    arena.order(bo, "tell Rex follow me");
    arena.order(bo, "vtell 1 followme");
    arena.order(ana, "say Rex follow me");
    arena.order(ana, "say_team I saw Rex kill Bo");
    arena.operate("bot_nochat 2");
    arena.order(ana, "say_team Rex report");
    arena.run_for(1500);
    assert!(!arena.log()[before..].contains("tell: Rex"), "{}", &arena.log()[before..]);
}

#[test]
fn a_wording_that_only_the_data_knows_is_obeyed() {
    let templates = "4 { \"\\x19(\", 0, \"\\x19)\\x19: \", 2, \" shadow \", 4 = (4, 2); }";
    let mut arena =
        field().open_in(Home::default().with("baseoa/botfiles/match.c", templates), "+set g_gametype 3");
    let ana = enlist(&mut arena, "Ana", "red");
    arena.operate("addbot sarge 4 red");
    arena.stand(ana, 0.0, -1200.0);

    ask(&mut arena, ana, "say_team Sarge shadow me", "tell: Sarge to Ana: ");

    assert!(comes_to(&mut arena, 1, 0.0, -1200.0));
}

#[test]
fn a_bot_leads_when_no_person_will() {
    let (mut arena, ana) = squad(field(), 4);
    arena.operate("bot_pause 1");

    ask(&mut arena, ana, "say_team I stop being the leader", "sayteam: Rex: I am the leader.");
    assert!(logs_within(&mut arena, 2, "Rex to Ana: Ana, get the flag."), "{}", arena.log());
    ask(&mut arena, ana, "say_team I want to defend", "Noted, Ana.");
    ask(&mut arena, ana, "say_team what should I do?", "Ana, defend the base.");

    arena.order(ana, "vsay_team startleader");
    ask(&mut arena, ana, "say_team who leads", "Ana leads.");
}

#[test]
fn a_bot_does_not_shoot_through_its_mate() {
    let stage = Stage::for_people()
        .entity("info_player_deathmatch", "origin=0 0 24, nohumans=1")
        .block([-100, 20, 0], [900, 60, 200], SOLID)
        .block([-100, -60, 0], [900, -20, 200], SOLID)
        .block([-100, -60, 0], [-20, 60, 200], SOLID);
    let mut arena = stage.open_with("+set g_gametype 3 +set g_friendlyFire 1");
    let [ana, bo] = [("Ana", "red"), ("Bo", "blue")].map(|(name, team)| enlist(&mut arena, name, team));
    arena.stand(ana, 300.0, 0.0);
    arena.stand(bo, 600.0, 0.0);
    arena.order(bo, "notarget");
    arena.operate("addbot sarge 5 red");

    assert!(!arena.run_until(4000, |arena| arena[ana].state().damage_event != 0));

    arena.stand(ana, 0.0, 1000.0);
    assert!(arena.run_until(4000, |arena| arena[bo].health() < 90));
}

#[test]
fn fog_hides_a_player_until_she_is_near() {
    for (contents, is_seen) in [(0, true), (FOG, false)] {
        let mut arena = pen().block([100, -2048, 0], [2048, 2048, 400], contents).open_with("+set g_speed 0");
        let [ana] = arena.join(["ana"]);
        arena.stand(ana, 1700.0, 0.0);
        arena.operate("addbot sarge 5");
        assert_eq!(arena.run_until(6000, |arena| arena[ana].health() < 95), is_seen);

        arena.stand(ana, 500.0, 0.0);
        assert!(arena.run_until(10_000, |arena| arena[ana].health() < 95));
    }
}

#[test]
fn bots_do_not_repeat_a_line() {
    let lines = "chat \"sarge\" { type \"game_enter\" { \"One, \", 0; \"Two, \", 0; } }";
    let home = Home::default().with("baseoa/botfiles/bots/sarge_t.c", lines);
    let mut arena = field().open_in(home, "+set bot_fastchat 1 +set bot_pause 1");
    arena.join(["ana"]);

    for number in 0..6 {
        arena.operate(&format!("addbot sarge 3 free 0 Bot{number}"));
        arena.run_for(1500);
    }

    assert_eq!([": One, Bot", ": Two, Bot"].map(|line| arena.log().matches(line).count()), [1, 1]);
}

#[test]
fn bot_minplayers_counts_for_each_team_and_fills_a_duel() {
    let sides = |arena: &Arena, seat: Seat| {
        let players: Vec<_> = (544..552).map(|index| arena[seat].configstrings.get(index)).collect();
        [0, 1, 2, 3].map(|team| players.iter().filter(|it| it.contains(&format!(r"\t\{team}\"))).count())
    };
    let mut arena = field().open_with("+set g_gametype 4 +set bot_minplayers 2 +set bot_pause 1");
    let [ana] = arena.join(["ana"]);
    arena.run_for(6000);
    assert_eq!(sides(&arena, ana), [0, 2, 2, 1]);
    arena.order(ana, "team red");
    arena.run_for(3000);
    assert_eq!(sides(&arena, ana), [0, 2, 2, 0]);

    arena.operate("kick allbots; g_gametype 1; map stage");
    arena.run_for(6000);
    assert_eq!(sides(&arena, ana), [2, 0, 0, 0]);
}

#[test]
fn a_guard_takes_a_rune_and_mines_its_base() {
    let stage =
        field().entity("weapon_prox_launcher", "origin=-800 200 20").entity("item_guard", "origin=-700 0 20");
    let (mut arena, ana) = squad(stage, 4);
    arena.operate("kick Max");
    arena.order(ana, "say_team Rex defend the base");

    assert!(arena.run_until(25_000, |arena| arena[ana].of_kind(3).count() >= 2), "{}", status(&mut arena));
    assert!(arena.log().contains("Item: 1 item_guard"), "{}", arena.log());
}

#[test]
fn a_bot_spends_its_kamikaze_on_the_enemys_obelisk_and_its_sphere_too() {
    for (holdable, used) in [("kamikaze", 0), ("invulnerability", 1)] {
        let stage = field().entity(&format!("holdable_{holdable}"), "origin=-700 100 20");
        let mut arena = stage.entity("weapon_shotgun", "origin=-600 100 20").open_with("+set g_gametype 6");
        arena.operate("addbot sarge 4 red");
        let has_used = |arena: &Arena| {
            let bot = arena.host.server.player(0).expect("the bot");
            [bot.stats[0] <= 0, bot.powerups[14] != 0][used]
        };

        assert!(arena.run_until(20_000, has_used), "{holdable}: {}{}", status(&mut arena), arena.log());
        assert!(place_of(&arena, 0).x > 400.0);
    }
}

#[test]
fn bots_fight_in_instagib_and_with_all_rockets() {
    for (variant, means) in [("g_instantgib", "by MOD_RAILGUN"), ("g_rockets", "by MOD_ROCKET")] {
        let mut arena = field().open_with(&format!("+set g_gametype 3 +set {variant} 1"));

        arena.operate("addbot sarge 4 red; addbot major 4 blue");

        assert!(logs_within(&mut arena, 40, means), "{}", arena.log());
    }
}

#[test]
fn a_bot_travels_by_hook_only_with_bot_grapple() {
    const PULLED: i32 = 2048;
    let kit = "+set g_gametype 4 +set g_elimination 1 +set elimination_grapple 1";
    let is_pulled =
        |arena: &Arena| arena.host.server.player(0).is_some_and(|bot| bot.move_flags & PULLED != 0);
    for allowed in [0, 1] {
        // On most maps, no way by hook is quicker than one on foot.
        let arguments = format!("+set g_logsync 1 {kit} +set bot_grapple {allowed} +map oa_spirit3");
        let mut arena = Arena::start(Home::default(), &arguments);
        arena.operate("addbot sarge 5 red");

        assert_eq!(arena.run_until(60_000, is_pulled), allowed == 1, "{}", arena.log());
        let before = arena.log().len();
        arena.run_for(60_000);
        assert!(arena.log()[before..].contains("captured"), "{}", arena.log());
    }
}
