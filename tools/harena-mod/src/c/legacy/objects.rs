//! How old C is compiled, and the C that is added to it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use harena_console::ModuleKind;

use super::discover::Plan;
use crate::c::compile::{Compiler, Object};
use crate::tree::{self, Tree};
use crate::{carried, files};

/// These make old C mean what it meant as bytecode and on x86.
const OLD_C_FLAGS: &[&str] = &[
    "-std=gnu99",
    "-fgnu89-inline",
    // Backslashes in #include, and __int64.
    "-fms-extensions",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-delete-null-pointer-checks",
    "-fwritable-strings",
    "-ffp-contract=off",
    // Without the saturating instructions, a float that does not fit becomes INT_MIN, as on x86.
    "-mno-nontrapping-fptoint",
    // Passing or returning an uninitialised value must not delete the code around it.
    "-Xclang",
    "-no-enable-noundef-analysis",
    // Several of clang's warnings are errors by default, and few are news in code this old.
    "-Wno-everything",
    "-Wimplicit-function-declaration",
    "-Wno-error=implicit-function-declaration",
];

/// What Quake III's headers expect of a platform, and of a release build.
const PLATFORM_DEFINES: [&str; 8] = [
    "OS_STRING=\"harena\"",
    "ARCH_STRING=\"wasm32\"",
    "ID_INLINE=inline",
    "PATH_SEP='/'",
    "DLL_EXT=\".wasm\"",
    "Q3_LITTLE_ENDIAN",
    "C_ONLY",
    "NDEBUG",
];

/// Puts what every compilation needs in the folder `work`.
pub fn prepare(tree: &Tree, work: &Path) -> Result<()> {
    for (path, bytes) in support_files() {
        files::write(&work.join("harena").join(path), bytes)?;
    }
    files::write(&work.join("any-case.yaml"), case_overlay(tree).as_bytes())
}

/// The objects of those `sources` that compile, and the errors of the others.
pub fn compile(
    compiler: &Compiler,
    tree: &Tree,
    plan: &Plan,
    sources: &[String],
) -> (Vec<Object>, Vec<String>) {
    let role = match plan.kind {
        ModuleKind::Game => "QAGAME",
        ModuleKind::Cgame => "CGAME",
        ModuleKind::Ui => "UI",
    };
    let support = compiler.work.join("harena/legacy");
    let mut arguments: Vec<OsString> = OLD_C_FLAGS.iter().map(OsString::from).collect();
    arguments.extend(["-I".into(), support.join("include").into()]);
    arguments.extend(PLATFORM_DEFINES.into_iter().chain([role]).map(|define| format!("-D{define}").into()));
    // Makefiles often put these folders on the include path.
    for header in ["q_shared.h", "bg_public.h"].into_iter().flat_map(|name| tree.named(name).next()) {
        arguments.extend(["-iquote".into(), format!("./{}", tree::folder(header)).into()]);
    }
    arguments.extend(["-ivfsoverlay".into(), compiler.work.join("any-case.yaml").into()]);
    arguments.extend(plan.settings.arguments().map(OsString::from));

    let job = |source: &String| {
        let mut job = compiler.job(plan.kind, &tree.root, source, &arguments);
        if tree::matches("*_syscalls.c", tree::name(source)) {
            job.arguments.extend(["-include".into(), support.join("words.h").into()]);
        }
        job
    };
    compiler.run_all(plan.kind, sources.iter().map(job).collect())
}

/// The objects of Harena's own C.
pub fn support(compiler: &Compiler, kind: ModuleKind) -> Result<Vec<Object>> {
    let role = format!("-DHARENA_{}", kind.to_string().to_uppercase());
    let arguments = ["-std=gnu11", "-Wall", "-Werror", "-Iharena/legacy/include", &role].map(OsString::from);
    let sources = support_files().filter(|(path, _)| path.ends_with(".c"));
    let jobs =
        sources.map(|(path, _)| compiler.job(kind, &compiler.work, &format!("harena/{path}"), &arguments));
    let (objects, failures) = compiler.run_all(kind, jobs.collect());
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(objects)
}

/// The C that goes into every module, and the headers that go with it.
fn support_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    carried::under("sdk/c").filter(|(path, _)| path.starts_with("legacy/") || path.starts_with("libc/"))
}

/// Tells clang to find the tree's files in any letter case, since many mods were written on Windows.
fn case_overlay(tree: &Tree) -> String {
    let entry = |file: &str| {
        let path = tree.root.join(file).to_string_lossy().replace('\'', "''");
        format!("  {{ 'type': 'file', 'name': '{path}', 'external-contents': '{path}' }},\n")
    };
    let entries: String = tree.named("*.h").chain(tree.named("*.c")).map(entry).collect();
    format!(
        "{{ 'version': 0, 'case-sensitive': false, 'redirecting-with': 'fallback', 'roots': [\n{entries}] }}\n"
    )
}
