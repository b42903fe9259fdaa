//! One movie as it plays.

use std::error::Error;
use std::time::Duration;

use harena_common::Common;
use harena_formats::roq::Movie;
use harena_sound::STREAM_LEAD;
use harena_vfs::Vfs;
use harena_vm::host::{CinematicOptions, CinematicStatus};

pub(crate) struct Reel {
    pub file: String,
    pub movie: Movie,
    pub options: CinematicOptions,
    pub status: CinematicStatus,
    /// How long it has played since it last started, and the number of the frame that it shows.
    pub age: Duration,
    frame: u128,
    /// Whether that frame has yet to be given to the renderer.
    pub is_fresh: bool,
    ran_at: Option<Duration>,
    has_told_of_damage: bool,
}

impl Reel {
    pub fn open(files: &Vfs, file: String, options: CinematicOptions) -> Result<Self, Box<dyn Error>> {
        let movie = Movie::open(&file, files.read(&file)?)?;
        Ok(Self::new(file, movie, options))
    }

    pub fn new(file: String, movie: Movie, options: CinematicOptions) -> Self {
        Self {
            movie,
            file,
            options,
            status: CinematicStatus::Playing,
            age: Duration::ZERO,
            frame: 0,
            is_fresh: true,
            ran_at: None,
            has_told_of_damage: false,
        }
    }

    /// Plays up to the time `now`. Returns whether it has just started, for the first time or again.
    pub fn run(&mut self, common: &mut Common, now: Duration) -> bool {
        let Some(before) = self.ran_at.replace(now) else { return true };
        // In a longer frame its sound has run dry, so its picture stands still too.
        self.age += (now - before).min(STREAM_LEAD);
        let due = self.age.as_micros() * u128::from(self.movie.rate()) / 1_000_000;
        while self.status == CinematicStatus::Playing && self.frame < due {
            match self.movie.next_frame() {
                Ok(true) => (self.frame, self.is_fresh) = (self.frame + 1, true),
                Ok(false) => return self.reach_end(),
                Err(damage) => {
                    if !std::mem::replace(&mut self.has_told_of_damage, true) {
                        common.warn(damage);
                    }
                    return self.reach_end();
                }
            }
        }
        false
    }

    /// Returns whether it starts again.
    fn reach_end(&mut self) -> bool {
        if self.options.hold {
            self.status = CinematicStatus::Held;
        } else if self.options.looping {
            self.movie.rewind();
            (self.age, self.frame, self.is_fresh) = (Duration::ZERO, 0, true);
        } else {
            self.status = CinematicStatus::Ended;
        }
        self.status == CinematicStatus::Playing
    }
}
