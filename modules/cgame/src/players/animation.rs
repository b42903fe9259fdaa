//! A model's `animation.cfg`, and playing what it lists.

use glam::Vec3;
use harena_sdk::graphics::Pose;
use harena_sdk::text;
use harena_shared::Animation;
use serde::{Deserialize, Serialize};

/// Every file has the rows up to turning on the spot. Those of the team gestures may follow.
const REQUIRED_ROWS: usize = Animation::LegsTurn as usize + 1;
const MOST_ROWS: usize = Animation::TorsoNegative as usize + 1;

/// Above any model's count of frames.
const MOST_FRAMES: i32 = 1 << 16;

/// How a model is spoken of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sex {
    /// As "he".
    Male,
    /// As "she".
    Female,
    /// As "it".
    Neuter,
}

/// A run of frames.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Clip {
    /// Its lowest frame.
    pub first: u32,
    /// How many frames it has.
    pub count: u32,
    /// How many of the last ones repeat. With none, it stops on the last.
    pub looping: u32,
    /// Frames a second.
    pub rate: f32,
    /// It plays from the highest frame down.
    pub reversed: bool,
    /// Having played, it plays back to where it began.
    pub returns: bool,
}

/// What an `animation.cfg` says.
#[derive(Debug, Clone, PartialEq)]
pub struct AnimationSet {
    /// How the model is spoken of.
    pub sex: Sex,
    /// The family of its footstep sounds, such as `boot`.
    pub footsteps: &'static str,
    /// How far its head is shifted when shown alone.
    pub head_offset: Vec3,
    /// Its legs neither lean nor turn apart from the torso.
    pub fixed_legs: bool,
    /// Its torso does not pitch.
    pub fixed_torso: bool,
    clips: Vec<Clip>,
}

impl AnimationSet {
    /// Reads a file. Keywords that it does not know are passed over.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = without_comments(text);
        let mut words = text.split_whitespace().peekable();
        let mut set = Self {
            sex: Sex::Male,
            footsteps: "step",
            head_offset: Vec3::ZERO,
            fixed_legs: false,
            fixed_torso: false,
            clips: Vec::new(),
        };
        while let Some(keyword) =
            words.next_if(|word| !word.starts_with(|first: char| first.is_ascii_digit()))
        {
            set.read_keyword(keyword, || words.next().unwrap_or_default().to_ascii_lowercase());
        }

        let numbers: Vec<&str> = words.take(4 * MOST_ROWS).collect();
        set.clips = numbers.as_chunks().0.iter().map(Clip::parse).collect();
        if set.clips.len() < REQUIRED_ROWS {
            return Err(format!("it lists {} animations, and needs {REQUIRED_ROWS}", set.clips.len()));
        }

        // The file counts the torso's frames before the legs', but the legs' model does not have them.
        let torso_frames = set
            .clip(Animation::LegsWalkCrouched)
            .first
            .saturating_sub(set.clip(Animation::TorsoGesture).first);
        for clip in &mut set.clips[Animation::LegsWalkCrouched as usize..REQUIRED_ROWS] {
            clip.first = clip.first.saturating_sub(torso_frames);
        }
        Ok(set)
    }

    /// The frames of an animation. A gesture that the file lacks is the taunt.
    pub fn clip(&self, animation: Animation) -> Clip {
        match animation {
            Animation::LegsBackCrouched => Clip { reversed: true, ..self.clip(Animation::LegsWalkCrouched) },
            Animation::LegsBackWalk => Clip { reversed: true, ..self.clip(Animation::LegsWalk) },
            // The rows of these signals hold only the way there.
            Animation::TorsoGetFlag
            | Animation::TorsoGuardBase
            | Animation::TorsoPatrol
            | Animation::TorsoAffirmative
            | Animation::TorsoNegative
                if (animation as usize) < self.clips.len() =>
            {
                Clip { returns: true, ..self.clips[animation as usize] }
            }
            _ => *self.clips.get(animation as usize).unwrap_or(&self.clips[Animation::TorsoGesture as usize]),
        }
    }

    fn read_keyword(&mut self, keyword: &str, mut value: impl FnMut() -> String) {
        match keyword.to_ascii_lowercase().as_str() {
            "sex" => {
                self.sex = match value().chars().next() {
                    Some('f') => Sex::Female,
                    Some('n') => Sex::Neuter,
                    _ => Sex::Male,
                }
            }
            "footsteps" => {
                let wanted = value();
                let family = ["boot", "flesh", "mech", "energy"].into_iter().find(|&family| family == wanted);
                self.footsteps = family.unwrap_or("step");
            }
            "headoffset" => self.head_offset = Vec3::from_array([(); 3].map(|()| text::float(&value()))),
            "fixedlegs" => self.fixed_legs = true,
            "fixedtorso" => self.fixed_torso = true,
            _ => {}
        }
    }
}

impl Clip {
    fn parse([first, count, looping, rate]: &[&str; 4]) -> Self {
        let [first, count, looping] =
            [first, count, looping].map(|word| text::integer(word).clamp(-MOST_FRAMES, MOST_FRAMES));
        let frames = count.unsigned_abs().max(1);
        Self {
            first: first.max(0) as u32,
            count: frames,
            looping: (looping.max(0) as u32).min(frames),
            rate: text::float(rate).clamp(1.0, 1000.0),
            reversed: count < 0,
            returns: false,
        }
    }

    /// How many frames pass before it stops or repeats.
    fn length(&self) -> u32 {
        if self.returns { 2 * self.count } else { self.count }
    }

