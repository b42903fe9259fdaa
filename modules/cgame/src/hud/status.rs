//! What the player has: ammunition, health and armour along the bottom, and powerups up the right edge.

use glam::{Vec2, Vec3};
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{GameType, Item, ItemKind, Powerup, Stat, Team, TeamItem, Weapon, WeaponState};

use super::figures::{self, FACING, square};
use super::{ACCENT, ALARM, Align, Anchor, Canvas, MARGIN, MUTED, Style, size};
use crate::feedback::POWERUP_WARNING;
use crate::{Match, Stage, teams};

/// The height of the status bar.
pub(super) const BAR: f32 = 54.0;

/// The side of an icon, and the room for three digits.
const ICON: f32 = 46.0;
const NUMBER: f32 = 80.0;

/// At this health or below, the number flashes.
const LOW_HEALTH: i32 = 25;

/// Milliseconds that the head flinches for, and that the attacker shows for.
const FLINCH_TIME: i32 = 500;
const ATTACKER_TIME: i32 = 10_000;

/// A powerup with more milliseconds left than this is a flag or a rune.
const ENDLESS: i32 = 1_000_000;

pub(super) fn draw_status(stage: &mut Stage, canvas: &mut Canvas) {
    if !stage.hud.settings.draw_status.get() {
        return;
    }
    let (player, now) = (stage.state.player, stage.state.time);
    let team = stage.state.server.client_at(player.client).map_or(Team::Free, |info| info.team);
    let ground = match team {
        Team::Red | Team::Blue => teams::color(team).dimmed(0.7).faded(0.55),
        _ => Color::BLACK.faded(0.4),
    };
    let whole = canvas.whole();
    canvas.rising(Rect::new(whole.position.x, canvas.size.y - BAR - 8.0, whole.size.x, BAR + 8.0), ground);

    let (y, middle) = (canvas.size.y - BAR / 2.0, canvas.size.x / 2.0);
    let spin = (now & 2047) as f32 * 360.0 / 2048.0;
    let ammo = player.ammo(player.weapon());
    if player.weapon() != Weapon::NONE && ammo >= 0 {
        let reloading = player.weapon_state() == WeaponState::Firing && player.weapon_time > 100;
        let color = match ammo {
            0 => ALARM,
            _ if reloading => MUTED.dimmed(0.75),
            _ => ACCENT,
        };
        let icon = gauge(canvas, Vec2::new(MARGIN + NUMBER, y), ammo, color);
        let item = stage.registry.items.by_kind(ItemKind::Ammo(player.weapon()));
        figures::item(stage, canvas, icon, item, 90.0 + 20.0 * wave(now, 6300));
    }

    let color = match player.health() {
        ..=LOW_HEALTH if now & 256 == 0 => ALARM,
        101.. => Color::WHITE,
        _ => ACCENT,
    };
    let head = gauge(canvas, Vec2::new(middle - 6.0, y), player.health(), color);
    draw_head(stage, canvas, head);
    draw_burden(stage, canvas, head.position + Vec2::new(ICON * 1.7, ICON / 2.0), spin);

    // The corner is the lagometer's.
    let right = canvas.size.x - MARGIN - if super::lagometer::is_shown(stage) { BAR } else { 0.0 };
    if player.stat(Stat::ARMOR) > 0 {
        let icon = gauge(canvas, Vec2::new(right - ICON - 4.0, y), player.stat(Stat::ARMOR), ACCENT);
        figures::item(stage, canvas, icon, stage.registry.items.by_classname(super::ARMOUR), spin);
    }
}

/// The holdable and the rune, side by side.
pub(super) fn draw_holdables(stage: &mut Stage, canvas: &mut Canvas) {
    const SIDE: f32 = 38.0;
    let icons = [Stat::HOLDABLE_ITEM, Stat::RUNE_ITEM]
        .map(|slot| figures::icon(stage, Some(Item(stage.state.player.stat(slot)))));
    let count = icons.iter().flatten().count();
    if count > 0 {
        let row = canvas.place(Anchor::BottomRight, Vec2::new(SIDE * count as f32, SIDE));
        for (index, icon) in icons.into_iter().flatten().enumerate() {
            let center = row.position + Vec2::new(index as f32 + 0.5, 0.5) * SIDE;
            canvas.icon(center, SIDE - 4.0, Some(icon), Color::WHITE);
        }
    }
}

