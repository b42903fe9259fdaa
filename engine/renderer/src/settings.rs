//! The player's choices about the picture.

use glam::Vec3;

/// How the picture is made. A value out of range counts as the nearest one in range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// `r_gamma`, from 0.5 to 3. Above 1 lightens dark tones.
    pub gamma: f32,
    /// `r_overBrightBits`, from 0 to 2. Everything is drawn this many halvings darker and brightened at
    /// the end, so that light can make a surface brighter than its texture.
    pub overbright_bits: u32,
    /// `r_mapOverBrightBits`, from 0 to 4: how many times the light stored in a map is doubled.
    pub map_overbright_bits: u32,
    /// `r_picmip`, from 0 to 16: how many times images are halved.
    pub picmip: u32,
    /// `r_swapInterval`: whether frames wait for the display.
    pub vsync: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gamma: 1.0, overbright_bits: 1, map_overbright_bits: 2, picmip: 0, vsync: false }
    }
}

impl Settings {
    pub(crate) fn in_range(self) -> Self {
        Self {
            gamma: if self.gamma.is_nan() { 1.0 } else { self.gamma.clamp(0.5, 3.0) },
            overbright_bits: self.overbright_bits.min(2),
            map_overbright_bits: self.map_overbright_bits.min(4),
            picmip: self.picmip.min(16),
            vsync: self.vsync,
        }
    }

    /// The grey that ends up white on the display.
    pub(crate) fn white(&self) -> f32 {
        1.0 / (1 << self.overbright_bits) as f32
    }

    /// Light from a map as it is drawn. Light that would pass white keeps its hue.
    pub(crate) fn map_light(&self, stored: [u8; 3]) -> [u8; 3] {
        let scale = (1 << self.map_overbright_bits) as f32 * self.white();
        let light = Vec3::from(stored.map(f32::from)) * scale;
        (light * 255.0 / light.max_element().max(255.0)).to_array().map(|channel| channel as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_light_is_shifted_by_the_difference_and_keeps_its_hue() {
        let flat = Settings { overbright_bits: 0, ..Settings::default() };
        assert_eq!(Settings::default().map_light([100, 50, 10]), [200, 100, 20]);
        assert_eq!(flat.map_light([100, 50, 10]), [255, 127, 25]);
    }
}
