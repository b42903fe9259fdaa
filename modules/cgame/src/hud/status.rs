//! What the player has: health, armour, ammunition, weapons and powerups.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect, Shader};
use harena_shared::prelude::*;
use harena_shared::{Item, ItemKind, Powerup, Stat, Weapon};

use super::{ACCENT, ALARM, Align, Canvas, MARGIN, MUTED, PANEL, Style};
use crate::Stage;
use crate::assets::{DIGITS, shaders};
use crate::feedback::POWERUP_WARNING;

/// The size of a panel with an icon and a number.
pub(super) const GAUGE: Vec2 = Vec2::new(128.0, 44.0);

/// The gap between panels.
pub(super) const GAP: f32 = 6.0;

/// At this health or below, the number flashes.
const LOW_HEALTH: i32 = 25;

/// Milliseconds that the weapon bar stays after a change.
const WEAPON_BAR_TIME: i32 = 1400;

pub(super) fn draw_status(stage: &mut Stage, canvas: &mut Canvas) {
    if !stage.settings.draw_status.get() {
        return;
    }
    let player = stage.state.player;
    let top = canvas.size.y - MARGIN - GAUGE.y;

    let health = player.health();
    let color = match health {
        ..=LOW_HEALTH if stage.state.time & 256 == 0 => ALARM,
        ..=LOW_HEALTH => ALARM.dimmed(0.7),
        _ if health > player.stat(Stat::MAX_HEALTH) => Color::rgb(140, 210, 255),
        _ => Color::WHITE,
    };
    let icon = stage.media.shader(shaders::HEALTH_ICON);
    gauge(stage, canvas, Vec2::new(MARGIN, top), icon, health, color);

    let armor = player.stat(Stat::ARMOR);
    let icon = stage.media.shader(shaders::ARMOR_ICON);
    let color = if armor > 0 { Color::WHITE } else { Color::WHITE.faded(0.45) };
    gauge(stage, canvas, Vec2::new(MARGIN + GAUGE.x + GAP, top), icon, armor, color);

    let ammo = player.ammo(player.weapon());
    if player.weapon() != Weapon::NONE && ammo >= 0 {
        let icon = weapon_icon(stage, player.weapon());
        let color = if ammo == 0 { ALARM } else { Color::WHITE };
        gauge(stage, canvas, Vec2::new(canvas.size.x - MARGIN - GAUGE.x, top), icon, ammo, color);
    }
}

pub(super) fn draw_weapon_bar(stage: &mut Stage, canvas: &mut Canvas) {
    const SLOT: Vec2 = Vec2::new(38.0, 50.0);
    const PITCH: f32 = SLOT.x + 3.0;
    let (player, selection) = (stage.state.player, stage.state.selection);
    let recent = selection.touched.within(stage.state.time, WEAPON_BAR_TIME);
    if !recent && !stage.settings.always_weapon_bar.get() {
        return;
    }

    let selected = if stage.state.is_in_control() { selection.weapon() } else { player.weapon() };
    let owned = (1..Weapon::COUNT as i32).map(Weapon).filter(|&weapon| player.has_weapon(weapon));
    let width = owned.clone().count() as f32 * PITCH;
    let start = Vec2::new((canvas.size.x - width) / 2.0, canvas.size.y - MARGIN - GAUGE.y - GAP - SLOT.y);
    for (column, weapon) in owned.enumerate() {
        let corner = start + Vec2::X * PITCH * column as f32;
        let (middle, ammo) = (corner + SLOT.x / 2.0, player.ammo(weapon));
        let ground = if weapon == selected { ACCENT.dimmed(0.45).faded(0.8) } else { PANEL };
        canvas.fill(Rect { position: corner, size: SLOT }, ground);
        if weapon == selected {
            canvas.fill(Rect { position: corner, size: SLOT.with_y(2.0) }, ACCENT);
        }
        canvas.icon(middle, 28.0, weapon_icon(stage, weapon), Color::WHITE);
        if ammo == 0 {
            canvas.icon(middle, 28.0, stage.media.shader(shaders::NO_AMMO_ICON), Color::WHITE);
        }
        if ammo >= 0 {
            let style = Style::new(13.0, Align::Center).colored(if weapon == selected {
                Color::WHITE
            } else {
                MUTED
            });
            canvas.text(middle + Vec2::Y * 23.0, &ammo.min(999).to_string(), style);
        }
    }
    if let Some(spec) = stage.registry.weapons.get(selected).filter(|_| recent) {
        canvas.text(
            Vec2::new(canvas.size.x / 2.0, start.y - 13.0),
            spec.name,
            Style::new(16.0, Align::Center),
        );
    }
}

