//! The `keys` interface, for cgame and ui.

use harena_formats::text::narrow;
use wasmtime::Result;

use super::bindings::keys as wit;
use crate::host::{KEY_COUNT, KeyHost};
use crate::sandbox::{Context, Engine};

impl<H: KeyHost + ?Sized, L> wit::Host for Context<H, L> {
    fn is_down(&mut self, key: u16) -> Result<bool> {
        self.syscall("is-down", |Engine { host, .. }| Ok(key < KEY_COUNT && host.is_down(key)))
    }

    fn name(&mut self, key: u16) -> Result<String> {
        self.syscall("name", |Engine { host, .. }| {
            Ok(if key < KEY_COUNT { host.key_name(key) } else { String::new() })
        })
    }

    fn binding(&mut self, key: u16) -> Result<String> {
        self.syscall("binding", |Engine { host, .. }| {
            Ok(if key < KEY_COUNT { host.binding(key) } else { "" }.to_owned())
        })
    }

    fn bound_to(&mut self, commands: String) -> Result<Vec<u16>> {
        self.syscall("bound-to", |Engine { host, .. }| {
            let text = narrow(commands);
            let runs_it = |&key: &u16| !text.is_empty() && host.binding(key).eq_ignore_ascii_case(&text);
            Ok((0..KEY_COUNT).filter(runs_it).collect())
        })
    }
}
