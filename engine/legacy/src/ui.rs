//! The ui's interface: its exports, and its table of traps.

mod client;
mod servers;
mod settings;

use harena_common::Common;
use harena_console::{CvarFlags, ModuleKind, Rights};
use harena_scene::ShaderUse;
use harena_vm::host::{Checked, Phase, UiHost};
use harena_vm::{Coverage, Fault, Lendable, LoadError, Menu, Reply, Runtime, Source, UiCall};
use wasmtime::{Result, ensure};

use crate::media::{FREE_MEMORY, Media, Presenter};
use crate::module::{Guest, Module, World};
use crate::trap::{Trap, traps};

const VERSION: i32 = 0;
const INIT: i32 = 1;
const SHUTDOWN: i32 = 2;
const KEY_EVENT: i32 = 3;
const MOUSE_EVENT: i32 = 4;
const DRAW: i32 = 5;
const IS_FULLSCREEN: i32 = 6;
const OPEN_MENU: i32 = 7;
const DRAW_CONNECTING: i32 = 9;

/// Marks the number in a key event as a character.
const CHARACTER: i32 = 1024;
const BACKSPACE: u16 = 127;
const CTRL: u16 = 137;

/// A running QVM or C ui.
pub struct LegacyUi(Module<Ui>);

impl LegacyUi {
    /// Instantiates a ui. [`UiCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        Module::load(runtime, source).map(Self)
    }

    /// Calls the ui, which has `common` and `host` meanwhile.
    pub fn call<H: UiHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: UiCall<'_>,
    ) -> Result<Reply, Fault> {
        // Any key or command may open a menu, which loads its pictures then.
        let starting =
            matches!(call, UiCall::Init | UiCall::Open(_) | UiCall::Key(..) | UiCall::ConsoleCommand(_));
        self.0.call((common, host), (|host| host, |host| host), starting, |guest| dispatch(guest, call))
    }
}

#[derive(Default)]
pub(crate) struct Ui {
    media: Media,
    /// Whether typing replaces what is under the cursor.
    overstrike: bool,
    /// For each list of servers.
    marks: [servers::Marks; 3],
}

impl Presenter for Ui {
    fn media(&mut self) -> &mut Media {
        &mut self.media
    }
}

impl World for Ui {
    type Host = dyn UiHost;

    const CONSOLE_COMMAND: i32 = 8;

    fn trap(trap: &mut Trap<'_, Self>, number: i32) -> Checked<i32> {
        traps!(trap, number, {
            0 => error,
            1 => print,
            2 => milliseconds,
            3 => cvar_set,
            4 => cvar_float,
            5 => cvar_text,
            6 => cvar_set_float,
            7 => cvar_reset,
            8 => cvar_create,
            9 => cvar_info(CvarFlags::from_bits_truncate(trap.word(0).cast_unsigned()), 1),
            10 => argument_count,
            11 => argument,
            12 => execute_menu_text,
            13 => file_open,
            14 => file_read,
            15 => file_write,
            16 => file_close,
            17 => file_list,
            18 => register_model,
            19 => register_skin,
            20 => register_shader(ShaderUse::Sharp),
            21 => clear_scene,
            22 => add_entity,
            23 => add_polygons(1),
            24 => add_light(false),
            25 => draw_scene,
            26 => set_color,
            27 => draw_picture,
            28 => update_screen,
            29 => model_tag,
            31 => register_sound,
            32 => start_local_sound,
            33 => key_name,
            34 => binding,
            35 => bind,
            36 => key_is_down,
            37 => fixed(trap.world.overstrike.into()),
            38 => set_overstrike,
            39 => release_keys,
            40 => key_catchers,
            41 => set_key_catchers,
            // No module reads the clipboard, and the CD key is empty.
            42 | 53 => empty_text,
            43 => display,
            44 => client_state,
            45 => configstring,
            46 => ping_count,
            47 => clear_ping,
            48 => ping,
            49 => ping_info,
            50 => cvar_register,
            51 => cvar_update,
            52 => fixed(FREE_MEMORY),
            // Setting a CD key, and turning on PunkBuster.
            54 | 87 => fixed(0),
            55 => register_font,
            56 => model_bounds,
            57 => define_macro,
            58 => open_source,
            59 => close_source,
            60 => read_token,
            61 => source_place,
            62 => stop_music,
            63 => play_music,
            64 => real_time,
            65 => server_count,
            66 => server_address,
            67 => server_info,
            68 => mark_server,
            69 => ping_marked_servers,
            70 => forget_pings,
            71 => load_favorites,
            // Each change to the favourites is saved as it is made.
            72 => fixed(0),
            73 => add_server,
            74 => remove_server,
            75 => open_cinematic,
            76 => close_cinematic,
            77 => run_cinematic,
            78 => draw_cinematic,
            79 => place_cinematic(trap.word(0)),
            80 => remap_shader,
            // Any CD key is valid.
            81 => fixed(1),
            82 => server_status,
            83 => server_ping,
            84 => is_server_marked,
            85 => compare_servers,
            86 => file_seek,
            103 => maths(f64::sin),
            104 => maths(f64::cos),
            105 => atan2,
            107 => maths(f64::floor),
            108 => maths(f64::ceil),
        })
    }

