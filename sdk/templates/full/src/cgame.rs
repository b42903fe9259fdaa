//! What a player sees and hears.

use harena_cgame::prelude::*;

/// The player's speed, below the crosshair.
pub struct Speedometer;

impl Mod for Speedometer {
    fn extend(registry: &mut Registry) {
        registry.hud.push(Element { name: "speed", shown: Shown::InPlay, draw: draw_speed });
    }
}

fn draw_speed(stage: &mut Stage, canvas: &mut Canvas) {
    let speed = stage.state.player.velocity.truncate().length();
    canvas.text(canvas.size * vec2(0.5, 0.6), &format!("{speed:.0} ups"), Style::new(14.0, Align::Center));
}
