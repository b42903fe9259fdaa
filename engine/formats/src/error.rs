//! The error that every parser returns.

/// Why a file was refused: `maps/pit.bsp: nodes[17].plane: index 912 out of range (640 entries)`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct FormatError {
    file: String,
    cause: String,
}

impl FormatError {
    /// `cause` starts with the record or line at fault, where there is one.
    pub fn new(file: &str, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), cause: cause.into() }
    }

    /// The name of the refused file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What is wrong with it.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}
