//! What the map's surfaces are made of.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;

use super::textures::{cloth, fire, foliage, masonry, ornament};
use crate::Files;
use crate::paint::{Canvas, rgb};
use Mapping::{Band, Centred, Fitted, Ground, Tiled};

pub type Material = &'static Recipe;

pub struct Recipe {
    pub name: &'static str,
    pub mapping: Mapping,
    look: Look,
    paint: fn() -> Canvas,
}

/// How a texture lies on a solid. The number is its width in units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mapping {
    /// It repeats both ways, level on walls and along the parallel edges of floors.
    Tiled(f32),
    /// It repeats along x and y, so that it runs on from one solid to the next.
    Ground(f32),
    /// Its middle is over the middle of the map.
    Centred(f32),
    /// It is as tall as the side, and repeats from the side's middle.
    Band(f32),
    /// It covers the side once, and runs down its longest edge.
    Fitted,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Matte,
    /// Has holes.
    Leaves,
    /// Has holes, and sways.
    Cloth,
    Embers,
    Flame,
    /// Turns to the eye, and flickers.
    Halo,
    /// Pulses on what is under it.
    Charm,
    Vortex,
}

const fn recipe(name: &'static str, mapping: Mapping, look: Look, paint: fn() -> Canvas) -> Recipe {
    Recipe { name, mapping, look, paint }
}

pub const SAND: Material = &recipe("sand", Ground(320.0), Look::Matte, masonry::sand);
pub const ASHLAR: Material = &recipe("ashlar", Tiled(256.0), Look::Matte, masonry::ashlar);
pub const BRICK: Material = &recipe("brick", Tiled(128.0), Look::Matte, masonry::brick);
pub const PAVING: Material = &recipe("paving", Tiled(240.0), Look::Matte, masonry::paving);
pub const STONE: Material = &recipe("stone", Tiled(112.0), Look::Matte, masonry::stone);
pub const SLATE: Material = &recipe("slate", Tiled(56.0), Look::Matte, masonry::slate);
pub const BLOCK: Material = &recipe("block", Fitted, Look::Matte, masonry::block);
pub const SEAT: Material = &recipe("seat", Band(256.0), Look::Matte, masonry::seat);
pub const ROOF: Material = &recipe("roof", Tiled(64.0), Look::Matte, masonry::roof);
pub const COFFERS: Material = &recipe("coffers", Tiled(96.0), Look::Matte, ornament::coffers);
pub const FLUTES: Material = &recipe("flutes", Fitted, Look::Matte, ornament::flutes);
pub const CORNICE: Material = &recipe("cornice", Band(72.0), Look::Matte, ornament::cornice);
pub const FRESCO: Material = &recipe("fresco", Band(144.0), Look::Matte, ornament::fresco);
pub const MOSAIC: Material = &recipe("mosaic", Centred(256.0), Look::Matte, ornament::mosaic);
pub const GRANITE: Material = &recipe("granite", Band(40.0), Look::Matte, ornament::granite);
pub const BRONZE: Material = &recipe("bronze", Tiled(48.0), Look::Matte, ornament::bronze);
pub const RED_BANNER: Material = &recipe("red_banner", Fitted, Look::Cloth, || cloth::banner(rgb(0x9c1c18)));
pub const BLUE_BANNER: Material =
    &recipe("blue_banner", Fitted, Look::Cloth, || cloth::banner(rgb(0x1c4498)));
pub const PURPLE_BANNER: Material = &recipe("banner", Fitted, Look::Cloth, || cloth::banner(rgb(0x661c50)));
pub const IVY: Material = &recipe("ivy", Fitted, Look::Leaves, foliage::ivy);
pub const CYPRESS: Material = &recipe("cypress", Fitted, Look::Leaves, foliage::cypress);
pub const EMBERS: Material = &recipe("embers", Tiled(40.0), Look::Embers, fire::embers);
pub const FLAME: Material = &recipe("flame", Fitted, Look::Flame, || fire::flame(0));
pub const HALO: Material = &recipe("halo", Fitted, Look::Halo, fire::halo);
pub const CHARM: Material = &recipe("charm", Fitted, Look::Charm, fire::charm);
pub const VORTEX: Material = &recipe("vortex", Fitted, Look::Vortex, fire::vortex);

