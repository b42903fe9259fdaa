//! The rules, through the harness.

use embers::{BRAZIER, FLARE_GUN};
use harena_harness::{Arena, Buttons, Setup, vec3};

fn night() -> Arena {
    let floor = Setup::on_floor().block(vec3(900.0, 0.0, 0.0), vec3(916.0, 64.0, 64.0));
    floor.set("g_gametype", 32).entity("weapon_bfg", &[("origin", "0 0 24")]).start()
}

#[test]
fn a_brazier_scores_and_only_its_owner_is_shown_it() {
    let mut arena = night();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.command(bo, "kindle");
    arena.reload();

    let sees = |seat| arena[seat].entities.iter().any(|entity| entity.kind == BRAZIER.0);
    assert_eq!((arena[bo].score(), sees(bo), sees(ana)), (5, true, false));
    assert!(arena[bo].was_told("You have lit 1") && arena.operate("whistle").contains("1 burning"));
    assert!(arena.run_until(500, |arena| arena.console().contains("The night is over")));
}

#[test]
fn the_flare_gun_lies_in_place_of_the_bfg_and_kills() {
    let mut arena = night();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.place(ana, vec3(0.0, 0.0, 24.0));
    arena.place(bo, vec3(300.0, 0.0, 24.0));
    arena.run_for(1000);

    arena.raise(ana, FLARE_GUN);
    arena.shoot(ana, arena[bo].origin());
    arena.tap(ana, Buttons::empty());

    assert!(arena[bo].health() <= 0 && arena[ana].score() == 1);
    arena.respawn(bo);
    arena.leave(bo);
    assert_eq!(arena.cvar("g_reward"), "5");
}
