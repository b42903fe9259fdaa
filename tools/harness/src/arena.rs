//! A match under test.

use std::cell::RefCell;
use std::ops::{Index, IndexMut};
use std::path::Path;

use harena_sdk::glam::Vec3;
use harena_sdk::{EntityState, PlayerState, UserCommand};
use harena_shared::{Buttons, PlayerStateExt, Weapon, WeaponState};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::messages::{Action, News, ROUND_TRIP, Request, STEP, Start};
use crate::program::Program;
use crate::{Player, Setup};

/// How long a player waits for what the game should grant at once, or after a death.
const PATIENCE: i32 = 30_000;

/// A failing test shows this many of the console's last lines.
const LINES_SHOWN: usize = 40;

/// A server that runs the mod, and its scripted players. Times are in milliseconds.
///
/// Every method panics if the mod faults or the match ends, and so fails the test.
pub struct Arena {
    program: RefCell<Program>,
    players: Vec<Player>,
    console: String,
}

/// One of an [`Arena`]'s players; index the arena with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seat(usize);

impl Arena {
    /// A match on [an empty floor](Setup::on_floor).
    #[track_caller]
    pub fn on_floor() -> Self {
        Setup::on_floor().start()
    }

    /// A match on a map of the installed game, or of the mod.
    #[track_caller]
    pub fn on_map(name: &str) -> Self {
        Setup::on_map(name).start()
    }

    #[track_caller]
    pub(crate) fn start(folder: Option<&Path>, start: &Start) -> Self {
        let program = RefCell::new(or_fail(Program::start(folder)));
        let mut arena = Self { program, players: Vec::new(), console: String::new() };
        arena.learn(arena.ask(start));
        arena
    }

    /// Brings players into the match.
    #[track_caller]
    pub fn join<const N: usize>(&mut self, names: [&str; N]) -> [Seat; N] {
        let mut seats = [Seat(0); N];
        for (seat, name) in seats.iter_mut().zip(names) {
            *seat =
                or_fail(self.try_join(&[("name", name)]).map_err(|why| format!("{name} was refused: {why}")));
        }
        seats
    }

    /// Brings in a player with these keys in its userinfo, or gives the reason that it was refused.
    #[track_caller]
    pub fn try_join(&mut self, userinfo: &[(&str, &str)]) -> Result<Seat, String> {
        let userinfo = userinfo.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        self.act(Action::Join(userinfo)).map_or(Ok(()), Err)?;
        self.run_for(2 * ROUND_TRIP);
        Ok(Seat(self.players.len() - 1))
    }

    /// Has a player leave.
    #[track_caller]
    pub fn leave(&mut self, seat: Seat) {
        self.act(Action::Leave(seat.0));
        self.run_for(ROUND_TRIP);
    }

    /// Has a player send a command, such as `give all` or `say hello`, and waits for it to act.
    #[track_caller]
    pub fn command(&mut self, seat: Seat, text: &str) {
        self.act(Action::Command(seat.0, text.to_owned()));
        self.run_for(ROUND_TRIP);
    }

    /// Puts a player at a point, with the stock game's `setviewpos`. One who stands has 24 units below it.
    #[track_caller]
    pub fn place(&mut self, seat: Seat, Vec3 { x, y, z }: Vec3) {
        self.command(seat, &format!("setviewpos {x} {y} {z}"));
    }

    /// Has a player take a weapon in hand, and waits until it is ready. Panics if the player lacks it.
    #[track_caller]
    pub fn raise(&mut self, seat: Seat, weapon: Weapon) {
        self[seat].input.weapon = weapon.0 as u8;
        let is_ready = |arena: &Self| {
            let state = &arena[seat].state;
            state.weapon() == weapon && state.weapon_state() == WeaponState::Ready
        };
        assert!(self.run_until(PATIENCE, is_ready), "the player cannot raise {weapon:?}");
    }

    /// Has a player fire once at `point`, as soon as the weapon allows, and waits for the shot to leave.
    ///
    /// A bullet has hit by then. For a missile, go on with [`Self::run_until`].
    #[track_caller]
    pub fn shoot(&mut self, seat: Seat, point: Vec3) {
        if self[seat].state.weapon_time > 0 {
            self.run_until(PATIENCE, |arena| arena[seat].state.weapon_time <= 0);
        }
        self[seat].aim_at(point);
        self.tap(seat, Buttons::ATTACK);
    }

