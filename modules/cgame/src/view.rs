//! Where the eye is, and how much it sees.

mod jolts;

use glam::{FloatExt, Vec2, Vec3};
use harena_sdk::graphics::{Color, Entity, EntityFlags, Orientation, View};
use harena_sdk::{Bounds, PlayerState, Sweep};
use harena_shared::prelude::*;
use harena_shared::{DmFlags, EntityKind, MoveFlags, Stat, angles, mask};
pub use jolts::Jolts;
pub(crate) use jolts::Stride;
use serde::{Deserialize, Serialize};

use crate::assets::shaders;
use crate::{Match, Stage, effects, hud, world};

/// Milliseconds that zooming in or out takes.
const ZOOM_TIME: f32 = 150.0;

/// The bit of `videoflags` that holds the field of view to 140 degrees.
const LIMITED_FOV: i32 = 1;

/// The shape of screen that `cg_fov` is measured on.
const CLASSIC_ASPECT: f32 = 4.0 / 3.0;

/// The degrees that two eyes may see beyond what one does.
const STEREO_SPREAD: f32 = 16.0;

/// The view of the latest frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The eye.
    pub eye: Orientation,
    /// Its pitch, yaw and roll.
    pub angles: Vec3,
    /// The degrees that it sees across and down.
    pub fov: Vec2,
    /// Whether the viewer's own body is in sight.
    pub third_person: bool,
    /// Whether `+zoom` is held.
    pub zoomed: bool,
    /// The factor on mouse sensitivity.
    pub sensitivity: f32,
    /// How far zoomed in it is, from 0 to 1.
    zoom: f32,
    /// Degrees that `cg_cameraOrbit` has swung it round.
    orbit: f32,
}

impl Default for Camera {
    fn default() -> Self {
        let (eye, angles) = (Orientation::IDENTITY, Vec3::ZERO);
        let fov = field_of_view(90.0, CLASSIC_ASPECT);
        Self { eye, angles, fov, third_person: false, zoomed: false, sensitivity: 1.0, zoom: 0.0, orbit: 0.0 }
    }
}

impl Camera {
    /// Where `point` appears, from (0, 0) at the top left of the screen to (1, 1), unless it is behind the eye.
    /// [`Canvas::in_view`](crate::hud::Canvas::in_view) says where to draw there.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let [ahead, left, up] = self.eye.axes.map(|axis| axis.dot(point - self.eye.origin));
        let span = self.fov.map(|degrees| 2.0 * ahead * (degrees / 2.0).to_radians().tan());
        (ahead > 0.0).then(|| 0.5 - Vec2::new(left, up) / span)
    }

    /// Whether any of a ball may lie within the view, or within that of either eye in stereo.
    fn meets(&self, center: Vec3, radius: f32) -> bool {
        let [ahead, left, up] = self.eye.axes.map(|axis| axis.dot(center - self.eye.origin));
        [(self.fov.x + STEREO_SPREAD, left), (self.fov.y, up)].into_iter().all(|(degrees, aside)| {
            let (sin, cos) = (degrees.min(180.0) / 2.0).to_radians().sin_cos();
            aside.abs() * cos - ahead * sin <= radius
        })
    }
}

/// Whether any of a ball may be in this frame's picture, which a mirror or a portal can fill with any place.
pub(crate) fn may_show(state: &Match, center: Vec3, radius: f32) -> bool {
    state.camera.meets(center, radius)
        || state.timeline.current().entities.iter().any(|entity| entity.kind() == EntityKind::PORTAL)
}

