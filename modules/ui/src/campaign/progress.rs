//! What the player has won, and the file that keeps it.

use std::collections::BTreeMap;

use harena_sdk::files::{self, FileError};
use harena_sdk::{Info, text};

use crate::pages;

/// A pure server hides loose files, but not those with this ending.
const FILE: &str = "progress.dat";
const HEADER: &str = "harena-progress";
const VERSION: u32 = 1;
const SKILLS: usize = 5;
/// Where OpenArena keeps the awards, and the places at each skill.
const OLD_AWARDS: &str = "g_spAwards";
const OLD_PLACES: [&str; SKILLS] =
    ["g_spScores1", "g_spScores2", "g_spScores3", "g_spScores4", "g_spScores5"];

/// A medal that is counted over all matches, in the order of OpenArena's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Award {
    /// Half of a match's shots hit.
    Accuracy,
    /// Two hits in a row with the railgun.
    Impressive,
    /// Two frags in quick succession.
    Excellent,
    /// A frag with the gauntlet.
    Gauntlet,
    /// Any frag. The medal comes with each hundred.
    Frags,
    /// A win without dying.
    Perfect,
}

impl Award {
    /// All of them.
    pub const ALL: [Self; 6] =
        [Self::Accuracy, Self::Impressive, Self::Excellent, Self::Gauntlet, Self::Frags, Self::Perfect];

    /// What it is called, on the screen and in the file.
    pub fn name(self) -> &'static str {
        ["Accuracy", "Impressive", "Excellent", "Gauntlet", "Frags", "Perfect"][self as usize]
    }

    /// The name of its picture.
    pub fn picture(self) -> String {
        format!("menu/medals/medal_{}", if self == Self::Perfect { "victory" } else { self.name() })
    }

    /// The name of the announcer's word for it.
    pub fn sound(self) -> String {
        format!("sound/feedback/{}.wav", if self == Self::Gauntlet { "humiliation" } else { self.name() })
    }
}

/// The best place in each arena at each skill, and the awards.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Progress {
    /// By the map's name in lower case; 0 where it was not played.
    places: BTreeMap<String, [u8; SKILLS]>,
    awards: [u32; Award::ALL.len()],
    /// The file is a newer Harena's, or could be neither read nor set aside, so it must not be replaced.
    is_stuck: bool,
}

impl Progress {
    /// Reads the file. One that is damaged is set aside, and the message says so.
    pub fn load() -> (Self, Option<String>) {
        let text = files::read_text(FILE);
        if let Some(version) = text.as_deref().ok().and_then(version_of).filter(|&it| it > VERSION) {
            let message = format!(
                "Your progress in {FILE} has format {version}, from a newer Harena.\n\
                 It is left as it is, and nothing will be saved."
            );
            return (Self { is_stuck: true, ..Self::default() }, Some(message));
        }
        let cause = match text.map(|text| Self::parse(&text)) {
            Ok(Ok(progress)) => return (progress, None),
            Err(FileError::NotFound) => return (Self::default(), None),
            Ok(Err(mistake)) => mistake,
            Err(error) => error.reason().to_owned(),
        };
        let kept = files::set_aside(FILE);
        let outcome = match &kept {
            Ok(name) => format!("It has been kept as {name}, and you start afresh."),
            Err(error) => {
                format!("It cannot be set aside either ({}), so nothing will be saved.", error.reason())
            }
        };
        let message = format!("Your progress in {FILE} cannot be read: {cause}.\n{outcome}");
        (Self { is_stuck: kept.is_err(), ..Self::default() }, Some(message))
    }

    /// Replaces the file. The error is for the player.
    pub fn save(&self) -> Result<(), String> {
        if self.is_stuck {
            return Err(format!("Your progress is not saved, as {FILE} cannot be read."));
        }
        let outcome = files::write(FILE, &text::encode(&self.print()));
        outcome.map_err(|error| format!("Your progress cannot be saved: {}", error.reason()))
    }

    /// Forgets everything, with what came from OpenArena.
    pub fn erase(&mut self) -> Result<(), String> {
        *self = Self { is_stuck: self.is_stuck, ..Self::default() };
        for name in
            OLD_PLACES.into_iter().chain([OLD_AWARDS]).filter(|name| harena_sdk::get_cvar(name).is_some())
        {
            pages::set(name, "");
        }
        self.save()
    }

