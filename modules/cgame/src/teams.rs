//! What OpenArena's team games and rounds add to a match: points to hold, round clocks and the announcer's
//! part in them.

use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::console::Args;
use harena_sdk::graphics::Color;
use harena_sdk::text;
use harena_shared::prelude::*;
use harena_shared::{GameType, Powerup, Team, TeamSound};
use serde::{Deserialize, Serialize};

use crate::events::Occurrence;
use crate::{Channel, Stage};

/// The most points that a map of Domination has, and the characters that each name is padded to.
const MOST_POINTS: usize = 6;
const NAME_WIDTH: usize = 20;

/// Each flag's powerup, and the team that it belongs to.
pub(crate) const FLAGS: [(Powerup, Team); 3] =
    [(Powerup::RED_FLAG, Team::Red), (Powerup::BLUE_FLAG, Team::Blue), (Powerup::NEUTRAL_FLAG, Team::Free)];

/// What the game's commands have said of the objectives.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Objectives {
    /// The level time at which this round begins, or began.
    pub round_start: i32,
    /// The only team that may take a flag in this round.
    pub attackers: Option<Team>,
    /// The name and holder of each point of Domination.
    pub points: Vec<(String, Team)>,
    /// The level time at which one team came to hold both points of Double Domination.
    pub both_held_since: i32,
}

impl Objectives {
    pub(crate) fn read_attackers(&mut self, args: &Args) {
        self.attackers = Some(side(args.get(1))).filter(|&team| team != Team::Free);
    }

    pub(crate) fn read_point_names(&mut self, args: &Args) {
        let count = text::integer(args.get(1)).clamp(0, MOST_POINTS as i32) as usize;
        let name = |index: usize| {
            let padded: String = args.get(2).chars().skip(index * NAME_WIDTH).take(NAME_WIDTH).collect();
            padded.replace(|character| character < ' ', "").trim().to_owned()
        };
        let holder = |index: usize| self.points.get(index).map_or(Team::Free, |point| point.1);
        self.points = (0..count).map(|index| (name(index), holder(index))).collect();
    }

    pub(crate) fn read_point_holders(&mut self, args: &Args) {
        for (index, (_, holder)) in self.points.iter_mut().enumerate() {
            *holder = side(args.get(2 + index));
        }
    }
}

/// The colour of a team; white for none.
pub fn color(team: Team) -> Color {
    match team {
        Team::Red => Color::rgb(255, 70, 55),
        Team::Blue => Color::rgb(80, 140, 255),
        Team::Free | Team::Spectator => Color::WHITE,
    }
}

/// The light that a team's flag gives off.
pub(crate) fn light(team: Team) -> Vec3 {
    match team {
        Team::Red => Vec3::new(1.0, 0.2, 0.2),
        Team::Blue => Vec3::new(0.2, 0.2, 1.0),
        Team::Free | Team::Spectator => Vec3::ONE,
    }
}

/// Red or blue by its number, and anything else as no team.
pub(crate) fn side(number: &str) -> Team {
    Team::from_wire(text::integer(number)).filter(|&team| team != Team::Spectator).unwrap_or_default()
}

/// Takes in the teams' scores and the start of the round, which are the three words from `first` on. In
/// rounds, these are ahead of the configstrings.
pub(crate) fn read_round(stage: &mut Stage, args: &Args, first: usize) {
    let [red, blue, start] = [0, 1, 2].map(|offset| text::integer(args.get(first + offset)));
    let state = &mut stage.state;
    if state.server.game_type.has_rounds() {
        state.objectives.round_start = start;
        if state.server.game_type.has_teams() {
            state.server.leading_scores = [Some(red), Some(blue)];
        }
    }
}

pub(crate) fn proclaim(stage: &mut Stage, at: &Occurrence) {
    let Some(news) = TeamSound::from_wire(at.parm) else { return };
    let (viewer, game_type) = (&stage.state.timeline.current().player, stage.state.server.game_type);
    let carrying = FLAGS.iter().any(|&(flag, _)| viewer.has_powerup(flag));
    if news == TeamSound::Kamikaze {
        return stage.play("sound/items/kam_explode_far.wav", Source::Listener, Channel::Announcer);
    }
    let (jingle, line) = sounds(news, viewer.team(), game_type == GameType::ONE_FLAG, carrying);
    jingle.into_iter().chain(line).for_each(|sound| stage.state.announcer.say(sound));
}

