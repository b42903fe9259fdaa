//! The paints that models are covered with, and their shaders.
//!
//! A palette is one small picture with a column for each paint, from lit at the top to shaded at the bottom. A
//! skin is another palette, in which the paints of a player differ.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::Files;
use crate::math::{mix, smoothstep};
use crate::paint::{Canvas, rgb};

const COLUMNS: u32 = 32;
const FOLDER: &str = "models/paints";

/// How a paint takes the light.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Finish {
    Metal,
    Matte,
    Glowing,
}

macro_rules! paints {
    ($($name:ident $color:literal $finish:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum Paint { $($name,)* }
        const PAINTS: &[(Paint, u32, Finish)] = &[$((Paint::$name, $color, Finish::$finish),)*];
    };
}

// A skin chooses the first four.
paints! {
    Plate 0xa46834 Metal, Trim 0xe0b050 Metal, Plume 0xc02820 Matte, Eye 0x70e8ff Glowing,
    Bronze 0xa06838 Metal, Gold 0xe0ac40 Metal, Steel 0xa8b0bc Metal, Iron 0x484c58 Metal,
    Wood 0x74401f Matte, Leather 0x452a1c Matte, Black 0x16161a Matte, Ivory 0xe6dcc4 Matte,
    Red 0xd0281e Metal, Orange 0xf07818 Metal, Yellow 0xf4cc20 Metal, Green 0x3c9c38 Metal,
    Teal 0x189c98 Metal, Blue 0x2c5cdc Metal, Violet 0x8440cc Metal, Pink 0xe04c90 Metal,
    RedCloth 0xc82420 Matte, BlueCloth 0x2450d0 Matte, Stone 0x90846c Matte,
    RedGlow 0xff4430 Glowing, OrangeGlow 0xff9830 Glowing, YellowGlow 0xffe650 Glowing,
    GreenGlow 0x68ff58 Glowing, TealGlow 0x48ffd8 Glowing, BlueGlow 0x50a0ff Glowing,
    VioletGlow 0xd070ff Glowing, PinkGlow 0xff70b8 Glowing, WhiteGlow 0xd8f0ff Glowing,
}

const _: () = assert!(PAINTS.len() <= COLUMNS as usize);

impl Paint {
    pub fn color(self) -> Vec3 {
        rgb(PAINTS[self as usize].1)
    }

    pub fn finish(self) -> Finish {
        PAINTS[self as usize].2
    }

    /// Where on a palette a vertex finds it. What faces down is darker, so that shapes show in flat light.
    pub fn swatch(self, normal: Vec3) -> Vec2 {
        vec2((self as u8 as f32 + 0.5) / COLUMNS as f32, 0.5 - 0.4 * normal.z)
    }
}

/// A name, and the colours of [`Paint::Plate`], [`Paint::Trim`], [`Paint::Plume`] and [`Paint::Eye`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Palette(pub &'static str, pub [u32; 4]);

impl Palette {
    pub const PLAIN: Self = Self("default", [PAINTS[0].1, PAINTS[1].1, PAINTS[2].1, PAINTS[3].1]);

    pub fn shader(&self, finish: Finish) -> String {
        format!("{FOLDER}/{}_{finish:?}", self.0).to_ascii_lowercase()
    }

    /// Adds its picture and its shaders.
    pub fn add_to(&self, files: &mut Files) {
        let picture = Canvas::paint(COLUMNS * 8, 16, |place| {
            let paint = PAINTS.get((place.x * COLUMNS as f32) as usize).map_or(Paint::Black, |row| row.0);
            self.shaded(paint, place.y).extend(1.0)
        });
        let map = format!("{FOLDER}/{}.tga", self.0);
        let lit = format!("{{\nclampMap {map}\nrgbGen lightingDiffuse\n}}\n");
        let mirror = |name, blend, light| {
            format!("{{\nmap {FOLDER}/{name}.tga\ntcGen environment\nblendFunc {blend}\nrgbGen {light}\n}}\n")
        };
        let metal = mirror("surroundings", "GL_DST_COLOR GL_SRC_COLOR", "identity")
            + &mirror("glints", "add", "lightingDiffuse");
        // So that nobody vanishes in the shade.
        let least = format!("{{\nclampMap {map}\nblendFunc add\nrgbGen const ( 0.1 0.1 0.1 )\n}}\n");
        let shaders = [
            (Finish::Metal, format!("{lit}{least}{metal}")),
            (Finish::Matte, lit + &least),
            (Finish::Glowing, format!("{{\nclampMap {map}\nrgbGen wave sin 1 0.08 0 0.7\n}}\n")),
        ];
        let script =
            shaders.map(|(finish, stages)| format!("{}\n{{\nnoMipMaps\n{stages}}}\n", self.shader(finish)));
        files.add(format!("scripts/paints_{}.shader", self.0), script.concat());
        files.add(map, picture.to_tga());
    }

    /// How `paint` looks in an icon, which is seen from -y.
    pub fn in_studio(&self, paint: Paint, normal: Vec3) -> Vec3 {
        let color = self.shaded(paint, paint.swatch(normal).y);
        let light = 0.8 + 0.65 * normal.dot(vec3(-0.4, -0.66, 0.64)).max(0.0);
        let mirrored = vec2(0.5, 0.36) + vec2(-normal.x, normal.z) * normal.y * 0.7;
        let lit = match paint.finish() {
            Finish::Metal => color * light * 2.0 * surroundings(mirrored) + glints(mirrored),
            Finish::Matte => color * light * 0.9,
            Finish::Glowing => color,
        };
        lit.min(Vec3::ONE)
    }

    fn shaded(&self, paint: Paint, depth: f32) -> Vec3 {
        let color = self.1.get(paint as usize).map_or(paint.color(), |&own| rgb(own));
        match paint.finish() {
            Finish::Glowing => {
                color.lerp(Vec3::ONE, 0.35 * smoothstep(0.5, 0.0, depth)) * mix(1.1, 0.8, depth)
            }
            _ => color * mix(1.1, 0.5, depth),
        }
    }
}

/// Adds the pictures that metal mirrors.
pub(super) fn reflections(files: &mut Files) {
    for (name, color) in [("surroundings", surroundings as fn(Vec2) -> Vec3), ("glints", glints)] {
        files.add(
            format!("{FOLDER}/{name}.tga"),
            Canvas::paint(64, 64, |place| color(place).extend(1.0)).to_tga(),
        );
    }
}

/// Sky over a dark wall over sand. A half leaves a colour as it is.
fn surroundings(place: Vec2) -> Vec3 {
    let sky = vec3(0.34, 0.38, 0.47).lerp(vec3(0.58, 0.57, 0.54), smoothstep(0.05, 0.42, place.y));
    let ground = vec3(0.2, 0.19, 0.2).lerp(vec3(0.46, 0.4, 0.33), smoothstep(0.55, 0.95, place.y));
    sky.lerp(ground, smoothstep(0.42, 0.6, place.y))
}

fn glints(place: Vec2) -> Vec3 {
    let spot = |middle: Vec2, radius: f32| smoothstep(radius, 0.0, place.distance(middle));
    vec3(1.0, 0.92, 0.78) * (0.5 * spot(vec2(0.28, 0.2), 0.2) + 0.28 * spot(vec2(0.8, 0.3), 0.16))
}
