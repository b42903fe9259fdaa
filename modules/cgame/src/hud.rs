//! Everything drawn over the view.

mod accuracy;
mod aim;
mod alerts;
mod border;
mod canvas;
mod figures;
mod lagometer;
mod lettering;
mod meters;
mod notices;
mod objectives;
mod scoreboard;
mod standings;
mod status;
mod team;
mod votes;
mod weapon_bar;
mod winner;

pub(crate) use aim::load_crosshairs;
pub(crate) use border::{resize_view, viewport};
pub use canvas::{ACCENT, ALARM, Anchor, BOARD, Canvas, GOOD, MUTED, PANEL};
use harena_sdk::cgame::connection;
pub use harena_sdk::graphics::Align;
use harena_sdk::graphics::{Fonts, Screen, Shader};
use harena_sdk::{Cvar, get_cvar};
pub use harena_shared::preferences::hud::Settings;
pub(crate) use lettering::first_characters;
pub use lettering::{Style, size};
pub use notices::{Emphasis, Notices};
pub use winner::draw_banner;

use crate::challenges::Challenges;
use crate::{Stage, Stopwatch, squad};

/// The gap between the HUD and the edge of the screen.
pub const MARGIN: f32 = 10.0;

/// The pictures that any match may show at any moment.
pub(crate) const PICTURES: &[&str] =
    &["icons/noammo", "gfx/2d/net", "medal_impressive", "medal_excellent", "medal_gauntlet"];

