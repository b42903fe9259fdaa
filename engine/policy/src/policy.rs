//! `policy.toml`: what the operator or player grants to each mod.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use harena_formats::text;
use toml_edit::{Array, Item, Table, TableLike, Value};

use crate::reader::{Entry, Reader, Result};
use crate::{FORMAT, Permissions};

/// The SHA-256 of a module's file. It prints as `sha256sum` would.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub [u8; 32]);

/// What a policy says of one mod.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grant {
    /// What the mod may do beyond the safe default.
    pub permissions: Permissions,
    /// The only files that may run as its modules. With `None` any may.
    pub pins: Option<BTreeSet<Digest>>,
}

/// The whole file. Without one, every mod runs and has the safe default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    /// Whether only pinned modules, and the stock ones, may run.
    pub pinned_only: bool,
    /// By the mod's folder name, in lower case.
    mods: BTreeMap<String, Grant>,
}

impl Policy {
    /// Its name in the home folder, where no module can reach it.
    pub const FILE: &str = "policy.toml";

    /// Reads a policy, which messages call `file`. A slip is an error, so that it never passes for a rule.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let reader = Reader::new(file, bytes)?;
        let mut policy = Self::default();
        for entry in reader.entries() {
            match entry.key.as_str() {
                "format" => {}
                "pinned_only" => policy.pinned_only = entry.flag()?,
                "mods" => {
                    for named in entry.table()? {
                        if policy.mods.insert(named.key.clone(), read_grant(&named)?).is_some() {
                            return Err(named.error("this mod is listed twice"));
                        }
                    }
                }
                _ => return Err(entry.error("unknown key; the keys are format, pinned_only and [mods.NAME]")),
            }
        }
        Ok(policy)
    }

    /// What it says of the mod in the folder `name`.
    pub fn of(&self, name: &str) -> Grant {
        self.mods.get(&name.to_ascii_lowercase()).cloned().unwrap_or_default()
    }

    /// The line that starts the part for the mod `name`.
    pub fn heading(name: &str) -> String {
        format!("[mods.{}]", toml_edit::Key::new(name).display_repr())
    }

    /// The policy in `bytes` with `more` granted to the mod `name`. Comments and all else stay.
    pub fn grant(file: &str, bytes: &[u8], name: &str, more: &Grant) -> Result<Vec<u8>> {
        let old = Self::parse(file, bytes)?.of(name);
        let permissions: Permissions =
            old.permissions.iter().chain(more.permissions.iter()).cloned().collect();
        let mut values = permissions.values();
        if let Some(pins) = &more.pins {
            let all: BTreeSet<_> = old.pins.iter().flatten().chain(pins).collect();
            values.push(("sha256", Array::from_iter(all.iter().map(ToString::to_string)).into()));
        }

        let mut document = Reader::new(file, bytes)?.document.into_mut();
        // With no key to stand before, comments count as the file's end, and would come after the grant.
        let mut comments = String::new();
        if document.is_empty() {
            comments = document.to_string().lines().flat_map(|line| [line, "\n"]).collect();
            document.set_trailing("");
        }
        *slot(document.as_table_mut(), "format") = toml_edit::value(FORMAT);
        let table = subtable(subtable(document.as_table_mut(), "mods"), name);
        for (key, mut value) in values {
            let slot = slot(table, key);
            if let Some(old) = slot.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *slot = Item::Value(value);
        }
        let bytes = text::encode(&format!("{comments}{document}"));
        // The sum of two lists may be too long to be read back.
        Self::parse(file, &bytes).map(|_| bytes)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn read_grant(table: &Entry) -> Result<Grant> {
    let mut grant = Grant::default();
    for entry in table.table()? {
        if entry.key == "sha256" {
            let pins: Option<_> = entry.strings()?.into_iter().map(read_digest).collect();
            grant.pins = Some(pins.ok_or_else(|| entry.error("expected 64 hexadecimal digits for each"))?);
        } else if !grant.permissions.read(&entry)? {
            return Err(entry.error(&format!("unknown key; the keys are sha256, {}", Permissions::KEYS)));
        }
    }
    Ok(grant)
}

fn read_digest(text: &str) -> Option<Digest> {
    let digits: Vec<u32> = text.trim().chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let digits: [u32; 64] = digits.try_into().ok()?;
    Some(Digest(std::array::from_fn(|at| (digits[2 * at] * 16 + digits[2 * at + 1]) as u8)))
}

/// The place of `key` in any letter case, which is made if there is none.
fn slot<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut Item {
    let spelled = table.iter().map(|(known, _)| known).find(|known| known.eq_ignore_ascii_case(key));
    let spelled = spelled.unwrap_or(key).to_owned();
    table.entry(&spelled).or_insert(Item::Value(Value::from(false)))
}

fn subtable<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    if !table.iter().any(|(known, _)| known.eq_ignore_ascii_case(key)) {
        let mut new = Table::new();
        new.set_implicit(true);
        table.insert(key, Item::Table(new));
    }
    slot(table, key).as_table_like_mut().expect("the policy has been read, so this is a table")
}
