//! Draws that have no camera: quads, and fills of a whole viewport.

use bytemuck::Zeroable;
use glam::{Mat4, Vec2, Vec3, Vec4};
use harena_formats::shader::Sides;
use harena_scene::Quad;

use super::builder::Builder;
use super::shapes;
use crate::assets::{MaterialId, Materials};
use crate::frame::{DrawUniforms, Paint, Pipeline, Source};
use crate::material::animate::Moment;

/// Quads lie on the near plane, so they can use the same pipelines as everything else.
pub fn draw_quads(builder: &mut Builder, quads: &[(Quad, MaterialId)], materials: &Materials, time_ms: i32) {
    builder.aim_at_screen();
    let scale = 2.0 / builder.screen.size.as_vec2();
    let clip_from_local =
        Mat4::from_cols(Vec4::X * scale.x, Vec4::NEG_Y * scale.y, Vec4::ZERO, Vec4::new(-1.0, 1.0, 1.0, 1.0));
    for run in quads.chunk_by(|(_, a), (_, b)| a == b) {
        if builder.is_full() {
            return;
        }
        let (id, delay) = materials.remapped(run[0].1);
        let material = &materials[id];
        let first = builder.frame.mesh.indices.len();
        let (screen, layers) = (builder.screen.size.as_vec2(), material.layer_count() as f32);
        for (Quad { rect, texture: [start, end], color, .. }, _) in run {
            if !builder.allowance.cover((rect.size.abs() / screen).min(Vec2::ONE).element_product() * layers)
            {
                break;
            }
            let mut corners = shapes::square(|corner| {
                (
                    (rect.position + rect.size * corner).extend(0.0),
                    Paint::new(start + (end - start) * corner, *color),
                )
            });
            if (rect.size.element_product() < 0.0) != (material.sides == Sides::Back) {
                corners.reverse();
            }
            shapes::quad(&mut builder.frame.mesh, Vec3::Z, corners);
        }
        let geometry = builder.geometry_since(Source::Frame, first);
        let mut uniforms = DrawUniforms { clip_from_local, ..DrawUniforms::zeroed() };
        let time = f64::from(time_ms) / 1000.0 - f64::from(delay);
        builder.paint(
            material,
            &geometry,
            &mut uniforms,
            Moment::new(material, time, materials.settings.white()),
        );
    }
}

/// Covers the current viewport with a grey, at a depth.
pub fn fill(builder: &mut Builder, pipeline: Pipeline, depth: f32, grey: f32) {
    let first = builder.frame.mesh.indices.len();
    let corners =
        shapes::square(|corner| ((2.0 * corner - 1.0).extend(depth), Paint::new(Vec2::ZERO, [0; 4])));
    shapes::quad(&mut builder.frame.mesh, Vec3::Z, corners);
    let (geometry, overlay) = (builder.geometry_since(Source::Frame, first), Vec3::splat(grey).extend(1.0));
    let uniforms = DrawUniforms { clip_from_local: Mat4::IDENTITY, overlay, ..DrawUniforms::zeroed() };
    builder.overlay(pipeline, &geometry, &uniforms);
}
