//! One-flag capture the flag.

use harena_sdk::ClientId;
use harena_shared::{ItemKind, ItemSpec, Team, TeamItem};

use super::flags;
use crate::combat::Hit;
use crate::objectives::{Kind, Objective};
use crate::{Rule, World, teams};

/// A neutral flag stands in the middle. A team scores by carrying it to the other's flag.
pub struct OneFlag;

impl Rule for OneFlag {
    fn start(&self, world: &mut World) {
        flags::raise(world, Kind::Flag, Team::Free);
        for team in teams::BOTH {
            flags::raise(world, Kind::Base, team);
        }
    }

    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered || matches!(item.kind, ItemKind::Team(TeamItem::Flag(_)))
    }

    fn reach(&self, world: &mut World, client: ClientId, index: usize) -> bool {
        match world.level.objectives[index] {
            Objective { kind: Kind::Flag, .. } => flags::take(world, client, index),
            Objective { kind: Kind::Base, team, .. } if team != world.clients[client].team => {
                flags::capture(world, client, index);
            }
            _ => return false,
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