type Sound = Option<&'static str>;

/// What a member of `team` hears of `news`: a jingle, and then a line from the announcer.
fn sounds(news: TeamSound, team: Team, one_flag: bool, carrying: bool) -> (Sound, Sound) {
    use TeamSound::*;
    let red = matches!(news, RedCapture | RedReturn | RedTaken | RedObeliskAttacked);
    let mut ours = team == if red { Team::Red } else { Team::Blue };
    // With one flag, the game names the team that did not take it.
    ours ^= one_flag && matches!(news, RedTaken | BlueTaken);
    let either = |own, other| Some(if ours { own } else { other });

    let jingle = match news {
        RedCapture | BlueCapture => {
            either("sound/teamplay/flagcapture_yourteam.wav", "sound/teamplay/flagcapture_opponent.wav")
        }
        RedReturn | BlueReturn => {
            either("sound/teamplay/flagreturn_yourteam.wav", "sound/teamplay/flagreturn_opponent.wav")
        }
        _ => None,
    };
    let line = match news {
        // The one who took it has been told so already.
        RedTaken | BlueTaken if carrying && ours || team == Team::Spectator => None,
        RedTaken | BlueTaken if one_flag => {
            either("sound/teamplay/voc_team_1flag.wav", "sound/teamplay/voc_enemy_1flag.wav")
        }
        RedTaken | BlueTaken => {
            either("sound/teamplay/voc_team_flag.wav", "sound/teamplay/voc_enemy_flag.wav")
        }
        RedReturn if !one_flag => Some("sound/teamplay/voc_blue_returned.wav"),
        BlueReturn if !one_flag => Some("sound/teamplay/voc_red_returned.wav"),
        RedObeliskAttacked | BlueObeliskAttacked if ours => Some("sound/teamplay/voc_base_attack.wav"),
        RedScored => Some("sound/teamplay/voc_red_scores.wav"),
        BlueScored => Some("sound/teamplay/voc_blue_scores.wav"),
        RedTookLead => Some("sound/feedback/redleads.wav"),
        BlueTookLead => Some("sound/feedback/blueleads.wav"),
        TeamsTied => Some("sound/feedback/teamstied.wav"),
        _ => None,
    };
    (jingle, line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args<const N: usize>(words: [&str; N]) -> Args {
        Args(words.map(str::to_owned).into())
    }

    #[test]
    fn points_keep_their_holders_when_they_are_named_again() {
        let names = args(["dompointnames", "2", &format!("{:20}{:20}", "Tower", "Old mill")]);
        let mut objectives = Objectives::default();
        objectives.read_point_names(&names);
        objectives.read_point_holders(&args(["domStatus", "2", "2", "3"]));
        objectives.read_point_names(&names);
        assert_eq!(objectives.points, [("Tower".into(), Team::Blue), ("Old mill".into(), Team::Free)]);
    }

    #[test]
    fn a_false_count_of_points_is_held_to_what_a_map_can_have() {
        let mut objectives = Objectives::default();
        let counts = ["-5", "2000000000"].map(|count| {
            objectives.read_point_names(&args(["dompointnames", count, "é"]));
            objectives.points.len()
        });
        assert_eq!(counts, [0, MOST_POINTS]);
    }

    #[test]
    fn each_side_hears_who_has_the_flag() {
        let line = |team, one_flag, carrying| {
            sounds(TeamSound::RedTaken, team, one_flag, carrying).1?.strip_prefix("sound/teamplay/voc_")
        };
        assert_eq!(line(Team::Red, false, true), None);
        assert_eq!(line(Team::Red, false, false), Some("team_flag.wav"));
        assert_eq!(line(Team::Blue, false, true), Some("enemy_flag.wav"));
        assert_eq!(line(Team::Blue, true, false), Some("team_1flag.wav"));
        assert_eq!(line(Team::Spectator, false, false), None);
    }
}
