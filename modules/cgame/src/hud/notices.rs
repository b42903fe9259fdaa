//! Messages that come and go.

use glam::Vec2;
use harena_sdk::graphics::Color;
use harena_sdk::{ClientId, text};
use harena_shared::prelude::*;
use harena_shared::{Item, Team};
use serde::{Deserialize, Serialize};

use super::status::{GAP, GAUGE};
use super::{ACCENT, ALARM, Align, Canvas, MARGIN, MUTED, Style, first_characters};
use crate::weapons::Supply;
use crate::{Stage, Stopwatch, prediction};

/// The most characters in a line of a message, and the most lines. Both fit the smallest canvas.
const LINE_LENGTH: usize = 46;
const MOST_LINES: usize = 12;

/// Milliseconds that a pickup or a medal shows for.
const NOTICE_TIME: i32 = 3000;

/// Milliseconds that a vote is open for.
const VOTE_TIME: i32 = 30_000;

/// What the HUD has been asked to show.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Notices {
    /// The last item picked up.
    pub pickup: (Item, Stopwatch),
    /// The picture of the last medal, and how many of them the player has.
    pub medal: Option<(String, i32, Stopwatch)>,
    /// The last player under the crosshair.
    pub target: (ClientId, Stopwatch),
    /// Whether anything has hurt the player yet.
    pub was_hurt: bool,
    /// Who killed the player, until the next life.
    pub killer: Option<ClientId>,
    /// The level time from which the dead player may respawn.
    pub respawn_time: i32,
    /// How much ammunition is left.
    pub supply: Supply,
    message: (Vec<String>, Stopwatch),
}

impl Notices {
    /// Shows `message` in the middle of the screen for a while.
    pub fn center_print(&mut self, message: &str, now: i32) {
        self.message = (message.lines().flat_map(wrap).take(MOST_LINES).collect(), Stopwatch::at(now));
    }
}

/// Breaks a long line between words where it can. Each piece keeps the colour that it had.
fn wrap(line: &str) -> impl Iterator<Item = String> {
    let mut rest = Some(line.to_owned());
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let fitting = first_characters(&line, LINE_LENGTH);
        if text::colored(&line[fitting.len()..]).next().is_none() {
            return Some(line);
        }
        let (piece, tail) =
            line.split_at(fitting.rfind(' ').filter(|&space| space > 0).unwrap_or(fitting.len()));
        let color = text::colored(piece).last().and_then(|(color, _)| color);
        rest = Some(color.map(|code| format!("^{code}")).unwrap_or_default() + tail.trim_start());
        Some(piece.to_owned())
    })
}

pub(super) fn draw_message(stage: &mut Stage, canvas: &mut Canvas) {
    const LINE: f32 = 22.0;
    let (lines, since) = &stage.state.notices.message;
    let duration = (stage.settings.center_time.get() * 1000.0) as i32;
    let Some(opacity) = since.opacity(stage.state.time, duration) else { return };
    let style = Style::new(18.0, Align::Center).colored(Color::WHITE.faded(opacity));
    let top = canvas.size.y * 0.3 - lines.len().saturating_sub(1) as f32 * LINE / 2.0;
    for (row, line) in lines.iter().enumerate() {
        canvas.text(Vec2::new(canvas.size.x / 2.0, top + row as f32 * LINE), line, style);
    }
}

pub(super) fn draw_pickup(stage: &mut Stage, canvas: &mut Canvas) {
    let (item, since) = stage.state.notices.pickup;
    let Some((item, opacity)) =
        stage.registry.items.get(item).zip(since.opacity(stage.state.time, NOTICE_TIME))
    else {
        return;
    };
    // Clear of the weapon bar, which can span a narrow screen.
    let at = Vec2::new(MARGIN + 16.0, canvas.size.y - MARGIN - GAUGE.y - GAP - 90.0);
    let color = Color::WHITE.faded(opacity);
    canvas.icon(at, 28.0, stage.media.shader(item.icon), color);
    canvas.text(at + Vec2::X * 22.0, item.name, Style::new(15.0, Align::Left).colored(color));
}

