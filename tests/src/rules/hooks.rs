//! What a mod adds to the stock game, cgame and ui, with the mod in `tests/mods/src/extended`.

use glam::Vec3;
use harena_client::Key;
use harena_vm::host::Phase;
use image::RgbImage;

use super::{Reading, Stage};
use crate::arena::{Arena, Seat};
use crate::desk::Desk;
use crate::home::Home;
use crate::numbers::{ATTACK, RAILGUN, SOLID, USE};
use crate::{mods, pictures};

const ACTOR: i32 = 255;
/// Keeps the match from ending with the dummy that a scenario is about.
const SPARE: &str = "origin=-1900 -1900 24";

/// A home in which these modules are the mod's.
fn extended(modules: &[(&str, &str)]) -> Home {
    modules.iter().fold(Home::default(), |home, (file, name)| {
        home.with(&format!("baseoa/vm/{file}.wasm"), mods::component(&format!("extended_{name}")))
    })
}

/// The mod's game type, with Ana in the middle of the floor.
fn yard(stage: Stage) -> (Arena, Seat) {
    let mut arena = stage.open_in(extended(&[("qagame", "game")]), "+set g_gametype 32");
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    (arena, ana)
}

fn shoot_at(arena: &mut Arena, seat: Seat, point: Vec3) {
    arena[seat].aim_at(point);
    arena.tap(seat, ATTACK);
    arena.run_for(1600);
}

pub(super) fn reload(arena: &mut Arena) {
    arena.operate("vm_reload");
    while arena.host.server.is_reloading(&arena.host.common) {
        arena.step();
    }
}

/// The lines that the mod printed since the console was last taken.
fn story(arena: &mut Arena) -> Vec<String> {
    let console = arena.take_console();
    let told = console.lines().filter(|line| line.starts_with("rule: ") || line.starts_with("dummy: "));
    told.map(str::to_owned).collect()
}

#[test]
fn a_creature_is_hurt_remembers_it_through_a_reload_and_its_death_ends_a_mods_game_type() {
    let (mut arena, ana) = yard(Stage::new().entity("monster_dummy", "origin=300 0 24, health=250"));
    arena.arm(ana, RAILGUN);
    let dummy = Vec3::new(300.0, 0.0, 24.0);

    shoot_at(&mut arena, ana, dummy);
    reload(&mut arena);
    shoot_at(&mut arena, ana, dummy);
    assert_eq!(arena[ana].state().persistant[1], 2, "each hit beeps");
    shoot_at(&mut arena, ana, dummy);

    let lost = "rule: 66 lost 100 to Some(0)";
    let wounds = ["dummy: wound 1 leaves 150", "dummy: wound 2 leaves 50", "dummy: died of MOD_RAILGUN"];
    let expected = ["rule: ana joined", wounds[0], lost, "rule: restored", wounds[1], lost, wounds[2], lost];
    assert_eq!(story(&mut arena), expected);
    assert_eq!(arena[ana].score(), 1);
    assert!(arena.log().contains("Exit: The yard is clear."));
}

#[test]
fn a_creature_caught_in_its_own_blast_hears_of_it_once_its_hook_has_returned() {
    let bomb = Stage::new().entity("monster_dummy", "origin=300 0 24, spawnflags=1");
    let (mut arena, ana) = yard(bomb.entity("monster_dummy", SPARE));
    arena.arm(ana, RAILGUN);
    arena.take_console();

    shoot_at(&mut arena, ana, Vec3::new(300.0, 0.0, 24.0));

    assert_eq!(story(&mut arena)[..2], ["dummy: died of MOD_RAILGUN", "dummy: wound 1 leaves -50"]);
    assert_eq!(arena[ana].of_kind(ACTOR).count(), 1);
}

