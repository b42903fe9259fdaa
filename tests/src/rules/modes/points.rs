//! Domination and Double Domination.

use super::*;

#[test]
fn holding_both_points_for_ten_seconds_scores() {
    on_both(11, "capturelimit 2", |arena| {
        let [ana, bo] = arena.pair();
        let holders = |arena: &Arena| arena[ana].configstrings.get(23).to_owned();
        arena.visit(ana, RED_BASE);
        arena.visit(ana, BLUE_BASE);
        arena.visit(ana, FAR_CORNER);
        assert!(holders(arena) == "11" && arena[bo].was_told("RED^7 is dominating!"));

        arena.run_for(7000);
        arena.visit(bo, BLUE_BASE);
        arena.visit(bo, MIDDLE);
        assert_eq!((holders(arena).as_str(), arena[bo].score()), ("12", 3), "a late break earns the most");

        arena.visit(ana, BLUE_BASE);
        arena.visit(ana, FAR_CORNER);
        arena.run_for(8000);
        assert_eq!(arena.team_scores(ana), [0, 0]);
        arena.run_for(1500);
        assert_eq!((arena.team_scores(ana), holders(arena).as_str()), ([1, 0], "33"));

        arena.run_for(10_000);
        assert_eq!(holders(arena), "00");
        for place in [RED_BASE, BLUE_BASE, FAR_CORNER] {
            arena.visit(ana, place);
        }
        arena.run_for(9000);
        arena.assert_ends(bo, "Red hit the capturelimit.");
    });
}

#[test]
fn each_held_point_scores_every_two_seconds() {
    on_both(12, "capturelimit 6", |arena| {
        let [ana, bo] = arena.pair();
        assert!(arena[ana].was_told("dompointnames 2 \"The red end         The blue end"));
        assert_eq!(arena.latest(ana, "domStatus"), "domStatus 2 3 3");

        arena.visit(bo, RED_BASE);
        arena.visit(bo, MIDDLE);
        arena.visit(ana, BLUE_BASE);
        assert_eq!(arena.latest(ana, "domStatus"), "domStatus 2 2 1");
        arena.visit(ana, RED_BASE);
        assert!(arena[bo].was_told("Red took 'The red end'"));

        let [red, blue] = arena.team_scores(ana);
        arena.run_for(2000);
        assert_eq!(arena.team_scores(ana), [red + 2, blue]);
        arena.run_for(4000);
        arena.assert_ends(bo, "Red hit the capturelimit.");
    });
}
