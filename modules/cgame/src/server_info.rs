//! What the configstrings say.

use harena_sdk::cgame::connection;
use harena_sdk::graphics::Color;
use harena_sdk::{ClientId, Info, text};
use harena_shared::{DmFlags, GameType, Item, SCORE_NOT_PRESENT, Team, configstring};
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
    /// What is played.
    pub game_type: GameType,
    /// Changes to the rules.
    pub dm_flags: DmFlags,
    /// The score that wins, if above 0.
    pub frag_limit: i32,
    /// Minutes that the match lasts, if above 0.
    pub time_limit: i32,
    /// The level time at which the match began.
    pub start_time: i32,
    /// The level time at which the warm-up ends; negative while it waits for players, 0 without one.
    pub warmup: i32,
    /// The best and second best scores.
    pub leading_scores: [Option<i32>; 2],
    /// A limit has been hit.
    pub finished: bool,
    /// The items that the match uses.
    pub items: Vec<Item>,
    models: Vec<String>,
    sounds: Vec<String>,
    clients: Vec<Option<ClientInfo>>,
}

/// What everybody knows of a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClientInfo {
    /// Its name, with colour codes.
    pub name: String,
    /// Its side.
    pub team: Team,
    /// Whether the server plays it.
    pub is_bot: bool,
    /// The colours of its rail's core and spiral.
    pub colors: [Color; 2],
    /// The model that it asks for.
    pub costume: Costume,
}

impl ServerInfo {
    /// The name of the model with this configstring index; empty if there is none.
    pub fn model(&self, index: i32) -> &str {
        self.models.get(index as usize).map_or("", String::as_str)
    }

    /// The name of the sound with this configstring index; empty if there is none.
    pub fn sound(&self, index: i32) -> &str {
        self.sounds.get(index as usize).map_or("", String::as_str)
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
        for index in 0..configstring::PLAYERS.end {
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
            configstring::MESSAGE => self.title = value.to_owned(),
            configstring::MOTD => self.motd = value.to_owned(),
            configstring::WARMUP => self.warmup = text::integer(value),
            configstring::SCORES1 => self.leading_scores[0] = score(),
            configstring::SCORES2 => self.leading_scores[1] = score(),
            configstring::LEVEL_START_TIME => self.start_time = text::integer(value),
            configstring::INTERMISSION => self.finished = text::integer(value) != 0,
            configstring::ITEMS => {
                let marks = (0..256).map(Item).zip(value.chars());
                self.items = marks.filter_map(|(item, mark)| (mark == '1').then_some(item)).collect();
            }
            _ if configstring::MODELS.contains(&index) => {
                store(&mut self.models, index - configstring::MODELS.start, value.to_owned());
            }
            _ if configstring::SOUNDS.contains(&index) => {
                store(&mut self.sounds, index - configstring::SOUNDS.start, value.to_owned());
            }
            _ if configstring::PLAYERS.contains(&index) => {
                store(&mut self.clients, index - configstring::PLAYERS.start, ClientInfo::parse(value));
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
        let name = field("n").replace(|character| character < ' ', "");
        (!text.is_empty()).then(|| Self {
            name: first_characters(&name, NAME_LENGTH).to_owned(),
            team: Team::from_wire(info.integer("t")).unwrap_or_default(),
            is_bot: info.get("skill").is_some(),
            colors: ["c1", "c2"].map(|key| rail_color(info.integer(key))),
            costume: Costume::parse(field("model"), field("hmodel")),
        })
    }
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
    fn an_empty_place_has_no_score() {
        let mut server = ServerInfo::default();
        server.read(configstring::SCORES1, "-2");
        server.read(configstring::SCORES2, "-9999");
        assert_eq!(server.leading_scores, [Some(-2), None]);
    }
}
