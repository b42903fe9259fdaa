//! Finding the files of a player model.

use std::fmt;

use harena_sdk::audio::Sound;
use harena_sdk::files;
use harena_sdk::graphics::{Model, Shader, Skin};
use harena_shared::Team;
use serde::{Deserialize, Serialize};

use super::AnimationSet;
use crate::Media;

const DEFAULT_MODEL: &str = "sarge";
const LAST_RESORT: &str = "major";
const DEFAULT_SKIN: &str = "default";

/// The most characters of a model's or skin's name; a whole path has room for 63.
const NAME_LENGTH: usize = 64;

/// The sounds that each model may have of its own.
const CRIES: [&str; 13] = [
    "death1.wav",
    "death2.wav",
    "death3.wav",
    "drown.wav",
    "fall1.wav",
    "falling1.wav",
    "gasp.wav",
    "jump1.wav",
    "pain25_1.wav",
    "pain50_1.wav",
    "pain75_1.wav",
    "pain100_1.wav",
    "taunt.wav",
];

/// The model that a client asks for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Costume {
    model: String,
    skin: String,
    head: String,
    head_skin: String,
    /// The colour that its skins must have, if it is in a team.
    team: Team,
}

impl Costume {
    /// Reads two names of the form `model` or `model/skin`. Without a head, the body's is used.
    pub fn parse(body: &str, head: &str) -> Self {
        let split = |name: &str| {
            let name: String = name.chars().filter(|&c| c >= ' ').take(NAME_LENGTH).collect();
            let name = name.to_ascii_lowercase();
            let (model, skin) = name.split_once('/').unwrap_or((&name, ""));
            let or = |name: &str, default: &str| if name.is_empty() { default } else { name }.to_owned();
            (or(model, DEFAULT_MODEL), or(skin, DEFAULT_SKIN))
        };
        let (model, skin) = split(body);
        let (head, head_skin) = split(if head.is_empty() { body } else { head });
        Self { model, skin, head, head_skin, team: Team::Free }
    }

    /// The same in the skin of a team. Whoever is in none keeps their own.
    pub fn for_team(self, team: Team) -> Self {
        if matches!(team, Team::Red | Team::Blue) { Self { team, ..self } } else { self }
    }

    /// What to wear if this cannot be loaded. A team's skin stays, or friends would be shot.
    pub fn understudy(&self) -> Option<Self> {
        if self.team == Team::Free && self.skin != DEFAULT_SKIN {
            return Some(Self::parse(&self.model, ""));
        }
        let mut understudies =
            [DEFAULT_MODEL, LAST_RESORT].map(|model| Self::parse(model, "").for_team(self.team)).into_iter();
        let passed = understudies.clone().position(|other| other == *self).map_or(0, |place| place + 1);
        understudies.nth(passed)
    }

    /// The name of its team's skins, or of the plain ones.
    fn color(&self) -> &'static str {
        match self.team {
            Team::Red => "red",
            Team::Blue => "blue",
            Team::Free | Team::Spectator => DEFAULT_SKIN,
        }
    }

    /// What a part's file may be called, without the extension and best first. A skin may come in each team's
    /// colour: a body's in files beside the plain ones, and a head's in a folder.
    fn file_names(&self, folder: &str, part: &str, skin: &str) -> [String; 2] {
        let color = self.color();
        let styled = match part {
            "lower" | "upper" => format!("{folder}/{part}_{skin}_{color}"),
            _ => format!("{folder}/{skin}/{part}_{color}"),
        };
        [styled, format!("{folder}/{part}_{}", if self.team == Team::Free { skin } else { color })]
    }

    /// The model `file` of a folder, and its skin.
    fn load_part(
        &self,
        media: &mut Media,
        folder: &str,
        file: &str,
        part: &str,
        skin: &str,
    ) -> Result<(Model, Skin), String> {
        let path = format!("{folder}/{file}.md3");
        let model = media.optional_model(&path).ok_or_else(|| format!("{path} is missing or damaged"))?;
        let names = self.file_names(folder, part, skin);
        let skin = names.iter().find_map(|name| media.skin(&format!("{name}.skin")));
        Ok((model, skin.ok_or_else(|| format!("{}.skin is missing or damaged", names[1]))?))
    }
}

