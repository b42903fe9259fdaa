//! Finds the files of a model, whatever extension its name has.

use harena_formats::FormatError;
use harena_formats::iqm::{self, Iqm};
use harena_formats::md3::Md3;
use harena_formats::mdr::{self, Mdr};

use super::blueprint::Source;
use crate::AssetError;
use crate::assets::{Materials, Outbox, names};

/// In the order in which they are tried, so that a mod can replace an MD3 that it cannot rename.
const EXTENSIONS: [&str; 3] = ["iqm", "mdr", "md3"];
/// What is added to the stem of an MD3's name for its coarser levels of detail.
const COARSER: [&str; 2] = ["_1", "_2"];

/// The name of the file that `path` leads to, and what it holds. A damaged file does not end the search.
pub fn find(path: &str, materials: &Materials, outbox: &mut Outbox) -> Result<(String, Source), AssetError> {
    let stem = names::stem(path);
    let others = EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}")).filter(|file| file != path);
    let mut damage = None;
    for file in (stem != path).then(|| path.to_owned()).into_iter().chain(others) {
        match materials.read(&file).and_then(|bytes| Ok(parse(&file, &bytes)?)) {
            Ok(mut source) => {
                damage.into_iter().for_each(|error: AssetError| outbox.warn(error.to_string()));
                if let Source::Md3(levels) = &mut source {
                    add_coarser(&file, levels, materials, outbox);
                }
                return Ok((file, source));
            }
            Err(AssetError::Missing(_)) => {}
            Err(error) => damage = damage.or(Some(error)),
        }
    }
    Err(damage.unwrap_or_else(|| AssetError::Missing(path.to_owned())))
}

/// By how the file starts. The extension only decides which format a stranger is said not to be.
fn parse(file: &str, bytes: &[u8]) -> Result<Source, FormatError> {
    let is_md3 = bytes.starts_with(&harena_formats::md3::MAGIC);
    if bytes.starts_with(&iqm::MAGIC)
        || (file.ends_with(".iqm") && !is_md3 && !bytes.starts_with(&mdr::MAGIC))
    {
        Iqm::parse(file, bytes).map(Source::Iqm)
    } else if bytes.starts_with(&mdr::MAGIC) || (file.ends_with(".mdr") && !is_md3) {
        Mdr::parse(file, bytes).map(Source::Mdr)
    } else {
        Md3::parse(file, bytes).map(|md3| Source::Md3(vec![md3]))
    }
}

/// A level that cannot be used costs only itself.
fn add_coarser(finest: &str, levels: &mut Vec<Md3>, materials: &Materials, outbox: &mut Outbox) {
    let (stem, extension) = finest.split_at(names::stem(finest).len());
    let frames = levels[0].frames().len();
    for file in COARSER.map(|suffix| format!("{stem}{suffix}{extension}")) {
        match materials.read(&file).and_then(|bytes| Ok(Md3::parse(&file, &bytes)?)) {
            Ok(level) if level.frames().len() >= frames => levels.push(level),
            // OpenArena ships a level that is short of frames, of which no player need be told.
            Ok(_) | Err(AssetError::Missing(_)) => {}
            Err(error) => outbox.warn(error.to_string()),
        }
    }
}
