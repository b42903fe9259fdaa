//! The stock game with one rule changed: every hit kills.

#![no_main]

use harena_game::combat::Hit;
use harena_game::{Match, Mod, Rule, Rules, Verdict, World};
use harena_sdk::EntityId;

struct OneHit;

impl Rule for OneHit {
    fn damage(&self, _: &mut World, _: EntityId, hit: &mut Hit) -> Verdict {
        hit.amount = 500;
        Verdict::Allow
    }
}

impl Mod for OneHit {
    fn extend(rules: &mut Rules) {
        rules.add(Self);
    }
}

harena_sdk::export_game!(Match<OneHit>);
