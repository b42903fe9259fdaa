//! The time before a match, in which nothing scores. It ends with a restart of the map.

use harena_shared::{GameType, configstring};
use serde::{Deserialize, Serialize};

use crate::intermission::{self, Phase};
use crate::{World, cvars, teams};

/// What a warm-up is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Warmup {
    /// Enough players.
    Players,
    /// The end of a countdown.
    #[non_exhaustive]
    Countdown {
        /// When it began.
        since: i32,
        /// The `g_warmup` that it was started with.
        seconds: i32,
    },
}

/// Puts the match back to waiting for players.
pub fn begin(world: &mut World) {
    if world.level.warmup != Some(Warmup::Players) {
        world.level.warmup = Some(Warmup::Players);
        world.set_configstring(configstring::WARMUP, "-1");
        world.log(format_args!("Warmup:"));
    }
}

/// A map starts with a warm-up under `g_doWarmup`, unless one has just ended.
pub(crate) fn start(world: &mut World) {
    if world.cvars.restarted.get() {
        cvars::set("g_restarted", "0");
    } else if world.cvars.do_warmup.get() && world.level.game_type != GameType::SINGLE_PLAYER {
        begin(world);
    }
}

pub(crate) fn run(world: &mut World) {
    let Some(warmup) = world.level.warmup.filter(|_| world.level.phase == Phase::Playing) else { return };
    let wanted = world.cvars.warmup.get().clamp(1, 3600);
    // The restart takes the place of the last second.
    let end = |since: i32| since + (wanted - 1) * 1000;
    match warmup {
        _ if !teams::are_manned(world) => begin(world),
        Warmup::Countdown { since, seconds } if seconds == wanted => {
            if world.time > end(since) {
                cvars::set("g_restarted", "1");
                intermission::restart(world);
            }
        }
        _ => {
            world.level.warmup = Some(Warmup::Countdown { since: world.time, seconds: wanted });
            world.set_configstring(configstring::WARMUP, &end(world.time).to_string());
        }
    }
}
