//! Setting up a match on this machine, alone or for others to join.

pub(super) mod plan;

use glam::Vec2;
use harena_sdk::graphics::Rect;
use harena_sdk::{Info, console};
use harena_shared::{Random, Team};

use self::plan::{MOST_BOTS, Plan};
use super::{run, set};
use crate::library::{self, Character, Map, SHOT_ASPECT};
use crate::options::{Form, HOSTING, Mode, Rule, Setting};
use crate::toolkit::{Card, Cue, Frame, Gallery, Input, Layout, SCROLL_BAR, theme};
use crate::{Page, Registry, Transition, memory, server, words};

const TABS: [&str; 4] = ["Map", "Rules", "Bots", "Hosting"];
const HINTS: &[(&str, &str)] = &[("Enter", "Choose"), ("F5", "Fight"), ("Ctrl+Tab", "Page"), ("Esc", "Back")];
const SIDES: [Team; 3] = [Team::Red, Team::Blue, Team::Spectator];

/// Tabs for the map, the rules, the bots and hosting, beside a summary of the match.
pub struct Skirmish {
    modes: Vec<Mode>,
    rules: Vec<Rule>,
    maps: Vec<Map>,
    bots: Vec<Character>,
    plan: Plan,
    tab: usize,
    search: String,
    /// The indices of the maps that the game type and the search leave, the best first.
    found: Vec<usize>,
    gallery: Gallery,
    roster: Gallery,
    form: Form,
}

impl Skirmish {
    /// Lists the maps and the bots, and recalls the last match.
    pub fn load(registry: &Registry) -> Self {
        let mut page = Self {
            modes: registry.modes.clone(),
            rules: registry.rules.clone(),
            maps: library::maps(),
            bots: library::bots(),
            plan: Plan(Info::parse(&memory::recall(memory::MATCH))),
            tab: 0,
            search: String::new(),
            found: Vec::new(),
            gallery: Gallery::new(Vec2::new(148.0, 128.0), SHOT_ASPECT),
            roster: Gallery::new(Vec2::new(92.0, 128.0), 1.0).by_one_click(),
            form: Form::default(),
        };
        page.list_maps();
        page
    }

    /// Turns to the tab for hosting.
    pub fn hosting(self) -> Self {
        Self { tab: TABS.len() - 1, ..self }
    }

    fn mode(&self) -> Mode {
        self.modes[self.plan.mode(&self.modes)]
    }

    fn selected(&self) -> Option<&Map> {
        self.found.get(self.gallery.selected()).map(|&index| &self.maps[index])
    }

    fn list_maps(&mut self) {
        self.found = plan::find_maps(&self.maps, &self.mode(), &self.search);
        let last = self.plan.0.get("map").filter(|_| self.search.is_empty());
        self.gallery
            .select(self.found.iter().position(|&index| Some(&*self.maps[index].name) == last).unwrap_or(0));
    }

    /// Returns whether a map was chosen.
    fn show_maps(&mut self, frame: &mut Frame, mut body: Rect) -> bool {
        let mut bar = body.last_row(theme::ROW);
        body.cut_bottom(theme::GAP);
        let is_chosen =
            self.gallery.show(frame, body, self.found.len(), |index| self.maps[self.found[index]].card());
        match self.selected().map(|map| map.name.clone()) {
            Some(name) => self.plan.0.set("map", &name),
            None if self.search.is_empty() => {
                frame.placeholder(body, "No map for this game type is installed.")
            }
            None => frame.placeholder(body, "No map for this game type has such a name."),
        }
        bar.cut_right(SCROLL_BAR);
        if frame.search_box(
            bar,
            &format!("Type to search {}", words::count(self.found.len(), "map")),
            &mut self.search,
        ) {
            self.list_maps();
        }
        is_chosen
    }

    fn show_rules(&mut self, frame: &mut Frame, mut body: Rect) {
        let mode = self.mode();
        let (cvar, usual, step) = mode.limit;
        let label = if cvar == "fraglimit" { "Frag limit" } else { "Score limit" };
        for (label, key, default, step, unit) in
            [(label, mode.word, usual, step, ""), ("Time limit", "minutes", 0, 5, " min")]
        {
            let (mut value, mut row) = (self.plan.number(key, default), body.row(theme::ROW));
            row.cut_right(SCROLL_BAR);
            if frame.stepper(row, label, &mut value, (0..=step * 40, step), |value| words::limit(value, unit))
            {
                self.plan.0.set(key, &value.to_string());
            }
        }
        let settings: Vec<_> =
            self.rules.iter().filter(|rule| (rule.applies)(mode.kind)).map(|rule| rule.setting).collect();
        if let Some((setting, value)) =
            self.form.show(frame, body, &settings, |setting| self.plan.rule(setting))
        {
            setting.parts(&value).for_each(|(name, value)| self.plan.0.set(name, value));
        }
    }

