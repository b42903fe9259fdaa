//! All but the map: the font, icons, models, effects, sounds and bots.

mod badges;
mod bots;
mod effects;
mod emblems;
mod font;
mod gladiator;
mod items;
mod mesh;
mod palette;
mod props;
mod shaders;
mod sounds;
mod weapons;

use rayon::prelude::*;

use crate::Files;

/// Each adds files of its own. The slowest come first.
const MAKERS: [fn(&mut Files); 14] = [
    sounds::add,
    gladiator::add_legs,
    gladiator::add_torso,
    gladiator::add_head,
    weapons::add,
    items::add_supplies,
    items::add_powerups,
    items::add_objectives,
    props::add,
    badges::add,
    effects::add,
    font::add,
    palette::reflections,
    bots::add,
];

pub(crate) fn files() -> Files {
    let make = |add: &fn(&mut Files)| {
        let mut files = Files::default();
        add(&mut files);
        files
    };
    let mut files = Files::default();
    MAKERS.par_iter().map(make).collect::<Vec<_>>().into_iter().for_each(|made| files.merge(made));
    shaders::add(&mut files);
    files.add("default.cfg", text(include_str!("cast/texts/default.cfg")));
    // Without this, the list of mods would name the base game after its folder, which is OpenArena's.
    files.add("description.txt", "The built-in arena\n");
    files
}

/// An included file, the same however Git has ended its lines.
fn text(included: &str) -> String {
    included.replace('\r', "")
}
