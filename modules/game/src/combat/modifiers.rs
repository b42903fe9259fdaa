//! The settings that change how much a hit takes, and what it gives.

use harena_sdk::ClientId;
use harena_shared::Stat;
use harena_shared::prelude::*;

use crate::World;

/// The lead in score that `g_catchup` does not hold against a player.
const FREE_LEAD: i64 = 5;
/// The HUD has three digits.
const MOST_HEALTH: i32 = 999;

/// `amount` after `g_catchup` and `g_damageModifier`.
pub(super) fn scale(world: &World, attacker: Option<ClientId>, victim: ClientId, amount: i32) -> i32 {
    let score = |id: ClientId| i64::from(world.clients[id].score());
    let lead = attacker.map_or(0, |attacker| score(attacker) - score(victim));
    let amount = catch_up(amount, lead, world.cvars.catch_up.get());
    let factor = world.cvars.damage_factor.get();
    if factor > 0.01 { (amount as f32 * factor) as i32 } else { amount }
}

/// With `g_vampire`, gives an attacker a share of the health that a foe has lost to them.
pub(super) fn leech(world: &mut World, attacker: Option<ClientId>, lost: i32) {
    let share = world.cvars.vampire.get();
    let Some(attacker) = attacker.filter(|&id| share > 0.0 && world.clients[id].is_alive()) else { return };
    if world.level.game_type != harena_shared::GameType::SINGLE_PLAYER {
        let player = &mut world.clients[attacker].state;
        let fed = player.health().saturating_add((lost as f32 * share) as i32);
        let limit = world.cvars.vampire_health.get().min(MOST_HEALTH);
        player.set_stat(Stat::HEALTH, fed.min(limit).max(player.health()));
    }
}

/// Takes `percent` off for each point of `lead` beyond the free ones, down to half.
fn catch_up(amount: i32, lead: i64, percent: i32) -> i32 {
    let cut = ((lead - FREE_LEAD).max(0) * i64::from(percent.clamp(0, 100))).min(100) as i32;
    (amount - amount * cut / 100).max(amount / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_beyond_five_points_costs_up_to_half_the_damage() {
        assert_eq!([-9, 5, 6, 8, 99_999].map(|lead| catch_up(100, lead, 10)), [100, 100, 90, 70, 50]);
    }
}
