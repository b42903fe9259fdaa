//! The gladiator's animations, as where the hips, feet and hands are in each frame.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::math::{cos, mix, sin, smoothstep};

/// The z of an ankle whose foot is on the ground.
const GROUND: f32 = -21.0;

/// All is measured from the player's origin. Of a pair, the left comes first.
#[derive(Clone, Copy)]
pub(super) struct Legs {
    pub pelvis: Vec3,
    pub tilt: Vec3,
    /// How much of that the torso shares. The living keep their aim, and the dead go limp.
    pub limp: f32,
    pub feet: [Vec3; 2],
    /// How far each foot points down.
    pub toes: Vec2,
}

/// All is measured from the waist.
#[derive(Clone, Copy)]
pub(super) struct Torso {
    pub bend: Vec3,
    pub hands: [Vec3; 2],
    /// The angles of the weapon, and of the head.
    pub aim: Vec3,
    pub gaze: Vec3,
}

/// A row of `animation.cfg`. `pose` is given how far through it a frame is, from 0 to 1.
struct Clip<Pose> {
    frames: u8,
    rate: u8,
    loops: bool,
    pose: fn(f32) -> Pose,
}

const fn once<Pose>(frames: u8, rate: u8, pose: fn(f32) -> Pose) -> Clip<Pose> {
    Clip { frames, rate, loops: false, pose }
}

const fn cycle<Pose>(frames: u8, rate: u8, pose: fn(f32) -> Pose) -> Clip<Pose> {
    Clip { frames, rate, loops: true, pose }
}

const DEATHS: [Clip<(Legs, Torso)>; 3] =
    [once(12, 12, fall_back), once(14, 11, fall_forward), once(12, 12, fall_aside)];

/// The taunt, the two attacks, lowering and raising a weapon, and the two ways to stand.
const TORSO: [Clip<Torso>; 7] = [
    once(16, 7, salute),
    once(6, 15, |part| READY.towards(RECOIL, (1.0 - part) * (1.0 - part))),
    once(6, 15, |part| GUARD.towards(THRUST, sin(mix(0.9, PI, part)))),
    once(5, 20, |part| READY.towards(STOWED, part)),
    once(4, 20, |part| STOWED.towards(READY, part)),
    cycle(4, 2, |part| READY.breathing(part)),
    cycle(4, 2, |part| GUARD.breathing(part)),
];

/// Creeping, walking, running, backing, swimming, jumping and landing forwards and then backwards, standing,
/// crouching, and turning.
const LEGS: [Clip<Legs>; 12] = [
    cycle(8, 12, |part| stride(CROUCHED, part, 6.5, 2.5, 0.55)),
    cycle(12, 16, |part| stride(Legs { pelvis: Vec3::Z * 1.6, ..STANDING }, part, 9.0, 3.0, 0.55)),
    cycle(12, 19, |part| stride(RUNNING, part, 13.0, 10.0, 0.34)),
    cycle(10, 17, |part| stride(Legs { tilt: Vec3::X * -3.0, ..RUNNING }, 1.0 - part, 10.0, 6.0, 0.42)),
    cycle(8, 10, swim),
    once(5, 14, |part| RUNNING.towards(LEAPING, smoothstep(-0.4, 1.0, part))),
    once(4, 18, land),
    once(5, 14, |part| STANDING.towards(TUCKED, smoothstep(-0.4, 1.0, part))),
    once(4, 18, land),
    cycle(6, 3, |part| STANDING.sunk(0.25 + 0.25 * sin(part * TAU))),
    cycle(4, 2, |part| CROUCHED.sunk(0.2 * sin(part * TAU))),
    cycle(6, 14, |part| stride(STANDING, part, 1.0, 2.2, 0.5)),
];