/// Places the camera for this frame, on a screen of `pixels`.
pub(crate) fn place(stage: &mut Stage, pixels: Vec2) -> View {
    orbit(stage);
    let state = &stage.state;
    let player = &state.player;
    let behind = state.is_playing() && (player.health() <= 0 || stage.settings.third_person.get());
    let eye = player.eye() + state.prediction.offset(state.time, stage.settings.error_decay.get());
    let (origin, turn) = if state.in_intermission() {
        (player.origin, player.view_angles)
    } else if behind {
        from_behind(stage, eye)
    } else {
        through_own_eyes(stage, eye)
    };

    let camera = &mut stage.state.camera;
    camera.angles = world::tame(turn);
    camera.eye = Orientation { origin: world::tame(origin), axes: angles::axes(camera.angles) };
    camera.third_person = behind;
    let viewport = hud::viewport(stage, pixels.max(Vec2::ONE));
    stage.state.camera.fov = focus(stage, viewport.size.x / viewport.size.y);
    View {
        viewport,
        fov: stage.state.camera.fov,
        eye: stage.state.camera.eye,
        time: stage.state.time,
        hidden_areas: Some(stage.state.timeline.current().hidden_areas),
    }
}

/// Splashes blood on the side of the view that the last blow came from.
pub(crate) fn draw_wound(stage: &mut Stage) {
    let camera = &stage.state.camera;
    if !camera.third_person
        && stage.settings.blood.get()
        && let Some((place, severity, left)) = stage.state.jolts.wound(stage.state.time)
        && let Some(shader) = stage.media.shader(shaders::WOUND)
    {
        let [forward, left_side, up] = camera.eye.axes;
        let origin = camera.eye.origin + (forward + left_side * place.x + up * place.y) * 8.0;
        let splash = effects::sprite(shader, origin, severity * 3.0, 0.0);
        let color = Color::WHITE.faded(0.8 * left);
        stage.scene.add(&Entity { color, flags: EntityFlags::FIRST_PERSON, ..splash });
    }
}

/// The degrees across a 4:3 view, without and with the zoom, as far as the server allows what the cvars ask.
pub(crate) fn lenses(stage: &Stage) -> [f32; 2] {
    let server = &stage.state.server;
    let widest = if server.video_flags & LIMITED_FOV == 0 { 160.0 } else { 140.0 };
    if stage.state.in_intermission() {
        [90.0, 90.0]
    } else if server.dm_flags.contains(DmFlags::FIXED_FOV) {
        [90.0, 22.5]
    } else {
        [stage.settings.fov, stage.settings.zoom_fov].map(|degrees| degrees.get().clamp(1.0, widest))
    }
}

fn orbit(stage: &mut Stage) {
    let pace = stage.settings.orbit.get() / stage.settings.orbit_delay.get().max(1) as f32;
    let swung = (stage.state.camera.orbit + pace * stage.state.frame_time() as f32) % 360.0;
    stage.state.camera.orbit = if pace != 0.0 && swung.is_finite() { swung } else { 0.0 };
}

fn through_own_eyes(stage: &Stage, eye: Vec3) -> (Vec3, Vec3) {
    let (state, settings) = (&stage.state, &stage.settings);
    let stride = Stride::of(&state.player);
    let crouched = state.player.move_flags().contains(MoveFlags::DUCKED);
    let sway = stride.lift * stride.speed.max(200.0) * if crouched { 3.0 } else { 1.0 };
    let bob = Vec3::new(settings.bob_pitch.get(), 0.0, settings.bob_roll.get() * stride.side) * sway;
    let rise = (stride.lift * stride.speed * settings.bob_up.get()).clamp(-6.0, 6.0);

    let height = rise + state.jolts.height(state.time);
    // Games of rounds are played without the kick of a blow.
    let kick = if state.server.game_type.has_rounds() { Vec3::ZERO } else { state.jolts.kick(state.time) };
    (eye + Vec3::Z * height, state.player.view_angles + bob + kick)
}

/// The camera hangs behind the head, and looks at a point well ahead of it.
fn from_behind(stage: &Stage, eye: Vec3) -> (Vec3, Vec3) {
    let player = &stage.state.player;
    let mut aim = player.view_angles;
    if player.health() <= 0 && !stage.state.server.game_type.has_rounds() {
        aim.y = player.stat(Stat::DEAD_YAW) as f32;
    }
    let target = eye + angles::forward(aim.with_x(aim.x.min(45.0))) * 512.0;

    let swing = stage.settings.third_person_angle.get() + stage.state.camera.orbit;
    let (sin, cos) = swing.to_radians().sin_cos();
    let basis = angles::basis(aim.with_x(aim.x / 2.0));
    let back = -(basis.forward * cos + basis.right * sin) * stage.settings.third_person_range.get();
    let origin = clear_of_walls(player, eye, eye + Vec3::Z * 8.0 + back);

    let ahead = target - origin;
    let pitch = -ahead.z.atan2(ahead.truncate().length().max(1.0)).to_degrees();
    (origin, Vec3::new(pitch, aim.y - swing, aim.z))
}

