//! What the configstrings say.

use harena_sdk::cgame::connection;
use harena_sdk::graphics::Color;
use harena_sdk::{ClientId, EntityState, Info, text};
use harena_shared::prelude::*;
use harena_shared::{DmFlags, EntityKind, GameType, Item, SCORE_NOT_PRESENT, Team, configstring, movement};
use serde::{Deserialize, Serialize};

use crate::hud::first_characters;
use crate::players::Costume;

/// The most characters of a name that are shown.
const NAME_LENGTH: usize = 32;

/// The rules, names and players that the server has announced.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct ServerInfo {
    /// The map's file name, without folder or extension.
    pub map: String,
    /// The map's long name.
    pub title: String,
    /// The message of the day.
    pub motd: String,
    /// All of the serverinfo, for the keys that have no field here.
    pub rules: Info,
    /// Whether the server allows cheats.
    pub cheats: bool,
    /// Whether it holds clients to its own paks.
    pub pure: bool,
    /// What is played.
    pub game_type: GameType,
    /// Changes to the rules.
    pub dm_flags: DmFlags,
    /// The score that wins, if above 0.
    pub frag_limit: i32,
    /// The captures or rounds that win, if above 0.
    pub capture_limit: i32,
    /// Seconds that a round lasts, if above 0.
    pub round_time: i32,
    /// In each round, only one team may take a flag.
    pub one_way: bool,
    /// Those who are out of a round may only follow their teammates.
    pub no_free_spectating: bool,
    /// The bits of `videoflags`, which hold some of the player's settings within bounds.
    pub video_flags: i32,
    /// The game announces quick frags itself, in place of the medal.
    pub alt_excellent: bool,
    /// Landing on dusty ground raises dust.
    pub dust: bool,
    /// Players' breath shows.
    pub breath: bool,
    /// Seconds until a destroyed obelisk is back.
    pub obelisk_respawn: i32,
    /// The server judges instant shots by what the shooter saw.
    pub delag: bool,
    /// Weapons and the like cannot be picked up, even if they are shown.
    pub no_pickups: bool,
    /// How the server moves players. It is read here and not from the cvars, which the player can change.
    pub movement: movement::Settings,
    /// The server moves players once a frame, which cannot be predicted.
    pub synchronous: bool,
    /// Minutes that the match lasts, if above 0.
    pub time_limit: i32,
    /// The level time at which the match began.
    pub start_time: i32,
    /// The level time at which the warm-up ends; negative while it waits for players, 0 without one.
    pub warmup: i32,
    /// The best and second best scores, or red's and blue's.
    pub leading_scores: [Option<i32>; 2],
    /// A digit for each flag or point, whose meaning depends on the game type.
    pub flag_status: String,
    /// The latest vote.
    pub vote: Vote,
    /// The latest votes of the red and the blue team.
    pub team_votes: [Vote; 2],
    /// A limit has been hit.
    pub finished: bool,
    /// The items that the match uses.
    pub items: Vec<Item>,
    models: Vec<String>,
    /// Those of `models` that name one.
    costumes: Vec<Option<Costume>>,
    sounds: Vec<String>,
    texts: Vec<String>,
    locations: Vec<String>,
    clients: Vec<Option<ClientInfo>>,
}

/// A question put to the players.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vote {
    /// The level time at which it was called; 0 once it is over.
    pub since: i32,
    /// What it is about.
    pub question: String,
    /// The votes for it.
    pub yes: i32,
    /// The votes against it.
    pub no: i32,
}

/// What everybody knows of a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClientInfo {
    /// Its name, with colour codes.
    pub name: String,
    /// Its side.
    pub team: Team,
    /// Whether the server plays it.
    pub is_bot: bool,
    /// A bot's skill, from 1 to 5.
    pub skill: i32,
    /// The health that it spawns with, from 1 to 100.
    pub handicap: i32,
    /// The duels that it has won.
    pub wins: i32,
    /// The duels that it has lost.
    pub losses: i32,
    /// Whether it leads its team.
    pub leader: bool,
    /// What it does for its team, as `teamtask` numbers it.
    pub task: i32,
    /// The colours of its rail's core and spiral.
    pub colors: [Color; 2],
    /// The model that it asks for.
    pub costume: Costume,
}

