//! The cvars about the window, and about how frames reach it.

use glam::UVec2;
use harena_common::Common;
use harena_console::{CvarFlags as Flags, CvarId, Cvars, Rights};
use harena_renderer::{Bloom, Display, Filter, Mipmaps, Stereo, StereoLayout};

use super::{SAVED, VIDEO, settings};

/// The sizes that `r_mode` 0 to 11 stand for.
pub(crate) const MODES: [UVec2; 12] = [
    UVec2::new(320, 240),
    UVec2::new(400, 300),
    UVec2::new(512, 384),
    UVec2::new(640, 480),
    UVec2::new(800, 600),
    UVec2::new(960, 720),
    UVec2::new(1024, 768),
    UVec2::new(1152, 864),
    UVec2::new(1280, 1024),
    UVec2::new(1600, 1200),
    UVec2::new(2048, 1536),
    UVec2::new(856, 480),
];

/// For a monitor that names no sizes but its own, as under Wayland.
const USUAL_SIZES: [(u32, u32); 9] = [
    (640, 480),
    (800, 600),
    (1024, 768),
    (1280, 720),
    (1366, 768),
    (1600, 900),
    (1920, 1080),
    (2560, 1440),
    (3840, 2160),
];

/// The values of `r_textureMode`: whether each blends texels, and how it uses mipmaps.
pub(crate) const TEXTURE_MODES: [(&str, bool, Mipmaps); 6] = [
    ("GL_NEAREST", false, Mipmaps::Unused),
    ("GL_LINEAR", true, Mipmaps::Unused),
    ("GL_NEAREST_MIPMAP_NEAREST", false, Mipmaps::Nearest),
    ("GL_LINEAR_MIPMAP_NEAREST", true, Mipmaps::Nearest),
    ("GL_NEAREST_MIPMAP_LINEAR", false, Mipmaps::Blended),
    ("GL_LINEAR_MIPMAP_LINEAR", true, Mipmaps::Blended),
];

/// The colours of the left and right lenses for `r_anaglyphMode` 1 to 4.
const GLASSES: [[[bool; 3]; 2]; 4] = [
    [[true, false, false], [false, true, true]],
    [[true, false, false], [false, false, true]],
    [[true, false, false], [false, true, false]],
    [[false, true, false], [true, false, true]],
];

/// Eyes that were further apart would see round corners.
const MAX_EYE_OFFSET: f32 = 4.0;

settings! { ScreenCvars {
    mode: "r_mode", "-1", VIDEO, "The window's size: 0 to 11, -1 for custom, -2 for the desktop's", -2.0..=11.0;
    width: "r_customwidth", "1280", VIDEO, "The window's width with r_mode -1", 64.0..=16384.0;
    height: "r_customheight", "720", VIDEO, "The window's height with r_mode -1", 64.0..=16384.0;
    dense: "r_highDPI", "1", VIDEO, "Whether the window grows with the desktop's scaling, or has exactly its size in pixels";
    no_border: "r_noborder", "0", VIDEO, "Whether the window has no frame";
    fullscreen: "r_fullscreen", "0", SAVED, "Whether the window fills the screen";
    offscreen: "r_offscreen", "0", Flags::INIT, "Draw without a window, for scripts and screenshots";
    modes: "r_availableModes", "", Flags::ROM, "The sizes that the monitor offers, for a mod's menu";

    vsync: "r_swapInterval", "0", SAVED, "Whether frames wait for the display";
    finish: "r_finish", "0", SAVED, "Whether each frame is finished before the next is begun: slower, but with less lag";
    gamma: "r_gamma", "1", SAVED, "Brightness", 0.5..=3.0;
    greyscale: "r_greyscale", "0", SAVED, "How far colours fade to grey", 0.0..=1.0;
    samples: "r_ext_multisample", "0", VIDEO, "Samples in each pixel, which smooth edges: 0, 2, 4, 8 or 16", 0.0..=16.0;
    texture_mode: "r_textureMode", "GL_LINEAR_MIPMAP_LINEAR", SAVED, "How textures are filtered, from GL_NEAREST up";
    anisotropic: "r_ext_texture_filter_anisotropic", "0", SAVED, "Whether textures stay sharp at a slant";
    anisotropy: "r_ext_max_anisotropy", "2", SAVED, "How sharp they stay", 0.0..=16.0;
    scale: "r_renderScale", "1", SAVED, "The size at which the map is drawn, as a factor on the screen's", 0.25..=2.0;
    bloom: "r_bloom", "0", SAVED, "Whether bright things glow";
    bloom_intensity: "r_bloom_intensity", "2.5", SAVED, "How strongly they glow", 0.0..=8.0;
    bloom_threshold: "r_bloom_threshold", "0.5", SAVED, "How bright they must be, where white is 1", 0.0..=1.0;

    side_by_side: "r_stereoEnabled", "0", SAVED, "1 for two eyes' pictures side by side, 2 with the eyes swapped", 0.0..=2.0;
    anaglyph: "r_anaglyphMode", "0", SAVED, "Stereo for glasses: 1 red-cyan, 2 red-blue, 3 red-green, 4 green-magenta; add 4 to swap", 0.0..=8.0;
    convergence: "r_zproj", "64", SAVED, "The distance that lies in the screen with stereo", 16.0..=4096.0;
    separation: "r_stereoSeparation", "64", SAVED, "r_zproj divided by this is how far each eye is from the middle", -1e4..=1e4;

    speeds: "r_speeds", "0", Flags::CHEAT, "Print what each frame draws";
    skip_back_end: "r_skipBackEnd", "0", Flags::empty(), "Build each frame, but draw only those of screenshots";
}}

