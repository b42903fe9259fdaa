//! The cvars that say what is drawn. Latched ones whose names start with `r_` wait for `vid_restart`.

use harena_console::{CvarFlags as Flags, CvarId, Cvars};
use harena_renderer::{Diagnostics, Rail, Settings, Shadows};

use super::{SAVED, VIDEO, settings};

settings! { Look {
    overbright: "r_overBrightBits", "1", VIDEO, "How many times light can double beyond a texture's colour", 0.0..=2.0;
    map_overbright: "r_mapOverBrightBits", "2", Flags::LATCH, "How many times the map's light is doubled", 0.0..=4.0;
    picmip: "r_picmip", "0", VIDEO, "How many times textures are halved", 0.0..=16.0;
    subdivisions: "r_subdivisions", "4", VIDEO, "How far a curve may stray from its true shape; less is smoother", 0.25..=256.0;
    vertex_light: "r_vertexLight", "0", VIDEO, "Whether the map is lit at its vertices, in place of lightmaps";
    fullbright: "r_fullbright", "0", Flags::LATCH.union(Flags::CHEAT), "Whether the map is drawn without its shade";
    detail_textures: "r_detailTextures", "1", VIDEO, "Whether the fine detail of textures is drawn";
    curve_detail: "r_lodCurveError", "250", SAVED, "The larger, the further curves stay smooth", 100.0..=1e6;
    lod_scale: "r_lodscale", "5", Flags::CHEAT, "The larger, the further models keep their detail", 0.0..=20.0;
    lod_bias: "r_lodbias", "0", SAVED, "How many levels coarser models are; -2 keeps them at their finest", -8.0..=8.0;
    marks_on_meshes: "r_marksOnTriangleMeshes", "1", SAVED, "Whether shots mark terrain and models that are part of the map";
    dynamic_lights: "r_dynamiclight", "1", SAVED, "Whether shots and explosions give light";
    shadows: "cg_shadows", "1", SAVED, "Shadows: 0 none, 1 blobs, 2 stencil, 3 planar";
    flares: "r_flares", "0", SAVED, "Whether the map's lights glare";
    flare_size: "r_flareSize", "40", Flags::CHEAT, "The size of that glare", 0.0..=320.0;
    fast_sky: "r_fastsky", "0", SAVED, "Whether the sky, mirrors and portals are left black";
    sun: "r_drawSun", "0", SAVED, "Whether the sky has a sun";
    no_portals: "r_noportals", "0", Flags::CHEAT, "Whether mirrors and portals stay shut";
    rail_core: "r_railCoreWidth", "6", SAVED, "Half the width of a rail trail's core", 1.0..=256.0;
    rail_rings: "r_railWidth", "16", SAVED, "The size of a rail trail's rings", 1.0..=256.0;
    rail_spacing: "r_railSegmentLength", "32", SAVED, "The distance between a rail trail's rings", 1.0..=256.0;
    world: "r_drawworld", "1", Flags::CHEAT, "Whether the map is drawn";
    entities: "r_drawentities", "1", Flags::CHEAT, "Whether entities are drawn";
    triangles: "r_showtris", "0", Flags::CHEAT, "Whether every triangle is outlined";
    lightmaps: "r_lightmap", "0", Flags::CHEAT, "Whether only the lightmaps of surfaces are shown";
    lock_visibility: "r_lockpvs", "0", Flags::CHEAT, "Whether what may be seen stays as it is now, wherever the eye goes";
    no_visibility: "r_novis", "0", Flags::CHEAT, "Whether the whole map is drawn from anywhere";
    no_cull: "r_nocull", "0", Flags::CHEAT, "Whether what is outside the view is drawn too";
}}

impl Look {
    pub fn read(&self, cvars: &Cvars) -> Settings {
        let (is_on, number) = (|id: CvarId| cvars[id].bool(), |id: CvarId| cvars[id].float());
        Settings {
            overbright_bits: cvars[self.overbright].int().unsigned_abs(),
            map_overbright_bits: cvars[self.map_overbright].int().unsigned_abs(),
            picmip: cvars[self.picmip].int().unsigned_abs(),
            subdivisions: number(self.subdivisions),
            vertex_light: is_on(self.vertex_light),
            fullbright: is_on(self.fullbright),
            detail_textures: is_on(self.detail_textures),
            curve_detail: number(self.curve_detail),
            lod_scale: number(self.lod_scale),
            lod_bias: cvars[self.lod_bias].int(),
            marks_on_meshes: is_on(self.marks_on_meshes),
            dynamic_lights: is_on(self.dynamic_lights),
            shadows: match cvars[self.shadows].int() {
                2 => Shadows::Stencil,
                3 => Shadows::Planar,
                _ => Shadows::None,
            },
            flares: is_on(self.flares),
            flare_size: number(self.flare_size),
            sky: !is_on(self.fast_sky),
            sun: is_on(self.sun),
            portals: !is_on(self.no_portals) && !is_on(self.fast_sky),
            rail: Rail {
                core_width: number(self.rail_core),
                ring_width: number(self.rail_rings),
                ring_spacing: number(self.rail_spacing),
            },
            debug: Diagnostics {
                world: is_on(self.world),
                entities: is_on(self.entities),
                triangles: is_on(self.triangles),
                lightmaps: is_on(self.lightmaps),
                lock_visibility: is_on(self.lock_visibility),
                no_visibility: is_on(self.no_visibility),
                no_cull: is_on(self.no_cull),
            },
        }
    }
}