impl ServerInfo {
    /// The frags, captures or rounds that win, if above 0.
    pub fn score_limit(&self) -> i32 {
        let by_objective = self.game_type.has_teams() && self.game_type != GameType::TEAM_DEATHMATCH;
        if by_objective { self.capture_limit } else { self.frag_limit }
    }

    /// The vote of a team, if `team` is one.
    pub fn team_vote(&self, team: Team) -> Option<&Vote> {
        self.team_votes.get((team.wire() as usize).wrapping_sub(1))
    }

    /// The name of the model with this configstring index; empty if there is none.
    pub fn model(&self, index: i32) -> &str {
        self.models.get(index as usize).map_or("", String::as_str)
    }

    /// The name of the sound with this configstring index; empty if there is none.
    pub fn sound(&self, index: i32) -> &str {
        self.sounds.get(index as usize).map_or("", String::as_str)
    }

    /// One of the configstrings that are [left to mods](configstring::FREE); empty for any other.
    pub fn text(&self, index: u16) -> &str {
        self.texts.get(usize::from(index.wrapping_sub(configstring::FREE.start))).map_or("", String::as_str)
    }

    /// The name of a place on the map; empty if there is none of that number.
    pub fn location(&self, index: i32) -> &str {
        self.locations.get(index as usize).map_or("", String::as_str)
    }

    /// Every client, by rising slot.
    pub fn clients(&self) -> impl Iterator<Item = (ClientId, &ClientInfo)> + Clone {
        (0..).map(ClientId).zip(&self.clients).filter_map(|(client, info)| Some((client, info.as_ref()?)))
    }

    /// What a player, a corpse or an [actor](EntityKind::ACTOR) wears.
    pub fn costume_of(&self, wearer: &EntityState) -> Option<&Costume> {
        match wearer.kind() {
            EntityKind::ACTOR => self.costume(wearer.model),
            _ => self.client_at(wearer.client).map(|info| &info.costume),
        }
    }

    /// The costume that the model with this configstring index names, if it names one.
    pub(crate) fn costume(&self, index: i32) -> Option<&Costume> {
        self.costumes.get(index as usize)?.as_ref()
    }

    /// The client in a slot.
    pub fn client(&self, client: ClientId) -> Option<&ClientInfo> {
        self.clients.get(client.index())?.as_ref()
    }

    /// The client that a field of a state names.
    pub fn client_at(&self, number: i32) -> Option<&ClientInfo> {
        self.clients.get(number as usize)?.as_ref()
    }

    pub(crate) fn fetch() -> Self {
        let mut server = Self::default();
        for index in (0..configstring::LOCATIONS.end).chain(configstring::FREE) {
            server.read(index, &connection::configstring(index));
        }
        server
    }

