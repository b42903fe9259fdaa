//! Whether a component was built for this world, and for an interface that this engine has.

use harena_console::ModuleKind;
use wasmtime::Engine;
use wasmtime::component::Component;

use super::linker::VERSION;

const PACKAGE: &str = "harena:engine";

/// The version of the interface that `component` was built for, or why it cannot be a module of this `kind`.
pub(super) fn check(engine: &Engine, component: &Component, kind: ModuleKind) -> Result<String, String> {
    let form = component.component_type();
    let imports: Vec<_> = form.imports(engine).map(|(name, _)| name).collect();
    let exports: Vec<_> = form.exports(engine).map(|(name, _)| name).collect();
    judge(&imports, &exports, kind)
}

/// What to say of a module built for the version `theirs` that imports something which this engine lacks.
pub(super) fn lack(theirs: &str) -> String {
    format!("it was built for {PACKAGE}@{theirs}, and needs what this engine's {PACKAGE}@{VERSION} lacks")
}

fn judge(imports: &[&str], exports: &[&str], kind: ModuleKind) -> Result<String, String> {
    fn ours<'a>(name: &&'a str) -> Option<(&'a str, &'a str)> {
        name.strip_prefix(PACKAGE)?.strip_prefix('/')?.split_once('@')
    }
    let wanted = format!("{PACKAGE}/{kind}@{VERSION}");
    let mut worlds =
        exports.iter().filter_map(ours).filter_map(|(name, it)| Some((name.strip_suffix("-events")?, it)));
    let Some((world, version)) = worlds.next() else {
        let foreign = exports.iter().chain(imports).find(|name| name.contains(':') && ours(name).is_none());
        let hint = foreign.map_or_else(String::new, |name| format!(", but for one with {name}"));
        return Err(format!(
            "it does not work as a {kind} module: it was not built for the world {wanted}{hint}"
        ));
    };
    if world != kind.to_string() {
        return Err(format!(
            "it is a {world} module, not a {kind}: it was built for {PACKAGE}/{world}@{version}, not for {wanted}"
        ));
    }
    for (_, theirs) in imports.iter().chain(exports).filter_map(ours) {
        let remedy = match (numbers(theirs), numbers(VERSION)) {
            (Some(theirs), Some(own)) if theirs > own => "it needs a newer Harena",
            // Only the last number ever rises, and the linker takes any such version for ours.
            (Some(theirs), Some(own)) if theirs[..2] == own[..2] => continue,
            _ => "build it again with this engine's SDK",
        };
        return Err(format!(
            "it was built for {PACKAGE}@{theirs}, and this engine has {PACKAGE}@{VERSION}: {remedy}"
        ));
    }
    Ok(version.to_owned())
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    version.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