#[test]
fn a_class_that_is_touched_sets_off_a_creature_that_fires_any_stock_weapon() {
    for (weapon, x, damage) in [(1, 40, 50), (2, 100, 7), (5, 300, 100), (6, 300, 8), (7, 300, 100)] {
        let stage = Stage::new()
            .entity("monster_dummy", &format!("origin={x} 500 24, weapon={weapon}, targetname=guard"))
            .volume("trigger_tripwire", [-10, 490, 0], [10, 510, 10], "target=guard");
        let (mut arena, ana) = yard(stage);

        arena.order(ana, "setviewpos 0 500 24");
        arena.run_for(2000);

        assert_eq!(story(&mut arena)[1..], [format!("rule: 0 lost {damage} to Some(66)")], "weapon {weapon}");
    }
}

#[test]
fn crushers_hurt_triggers_and_telefrags_kill_creatures_and_a_lift_carries_one() {
    let stage = Stage::new()
        .volume("func_bobbing", [436, -64, 100], [564, 64, 200], "height=90")
        .entity("monster_dummy", "origin=500 0 25")
        .volume("trigger_hurt", [-50, 450, 0], [50, 550, 50], "dmg=30")
        .entity("monster_dummy", "origin=0 500 25")
        .entity("monster_dummy", "origin=0 -500 25")
        .volume("func_door", [-600, -64, -20], [-400, 64, 1], "angle=-1, lip=-200, wait=60, targetname=lift")
        .entity("monster_dummy", "origin=-500 0 26")
        .entity("trigger_always", "target=lift");
    let (mut arena, ana) = yard(stage);

    arena.order(ana, "setviewpos 0 -500 24");
    arena.run_for(4000);

    let mut deaths = story(&mut arena);
    deaths.retain(|line| line.contains("died"));
    deaths.sort();
    assert_eq!(
        deaths,
        ["CRUSH", "TELEFRAG", "TRIGGER_HURT"].map(|means| format!("dummy: died of MOD_{means}"))
    );
    let heights: Vec<_> = arena[ana].of_kind(ACTOR).map(|dummy| dummy.position.base.z).collect();
    assert!(matches!(heights[..], [height] if height > 200.0), "{heights:?}");
}

#[test]
fn a_bot_fights_whom_the_rules_call_hostile_and_nobody_else() {
    let dummies = Stage::new().entity("monster_dummy", "origin=-1300 1300 24, health=20");
    let (mut arena, ana) = yard(dummies.entity("monster_dummy", "origin=1300 1300 24, health=20"));
    arena.stand(ana, 0.0, 1400.0);

    arena.operate("addbot sarge 5");

    assert!(
        arena.run_until(120_000, |arena| arena.log().contains("The yard is clear")),
        "{}",
        arena.console()
    );
    assert_eq!(arena[ana].health(), 100);
}

#[test]
fn a_rule_can_double_the_most_damage_that_a_map_can_ask_for() {
    let pit = Stage::new().volume("trigger_hurt", [-50, -50, 0], [50, 50, 99], "dmg=9999999999");
    let mut arena = pit.open_in(extended(&[("qagame", "game")]), "+set g_gametype 33");
    let [ana] = arena.join(["ana"]);

    arena.order(ana, "setviewpos 0 0 24");

    assert!(arena.log().contains("killed ana by MOD_TRIGGER_HURT"), "{}", arena.log());
}

#[test]
fn bots_seek_their_foes_in_the_rounds_of_a_mods_game_type() {
    let parted = Stage::new().block([-16, -2048, 0], [16, 2048, 2000], SOLID);
    let mut arena = parted.open_in(extended(&[("qagame", "game")]), "+set g_gametype 33");
    arena.join(["ana"]);
    arena.operate("addbot sarge 3");
    arena.run_for(12_000);

    // With no way there, it minds its own business between tries.
    let seeks = (0..80).any(|_| {
        arena.run_for(100);
        arena.operate("botstatus");
        arena.take_console().contains("following an order")
    });

    assert!(seeks, "{}", arena.log());
}

