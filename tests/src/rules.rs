//! The stock game, played by scripted clients.
//!
//! The numbers here are OpenArena 0.8.8's, written out, so that these scenarios also pin the wire.

mod admin;
mod bots;
mod chat;
mod differential;
mod guests;
mod hazards;
mod hooks;
mod items;
mod matches;
mod modes;
mod movers;
mod players;
mod votes;
mod weapons;

use glam::Vec3;
use harena_protocol::EntityState;

use crate::arena::{Arena, Player, STEP, Seat};
use crate::numbers::ATTACK;
use crate::stage::Stage;

/// The kind of an entity that only carries an event is this plus the event.
const FIRST_EVENT: i32 = 13;
/// How far east of the point given to `setviewpos` a player who faces east comes to rest.
const SLIDE: f32 = 112.0;

impl Arena {
    /// Sends a command and gives it time to act.
    fn order(&mut self, seat: Seat, command: &str) {
        self.command(seat, command);
        self.run_for(150);
    }

    /// Stands a player near a point of the floor, facing east, with 100 health.
    fn stand(&mut self, seat: Seat, x: f32, y: f32) {
        self.command(seat, &format!("setviewpos {} {y} 24 0", x - SLIDE));
        self.run_for(800);
        self.order(seat, "give health");
    }

    /// Has a player run forwards, and let go.
    fn run_ahead(&mut self, seat: Seat, milliseconds: i32) {
        self[seat].input.forward = 127;
        self.run_for(milliseconds);
        self[seat].input.forward = 0;
    }

    /// Gives a player every weapon, and raises one.
    fn arm(&mut self, seat: Seat, weapon: u8) {
        self.command(seat, "give weapons");
        self.command(seat, "give ammo");
        self[seat].input.weapon = weapon;
        self.run_for(700);
    }

    /// Holds buttons for one command.
    fn tap(&mut self, seat: Seat, buttons: i32) {
        self[seat].input.buttons = buttons;
        self.run_for(STEP);
        self[seat].input.buttons = 0;
    }

    /// Fires once at another player, and waits for the shot to land.
    fn shoot(&mut self, shooter: Seat, victim: Seat) {
        let chest = self[victim].state().origin + Vec3::Z * 8.0;
        self[shooter].aim_at(chest);
        self.tap(shooter, ATTACK);
        self.run_for(500);
    }

    /// Brings a dead player back.
    fn respawn(&mut self, seat: Seat) {
        self.run_for(1800);
        self.tap(seat, ATTACK);
        self.run_for(200);
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.home.path("baseoa/games.log")).expect("a log")
    }
}

/// What a player's snapshot says, by OpenArena's numbers.
trait Reading {
    fn health(&self) -> i32;
    fn armor(&self) -> i32;
    fn score(&self) -> i32;
    fn of_kind(&self, kind: i32) -> impl Iterator<Item = &EntityState>;
    /// The items in sight, by their numbers.
    fn items(&self) -> Vec<i32>;
    fn event(&self, event: i32) -> Option<&EntityState>;
}

impl Reading for Player {
    fn health(&self) -> i32 {
        self.state().stats[0]
    }

    fn armor(&self) -> i32 {
        self.state().stats[4]
    }

    fn score(&self) -> i32 {
        self.state().persistant[0]
    }

    fn of_kind(&self, kind: i32) -> impl Iterator<Item = &EntityState> {
        self.entities().iter().filter(move |entity| entity.kind == kind)
    }

    fn items(&self) -> Vec<i32> {
        self.of_kind(2).map(|item| item.model).collect()
    }

    fn event(&self, event: i32) -> Option<&EntityState> {
        self.of_kind(FIRST_EVENT + event).next()
    }
}
