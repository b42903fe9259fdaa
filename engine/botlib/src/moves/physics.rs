//! The numbers that a body moves by.

/// How a body moves, in units and seconds. The default is a Quake III player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Physics {
    /// The pull downwards.
    pub gravity: f32,
    /// The share of its speed that the ground takes each second.
    pub friction: f32,
    /// Below this speed the ground brakes as hard as at it.
    pub stop_speed: f32,
    /// The share of its speed that water takes each second.
    pub water_friction: f32,
    /// The top speed on foot.
    pub run_speed: f32,
    /// The top speed when crouching.
    pub crouch_speed: f32,
    /// The top speed in water.
    pub swim_speed: f32,
    /// The speed gained each second on the ground, as a multiple of the speed wished for.
    pub ground_acceleration: f32,
    /// The same in the air.
    pub air_acceleration: f32,
    /// The same in water.
    pub water_acceleration: f32,
    /// The upward speed of a jump; 0 for a body that cannot jump.
    pub jump_speed: f32,
    /// The highest stair that it walks up.
    pub step_height: f32,
    /// The least upward part of the normal of ground that it can stand on.
    pub walkable: f32,
    /// Whether the grappling hook is worked by commands, so that it need not be drawn and fired.
    pub offhand_hook: bool,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            gravity: 800.0,
            friction: 6.0,
            stop_speed: 100.0,
            water_friction: 3.0,
            run_speed: 320.0,
            crouch_speed: 80.0,
            swim_speed: 160.0,
            ground_acceleration: 10.0,
            air_acceleration: 1.0,
            water_acceleration: 4.0,
            jump_speed: 270.0,
            step_height: 18.0,
            walkable: 0.7,
            offhand_hook: false,
        }
    }
}

impl Physics {
    /// The default, changed by the library variables that old mods set. Senseless values are passed over.
    pub fn from_variables(variable: impl Fn(&str) -> Option<f32>) -> Self {
        let mut physics = Self::default();
        let read = |name: &str| variable(name).filter(|value| (0.0..1e5).contains(value));
        physics.gravity = read("sv_gravity").unwrap_or(physics.gravity);
        physics.offhand_hook = read("offhandgrapple").is_some_and(|value| value != 0.0);
        let fields = [
            ("phys_gravity", &mut physics.gravity),
            ("phys_friction", &mut physics.friction),
            ("phys_stopspeed", &mut physics.stop_speed),
            ("phys_waterfriction", &mut physics.water_friction),
            ("phys_maxwalkvelocity", &mut physics.run_speed),
            ("phys_maxcrouchvelocity", &mut physics.crouch_speed),
            ("phys_maxswimvelocity", &mut physics.swim_speed),
            ("phys_walkaccelerate", &mut physics.ground_acceleration),
            ("phys_airaccelerate", &mut physics.air_acceleration),
            ("phys_swimaccelerate", &mut physics.water_acceleration),
            ("phys_jumpvel", &mut physics.jump_speed),
            ("phys_maxstep", &mut physics.step_height),
            ("phys_maxsteepness", &mut physics.walkable),
        ];
        for (name, field) in fields {
            *field = read(name).unwrap_or(*field);
        }
        physics
    }

    /// How long a body that rises at `climb` takes to come down to `drop` below where it is, if it ever
    /// gets that high.
    pub(super) fn time_to_fall(&self, climb: f32, drop: f32) -> Option<f32> {
        let time = (climb + (climb * climb + 2.0 * self.gravity * drop).sqrt()) / self.gravity;
        (time.is_finite() && time > 0.0).then_some(time)
    }
}
