//! The end of a single-player match: the three best, and what the player has earned.

use harena_sdk::audio::{Sound, Source};
use harena_sdk::console::Args;
use harena_sdk::graphics::{Color, Rect};
use harena_sdk::{ClientId, text};
use harena_shared::{GameType, RANK_TIED};

use super::{Dialog, Ladder, ladder, run, set};
use crate::campaign::{Arena, Award, Campaign, Progress};
use crate::figure::Figure;
use crate::server::{self, Player};
use crate::toolkit::{Align, Frame, Input, Layout, theme};
use crate::{Page, Transition, memory, words};

/// The milliseconds in which a trigger that is still being pulled chooses nothing.
const GRACE: i32 = 1000;
/// The milliseconds from one award to the next.
const AWARD_TIME: i32 = 1400;
/// The height and the colour of each step, from the first place on.
const STEPS: [(f32, Color); 3] =
    [(104.0, Color::rgb(255, 196, 64)), (84.0, Color::rgb(200, 208, 222)), (66.0, Color::rgb(205, 127, 70))];

/// What the command `postgame` tells.
#[derive(Debug, PartialEq)]
struct Report {
    own: i32,
    /// A number for each of [`Award::ALL`].
    feats: [u32; 6],
    /// Each player's slot, place and score, the best first.
    standings: Vec<(i32, u8, i32)>,
}

impl Report {
    fn parse(args: &Args) -> Self {
        let numbers: Vec<i32> =
            (2..args.count().max(9)).map(|index| text::integer(args.get(index))).collect();
        let standing =
            |&[slot, rank, score]: &[i32; 3]| (slot, (rank & !RANK_TIED).clamp(0, 63) as u8 + 1, score);
        Self {
            own: numbers[0],
            feats: std::array::from_fn(|index| numbers[1 + index].max(0) as u32),
            standings: numbers[7..].as_chunks().0.iter().map(standing).collect(),
        }
    }

    /// Adds the awards to `progress`, and returns those to present with what to say of each.
    fn reward(&self, progress: &mut Progress) -> Vec<(Award, String)> {
        let reward = |(award, feat): (Award, u32)| {
            let before = progress.count(award);
            let (times, remark) = match award {
                Award::Accuracy => (u32::from(feat >= 50), Some(format!("{feat}%"))),
                Award::Frags => {
                    let hundreds = before.saturating_add(feat) / 100;
                    (feat, (hundreds > before / 100).then(|| format!("{hundreds}00")))
                }
                Award::Perfect => (feat.min(1), Some(String::new())),
                _ => (feat, Some(format!("× {feat}"))),
            };
            progress.earn(award, times);
            Some((award, remark.filter(|_| times > 0)?))
        };
        Award::ALL.into_iter().zip(self.feats).filter_map(reward).collect()
    }
}

struct Finisher {
    name: String,
    place: u8,
    score: i32,
    figure: Figure,
}

/// The page that the game's command `postgame` opens. Loading it saves the player's progress.
pub struct Podium {
    title: String,
    remark: String,
    best: Vec<Finisher>,
    awards: Vec<(Award, String)>,
    next: Option<Arena>,
    notice: Option<String>,
    opened_at: Option<i32>,
    /// How many awards have been presented.
    presented: usize,
}

impl Podium {
    /// Counts the match, if it is one of the single-player game on this machine.
    pub fn load(args: &Args) -> Option<Self> {
        if memory::number("sv_running") == 0 || server::game_type() != GameType::SINGLE_PLAYER {
            return None;
        }
        let (report, (mut campaign, notice)) = (Report::parse(args), Campaign::load());
        let (map, reached) = (server::rules().get("mapname")?.to_owned(), campaign.next());
        let place =
            report.standings.iter().find(|standing| standing.0 == report.own).map(|standing| standing.1);
        place
            .into_iter()
            .for_each(|place| campaign.progress.finish(&map, memory::number(memory::SKILL), place));
        let awards = report.reward(&mut campaign.progress);
        let notice = notice.or(campaign.progress.save().err());

        let remark = match (reached, campaign.next()) {
            (Some(_), None) => "You have won every arena. Now try a higher skill.".to_owned(),
            (Some((before, _)), Some((tier, _))) if tier > before => {
                format!("{} is now open.", campaign.tiers[tier].title)
            }
            _ if place == Some(1) => format!("Won on {}.", words::skill(memory::number(memory::SKILL))),
            _ => "Only first place wins an arena.".to_owned(),
        };
        let finisher = |&(slot, place, score): &(i32, u8, i32)| {
            let player = Player::in_slot(ClientId(
                u8::try_from(slot).ok().filter(|&slot| usize::from(slot) < ClientId::COUNT)?,
            ))?;
            Some(Finisher {
                figure: Figure::new(&player.character.model),
                name: player.character.name,
                place,
                score,
            })
        };
        if place == Some(1) {
            play("sound/player/announcer/youwin.wav");
        }
        Some(Self {
            title: match place {
                Some(1) => "You win".to_owned(),
                Some(place) => format!("You came {}", words::place(place)),
                None => "The match is over".to_owned(),
            },
            remark,
            best: report.standings.iter().filter_map(finisher).take(STEPS.len()).collect(),
            awards,
            next: place.filter(|place| *place == 1).and_then(|_| following(&campaign, &map)),
            notice,
            opened_at: None,
            presented: 0,
        })
    }

