//! C files to objects, in parallel, skipping those that have not changed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use harena_console::ModuleKind;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::discover::Plan;
use super::toolchain::Toolchain;
use super::tree::{self, Tree};
use super::{Progress, Report, commons};
use crate::files;

/// The C that goes into every module, and the headers that go with it.
const SUPPORT: [(&str, &str); 6] = [
    ("entry.c", include_str!("../../../../sdk/c/legacy/entry.c")),
    ("libc.c", include_str!("../../../../sdk/c/legacy/libc.c")),
    ("wasi.c", include_str!("../../../../sdk/c/legacy/wasi.c")),
    ("traps.h", include_str!("../../../../sdk/c/legacy/traps.h")),
    ("words.h", include_str!("../../../../sdk/c/legacy/words.h")),
    ("include/stdlib.h", include_str!("../../../../sdk/c/legacy/include/stdlib.h")),
];

const COMMON_FLAGS: [&str; 5] =
    ["-O2", "-gline-tables-only", "-fdebug-compilation-dir=.", "-mbulk-memory", "-c"];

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

/// Compiles the files of one source tree.
pub struct Compiler<'a> {
    toolchain: &'a Toolchain,
    tree: &'a Tree,
    work: &'a Path,
    report: Report<'a>,
}

/// A compiled file.
pub struct Object {
    /// The C file, by its path in the source tree.
    pub source: String,
    /// The object, by its name in the module's [`Compiler::folder`].
    pub name: String,
}

/// One run of the compiler.
struct Job {
    object: Object,
    /// Where the compiler runs.
    home: PathBuf,
    output: PathBuf,
    arguments: Vec<OsString>,
}

impl<'a> Compiler<'a> {
    /// Puts what every compilation needs in `work`, an absolute path.
    pub fn new(toolchain: &'a Toolchain, tree: &'a Tree, work: &'a Path, report: Report<'a>) -> Result<Self> {
        for (name, text) in SUPPORT {
            files::write(&work.join("harena").join(name), text.as_bytes())?;
        }
        files::write(&work.join("any-case.yaml"), case_overlay(tree).as_bytes())?;
        Ok(Self { toolchain, tree, work, report })
    }

    /// Where a module's objects are.
    pub fn folder(&self, kind: ModuleKind) -> PathBuf {
        self.work.join(kind.to_string())
    }

    /// The compiler, with no arguments but its target.
    pub fn command(&self) -> Command {
        self.toolchain.command()
    }

