//! Keyframe animations. The clip that a monster plays decides how fast it moves and when it strikes.

use harena_shared::Animation;
use serde::{Deserialize, Serialize};

use super::species::Breed;

/// Milliseconds from one thought of a monster to the next. Keyframes are timed in these.
pub const BEAT: i32 = 100;

/// One keyframe.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    /// How long it lasts.
    pub beats: u8,
    /// How fast the monster moves meanwhile, as a share of its speed.
    pub pace: f32,
    /// What happens as it begins.
    pub cue: Cue,
}

/// A keyframe of some beats, at a pace, with a cue.
pub const fn key(beats: u8, pace: f32, cue: Cue) -> Key {
    Key { beats, pace, cue }
}

/// What a keyframe sets off.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cue {
    /// Nothing.
    Rest,
    /// A footfall.
    Step,
    /// A battle cry.
    Cry,
    /// An animation of the model's torso.
    Torso(Animation),
    /// The monster's aim stops following its enemy, who can now dodge.
    Commit,
    /// A blow of this much damage, to an enemy within reach.
    Strike(i32),
    /// A shot from the monster's gun.
    Fire,
    /// A leap at the enemy.
    Pounce,
    /// The monster blows itself up, with this much damage.
    Explode(i32),
    /// The body is taken away.
    Vanish,
}

/// What a monster is doing with its body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Clip {
    /// Nothing.
    #[default]
    Stand,
    /// Patrolling.
    Walk,
    /// Chasing.
    Run,
    /// It has just noticed an enemy.
    Alert,
    /// The move with this index in its breed's list.
    Attack(usize),
    /// Reeling from a hit.
    Flinch,
    /// Falling, and lying dead.
    Die,
}

/// A clip gives way only to one of a higher priority, or to any if it loops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// It repeats until something else is played.
    Loop,
    /// For show.
    Gesture,
    /// An attack that pain interrupts.
    Attack,
    /// Pain.
    Pain,
    /// An attack that it does not.
    Relentless,
    /// Death.
    Death,
}

const STAND: &[Key] = &[key(1, 0.0, Cue::Rest)];
const WALK: &[Key] = &[key(5, 0.35, Cue::Rest)];
const RUN: &[Key] = &[key(1, 0.9, Cue::Step), key(2, 1.05, Cue::Rest)];
const ALERT: &[Key] = &[key(1, 0.0, Cue::Cry), key(4, 0.0, Cue::Torso(Animation::TorsoGesture))];
const FLINCH: &[Key] =
    &[key(2, 0.0, Cue::Torso(Animation::TorsoDrop)), key(2, 0.3, Cue::Torso(Animation::TorsoRaise))];
const DIE: &[Key] = &[key(50, 0.0, Cue::Rest), key(1, 0.0, Cue::Vanish)];

impl Clip {
    fn keys(self, breed: &Breed) -> (Priority, &'static [Key]) {
        match self {
            Self::Stand => (Priority::Loop, STAND),
            Self::Walk => (Priority::Loop, WALK),
            Self::Run => (Priority::Loop, RUN),
            Self::Alert => (Priority::Gesture, ALERT),
            // A reload may have taken the move away.
            Self::Attack(index) => {
                breed.moves.get(index).map_or((Priority::Attack, &[]), |it| (it.priority, it.keys))
            }
            Self::Flinch => (Priority::Pain, FLINCH),
            Self::Die => (Priority::Death, DIE),
        }
    }
}

/// Plays one clip at a time.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Animator {
    clip: Clip,
    /// How many of its beats have been played.
    beats: u32,
}

impl Animator {
    /// The clip that is playing.
    pub fn clip(&self) -> Clip {
        self.clip
    }

    /// Starts `clip` if the one that is playing gives way to it, and returns whether it did.
    pub fn play(&mut self, clip: Clip, breed: &Breed) -> bool {
        let current = self.clip.keys(breed).0;
        let starts = if current == Priority::Loop { clip != self.clip } else { clip.keys(breed).0 > current };
        if starts {
            *self = Self { clip, beats: 0 };
        }
        starts
    }

    /// Plays a beat, and gives its pace and cue. After the last beat of a clip that does not loop, it stands.
    pub fn beat(&mut self, breed: &Breed) -> (f32, Cue) {
        let (priority, keys) = self.clip.keys(breed);
        let cue = |key: &Key, beat| if beat == 0 { key.cue } else { Cue::Rest };
        let beats = keys.iter().flat_map(|key| (0..key.beats).map(move |beat| (key.pace, cue(key, beat))));
        let mut rest = beats.skip(self.beats as usize);
        let now = rest.next().unwrap_or((0.0, Cue::Rest));
        *self = match rest.next() {
            Some(_) => Self { beats: self.beats + 1, ..*self },
            None if priority == Priority::Loop => Self { beats: 0, ..*self },
            None => Self::default(),
        };
        now
    }
}

#[cfg(test)]
mod tests {
    use super::super::Species;
    use super::*;

    fn playing(clip: Clip) -> Animator {
        Animator { clip, beats: 0 }
    }

    #[test]
    fn a_loop_repeats_its_cues_and_is_not_restarted() {
        let (mut animator, breed) = (playing(Clip::Run), Species::Ghoul.breed());
        let steps = [(); 7].map(|()| !animator.play(Clip::Run, breed) && animator.beat(breed).1 == Cue::Step);
        assert_eq!(steps, [true, false, false, true, false, false, true]);
    }

    #[test]
    fn an_attack_plays_to_its_end_and_strikes_once() {
        let (mut animator, breed) = (playing(Clip::Attack(0)), Species::Ghoul.breed());
        let mut blows = 0;
        while !animator.play(Clip::Run, breed) {
            blows += i32::from(matches!(animator.beat(breed).1, Cue::Strike(_)));
        }
        assert_eq!(blows, 1);
    }

    #[test]
    fn pain_interrupts_an_attack_unless_it_is_relentless_and_nothing_interrupts_death() {
        assert!(playing(Clip::Attack(0)).play(Clip::Flinch, Species::Trooper.breed()));
        let (mut fuse, bomber) = (playing(Clip::Attack(0)), Species::Bomber.breed());
        assert!(!fuse.play(Clip::Flinch, bomber));
        assert!(fuse.play(Clip::Die, bomber));
        assert!(
            [Clip::Stand, Clip::Attack(0), Clip::Flinch, Clip::Die].iter().all(|&it| !fuse.play(it, bomber))
        );
    }

    #[test]
    fn a_move_that_a_reload_took_away_just_ends() {
        let mut animator = Animator { clip: Clip::Attack(9), beats: 3 };
        assert_eq!(animator.beat(Species::Ghoul.breed()), (0.0, Cue::Rest));
        assert_eq!(animator.clip(), Clip::Stand);
    }
}
