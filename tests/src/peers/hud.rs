//! The stock HUD, and what the stock cgame makes of the server's commands and the player's.

use harena_shared::{Event, Items, Powerup, Random, configstring};
use harena_vm::host::Phase;
use image::RgbImage;

use crate::desk::Desk;
use crate::forgery::{Forgery, TICK};
use crate::home::Home;
use crate::legacy::openarena;
use crate::numbers::INTERMISSION;
use crate::stage::Stage;

/// How long each scene of a demo lasts. Its picture is taken halfway.
const SCENE: i32 = 500;

/// The thirds of the screen across and down, numbered in reading order.
const TOP_LEFT: u32 = 0;
const TOP: u32 = 1;
const TOP_RIGHT: u32 = 2;
const LEFT: u32 = 3;
const BOTTOM_LEFT: u32 = 6;
const BOTTOM_RIGHT: u32 = 8;

fn rules(game_type: i32) -> String {
    format!(r"\mapname\stage\g_gametype\{game_type}\elimination_roundtime\120")
}

/// Two teams of this many players between them, with names that fit nowhere.
fn forge(game_type: i32, players: usize) -> Forgery {
    let player = |slot: usize| {
        let info = format!(r"n\^{}{}\t\{}\model\sarge", slot % 9, "W".repeat(40), 1 + slot % 2);
        (usize::from(configstring::PLAYERS.start) + slot, info)
    };
    let configstrings: Vec<_> = (0..players).map(player).chain([(0, rules(game_type))]).collect();
    let mut forgery = Forgery::new(&configstrings);
    forgery.player.persistant[3] = 1;
    forgery
}

/// Starts the demo in a map that is black, so that all that shows is the HUD.
fn watch(forgery: Forgery, settings: &str) -> Desk {
    forgery.watch(Home::default().with("baseoa/maps/stage.bsp", Stage::new().to_bytes()), settings)
}

