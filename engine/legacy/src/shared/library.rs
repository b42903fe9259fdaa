//! The parts of the C library that a QVM gets from the engine.

use glam::Vec3;
use harena_vm::host::Checked;

use crate::module::World;
use crate::trap::Trap;

impl<W: World> Trap<'_, W> {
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
