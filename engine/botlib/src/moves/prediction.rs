//! Where a player will be, for games that lead their shots or try out a jump.

use glam::Vec3;
use harena_collision::{Contents, Trace};
use harena_navigation::{AreaContents, AreaId, Navigation};

use super::figure::{Bump, Figure, Stride};
use super::terrain::{Terrain, WALLS};
use super::{Physics, Scene, is_swimming};

/// The most frames that one prediction runs for.
pub const MAX_FRAMES: u32 = 200;
/// The most areas that are looked at in one frame.
const MAX_CROSSINGS: usize = 20;
/// Games start a prediction a little above the ground, and still mean it to be on it.
const START_REACH: f32 = 2.0;

bitflags::bitflags! {
    /// What ends a prediction early. The numbers are those of old mods.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Stops: u32 {
        /// A frame ends on the ground.
        const HIT_GROUND = 1;
        /// A frame ends in the air.
        const LEAVE_GROUND = 1 << 1;
        /// The feet are in water, and not rising.
        const ENTER_WATER = 1 << 2;
        /// The same for slime.
        const ENTER_SLIME = 1 << 3;
        /// The same for lava.
        const ENTER_LAVA = 1 << 4;
        /// A landing hurts.
        const FALL_DAMAGE = 1 << 5;
        /// The floor falls away by more than a stair. The result is from the frame before.
        const GAP = 1 << 6;
        /// A jump pad is touched, after the first frame.
        const JUMP_PAD = 1 << 7;
        /// A teleporter is touched.
        const TELEPORTER = 1 << 8;
        /// [`Rehearsal::stop_area`] is entered.
        const ENTER_AREA = 1 << 9;
        /// A frame ends on the ground in that area.
        const LAND_IN_AREA = 1 << 10;
        /// A portal between clusters of areas is touched.
        const CLUSTER_PORTAL = 1 << 12;
    }
}

/// A move to predict.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rehearsal {
    /// The player's entity. With one, other bodies are in the way.
    pub entity: Option<u16>,
    /// Where the player starts.
    pub origin: Vec3,
    /// How fast.
    pub velocity: Vec3,
    /// Whether crouching.
    pub crouched: bool,
    /// Whether on the ground.
    pub on_ground: bool,
    /// The velocity wished for. Out of water, any upward part jumps, and one below -300 crouches.
    pub command: Vec3,
    /// For how many frames the command is held.
    pub command_frames: u32,
    /// How many frames to run, up to [`MAX_FRAMES`].
    pub frames: u32,
    /// The length of a frame, up to a second. Zero means a tenth.
    pub frame_time: f32,
    /// What ends it early.
    pub stop: Stops,
    /// The area that some stops refer to.
    pub stop_area: Option<AreaId>,
}

/// How a predicted move ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// Where the player is.
    pub origin: Vec3,
    /// The area there.
    pub area: Option<AreaId>,
    /// How fast the player is going.
    pub velocity: Vec3,
    /// The last frame's last collision, if it had one.
    pub trace: Trace,
    /// The entity of that collision.
    pub hit: u16,
    /// Whether the player is crouching.
    pub crouched: bool,
    /// What ended it; empty if it ran its course.
    pub stopped: Stops,
    /// What the feet are in, if a liquid ended it.
    pub contents: Contents,
    /// The length of `frames`, in seconds.
    pub time: f32,
    /// The frames that ran to their end without a stop.
    pub frames: u32,
}

/// Plays `rehearsal` out.
pub fn predict(
    scene: &dyn Scene,
    navigation: &Navigation,
    physics: &Physics,
    rehearsal: &Rehearsal,
) -> Prediction {
    let Rehearsal { entity, origin, velocity, crouched, command, .. } = *rehearsal;
    let mask = if entity.is_some() { WALLS | Contents::BODY } else { WALLS } - Contents::BOT_CLIP;
    let terrain = Terrain { scene, navigation, physics, entity, mask };
    let seconds = if rehearsal.frame_time > 0.0 { rehearsal.frame_time.min(1.0) } else { 0.1 };
    let held = Stride { wish: command, jump: command.z > 1.0, crouch: command.z < -300.0 };

    let mut figure = Figure { origin, velocity, crouched, ..Figure::default() };
    if rehearsal.on_ground {
        figure.find_ground(&terrain, START_REACH);
        figure.origin = terrain.ground_below(origin, START_REACH).map_or(origin, |(place, _)| place);
    }
    let sensible = origin.is_finite() && velocity.is_finite() && command.is_finite();
    let limit = if sensible { rehearsal.frames.min(MAX_FRAMES) } else { 0 };
    let (mut frames, mut bump, mut stop) = (0, None, None);
    while frames < limit && stop.is_none() {
        let from = figure.origin;
        figure.swimming = is_swimming(scene, from);
        let stride = if frames < rehearsal.command_frames { held } else { Stride::default() };
        bump = figure.advance(&terrain, stride, seconds);
        let frame = Frame { terrain: &terrain, rehearsal, number: frames, from, figure: &figure, bump };
        stop = frame.crossing().or_else(|| frame.ending());
        frames += u32::from(stop.is_none());
    }

    let Stop { cause, origin, area } = stop.unwrap_or(Stop::at(Stops::empty(), figure.origin));
    let wet = cause.intersects(Stops::ENTER_WATER | Stops::ENTER_SLIME | Stops::ENTER_LAVA);
    let bump = bump.unwrap_or(Bump::none(figure.origin));
    Prediction {
        origin,
        area: area.or_else(|| navigation.area_at(origin)),
        velocity: figure.velocity,
        trace: bump.trace,
        hit: bump.entity,
        crouched: figure.crouched,
        stopped: cause,
        contents: if wet { terrain.at_soles(origin) } else { Contents::empty() },
        time: frames as f32 * seconds,
        frames,
    }
}

