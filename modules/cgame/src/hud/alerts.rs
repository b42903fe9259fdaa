//! What comes and goes: messages, medals, pickups, warnings and countdowns.

use glam::Vec2;
use harena_sdk::cgame::connection;
use harena_sdk::graphics::Color;
use harena_shared::{GameType, Team};

use super::lettering::short_name;
use super::notices::MEDAL_TIME;
use super::{ACCENT, ALARM, Align, Anchor, Canvas, Emphasis, MARGIN, MUTED, Style, size};
use crate::objectives::seconds_until;
use crate::weapons::Supply;
use crate::{Match, Stage, Stopwatch, prediction};

/// The most lines of a message that are shown.
const MOST_LINES: usize = 12;

/// Milliseconds that a pickup shows for.
const PICKUP_TIME: i32 = 3000;

/// Seconds that a mine ticks on a player, and how many of the last are counted.
const MINE_FUSE: i32 = 10;
const MINE_COUNT: i32 = 5;

/// From this many medals of a kind, one is shown with a number.
const MANY_MEDALS: i32 = 10;

pub(super) fn draw_message(stage: &mut Stage, canvas: &mut Canvas) {
    let ((message, emphasis, since), settings) = (&stage.state.notices.message, &stage.hud.settings);
    let Some(opacity) = since.opacity(stage.state.time, (settings.center_time.get() * 1000.0) as i32) else {
        return;
    };
    let height = match emphasis {
        Emphasis::Plain => size::LARGE,
        Emphasis::Frag => size::LARGE * settings.frag_message_size.get().min(2.0),
        Emphasis::Shout => size::GAUGE,
    };
    if height <= 0.0 {
        return;
    }
    let style = Style::new(height, Align::Center);
    let lines = canvas.wrap(message, style.within(canvas.size.x.min(700.0) - 4.0 * MARGIN), MOST_LINES);
    canvas.skip_to(Anchor::Top, canvas.size.y * 0.3 - lines.len() as f32 * height / 2.0);
    canvas.opacity = opacity;
    lines.iter().for_each(|line| canvas.headline(line, height, Color::WHITE));
}

pub(super) fn draw_pickup(stage: &mut Stage, canvas: &mut Canvas) {
    const SIDE: f32 = 32.0;
    let (item, since) = stage.state.notices.pickup;
    // The weapon bar takes over, and names a weapon that the pickup has selected.
    let age = |since: Stopwatch| since.elapsed(stage.state.time).unwrap_or(i32::MAX);
    if age(stage.state.selection.touched) <= age(since) {
        return;
    }
    if let Some((item, opacity)) =
        stage.registry.items.get(item).zip(since.opacity(stage.state.time, PICKUP_TIME))
    {
        let center = canvas.place(Anchor::BottomLeft, Vec2::new(180.0, SIDE)).position + SIDE / 2.0;
        canvas.opacity = opacity;
        canvas.icon(center, SIDE, stage.media.shader(item.icon), Color::WHITE);
        canvas.text(center + Vec2::X * (SIDE / 2.0 + 7.0), item.name, Style::new(size::BODY, Align::Left));
    }
}

pub(super) fn draw_medal(stage: &mut Stage, canvas: &mut Canvas) {
    const SIDE: f32 = 40.0;
    let Some((picture, count, since)) = stage.state.notices.medals.front() else { return };
    let Some(opacity) = since.opacity(stage.state.time, MEDAL_TIME) else { return };
    if !stage.hud.settings.draw_rewards.get() {
        return;
    }
    let shown = if *count < MANY_MEDALS { (*count).max(1) } else { 1 };
    canvas.skip_to(Anchor::Top, super::scoreboard::top(canvas));
    let row = canvas.place(Anchor::Top, Vec2::new(shown as f32, 1.0) * SIDE);
    canvas.opacity = opacity;
    for index in 0..shown {
        let center = row.position + Vec2::new(index as f32 + 0.5, 0.5) * SIDE;
        canvas.icon(center, SIDE - 3.0, stage.media.shader(picture), Color::WHITE);
    }
    if *count >= MANY_MEDALS {
        let at = row.position + Vec2::new(SIDE + 3.0, SIDE / 2.0);
        canvas.text(at, &count.to_string(), Style::new(size::LARGE, Align::Left));
    }
}

