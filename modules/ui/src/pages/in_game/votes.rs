//! Voting, and calling the votes that the server allows.

use glam::Vec2;
use harena_sdk::console::Args;
use harena_sdk::ui::configstring;
use harena_sdk::{Info, text};
use harena_shared::Team;
use harena_shared::configstring::{
    TEAM_VOTE_STRING, TEAM_VOTE_TIME, VOTE_NO, VOTE_STRING, VOTE_TIME, VOTE_YES,
};

use crate::library::{self, Map, SHOT_ASPECT};
use crate::options::Mode;
use crate::pages::skirmish::plan::find_maps;
use crate::pages::{Choices, Outcome, run};
use crate::server::{self, Player};
use crate::toolkit::{Frame, Gallery, Input, Layout, theme};
use crate::{Page, Registry, Transition, memory, words};

type Item = (String, Outcome);

/// The page of all that can be voted on.
pub fn votes(registry: &Registry) -> Box<dyn Page> {
    let (rules, modes) = (server::rules(), registry.modes.clone());
    let own = Player::own().map_or(Team::Spectator, |own| own.team);
    let side =
        [Team::Red, Team::Blue].into_iter().zip(0..).find(|(team, _)| *team == own).map(|(_, side)| side);
    let (mut note, mut items) = ("What do you want the others to vote on?".to_owned(), Vec::new());
    let mut ask = |command: &str, whose: &str| {
        items
            .extend(["yes", "no"].map(|answer| {
                (format!("Vote {answer}{whose}"), Outcome::Run(format!("{command} {answer}")))
            }));
    };
    if let Some(side) = side.filter(|side| is_running(TEAM_VOTE_TIME + side)) {
        note = format!("Your team is voting: {}", configstring(TEAM_VOTE_STRING + side));
        ask("teamvote", " in the team");
    }
    if is_running(VOTE_TIME) {
        let [subject, yes, no] = [VOTE_STRING, VOTE_YES, VOTE_NO].map(configstring);
        note = format!("{yes} for and {no} against: {subject}");
        ask("vote", "");
    }

    let mode = *modes.iter().find(|mode| mode.kind == server::game_type()).unwrap_or(&modes[0]);
    let warms_up = rules.integer("g_doWarmup") != 0;
    // Each has its bit in `voteflags`, which servers other than OpenArena's lack.
    let subjects = [
        (1, "Restart the match", call("map_restart")),
        (2, "Go to the next map", call("nextmap")),
        (4, "Change the map", Outcome::page(move || MapVote::load(mode))),
        (8, "Change the game type", Outcome::page(move || game_types(&modes))),
        (
            64,
            "Change the time limit",
            Outcome::page(|| limits("Time limit", "Timelimit", &[5, 10, 15, 20, 30, 45, 60], " minutes")),
        ),
        (
            128,
            "Change the frag limit",
            Outcome::page(|| limits("Frag limit", "Fraglimit", &[10, 15, 20, 30, 40, 50, 100], " frags")),
        ),
        (
            32,
            if warms_up { "Do without a warm-up" } else { "Have a warm-up" },
            call(&format!("g_doWarmup {}", u8::from(!warms_up))),
        ),
        (if side.is_some() { 512 } else { 0 }, "Shuffle the teams", call("shuffle")),
        (
            16,
            "Kick a player",
            Outcome::page(|| people("Kick", "callvote clientkick", |player, own| player.id != own.id)),
        ),
        (
            if customs().is_empty() { 0 } else { 256 },
            "The server's own votes",
            Outcome::page(|| Choices::new("Vote", "The operator has set these up.", customs())),
        ),
    ];
    let allowed = rules.get("voteflags").map_or(0xFF, text::integer);
    items.extend(
        subjects
            .into_iter()
            .filter(|subject| subject.0 & allowed != 0)
            .map(|(_, label, outcome)| (label.to_owned(), outcome)),
    );
    if side.is_some() {
        let leader = || people("Team leader", "callteamvote leader", |player, own| player.team == own.team);
        items.push(("Choose a team leader".to_owned(), Outcome::page(leader)));
    }
    Box::new(Choices::new("Vote", &note, items))
}

fn is_running(time: u16) -> bool {
    text::integer(&configstring(time)) != 0
}

fn call(subject: &str) -> Outcome {
    Outcome::Run(format!("callvote {subject}"))
}

fn game_types(modes: &[Mode]) -> Choices {
    let allowed = server::rules().get("g_voteGametypes").unwrap_or("*").to_owned();
    let modes = modes.iter().filter(|mode| allowed == "*" || allowed.contains(&format!("/{}/", mode.kind.0)));
    let items = modes.map(|mode| (mode.name.to_owned(), call(&format!("g_gametype {}", mode.kind.0))));
    Choices::new("Game type", "Those that the server allows.", items)
}

