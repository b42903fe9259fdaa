//! Handing a match over to other code, and taking it up again.

use std::collections::BTreeSet;

use harena_sdk::save::{SaveError, Saved, Store, unpack};
use harena_sdk::{ClientId, UserCommand, warn};
use harena_shared::movement;

use crate::client::connection;
use crate::world::State;
use crate::{Rules, World, cvars, scores};

/// A new field of [`State`] with a default needs no new number. Any other change raises it, and [`read`] must then
/// convert the states of each earlier one.
const FORMAT: u16 = 2;

/// The schema has the stock game's format in its high half, and the mod's version in its low.
pub(crate) fn save(state: &State, rules: &Rules) -> Result<Saved, SaveError> {
    Saved::new(u32::from(FORMAT) << 16 | u32::from(rules.state_version), state)
}

/// The state in `saved`, if all of it makes sense under `rules`.
pub(crate) fn read(saved: &Saved, rules: &Rules) -> Result<State, SaveError> {
    for (what, found, wanted) in [
        ("the stock game's format", (saved.schema >> 16) as u16, FORMAT),
        ("the mod's state_version", saved.schema as u16, rules.state_version),
    ] {
        if found != wanted {
            return Err(SaveError(format!("{what} is {found} in the state, and {wanted} in this module")));
        }
    }
    let mut state: State = unpack(&saved.data)?;
    if !rules.modes.contains_key(&state.level.game_type) {
        return Err(SaveError(format!("this module lacks the game type {}", state.level.game_type.0)));
    }
    for name in revive(&mut state, rules)? {
        warn!("the state of type {name} is dropped, as this module does not keep it");
    }
    Ok(state)
}

/// Tells the engine of everything in a match that has been read. It has kept the configstrings and area portals.
pub(crate) fn resume(world: &mut World) {
    if world.cvars.game_type.get() != world.level.game_type.0 {
        cvars::set("g_gametype", &world.level.game_type.0.to_string());
    }
    for id in world.entities.ids() {
        if world.entities[id].linked {
            world.link(id);
        }
    }
    world.publish_closures();
    // The table of items may have grown.
    world.new_items = true;
    world.active_rules().for_each(|rule| rule.restored(world));
}

/// Gives a player of a saved game to the client that is now in its slot, whose mouse points elsewhere.
pub(crate) fn resume_client(world: &mut World, id: ClientId, command: UserCommand) {
    let client = &mut world.clients[id];
    if !client.in_match() {
        client.command = command;
        return connection::begin(world, id);
    }
    let view = client.state.view_angles;
    movement::set_view_angles(&mut client.state, &command, view);
    (client.command, client.last_input_at, client.last_active_at) = (command, world.time, world.time);
    client.state.command_time = client.state.command_time.min(world.time);
    connection::read_userinfo(world, id);
    scores::send(world, id);
    world.active_rules().for_each(|rule| rule.brief(world, id));
}

/// Gives the mod's values their types. Returns the names of those that it no longer keeps.
fn revive(state: &mut State, rules: &Rules) -> Result<BTreeSet<String>, SaveError> {
    let mut dropped = BTreeSet::new();
    let mut revive = |store: &mut Store| rules.schema.revive(store).map(|names| dropped.extend(names));
    revive(&mut state.level.data)?;
    for id in state.clients.connected() {
        let client = &mut state.clients[id];
        revive(&mut client.data)?;
        revive(&mut client.life.data)?;
    }
    for id in state.entities.ids() {
        let entity = &mut state.entities[id];
        revive(&mut entity.data)?;
        let Some(custom) = entity.custom_mut() else { continue };
        let misfit = |why| SaveError(format!("entity {} is a {}, {why}", id.0, custom.class));
        let behaviour =
            rules.behaviours.get(&*custom.class).ok_or(misfit("a class that this module lacks"))?;
        let renamed = misfit("whose type has another name in this module");
        custom.creature = behaviour.creature;
        revive(&mut custom.state)?;
        if custom.state.is_empty() {
            return Err(renamed);
        }
    }
    Ok(dropped)
}

