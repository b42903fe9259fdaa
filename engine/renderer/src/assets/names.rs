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

/// The image that a map compiler writes in place of lightmap `number` of the map in `file`.
pub fn lightmap(file: &str, number: u16) -> String {
    format!("{}/lm_{number:04}", stem(file))
}

/// Whether `path` has that form.
pub fn is_lightmap(path: &str) -> bool {
    let number = stem(path).strip_prefix("maps/").and_then(|rest| rest.rsplit_once("/lm_"));
    number.is_some_and(|(_, number)| number.parse::<u16>().is_ok())
}
