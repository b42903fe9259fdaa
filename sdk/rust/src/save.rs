//! State that outlives the code: across `vm_reload`, and in saved games.
//!
//! State is stored with the names of its fields, so code may change between saving and restoring:
//!
//! | Change | Result |
//! |---|---|
//! | A field is added, with `#[serde(default)]` on it or its struct | It starts at its default |
//! | A field is removed or moved, or a variant is added | The rest is kept |
//! | A field changes type, or a variant in use is removed | The state is refused, with the reason |
//!
//! ```
//! use harena_sdk::save;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize)]
//! struct Before {
//!     wave: u32,
//! }
//!
//! #[derive(Default, Deserialize)]
//! #[serde(default)]
//! struct After {
//!     lives: u32,
//!     wave: u32,
//! }
//!
//! let after: After = save::unpack(&save::pack(&Before { wave: 7 })?)?;
//! assert_eq!((after.wave, after.lives), (7, 0));
//! # Ok::<(), save::SaveError>(())
//! ```

mod reader;
mod store;

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use store::{Keep, Schema, Store};

/// Why state cannot be saved or restored. The engine shows it, and the match goes on as it was.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SaveError(pub String);

impl SaveError {
    /// The same, said of `subject`.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self(format!("{subject}: {self}"))
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SaveError {}

/// A game's whole state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Saved {
    /// The game's own number for the layout and meaning of `data`.
    pub schema: u32,
    /// The state.
    pub data: Vec<u8>,
}

impl Saved {
    /// Packs `state`. Raise `schema` when older states would be misread.
    pub fn new<T: Serialize>(schema: u32, state: &T) -> Result<Self, SaveError> {
        Ok(Self { schema, data: pack(state)? })
    }

    /// Unpacks the state, if it has this `schema`.
    pub fn read<T: DeserializeOwned>(&self, schema: u32) -> Result<T, SaveError> {
        if self.schema != schema {
            let found = self.schema;
            return Err(SaveError(format!("the state has schema {found}, and this module reads {schema}")));
        }
        unpack(&self.data)
    }
}

/// `value` as MessagePack, with the names of its fields.
pub fn pack<T: Serialize>(value: &T) -> Result<Vec<u8>, SaveError> {
    rmp_serde::to_vec_named(value).map_err(|error| SaveError(error.to_string()))
}

/// The value that [`pack`] stored, as today's type.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SaveError> {
    reader::read(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_schema_is_refused_with_both_numbers() {
        let saved = Saved::new(2, &"wave").unwrap();
        assert_eq!(saved.read(2), Ok("wave".to_owned()));
        assert_eq!(saved.read::<String>(3).unwrap_err().0, "the state has schema 2, and this module reads 3");
    }
}
