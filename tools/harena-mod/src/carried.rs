//! The files that this program carries: the SDKs, the WIT, the stock libraries, the harness and the templates.

use anyhow::{Context, Result};

/// Each file after its path in Harena's checkout.
pub const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));

/// The files below `folder`, by their paths from there.
pub fn under(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> + Clone {
    FILES
        .iter()
        .filter_map(move |&(path, bytes)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, bytes)))
}

pub fn text(path: &str) -> Result<&'static str> {
    let (_, bytes) = FILES.iter().find(|(other, _)| *other == path).with_context(|| format!("no {path}"))?;
    Ok(str::from_utf8(bytes)?)
}

/// The WIT, and its one package.
pub fn wit() -> Result<(wit_parser::Resolve, wit_parser::PackageId)> {
    let (mut sources, mut resolve) = (wit_parser::SourceMap::new(), wit_parser::Resolve::default());
    for (name, bytes) in under("wit").filter(|(name, _)| name.ends_with(".wit")) {
        sources.push_str(name, str::from_utf8(bytes)?);
    }
    let package = resolve.push_group(sources.parse().map_err(|(_, error)| error)?)?;
    Ok((resolve, package))
}
