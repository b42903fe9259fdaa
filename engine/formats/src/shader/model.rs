//! What a shader script says, with every default filled in.

use glam::{Affine2, Vec2, Vec3};

use crate::FormatError;

/// The most stages in one shader.
pub const MAX_STAGES: usize = 8;
/// The most `deformVertexes` lines that count in one shader.
pub const MAX_DEFORMS: usize = 3;
/// The most `tcMod` lines in one stage.
pub const MAX_TEXTURE_MODS: usize = 8;
/// The most images that count in one `animMap`.
pub const MAX_ANIMATION_FRAMES: usize = 8;

/// How a surface looks.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Shader {
    /// Layers, drawn in order. At most [`MAX_STAGES`].
    pub stages: Vec<Stage>,
    /// At most [`MAX_DEFORMS`].
    pub deforms: Vec<Deform>,
    /// The drawing order that the script asks for. See [`Shader::sort`].
    pub explicit_sort: Option<f32>,
    /// Which sides are drawn.
    pub sides: Sides,
    /// Drawn slightly nearer, to lie on another surface.
    pub polygon_offset: bool,
    /// Its images have no smaller levels.
    pub no_mipmaps: bool,
    /// Its images keep their size whatever `r_picmip` says.
    pub no_picmip: bool,
    /// The time in seconds at which its animation stops.
    pub clamp_time: Option<f32>,
    /// From `skyParms`.
    pub sky: Option<Sky>,
    /// From `fogParms`.
    pub fog: Option<Fog>,
    /// From `surfaceparm fog`: it bounds a fog volume.
    pub bounds_fog: bool,
    /// From `surfaceparm nodlight` or `sky`: dynamic lights pass it by.
    pub ignores_lights: bool,
    /// From `surfaceparm nomarks` or `noimpact`: shots leave nothing on it.
    pub ignores_marks: bool,
    /// The direction towards the sun, from `q3map_sun`.
    pub sun: Option<Vec3>,
    /// The first few mistakes that were passed over.
    pub remarks: Vec<FormatError>,
    /// The file and line of its name.
    pub defined_at: Option<(String, usize)>,
}

/// The named places in the drawing order. Lower numbers are drawn first.
pub mod sort {
    /// Mirrors and portals.
    pub const PORTAL: f32 = 1.0;
    /// The sky.
    pub const SKY: f32 = 2.0;
    /// Most surfaces.
    pub const OPAQUE: f32 = 3.0;
    /// Marks on other surfaces.
    pub const DECAL: f32 = 4.0;
    /// Grates: blended, but they write depth.
    pub const SEE_THROUGH: f32 = 5.0;
    /// Banners.
    pub const BANNER: f32 = 6.0;
    /// The faces of fog volumes.
    pub const FOG: f32 = 7.0;
    /// Behind a water surface.
    pub const UNDERWATER: f32 = 8.0;
    /// Ordinary transparency.
    pub const BLEND: f32 = 9.0;
    /// Glows.
    pub const ADDITIVE: f32 = 10.0;
    /// In front of everything.
    pub const NEAREST: f32 = 16.0;
}

impl Shader {
    /// Its place in the drawing order.
    pub fn sort(&self) -> f32 {
        match (self.stages.first(), self.explicit_sort) {
            _ if self.sky.is_some() => sort::SKY,
            (None, _) => sort::FOG,
            (_, Some(explicit)) => explicit,
            _ if self.polygon_offset => sort::DECAL,
            (Some(first), _) if first.blend == Blend::REPLACE => sort::OPAQUE,
            (Some(first), _) if first.depth_write => sort::SEE_THROUGH,
            _ => sort::BLEND,
        }
    }

    /// Whether it has nothing to show, like the shaders that only steer the map compiler.
    pub fn is_blank(&self) -> bool {
        self.stages.is_empty() && self.sky.is_none() && !self.bounds_fog
    }
}

/// The sides of a triangle that are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Sides {
    /// The side from which its corners run clockwise. Scripts call this `cull front`.
    #[default]
    Front,
    /// The other side: `cull back`.
    Back,
    /// Both: `cull none`.
    Both,
}

