//! The search path over folders and pk3 files, and the one folder that may be written.
//!
//! A [`Vfs`] is opened once and then shared; to see new paks, open another. File names are game
//! text: letter case is ignored, and `\` is the same as `/`.
//!
//! This crate knows no file format but zip, and nothing of cvars, modules or the network.

mod checksum;
mod chosen;
mod download;
mod draft;
mod error;
mod folders;
mod foreign;
mod index;
mod key;
mod listed;
mod loose;
mod name;
mod pak;
mod place;
mod platform;
mod policy;
mod pure;
mod roots;
mod search;
mod sharing;
#[cfg(test)]
mod testing;
mod write;

pub use checksum::checksum;
pub use chosen::{Chosen, fetched_folder};
pub use download::{Download, DownloadError, DownloadLimits};
pub use draft::{Draft, replace_file, replace_shared_file};
pub use error::VfsError;
pub use folders::{
    BASE_GAME, cache_dir, default_home, find_install, holds_game, install_candidates, is_install,
};
pub use foreign::{file_beside, foreign_configs, host_path};
pub use key::KEY_BYTES;
pub use listed::{ListedPak, PakNameError, ServerPaks};
pub use name::{is_game_name, is_plain_name};
pub use place::{Located, Place, PlaceKind, path_text};
pub use pure::MountedPak;
pub use roots::{Mod, Roots};
pub use search::Vfs;
pub use sharing::Sharing;

/// The size of the largest file that can be read, in bytes.
pub const MAX_FILE_SIZE: u64 = 256 << 20;
