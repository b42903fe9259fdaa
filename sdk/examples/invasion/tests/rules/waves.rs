//! The team, the waves, and how a match ends or is taken up again.

use harena_harness::{Arena, Seat};
use harena_shared::prelude::*;
use harena_shared::{Buttons, Weapon};
use invasion::Tide;

use crate::{at, living, sandbox, status, yard};

/// A match whose one player cannot be hurt, and has a railgun.
fn hero() -> (Arena, Seat) {
    let mut arena = yard().start();
    let [ana] = arena.join(["ana"]);
    arena.command(ana, "god");
    arena.command(ana, "give all");
    arena.raise(ana, Weapon::RAILGUN);
    (arena, ana)
}

/// Has a player fire at the nearest monster until `done`. Panics if that takes three minutes.
#[track_caller]
fn fight(arena: &mut Arena, seat: Seat, done: impl Fn(&Arena) -> bool) {
    for _ in 0..1800 {
        if done(arena) {
            return arena[seat].hold(Buttons::empty());
        }
        let places = living(arena, seat).into_iter().map(|it| it.position.base);
        let nearest = places.min_by_key(|it| it.distance(arena[seat].origin()) as u32);
        arena[seat].hold(if nearest.is_some() { Buttons::ATTACK } else { Buttons::empty() });
        arena[seat].aim_at(nearest.unwrap_or_default());
        arena.run_for(100);
    }
    panic!("the fight goes on:\n{}", arena.operate("monsters"));
}

#[test]
fn players_cannot_hurt_each_other() {
    let (mut arena, ana) = sandbox(yard());
    let [bo] = arena.join(["bo"]);
    arena.place(bo, at(100.0, 0.0));
    arena.run_for(2000);
    arena.shoot(ana, at(100.0, 0.0));
    assert!(arena[bo].health() > 120);
}

#[test]
fn a_cleared_wave_earns_a_life_and_brings_on_the_next() {
    let (mut arena, ana) = hero();
    assert!(arena.run_until(7000, |arena| status(arena, ana).tide == Tide::Fight));
    let first = status(&arena, ana);
    assert_eq!((first.wave, first.left, first.lives), (1, 4, 3));

    fight(&mut arena, ana, |arena| status(arena, ana).wave == 2);
    assert_eq!((arena[ana].score(), status(&arena, ana).lives), (9, 4));
    assert!(arena[ana].was_told("Wave cleared"));
}

#[test]
fn more_players_bring_more_monsters() {
    let mut arena = yard().start();
    let [ana, ..] = arena.join(["ana", "bo", "cy"]);
    assert!(arena.run_until(7000, |arena| status(arena, ana).left == 8));
}

#[test]
fn killing_the_warlord_and_his_guard_wins() {
    let (mut arena, ana) = hero();
    arena.operate("wave 8");
    fight(&mut arena, ana, |arena| (1..50).contains(&status(arena, ana).boss));
    fight(&mut arena, ana, |arena| status(arena, ana).tide == Tide::Won);
    assert!(arena[ana].was_told("calls his guard"));
    assert!(arena.file("games.log").contains("Exit: The invasion is beaten."));
}

#[test]
fn with_no_lives_left_the_dead_stay_out_and_the_last_death_loses() {
    let mut arena = yard().set("invasion_lives", 1).start();
    let [ana, bo] = arena.join(["ana", "bo"]);
    assert!(arena.run_until(7000, |arena| status(arena, ana).tide == Tide::Fight));
    arena.command(ana, "kill");
    arena.respawn(ana);
    arena.command(ana, "kill");
    arena[ana].hold(Buttons::ATTACK);
    assert!(!arena.run_until(3000, |arena| arena[ana].health() > 0));
    assert_eq!((status(&arena, bo).tide, status(&arena, bo).lives), (Tide::Fight, 0));

    arena.command(bo, "kill");
    assert!(arena.run_until(500, |arena| status(arena, bo).tide == Tide::Lost));
    assert!(arena.file("games.log").contains("Exit: The invaders have won."));
}

#[test]
fn a_cleared_wave_brings_back_those_who_were_out() {
    let mut arena = yard().set("invasion_lives", 0).start();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.command(ana, "god");
    arena.command(ana, "give all");
    arena.raise(ana, Weapon::RAILGUN);
    assert!(arena.run_until(7000, |arena| status(arena, ana).tide == Tide::Fight));
    arena.command(bo, "kill");
    fight(&mut arena, ana, |arena| arena[bo].health() > 0);
    assert_eq!(status(&arena, bo).left, 0);
    assert!(arena[bo].state.has_weapon(Weapon::SHOTGUN));
}

/// What `monsters` says of the monsters and the scripts.
fn roll_call(arena: &mut Arena) -> Vec<String> {
    let list = arena.operate("monsters");
    list.lines().filter(|line| !line.contains("survey")).map(str::to_owned).collect()
}

#[test]
fn a_reload_in_mid_wave_goes_on_where_it_was() {
    let (mut arena, ana) = hero();
    fight(&mut arena, ana, |arena| arena[ana].score() == 2);
    let (before, hud) = (living(&arena, ana), status(&arena, ana));
    arena.reload();
    let after = living(&arena, ana);
    assert!(!before.is_empty() && status(&arena, ana) == hud);
    for (old, new) in before.iter().zip(&after) {
        assert!(old.number == new.number && old.position.base.distance(new.position.base) < 60.0);
    }
    assert!(arena.operate("monsters").contains("campaign, after 'fight 1'"));
    fight(&mut arena, ana, |arena| status(arena, ana).wave == 2);
    assert_eq!(arena[ana].score(), 9);
}

#[test]
fn a_saved_game_goes_back_to_the_middle_of_its_wave() {
    let (mut arena, ana) = hero();
    fight(&mut arena, ana, |arena| arena[ana].score() == 2);
    let (before, hud) = (roll_call(&mut arena), status(&arena, ana));
    arena.operate("savegame midway");
    fight(&mut arena, ana, |arena| status(arena, ana).wave == 2);

    arena.operate("loadgame midway");
    assert_eq!(roll_call(&mut arena), before);
    assert!(arena.run_until(2000, |arena| status(arena, ana) == hud && arena[ana].score() == 2));
    fight(&mut arena, ana, |arena| status(arena, ana).wave == 2);
    assert_eq!(arena[ana].score(), 9);
}
