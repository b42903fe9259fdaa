//! One bot's turn: from what it notices to its user command.

use glam::Vec3;
use harena_sdk::game::navigation::{Stride, Travel};
use harena_sdk::{Bounds, ClientId, EntityId, PlayerState, UserCommand};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{Buttons, MoveFlags, Powerup, Random, Weapon, angles, mask};
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::arsenal::Arsenal;
use super::character::{Character, Trait};
use super::footing::HARMFUL;
use super::gadgets::{self, Minelayer};
use super::legs::{Course, Legs};
use super::plan::Plan;
use super::scene::Scene;
use super::senses::Senses;
use super::speech::Speech;
use super::supplies::Ledger;
use crate::World;
use crate::client::Life;
use crate::combat::Hit;

/// Without routes, a bot goes only to what it sees within this distance, and about its own height.
const PLAIN_SIGHT: Vec3 = Vec3::new(900.0, 900.0, 80.0);

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Mind {
    pub character: Character,
    pub speech: Speech,
    ledger: Ledger,
    /// Who killed it last.
    grudge: Option<ClientId>,
    pub wits: Wits,
}

/// The part of a mind that a death wipes.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Wits {
    /// It has thought in this life.
    awake: bool,
    pub senses: Senses,
    pub plan: Plan,
    arsenal: Arsenal,
    aim: Aim,
    minelayer: Minelayer,
    pub legs: Legs,
}

/// A living bot in its world, as each part of its mind is shown it.
pub(super) struct Turn<'a, 'w> {
    pub world: &'a mut World<'w>,
    pub scene: &'a Scene,
    pub character: &'a Character,
    pub id: ClientId,
    pub me: PlayerState,
    pub time: i32,
    /// The ways that it is fit to take.
    pub travel: Travel,
}

impl Mind {
    pub fn new(character: Character, newcomer: bool) -> Self {
        Self { character, speech: Speech::new(newcomer), ..Self::default() }
    }

    /// Whether it has been stuck for so long that only a new life will help.
    pub fn is_trapped(&self, time: i32) -> bool {
        self.wits.legs.is_trapped(time)
    }

    pub fn suffer(&mut self, hit: &Hit, me: ClientId, dead: bool, time: i32) {
        if dead {
            self.grudge = hit.attacker.filter(|&killer| killer != me).or(self.grudge);
        } else if let Some(source) = hit.source.filter(|&source| source != me.entity()) {
            self.wits.senses.feel(source, time);
        }
    }

    pub fn act(&mut self, world: &mut World, id: ClientId, scene: &Scene) -> UserCommand {
        let client = &world.clients[id];
        let (me, time) = (client.state, world.time);
        let idle = UserCommand {
            server_time: time,
            angles: client.command.angles,
            weapon: me.weapon as u8,
            ..UserCommand::default()
        };
        if !client.is_alive() || world.level.phase.shows_scores() || world.cvars.bot_pause.get() {
            if self.wits.awake {
                self.wits = Wits::default();
            }
            let typing = self.speech.write(world, id, &self.character, true);
            // The trigger brings a dead player back.
            let respawn = if me.health() <= 0 { Buttons::ATTACK } else { Buttons::empty() };
            return UserCommand { buttons: if typing { Buttons::TALK } else { respawn }.bits(), ..idle };
        }

        let travel = self.wits.legs.travel();
        let turn = &mut Turn { world, scene, character: &self.character, id, me, time, travel };
        let thinks = !self.wits.awake || turn.is_time_to_think();
        if thinks {
            self.wits.think(turn, &mut self.ledger, self.grudge);
        }
        let at_leisure = self.wits.is_at_leisure(turn);
        if thinks && at_leisure {
            self.speech.muse(turn);
        }
        if self.speech.write(turn.world, id, &self.character, at_leisure) {
            self.wits.legs.follow(turn, Course::Stand);
            return UserCommand { buttons: Buttons::TALK.bits(), ..idle };
        }
        self.wits.command(turn, thinks)
    }
}

impl Wits {
    fn think(&mut self, turn: &mut Turn, ledger: &mut Ledger, grudge: Option<ClientId>) {
        if !std::mem::replace(&mut self.awake, true) {
            self.legs.wake(turn);
        }
        self.senses.look(turn, grudge, self.plan.quarry());
        turn.travel = self.legs.choose_ways(turn, self.senses.in_sight().is_some());
        // A flight is finished as it was begun.
        if !turn.is_airborne() {
            let course = self.plan.decide(turn, &mut self.senses, ledger, &mut self.legs);
            self.legs.follow(turn, course);
        }
        let switch = self.plan.switch_to_shoot().filter(|_| self.senses.in_sight().is_none());
        let post = self.plan.post().filter(|_| self.senses.is_calm(turn.time) && self.legs.is_standing());
        if let Some(spot) = self.minelayer.spot(turn, post) {
            self.arsenal.take_up(Weapon::PROX_LAUNCHER);
            return self.aim.mark_ground(turn, spot, Weapon::PROX_LAUNCHER);
        }
        self.arsenal.choose(turn, self.senses.foe.as_ref(), switch);
        self.aim.choose_mark(turn, self.senses.foe.as_ref(), switch);
    }

