//! The cgame's interface: its exports, and its table of traps.

mod connection;
mod console;
mod level;
mod sound;

use harena_collision::Bounds;
use harena_common::Common;
use harena_protocol::MAX_CLIENTS;
use harena_scene::ShaderUse;
use harena_vm::host::{CgameHost, Checked};
use harena_vm::{CgameCall, Fault, Lendable, LoadError, Reply, Runtime, Source};
use wasmtime::Result;

use crate::media::{FREE_MEMORY, Media, Presenter};
use crate::module::{Guest, Module, World};
use crate::trap::{Trap, traps};

const INIT: i32 = 0;
const SHUTDOWN: i32 = 1;
const DRAW_FRAME: i32 = 3;
const CROSSHAIR_PLAYER: i32 = 4;
const LAST_ATTACKER: i32 = 5;
const KEY_EVENT: i32 = 6;
const MOUSE_EVENT: i32 = 7;
const END_EVENT_HANDLING: i32 = 8;

const BOTH_EYES: i32 = 0;

/// A running QVM or C cgame.
pub struct LegacyCgame(Module<Cgame>);

impl LegacyCgame {
    /// Instantiates a cgame. [`CgameCall::Init`] comes next, and loads everything.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        Module::load(runtime, source).map(Self)
    }

    /// Calls the cgame, which has `common` and `host` meanwhile.
    pub fn call<H: CgameHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: CgameCall<'_>,
    ) -> Result<Reply, Fault> {
        let starting = matches!(call, CgameCall::Init(_));
        self.0.call((common, host), (|host| host, |host| host), starting, |guest| dispatch(guest, call))
    }
}

#[derive(Default)]
pub(crate) struct Cgame {
    media: Media,
    sounds: sound::Sounds,
    /// The size of the temporary box or capsule.
    temporary: Bounds,
    /// How many bytes of the map's entity text have been read.
    entity_text_read: usize,
    /// The level time of the latest frame.
    time: i32,
}

impl Presenter for Cgame {
    fn media(&mut self) -> &mut Media {
        &mut self.media
    }
}

impl World for Cgame {
    type Host = dyn CgameHost;

    const CONSOLE_COMMAND: i32 = 2;

    fn trap(trap: &mut Trap<'_, Self>, number: i32) -> Checked<i32> {
        traps!(trap, number, {
            0 => print,
            1 => error,
            2 => milliseconds,
            3 => cvar_register,
            4 => cvar_update,
            5 => cvar_set,
            6 => cvar_text,
            7 => argument_count,
            8 => argument,
            9 => arguments,
            10 => file_open,
            11 => file_read,
            12 => file_write,
            13 => file_close,
            14 => queue_text,
            15 => add_command,
            16 => send_command,
            17 => update_screen,
            // The client has loaded the map, for collision and for drawing, before cgame starts.
            18 | 36 => fixed(0),
            19 => inline_model_count,
            20 => inline_model,
            22 => temporary_shape(level::BOX),
            23 => point_contents(false),
            24 => point_contents(true),
            25 => trace(false),
            26 => trace_placed(false),
            27 => project_decal,
            28 => start_sound,
            29 => start_local_sound,
            30 => clear_loops,
            31 => add_loop(false),
            32 => place_entity,
            33 => place_listener,
            34 => register_sound,
            35 => play_music,
            37 => register_model,
            38 => register_skin,
            39 => register_shader(ShaderUse::Mipmapped),
            40 => clear_scene,
            41 => add_entity,
            42 => add_polygons(1),
            43 => add_light(false),
            44 => draw_scene,
            45 => set_color,
            46 => draw_picture,
            47 => model_bounds,
            48 => model_tag,
            49 => display,
            50 => gamestate,
            51 => latest_snapshot,
            52 => snapshot,
            53 => server_command,
            54 => latest_user_command,
            55 => user_command,
            56 => set_input,
            57 => register_shader(ShaderUse::Sharp),
            58 => fixed(FREE_MEMORY),
            59 => register_font,
            60 => key_is_down,
            61 => key_catchers,
            62 => set_key_catchers,
            63 => key_bound_to,
            64 => define_macro,
            65 => open_source,
            66 => close_source,
            67 => read_token,
            68 => source_place,
            69 => stop_music,
            70 => real_time,
            71 => snap_vector,
            72 => remove_command,
            73 => light_at,
            74 => open_cinematic,
            75 => close_cinematic,
            76 => run_cinematic,
            77 => draw_cinematic,
            78 => place_cinematic(trap.word(0)),
            79 => remap_shader,
            80 => add_loop(true),
            81 => stop_loop,
            82 => temporary_shape(level::CAPSULE),
            83 => trace(true),
            84 => trace_placed(true),
            85 => add_light(true),
            86 => entity_token,
            87 => add_polygons(trap.word(3)),
            88 => in_pvs,
            89 => file_seek,
            103 => maths(f64::sin),
            104 => maths(f64::cos),
            105 => atan2,
            107 => maths(f64::floor),
            108 => maths(f64::ceil),
            109 => print_integer,
            110 => print_float,
            111 => maths(|cosine| cosine.clamp(-1.0, 1.0).acos()),
        })
    }

    fn settle(guest: &mut Guest<'_, Self>) -> Result<()> {
        let time = guest.with(|trap| Ok(trap.world.time))?;
        let call = frame_call(guest, time)?;
        guest.redraw(&call)
    }
}

fn dispatch(guest: &mut Guest<'_, Cgame>, call: CgameCall<'_>) -> Result<Reply> {
    match call {
        CgameCall::Init(client) => {
            let progress = guest.with(|trap| Ok(trap.host.progress()))?;
            guest.enter(&[INIT, progress.message, progress.server_command, client.into()])?
        }
        CgameCall::LoadStep => return Ok(Reply::Yes),
        // With no snapshot to show, it draws its loading screen.
        CgameCall::DrawLoading => frame_call(guest, 0).and_then(|call| guest.enter(&call))?,
        CgameCall::DrawFrame(time) => {
            guest.with(|trap| Ok(std::mem::replace(&mut trap.world.time, time)))?;
            frame_call(guest, time).and_then(|call| guest.enter(&call))?
        }
        CgameCall::ConsoleCommand(words) => return guest.console_command(words).map(Reply::from),
        CgameCall::Shutdown => guest.enter(&[SHUTDOWN])?,
        CgameCall::Key(key, down) => guest.enter(&[KEY_EVENT, key.into(), down.into()])?,
        CgameCall::Motion(counts) => guest.enter(&[MOUSE_EVENT, counts.x, counts.y])?,
        CgameCall::Release => guest.enter(&[END_EVENT_HANDLING])?,
        CgameCall::CrosshairPlayer => return guest.enter(&[CROSSHAIR_PLAYER]).map(player),
        CgameCall::LastAttacker => return guest.enter(&[LAST_ATTACKER]).map(player),
    };
    Ok(Reply::Nothing)
}

/// The words that draw a frame: its time, the eye that it is for, and whether it is a demo's.
fn frame_call(guest: &mut Guest<'_, Cgame>, time: i32) -> Result<[i32; 4]> {
    guest.with(|trap| Ok([DRAW_FRAME, time, BOTH_EYES, trap.host.is_demo().into()]))
}

fn player(word: i32) -> Reply {
    u8::try_from(word)
        .ok()
        .filter(|&slot| usize::from(slot) < MAX_CLIENTS)
        .map_or(Reply::Nothing, Reply::Player)
}
