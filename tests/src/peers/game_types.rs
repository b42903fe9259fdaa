//! The stock cgame in all of OpenArena's game types, under OpenArena's own game.

use harena_vm::host::Phase;
use image::RgbImage;
use image::imageops::crop_imm;

use crate::desk::Desk;
use crate::legacy::openarena;
use crate::pictures;
use crate::stage::Stage;

const CAPTURE_THE_FLAG: i32 = 4;
const WITH_TEAMS: [i32; 9] = [3, 4, 5, 6, 7, 8, 9, 11, 12];
const WITH_BASES: [i32; 7] = [4, 5, 6, 7, 9, 11, 12];

/// An unlit, unseen floor with every kind of objective in a row, so that all that shows is an entity.
fn start() -> Desk {
    let objectives = [
        ("team_CTF_redflag", -150, "ctf oneflag dd"),
        ("team_CTF_neutralflag", 0, "oneflag"),
        ("team_CTF_blueflag", 150, "ctf oneflag dd"),
        ("team_redobelisk", -150, "obelisk harvester"),
        ("team_neutralobelisk", 0, "harvester"),
        ("team_blueobelisk", 150, "obelisk harvester"),
        ("domination_point", 100, "dom"),
    ];
    let stage = objectives.into_iter().fold(Stage::new(), |stage, (classname, y, game_types)| {
        stage.entity(classname, &format!("origin=500 {y} 24, gametype={game_types}, message=Yard"))
    });
    let home = super::home_with_game(openarena("qagame")).with("mod/maps/stage.bsp", stage.to_bytes());
    Desk::start(home, "+set fs_game mod +set con_notifytime 0 +set cg_drawGun 0 +set cg_centertime 0")
}

/// Starts a match, and stands in front of the objectives.
fn play(desk: &mut Desk, game_type: i32, team: &str) {
    desk.operate(&format!("set g_gametype {game_type}; devmap stage"));
    desk.wait_for(Phase::Playing);
    for command in [&format!("team {team}"), "setviewpos 0 0 24 0"] {
        desk.operate(command);
        desk.run_for(1200);
    }
}

/// How many pixels are clearly red, and how many clearly blue.
fn team_colors(picture: &RgbImage) -> [usize; 2] {
    let count = |own: usize, other: usize| {
        picture.pixels().filter(|it| it[own] > 50 && it[own] / 2 > it[other]).count()
    };
    [count(0, 2), count(2, 0)]
}

#[test]
fn every_game_type_shows_its_objectives_and_its_teams_scores() {
    let mut desk = start();
    let (mut with_bases, mut with_teams) = (Vec::new(), Vec::new());
    for game_type in 0..=12 {
        play(&mut desk, game_type, "red");
        let picture = desk.picture();
        let left_of_the_crosshair = crop_imm(&picture, 60, 80, 90, 70).to_image();
        let [red, _] = team_colors(&crop_imm(&picture, 272, 199, 21, 12).to_image());
        with_bases.extend(Some(game_type).filter(|_| pictures::colors(&left_of_the_crosshair) > 1));
        with_teams.extend(Some(game_type).filter(|_| red > 50));

        for commands in ["+scores; +attack", "-scores; -attack; kill"] {
            desk.operate(commands);
            desk.run_for(1000);
        }
        assert_eq!(desk.engine.client.phase(), Phase::Playing, "{game_type}: {}", desk.console());
    }

    assert_eq!((with_bases, with_teams), (WITH_BASES.into(), WITH_TEAMS.into()), "{}", desk.console());
    assert!(!desk.console().contains("not found") && !desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn a_player_wears_the_colour_of_the_team_and_is_seen_with_its_enemys_flag() {
    let mut desk = start();
    desk.operate("set cg_draw2D 0; set cg_drawFriend 0; set cg_thirdPerson 1");
    let from_behind = |desk: &mut Desk, place: &str| {
        desk.operate(&format!("setviewpos {place}"));
        desk.run_for(1500);
        team_colors(&desk.picture())
    };

    let [blue_player, red_player] = ["blue", "red"].map(|team| {
        play(&mut desk, CAPTURE_THE_FLAG, team);
        from_behind(&mut desk, "0 0 24 180")
    });
    from_behind(&mut desk, "450 150 24 0");
    let carrier = from_behind(&mut desk, "0 0 24 180");

    assert!(
        blue_player[1] > red_player[1] + 50 && red_player[0] > blue_player[0] + 50,
        "{blue_player:?} {red_player:?}"
    );
    assert!(carrier[1] > red_player[1] + 50, "{carrier:?} {red_player:?}\n{}", desk.console());
}
