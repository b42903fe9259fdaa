//! The table of all players: one or two lists side by side, and the spectators below.

mod list;

use std::cmp::Ordering;

use glam::Vec2;
use harena_sdk::ClientId;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{GameType, MoveFlags, Persistant, Team};

use super::objectives::team_name;
use super::{ACCENT, Align, BOARD, Canvas, GOOD, MARGIN, MUTED, Style, size, votes, winner};
use crate::events::place_name;
use crate::{Match, Stage, teams};

/// The width of a board with one list, and the most with two.
const NARROW: f32 = 540.0;
const WIDE: f32 = 860.0;

/// The heights of the title, of a list's heading, and of a line of spectators.
const TITLE: f32 = 42.0;
const HEADING: f32 = 19.0;
const WATCHERS: f32 = 14.0;

/// The heights of a row: with few players, at which one list becomes two, and with many.
const ROOMY: f32 = 32.0;
const SNUG: f32 = 16.0;
const TIGHT: f32 = 10.5;

const WATCHERS_ACROSS: usize = 4;
const MOST_WATCHERS: usize = 3 * WATCHERS_ACROSS;

/// The height of a line of advice under the board.
const FOOTER: f32 = 18.0;

/// The console's latest lines and the clock are above this.
pub(super) fn top(canvas: &Canvas) -> f32 {
    canvas.size.y * 0.14
}

/// Whether the scoreboard is on show.
pub(super) fn is_shown(state: &Match) -> bool {
    if state.in_intermission() {
        // The menus tell the result of a single player.
        return state.server.game_type != GameType::SINGLE_PLAYER;
    }
    // A death in the warm-up does not count, and must not hide the countdown.
    let dead = state.is_playing() && state.player.health() <= 0 && state.server.warmup == 0;
    state.scores.held || is_watched(state) || dead
}

/// Whether the client is a spectator who has asked to see nothing else.
pub(super) fn is_watched(state: &Match) -> bool {
    state.player.move_flags().contains(MoveFlags::SCOREBOARD)
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    if is_watched(state) {
        canvas.fill(canvas.whole(), Color::BLACK);
    }
    let (watchers, footers) = (ranked(state, Team::Spectator), footers(state));
    let watcher_room = watchers.len().min(MOST_WATCHERS).div_ceil(WATCHERS_ACROSS) as f32 * WATCHERS;
    let frame = TITLE + HEADING + 4.0 + if watchers.is_empty() { 0.0 } else { watcher_room + 6.0 };
    let top = top(canvas) + if state.in_intermission() { winner::ROOM } else { 0.0 };
    let room = canvas.size.y - top - frame - footers.len() as f32 * FOOTER - 6.0;

    let mut lists = lists(state, (room / SNUG) as usize);
    let longest = lists.iter().map(|(_, players)| players.len()).max().unwrap_or(0).max(1);
    let pitch = (room / longest as f32).clamp(TIGHT, ROOMY);
    let rows = longest.min((room / pitch + 0.01) as usize);

    let width = if lists.len() == 1 { NARROW } else { WIDE.min(canvas.size.x - 2.0 * MARGIN) };
    let board = Rect::new((canvas.size.x - width) / 2.0, top, width, frame + rows as f32 * pitch);
    canvas.fill(board, BOARD);
    canvas.fill(Rect { size: board.size.with_y(2.0), ..board }, ACCENT);
    let middle = |y: f32| Vec2::new(canvas.size.x / 2.0, top + y);
    let (title, subtitle, below) = (middle(16.0), middle(33.0), middle(board.size.y + 2.0));
    let style = |height| Style::new(height, Align::Center).within(width - 20.0);
    canvas.text(title, &headline(state), style(size::LARGE));
    canvas.text(
        subtitle,
        &crate::loading::summary(&state.server, &stage.registry),
        style(size::SMALL).colored(MUTED),
    );
    for (row, (line, color)) in footers.iter().enumerate() {
        canvas.text(below + Vec2::Y * (row as f32 + 0.5) * FOOTER, line, style(size::BODY).colored(*color));
    }
    let strip = Rect::new(board.position.x, top + board.size.y - watcher_room - 3.0, width, watcher_room);
    draw_watchers(state, canvas, strip, &watchers);

    let each = (width - 4.0) / lists.len() as f32;
    for (index, (team, players)) in lists.iter_mut().enumerate() {
        let heading =
            Rect::new(board.position.x + 4.0 + index as f32 * each, top + TITLE, each - 4.0, HEADING);
        let title = list_title(&stage.state, *team, players.len(), rows);
        let own = players.iter().position(|client| i32::from(client.0) == stage.state.player.client);
        keep_visible(players, rows, own);
        let color =
            if *team == Team::Free { Color::WHITE.faded(0.1) } else { teams::color(*team).dimmed(0.65) };
        list::draw(stage, canvas, &list::List { heading, title: &title, color, players, pitch });
    }
}