/// Each powerup with its seconds. The one that ends first is lowest.
pub(super) fn draw_powerups(stage: &mut Stage, canvas: &mut Canvas) {
    const SIDE: f32 = 34.0;
    let (player, now) = (stage.state.player, stage.state.time);
    let mut running: [_; 16] = std::array::from_fn(|slot| (player.powerups[slot].saturating_sub(now), slot));
    running.sort_unstable();
    for (left, slot) in
        running.into_iter().filter(|&(left, slot)| player.powerups[slot] != 0 && (1..ENDLESS).contains(&left))
    {
        let item = stage.registry.items.by_powerup(Powerup(slot as i32));
        let timed = item.and_then(|item| stage.registry.items.get(item));
        if !timed.is_some_and(|spec| matches!(spec.kind, ItemKind::Powerup(_))) {
            continue;
        }
        let center = canvas.place(Anchor::BottomRight, Vec2::splat(SIDE)).position + SIDE / 2.0;
        let active = stage.state.notices.powerup.filter(|(powerup, _)| powerup.0 == slot as i32);
        let swell = active.map_or(0.0, |(_, since)| 0.5 * since.remaining(now, 200));
        let (opacity, color) = if left < POWERUP_WARNING {
            (0.25 + (left % 1000) as f32 / 1333.0, ALARM)
        } else {
            (1.0, Color::WHITE)
        };
        canvas.icon(center, SIDE * (1.0 + swell), figures::icon(stage, item), Color::WHITE.faded(opacity));
        let style = Style::new(size::HUGE, Align::Right).colored(color);
        canvas.text(center - Vec2::X * (SIDE / 2.0 + 5.0), &((left + 999) / 1000).to_string(), style);
    }
}

/// The head and name of whoever last hurt the player.
pub(super) fn draw_attacker(stage: &mut Stage, canvas: &mut Canvas) {
    const SIDE: f32 = 48.0;
    let state = &stage.state;
    let Some(attacker) = state.notices.last_attacker(&state.player).map(|client| i32::from(client.0)) else {
        return;
    };
    let Some(info) = state.server.client_at(attacker).filter(|_| attacker != state.player.client) else {
        return;
    };
    if stage.hud.settings.draw_attacker.get() && state.notices.hurt.0.within(state.time, ATTACKER_TIME) {
        let place = canvas.place(Anchor::TopRight, Vec2::new(SIDE, SIDE + size::BODY));
        let style = Style::new(size::BODY, Align::Right).colored(Color::WHITE.faded(0.8)).within(160.0);
        canvas.text(place.position + Vec2::new(SIDE, SIDE + size::BODY / 2.0), &info.name, style);
        figures::head(stage, canvas, Rect { size: Vec2::splat(SIDE), ..place }, attacker, FACING);
    }
}

/// Draws a number that ends at `at`, and returns the place of its icon.
fn gauge(canvas: &mut Canvas, at: Vec2, value: i32, color: Color) -> Rect {
    canvas.text(at, &value.clamp(0, 999).to_string(), Style::new(size::GAUGE, Align::Right).colored(color));
    square(at + Vec2::X * (ICON / 2.0 + 4.0), ICON)
}

/// The head looks about, and flinches towards a blow.
fn draw_head(stage: &mut Stage, canvas: &mut Canvas, place: Rect) {
    let Match { time: now, ref notices, .. } = stage.state;
    let (flinch, side) = (notices.hurt.0.remaining(now, FLINCH_TIME), notices.hurt.1);
    let glance = Vec3::new(5.0 * wave(now, 3700), 14.0 * wave(now, 5300) + 7.0 * wave(now, 2300), 0.0);
    let side_length = BAR * (1.0 + 0.5 * flinch);
    let center = Vec2::new(place.position.x + BAR / 2.0, canvas.size.y - side_length / 2.0);
    let turn = FACING + glance.lerp(Vec3::Y * 45.0 * side, flinch);
    figures::head(stage, canvas, square(center, side_length), stage.state.player.client, turn);
}

/// What the player carries for the team: a flag, or skulls.
fn draw_burden(stage: &mut Stage, canvas: &mut Canvas, center: Vec2, spin: f32) {
    let (player, items) = (stage.state.player, &stage.registry.items);
    if let Some(&(flag, _)) = teams::FLAGS.iter().find(|&&(flag, _)| player.has_powerup(flag)) {
        let (item, yaw) = (items.by_powerup(flag), 60.0 * wave(stage.state.time, 12_500));
        figures::item(stage, canvas, square(center, BAR), item, yaw);
    } else if stage.state.server.game_type == GameType::HARVESTER {
        let enemy = if player.team() == Team::Blue { Team::Red } else { Team::Blue };
        let item = items.by_kind(ItemKind::Team(TeamItem::Cube(enemy)));
        figures::item(stage, canvas, square(center, ICON * 0.8), item, spin);
        let style =
            Style::new(size::HUGE, Align::Left).colored(if player.generic > 0 { ACCENT } else { MUTED });
        canvas.text(center + Vec2::X * ICON * 0.45, &player.generic.clamp(0, 99).to_string(), style);
    }
}

/// Swings between -1 and 1, once in `period` milliseconds.
fn wave(now: i32, period: i32) -> f32 {
    (now.rem_euclid(period) as f32 / period as f32 * std::f32::consts::TAU).sin()
}
