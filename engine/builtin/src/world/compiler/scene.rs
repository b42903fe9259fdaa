//! What a map is built from.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use harena_formats::bsp::Bounds;

use super::polygon;
use super::solid::Solid;
use crate::world::materials::Material;

/// A map before it is compiled.
#[derive(Default)]
pub struct Scene {
    pub(super) solids: Vec<Solid>,
    /// For each of the solids.
    pub(super) finishes: Vec<Finish>,
    pub(super) clips: Vec<Solid>,
    pub(super) sheets: Vec<Sheet>,
    pub(super) triggers: Vec<Solid>,
    pub(super) entity_text: String,
    /// The corners of a space that no eye leaves. What cannot be seen from there is left out.
    pub viewpoints: Vec<Vec3>,
    pub lamps: Vec<Lamp>,
}

/// How a solid looks.
#[derive(Clone, Copy)]
pub struct Finish {
    pub sides: Material,
    /// Of the sides that can be stood on.
    pub top: Material,
    /// Of those that make ceilings.
    pub bottom: Material,
    /// A point and a direction. The solid is lit as if it were round about that line, and its top lies that way.
    pub axis: Option<(Vec3, Vec3)>,
    /// Whether its sides share lightmaps with those of the solid before it that are in the same planes.
    pub continues: bool,
}

/// Quadrilaterals in one plane that are drawn, but stop neither light nor players.
pub(super) struct Sheet {
    pub material: Material,
    /// The top left corner, and the way from there to the top right and to the bottom left.
    pub frame: [Vec3; 3],
    pub rows: u8,
}

/// A point of light.
pub struct Lamp {
    pub position: Vec3,
    /// The linear light that falls on a wall beside it.
    pub color: Vec3,
    /// Where its light ends.
    pub reach: f32,
}

/// A place to look from.
#[derive(Clone, Copy)]
pub struct View {
    pub eye: Vec3,
    pub target: Vec3,
}

impl From<Material> for Finish {
    fn from(material: Material) -> Self {
        Self { sides: material, top: material, bottom: material, axis: None, continues: false }
    }
}

impl Scene {
    /// Adds the convex hull of `points`. Solids may overlap, but no two may show the same piece of a plane.
    pub fn solid(&mut self, finish: impl Into<Finish>, points: &[Vec3]) {
        self.solids.push(Solid::hull(points));
        self.finishes.push(finish.into());
    }

    /// Adds an invisible hull that stops only players.
    pub fn clip(&mut self, points: &[Vec3]) {
        self.clips.push(Solid::hull(points));
    }

    /// Adds a picture, which needs several `rows` if its material bends it.
    pub fn sheet(&mut self, material: Material, top_middle: Vec3, right: Vec3, down: Vec3, rows: u8) {
        self.sheets.push(Sheet { material, frame: [top_middle - right / 2.0, right, down], rows });
    }

    /// Adds an entity at the whole units nearest to `origin`.
    pub fn entity(&mut self, class: &str, origin: Vec3, keys: &[(&str, &str)]) {
        let origin = origin.round().as_ivec3();
        let origin = format!("{} {} {}", origin.x, origin.y, origin.z);
        self.entity_text += &entity_text(class, &[keys, &[("origin", &origin)]].concat());
    }

    /// Adds an entity that acts on whoever touches the hull of `points`.
    pub fn trigger(&mut self, class: &str, points: &[Vec3], target: &str) {
        self.triggers.push(Solid::hull(points));
        let model = format!("*{}", self.triggers.len());
        self.entity_text += &entity_text(class, &[("model", &model), ("target", target)]);
    }

    /// The box whose inside is the sky.
    pub(super) fn bounds(&self) -> Bounds {
        polygon::bounds(self.solids.iter().chain(&self.clips).flat_map(|it| [it.bounds.min, it.bounds.max]))
    }
}

impl Sheet {
    /// The corners of each row, and their places in the picture.
    pub fn quads(&self) -> impl Iterator<Item = [(Vec3, Vec2); 4]> {
        let [origin, right, down] = self.frame;
        (0..self.rows).map(move |row| {
            [(0, row), (0, row + 1), (1, row + 1), (1, row)].map(|(column, row): (u8, u8)| {
                let place = Vec2::new(column.into(), f32::from(row) / f32::from(self.rows));
                (origin + right * place.x + down * place.y, place)
            })
        })
    }
}

pub(super) fn entity_text(class: &str, keys: &[(&str, &str)]) -> String {
    let mut text = format!("{{\n\"classname\" \"{class}\"\n");
    for (key, value) in keys {
        let _ = writeln!(text, "\"{key}\" \"{value}\"");
    }
    text + "}\n"
}