/// A box of pictures at infinity, with the shader's stages as clouds inside it.
#[derive(Debug, Clone, PartialEq)]
pub struct Sky {
    /// The common start of the six images' names.
    pub outer_box: Option<String>,
    /// How high the clouds are, which sets how much they curve.
    pub cloud_height: f32,
}

/// What fills a fog volume.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Fog {
    /// RGB from 0 to 1.
    pub color: Vec3,
    /// The distance through it at which nothing else shows.
    pub opaque_depth: f32,
}

/// A change to a surface's shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deform {
    /// Vertices ride a wave along their normals.
    Wave {
        /// Turns of phase for each unit of x + y + z.
        spread: f32,
        /// The distance moved.
        wave: Wave,
    },
    /// Normals wander, which stirs reflections.
    Normal {
        /// How far.
        amplitude: f32,
        /// How fast.
        frequency: f32,
    },
    /// A swelling travels along the first texture coordinate.
    Bulge {
        /// Radians for each repeat of the texture.
        width: f32,
        /// The distance moved.
        height: f32,
        /// Radians a second.
        speed: f32,
    },
    /// The whole surface moves along this vector, scaled by the wave.
    Move(Vec3, Wave),
    /// Each quad becomes a square that faces the camera.
    Sprite,
    /// Each quad turns about its long axis to face the camera.
    AxialSprite,
    /// Flattened onto the ground as a shadow.
    ProjectionShadow,
    /// Replaced by one of the view's eight lines of text.
    Text(u8),
}

/// `base + amplitude * shape(phase + frequency * seconds)`, where a shape repeats after 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Wave {
    /// The curve.
    pub shape: WaveShape,
    /// Added to it.
    pub base: f32,
    /// Its scale.
    pub amplitude: f32,
    /// In turns.
    pub phase: f32,
    /// Turns a second.
    pub frequency: f32,
}

/// The curve of a [`Wave`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum WaveShape {
    /// From -1 to 1.
    #[default]
    Sine,
    /// 1, then -1.
    Square,
    /// Straight lines through the sine's peaks.
    Triangle,
    /// Rises from 0 to 1.
    Sawtooth,
    /// Falls from 1 to 0.
    InverseSawtooth,
    /// Wanders between -1 and 1.
    Noise,
}

/// One layer of a shader.
#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    /// What it shows.
    pub map: Map,
    /// How it joins what is already there.
    pub blend: Blend,
    /// Which pixels it covers.
    pub alpha_test: Option<AlphaTest>,
    /// Which depths it is drawn at.
    pub depth_test: DepthTest,
    /// Whether it hides what is drawn behind it later.
    pub depth_write: bool,
    /// Multiplies the image's colour.
    pub color: ColorSource,
    /// Multiplies the image's alpha.
    pub alpha: AlphaSource,
    /// Where texture coordinates come from.
    pub coordinates: Coordinates,
    /// Changes to them, in order. At most [`MAX_TEXTURE_MODS`].
    pub texture_mods: Vec<TextureMod>,
    /// Left out when detail textures are off.
    pub detail: bool,
}

impl Stage {
    /// An opaque stage that shows `map` as it is.
    pub fn new(map: Map) -> Self {
        Self {
            coordinates: if map == Map::Lightmap { Coordinates::Lightmap } else { Coordinates::Texture },
            map,
            blend: Blend::REPLACE,
            alpha_test: None,
            depth_test: DepthTest::NotFurther,
            depth_write: true,
            color: ColorSource::Identity,
            alpha: AlphaSource::Identity,
            texture_mods: Vec::new(),
            detail: false,
        }
    }
}

/// The picture of a [`Stage`].
#[derive(Debug, Clone, PartialEq)]
pub enum Map {
    /// An image that repeats.
    Image(String),
    /// An image whose edges stretch outwards.
    Clamped(String),
    /// Images shown in turn.
    Animation {
        /// Images a second.
        rate: f32,
        /// From one to [`MAX_ANIMATION_FRAMES`] names.
        frames: Vec<String>,
    },
    /// A looping film.
    Video(String),
    /// The surface's lightmap, or white where it has none.
    Lightmap,
    /// Plain white.
    White,
}

