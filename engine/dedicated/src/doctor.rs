//! `--doctor`: what Harena finds on this machine, and what to do about what is wrong.

use std::env::consts::{ARCH, OS};
use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use harena_common::{Folders, Launch, StartError, for_terminal};
use harena_net::{Binding, Net};
use harena_policy::Policy;
use harena_vfs::Vfs;
use harena_vm::{Limits, Runtime};

use crate::errands::say;

/// How much is written to find out whether a disk is full.
const PROBE_BYTES: usize = 256 << 10;
const USUAL_PORT: u16 = 27960;

/// One line of the report, with any advice under it.
pub struct Finding {
    verdict: Verdict,
    topic: &'static str,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fine,
    /// Harena runs, but not as well as it could.
    Warning,
    /// It does not run, or loses what it should keep.
    Problem,
}

impl Finding {
    /// All is well with `topic`.
    pub fn fine(topic: &'static str, found: impl Display) -> Self {
        Self { verdict: Verdict::Fine, topic, text: found.to_string() }
    }

    /// Harena runs, but not as well as it could.
    pub fn warning(topic: &'static str, found: impl Display, advice: &str) -> Self {
        Self { verdict: Verdict::Warning, topic, text: format!("{found}\n{advice}") }
    }

    /// Harena does not run, or loses what it should keep.
    pub fn problem(topic: &'static str, found: impl Display, advice: &str) -> Self {
        Self { verdict: Verdict::Problem, ..Self::warning(topic, found, advice) }
    }
}

impl Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Fine => "ok",
            Verdict::Warning => "warning",
            Verdict::Problem => "PROBLEM",
        };
        let plain = self.text.trim_end().replace(|it: char| it.is_control() && it != '\n', "?");
        write!(formatter, "{verdict:9}{:10}{}", self.topic, plain.replace('\n', &format!("\n{:19}", "")))
    }
}

/// Prints the report, and fails if it has a problem.
pub(crate) fn report(launch: &Launch, examine: fn(&Launch) -> Vec<Finding>) -> Result<()> {
    let mut findings = match launch.folders() {
        Err(error) if error.is_usage() => return Err(error.into()),
        folders => data(launch, folders),
    };
    if let Ok(home) = launch.home() {
        findings.push(match try_writing(&home) {
            Ok(()) => Finding::fine("Home", home.display()),
            Err(cause) => Finding::problem(
                "Home",
                format_args!("{} cannot be written: {cause}", home.display()),
                "Settings, logs and downloads cannot be saved. Mend that, or choose another with +set fs_homepath FOLDER.",
            ),
        });
        findings.extend(policy(&home));
    }
    findings.extend([cache(), sandbox()]);

    say(&format!("Harena {}, for {OS} on {ARCH}\n", env!("CARGO_PKG_VERSION")))?;
    findings.iter().try_for_each(|finding| say(&finding.to_string()))?;
    // A driver that is asked may crash, so the rest is printed first.
    for finding in examine(launch) {
        say(&finding.to_string())?;
        findings.push(finding);
    }
    let problems: Vec<_> =
        findings.iter().filter(|it| it.verdict == Verdict::Problem).map(|it| it.topic).collect();
    ensure!(problems.is_empty(), "there is a problem with: {}", problems.join(", "));
    Ok(())
}

/// A server's own part of the report. The port is open only for a moment, and nothing is sent.
pub fn network(launch: &Launch) -> Vec<Finding> {
    let address = launch.setting("net_ip").unwrap_or("0.0.0.0".to_owned());
    let port = launch.setting("net_port").and_then(|port| port.parse().ok()).unwrap_or(USUAL_PORT);
    let binding = Binding { v4: Some((address, port)), ..Binding::default() };
    let opened = Net::new().map_err(|cause| cause.to_string()).and_then(|mut net| {
        let error = net.bind(&binding).first().map(ToString::to_string);
        net.local_addresses().first().copied().ok_or(error.unwrap_or_default())
    });
    let advice = "Choose another with +set net_ip ADDRESS and +set net_port PORT.";
    vec![match opened {
        Ok(open) if port == 0 || open.port() == port => {
            Finding::fine("Network", format_args!("UDP {open} is free"))
        }
        Ok(open) => Finding::warning(
            "Network",
            format_args!("UDP port {port} is in use; {} is free", open.port()),
            advice,
        ),
        Err(cause) => Finding::problem("Network", cause, advice),
    }]
}

