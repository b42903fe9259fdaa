//! Everything drawn over the view.

mod aim;
mod canvas;
mod notices;
mod objectives;
mod scoreboard;
mod standings;
mod status;
mod winner;

pub(crate) use aim::TARGET_TIME;
pub(crate) use canvas::first_characters;
pub use canvas::{ACCENT, ALARM, Align, Canvas, MUTED, PANEL, Style};
use harena_sdk::cgame::connection;
use harena_sdk::graphics::Screen;
use harena_shared::MoveFlags;
use harena_shared::prelude::*;
pub use notices::Notices;
pub(crate) use standings::FrameRate;
pub use winner::draw_banner;

use crate::{Match, Stage};

/// The gap between the HUD and the edge of the screen.
pub const MARGIN: f32 = 10.0;

/// One part of the HUD.
#[derive(Clone, Copy)]
pub struct Element {
    /// Lets a mod find it, to replace or remove it.
    pub name: &'static str,
    /// When it is drawn.
    pub shown: Shown,
    /// Draws it.
    pub draw: fn(&mut Stage, &mut Canvas),
}

/// When an element is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    /// In every frame.
    Always,
    /// With the scoreboard: on request, on death, and at the end of the match.
    WithScores,
    /// Without the scoreboard.
    WithoutScores,
    /// Through the eyes of a living player, without the scoreboard.
    InPlay,
}

const fn element(name: &'static str, shown: Shown, draw: fn(&mut Stage, &mut Canvas)) -> Element {
    Element { name, shown, draw }
}

pub(crate) const STOCK: &[Element] = &[
    element("teleport", Shown::Always, notices::draw_teleport),
    element("crosshair", Shown::InPlay, aim::draw_crosshair),
    element("target", Shown::WithoutScores, aim::draw_target_name),
    element("status", Shown::InPlay, status::draw_status),
    element("weapons", Shown::InPlay, status::draw_weapon_bar),
    element("powerups", Shown::InPlay, status::draw_powerups),
    element("pickup", Shown::InPlay, notices::draw_pickup),
    element("ammo warning", Shown::InPlay, notices::draw_ammo_warning),
    element("medal", Shown::InPlay, notices::draw_medal),
    element("standings", Shown::WithoutScores, standings::draw_scores),
    element("objectives", Shown::WithoutScores, objectives::draw),
    element("burden", Shown::InPlay, objectives::draw_burden),
    element("vote", Shown::WithoutScores, notices::draw_vote),
    element("clock", Shown::Always, standings::draw_clock),
    element("role", Shown::WithoutScores, notices::draw_role),
    element("warm-up", Shown::WithoutScores, notices::draw_warmup),
    element("message", Shown::WithoutScores, notices::draw_message),
    element("connection", Shown::Always, notices::draw_stall),
    element("scoreboard", Shown::WithScores, scoreboard::draw),
    element("winner", Shown::WithScores, winner::draw),
];

pub(crate) fn draw(stage: &mut Stage, screen: &mut Screen) {
    let scores = wants_scores(&stage.state);
    if !stage.state.demo && stage.state.scores.should_ask(scores, stage.state.time) {
        connection::send_command("score");
    }
    if !stage.settings.draw_2d.get() {
        return;
    }

    let mut canvas = Canvas::new(screen, stage.media.font(), stage.settings.hud_scale.get());
    let mut index = 0;
    // By index, as an element is free to change the list.
    while let Some(&Element { shown, draw, .. }) = stage.registry.hud.get(index) {
        let wanted = match shown {
            Shown::Always => true,
            Shown::WithScores => scores,
            Shown::WithoutScores => !scores,
            Shown::InPlay => !scores && stage.state.is_playing(),
        };
        if wanted {
            draw(stage, &mut canvas);
        }
        index += 1;
    }
}

fn wants_scores(state: &Match) -> bool {
    let on_show = state.in_intermission() || state.player.move_flags().contains(MoveFlags::SCOREBOARD);
    state.scores.held || on_show || state.is_playing() && state.player.health() <= 0
}