/// How the player wants the window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Video {
    /// Its size in pixels when it does not fill the screen.
    pub size: UVec2,
    /// Whether it fills the screen.
    pub fullscreen: bool,
    /// Whether it has a frame.
    pub border: bool,
    /// Whether there is to be no window at all.
    pub offscreen: bool,
}

/// The monitor that the window is on.
#[derive(Debug, Clone, PartialEq)]
pub struct Desktop {
    /// Its size in pixels.
    pub size: UVec2,
    /// How many pixels the window system gives to one of its own units, such as 2 on a dense screen.
    pub scale: f32,
    /// The sizes that it offers.
    pub modes: Vec<UVec2>,
}

impl Desktop {
    /// Its own sizes, or with only one of those the usual ones that fit it too, from the smallest to the largest.
    pub(crate) fn sizes(&self) -> Vec<UVec2> {
        let usual = USUAL_SIZES.map(UVec2::from).into_iter().filter(|_| self.modes.len() < 2);
        let usual = usual.filter(|size| size.cmple(self.size).all());
        let mut sizes: Vec<UVec2> = usual.chain(self.modes.clone()).chain([self.size]).collect();
        sizes.sort_by_key(|size| (size.x, size.y));
        sizes.dedup();
        sizes
    }
}

/// Stands in where there is no monitor to ask.
impl Default for Desktop {
    fn default() -> Self {
        Self { size: UVec2::new(1920, 1080), scale: 1.0, modes: Vec::new() }
    }
}

/// What only `vid_restart` changes. A module can set even a latched cvar at once, so these are copies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Latched {
    /// `None` for the desktop's.
    size: Option<UVec2>,
    /// Only the player can ask for more than the desktop's size, and the default is not their wish.
    is_players: bool,
    dense: bool,
    border: bool,
    samples: u32,
}

impl Latched {
    /// Pixels for each unit of `r_mode`. X11 works out odd scales from a monitor's millimetres.
    fn scale(&self, desktop: &Desktop) -> f32 {
        if self.dense { ((desktop.scale * 4.0).floor() / 4.0).max(1.0) } else { 1.0 }
    }

    pub fn pixels(&self, desktop: &Desktop) -> UVec2 {
        let Some(size) = self.size.map(|size| size.as_vec2()) else { return desktop.size };
        let room = (desktop.size.as_vec2() / size).min_element();
        let pixels = (size * self.scale(desktop).min(room.max(1.0))).round().as_uvec2();
        if self.is_players { pixels } else { pixels.min(desktop.size) }
    }
}

impl ScreenCvars {
    pub fn latched(&self, cvars: &Cvars) -> Latched {
        let number = |id: CvarId| cvars[id].int().unsigned_abs();
        let custom = UVec2::new(number(self.width), number(self.height));
        let mode = cvars[self.mode].int();
        let asked = [self.mode, self.width, self.height].map(|id| &cvars[id]);
        Latched {
            size: (mode != -2).then(|| MODES.get(mode as usize).copied().unwrap_or(custom)),
            is_players: asked.iter().all(|cvar| cvar.writer() == Rights::Operator)
                && asked.iter().any(|cvar| cvar.text() != cvar.default_text()),
            dense: cvars[self.dense].bool(),
            border: !cvars[self.no_border].bool(),
            samples: number(self.samples),
        }
    }

    pub fn video(&self, cvars: &Cvars, latched: &Latched, desktop: &Desktop) -> Video {
        Video {
            size: latched.pixels(desktop),
            fullscreen: cvars[self.fullscreen].bool(),
            border: latched.border,
            offscreen: cvars[self.offscreen].bool(),
        }
    }

