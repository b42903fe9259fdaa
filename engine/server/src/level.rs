//! The part of a match that the game module works on, and the syscalls over it.

mod trial;

use harena_botlib::Library;
use harena_collision::World;
use harena_common::Common;
use harena_console::CvarFlags;
use harena_formats::entities::MapEntity;
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::{
    Address, ConfigstringError, Configstrings, EntityState, MAX_COMMAND_BYTES, PlayerState, UserCommand,
};
use harena_vm::host::{self, Audience, Bots, Checked, Finding, GameHost};

use self::trial::Trial;
use crate::link::{Link, Stage};
use crate::map::Map;
use crate::navigating::Navigating;
use crate::slot::{Slot, print_command};
use crate::snapshots;

pub(crate) struct Level {
    pub map: Map,
    pub world: World,
    pub configstrings: Configstrings,
    pub slots: Vec<Option<Slot>>,
    /// The links of players who have lost their slots, each with its goodbye queued.
    pub departed: Vec<Link>,
    /// Whether clients are told that no mod is running.
    pub hides_mod: bool,
    pub navigating: Navigating,
    library: Library,
    /// The version of the cvars in the two info configstrings.
    info_version: Option<u64>,
    trial: Option<Trial>,
}

impl Level {
    pub fn new(map: Map, slots: Vec<Option<Slot>>, hides_mod: bool) -> Self {
        Self {
            world: World::new(map.collision.clone()),
            map,
            configstrings: Configstrings::default(),
            slots,
            departed: Vec::new(),
            hides_mod,
            navigating: Navigating::default(),
            library: Library::default(),
            info_version: None,
            trial: None,
        }
    }

    /// The occupied slots, with their numbers.
    pub fn clients(&self) -> impl Iterator<Item = (u8, &Slot)> {
        (0..).zip(&self.slots).filter_map(|(client, slot)| Some((client, slot.as_ref()?)))
    }

    /// The links of all players.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.slots.iter().flatten().filter_map(|slot| slot.link.as_ref())
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.slots.iter_mut().flatten().filter_map(|slot| slot.link.as_mut())
    }

    /// The client at an address, told apart from others there by its qport.
    pub fn client_at(&self, address: Address, qport: u16) -> Option<u8> {
        let is_there = |slot: &Slot| slot.link.as_ref().is_some_and(|link| link.is_at(address, qport));
        self.clients().find(|(_, slot)| is_there(slot)).map(|(client, _)| client)
    }

    pub fn slot(&self, client: u8) -> Option<&Slot> {
        self.slots.get(usize::from(client))?.as_ref()
    }

    pub fn slot_mut(&mut self, client: u8) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(client))?.as_mut()
    }

    /// The link of a player who is not about to be dropped.
    pub fn link_mut(&mut self, client: u8) -> Option<&mut Link> {
        self.slot_mut(client).filter(|slot| slot.leaving.is_none())?.link.as_mut()
    }

    /// Makes a client active if it has been loading, and returns whether it has. The game is to be told next.
    pub fn enter(&mut self, client: u8, input: UserCommand) -> bool {
        let Some(link) = self.link_mut(client) else { return false };
        let Stage::Primed { changed, held } = &mut link.stage else { return false };
        let (changed, held) = (std::mem::take(changed), std::mem::take(held));
        (link.stage, link.last_input) = (Stage::Active, input);
        if let Some(slot) = &mut self.slots[usize::from(client)] {
            changed
                .into_iter()
                .for_each(|index| slot.send_configstring(index, self.configstrings.get(index)));
            held.iter().for_each(|command| slot.send_command(command));
        }
        true
    }

    /// Has a client dropped, once the game can be told.
    pub fn dismiss(&mut self, client: u8, reason: &str) {
        if let Some(slot) = self.slot_mut(client) {
            slot.dismiss(text::truncate(reason, MAX_COMMAND_BYTES));
        }
    }

    /// Frees a slot at once, and tells nobody but its player.
    pub fn turn_away(&mut self, client: u8, reason: &str) {
        if let Some(slot) = self.slots[usize::from(client)].take() {
            self.say_goodbye(slot, reason);
        }
    }

    /// Gives `players` the free slots, and returns those. Whoever finds none is turned away.
    pub fn seat_anywhere(&mut self, players: Vec<Slot>) -> Vec<u8> {
        let mut taken = Vec::new();
        for player in players {
            match (0..).zip(&mut self.slots).find(|(_, slot)| slot.is_none()) {
                Some((client, free)) => {
                    *free = Some(player);
                    taken.push(client);
                }
                None => self.say_goodbye(player, "The server is full."),
            }
        }
        taken
    }

    /// Makes the players of a saved game ordinary ones, since a new match starts.
    pub fn forget_saved_game(&mut self) {
        for slot in &mut self.slots {
            slot.take_if(|slot| std::mem::take(&mut slot.resumes) && slot.link.is_none());
        }
    }

    pub fn change_configstring(&mut self, index: usize, value: &str) -> Result<(), ConfigstringError> {
        if self.configstrings.get(index) != value {
            self.configstrings.set(index, value)?;
            if self.trial.is_none() {
                self.slots.iter_mut().flatten().for_each(|slot| slot.send_configstring(index, value));
            }
        }
        Ok(())
    }

    /// Keeps the serverinfo and systeminfo configstrings in step with their cvars.
    pub fn share_cvars(&mut self, common: &mut Common) {
        let version = common.cvars.flags_version(CvarFlags::SERVERINFO | CvarFlags::SYSTEMINFO);
        if self.info_version.replace(version) == Some(version) {
            return;
        }
        for (name, index, flags, limit) in [
            ("serverinfo", Configstrings::SERVER_INFO, CvarFlags::SERVERINFO, Info::LIMIT),
            ("systeminfo", Configstrings::SYSTEM_INFO, CvarFlags::SYSTEMINFO, Info::BIG_LIMIT),
        ] {
            let mut info = common.info(name, flags, limit);
            if self.hides_mod {
                info.remove("fs_game");
            }
            if let Err(error) = self.change_configstring(index, &info.to_string()) {
                common.warn(format!("the {name} cannot be sent: {error}"));
            }
        }
    }

    fn say_goodbye(&mut self, slot: Slot, reason: &str) {
        if let Some(mut link) = slot.link {
            link.queue_goodbye(text::truncate(reason, MAX_COMMAND_BYTES - 16));
            self.departed.push(link);
        }
    }

    /// Writes a line to every client's console.
    fn announce(&mut self, line: &str) {
        let command = print_command(line);
        self.slots.iter_mut().flatten().for_each(|slot| slot.send_command(&command));
    }

    fn index(&self, client: u8) -> Checked<usize> {
        host::below("client", client, self.slots.len()).map(usize::from)
    }
}

