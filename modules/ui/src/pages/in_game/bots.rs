//! Adding bots to a running match, and removing them.
//!
//! Both return to the match at once. While it is paused no news of players arrives, so a list that stayed
//! open would be wrong.

use harena_sdk::graphics::Rect;
use harena_sdk::text;
use harena_shared::Team;

use crate::library::{self, Character};
use crate::pages::{Dialog, run, set};
use crate::toolkit::{Align, Card, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition, memory, server, words};

const TEAMS: [(Option<Team>, &str); 3] =
    [(None, "The smaller"), (Some(Team::Red), "^1Red"), (Some(Team::Blue), "^4Blue")];

/// A gallery of the bots that can join.
pub struct AddBots {
    bots: Vec<Character>,
    gallery: Gallery,
    /// An index into [`TEAMS`].
    team: usize,
}

impl AddBots {
    /// Lists the installed bots.
    pub fn load() -> Self {
        Self { bots: library::bots(), gallery: Character::gallery(), team: 0 }
    }
}

impl Page for AddBots {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (header, mut body) = frame.sheet("Add bots", &[("Enter", "Add"), ("Esc", "Back")]);
        let (taken, slots) = (server::players().len() as i32, server::rules().integer("sv_maxclients"));
        frame.canvas.text(header, &format!("{taken} of {slots} players"), theme::NOTE.aligned(Align::Right));

        let mut bar = action_bar(&mut body);
        let chosen = self.gallery.show(frame, body, self.bots.len(), |index| self.bots[index].card());
        skill_stepper(frame, bar.cell(280.0));
        if server::game_type().has_teams() {
            frame.choice(bar.cell(280.0), "Team", (&mut self.team, TEAMS.len()), |index| TEAMS[index].1);
        }
        let is_asked = frame.button(bar.cut_right(200.0), "Add") || chosen || frame.take(Input::Accept);
        let bot = self.bots.get(self.gallery.selected()).filter(|_| is_asked)?;
        if taken >= slots {
            let reason = "Every slot is taken. Remove a bot, or start a match with more slots under Hosting.";
            return Some(Transition::to(Dialog::notice("The match is full", reason)));
        }
        run(&add_command(&bot.name, memory::number(memory::BOT_SKILL), TEAMS[self.team].0));
        Some(Transition::Close)
    }
}

/// A gallery of the bots in the match.
pub struct RemoveBots {
    gallery: Gallery,
}

impl Default for RemoveBots {
    fn default() -> Self {
        Self { gallery: Character::gallery() }
    }
}

impl Page for RemoveBots {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("Remove bots", &[("Enter", "Remove"), ("Esc", "Back")]);
        let bots: Vec<_> = server::players().into_iter().filter(|player| player.is_bot).collect();
        if bots.is_empty() {
            frame.placeholder(body, "There are no bots in this match.");
            return None;
        }

        let mut bar = action_bar(&mut body);
        let chosen = self.gallery.show(frame, body, bots.len(), |index| {
            let (side, color) = server::side(bots[index].team);
            Card { note: side.to_owned(), accent: Some(color), ..bots[index].character.card() }
        });
        if frame.button(bar.cut_right(200.0), "Remove") || chosen {
            run(&format!("clientkick {}", bots[self.gallery.selected()].id.0));
        } else if frame.small_button(bar.cut_left(200.0), "Remove all") {
            run("kick allbots");
        } else {
            return None;
        }
        Some(Transition::Close)
    }
}

pub fn add_command(name: &str, skill: i32, team: Option<Team>) -> String {
    format!("addbot {} {} {}", text::quote(name), skill.clamp(1, 5), team.map_or("", server::team_word))
        .trim_end()
        .to_owned()
}

pub fn skill_stepper(frame: &mut Frame, rect: Rect) {
    let mut skill = memory::number(memory::BOT_SKILL).clamp(1, 5);
    if frame.stepper(rect, "Skill", &mut skill, (1..=5, 1), words::skill) {
        set(memory::BOT_SKILL, skill);
    }
}

fn action_bar(body: &mut Rect) -> Rect {
    let bar = body.cut_bottom(theme::BUTTON);
    body.cut_bottom(theme::PADDING);
    bar
}