fn limits(title: &str, name: &str, usual: &[i32], unit: &str) -> Choices {
    let item = |value| (words::limit(value, unit), call(&format!("{} {value}", name.to_ascii_lowercase())));
    Choices::new(
        title,
        "Those that the server allows.",
        allowed_limits(&server::rules(), name, usual).into_iter().map(item),
    )
}

/// The `usual` values, brought within the server's bounds. No limit at all is on offer if there is no upper one.
fn allowed_limits(rules: &Info, name: &str, usual: &[i32]) -> Vec<i32> {
    let [least, most] = ["Min", "Max"].map(|end| rules.integer(&format!("g_vote{end}{name}")));
    let mut values: Vec<_> =
        usual.iter().map(|&value| value.max(least).min(if most > 0 { most } else { i32::MAX })).collect();
    values.dedup();
    values.extend((most <= 0).then_some(0));
    values
}

/// Players go by their slots, so that no name becomes part of a command.
fn people(title: &str, command: &str, is_listed: fn(&Player, &Player) -> bool) -> Choices {
    let own = Player::own();
    let listed =
        server::players().into_iter().filter(|player| own.as_ref().is_some_and(|own| is_listed(player, own)));
    Choices::new(
        title,
        "Whom?",
        listed.map(|player| (player.character.name, Outcome::Run(format!("{command} {}", player.id.0)))),
    )
}

fn customs() -> Vec<Item> {
    let names = memory::recall("cg_vote_custom_commands");
    names
        .split_whitespace()
        .map(|name| (name.to_owned(), call(&format!("custom {}", text::quote(name)))))
        .collect()
}

/// The server's maps. One on another machine names them ten at a time.
struct MapVote {
    maps: Vec<Map>,
    mode: Mode,
    search: String,
    /// The page of them that is shown, unless all are.
    page: Option<i32>,
    gallery: Gallery,
}

impl MapVote {
    /// Those of this machine stand in until the server answers, as Quake III's never does.
    fn load(mode: Mode) -> Self {
        if memory::number("sv_running") == 0 {
            run("getmappage 0");
        }
        let gallery = Gallery::new(Vec2::new(170.0, 160.0), SHOT_ASPECT);
        Self { maps: library::maps(), mode, search: String::new(), page: None, gallery }
    }
}

impl Page for MapVote {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) =
            frame.sheet("Vote for a map", &[("Enter", "Call the vote"), ("Esc", "Back")]);
        let mut bar = body.last_row(theme::BUTTON);
        body.cut_bottom(theme::GAP);
        if frame.search_box(header.cut_right(theme::SIDE).inset(0.0, 6.0), "Type to search", &mut self.search)
        {
            self.gallery.select(0);
        }
        let found = find_maps(&self.maps, &self.mode, &self.search);
        frame.prefer_next();
        let is_chosen = self.gallery.show(frame, body, found.len(), |index| self.maps[found[index]].card());
        if found.is_empty() {
            frame.placeholder(body, "No such map is on offer.");
        }
        for (page, (label, way)) in self.page.iter().cycle().zip([("Earlier maps", -1), ("More maps", 1)]) {
            if frame.small_button(bar.cell(160.0), label) || frame.take(Input::Turn(way)) {
                run(&format!("getmappage {}", page.saturating_add(way as i32).max(0)));
            }
        }
        let is_asked = frame.button(bar.cut_right(200.0), "Call the vote") || is_chosen;
        let index = found.get(self.gallery.selected()).filter(|_| is_asked || frame.take(Input::Accept))?;
        run(&format!("callvote map {}", text::quote(&self.maps[*index].name)));
        Some(Transition::Close)
    }

    fn command(&mut self, args: &Args) -> bool {
        let is_answer = args.name() == "ui_mappage";
        if is_answer {
            self.page = Some(text::integer(args.get(1)));
            let names = args.0.iter().skip(2).filter(|name| !matches!(name.as_str(), "" | "---"));
            self.maps = names.map(|name| Map::new(name, &[])).collect();
            self.gallery.select(0);
        }
        is_answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_limits_that_the_server_takes_are_on_offer() {
        let offered = |rules| allowed_limits(&Info::parse(rules), "Timelimit", &[5, 10, 20, 30]);
        assert_eq!(offered(""), [5, 10, 20, 30, 0]);
        assert_eq!(offered(r"\g_voteMinTimelimit\8\g_voteMaxTimelimit\15"), [8, 10, 15]);
    }
}
