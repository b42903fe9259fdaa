//! The rule, played by scripted players in simulated time. Run these with `harena-mod test`.

use harena_game::prelude::*;
use harena_harness::Setup;

/// The health of a player who had 100, and has hit another with the railgun.
fn health_after_a_hit(setup: Setup) -> i32 {
    let mut arena = setup.start();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.place(ana, vec3(0.0, 0.0, 24.0));
    arena.place(bo, vec3(400.0, 0.0, 24.0));
    arena.command(ana, "give all");
    arena.raise(ana, Weapon::RAILGUN);
    arena.run_for(500);

    arena.shoot(ana, arena[bo].origin());

    arena[ana].health()
}

#[test]
fn a_hit_heals_by_half_its_damage() {
    assert_eq!(health_after_a_hit(Setup::on_floor()), 150);
}

#[test]
fn the_operator_chooses_the_share() {
    assert_eq!(health_after_a_hit(Setup::on_floor().set("g_leech", 10)), 110);
}
