//! The stock game's bots.

mod teamwork;

use glam::Vec3;

use super::hooks::reload;
use super::{Reading, Stage};
use crate::arena::Arena;
use crate::home::{self, Home};
use crate::numbers::{LAVA, SOLID, WATER};

/// The frags and the accidents in a log.
fn deaths(log: &str) -> (usize, usize) {
    let kills = log.lines().filter_map(|line| line.split_once(" Kill: ")).map(|(_, kill)| {
        let mut clients = kill.split(' ');
        let killer = clients.next();
        killer != Some("1022") && killer != clients.next()
    });
    kills.fold((0, 0), |(frags, accidents), frag| (frags + usize::from(frag), accidents + usize::from(!frag)))
}

/// A stage on which bots appear in the middle, and nowhere else.
fn pen() -> Stage {
    Stage::for_people().entity("info_player_deathmatch", "origin=0 0 24, nohumans=1")
}

/// The same, with a wall across it at x 400. The only way through is a door with these keys, before a railgun.
fn vault(door: &str) -> Stage {
    pen()
        .block([400, -2048, 0], [432, -64, 400], SOLID)
        .block([400, 64, 0], [432, 2048, 400], SOLID)
        .block([400, -64, 128], [432, 64, 400], SOLID)
        .volume("func_door", [408, -64, 0], [424, 64, 128], &format!("angle=-1, {door}"))
        .entity("weapon_railgun", "origin=800 0 20")
}

fn logs_within(arena: &mut Arena, seconds: i32, text: &str) -> bool {
    (0..seconds).any(|_| {
        arena.run_for(1000);
        arena.log().contains(text)
    })
}

fn place_of(arena: &Arena, client: u8) -> Vec3 {
    arena.host.server.player(client).expect("a player").origin
}

#[test]
fn bots_take_items_and_frag_each_other() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set fraglimit 0 +map oa_dm4");
    arena.operate("addbot sarge 4; addbot grism 4; addbot major 4; addbot tony 4");

    arena.run_for(90_000);

    let (frags, accidents) = deaths(&arena.log());
    assert!(frags >= 12 && accidents <= frags / 4, "{frags} frags, {accidents} accidents");
    assert!(arena.log().matches("Item:").count() >= 60);
}

#[test]
fn a_bot_roams_an_island_without_falling_off_or_wading_into_lava_with_routes_or_without() {
    for navigation in ["auto", "file"] {
        let mut arena = Stage::new()
            .block([-600, -600, 0], [600, 600, 4], LAVA)
            .volume("trigger_hurt", [-4000, -4000, -900], [4000, 4000, -500], "dmg=9999")
            .entity("item_armor_body", "origin=0 0 20")
            .entity("weapon_railgun", "origin=-1000 1000 20")
            .entity("weapon_railgun", "origin=1000 1000 20")
            .open_with(&format!("+set sv_navigation {navigation}"));
        arena.operate("addbot sarge");

        arena.run_for(90_000);

        assert_eq!(deaths(&arena.log()), (0, 0), "{navigation}: {}", arena.log());
        assert!(arena.log().contains("Item: 0 weapon_railgun"), "{navigation}");
    }
}

#[test]
fn a_bot_takes_a_weapon_before_a_nearer_trifle_and_is_back_when_the_armor_is() {
    let mut arena = pen()
        .entity("ammo_bfg", "origin=-500 0 20")
        .entity("weapon_rocketlauncher", "origin=900 0 20")
        .entity("item_armor_combat", "origin=900 900 20")
        .open();
    arena.operate("addbot sarge 5");

    arena.run_for(38_000);

    let log = arena.log();
    let taken: Vec<_> = log.lines().filter_map(|line| Some(line.split_once("Item: 0 ")?.1)).collect();
    assert_eq!(taken[..2], ["weapon_rocketlauncher", "item_armor_combat"], "{log}");
    assert_eq!(log.matches("item_armor_combat").count(), 2, "{log}");
}

