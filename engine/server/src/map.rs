//! A map, loaded for the server.

use std::sync::Arc;

use harena_collision::CollisionMap;
use harena_formats::FormatError;
use harena_formats::bsp::Bsp;
use harena_formats::entities::{self, MapEntity};
use harena_formats::info::Info;
use harena_vfs::{Vfs, VfsError};
use sha2::{Digest, Sha256};

use crate::Commons;

/// Why a map did not load.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MapError {
    #[error("{0}: there is no such map")]
    Missing(String),
    #[error("{0}: clients cannot be sent this name; rename the map to ASCII without % \\ \" or ;")]
    BadName(String),
    #[error(transparent)]
    Unreadable(VfsError),
    #[error(transparent)]
    Damaged(#[from] FormatError),
}

/// What stays the same through restarts.
#[derive(Clone)]
pub(crate) struct Map {
    pub name: String,
    pub checksum: i32,
    /// The SHA-256 of its file. Unlike the checksum, no other map can be made to have it.
    pub digest: [u8; 32],
    pub entities: Vec<MapEntity>,
    pub collision: Arc<CollisionMap>,
}

impl Map {
    /// The file of the map `name`.
    pub fn file(name: &str) -> String {
        format!("maps/{}.bsp", name.strip_suffix(".bsp").unwrap_or(name))
    }

    /// `name` may have the file's extension, as when a player completes it from a listing.
    pub fn load(vfs: &Vfs, commons: &Commons, name: &str) -> Result<Self, MapError> {
        let (file, name) = (Self::file(name), name.strip_suffix(".bsp").unwrap_or(name));
        if !name.is_ascii() || name.contains('%') || Info::default().set("mapname", name).is_err() {
            return Err(MapError::BadName(file));
        }
        let bytes = match vfs.read(&file) {
            Ok(bytes) => bytes,
            Err(error) if error.is_not_found() => return Err(MapError::Missing(file)),
            Err(error) => return Err(MapError::Unreadable(error)),
        };
        let (bsp, digest) = (Bsp::parse(&file, &bytes)?, Sha256::digest(&bytes).into());
        Ok(Self {
            name: name.to_owned(),
            checksum: harena_vfs::checksum(&bytes) as i32,
            digest,
            entities: entities::parse(&file, bsp.entity_text())?,
            collision: commons.collision.try_get(digest, || CollisionMap::new(&file, &bsp))?,
        })
    }
}
