//! The tiers of the single-player game.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_sdk::text;

use super::{Dialog, run, set};
use crate::campaign::{Arena, Award, Campaign, Progress};
use crate::library::{self, Character, SHOT_ASPECT};
use crate::options::Rule;
use crate::toolkit::{Align, Card, Cue, Frame, Gallery, Layout, SCROLL_BAR, theme};
use crate::{Page, Registry, Transition, memory, words};

const HINTS: &[(&str, &str)] = &[("Enter", "Fight"), ("Ctrl+Tab", "Tier"), ("Esc", "Back")];
const LOWER_HALF: f32 = 200.0;

/// The arenas of one tier, over the opponents in the selected one and the awards so far.
pub struct Ladder {
    campaign: Campaign,
    /// What became of damaged progress, until the player has been told.
    notice: Option<String>,
    bots: Vec<Character>,
    rules: Vec<Rule>,
    tier: usize,
    gallery: Gallery,
}

impl Ladder {
    pub(crate) const TITLE: &str = "Single player";

    /// Opens at the first arena that is not won.
    pub fn load(registry: &Registry) -> Self {
        let (campaign, notice) = Campaign::load();
        let (tier, arena) = campaign.next().unwrap_or_default();
        let mut gallery = Gallery::new(Vec2::ONE, SHOT_ASPECT).in_a_row_of(4);
        gallery.select(arena);
        Self { campaign, notice, bots: library::bots(), rules: registry.rules.clone(), tier, gallery }
    }

    fn card(&self, arena: &Arena) -> Card {
        let (note, accent) = match self.campaign.progress.best(&arena.map.name) {
            Some((1, skill)) => (format!("Won on {}", words::skill(skill)), Some(theme::GOOD)),
            _ if !self.campaign.is_open(self.tier, arena) => ("Locked".to_owned(), None),
            Some((place, skill)) => {
                (format!("{} on {}", words::place(place), words::skill(skill)), Some(theme::ACCENT))
            }
            None => ("Not played yet".to_owned(), None),
        };
        let is_locked = !self.campaign.is_open(self.tier, arena);
        Card { picture: arena.map.shot(), title: arena.map.title.clone(), note, accent, is_locked }
    }

    fn show_opponents(&self, frame: &mut Frame, rect: Rect, arena: &Arena) {
        let mut room = frame.panel(rect);
        let goal =
            if arena.frag_limit > 0 { format!("First to {} frags", arena.frag_limit) } else { String::new() };
        let line = room.row(20.0);
        frame.heading(line, "Opponents");
        frame.canvas.text(line, &goal, theme::NOTE.aligned(Align::Right));
        let width = (room.size.x / arena.map.regulars.len() as f32).min(room.size.y);
        for name in &arena.map.regulars {
            let Some(bot) = self.bots.iter().find(|bot| bot.name.eq_ignore_ascii_case(name)) else {
                continue;
            };
            let mut cell = room.cut_left(width);
            frame.canvas.text(
                cell.cut_bottom(18.0),
                &bot.name,
                theme::NOTE.colored(theme::TEXT).aligned(Align::Center),
            );
            let side = cell.size.min_element() - 2.0;
            frame.portrait(cell.centered(side, side), &bot.icon(), 1.0, 1.0);
        }
    }
}

impl Page for Ladder {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet(Self::TITLE, HINTS);
        if let Some(notice) = self.notice.take() {
            return Some(Transition::to(Dialog::notice("Progress", &notice)));
        }
        let tiers = &self.campaign.tiers;
        if tiers.is_empty() {
            frame.placeholder(body, "This game has no single-player arenas. Try a skirmish.");
            return None;
        }
        let titles: Vec<_> = tiers
            .iter()
            .map(|tier| if tiers.len() > 9 { tier.title.trim_start_matches("Tier ") } else { &tier.title })
            .collect();
        if frame.tabs(frame.tab_room(&mut header, &titles), &titles, &mut self.tier) {
            self.gallery.select(0);
        }
        let mut lower = body.cut_bottom((body.size.y * 0.45).max(LOWER_HALF));
        body.cut_bottom(theme::PADDING);
        body.size.x += SCROLL_BAR;
        let arenas = &tiers[self.tier].arenas;
        let cards: Vec<_> = arenas.iter().map(|arena| self.card(arena)).collect();
        let is_chosen = self.gallery.show(frame, body, cards.len(), |index| cards[index].clone());
        let arena = &arenas[self.gallery.selected()];

