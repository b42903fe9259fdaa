//! The names of areas and ways.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$about:meta])* $name:ident) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The one at `index` of its map's list.
            pub fn from_index(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index.try_into().unwrap_or(u32::MAX)))
            }

            /// Its place in that list, from zero.
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            /// What files and old mods call it. They count from one, and keep zero for none.
            pub fn number(self) -> i32 {
                self.0.get().cast_signed()
            }
        }
    };
}

id! {
    /// Names an area of one map.
    AreaId
}

id! {
    /// Names a way of one map.
    WayId
}
