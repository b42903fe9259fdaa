//! What is seen of another player, who stands still with his face to the viewer.

use glam::Vec3;
use harena_protocol::{EntityState, Trajectory};
use harena_shared::{Animation, EntityKind, Event, Powerup, configstring};
use image::RgbImage;

use super::{assert_nothing_is_missing, changed, loudness, room};
use crate::desk::{Desk, FRAME};
use crate::forgery::Forgery;
use crate::home::{self, Home};

/// How long a scene lasts, unless it makes itself longer.
const SCENE: i32 = 500;
const PLACE: Vec3 = Vec3::new(340.0, 0.0, 24.0);

fn rules(more: &str) -> String {
    format!(r"\mapname\room{more}")
}

fn dress(demo: &mut Forgery, info: &str) {
    demo.set(usize::from(configstring::PLAYERS.start) + 1, &format!(r"n\Bo\{info}"));
}

fn standing(number: u16, kind: EntityKind) -> EntityState {
    let [position, rotation] =
        [PLACE, Vec3::Y * 180.0].map(|base| Trajectory { base, ..Trajectory::default() });
    EntityState { number, kind: kind.0, position, rotation, ..EntityState::default() }
}

/// The first scene has just the player. The desk is left halfway through it.
fn watch(home: Home, scenes: &[fn(&mut Forgery)]) -> Desk {
    let mut demo = Forgery::new(&[(0, rules("")), (1, r"\sv_cheats\1".to_owned())]);
    (demo.player.origin, demo.player.view_height) = (Vec3::new(256.0, 0.0, 24.0), 26);
    let (legs_anim, torso_anim) = (Animation::LegsIdle.wire(), Animation::TorsoStand.wire());
    demo.entities = vec![EntityState { client: 1, legs_anim, torso_anim, ..standing(1, EntityKind::PLAYER) }];
    dress(&mut demo, r"model\sarge");
    demo.run_for(SCENE);
    for act in scenes {
        act(&mut demo);
        demo.run_for(SCENE);
    }
    demo.run_for(SCENE);
    let mut desk =
        demo.watch(home, "+set cg_draw2D 0 +set cg_deferPlayers 0 +set cg_marks 0 +set r_picmip 2");
    desk.operate("cg_animSpeed 0");
    desk.run_for(SCENE / 2 - FRAME);
    desk
}

/// A picture of this scene, after which the desk is halfway through the next.
fn look(desk: &mut Desk) -> RgbImage {
    let picture = desk.picture();
    desk.run_for(SCENE - FRAME);
    picture
}

#[test]
fn dust_and_breath_show_only_where_the_server_has_them() {
    let mut desk = watch(
        room::home(""),
        &[
            |demo| demo.entities[0].legs_anim = Animation::LegsLand.wire(),
            |demo| demo.set(0, &rules(r"\g_enableDust\1")),
            |demo| {
                demo.set(0, &rules(r"\g_enableBreath\1"));
                demo.run_for(5 * SCENE);
            },
        ],
    );
    let [still, landing, dusty, ..] = [(); 4].map(|()| look(&mut desk));
    assert_eq!(changed(&still, &landing), 0);
    assert!(changed(&still, &dusty) > 200);
    assert!((0..4).any(|_| changed(&still, &look(&mut desk)) > 200), "a breath in every two seconds");
}

#[test]
fn a_sphere_ripples_for_a_second_and_a_juiced_one_for_five() {
    fn happen(demo: &mut Forgery, number: u16, event: Event, lasting: i32) {
        demo.entities.push(standing(number, EntityKind::of_event(event)));
        demo.run_for(lasting);
    }
    let mut desk = watch(
        room::home(""),
        &[
            |demo| happen(demo, 70, Event::INVULNERABILITY_IMPACT, 1000),
            |demo| happen(demo, 71, Event::JUICED, 5000),
        ],
    );
    desk.operate("com_blood 0");
    let clean = look(&mut desk);
    let shown = [0, 0, 0, 0, 4000, 0].map(|pause| {
        desk.run_for(pause);
        changed(&clean, &look(&mut desk)) > 0
    });
    assert_eq!(shown, [true, true, false, true, true, false]);
    assert_nothing_is_missing(&desk);
}

#[test]
fn a_head_keeps_its_own_skin_in_a_team() {
    let mut desk = watch(
        room::home(""),
        &[
            |demo| dress(demo, r"t\1\model\sarge\hmodel\gargoyle"),
            |demo| dress(demo, r"t\1\model\sarge/classic\hmodel\gargoyle/none"),
            |demo| dress(demo, r"t\1\model\sarge\hmodel\gargoyle/tech"),
        ],
    );
    let [_, plain, unstyled, styled] = [(); 4].map(|()| look(&mut desk));
    assert_eq!(changed(&plain, &unstyled), 0);
    assert!(changed(&plain, &styled) > 20);
}

#[test]
fn a_flag_is_on_a_pole_if_the_body_has_a_tag_for_it_and_the_data_a_pole() {
    let files = home::installed();
    let with_flag_tag = |file: &str, spare: &str| {
        let mut model = files.read(file).unwrap();
        while let Some(at) = model.windows(spare.len()).position(|name| name == spare.as_bytes()) {
            model[at..at + 9].copy_from_slice(b"tag_flag\0");
        }
        model
    };
    let upper = "models/players/sarge/upper.md3";
    let tagged = || room::home("").with(&format!("baseoa/{upper}"), with_flag_tag(upper, "tag_weapon"));
    let furnished = tagged()
        .with(
            "baseoa/models/flag2/flagpole.md3",
            with_flag_tag("models/weapons2/rocketl/rocketl.md3", "tag_flash"),
        )
        .with("baseoa/models/flag2/flagflap3.md3", files.read("models/flags/r_flag.md3").unwrap());

    let gained = [tagged(), furnished].map(|home| {
        let mut desk = watch(home, &[|demo| demo.entities[0].powerups = 1 << Powerup::BLUE_FLAG.0]);
        desk.operate("r_dynamiclight 0");
        let [without, with] = [(); 2].map(|()| look(&mut desk));
        [(0, 2), (2, 0)].map(|(own, other)| {
            let count =
                |picture: &RgbImage| picture.pixels().filter(|it| it[own] / 2 > it[other].max(20)).count();
            count(&with) > count(&without) + 200
        })
    });
    // Red and blue. The stand-in for the cloth is red.
    assert_eq!(gained, [[false, true], [true, false]]);
}

#[test]
fn taking_both_points_sounds_an_alarm() {
    let mut desk = watch(
        room::home(""),
        &[
            |demo| {
                demo.set(0, &rules(r"\g_gametype\11"));
                demo.set(configstring::FLAG_STATUS.into(), "12");
            },
            |demo| {
                demo.say(&format!("ddtaken {}", demo.time));
                demo.set(configstring::FLAG_STATUS.into(), "11");
            },
        ],
    );
    assert_eq!(loudness(&mut desk, SCENE), 0.0);
    assert!(loudness(&mut desk, SCENE) > 0.01);
}
