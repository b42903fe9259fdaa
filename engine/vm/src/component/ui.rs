//! The `ui` world.

use harena_common::Common;
use wasmtime::Result;
use wasmtime::component::HasSelf;

use super::bindings::client;
use super::bindings::ui::Ui;
use super::bindings::ui::exports::harena::engine::ui_events as wit;
use super::instance::Instance;
use crate::host::{self, Phase, UiHost};
use crate::sandbox::Context;
use crate::{Coverage, Fault, Lendable, LoadError, Menu, Reply, Runtime, Source, UiCall};

/// A running ui.
pub struct UiModule(Instance<dyn UiHost, (), Ui>);

impl UiModule {
    /// Instantiates a ui. [`UiCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let instance = Instance::new(runtime, source, |store, component, linker| {
            Ui::add_to_linker::<_, HasSelf<_>>(linker, |context| context)?;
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
        UiCall::Motion(_) | UiCall::DrawConnecting { .. } => Reply::Nothing,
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

    fn configstring(&mut self, index: u16) -> Result<String> {
        self.syscall("configstring", |engine| {
            Ok(engine.host.configstring(host::configstring(index)?).to_owned())
        })
    }
}
