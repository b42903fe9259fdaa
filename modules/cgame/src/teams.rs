//! The colours of the teams, and what the announcer says of their fortunes.

use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::graphics::Color;
use harena_shared::prelude::*;
use harena_shared::{GameType, Powerup, Team, TeamSound};

use crate::events::Occurrence;
use crate::{Channel, Stage};

/// Each flag's powerup, and the team that it belongs to.
pub(crate) const FLAGS: [(Powerup, Team); 3] =
    [(Powerup::RED_FLAG, Team::Red), (Powerup::BLUE_FLAG, Team::Blue), (Powerup::NEUTRAL_FLAG, Team::Free)];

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
