//! What the servers of one process have in common.

use harena_collision::CollisionMap;
use harena_navigation::Navigation;
use harena_vfs::Sharing;

/// The maps that are being played. Each is found by a digest of what it was made from, so no match can slip
/// another a file of its own.
#[derive(Default)]
pub struct Commons {
    pub(crate) collision: Sharing<[u8; 32], CollisionMap>,
    /// Its routing tables come with it.
    pub(crate) navigation: Sharing<[u8; 32], Navigation>,
}
