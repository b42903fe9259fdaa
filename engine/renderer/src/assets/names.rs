//! The one spelling of each asset's name.

use harena_formats::text;

use crate::AssetError;

const MAX_LENGTH: usize = 255;

/// `name` in lower case, with forward slashes and none in front.
pub fn path(name: &str) -> Result<String, AssetError> {
    if text::len(name) > MAX_LENGTH {
        return Err(AssetError::Limit(format!(
            "{}...: a name has over {MAX_LENGTH} bytes",
            text::truncate(name, 64)
        )));
    }
    Ok(name.strip_prefix(['/', '\\']).unwrap_or(name).replace('\\', "/").to_ascii_lowercase())
}

/// `path` without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}