const STANDING: Legs = Legs {
    pelvis: vec3(0.0, 0.0, 2.8),
    tilt: Vec3::ZERO,
    limp: 0.25,
    feet: [vec3(3.0, 5.4, GROUND), vec3(-3.5, -5.6, GROUND)],
    toes: Vec2::ZERO,
};
const RUNNING: Legs = Legs { pelvis: vec3(1.0, 0.0, 1.0), tilt: vec3(7.0, 0.0, 0.0), ..STANDING };
const CROUCHED: Legs = Legs { pelvis: vec3(-4.0, 0.0, -11.5), tilt: vec3(16.0, 0.0, 0.0), ..STANDING };
const LEAPING: Legs =
    Legs { feet: [vec3(7.0, 4.0, -10.0), vec3(-11.0, -4.0, -15.0)], toes: vec2(20.0, 65.0), ..STANDING };
const TUCKED: Legs =
    Legs { feet: [vec3(3.0, 4.5, -11.0), vec3(9.0, -4.5, -15.0)], toes: vec2(30.0, 5.0), ..STANDING };

const READY: Torso = Torso {
    bend: vec3(3.0, -22.0, 0.0),
    hands: [vec3(14.5, -3.0, 6.4), vec3(8.0, -4.6, 5.6)],
    aim: Vec3::ZERO,
    gaze: Vec3::ZERO,
};
const RECOIL: Torso = Torso {
    bend: vec3(-2.0, -27.0, 0.0),
    hands: [vec3(12.2, -3.0, 7.4), vec3(5.6, -4.6, 6.0)],
    aim: vec3(-5.0, 0.0, 0.0),
    ..READY
};
const STOWED: Torso = Torso {
    bend: vec3(8.0, -30.0, 0.0),
    hands: [vec3(8.0, 2.0, 1.0), vec3(0.0, -9.5, -1.0)],
    aim: vec3(65.0, 0.0, 0.0),
    gaze: vec3(14.0, -10.0, 0.0),
};
const GUARD: Torso = Torso { hands: [vec3(11.0, 4.0, 10.5), vec3(5.0, -8.0, 4.0)], ..READY };
const THRUST: Torso =
    Torso { bend: vec3(9.0, 24.0, 0.0), hands: [vec3(2.0, 9.0, 5.0), vec3(19.0, -3.0, 9.0)], ..READY };
/// Struck, with the arms thrown out.
const REELING: Torso = Torso {
    bend: vec3(-16.0, 8.0, 0.0),
    hands: [vec3(7.0, 16.0, 16.0), vec3(5.0, -18.0, 12.0)],
    aim: vec3(-30.0, -50.0, 0.0),
    gaze: vec3(-35.0, 0.0, 0.0),
};

impl Legs {
    fn towards(self, other: Self, part: f32) -> Self {
        Self {
            pelvis: self.pelvis.lerp(other.pelvis, part),
            tilt: self.tilt.lerp(other.tilt, part),
            limp: self.limp,
            feet: [0, 1].map(|side| self.feet[side].lerp(other.feet[side], part)),
            toes: self.toes.lerp(other.toes, part),
        }
    }

    fn sunk(self, depth: f32) -> Self {
        Self { pelvis: self.pelvis - Vec3::Z * depth, ..self }
    }
}

impl Torso {
    fn towards(self, other: Self, part: f32) -> Self {
        Self {
            bend: self.bend.lerp(other.bend, part),
            hands: [0, 1].map(|side| self.hands[side].lerp(other.hands[side], part)),
            aim: self.aim.lerp(other.aim, part),
            gaze: self.gaze.lerp(other.gaze, part),
        }
    }

    fn breathing(self, part: f32) -> Self {
        let breath = sin(part * TAU);
        Self {
            bend: self.bend - Vec3::X * breath,
            hands: self.hands.map(|it| it + Vec3::Z * 0.2 * breath),
            ..self
        }
    }
}

impl<Pose> Clip<Pose> {
    fn poses(&self) -> impl Iterator<Item = Pose> {
        let steps = f32::from(self.frames - u8::from(!self.loops));
        (0..self.frames).map(move |frame| (self.pose)(f32::from(frame) / steps))
    }
}

