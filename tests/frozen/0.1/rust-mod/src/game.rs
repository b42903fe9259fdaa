//! The rules, on top of the stock game.

use harena_game::bots::{Order, Role, Task};
use harena_game::client::points::Group;
use harena_game::prelude::*;
use harena_game::rounds::Round;
use harena_sdk::script::{Book, Host, Scheduler, event};

use crate::{BRAZIER, BURN, EMBERS, FLARE_GUN, KINDLED, LIT};

pub struct Embers {
    reward: Cvar<i32>,
    book: Book<Night>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Night {
    scripts: Scheduler,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Torch {
    lit: i32,
}

#[derive(Serialize, Deserialize)]
struct Brazier {
    burning: bool,
}

impl Mod for Embers {
    fn extend(rules: &mut Rules) {
        crate::add_rows(&mut rules.weapons, &mut rules.items);
        let attack = Attack::Bullet(Harm(200, BURN), 0.0);
        rules.arms.insert(FLARE_GUN, Arm { attack, worth: 60, range: (0.0, 4000.0) });
        rules.means.insert(BURN, "MOD_BURN");
        rules.substitutes.insert("weapon_bfg", "weapon_flare");
        rules
            .commands
            .insert("whistle", Command { usage: "whistle: ends the night", needs: 0, run: whistle });
        rules.keep::<Night>();
        rules.keep::<Torch>();
        rules.add_class::<Brazier>();
        rules.state_version = 3;

        let mut book = Book::<Night>::default();
        book.add("night", |script| {
            script.wait(event("kindled"));
            script.run(|_| log!("The night begins"));
            script.mark("dark");
            script.wait(event("whistle"));
            script.run(|_| log!("The night is over"));
        });
        let reward = Cvar::new("g_reward", "5", CvarFlags::ARCHIVE, "The points for a brazier.");
        rules.set_mode(EMBERS, "ffa", FreeForAll).with(Self { reward, book });
    }
}

impl Host for Night {
    type Game<'a> = World<'a>;

    fn scheduler<'g>(world: &'g mut Self::Game<'_>) -> &'g mut Scheduler {
        &mut world.level.data.get_mut::<Self>().scripts
    }
}

fn whistle(world: &mut World, _: &Args) {
    Night::scheduler(world).signal("whistle");
    let burning = |id: &&EntityId| world.entities[**id].class::<Brazier>().is_some_and(|it| it.burning);
    log!("{} burning", world.entities.of_class::<Brazier>().iter().filter(burning).count());
}

impl Class for Brazier {
    const NAME: &str = "misc_brazier";

    fn build(_: &mut World, keys: &Keys, _: &mut Entity) -> Result<Option<Self>, String> {
        Ok(Some(Self { burning: keys.integer("burning", 0) != 0 }))
    }

    fn frame(&mut self, _: &mut World, _: EntityId) {}
    fn think(&mut self, _: &mut World, _: EntityId) {}
    fn touch(&mut self, _: &mut World, _: EntityId, _: ClientId) {}
    fn activate(&mut self, _: &mut World, _: EntityId, _: Option<ClientId>) {}
    fn hurt(&mut self, _: &mut World, _: EntityId, _: &Hit) {}
    fn die(&mut self, _: &mut World, _: EntityId, _: &Hit) {}
}

/// Sets a brazier down, which only its owner is shown, from wherever it is.
fn kindle(world: &mut World, client: ClientId) {
    let mut brazier = Entity::custom(Brazier { burning: true }, world.clients[client].state.origin);
    brazier.state.kind = BRAZIER.0;
    brazier.audience = Audience::AllAmong(client.bit());
    let Some(id) = world.spawn(brazier) else { return };
    world.link(id);
    effects::add(world, client.entity(), KINDLED, 0);
    world.clients[client].data.get_mut::<Torch>().lit += 1;
    let (lit, reward) =
        (world.clients[client].data.get_mut::<Torch>().lit, world.rule::<Embers>().reward.get());
    world.clients[client].state.set_stat(LIT, lit);
    scores::add(world, client, reward, world.clients[client].state.origin);
    world.tell(client, &format!("You have lit {lit}"));
    Night::scheduler(world).signal("kindled");
}

impl Rule for Embers {
    fn start(&self, world: &mut World) {
        world.set_configstring(configstring::FREE.start, "dusk");
        Night::scheduler(world).start("night");
    }

    fn frame(&self, world: &mut World) {
        let elapsed = (world.time - world.level.previous_time) as u32;
        self.book.run(world, elapsed).iter().for_each(|detour| warn!("{detour}"));
    }

    fn command(&self, world: &mut World, client: ClientId, args: &Args) -> bool {
        (args.name() == "kindle").then(|| kindle(world, client)).is_some()
    }

    fn damage(&self, world: &mut World, victim: EntityId, hit: &mut Hit) -> Verdict {
        let Hit { amount, means, attacker, source, direction, flags } = *hit;
        *hit = Hit { amount, means, attacker, source, direction, flags: flags | HitFlags::PIERCING };
        if world.is_alive(victim) { Verdict::Allow } else { Verdict::Deny }
    }

    fn bot_order(&self, _: &mut World, _: ClientId, order: Option<Order>) -> Option<Order> {
        order.or_else(|| Some(Order::new(Task::Patrol(vec![vec3(200.0, 0.0, 24.0), vec3(0.0, 200.0, 24.0)]))))
    }

    // The rest only pin their signatures.
    fn restored(&self, _: &mut World) {}
    fn join(&self, _: &mut World, _: ClientId) {}
    fn brief(&self, _: &mut World, _: ClientId) {}
    fn leave(&self, _: &mut World, _: ClientId) {}
    fn withdraw(&self, _: &mut World, _: ClientId) {}
    fn spawn_groups(&self, _: &World, _: ClientId, _: &mut Vec<Group>) {}
    fn spawn(&self, _: &mut World, _: ClientId) {}
    fn wounded(&self, _: &mut World, _: EntityId, _: &Hit) {}
    fn death(&self, _: &mut World, _: ClientId, _: &Hit) {}
    fn destroyed(&self, _: &mut World, _: EntityId, _: &Hit) {}
    fn let_go(&self, _: &mut World, _: ClientId) {}
    fn scored(&self, _: &mut World, _: ClientId, _: i32) {}
    fn round(&self, _: &mut World, _: Round) {}
    fn finish(&self, _: &mut World) {}
    fn offers(&self, _: &ItemSpec, offered: bool) -> bool {
        offered
    }
    fn admit(&self, _: &mut World, _: ClientId) -> Result<(), String> {
        Ok(())
    }
    fn admit_player(&self, _: &World, _: ClientId, _: Team) -> Result<(), String> {
        Ok(())
    }
    fn may_spawn(&self, _: &mut World, _: ClientId) -> Verdict {
        Verdict::Allow
    }
    fn spares(&self, _: &World, _: ClientId, _: &Hit) -> bool {
        false
    }
    fn pickup(&self, _: &mut World, _: ClientId, _: Item) -> Verdict {
        Verdict::Allow
    }
    fn reach(&self, _: &mut World, _: ClientId, _: usize) -> bool {
        false
    }
    fn hostile(&self, _: &World, _: ClientId, _: EntityId, hostile: bool) -> bool {
        hostile
    }
    fn bot_role(&self, _: &World, _: ClientId, role: Role) -> Role {
        role
    }
    fn bot_wants(&self, _: &World, _: ClientId, _: EntityId, worth: f32) -> f32 {
        worth
    }
    fn bot_hears(&self, _: &mut World, _: ClientId, _: ClientId, _: &str) -> bool {
        false
    }
    fn move_on(&self, _: &mut World) -> Verdict {
        Verdict::Allow
    }
}
