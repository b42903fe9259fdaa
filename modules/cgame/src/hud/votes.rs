//! The votes that are open to the player.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_sdk::keys;

use super::{ACCENT, ALARM, Align, Anchor, Canvas, GOOD, MUTED, PANEL, Style, size};
use crate::{Match, Stage, Stopwatch, Vote};

/// Milliseconds that a vote is open for.
const VOTE_TIME: i32 = 30_000;

const WIDTH: f32 = 180.0;
/// The height of the rows above and below the question, and the most that the question has.
const ROW: f32 = 18.0;
const QUESTION: f32 = 40.0;
const PADDING: f32 = 6.0;

/// Each open vote, with its title and the command that answers it.
pub(super) fn open(state: &Match) -> impl Iterator<Item = (&Vote, &'static str, &'static str)> {
    let own = state.server.client(state.client).and_then(|info| state.server.team_vote(info.team));
    let votes = [(&state.server.vote, "Vote", "vote")].into_iter();
    votes.chain(own.map(|vote| (vote, "Team vote", "teamvote"))).filter(|(vote, ..)| vote.since != 0)
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    for (vote, title, command) in open(&stage.state) {
        let left = Stopwatch::at(vote.since).remaining(stage.state.time, VOTE_TIME);
        let (width, leading) = (WIDTH - 2.0 * PADDING, canvas.leading(size::BODY));
        let style = Style::new(size::BODY, Align::Left).within(width);
        let question = canvas.wrap(&vote.question, style, (QUESTION / leading) as usize);
        let height = 2.0 * ROW + question.len() as f32 * leading;
        let card = canvas.place(Anchor::TopLeft, Vec2::new(WIDTH, height));
        canvas.fill(card, PANEL);
        canvas.fill(Rect { size: Vec2::new(WIDTH * left, 2.0), ..card }, ACCENT);

        let at = |x: f32, y: f32| card.position + Vec2::new(PADDING + x, y);
        let small = |align, color| Style::new(size::SMALL, align).colored(color).within(width / 2.0);
        canvas.text(at(0.0, 11.0), title, small(Align::Left, ACCENT));
        let seconds = (left * (VOTE_TIME / 1000) as f32).ceil();
        canvas.text(at(width, 11.0), &format!("{seconds} s"), small(Align::Right, MUTED));
        for (row, line) in question.iter().enumerate() {
            canvas.text(at(0.0, ROW + (row as f32 + 0.5) * leading), line, style.colored(Color::WHITE));
        }
        canvas.text(at(0.0, height - ROW / 2.0), &tally(command, "yes", vote.yes), small(Align::Left, GOOD));
        canvas.text(
            at(width, height - ROW / 2.0),
            &tally(command, "no", vote.no),
            small(Align::Right, ALARM),
        );
    }
}

/// The count of an answer, with the key that gives it.
fn tally(command: &str, answer: &str, count: i32) -> String {
    match keys::bound_to(&format!("{command} {answer}")).first() {
        Some(&key) => format!("{answer} {count}  ({})", keys::name(key)),
        None => format!("{answer} {count}"),
    }
}
