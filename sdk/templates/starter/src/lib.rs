//! Hurting others heals you. `cargo doc --open -p harena-game` lists the other hooks, under `Rule`.

use harena_game::prelude::*;

/// Nobody heals past this.
const MOST_HEALTH: i32 = 200;

/// The mod, and its one rule.
pub struct Vampire {
    percent: Cvar<i32>,
}

impl Mod for Vampire {
    fn extend(rules: &mut Rules) {
        rules.add(Self { percent: Cvar::plain("g_leech", 50, "The percentage of damage that heals.") });
    }
}

impl Rule for Vampire {
    fn join(&self, world: &mut World, client: ClientId) {
        world.tell(client, "Hurt others to heal.");
    }

    fn wounded(&self, world: &mut World, victim: EntityId, hit: &Hit) {
        let Some(attacker) = hit.attacker.filter(|attacker| attacker.entity() != victim) else { return };
        let player = &mut world.clients[attacker].state;
        if player.health() > 0 {
            let gain = hit.amount * self.percent.get().clamp(0, 1000) / 100;
            player.set_stat(Stat::HEALTH, MOST_HEALTH.min(player.health() + gain));
        }
    }
}