/// The class of the item that stands for armour.
pub(crate) const ARMOUR: &str = "item_armor_combat";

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
#[non_exhaustive]
pub enum Shown {
    /// In every frame.
    Always,
    /// Until the match has ended, with or without the scoreboard.
    InMatch,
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

/// Elements that share an [`Anchor`] stack away from it in this order.
pub(crate) const STOCK: &[Element] = &[
    element("teleport", Shown::Always, alerts::draw_teleport),
    element("crosshair", Shown::InPlay, aim::draw_crosshair),
    element("target", Shown::WithoutScores, aim::draw_target_name),
    element("status", Shown::InPlay, status::draw_status),
    element("weapons", Shown::InPlay, weapon_bar::draw),
    element("lagometer", Shown::InMatch, lagometer::draw),
    element("clock", Shown::InMatch, meters::draw_clock),
    element("frame rate", Shown::Always, meters::draw_frame_rate),
    element("snapshot", Shown::WithoutScores, meters::draw_snapshot),
    element("speedometer", Shown::WithoutScores, meters::draw_speed),
    element("standings", Shown::InMatch, standings::draw),
    element("objectives", Shown::InMatch, objectives::draw),
    element("team", Shown::WithoutScores, team::draw_overlay),
    element("team chat", Shown::WithoutScores, team::draw_chat),
    element("holdables", Shown::InPlay, status::draw_holdables),
    element("powerups", Shown::InPlay, status::draw_powerups),
    element("attacker", Shown::InPlay, status::draw_attacker),
    element("pickup", Shown::InPlay, alerts::draw_pickup),
    element("vote", Shown::WithoutScores, votes::draw),
    element("round", Shown::InMatch, objectives::draw_round),
    element("role", Shown::WithoutScores, alerts::draw_role),
    element("warm-up", Shown::WithoutScores, alerts::draw_warmup),
    element("news", Shown::WithoutScores, objectives::draw_news),
    element("ammo warning", Shown::InPlay, alerts::draw_ammo_warning),
    element("mine warning", Shown::InPlay, alerts::draw_mine_warning),
    element("medal", Shown::InPlay, alerts::draw_medal),
    element("scoreboard", Shown::WithScores, scoreboard::draw),
    element("winner", Shown::WithScores, winner::draw),
    element("accuracy", Shown::Always, accuracy::draw),
    element("connection", Shown::Always, alerts::draw_stall),
    element("message", Shown::WithoutScores, alerts::draw_message),
];

/// The HUD's cvars, and what it keeps that is no part of the match.
pub struct Hud {
    /// The cvars.
    pub settings: Settings,
    pub(crate) lagometer: lagometer::Lagometer,
    pub(crate) challenges: Challenges,
    fonts: Fonts,
    /// The server is another process.
    pub(crate) remote: bool,
    /// The map's picture is being taken, so nothing is drawn over it.
    pub(crate) posing: bool,
    weapon_crosshairs: [(Cvar<i32>, Cvar<f32>); 13],
    /// The number and picture of the last crosshair.
    crosshair: Option<(i32, Option<Shader>)>,
    frame_rate: meters::FrameRate,
    /// The start of the last round whose table of scores was asked for.
    counted_round: Option<i32>,
}

impl Hud {
    pub(crate) fn new() -> Self {
        Self {
            settings: Settings::register(),
            lagometer: Default::default(),
            challenges: Challenges::default(),
            fonts: Fonts::default(),
            remote: get_cvar("sv_running").is_none_or(|running| running == "0"),
            posing: false,
            weapon_crosshairs: harena_shared::preferences::hud::register_weapon_crosshairs(),
            crosshair: None,
            frame_rate: Default::default(),
            counted_round: None,
        }
    }
}

pub(crate) fn draw(stage: &mut Stage, screen: &mut Screen) {
    let (scores, pixels) = (scoreboard::is_shown(&stage.state), screen.size());
    observe(stage);
    if !stage.state.demo {
        ask(stage, scores);
    }
    border::draw(stage, screen, pixels);
    // At the end of a match there is the scoreboard, or else the menus.
    if !stage.settings.draw_2d.get() || stage.hud.posing || stage.state.in_intermission() && !scores {
        return;
    }

    paint(stage, screen, |stage, canvas| {
        canvas.set_view(viewport(stage, pixels));
        draw_elements(stage, canvas, scores);
    });
}

/// Lends `draw` a canvas as the player's settings shape it.
pub(crate) fn paint(stage: &mut Stage, screen: &mut Screen, draw: impl FnOnce(&mut Stage, &mut Canvas)) {
    let (fonts, settings) = (std::mem::take(&mut stage.hud.fonts), &stage.hud.settings);
    let mut canvas = Canvas::new(screen, fonts, settings.scale.get(), settings.aspect.get());
    draw(stage, &mut canvas);
    stage.hud.fonts = canvas.finish();
}

fn draw_elements(stage: &mut Stage, canvas: &mut Canvas, scores: bool) {
    let mut index = 0;
    // By index, as an element is free to change the list.
    while let Some(&Element { shown, draw, .. }) = stage.registry.hud.get(index) {
        let wanted = match shown {
            Shown::Always => true,
            Shown::InMatch => !stage.state.in_intermission(),
            Shown::WithScores => scores,
            Shown::WithoutScores => !scores,
            Shown::InPlay => !scores && stage.state.is_playing(),
        };
        if wanted {
            canvas.opacity = 1.0;
            draw(stage, canvas);
        }
        index += 1;
    }
}

/// Keeps track of what commands and sounds depend on, whether or not anything is drawn.
fn observe(stage: &mut Stage) {
    let state = &mut stage.state;
    if let Some(client) = aim::target(state) {
        state.notices.target = (client, Stopwatch::at(state.time));
    }
    state.notices.observe(&state.previous_player, &state.player, state.time);
    crate::objectives::count_down(state);
    stage.hud.lagometer.note_frame(state.time);
}

/// Sends the server what it must know, and asks for what it sends only on request.
fn ask(stage: &mut Stage, scores_shown: bool) {
    let (state, hud) = (&mut stage.state, &mut stage.hud);
    let overlay = hud.settings.team_overlay.get() > 0;
    if hud.settings.wants_team_info.get() != overlay {
        // The cvar is this module's own, so it can be set.
        _ = hud.settings.wants_team_info.set(&overlay);
    }
    // Only the table says who takes part in a round.
    let round = crate::objectives::is_round_on(state).then_some(state.objectives.round_start);
    if std::mem::replace(&mut hud.counted_round, round) != round && round.is_some() {
        state.scores.refresh();
    }
    if let Some(command) = state.scores.request(scores_shown, scoreboard::is_watched(state), state.time) {
        connection::send_command(command);
    }
    squad::send_due(state);
}
