//! The commands that keys run.

use std::collections::BTreeMap;

use harena_common::Common;
use harena_console::{Command, Commands, Rights, saved_command};
use harena_formats::text;

use super::{Key, pad};

/// The longest text that a key can be bound to, in bytes.
const MAX_BIND: usize = 8191;

type Run = fn(&mut Binds, &mut Common, &Command);

const COMMANDS: [(&str, &str, Run); 4] = [
    ("bind", "Give a key its commands, or show them: bind <key> [commands]", Binds::bind),
    ("unbind", "Take away a key's commands: unbind <key>", Binds::unbind),
    ("unbindall", "Take away every key's commands", Binds::unbind_all),
    ("bindlist", "List the keys and their commands", Binds::list),
];

/// Each key's text, which runs with the rights of whoever bound it.
#[derive(Default, Clone)]
pub(crate) struct Binds {
    bound: BTreeMap<Key, (String, Rights)>,
    /// What each held key ran, so that its release matches even if it has been bound anew since.
    held: BTreeMap<Key, (String, Rights)>,
    /// Whether they differ from those last saved.
    pub changed: bool,
}

impl Binds {
    pub fn declare(commands: &mut Commands) {
        COMMANDS.iter().for_each(|(name, help, _)| commands.declare(name, help));
    }

    /// Runs `command` if it is about binds, and returns whether it is.
    pub fn execute(&mut self, common: &mut Common, command: &Command) -> bool {
        let found = COMMANDS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(command.args.name()));
        found.map(|(.., run)| run(self, common, command)).is_some()
    }

    /// Queues a key's commands. Each `+button` is told the key, so that two keys can hold one button.
    pub fn press(&mut self, common: &mut Common, key: Key) {
        let Some((text, rights)) = self.bound.get(&key).filter(|_| !self.held.contains_key(&key)) else {
            return;
        };
        for part in text.split(';').map(str::trim) {
            match part.starts_with('+') {
                true => common.queue(&format!("{part} {}", key.0), *rights),
                false => common.queue(part, *rights),
            }
        }
        self.held.insert(key, (text.clone(), *rights));
    }

    /// Queues a `-button` for each `+button` that the key's press ran.
    pub fn release(&mut self, common: &mut Common, key: Key) {
        let Some((text, rights)) = self.held.remove(&key) else { return };
        for button in text.split(';').filter_map(|part| part.trim().strip_prefix('+')) {
            common.queue(&format!("-{button} {}", key.0), rights);
        }
    }

    pub fn release_all(&mut self, common: &mut Common) {
        while let Some(&key) = self.held.keys().next() {
            self.release(common, key);
        }
    }

    /// Binds a gamepad's keys, unless the player has bound any.
    pub fn lay_out_pad(&mut self, common: &mut Common) {
        if self.bound.range(Key::PAD).next().is_none() {
            let keys = pad::LAYOUT.into_iter().filter_map(|(name, text)| Some((Key::named(name)?, text)));
            keys.for_each(|(key, text)| self.set(common, key, text, Rights::Operator));
        }
    }

    /// What a key runs; empty if it is not bound.
    pub fn text(&self, key: Key) -> &str {
        self.bound.get(&key).map_or("", |(text, _)| text)
    }

    /// Binds a key, or with no text unbinds it.
    pub fn set(&mut self, common: &mut Common, key: Key, text: &str, rights: Rights) {
        if text::len(text) > MAX_BIND {
            return common.warn(format_args!("bind {key}: a key holds {MAX_BIND} bytes of commands"));
        }
        match text {
            "" => self.bound.remove(&key),
            _ => self.bound.insert(key, (text.to_owned(), rights)),
        };
        self.changed = true;
    }

    /// Config text that restores these binds.
    pub fn config(&self) -> String {
        let lines = self
            .bound
            .iter()
            .map(|(key, (text, rights))| saved_command("bind", &key.to_string(), text, *rights));
        std::iter::once("unbindall\n".to_owned()).chain(lines).collect()
    }

    fn bind(&mut self, common: &mut Common, command: &Command) {
        let Some(key) = key_argument(common, command) else { return };
        let text = command.args.rest(2);
        if command.args.len() == 2 {
            match self.bound.get(&key) {
                Some((text, _)) => common.println(format_args!("\"{key}\" = \"{text}\"")),
                None => common.println(format_args!("\"{key}\" is not bound")),
            }
        } else {
            self.set(common, key, &text, command.rights);
        }
    }

    fn unbind(&mut self, common: &mut Common, command: &Command) {
        self.changed |= key_argument(common, command).and_then(|key| self.bound.remove(&key)).is_some();
    }

    fn unbind_all(&mut self, _: &mut Common, _: &Command) {
        self.bound.clear();
        self.changed = true;
    }

    fn list(&mut self, common: &mut Common, _: &Command) {
        self.bound.iter().for_each(|(key, (text, _))| common.println(format_args!("{key:14} \"{text}\"")));
    }
}

fn key_argument(common: &mut Common, command: &Command) -> Option<Key> {
    let (name, word) = (command.args.name(), command.args.get(1));
    let key = Key::named(word);
    match key {
        None if word.is_empty() => common.println(format_args!("usage: {name} <key>")),
        None => common.println(format_args!("{name}: \"{word}\" is not a key")),
        Some(_) => {}
    }
    key
}