/// Every frame of `lower.md3`.
pub(super) fn legs() -> impl Iterator<Item = Legs> {
    DEATHS.iter().flat_map(Clip::poses).map(|both| both.0).chain(LEGS.iter().flat_map(Clip::poses))
}

/// Every frame of `upper.md3`.
pub(super) fn torso() -> impl Iterator<Item = Torso> {
    DEATHS.iter().flat_map(Clip::poses).map(|both| both.1).chain(TORSO.iter().flat_map(Clip::poses))
}

/// The text of `animation.cfg`.
pub(super) fn config() -> String {
    let (mut text, mut first) = ("sex n\nfootsteps mech\nheadoffset -9 0 0\n".to_owned(), 0);
    let deaths = DEATHS.iter().map(|clip| (clip.frames, clip.loops, clip.rate));
    let torso = TORSO.iter().map(|clip| (clip.frames, clip.loops, clip.rate));
    let legs = LEGS.iter().map(|clip| (clip.frames, clip.loops, clip.rate));
    for (index, (frames, loops, rate)) in deaths.chain(torso).chain(legs).enumerate() {
        writeln!(text, "{first} {frames} {} {rate}", if loops { frames } else { 0 }).ok();
        first += u32::from(frames);
        // Each death is followed by a row for lying dead.
        if index < DEATHS.len() {
            writeln!(text, "{} 1 0 {rate}", first - 1).ok();
        }
    }
    text
}

/// Two steps. Each foot is on the ground for the share `stance` of them, and goes `reach` ahead and behind.
fn stride(base: Legs, part: f32, reach: f32, lift: f32, stance: f32) -> Legs {
    let foot = |phase: f32, y: f32| {
        let swing = ((phase - stance) / (1.0 - stance)).max(0.0);
        let ahead = if phase < stance {
            1.0 - 2.0 * phase / stance
        } else {
            -cos(swing * PI) - 0.5 * sin(swing * TAU)
        };
        // The heel kicks up early, and the foot reaches out low.
        let height = lift * sin(PI * swing * (1.6 - 0.6 * swing)).max(0.0);
        let toe =
            lift * (5.0 * smoothstep(-0.2, -1.1, ahead) - 1.5 * smoothstep(0.5, 1.0, ahead)) + 2.5 * height;
        (vec3(ahead * reach - 1.0, y, GROUND + height + toe.max(0.0) * 0.06), toe)
    };
    let [left, right] = [foot(part % 1.0, 3.8), foot((part + 0.5) % 1.0, -3.8)];
    let bounce = -0.1 * lift * cos((part - stance / 2.0) * 2.0 * TAU);
    Legs {
        pelvis: base.pelvis + Vec3::Z * bounce,
        tilt: base.tilt + vec3(0.0, -0.3 * reach * cos(part * TAU), 1.5 * sin(part * TAU)),
        feet: [left.0, right.0],
        toes: vec2(left.1, right.1),
        ..base
    }
}

fn swim(part: f32) -> Legs {
    let kick = vec3(4.0, 0.0, -3.0) * sin(part * TAU);
    let feet = [vec3(-14.0, 3.5, -13.0) + kick, vec3(-14.0, -3.5, -13.0) - kick];
    Legs { tilt: Vec3::X * 22.0, feet, toes: Vec2::splat(95.0), ..STANDING }
}

fn land(part: f32) -> Legs {
    STANDING.towards(CROUCHED, 0.45 * sin(mix(0.9, PI, part)))
}

/// The weapon is raised to the crowd, and shaken twice.
fn salute(part: f32) -> Torso {
    let raised = Torso {
        bend: vec3(-7.0, 8.0, -5.0),
        hands: [vec3(2.0, 8.5, 0.5), vec3(4.0, -10.5, 26.0 + 2.0 * sin(part * 3.5 * TAU))],
        aim: vec3(-78.0, 0.0, 0.0),
        gaze: vec3(-18.0, -12.0, 0.0),
    };
    READY.towards(raised, smoothstep(0.0, 0.25, part) - smoothstep(0.78, 1.0, part))
}