/// The thirds of the screen in which two pictures differ.
fn changes(before: &RgbImage, after: &RgbImage) -> Vec<u32> {
    let changed = after.enumerate_pixels().filter(|&(x, y, pixel)| before.get_pixel(x, y) != pixel);
    let thirds = changed.map(|(x, y, _)| y * 3 / after.height() * 3 + x * 3 / after.width());
    thirds.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn each_piece_of_news_shows_in_its_own_place_however_long_its_text() {
    type Scene = (fn(&mut Forgery), &'static [u32]);
    let scenes: [Scene; 8] = [
        (|_| {}, &[]),
        (|demo| demo.say("oh 40 100"), &[BOTTOM_RIGHT]),
        (|demo| demo.player.stats[1] = 27, &[BOTTOM_RIGHT]),
        (|demo| demo.say("tinfo 2 0 0 100 50 5 0 2 0 20 0 7 0"), &[TOP_RIGHT]),
        (|demo| demo.say("tchat \"Incoming\""), &[BOTTOM_LEFT]),
        (|demo| demo.player.persistant[9] = 3, &[TOP]),
        (|demo| demo.set(configstring::TEAM_VOTE_TIME as usize + 1, "1"), &[]),
        (
            |demo| {
                demo.set(configstring::TEAM_VOTE_STRING.into(), &"leader ".repeat(100));
                demo.set(configstring::TEAM_VOTE_TIME.into(), "1");
            },
            &[TOP_LEFT],
        ),
    ];
    let mut forgery = forge(6, 4);
    forgery.run_for(SCENE);
    for (act, _) in scenes {
        act(&mut forgery);
        forgery.run_for(SCENE);
    }
    let settings =
        "+set cg_drawStatus 0 +set cg_drawTimer 0 +set cg_teamChatHeight 4 +set cg_teamChatTime 9000";
    let mut desk = watch(forgery, settings);
    desk.run_for(SCENE / 2);

    let mut before = desk.picture();
    for (number, (_, expected)) in scenes.into_iter().enumerate() {
        desk.run_for(SCENE - crate::desk::FRAME);
        let after = desk.picture();
        assert_eq!(changes(&before, &after), expected, "scene {number}\n{}", desk.console());
        before = after;
    }
}

/// Plays each scene in turn, and returns the thirds of the screen that it lights.
fn lit_by<const N: usize>(mut forgery: Forgery, scenes: [fn(&mut Forgery); N]) -> [Vec<u32>; N] {
    for act in scenes {
        act(&mut forgery);
        forgery.run_for(SCENE);
    }
    forgery.run_for(SCENE);
    let mut desk = watch(forgery, "+set cg_drawStatus 0 +set cg_drawTimer 0");
    desk.run_for(SCENE / 2);
    scenes.map(|_| {
        let picture = desk.picture();
        desk.run_for(SCENE - crate::desk::FRAME);
        changes(&RgbImage::new(picture.width(), picture.height()), &picture)
    })
}

fn raise(demo: &mut Forgery, event: Event, parm: i32) {
    let player = &mut demo.player;
    (player.external_event, player.external_event_parm) = (event.after(player.external_event), parm);
}

#[test]
fn a_pickup_is_named_unless_the_weapon_bar_takes_over() {
    fn pick_up(demo: &mut Forgery, classname: &str) {
        raise(demo, Event::ITEM_PICKUP, Items::default().by_classname(classname).unwrap().0);
    }
    let scenes: [fn(&mut Forgery); 3] =
        [|_| {}, |demo| pick_up(demo, "weapon_railgun"), |demo| pick_up(demo, "item_health")];
    let lit = lit_by(forge(0, 1), scenes);
    assert_eq!(lit.map(|thirds| thirds.contains(&BOTTOM_LEFT)), [false, false, true]);
}

#[test]
fn a_death_in_the_warm_up_brings_no_scoreboard() {
    let scenes: [fn(&mut Forgery); 2] = [
        |demo| {
            demo.set(configstring::WARMUP.into(), "-1");
            demo.player.stats[0] = 0;
        },
        |demo| demo.set(configstring::WARMUP.into(), ""),
    ];
    let lit = lit_by(forge(3, 16), scenes);
    assert_eq!(lit.map(|thirds| thirds.contains(&LEFT)), [false, true]);
}

#[test]
fn the_objectives_stay_beside_the_scoreboard_until_the_match_ends() {
    let scenes: [fn(&mut Forgery); 2] =
        [|demo| demo.player.stats[0] = 0, |demo| demo.player.move_kind = INTERMISSION];
    let lit = lit_by(forge(6, 2), scenes);
    assert_eq!(lit.map(|thirds| thirds.contains(&BOTTOM_RIGHT)), [true, false]);
}

#[test]
fn a_powerups_icon_swells_when_it_acts() {
    let mut forgery = forge(0, 1);
    forgery.player.powerups[Powerup::REGENERATION.0 as usize] = 30_990;
    forgery.run_for(SCENE);
    raise(&mut forgery, Event::POWERUP_REGEN, 0);
    forgery.run_for(SCENE);
    let mut desk = watch(forgery, "+set cg_drawStatus 0 +set cg_drawTimer 0");
    desk.run_for(SCENE / 2);

    let before = desk.picture();
    desk.run_for(SCENE / 2);
    assert_eq!(changes(&before, &desk.picture()), [BOTTOM_RIGHT]);
    desk.run_for(SCENE / 2);
    assert!(changes(&before, &desk.picture()).is_empty());
}

#[test]
fn a_full_server_with_long_names_fits_on_the_scoreboard() {
    let mut forgery = forge(3, 64);
    forgery.say("vtchat 0 2 53 followme");
    forgery.run_for(2 * SCENE);
    let mut desk = watch(forgery, "+set cg_drawTimer 0");
    desk.operate("+scores");
    desk.run_for(SCENE);

    let picture = desk.picture();
    let lit = || picture.enumerate_pixels().filter(|(.., pixel)| pixel.0.iter().any(|&channel| channel > 20));
    assert!(lit().all(|(x, y, _)| (4..316).contains(&x) && (20..239).contains(&y)));
    assert!(lit().any(|(_, y, _)| y > 220), "the lists reach the bottom");
    assert!(desk.console().contains("Stay with me!"), "{}", desk.console());
}

#[test]
fn nothing_that_a_server_says_stops_the_cgame() {
    const COMMANDS: &str = "print cp chat tchat vchat vtchat vtell scores accs tinfo elimination attackingteam \
        dompointnames domStatus ddtaken oh respawn ch mappage customvotes remapShader loaddefered team map_restart";
    const NUMBERS: [i32; 14] = [0, 0, 1, 1, 2, 3, 11, 63, 64, -1, 1000, 32767, i32::MAX, i32::MIN];
    let long = "^1wide ".repeat(25);
    let texts = ["", "^", "%s%n", "é\u{1}ÿ", "followme", "a=b:1e99@=:@", &long];
    let (commands, mut random): (Vec<_>, _) = (COMMANDS.split_whitespace().collect(), Random::new(9));
    let number = |random: &mut Random| *random.pick(&NUMBERS).unwrap();
    let word = |random: &mut Random| match random.chance(0.85) {
        true => number(random).to_string(),
        false => (*random.pick(&texts).unwrap()).to_owned(),
    };

    let mut forgery = forge(0, 3);
    for tick in 0..520 {
        let keys =
            ["fraglimit", "capturelimit", "timelimit", "elimflags", "g_lms_mode", "elimination_roundtime"];
        let limits = keys.map(|key| format!(r"\{key}\{}", number(&mut random))).concat();
        forgery.set(0, &(limits + &rules(tick / 40)));
        for _ in 0..3 {
            let mut line = (*random.pick(&commands).unwrap()).to_owned();
            (0..random.below(40)).for_each(|_| line += &format!(" \"{}\"", word(&mut random)));
            forgery.say(&line[..line.floor_char_boundary(900)]);
        }
        forgery.set(3 + random.below(22), &word(&mut random));
        forgery.set(usize::from(configstring::LOCATIONS.start) + random.below(4), &word(&mut random));
        let info =
            ["n", "t", "skill", "hc", "w", "l", "tl"].map(|key| format!(r"\{key}\{}", word(&mut random)));
        forgery.set(usize::from(configstring::PLAYERS.start) + random.below(4), &info.concat());

        let player = &mut forgery.player;
        for table in [&mut player.stats, &mut player.persistant, &mut player.powerups, &mut player.ammo] {
            table[random.below(16)] = number(&mut random);
        }
        player.stats[0] = if random.chance(0.8) { 50 } else { number(&mut random) };
        player.move_kind = if random.chance(0.8) { 0 } else { random.below(8) as i32 };
        [
            player.move_flags,
            player.flags,
            player.weapon,
            player.generic,
            player.damage_event,
            player.damage_count,
        ] = [(); 6].map(|()| number(&mut random));
        forgery.run_for(TICK);
    }
    forgery.say("print \"That is all\n\"");
    forgery.run_for(2 * SCENE);

    let settings = "+set cg_teamChatHeight 8 +set cg_drawTimer 2 +set cg_drawSpeed 1 +set cg_drawSnapshot 1";
    let mut desk = watch(forgery, settings);
    for step in 0..52 {
        let held = ["+scores", "-scores; +acc", "-acc", "clients"][step % 4];
        desk.operate(&format!("{held}; cg_weaponBarStyle {}; cg_drawTeamOverlay {}", step % 9, step % 5));
        desk.run_for(10 * TICK - crate::desk::FRAME);
    }
    desk.run_for(SCENE);
    assert!(desk.console().contains("That is all"), "{}", desk.console());
}

#[test]
fn openarenas_game_answers_the_players_commands() {
    let stage = Stage::for_people().entity("info_player_deathmatch", "origin=300 0 24, nohumans=1");
    let home = super::home_with_game(openarena("qagame"));
    let home = home.with("mod/maps/stage.bsp", stage.to_bytes());
    let settings = "+set fs_game mod +set con_notifytime 0 +set g_speed 0 +set g_floodMinTime 0";
    let mut desk = Desk::start(home, &format!("{settings} +devmap stage"));
    desk.wait_for(Phase::Playing);
    for command in ["god; notarget; setviewpos -112 0 24 0", "addbot sarge 1", "tell_target \"well; met\""] {
        desk.operate(command);
        desk.run_for(1500);
    }
    assert!(desk.console().contains("well; met"), "{}", desk.console());
    assert_eq!(desk.cvar("teamoverlay"), "1");

    desk.operate("sizedown; sizedown; sizeup");
    assert_eq!(desk.cvar("cg_viewsize"), "90");
}
