//! Arguments in Quake's form: `+set name value +command argument`.

use std::ffi::{OsStr, OsString};

use harena_console::Args;
use harena_formats::text;

use crate::StartError;

/// The command line, with the words as the shell split them.
#[derive(Clone, Default)]
pub(crate) struct CommandLine {
    /// Each `+set`, in order. A value may be a host path, so it is not yet game text.
    sets: Vec<(String, OsString)>,
    /// Settings in game text that come from elsewhere, and count as further `+set`s.
    pub more: Vec<(String, String)>,
    /// Every other command, in order.
    pub commands: Vec<Args>,
}

impl CommandLine {
    pub fn parse(arguments: &[OsString]) -> Result<Self, StartError> {
        let mut line = Self::default();
        for group in arguments.chunk_by(|_, next| !starts_command(next)) {
            if !starts_command(&group[0]) {
                return Err(StartError::StrayArgument(group[0].clone()));
            }
            let mut words: Vec<String> = group.iter().map(|word| game_text(word)).collect();
            words[0].remove(0);
            match &words[..] {
                [set, name, ..] if set.eq_ignore_ascii_case("set") => {
                    line.sets.push((name.clone(), group[2..].join(OsStr::new(" "))));
                }
                _ => line.commands.push(Args::from_words(words)),
            }
        }
        Ok(line)
    }

    /// The value that the last `+set name` gave, unless it is empty.
    pub fn value(&self, name: &str) -> Option<&OsStr> {
        let (_, value) = self.sets.iter().rfind(|(other, _)| other.eq_ignore_ascii_case(name))?;
        Some(value.as_os_str()).filter(|value| !value.is_empty())
    }

    /// Like [`Self::value`], as game text.
    pub fn text(&self, name: &str) -> Option<String> {
        let last = self.sets().filter(|(other, _)| other.eq_ignore_ascii_case(name)).last();
        last.map(|(_, value)| value).filter(|value| !value.is_empty())
    }

    /// Adds a `+set`, which wins over those that were given.
    pub fn set(&mut self, name: &str, value: &OsStr) {
        self.sets.push((name.to_owned(), value.to_owned()));
    }

    /// Drops every `+set name`.
    pub fn unset(&mut self, name: &str) {
        self.sets.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
    }

    /// The `+set`s, as arguments again.
    pub fn set_arguments(&self) -> Vec<OsString> {
        self.sets.iter().flat_map(|(name, value)| ["+set".into(), name.into(), value.clone()]).collect()
    }

    /// The name and value of each `+set`, as game text.
    pub fn sets(&self) -> impl Iterator<Item = (String, String)> {
        self.sets.iter().map(|(name, value)| (name.clone(), game_text(value))).chain(self.more.clone())
    }
}

/// Whether `argument` is a `+command`, and not a value such as `+5` or `"+forward; wait"`.
fn starts_command(argument: &OsStr) -> bool {
    match argument.as_encoded_bytes() {
        [] | [_] | [_, b'0'..=b'9' | b'.', ..] => false,
        [first, name @ ..] => *first == b'+' && !name.iter().any(|&byte| byte <= b' ' || byte == b';'),
    }
}

fn game_text(word: &OsStr) -> String {
    text::decode(word.as_encoded_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(arguments: &[&str]) -> Result<CommandLine, StartError> {
        CommandLine::parse(&arguments.iter().map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn each_argument_stays_one_word() {
        let line = parse(&["+say", "a; quit", "c++", "++attack", "+SET", "x", "+back; wait", "+5"]).unwrap();
        let commands: Vec<_> = line.commands.iter().map(Args::words).collect();
        assert_eq!(commands, [&["say", "a; quit", "c++"][..], &["+attack"]]);
        assert_eq!(line.text("X").unwrap(), "+back; wait +5");
    }

    #[test]
    fn an_argument_before_any_command_is_explained() {
        for stray in ["oa_dm1", "--map", "+map oa_dm1"] {
            let message = parse(&[stray, "+quit"]).err().unwrap().to_string();
            assert!(message.contains(stray) && message.contains("+set"), "{message}");
        }
    }
}