/// The members of a team, best first. A server leaves out of its table whoever does not fit, and they come last.
fn ranked(state: &Match, team: Team) -> Vec<ClientId> {
    let server = &state.server;
    // Where there are no teams, it does not matter which one a player claims.
    let side = |own| if own == Team::Spectator || server.game_type.has_teams() { own } else { Team::Free };
    let mut members: Vec<_> =
        server.clients().filter(|(_, info)| side(info.team) == team).map(|it| it.0).collect();
    members.sort_by_cached_key(|&client| {
        state.scores.rows.iter().position(|row| row.client == client).unwrap_or(usize::MAX)
    });
    members
}

/// One list for each team; or without teams, two if there are more than `most` players.
fn lists(state: &Match, most: usize) -> Vec<(Team, Vec<ClientId>)> {
    if state.server.game_type.has_teams() {
        return [Team::Red, Team::Blue].map(|team| (team, ranked(state, team))).into();
    }
    let mut players = ranked(state, Team::Free);
    let rest = (players.len() > most).then(|| players.split_off(players.len().div_ceil(2)));
    [Some(players), rest].into_iter().flatten().map(|players| (Team::Free, players)).collect()
}

fn list_title(state: &Match, team: Team, players: usize, rows: usize) -> String {
    let name = match state.server.leading_scores.get((team.wire() as usize).wrapping_sub(1)) {
        Some(score) => format!("{}  {}", team_name(team), score.unwrap_or(0)),
        None => "Player".to_owned(),
    };
    if players > rows { format!("{name}  ({rows} of {players})") } else { name }
}

/// In a tournament this is the queue, so each has a record.
fn draw_watchers(state: &Match, canvas: &mut Canvas, strip: Rect, watchers: &[ClientId]) {
    const LABEL: f32 = 78.0;
    let (each, style) =
        ((strip.size.x - LABEL) / WATCHERS_ACROSS as f32, Style::new(size::SMALL, Align::Left));
    let duel = state.server.game_type == GameType::TOURNAMENT;
    for (index, &client) in watchers.iter().enumerate().take(MOST_WATCHERS) {
        let cell =
            Vec2::new((index % WATCHERS_ACROSS) as f32 * each, (index / WATCHERS_ACROSS) as f32 * WATCHERS);
        let at = strip.position + Vec2::new(LABEL, WATCHERS / 2.0) + cell;
        if index == 0 {
            canvas.text(
                at.with_x(strip.position.x + 8.0),
                if duel { "Waiting" } else { "Spectators" },
                style.colored(ACCENT),
            );
        }
        if index + 1 == MOST_WATCHERS && watchers.len() > MOST_WATCHERS {
            return canvas.text(at, &format!("and {} more", watchers.len() - index), style.colored(MUTED));
        }
        let Some(info) = state.server.client(client) else { continue };
        let note = match state.scores.row(client).and_then(|row| row.ping) {
            _ if duel => list::record(info),
            Some(ping) if !info.is_bot => format!("{} ms", ping.min(999)),
            _ => String::new(),
        };
        let name = style.within(each - 14.0 - canvas.width(&note, style));
        canvas.text(at, &info.name, name);
        let after = at + Vec2::X * (canvas.width(&info.name, name) + 5.0);
        canvas.text(after, &note, style.colored(MUTED));
    }
}

