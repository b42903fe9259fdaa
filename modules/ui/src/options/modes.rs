//! The game types, and what a skirmish can change about them.

use harena_shared::GameType;

use super::Control::{self, Choice, Slider, Switch, Text, WithoutBit};
use super::Setting;

/// A game type as the menus show it.
#[derive(Debug, Clone, Copy)]
pub struct Mode {
    /// Its `g_gametype`.
    pub kind: GameType,
    /// What it is called.
    pub name: &'static str,
    /// Its word in the `type` of an arena file.
    pub word: &'static str,
    /// Whether it can be played only on the maps that have that word.
    pub needs_its_maps: bool,
    /// The cvar for the score that wins, the usual score, and the step by which it is changed.
    pub limit: (&'static str, i32, i32),
    /// What a teammate can be told besides the usual: a label, and the words that bots know.
    pub orders: &'static [(&'static str, &'static str)],
    /// What it is about, in a sentence.
    pub summary: &'static str,
}

impl Mode {
    /// A free-for-all on any map, which is won by frags.
    pub const fn new(kind: GameType, name: &'static str, word: &'static str, summary: &'static str) -> Self {
        Self { kind, name, word, needs_its_maps: false, limit: ("fraglimit", 20, 5), orders: &[], summary }
    }

    /// What the game type with this number is called.
    pub fn name_of(modes: &[Self], number: i32) -> String {
        match modes.iter().find(|mode| mode.kind.0 == number) {
            Some(mode) => mode.name.to_owned(),
            None if number == GameType::SINGLE_PLAYER.0 => "Single player".to_owned(),
            None => format!("Game type {number}"),
        }
    }

    const fn frags(self, usual: i32, step: i32) -> Self {
        Self { limit: ("fraglimit", usual, step), ..self }
    }

    const fn captures(self, usual: i32, step: i32) -> Self {
        Self { limit: ("capturelimit", usual, step), ..self }
    }

    const fn objective(self, orders: &'static [(&'static str, &'static str)]) -> Self {
        Self { needs_its_maps: true, orders, ..self }
    }
}

const DEFEND: (&str, &str) = ("Defend the base", "defend the base");
const FLAGS: &[(&str, &str)] = &[
    ("Get the flag", "get the flag"),
    DEFEND,
    ("Return our flag", "return the flag"),
    ("Escort the carrier", "escort the carrier"),
];

/// The stock game types.
#[rustfmt::skip]
pub const MODES: &[Mode] = &[
    Mode::new(GameType::FREE_FOR_ALL, "Free for all", "ffa", "Everybody against everybody."),
    Mode::new(GameType::TOURNAMENT, "Duel", "tourney", "One against one. The winner stays on.").frags(10, 5),
    Mode::new(GameType::TEAM_DEATHMATCH, "Team deathmatch", "team", "Each frag counts for the team.").frags(50, 5),
    Mode::new(GameType::CAPTURE_THE_FLAG, "Capture the flag", "ctf", "Bring their flag to your own.").captures(5, 1).objective(FLAGS),
    Mode::new(GameType::ONE_FLAG, "One flag", "oneflag", "Carry the white flag to their base.").captures(5, 1).objective(FLAGS),
    Mode::new(GameType::OVERLOAD, "Overload", "overload", "Destroy their obelisk.").captures(5, 1)
        .objective(&[("Attack their base", "attack the enemy base"), DEFEND]),
    Mode::new(GameType::HARVESTER, "Harvester", "harvester", "Carry skulls to their base.").captures(20, 5)
        .objective(&[("Collect skulls", "harvest"), DEFEND]),
    Mode::new(GameType::ELIMINATION, "Elimination", "elimination", "Team rounds with one life each.").captures(8, 1),
    Mode::new(GameType::CTF_ELIMINATION, "CTF elimination", "ctfelimination", "Rounds with flags and one life each.")
        .captures(8, 1).objective(FLAGS),
    Mode::new(GameType::LAST_MAN_STANDING, "Last man standing", "lms", "Outlive everybody else.").frags(10, 1),
    Mode::new(GameType::DOUBLE_DOMINATION, "Double domination", "dd", "Hold both points for ten seconds.").captures(5, 1)
        .objective(&[("Take point A", "dominate point A"), ("Take point B", "dominate point B")]),
    Mode::new(GameType::DOMINATION, "Domination", "dom", "Each point that you hold scores.").captures(500, 50)
        .objective(&[("Attack", "attack"), ("Defend", "defend")]),
];

/// Something that a skirmish can change. Where it does not apply, and in single player, it has its default.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    /// Its row.
    pub setting: Setting,
    /// Whether it means anything in a game type.
    pub applies: fn(GameType) -> bool,
}

