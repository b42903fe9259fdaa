//! Loading what a match is sure to need, a little at a time, behind a picture of the map.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect, Screen};
use harena_sdk::{ClientId, console};
use harena_shared::{GameType, Item, ItemKind};

use crate::assets::{self, models, shaders, sounds};
use crate::hud::{self, ACCENT, Align, BOARD, Canvas, MUTED, Style, size};
use crate::players::{load_coats, outfit_of};
use crate::server_info::printable;
use crate::{Registry, ServerInfo, Stage, feedback, messages, sound, weapons};

/// Real milliseconds of work between two drawings of the screen.
const STEP: i32 = 100;

/// The height of the part of the screen that the words are on, and their distance from its sides.
const BAND: f32 = 124.0;
const MARGIN: f32 = 32.0;

const SEPARATOR: &str = "  \u{b7}  ";

/// By the value of `g_gametype`.
pub(crate) const GAME_TYPES: [&str; 13] = [
    "Free For All",
    "Tournament",
    "Single Player",
    "Team Deathmatch",
    "Capture the Flag",
    "One Flag CTF",
    "Overload",
    "Harvester",
    "Elimination",
    "CTF Elimination",
    "Last Man Standing",
    "Double Domination",
    "Domination",
];

/// Something to load before it is needed, so that its first use causes no pause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asset {
    /// A shader or an image.
    Shader(&'static str),
    /// A model.
    Model(&'static str),
    /// A sound.
    Sound(&'static str),
}

pub(crate) fn stock_assets() -> impl Iterator<Item = Asset> {
    (shaders::ALL.iter().chain(&assets::DIGITS).chain(hud::PICTURES).copied().map(Asset::Shader))
        .chain(models::ALL.iter().chain(&assets::GIBS).copied().map(Asset::Model))
        .chain(sounds::ALL.iter().copied().chain(crate::announcer::lines()).map(Asset::Sound))
        .chain(feedback::MEDALS.map(|(.., announcement)| Asset::Sound(announcement)))
}

#[derive(Debug, Clone, Copy)]
enum Task {
    Asset(Asset),
    Item(Item),
    Player(ClientId),
    /// The models and sounds that the map names.
    Scenery,
    /// What the HUD shows whatever lies on the map.
    Hud,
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
        // Rules can hand out a weapon that lies nowhere on the map.
        let impacts = registry.looks.values().flat_map(|look| look.impact.sounds).copied().map(Asset::Sound);
        let tasks = (registry.assets.iter().copied().chain(impacts).map(Task::Asset))
            .chain([Task::Hud, Task::Scenery])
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
    messages::begin(stage);
    true
}

fn perform(stage: &mut Stage, task: Task) {
    let (media, server) = (&mut stage.media, &stage.state.server);
    match task {
        Task::Asset(Asset::Shader(name)) => _ = media.shader(name),
        Task::Asset(Asset::Model(name)) => _ = media.model(name),
        Task::Asset(Asset::Sound(name)) => _ = media.sound(name),
        Task::Item(item) => load_item(stage, item),
        Task::Player(client) => _ = outfit_of(stage, client.0.into()),
        Task::Hud => {
            hud::load_crosshairs(stage);
            if let Some(armour) = stage.registry.items.by_classname(hud::ARMOUR) {
                load_item(stage, armour);
            }
        }
        Task::Scenery => {
            for index in 1..256 {
                media.inline_model(index);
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
    match spec.kind {
        ItemKind::Weapon(weapon) => weapons::load(stage, weapon),
        ItemKind::Powerup(powerup) => load_coats(&mut stage.media, powerup),
        _ => {}
    }
}

pub(crate) fn draw(stage: &mut Stage, screen: &mut Screen) {
    hud::paint(stage, screen, |stage, canvas| {
        canvas.prepare_text();
        draw_backdrop(stage, canvas);
        draw_details(stage, canvas);
        draw_pictures(stage, canvas);
    });
}

/// The game type, the map and the limits, in a line.
pub(crate) fn summary(server: &ServerInfo, registry: &Registry) -> String {
    let kind = registry.game_types.get(&server.game_type).map(|&name| name.to_owned());
    let score = (server.score_limit() > 0).then(|| format!("score limit {}", server.score_limit()));
    let time = (server.time_limit > 0).then(|| format!("{} min", server.time_limit));
    let scoring = (server.game_type == GameType::LAST_MAN_STANDING).then(|| {
        let mode = server.rules.integer("g_lms_mode");
        format!(
            "a point a {}{}",
            if mode < 2 { "round" } else { "kill" },
            if mode % 2 == 0 { ", overtime" } else { "" }
        )
    });
    [kind, Some(printable(&server.map)), score, time, scoring]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(SEPARATOR)
}

/// Level shots are 4:3 views, whatever the shape of their files. Crop rather than stretch.
fn draw_backdrop(stage: &mut Stage, canvas: &mut Canvas) {
    let (media, whole) = (&mut stage.media, canvas.whole());
    let shot = media.optional_shader(&format!("levelshots/{}", stage.state.server.map));
    let cover = Vec2::new(4.0, 3.0) * (whole.size / Vec2::new(4.0, 3.0)).max_element();
    let place = Rect { position: (canvas.size - cover) / 2.0, size: cover };
    canvas.picture(place, shot.or_else(|| media.shader("menu/art/unknownmap")), Color::WHITE);

    let band = Rect::new(whole.position.x, whole.size.y - BAND, whole.size.x, BAND);
    canvas.rising(Rect { position: band.position - Vec2::Y * BAND, ..band }, BOARD);
    canvas.fill(band, BOARD);
}

fn draw_details(stage: &Stage, canvas: &mut Canvas) {
    let (server, loader) = (&stage.state.server, &stage.loader);
    let (top, width) = (canvas.size.y - BAND, canvas.size.x - 2.0 * MARGIN);
    let remote = stage.hud.remote && !stage.state.demo;
    let host = remote.then(|| printable(server.rules.get("sv_hostname").unwrap_or_default()) + "^7");
    let notes = [(remote && server.pure, "pure"), (server.cheats, "cheats allowed")];
    let notes = notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned());
    let host = host.into_iter().chain(notes).collect::<Vec<_>>().join(SEPARATOR);
    let activity = match loader.tasks.get(loader.done) {
        Some(Task::Item(item)) => stage.registry.items.get(*item).map_or("", |spec| spec.name),
        Some(Task::Player(client)) => server.client(*client).map_or("", |info| &info.name),
        Some(Task::Asset(_) | Task::Hud) => "Models and sounds",
        Some(Task::Scenery) => "Scenery",
        None => "Waiting for the server",
    };
    let style = |height, color| Style::new(height, Align::Left).colored(color).within(width);
    for (line, y, style) in [
        (
            if server.title.is_empty() { server.map.as_str() } else { &server.title },
            8.0,
            style(size::HUGE, Color::WHITE),
        ),
        (&summary(server, &stage.registry), 36.0, style(size::BODY, ACCENT)),
        (&host, 54.0, style(size::BODY, Color::WHITE)),
        (&server.motd, 72.0, style(size::BODY, MUTED)),
        (activity, 108.0, style(size::SMALL, MUTED)),
    ] {
        canvas.text(Vec2::new(MARGIN, top + y), line, style);
    }

    let progress = loader.done as f32 / loader.tasks.len() as f32;
    canvas.fill(Rect::new(MARGIN, top + 92.0, width, 5.0), Color::WHITE.faded(0.2));
    canvas.fill(Rect::new(MARGIN, top + 92.0, width * progress, 5.0), ACCENT);
}

/// A row of the items that have been loaded, and above it one of the players.
fn draw_pictures(stage: &mut Stage, canvas: &mut Canvas) {
    let (mut items, mut players) = (Vec::new(), Vec::new());
    for index in 0..stage.loader.done {
        match stage.loader.tasks[index] {
            Task::Item(item) => {
                items.extend(stage.registry.items.get(item).and_then(|it| stage.media.shader(it.icon)))
            }
            Task::Player(client) => {
                players.extend(outfit_of(stage, client.0.into()).and_then(|outfit| outfit.icon))
            }
            Task::Asset(_) | Task::Hud | Task::Scenery => {}
        }
    }
    for (pictures, rise, most) in [(items, 30.0, 24.0), (players, 68.0, 44.0)] {
        let pitch = ((canvas.size.x - 2.0 * MARGIN) / pictures.len() as f32).min(most);
        for (index, &picture) in pictures.iter().enumerate() {
            let center = Vec2::new(MARGIN + (index as f32 + 0.5) * pitch, canvas.size.y - BAND - rise);
            canvas.icon(center, pitch * 0.9, Some(picture), Color::WHITE);
        }
    }
}