pub(super) fn draw_ammo_warning(stage: &mut Stage, canvas: &mut Canvas) {
    let (line, color) = match stage.state.notices.supply {
        Supply::Empty => ("Out of ammo", ALARM),
        Supply::Low => ("Low on ammo", ACCENT),
        Supply::Ample => return,
    };
    if stage.hud.settings.draw_ammo_warning.get() && !stage.state.server.no_pickups {
        canvas.headline(line, size::LARGE, color);
    }
}

pub(super) fn draw_mine_warning(stage: &mut Stage, canvas: &mut Canvas) {
    let Some(elapsed) = stage.state.notices.mined.and_then(|since| since.elapsed(stage.state.time)) else {
        return;
    };
    match MINE_FUSE - elapsed / 1000 {
        left @ 1..=MINE_COUNT => canvas.headline(&format!("The mine goes off in {left}"), size::LARGE, ALARM),
        _ => canvas.headline("A mine is stuck to you", size::LARGE, ALARM),
    }
}

/// Tells a spectator whose view this is, and how to get another or to play.
pub(super) fn draw_role(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, server) = (&stage.state, &stage.state.server);
    let on_a_side = server.client(state.client).is_some_and(|info| info.team != Team::Spectator);
    if state.is_following() {
        canvas.headline("Following", size::BODY, MUTED);
        canvas.headline(
            server.client_at(state.player.client).map_or("", |info| &info.name),
            size::HUGE,
            Color::WHITE,
        );
        if !(state.demo || on_a_side && server.no_free_spectating) {
            canvas.headline("Fire for the next player, or use an item to fly", size::SMALL, MUTED);
        }
    } else if !state.is_playing() && !state.in_intermission() {
        let (role, hint) = match server.game_type {
            game_type if game_type.has_rounds() && on_a_side => {
                ("Out until the next round", "Fire to follow a player")
            }
            GameType::TOURNAMENT => ("Spectator", "Waiting to play"),
            _ => ("Spectator", "Fire to follow a player, or join from the menu"),
        };
        let at = Vec2::new(canvas.size.x / 2.0, canvas.size.y - 40.0);
        canvas.text(at, role, Style::new(size::LARGE, Align::Center));
        if !state.demo {
            canvas.text(at + Vec2::Y * 20.0, hint, Style::new(size::BODY, Align::Center).colored(MUTED));
        }
    }
}

pub(super) fn draw_warmup(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    match state.server.warmup {
        0 => {}
        ..0 => canvas.headline("Waiting for players", size::LARGE, ACCENT),
        end => {
            let name = stage.registry.game_types.get(&state.server.game_type).copied().unwrap_or_default();
            canvas.headline(duel(state).as_deref().unwrap_or(name), size::HUGE, Color::WHITE);
            countdown(canvas, "Starts in", seconds_until(end, state.time).max(1), ACCENT);
        }
    }
}

/// Counts down to something, in larger letters for the last three seconds.
pub(super) fn countdown(canvas: &mut Canvas, what: &str, seconds: i32, color: Color) {
    canvas.headline(&format!("{what} {seconds}"), if seconds <= 3 { size::HUGE } else { size::LARGE }, color);
}

pub(super) fn draw_stall(stage: &mut Stage, canvas: &mut Canvas) {
    if prediction::is_cut_off(&stage.state, connection::user_commands) {
        canvas.headline("Connection interrupted", size::LARGE, ALARM);
        if stage.state.time & 512 == 0 {
            canvas.picture(super::lagometer::place(canvas), stage.media.shader("gfx/2d/net"), Color::WHITE);
        }
    }
}

/// Veils the moment between touching a teleporter and learning where it leads.
pub(super) fn draw_teleport(stage: &mut Stage, canvas: &mut Canvas) {
    if stage.state.prediction.teleporting {
        canvas.fill(canvas.view, Color([200, 215, 255, 140]));
    }
}

fn duel(state: &Match) -> Option<String> {
    let mut players = state.server.clients().filter(|(_, info)| info.team == Team::Free);
    let ((_, first), (_, second)) = players.next().zip(players.next())?;
    (state.server.game_type == GameType::TOURNAMENT)
        .then(|| format!("{} vs {}", short_name(first), short_name(second)))
}
