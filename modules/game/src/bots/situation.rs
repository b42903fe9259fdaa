//! How the objectives stand for one team. Bots know a game type only by this.

use glam::Vec3;
use harena_sdk::ClientId;
use harena_shared::Team;

use crate::objectives::{self, Kind, Objective, State};
use crate::{World, rounds, teams};

pub(super) struct Situation<'a> {
    pub team: Team,
    /// What the team is out for: a flag, an obelisk, or the source of skulls.
    pub prize: Option<&'a Objective>,
    /// What it must keep the enemy from.
    pub ward: Option<&'a Objective>,
    /// Where it brings a flag or skulls.
    pub goal: Option<&'a Objective>,
    /// The mate who has the flag, or the most skulls.
    pub carrier: Option<ClientId>,
    /// The foe who has a flag.
    pub thief: Option<ClientId>,
    all: &'a [Objective],
}

impl<'a> Situation<'a> {
    pub fn of(world: &'a World, team: Team) -> Self {
        let all = world.level.objectives.as_slice();
        let attackers = rounds::attackers(world);
        let prize = all.iter().find(|it| match it.kind {
            Kind::Flag | Kind::Obelisk => it.team != team,
            kind => kind == Kind::Generator,
        });
        let bearer = |ours: bool| {
            all.iter().find_map(|it| match it.state {
                State::Carried(id) if (world.clients[id].team == team) == ours => Some(id),
                _ => None,
            })
        };
        let harvester = || {
            let laden = teams::members(world, team).filter(|&id| objectives::skulls(world, id) > 0);
            laden.max_by_key(|&id| objectives::skulls(world, id))
        };
        Self {
            team,
            prize: prize.filter(|_| attackers.is_none_or(|it| it == team)),
            ward: base_of(all, team).filter(|_| attackers != Some(team)),
            goal: goal_of(all, team),
            carrier: bearer(true).or_else(harvester),
            thief: bearer(false),
            all,
        }
    }

    /// The team's own flag, if it lies away from home.
    pub fn stray(&self) -> Option<&'a Objective> {
        self.ward.filter(|it| it.kind == Kind::Flag && it.state == State::Dropped)
    }

    /// Where to look for a thief: where a flag must be brought, or where the only one was taken.
    pub fn ambush(&self) -> Option<Vec3> {
        let neutral = self.prize.filter(|it| it.team == Team::Free);
        neutral.or(goal_of(self.all, teams::opponent(self.team))).map(|it| it.home)
    }

    /// The control points, each with its number among them.
    pub fn points(&self) -> impl Iterator<Item = (u8, &'a Objective)> + use<'a> {
        (0..=u8::MAX).zip(self.all.iter().filter(|it| it.kind == Kind::Point))
    }

    /// The skulls that the team can score with.
    pub fn skulls(&self) -> impl Iterator<Item = &'a Objective> + use<'a> {
        let team = self.team;
        self.all.iter().filter(move |it| it.kind == Kind::Skull && it.team != team && it.entity.is_some())
    }
}

/// What stands in the middle of a team's base.
pub(super) fn base_of(all: &[Objective], team: Team) -> Option<&Objective> {
    let marks_a_base = |kind| matches!(kind, Kind::Flag | Kind::Base | Kind::Obelisk | Kind::Receptacle);
    all.iter().find(|it| it.team == team && marks_a_base(it.kind))
}

fn goal_of(all: &[Objective], team: Team) -> Option<&Objective> {
    let theirs = all.iter().find(|it| matches!(it.kind, Kind::Base | Kind::Receptacle) && it.team != team);
    theirs.or_else(|| all.iter().find(|it| it.kind == Kind::Flag && it.team == team))
}
