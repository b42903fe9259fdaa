//! One list of players: its columns, and what each row says.

use glam::Vec2;
use harena_sdk::ClientId;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{GameType, Stat};

use crate::feedback::MEDALS;
use crate::hud::figures::{self, FACING, square};
use crate::hud::{ACCENT, ALARM, Align, Canvas, GOOD, MUTED, Style, size};
use crate::{ClientInfo, Match, Score, Stage, objectives, teams};

/// By a bot's skill, from 1.
const SKILLS: [&str; 5] =
    ["menu/art/skill1", "menu/art/skill2", "menu/art/skill3", "menu/art/skill4", "menu/art/skill5"];

/// In a row at least this high, a head is a model.
const MODEL_ROW: f32 = 24.0;

/// A list at least this wide has room for accuracy.
const BROAD: f32 = 400.0;

pub(super) struct List<'a> {
    /// Where its title and labels go. The rows follow.
    pub heading: Rect,
    pub title: &'a str,
    pub color: Color,
    pub players: &'a [ClientId],
    /// The height of a row.
    pub pitch: f32,
}

/// A column of numbers.
struct Column {
    label: &'static str,
    width: f32,
    /// Whether a list of some width has it.
    wanted: fn(GameType, f32) -> bool,
    cell: fn(&Match, &ClientInfo, &Score) -> String,
}

/// From the right.
const COLUMNS: [Column; 6] = [
    Column {
        label: "Time",
        width: 32.0,
        wanted: |_, _| true,
        cell: |_, _, row| row.minutes.clamp(0, 999).to_string(),
    },
    Column { label: "Ping", width: 32.0, wanted: |_, _| true, cell: |_, info, row| ping(info, row) },
    Column {
        label: "Acc",
        width: 42.0,
        wanted: |_, width| width >= BROAD,
        cell: |_, _, row| format!("{}%", row.accuracy.clamp(0, 100)),
    },
    Column {
        label: "W-L",
        width: 46.0,
        wanted: |game, _| game == GameType::TOURNAMENT,
        cell: |_, info, _| record(info),
    },
    Column {
        label: "Lives",
        width: 34.0,
        wanted: |game, _| game == GameType::LAST_MAN_STANDING,
        cell: |state, _, row| state.objectives.lives(row.client).min(99).to_string(),
    },
    Column {
        label: SCORE,
        width: 40.0,
        wanted: |_, _| true,
        cell: |_, _, row| row.score.clamp(-999, 9999).to_string(),
    },
];
const SCORE: &str = "Score";

/// Duels won and lost.
pub(super) fn record(info: &ClientInfo) -> String {
    format!("{}-{}", info.wins.clamp(0, 99), info.losses.clamp(0, 99))
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas, list: &List) {
    let heading = list.heading;
    canvas.fill(heading, list.color);
    let y = heading.position.y + heading.size.y / 2.0;
    let mut labels = heading.position.x;
    for (column, right) in columns(stage.state.server.game_type, heading) {
        canvas.text(Vec2::new(right, y), column.label, Style::new(size::SMALL, Align::Right));
        labels = right - column.width;
    }
    let title = Style::new(size::BODY, Align::Left).within(labels - heading.position.x - 6.0);
    canvas.text(Vec2::new(heading.position.x + 6.0, y), list.title, title);

    for (index, &client) in list.players.iter().enumerate() {
        let position = heading.position + Vec2::Y * (heading.size.y + index as f32 * list.pitch);
        let row = Rect { position, size: heading.size.with_y(list.pitch) };
        canvas.fill(row, list.color.faded(if index % 2 == 0 { 0.2 } else { 0.36 }));
        if i32::from(client.0) == stage.state.player.client {
            canvas.fill(row, ACCENT.faded(0.28));
        }
        let name_start = draw_pictures(stage, canvas, client, row);
        draw_words(stage, canvas, client, row, [name_start, labels]);
    }
}

/// The columns of a list that spans `rect`, each with its right edge.
fn columns(game_type: GameType, rect: Rect) -> impl Iterator<Item = (&'static Column, f32)> {
    let wanted = COLUMNS.iter().filter(move |column| (column.wanted)(game_type, rect.size.x));
    wanted.scan(rect.position.x + rect.size.x - 6.0, |right, column| {
        *right -= column.width;
        Some((column, *right + column.width))
    })
}