    fn draw_steps(&mut self, frame: &mut Frame, stage: Rect) {
        let width = (stage.size.x / 3.0).min(230.0);
        let mut stage = stage.centered(3.0 * width, stage.size.y.min(460.0));
        let tallest = stage.size.y - STEPS[0].0;
        for index in [1, 0, 2] {
            let mut column = stage.cut_left(width).inset(3.0, 0.0);
            let Some(Finisher { name, place, score, figure }) = self.best.get_mut(index) else { continue };
            let (height, color) = STEPS[index];
            let mut step = column.cut_bottom(height);
            frame.canvas.blend_down(step, [theme::RAISED, theme::PANEL]);
            frame.canvas.fill(step.cut_top(4.0), color);
            step = step.inset(theme::GAP, 6.0);
            frame.canvas.text(step.cut_top(26.0), name, theme::ACTION.aligned(Align::Center));
            let result = format!("{}, with {score}", words::place(*place));
            frame.canvas.text(step.cut_top(22.0), &result, theme::BODY.colored(color).aligned(Align::Center));
            column.position.y += tallest * 0.05;
            figure.draw(
                frame,
                column.cut_bottom(tallest).inset(-30.0, 0.0),
                [0.0, 20.0, -20.0][index],
                index == 0,
            );
        }
    }

    fn present_awards(&mut self, frame: &mut Frame, rect: Rect, elapsed: i32) {
        if let Some((award, _)) =
            self.awards.get(self.presented).filter(|_| elapsed > (self.presented as i32 + 1) * AWARD_TIME)
        {
            play(&award.sound());
            self.presented += 1;
        }
        let mut room = frame.panel(rect);
        frame.heading(room.row(20.0), "Awards");
        if self.awards.is_empty() {
            frame.canvas.text(room.cut_top(20.0), "None this time.", theme::NOTE);
        }
        let height = (room.size.y / self.awards.len().max(1) as f32).min(48.0);
        for (award, remark) in &self.awards[..self.presented] {
            let mut line = room.cut_top(height);
            frame.canvas.picture(line.cell(height).inset(3.0, 3.0), &award.picture(), 1.0, Color::WHITE);
            frame.canvas.text(line, award.name(), theme::BODY);
            frame.canvas.text(line, remark, theme::STRONG.aligned(Align::Right));
        }
    }
}

impl Page for Podium {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        if frame.canvas.is_drawing() {
            self.opened_at.get_or_insert(frame.time);
        }
        let elapsed = self.opened_at.map_or(0, |opened| frame.time.wrapping_sub(opened));
        if elapsed < GRACE {
            frame.take_as(Some);
        }
        let (header, mut body) = frame.sheet(&self.title, &[("Enter", "Accept"), ("Esc", "Arenas")]);
        frame.canvas.text(header, &self.remark, theme::BODY.colored(theme::ACCENT).aligned(Align::Right));
        let mut side = body.side();
        body.cut_right(theme::PADDING);
        self.draw_steps(frame, body);
        let [arenas, again] = [theme::ROW, if self.next.is_some() { theme::ROW } else { theme::BUTTON }]
            .map(|it| side.last_row(it));
        if let Some(next) = &self.next
            && frame.button(side.last_row(theme::BUTTON), "Next arena")
        {
            ladder::start(next);
        }
        self.present_awards(frame, side, elapsed);
        let button = if self.next.is_some() { Frame::small_button } else { Frame::button };
        if button(frame, again, "Play again") {
            run("map_restart 0");
            return Some(Transition::Close);
        }
        if frame.small_button(arenas, "All arenas") || frame.take(Input::Back) {
            set(memory::RETURN, Ladder::TITLE);
            run("disconnect");
        }
        self.notice.take().map(|notice| Transition::to(Dialog::notice("Progress", &notice)))
    }

    /// A match counts once.
    fn command(&mut self, args: &Args) -> bool {
        args.name() == "postgame"
    }
}

/// The arena after that of `map` if it is open, or else the first that is not won.
fn following(campaign: &Campaign, map: &str) -> Option<Arena> {
    let all = campaign
        .tiers
        .iter()
        .enumerate()
        .flat_map(|(index, tier)| tier.arenas.iter().map(move |arena| (index, arena)));
    let after = all.skip_while(|(_, arena)| !arena.map.name.eq_ignore_ascii_case(map)).nth(1);
    let open = after.filter(|(tier, arena)| campaign.is_open(*tier, arena)).map(|(_, arena)| arena);
    open.or_else(|| campaign.next().map(|(tier, index)| &campaign.tiers[tier].arenas[index])).cloned()
}

fn play(name: &str) {
    if let Ok(sound) = Sound::load(name) {
        sound.play(Source::Listener, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(line: &str) -> Report {
        Report::parse(&Args(line.split(' ').map(String::from).collect()))
    }

    #[test]
    fn awards_are_presented_when_earned_and_frags_by_the_hundred() {
        let report = report("postgame 2 3 49 2 0 0 60 1 3 16384 60 1 16384 60");
        assert_eq!(report.standings, [(3, 1, 60), (1, 1, 60)]);
        let mut progress = Progress::default();
        let names = [(); 2].map(|()| {
            report.reward(&mut progress).iter().map(|it| it.0.name()).collect::<Vec<_>>().join(" ")
        });
        assert_eq!(names, ["Impressive Perfect", "Impressive Frags Perfect"]);
        assert_eq!(Award::ALL.map(|award| progress.count(award)), [0, 4, 0, 0, 120, 2]);
    }

    #[test]
    fn a_report_that_is_cut_short_has_no_standings() {
        assert_eq!(report("postgame 9 1"), Report { own: 1, feats: [0; 6], standings: Vec::new() });
    }
}
