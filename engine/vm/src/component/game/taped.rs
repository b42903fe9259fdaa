//! A component game as something to record and replay.

use harena_protocol::UserCommand;
use wasmtime::component::{Instance, TypedFunc, WasmList};
use wasmtime::error::Context as _;
use wasmtime::{Result, Store};

use super::{GameContext, GameModule, dispatch};
use crate::compiler::window::{FILL, VIEW};
use crate::sandbox::{MAX_SYSCALL_BYTES, brief};
use crate::tape::{Cue, Digest, Landmarks, MAX_ANSWER_BYTES, Tape, Taped};
use crate::{Fault, GameCallOf, LoadError, Runtime, Source};

/// The way to a component's memory that the compiler has added.
pub(super) struct Window {
    instance: Instance,
    view: TypedFunc<(), (WasmList<u8>,)>,
}

impl Window {
    pub fn find(store: &mut Store<GameContext>, instance: Instance) -> Option<Self> {
        Some(Self { view: instance.get_typed_func(store, VIEW).ok()?, instance })
    }
}

impl Taped for GameModule {
    fn load(runtime: &Runtime, source: &Source) -> std::result::Result<Self, LoadError> {
        Self::load(runtime, source)
    }

    fn tape(&mut self) -> &mut Tape {
        &mut self.0.context().tape
    }

    fn look(&mut self, look: &mut dyn FnMut(&[u8], Landmarks)) {
        // A game that has trapped cannot be entered, and then there is nothing to see.
        let _ = self.0.call_alone(true, |exports, store| {
            let Some(window) = &exports.window else { return Ok(()) };
            store.set_hostcall_fuel(usize::MAX);
            let viewed = window.view.call(&mut *store, ());
            store.set_hostcall_fuel(MAX_SYSCALL_BYTES);
            look(viewed?.0.as_le_slice(&*store), Landmarks::default());
            Ok(())
        });
    }

    fn resume(&mut self, memory: &[u8], _: Landmarks) -> std::result::Result<(), Fault> {
        self.0.call_alone(true, |exports, store| {
            let window = exports.window.as_ref().context("it has no memory")?;
            window.instance.get_typed_func::<(&[u8],), ()>(&mut *store, FILL)?.call(store, (memory,))
        })
    }

    fn replay_call(&mut self) -> std::result::Result<(), Fault> {
        let call = self.0.call_alone(false, |_, store| next_call(store))?;
        self.0.call_alone(call.is_start(), |exports, store| {
            let reply = dispatch(exports, store, call)?;
            let player = store.data_mut().tape.player()?;
            player.expect(Cue::Return(Digest::of(&reply)), || format!("a return with {}", brief(&reply)))
        })
    }
}

fn next_call(store: &mut Store<GameContext>) -> Result<GameCallOf<Vec<String>, Vec<UserCommand>, Vec<u8>>> {
    let player = store.data_mut().tape.player()?;
    if player.next_cue()? != Some(Cue::Call) {
        return Err(player.damaged());
    }
    let call = player.take_within(MAX_SYSCALL_BYTES + MAX_ANSWER_BYTES)?;
    player.note_call(brief(&call), if let GameCallOf::RunFrame(time) = call { Some(time) } else { None });
    Ok(call)
}
