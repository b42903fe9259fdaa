//! What can go wrong.

use harena_formats::FormatError;
use harena_scene::{ModelId, ShaderId, SkinId};

/// Why nothing can be drawn.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// There is no usable graphics driver.
    #[error(
        "no graphics adapter ({0}). Install your GPU's Vulkan driver, or a software one: on Debian and \
         Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers`"
    )]
    NoAdapter(String),
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Surface(String),
    /// The device refused something, ran out of memory or was lost.
    #[error("graphics device: {0}")]
    Device(String),
    /// The map is beyond a limit.
    #[error("{0}")]
    World(FormatError),
    /// A picture could not be encoded.
    #[error("cannot encode the picture: {0}")]
    Encode(String),
}

/// Why a model, skin or shader was not registered.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AssetError {
    /// The search path has no such file.
    #[error("{0}: not found")]
    Missing(String),
    /// A shader's script is there, but not an image that it names. The text has the script's file and line.
    #[error("{0}: not found")]
    Incomplete(String),
    /// The file cannot be used.
    #[error("{0}")]
    Damaged(#[from] FormatError),
    /// There is no room for it. The text names the file and the limit.
    #[error("{0}")]
    Limit(String),
}

/// An id that the renderer has not issued since it was last reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum UnknownId {
    /// For a model.
    #[error("no model has the id {}", .0.0)]
    Model(ModelId),
    /// For a skin.
    #[error("no skin has the id {}", .0.0)]
    Skin(SkinId),
    /// For a shader.
    #[error("no shader has the id {}", .0.0)]
    Shader(ShaderId),
}
