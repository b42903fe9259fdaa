//! Joining a team.

use harena_shared::Team;

use crate::pages::run;
use crate::server::{self, Player};
use crate::toolkit::{Align, Frame, Layout, theme};
use crate::{Page, Transition};

const SIDES: [(Team, &str); 3] =
    [(Team::Red, "Join red"), (Team::Blue, "Join blue"), (Team::Spectator, "Spectate")];
const LINE: f32 = 26.0;

/// Who is on each side, with a button to join it.
pub struct Teams;

impl Page for Teams {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("Team", &[("Enter", "Join"), ("Esc", "Back")]);
        // The server knows best which side needs help.
        let mut wanted =
            frame.button(body.last_row(theme::BUTTON), "Join where I am needed").then_some("auto");
        body.cut_bottom(theme::GAP);
        let (players, own, width) =
            (server::players(), Player::own(), (body.size.x - 2.0 * theme::GAP) / 3.0);
        for (team, label) in SIDES {
            let (mut column, (name, color)) = (body.cell(width), server::side(team));
            let members: Vec<_> = players.iter().filter(|player| player.team == team).collect();
            if frame.small_button(column.last_row(theme::BUTTON), label) {
                wanted = Some(server::team_word(team));
            }
            frame.canvas.fill(column.cut_top(4.0), color);
            let mut room = frame.panel(column);
            let heading = room.row(28.0);
            frame.canvas.text(heading, name, theme::ACTION.colored(color));
            frame.canvas.text(heading, &members.len().to_string(), theme::ACTION.aligned(Align::Right));
            let fitting = (room.size.y / LINE) as usize;
            let shown = if members.len() > fitting { fitting.saturating_sub(1) } else { members.len() };
            for player in &members[..shown] {
                let mut line = room.cut_top(LINE);
                let is_own = own.as_ref().is_some_and(|own| own.id == player.id);
                let remark = if is_own {
                    "You"
                } else if player.is_bot {
                    "Bot"
                } else {
                    ""
                };
                frame.canvas.text(line.cut_right(36.0), remark, theme::NOTE.aligned(Align::Right));
                frame.portrait(line.cell(LINE).inset(2.0, 2.0), &player.character.icon(), 1.0, 1.0);
                frame.canvas.text(line, &player.character.name, theme::BODY);
            }
            if shown < members.len() {
                frame.canvas.text(
                    room.cut_top(LINE),
                    &format!("and {} more", members.len() - shown),
                    theme::NOTE,
                );
            }
        }
        run(&format!("team {}", wanted?));
        Some(Transition::Close)
    }
}
