//! What OpenArena's clients count for their statistics page, and log parsers for theirs. Only play between
//! people counts, and no warm-up.

use harena_sdk::{ClientId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{MeansOfDeath as Means, Powerup};

use crate::World;
use crate::scores::Medal;
use crate::weapons::variant::Variant;

const FRAG: u16 = 1;
const DEATH: u16 = 2;
const INSTAGIB_FRAG: u16 = 215;
const FRAG_WITH_SEVERAL_POWERUPS: u16 = 405;
const FRAG_AGAINST_SEVERAL_POWERUPS: u16 = 412;

const BY_MEANS: [(&[Means], u16); 16] = [
    (&[Means::GAUNTLET], 201),
    (&[Means::MACHINEGUN], 202),
    (&[Means::SHOTGUN], 203),
    (&[Means::GRENADE, Means::GRENADE_SPLASH], 204),
    (&[Means::ROCKET, Means::ROCKET_SPLASH], 205),
    (&[Means::LIGHTNING], 206),
    (&[Means::PLASMA, Means::PLASMA_SPLASH], 207),
    (&[Means::RAILGUN], 208),
    (&[Means::BFG, Means::BFG_SPLASH], 209),
    (&[Means::GRAPPLE], 210),
    (&[Means::CHAINGUN], 211),
    (&[Means::NAIL], 212),
    (&[Means::PROXIMITY_MINE], 213),
    (&[Means::LAVA, Means::SLIME, Means::TRIGGER_HURT, Means::FALLING], 214),
    (&[Means::TELEFRAG], 216),
    (&[Means::CRUSH], 217),
];

/// For a frag by a player who has a powerup.
const WITH: [(Powerup, u16); 4] =
    [(Powerup::QUAD, 401), (Powerup::HASTE, 402), (Powerup::FLIGHT, 403), (Powerup::INVISIBILITY, 404)];

/// For a frag of a player who has one.
const AGAINST: [(Powerup, u16); 6] = [
    (Powerup::QUAD, 406),
    (Powerup::HASTE, 407),
    (Powerup::FLIGHT, 408),
    (Powerup::INVISIBILITY, 409),
    (Powerup::BATTLE_SUIT, 410),
    (Powerup::REGENERATION, 411),
];

pub(crate) fn count_frag(world: &mut World, killer: ClientId, victim: ClientId, means: Means) {
    if [killer, victim].iter().any(|&id| world.clients[id].bot.is_some()) {
        return;
    }
    if means == Means::RAILGUN && Variant::of(world).is_instagib() {
        count(world, killer, INSTAGIB_FRAG);
    } else if let Some(&(_, challenge)) = BY_MEANS.iter().find(|(all, _)| all.contains(&means)) {
        count(world, killer, challenge);
    }
    count(world, killer, FRAG);
    count(world, victim, DEATH);

    let with = for_powerups(&world.clients[killer].state, &WITH, FRAG_WITH_SEVERAL_POWERUPS);
    let against = for_powerups(&world.clients[victim].state, &AGAINST, FRAG_AGAINST_SEVERAL_POWERUPS);
    with.into_iter().chain(against).for_each(|challenge| count(world, killer, challenge));
}

pub(crate) fn count_medal(world: &mut World, id: ClientId, medal: Medal) {
    match medal {
        _ if world.level.had_bots => {}
        Medal::Impressive => count(world, id, 301),
        Medal::Excellent => count(world, id, 302),
        Medal::Capture if crate::teams::are_manned(world) => count(world, id, 303),
        Medal::Assist => count(world, id, 304),
        Medal::Defence => count(world, id, 305),
        Medal::Gauntlet | Medal::Capture => {}
    }
}

fn for_powerups(player: &PlayerState, table: &[(Powerup, u16)], several: u16) -> Vec<u16> {
    let mut met: Vec<_> = table.iter().filter(|it| player.has_powerup(it.0)).map(|it| it.1).collect();
    met.extend((met.len() > 1).then_some(several));
    met
}

fn count(world: &mut World, id: ClientId, challenge: u16) {
    if world.level.warmup.is_some() {
        return;
    }
    world.send(id, &format!("ch {challenge}"));
    world.log(format_args!("Challenge: {0} {challenge} 1: Client {0} got award {challenge}", id.0));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_powerup_also_counts_as_several() {
        let mut player = PlayerState::default();
        let met = [Powerup::REGENERATION, Powerup::QUAD, Powerup::HASTE].map(|powerup| {
            player.set_powerup(powerup, 1000);
            for_powerups(&player, &WITH, FRAG_WITH_SEVERAL_POWERUPS)
        });
        assert_eq!(met, [vec![], vec![401], vec![401, 402, 405]]);
    }
}
