//! The stock game with a row in every table and a use for every hook: players against dummies, as game type 32.

#![no_main]

use harena_game::bots::{Order, Task};
use harena_game::items::Pickup;
use harena_game::modes::{FullKit, LastManStanding};
use harena_game::prelude::*;
use harena_game::rounds::Rounds;
use harena_game::weapons::discharge;
use harena_sdk::game::navigation::Travel;

const FLARE: Holdable = Holdable::custom(0);

/// A figure that stands still. When it is activated, it fires its weapon to the west.
#[derive(Serialize, Deserialize)]
struct Dummy {
    wounds: u32,
    /// It explodes when it dies.
    volatile: bool,
}

impl Class for Dummy {
    const NAME: &str = "monster_dummy";
    const CREATURE: bool = true;

    fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<Option<Self>, String> {
        entity.bounds = Bounds::new(vec3(-15.0, -15.0, -24.0), vec3(15.0, 15.0, 32.0));
        (entity.contents, entity.audience) = (Contents::BODY, Audience::Nearby);
        (entity.health, entity.vulnerable) = (keys.integer("health", 100), true);
        entity.step_to(entity.origin, entity.angles, Vec3::ZERO);
        let state = &mut entity.state;
        (state.kind, state.model) = (EntityKind::ACTOR.0, effects::costume(world, "sarge"));
        (state.weapon, state.generic) = (keys.integer("weapon", 0), keys.integer("size", 0));
        (state.legs_anim, state.torso_anim) = (Animation::LegsIdle.wire(), Animation::TorsoStand.wire());
        Ok(Some(Self { wounds: 0, volatile: keys.flag(1) }))
    }

    fn activate(&mut self, world: &mut World, id: EntityId, _: Option<ClientId>) {
        world.entities[id].think_at = Some(world.time + 500);
    }

    fn think(&mut self, world: &mut World, id: EntityId) {
        let (weapon, origin) = (world.entities[id].state.weapon(), world.entities[id].origin);
        discharge(world, world.rules.arms[&weapon].attack, &Shot::new(id, weapon, origin, Vec3::NEG_X));
    }

    fn hurt(&mut self, world: &mut World, id: EntityId, _: &Hit) {
        self.wounds += 1;
        log!("dummy: wound {} leaves {}", self.wounds, world.entities[id].health);
        if world.entities[id].health <= 0 {
            combat::gib(world, id);
        }
    }

    fn die(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        if self.volatile {
            let blast = Hit::new(50, MeansOfDeath::custom(0)).dealt_by(Some(id));
            combat::blast(world, world.entities[id].origin, 200.0, blast, None);
        } else {
            world.remove(id);
        }
        log!("dummy: died of {}", world.rules.means[&hit.means]);
    }
}

/// Fires its targets for the first player who steps on it.
#[derive(Serialize, Deserialize)]
struct Tripwire;

impl Class for Tripwire {
    const NAME: &str = "trigger_tripwire";

    fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<Option<Self>, String> {
        entity.contents = Contents::TRIGGER;
        keys.shape(world, entity).map(|()| Some(Self))
    }

    fn touch(&mut self, world: &mut World, id: EntityId, player: ClientId) {
        targets::fire(world, id, Some(player));
        world.remove(id);
    }
}

/// Kept for the level, for each client and for each life.
#[derive(Default, Serialize, Deserialize)]
struct Count(u32);

#[derive(Default, Serialize, Deserialize)]
struct Undeclared;

/// The game type: a dummy is worth a point, and the last ends the match.
struct Yard;

impl Rule for Yard {
    fn start(&self, world: &mut World) {
        world.set_configstring(configstring::FREE.start, "Clear the yard");
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        FreeForAll.spawn(world, client);
    }

    fn hostile(&self, _: &World, _: ClientId, other: EntityId, _: bool) -> bool {
        other.client().is_none()
    }

    fn destroyed(&self, world: &mut World, victim: EntityId, hit: &Hit) {
        if let Some(killer) = hit.attacker {
            scores::add(world, killer, 1, world.entities[victim].origin);
        }
        if !world.entities.of_class::<Dummy>().into_iter().any(|dummy| world.is_alive(dummy)) {
            intermission::end_match(world, "The yard is clear.");
        }
    }
}

/// Game type 33 is Last Man Standing with this.
struct Doubled;

impl Rule for Doubled {
    fn damage(&self, _: &mut World, _: EntityId, hit: &mut Hit) -> Verdict {
        hit.amount *= 2;
        Verdict::Allow
    }
}

/// What holds in every game type.
struct Extended;

impl Rule for Extended {
    fn restored(&self, _: &mut World) {
        log!("rule: restored");
    }

    fn admit(&self, world: &mut World, client: ClientId) -> Result<(), String> {
        match world.server.userinfo(client).get("name") {
            Some("troll") => Err("No trolls.".to_owned()),
            _ => Ok(()),
        }
    }