    /// The best place on a map, and the highest skill at which it was reached.
    pub fn best(&self, map: &str) -> Option<(u8, i32)> {
        let places = self.places.get(&map.to_ascii_lowercase())?.iter().copied().zip(1..);
        places.filter(|(place, _)| *place > 0).min_by_key(|&(place, skill): &(u8, i32)| (place, -skill))
    }

    /// Notes a match that ended with this place, from 1 on, at a skill from 1 to 5.
    pub fn finish(&mut self, map: &str, skill: i32, place: u8) {
        let best =
            &mut self.places.entry(map.to_ascii_lowercase()).or_default()[skill.clamp(1, 5) as usize - 1];
        *best = if *best == 0 { place } else { place.min(*best) };
    }

    /// How often an award has been earned.
    pub fn count(&self, award: Award) -> u32 {
        self.awards[award as usize]
    }

    /// Adds to that.
    pub fn earn(&mut self, award: Award, times: u32) {
        self.awards[award as usize] = self.count(award).saturating_add(times);
    }

    /// Counts what the cvars of an imported config hold. `maps` has OpenArena's number for each arena.
    pub(super) fn take_over(&mut self, maps: &[(usize, &str)], cvar: impl Fn(&str) -> String) {
        for (scores, skill) in OLD_PLACES.map(|name| Info::parse(&cvar(name))).iter().zip(1..) {
            for (number, map) in maps {
                if let place @ 1..=8 = scores.integer(&format!("l{number}")) {
                    self.finish(map, skill, place as u8);
                }
            }
        }
        let awards = Info::parse(&cvar(OLD_AWARDS));
        for (number, count) in self.awards.iter_mut().enumerate() {
            *count = (*count).max(awards.integer(&format!("a{number}")).max(0) as u32);
        }
    }

    fn print(&self) -> String {
        let awards =
            Award::ALL.iter().map(|&award| format!("award {} {}\n", self.count(award), award.name()));
        let arenas = self
            .places
            .iter()
            .map(|(map, places)| format!("arena {} {map}\n", places.map(|it| it.to_string()).join(",")));
        format!("{HEADER} {VERSION}\n{}end\n", awards.chain(arenas).collect::<String>())
    }

    fn parse(text: &str) -> Result<Self, String> {
        if version_of(text) != Some(VERSION) {
            return Err("it is not a file of progress".to_owned());
        }
        let mut progress = Self::default();
        for (line, number) in
            text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()).skip(1)
        {
            if line == "end" {
                return Ok(progress);
            }
            progress.read_line(line).ok_or_else(|| format!("line {number} makes no sense"))?;
        }
        Err("it is cut short".to_owned())
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["award", count, name] => {
                self.awards[Award::ALL.iter().position(|award| award.name() == name)?] =
                    count.parse().ok()?;
            }
            ["arena", places, map] => {
                let places: Option<Vec<u8>> = places.split(',').map(|place| place.parse().ok()).collect();
                self.places.insert(map.to_ascii_lowercase(), places?.try_into().ok()?);
            }
            _ => return None,
        }
        Some(())
    }
}

fn version_of(text: &str) -> Option<u32> {
    text.trim_start().lines().next()?.strip_prefix(HEADER)?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_is_read_back_whole_or_refused_with_the_cause() {
        let mut progress = Progress::default();
        progress.finish("My Map", 4, 2);
        progress.earn(Award::Frags, 120);
        let file = progress.print();
        assert_eq!(Progress::parse(&file.replace('\n', "\r\n")), Ok(progress));

        assert!((0..file.trim_end().len()).all(|length| Progress::parse(&file[..length]).is_err()));
        assert_eq!(Progress::parse(&file.replace("0,2", "0,x")).unwrap_err(), "line 8 makes no sense");
        assert_eq!(version_of("\r\nharena-progress 2\r\nend"), Some(2));
    }

    #[test]
    fn openarenas_scores_count_but_take_nothing_away() {
        let mut progress = Progress::default();
        progress.finish("a", 2, 1);
        progress.earn(Award::Gauntlet, 9);
        progress.take_over(&[(0, "a"), (1, "b"), (2, "c")], |name| match name {
            "g_spScores2" | "g_spScores4" => "\\l0\\3\\l1\\1\\l2\\-7".to_owned(),
            "g_spAwards" => "\\a3\\2\\a4\\150".to_owned(),
            _ => String::new(),
        });
        assert_eq!(["a", "b", "c"].map(|map| progress.best(map)), [Some((1, 2)), Some((1, 4)), None]);
        assert_eq!([Award::Gauntlet, Award::Frags].map(|award| progress.count(award)), [9, 150]);
    }
}