    /// Whether it can afford to stand and type.
    fn is_at_leisure(&self, turn: &Turn) -> bool {
        self.senses.is_calm(turn.time)
            && self.legs.is_strolling()
            && !self.plan.is_pressed()
            && turn.me.ground() == Some(EntityId::WORLD)
            && turn.life().water_level == WaterLevel::Dry
            && turn.me.powerups == [0; 16]
    }

    fn command(&mut self, turn: &mut Turn, thinks: bool) -> UserCommand {
        let step = self.legs.step(turn, thinks);
        let (view, fires) = self.aim.point(turn, &step, self.senses.concern(turn.time));
        let me = &turn.me;
        let walks = turn.character.get(Trait::WALKER) > 0.5
            && self.senses.foe.is_none()
            && self.legs.is_strolling()
            && me.ground().is_some();
        let stride = Stride { heading: step.stride.heading * if walks { 0.5 } else { 1.0 }, ..step.stride };

        let mut buttons = Buttons::empty();
        // Nothing works after a respawn until both buttons have been let go.
        if !me.move_flags().contains(MoveFlags::RESPAWNED) {
            buttons.set(Buttons::ATTACK, fires);
            buttons.set(Buttons::USE_HOLDABLE, thinks && gadgets::needs_holdable(turn, &self.senses));
        }
        buttons.set(Buttons::WALKING, walks);
        let weapon = self.arsenal.weapon(&turn.me, step.way).0 as u8;
        UserCommand { server_time: turn.time, buttons: buttons.bits(), weapon, ..keys(turn, view, stride) }
    }
}

impl Turn<'_, '_> {
    pub fn random(&mut self) -> &mut Random {
        &mut self.world.level.random
    }

    pub fn life(&self) -> &Life {
        &self.world.clients[self.id].life
    }

    pub fn frame_time(&self) -> i32 {
        (self.time - self.world.level.previous_time).clamp(1, 1000)
    }

    pub fn think_time(&self) -> i32 {
        self.world.cvars.bot_think_time.get().clamp(1, 200).max(self.frame_time())
    }

    /// Whether it can move up and down at will.
    pub fn is_afloat(&self) -> bool {
        self.life().water_level >= WaterLevel::Waist || self.me.has_powerup(Powerup::FLIGHT)
    }

    pub fn is_airborne(&self) -> bool {
        self.me.ground().is_none() && !self.is_afloat()
    }

    pub fn is_burning(&self) -> bool {
        self.life().water_level > WaterLevel::Dry && self.life().water_type.intersects(HARMFUL)
    }

    /// The milliseconds to each of `goals` that it has a way to.
    pub fn times_to(&mut self, goals: &[Bounds]) -> Vec<Option<i32>> {
        if self.scene.navigable {
            let times = self.world.server.navigation().travel_times(self.me.origin, goals, self.travel);
            return times.into_iter().map(|time| time.map(|time| time.min(600_000) as i32)).collect();
        }
        let by_sight = |goal: &Bounds| {
            let way = goal.center() - self.me.origin;
            let plain = way.abs().cmplt(PLAIN_SIGHT).all()
                && self.world.ray(self.me.eye(), goal.center(), mask::SOLID, None).fraction > 0.9;
            plain.then(|| (way.length() * 3.2) as i32)
        };
        goals.iter().map(by_sight).collect()
    }

    /// Bots take turns, so that each frame has its share of the work.
    fn is_time_to_think(&self) -> bool {
        let period = self.think_time();
        let clock = self.time + i32::from(self.id.0) * self.frame_time();
        clock.rem_euclid(period) < self.frame_time()
    }
}

/// The angles and keys that make a bot face `view` and move by `stride`.
fn keys(turn: &Turn, view: Vec3, Stride { heading, jump, crouch }: Stride) -> UserCommand {
    let me = &turn.me;
    let (sin, cos) = view.y.to_radians().sin_cos();
    let mut keys = Vec3::new(heading.x * cos + heading.y * sin, heading.x * sin - heading.y * cos, 0.0);
    let vertical = f32::from(jump) - f32::from(crouch);
    if turn.is_afloat() {
        // Here the forward key follows the view up and down, and the third key makes up the difference.
        let (dip, level) = view.x.to_radians().sin_cos();
        keys.x /= level.max(0.2);
        keys.z = heading.z + keys.x * dip + vertical;
    }
    // The largest key sets the speed.
    let effort = if keys.z == 0.0 { heading.length() } else { heading.length() + vertical.abs() };
    keys *= 127.0 * effort.min(1.0) / keys.abs().max_element().max(0.01);
    if !turn.is_afloat() {
        let can_jump = me.ground().is_some() && !me.move_flags().contains(MoveFlags::JUMP_HELD);
        keys.z = if jump { 127.0 * f32::from(can_jump) } else { 127.0 * vertical };
    }
    UserCommand {
        angles: std::array::from_fn(|axis| {
            angles::to_short(view[axis]).wrapping_sub(me.delta_angles[axis]) & 0xFFFF
        }),
        forward: keys.x.round() as i8,
        right: keys.y.round() as i8,
        up: keys.z.round() as i8,
        ..UserCommand::default()
    }
}
