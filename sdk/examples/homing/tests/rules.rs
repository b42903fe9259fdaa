//! The seeker, fired by scripted players in simulated time.

use harena_game::prelude::*;
use harena_harness::{Arena, Seat, Setup};
use homing::{LOCK, PURSUERS, SEEKER};

const BO: Vec3 = Vec3::new(1200.0, 0.0, 24.0);
/// Aiming here is 14 degrees wide of Bo: a straight shot would miss by 300 units.
const WIDE: Vec3 = Vec3::new(1200.0, 300.0, 50.0);

/// Ana holds the seeker, and Bo stands far off with 100 health.
fn duel(setup: Setup) -> (Arena, Seat, Seat) {
    let mut arena = setup.start();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.place(ana, vec3(0.0, 0.0, 24.0));
    arena.place(bo, BO);
    arena.command(bo, "give health");
    arena.raise(ana, SEEKER);
    (arena, ana, bo)
}

/// The velocity of the missile that a player sees.
fn velocity(arena: &Arena, seat: Seat) -> Vec3 {
    let missile = arena[seat].entities.iter().find(|entity| entity.kind() == EntityKind::MISSILE);
    missile.expect("a missile in flight").position.delta
}

#[test]
fn a_missile_fired_wide_steers_into_a_target_that_runs() {
    let (mut arena, ana, bo) = duel(Setup::on_floor());

    arena.shoot(ana, WIDE);
    assert_eq!(arena[ana].state.stat(LOCK), i32::from(arena[bo].client.0) + 1);
    assert_eq!(arena[bo].state.stat(PURSUERS), 1);
    arena[bo].input.right = 64;

    assert!(arena.run_until(4000, |arena| arena[bo].health() < 100));
    assert_eq!(arena[bo].health(), 30);
    assert!(arena[bo].origin().distance(BO) > 150.0);
    assert_eq!(arena[bo].state.stat(PURSUERS), 0);
}

#[test]
fn without_a_lock_it_flies_straight_and_speeds_up_to_its_limit() {
    let (mut arena, ana, _) = duel(Setup::on_floor().set("g_seekerSpeed", 700));

    arena.shoot(ana, vec3(0.0, 1000.0, 200.0));
    let at_first = velocity(&arena, ana);
    arena.run_for(1500);
    let later = velocity(&arena, ana);

    assert_eq!(arena[ana].state.stat(LOCK), 0);
    assert!(at_first.length() < 400.0, "{at_first}");
    assert!((later.length() - 700.0).abs() < 2.0, "{later}");
    assert!(later.angle_between(at_first).to_degrees() < 1.0, "{at_first} {later}");
}

#[test]
fn a_wall_hides_a_target() {
    let (mut arena, ana, bo) =
        duel(Setup::on_floor().block(vec3(600.0, -50.0, 0.0), vec3(620.0, 50.0, 200.0)));

    arena.shoot(ana, WIDE);
    arena.run_for(3000);

    assert_eq!(arena[ana].state.stat(LOCK), 0);
    assert_eq!(arena[bo].health(), 100);
}

#[test]
fn a_missile_keeps_its_target_through_a_reload() {
    let (mut arena, ana, bo) = duel(Setup::on_floor());
    arena.shoot(ana, WIDE);
    arena[ana].aim_at(-WIDE);
    arena.place(bo, BO - Vec3::Y * 400.0);

    arena.reload();

    assert!(arena.run_until(4000, |arena| arena[bo].health() == 30));
}

#[test]
fn a_frag_is_logged_under_its_own_name() {
    let (mut arena, ana, _) = duel(Setup::on_floor().set("g_logsync", 1));

    arena.shoot(ana, WIDE);
    arena.shoot(ana, WIDE);

    assert!(arena.run_until(4000, |arena| arena[ana].score() == 1));
    assert!(arena.file("games.log").contains("ana killed bo by MOD_SEEKER"));
}

#[test]
fn its_ammunition_lies_where_a_map_has_grenades() {
    let (mut arena, ana, _) = duel(Setup::on_floor().entity("ammo_grenades", &[("origin", "0 300 24")]));
    let before = arena[ana].state.ammo(SEEKER);

    arena.place(ana, vec3(0.0, 300.0, 24.0));

    assert_eq!(arena[ana].state.ammo(SEEKER), before + 4);
}
