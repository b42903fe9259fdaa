//! The end of a single-player match: the podium, and the results for the menus.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, EntityId, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityKind, Event, Persistant, Weapon, angles};
use serde::{Deserialize, Serialize};

use crate::client::{Client, spawn};
use crate::entity::{Entity, Kind};
use crate::map::Place;
use crate::{Class, Rule, Verdict, World, effects, operator, scores};

const PODIUM: &str = "models/mapobjects/podium/podium4.md3";
/// Where the first three stand on it: towards the camera, to their left, and up.
const STEPS: [Vec3; 3] =
    [Vec3::new(0.0, 0.0, 74.0), Vec3::new(-10.0, -60.0, 54.0), Vec3::new(-19.0, 60.0, 45.0)];
/// When the winner starts to gesture, and for how long, in milliseconds.
const GESTURE_DELAY: i32 = 2000;
const GESTURE_TIME: i32 = 2294;

/// The best three are shown on a podium, and the menus decide what comes next.
pub struct SinglePlayer;

/// The figure on the top step.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PodiumWinner {
    has_gestured: bool,
}

impl Rule for SinglePlayer {
    fn start(&self, world: &mut World) {
        effects::model(world, PODIUM);
    }

    fn finish(&self, world: &mut World) {
        let standings = scores::standings(world);
        build_podium(world, &standings);
        // Only a player in the server's own process has the menus that take this command.
        if let Some(player) = world.clients.matching(Client::is_host).next() {
            operator::queue(&results(world, player, &standings));
        }
    }

    fn move_on(&self, world: &mut World) -> Verdict {
        let menus = world.clients.matching(Client::is_host).count() > 0;
        if menus { Verdict::Deny } else { Verdict::Allow }
    }
}

impl Class for PodiumWinner {
    const NAME: &str = "podium_winner";

    fn think(&mut self, world: &mut World, id: EntityId) {
        let figure = &mut world.entities[id];
        if std::mem::replace(&mut self.has_gestured, true) {
            return stance(figure.state.weapon()).start(&mut figure.state.torso_anim);
        }
        Animation::TorsoGesture.start(&mut figure.state.torso_anim);
        figure.think_at = Some(world.time + GESTURE_TIME);
        effects::add(world, id, Event::TAUNT, 0);
    }
}

/// Ends the winner's gesture, or keeps it from starting.
pub(super) fn calm_winner(world: &mut World) {
    for id in world.entities.of_class::<PodiumWinner>() {
        world.entities[id].think_at = Some(world.time);
        if let Some(winner) = world.entities[id].class_mut::<PodiumWinner>() {
            winner.has_gestured = true;
        }
    }
}

fn build_podium(world: &mut World, standings: &[ClientId]) {
    let (camera, view) = spawn::overlook(world);
    let distance = world.cvars.podium_distance.get().clamp(0.0, 1000.0);
    let drop = world.cvars.podium_drop.get().clamp(-1000.0, 1000.0);
    let foot = camera + angles::forward(view) * distance - Vec3::Z * drop;
    let facing = Vec3::new(0.0, angles::from_vector(camera - foot).y, 0.0);
    let forward = angles::forward(facing);
    let dress = |mut entity: Entity| {
        entity.state.rotation = Trajectory::stationary(facing);
        Entity { audience: Audience::Everybody, ..entity }
    };

    let mut podium = dress(Entity::new(Kind::Place(Place::Marker), foot));
    podium.state.model = effects::model(world, PODIUM);
    world.spawn(podium);
    for (place, (&id, step)) in standings.iter().zip(STEPS).enumerate() {
        let origin = foot + forward * step.x + Vec3::Z.cross(forward) * step.y + Vec3::Z * step.z;
        let mut figure = dress(match place {
            0 => Entity {
                think_at: Some(world.time + GESTURE_DELAY),
                ..Entity::custom(PodiumWinner { has_gestured: false }, origin)
            },
            _ => Entity::new(Kind::Place(Place::Marker), origin),
        });
        let held = Some(world.clients[id].state.weapon()).filter(|&weapon| weapon != Weapon::NONE);
        let (state, weapon) = (&mut figure.state, held.unwrap_or(Weapon::MACHINEGUN));
        (state.kind, state.client, state.weapon) = (EntityKind::PLAYER.0, id.0.into(), weapon.0);
        (state.legs_anim, state.torso_anim) = (Animation::LegsIdle.wire(), stance(weapon).wire());
        state.ground_entity = EntityId::WORLD.0.into();
        world.spawn(figure);
    }
}

fn stance(weapon: Weapon) -> Animation {
    if weapon == Weapon::GAUNTLET { Animation::TorsoStand2 } else { Animation::TorsoStand }
}

/// The command `postgame`: what `player` has achieved, then each player's slot, rank and score.
fn results(world: &World, player: ClientId, standings: &[ClientId]) -> String {
    let client = &world.clients[player];
    let count = |slot| client.state.persistant(slot);
    let feats = [
        client.accuracy.percent(),
        count(Persistant::IMPRESSIVE_COUNT),
        count(Persistant::EXCELLENT_COUNT),
        count(Persistant::GAUNTLET_FRAG_COUNT),
        client.score(),
        scores::is_perfect(client).into(),
    ];
    let rows = standings.iter().flat_map(|&id| {
        [id.0.into(), world.clients[id].state.persistant(Persistant::RANK), world.clients[id].score()]
    });
    let feats = if client.is_playing() { feats } else { [0; 6] };
    let numbers: String = feats.into_iter().chain(rows).map(|number| format!(" {number}")).collect();
    format!("postgame {} {}{numbers}", standings.len(), player.0)
}
