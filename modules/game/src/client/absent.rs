//! The scores of players who have left the match, kept in case they come back to it.

use std::collections::VecDeque;

use harena_sdk::ClientId;
use harena_shared::Persistant;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::admin::{is_guid, same_guid};
use crate::scores::Accuracy;

/// How many are remembered. The one who left first makes room.
const MOST: usize = ClientId::COUNT;

/// Those who have left, in that order.
pub(crate) type Absentees = VecDeque<Absentee>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Absentee {
    guid: String,
    persistant: [i32; 16],
    accuracy: Accuracy,
    /// Milliseconds in the match.
    played: i32,
}

/// Remembers a player who stops playing.
pub(crate) fn store(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    let guid = client.guid.clone();
    if !is_guid(&guid) {
        return world.log(format_args!("Playerstore: Failed to store player. Invalid guid: {guid}"));
    }
    let absentees = &mut world.level.absentees;
    absentees.retain(|absentee| !same_guid(&absentee.guid, &guid));
    if absentees.len() == MOST {
        absentees.pop_front();
    }
    let (place, played) = (absentees.len(), world.time - client.entered_at);
    let (persistant, accuracy) = (client.state.persistant, client.accuracy);
    absentees.push_back(Absentee { guid: guid.clone(), persistant, accuracy, played });
    world.log(format_args!("Playerstore: Stored player with guid: {guid} in {place}"));
}

/// Gives a player who starts playing what they had when they last stopped.
pub(super) fn restore(world: &mut World, id: ClientId) {
    let guid = world.clients[id].guid.clone();
    if !is_guid(&guid) {
        return world.log(format_args!("Playerstore: Failed to restore player. Invalid guid: {guid}"));
    }
    let absentees = &mut world.level.absentees;
    let place = absentees.iter().position(|absentee| same_guid(&absentee.guid, &guid));
    let Some(absentee) = place.and_then(|place| absentees.remove(place)) else {
        return world.log(format_args!("Playerstore: Nothing to restore. Guid: {guid}"));
    };
    let client = &mut world.clients[id];
    client.state.persistant = absentee.persistant;
    client.state.set_persistant(Persistant::SCORE, client.score().max(0));
    (client.accuracy, client.entered_at) = (absentee.accuracy, world.time - absentee.played);
    world.log(format_args!("Restored player with guid: {guid}"));
}