    /// Makes `pixels` the size of the window, now and at the next start.
    pub fn keep_size(&self, cvars: &mut Cvars, latched: &mut Latched, desktop: &Desktop, pixels: UVec2) {
        let size = (pixels.as_vec2() / latched.scale(desktop)).round().as_ivec2();
        for (id, value) in [(self.mode, -1), (self.width, size.x), (self.height, size.y)] {
            cvars.assign(id, value);
        }
        *latched = Latched { size: self.latched(cvars).size, is_players: true, ..*latched };
    }

    /// Asks for a plain window of 800 by 600 after a `failure`, and says whether that is a change.
    pub fn make_safe(&self, common: &mut Common, failure: &dyn std::fmt::Display) -> bool {
        let safe = [(self.fullscreen, 0), (self.mode, 4), (self.no_border, 0)];
        let is_change = safe.iter().any(|&(id, value)| common.cvars[id].int() != value);
        for (id, value) in safe {
            common.cvars.assign(id, value);
        }
        if is_change {
            common.notify(format_args!("The video mode failed ({failure}), so a safe one is used."));
        }
        is_change
    }

    /// `None` if `r_textureMode` names no mode.
    pub fn texture_mode(&self, cvars: &Cvars) -> Option<Filter> {
        let name = cvars[self.texture_mode].text();
        let &(_, smooth, mipmaps) =
            TEXTURE_MODES.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?;
        Some(Filter { smooth, mipmaps, anisotropy: 1 })
    }

    pub fn display(&self, cvars: &Cvars, latched: &Latched) -> Display {
        let anisotropy = if cvars[self.anisotropic].bool() { cvars[self.anisotropy].int() as u16 } else { 1 };
        Display {
            gamma: cvars[self.gamma].float(),
            greyscale: cvars[self.greyscale].float(),
            vsync: cvars[self.vsync].bool(),
            lockstep: cvars[self.finish].bool(),
            samples: latched.samples,
            filter: Filter { anisotropy, ..self.texture_mode(cvars).unwrap_or_default() },
            scale: cvars[self.scale].float(),
            bloom: cvars[self.bloom].bool().then(|| Bloom {
                threshold: cvars[self.bloom_threshold].float(),
                intensity: cvars[self.bloom_intensity].float(),
            }),
            stereo: self.stereo(cvars),
        }
    }

    fn stereo(&self, cvars: &Cvars) -> Option<Stereo> {
        let (layout, is_swapped) = match (cvars[self.anaglyph].int() as usize, cvars[self.side_by_side].int())
        {
            (0, 0) => return None,
            (0, mode) => (StereoLayout::SideBySide, mode == 2),
            (mode, _) => (StereoLayout::Anaglyph(GLASSES[(mode - 1) % GLASSES.len()]), mode > GLASSES.len()),
        };
        let (convergence, separation) = (cvars[self.convergence].float(), cvars[self.separation].float());
        let offset = if separation == 0.0 { 0.0 } else { convergence / separation };
        let offset = offset.clamp(-MAX_EYE_OFFSET, MAX_EYE_OFFSET);
        Some(Stereo { layout, offset: if is_swapped { -offset } else { offset }, convergence })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pixels(settings: &[(&str, &str)], desktop: [u32; 2], scale: f32) -> [u32; 2] {
        let mut cvars = Cvars::new();
        let table = ScreenCvars::declare(&mut cvars);
        settings.iter().for_each(|(name, value)| _ = cvars.force(name, value, Rights::Operator).unwrap());
        table.latched(&cvars).pixels(&Desktop { size: desktop.into(), scale, modes: Vec::new() }).into()
    }

    #[test]
    fn a_window_grows_with_the_desktops_scaling_as_far_as_there_is_room() {
        assert_eq!(pixels(&[], [3840, 2160], 2.0), [2560, 1440]);
        assert_eq!(pixels(&[("r_mode", "6")], [2560, 1440], 1.5), [1536, 1152]);
        assert_eq!(pixels(&[], [1920, 1200], 2.0), [1920, 1080]);
        assert_eq!(pixels(&[("r_mode", "-2")], [3840, 2160], 2.0), [3840, 2160]);
    }

    #[test]
    fn the_default_window_fits_a_small_desktop() {
        assert_eq!(pixels(&[], [960, 540], 1.0), [960, 540]);
        assert_eq!(pixels(&[("r_customwidth", "1280")], [1024, 768], 1.0), [1024, 720]);
    }

    #[test]
    fn it_has_exactly_its_size_on_request_or_if_the_scaling_is_slight() {
        assert_eq!(pixels(&[("r_highDPI", "0")], [3840, 2160], 2.0), [1280, 720]);
        assert_eq!(pixels(&[], [1920, 1080], 1.083), [1280, 720]);
        assert_eq!(pixels(&[("r_customwidth", "5760")], [1920, 1080], 1.0), [5760, 720]);
    }
}
