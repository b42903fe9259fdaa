//! All that this crate does differently on Unix.

use std::ffi::OsString;
use std::fs::Metadata;

use cap_std::fs::OpenOptions;
use harena_formats::text;

/// Game text as a name on disk. Only on Unix can that be any bytes.
pub(crate) fn host_name(name: &str) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(text::encode(name));
    #[cfg(not(unix))]
    String::from_utf8_lossy(&text::encode(name)).into_owned().into()
}

/// Whether a file has the mark of a program. Elsewhere only its extension says that.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn is_executable(about: &Metadata) -> bool {
    #[cfg(unix)]
    return about.is_file() && std::os::unix::fs::MetadataExt::mode(about) & 0o111 != 0;
    #[cfg(not(unix))]
    false
}

/// Closes a new file to other users. Elsewhere its folder decides that.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn keep_private(options: &mut OpenOptions) {
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(options, 0o600);
}
