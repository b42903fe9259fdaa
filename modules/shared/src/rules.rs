//! Game types, teams, and the settings of a match that both sides read.

use crate::sets::{closed_set, flag_set, open_set};

/// What configstring [`GAME_VERSION`](crate::configstring::GAME_VERSION) holds.
pub const GAME_VERSION: &str = "baseoa-1";
/// What pulls on a falling trajectory, in units a second squared. Players have their own.
pub const GRAVITY: f32 = 800.0;
/// At this health or below, a body bursts.
pub const GIB_HEALTH: i32 = -40;
/// Set in [`Persistant::RANK`](crate::Persistant::RANK) when the place is shared.
pub const RANK_TIED: i32 = 0x4000;
/// The score of a place that nobody holds.
pub const SCORE_NOT_PRESENT: i32 = -9999;

open_set! {
    /// The value of `g_gametype`.
    GameType {
        FREE_FOR_ALL = 0, "Everybody against everybody.";
        TOURNAMENT = 1, "One against one, while others queue.";
        SINGLE_PLAYER = 2, "Free for all against an arena's bots.";
        TEAM_DEATHMATCH = 3, "Frags count for the team.";
        CAPTURE_THE_FLAG = 4, "Each team has a flag.";
        ONE_FLAG = 5, "A neutral flag is carried to the enemy's base.";
        OVERLOAD = 6, "Each team defends an obelisk.";
        HARVESTER = 7, "Skulls are carried to the enemy's base.";
        ELIMINATION = 8, "Team rounds without respawns.";
        CTF_ELIMINATION = 9, "Such rounds with flags.";
        LAST_MAN_STANDING = 10, "Rounds without teams or respawns.";
        DOUBLE_DOMINATION = 11, "Two points must be held at once.";
        DOMINATION = 12, "Held points score over time.";
    }
}

impl GameType {
    /// Whether red plays blue.
    pub fn has_teams(self) -> bool {
        (Self::TEAM_DEATHMATCH..Self::custom(0)).contains(&self) && self != Self::LAST_MAN_STANDING
    }

    /// Whether it is played in rounds, which the dead sit out.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::ELIMINATION | Self::CTF_ELIMINATION | Self::LAST_MAN_STANDING)
    }
}

closed_set! {
    /// A player's side.
    Team {
        Free = 0, "Playing, on no team.";
        Red = 1, "The red team.";
        Blue = 2, "The blue team.";
        Spectator = 3, "Watching.";
    }
}

flag_set! {
    /// The bits of `dmflags`.
    DmFlags {
        NO_FALLING = 8, "Falls do not hurt.";
        FIXED_FOV = 16, "Everybody sees 90 degrees.";
        NO_FOOTSTEPS = 32, "Running is silent.";
        INSTANT_WEAPON_CHANGE = 64, "Weapons are not lowered and raised.";
        NO_BUNNY = 128, "Strafe jumping gains no speed.";
        TOTAL_INVISIBILITY = 256, "Invisible players leave no shimmer.";
        LIGHT_VOTING = 512, "A vote needs only a majority of those who voted.";
        NO_SELF_DAMAGE = 1024, "A player's own weapons do not hurt them.";
        PLAYER_OVERLAY = 2048, "Players are drawn with a coloured overlay.";
    }
}
