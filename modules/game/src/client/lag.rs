//! Clients whose input is late, has stopped, or shows nobody at the keys.

use std::collections::VecDeque;

use harena_sdk::console::milliseconds;
use harena_sdk::{ClientId, Info, Sweep, UserCommand};
use harena_shared::prelude::*;
use harena_shared::{Buttons, EntityFlags, movement};
use serde::{Deserialize, Serialize};

use crate::{World, admin, effects};

/// A client that has sent nothing for this many milliseconds is shown as stalled.
const STALLED: i32 = 150;
/// For how many milliseconds others see a player run on whose input is late.
const COAST: i32 = 100;
/// How long before being dropped an idle player is warned, in milliseconds.
const IDLE_WARNING: i32 = 10_000;

/// How many commands `g_truePing` averages.
const PING_SAMPLES: usize = 64;
/// No delay counts for more, in milliseconds.
const WORST_PING: i32 = 999;

/// How late a client sees the match, and what it wants done about that.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    /// Its `cg_delag`.
    pub delag: i32,
    /// Its `cg_cmdTimeNudge`.
    pub nudge: i32,
    delays: VecDeque<i32>,
}

impl Timing {
    pub fn read(&mut self, userinfo: &Info) {
        self.delag = userinfo.integer("cg_delag");
        self.nudge = userinfo.integer("cg_cmdTimeNudge").clamp(-WORST_PING, WORST_PING);
    }
}

/// The ping that the scoreboard shows: the engine's, or with `g_truePing` how old the client's commands are.
pub(crate) fn ping(world: &World, id: ClientId) -> i32 {
    let delays = &world.clients[id].timing.delays;
    match delays.len() as i32 {
        count @ 1.. if world.cvars.true_ping.get() => delays.iter().sum::<i32>() / count,
        _ => world.server.ping(id).into(),
    }
    .clamp(0, WORST_PING)
}

/// Notes the moment at which a frame's snapshots leave.
pub(crate) fn start_clock(world: &mut World) {
    world.level.frame_clock = milliseconds();
}

/// The level time that a client with no lag is drawing now: between the last two frames.
pub(super) fn unlagged_view(world: &World) -> i32 {
    let (last, since) = (world.level.previous_time, milliseconds().wrapping_sub(world.level.frame_clock));
    last + since.min(world.time - last).max(0)
}

/// Notes that input has come.
pub(super) fn hear(world: &mut World, id: ClientId, command: &UserCommand) {
    if world.cvars.true_ping.get() {
        let delay = unlagged_view(world).saturating_sub(command.server_time).clamp(-WORST_PING, WORST_PING);
        let delays = &mut world.clients[id].timing.delays;
        delays.truncate(PING_SAMPLES - 1);
        delays.push_front(delay);
    }
    let client = &mut world.clients[id];
    client.last_input_at = world.time;
    if [command.forward, command.right, command.up] != [0; 3] || command.buttons().contains(Buttons::ATTACK) {
        client.last_active_at = world.time;
    }
}

/// Shows or clears the sign of a stalled connection.
pub(super) fn flag(world: &mut World, id: ClientId) {
    let stalled = missed(world, id) >= STALLED;
    world.clients[id].state.set_flags(EntityFlags::CONNECTION, stalled);
}

/// Carries on the picture of a player whose input is late, so that others see no stutter. The player's own
/// state, and the body that is hit, stay where the last input left them.
pub(super) fn smooth(world: &mut World, id: ClientId) {
    let (late, player) = (missed(world, id).min(COAST), &world.clients[id].state);
    if late <= 0 || !world.cvars.smooth_clients.get() || world.cvars.synchronous.get() {
        return;
    }
    let end = player.origin + player.velocity * (late as f32 / 1000.0);
    let sweep =
        Sweep::new(player.origin, end, world.entities[id.entity()].bounds, movement::solid_mask(player));
    let reached = world.server.trace(&sweep, Some(id.entity())).end;
    world.entities[id.entity()].state.position.base = effects::snap(reached);
}

/// Warns and then drops a player who has been idle for `g_inactivity` seconds.
pub(super) fn drop_if_idle(world: &mut World, id: ClientId) {
    let limit = world.cvars.inactivity.get().saturating_mul(1000);
    let exempt = limit <= 0 || admin::allows(world, id, admin::Flag::IDLES);
    let client = &mut world.clients[id];
    if exempt || client.local || client.bot.is_some() {
        // Whoever is idle when a limit is set gets the whole of it.
        client.last_active_at = world.time;
        return;
    }
    let [before, now] = [world.level.previous_time, world.time].map(|time| time - client.last_active_at);
    let warning = (limit - IDLE_WARNING).max(limit / 2);
    if now >= limit {
        world.server.drop_client(id, "was idle for too long");
    } else if before < warning && now >= warning {
        world.server.center_print(Some(id), "Move, or you will be dropped as idle.");
    }
}

/// Keeps this frame from counting as idle time, for a client that can only watch.
pub(super) fn excuse(world: &mut World, id: ClientId) {
    let (time, elapsed) = (world.time, world.time - world.level.previous_time);
    let since = &mut world.clients[id].last_active_at;
    *since = (*since + elapsed).min(time);
}

/// Whether a person in the match has as good as lost the connection.
pub(crate) fn is_cut_off(world: &World, id: ClientId) -> bool {
    let client = &world.clients[id];
    let delay = i32::from(world.server.ping(id)).max(world.time - client.last_input_at);
    client.in_match() && client.bot.is_none() && delay >= WORST_PING
}

/// The milliseconds of whole frames that have passed without input. A bot's always comes in time.
fn missed(world: &World, id: ClientId) -> i32 {
    let client = &world.clients[id];
    if client.bot.is_some() { 0 } else { world.level.previous_time - client.last_input_at }
}