        let mut side = lower.cut_right(theme::SIDE);
        lower.cut_right(theme::PADDING);
        draw_awards(frame, lower.last_row(70.0), &self.campaign.progress);
        self.show_opponents(frame, lower, arena);

        let [fight, level, reset] =
            [theme::BUTTON, theme::ROW, theme::ROW].map(|height| side.last_row(height));
        let is_open = self.campaign.is_open(self.tier, arena);
        let all: Vec<_> = tiers.iter().flat_map(|tier| &tier.arenas).collect();
        let won = all.iter().filter(|arena| self.campaign.is_won(arena)).count();
        let mut room = frame.panel(side);
        frame.canvas.text(room.cut_top(22.0), &format!("{won} of {} arenas won", all.len()), theme::STRONG);
        frame.progress_bar(room.cut_bottom(6.0), Some(won as f32 / all.len() as f32));
        frame.canvas.text(
            room.cut_top(22.0),
            if is_open { "" } else { "Win the tiers before this one." },
            theme::NOTE,
        );

        let mut skill = memory::number(memory::SKILL).clamp(1, 5);
        let is_reset = frame.small_button(reset, "Start over");
        if frame.stepper(level, "Skill", &mut skill, (1..=5, 1), words::skill) {
            set(memory::SKILL, skill);
        }
        let is_asked =
            if is_open { frame.button(fight, "Fight") } else { frame.small_button(fight, "Locked") };
        match is_asked || is_chosen {
            true if is_open => {
                for Rule { setting, .. } in &self.rules {
                    setting.parts(setting.default).for_each(|(name, value)| set(name, value));
                }
                start(arena);
            }
            true => frame.sound(Cue::Refuse),
            false => {}
        }
        is_reset.then(|| {
            let erase = || Progress::load().0.erase().unwrap_or_else(|error| harena_sdk::warn!("{error}"));
            Transition::to(
                Dialog::confirm(
                    "Start over",
                    "Forget every arena and award that you have won?",
                    "Forget",
                    erase,
                )
                .grave(),
            )
        })
    }

    fn resume(&mut self) {
        // A file that cannot be set aside has been told of already.
        self.campaign = Campaign::load().0;
        self.tier = self.tier.min(self.campaign.tiers.len().saturating_sub(1));
    }
}

/// Starts an arena. The game brings in its bots and sets its limits.
pub(super) fn start(arena: &Arena) {
    set(memory::RETURN, Ladder::TITLE);
    run(&format!("spmap {}", text::quote(&arena.map.name)));
}

fn draw_awards(frame: &mut Frame, rect: Rect, progress: &Progress) {
    let mut room = frame.panel(rect);
    let width = room.size.x / Award::ALL.len() as f32;
    for award in Award::ALL {
        let (mut cell, count) = (room.cut_left(width), progress.count(award));
        frame.canvas.text(cell.cut_bottom(16.0), award.name(), theme::NOTE.aligned(Align::Center));
        let mut pair = cell.centered(76.0, cell.size.y);
        let tint = if count > 0 { Color::WHITE } else { Color::WHITE.dimmed(0.3) };
        frame.canvas.picture(pair.cell(32.0).centered(32.0, 32.0), &award.picture(), 1.0, tint);
        pair.size.x += 10.0;
        frame.canvas.text(
            pair,
            &count.to_string(),
            theme::STRONG.colored(if count > 0 { theme::TEXT } else { theme::LINE }),
        );
    }
}
