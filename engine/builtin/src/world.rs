//! The map, with its textures and scripts.

use crate::Files;

pub(crate) fn files() -> Files {
    Files::default()
}
