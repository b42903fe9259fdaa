//! Issues a frame's draws.

use bytemuck::Zeroable;
use glam::{UVec2, Vec2};

use super::pipelines::Pipelines;
use super::store::Store;
use crate::frame::{
    Bindings, Draw, Frame, Geometry, MAX_UNIFORM_BYTES, Mesh, Paint, Pipeline, Point, Source, Viewport,
};

/// Records `draws` with their viewports multiplied by `scale`, setting only the state that differs from one to the next.
pub fn record(
    pass: &mut wgpu::RenderPass,
    draws: &[Draw],
    scale: Vec2,
    pipelines: &Pipelines,
    store: &Store,
) {
    let mut last: Option<&Draw> = None;
    for draw in draws {
        if last.is_none_or(|last| last.viewport != draw.viewport) {
            let (position, size) =
                (draw.viewport.position.as_vec2() * scale, draw.viewport.size.as_vec2() * scale);
            pass.set_viewport(position.x, position.y, size.x, size.y, 0.0, 1.0);
        }
        if last.is_none_or(|last| last.pipeline != draw.pipeline) {
            pass.set_pipeline(pipelines.get(&draw.pipeline));
        }
        if last.is_none_or(|last| last.uniforms != draw.uniforms) {
            pass.set_bind_group(0, &store.uniform_group, &[draw.uniforms]);
        }
        if last.is_none_or(|last| last.bindings != draw.bindings) {
            pass.set_bind_group(1, store.texture_group(&draw.bindings), &[]);
        }
        if last.is_none_or(|last| last.geometry.source != draw.geometry.source) {
            store.bind_geometry(pass, draw.geometry.source);
        }
        pass.draw_indexed(draw.geometry.indices.clone(), 0, 0..1);
        last = Some(draw);
    }
}

/// A frame that draws an empty triangle with each pipeline. Some drivers, Mesa's software one among them,
/// make machine code only at the first draw, and anew for each set of samplers.
pub fn rehearsal(pipelines: Vec<(Pipeline, Bindings)>) -> Frame {
    let draws = pipelines.into_iter().map(|(pipeline, bindings)| Draw {
        viewport: Viewport { position: UVec2::ZERO, size: UVec2::ONE },
        pipeline,
        bindings,
        uniforms: 0,
        geometry: Geometry { source: Source::Frame, indices: 0..3 },
    });
    Frame {
        draws: draws.collect(),
        mesh: Mesh {
            points: vec![Point::zeroed()],
            paints: vec![Paint::zeroed()],
            indices: vec![0; 3],
            ..Mesh::default()
        },
        uniforms: vec![0; MAX_UNIFORM_BYTES],
        ..Frame::default()
    }
}
