//! Which of the things that a module describes can be drawn.

use glam::Vec3;

use crate::{Entity, Light, Orientation, Quad, Rect, Shape, Vertex, View};

/// Something that a module describes in floats.
pub trait Drawable {
    /// Whether each of them is finite, and in its range if it has one.
    fn is_drawable(&self) -> bool;
}

impl Drawable for Orientation {
    fn is_drawable(&self) -> bool {
        self.origin.is_finite() && are_finite(&self.axes)
    }
}

impl Drawable for Rect {
    fn is_drawable(&self) -> bool {
        self.position.is_finite() && self.size.is_finite()
    }
}

impl Drawable for Quad {
    fn is_drawable(&self) -> bool {
        self.rect.is_drawable() && self.texture.iter().all(|corner| corner.is_finite())
    }
}

impl Drawable for View {
    fn is_drawable(&self) -> bool {
        let is_open = |degrees: &f32| *degrees > 0.0 && *degrees < 180.0;
        self.viewport.is_drawable() && self.eye.is_drawable() && self.fov.to_array().iter().all(is_open)
    }
}

impl Drawable for Entity {
    fn is_drawable(&self) -> bool {
        let has_shape = match self.shape {
            Shape::Model(model) => {
                are_finite(&model.axes)
                    && model.lighting_origin.is_finite()
                    && model.pose.fraction.is_finite()
                    && model.shadow_plane.is_none_or(f32::is_finite)
            }
            Shape::Sprite { radius, rotation } => radius.is_finite() && rotation.is_finite(),
            Shape::RailCore(end) | Shape::Lightning(end) | Shape::RailRings(end) | Shape::Beam(end) => {
                end.is_finite()
            }
            Shape::Mirror => true,
            Shape::Portal { camera } => camera.is_drawable(),
        };
        has_shape && self.origin.is_finite() && self.texture_scroll.is_finite()
    }
}

impl Drawable for Vertex {
    #[inline]
    fn is_drawable(&self) -> bool {
        self.position.is_finite() & self.texture.is_finite()
    }
}

impl Drawable for Light {
    fn is_drawable(&self) -> bool {
        self.origin.is_finite() && self.radius.is_finite() && self.color.is_finite()
    }
}

fn are_finite(vectors: &[Vec3]) -> bool {
    vectors.iter().all(|vector| vector.is_finite())
}