/// From standing, through a pose that is reached at `when`, to lying. The fall quickens, and ends in a bounce.
fn collapse(part: f32, when: f32, midway: (Legs, Torso), lying: (Legs, Torso)) -> (Legs, Torso) {
    let (buckle, late) = (smoothstep(0.0, when, part), ((part - when) / (1.0 - when)).max(0.0));
    let fall = if late < 0.7 { late * late / 0.49 } else { 1.0 - 0.07 * sin((late - 0.7) / 0.3 * PI) };
    (
        Legs { limp: 1.0, ..STANDING }.towards(midway.0, buckle).towards(lying.0, fall),
        READY.towards(midway.1, buckle).towards(lying.1, fall),
    )
}

fn fall_back(part: f32) -> (Legs, Torso) {
    let staggered = Legs { pelvis: vec3(-4.0, 0.0, -1.0), tilt: vec3(-18.0, 0.0, 0.0), ..STANDING };
    let feet = [vec3(15.0, 7.0, -21.5), vec3(10.0, -6.0, -21.5)];
    let legs = Legs {
        pelvis: vec3(-8.0, 0.0, -19.5),
        tilt: vec3(-90.0, 0.0, 0.0),
        feet,
        toes: vec2(-65.0, -20.0),
        ..STANDING
    };
    let hands = [vec3(-2.5, 19.0, 21.0), vec3(-2.5, -17.0, 0.0)];
    let torso = Torso { bend: Vec3::ZERO, hands, gaze: vec3(0.0, 65.0, 0.0), ..REELING };
    collapse(part, 0.3, (staggered, REELING), (legs, torso))
}

fn fall_forward(part: f32) -> (Legs, Torso) {
    let feet = [vec3(-10.0, 4.5, -17.5), vec3(-11.0, -4.5, -17.5)];
    let kneeling = Legs {
        pelvis: vec3(-1.0, 0.0, -8.8),
        tilt: Vec3::X * 6.0,
        feet,
        toes: Vec2::splat(110.0),
        ..STANDING
    };
    let hands = [vec3(4.0, 9.0, -3.0), vec3(4.0, -9.0, -3.0)];
    let slumped = Torso { bend: Vec3::X * 14.0, hands, aim: Vec3::X * 70.0, gaze: Vec3::X * 40.0 };
    let feet = [vec3(-19.0, 7.0, -21.0), vec3(-20.0, -4.0, -21.0)];
    let legs = Legs {
        pelvis: vec3(4.0, 0.0, -19.3),
        tilt: Vec3::X * 88.0,
        feet,
        toes: Vec2::splat(160.0),
        ..STANDING
    };
    let hands = [vec3(3.0, 12.0, 26.0), vec3(3.0, -13.0, -2.0)];
    collapse(
        part,
        0.45,
        (kneeling, slumped),
        (legs, Torso { bend: Vec3::ZERO, hands, gaze: Vec3::Y * -70.0, ..slumped }),
    )
}

fn fall_aside(part: f32) -> (Legs, Torso) {
    let spun = Legs { pelvis: vec3(-2.0, -2.0, -3.0), tilt: vec3(-10.0, 40.0, 0.0), ..STANDING };
    let feet = [vec3(0.0, 16.0, -21.0), vec3(10.0, 13.0, -21.5)];
    let legs = Legs {
        pelvis: vec3(-2.0, -6.0, -19.3),
        tilt: vec3(-88.0, 75.0, 0.0),
        feet,
        toes: vec2(-15.0, -40.0),
        ..STANDING
    };
    let hands = [vec3(6.5, 1.0, 5.0), vec3(-2.5, -22.0, 17.0)];
    let torso = Torso { bend: vec3(0.0, -8.0, 10.0), hands, gaze: vec3(0.0, -60.0, 10.0), ..REELING };
    collapse(part, 0.35, (spun, REELING), (legs, torso))
}
