//! Which model each client is seen in: the one it asks for, the viewer's own, or one on loan until there is time
//! to load.

use std::rc::Rc;

use harena_sdk::{ClientId, EntityState, get_cvar};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Team};

use super::{Costume, Outfit};
use crate::{Stage, world};

/// What each client wears.
pub(crate) struct Wardrobe([Option<Fitting>; ClientId::COUNT]);

impl Default for Wardrobe {
    fn default() -> Self {
        Self([const { None }; ClientId::COUNT])
    }
}

struct Fitting {
    /// What it was made for.
    costume: Costume,
    side: Option<Team>,
    outfit: Option<Rc<Outfit>>,
    on_loan: bool,
}

/// The body in which client number `client` is shown, as `cg_forceModel` and `cg_deferPlayers` have it.
pub fn outfit_of(stage: &mut Stage, client: i32) -> Option<Rc<Outfit>> {
    let may_wait = stage.settings.defer_players.get() && stage.state.timeline.has_begun();
    fit(stage, world::client(client)?, may_wait)
}

/// The body of a player, a corpse or an actor.
pub fn outfit_on(stage: &mut Stage, wearer: &EntityState) -> Option<Rc<Outfit>> {
    match wearer.kind() {
        EntityKind::ACTOR => stage.media.outfit(stage.state.server.costume_of(wearer)?),
        _ => outfit_of(stage, wearer.client),
    }
}

/// Loads every model that has been put off.
pub(crate) fn load_all(stage: &mut Stage) {
    for client in (0..ClientId::COUNT as u8).map(ClientId) {
        fit(stage, client, false);
    }
}

/// Does that when a pause can cost the viewer nothing.
pub(crate) fn load_in_lull(stage: &mut Stage) {
    let state = &stage.state;
    if state.scores.held || !state.is_playing() || state.player.health() <= 0 || state.server.warmup != 0 {
        load_all(stage);
    }
}

fn fit(stage: &mut Stage, client: ClientId, may_wait: bool) -> Option<Rc<Outfit>> {
    let (server, media) = (&stage.state.server, &mut stage.media);
    let info = server.client(client)?;
    let viewer = server.client(stage.state.client).filter(|_| stage.settings.force_model.get());
    let costume = &viewer.unwrap_or(info).costume;
    let side = Some(info.team).filter(|team| matches!(team, Team::Red | Team::Blue));
    if let Some(fitting) = &media.wardrobe.0[client.index()]
        && (&fitting.costume, fitting.side) == (costume, side)
        && (may_wait || !fitting.on_loan)
    {
        return fitting.outfit.clone();
    }

    let wanted = costume.clone().for_team(info.team);
    // Who changes their own model, or adds a bot to their own match, expects to see it.
    let expected =
        client == stage.state.client || info.is_bot && get_cvar("sv_running").is_some_and(|on| on == "1");
    // A loan keeps the team's colour, or friends would be shot.
    let lender = media.wardrobe.0.iter().flatten().find(|other| other.side == side && other.outfit.is_some());
    let loan = lender
        .filter(|_| may_wait && !expected && !media.has_outfit(&wanted))
        .and_then(|it| it.outfit.clone());
    let on_loan = loan.is_some();
    let outfit = loan.or_else(|| media.outfit(&wanted));
    media.wardrobe.0[client.index()] =
        Some(Fitting { costume: costume.clone(), side, outfit: outfit.clone(), on_loan });
    outfit
}
