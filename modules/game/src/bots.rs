//! Computer players.
//!
//! A bot is a client like any other: all it does in a frame is to make up a user command. Some ten times a
//! second it looks around, chooses a weapon and a mark, and settles on a course. The engine finds the routes
//! and reads the characters' files, and keeps nothing that a saved game would miss.
//!
//! In a team game each bot has a [`Role`], which follows from the [objectives](crate::objectives) of the
//! match, and gives way to what a person of its team tells it.
//!
//! A mod steers a bot by its [`Bot::order`], or all of them by the hooks of a [`Rule`](crate::Rule):
//!
//! ```
//! use harena_game::bots::{Order, Task};
//! use harena_game::prelude::*;
//!
//! /// Bots with nothing else to do go for whoever leads.
//! struct Envy;
//!
//! impl Rule for Envy {
//!     fn bot_order(&self, world: &mut World, bot: ClientId, order: Option<Order>) -> Option<Order> {
//!         let leader = world.level.ranking.first().filter(|&&leader| leader != bot);
//!         order.or(leader.map(|leader| Order::new(Task::Attack(leader.entity()))))
//!     }
//! }
//! ```

mod aim;
mod arsenal;
mod character;
mod charges;
mod errands;
mod footing;
mod footwork;
mod gadgets;
mod hearing;
mod inventory;
pub(crate) mod landmarks;
mod legs;
mod mind;
mod obedience;
mod orders;
mod plan;
mod radio;
mod refuge;
mod roles;
pub(crate) mod roster;
mod scene;
mod senses;
mod sentences;
mod side;
mod sites;
mod situation;
mod speech;
mod supplies;
mod switches;
mod tactics;

use std::collections::BTreeSet;

use harena_sdk::{ClientId, Info, text};
use serde::{Deserialize, Serialize};

use self::character::Character;
use self::charges::Charge;
use self::hearing::Backlog;
pub(crate) use self::hearing::{hear, hear_voice};
use self::landmarks::Landmark;
use self::mind::Mind;
pub use self::orders::{Order, Task};
use self::radio::Radio;
pub use self::roles::Role;
use self::scene::Scene;
use self::side::Side;
use self::speech::Echoes;
pub use self::speech::remark;
pub(crate) use self::speech::{notice_arrival, notice_departure, notice_result};
use self::switches::Barriers;
use crate::client::{Connection, connection, input};
use crate::combat::{Hit, death};
use crate::{World, teams};

/// What steers a client that no person does.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bot {
    /// From 1 to 5.
    pub skill: f32,
    /// What it has been told to do. This outlasts a death, and is cleared when it is done or has run out.
    pub order: Option<Order>,
    /// Its part in its team, which it plays when it has no order. [`Rule::bot_role`](crate::Rule::bot_role)
    /// changes it.
    pub role: Role,
    /// What a person has told it to do, and the squad that one has put it in.
    charge: Option<Charge>,
    squad: Option<String>,
    /// When a bot that was added with a delay enters the match.
    enters_at: Option<i32>,
    /// Empty while the bot thinks, so that it can change while it looks at the world.
    mind: Option<Box<Mind>>,
}

impl Bot {
    /// The bot that `userinfo` describes. A `newcomer` has not come along from the last map.
    pub(crate) fn new(world: &mut World, userinfo: &Info, newcomer: bool) -> Self {
        let skill = text::float(userinfo.get("skill").unwrap_or_default()).clamp(1.0, 5.0);
        let character = Character::load(world, userinfo.get("characterfile"), skill);
        Self { skill, mind: Some(Box::new(Mind::new(character, newcomer))), ..Self::default() }
    }
}

/// What the bots of a match have in common.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Commons {
    /// When the roster is next looked at.
    next_census: i32,
    /// The bots of a single-player arena that have yet to be added, and the delay of the first.
    invited: Option<(Vec<String>, i32)>,
    /// No bot starts another line of chat before then.
    quiet_until: i32,
    echoes: Echoes,
    backlog: Backlog,
    radio: Radio,
    /// Red and blue.
    sides: [Side; 2],
    landmarks: Vec<Landmark>,
    barriers: Barriers,
    /// The files that have been complained of, and are not asked again.
    damaged: BTreeSet<String>,
}

impl Commons {
    pub fn new(time: i32) -> Self {
        // The clients of the last map need a moment to come back before they are counted.
        Self { next_census: time + 1000, ..Self::default() }
    }
}

pub(crate) fn run(world: &mut World) {
    if !world.level.phase.shows_scores() {
        roster::take_census(world);
    }
    switches::review_barriers(world);
    hearing::catch_up(world);
    let mut bots = world.clients.matching(|client| client.bot.is_some()).peekable();
    if bots.peek().is_none() {
        return;
    }
    if world.level.game_type.has_teams() && !world.level.phase.shows_scores() {
        teams::BOTH.into_iter().for_each(|team| side::review(world, team));
    }
    radio::transmit(world);
    let scene = Scene::observe(world);
    for id in bots {
        play(world, id, &scene);
    }
}

/// A living player has lost health or armour, and may have died of it.
pub(crate) fn notice_wound(world: &mut World, victim: ClientId, hit: &Hit) {
    let (time, dead) = (world.time, !world.clients[victim].is_alive());
    with_mind(world, victim, |mind, _| mind.suffer(hit, victim, dead, time));
    if dead {
        speech::notice_death(world, victim, hit);
    } else {
        speech::notice_hit(world, victim, hit);
    }
}

fn play(world: &mut World, id: ClientId, scene: &Scene) {
    let (time, client) = (world.time, &mut world.clients[id]);
    if client.connection == Connection::Loading {
        if client.bot.as_mut().is_some_and(|bot| bot.enters_at.take_if(|&mut due| due <= time).is_some()) {
            connection::begin(world, id);
        }
        return;
    }
    let outcome = with_mind(world, id, |mind, world| (mind.act(world, id, scene), mind.is_trapped(time)));
    match outcome {
        Some((_, true)) if world.clients[id].is_alive() && !world.level.phase.shows_scores() => {
            death::suicide(world, id);
        }
        Some((command, _)) if !world.level.phase.shows_scores() => input::apply(world, id, command),
        _ => {}
    }
}

/// Lends a client's mind to `work`, unless it is a person's, or is lent already.
fn with_mind<R>(world: &mut World, id: ClientId, work: impl FnOnce(&mut Mind, &mut World) -> R) -> Option<R> {
    let mut mind = world.clients[id].bot.as_mut()?.mind.take()?;
    let result = work(&mut mind, world);
    world.clients[id].bot.as_mut()?.mind = Some(mind);
    Some(result)
}