impl Default for Costume {
    fn default() -> Self {
        Self::parse("", "")
    }
}

impl fmt::Display for Costume {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.model, if self.team == Team::Free { &self.skin } else { self.color() })
    }
}

/// A loaded player model.
pub struct Outfit {
    /// The legs.
    pub legs: (Model, Skin),
    /// The torso.
    pub torso: (Model, Skin),
    /// The head.
    pub head: (Model, Skin),
    /// A picture of the face.
    pub icon: Option<Shader>,
    /// Its `animation.cfg`.
    pub animations: AnimationSet,
    cries: [Option<Sound>; CRIES.len()],
}

impl Outfit {
    /// One of its own sounds, such as `jump1.wav`, or else the default model's.
    pub fn cry(&self, name: &str) -> Option<Sound> {
        self.cries[CRIES.iter().position(|cry| cry.eq_ignore_ascii_case(name))?]
    }

    /// The error names the file at fault.
    pub(crate) fn load(media: &mut Media, costume: &Costume) -> Result<Self, String> {
        let Costume { model, skin, head, head_skin, .. } = costume;
        let folders = [format!("models/players/{model}"), format!("models/players/characters/{model}")];
        let folder =
            folders.iter().find(|folder| media.optional_model(&format!("{folder}/lower.md3")).is_some());
        let folder = folder.unwrap_or(&folders[0]);

        let legs = costume.load_part(media, folder, "lower", "lower", skin)?;
        let torso = costume.load_part(media, folder, "upper", "upper", skin)?;
        let path = format!("{folder}/animation.cfg");
        let text = files::read_text(&path).map_err(|error| format!("{path}: {}", error.reason()))?;
        let animations = AnimationSet::parse(&text).map_err(|mistake| format!("{path}: {mistake}"))?;

        // A head of its own lives among the players or the loose heads. Failing both, the body keeps its own.
        let loose = head.trim_start_matches('*');
        let places = [
            (format!("models/players/{head}"), "head", head_skin),
            (format!("models/players/heads/{loose}"), loose, head_skin),
            (folder.clone(), "head", skin),
        ];
        let found = places.iter().find_map(|(folder, file, skin)| {
            let head = costume.load_part(media, folder, file, "head", skin).ok()?;
            let icons = costume.file_names(folder, "icon", skin);
            Some((head, icons.iter().find_map(|name| media.optional_shader(name))))
        });
        let (head, icon) = found.ok_or_else(|| format!("{folder}/head.md3 or its skin is missing"))?;

        (0..4).for_each(|variant| _ = media.sound(&footstep_sound(animations.footsteps, variant)));
        let cries = CRIES.map(|cry| {
            [model, DEFAULT_MODEL]
                .iter()
                .find_map(|voice| media.sound(&format!("sound/player/{voice}/{cry}")))
        });
        Ok(Self { legs, torso, head, icon, animations, cries })
    }
}

/// One of the four sounds of a family of footsteps.
pub(crate) fn footstep_sound(family: &str, variant: usize) -> String {
    format!("sound/player/footsteps/{family}{}.wav", variant + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_costume_fills_in_what_is_left_out() {
        assert_eq!(Costume::parse("Major", ""), Costume::parse("major/default", "MAJOR/"));
        assert_eq!(Costume::parse("", "").to_string(), "sarge/default");
        assert_eq!(Costume::parse("tony/red", "").head_skin, "red");
    }

    #[test]
    fn an_understudy_keeps_the_team_skin_or_else_the_model() {
        let tried = |team| -> Vec<_> {
            let wanted = Costume::parse("liz/gold", "").for_team(team);
            std::iter::successors(Some(wanted), Costume::understudy).map(|it| it.to_string()).collect()
        };
        assert_eq!(tried(Team::Blue), ["liz/blue", "sarge/blue", "major/blue"]);
        assert_eq!(tried(Team::Free), ["liz/gold", "liz/default", "sarge/default", "major/default"]);
    }
}