#[test]
fn a_bot_opens_a_door_by_its_button_its_trigger_or_a_shot() {
    let named = || vault("targetname=gate, wait=8");
    for (switch, stage) in [
        ("sensor", vault("wait=2")),
        ("shot", vault("health=1")),
        ("button", named().volume("func_button", [384, 500, 20], [400, 532, 52], "angle=0, target=gate")),
        (
            "high button",
            named().volume("func_button", [384, 200, 300], [400, 232, 332], "angle=0, health=1, target=gate"),
        ),
        (
            "trigger and delay",
            named()
                .volume("trigger_multiple", [-100, -700, 0], [-36, -636, 64], "target=wire")
                .entity("target_delay", "targetname=wire, target=gate, wait=2"),
        ),
    ] {
        let mut arena = stage.open();

        arena.operate("addbot sarge 3");

        assert!(logs_within(&mut arena, 12, "Item: 0 weapon_railgun"), "{switch}: {}", place_of(&arena, 0));
    }
}

#[test]
fn a_bot_gives_up_on_a_door_that_nothing_opens() {
    let mut arena = vault("targetname=gate").entity("item_armor_shard", "origin=-1200 0 20").open();

    arena.operate("addbot sarge 3");

    assert!(logs_within(&mut arena, 12, "Item: 0 item_armor_shard"), "{}", place_of(&arena, 0));
}

#[test]
fn a_diving_bot_comes_up_for_air() {
    let mut pool = pen().block([-2048, -2048, 0], [2048, 2048, 400], WATER);
    for step in 1..20 {
        pool = pool.entity("item_armor_shard", &format!("origin={} 0 20", step * 100));
    }
    let mut arena = pool.open();
    arena.operate("addbot sarge 3");

    let drowning = |arena: &Arena| arena.host.server.player(0).is_some_and(|bot| bot.damage_event != 0);

    assert!(!arena.run_until(45_000, drowning), "{}", place_of(&arena, 0));
    assert!(arena.log().matches("Item:").count() >= 15, "{}", arena.log());
}

#[test]
fn a_flying_bot_finds_its_way_round_a_wall() {
    let mut arena = pen()
        .volume("trigger_multiple", [-64, -64, 0], [64, 64, 64], "target=wings, wait=-1")
        .entity("target_give", "targetname=wings, target=gift")
        .entity("item_flight", "origin=-500 0 20, targetname=gift")
        .block([400, -600, 0], [432, 600, 2000], SOLID)
        .entity("weapon_railgun", "origin=800 0 20")
        .open();

    arena.operate("addbot sarge 3");

    assert!(logs_within(&mut arena, 12, "Item: 0 weapon_railgun"), "{}", place_of(&arena, 0));
    assert!(arena.log().contains("Item: 0 item_flight"));
}

#[test]
fn a_bot_saves_its_medkit_until_it_is_badly_hurt() {
    let mut arena = pen()
        .entity("holdable_medkit", "origin=100 0 20")
        .volume("trigger_hurt", [-2048, -2048, 0], [2048, 2048, 200], "dmg=15, spawnflags=17, targetname=gas")
        .volume("trigger_multiple", [-64, -64, 0], [64, 64, 64], "target=gas, wait=-1")
        .open();
    arena.operate("addbot sarge 4");
    let health = |arena: &Arena| arena.host.server.player(0).expect("the bot").stats[0];

    assert!(arena.run_until(10_000, |arena| health(arena) < 50), "{}", arena.log());
    assert!(arena.run_until(3000, |arena| health(arena) > 100), "{}", arena.log());
    assert_eq!(deaths(&arena.log()), (0, 0));
}

#[test]
fn skill_5_beats_skill_1_in_nine_duels_of_ten() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set fraglimit 3 +map oa_dm1");
    let names =
        ["sarge", "major", "grism", "tony", "liz", "merman", "beret", "sergei", "gargoyle", "kyonshi"];

    let wins = names.into_iter().filter(|name| {
        arena.operate(&format!("kick allbots; map_restart 0; addbot {name} 5 free 0 Ace; addbot {name} 1"));
        let before = arena.log().len();
        let scores = (0..120).find_map(|_| {
            arena.run_for(2000);
            Some(arena.log()[before..].split_once("Exit: ")?.1.to_owned())
        });
        scores.is_some_and(|scores| scores.lines().nth(1).is_some_and(|winner| winner.ends_with(" Ace")))
    });

    assert!(wins.count() >= 9);
}