fn headline(state: &Match) -> String {
    let player = &state.player;
    if state.server.game_type.has_teams() {
        let [red, blue] = state.server.leading_scores.map(Option::unwrap_or_default);
        return match red.cmp(&blue) {
            _ if state.in_intermission() => format!("Red {red}, Blue {blue}"),
            Ordering::Greater => format!("Red leads {red} to {blue}"),
            Ordering::Less => format!("Blue leads {blue} to {red}"),
            Ordering::Equal => format!("The teams are tied at {red}"),
        };
    }
    if player.team() == Team::Spectator {
        return "Scores".to_owned();
    }
    format!(
        "{} with {}",
        place_name(player.persistant(Persistant::RANK)),
        player.persistant(Persistant::SCORE)
    )
}

/// The lines under the board.
fn footers(state: &Match) -> Vec<(String, Color)> {
    let killer =
        state.notices.killer.filter(|_| !state.in_intermission()).and_then(|it| state.server.client(it));
    let killer = killer.map(|info| (format!("Fragged by {}", info.name), Color::WHITE));
    let votes = votes::open(state).map(|(vote, title, _)| {
        (format!("{title} (yes {}, no {}): ^7{}", vote.yes, vote.no, vote.question), ACCENT)
    });
    killer.into_iter().chain(prompt(state)).chain(votes).collect()
}

fn prompt(state: &Match) -> Option<(String, Color)> {
    if !state.is_in_control() {
        return None;
    }
    if state.in_intermission() {
        return Some(("Press fire when you are ready to go on".to_owned(), ACCENT));
    }
    let dead = state.is_playing() && state.player.health() <= 0;
    (dead && !state.server.game_type.has_rounds()).then(|| {
        match state.notices.respawn_time.saturating_sub(state.time) {
            _ if state.notices.respawn_time == i32::MAX => ("Out until the next round".to_owned(), ACCENT),
            ..=0 => ("Press fire to respawn".to_owned(), GOOD),
            wait => (format!("Respawn in {:.1}", wait as f32 / 1000.0), ACCENT),
        }
    })
}

/// Keeps the first `room` rows. If row `own` is not among them, it takes the last place.
fn keep_visible<T>(rows: &mut Vec<T>, room: usize, own: Option<usize>) {
    if let Some((own, last)) = own.filter(|&own| own >= room).zip(room.checked_sub(1)) {
        rows.swap(own, last);
    }
    rows.truncate(room);
}

#[cfg(test)]
mod tests {
    use harena_shared::configstring;

    use super::*;
    use crate::Score;

    #[test]
    fn a_crowded_table_still_shows_the_viewer() {
        let mut rows = vec!["ana", "bo", "cy", "di", "me"];
        keep_visible(&mut rows, 3, Some(4));
        assert_eq!(rows, ["ana", "bo", "me"]);
    }

    #[test]
    fn a_full_server_fills_two_lists_even_if_its_table_is_short() {
        let mut state = Match::default();
        (0..64).for_each(|slot| state.server.read(configstring::player(ClientId(slot)), r"n\Ana\t\0"));
        state.scores.rows = [40, 7].map(|slot| Score { client: ClientId(slot), ..Score::default() }).into();
        let lists = lists(&state, 20);
        assert_eq!(lists.iter().map(|(_, players)| players.len()).collect::<Vec<_>>(), [32, 32]);
        assert_eq!(lists[0].1[..3], [40, 7, 0].map(ClientId));
    }
}
