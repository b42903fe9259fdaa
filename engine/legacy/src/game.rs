//! The game's interface: its exports, and its table of traps.

mod bots;
mod clients;
mod entities;
mod level;

pub(crate) use entities::Arrays;
use harena_botlib::Sources;
use harena_common::Common;
use harena_console::CvarFlags;
use harena_protocol::{EntityState, MAX_CLIENTS, PlayerState, UserCommand};
use harena_vm::host::{Audience, Checked, GameHost};
use harena_vm::tape::{Landmarks, Tape, Taped};
use harena_vm::{Fault, GameCall, Lendable, LoadError, Reply, Runtime, Source};
use wasmtime::Result;

use crate::module::{Guest, Module, World};
use crate::scripts::Scripted;
use crate::trap::{Trap, traps};

const INIT: i32 = 0;
const SHUTDOWN: i32 = 1;
const CLIENT_CONNECT: i32 = 2;
const CLIENT_BEGIN: i32 = 3;
const CLIENT_USERINFO_CHANGED: i32 = 4;
const CLIENT_DISCONNECT: i32 = 5;
const CLIENT_COMMAND: i32 = 6;
const CLIENT_THINK: i32 = 7;
pub(crate) const RUN_FRAME: i32 = 8;
const RUN_BOTS: i32 = 10;

/// A running QVM or C game.
pub struct LegacyGame(Module<Game>);

impl LegacyGame {
    /// Instantiates a game. [`GameCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        Module::load(runtime, source).map(Self)
    }

    /// Calls the game, which has `common` and `host` meanwhile.
    pub fn call<H: GameHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: GameCall<'_>,
    ) -> Result<Reply, Fault> {
        self.0
            .call((common, host), (|host| host, |host| host), call.is_start(), |guest| dispatch(guest, call))
    }

    /// Has the game think for its bots and move them, as at this level time.
    pub fn run_bots<H: GameHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        time: i32,
    ) -> Result<(), Fault> {
        self.0.call((common, host), (|host| host, |host| host), false, |guest| {
            guest.world().crew.on_offer = None;
            guest.world().crew.is_thinking = true;
            let outcome = guest.enter(&[RUN_BOTS, time]);
            guest.world().crew.is_thinking = false;
            outcome.map(drop)
        })
    }

    /// The state of each linked entity, by rising number, and who is sent it.
    pub fn entities(&self) -> impl Iterator<Item = (EntityState, Audience)> {
        let (memory, game) = self.0.inspect();
        game.arrays.linked(memory)
    }

    /// The state of a client's player. It is blank until the game has said where it keeps them.
    pub fn player(&self, client: u8) -> PlayerState {
        let (memory, game) = self.0.inspect();
        game.arrays
            .player(&memory, client)
            .unwrap_or(PlayerState { client: client.into(), ..Default::default() })
    }
}

impl Taped for LegacyGame {
    fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        Self::load(runtime, source)
    }

    fn tape(&mut self) -> &mut Tape {
        self.0.tape()
    }

    fn look(&mut self, look: &mut dyn FnMut(&[u8], Landmarks)) {
        let (memory, game) = self.0.inspect();
        look(memory.into_parts().0, game.arrays.players());
    }

    fn resume(&mut self, memory: &[u8], players: Landmarks) -> Result<(), Fault> {
        self.0.call_alone(true, |guest| guest.resume(memory, players))
    }

    fn replay_call(&mut self) -> Result<(), Fault> {
        let starting = self.0.tape().player().is_ok_and(|player| player.is_at_first_call());
        self.0.call_alone(starting, |guest| guest.replay_event())
    }
}

pub(crate) struct Game {
    arrays: Arrays,
    /// Each client's latest input, which the game fetches when it is told to think.
    commands: [UserCommand; MAX_CLIENTS],
    /// The map's entity text that the game has not read yet.
    tokens: std::vec::IntoIter<String>,
    /// Kept from one box query to the next, for its allocation.
    found: Vec<u16>,
    crew: bots::Crew,
}

impl Default for Game {
    fn default() -> Self {
        let commands = [UserCommand::default(); MAX_CLIENTS];
        let (arrays, tokens, found, crew) = Default::default();
        Self { arrays, commands, tokens, found, crew }
    }
}

/// A game's macros apply to the bot library's files too, so they last as long as that does.
impl Scripted for Game {
    fn sources<'a>(&'a mut self, host: &'a mut Self::Host) -> &'a mut Sources {
        &mut host.bots().library.sources
    }
}

impl World for Game {
    type Host = dyn GameHost;

    const CONSOLE_COMMAND: i32 = 9;

