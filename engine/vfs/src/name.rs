//! File names as the game spells them.

use harena_formats::text;

use crate::VfsError;
use crate::chosen::GAME_DATA;
use crate::download::DOWNLOADS;
use crate::key::KEY_FILE;
use crate::roots::MATCHES;

/// The longest name, in bytes.
const MAX_LENGTH: usize = 255;

/// A relative path that cannot climb out of its folder.
pub(crate) struct Name<'a> {
    /// As the caller spelled it, for messages.
    pub text: &'a str,
    /// In lower case, with single forward slashes: how paks are indexed.
    pub key: String,
}

impl<'a> Name<'a> {
    pub fn parse(text: &'a str) -> Result<Self, VfsError> {
        if text::len(text) > MAX_LENGTH {
            return Err(VfsError::refused(text::truncate(text, 64), "the name is longer than 255 bytes"));
        }
        if components(text).any(|component| component == "..") {
            return Err(VfsError::refused(text, "a name cannot contain \"..\""));
        }
        Ok(Self { text, key: key(text) })
    }

    pub fn components(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        components(self.text)
    }

    /// The last component, in lower case.
    pub fn file_name(&self) -> &str {
        self.key.rsplit('/').next().unwrap_or_default()
    }

    /// Whether every platform takes this name to mean the same ordinary file.
    pub fn is_portable(&self) -> bool {
        self.components().all(is_portable)
    }
}

/// Whether `name` is one ordinary file or folder name on every platform, as a mod's must be.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && text::len(name) <= MAX_LENGTH && !name.contains(['/', '\\']) && is_portable(name)
}

/// Whether `name` can be a game's folder: a plain name that the engine has no other use for in the home.
pub fn is_game_name(name: &str) -> bool {
    // On Windows `DOWNLO~1` is another name for `downloads`.
    let is_alias = name.split('~').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let taken = [DOWNLOADS, GAME_DATA, MATCHES, KEY_FILE, "policy.toml", "favorites.txt", "favorites.old"];
    let is_taken = taken.iter().any(|taken| taken.eq_ignore_ascii_case(name));
    is_plain_name(name) && !name.contains(';') && !is_alias && !is_taken
}

/// The spelling that all spellings of `name` share.
pub(crate) fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for component in components(name) {
        if !key.is_empty() {
            key.push('/');
        }
        key.push_str(component);
    }
    key.make_ascii_lowercase();
    key
}

fn components(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '\\']).filter(|component| !matches!(*component, "" | "."))
}

fn is_portable(component: &str) -> bool {
    !component.ends_with(['.', ' '])
        && !component.contains(|c: char| c.is_ascii_control() || r#":*?"<>|"#.contains(c))
        && !is_device(component)
}

/// Windows opens a device for these names in any folder, whatever the extension.
fn is_device(component: &str) -> bool {
    let stem = component.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt")).map(text::encode);
    matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || matches!(port.as_deref(), Some([b'0'..=b'9'] | [0xC2, 0xB9 | 0xB2 | 0xB3]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_slashes_do_not_change_the_key() {
        assert_eq!(key(r"/Models\Players//./Merman/skin.TGA"), "models/players/merman/skin.tga");
    }

    #[test]
    fn two_dots_are_refused_only_as_a_whole_component() {
        assert!(Name::parse(r"a\..\b").is_err());
        assert!(Name::parse("wait...what.txt").is_ok());
    }

    #[test]
    fn a_plain_name_is_one_portable_component() {
        for name in ["osp", "my mod", "q3ut4.3", "console", "com10"] {
            assert!(is_plain_name(name), "{name}");
        }
        for name in ["", ".", "..", "a/b", r"a\b", "c:", "mod.", "mod ", "NUL", "com1.x", "a\nb"] {
            assert!(!is_plain_name(name), "{name}");
        }
        for name in ["Downloads", "DOWNLO~1", "policy.toml", "qkey", "a;b", "a/b"] {
            assert!(!is_game_name(name), "{name}");
        }
    }
}
