//! All but the map: the font, menu art, models, effects, sounds and bots.

use crate::Files;

pub(crate) fn files() -> Files {
    let mut files = Files::default();
    files.add("default.cfg", include_str!("cast/texts/default.cfg").replace('\r', ""));
    files
}