#[test]
fn a_bot_keeps_the_post_that_a_rule_gives_it_and_obeys_orders_by_chat_through_a_reload() {
    let (mut arena, ana) = yard(Stage::new());
    let near = |x: f32, y: f32| {
        move |arena: &Arena| {
            arena.host.server.player(1).is_some_and(|bot| bot.origin.distance(Vec3::new(x, y, 24.0)) < 200.0)
        }
    };
    arena.operate("addbot sarge 3 free 0 Sentry");
    assert!(arena.run_until(20_000, near(1000.0, -1000.0)));

    arena.order(ana, "say come");
    assert!(arena[ana].was_told("[Sentry^7"), "{:?}", arena[ana].commands);
    assert!(arena.run_until(10_000, near(0.0, 0.0)) && arena.run_until(10_000, near(1000.0, -1000.0)));

    arena.order(ana, "say march");
    reload(&mut arena);
    assert!([-600.0, 600.0, -600.0].into_iter().all(|x| arena.run_until(10_000, near(x, -600.0))));

    arena.order(ana, "tell Sentry heel");
    arena.stand(ana, -800.0, 800.0);
    assert!(arena.run_until(10_000, near(-800.0, 800.0)));
    assert!(!arena.run_until(3000, |arena| !near(-800.0, 800.0)(arena)));
}

#[test]
fn bots_that_answer_all_they_hear_come_to_an_end() {
    let (mut arena, ana) = yard(Stage::new());
    arena.operate("addbot sarge 3 free 0 Parrot1; addbot sarge 3 free 0 Parrot2");

    arena.order(ana, "say hello");
    arena.run_for(5000);

    assert!((6..40).contains(&arena.log().matches("say: Parrot").count()), "{}", arena.log());
}

#[test]
fn what_a_mod_closes_stays_closed_beside_bots_and_through_a_reload() {
    let (mut arena, ana) = yard(Stage::new().block([400, -600, 0], [432, 600, 400], SOLID));
    let is_the_way = |arena: &mut Arena, state: &str| {
        arena.run_for(500);
        arena.take_console();
        arena.order(ana, "way");
        arena.console().contains(&format!("the way is {state}"))
    };

    arena.order(ana, "fence up");
    arena.operate("addbot sarge 3");
    assert!(is_the_way(&mut arena, "closed"));
    reload(&mut arena);
    assert!(is_the_way(&mut arena, "closed"));

    arena.order(ana, "fence down");
    assert!(is_the_way(&mut arena, "open"));
}

#[test]
fn a_bot_fetches_a_mods_own_item_and_leaves_what_a_rule_calls_worthless() {
    let stage =
        Stage::new().entity("holdable_flare", "origin=0 900 20").entity("weapon_bfg", "origin=0 1500 20");
    let (mut arena, _) = yard(stage);

    arena.operate("addbot sarge 3");

    assert!(arena.run_until(10_000, |arena| arena.log().contains("Item: 1 holdable_flare")));
    assert!(!arena.log().contains("weapon_bfg"));
}

#[test]
fn a_mods_state_lasts_for_the_match_the_visit_or_the_life_that_holds_it() {
    let (mut arena, ana) = yard(Stage::new());
    let [bo] = arena.join(["bo"]);

    arena.order(bo, "count");
    arena.order(ana, "count");
    reload(&mut arena);
    arena.order(ana, "count");
    arena.order(ana, "kill");
    arena.respawn(ana);
    arena.order(ana, "count");

    for counts in ["[2, 1, 1]", "[3, 2, 2]", "[4, 3, 1]"] {
        assert!(arena[ana].was_told(counts), "{counts}: {:?}", arena[ana].commands);
    }
}

