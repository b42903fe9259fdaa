//! The library's own variables, through which an old game configures it.

use std::collections::BTreeMap;

use harena_formats::text;

use super::Slip;

const MAX_COUNT: usize = 512;
const MAX_BYTES: usize = 1023;

/// What these are until a game sets them. Any other is empty.
const DEFAULTS: [(&str, &str); 16] = [
    ("cmd_grappleoff", "grappleoff"),
    ("cmd_grappleon", "grappleon"),
    ("droppedweight", "1000"),
    ("g_gametype", "0"),
    ("itemconfig", "items.c"),
    ("matchfile", "match.c"),
    ("maxclients", "128"),
    ("maxentities", "1024"),
    ("rchatfile", "rchat.c"),
    ("rndfile", "rnd.c"),
    ("sv_gravity", "800"),
    ("synfile", "syn.c"),
    ("weapindex_bfg10k", "9"),
    ("weapindex_grapple", "10"),
    ("weapindex_rocketlauncher", "5"),
    ("weaponconfig", "weapons.c"),
];

/// Texts by name, in any letter case. They have nothing to do with cvars.
#[derive(Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Gives a variable a value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Slip> {
        let key = name.to_ascii_lowercase();
        let is_too_long = text::len(name).max(text::len(value)) > MAX_BYTES;
        if is_too_long || self.0.len() == MAX_COUNT && !self.0.contains_key(&key) {
            return Err(Slip(format!("the library holds {MAX_COUNT} variables of {MAX_BYTES} bytes")));
        }
        self.0.insert(key, value.to_owned());
        Ok(())
    }

    /// A variable's value.
    pub fn text(&self, name: &str) -> &str {
        let key = name.to_ascii_lowercase();
        let default = || DEFAULTS.iter().find(|(known, _)| *known == key).map(|(_, value)| *value);
        self.0.get(&key).map(String::as_str).or_else(default).unwrap_or_default()
    }

    /// A variable's value, if it is a finite number.
    pub fn number(&self, name: &str) -> Option<f32> {
        self.text(name).trim_ascii().parse().ok().filter(|number: &f32| number.is_finite())
    }

    /// Whether a variable is a number other than zero.
    pub fn is_on(&self, name: &str) -> bool {
        self.number(name).is_some_and(|number| number != 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_some_have_defaults() {
        let mut variables = Variables::default();
        assert_eq!((variables.text("SynFile"), variables.text("other")), ("syn.c", ""));

        variables.set("SYNFILE", "mine.c").unwrap();
        variables.set("droppedweight", "nan").unwrap();

        assert_eq!(variables.text("synfile"), "mine.c");
        assert_eq!((variables.number("droppedweight"), variables.number("sv_gravity")), (None, Some(800.0)));
    }

    #[test]
    fn a_full_table_still_takes_new_values_for_old_names() {
        let mut variables = Variables::default();
        let taken = (0..600).filter(|number| variables.set(&number.to_string(), "1").is_ok()).count();

        assert_eq!(taken, MAX_COUNT);
        assert!(variables.set("7", "0").is_ok() && !variables.is_on("7") && variables.is_on("8"));
        assert!(variables.set("7", &"x".repeat(1024)).is_err());
    }
}
