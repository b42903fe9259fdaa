//! The parts of the C library that a QVM gets from the engine.

use glam::Vec3;
use harena_vm::host::Checked;

use crate::memory::Memory;
use crate::module::World;
use crate::trap::Trap;

/// Whether [`answer_at_once`] knows a trap. All three interfaces give these the same numbers.
#[inline]
pub(crate) fn is_simple(number: i32) -> bool {
    matches!(number, 100 | 101 | 106)
}

/// Answers `memset`, `memcpy` or `sqrt`, which need nothing of the engine. A refusal is left to the handler.
#[inline]
pub(crate) fn answer_at_once(mut memory: Memory<&mut [u8]>, number: i32, arguments: i32) -> Option<i32> {
    let [first, second, third] = [0, 1, 2].map(|index| memory.argument(arguments, index));
    match number {
        100 => memory.set([first, second, third]).ok().map(|()| 0),
        101 => memory.copy(first, second, third).ok().map(|()| 0),
        _ => Some(square_root(first).to_bits().cast_signed()),
    }
}

#[inline]
pub(crate) fn square_root(bits: i32) -> f32 {
    f32::from_bits(bits.cast_unsigned()).sqrt()
}

impl<W: World> Trap<'_, W> {
    pub fn memset(&mut self) -> Checked {
        self.memory.set(self.words())
    }

    pub fn memcpy(&mut self) -> Checked {
        self.memory.copy(self.word(0), self.word(1), self.word(2))
    }

    pub fn strncpy(&mut self) -> Checked<i32> {
        self.memory.copy_string(self.words())
    }

    /// A function of one float, worked out in double precision as C does.
    #[inline]
    pub fn maths(&mut self, function: impl Fn(f64) -> f64) -> f32 {
        function(self.float(0).into()) as f32
    }

    pub fn atan2(&mut self) -> f32 {
        f64::from(self.float(0)).atan2(self.float(1).into()) as f32
    }

    /// Rounds a float. The original does it by way of an integer, so there is no negative zero.
    pub fn round(&mut self, function: impl Fn(f32) -> f32) -> f32 {
        function(self.float(0)) + 0.0
    }

    /// Ties go to the even number; jump height depends on that.
    pub fn snap_vector(&mut self) -> Checked {
        self.memory.write(self.word(0), &self.vector(0)?.map(|part| part.round_ties_even() + 0.0))
    }

    /// Two matrices of three rows, and where their product goes.
    pub fn matrix_multiply(&mut self) -> Checked {
        let [left, right] = [self.memory.read::<[Vec3; 3]>(self.word(0))?, self.memory.read(self.word(1))?];
        self.memory
            .write(self.word(2), &left.map(|row| right[0] * row.x + right[1] * row.y + right[2] * row.z))
    }

    /// Pitch, yaw and roll, and where forward, right and up go; each of those may be null.
    pub fn angle_vectors(&mut self) -> Checked {
        let [pitch, yaw, roll] = self.vector(0)?.to_array().map(f32::to_radians);
        let turn = glam::Mat3::from_euler(glam::EulerRot::ZYX, yaw, pitch, roll);
        let places = [self.word(1), self.word(2), self.word(3)].into_iter().zip([
            turn.x_axis,
            -turn.y_axis,
            turn.z_axis,
        ]);
        places
            .filter(|(address, _)| *address != 0)
            .try_for_each(|(address, axis)| self.memory.write(address, &axis))
    }

    /// Where the answer goes, and a unit vector. The answer leans towards the axis furthest from that.
    pub fn perpendicular_vector(&mut self) -> Checked {
        let normal = self.vector(1)?;
        let axis = Vec3::AXES[normal.abs().min_position()];
        self.memory.write(self.word(0), &axis.reject_from(normal).normalize_or_zero())
    }

    pub fn print_integer(&mut self) -> Checked {
        self.string(0).map(|label| self.common.println(format_args!("{label}{}", self.word(1))))
    }

    pub fn print_float(&mut self) -> Checked {
        let number = self.float(1);
        self.string(0).map(|label| self.common.println(format_args!("{label}{number:.6}")))
    }
}
