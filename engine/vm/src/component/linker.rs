//! Joins each import of a world to its method of the bindings' traits, by way of the tape and the probes.
//!
//! `build.rs` makes the lists from the WIT.

use std::fmt::Debug;
use std::time::Instant;

use harena_common::Syscall;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use wasmtime::component::Linker;
use wasmtime::{Result, StoreContextMut, format_err};

use super::bindings;
use crate::sandbox::{self, Context, brief};
use crate::tape::{Cue, Digest, MAX_ANSWER_BYTES, MAX_REEL_BYTES, Tape};

/// A function with the arguments `A`.
struct Import<A> {
    name: &'static str,
    /// Puts each argument into words.
    show: fn(&A) -> Vec<String>,
}

impl<A> Import<A> {
    fn describe(&self, arguments: &A) -> String {
        format!("{}({})", self.name, (self.show)(arguments).join(", "))
    }
}

macro_rules! world {
    ($world:ident $($module:ident $interface:literal {
        $($hook:ident $method:ident $name:literal ($($argument:ident $label:literal),*) -> $results:ident;)*
    })*) => {
        /// Adds the imports of the world of this name.
        pub(super) fn $world<H: ?Sized + 'static, L: 'static>(linker: &mut Linker<Context<H, L>>) -> Result<()>
        where
            $(Context<H, L>: bindings::$module::Host,)*
        {
            $(
                let _instance = &mut linker.instance(&format!("harena:engine/{}@{VERSION}", $interface))?;
                $(_instance.func_wrap($name, |store, arguments| {
                    $hook(
                        store,
                        arguments,
                        |context, ($($argument,)*)| bindings::$module::Host::$method(context, $($argument),*),
                        Import {
                            name: concat!($interface, ".", $name),
                            show: |($($argument,)*)| vec![$(format!("{}: {}", $label, brief($argument))),*],
                        },
                    )
                    .map($results)
                })?;)*
            )*
            Ok(())
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/worlds.rs"));

fn none((): ()) {}

fn one<R>(result: R) -> (R,) {
    (result,)
}

/// Runs a syscall, and tells `vmtrace` and `vmprofile` of it.
#[inline]
fn watched<H: ?Sized, L, A, R: Debug>(
    mut store: StoreContextMut<'_, Context<H, L>>,
    arguments: A,
    body: impl FnOnce(&mut Context<H, L>, A) -> Result<R>,
    import: Import<A>,
) -> Result<R> {
    if !store.data().is_probed() {
        return body(store.data_mut(), arguments);
    }
    let syscall = Syscall { name: import.name, number: None };
    let question = store.data_mut().traces(syscall).then(|| import.describe(&arguments));
    let began = Instant::now();
    let outcome = body(store.data_mut(), arguments);
    let took = began.elapsed();
    let line = question.map(|question| match &outcome {
        Ok(_) if size_of::<R>() == 0 => question,
        Ok(answer) => format!("{question} = {}", brief(answer)),
        Err(_) => format!("{question} traps"),
    });
    sandbox::note_syscall(store, syscall, took, line);
    outcome
}

/// Like [`watched`], and records the answer; or else takes it from a recording, and does not run the syscall.
#[inline]
fn taped<H: ?Sized, L, A: Serialize, R: Debug + Serialize + DeserializeOwned>(
    store: StoreContextMut<'_, Context<H, L>>,
    arguments: A,
    body: impl FnOnce(&mut Context<H, L>, A) -> Result<R>,
    import: Import<A>,
) -> Result<R> {
    let again = Import { ..import };
    let through_tape = |context: &mut Context<H, L>, arguments: A| {
        if matches!(context.tape, Tape::Off) {
            return body(context, arguments);
        }
        let cue = Cue::Syscall(Digest::of(&(import.name, &arguments)));
        if let Tape::Playing(player) = &mut context.tape {
            player.expect(cue, || import.describe(&arguments))?;
            let limit = if import.name == "files.read" { MAX_REEL_BYTES } else { MAX_ANSWER_BYTES };
            let answer: std::result::Result<R, String> = player.take_within(limit)?;
            context.check_time()?;
            return answer.map_err(|cause| format_err!("{cause}"));
        }
        let outcome = body(context, arguments);
        context.tape.put(&(cue, outcome.as_ref().map_err(|error| format!("{error:#}"))));
        outcome
    };
    watched(store, arguments, through_tape, again)
}

/// The bindings derive nothing for a set of flags, so this records one by its bits. Nor can they make one from
/// bits, so a set that is read back, or lies in a record, lists its members.
macro_rules! taped_flags {
    ($flags:ty $(: $($member:ident)+)?) => {
        impl Serialize for $flags {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.as_array().serialize(serializer)
            }
        }

        $(impl<'de> Deserialize<'de> for $flags {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let [bits] = <[u32; 1]>::deserialize(deserializer)?;
                let members = [$(Self::$member),+].into_iter().filter(|member| member.as_array()[0] & bits != 0);
                Ok(members.fold(Self::empty(), |set, member| set | member))
            }
        })?
    };
}

taped_flags!(bindings::cvars::CvarFlags);
taped_flags!(bindings::navigation::Travel);
taped_flags!(bindings::navigation::Stance: ON_GROUND CROUCHED WATER_JUMPING TELEPORTED GRAPPLED);
taped_flags!(bindings::navigation::Incidents: LANDING HARD_LANDING TAKE_OFF WATER SLIME LAVA JUMP_PAD TELEPORTER);
