//! The moments at which a rule has its say.

use std::any::Any;

use harena_sdk::console::Args;
use harena_sdk::{ClientId, EntityId};
use harena_shared::{Item, ItemSpec, Team};

use crate::World;
use crate::bots::{Order, Role};
use crate::client::points::Group;
use crate::combat::Hit;
use crate::rounds::Round;

/// Whether something goes ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It does, unless a later rule denies it.
    Allow,
    /// It does not.
    Deny,
}

/// Hooks into a match. A game type is a rule, and so is each change that a mod makes to all of them.
///
/// One hook may set off another, so a rule holds only settings, such as its cvars. What it must remember goes
/// in the `data` of the level, a client or an entity: see [`Rules::keep`](crate::Rules::keep).
///
/// ```
/// use harena_game::prelude::*;
///
/// /// Players gain a share of the damage that they deal.
/// struct Vampire {
///     percent: Cvar<i32>,
/// }
///
/// impl Rule for Vampire {
///     fn wounded(&self, world: &mut World, victim: EntityId, hit: &Hit) {
///         if let Some(id) = hit.attacker.filter(|id| id.entity() != victim && world.clients[*id].is_alive()) {
///             let player = &mut world.clients[id].state;
///             player.set_stat(Stat::HEALTH, (player.health() + hit.amount * self.percent.get() / 100).min(200));
///         }
///     }
/// }
///
/// impl Mod for Vampire {
///     fn extend(rules: &mut Rules) {
///         rules.add(Self { percent: Cvar::plain("g_leech", 30, "The percentage of damage that heals.") });
///     }
/// }
/// ```
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Rule: Any {
    /// The map is loaded, and nobody has joined yet.
    fn start(&self, world: &mut World) {}

    /// This code has taken over a match, in place of [`start`](Self::start): by a reload, or from a saved game.
    fn restored(&self, world: &mut World) {}

    /// Whether an item appears, on the map or dropped by the dead, given the answer so far.
    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered
    }

    /// A client asks to connect, and has as yet only its userinfo. An error refuses it, and is shown to it.
    fn admit(&self, world: &mut World, client: ClientId) -> Result<(), String> {
        Ok(())
    }

    /// A client has entered the match, to play or to watch. A player has just spawned.
    fn join(&self, world: &mut World, client: ClientId) {}

    /// A client's cgame has started afresh, and must be sent what it cannot read from configstrings.
    fn brief(&self, world: &mut World, client: ClientId) {}

    /// A client that had joined is about to give up its slot.
    fn leave(&self, world: &mut World, client: ClientId) {}

    /// A client would play on `team`. An error leaves it where it is, and is shown to it.
    fn admit_player(&self, world: &World, client: ClientId, team: Team) -> Result<(), String> {
        Ok(())
    }

    /// A player is about to change sides or to leave the server.
    fn withdraw(&self, world: &mut World, client: ClientId) {}

    /// A player is due to appear. One who is denied is eliminated, and watches until
    /// [`respawn`](crate::client::spawn::respawn) is called again.
    fn may_spawn(&self, world: &mut World, client: ClientId) -> Verdict {
        Verdict::Allow
    }

    /// Changes which spawn points a player tries, in order, before the common ones.
    fn spawn_groups(&self, world: &World, client: ClientId, groups: &mut Vec<Group>) {}

    /// A player is about to appear, with full health and what earlier rules gave. The highest weapon is raised.
    fn spawn(&self, world: &mut World, client: ClientId) {}

    /// `victim` is about to be hit. Handicap, protection and armour have not been counted yet. The amount is
    /// from 0 to 100,000, and is brought back into that range after each rule.
    fn damage(&self, world: &mut World, victim: EntityId, hit: &mut Hit) -> Verdict {
        Verdict::Allow
    }

    /// Whether a hit that has pushed a player does no harm, as a teammate's. An unstoppable one is not asked about.
    fn spares(&self, world: &World, victim: ClientId, hit: &Hit) -> bool {
        false
    }

    /// A living player, or an entity of a class, has lost `hit.amount` of health and armour. If that killed it,
    /// it is dead by now, and an entity may be gone.
    fn wounded(&self, world: &mut World, victim: EntityId, hit: &Hit) {}

    /// A player has died of `hit`, and has not yet dropped anything.
    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {}

    /// An entity of a class has run out of health, and [`Class::die`](crate::Class::die) comes next.
    fn destroyed(&self, world: &mut World, victim: EntityId, hit: &Hit) {}

    /// A player is about to take an item.
    fn pickup(&self, world: &mut World, client: ClientId, item: Item) -> Verdict {
        Verdict::Allow
    }

    /// A living player touches the item of the [objective](crate::objectives) at this index. Returns whether this
    /// rule has dealt with that.
    fn reach(&self, world: &mut World, client: ClientId, objective: usize) -> bool {
        false
    }

    /// A living player must drop the objectives that they carry.
    fn let_go(&self, world: &mut World, client: ClientId) {}

    /// A player's score has changed by `points`.
    fn scored(&self, world: &mut World, client: ClientId, points: i32) {}

    /// Whether a player is meant to fight another or a creature, given the answer so far. Bots attack only
    /// those, and only hits on those count. To spare friends from harm, see [`spares`](Self::spares).
    fn hostile(&self, world: &World, client: ClientId, other: EntityId, hostile: bool) -> bool {
        hostile
    }

    /// A bot's part in its team, given the answer so far. Each is asked twice a second in a team game.
    fn bot_role(&self, world: &World, bot: ClientId, role: Role) -> Role {
        role
    }

    /// What a living bot is to do, given its own [`order`](crate::bots::Bot::order), or else what its team needs,
    /// as earlier rules have changed that. Each is asked twice a second. With none, the bot looks after itself.
    fn bot_order(&self, world: &mut World, bot: ClientId, order: Option<Order>) -> Option<Order> {
        order
    }

    /// What the entity `item` is worth to a bot, given the answer so far. With 0 it does not go there; heavy
    /// armour is worth about 100.
    fn bot_wants(&self, world: &World, bot: ClientId, item: EntityId, worth: f32) -> f32 {
        worth
    }

    /// A bot hears `speaker` say or tell it `message`. Returns whether this rule has dealt with that, as by an
    /// order and a [`remark`](crate::bots::remark). No bot then answers with small talk.
    ///
    /// What a bot says is heard a frame or more later, and an exchange between bots ends after four lines.
    fn bot_hears(&self, world: &mut World, bot: ClientId, speaker: ClientId, message: &str) -> bool {
        false
    }

    /// A client sent a command. Returns whether this rule has dealt with it.
    fn command(&self, world: &mut World, client: ClientId, args: &Args) -> bool {
        false
    }

    /// Everything has moved for this frame.
    fn frame(&self, world: &mut World) {}

    /// In a match of [rounds](crate::rounds), a round has reached another stage.
    fn round(&self, world: &mut World, round: Round) {}

    /// The match is over, and the final scores have just gone up.
    fn finish(&self, world: &mut World) {}

    /// The players have seen enough of those scores. Denying keeps the next map from being loaded in this frame.
    fn move_on(&self, world: &mut World) -> Verdict {
        Verdict::Allow
    }
}
