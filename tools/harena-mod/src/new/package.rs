//! A template's crate is a member of Harena's workspace. A new mod's stands alone, under its own name.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, Value, value};

use crate::project::PRIVATE;
use crate::rust::sdk;

/// What Rust, cargo or a template's dependencies have a use for.
const RESERVED: &str = "abstract alloc as async await become bitflags box break build const continue core crate \
    deps do dyn else enum examples extern false final fn for gen glam if impl in incremental let loop macro match \
    mod move mut override priv proc_macro pub ref return self serde static std struct super test trait true try \
    type typeof unsafe unsized use virtual where while yield";

const ABOUT_THE_SDK: &str = "
# harena-mod keeps the SDK in .harena, and puts it back there when it is missing, as after a clone.
";

const ENDING: &str = r#"
[workspace]
exclude = [".harena"]

# For `harena-mod build` and `run`. Most of a reload is the engine compiling the module, so small is quick.
[profile.dev]
opt-level = "s"
debug = "line-tables-only"

[profile.dev.package."*"]
debug-assertions = false
overflow-checks = false
incremental = false

[profile.dev.build-override]
debug = false

# Tests only drive the match, so they need not be fast.
[profile.test]
opt-level = 0

# For `harena-mod pack` and `--release`. Line tables put file and line in a fault's backtrace.
[profile.release]
debug = "line-tables-only"
lto = true
codegen-units = 1
"#;

/// The renaming of a template's crate.
pub struct Package<'a> {
    old: &'a str,
    new: String,
}

impl<'a> Package<'a> {
    /// For the mod `name`, whose crate has that name too if it can.
    pub fn new(template: &'a str, name: &str) -> Self {
        let (name, word) = (name.to_ascii_lowercase(), identifier(name).to_ascii_lowercase());
        let is_taken = word.starts_with("harena_") || RESERVED.split(' ').any(|taken| taken == word);
        let is_number = name.starts_with(|first: char| first.is_ascii_digit());
        Self { old: template, new: if is_taken || is_number { format!("mod-{name}") } else { name } }
    }

    /// A source file, with the paths that start at the crate changed.
    pub fn source(&self, text: &str) -> String {
        let (old, new) = (format!("{}::", identifier(self.old)), format!("{}::", identifier(&self.new)));
        let mut pieces = text.split(&old);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let is_inner = done.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '_' | ':'));
            done + if is_inner { &old } else { &new } + piece
        })
    }

    /// A `Cargo.toml`, with all that it took from the workspace written out.
    pub fn manifest(&self, text: &str) -> Result<String> {
        let (mut manifest, whole) = (text.parse::<DocumentMut>()?, sdk::workspace()?);
        let workspace = &whole["workspace"];
        manifest.remove("lints");

        let package = manifest["package"].as_table_mut().context("the template has no [package]")?;
        inherit(package, |key, _| workspace["package"].get(key)?.as_value().cloned())?;
        package.remove("description");
        package["name"] = value(&self.new);
        package["version"] = value("0.1.0");

        for name in ["dependencies", "dev-dependencies"] {
            if let Some(table) = manifest.get_mut(name).and_then(Item::as_table_mut) {
                inherit(table, |key, own| dependency(workspace["dependencies"].get(key)?, own))?;
            }
        }
        if let Some(table) = manifest.get_mut("dependencies").and_then(Item::as_table_mut) {
            table.decor_mut().set_prefix(ABOUT_THE_SDK);
        }
        let binaries = manifest.get_mut("bin").and_then(Item::as_array_of_tables_mut);
        for binary in binaries.into_iter().flat_map(|binaries| binaries.iter_mut()) {
            let module = binary["name"].as_str().and_then(|name| name.rsplit('-').next()).unwrap_or_default();
            binary["name"] = value(format!("{}-{module}", self.new));
        }
        Ok(manifest.to_string() + ENDING)
    }
}

/// Replaces each `KEY.workspace = true` with what `find` gives for it.
fn inherit(table: &mut Table, find: impl Fn(&str, &Item) -> Option<Value>) -> Result<()> {
    for (mut key, item) in table.iter_mut().filter(|(_, item)| item.get("workspace").is_some()) {
        let found = find(&key, item).with_context(|| format!("the workspace has no {}", key.get()))?;
        *item = Item::Value(found.decorated(" ", ""));
        key.fmt();
    }
    Ok(())
}

fn dependency(shared: &Item, own: &Item) -> Option<Value> {
    let features = |item: &Item| item.get("features").and_then(Item::as_array).cloned().unwrap_or_default();
    let features: Array = features(shared).into_iter().chain(features(own)).collect();
    let mut table = match shared.as_value()? {
        Value::InlineTable(table) => table.clone(),
        version if features.is_empty() => return Some(version.clone()),
        version => [("version", version.clone())].into_iter().collect(),
    };
    if let Some(path) = shared.get("path").and_then(Item::as_str) {
        table.insert("path", format!("{PRIVATE}/{path}").into());
    }
    if !features.is_empty() {
        table.insert("features", features.into());
    }
    table.fmt();
    Some(table.into())
}

fn identifier(name: &str) -> String {
    name.replace('-', "_")
}
