//! Watching through a player's eyes, as spectators and the eliminated do.
//!
//! A follower keeps its own state. Only what the engine is told of it is the other player's.

use harena_sdk::{ClientId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{Buttons, EntityFlags, MoveFlags, Team, movement};
use serde::{Deserialize, Serialize};

use super::{Client, Clients, connection};
use crate::{World, teams};

/// How a spectator watches. Only a free one waits for a turn in a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Camera {
    /// It flies, or follows whom it likes.
    #[default]
    Free,
    /// It sees only the scores.
    Scoreboard,
    /// It follows whoever has the lowest slot.
    First,
    /// It follows whoever has the next.
    Second,
}

impl Camera {
    pub(super) const ALL: [Self; 4] = [Self::Free, Self::Scoreboard, Self::First, Self::Second];

    /// The one that an argument of `team` asks for.
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "s" | "spectator" => Some(Self::Free),
            "score" | "scoreboard" => Some(Self::Scoreboard),
            "follow1" => Some(Self::First),
            "follow2" => Some(Self::Second),
            _ => None,
        }
    }
}

/// Those who watch through a player's eyes.
pub fn followers(world: &World, id: ClientId) -> impl Iterator<Item = ClientId> + use<> {
    world.clients.matching(|client| client.following == Some(id))
}

/// Has a client without a body follow `target`, if it may. With `None` it flies on from where it was looking.
pub fn follow(world: &mut World, id: ClientId, target: Option<ClientId>) {
    if world.clients[id].has_body() || target.is_some_and(|target| !may_follow(world, id, target)) {
        return;
    }
    if std::mem::replace(&mut world.clients[id].following, target).is_some() && target.is_none() {
        let client = &mut world.clients[id];
        let view = client.state.view_angles.with_z(0.0);
        movement::set_view_angles(&mut client.state, &client.command, view);
        client.state.flags ^= EntityFlags::TELEPORT.bits();
    }
}

/// Acts on the buttons that a client without a body has just pressed. Returns whether that is all it does
/// with this command, as it is not flying.
pub(super) fn steer(world: &mut World, id: ClientId, pressed: Buttons) -> bool {
    if pressed.contains(Buttons::ATTACK) && world.clients[id].camera != Camera::Scoreboard {
        cycle(world, id, true);
    } else if pressed.contains(Buttons::USE_HOLDABLE) && world.clients[id].following.is_some() {
        stop(world, id);
    }
    let pinned = must_follow(world, id);
    let client = &mut world.clients[id];
    let still = pinned || client.following.is_some() || client.camera == Camera::Scoreboard;
    if still {
        client.state.command_time = client.command.server_time;
    }
    still
}

pub(crate) fn set_camera(world: &mut World, id: ClientId, camera: Camera) {
    follow(world, id, None);
    world.clients[id].camera = camera;
}

/// The command `follow`. Without a name it stops.
pub(super) fn follow_named(world: &mut World, id: ClientId, name: &str) {
    if name.is_empty() {
        return stop(world, id);
    }
    match connection::find(world, name) {
        Err(problem) => world.tell(id, &problem),
        Ok(target) if !may_follow(world, id, target) => world.tell(id, "You cannot follow that player."),
        Ok(target) if step_aside(world, id) => {
            world.clients[id].camera = Camera::Free;
            follow(world, id, Some(target));
        }
        Ok(_) => {}
    }
}

/// The commands `follownext` and `followprev`.
pub(super) fn follow_another(world: &mut World, id: ClientId, forwards: bool) {
    if step_aside(world, id) {
        cycle(world, id, forwards);
    }
}

/// Keeps each follower with somebody whom it may follow.
pub(crate) fn run(world: &mut World) {
    if world.level.phase.shows_scores() {
        return;
    }
    for id in world.clients.matching(|client| client.in_match() && !client.has_body()) {
        let Client { camera, following, .. } = world.clients[id];
        let lost = following.is_some_and(|target| !may_follow(world, id, target));
        if let Camera::First | Camera::Second = camera {
            let target = world.clients.matching(Client::has_body).nth(usize::from(camera == Camera::Second));
            follow(world, id, target);
        } else if lost || following.is_none() && must_follow(world, id) {
            follow(world, id, None);
            // In a round the show goes on with the survivors.
            if world.level.round.is_some() {
                cycle(world, id, true);
            }
        }
        // Writing also has the follower's view published in this frame.
        if let Some(target) = world.clients[id].following {
            let PlayerState { origin, view_angles, .. } = world.clients[target].state;
            let own = &mut world.clients[id].state;
            (own.origin, own.view_angles, own.velocity) = (origin, view_angles, Default::default());
        }
        world.clients[id].state.set_move_flags(MoveFlags::SCOREBOARD, camera == Camera::Scoreboard);
    }
}

/// What a client is shown in place of its own state, if it follows somebody.
pub(crate) fn view(clients: &Clients, id: ClientId) -> Option<PlayerState> {
    let client = &clients[id];
    let mut view = Some(&clients[client.following?]).filter(|target| target.has_body())?.state;
    view.set_move_flags(MoveFlags::FOLLOW, true);
    if client.is_playing() {
        view.persistant = client.state.persistant;
    }
    Some(view)
}

fn stop(world: &mut World, id: ClientId) {
    if !must_follow(world, id) {
        set_camera(world, id, Camera::Free);
    }
}

/// A player who asks to follow becomes a spectator. Returns whether the client can follow now.
fn step_aside(world: &mut World, id: ClientId) -> bool {
    let client = &world.clients[id];
    // One who has just died in a round is about to watch anyway, and would not want to leave the team.
    let falling = world.level.round.is_some() && !client.is_alive();
    !client.has_body() || !falling && teams::request(world, id, Team::Spectator)
}

fn cycle(world: &mut World, id: ClientId, forwards: bool) {
    let from = world.clients[id].following.unwrap_or(id).0;
    let steps = |to: &ClientId| if forwards { to.0.wrapping_sub(from) } else { from.wrapping_sub(to.0) };
    let candidates = world.clients.players().filter(|&target| may_follow(world, id, target));
    if let Some(next) = candidates.min_by_key(|to| steps(to).wrapping_sub(1)) {
        world.clients[id].camera = Camera::Free;
        follow(world, id, Some(next));
    }
}

fn may_follow(world: &World, id: ClientId, target: ClientId) -> bool {
    target != id
        && world.clients[target].has_body()
        && (lock(world, id) < 1 || teams::are_mates(world, id, target))
}

fn must_follow(world: &World, id: ClientId) -> bool {
    lock(world, id) > 1
}

/// `elimination_lockspectator`, for those whom it binds.
fn lock(world: &World, id: ClientId) -> i32 {
    let bound = world.clients[id].eliminated && world.level.game_type.has_teams();
    if bound { world.cvars.lock_spectators.get() } else { 0 }
}