#[test]
fn a_rule_refuses_a_client_and_an_item_and_sees_who_comes_and_goes() {
    let (mut arena, ana) = yard(Stage::new().entity("item_armor_body", "origin=0 0 24"));
    assert_eq!((arena[ana].armor(), arena[ana].items().len()), (0, 1));

    let refusal = arena.connect("troll").expect_err("a refusal").to_string();
    arena.order(ana, "team spectator");
    arena.operate("kick ana");
    arena.run_for(100);

    assert!(refusal.contains("No trolls."), "{refusal}");
    assert_eq!(story(&mut arena), ["rule: ana joined", "rule: ana left"]);
}

#[test]
fn state_that_a_reload_would_lose_stops_the_mod_at_once_with_the_remedy() {
    let (mut arena, _) = yard(Stage::new());

    arena.operate("slip; slip now");

    let console = arena.console();
    assert!(console.contains("usage: slip NOW"), "{console}");
    assert!(console.contains("Mod::extend lacks rules.keep::<Undeclared>()"), "{console}");
}

#[test]
fn a_mods_holdable_is_given_and_used_up() {
    let (mut arena, ana) = yard(Stage::new());
    arena.operate("flares");
    arena.run_for(100);
    assert_eq!(arena[ana].state().stats[1], 61);

    arena.tap(ana, USE);
    arena.run_for(100);

    assert_eq!(arena[ana].event(128).map(|flare| flare.event_parm), Some(7));
    assert_eq!(arena[ana].state().stats[1], 0);
}

/// How many rows of a picture have anything in the columns around its middle.
fn height_of_figure(picture: &RgbImage) -> usize {
    let is_lit = |x, y| picture.get_pixel(x, y).0.iter().any(|&channel| channel > 12);
    (0..picture.height()).filter(|&y| (120..200).any(|x| is_lit(x, y))).count()
}

#[test]
fn a_mods_menu_page_leads_to_a_match_in_which_its_cgame_draws_and_hears_what_its_game_sends() {
    let stage = Stage::new()
        .entity("monster_dummy", "origin=200 0 24, angle=180")
        .entity("monster_dummy", "origin=200 800 24, angle=180, size=200");
    let home = extended(&[("qagame", "game"), ("cgame", "cgame"), ("ui", "ui")]);
    let mut desk = Desk::start(
        home.with("baseoa/maps/stage.bsp", stage.to_bytes()),
        "+set con_notifytime 0 +set ui_welcomed 1",
    );
    let main_menu = desk.picture();
    [Key::DOWN, Key::ENTER].into_iter().for_each(|key| desk.tap(key));
    assert!(pictures::difference(&main_menu, &desk.picture()) > 0.1);
    desk.tap(Key::ENTER);
    assert_eq!(desk.cvar("g_gametype"), "32");

    desk.operate("devmap stage");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);
    for command in ["flares", "+button2", "-button2", "report"] {
        desk.operate(command);
        desk.run_for(300);
    }
    assert!(desk.console().contains("Clear the yard: 7"), "{}", desk.console());
    assert_eq!(desk.picture().get_pixel(5, 235).0, [255, 0, 255]);

    let [usual, giant] = [0, 800].map(|y| {
        desk.operate(&format!("cg_draw2D 0; cg_drawGun 0; setviewpos -112 {y} 24 0"));
        desk.run_for(1500);
        height_of_figure(&desk.picture())
    });
    assert!(usual > 30 && (giant as f32 / usual as f32 - 2.0).abs() < 0.3, "{usual} {giant}");
}

#[test]
fn the_end_of_a_match_puts_a_banner_across_the_screen() {
    let home = Home::default().with("baseoa/maps/stage.bsp", Stage::new().to_bytes());
    let mut desk = Desk::start(home, "+set con_notifytime 0 +devmap stage");
    desk.wait_for(Phase::Playing);
    let has_banner = |desk: &mut Desk| {
        desk.run_for(1500);
        desk.picture().rows().any(|mut row| row.all(|pixel| pixel[0] > 200 && pixel[2] < 100))
    };

    desk.operate("+scores");
    assert!(!has_banner(&mut desk));
    desk.operate("-scores; endgamenow");
    assert!(has_banner(&mut desk));
}
