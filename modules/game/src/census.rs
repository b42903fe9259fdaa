//! The cvars from which admin tools learn who is on the server.

use harena_sdk::Cvar;
use harena_shared::Team;

use crate::{World, cvars};

/// Milliseconds between counts.
const PERIOD: i32 = 1000;

pub(crate) fn run(world: &World) {
    if !world.passes(PERIOD) {
        return;
    }
    let people = world.clients.matching(|client| client.in_match() && client.bot.is_none());
    update("g_humanplayers", world.cvars.people, people.count().to_string());
    update("g_redTeamClientNumbers", world.cvars.red_slots, slots(world, Team::Red));
    update("g_blueTeamClientNumbers", world.cvars.blue_slots, slots(world, Team::Blue));
}

fn slots(world: &World, team: Team) -> String {
    let members = world.clients.matching(|client| client.team == team);
    members.map(|id| id.0.to_string()).collect::<Vec<_>>().join(",")
}

fn update(name: &str, cvar: Cvar<String>, value: String) {
    if cvar.get() != value {
        cvars::set(name, &value);
    }
}