    /// Takes in a configstring's new value.
    pub(crate) fn read(&mut self, index: u16, value: &str) {
        let score =
            || Some(text::integer(value)).filter(|&score| !value.is_empty() && score != SCORE_NOT_PRESENT);
        match index {
            configstring::SERVER_INFO => self.read_rules(&Info::parse(value)),
            configstring::SYSTEM_INFO => self.read_physics(&Info::parse(value)),
            configstring::MESSAGE => self.title = printable(value),
            configstring::MOTD => self.motd = printable(value),
            configstring::WARMUP => self.warmup = text::integer(value),
            configstring::SCORES1 => self.leading_scores[0] = score(),
            configstring::SCORES2 => self.leading_scores[1] = score(),
            configstring::VOTE_TIME => self.vote.since = text::integer(value),
            configstring::VOTE_STRING => self.vote.question = printable(value),
            configstring::VOTE_YES => self.vote.yes = text::integer(value),
            configstring::VOTE_NO => self.vote.no = text::integer(value),
            _ if (configstring::TEAM_VOTE_TIME..configstring::TEAM_VOTE_NO + 2).contains(&index) => {
                let vote = &mut self.team_votes[usize::from(index % 2)];
                match index & !1 {
                    configstring::TEAM_VOTE_TIME => vote.since = text::integer(value),
                    configstring::TEAM_VOTE_STRING => vote.question = printable(value),
                    configstring::TEAM_VOTE_YES => vote.yes = text::integer(value),
                    _ => vote.no = text::integer(value),
                }
            }
            configstring::FLAG_STATUS => self.flag_status = value.to_owned(),
            configstring::LEVEL_START_TIME => self.start_time = text::integer(value),
            configstring::INTERMISSION => self.finished = text::integer(value) != 0,
            configstring::ITEMS => {
                let marks = (0..256).map(Item).zip(value.chars());
                self.items = marks.filter_map(|(item, mark)| (mark == '1').then_some(item)).collect();
            }
            _ if configstring::MODELS.contains(&index) => {
                let costume = value.strip_prefix(configstring::COSTUME_MARK).map(|it| Costume::parse(it, ""));
                store(&mut self.costumes, index - configstring::MODELS.start, costume);
                store(&mut self.models, index - configstring::MODELS.start, value.to_owned());
            }
            _ if configstring::SOUNDS.contains(&index) => {
                store(&mut self.sounds, index - configstring::SOUNDS.start, value.to_owned());
            }
            _ if configstring::PLAYERS.contains(&index) => {
                store(&mut self.clients, index - configstring::PLAYERS.start, ClientInfo::parse(value));
            }
            _ if configstring::LOCATIONS.contains(&index) => {
                store(&mut self.locations, index - configstring::LOCATIONS.start, printable(value));
            }
            _ if configstring::FREE.contains(&index) => {
                store(&mut self.texts, index - configstring::FREE.start, value.to_owned());
            }
            _ => {}
        }
    }

    fn read_rules(&mut self, info: &Info) {
        self.map = info.get("mapname").unwrap_or_default().to_owned();
        self.game_type = GameType(info.integer("g_gametype"));
        self.dm_flags = DmFlags::from_bits_retain(info.integer("dmflags"));
        self.frag_limit = info.integer("fraglimit");
        self.time_limit = info.integer("timelimit");
        self.capture_limit = info.integer("capturelimit");
        self.round_time = info.integer("elimination_roundtime");
        self.one_way = info.integer("elimflags") & 1 != 0;
        self.no_free_spectating = info.integer("elimflags") & 2 != 0;
        self.video_flags = info.integer("videoflags");
        self.alt_excellent = info.integer("g_altExcellent") != 0;
        self.dust = info.integer("g_enableDust") != 0;
        self.breath = info.integer("g_enableBreath") != 0;
        self.obelisk_respawn = info.get("g_obeliskRespawnDelay").map_or(10, text::integer);
        self.delag = info.integer("g_delagHitscan") != 0;
        self.rules = info.clone();
        self.no_pickups = self.game_type.has_rounds()
            || ["g_instantgib", "g_rockets", "g_elimination"].iter().any(|key| info.integer(key) != 0);
        self.movement.dm_flags = self.dm_flags;
    }

    fn read_physics(&mut self, info: &Info) {
        self.movement.fixed_step = (info.integer("pmove_fixed") != 0).then(|| info.integer("pmove_msec"));
        self.movement.float_velocity = info.integer("pmove_float") != 0;
        self.cheats = info.integer("sv_cheats") != 0;
        self.pure = info.integer("sv_pure") != 0;
        self.synchronous = info.integer("g_synchronousClients") != 0;
    }
}

impl ClientInfo {
    /// The name, followed by the code that returns to white.
    pub fn closed_name(&self) -> String {
        format!("{}^7", self.name)
    }