/// Stores only the slots that are in use, each with its number.
pub(crate) mod sparse {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer, T: Serialize + Default + PartialEq>(
        slots: &[T],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let free = T::default();
        slots.iter().enumerate().filter(|(_, slot)| **slot != free).collect::<Vec<_>>().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default, const COUNT: usize>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error> {
        let mut slots: Vec<_> = (0..COUNT).map(|_| T::default()).collect();
        for (index, value) in Vec::<(usize, T)>::deserialize(deserializer)? {
            let beyond = || D::Error::custom(format_args!("there is no slot {index} among {COUNT}"));
            *slots.get_mut(index).ok_or_else(beyond)? = value;
        }
        Ok(slots)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use harena_shared::{GameType, Weapon};
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::Class;
    use crate::bots::{Bot, Order, Task};
    use crate::client::Connection;
    use crate::entity::{Entity, Importance, Kind};
    use crate::weapons::Attack;
    use crate::weapons::missile::Missile;

    #[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
    struct Charge(f32);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Turret {
        rounds: u8,
    }

    impl Class for Turret {
        const NAME: &str = "misc_turret";
        const CREATURE: bool = true;
    }

    const BO: ClientId = ClientId(3);

    fn modded() -> Rules {
        let mut rules = Rules::default();
        rules.keep::<Charge>();
        rules.add_class::<Turret>();
        rules
    }

    fn busy_match() -> State {
        let Attack::Missile(spec) = Rules::default().arms[&Weapon::ROCKET_LAUNCHER].attack else {
            panic!("rockets are missiles");
        };
        let mut state = State::new(1000, 7, GameType::FREE_FOR_ALL);
        let mut rocket = Entity::new(
            Kind::Missile(Missile { spec, source: Some(BO.entity()), payload: Default::default() }),
            Vec3::X,
        );
        rocket.data.insert(Charge(1.0));
        for entity in [Entity::custom(Turret { rounds: 5 }, Vec3::Y), rocket] {
            state.entities.insert(entity, Importance::Essential, 1000).unwrap();
        }
        let client = &mut state.clients[BO];
        client.connection = Connection::InMatch;
        let mut bot = Bot::default();
        bot.order = Some(Order::new(Task::Patrol(vec![Vec3::X, Vec3::Y])));
        client.bot = Some(Box::new(bot));
        client.data.insert(Charge(2.0));
        client.life.data.insert(Charge(3.0));
        state.level.data.insert(Charge(4.0));
        state.level.random.bits();
        state
    }

    fn refusal(change: impl FnOnce(&mut Rules)) -> String {
        let mut rules = modded();
        change(&mut rules);
        read(&save(&busy_match(), &modded()).unwrap(), &rules).expect_err("a refusal").0
    }

    #[test]
    fn a_match_comes_back_with_all_that_a_mod_kept_in_it() {
        let (mut state, rules) = (busy_match(), modded());
        let saved = save(&state, &rules).unwrap();

        let mut loaded = read(&saved, &rules).unwrap();

        assert_eq!(save(&loaded, &rules).unwrap(), saved);
        assert!(loaded.entities.iter().eq(state.entities.iter()));
        assert_eq!(loaded.clients[BO], state.clients[BO]);
        assert_eq!(loaded.clients[BO].life.data.get(), Some(&Charge(3.0)));
        let turret = loaded.entities.of_class::<Turret>()[0];
        assert_eq!(loaded.entities[turret].class(), Some(&Turret { rounds: 5 }));
        assert_eq!(loaded.level.random.bits(), state.level.random.bits());
        assert!(saved.data.len() < 8000, "free slots take no room");
    }

    #[test]
    fn a_state_of_a_newer_format_is_refused() {
        let mut saved = save(&busy_match(), &modded()).unwrap();
        saved.schema += 1 << 16;

        let refusal = read(&saved, &modded()).expect_err("a refusal").0;

        assert_eq!(refusal, "the stock game's format is 3 in the state, and 2 in this module");
    }

    #[test]
    fn a_state_that_does_not_fit_the_rules_is_refused_with_the_reason() {
        assert_eq!(
            refusal(|rules| rules.state_version = 2),
            "the mod's state_version is 0 in the state, and 2 in this module"
        );
        assert_eq!(refusal(|rules| rules.modes.clear()), "this module lacks the game type 0");
        assert_eq!(
            refusal(|rules| rules.behaviours.clear()),
            "entity 64 is a misc_turret, a class that this module lacks"
        );
    }
}
