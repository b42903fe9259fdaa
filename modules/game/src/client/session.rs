//! What a client takes from one map to the next: its side, its place in the queue and its duel record.
//!
//! The module does not outlive the map, so these are left in cvars.

use harena_sdk::{ClientId, Info, text};
use harena_shared::{GameType, Team};
use serde::{Deserialize, Serialize};

use super::spectate::Camera;
use crate::{World, cvars, teams};

/// The game type that was played last.
const LAST_TYPE: &str = "session";

/// A client's duels on this server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Those it has won.
    pub wins: i32,
    /// Those it has lost or walked out of.
    pub losses: i32,
}

/// Puts a client on a side. A new spectator goes to the back of the queue.
pub(crate) fn seat(world: &mut World, id: ClientId, team: Team) {
    let last = world.clients.connected().map(|other| world.clients[other].ticket).max().unwrap_or(0);
    let client = &mut world.clients[id];
    (client.team, client.ticket) = (team, last.saturating_add(1));
    (client.leads, client.following, client.camera) = (false, None, Camera::Free);
}

/// Gives a client that has just connected the side that it had on the last map, or its first.
pub(super) fn open(world: &mut World, id: ClientId, userinfo: &Info, first_time: bool) {
    let (last, now) = (GameType(cvars::engine(LAST_TYPE)), world.level.game_type);
    let kept: String = cvars::engine(&cvar(id));
    let numbers: Vec<_> = kept.split(' ').map(text::integer).collect();
    match numbers[..] {
        [team, ticket, camera, wins, losses, leads]
            if !first_time && (last == now || last.has_teams() && now.has_teams()) =>
        {
            let client = &mut world.clients[id];
            client.team = Team::from_wire(team)
                .filter(|team| teams::BOTH.contains(team) == now.has_teams())
                .unwrap_or(Team::Spectator);
            client.camera = Camera::ALL.get(camera as usize).copied().unwrap_or_default();
            (client.ticket, client.record) = (ticket, Record { wins, losses });
            if leads != 0 {
                teams::appoint(world, id);
            }
        }
        _ => {
            let team = teams::first_side(world, id, userinfo);
            seat(world, id, team);
        }
    }
}

/// Leaves what the next map will need.
pub(crate) fn store(world: &World) {
    cvars::set(LAST_TYPE, &world.level.game_type.0.to_string());
    for id in world.clients.connected() {
        let client = &world.clients[id];
        let Record { wins, losses } = client.record;
        let numbers =
            [client.team.wire(), client.ticket, client.camera as i32, wins, losses, client.leads.into()];
        cvars::set(&cvar(id), &numbers.map(|number| number.to_string()).join(" "));
    }
}

fn cvar(id: ClientId) -> String {
    format!("session{}", id.0)
}
