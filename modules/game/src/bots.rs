//! A simple opponent. It knows no routes: it feels its way, takes what it sees, and fights whom it sees.
//!
//! A bot is a client like any other. All it does in a frame is to make up a user command.

mod fight;
mod footing;
mod goals;
mod roam;
pub(crate) mod roster;

use glam::Vec3;
use harena_sdk::{ClientId, PlayerState, UserCommand};
use harena_shared::prelude::*;
use harena_shared::{Buttons, Holdable, MoveFlags, angles};
use serde::{Deserialize, Serialize};

use self::fight::Fight;
use self::roam::Roam;
use crate::World;
use crate::client::{Connection, connection, input};
use crate::combat::death;

/// The mind of a bot.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Bot {
    /// From 1 to 5.
    pub skill: f32,
    /// When a bot that was added with a delay enters the match.
    enters_at: Option<i32>,
    fight: Fight,
    roam: Roam,
}

impl Bot {
    pub(crate) fn new(skill: f32) -> Self {
        Self { skill: skill.clamp(1.0, 5.0), ..Self::default() }
    }
}

/// What a bot wants of its legs in this frame.
#[derive(Debug, Clone, Copy, Default)]
struct Gait {
    /// A level unit vector, or zero to stand.
    heading: Vec3,
    jump: bool,
}

pub(crate) fn run(world: &mut World) {
    if world.level.phase.shows_scores() {
        return;
    }
    roster::keep_minimum(world);
    for id in world.clients.matching(|client| client.bot.is_some()) {
        // The mind is lifted out, so that it can change while it looks at the world.
        let Some(mut bot) = world.clients[id].bot.take() else { continue };
        let due = bot.enters_at.take_if(|&mut time| time <= world.time).is_some();
        let command = decide(world, id, &mut bot);
        let hopeless = bot.roam.is_hopeless(world.time);
        world.clients[id].bot = Some(bot);

        if due && world.clients[id].connection == Connection::Loading {
            connection::begin(world, id);
        } else if hopeless {
            death::suicide(world, id);
        } else {
            input::apply(world, id, command);
        }
    }
}

fn decide(world: &mut World, id: ClientId, bot: &mut Bot) -> UserCommand {
    let me = world.clients[id].state;
    if !world.clients[id].is_alive() {
        (bot.fight, bot.roam) = Default::default();
        // The trigger brings a dead player back.
        let buttons = Buttons::ATTACK.bits();
        return UserCommand { server_time: world.time, buttons, ..UserCommand::default() };
    }

    bot.fight.look(world, id, bot.skill);
    let gait = bot.roam.walk(world, id, &bot.fight);
    let (view, mut buttons) = bot.fight.aim(world, id, bot.skill, gait.heading);
    if me.move_flags().contains(MoveFlags::RESPAWNED) {
        buttons = Buttons::empty();
    }
    let in_need = match world.rules.items.holdable_of(&me) {
        Holdable::NONE => false,
        _ => me.health() < 40,
    };
    buttons.set(Buttons::USE_HOLDABLE, in_need);
    let weapon = bot.fight.weapon(&me).0 as u8;
    UserCommand { server_time: world.time, buttons: buttons.bits(), weapon, ..steer(&me, view, gait) }
}

/// The angles and keys that make `me` face `view` and move by `gait`.
fn steer(me: &PlayerState, view: Vec3, gait: Gait) -> UserCommand {
    let facing = angles::basis(Vec3::new(0.0, view.y, 0.0));
    let keys = glam::Vec2::new(gait.heading.dot(facing.forward), gait.heading.dot(facing.right));
    // The larger key sets the speed, so it is pressed fully.
    let keys = keys * (127.0 / keys.abs().max_element().max(0.01));
    UserCommand {
        angles: std::array::from_fn(|axis| {
            angles::to_short(view[axis]).wrapping_sub(me.delta_angles[axis]) & 0xFFFF
        }),
        forward: keys.x.round() as i8,
        right: keys.y.round() as i8,
        up: if gait.jump { 127 } else { 0 },
        ..UserCommand::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_runs_one_way_while_it_faces_another() {
        let me = PlayerState { delta_angles: [0, 1000, 0], ..PlayerState::default() };
        let north = Vec3::new(0.0, 90.0, 0.0);

        let command = steer(&me, north, Gait { heading: Vec3::new(1.0, -1.0, 0.0).normalize(), jump: false });

        assert_eq!((command.forward, command.right, command.angles[1]), (-127, 127, 16384 - 1000));
    }
}
