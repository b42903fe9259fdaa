//! Components from C that is written for the SDK, whose bindings are generated from the WIT.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use harena_console::ModuleKind;
use wit_parser::WorldKey;

use super::compile::{Compiler, Object};
use super::settings::{Overrides, Settings};
use super::toolchain::Toolchain;
use crate::contents::Contents;
use crate::project::{Module, PRIVATE, PRODUCTS, Project, Report};
use crate::tree::{self, Tree};
use crate::{KINDS, carried};

/// Where the SDK is unpacked, from the top of a mod.
const SDK: &str = ".harena/c";

/// Pages that are never touched cost nothing.
const STACK_BYTES: usize = 1 << 20;

/// A hook whose name is misspelt has no prototype, and would otherwise just never be called.
const FLAGS: [&str; 5] = ["-std=gnu17", "-Wall", "-Wmissing-prototypes", "-I.harena/c/include", "-Isrc"];

/// Builds each module that has sources.
pub fn build(project: &Project, report: Report) -> Result<Vec<Module>> {
    let tree = Tree::read_sources(&project.root, &PRODUCTS, report)?;
    let overrides = Overrides::read(&project.manifest.document, &tree)?;
    let plans = KINDS.map(|kind| (kind, overrides.settings(kind)));
    let plans = plans.map(|(kind, settings)| (kind, sources(&tree, kind, &settings), settings));
    let plans: Vec<_> = plans.into_iter().filter(|(_, sources, _)| !sources.is_empty()).collect();
    ensure!(!plans.is_empty(), "{} has no C file in src/game, src/cgame or src/ui", project.root.display());

    let work = project.root.join(PRIVATE).join("objects");
    let compiler = Compiler { toolchain: Toolchain::find()?, work, mend: |_| Ok(()), report };
    unpack(&project.root)?;
    let build_one = |(kind, sources, settings): (ModuleKind, Vec<String>, Settings)| {
        let wasm = compile(&compiler, &project.root, kind, &sources, &settings)
            .and_then(|objects| link(&compiler, &project.root, kind, &objects));
        Ok(Module { kind, wasm: wasm.with_context(|| format!("cannot build the {kind} module"))?, sources })
    };
    plans.into_iter().map(build_one).collect()
}

/// Brings the SDK in the mod at `root` up to date.
pub fn unpack(root: &Path) -> Result<()> {
    let mut contents = Contents::default();
    for (path, bytes) in carried::under("sdk/c").filter(|(path, _)| !path.starts_with("legacy/")) {
        contents.add(path, bytes.to_vec())?;
    }
    for kind in KINDS {
        for (name, bytes) in bindings(kind)?.iter() {
            contents.add(&format!("include/harena/bindings/{kind}/{name}"), bytes.to_vec())?;
        }
    }
    contents.install(&root.join(SDK))
}

/// The `compile_flags.txt` from which clangd and its like learn how the mod is built.
pub fn editor_flags() -> String {
    format!("--target=wasm32-wasi\n{}\n", FLAGS.join("\n"))
}

/// `harena.h`, `harena.c` and the object that names the world. An interface's own name is its whole prefix.
fn bindings(kind: ModuleKind) -> Result<wit_bindgen_core::Files> {
    let (mut resolve, package) = carried::wit()?;
    let name = if kind == ModuleKind::Game { "resumable-game".to_owned() } else { kind.to_string() };
    let world = resolve.select_world(&[package], Some(&name))?;
    let items = resolve.worlds[world].imports.keys().chain(resolve.worlds[world].exports.keys());
    let rename = items.filter_map(|key| match key {
        WorldKey::Interface(id) => {
            Some((resolve.name_world_key(key), resolve.interfaces[*id].name.as_ref()?.replace('-', "_")))
        }
        WorldKey::Name(_) => None,
    });
    let options = wit_bindgen_c::Opts {
        no_helpers: true,
        rename: rename.collect(),
        rename_world: Some("harena".to_owned()),
        ..Default::default()
    };
    let mut files = wit_bindgen_core::Files::default();
    options.build().generate(&mut resolve, world, &mut files)?;
    Ok(files)
}

/// The manifest's list; or else the module's own folder, with the files in `src` that belong to no module.
fn sources(tree: &Tree, kind: ModuleKind, settings: &Settings) -> Vec<String> {
    let is_in = |folder: &str, file: &str| file.to_ascii_lowercase().starts_with(folder);
    let owner = |file: &str| KINDS.into_iter().find(|kind| is_in(&format!("src/{kind}/"), file));
    let found = || {
        let all = tree.named("*.c").filter(|file| is_in("src/", file));
        let files: Vec<&str> = all.filter(|file| owner(file).is_none_or(|owner| owner == kind)).collect();
        let has_own = files.iter().any(|file| owner(file).is_some());
        files.into_iter().filter(|_| has_own).map(str::to_owned).collect()
    };
    let mut sources: Vec<String> = settings.sources.clone().unwrap_or_else(found);
    sources.retain(|file| !settings.exclude.contains(file));
    sources.sort();
    sources.dedup();
    sources
}

fn compile(
    compiler: &Compiler,
    root: &Path,
    kind: ModuleKind,
    sources: &[String],
    settings: &Settings,
) -> Result<Vec<Object>> {
    let role = format!("-DHARENA_{}", kind.to_string().to_uppercase());
    let job = |source: &str, more: &[String]| {
        let all = FLAGS.into_iter().chain([role.as_str()]).chain(more.iter().map(String::as_str));
        compiler.job(kind, root, source, &all.map(OsString::from).collect::<Vec<_>>())
    };
    let own: Vec<String> = settings.arguments().collect();
    let mut jobs: Vec<_> = sources.iter().map(|source| job(source, &own)).collect();

    let strict = ["-Werror", "-Wno-missing-prototypes"].map(String::from);
    let is_shared = |path: &str| tree::matches("libc/*.c", path) || tree::matches("src/*.c", path);
    let sdk = carried::under("sdk/c").map(|(path, _)| path);
    let sdk = sdk.filter(|path| is_shared(path) || tree::matches(&format!("src/{kind}/*.c"), path));
    jobs.extend(sdk.map(|path| job(&format!("{SDK}/{path}"), &strict)));
    // What crosses the boundary belongs to the SDK's scratch memory, which the bindings must not free.
    let generated = ["-w", "-Dfree=harena_leave_be"].map(String::from);
    jobs.push(job(&format!("{SDK}/include/harena/bindings/{kind}/harena.c"), &generated));

    let (objects, failures) = compiler.run_all(kind, jobs);
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(objects)
}

fn link(compiler: &Compiler, root: &Path, kind: ModuleKind, objects: &[Object]) -> Result<Vec<u8>> {
    let folder = compiler.folder(kind);
    let mut clang = compiler.command();
    clang.current_dir(&folder).args([
        "-nostartfiles",
        "-o",
        "linked.wasm",
        "-Wl,--no-entry,--fatal-warnings",
    ]);
    // With the stack lowest, an overflow traps.
    clang.arg(format!("-Wl,--stack-first,-z,stack-size={STACK_BYTES}"));
    clang.args(objects.iter().map(|object| format!("./{}", object.name)));
    clang.arg(root.join(format!("{SDK}/include/harena/bindings/{kind}/harena_component_type.o")));
    let output = clang.output().context("cannot run clang")?;
    ensure!(
        output.status.success(),
        "it does not link:\n{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(harena_module_build::wrap(&folder.join("linked.wasm"))?)
}