pub(super) fn draw_medal(stage: &mut Stage, canvas: &mut Canvas) {
    let Some((picture, count, since)) = &stage.state.notices.medal else { return };
    if let Some(opacity) =
        since.opacity(stage.state.time, NOTICE_TIME).filter(|_| stage.settings.draw_rewards.get())
    {
        let (at, color) = (Vec2::new(canvas.size.x / 2.0, 76.0), Color::WHITE.faded(opacity));
        canvas.icon(at, 44.0, stage.media.shader(picture), color);
        if *count > 1 {
            canvas.text(
                at + Vec2::X * 28.0,
                &format!("x{count}"),
                Style::new(16.0, Align::Left).colored(color),
            );
        }
    }
}

pub(super) fn draw_ammo_warning(stage: &mut Stage, canvas: &mut Canvas) {
    let (line, color) = match stage.state.notices.supply {
        Supply::Empty => ("Out of ammo", ALARM),
        Supply::Low => ("Low on ammo", ACCENT),
        Supply::Ample => return,
    };
    if stage.settings.draw_ammo_warning.get() {
        let at = canvas.size / 2.0 + Vec2::Y * 70.0;
        canvas.text(at, line, Style::new(16.0, Align::Center).colored(color));
    }
}

/// Tells a spectator whose view this is.
pub(super) fn draw_role(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    let (middle, style) = (canvas.size.x / 2.0, Style::new(18.0, Align::Center));
    if state.is_following() {
        let name = state.server.client_at(state.player.client).map_or("", |info| &info.name);
        canvas.text(Vec2::new(middle, 106.0), "Following", Style::new(14.0, Align::Center).colored(MUTED));
        canvas.text(Vec2::new(middle, 124.0), name, style);
    } else if !state.is_playing() {
        let waiting = state.server.game_type.has_rounds() && state.player.team() != Team::Spectator;
        let role = if waiting { "Out until the next round" } else { "Spectating" };
        canvas.text(Vec2::new(middle, canvas.size.y - 32.0), role, style.colored(MUTED));
    }
}

pub(super) fn draw_warmup(stage: &mut Stage, canvas: &mut Canvas) {
    let line = match stage.state.server.warmup {
        0 => return,
        ..0 => "Waiting for players".to_owned(),
        end => format!("The match starts in {}", end.saturating_sub(stage.state.time).max(0) / 1000 + 1),
    };
    canvas.text(Vec2::new(canvas.size.x / 2.0, 40.0), &line, Style::new(18.0, Align::Center).colored(ACCENT));
}

pub(super) fn draw_vote(stage: &mut Stage, canvas: &mut Canvas) {
    let (vote, now) = (&stage.state.server.vote, stage.state.time);
    if vote.since == 0 {
        return;
    }
    let seconds = (Stopwatch::at(vote.since).remaining(now, VOTE_TIME) * (VOTE_TIME / 1000) as f32).ceil();
    let (at, style) = (Vec2::new(MARGIN, canvas.size.y * 0.4), Style::new(14.0, Align::Left));
    let question = format!("Vote: {}", vote.question);
    canvas.text(at, canvas.clip(&question, style.height, canvas.size.x / 2.0), style.colored(ACCENT));
    let tally = format!("yes {}  no {}  ({seconds} s)", vote.yes, vote.no);
    canvas.text(at + Vec2::Y * 18.0, &tally, style.colored(MUTED));
}

pub(super) fn draw_stall(stage: &mut Stage, canvas: &mut Canvas) {
    if prediction::is_cut_off(&stage.state) {
        let at = Vec2::new(canvas.size.x / 2.0, canvas.size.y * 0.2);
        canvas.text(at, "Connection interrupted", Style::new(18.0, Align::Center).colored(ALARM));
    }
}

/// Veils the moment between touching a teleporter and learning where it leads.
pub(super) fn draw_teleport(stage: &mut Stage, canvas: &mut Canvas) {
    if stage.state.prediction.teleporting {
        canvas.fill(canvas.whole(), Color([200, 215, 255, 140]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(message: &str) -> Vec<String> {
        let mut notices = Notices::default();
        notices.center_print(message, 0);
        notices.message.0
    }

    #[test]
    fn a_long_message_wraps_between_words_and_keeps_its_colour() {
        assert_eq!(
            lines("^3The bridge will not come down until both of the levers are pulled\nHurry"),
            ["^3The bridge will not come down until both of", "^3the levers are pulled", "Hurry"]
        );
    }

    #[test]
    fn an_endless_message_is_cut_short() {
        assert_eq!(lines(&"é".repeat(5000)), vec!["é".repeat(LINE_LENGTH); MOST_LINES]);
    }
}