    fn parse(text: &str) -> Option<Self> {
        let info = Info::parse(text);
        let field = |key| info.get(key).unwrap_or_default();
        let name = printable(field("n"));
        let team = Team::from_wire(info.integer("t")).unwrap_or_default();
        (!text.is_empty()).then(|| Self {
            name: first_characters(&name, NAME_LENGTH).to_owned(),
            team,
            is_bot: info.get("skill").is_some(),
            skill: info.integer("skill").clamp(1, 5),
            handicap: Some(info.integer("hc")).filter(|health| (1..100).contains(health)).unwrap_or(100),
            wins: info.integer("w"),
            losses: info.integer("l"),
            leader: info.integer("tl") != 0,
            task: info.integer("tt"),
            colors: ["c1", "c2"].map(|key| rail_color(info.integer(key))),
            costume: Costume::parse(field("model"), field("hmodel")).for_team(team),
        })
    }
}

/// `text` without its control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|character| character < ' ', "")
}

/// From 1 to 7, the bits are blue, green and red. Anything else is white.
fn rail_color(number: i32) -> Color {
    let channel = |bit: i32| if number & bit != 0 || !(1..=7).contains(&number) { 255 } else { 0 };
    Color::rgb(channel(4), channel(2), channel(1))
}

fn store<T: Default>(list: &mut Vec<T>, index: u16, value: T) {
    let index = usize::from(index);
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    list[index] = value;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_comes_and_goes() {
        let (mut server, slot) = (ServerInfo::default(), configstring::player(ClientId(5)));
        server.read(slot, "n\\^1Sa\nrge\\t\\3\\model\\sarge\\c1\\4\\c2\\99\\skill\\3.00");

        let client = server.client(ClientId(5)).unwrap();
        assert_eq!((client.name.as_str(), client.team, client.is_bot), ("^1Sarge", Team::Spectator, true));
        assert_eq!(client.colors, [Color::rgb(255, 0, 0), Color::WHITE]);

        server.read(slot, "");
        assert_eq!(server.client(ClientId(5)), None);
    }

    #[test]
    fn indices_out_of_range_name_nothing() {
        let mut server = ServerInfo::default();
        server.read(configstring::MODELS.start + 2, "models/door.md3");
        assert_eq!([-1, 1, 2, 300].map(|index| server.model(index)), ["", "", "models/door.md3", ""]);
        assert_eq!(server.client_at(-7), None);
    }

    #[test]
    fn movement_follows_both_info_strings_in_either_order() {
        let mut server = ServerInfo::default();
        server.read(configstring::SERVER_INFO, r"\dmflags\128");
        server.read(configstring::SYSTEM_INFO, r"\pmove_fixed\1\pmove_msec\8");
        let fixed =
            movement::Settings { fixed_step: Some(8), float_velocity: false, dm_flags: DmFlags::NO_BUNNY };
        assert_eq!(server.movement, fixed);

        server.read(configstring::SERVER_INFO, "");
        assert_eq!(server.movement, movement::Settings { dm_flags: DmFlags::empty(), ..fixed });
    }

    #[test]
    fn each_team_has_its_own_vote() {
        let mut server = ServerInfo::default();
        server.read(configstring::TEAM_VOTE_STRING + 1, "leader\n 3");
        server.read(configstring::TEAM_VOTE_NO + 1, "2");
        let blue = Vote { question: "leader 3".into(), no: 2, ..Vote::default() };
        let votes = [Team::Free, Team::Red, Team::Blue, Team::Spectator].map(|team| server.team_vote(team));
        assert_eq!(votes, [None, Some(&Vote::default()), Some(&blue), None]);
    }

    #[test]
    fn an_empty_place_has_no_score() {
        let mut server = ServerInfo::default();
        server.read(configstring::SCORES1, "-2");
        server.read(configstring::SCORES2, "-9999");
        assert_eq!(server.leading_scores, [Some(-2), None]);
    }
}
