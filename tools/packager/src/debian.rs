//! The Debian package, made without Debian's tools.

use std::env::consts::ARCH;

use anyhow::{Context, Result};
use jiff::Timestamp;
use md5::Md5;

use crate::VERSION;
use crate::archive::{checksum_line, gzip, tarball};
use crate::tree::{DOCS, Tree};

/// The package's file name, and its bytes.
pub fn package(mut tree: Tree, maintainer: &str, date: Timestamp) -> Result<(String, Vec<u8>)> {
    follow_policy(&mut tree, maintainer, date)?;
    let files = tree.below("usr");
    let architecture = match ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    let programs = files.iter().filter(|(path, _)| path.starts_with("usr/bin/"));
    let glibc =
        programs.filter_map(|(_, bytes)| glibc_needed(bytes)).max().context("no program uses glibc")?;
    let size: usize = files.iter().map(|(_, bytes)| bytes.len().div_ceil(1024)).sum();
    let control = include_str!("../files/control")
        .replace("{version}", VERSION)
        .replace("{architecture}", architecture)
        .replace("{size}", &size.to_string())
        .replace("{glibc}", &format!("2.{glibc}"))
        .replace("{maintainer}", maintainer);
    let sums: String = files.iter().map(|(path, bytes)| checksum_line::<Md5>(path, bytes)).collect();
    let papers = [("control", &*control), ("md5sums", &sums), ("prerm", include_str!("../files/prerm"))];

    let members = [
        ("debian-binary", b"2.0\n".to_vec()),
        ("control.tar.gz", tarball(&papers.map(|(name, text)| (name.to_owned(), text.as_bytes())), date)?),
        ("data.tar.gz", tarball(&files, date)?),
    ];
    let mut ar = b"!<arch>\n".to_vec();
    for (name, bytes) in members {
        let (time, length) = (date.as_second(), bytes.len());
        ar.extend(format!("{name:<16}{time:<12}0     0     100644  {length:<10}`\n").bytes());
        ar.extend(bytes);
        ar.resize(ar.len().next_multiple_of(2), b'\n');
    }
    Ok((format!("harena_{VERSION}_{architecture}.deb"), ar))
}

/// Debian compresses man pages, has the common licences already, and wants a change log.
fn follow_policy(tree: &mut Tree, maintainer: &str, date: Timestamp) -> Result<()> {
    for (path, bytes) in std::mem::take(&mut tree.0) {
        if path.starts_with("share/man/") {
            tree.add(path + ".gz", gzip(&bytes)?);
        } else if !path.ends_with("/LICENSE") && !path.ends_with("/LICENSE-APACHE") {
            tree.add(path.replace("zsh/site-functions", "zsh/vendor-completions"), bytes);
        }
    }
    let date = date.strftime("%a, %d %b %Y %H:%M:%S +0000");
    let log = format!(
        "harena ({VERSION}) unstable; urgency=medium\n\n  * Release {VERSION}.\n\n -- {maintainer}  {date}\n"
    );
    tree.add(format!("{DOCS}/changelog.gz"), gzip(log.as_bytes())?);
    tree.add("share/lintian/overrides/harena", include_str!("../files/lintian-overrides"));
    Ok(())
}

/// The highest N among the versions `GLIBC_2.N` that a program's symbols ask for.
fn glibc_needed(program: &[u8]) -> Option<u32> {
    let versions = program.split(|&byte| byte == 0).filter_map(|text| text.strip_prefix(b"GLIBC_2."));
    versions.filter_map(|rest| str::from_utf8(rest).ok()?.split('.').next()?.parse().ok()).max()
}