/// A camera that a wall pushes forward also rises, to see over the head.
fn clear_of_walls(player: &PlayerState, eye: Vec3, wanted: Vec3) -> Vec3 {
    let lens = Bounds::POINT.grown(Vec3::splat(4.0));
    let reach = |end| world::trace(&Sweep::new(eye, end, lens, mask::SOLID), Some(player.entity()));
    let first = reach(wanted);
    if first.fraction < 1.0 { reach(first.end + Vec3::Z * 32.0 * (1.0 - first.fraction)).end } else { wanted }
}

/// Moves the zoom along, and returns the field of view.
fn focus(stage: &mut Stage, aspect: f32) -> Vec2 {
    let [wide, narrow] = lenses(stage);
    let state = &mut stage.state;
    let travel = state.frame_time() as f32 / ZOOM_TIME;
    let camera = &mut state.camera;
    camera.zoom = (camera.zoom + if camera.zoomed { travel } else { -travel }).clamp(0.0, 1.0);

    let mut fov = field_of_view(FloatExt::lerp(wide, narrow, camera.zoom), aspect);
    camera.sensitivity = if camera.zoomed { fov.y / 75.0 } else { 1.0 };
    if world::in_liquid(camera.eye.origin) {
        let ripple = (state.time.rem_euclid(2500) as f32 / 2500.0 * std::f32::consts::TAU).sin();
        fov += Vec2::new(ripple, -ripple);
    }
    fov.clamp(Vec2::splat(0.1), Vec2::splat(179.0))
}

/// A 4:3 or narrower screen spans `degrees`. A wider one is as tall as 4:3, and sees more at the sides.
fn field_of_view(degrees: f32, aspect: f32) -> Vec2 {
    let half_height = (degrees / 2.0).to_radians().tan() / aspect.min(CLASSIC_ASPECT);
    Vec2::new(half_height * aspect, half_height).map(|half| 2.0 * half.atan().to_degrees())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_is_in_view_while_any_of_it_is() {
        let meets = |[x, y, z]: [f32; 3], radius| Camera::default().meets(Vec3::new(x, y, z), radius);
        assert!(meets([100.0, 99.0, -70.0], 0.0) && meets([-10.0, 0.0, 0.0], 20.0));
        assert!(!meets([-100.0, 0.0, 0.0], 20.0) && !meets([100.0, -200.0, 0.0], 20.0));
        assert!(meets([100.0, 0.0, 100.0], 21.0) && !meets([100.0, 0.0, 100.0], 19.0));
    }

    #[test]
    fn a_point_is_projected_to_where_the_view_shows_it() {
        let camera = Camera::default();
        let upper_right = camera.project(Vec3::new(100.0, -100.0, 75.0)).unwrap();
        assert!(upper_right.abs_diff_eq(Vec2::X, 0.001), "{upper_right}");
        assert_eq!(camera.project(Vec3::X), Some(Vec2::splat(0.5)));
        assert_eq!(camera.project(Vec3::NEG_X), None);
    }

    #[test]
    fn wide_screens_see_more_and_narrow_ones_no_less() {
        for (aspect, expected) in [
            (4.0 / 3.0, Vec2::new(90.0, 73.74)),
            (16.0 / 9.0, Vec2::new(106.26, 73.74)),
            (1.25, Vec2::new(90.0, 77.32)),
        ] {
            let fov = field_of_view(90.0, aspect);
            assert!(fov.abs_diff_eq(expected, 0.01), "{fov} at an aspect of {aspect}");
        }
    }
}
