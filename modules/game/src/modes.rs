//! The stock game types. Each is a few [`Rule`](crate::Rule)s, which a mod's own game type can reuse.

mod bonuses;
mod capture_the_flag;
mod domination;
mod double_domination;
mod elimination;
mod flags;
mod free_for_all;
mod harvester;
mod last_man_standing;
pub mod limits;
mod loadout;
mod one_flag;
mod overload;
mod props;
mod single_player;
mod team_play;
mod tournament;

use harena_shared::GameType;

pub use self::bonuses::Bonuses;
pub use self::capture_the_flag::CaptureTheFlag;
pub use self::domination::Domination;
pub use self::double_domination::DoubleDomination;
pub use self::elimination::Elimination;
pub use self::free_for_all::FreeForAll;
pub use self::harvester::Harvester;
pub use self::last_man_standing::LastManStanding;
pub use self::loadout::FullKit;
pub use self::one_flag::OneFlag;
pub use self::overload::Overload;
pub use self::single_player::SinglePlayer;
pub use self::team_play::TeamPlay;
pub use self::tournament::Tournament;
use crate::rounds::Rounds;
use crate::{Command, Rules, teams};

const COMMANDS: [(&str, Command); 2] = [
    (
        "shuffle",
        Command {
            usage: "shuffle: deals the players out to the teams by their scores, and restarts",
            needs: 0,
            run: |world, _| teams::shuffle(world),
        },
    ),
    (
        "abort_podium",
        Command {
            usage: "abort_podium: stops the gesture of a single-player match's winner",
            needs: 0,
            run: |world, _| single_player::calm_winner(world),
        },
    ),
];

/// Adds the stock game types, and the classes, state and commands that they play with.
pub(crate) fn register(rules: &mut Rules) {
    let roaming = TeamPlay { bases: false, ..TeamPlay::BASES };
    // The teams change ends with each round, so both must have had the better one as often.
    let by_two = TeamPlay { margin: 2, ..TeamPlay::BASES };

    rules.set_mode(GameType::FREE_FOR_ALL, "ffa", FreeForAll);
    rules.set_mode(GameType::TOURNAMENT, "tournament", FreeForAll).with(Tournament);
    rules.set_mode(GameType::SINGLE_PLAYER, "single", FreeForAll).with(SinglePlayer);
    rules.set_mode(GameType::TEAM_DEATHMATCH, "team", TeamPlay::FRAGS);
    rules.set_mode(GameType::CAPTURE_THE_FLAG, "ctf", TeamPlay::BASES).with(Bonuses).with(CaptureTheFlag);
    rules.set_mode(GameType::ONE_FLAG, "oneflag", TeamPlay::BASES).with(Bonuses).with(OneFlag);
    rules.set_mode(GameType::OVERLOAD, "obelisk", TeamPlay::BASES).with(Bonuses).with(Overload);
    rules.set_mode(GameType::HARVESTER, "harvester", TeamPlay::BASES).with(Bonuses).with(Harvester);
    (rules.set_mode(GameType::ELIMINATION, "elimination", by_two))
        .with(FullKit)
        .with(Rounds)
        .with(Elimination::Plain);
    (rules.set_mode(GameType::CTF_ELIMINATION, "ctf", TeamPlay::BASES))
        .with(FullKit)
        .with(Rounds)
        .with(Elimination::WithFlags)
        .with(Bonuses)
        .with(CaptureTheFlag);
    rules.set_mode(GameType::LAST_MAN_STANDING, "lms", FullKit).with(LastManStanding).with(Rounds);
    rules.set_mode(GameType::DOUBLE_DOMINATION, "dd", roaming).with(DoubleDomination);
    rules.set_mode(GameType::DOMINATION, "dom", roaming).with(Domination);

    rules.classes.extend(props::CLASSES);
    rules.add_class::<overload::ObeliskBody>();
    rules.add_class::<harvester::SkullReceptacle>();
    rules.add_class::<single_player::PodiumWinner>();

    rules.keep::<props::ObjectiveSites>();
    rules.keep::<flags::FlagStands>();
    rules.keep::<bonuses::TeamMerits>();
    rules.keep::<overload::ObeliskGauges>();
    rules.keep::<elimination::RoundStarters>();
    rules.keep::<double_domination::PointHold>();
    rules.commands.extend(COMMANDS);
}