#[rustfmt::skip]
pub const ALL: [Material; 26] = [
    SAND, ASHLAR, BRICK, PAVING, STONE, SLATE, BLOCK, SEAT, ROOF, COFFERS, FLUTES, CORNICE, FRESCO, MOSAIC,
    GRANITE, BRONZE, RED_BANNER, BLUE_BANNER, PURPLE_BANNER, IVY, CYPRESS, EMBERS, FLAME, HALO, CHARM, VORTEX,
];

/// The name of a shader or an image of the map.
pub fn path(name: &str) -> String {
    format!("textures/harena/{name}")
}

/// The shaders of the materials that are more than a lit picture.
pub fn script() -> String {
    let entry =
        |material: Material| Some(format!("{}\n{{\n{}\n}}\n", path(material.name), material.shader()?));
    ALL.into_iter().filter_map(entry).collect()
}

impl Recipe {
    pub fn is_lit(&self) -> bool {
        self.look == Look::Matte || self.has_holes()
    }

    pub fn has_holes(&self) -> bool {
        matches!(self.look, Look::Leaves | Look::Cloth)
    }

    fn shader(&self) -> Option<String> {
        let image = path(self.name);
        let cutout = format!(
            "cull none\nsurfaceparm nomarks\n{{\nclampMap {image}\nalphaFunc GE128\nrgbGen identity\n}}\n\
             {{\nmap $lightmap\nblendFunc filter\ndepthFunc equal\nrgbGen identity\n}}"
        );
        let glowing = |general: &str, stage: &str| {
            format!("cull none\nsurfaceparm nomarks\nsurfaceparm nodlight\n{general}{{\n{stage}\n}}")
        };
        let frames: String = (1..fire::FRAMES).map(|frame| format!(" {image}{frame}")).collect();
        Some(match self.look {
            Look::Matte => return None,
            Look::Leaves => cutout,
            Look::Cloth => format!("deformVertexes wave 90 sin 0 1.5 0 0.35\n{cutout}"),
            Look::Embers => glowing("", &format!("map {image}\nrgbGen wave sin 0.9 0.1 0 1.3")),
            Look::Flame => {
                glowing("", &format!("animMap 14 {image}{frames}\nblendFunc GL_ONE GL_ONE_MINUS_SRC_ALPHA"))
            }
            Look::Halo => glowing(
                "deformVertexes autosprite\n",
                &format!("clampMap {image}\nblendFunc add\nrgbGen wave sin 0.9 0.1 0 3.7"),
            ),
            Look::Charm => glowing(
                "polygonOffset\n",
                &format!("clampMap {image}\nblendFunc add\ntcMod rotate 20\nrgbGen wave sin 0.8 0.2 0 1"),
            ),
            Look::Vortex => glowing("", &format!("map {image}\ntcMod rotate 50\ntcMod turb 0 0.015 0 0.4")),
        })
    }
}

/// The pictures of all materials.
pub struct Textures(BTreeMap<&'static str, Texture>);

struct Texture {
    file: Vec<u8>,
    thumbnail: Canvas,
    albedo: Vec3,
}

impl Textures {
    pub fn paint() -> Self {
        let texture = |material: Material| {
            let canvas = (material.paint)();
            let thumbnail = canvas.halved();
            let mean = thumbnail.mean().truncate();
            (material.name, Texture { file: canvas.to_tga(), thumbnail, albedo: mean * mean })
        };
        Self(ALL.into_par_iter().map(texture).collect())
    }

    /// The share of linear light that a material sends back.
    pub fn albedo(&self, material: Material) -> Vec3 {
        self.0[material.name].albedo
    }

    /// A material as it looks from afar.
    pub fn thumbnail(&self, material: Material) -> &Canvas {
        &self.0[material.name].thumbnail
    }

    pub fn into_files(self) -> Files {
        let stills = self.0.into_iter().map(|(name, texture)| (name.to_owned(), texture.file));
        let frames =
            (1..fire::FRAMES).map(|frame| (format!("{}{frame}", FLAME.name), fire::flame(frame).to_tga()));
        stills.chain(frames).map(|(name, file)| (path(&name) + ".tga", file)).collect()
    }
}
