//! The `keys` interface, for cgame and ui.

use harena_formats::text::narrow;
use wasmtime::Result;

use super::bindings::keys as wit;
use crate::host::KeyHost;
use crate::sandbox::{Context, Engine};

impl<H: KeyHost + ?Sized, L> wit::Host for Context<H, L> {
    fn is_down(&mut self, key: u16) -> Result<bool> {
        self.syscall(
            "is-down",
            |Engine { host, .. }| Ok(u8::try_from(key).is_ok_and(|key| host.is_down(key))),
        )
    }

    fn name(&mut self, key: u16) -> Result<String> {
        self.syscall("name", |Engine { host, .. }| {
            Ok(u8::try_from(key).map_or(String::new(), |key| host.key_name(key)))
        })
    }

    fn binding(&mut self, key: u16) -> Result<String> {
        self.syscall("binding", |Engine { host, .. }| {
            Ok(u8::try_from(key).map_or("", |key| host.binding(key)).to_owned())
        })
    }

    fn bound_to(&mut self, commands: String) -> Result<Vec<u16>> {
        self.syscall("bound-to", |Engine { host, .. }| {
            let text = narrow(commands);
            let runs_it = |&key: &u8| !text.is_empty() && host.binding(key).eq_ignore_ascii_case(&text);
            Ok((0..=u8::MAX).filter(runs_it).map(u16::from).collect())
        })
    }
}
