//! The player's teammates: how they fare, and the orders given to them and taken from them.

use harena_sdk::cgame::connection;
use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, text};
use harena_shared::{GameType, Team, Weapon};
use serde::{Deserialize, Serialize};

use crate::{Match, Stopwatch, world};

const WORDS_PER_MATE: usize = 6;

/// Milliseconds that an order can be accepted for.
const ORDER_TIME: i32 = 5000;

/// Milliseconds after the last `nextOrder` at which the chosen order is given.
const CHOICE_TIME: i32 = 3000;

/// Servers drop a command that follows another more closely than a second.
const COMMAND_GAP: i32 = 1100;

/// A teammate, as the game last described them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mate {
    /// Who it is.
    pub client: ClientId,
    /// The nearest of the map's [locations](crate::ServerInfo::location).
    pub location: i32,
    /// Health, from 0 to 999.
    pub health: i32,
    /// Armour, likewise.
    pub armor: i32,
    /// The weapon in hand.
    pub weapon: Weapon,
    /// A bit for each powerup or flag carried.
    pub powerups: i32,
}

/// What a player does for the team. The numbers are those of `teamtask`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Task {
    Offense = 1,
    Defense,
    Patrol,
    Follow,
    Retrieve,
    Escort,
    Camp,
}

impl Task {
    const ALL: [Self; 7] =
        [Self::Offense, Self::Defense, Self::Patrol, Self::Follow, Self::Retrieve, Self::Escort, Self::Camp];

    /// The voice chats that order it, and that report it.
    fn voices(self, flags: bool) -> [&'static str; 2] {
        match self {
            Self::Offense if flags => ["getflag", "ongetflag"],
            Self::Offense => ["offense", "onoffense"],
            Self::Defense if flags => ["defendflag", "ondefense"],
            Self::Defense => ["defend", "ondefense"],
            Self::Patrol => ["patrol", "onpatrol"],
            Self::Follow => ["followme", "onfollow"],
            Self::Retrieve => ["returnflag", "onreturnflag"],
            Self::Escort => ["followflagcarrier", "onfollowcarrier"],
            Self::Camp => ["camp", "oncamp"],
        }
    }

    fn ordered_by(voice: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|task| [false, true].iter().any(|&flags| task.voices(flags)[0] == voice))
    }
}

/// The player's team.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Squad {
    /// Its members, the player among them.
    pub mates: Vec<Mate>,
    /// Whom `nextOrder` addresses; the whole team if nobody.
    pub selected: Option<ClientId>,
    /// The order being chosen.
    choice: Option<(Task, Stopwatch)>,
    /// The latest order, and who gave it.
    order: Option<(Task, ClientId, Stopwatch)>,
    /// A task that the server is yet to be told of.
    taken: Option<(Task, Stopwatch)>,
}

impl Squad {
    /// What is known of a teammate.
    pub fn mate(&self, client: ClientId) -> Option<&Mate> {
        self.mates.iter().find(|mate| mate.client == client)
    }

    pub(crate) fn read(&mut self, args: &Args) {
        let count = text::integer(args.get(1)).clamp(0, ClientId::COUNT as i32) as usize;
        let parse = |words: &[String; WORDS_PER_MATE]| {
            let [client, location, health, armor, weapon, powerups] =
                words.each_ref().map(|word| text::integer(word));
            let [health, armor] = [health, armor].map(|amount| amount.clamp(0, 999));
            Some(Mate {
                client: world::client(client)?,
                location,
                health,
                armor,
                weapon: Weapon(weapon),
                powerups,
            })
        };
        let rows = args.0.get(2..).unwrap_or_default().as_chunks().0;
        self.mates = rows.iter().take(count).filter_map(parse).collect();
    }

    /// Remembers a voice chat, if it is an order.
    pub(crate) fn hear(&mut self, speaker: ClientId, voice: &str, now: i32) {
        if let Some(task) = Task::ordered_by(voice) {
            self.order = Some((task, speaker, Stopwatch::at(now)));
        }
    }
}

/// Tells the team, and then the server, what the player will do.
pub(crate) fn take_task(state: &mut Match, task: Task) {
    connection::send_command(&format!("vsay_team {}", task.voices(has_flags(state))[1]));
    state.squad.taken = Some((task, Stopwatch::at(state.time)));
}