impl Rule {
    /// One for every game type.
    pub const fn new(
        label: &'static str,
        cvar: &'static str,
        default: &'static str,
        control: Control,
        help: &'static str,
    ) -> Self {
        Self { setting: Setting::new(label, cvar, default, control, help), applies: |_| true }
    }

    /// The same rule, for some game types.
    pub const fn only(self, applies: fn(GameType) -> bool) -> Self {
        Self { applies, ..self }
    }
}

/// The stock rules.
#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    Rule::new("Friendly fire", "g_friendlyFire", "0", Switch, "Teammates can hurt each other.").only(GameType::has_teams),
    Rule::new("Round time", "elimination_roundtime", "120", Slider(30.0, 300.0, 15.0, " s"), "How long a round may last.")
        .only(GameType::has_rounds),
    Rule::new("Lives", "g_lms_lives", "1", Slider(1.0, 10.0, 1.0, ""), "How often each may die in a round.")
        .only(|kind| kind == GameType::LAST_MAN_STANDING),
    Rule::new("One team attacks", "elimination_ctf_oneway", "0", Switch, "The teams take turns to go for the flag.")
        .only(|kind| kind == GameType::CTF_ELIMINATION),
    Rule::new("Weapons", "g_instantgib g_rockets", "0 0", Choice(&[("0 0", "The map's"), ("1 0", "Instagib"), ("0 1", "All rockets")]),
        "In instagib everybody has a railgun, and one hit kills."),
    Rule::new("Vampire", "g_vampire", "0", Slider(0.0, 1.0, 0.25, "%"), "This much of the damage that you deal heals you."),
    Rule::new("Regeneration", "g_regen", "0", Slider(0.0, 10.0, 1.0, ""), "Everybody gains this much health a second."),
    Rule::new("Falls hurt", "dmflags", "0", WithoutBit(8), "A long fall takes health."),
    Rule::new("Own shots hurt", "dmflags", "0", WithoutBit(1024), "Without this, rocket jumps are free."),
    Rule::new("Warm-up", "g_doWarmup", "0", Switch, "A countdown before the match, in which nothing scores."),
    Rule::new("Afterwards", "g_autonextmap", "1", Choice(&[("0", "The same map"), ("1", "The next map")]), "What follows a match."),
];

/// What matters once others can join.
#[rustfmt::skip]
pub const HOSTING: &[Setting] = &[
    Setting::new("Who can join", "net_guests", "", Choice(&[("0", "Nobody"), ("1", "The local network"), ("2", "Anyone")]),
        "From the internet, friends join by your address, and UDP port 27960 must reach this machine. \
         Only a dedicated server is listed publicly."),
    Setting::new("Name", "sv_hostname", "", Text(40), "What the match is called in the list of servers."),
    Setting::new("Password", "g_password", "", Text(32), "What others must give to join. Leave it empty for none."),
    Setting::new("Slots", "sv_maxclients", "", Slider(2.0, 64.0, 1.0, ""), "For people and bots together. It is raised if the bots need more."),
    Setting::new("Votes", "g_allowVote", "1", Switch, "Players may vote on the map, the rules and each other."),
    Setting::new("Same files for all", "sv_pure", "", Switch, "Others may use only the paks that you have."),
];
