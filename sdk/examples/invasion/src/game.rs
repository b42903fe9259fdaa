//! The rules: players share their lives and cannot hurt each other, and the scripts do the rest.

mod commands;
pub mod ground;
pub mod monster;
mod siege;
mod waves;

use harena_game::combat::Hit;
use harena_game::{FreeForAll, Mod, Rule, Rules, Verdict, World, effects};
use harena_sdk::script::Book;
use harena_sdk::{ClientId, Cvar, CvarFlags, EntityId, warn};
use harena_shared::{GameType, MeansOfDeath, Weapon};

use self::monster::{Monster, Species};
use self::siege::{BENCHED, Siege};
use self::waves::Level;

/// The mod's game, which takes the place of free for all.
pub struct Invasion {
    book: Book<Level>,
    waves: Cvar<bool>,
    lives: Cvar<i32>,
    damage: Cvar<f32>,
}

impl Mod for Invasion {
    fn extend(rules: &mut Rules) {
        let saved = CvarFlags::ARCHIVE;
        let invasion = Self {
            book: waves::book(),
            waves: Cvar::new("invasion_waves", "1", CvarFlags::empty(), "Whether a new match has waves."),
            lives: Cvar::new("invasion_lives", "3", saved, "The spare lives that the team starts with."),
            damage: Cvar::new(
                "invasion_damage",
                "1",
                saved,
                "What monsters' damage to players is multiplied by.",
            ),
        };
        rules.set_mode(GameType::FREE_FOR_ALL, "ffa", invasion);
        rules.keep::<Siege>();
        rules.add_class::<Monster>();
        rules.means.extend(Species::ALL.map(|it| (it.breed().means, it.breed().log_name)));
        commands::register(rules);
    }
}

impl Rule for Invasion {
    fn start(&self, world: &mut World) {
        FreeForAll.start(world);
        siege::issue(world, Weapon::SHOTGUN);
        // Named now, they load with the map and not in the middle of a fight.
        for species in Species::ALL {
            effects::costume(world, species.breed().costume);
        }
        // A map with no navigation of its own is surveyed from now on, so that the first wave need not wait.
        world.server.navigation().status();
        Siege::of(world).lives = self.lives.get().max(0);
        if self.waves.get() {
            Siege::of(world).scripts.start(waves::MAIN);
        }
    }

    fn restored(&self, world: &mut World) {
        world.server.navigation().status();
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        FreeForAll.spawn(world, client);
        siege::equip(world, client);
        // Monsters may be waiting at the spawn point.
        world.clients[client].life.protected_until = world.time + 2000;
    }

    fn damage(&self, world: &mut World, victim: EntityId, hit: &mut Hit) -> Verdict {
        let species = Species::behind(hit.means);
        let Some(player) = victim.client() else {
            let kin = world.entities[victim].class::<Monster>().is_some_and(|it| Some(it.species) == species);
            let volatile = species.is_some_and(|species| species.breed().volatile > 0);
            return if kin && !volatile { Verdict::Deny } else { Verdict::Allow };
        };
        if species.is_some() {
            // A bomber's blast is not the doing of the friend who shot it.
            (hit.attacker, hit.amount) = (None, (hit.amount as f32 * self.damage.get()) as i32);
        }
        // Two players in one place would be stuck for ever, so a telefrag stands.
        let friendly = hit.attacker.is_some_and(|attacker| attacker != player);
        if friendly && hit.means != MeansOfDeath::TELEFRAG { Verdict::Deny } else { Verdict::Allow }
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        // A bot is a guest, who does not spend the people's lives.
        let cost = i32::from(world.clients[victim].bot.is_none());
        let siege = Siege::of(world);
        if siege.tide != crate::Tide::Fight || hit.means == MeansOfDeath::TELEFRAG {
            return;
        }
        if siege.lives > 0 {
            siege.lives -= cost;
        } else {
            world.clients[victim].life.respawn_at = BENCHED;
            world.tell(victim, "^1No lives are left. You return when the wave is cleared.");
        }
    }

    fn hostile(&self, _: &World, _: ClientId, other: EntityId, hostile: bool) -> bool {
        hostile && other.client().is_none()
    }

    fn frame(&self, world: &mut World) {
        let elapsed = (world.time - world.level.previous_time).max(0) as u32;
        for detour in self.book.run(world, elapsed) {
            warn!("{detour}");
        }

        let status = siege::publish(world);
        let mut players = world.clients.players().peekable();
        let overrun =
            players.peek().is_some() && players.all(|id| world.clients[id].life.respawn_at == BENCHED);
        let scripts = &mut Siege::of(world).scripts;
        if overrun {
            scripts.signal(waves::OVERRUN);
        }
        if (1..=50).contains(&status.boss) {
            scripts.signal(waves::BOSS_WOUNDED);
        }
    }
}
