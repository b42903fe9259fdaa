//! The weapons that the player owns, in the eight styles of `cg_weaponBarStyle`.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{ItemKind, Weapon};

use super::status::BAR;
use super::team::CHAT_WIDTH;
use super::{ACCENT, ALARM, Align, Anchor, Canvas, GOOD, MARGIN, PANEL, Style, figures, size};
use crate::Stage;

/// Milliseconds that the bar stays after a change.
const SHOW_TIME: i32 = 1400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// A row of large icons.
    Icons,
    /// A column at the left edge, with counts.
    Column,
    /// A row with counts.
    Row,
}

/// How the ammunition is pictured.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Hidden,
    Bar,
    Tint,
}

const STYLES: [(Shape, Level); 8] = [
    (Shape::Icons, Level::Hidden),
    (Shape::Icons, Level::Bar),
    (Shape::Column, Level::Hidden),
    (Shape::Column, Level::Bar),
    (Shape::Column, Level::Tint),
    (Shape::Row, Level::Hidden),
    (Shape::Row, Level::Bar),
    (Shape::Row, Level::Tint),
];

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, settings) = (&stage.state, &stage.hud.settings);
    let recent = state.selection.touched.opacity(state.time, SHOW_TIME);
    let Some(opacity) = settings.always_weapon_bar.get().then_some(1.0).or(recent) else { return };
    let style = STYLES.get(settings.weapon_bar_style.get() as usize).copied().unwrap_or(STYLES[0]);
    let player = state.player;
    // Of another player's choices, only those that pickups make are known.
    let selected =
        if state.is_in_control() || recent.is_some() { state.selection.weapon() } else { player.weapon() };

    // The hook comes first, as it is no gun.
    let guns = (1..Weapon::COUNT as i32).map(Weapon).filter(|&weapon| weapon != Weapon::GRAPPLING_HOOK);
    let owned = [Weapon::GRAPPLING_HOOK].into_iter().chain(guns).filter(|&weapon| player.has_weapon(weapon));
    let (cell, step) = match style.0 {
        Shape::Icons => (Vec2::splat(34.0), Vec2::X * 36.0),
        Shape::Column => (Vec2::new(54.0, 19.0), Vec2::NEG_Y * 20.0),
        Shape::Row => (Vec2::new(30.0, 38.0), Vec2::X * 32.0),
    };
    let span = step * (owned.clone().count() as f32 - 1.0);
    let top = canvas.size.y - BAR - 4.0 - cell.y;
    let mut position = match style.0 {
        Shape::Column => Vec2::new(MARGIN, (canvas.size.y - span.y) / 2.0 - cell.y),
        _ => Vec2::new((canvas.size.x - span.x - cell.x) / 2.0, top),
    };
    if style.0 == Shape::Column {
        canvas.indent_left(cell.x + 6.0);
    } else {
        // A corner rises above the bar if they would meet. Team chat is wide enough to meet the name too.
        let (room, height) = (position.x - MARGIN, canvas.size.y - top + 4.0);
        let left = if settings.team_chat_height.get() > 0 { (CHAT_WIDTH + 10.0, 18.0) } else { (180.0, 0.0) };
        for (anchor, (needed, more)) in [(Anchor::BottomLeft, left), (Anchor::BottomRight, (120.0, 0.0))] {
            if room < needed {
                canvas.skip_to(anchor, height + more);
            }
        }
    }

    canvas.opacity = opacity;
    for weapon in owned {
        draw_cell(stage, canvas, Rect { position, size: cell }, weapon, weapon == selected, style);
        position += step;
    }
    if let Some((spec, opacity)) = stage.registry.weapons.get(selected).zip(recent) {
        canvas.opacity = opacity;
        let y = if style.0 == Shape::Column { top + cell.y } else { top } - 11.0;
        canvas.text(Vec2::new(canvas.size.x / 2.0, y), spec.name, Style::new(size::BODY, Align::Center));
    }
}

fn draw_cell(
    stage: &mut Stage,
    canvas: &mut Canvas,
    cell: Rect,
    weapon: Weapon,
    selected: bool,
    (shape, level): (Shape, Level),
) {
    let (ammo, items) = (stage.state.player.ammo(weapon), &stage.registry.items);
    // A weapon is full with what it comes with.
    let full = items.by_kind(ItemKind::Weapon(weapon)).and_then(|item| items.get(item)).map(|it| it.quantity);
    let share = if ammo < 0 { 1.0 } else { (ammo as f32 / full.unwrap_or(1).max(1) as f32).min(1.0) };

    let ground = match level {
        Level::Tint => Color([(200.0 * (1.0 - share)) as u8, 20, (200.0 * share) as u8, 130]),
        _ if ammo == 0 && shape != Shape::Icons => ALARM.dimmed(0.6).faded(0.5),
        _ => PANEL,
    };
    canvas.fill(cell, ground);
    if level == Level::Bar && ammo > 0 {
        let color = match share {
            ..=0.2 => ALARM,
            ..=0.5 => ACCENT,
            _ => GOOD,
        };
        canvas.fill(
            Rect::new(cell.position.x, cell.position.y + cell.size.y - 3.5, cell.size.x * share, 2.5),
            color,
        );
    }
    if selected {
        canvas.outline(cell, 1.5, ACCENT);
    }

    let (center, side, count) = match shape {
        Shape::Icons => (cell.size / 2.0, 27.0, None),
        Shape::Column => (Vec2::new(11.0, 9.0), 15.0, Some((Vec2::new(50.0, 9.0), Align::Right))),
        Shape::Row => (Vec2::new(15.0, 12.0), 19.0, Some((Vec2::new(15.0, 28.0), Align::Center))),
    };
    canvas.icon(cell.position + center, side, figures::weapon_icon(stage, weapon), Color::WHITE);
    match count {
        Some((at, align)) if ammo >= 0 => {
            canvas.text(cell.position + at, &ammo.min(999).to_string(), Style::new(size::BODY, align));
        }
        None if ammo == 0 => {
            canvas.icon(cell.position + center, side, stage.media.shader("icons/noammo"), Color::WHITE)
        }
        _ => {}
    }
}
