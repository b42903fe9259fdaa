//! The crosshair, and the name of whoever is under it.

use glam::Vec2;
use harena_sdk::graphics::Color;
use harena_sdk::{ClientId, Contents, PlayerState, Sweep};
use harena_shared::prelude::*;
use harena_shared::{Powerup, Stat, mask};

use super::{Align, Canvas, Style};
use crate::{Match, Stage, Stopwatch, world};

/// Milliseconds that a player stays the target after leaving the crosshair.
pub(crate) const TARGET_TIME: i32 = 1000;

const CROSSHAIRS: [&str; 10] = [
    "gfx/2d/crosshaira",
    "gfx/2d/crosshairb",
    "gfx/2d/crosshairc",
    "gfx/2d/crosshaird",
    "gfx/2d/crosshaire",
    "gfx/2d/crosshairf",
    "gfx/2d/crosshairg",
    "gfx/2d/crosshairh",
    "gfx/2d/crosshairi",
    "gfx/2d/crosshairj",
];

pub(super) fn draw_crosshair(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, settings) = (&stage.state, &stage.settings);
    let choice = settings.crosshair.get();
    if choice <= 0 || state.camera.third_person {
        return;
    }
    let shader = stage.media.shader(CROSSHAIRS[choice as usize % CROSSHAIRS.len()]);
    let color = if settings.crosshair_health.get() { health_color(&state.player) } else { Color::WHITE };
    // It swells for a moment at each pickup.
    let size = settings.crosshair_size.get().clamp(1.0, 200.0)
        * (1.0 + state.notices.pickup.1.pulse(state.time, 100, 100));
    canvas.icon(canvas.size / 2.0, size, shader, color);
}

pub(super) fn draw_target_name(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &mut stage.state;
    if let Some(client) = target(state) {
        state.notices.target = (client, Stopwatch::at(state.time));
    }
    if !stage.settings.crosshair_names.get() || state.camera.third_person {
        return;
    }
    let (client, seen) = state.notices.target;
    if let Some((info, opacity)) = state.server.client(client).zip(seen.opacity(state.time, TARGET_TIME)) {
        let style = Style::new(14.0, Align::Center).colored(Color::WHITE.faded(0.85 * opacity));
        canvas.text(canvas.size / 2.0 + Vec2::Y * 40.0, &info.name, style);
    }
}

/// The player under the crosshair, unless fog or invisibility hides them.
fn target(state: &Match) -> Option<ClientId> {
    let eye = &state.camera.eye;
    let sight = Sweep::ray(eye.origin, eye.origin + eye.axes[0] * 8192.0, mask::SOLID | Contents::BODY);
    let trace = world::trace(&sight, Some(state.player.entity()));
    let client = trace.entity?.client()?;
    let hidden = state.entities[client.entity()].state.has_powerup(Powerup::INVISIBILITY)
        || world::contents(trace.end, None).contains(Contents::FOG);
    (!hidden).then_some(client)
}

/// From white through yellow to red, by how much damage the player can still take.
fn health_color(player: &PlayerState) -> Color {
    let health = player.health().max(0) as f32;
    // Armour takes two thirds of each blow, so it counts only up to twice the health.
    let endurance = health + (player.stat(Stat::ARMOR) as f32).min(2.0 * health);
    let ramp = |from: f32, to: f32| ((endurance - from) / (to - from) * 255.0) as u8;
    Color::rgb(255, ramp(30.0, 60.0), ramp(66.0, 99.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armour_cannot_hide_that_health_is_nearly_gone() {
        let color = |health, armor| {
            let mut player = PlayerState::default();
            player.set_stat(Stat::HEALTH, health);
            player.set_stat(Stat::ARMOR, armor);
            health_color(&player)
        };
        assert_eq!(color(50, 50), Color::WHITE);
        assert_eq!(color(60, 0), Color::rgb(255, 255, 0));
        assert_eq!(color(10, 200), Color::rgb(255, 0, 0));
    }
}