impl GameHost for Level {
    fn map_entities(&self) -> &[MapEntity] {
        &self.map.entities
    }

    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn configstring(&mut self, common: &mut Common, index: usize) -> &str {
        self.share_cvars(common);
        self.configstrings.get(index)
    }

    fn set_configstring(&mut self, index: usize, value: &str) -> Result<(), String> {
        if index <= Configstrings::SYSTEM_INFO {
            return Err(format!("configstring {index} is made from cvars by the engine"));
        }
        self.change_configstring(index, value).map_err(|error| error.to_string())
    }

    fn userinfo(&self, client: u8) -> Checked<String> {
        Ok(self.slots[self.index(client)?].as_ref().map(|slot| slot.userinfo.to_string()).unwrap_or_default())
    }

    fn set_userinfo(&mut self, client: u8, userinfo: &str) -> Checked<Result<(), String>> {
        self.index(client)?;
        Ok(match self.slot_mut(client) {
            None => Err(format!("slot {client} is free")),
            Some(_) if text::len(userinfo) > Info::LIMIT => {
                Err(format!("a userinfo holds {} bytes", Info::LIMIT))
            }
            Some(slot) => {
                slot.userinfo = Info::parse(userinfo);
                Ok(())
            }
        })
    }

    fn ping(&self, client: u8) -> Checked<u16> {
        Ok(self.slots[self.index(client)?].as_ref().map_or(0, Slot::ping))
    }

    fn send_command(&mut self, common: &mut Common, client: Option<u8>, command: &str) -> Checked {
        let recipients = match client {
            Some(client) => self.index(client).map(|index| index..index + 1)?,
            None => 0..self.slots.len(),
        };
        if text::len(command) > MAX_COMMAND_BYTES {
            let start = text::truncate(command, 20);
            common.warn(format!(
                "the server command {start}... is over {MAX_COMMAND_BYTES} bytes, and is not sent"
            ));
            return Ok(());
        }
        if let Some(trial) = &mut self.trial {
            return trial.hold(recipients, command);
        }
        self.slots[recipients].iter_mut().flatten().for_each(|slot| slot.send_command(command));
        Ok(())
    }

    fn drop_client(&mut self, client: u8, reason: &str) -> Checked {
        self.index(client)?;
        self.dismiss(client, reason);
        Ok(())
    }

    fn is_present(&self, client: u8) -> bool {
        self.slots
            .get(usize::from(client))
            .and_then(Option::as_ref)
            .is_some_and(|slot| slot.leaving.is_none())
    }

    fn begin_drop(&mut self) -> Option<u8> {
        let (client, _) = self.clients().find(|(_, slot)| slot.leaving.is_some() && !slot.is_departing)?;
        self.slot_mut(client)?.is_departing = true;
        Some(client)
    }

    fn finish_drop(&mut self, common: &mut Common, client: u8) {
        if let Some(slot) = self.slot_mut(client) {
            let (name, reason) = (slot.name(), slot.leaving.take().unwrap_or_default());
            self.turn_away(client, &reason);
            self.announce(&format!("{name} {reason}"));
            if common.is_dedicated() {
                common.println(format_args!("{name} {}", reason.replace('\n', " ")));
            }
        }
    }

    fn free_bot(&mut self, client: u8) -> Checked {
        let index = self.index(client)?;
        self.slots[index].take_if(|slot| slot.is_bot() && !slot.is_departing);
        Ok(())
    }

    fn add_bot(&mut self) -> Option<u8> {
        let (client, free) = (0..).zip(&mut self.slots).find(|(_, slot)| slot.is_none())?;
        *free = Some(Slot::bot());
        Some(client)
    }

    fn is_seated(&self, client: u8) -> bool {
        self.slot(client).is_some()
    }

    fn next_bot_command(&mut self, client: u8) -> Option<String> {
        self.slot_mut(client)?.unread.pop_front()
    }

    fn seen_by(&self, player: PlayerState, on_offer: &[(EntityState, Audience)]) -> Vec<u16> {
        let (seen, _) = snapshots::sight(&player, &self.world, on_offer);
        let mut numbers: Vec<u16> = seen.iter().map(|state| state.number).collect();
        numbers.sort_unstable();
        numbers
    }

    fn navigation(&mut self, common: &mut Common) -> Finding {
        self.navigating.get(common, &self.map)
    }

    fn await_navigation(&mut self, common: &mut Common) -> Finding {
        self.navigating.get_patiently(common, &self.map)
    }

    fn bots(&mut self) -> Bots<'_> {
        Bots { library: &mut self.library, world: &self.world, map_entities: &self.map.entities }
    }
}
