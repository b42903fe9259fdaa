//! Instagib: everybody has a railgun, nothing lies on the map, and every hit kills.

use harena_game::prelude::*;

/// Far more than anybody survives, so that the body bursts.
const DAMAGE: i32 = 800;

/// The mod, and its one rule.
pub struct Instagib;

impl Mod for Instagib {
    fn extend(rules: &mut Rules) {
        rules.add(Self);
    }
}

impl Rule for Instagib {
    fn start(&self, world: &mut World) {
        items::announce_weapon(world, Weapon::RAILGUN);
    }

    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered && matches!(item.kind, ItemKind::Team(_))
    }

    fn join(&self, world: &mut World, client: ClientId) {
        world.tell(client, "This is instagib: one hit kills.");
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        let player = &mut world.clients[client].state;
        player.take_weapon(Weapon::MACHINEGUN);
        player.arm(Weapon::RAILGUN, WeaponSpec::ENDLESS_AMMO);
    }

    fn damage(&self, _: &mut World, _: EntityId, hit: &mut Hit) -> Verdict {
        match hit.means {
            MeansOfDeath::RAILGUN | MeansOfDeath::GAUNTLET => hit.amount = DAMAGE,
            // There is no health to be found, so falls take none.
            MeansOfDeath::FALLING => return Verdict::Deny,
            _ => {}
        }
        Verdict::Allow
    }
}
