//! The player's choices about the screen, and what a device can make of them.

mod abilities;

pub use self::abilities::Abilities;

/// How frames reach the screen. None of it needs anything to be loaded again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Display {
    /// From 0.5 to 3. Above 1 lightens dark tones.
    pub gamma: f32,
    /// How far colours fade to grey, from 0 to 1.
    pub greyscale: f32,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// Whether a frame is finished before the next is begun, which is slower but lags less.
    pub lockstep: bool,
    /// Samples in each pixel, which smooth edges.
    pub samples: u32,
    /// How textures are read.
    pub filter: Filter,
    /// The size at which the map is drawn, from 0.25 to 2 times that of the screen. What is drawn after
    /// it, such as the HUD, always has the screen's.
    pub scale: f32,
    /// A glow around what is bright in the map.
    pub bloom: Option<Bloom>,
    /// A picture for each eye.
    pub stereo: Option<Stereo>,
}

/// How textures are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Filter {
    /// Whether neighbouring texels are blended.
    pub smooth: bool,
    /// How the smaller levels of a texture are used.
    pub mipmaps: Mipmaps,
    /// The most samples along a surface that is seen at a slant, from 1 to 16. More than one blends mipmaps.
    pub anisotropy: u16,
}

/// How the smaller levels of a texture are used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mipmaps {
    /// Not at all.
    Unused,
    /// The level nearest in size is read.
    Nearest,
    /// The two nearest in size are blended.
    Blended,
}

/// A glow around what is bright.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bloom {
    /// The brightness at which it starts, where white is 1.
    pub threshold: f32,
    /// A factor on its strength.
    pub intensity: f32,
}

/// Two eyes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stereo {
    /// How their pictures share the screen.
    pub layout: StereoLayout,
    /// How far each is from the middle, in the map's units. A negative distance swaps them.
    pub offset: f32,
    /// The distance at which both see the same, so that things seem to lie in the screen. Above 0.
    pub convergence: f32,
}

/// How two pictures share one screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StereoLayout {
    /// Each is squeezed into half of its width.
    SideBySide,
    /// They lie over each other, for coloured glasses. Says which of red, green and blue each eye sees.
    Anaglyph([[bool; 3]; 2]),
}

impl Default for Display {
    fn default() -> Self {
        Self {
            gamma: 1.0,
            greyscale: 0.0,
            vsync: false,
            lockstep: false,
            samples: 1,
            filter: Filter::default(),
            scale: 1.0,
            bloom: None,
            stereo: None,
        }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self { smooth: true, mipmaps: Mipmaps::Blended, anisotropy: 1 }
    }
}
