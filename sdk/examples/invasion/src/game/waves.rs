//! The level scripts: which monsters come when, and how it all ends. Edit them while you play.

use harena_game::World;
use harena_sdk::script::{Book, Host, Scheduler, Script, Wait, after, ended, event, until};
use harena_shared::Weapon;

use super::monster::Species::{self, Bomber, Enforcer, Ghoul, Sniper, Stalker, Trooper, Warlord, Witch};
use super::siege::{self, Siege};
use crate::Tide;

/// How many waves [`campaign`] has.
pub const WAVES: i32 = 8;
/// The script that starts all others.
pub const MAIN: &str = "invasion";
/// The script of the waves. It has a mark for each, named by [`mark`].
pub const CAMPAIGN: &str = "campaign";
/// Signalled when every player is dead, with no lives left.
pub const OVERRUN: &str = "overrun";
/// Signalled when the boss is down to half its health.
pub const BOSS_WOUNDED: &str = "boss wounded";

/// Gives scripts the stock game's world.
pub struct Level;

impl Host for Level {
    type Game<'a> = World<'a>;

    fn scheduler<'g>(world: &'g mut Self::Game<'_>) -> &'g mut Scheduler {
        &mut Siege::of(world).scripts
    }
}

type Steps = Script<Level>;

/// All the scripts.
pub fn book() -> Book<Level> {
    let mut book = Book::default();
    book.add(MAIN, invasion);
    book.add(CAMPAIGN, campaign);
    book.add("gates", gates);
    book.add("hounds", hounds);
    book.add("escort", escort);
    book
}

/// The name of the mark at which a wave begins.
pub fn mark(wave: i32) -> String {
    format!("wave {wave}")
}

fn campaign(script: &mut Steps) {
    wave(script, 1, "The dead walk", |script| {
        send(script, 4, Ghoul);
        lull(script, 1, 15_000);
        send(script, 5, Ghoul);
    });
    wave(script, 2, "They have guns", |script| {
        send(script, 3, Trooper);
        send(script, 3, Ghoul);
        lull(script, 2, 15_000);
        send(script, 3, Trooper);
        send(script, 2, Ghoul);
    });
    arm(script, Weapon::PLASMAGUN);
    wave(script, 3, "Something skitters", |script| {
        send(script, 3, Stalker);
        lull(script, 1, 12_000);
        send(script, 3, Trooper);
        send(script, 4, Stalker);
    });
    wave(script, 4, "March of the penguins", |script| {
        for _ in 0..3 {
            send(script, 4, Bomber);
            send(script, 2, Ghoul);
            lull(script, 2, 8000);
        }
    });
    arm(script, Weapon::ROCKET_LAUNCHER);
    wave(script, 5, "Heavy metal", |script| {
        send(script, 3, Enforcer);
        send(script, 4, Trooper);
        lull(script, 3, 20_000);
        send(script, 2, Enforcer);
        send(script, 4, Stalker);
    });
    wave(script, 6, "Keep moving", |script| {
        send(script, 3, Witch);
        send(script, 2, Sniper);
        lull(script, 2, 20_000);
        send(script, 6, Ghoul);
        send(script, 2, Witch);
        send(script, 2, Sniper);
    });
    arm(script, Weapon::LIGHTNING);
    wave(script, 7, "All of them", |script| {
        for species in [Trooper, Stalker, Enforcer, Bomber, Witch] {
            send(script, 3, Ghoul);
            send(script, 3, species);
            lull(script, 4, 12_000);
        }
    });
    wave(script, 8, "The warlord", |script| {
        send(script, 1, Warlord);
        script.start("escort");
        script.wait(event(BOSS_WOUNDED).or(no_boss()));
        script.run(|world| siege::proclaim(world, "^1The warlord calls his guard", "sound/world/growl1.wav"));
        send(script, 2, Enforcer);
        send(script, 4, Bomber);
        script.wait(no_boss());
        script.stop("escort");
    });
}

fn invasion(script: &mut Steps) {
    script.wait_until(|world| world.clients.players().next().is_some());
    script.start("gates");
    script.start("hounds");
    script.start(CAMPAIGN);
    script.mark("siege");
    script.race(|race| {
        race.on(event(OVERRUN), |script| {
            script.stop(CAMPAIGN);
            script.run(|world| siege::conclude(world, Tide::Lost));
        });
        race.on(ended(CAMPAIGN), |script| script.run(|world| siege::conclude(world, Tide::Won)));
    });
    script.stop(MAIN);
}

/// Lets in the monsters that have been sent, one at a time.
fn gates(script: &mut Steps) {
    script.repeat(|script| {
        script.wait_until(siege::admit);
        script.sleep(350);
    });
}

/// Sends idle monsters after the players one by one, so that hiding only puts things off.
fn hounds(script: &mut Steps) {
    script.repeat(|script| {
        script.sleep(1500);
        script.run(siege::rouse_one);
    });
}

fn escort(script: &mut Steps) {
    script.repeat(|script| {
        script.wait(after(9000).and(at_most(4)));
        send(script, 2, Ghoul);
    });
}

/// A countdown, the steps of `attack`, and the wait for the last monster to die.
fn wave(script: &mut Steps, number: i32, title: &'static str, attack: impl FnOnce(&mut Steps)) {
    script.mark(mark(number));
    script.run(move |world| {
        Siege::of(world).wave = number;
        siege::proclaim(world, &format!("^3Wave {number}\n{title}"), "sound/feedback/prepare.wav");
    });
    script.sleep(3000);
    for sound in ["three", "two", "one"] {
        script.run(move |world| siege::announce(world, &format!("sound/feedback/{sound}.wav")));
        script.sleep(1000);
    }
    script.mark(format!("fight {number}"));
    script.run(siege::begin_fight);
    attack(script);

    script.mark(format!("end of wave {number}"));
    script.wait(at_most(0));
    script.run(siege::end_fight);
    if number < WAVES {
        script.run(|world| siege::proclaim(world, "^2Wave cleared", "sound/feedback/excellent.wav"));
        script.sleep(5000);
    }
}

/// Sends monsters; more of them against more players.
fn send(script: &mut Steps, count: usize, species: Species) {
    script.run(move |world| siege::send(world, count, species));
}

/// Holds the next monsters back until only `few` are left, but not for ever.
fn lull(script: &mut Steps, few: usize, milliseconds: u32) {
    script.wait_at_most(milliseconds, at_most(few), |script| {
        script.run(|world| world.server.print(None, "^3More are coming."));
    });
}

/// Gives everybody a weapon, now and after each death.
fn arm(script: &mut Steps, weapon: Weapon) {
    script.run(move |world| siege::issue(world, weapon));
}

fn at_most(count: usize) -> Wait<Level> {
    until(move |world| siege::left(world) <= count)
}

fn no_boss() -> Wait<Level> {
    until(|world| siege::boss_health(world) == 0)
}