/// A column up the right edge: the holdable, then each powerup with its seconds.
pub(super) fn draw_powerups(stage: &mut Stage, canvas: &mut Canvas) {
    const ROW: Vec2 = Vec2::new(80.0, 36.0);
    let (player, now) = (stage.state.player, stage.state.time);
    let mut corner = Vec2::new(canvas.size.x - MARGIN - ROW.x, canvas.size.y - 160.0);

    for slot in [Stat::HOLDABLE_ITEM, Stat::RUNE_ITEM] {
        if let icon @ Some(_) = item_icon(stage, Some(Item(player.stat(slot)))) {
            let square = Rect { position: corner + Vec2::X * (ROW.x - ROW.y), size: Vec2::splat(ROW.y) };
            canvas.fill(square, PANEL);
            canvas.icon(square.position + ROW.y / 2.0, 28.0, icon, Color::WHITE);
            corner.y -= ROW.y + GAP;
        }
    }
    for powerup in (1..16).map(Powerup).filter(|&powerup| player.has_powerup(powerup)) {
        let left = player.powerup(powerup).saturating_sub(now);
        // Flags and runes never run out.
        if !(1..1_000_000).contains(&left) {
            continue;
        }
        canvas.fill(Rect { position: corner, size: ROW }, PANEL);
        let icon = item_icon(stage, stage.registry.items.by_powerup(powerup));
        canvas.icon(corner + Vec2::new(ROW.x - ROW.y / 2.0, ROW.y / 2.0), 28.0, icon, Color::WHITE);
        let color = if left < POWERUP_WARNING { ALARM } else { Color::WHITE };
        let seconds = ((left + 999) / 1000).to_string();
        canvas.text(
            corner + Vec2::new(42.0, ROW.y / 2.0),
            &seconds,
            Style::new(18.0, Align::Right).colored(color),
        );
        corner.y -= ROW.y + GAP;
    }
}

fn gauge(
    stage: &mut Stage,
    canvas: &mut Canvas,
    corner: Vec2,
    icon: Option<Shader>,
    value: i32,
    color: Color,
) {
    const DIGIT: f32 = 32.0;
    const ADVANCE: f32 = 25.0;
    canvas.fill(Rect { position: corner, size: GAUGE }, PANEL);
    canvas.icon(corner + GAUGE.y / 2.0, 30.0, icon, Color::WHITE);

    let mut center = corner + Vec2::new(GAUGE.x - 8.0 - ADVANCE / 2.0, GAUGE.y / 2.0);
    let mut rest = value.clamp(0, 999) as usize;
    loop {
        canvas.icon(center, DIGIT, stage.media.shader(DIGITS[rest % 10]), color);
        (rest, center.x) = (rest / 10, center.x - ADVANCE);
        if rest == 0 {
            break;
        }
    }
}

fn weapon_icon(stage: &mut Stage, weapon: Weapon) -> Option<Shader> {
    item_icon(stage, stage.registry.items.by_kind(ItemKind::Weapon(weapon)))
}

fn item_icon(stage: &mut Stage, item: Option<Item>) -> Option<Shader> {
    stage.media.shader(stage.registry.items.get(item?)?.icon)
}