    fn settle(guest: &mut Guest<'_, Self>) -> Result<()> {
        let time = guest.with(|trap| Ok(trap.host.time()))?;
        guest.redraw(&[DRAW, time])
    }
}

fn dispatch(guest: &mut Guest<'_, Ui>, call: UiCall<'_>) -> Result<Reply> {
    match call {
        UiCall::Init => {
            let version = guest.enter(&[VERSION])?;
            ensure!(matches!(version, 4 | 6), "it has version {version} of the ui's interface, not 4 or 6");
            let phase = guest.with(|trap| Ok(trap.host.phase()))?;
            guest.enter(&[INIT, matches!(phase, Phase::Connecting | Phase::Loading).into()])?
        }
        UiCall::Open(Menu::Closed) => guest.enter(&[OPEN_MENU, 0])?,
        UiCall::Open(Menu::Main) => guest.enter(&[OPEN_MENU, 1])?,
        UiCall::Open(Menu::InGame) => guest.enter(&[OPEN_MENU, 2])?,
        UiCall::ShowError(message) => {
            // The words may be any module's, and must gain no rights if a script runs them.
            let rights = Rights::Module(ModuleKind::Cgame);
            guest.with(|trap| Ok(trap.common.cvars.force("com_errorMessage", message, rights).ok()))?;
            return dispatch(guest, UiCall::Open(Menu::Main));
        }
        UiCall::Coverage => return coverage(guest).map(Reply::Coverage),
        UiCall::Key(key, true) => press(guest, key)?,
        UiCall::Key(key, false) => guest.enter(&[KEY_EVENT, key.into(), 0])?,
        UiCall::Character(character) => guest.enter(&[KEY_EVENT, character as i32 | CHARACTER, 1])?,
        UiCall::Pointer(_) => 0,
        UiCall::Motion(counts) => guest.enter(&[MOUSE_EVENT, counts.x, counts.y])?,
        UiCall::Draw(time) => guest.enter(&[DRAW, time])?,
        UiCall::DrawConnecting { overlay } => {
            guest.with(|trap| {
                trap.publish_download();
                Ok(())
            })?;
            // Only drawing tells it the time.
            let time = guest.with(|trap| Ok(trap.host.time()))?;
            guest.enter(&[DRAW, time])?;
            guest.enter(&[DRAW_CONNECTING, overlay.into()])?
        }
        UiCall::ConsoleCommand(words) => {
            guest.set_arguments(words);
            let time = guest.with(|trap| Ok(trap.host.time()))?;
            return Ok((guest.enter(&[Ui::CONSOLE_COMMAND, time])? != 0).into());
        }
        UiCall::Shutdown => guest.enter(&[SHUTDOWN])?,
    };
    Ok(Reply::Nothing)
}

fn coverage(guest: &mut Guest<'_, Ui>) -> Result<Coverage> {
    Ok(match guest.with(|trap| Ok(trap.host.catchers().ui))? {
        false => Coverage::Hidden,
        true if guest.enter(&[IS_FULLSCREEN])? != 0 => Coverage::Full,
        true => Coverage::Overlay,
    })
}

/// Text fields expect Backspace, and a letter with Ctrl, to type a control character as well.
fn press(guest: &mut Guest<'_, Ui>, key: u16) -> Result<i32> {
    guest.enter(&[KEY_EVENT, key.into(), 1])?;
    let (is_open, ctrl) = guest.with(|trap| Ok((trap.host.catchers().ui, trap.host.is_down(CTRL))))?;
    let letter = if key == BACKSPACE { Some(b'h') } else { u8::try_from(key).ok().filter(|_| ctrl) };
    match letter.filter(|letter| is_open && letter.is_ascii_lowercase()) {
        Some(letter) => guest.enter(&[KEY_EVENT, i32::from(letter - b'a' + 1) | CHARACTER, 1]),
        None => Ok(0),
    }
}
