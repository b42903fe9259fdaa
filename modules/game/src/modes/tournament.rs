//! Duels, and the queue for them.

use harena_sdk::ClientId;
use harena_shared::Team;

use crate::client::connection;
use crate::client::spectate::Camera;
use crate::intermission::{self, Phase};
use crate::{Rule, Verdict, World, teams, warmup};

/// Two play while the rest queue. The winner stays on, and each duel starts with a warm-up.
pub struct Tournament;

impl Rule for Tournament {
    fn admit_player(&self, world: &World, client: ClientId, _: Team) -> Result<(), String> {
        match seated(world).filter(|&id| id != client).count() {
            0 | 1 => Ok(()),
            _ => Err("Two are playing; you are in the queue.".to_owned()),
        }
    }

    /// Walking out of a duel loses it. The other wins it, unless they were behind.
    fn withdraw(&self, world: &mut World, client: ClientId) {
        let under_way = world.level.phase == Phase::Playing && world.level.warmup.is_none();
        if let Some(other) = world.clients.players().find(|&id| id != client).filter(|_| under_way) {
            add_to_record(world, client, 0, 1);
            if world.clients[other].score() >= world.clients[client].score() {
                add_to_record(world, other, 1, 0);
            }
        }
    }

    fn frame(&self, world: &mut World) {
        if world.level.phase != Phase::Playing {
            return;
        }
        let queue =
            world.clients.matching(|it| it.in_match() && !it.is_playing() && it.camera == Camera::Free);
        let (seated, waiting) = (seated(world).count(), queue.clone().count());
        // Somebody who is alone on the server may go on watching.
        let next =
            queue.min_by_key(|&id| world.clients[id].ticket).filter(|_| seated < 2 && seated + waiting >= 2);
        if world.clients.players().count() == 1 {
            warmup::begin(world);
        }
        if let Some(next) = next.filter(|_| !teams::is_locked(world, Team::Free)) {
            teams::change(world, next, Team::Free);
        }
    }

    fn finish(&self, world: &mut World) {
        if let Some([winner, loser]) = result(world) {
            add_to_record(world, winner, 1, 0);
            add_to_record(world, loser, 0, 1);
        }
    }

    fn move_on(&self, world: &mut World) -> Verdict {
        if let Some([_, loser]) = result(world) {
            teams::change(world, loser, Team::Spectator);
        }
        intermission::restart(world);
        Verdict::Deny
    }
}

/// The duellists, even if they are still loading.
fn seated(world: &World) -> impl Iterator<Item = ClientId> {
    world.clients.connected().filter(|&id| world.clients[id].team != Team::Spectator)
}

/// The winner and the loser.
fn result(world: &World) -> Option<[ClientId; 2]> {
    let [first, second] = *world.level.ranking.first_chunk()?;
    let [winner, loser] = [first, second].map(|id| &world.clients[id]);
    (loser.is_playing() && winner.score() > loser.score()).then_some([first, second])
}

fn add_to_record(world: &mut World, id: ClientId, wins: i32, losses: i32) {
    let record = &mut world.clients[id].record;
    (record.wins, record.losses) = (record.wins.saturating_add(wins), record.losses.saturating_add(losses));
    connection::read_userinfo(world, id);
}