    fn show_bots(&mut self, frame: &mut Frame, mut body: Rect) {
        let has_teams = self.mode().kind.has_teams();
        let mut row = || {
            let row = body.row(theme::ROW);
            Rect { size: row.size - Vec2::X * SCROLL_BAR, ..row }
        };
        let (mut count, least) = (self.plan.bot_count(&self.mode()), self.plan.picks().len() as i32);
        if frame.stepper(row(), "Bots", &mut count, (least..=MOST_BOTS, 1), |count| words::limit(count, "")) {
            self.plan.0.set("bots", &count.to_string());
        }
        super::in_game::skill_stepper(frame, row());
        let mut side = SIDES.iter().position(|side| *side == self.plan.own_team()).unwrap_or(0);
        if has_teams
            && frame
                .choice(row(), "Your team", (&mut side, SIDES.len()), |index| server::side(SIDES[index]).0)
        {
            self.plan.0.set("side", &SIDES[side].wire().to_string());
        }
        let hint = if has_teams {
            "Choose a bot once for red and twice for blue."
        } else {
            "Choose those that you want."
        };
        frame.canvas.text(body.row(22.0), &format!("{hint} The rest are left to chance."), theme::NOTE);

        let picks = self.plan.picks();
        let is_chosen = self.roster.show(frame, body, self.bots.len(), |index| {
            let bot = &self.bots[index];
            let pick = picks
                .iter()
                .find(|pick| pick.0 == bot.name)
                .map(|pick| server::side(if has_teams { pick.1 } else { Team::Free }));
            Card {
                note: pick.map_or(" ", |pick| pick.0).to_owned(),
                accent: pick.map(|pick| pick.1),
                ..bot.card()
            }
        });
        if is_chosen {
            self.plan.pick(&self.bots[self.roster.selected()].name, has_teams);
        }
    }

    /// Returns whether the player asked to start.
    fn show_summary(&mut self, frame: &mut Frame, mut side: Rect) -> bool {
        let button = side.last_row(theme::BUTTON);
        let mut index = self.plan.mode(&self.modes);
        if frame
            .choice(side.row(theme::ROW), "", (&mut index, self.modes.len()), |index| self.modes[index].name)
        {
            self.plan.0.set("type", &self.modes[index].kind.0.to_string());
            self.list_maps();
        }
        let mode = self.mode();
        frame.canvas.fill(side, theme::PANEL);
        if let Some(map) = self.selected() {
            let shot = side.cut_top((side.size.y - 240.0).min(side.size.x / SHOT_ASPECT));
            frame.portrait(shot.inset(2.0, 2.0), &map.shot(), SHOT_ASPECT, 1.0);
        }
        let mut room = frame.panel(side);
        frame.canvas.text(room.cut_top(22.0), self.selected().map_or("", |map| &map.title), theme::STRONG);
        frame.canvas.paragraph(&mut room, mode.summary, theme::NOTE);
        let bots = match self.plan.bot_count(&mode) {
            0 => "No bots".to_owned(),
            count => format!(
                "{} on {}",
                words::count(count as usize, "bot"),
                words::skill(memory::number(memory::BOT_SKILL))
            ),
        };
        let limits = [
            (self.plan.number(mode.word, mode.limit.1), "first to ", ""),
            (self.plan.number("minutes", 0), "", " min"),
        ];
        let limits = limits
            .into_iter()
            .filter(|limit| limit.0 > 0)
            .map(|(value, before, after)| format!(", {before}{value}{after}"));
        frame.canvas.paragraph(
            &mut room,
            &(bots + &limits.collect::<String>()),
            theme::NOTE.colored(theme::TEXT),
        );
        frame.canvas.paragraph(&mut room, &guests(), theme::NOTE);
        room.cut_top(theme::PADDING);
        self.form.explain(frame, &mut room);
        frame.button(button, "Fight")
    }

    fn start(&self, map: &Map) {
        let mode = self.mode();
        for (name, value) in self.plan.cvars(&mode, &self.rules) {
            set(name, value);
        }
        // Some slots stay free for friends, and for bots added later.
        let needed = self.plan.bot_count(&mode) + 1;
        if memory::number("sv_maxclients") <= needed {
            set("sv_maxclients", needed + 4);
        }
        if mode.kind.has_teams() {
            set("activeAction", format!("team {}", server::team_word(self.plan.own_team())));
        }
        let (skill, mut random) =
            (memory::number(memory::BOT_SKILL), Random::new(console::milliseconds() as u32));
        run(&self.plan.commands(&mode, map, &self.bots, skill, &mut random));
    }
}

/// Who could join the match.
fn guests() -> String {
    let lock = if memory::recall("g_password").is_empty() { "" } else { ", by password" };
    match memory::number("net_guests") {
        0 => "Nobody else can join".to_owned(),
        1 => format!("Open to the local network{lock}"),
        _ => format!("Open to anyone{lock}"),
    }
}

impl Page for Skirmish {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet("New match", HINTS);
        if frame.tabs(frame.tab_room(&mut header, &TABS), &TABS, &mut self.tab) {
            self.form = Form::default();
        }
        let side = body.side();
        let is_chosen = self.tab == 0 && self.show_maps(frame, body);
        match self.tab {
            1 => self.show_rules(frame, body),
            2 => self.show_bots(frame, body),
            3 => {
                let change = self.form.show(frame, body, HOSTING, Setting::value);
                change.into_iter().for_each(|(setting, value)| setting.store(&value));
            }
            _ => {}
        }
        let is_asked = self.show_summary(frame, side) || frame.take(Input::Extra);
        if is_asked || is_chosen || self.tab == 0 && frame.take(Input::Accept) {
            match self.selected() {
                Some(map) => self.start(map),
                None => frame.sound(Cue::Refuse),
            }
        }
        None
    }

    fn leave(&mut self) {
        set(memory::MATCH, &self.plan.0);
    }
}
