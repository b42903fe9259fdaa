//! The banner over the final scores.

use std::cmp::Ordering;

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::Team;

use super::lettering::short_name;
use super::{ACCENT, Align, Canvas, Style, size};
use crate::{Match, Stage, teams};

/// The room that the scoreboard leaves for it.
pub(super) const ROOM: f32 = 46.0;
const HEIGHT: f32 = 40.0;

/// Draws a line in large letters across the screen, where the end of a match names its winner.
pub fn draw_banner(canvas: &mut Canvas, line: &str, color: Color) {
    let whole = canvas.whole();
    let band = Rect::new(whole.position.x, super::scoreboard::top(canvas), whole.size.x, HEIGHT);
    canvas.fill(band, color.dimmed(0.25).faded(0.85));
    for edge in [0.0, HEIGHT - 2.0] {
        canvas.fill(Rect { position: band.position + Vec2::Y * edge, size: band.size.with_y(2.0) }, color);
    }
    let style = Style::new(size::HUGE, Align::Center).within(canvas.size.x - 20.0);
    canvas.text(band.position + band.size / 2.0, line, style);
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    if let Some((line, color)) = verdict(&stage.state).filter(|_| stage.state.in_intermission()) {
        draw_banner(canvas, &line, color);
    }
}

fn verdict(state: &Match) -> Option<(String, Color)> {
    let server = &state.server;
    if server.game_type.has_teams() {
        let [red, blue] = server.leading_scores.map(Option::unwrap_or_default);
        return Some(match red.cmp(&blue) {
            Ordering::Greater => ("Red wins".to_owned(), teams::color(Team::Red)),
            Ordering::Less => ("Blue wins".to_owned(), teams::color(Team::Blue)),
            Ordering::Equal => ("A draw".to_owned(), ACCENT),
        });
    }
    let rows = state.scores.rows.iter().filter_map(|row| Some((row, server.client(row.client)?)));
    let mut players = rows.filter(|(_, info)| info.team != Team::Spectator);
    let (best, info) = players.next()?;
    let line = if players.next().is_some_and(|(second, _)| second.score == best.score) {
        "A draw".to_owned()
    } else if best.client == state.client && !state.demo {
        "You win".to_owned()
    } else {
        format!("{} wins", short_name(info))
    };
    Some((line, ACCENT))
}

#[cfg(test)]
mod tests {
    use harena_sdk::ClientId;
    use harena_shared::{GameType, configstring};

    use super::*;
    use crate::Score;

    /// What Bo, in slot 1, is told when the rows have these slots and scores. Slot 2 watches.
    fn told(rows: &[(u8, i32)]) -> Option<String> {
        let mut state = Match { client: ClientId(1), ..Match::default() };
        for (slot, info) in (0..).zip([r"n\^1Ana\t\0", r"n\Bo\t\0", r"n\Cy\t\3"]) {
            state.server.read(configstring::player(ClientId(slot)), info);
        }
        let row = |&(slot, score)| Score { client: ClientId(slot), score, ..Score::default() };
        state.scores.rows = rows.iter().map(row).collect();
        verdict(&state).map(|(line, _)| line)
    }

    #[test]
    fn the_best_player_wins_unless_another_is_level() {
        assert_eq!(told(&[(0, 20), (1, 7)]).unwrap(), "^1Ana^7 wins");
        assert_eq!(told(&[(1, 0), (2, 0)]).unwrap(), "You win");
        assert_eq!(told(&[(0, 5), (1, 5)]).unwrap(), "A draw");
        assert_eq!(told(&[(2, 0)]), None);
    }

    #[test]
    fn a_team_game_is_won_by_a_team() {
        let mut state = Match::default();
        (state.server.game_type, state.server.leading_scores) =
            (GameType::CAPTURE_THE_FLAG, [Some(3), Some(8)]);
        assert_eq!(verdict(&state), Some(("Blue wins".to_owned(), teams::color(Team::Blue))));
    }
}
