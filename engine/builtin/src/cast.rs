//! All but the map: the font, menu art, models, effects, sounds and bots.

use crate::Files;

pub(crate) fn files() -> Files {
    Files::default()
}
