//! The `ui` world.

mod menus;
mod servers;

use harena_common::Common;
use wasmtime::Result;

use super::bindings::client;
use super::bindings::ui::Ui;
use super::bindings::ui::exports::harena::engine::ui_events as wit;
use super::instance::Instance;
use crate::host::{self, Awaited, DemoProgress, Download, Joining, Phase, UiHost};
use crate::sandbox::Context;
use crate::{Coverage, Fault, Lendable, LoadError, Menu, Reply, Runtime, Source, UiCall};

/// A running ui.
pub struct UiModule(Instance<dyn UiHost, (), Ui>);

impl UiModule {
    /// Instantiates a ui. [`UiCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let instance = Instance::new(runtime, source, |store, component, linker| {
            super::linker::ui(linker)?;
            Ui::instantiate(store, component, linker)
        });
        instance.map(Self)
    }

    /// Calls the ui, which has `common` and `host` meanwhile.
    pub fn call<H: UiHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: UiCall<'_>,
    ) -> Result<Reply, Fault> {
        let starting = matches!(call, UiCall::Init | UiCall::Open(_));
        self.0
            .call((common, host), (|host| host, |host| host), starting, |ui, store| dispatch(ui, store, call))
    }
}

type UiContext = Context<dyn UiHost, ()>;

fn dispatch(ui: &Ui, store: &mut wasmtime::Store<UiContext>, call: UiCall<'_>) -> Result<Reply> {
    let ui = ui.harena_engine_ui_events();
    Ok(match call {
        UiCall::Init => ui.call_init(store)?.into(),
        UiCall::Open(Menu::Closed) => ui.call_open(store, wit::Menu::Closed)?.into(),
        UiCall::Open(Menu::Main) => ui.call_open(store, wit::Menu::Main)?.into(),
        UiCall::Open(Menu::InGame) => ui.call_open(store, wit::Menu::InGame)?.into(),
        UiCall::ShowError(message) => ui.call_show_error(store, message)?.into(),
        UiCall::Coverage => Reply::Coverage(match ui.call_current_coverage(store)? {
            wit::Coverage::Hidden => Coverage::Hidden,
            wit::Coverage::Overlay => Coverage::Overlay,
            wit::Coverage::Full => Coverage::Full,
        }),
        UiCall::Key(key, down) => ui.call_key(store, key, down)?.into(),
        UiCall::Character(character) => ui.call_character(store, character)?.into(),
        UiCall::Pointer(position) => ui.call_pointer(store, position.x, position.y)?.into(),
        UiCall::Draw(time) => ui.call_draw(store, time)?.into(),
        UiCall::ConsoleCommand(words) => ui.call_console_command(store, words)?.into(),
        UiCall::Shutdown => ui.call_shutdown(store)?.into(),
        UiCall::DrawConnecting { overlay: false } => {
            let time = store.data_mut().engine()?.host.time();
            ui.call_draw_connecting(store, time)?.into()
        }
        UiCall::Motion(_) | UiCall::DrawConnecting { overlay: true } => Reply::Nothing,
    })
}

impl client::Host for UiContext {
    fn current_phase(&mut self) -> Result<client::Phase> {
        self.syscall("current-phase", |engine| {
            Ok(match engine.host.phase() {
                Phase::Disconnected => client::Phase::Disconnected,
                Phase::Connecting => client::Phase::Connecting,
                Phase::Loading => client::Phase::Loading,
                Phase::Playing => client::Phase::Playing,
            })
        })
    }

    fn current_joining(&mut self) -> Result<Option<client::Joining>> {
        self.syscall("current-joining", |engine| Ok(engine.host.joining().map(Into::into)))
    }

    fn server_name(&mut self) -> Result<String> {
        self.syscall("server-name", |engine| Ok(engine.host.server_name().to_owned()))
    }

    fn is_demo(&mut self) -> Result<bool> {
        self.syscall("is-demo", |engine| Ok(engine.host.is_demo()))
    }

    fn current_playback(&mut self) -> Result<Option<client::Playback>> {
        self.syscall("current-playback", |engine| {
            let lower = |DemoProgress { position, length, paused, speed }| client::Playback {
                position,
                length,
                paused,
                speed,
            };
            Ok(engine.host.playback().map(lower))
        })
    }

    fn own_slot(&mut self) -> Result<Option<u8>> {
        self.syscall("own-slot", |engine| Ok(engine.host.slot()))
    }

    fn configstring(&mut self, index: u16) -> Result<String> {
        self.syscall("configstring", |engine| {
            Ok(engine.host.configstring(host::configstring(index)?).to_owned())
        })
    }
}

impl From<Joining> for client::Joining {
    fn from(Joining { awaited, attempts, message, download }: Joining) -> Self {
        let awaited = match awaited {
            Awaited::Address => client::Awaited::Address,
            Awaited::Challenge => client::Awaited::Challenge,
            Awaited::Admission => client::Awaited::Admission,
            Awaited::Gamestate => client::Awaited::Gamestate,
        };
        Self { awaited, attempts, message, download: download.map(Into::into) }
    }
}

impl From<Download> for client::Download {
    fn from(Download { name, received, size, elapsed, files_left }: Download) -> Self {
        Self { name, received, size, elapsed: elapsed.as_millis().try_into().unwrap_or(u32::MAX), files_left }
    }
}
