//! The crosshair, and the name of whoever is under it.

use glam::Vec2;
use harena_sdk::graphics::{Color, Shader};
use harena_sdk::{ClientId, Contents, Sweep};
use harena_shared::prelude::*;
use harena_shared::{Powerup, Stat, mask};

use super::notices::TARGET_TIME;
use super::{Align, Canvas, Style, size};
use crate::{Match, Stage, world};

/// How many crosshairs are named by a letter, and how many there can be with those that paks add.
const LETTERED: i32 = 10;
const SHAPES: i32 = 99;

pub(super) fn draw_crosshair(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, settings) = (&stage.state, &stage.hud.settings);
    if settings.crosshair.get() == 0 || state.camera.third_person {
        return;
    }
    let own = stage.hud.weapon_crosshairs.get((state.player.weapon as usize).wrapping_sub(1));
    let own = own.copied().filter(|_| settings.different_crosshairs.get());
    let (shape, side) = own.unwrap_or((settings.crosshair, settings.crosshair_size));

    let color = if settings.crosshair_health.get() {
        health_color(state.player.health(), state.player.stat(Stat::ARMOR))
    } else {
        let [red, green, blue] = [settings.crosshair_red, settings.crosshair_green, settings.crosshair_blue]
            .map(|channel| (channel.get() * 255.0) as u8);
        Color::rgb(red, green, blue)
    };
    let swell =
        if settings.crosshair_pulse.get() { state.notices.pickup.1.pulse(state.time, 150, 50) } else { 0.0 };
    // These cvars are measured on a screen 480 high, whatever the size of the HUD.
    let unit = canvas.size.y / 480.0;
    let side = side.get().clamp(1.0, 200.0) * (1.0 + swell) * unit;
    let offset =
        Vec2::new(settings.crosshair_x.get(), settings.crosshair_y.get()).map(|it| it.clamp(-320.0, 320.0));
    canvas.icon(canvas.size / 2.0 + offset * unit, side, picture(stage, shape.get()), color);
}

/// Names the target. A teammate's health and armour are shown too.
pub(super) fn draw_target_name(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, settings) = (&stage.state, &stage.hud.settings);
    if !settings.crosshair_names.get() || settings.crosshair.get() == 0 || state.camera.third_person {
        return;
    }
    let (client, seen) = state.notices.target;
    let Some((info, opacity)) = state.server.client(client).zip(seen.opacity(state.time, TARGET_TIME)) else {
        return;
    };
    let at = canvas.size / 2.0 - Vec2::Y * 48.0;
    canvas.opacity = 0.85 * opacity;
    canvas.text(at, &info.name, Style::new(size::BODY, Align::Center).within(300.0));
    if let Some(mate) = state.squad.mate(client).filter(|_| info.team == state.player.team()) {
        let style = Style::new(size::SMALL, Align::Center).colored(health_color(mate.health, mate.armor));
        canvas.text(at + Vec2::Y * size::BODY, &format!("{} / {}", mate.health, mate.armor), style);
    }
}

pub(crate) fn load_crosshairs(stage: &mut Stage) {
    let (hud, settings) = (&stage.hud, &stage.hud.settings);
    let own = hud.weapon_crosshairs.iter().filter(|_| settings.different_crosshairs.get());
    let shapes: Vec<_> =
        own.map(|(shape, _)| shape).chain([&settings.crosshair]).map(|it| it.get()).collect();
    shapes.into_iter().for_each(|shape| _ = picture(stage, shape));
}

/// A number that no pak has a picture for falls back on a lettered one.
fn picture(stage: &mut Stage, shape: i32) -> Option<Shader> {
    let shape = shape.max(0) % SHAPES;
    if stage.hud.crosshair.is_none_or(|(loaded, _)| loaded != shape) {
        let numbered = (shape >= LETTERED).then(|| format!("gfx/2d/crosshair{:02}", shape - LETTERED));
        let lettered = format!("gfx/2d/crosshair{}", char::from(b'a' + (shape % LETTERED) as u8));
        let shader = numbered.and_then(|name| stage.media.optional_shader(&name));
        stage.hud.crosshair = Some((shape, shader.or_else(|| stage.media.shader(&lettered))));
    }
    stage.hud.crosshair?.1
}

/// The player under the crosshair, unless fog or invisibility hides them.
pub(super) fn target(state: &Match) -> Option<ClientId> {
    let eye = &state.camera.eye;
    let sight = Sweep::ray(eye.origin, eye.origin + eye.axes[0] * 8192.0, mask::SOLID | Contents::BODY);
    let trace = world::trace(&sight, Some(state.player.entity()));
    let client = trace.entity?.client()?;
    let hidden = state.entities[client.entity()].state.has_powerup(Powerup::INVISIBILITY)
        || world::contents(trace.end, None).contains(Contents::FOG);
    (!hidden).then_some(client)
}

/// From white through yellow to red, by how much damage the player can still take.
pub(super) fn health_color(health: i32, armor: i32) -> Color {
    let health = health.max(0) as f32;
    // Armour takes two thirds of each blow, so it counts only up to twice the health.
    let endurance = health + (armor as f32).min(2.0 * health);
    let ramp = |from: f32, to: f32| ((endurance - from) / (to - from) * 255.0) as u8;
    Color::rgb(255, ramp(30.0, 60.0), ramp(66.0, 99.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armour_cannot_hide_that_health_is_nearly_gone() {
        assert_eq!(health_color(50, 50), Color::WHITE);
        assert_eq!(health_color(60, 0), Color::rgb(255, 255, 0));
        assert_eq!(health_color(10, 200), Color::rgb(255, 0, 0));
    }
}
