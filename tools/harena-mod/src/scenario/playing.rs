//! One scripted test, played out in a headless match.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use harena_arena::messages::{Action, Fixture, Map, ROUND_TRIP, Start};
use harena_arena::{News, STEP, Trial, angles_towards};
use harena_protocol::{PlayerState, UserCommand};

use super::script::{Claim, Step, Test};

/// A failure shows this many of the last lines of the console, and of what a player was told.
const LINES_SHOWN: usize = 20;

struct Match {
    trial: Trial,
    console: String,
    players: Vec<Player>,
}

#[derive(Default)]
struct Player {
    is_connected: bool,
    input: UserCommand,
    state: PlayerState,
    messages: Vec<String>,
}

/// Plays `test`, from `file`, with the mod folder `built`. A fault is recorded in `recordings`.
pub fn play(built: &Path, recordings: &Path, file: &str, test: &Test) -> Result<()> {
    let fixtures = test.entities.iter().map(|keys| Fixture { keys: keys.clone(), corners: None });
    let map = test.map.clone().map_or_else(|| Map::Floor(fixtures.collect()), Map::Named);
    let mut trial = Trial::start(built, recordings, &Start { map, cvars: test.cvars.clone() })?;
    let news = trial.news(None);
    let mut game = Match { trial, console: String::new(), players: Vec::new() };

    let outcome = game.learn(news).and_then(|()| {
        test.lines.iter().try_for_each(|line| {
            game.take(&line.step).map_err(|cause| anyhow!("{file}:{}: {}\n{cause:#}", line.number, line.text))
        })
    });
    let lines: Vec<&str> = game.console.lines().collect();
    outcome.map_err(|error| anyhow!("{error}\nThe end of the server's console:\n{}", last(&lines)))
}

impl Match {
    fn take(&mut self, step: &Step) -> Result<()> {
        match *step {
            Step::Join(ref name, earlier) => {
                ensure!(
                    !earlier.is_some_and(|seat| self.players[seat].is_connected),
                    "{name} is here already."
                );
                self.act(Action::Join(vec![("name".into(), name.clone())]))?;
                self.act(Action::Run(2 * ROUND_TRIP))?;
            }
            Step::Leave(seat) => self.settle(Action::Leave(seat))?,
            Step::Command(seat, ref text) => {
                self.state(seat)?;
                self.settle(Action::Command(seat, text.clone()))?;
            }
            Step::Console(ref text) => self.settle(Action::Operate(text.clone()))?,
            Step::Reload => self.settle(Action::Reload)?,
            Step::Hold(seat, keys) => {
                let input = &mut self.players[seat].input;
                *input = UserCommand { angles: input.angles, weapon: input.weapon, ..keys };
            }
            Step::Weapon(seat, weapon) => self.players[seat].input.weapon = weapon,
            Step::AimAtPoint(seat, point) => {
                self.players[seat].input.angles = angles_towards(self.state(seat)?, point)
            }
            Step::AimAtPlayer(seat, other) => {
                let point = self.state(other)?.origin;
                self.players[seat].input.angles = angles_towards(self.state(seat)?, point);
            }
            Step::Wait(milliseconds) => self.act(Action::Run(milliseconds))?,
            Step::Expect { ref claim, wanted, within } => {
                for _ in 0..within / STEP {
                    if self.holds(claim)? == wanted {
                        break;
                    }
                    self.act(Action::Run(STEP))?;
                }
                ensure!(self.holds(claim)? == wanted, "{}", self.facts(claim));
            }
        }
        Ok(())
    }

    /// A player that has gone still has its last snapshot, which says nothing of the match.
    fn state(&self, seat: usize) -> Result<&PlayerState> {
        let player = &self.players[seat];
        ensure!(
            player.is_connected,
            "The player is no longer connected. It was last told:\n{}",
            last(&player.messages)
        );
        Ok(&player.state)
    }

    fn holds(&self, claim: &Claim) -> Result<bool> {
        Ok(match claim {
            Claim::Figure(seat, figure, compare, number) => compare(figure(self.state(*seat)?), *number),
            Claim::Connected(seat) => self.players[*seat].is_connected,
            Claim::Told(seat, text) => self.players[*seat].messages.iter().any(|told| told.contains(text)),
            Claim::Console(text) => self.console.contains(text),
            Claim::Cvar(name, value) => self.trial.cvar(name).as_ref() == Some(value),
        })
    }

    /// How things stand with what a claim is about.
    fn facts(&self, claim: &Claim) -> String {
        match claim {
            Claim::Figure(seat, figure, ..) => format!("It is {}.", figure(&self.players[*seat].state)),
            Claim::Told(seat, _) | Claim::Connected(seat) => {
                format!("The player was last told:\n{}", last(&self.players[*seat].messages))
            }
            Claim::Console(_) => "That is not so.".to_owned(),
            Claim::Cvar(name, _) => match self.trial.cvar(name) {
                Some(value) => format!("It is {value:?}."),
                None => "There is no such cvar.".to_owned(),
            },
        }
    }

    /// Acts, and waits until the players have seen what came of it.
    fn settle(&mut self, action: Action) -> Result<()> {
        self.act(action).and_then(|()| self.act(Action::Run(ROUND_TRIP)))
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let inputs: Vec<UserCommand> = self.players.iter().map(|player| player.input).collect();
        let news = self.trial.act(&inputs, action)?;
        self.learn(news)
    }

    fn learn(&mut self, news: News) -> Result<()> {
        self.console += &news.console;
        ensure!(news.is_running, "The match has stopped.");
        if let Some(refusal) = news.refusal {
            bail!("That was refused: {refusal}");
        }
        self.players.resize_with(news.views.len(), Player::default);
        for (player, view) in self.players.iter_mut().zip(news.views) {
            (player.is_connected, player.state) = (view.is_connected, view.state);
            player.messages.extend(view.messages);
        }
        Ok(())
    }
}

fn last(lines: &[impl AsRef<str>]) -> String {
    let shown = lines[lines.len().saturating_sub(LINES_SHOWN)..].iter();
    let indented = shown.map(|line| format!("    {}", line.as_ref().replace(char::is_control, " ")));
    indented.collect::<Vec<_>>().join("\n")
}
