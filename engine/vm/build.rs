//! Lists the imports of each world in `wit/`, for `src/component/linker.rs`.
//!
//! That is how a new syscall is traced, profiled and recorded with no code of its own.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use wit_parser::{Function, Resolve, WorldItem};

const WIT: &str = "../../wit";

/// What a game says through these depends on nothing, and they tell it nothing. A replay runs them for real, so
/// a panic is the module's own, and code that prints more still fits the recording.
const OFF_TAPE: [&str; 2] = ["system.print", "system.fail"];

/// The names in WIT that the bindings end with an underscore.
const KEYWORDS: [&str; 9] = ["box", "continue", "loop", "match", "move", "ref", "type", "use", "yield"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={WIT}");
    let mut resolve = Resolve::new();
    let (package, _) = resolve.push_dir(WIT)?;
    let package = &resolve.packages[package];
    let version = package.name.version.as_ref().ok_or("the package has no version")?;

    let mut code =
        format!("/// The version of the interface.\npub(super) const VERSION: &str = \"{version}\";\n");
    for world in ["game", "cgame", "ui"] {
        code += &format!("world! {{ {world}\n");
        for item in resolve.worlds[package.worlds[world]].imports.values() {
            let WorldItem::Interface { id, .. } = item else {
                return Err("only interfaces can be imported".into());
            };
            let interface = &resolve.interfaces[*id];
            let name = interface.name.as_deref().ok_or("an interface has no name")?;
            let rows: String =
                interface.functions.values().map(|function| row(world, name, function)).collect();
            code += &format!("    {} \"{name}\" {{\n{rows}    }}\n", identifier(name));
        }
        code += "}\n";
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("worlds.rs"), code)?)
}

fn row(world: &str, interface: &str, function: &Function) -> String {
    let name = &function.name;
    let is_taped = world == "game" && !OFF_TAPE.contains(&format!("{interface}.{name}").as_str());
    let parameters =
        function.params.iter().enumerate().map(|(index, it)| format!("p{index} \"{}\"", it.name));
    format!(
        "        {} {} \"{name}\" ({}) -> {};\n",
        if is_taped { "taped" } else { "watched" },
        identifier(name),
        parameters.collect::<Vec<_>>().join(", "),
        if function.result.is_some() { "one" } else { "none" },
    )
}

fn identifier(name: &str) -> String {
    name.replace('-', "_") + if KEYWORDS.contains(&name) { "_" } else { "" }
}
