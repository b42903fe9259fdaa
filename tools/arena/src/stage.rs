//! A made-up map, which holds only what a test is about.

use glam::Vec3;
use harena_formats::bsp::{Bounds, Draft, Form, Piece};

/// The contents of a wall.
pub const SOLID: u32 = 1;

/// A floor at height 0 that reaches 2,048 units from the middle each way, and whatever is added to it.
pub struct Stage(Draft);

impl Default for Stage {
    fn default() -> Self {
        let bounds = Bounds { min: Vec3::splat(-4096.0), max: Vec3::splat(4096.0) };
        let draft = Draft { bounds, dividers: Vec::new(), models: vec![vec![]], entity_text: String::new() };
        let floor = Bounds { min: Vec3::new(-2048.0, -2048.0, -64.0), max: Vec3::new(2048.0, 2048.0, 0.0) };
        let mut stage = Self(draft);
        stage.add_block(floor, SOLID);
        stage.add_entity([("classname", "worldspawn"), ("message", "The stage")], None);
        stage
    }
}

impl Stage {
    /// Adds a box to the map itself.
    pub fn add_block(&mut self, bounds: Bounds, contents: u32) {
        self.0.models[0].push(brush(bounds, contents));
    }

    /// Divides the map into areas at `x`, so that a door there hides what is behind it.
    pub fn add_divider(&mut self, x: f32) {
        self.0.dividers.push(x);
    }

    /// Adds an entity, perhaps in the shape of a box. Those shapes are inline models, counting up from 1.
    pub fn add_entity<'a>(
        &mut self,
        keys: impl IntoIterator<Item = (&'a str, &'a str)>,
        shape: Option<Bounds>,
    ) {
        let line = |(key, value): (&str, &str)| format!("\"{key}\" \"{value}\"\n");
        let mut lines: String = keys.into_iter().map(line).collect();
        if let Some(bounds) = shape {
            lines += &line(("model", &format!("*{}", self.0.models.len())));
            self.0.models.push(vec![brush(bounds, SOLID)]);
        }
        self.0.entity_text += &format!("{{\n{lines}}}\n");
    }

    /// The bytes of a `.bsp` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

fn brush(bounds: Bounds, contents: u32) -> Piece {
    Piece { form: Form::Brush(bounds, Vec::new()), contents, surface_flags: 0 }
}
