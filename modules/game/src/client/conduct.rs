//! How often a client may speak or change its name, and which names it may take.

use harena_sdk::{ClientId, text};
use harena_shared::MeansOfDeath;
use serde::{Deserialize, Serialize};

use crate::admin::{self, Flag};
use crate::combat::Hit;
use crate::{World, cvars};

/// The name of everybody who has not chosen one.
const UNCHOSEN: &str = "unnamedplayer";
/// What a name leaves for the number that sets it apart from its namesake.
const MAX_STEM: usize = 27;

/// What a client has done that limits or colours what it does next.
#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conduct {
    /// Each message adds `g_floodMinTime` to this level time.
    talked_until: i32,
    renamed_at: Option<i32>,
    renames: i32,
    /// An admin has just given it the name in its userinfo.
    pub name_imposed: bool,
    /// How many votes it has called among all, and how many in its team.
    pub votes_called: [i32; 2],
    /// Whom it has yet to taunt for killing it.
    pub killer: Option<ClientId>,
    /// Whom it has yet to taunt for dying, and whether of the gauntlet.
    pub victim: Option<(ClientId, bool)>,
}

/// A name as people compare them: without colours, capitals or spaces around it.
pub(crate) fn plain(name: &str) -> String {
    text::strip_colors(name).trim().to_ascii_lowercase()
}

/// Counts a message against a client, or tells it to wait. Returns whether the message may go out.
pub(crate) fn may_talk(world: &mut World, id: ClientId) -> bool {
    let cost = world.cvars.flood_cost.get();
    if cost <= 0 || is_trusted(world, id) || !cvars::engine::<bool>("sv_floodProtect") {
        return true;
    }
    let talked_until = &mut world.clients[id].conduct.talked_until;
    let backlog = talked_until.saturating_sub(world.time).max(0);
    let wait = backlog.saturating_sub(world.cvars.flood_allowance.get().max(0));
    if wait > 0 {
        world.tell(id, &format!("You are flooding; wait {} s.", wait.unsigned_abs().div_ceil(1000)));
    } else {
        *talked_until = world.time.saturating_add(backlog).saturating_add(cost);
    }
    wait <= 0
}

/// The name of a client that asks for `wanted`: that, or else its old one, or for a newcomer one like it.
pub(super) fn settle_name(world: &mut World, id: ClientId, wanted: String) -> String {
    let client = &mut world.clients[id];
    let (old, imposed) = (client.name.clone(), std::mem::take(&mut client.conduct.name_imposed));
    if wanted == old || imposed || client.bot.is_some() {
        return wanted;
    }
    let refusal = owner_of(world, id, &wanted).or_else(|| objection(world, id).filter(|_| !old.is_empty()));
    let Some(refusal) = refusal else {
        let client = &mut world.clients[id];
        if client.in_match() {
            client.conduct.renamed_at = Some(world.time);
            client.conduct.renames = client.conduct.renames.saturating_add(1);
        }
        return wanted;
    };
    world.tell(id, &refusal);
    let name = if old.is_empty() { stand_in(world, id, &wanted) } else { old };
    write_name(world, id, &name);
    name
}

/// Why a client cannot have this name, if it is somebody else's.
pub(crate) fn owner_of(world: &World, id: ClientId, name: &str) -> Option<String> {
    let wanted = plain(name);
    if wanted == UNCHOSEN {
        None
    } else if world
        .clients
        .connected()
        .any(|other| other != id && plain(&world.clients[other].name) == wanted)
    {
        Some(format!("The name {name}^7 is in use."))
    } else {
        admin::reserves(world, id, &wanted).then(|| format!("The name {name}^7 belongs to an admin."))
    }
}

/// Puts a name in a client's userinfo, where `status` and `kick` look. Returns whether there was room.
pub(crate) fn write_name(world: &mut World, id: ClientId, name: &str) -> bool {
    let mut userinfo = world.server.userinfo(id);
    userinfo.set("name", name);
    world.server.set_userinfo(id, &userinfo).is_ok()
}

/// Gives both sides of a frag something to taunt with.
pub(crate) fn note_frag(world: &mut World, victim: ClientId, hit: &Hit) {
    let killer = hit.attacker.filter(|&killer| killer != victim);
    world.clients[victim].conduct.killer = killer;
    if let Some(killer) = killer {
        let conduct = &mut world.clients[killer].conduct;
        (conduct.killer, conduct.victim) = (None, Some((victim, hit.means == MeansOfDeath::GAUNTLET)));
    }
}

fn is_trusted(world: &World, id: ClientId) -> bool {
    world.clients[id].local || world.clients[id].bot.is_some() || admin::allows(world, id, Flag::FLOODS)
}

/// Why a client cannot change its name just now.
fn objection(world: &World, id: ClientId) -> Option<String> {
    let conduct = &world.clients[id].conduct;
    let (pause, most) = (world.cvars.rename_pause.get(), world.cvars.max_renames.get());
    if admin::is_muted(world, id) {
        Some("You cannot change your name while you are muted.".to_owned())
    } else if is_trusted(world, id) {
        None
    } else if conduct.renamed_at.is_some_and(|then| world.time - then < pause.saturating_mul(1000)) {
        Some(format!("You may change your name once in {pause} seconds."))
    } else {
        (1..=conduct.renames)
            .contains(&most)
            .then(|| format!("You may change your name {most} times in a match."))
    }
}

/// A free name like `wanted`.
fn stand_in(world: &World, id: ClientId, wanted: &str) -> String {
    let stem: String = wanted.chars().take(MAX_STEM).collect();
    let mut numbered = (2..100).map(|number| format!("{stem}({number})"));
    numbered.find(|name| owner_of(world, id, name).is_none()).unwrap_or_else(|| format!("Nameless{}", id.0))
}
