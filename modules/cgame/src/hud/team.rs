//! The list of teammates, and what they have said.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::Team;
use harena_shared::prelude::*;

use super::aim::health_color;
use super::notices::MOST_CHAT_LINES;
use super::{ACCENT, Align, Anchor, Canvas, MUTED, PANEL, Style, figures, size};
use crate::{Match, Mate, Stage, teams};

const LINE: f32 = 13.0;
const PADDING: f32 = 4.0;

/// The most teammates that are listed.
const MOST_MATES: usize = 8;

/// The widths of the columns: a name, a place, and health, weapon and armour.
const NAME: f32 = 72.0;
const PLACE: f32 = 88.0;
const STATE: f32 = 60.0;

pub(super) const CHAT_WIDTH: f32 = 380.0;

pub(super) fn draw_overlay(stage: &mut Stage, canvas: &mut Canvas) {
    let anchor = match stage.hud.settings.team_overlay.get() {
        1 => Anchor::TopRight,
        2 => Anchor::BottomRight,
        3 => Anchor::BottomLeft,
        _ => return,
    };
    let (state, team) = (&stage.state, stage.state.player.team());
    let count = listed(state).count();
    if count == 0 {
        return;
    }
    let located = listed(state).any(|mate| !state.server.location(mate.location).is_empty());
    let width = NAME + if located { PLACE } else { 0.0 } + STATE;
    let panel = canvas.place(anchor, Vec2::new(width + 2.0 * PADDING, count as f32 * LINE + PADDING));
    canvas.fill(panel, ground(team));
    for index in 0..count {
        let Some(mate) = listed(&stage.state).nth(index) else { break };
        let start = panel.position + Vec2::new(PADDING, PADDING / 2.0 + (index as f32 + 0.5) * LINE);
        draw_mate(stage, canvas, &mate, start, width);

        // What a teammate carries hangs off the side that faces the middle of the screen.
        let (edge, step) =
            if anchor == Anchor::BottomLeft { (width + PADDING, LINE) } else { (-PADDING, -LINE) };
        for (place, powerup) in figures::powerups_in(mate.powerups).enumerate() {
            let center = start + Vec2::X * (edge + (place as f32 + 0.6) * step);
            canvas.icon(center, LINE - 1.0, figures::powerup_icon(stage, powerup), Color::WHITE);
        }
    }
}

pub(super) fn draw_chat(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, settings) = (&stage.state, &stage.hud.settings);
    let most = settings.team_chat_height.get().clamp(0, MOST_CHAT_LINES as i32) as usize;
    let style = Style::new(size::SMALL, Align::Left).within(CHAT_WIDTH);
    let fresh = state
        .notices
        .team_chat
        .iter()
        .filter(|(_, since)| most > 0 && since.within(state.time, settings.team_chat_time.get()));
    let lines: Vec<_> = fresh.flat_map(|(line, _)| canvas.wrap(line, style, most)).collect();
    let lines = &lines[lines.len().saturating_sub(most)..];
    if lines.is_empty() {
        return;
    }
    let width = lines.iter().map(|line| canvas.width(line, style)).fold(0.0, f32::max);
    let panel = canvas
        .place(Anchor::BottomLeft, Vec2::new(width + 2.0 * PADDING, lines.len() as f32 * LINE + PADDING));
    canvas.fill(panel, ground(state.player.team()));
    for (row, line) in lines.iter().enumerate() {
        canvas.text(
            panel.position + Vec2::new(PADDING, PADDING / 2.0 + (row as f32 + 0.5) * LINE),
            line,
            style,
        );
    }
}

/// The list may be of a team that the viewer has since left.
fn listed(state: &Match) -> impl Iterator<Item = Mate> {
    let team = Some(state.player.team()).filter(|team| matches!(team, Team::Red | Team::Blue));
    let belongs =
        move |mate: &Mate| state.server.client(mate.client).is_some_and(|info| Some(info.team) == team);
    state.squad.mates.iter().copied().filter(belongs).take(MOST_MATES)
}

fn draw_mate(stage: &mut Stage, canvas: &mut Canvas, mate: &Mate, start: Vec2, width: f32) {
    let (state, server) = (&stage.state, &stage.state.server);
    let style = Style::new(size::SMALL, Align::Left);
    if state.squad.selected == Some(mate.client) {
        canvas.fill(Rect::new(start.x - PADDING, start.y - LINE / 2.0, 2.0, LINE), ACCENT);
    }
    let out = mate.health == 0 || state.objectives.lives(mate.client) == 0;
    canvas.opacity = if out { 0.5 } else { 1.0 };
    canvas.text(start, server.client(mate.client).map_or("", |info| &info.name), style.within(NAME - 4.0));
    canvas.text(
        start + Vec2::X * NAME,
        server.location(mate.location),
        style.colored(MUTED).within(PLACE - 4.0),
    );

    let end = start + Vec2::X * width;
    if out {
        canvas.text(end, "dead", Style::new(size::SMALL, Align::Right));
    } else {
        let style = Style::new(size::SMALL, Align::Right).colored(health_color(mate.health, mate.armor));
        canvas.text(end - Vec2::X * 38.0, &mate.health.to_string(), style);
        canvas.text(end, &mate.armor.to_string(), style);
        canvas.icon(end - Vec2::X * 29.0, LINE - 2.0, figures::weapon_icon(stage, mate.weapon), Color::WHITE);
    }
    canvas.opacity = 1.0;
}

fn ground(team: Team) -> Color {
    if matches!(team, Team::Red | Team::Blue) { teams::color(team).dimmed(0.35).faded(0.65) } else { PANEL }
}
