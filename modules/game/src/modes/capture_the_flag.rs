//! Capture the flag.

use harena_sdk::ClientId;
use harena_shared::{ItemKind, ItemSpec, Powerup, TeamItem};

use super::flags::{self, Deed};
use super::{bonuses, props};
use crate::combat::Hit;
use crate::objectives::{Kind, Objective, State};
use crate::{Rule, World, rounds, teams};

/// Each team has a flag, and scores by bringing the other's to its own while that is at home. A capture also
/// ends a round.
pub struct CaptureTheFlag;

impl Rule for CaptureTheFlag {
    fn start(&self, world: &mut World) {
        for team in teams::BOTH {
            flags::raise(world, Kind::Flag, team);
        }
    }

    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered || matches!(item.kind, ItemKind::Team(TeamItem::Flag(Powerup::RED_FLAG | Powerup::BLUE_FLAG)))
    }

    fn reach(&self, world: &mut World, client: ClientId, index: usize) -> bool {
        let Objective { kind: Kind::Flag, team, state, .. } = world.level.objectives[index] else {
            return false;
        };
        let side = world.clients[client].team;
        match state {
            _ if !rounds::is_live(world) || rounds::attackers(world).is_some_and(|it| it != side) => {}
            _ if team != side => flags::take(world, client, index),
            State::Home => flags::capture(world, client, index),
            _ => {
                props::log_touch(world, client, TeamItem::Flag(props::flag_of(team)));
                bonuses::reward_return(world, client);
                flags::report(
                    world,
                    client,
                    team,
                    Deed::Returned,
                    &format!("returned the {}!", flags::title(team)),
                );
                flags::bring_home(world, index);
            }
        }
        true
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        flags::lose(world, victim, hit);
    }

    fn let_go(&self, world: &mut World, client: ClientId) {
        flags::drop(world, client);
    }

    fn withdraw(&self, world: &mut World, client: ClientId) {
        flags::give_up(world, client);
    }

    fn frame(&self, world: &mut World) {
        flags::run(world);
    }
}
