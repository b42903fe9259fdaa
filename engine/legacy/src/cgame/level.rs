//! The cgame's traps for the map, and for collision with it and with one shape at a time.

use glam::Vec3;
use harena_collision::{Contents, InlineModel, Shape, Sweep};
use harena_formats::tokens::Tokens;
use harena_vm::host::{Checked, Violation};

use super::Cgame;
use crate::layout::RawTrace;
use crate::trap::Trap;

// The handles of the temporary shapes. Any other is the number of an inline model, so these are above all.
pub(super) const BOX: i32 = i32::MAX;
pub(super) const CAPSULE: i32 = i32::MAX - 1;

const MAX_DECAL_CORNERS: i32 = 64;
const VECTOR_BYTES: i32 = size_of::<Vec3>() as i32;

impl Trap<'_, Cgame> {
    pub(super) fn inline_model_count(&mut self) -> Checked<i32> {
        Ok(self.host.map()?.inline_model_count().cast_signed())
    }

    pub(super) fn inline_model(&mut self) -> Checked<i32> {
        self.index(0, "inline model", self.host.map()?.inline_model_count() as usize)
            .map(|index| index as i32)
    }

    /// Two corners. The shape keeps that size until the next one is made.
    pub(super) fn temporary_shape(&mut self, handle: i32) -> Checked<i32> {
        self.world.temporary = self.bounds(0)?;
        Ok(handle)
    }

    /// A point and a shape; then, if that is `placed`, its origin and angles.
    pub(super) fn point_contents(&mut self, placed: bool) -> Checked<i32> {
        let (origin, angles) = if placed { (self.vector(2)?, self.vector(3)?) } else { Default::default() };
        let contents =
            self.host.map()?.shape_contents_at(self.vector(0)?, self.clip_shape(1)?, origin, angles);
        Ok(contents.bits().cast_signed())
    }

    /// Where the result goes, the start, the end, two corners, a shape and a mask.
    pub(super) fn trace(&mut self, capsule: bool) -> Checked {
        let (map, sweep) = (self.host.map()?, self.sweep(capsule)?);
        let trace = match self.clip_shape(5)? {
            Shape::Inline(InlineModel::WORLD) => map.trace(&sweep),
            shape => map.trace_shape(&sweep, shape, Vec3::ZERO, Vec3::ZERO),
        };
        self.memory.write(self.word(0), &RawTrace::new(&trace, 0))
    }

    /// The same, and then the shape's origin and angles.
    pub(super) fn trace_placed(&mut self, capsule: bool) -> Checked {
        let (sweep, shape) = (self.sweep(capsule)?, self.clip_shape(5)?);
        let trace = self.host.map()?.trace_shape(&sweep, shape, self.vector(7)?, self.vector(8)?);
        self.memory.write(self.word(0), &RawTrace::new(&trace, 0))
    }

    /// Whether one point may see another, with every door open.
    pub(super) fn in_pvs(&mut self) -> Checked<bool> {
        self.host.may_see(self.vector(0)?, self.vector(1)?)
    }

    /// A count of corners and where they are; the projection; room for so many points and where; and the
    /// same for pieces, each of which is its first point and a count. Gives the number of pieces.
    pub(super) fn project_decal(&mut self) -> Checked<i32> {
        let [corners, outline, _, max_points, points_at, max_pieces, pieces_at] = self.words();
        let outline = self.memory.bytes(outline, corners.clamp(0, MAX_DECAL_CORNERS) * VECTOR_BYTES)?;
        let outline: Vec<Vec3> = bytemuck::pod_collect_to_vec(outline);
        let (mut points, mut pieces) = (Vec::new(), Vec::new());
        for piece in self.host.project_decal(&outline, self.vector(2)?) {
            let run = [points.len() as i32, piece.len() as i32];
            if (pieces.len() as i32) < max_pieces && run[0] + run[1] <= max_points {
                pieces.push(run);
                points.extend(piece);
            }
        }
        self.memory.write_list::<Vec3>(points_at, &points)?;
        self.memory.write_list(pieces_at, &pieces)?;
        Ok(pieces.len() as i32)
    }

    /// A point, and where the ambient light, the directed light and its direction go. Full is 255.
    pub(super) fn light_at(&mut self) -> Checked<bool> {
        let point = Some(self.vector(0)?).filter(|point| point.is_finite());
        let Some(light) = point.and_then(|point| self.host.light_at(point)) else { return Ok(false) };
        self.memory.write(self.word(1), &(light.ambient * 255.0))?;
        self.memory.write(self.word(2), &(light.directed * 255.0))?;
        self.memory.write(self.word(3), &light.direction)?;
        Ok(true)
    }

    /// After the last token it answers no once, and starts again.
    pub(super) fn entity_token(&mut self) -> Checked<bool> {
        let text = self.host.entity_text();
        let mut tokens = Tokens::new(text.get(self.world.entity_text_read..).unwrap_or_default());
        let token = tokens.next();
        self.world.entity_text_read = if token.is_some() { text.len() - tokens.rest().len() } else { 0 };
        self.memory.write_string(
            self.word(0),
            self.word(1),
            token.as_ref().map_or("", |token| token.text),
        )?;
        Ok(token.is_some())
    }

    fn sweep(&self, capsule: bool) -> Checked<Sweep> {
        let mask = Contents::from_bits_retain(self.word(6).cast_unsigned());
        Ok(Sweep { start: self.vector(1)?, end: self.vector(2)?, bounds: self.bounds(3)?, mask, capsule })
    }

    fn clip_shape(&self, argument: usize) -> Checked<Shape> {
        match self.word(argument) {
            BOX => Ok(Shape::Box(self.world.temporary)),
            CAPSULE => Ok(Shape::Capsule(self.world.temporary)),
            handle => (self.host.map()?.inline_model(handle.cast_unsigned()).map(Shape::Inline))
                .ok_or_else(|| Violation(format!("{handle} is not the handle of a shape"))),
        }
    }
}
