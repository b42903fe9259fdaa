//! Adding bots to a running match, and removing them.
//!
//! Both return to the match at once. While it is paused no news of players arrives, so a list that stayed
//! open would be wrong.

use harena_sdk::graphics::Rect;
use harena_sdk::ui::configstring;
use harena_sdk::{ClientId, Cvar, CvarFlags, Info, text};
use harena_shared::configstring::SERVER_INFO;

use super::in_game::players;
use super::{run, set};
use crate::library::{self, Character};
use crate::toolkit::{Align, Cue, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition};

const SKILLS: [&str; 5] = ["Novice", "Easy", "Normal", "Hard", "Nightmare"];

/// A gallery of the bots that can join.
pub struct AddBots {
    bots: Vec<Character>,
    gallery: Gallery,
    skill: i32,
}

impl AddBots {
    /// Lists the installed bots.
    pub fn load() -> Self {
        Self { bots: library::bots(), gallery: Character::gallery(), skill: recall_skill() }
    }
}

impl Page for AddBots {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (header, mut body) =
            frame.sheet("Add bots", &[("Enter", "Add"), ("Tab", "Skill"), ("Esc", "Back")]);
        let (taken, slots) =
            (players().count(), Info::parse(&configstring(SERVER_INFO)).integer("sv_maxclients"));
        frame.canvas.text(header, &format!("{taken} of {slots} players"), theme::NOTE.aligned(Align::Right));

        let mut bar = action_bar(&mut body);
        let chosen = self.gallery.show(frame, body, self.bots.len(), |index| self.bots[index].card());
        skill_stepper(frame, bar.cut_left(280.0), &mut self.skill);
        if !(frame.button(bar.cut_right(200.0), "Add") || chosen || frame.take(Input::Accept)) {
            return None;
        }
        let Some(bot) = self.bots.get(self.gallery.selected()).filter(|_| (taken as i32) < slots) else {
            frame.sound(Cue::Refuse);
            return None;
        };
        run(&add_command(&bot.name, self.skill));
        Some(Transition::Close)
    }

    fn leave(&mut self) {
        remember_skill(self.skill);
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
        let bots: Vec<(ClientId, Info)> = players().filter(|(_, info)| info.get("skill").is_some()).collect();
        if bots.is_empty() {
            let style = theme::BODY.colored(theme::MUTED).aligned(Align::Center);
            frame.canvas.text(body, "There are no bots in this match.", style);
            return None;
        }

        let mut bar = action_bar(&mut body);
        let chosen = self.gallery.show(frame, body, bots.len(), |index| {
            let (_, info) = &bots[index];
            Character::new(info.get("n").unwrap_or(""), info.get("model").unwrap_or("")).card()
        });
        if frame.button(bar.cut_right(200.0), "Remove") || chosen {
            let (client, _) = bots[self.gallery.selected()];
            run(&format!("clientkick {}", client.0));
        } else if frame.entry(bar.cut_left(280.0), "Remove all") {
            run("kick allbots");
        } else {
            return None;
        }
        Some(Transition::Close)
    }
}

pub fn add_command(name: &str, skill: i32) -> String {
    format!("addbot {} {skill}", text::quote(name))
}

/// The skill last chosen, from 1 to 5.
pub fn recall_skill() -> i32 {
    let help = "The skill of bots added from the menu, from 1 to 5.";
    Cvar::<i32>::new("ui_botSkill", "2", CvarFlags::ARCHIVE, help).get().clamp(1, 5)
}

pub fn remember_skill(skill: i32) {
    set("ui_botSkill", skill);
}

pub fn skill_stepper(frame: &mut Frame, rect: Rect, skill: &mut i32) {
    frame.stepper(rect, "Bot skill", skill, (1..=5, 1), |skill| SKILLS[skill as usize - 1].to_owned());
}

fn action_bar(body: &mut Rect) -> Rect {
    let bar = body.cut_bottom(theme::BUTTON);
    body.cut_bottom(theme::PADDING);
    bar
}