/// Draws a flag or a bot's skill, and the head. Returns where they end.
fn draw_pictures(stage: &mut Stage, canvas: &mut Canvas, client: ClientId, row: Rect) -> f32 {
    let (side, mark) = (row.size.y - 1.0, row.size.y.min(18.0));
    let start = row.position + Vec2::new(2.0, row.size.y / 2.0);
    let carried = stage.state.scores.row(client).map_or(0, |row| row.powerups);
    let flag =
        figures::powerups_in(carried).find(|&powerup| teams::FLAGS.iter().any(|flag| flag.0 == powerup));
    let bot =
        stage.state.server.client(client).filter(|info| info.is_bot && stage.hud.settings.draw_icons.get());
    let picture = match (flag, bot.and_then(|info| SKILLS.get(info.skill as usize - 1))) {
        (Some(flag), _) => figures::powerup_icon(stage, flag),
        (None, skill) => skill.and_then(|name| stage.media.optional_shader(name)),
    };
    canvas.icon(start + Vec2::X * mark / 2.0, mark - 2.0, picture, Color::WHITE);

    let head = square(start + Vec2::X * (mark + side / 2.0 + 1.0), side);
    if row.size.y >= MODEL_ROW {
        figures::head(stage, canvas, head, client.0.into(), FACING);
    } else {
        figures::face(stage, canvas, head, client.0.into());
    }
    head.position.x + side + 4.0
}

/// Draws the numbers, and between `start` and `end` the name, its tag and as many medals as then fit.
fn draw_words(
    stage: &mut Stage,
    canvas: &mut Canvas,
    client: ClientId,
    row: Rect,
    [start, mut end]: [f32; 2],
) {
    let state = &stage.state;
    let Some(info) = state.server.client(client) else { return };
    let (score, y) = (state.scores.row(client), row.position.y + row.size.y / 2.0);
    let height = if row.size.y >= size::BODY + 2.0 { size::BODY } else { size::SMALL };
    for ((column, right), score) in columns(state.server.game_type, row).zip(score.into_iter().cycle()) {
        let style = Style::new(height, Align::Right).colored(if column.label == SCORE {
            Color::WHITE
        } else {
            MUTED
        });
        canvas.text(Vec2::new(right, y), &(column.cell)(state, info, score), style);
    }

    let small = Style::new(size::SMALL, Align::Right);
    if let Some((tag, color)) = tag(state, client, info) {
        canvas.text(Vec2::new(end, y), &tag, small.colored(color));
        end -= canvas.width(&tag, small) + 5.0;
    }
    let name = Style::new(height, Align::Left).within(end - start);
    canvas.text(Vec2::new(start, y), &info.name, name);

    let name_end = start + canvas.width(&info.name, name);
    let medals = score.iter().flat_map(|score| MEDALS.into_iter().zip(score.medals));
    for ((_, picture, _), count) in
        medals.filter(|&(_, count)| count > 0 && stage.hud.settings.draw_icons.get())
    {
        let (count, side) = (count.min(99).to_string(), (row.size.y - 2.0).min(16.0));
        let left = end - canvas.width(&count, small) - side - 1.0;
        if left < name_end + 6.0 {
            break;
        }
        canvas.text(Vec2::new(end, y), &count, small.colored(MUTED));
        canvas.icon(Vec2::new(left + side / 2.0, y), side, stage.media.shader(picture), Color::WHITE);
        end = left - 4.0;
    }
}

/// The one thing most worth saying of a player.
fn tag(state: &Match, client: ClientId, info: &ClientInfo) -> Option<(String, Color)> {
    let ready = client.0 < 16 && state.player.stat(Stat::CLIENTS_READY) >> client.0 & 1 != 0;
    let (word, color) = match state.scores.row(client) {
        _ if ready && state.in_intermission() => ("ready", GOOD),
        Some(Score { ping: None, .. }) => ("connecting", MUTED),
        _ if objectives::is_round_on(state) && state.objectives.lives(client) == 0 => ("dead", ALARM),
        _ if info.leader && state.server.game_type.has_teams() => ("leader", ACCENT),
        _ if info.handicap < 100 && !info.is_bot => return Some((format!("{}%", info.handicap), MUTED)),
        _ => return None,
    };
    Some((word.to_owned(), color))
}

fn ping(info: &ClientInfo, row: &Score) -> String {
    match row.ping {
        _ if info.is_bot => "bot".to_owned(),
        Some(ping) => ping.min(999).to_string(),
        None => "-".to_owned(),
    }
}