    /// The frame shown after `step` frames have passed.
    fn frame(&self, step: u32) -> u32 {
        let last = self.count.saturating_sub(1);
        let step = match step.checked_sub(self.length()) {
            None => step.min((2 * last + 1).saturating_sub(step)),
            Some(_) if self.looping == 0 && self.returns => 0,
            Some(_) if self.looping == 0 => last,
            Some(beyond) => self.count - self.looping + beyond % self.looping,
        };
        self.first + if self.reversed { last - step } else { step }
    }
}

/// How far one half of a body is through its animation.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Playback {
    /// The field that started it, with its toggle.
    field: Option<i32>,
    /// Frames since it started. From -1 to 0, it blends in from the last animation.
    position: f32,
    /// The frame that it blends in from.
    lead_in: u32,
    pub pose: Pose,
}

impl Playback {
    /// Plays the animation in `field` for some milliseconds more.
    pub fn advance(&mut self, set: &AnimationSet, field: i32, milliseconds: f32) -> Pose {
        Animation::from_field(field)
            .map_or(self.pose, |animation| self.play(set.clip(animation), field, milliseconds))
    }

    /// Plays `clip` for some milliseconds more, or starts it if `field` is not the last call's.
    pub fn play(&mut self, clip: Clip, field: i32, milliseconds: f32) -> Pose {
        match self.field.replace(field) {
            None => self.position = 0.0,
            Some(old) if old != field => {
                self.lead_in = if self.pose.fraction < 0.5 { self.pose.from } else { self.pose.to };
                self.position = -1.0;
            }
            Some(_) => {}
        }

        self.position += milliseconds * clip.rate / 1000.0;
        // Kept small, or it would lose its fraction in a long match.
        let end = clip.length() as f32;
        if self.position > end {
            self.position =
                end + if clip.looping == 0 { 0.0 } else { (self.position - end) % clip.looping as f32 };
        }
        let step = self.position as u32;
        self.pose = if self.position < 0.0 {
            Pose { from: self.lead_in, to: clip.frame(0), fraction: self.position + 1.0 }
        } else {
            Pose { from: clip.frame(step), to: clip.frame(step + 1), fraction: self.position.fract() }
        };
        self.pose
    }
}

fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(slash) = rest.find('/') {
        kept += &rest[..slash];
        kept.push(' ');
        let after = &rest[slash + 1..];
        rest = match after.as_bytes().first() {
            Some(b'/') => after.split_once(['\n', '\r']).map_or("", |(_, rest)| rest),
            Some(b'*') => after.split_once("*/").map_or("", |(_, rest)| rest),
            _ => after,
        };
    }
    kept + rest
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Row `n` starts at frame `10 * n`, and repeats its last four frames at 10 a second.
    pub fn file(header: &str, rows: usize) -> String {
        (0..rows).fold(header.to_owned(), |text, row| text + &format!("\r\n{}\t10 4 10 // row 1", row * 10))
    }

    #[test]
    fn every_keyword_is_read_in_any_case() {
        let header = "/* 1 */ SEX f\nFootsteps BOOT\nheadoffset -3 0 1.5\nwings\nfixedlegs fixedtorso";
        let set = AnimationSet::parse(&file(header, 25)).unwrap();
        assert_eq!(
            (set.sex, set.footsteps, set.head_offset),
            (Sex::Female, "boot", Vec3::new(-3.0, 0.0, 1.5))
        );
        assert!(set.fixed_legs && set.fixed_torso);
    }

    #[test]
    fn legs_skip_the_frames_of_the_torso() {
        let set = AnimationSet::parse(&file("", 31)).unwrap();
        let first = |animation| set.clip(animation).first;
        assert_eq!(
            [Animation::TorsoStand, Animation::LegsWalk, Animation::TorsoPatrol].map(first),
            [110, 70, 270]
        );
    }

    #[test]
    fn missing_gestures_fall_back_but_missing_basics_are_refused() {
        let set = AnimationSet::parse(&file("", 25)).unwrap();
        assert_eq!(set.clip(Animation::TorsoPatrol), set.clip(Animation::TorsoGesture));
        assert_eq!(AnimationSet::parse(&file("", 24)), Err("it lists 24 animations, and needs 25".into()));
    }

    #[test]
    fn clips_loop_stop_and_run_backwards() {
        let frames = |row| [0, 2, 3, 4, 5].map(|step| Clip::parse(&row).frame(step));
        assert_eq!(frames(["10", "3", "2", "15"]), [10, 12, 11, 12, 11]);
        assert_eq!(frames(["10", "-3", "0", "15"]), [12, 10, 10, 10, 10]);
        assert_eq!(frames(["-5", "0", "99999999999", "0"]), [0; 5]);
    }

    #[test]
    fn a_signal_plays_there_and_back() {
        let set = AnimationSet::parse(&(file("", 25) + "\n200 3 0 10")).unwrap();
        let frames: Vec<_> = (0..8).map(|step| set.clip(Animation::TorsoGetFlag).frame(step)).collect();
        assert_eq!(frames, [200, 201, 202, 202, 201, 200, 200, 200]);
    }

    #[test]
    fn a_new_animation_blends_in_from_the_old() {
        let (set, mut playback) = (AnimationSet::parse(&file("", 25)).unwrap(), Playback::default());
        let (stand, attack) = (Animation::TorsoStand.wire(), Animation::TorsoAttack.wire());
        assert_eq!(playback.advance(&set, stand, 125.0), Pose { from: 111, to: 112, fraction: 0.25 });
        assert_eq!(playback.advance(&set, attack, 50.0), Pose { from: 111, to: 70, fraction: 0.5 });
        assert_eq!(playback.advance(&set, attack, 1500.0), Pose { from: 76, to: 77, fraction: 0.5 });
        assert_eq!(playback.advance(&set, 99, 50.0), playback.pose);
    }
}
