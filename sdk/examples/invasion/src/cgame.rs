//! What the client adds: the state of the wave, a radar, and who killed you.
//!
//! Monsters are actors, which the stock cgame draws and voices with the player model that the game names.

use harena_cgame::events::Obituary;
use harena_cgame::hud::{
    ACCENT, ALARM, Align, Anchor, Canvas, Element, MUTED, PANEL, Shown, Style, draw_banner,
};
use harena_cgame::{Mod, Registry, Stage};
use harena_sdk::glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, GameType};

use crate::{Species, Status, Tide};

const BANNER: Vec2 = Vec2::new(250.0, 44.0);
/// The radar's side on the screen, and how many units of the map lie between its middle and its edge.
const RADAR: f32 = 91.0;
const RADAR_RANGE: f32 = 1000.0;
const FRIEND: Color = Color::rgb(90, 220, 120);

/// The mod's cgame.
pub struct Invasion;

impl Mod for Invasion {
    fn extend(registry: &mut Registry) {
        registry.game_types.insert(GameType::FREE_FOR_ALL, "Invasion");
        registry.remove_hud("standings");
        registry.remove_hud("winner");
        registry.remove_hud("attacker");
        // First, so that the stock warnings and medals stack under it.
        registry.hud.insert(0, Element { name: "wave", shown: Shown::WithoutScores, draw: draw_wave });
        registry.hud.push(Element { name: "radar", shown: Shown::InPlay, draw: draw_radar });
        registry.hud.push(Element { name: "outcome", shown: Shown::WithScores, draw: draw_outcome });
        for breed in Species::ALL.map(Species::breed) {
            registry
                .obituaries
                .insert(breed.means, Obituary { murder: breed.obituary, accident: breed.obituary });
        }
    }
}

fn status(stage: &Stage) -> Status {
    Status::parse(stage.state.server.text(Status::INDEX))
}

fn draw_wave(stage: &mut Stage, canvas: &mut Canvas) {
    let status = status(stage);
    if status.wave == 0 {
        return;
    }
    let corner = canvas.place(Anchor::Top, BANNER + Vec2::Y * 10.0).position;
    canvas.fill(Rect { position: corner, size: BANNER }, PANEL);
    let cells = [
        ("WAVE", format!("{}/{}", status.wave, status.waves), ACCENT),
        ("MONSTERS", status.left.to_string(), if status.left > 0 { Color::WHITE } else { MUTED }),
        ("LIVES", status.lives.to_string(), if status.lives > 0 { Color::WHITE } else { ALARM }),
    ];
    for (index, (label, value, color)) in cells.into_iter().enumerate() {
        let top = corner + Vec2::X * BANNER.x * (index as f32 + 0.5) / 3.0;
        canvas.text(top + Vec2::Y * 10.0, label, Style::new(11.0, Align::Center).colored(MUTED));
        canvas.text(top + Vec2::Y * 29.0, &value, Style::new(20.0, Align::Center).colored(color));
    }
    if status.boss > 0 {
        let bar = Rect { position: corner + Vec2::Y * (BANNER.y + 3.0), size: BANNER.with_y(7.0) };
        canvas.fill(bar, PANEL);
        canvas.fill(
            Rect { size: bar.size * Vec2::new(status.boss.min(100) as f32 / 100.0, 1.0), ..bar },
            ALARM,
        );
    }
}

/// Ahead is up. Those who are out of range sit on the edge, and those on another floor are faint.
fn draw_radar(stage: &mut Stage, canvas: &mut Canvas) {
    let middle = canvas.place(Anchor::TopRight, Vec2::splat(RADAR)).position + RADAR / 2.0;
    let mut square = |offset: Vec2, side: f32, color| {
        canvas.fill(Rect { position: middle + offset - side / 2.0, size: Vec2::splat(side) }, color);
    };
    square(Vec2::ZERO, RADAR, PANEL);
    square(Vec2::ZERO, 3.0, Color::WHITE);

    let player = &stage.state.player;
    let ahead = Vec2::from_angle(player.view_angles.y.to_radians());
    for entity in
        stage.state.entities.iter().filter(|it| it.present && !it.state.flags().contains(EntityFlags::DEAD))
    {
        let color = match entity.state.kind() {
            EntityKind::ACTOR => ALARM,
            EntityKind::PLAYER => FRIEND,
            _ => continue,
        };
        let way = entity.origin - player.origin;
        let offset = -Vec2::new(way.truncate().dot(ahead.perp()), way.truncate().dot(ahead)) / RADAR_RANGE;
        let offset = offset / offset.abs().max_element().max(1.0) * (RADAR / 2.0 - 3.0);
        square(offset, 4.0, if way.z.abs() < 96.0 { color } else { color.faded(0.5) });
    }
}

fn draw_outcome(stage: &mut Stage, canvas: &mut Canvas) {
    let status = status(stage);
    match status.tide {
        Tide::Won => draw_banner(canvas, "The invasion is beaten", FRIEND),
        Tide::Lost => draw_banner(canvas, &format!("Overrun in wave {}", status.wave), ALARM),
        Tide::Lull | Tide::Fight => {}
    }
}