struct Stop {
    cause: Stops,
    origin: Vec3,
    /// Given where `origin` lies on the area's very edge.
    area: Option<AreaId>,
}

impl Stop {
    fn at(cause: Stops, origin: Vec3) -> Self {
        Self { cause, origin, area: None }
    }
}

/// A frame that has just run.
struct Frame<'a> {
    terrain: &'a Terrain<'a>,
    rehearsal: &'a Rehearsal,
    number: u32,
    from: Vec3,
    figure: &'a Figure,
    bump: Option<Bump>,
}

impl Frame<'_> {
    fn asks(&self, stops: Stops) -> bool {
        self.rehearsal.stop.intersects(stops)
    }

    fn crossing(&self) -> Option<Stop> {
        if !self.asks(Stops::ENTER_AREA | Stops::JUMP_PAD | Stops::TELEPORTER | Stops::CLUSTER_PORTAL) {
            return None;
        }
        let navigation = self.terrain.navigation;
        navigation.areas_along(self.from, self.figure.origin).take(MAX_CROSSINGS).find_map(
            |(area, origin)| {
                let holds = |contents| navigation.area(area).contents.contains(contents);
                let events = [
                    (Stops::ENTER_AREA, Some(area) == self.rehearsal.stop_area),
                    (Stops::JUMP_PAD, self.number > 0 && holds(AreaContents::JUMP_PAD)),
                    (Stops::TELEPORTER, holds(AreaContents::TELEPORTER)),
                    (Stops::CLUSTER_PORTAL, holds(AreaContents::CLUSTER_PORTAL)),
                ];
                let (cause, _) = events.into_iter().find(|&(cause, met)| met && self.asks(cause))?;
                Some(Stop { cause, origin, area: Some(area) })
            },
        )
    }

    /// The stops that depend on where the frame ends.
    fn ending(&self) -> Option<Stop> {
        let Figure { origin, ground, swimming, .. } = *self.figure;
        let grounded = ground.is_some();
        let met = |cause: Stops, test: &dyn Fn() -> bool| (self.asks(cause) && test()).then_some(cause);
        let is_in_stop_area = || self.terrain.navigation.area_at(origin) == self.rehearsal.stop_area;
        let cause = met(Stops::LAND_IN_AREA, &|| grounded && is_in_stop_area())
            .or_else(|| met(Stops::FALL_DAMAGE, &|| !swimming && self.bump.is_some_and(|it| it.is_painful())))
            .or_else(|| self.liquids())
            .or_else(|| met(Stops::HIT_GROUND, &|| grounded))
            .or_else(|| met(Stops::LEAVE_GROUND, &|| !grounded))
            .or_else(|| met(Stops::GAP, &|| !grounded && self.is_over_gap()))?;
        Some(Stop::at(cause, if cause == Stops::GAP { self.from } else { origin }))
    }

    fn liquids(&self) -> Option<Stops> {
        let liquids = [
            (Stops::ENTER_WATER, Contents::WATER, AreaContents::WATER),
            (Stops::ENTER_SLIME, Contents::SLIME, AreaContents::SLIME),
            (Stops::ENTER_LAVA, Contents::LAVA, AreaContents::LAVA),
        ];
        if self.figure.velocity.z > 100.0 || !liquids.iter().any(|&(cause, ..)| self.asks(cause)) {
            return None;
        }
        let (soles, area) =
            (self.terrain.at_soles(self.figure.origin), self.terrain.holds(self.figure.origin));
        let met =
            liquids.into_iter().filter(|&(_, wet, marked)| soles.contains(wet) || area.contains(marked));
        Some(met.map(|(cause, ..)| cause).collect::<Stops>() & self.rehearsal.stop)
            .filter(|it| !it.is_empty())
    }

    fn is_over_gap(&self) -> bool {
        let origin = self.figure.origin;
        self.terrain.ground_below(origin, self.terrain.physics.step_height + 2.0).is_none()
            && !self.terrain.scene.contents_at(origin - Vec3::Z * 80.0).contains(Contents::WATER)
    }
}
