//! Draws that have no camera: quads, and fills of a whole viewport.

use bytemuck::Zeroable;
use glam::{Mat4, Vec2, Vec3, Vec4};
use harena_formats::shader::{Blend, DepthTest, Factor, Sides};
use harena_scene::Quad;

use super::builder::Builder;
use super::shapes;
use crate::assets::{MaterialId, Materials};
use crate::frame::{Code, DrawUniforms, Paint, Pipeline, Program, Source};

/// The pipelines that belong to no material.
pub const FILLS: [Pipeline; 2] = [CLEAR_DEPTH, DOUBLE];

const CLEAR_DEPTH: Pipeline = Pipeline {
    code: Code { program: Program::Fill, rippled: false },
    blend: Blend { source: Factor::Zero, destination: Factor::One },
    depth_test: DepthTest::Always,
    depth_write: true,
    sides: Sides::Both,
    polygon_offset: false,
};
const DOUBLE: Pipeline = Pipeline {
    blend: Blend { source: Factor::ScreenColor, destination: Factor::One },
    depth_write: false,
    ..CLEAR_DEPTH
};

/// Quads lie on the near plane, so they can use the same pipelines as everything else.
pub fn draw_quads(builder: &mut Builder, quads: &[(Quad, MaterialId)], materials: &Materials, time_ms: i32) {
    builder.viewport = builder.screen;
    let scale = 2.0 / builder.screen.size.as_vec2();
    let clip_from_local =
        Mat4::from_cols(Vec4::X * scale.x, Vec4::NEG_Y * scale.y, Vec4::ZERO, Vec4::new(-1.0, 1.0, 1.0, 1.0));
    for run in quads.chunk_by(|(_, a), (_, b)| a == b) {
        if builder.is_full() {
            return;
        }
        let material = &materials[run[0].1];
        let first = builder.frame.mesh.indices.len();
        let (screen, layers) = (builder.screen.size.as_vec2(), material.layer_count() as f32);
        for (Quad { rect, texture: [start, end], color, .. }, _) in run {
            if !builder.allowance.cover((rect.size.abs() / screen).min(Vec2::ONE).element_product() * layers)
            {
                break;
            }
            let mut corners = shapes::SQUARE.map(|corner| {
                (
                    (rect.position + rect.size * corner).extend(0.0),
                    Paint::new(start + (end - start) * corner, *color),
                )
            });
            if (rect.size.element_product() < 0.0) != (material.sides == Sides::Back) {
                corners.reverse();
            }
            shapes::fan(&mut builder.frame.mesh, Vec3::Z, corners);
        }
        let geometry = builder.geometry_since(Source::Frame, first);
        let mut uniforms = DrawUniforms { clip_from_local, ..DrawUniforms::zeroed() };
        builder.paint(material, &geometry, &mut uniforms, f64::from(time_ms) / 1000.0, [0; 4]);
    }
}

/// Makes the current viewport infinitely deep again.
pub fn clear_depth(builder: &mut Builder) {
    fill(builder, CLEAR_DEPTH);
}

pub fn double_brightness(builder: &mut Builder) {
    builder.viewport = builder.screen;
    fill(builder, DOUBLE);
}

fn fill(builder: &mut Builder, pipeline: Pipeline) {
    let first = builder.frame.mesh.indices.len();
    let corners =
        shapes::SQUARE.map(|corner| ((2.0 * corner - 1.0).extend(0.0), Paint::new(Vec2::ZERO, [0; 4])));
    shapes::fan(&mut builder.frame.mesh, Vec3::Z, corners);
    let uniforms =
        DrawUniforms { clip_from_local: Mat4::IDENTITY, overlay: Vec4::ONE, ..DrawUniforms::zeroed() };
    builder.overlay(pipeline, &builder.geometry_since(Source::Frame, first), &uniforms);
}
