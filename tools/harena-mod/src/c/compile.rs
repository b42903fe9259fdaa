//! C files to objects, in parallel, skipping those that have not changed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use harena_console::ModuleKind;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::toolchain::Toolchain;
use crate::project::{Progress, Report};
use crate::{files, tree};

const COMMON_FLAGS: [&str; 5] =
    ["-O2", "-gline-tables-only", "-fdebug-compilation-dir=.", "-mbulk-memory", "-c"];

/// Compiles the files of one source tree.
pub struct Compiler<'a> {
    pub toolchain: Toolchain,
    /// Where objects are kept, as an absolute path.
    pub work: PathBuf,
    /// Has its way with each new object.
    pub mend: fn(&mut [u8]) -> Result<()>,
    pub report: Report<'a>,
}

/// A compiled file.
pub struct Object {
    /// The C file, by its path in the source tree.
    pub source: String,
    /// The object, by its name in the module's [`Compiler::folder`].
    pub name: String,
}

/// One run of the compiler.
pub struct Job {
    object: Object,
    /// Where the compiler runs.
    home: PathBuf,
    output: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Compiler<'_> {
    /// Where a module's objects are.
    pub fn folder(&self, kind: ModuleKind) -> PathBuf {
        self.work.join(kind.to_string())
    }

    /// The compiler, with no arguments but its target.
    pub fn command(&self) -> Command {
        self.toolchain.command()
    }

    /// How to compile `source`, a path from `home`.
    pub fn job(&self, kind: ModuleKind, home: &Path, source: &str, own: &[OsString]) -> Job {
        // The linker's messages show this name. The digest tells files of the same name apart.
        let digest = Sha256::digest(home.join(source).as_os_str().as_encoded_bytes());
        let name = format!("{}.{:02x}{:02x}{:02x}.o", tree::name(source), digest[0], digest[1], digest[2]);
        let mut arguments = COMMON_FLAGS.map(OsString::from).to_vec();
        // A module holds none of this machine's paths, so any machine builds the same bytes.
        for folder in [home, &self.work] {
            arguments.push(format!("-ffile-prefix-map={}=.", folder.display()).into());
        }
        arguments.extend_from_slice(own);
        // Clang takes a file that ends in .C for C++, and one that starts with a dash for an option.
        let input = if source.starts_with(['-', '@']) { format!("./{source}") } else { source.to_owned() };
        arguments.extend(["-xc".into(), input.into()]);
        let output = self.folder(kind).join(&name);
        Job { object: Object { source: source.to_owned(), name }, home: home.to_owned(), output, arguments }
    }

    /// The objects of those jobs that compile, and the errors of the others.
    pub fn run_all(&self, kind: ModuleKind, jobs: Vec<Job>) -> (Vec<Object>, Vec<String>) {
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
        let began = SystemTime::now();
        let output = clang.output().context("cannot run clang")?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} does not compile:\n{}", job.object.source, said.trim_end());
        if !said.is_empty() {
            (self.report)(Progress::Message(said.trim_end()));
        }
        let mut object = files::read(&job.output)?;
        (self.mend)(&mut object)?;
        files::write(&job.output, &object)?;
        // Clang may have read a file before it was saved again, and then the object is not of these bytes.
        let is_settled = |inputs: Vec<PathBuf>| !inputs.iter().any(|input| may_have_changed(input, began));
        let fingerprint = self.fingerprint(job).filter(|_| job.inputs().is_some_and(is_settled));
        files::write(&stamp, &fingerprint.unwrap_or_default())
    }

    fn is_fresh(&self, job: &Job) -> bool {
        let stamp = fs::read(job.output.with_extension("stamp"));
        stamp.is_ok_and(|stamp| Some(stamp) == self.fingerprint(job))
    }

    /// A digest of the compiler, its arguments, every file that it read last time, and the object.
    fn fingerprint(&self, job: &Job) -> Option<Vec<u8>> {
        let mut digest = Sha256::new_with_prefix(&self.toolchain.version);
        digest.update(format!("{:?}", self.command().args(&job.arguments)));
        for input in job.inputs()? {
            digest.update(Sha256::digest(fs::read(input).ok()?));
        }
        digest.update(fs::read(&job.output).ok()?);
        Some(digest.finalize().to_vec())
    }
}

impl Job {
    /// The files that the compiler read last time.
    fn inputs(&self) -> Option<Vec<PathBuf>> {
        let rule = fs::read_to_string(self.output.with_extension("d")).ok()?;
        Some(prerequisites(&rule).iter().map(|input| self.home.join(input)).collect())
    }
}

fn may_have_changed(file: &Path, since: SystemTime) -> bool {
    let Some(changed) = last_change(file) else { return true };
    // Some file systems round down to one or two seconds.
    let rounding = Duration::from_secs(if changed.subsec_nanos() == 0 { 2 } else { 0 });
    SystemTime::UNIX_EPOCH.checked_add(changed.saturating_add(rounding)).is_none_or(|changed| changed > since)
}

/// Since 1970. Unlike the time of modification, this is not carried along by a copy or an archive.
#[cfg(unix)]
fn last_change(file: &Path) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    let about = fs::metadata(file).ok()?;
    Some(Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec().try_into().ok()?))
}

/// Since 1970.
#[cfg(not(unix))]
fn last_change(file: &Path) -> Option<Duration> {
    fs::metadata(file).ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}

/// The files after the colon of a make rule.
fn prerequisites(rule: &str) -> Vec<String> {
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split_ascii_whitespace().skip(1).filter(|word| *word != "\\");
    words.map(|word| word.replace('\0', " ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_saved_while_it_is_compiled_is_compiled_again() {
        for saved in ["a.c", "a.h"] {
            let scratch = tempfile::tempdir().unwrap();
            let home = scratch.path();
            fs::write(home.join("a.c"), "#include \"a.h\"\n").unwrap();
            fs::write(home.join("a.h"), "#warning old\n").unwrap();
            // The warning is reported after clang has read the files, and before they are hashed.
            let report = |progress: Progress| {
                if matches!(progress, Progress::Message(_)) {
                    fs::write(home.join(saved), "int is_new;").unwrap();
                }
            };
            let (toolchain, work) = (Toolchain::find().unwrap(), home.join("work"));
            let compiler = Compiler { toolchain, work, mend: |_| Ok(()), report: &report };
            let job = compiler.job(ModuleKind::Game, home, "a.c", &[]);

            for is_fresh in [false, true] {
                compiler.run(&job).unwrap();
                assert_eq!(compiler.is_fresh(&job), is_fresh, "{saved}");
            }
        }
    }
}