fn data(launch: &Launch, folders: Result<Folders, StartError>) -> Vec<Finding> {
    let (mut findings, mut in_use) = (Vec::new(), None);
    match folders {
        Err(error) => findings.push(Finding::problem("Data", error, "")),
        Ok(Folders { roots, is_built_in, warnings }) => {
            let files = Vfs::open(&roots);
            let paks = files.places().filter(|place| place.checksum().is_some()).count();
            let (folder, maps) = (roots.install.join(&roots.base_game), files.list("maps", ".bsp").len());
            let found = format!("{} (paks: {paks}, maps: {maps})", folder.display());
            let advice =
                "--fetch-data fetches OpenArena (425 MB); --use-data FOLDER uses a game that you have.";
            findings.push(match (is_built_in, files.exists("default.cfg")) {
                (true, _) => Finding::warning("Data", "only the built-in arena", advice),
                (_, false) => Finding::warning("Data", format_args!("{found} has no default.cfg"), advice),
                _ => Finding::fine("Data", found),
            });
            let warnings = warnings.into_iter().chain(files.warnings().iter().map(ToString::to_string));
            findings.extend(
                warnings
                    .map(|text| Finding::warning("Data", String::from_utf8_lossy(&for_terminal(&text)), "")),
            );
            in_use = roots.install.canonicalize().ok();
        }
    }
    let user = launch.setting("fs_userpath").map(|text| harena_vfs::host_path(&text));
    let installs =
        launch.home().map(|home| harena_gamedata::search(&home, user.as_deref())).unwrap_or_default();
    for other in installs.iter().filter(|it| it.data.folder.canonicalize().ok() != in_use) {
        let found = format!("{}, for --use-data: {}", other.title, other.data.folder.display());
        findings.push(Finding::fine("Also", found));
    }
    findings
}

fn policy(home: &Path) -> Option<Finding> {
    let file = Some(home.join(Policy::FILE)).filter(|file| file.is_file())?;
    let name = file.display().to_string();
    let bytes = fs::read(&file).map_err(|cause| format!("{name}: {cause}"));
    Some(match bytes.and_then(|bytes| Policy::parse(&name, &bytes).map_err(|error| error.to_string())) {
        Ok(_) => Finding::fine("Policy", name),
        Err(error) => Finding::problem("Policy", error, "No mod starts until that is mended."),
    })
}

fn cache() -> Finding {
    let advice = "Each start is slower, since modules are compiled again. On Linux, XDG_CACHE_HOME chooses the folder.";
    match harena_vfs::cache_dir().map(|folder| (try_writing(&folder), folder)) {
        Some((Ok(()), folder)) => Finding::fine("Cache", folder.display()),
        Some((Err(cause), folder)) => {
            Finding::warning("Cache", format_args!("{} cannot be written: {cause}", folder.display()), advice)
        }
        None => Finding::warning("Cache", "the system names no folder for it", advice),
    }
}

fn sandbox() -> Finding {
    match Runtime::new(harena_stock::MODULES, Limits::default(), None) {
        Ok(_) => Finding::fine("Sandbox", "WebAssembly can be compiled for this processor"),
        Err(error) => Finding::problem("Sandbox", error, "No module can run on this machine."),
    }
}

/// Leaves nothing behind, and does not make `folder`: if it is missing, the one that would hold it is tried.
fn try_writing(folder: &Path) -> io::Result<()> {
    let mut probe = tempfile::tempfile_in(folder.ancestors().find(|it| it.exists()).unwrap_or(folder))?;
    probe.write_all(&vec![1; PROBE_BYTES])
}
