//! Loading what a match is sure to need, a little at a time, behind a picture of the map.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect, Screen};
use harena_sdk::{ClientId, console};
use harena_shared::{Item, ItemKind};

use crate::assets::{self, models, shaders, sounds};
use crate::hud::{ACCENT, Align, Canvas, MUTED, Style};
use crate::{Registry, ServerInfo, Stage, sound, weapons};

/// Real milliseconds of work between two drawings of the screen.
const STEP: i32 = 100;

/// By the value of `g_gametype`.
pub(crate) const GAME_TYPES: [&str; 13] = [
    "free for all",
    "tournament",
    "single player",
    "team deathmatch",
    "capture the flag",
    "one flag",
    "overload",
    "harvester",
    "elimination",
    "CTF elimination",
    "last man standing",
    "double domination",
    "domination",
];

/// Something to load before it is needed, so that its first use causes no pause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asset {
    /// A shader or an image.
    Shader(&'static str),
    /// A model.
    Model(&'static str),
    /// A sound.
    Sound(&'static str),
}

pub(crate) fn stock_assets() -> impl Iterator<Item = Asset> {
    (shaders::ALL.iter().chain(&assets::DIGITS).copied().map(Asset::Shader))
        .chain(models::ALL.iter().chain(&assets::GIBS).copied().map(Asset::Model))
        .chain(sounds::ALL.iter().copied().map(Asset::Sound))
}

#[derive(Debug, Clone, Copy)]
enum Task {
    Asset(Asset),
    Item(Item),
    Player(ClientId),
    /// The models and sounds that the map names.
    Scenery,
}

/// What is left to load.
pub(crate) struct Loader {
    tasks: Vec<Task>,
    done: usize,
}

impl Loader {
    pub fn plan(server: &ServerInfo, registry: &Registry) -> Self {
        let items = server.items.iter().copied().filter(|&item| registry.items.get(item).is_some());
        let clients =
            (0..ClientId::COUNT as u8).map(ClientId).filter(|&client| server.client(client).is_some());
        let tasks = (registry.assets.iter().copied().map(Task::Asset))
            .chain([Task::Scenery])
            .chain(items.map(Task::Item))
            .chain(clients.map(Task::Player));
        Self { tasks: tasks.collect(), done: 0 }
    }
}

/// Loads a little more, and returns whether that was all.
pub(crate) fn step(stage: &mut Stage) -> bool {
    let started = console::milliseconds();
    while let Some(&task) = stage.loader.tasks.get(stage.loader.done) {
        if console::milliseconds().wrapping_sub(started) >= STEP {
            return false;
        }
        perform(stage, task);
        stage.loader.done += 1;
    }
    sound::play_music();
    true
}

fn perform(stage: &mut Stage, task: Task) {
    let (media, server) = (&mut stage.media, &stage.state.server);
    match task {
        Task::Asset(Asset::Shader(name)) => _ = media.shader(name),
        Task::Asset(Asset::Model(name)) => _ = media.model(name),
        Task::Asset(Asset::Sound(name)) => _ = media.sound(name),
        Task::Item(item) => load_item(stage, item),
        Task::Player(client) => _ = server.client(client).map(|info| media.outfit(&info.costume)),
        Task::Scenery => {
            for index in 1..256 {
                match server.costume(index) {
                    Some(costume) => _ = media.outfit(costume),
                    None => _ = media.model(server.model(index)),
                }
                // A star names a sound in a player's own voice.
                if !server.sound(index).starts_with('*') {
                    media.sound(server.sound(index));
                }
            }
        }
    }
}

fn load_item(stage: &mut Stage, item: Item) {
    let Some(&spec) = stage.registry.items.get(item) else { return };
    if let [body, ornaments @ ..] = spec.models {
        stage.media.model(body);
        ornaments.iter().for_each(|name| _ = stage.media.optional_model(name));
    }
    spec.sound.iter().for_each(|name| _ = stage.media.sound(name));
    stage.media.shader(spec.icon);
    if let ItemKind::Weapon(weapon) = spec.kind {
        weapons::load(stage, weapon);
    }
}

pub(crate) fn draw(stage: &mut Stage, screen: &mut Screen) {
    const BAND: f32 = 116.0;
    const MARGIN: f32 = 32.0;
    let (media, server) = (&mut stage.media, &stage.state.server);
    let mut canvas = Canvas::new(screen, media.font(), 1.0);
    let size = canvas.size;

    // Level shots are 4:3 views, whatever the shape of their files. Crop rather than stretch.
    let shot = media
        .optional_shader(&format!("levelshots/{}", server.map))
        .or_else(|| media.shader("menu/art/unknownmap"));
    let cover = Vec2::new(4.0, 3.0) * (size / Vec2::new(4.0, 3.0)).max_element();
    canvas.picture(Rect { position: (size - cover) / 2.0, size: cover }, shot, Color::WHITE);

    let top = size.y - BAND;
    let width = size.x - 2.0 * MARGIN;
    canvas.fill(Rect::new(0.0, top, size.x, BAND), Color([6, 8, 12, 215]));
    let title = if server.title.is_empty() { &server.map } else { &server.title };
    for (line, y, style) in [
        (title, 28.0, Style::new(24.0, Align::Left)),
        (&summary(server, &stage.registry), 56.0, Style::new(14.0, Align::Left).colored(MUTED)),
        (&server.motd, 75.0, Style::new(14.0, Align::Left).colored(ACCENT)),
    ] {
        canvas.text(Vec2::new(MARGIN, top + y), canvas.clip(line, style.height, width), style);
    }

    let progress = stage.loader.done as f32 / stage.loader.tasks.len() as f32;
    canvas.fill(Rect::new(MARGIN, top + 92.0, width, 6.0), Color::WHITE.faded(0.2));
    canvas.fill(Rect::new(MARGIN, top + 92.0, width * progress, 6.0), ACCENT);
}

fn summary(server: &ServerInfo, registry: &Registry) -> String {
    let kind = registry.game_types.get(&server.game_type).map(|&name| name.to_owned());
    let score = (server.score_limit() > 0).then(|| format!("score limit {}", server.score_limit()));
    let time = (server.time_limit > 0).then(|| format!("time limit {}", server.time_limit));
    [Some(server.map.clone()), kind, score, time].into_iter().flatten().collect::<Vec<_>>().join(" - ")
}