    fn join(&self, world: &mut World, client: ClientId) {
        log!("rule: {} joined", world.clients[client].name);
    }

    fn leave(&self, world: &mut World, client: ClientId) {
        log!("rule: {} left", world.clients[client].name);
    }

    fn wounded(&self, _: &mut World, victim: EntityId, hit: &Hit) {
        log!("rule: {} lost {} to {:?}", victim.0, hit.amount, hit.source.map(|source| source.0));
    }

    fn pickup(&self, world: &mut World, _: ClientId, item: Item) -> Verdict {
        let is_armor = world.rules.items.get(item).is_some_and(|spec| spec.kind == ItemKind::Armor);
        if is_armor { Verdict::Deny } else { Verdict::Allow }
    }

    fn bot_hears(&self, world: &mut World, bot: ClientId, speaker: ClientId, message: &str) -> bool {
        if world.clients[bot].name.starts_with("Parrot") {
            return bots::remark(world, bot, None, "accompany_start", &["Polly"]);
        }
        let task = match message {
            "heel" => Task::Follow(speaker.entity()),
            "come" => Task::Reach(world.clients[speaker].state.origin),
            "march" => Task::Patrol(vec![vec3(-600.0, -600.0, 24.0), vec3(600.0, -600.0, 24.0)]),
            _ => return false,
        };
        world.clients[bot].bot.as_mut().expect("a bot").order = Some(Order::new(task));
        let name = world.clients[speaker].name.clone();
        bots::remark(world, bot, Some(speaker), "accompany_start", &[&name]);
        true
    }

    /// A bot called Sentry keeps to one corner while it has no order of its own.
    fn bot_order(&self, world: &mut World, bot: ClientId, order: Option<Order>) -> Option<Order> {
        let post = Task::Guard { place: vec3(1000.0, -1000.0, 24.0), radius: 100.0 };
        order.or((world.clients[bot].name == "Sentry").then(|| Order::new(post)))
    }

    fn bot_wants(&self, world: &World, _: ClientId, item: EntityId, worth: f32) -> f32 {
        let spec = world.rules.items.get(world.entities[item].state.item());
        if spec.is_some_and(|spec| spec.classname == "weapon_bfg") { 0.0 } else { worth }
    }

    fn command(&self, world: &mut World, id: ClientId, args: &Args) -> bool {
        match args.name().as_str() {
            "count" => {}
            "fence" => {
                let all = Bounds::POINT.grown(Vec3::splat(9999.0));
                return world
                    .close_routes("fence", &Vec::from_iter((args.get(1) == "up").then_some(all)))
                    .is_ok();
            }
            "way" => {
                let (start, goal) = (vec3(0.0, 0.0, 25.0), vec3(800.0, 0.0, 25.0));
                let time = world.server.navigation().travel_time(start, goal, Travel::PLAYER);
                log!("rule: the way is {}", if time.is_some() { "open" } else { "closed" });
                return true;
            }
            _ => return false,
        }
        let total = world.with(|count: &mut Count, _| count.next());
        let client = &mut world.clients[id];
        let counts =
            [total, client.data.get_mut::<Count>().next(), client.life.data.get_mut::<Count>().next()];
        world.tell(id, &format!("{counts:?}"));
        true
    }
}

impl Count {
    fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }
}

impl Mod for Extended {
    fn extend(rules: &mut Rules) {
        rules.add(Self);
        rules.set_mode(GameType::custom(0), "yard", Yard);
        rules.set_mode(GameType::custom(1), "lms", FullKit).with(LastManStanding).with(Rounds).with(Doubled);
        rules.add_class::<Dummy>();
        rules.add_class::<Tripwire>();
        rules.keep::<Count>();

        let medkit = rules.items.by_classname("holdable_medkit").and_then(|item| rules.items.get(item));
        let kind = ItemKind::Holdable(FLARE);
        rules.items.register(ItemSpec {
            classname: "holdable_flare",
            kind,
            ..*medkit.expect("a stock item")
        });
        rules.holdables.insert(FLARE, |world, id| {
            effects::show(world, world.clients[id].state.origin, Event::custom(0), 7);
        });
        rules
            .commands
            .insert("flares", Command { usage: "flares: gives everybody one", needs: 0, run: flares });
        let run = |world: &mut World, _: &Args| world.level.data.insert(Undeclared);
        rules.commands.insert("slip", Command { usage: "slip NOW", needs: 1, run });
    }
}

fn flares(world: &mut World, _: &Args) {
    let flare = Pickup::new(world.rules.items.by_kind(ItemKind::Holdable(FLARE)).expect("the mod's item"));
    world.clients.living().for_each(|id| _ = items::give(world, id, flare));
}

harena_sdk::export_game!(Match<Extended>);