/// `stage * source + screen * destination`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blend {
    /// Scales the stage.
    pub source: Factor,
    /// Scales what is already on the screen.
    pub destination: Factor,
}

impl Blend {
    /// No blending.
    pub const REPLACE: Self = Self { source: Factor::One, destination: Factor::Zero };
    /// `blendFunc add`.
    pub const ADD: Self = Self { source: Factor::One, destination: Factor::One };
    /// `blendFunc filter`.
    pub const FILTER: Self = Self { source: Factor::ScreenColor, destination: Factor::Zero };
    /// `blendFunc blend`.
    pub const ALPHA: Self = Self { source: Factor::StageAlpha, destination: Factor::OneMinusStageAlpha };
}

/// One term of a [`Blend`].
///
/// The screen has no alpha, so the factors that read it are parsed as [`Factor::One`] or [`Factor::Zero`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Factor {
    /// `GL_ZERO`.
    Zero,
    /// `GL_ONE`.
    One,
    /// `GL_SRC_ALPHA`.
    StageAlpha,
    /// `GL_ONE_MINUS_SRC_ALPHA`.
    OneMinusStageAlpha,
    /// `GL_SRC_COLOR`; only as a destination factor.
    StageColor,
    /// `GL_ONE_MINUS_SRC_COLOR`; only as a destination factor.
    OneMinusStageColor,
    /// `GL_DST_COLOR`; only as a source factor.
    ScreenColor,
    /// `GL_ONE_MINUS_DST_COLOR`; only as a source factor.
    OneMinusScreenColor,
}

/// The alpha that a pixel needs to be drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AlphaTest {
    /// `GT0`.
    AboveZero,
    /// `LT128`.
    BelowHalf,
    /// `GE128`.
    AtLeastHalf,
}

/// The depth that a pixel needs to be drawn, against what is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DepthTest {
    /// `lequal`.
    NotFurther,
    /// `equal`.
    Equal,
    /// Any. Scripts cannot ask for this; bare images on the screen have it.
    Always,
}

/// `rgbGen`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColorSource {
    /// White.
    Identity,
    /// The grey that overbright display makes white.
    IdentityLighting,
    /// RGB from 0 to 1.
    Constant(Vec3),
    /// A changing grey.
    Wave(Wave),
    /// The entity's colour.
    Entity,
    /// Its opposite.
    OneMinusEntity,
    /// The vertex colour, dimmed for overbright display.
    Vertex,
    /// Its opposite, dimmed likewise.
    OneMinusVertex,
    /// The vertex colour as it is.
    ExactVertex,
    /// The light that falls on the entity.
    Diffuse,
}

/// `alphaGen`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaSource {
    /// Opaque.
    Identity,
    /// From 0 to 1.
    Constant(f32),
    /// A changing value.
    Wave(Wave),
    /// The entity's alpha.
    Entity,
    /// Its opposite.
    OneMinusEntity,
    /// The vertex alpha.
    Vertex,
    /// Its opposite.
    OneMinusVertex,
    /// A highlight.
    Specular,
    /// Clear from close by, and opaque at this distance.
    Portal(f32),
}

/// `tcGen`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Coordinates {
    /// The vertex's texture coordinates.
    Texture,
    /// Its lightmap coordinates.
    Lightmap,
    /// The reflected line of sight.
    Environment,
    /// Its position along two vectors.
    Projected([Vec3; 2]),
}

/// `tcMod`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TextureMod {
    /// `scale` and `transform`.
    Transform(Affine2),
    /// Repeats a second.
    Scroll(Vec2),
    /// Degrees a second, about the image's middle.
    Rotate(f32),
    /// Grows and shrinks about the image's middle.
    Stretch(Wave),
    /// Swirls by a sine of position and time. The wave's base is not used.
    Turbulence(Wave),
    /// Scrolls at a speed that the entity gives.
    EntityScroll,
}
