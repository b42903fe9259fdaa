//! Packs a finished release build as a tarball and, on Linux, a Debian package. `cargo xtask dist` runs this.
//!
//! It links the three programs only for the definitions of their command lines.

mod archive;
mod debian;
mod licences;
mod links;
mod manuals;
mod tree;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use jiff::Timestamp;
use sha2::Sha256;

use crate::tree::{DOCS, Tree};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROGRAMS: [&str; 3] = ["harena", "harena-server", "harena-mod"];

/// Packs a finished release build
#[derive(Parser)]
#[command(bin_name = "cargo xtask dist")]
struct Options {
    /// The folder for the packages [default: dist, in cargo's target folder]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Who answers for the Debian package, as "Name <address>" [default: the latest commit's author]
    #[arg(short, long)]
    maintainer: Option<String>,
}

fn main() -> Result<()> {
    let Options { out, maintainer } = Options::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let program = env::current_exe()?;
    let build = program.parent().context("cannot find the build")?;
    let out = out.unwrap_or_else(|| build.with_file_name("dist"));
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;

    // The same commit gives the same packages.
    let latest = |format| output(Command::new("git").args(["log", "-1", format]).current_dir(&root)).ok();
    let seconds = env::var("SOURCE_DATE_EPOCH").ok().or_else(|| latest("--format=%ct"));
    let date =
        seconds.and_then(|it| Timestamp::from_second(it.parse().ok()?).ok()).unwrap_or_else(Timestamp::now);

    let mut tree = Tree::default();
    for name in PROGRAMS.map(|name| format!("{name}{EXE_SUFFIX}")) {
        tree.add(format!("bin/{name}"), stripped(&build.join(name), &out)?);
    }
    add_papers(&mut tree, &root, date)?;
    tree.add(format!("{DOCS}/third-party-licences.txt"), licences::of_linked_crates(&root)?);

    let name = format!("harena-{VERSION}-{OS}-{ARCH}");
    let mut packages = vec![(format!("{name}.tar.gz"), archive::tarball(&tree.below(&name), date)?)];
    if cfg!(target_os = "linux") {
        let maintainer = maintainer.or_else(|| latest("--format=%an <%ae>"));
        packages.push(debian::package(tree, &maintainer.context("give the package a --maintainer")?, date)?);
    }
    let sums: String =
        packages.iter().map(|(name, bytes)| archive::checksum_line::<Sha256>(name, bytes)).collect();
    packages.push(("SHA256SUMS".to_owned(), sums.into()));
    packages.iter().try_for_each(|(name, bytes)| save(&out.join(name), bytes))
}

/// All but the programs and the crates' licences.
fn add_papers(tree: &mut Tree, root: &Path, date: Timestamp) -> Result<()> {
    manuals::add(tree, date)?;
    for path in ["README.md", "docs", "deploy", "LICENSE"] {
        tree.copy(&root.join(path), &format!("{DOCS}/{path}"))?;
    }
    for (_, page) in tree.0.iter_mut().filter(|(path, _)| path.ends_with(".md")) {
        *page = links::spell_out(&String::from_utf8_lossy(page)).into();
    }
    for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
        tree.copy(&root.join("sdk").join(name), &format!("{DOCS}/{name}"))?;
    }
    tree.add(format!("{DOCS}/copyright"), include_str!("../files/copyright"));
    if cfg!(target_os = "linux") {
        tree.add("share/applications/harena.desktop", include_str!("../files/harena.desktop"));
        tree.add("share/icons/hicolor/scalable/apps/harena.svg", include_str!("../files/harena.svg"));
        tree.copy(&root.join("deploy/harena-server.service"), "lib/systemd/system/harena-server.service")?;
    }
    Ok(())
}

/// A program without its symbols. The build's own is left as it is. Windows keeps them in another file anyway.
fn stripped(program: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir_in(scratch)?;
    let copy = folder.path().join("program");
    fs::copy(program, &copy).with_context(|| format!("cannot copy {}", program.display()))?;
    if cfg!(unix) {
        let flags = if cfg!(target_os = "linux") { &["--remove-section=.comment"][..] } else { &[] };
        output(Command::new("strip").args(flags).arg(&copy))?;
    }
    Ok(fs::read(copy)?)
}

/// The file appears whole, or not at all.
fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_added_extension("part");
    let outcome = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    outcome
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("{:>7.1} MB  {}", bytes.len() as f64 / 1e6, path.display());
    Ok(())
}

/// What `command` prints. It must succeed.
fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn every_link_of_the_packed_manual_leads_somewhere() {
        let mut tree = Tree::default();
        add_papers(&mut tree, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Timestamp::UNIX_EPOCH)
            .unwrap();
        let text = |path: &str| String::from_utf8_lossy(&tree.0[path]);
        assert!(text(&format!("{DOCS}/README.md")).contains(" examples (`sdk/examples` in the source) too"));

        for page in tree.0.keys().filter(|path| path.ends_with(".md")) {
            for link in text(page).split("](").skip(1).filter(|link| !link.starts_with("http")) {
                let (file, folder) =
                    (link.split([')', '#']).next().unwrap(), page.rsplit_once('/').unwrap().0);
                let target = format!("{folder}/{file}").replace("/docs/../", "/");
                assert!(tree.0.keys().any(|path| path.starts_with(&target)), "{page}: {file}");
            }
        }
    }

    #[test]
    fn dpkg_unpacks_a_package_with_everything_in_its_place() {
        let (mut tree, folder) = (Tree::default(), tempfile::tempdir().unwrap());
        tree.add("bin/harena", "\0GLIBC_2.4\0GLIBC_2.34\0GLIBC_2.2.5\0");
        add_papers(&mut tree, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Timestamp::UNIX_EPOCH)
            .unwrap();

        let (name, bytes) = debian::package(tree, "Ana <ana@example.org>", Timestamp::UNIX_EPOCH).unwrap();

        fs::write(folder.path().join(&name), bytes).unwrap();
        let shell =
            |line: String| output(Command::new("sh").args(["-c", &line]).current_dir(&folder)).unwrap();
        assert!(shell(format!("dpkg-deb --field {name} Depends")).starts_with("libc6 (>= 2.34), "));
        shell(format!(
            "dpkg-deb -R {name} all && cd all && md5sum -c DEBIAN/md5sums && test -x usr/bin/harena"
        ));
        for (file, words) in [
            ("share/man/man6/harena.6.gz", "EXIT STATUS"),
            ("share/man/man6/harena-server.6.gz", r"\-\-doctor"),
            ("share/man/man1/harena-mod-run.1.gz", r"\-\-watch"),
            ("share/bash-completion/completions/harena", "--fetch-data"),
            ("share/zsh/vendor-completions/_harena-mod", "translate"),
            ("share/fish/vendor_completions.d/harena-server.fish", "use-data"),
            ("share/applications/harena.desktop", "Icon=harena"),
            ("share/doc/harena/docs/installing.md", "# Installing"),
            ("lib/systemd/system/harena-server.service", "harena-server"),
        ] {
            assert!(shell(format!("zcat --force all/usr/{file}")).contains(words), "{file}");
        }
        let script = "all/usr/share/bash-completion/completions/harena-mod";
        let tab = "COMP_WORDS=(harena-mod new --te); COMP_CWORD=2; _harena__mod harena-mod --te new";
        assert_eq!(shell(format!("bash -c '. {script}; {tab}; echo $COMPREPLY'")), "--template");
    }
}