    /// The objects of those `sources` that compile, and the errors of the others.
    pub fn sources(&self, plan: &Plan, sources: &[String]) -> (Vec<Object>, Vec<String>) {
        let role = match plan.kind {
            ModuleKind::Game => "QAGAME",
            ModuleKind::Cgame => "CGAME",
            ModuleKind::Ui => "UI",
        };
        let settings = &plan.settings;
        let defines = PLATFORM_DEFINES.into_iter().chain([role]).chain(settings.defines.iter().map(|d| &**d));
        let mut arguments: Vec<OsString> = OLD_C_FLAGS.iter().map(OsString::from).collect();
        arguments.extend(defines.map(|define| format!("-D{define}").into()));
        arguments.extend(settings.include.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        // Makefiles often put these folders on the include path.
        for header in ["q_shared.h", "bg_public.h"].into_iter().flat_map(|name| self.tree.named(name).next())
        {
            arguments.extend(["-iquote".into(), format!("./{}", tree::folder(header)).into()]);
        }
        arguments.extend(["-ivfsoverlay".into(), self.work.join("any-case.yaml").into()]);
        arguments.extend(settings.flags.iter().map(OsString::from));

        let job = |source: &String| {
            let mut job = self.job(plan.kind, &self.tree.root, source, &arguments);
            if tree::matches("*_syscalls.c", tree::name(source)) {
                job.arguments.extend(["-include".into(), self.work.join("harena/words.h").into()]);
            }
            job
        };
        self.run_all(plan.kind, sources.iter().map(job).collect())
    }

    /// The objects of Harena's own C.
    pub fn support(&self, kind: ModuleKind) -> Result<Vec<Object>> {
        let role = format!("-DHARENA_{}", kind.to_string().to_uppercase());
        let arguments = ["-std=gnu11", "-Wall", "-Werror", &role].map(OsString::from);
        let sources = SUPPORT.iter().filter(|(name, _)| name.ends_with(".c"));
        let jobs = sources.map(|(name, _)| self.job(kind, self.work, &format!("harena/{name}"), &arguments));
        let (objects, failures) = self.run_all(kind, jobs.collect());
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(objects)
    }

    fn job(&self, kind: ModuleKind, home: &Path, source: &str, own: &[OsString]) -> Job {
        // The linker's messages show this name. The digest tells files of the same name apart.
        let digest = Sha256::digest(home.join(source).as_os_str().as_encoded_bytes());
        let name = format!("{}.{:02x}{:02x}{:02x}.o", tree::name(source), digest[0], digest[1], digest[2]);
        let mut arguments = COMMON_FLAGS.map(OsString::from).to_vec();
        arguments.extend(["-I".into(), self.work.join("harena/include").into()]);
        arguments.extend_from_slice(own);
        // Clang takes a file that ends in .C for C++, and one that starts with a dash for an option.
        let input = if source.starts_with(['-', '@']) { format!("./{source}") } else { source.to_owned() };
        arguments.extend(["-xc".into(), input.into()]);
        let output = self.folder(kind).join(&name);
        Job { object: Object { source: source.to_owned(), name }, home: home.to_owned(), output, arguments }
    }

    fn run_all(&self, kind: ModuleKind, jobs: Vec<Job>) -> (Vec<Object>, Vec<String>) {
        let stale: Vec<bool> = jobs.par_iter().map(|job| !self.is_fresh(job)).collect();
        let (done, total) = (AtomicUsize::new(0), stale.iter().filter(|&&stale| stale).count());
        let run = |(job, stale): (Job, bool)| {
            if stale {
                let outcome = self.run(&job);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                outcome.map_err(|error| format!("{error:#}"))?;
                (self.report)(Progress::Compiled { kind, file: &job.object.source, done, total });
            }
            Ok(job.object)
        };
        let outcomes = jobs.into_par_iter().zip(stale).with_max_len(1).map(run);
        let (mut objects, mut failures) = (Vec::new(), Vec::new());
        for outcome in outcomes.collect::<Vec<Result<Object, String>>>() {
            match outcome {
                Ok(object) => objects.push(object),
                Err(failure) => failures.push(failure),
            }
        }
        (objects, failures)
    }

    fn run(&self, job: &Job) -> Result<()> {
        let stamp = job.output.with_extension("stamp");
        files::write(&stamp, b"")?;
        let mut clang = self.command();
        clang.current_dir(&job.home).args(&job.arguments).arg("-o").arg(&job.output);
        clang.args(["-MMD", "-MT", "object", "-MF"]).arg(job.output.with_extension("d"));
        let output = clang.output().context("cannot run clang")?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} does not compile:\n{}", job.object.source, said.trim_end());
        if !said.is_empty() {
            (self.report)(Progress::Warning(said.trim_end()));
        }
        let mut object = files::read(&job.output)?;
        commons::allow_duplicates(&mut object)?;
        files::write(&job.output, &object)?;
        files::write(&stamp, &self.fingerprint(job).unwrap_or_default())
    }

    fn is_fresh(&self, job: &Job) -> bool {
        let stamp = fs::read(job.output.with_extension("stamp"));
        stamp.is_ok_and(|stamp| Some(stamp) == self.fingerprint(job))
    }

    /// A digest of the compiler, its arguments, every file that it read last time, and the object.
    fn fingerprint(&self, job: &Job) -> Option<Vec<u8>> {
        let mut digest = Sha256::new_with_prefix(&self.toolchain.version);
        digest.update(format!("{:?}", self.command().args(&job.arguments)));
        for input in prerequisites(&fs::read_to_string(job.output.with_extension("d")).ok()?) {
            digest.update(Sha256::digest(fs::read(job.home.join(input)).ok()?));
        }
        digest.update(fs::read(&job.output).ok()?);
        Some(digest.finalize().to_vec())
    }
}

/// The files after the colon of a make rule.
fn prerequisites(rule: &str) -> Vec<String> {
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split_ascii_whitespace().skip(1).filter(|word| *word != "\\");
    words.map(|word| word.replace('\0', " ")).collect()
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
