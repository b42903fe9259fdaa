//! Console commands for trying things out.

use harena_game::map::WORLD_EXTENT;
use harena_game::{Command, Rules, World};
use harena_sdk::console::Args;
use harena_sdk::game::navigation::Readiness;
use harena_sdk::glam::Vec3;
use harena_sdk::{log, text, warn};

use super::monster::{Monster, Species};
use super::siege::{self, Siege};
use super::waves::{self, WAVES};
use crate::Tide;

/// Adds them to the game's.
pub fn register(rules: &mut Rules) {
    let usage = "monster SPECIES [X Y Z [YAW]]: brings one in, through a gate or at a point";
    rules.commands.insert("monster", Command { usage, needs: 1, run: summon });
    let usage = "monsters: lists the monsters and the scripts";
    rules.commands.insert("monsters", Command { usage, needs: 0, run: list });
    let usage = "wave NUMBER: clears the map, and goes on from that wave";
    rules.commands.insert("wave", Command { usage, needs: 1, run: skip });
}

fn summon(world: &mut World, args: &Args) {
    let Some(species) = Species::named(args.get(1)) else {
        return warn!("{}", Species::unknown(args.get(1)));
    };
    let numbers = [2, 3, 4, 5].map(|index| text::float(args.get(index)));
    let [x, y, z, yaw] = numbers.map(|it| if it.abs() <= WORLD_EXTENT { it } else { 0.0 });
    let origin = match args.count() {
        2 => siege::find_gate(world, siege::GATE_DISTANCE),
        3 | 4 => return warn!("a point needs X, Y and Z"),
        _ => Some(Vec3::new(x, y, z)),
    };
    if origin.and_then(|origin| Monster::spawn(world, species, species.breed().health, origin, yaw)).is_none()
    {
        warn!("there is no room for a monster with a way to a player");
    }
}

fn list(world: &mut World, _: &Args) {
    for id in world.entities.of_class::<Monster>() {
        let entity = &world.entities[id];
        if let Some(monster) = entity.class::<Monster>() {
            log!("{monster}, health {}, at {:.0}", entity.health, entity.origin);
        }
    }
    for line in Siege::of(world).scripts.to_string().lines() {
        log!("{line}");
    }
    match world.server.navigation().status() {
        Readiness::Ready => {}
        Readiness::Surveying(done) => {
            log!("They wait for the survey of the map, which is {:.0}% done.", done * 100.0)
        }
        Readiness::Missing => log!("The map has no navigation, so they go only for what they see."),
    }
}

fn skip(world: &mut World, args: &Args) {
    let wave = text::integer(args.get(1));
    if !(1..=WAVES).contains(&wave) {
        return warn!("the waves are numbered from 1 to {WAVES}");
    }
    if !Siege::of(world).scripts.is_running(waves::CAMPAIGN) {
        return warn!("no invasion is under way");
    }
    world.entities.of_class::<Monster>().into_iter().for_each(|id| world.remove(id));
    let siege = Siege::of(world);
    siege.queue.clear();
    siege.tide = Tide::Lull;
    siege.scripts.start_at(waves::CAMPAIGN, &waves::mark(wave));
}