/// Answers the latest order, in words and with a gesture.
pub(crate) fn answer(state: &mut Match, accepted: bool) {
    let Some((task, leader, since)) = state.squad.order.take() else { return };
    let (voice, button) = if accepted { ("yes", 5) } else { ("no", 6) };
    connection::send_command(&format!("vtell {} {voice}", leader.0));
    // The words are sent even where a mod may not press buttons.
    _ = console::run(&format!("+button{button}; wait; -button{button}\n"));
    if accepted && since.within(state.time, ORDER_TIME) {
        state.squad.taken = Some((task, Stopwatch::at(state.time)));
    }
}

/// Steps through the teammates and then the whole team, forwards or backwards.
pub(crate) fn select(state: &mut Match, forwards: bool) {
    let team = state.server.client(state.client).map(|info| info.team);
    let mates = state.server.clients().filter(|&(client, info)| {
        client != state.client && Some(info.team) == team && matches!(info.team, Team::Red | Team::Blue)
    });
    let mut choices: Vec<_> = mates.map(|(client, _)| Some(client)).chain([None]).collect();
    if !forwards {
        choices.reverse();
    }
    let next = choices.iter().position(|&choice| choice == state.squad.selected).map_or(0, |place| place + 1);
    state.squad.selected = choices[next % choices.len()];
    show_choice(state);
}

/// Steps to the next order that suits the game type. It is given after a pause.
pub(crate) fn choose_order(state: &mut Match) {
    let last = state.squad.choice.map_or(0, |(task, _)| task as usize);
    let suits = |task: &Task| has_flags(state) || !matches!(task, Task::Retrieve | Task::Escort);
    let next = Task::ALL.into_iter().cycle().skip(last).find(suits);
    state.squad.choice = next.map(|task| (task, Stopwatch::at(state.time)));
    show_choice(state);
}

/// Sends what has waited long enough.
pub(crate) fn send_due(state: &mut Match) {
    let (now, flags) = (state.time, has_flags(state));
    let squad = &mut state.squad;
    if let Some((task, _)) = squad.taken.take_if(|(_, since)| !since.within(now, COMMAND_GAP)) {
        connection::send_command(&format!("teamtask {}", task as i32));
    }
    if let Some((task, _)) = squad.choice.take_if(|(_, since)| !since.within(now, CHOICE_TIME)) {
        let address = squad.selected.map_or("vsay_team".to_owned(), |mate| format!("vtell {}", mate.0));
        connection::send_command(&format!("{address} {}", task.voices(flags)[0]));
    }
}

fn show_choice(state: &mut Match) {
    let mate = state.squad.selected.and_then(|client| state.server.client(client));
    let mut line = format!("Orders for {}", mate.map_or("the whole team".to_owned(), |it| it.closed_name()));
    if let Some((task, _)) = state.squad.choice {
        line +=
            &format!("\n^3{}", crate::chat::voice_text(task.voices(has_flags(state))[0]).unwrap_or_default());
    }
    state.notices.center_print(&line, state.time);
}

fn has_flags(state: &Match) -> bool {
    [GameType::CAPTURE_THE_FLAG, GameType::ONE_FLAG, GameType::CTF_ELIMINATION]
        .contains(&state.server.game_type)
}

#[cfg(test)]
mod tests {
    use harena_shared::configstring;

    use super::*;

    #[test]
    fn only_whole_rows_of_real_clients_are_teammates() {
        let mut squad = Squad::default();
        let line = "tinfo 9 3 2 125 -8 5 128 64 0 0 0 0 0 4 1 100";
        squad.read(&Args(line.split(' ').map(str::to_owned).collect()));
        let weapon = Weapon::ROCKET_LAUNCHER;
        let mate = Mate { client: ClientId(3), location: 2, health: 125, armor: 0, weapon, powerups: 128 };
        assert_eq!(squad.mates, [mate]);
    }

    #[test]
    fn selection_passes_through_the_teammates_and_then_the_whole_team() {
        let mut state = Match::default();
        for (slot, team) in (0..).zip([1, 1, 2, 1]) {
            state.server.read(configstring::player(ClientId(slot)), &format!(r"n\Ana\t\{team}"));
        }
        let visited = [true, true, true, false, false].map(|forwards| {
            select(&mut state, forwards);
            state.squad.selected.map(|client| client.0)
        });
        assert_eq!(visited, [Some(1), Some(3), None, Some(3), Some(1)]);
    }

    #[test]
    fn every_order_and_report_has_words() {
        for voice in Task::ALL.iter().flat_map(|task| [task.voices(false), task.voices(true)]).flatten() {
            assert!(crate::chat::voice_text(voice).is_some(), "{voice}");
        }
    }
}