    /// Has a player press some buttons for one step, and waits for that to act.
    #[track_caller]
    pub fn tap(&mut self, seat: Seat, buttons: Buttons) {
        self[seat].hold(buttons);
        self.run_for(STEP);
        self[seat].hold(Buttons::empty());
        self.run_for(ROUND_TRIP);
    }

    /// Has a dead player click until the game lets it back in. Panics if it never does.
    #[track_caller]
    pub fn respawn(&mut self, seat: Seat) {
        for _ in 0..PATIENCE / (STEP + ROUND_TRIP) {
            if self[seat].health() > 0 {
                return;
            }
            self.tap(seat, Buttons::ATTACK);
        }
        panic!("the player does not respawn");
    }

    /// Runs text on the server's console, and returns what that printed. No time passes.
    #[track_caller]
    pub fn operate(&mut self, text: &str) -> String {
        let known = self.console.len();
        self.act(Action::Operate(text.to_owned()));
        self.console[known..].to_owned()
    }

    /// Has a new instance of the mod take over the match, as after an edit. Panics if it cannot.
    #[track_caller]
    pub fn reload(&mut self) {
        or_fail(self.act(Action::Reload).map_or(Ok(()), Err));
        self.run_for(ROUND_TRIP);
    }

    /// Lets time pass.
    #[track_caller]
    pub fn run_for(&mut self, milliseconds: i32) {
        self.act(Action::Run(milliseconds));
    }

    /// Lets time pass until `condition` holds, and says whether it did within `milliseconds`.
    #[track_caller]
    pub fn run_until(&mut self, milliseconds: i32, mut condition: impl FnMut(&Self) -> bool) -> bool {
        for _ in 0..milliseconds / STEP {
            self.run_for(STEP);
            if condition(self) {
                return true;
            }
        }
        false
    }

    /// The level time of the latest snapshot that any player has; 0 with no players.
    pub fn time(&self) -> i32 {
        self.players.iter().map(|player| player.time).max().unwrap_or(0)
    }

    /// All that the server and the mod have printed.
    pub fn console(&self) -> &str {
        &self.console
    }

    /// A cvar's value on the server. Panics if there is no such cvar.
    #[track_caller]
    pub fn cvar(&self, name: &str) -> String {
        let value: Option<String> = self.ask(&Request::<UserCommand>::Cvar(name.to_owned()));
        or_fail(value.ok_or_else(|| format!("there is no cvar {name}")))
    }

    /// The text of a file that the mod has written, such as `games.log`. Panics if there is none.
    #[track_caller]
    pub fn file(&self, name: &str) -> String {
        let text: Option<String> = self.ask(&Request::<UserCommand>::File(name.to_owned()));
        or_fail(text.ok_or_else(|| format!("the mod has written no {name}")))
    }

    /// Returns why the action was refused, if it was.
    #[track_caller]
    fn act(&mut self, action: Action) -> Option<String> {
        let inputs = self.players.iter().map(|player| player.input).collect();
        self.learn(self.ask(&Request::Act(inputs, action)))
    }

    #[track_caller]
    fn learn(&mut self, news: News<PlayerState, EntityState>) -> Option<String> {
        self.console += &news.console;
        assert!(news.is_running, "the match has stopped:\n{}", last_lines(&news.console));
        self.players.resize_with(news.views.len(), Player::default);
        self.players.iter_mut().zip(news.views).for_each(|(player, view)| player.learn(view));
        news.refusal
    }

    #[track_caller]
    fn ask<T: DeserializeOwned>(&self, request: &impl Serialize) -> T {
        or_fail(self.program.borrow_mut().ask(request))
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The end of the server's console:\n{}", last_lines(&self.console));
        }
    }
}

impl Index<Seat> for Arena {
    type Output = Player;

    fn index(&self, seat: Seat) -> &Player {
        &self.players[seat.0]
    }
}

impl IndexMut<Seat> for Arena {
    fn index_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.0]
    }
}

/// Unlike `unwrap`, this shows the reason as it is written, and blames the test's own line.
#[track_caller]
fn or_fail<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(reason) => panic!("{reason}"),
    }
}

fn last_lines(text: &str) -> &str {
    text.rmatch_indices('\n').nth(LINES_SHOWN).map_or(text, |(at, _)| &text[at + 1..])
}
