//! The rule, played by scripted players in simulated time. Run these with `harena-mod test`.

use harena_game::prelude::*;
use harena_harness::{Arena, Setup};

#[test]
fn a_life_starts_with_a_short_sprint() {
    let mut arena = Arena::on_floor();
    let [ana] = arena.join(["ana"]);
    assert!(arena[ana].state.has_powerup(Powerup::HASTE));

    arena.run_for(5000);

    assert!(!arena[ana].state.has_powerup(Powerup::HASTE));
}

#[test]
fn the_host_can_turn_it_off() {
    let mut arena = Setup::on_floor().set("g_sprint", 0).start();
    let [ana] = arena.join(["ana"]);
    assert!(!arena[ana].state.has_powerup(Powerup::HASTE));
}