#[test]
fn a_bot_greets_answers_and_says_goodbye_unless_bots_may_not_chat() {
    let lines =
        "chat \"sarge\" { type \"game_enter\" { 0, \" is here, \", 1; } type \"game_exit\" { \"Bye\"; } }";
    let home = || {
        (Home::default().with("baseoa/botfiles/bots/sarge_t.c", lines))
            .with("baseoa/botfiles/rchat.c", "[\"weather\"] = 9 { \"Fine, \", 7; }")
    };
    for silent in [0, 1] {
        let mut arena = pen().open_in(home(), &format!("+set bot_fastchat 1 +set bot_nochat {silent}"));
        let [ana] = arena.join(["ana"]);
        arena.order(ana, "notarget");

        arena.operate("addbot sarge");
        arena.run_for(400);
        assert!(!arena.log().contains("say:"), "typing takes no time");
        arena.run_for(4000);
        arena.order(ana, "tell Sarge how is the weather");
        arena.run_for(4000);
        arena.operate("kick Sarge");
        arena.run_for(200);

        let said = ["say: Sarge: Sarge is here, ana", "tell: Sarge to ana: Fine, ana", "say: Sarge: Bye"];
        assert_eq!(said.map(|line| arena.log().contains(line)), [silent == 0; 3], "{}", arena.log());
        assert_eq!(arena[ana].was_told("Fine, ana"), silent == 0);
    }
}

#[test]
fn a_bot_goes_on_to_its_button_through_a_pause_a_reload_and_a_saved_game() {
    let button = ([384, 900, 20], [400, 932, 52]);
    let stage =
        vault("targetname=gate, wait=8").volume("func_button", button.0, button.1, "angle=0, target=gate");
    let mut arena = stage.open();
    arena.operate("addbot sarge 3");
    arena.run_for(2200);
    arena.operate("botstatus; savegame errand; bot_pause 1");
    assert!(arena.console().contains("opening a door"), "{}", arena.console());

    arena.run_for(1000);
    let paused = place_of(&arena, 0);
    reload(&mut arena);
    arena.run_for(1000);
    assert_eq!(place_of(&arena, 0), paused);

    arena.operate("bot_pause 0; loadgame errand");
    arena.run_for(100);
    arena.take_console();
    arena.operate("botstatus");
    assert!(arena.console().contains("opening a door"), "{}", arena.console());
    assert!(logs_within(&mut arena, 10, "Item: 0 weapon_railgun"), "{}", place_of(&arena, 0));
}

