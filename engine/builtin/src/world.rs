//! The map `harena`: an amphitheatre in the evening sun, with its textures, sky and scripts.

mod compiler;
mod layout;
mod materials;
mod sky;
#[cfg(test)]
mod tests;
mod textures;

use glam::UVec2;

use crate::Files;
use compiler::Map;
use materials::Textures;

const TITLE: &str = "Harena";

pub(crate) fn files() -> Files {
    let (textures, (scene, mut files)) =
        rayon::join(Textures::paint, || rayon::join(layout::scene, sky::files));
    let map = Map::compile(&scene, &textures);
    let picture = || map.photograph(layout::OVERLOOK, UVec2::new(1024, 768), &textures).halved().to_tga();
    let (bsp, picture) = rayon::join(|| map.to_bsp(&[("message", TITLE)]), picture);
    files.add("maps/harena.bsp", bsp);
    files.add("levelshots/harena.tga", picture);
    files.add("scripts/harena.arena", arena());
    files.add("scripts/harena.shader", materials::script() + &sky::script());
    files.merge(textures.into_files());
    files
}

fn arena() -> String {
    let types =
        "single ffa tourney team ctf oneflag overload harvester elimination ctfelimination lms dd dom";
    format!(
        "{{\nmap \"harena\"\nlongname \"{TITLE}\"\nbots \"Sarge Major Cinder\"\nfraglimit 15\ntype \"{types}\"\n}}\n"
    )
}
