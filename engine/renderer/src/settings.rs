//! The player's choices about the picture.

use glam::Vec3;

/// How the picture is made. A value out of range counts as the nearest one in range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// `r_overBrightBits`, from 0 to 2. Everything is drawn this many halvings darker and brightened at
    /// the end, so that light can make a surface brighter than its texture.
    pub overbright_bits: u32,
    /// `r_mapOverBrightBits`, from 0 to 4: how many times the light stored in a map is doubled.
    pub map_overbright_bits: u32,
    /// `r_picmip`, from 0 to 16: how many times images are halved.
    pub picmip: u32,
    /// `r_subdivisions`, from 0.25 to 256: how far a curve may stray over two of its steps.
    pub subdivisions: f32,
    /// `r_vertexLight`: the map is lit by its vertices' colours, in place of lightmaps.
    pub vertex_light: bool,
    /// `r_fullbright`: the map has no lightmaps, and no shade in their place.
    pub fullbright: bool,
    /// `r_detailTextures`: whether stages marked `detail` are drawn.
    pub detail_textures: bool,
    /// `r_lodCurveError`: from afar, a curve may stray by its distance divided by this.
    pub curve_detail: f32,
    /// `r_lodscale`, from 0 to 20. The larger, the further models keep their detail.
    pub lod_scale: f32,
    /// `r_lodbias`: added to every model's level of detail, where 0 is the finest.
    pub lod_bias: i32,
    /// `r_marksOnTriangleMeshes`: whether shots mark terrain and the models that are part of the map.
    pub marks_on_meshes: bool,
    /// `r_dynamiclight`.
    pub dynamic_lights: bool,
    /// `cg_shadows`.
    pub shadows: Shadows,
    /// `r_flares`: whether the map's lights glare.
    pub flares: bool,
    /// `r_flareSize`, from 0 to 320: the least radius of a flare on a screen 640 wide.
    pub flare_size: f32,
    /// The opposite of `r_fastsky`: whether the sky is drawn, rather than left black.
    pub sky: bool,
    /// `r_drawSun`.
    pub sun: bool,
    /// The opposite of `r_noportals`: whether mirrors and portals open.
    pub portals: bool,
    /// The shape of a rail trail.
    pub rail: Rail,
    /// Aids for mappers.
    pub debug: Diagnostics,
}

/// The shadows that the renderer makes models cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shadows {
    /// None; a module may draw blobs.
    None,
    /// Along the light, onto anything.
    Stencil,
    /// Flattened onto the ground that the module names.
    Planar,
}

/// The sizes of a rail trail, each from 1 to 256.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rail {
    /// `r_railCoreWidth`: half the width of the core.
    pub core_width: f32,
    /// `r_railWidth`: twice the diagonal of a ring.
    pub ring_width: f32,
    /// `r_railSegmentLength`: the distance between rings.
    pub ring_spacing: f32,
}

/// Ways to see how a picture is put together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Diagnostics {
    /// `r_drawworld`.
    pub world: bool,
    /// `r_drawentities`.
    pub entities: bool,
    /// `r_showtris`: every triangle is outlined, even behind walls.
    pub triangles: bool,
    /// `r_lightmap`: a surface with a lightmap shows only that.
    pub lightmaps: bool,
    /// `r_lockpvs`: what may be seen stays as it was where this was set.
    pub lock_visibility: bool,
    /// `r_novis`: the whole map may be seen from anywhere.
    pub no_visibility: bool,
    /// `r_nocull`: what is outside the view is drawn too.
    pub no_cull: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Settings {
    /// The same as [`Settings::default`].
    pub const DEFAULT: Self = Self {
        overbright_bits: 1,
        map_overbright_bits: 2,
        picmip: 0,
        subdivisions: 4.0,
        vertex_light: false,
        fullbright: false,
        detail_textures: true,
        curve_detail: 250.0,
        lod_scale: 5.0,
        lod_bias: 0,
        marks_on_meshes: true,
        dynamic_lights: true,
        shadows: Shadows::None,
        flares: false,
        flare_size: 40.0,
        sky: true,
        sun: false,
        portals: true,
        rail: Rail { core_width: 6.0, ring_width: 16.0, ring_spacing: 32.0 },
        debug: Diagnostics {
            world: true,
            entities: true,
            triangles: false,
            lightmaps: false,
            lock_visibility: false,
            no_visibility: false,
            no_cull: false,
        },
    };

    pub(crate) fn in_range(self) -> Self {
        let within = |value: f32, least: f32, most: f32| if value > least { value.min(most) } else { least };
        let Rail { core_width, ring_width, ring_spacing } = self.rail;
        let [core_width, ring_width, ring_spacing] =
            [core_width, ring_width, ring_spacing].map(|size| within(size, 1.0, 256.0));
        Self {
            overbright_bits: self.overbright_bits.min(2),
            map_overbright_bits: self.map_overbright_bits.min(4),
            picmip: self.picmip.min(16),
            subdivisions: within(self.subdivisions, 0.25, 256.0),
            curve_detail: within(self.curve_detail, 0.0, f32::MAX),
            lod_scale: within(self.lod_scale, 0.0, 20.0),
            flare_size: within(self.flare_size, 0.0, 320.0),
            rail: Rail { core_width, ring_width, ring_spacing },
            ..self
        }
    }

    /// `wanted`, but for the settings that loading has used, which stay as they are until the next reset.
    pub(crate) fn while_loaded(self, wanted: Self) -> Self {
        let Self { overbright_bits, map_overbright_bits, picmip, subdivisions, .. } = self;
        let Self { vertex_light, fullbright, detail_textures, .. } = self;
        Self {
            overbright_bits,
            map_overbright_bits,
            picmip,
            subdivisions,
            vertex_light,
            fullbright,
            detail_textures,
            ..wanted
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