#[test]
fn a_single_player_match_has_the_bots_and_limits_of_its_arena() {
    let listing = "{\nmap stage\nbots \"grism nobody Liz\"\nfraglimit 7\ntype single\n}";
    let home = (Home::default().with("baseoa/scripts/stage.arena", listing))
        .with("baseoa/maps/stage.bsp", Stage::new().to_bytes());
    let mut arena = Arena::start(home, "+set g_logsync 1 +set g_spSkill 3 +set timelimit 5 +spmap stage");

    arena.run_for(6000);
    arena.operate("map_restart 0");
    arena.run_for(6000);

    assert_eq!([arena.cvar("g_gametype"), arena.cvar("fraglimit"), arena.cvar("timelimit")], ["2", "7", "0"]);
    assert!(arena.console().contains("the arena cannot add nobody"), "{}", arena.console());
    assert!(arena.log().contains(r"n\Liz\") && arena.log().contains(r"\hc\90\"), "{}", arena.log());
    assert_eq!((0..8).filter(|&client| arena.host.server.player(client).is_some()).count(), 2);
}

#[test]
fn a_bot_hunts_a_player_unless_she_is_notarget() {
    let mut arena = Stage::new().block([-2048, 900, 0], [2048, 916, 400], SOLID).open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 1500.0);
    arena.order(ana, "notarget");
    arena.operate("addbot sarge 5");
    assert!(!arena.run_until(15_000, |arena| arena[ana].health() < 100));

    arena.order(ana, "notarget");

    assert!(arena.run_until(30_000, |arena| arena[ana].health() <= 0));
}

#[test]
fn a_bot_comes_after_its_delay_and_stays_through_restarts_and_map_changes() {
    let mut arena = Stage::new().open();
    let [ana] = arena.join(["ana"]);
    arena.operate("addbot Sarge 2 free 2000 Rex");
    assert!(!arena.run_until(1900, |arena| arena[ana].was_told("Rex^7 entered")));
    assert!(arena.run_until(300, |arena| arena[ana].was_told("Rex^7 entered")));

    for change in ["map_restart 0", "map stage"] {
        arena.operate(change);
        arena.run_for(1000);
        let description = arena[ana].configstrings.get(545);
        assert!(description.starts_with(r"n\Rex\t\0\model\sarge") && description.contains(r"\skill\ 2.00"));
        assert!(arena[ana].of_kind(1).any(|bot| bot.number == 1 && bot.position.delta.length() > 0.0));
    }
}

#[test]
fn addbot_explains_what_it_cannot_do() {
    let mut arena = Stage::new().open_with("+set sv_maxclients 1");
    arena.operate("addbot nobody; addbot major Rex; addbot sarge; addbot grism");

    let console = arena.console();
    assert!(console.contains("cannot add major: the skill must be a number, not \"Rex\""), "{console}");
    assert!(console.contains("there is no bot named nobody") && console.contains("Angelyss, "), "{console}");
    assert!(console.contains("cannot add grism: every slot is taken"), "{console}");

    arena.operate("botlist; bot_enable 0; devmap stage; addbot tony");
    let console = arena.console();
    assert!(
        console.contains("bots/sarge_c.c") && console.contains("cannot add tony: bot_enable is 0"),
        "{console}"
    );
}

#[test]
fn bot_minplayers_fills_up_and_makes_way() {
    let mut arena = Stage::new().open_with("+set bot_minplayers 3");
    arena.run_for(5000);
    let [ana] = arena.join(["ana"]);
    arena.run_for(3000);

    let present = (544..552).filter(|&index| !arena[ana].configstrings.get(index).is_empty()).count();
    assert_eq!((present, arena.log().matches("ClientConnect").count()), (3, 4));
}

#[test]
fn bot_minplayers_drops_its_own_bots_before_one_that_was_asked_for() {
    let mut arena = Stage::new().open_with("+set bot_minplayers 2");
    arena.run_for(4000);

    arena.operate("map_restart 0; addbot major 3 free 0 Rex");
    arena.run_for(3000);
    assert!(arena.take_console().contains("was kicked, as bot_minplayers is 2"));

    arena.operate("botstatus");
    let status = arena.console();
    assert!(status.contains(" Rex ") && status.matches(" skill ").count() == 2, "{status}");
}

#[test]
fn a_weight_of_0_keeps_a_bot_from_an_item_beside_its_way() {
    let weights = "weight \"weapon_railgun\" { return 0; }";
    let home = Home::default().with("baseoa/botfiles/bots/sarge_i.c", weights);
    let stage =
        pen().entity("weapon_railgun", "origin=200 120 20").entity("weapon_shotgun", "origin=500 0 20");
    let mut arena = stage.open_in(home, "");

    arena.operate("addbot sarge 3");

    assert!(logs_within(&mut arena, 12, "Item: 0 weapon_shotgun"), "{}", place_of(&arena, 0));
    let log = arena.log();
    assert!(!log.split("weapon_shotgun").next().unwrap().contains("weapon_railgun"), "{log}");
}

#[test]
fn bots_play_on_every_installed_map() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set fraglimit 0 +map oa_dm1");
    arena.operate("addbot sarge; addbot grism; addbot major; addbot tony");
    for map in home::installed_maps() {
        let before = arena.log().len();
        arena.operate(&format!("map {map}"));
        let plays = (0..20).any(|_| {
            arena.run_for(1000);
            let log = arena.log().split_off(before);
            log.contains("Item:") || log.contains("by MOD_MACHINEGUN")
        });
        assert!(plays, "{map}\n{}", &arena.log()[before..]);
        assert_eq!(arena.cvar("mapname"), map);
    }
}
