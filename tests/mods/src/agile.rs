//! The stock game with a tenth more acceleration in the air, which no stock cgame expects.

#![no_main]

use harena_game::{Match, Mod, Rule, Rules, World};
use harena_sdk::EntityId;
use harena_sdk::glam::{Vec2, Vec3};

struct Agile;

impl Rule for Agile {
    fn frame(&self, world: &mut World) {
        let seconds = (world.time - world.level.previous_time) as f32 / 1000.0;
        for id in world.clients.players() {
            let client = &mut world.clients[id];
            let keys = Vec2::new(client.command.forward.into(), -f32::from(client.command.right));
            let wish =
                Vec2::from_angle(client.state.view_angles.y.to_radians()).rotate(keys.normalize_or_zero());
            if client.state.ground_entity == i32::from(EntityId::NONE.0) {
                client.state.velocity += Vec3::from((wish, 0.0)) * 0.1 * client.state.speed as f32 * seconds;
            }
        }
    }
}

impl Mod for Agile {
    fn extend(rules: &mut Rules) {
        rules.add(Self);
    }
}

harena_sdk::export_game!(Match<Agile>);