    fn trap(trap: &mut Trap<'_, Self>, number: i32) -> Checked<i32> {
        if number >= bots::FIRST
            && let Some(answer) = bots::trap(trap, number)
        {
            return answer;
        }
        traps!(trap, number, {
            0 => print,
            1 => error,
            2 => milliseconds,
            3 => cvar_register,
            4 => cvar_update,
            5 => cvar_set,
            6 => cvar_integer,
            7 => cvar_text,
            8 => argument_count,
            9 => argument,
            10 => file_open,
            11 => file_read,
            12 => file_write,
            13 => file_close,
            14 => execute_text,
            15 => locate_game_data,
            16 => drop_client,
            17 => send_server_command,
            18 => set_configstring,
            19 => configstring,
            20 => userinfo,
            21 => set_userinfo,
            22 => cvar_info(CvarFlags::SERVERINFO, 0),
            23 => set_brush_model,
            24 => trace(false),
            25 => point_contents,
            26 => in_pvs(false),
            27 => in_pvs(true),
            28 => set_area_portal,
            29 => areas_connected,
            30 => link_entity,
            31 => unlink_entity,
            32 => entities_in_box,
            33 => entity_contact(false),
            34 => allocate_bot,
            35 => free_bot,
            36 => user_command,
            37 => entity_token,
            38 => file_list,
            // Polygons that only a debugging renderer drew.
            39 | 40 => fixed(0),
            41 => real_time,
            42 => snap_vector,
            43 => trace(true),
            44 => entity_contact(true),
            45 => file_seek,
            103 => maths(f64::sin),
            104 => maths(f64::cos),
            105 => atan2,
            107 => matrix_multiply,
            108 => angle_vectors,
            109 => perpendicular_vector,
            110 => round(f32::floor),
            111 => round(f32::ceil),
            112 => print_integer,
            113 => print_float,
            204 => define_macro,
            578 => open_source,
            579 => close_source,
            580 => read_token,
            581 => source_place,
        })
    }

    fn settle(guest: &mut Guest<'_, Self>) -> Result<()> {
        if let Some(errand) = guest.world().crew.errand.take() {
            errand.run(guest)?;
        }
        while let Some(client) = guest.with(|trap| Ok(trap.host.begin_drop()))? {
            disconnect(guest, client)?;
            guest.with(|trap| {
                trap.host.finish_drop(trap.common, client);
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn dispatch(guest: &mut Guest<'_, Game>, call: GameCall<'_>) -> Result<Reply> {
    guest.world().crew.on_offer = None;
    match call {
        GameCall::Init { time, seed, restart } => {
            guest.with(|trap| {
                trap.host.bots().library.begin_game(seed.into());
                trap.prepare_tokens()
            })?;
            guest.enter(&[INIT, time, (seed >> 1).cast_signed(), restart.into()])?
        }
        GameCall::Shutdown { restart } => guest.enter(&[SHUTDOWN, restart.into()])?,
        GameCall::RunFrame(time) => {
            guest.with(|trap| trap.share_pings())?;
            guest.enter(&[RUN_FRAME, time])?
        }
        GameCall::ClientConnect { client, first_time, bot } => {
            let refusal = guest.enter(&[CLIENT_CONNECT, client.into(), first_time.into(), bot.into()])?;
            if refusal != 0 {
                return guest.with(|trap| trap.memory.string(refusal)).map(Reply::Refused);
            }
            refusal
        }
        GameCall::ClientBegin(client, command) => {
            guest.with(|trap| trap.offer_input(client, command))?;
            guest.enter(&[CLIENT_BEGIN, client.into()])?
        }
        GameCall::ClientUserinfoChanged(client) => guest.enter(&[CLIENT_USERINFO_CHANGED, client.into()])?,
        GameCall::ClientDisconnect(client) => disconnect(guest, client)?,
        GameCall::ClientCommand(client, words) => {
            guest.set_arguments(words);
            guest.enter(&[CLIENT_COMMAND, client.into()])?
        }
        GameCall::ClientThink(client, commands) => {
            for &command in commands {
                if guest.with(|trap| trap.offer_input(client, command))? {
                    guest.enter(&[CLIENT_THINK, client.into()])?;
                }
            }
            0
        }
        GameCall::ConsoleCommand(words) => return guest.console_command(words).map(Reply::from),
        GameCall::Save | GameCall::Restore { .. } | GameCall::ClientResume(..) => {
            return Ok(Reply::Refused("the legacy interface has no way to hand over a state".to_owned()));
        }
    };
    Ok(Reply::Nothing)
}

fn disconnect(guest: &mut Guest<'_, Game>, client: u8) -> Result<i32> {
    let answer = guest.enter(&[CLIENT_DISCONNECT, client.into()])?;
    guest.with(|trap| {
        trap.unmark_bot(client);
        Ok(answer)
    })
}
