//! The player model: a bronze automaton with a crested helmet.

pub(super) mod armour;
mod motion;

use glam::{Affine3, Vec3, vec3};

use self::motion::{Legs, Torso};
use super::mesh::{Mesh, Model, aim, group, place};
use super::palette::Palette;
use crate::Files;

/// The stock modules' default model has this name, so a player's saved choice suits any game data.
pub(super) const NAME: &str = "sarge";

pub(super) const SKINS: [Palette; 8] = [
    Palette::PLAIN,
    Palette("red", [0xd03424, 0xf0c868, 0xf03020, 0xffd070]),
    Palette("blue", [0x3c6ce4, 0xd8e0f0, 0x2868ff, 0xb0f0ff]),
    Palette("silver", [0x9ca8bc, 0xf0c868, 0x7c30c0, 0xff90ff]),
    Palette("verdigris", [0x48a890, 0xd08c50, 0xf0e8d0, 0xffe060]),
    Palette("obsidian", [0x40404c, 0xe09030, 0xff7c10, 0xff5020]),
    Palette("gold", [0xd8a030, 0x50505c, 0x18a0a8, 0x60ffe0]),
    Palette("ivory", [0xd0c8bc, 0xc08a48, 0x38a030, 0x80ff60]),
];

/// From hip to knee and from knee to ankle, and from shoulder to elbow and from elbow to the middle of the fist.
const LEG: f32 = 12.4;
const ARM: f32 = 9.0;
/// The left hip from the pelvis, and the left shoulder from the waist.
const HIP: Vec3 = vec3(0.0, 3.3, -0.5);
const SHOULDER: Vec3 = vec3(0.0, 7.8, 12.4);
/// Left, and then right.
const SIDES: [Vec3; 2] = [Vec3::ONE, vec3(1.0, -1.0, 1.0)];

pub(super) fn add_legs(files: &mut Files) {
    let parts = [armour::pelvis(), armour::thigh(), armour::shin(), armour::foot()];
    add_part(files, "lower", &Model::animated(motion::legs().map(|pose| pose_legs(&parts, pose))));
}

pub(super) fn add_torso(files: &mut Files) {
    let parts = [armour::trunk(), armour::upper_arm(), armour::forearm()];
    add_part(files, "upper", &Model::animated(motion::torso().map(|pose| pose_torso(&parts, pose))));
}

/// Adds the head, and all else that is not posed.
pub(super) fn add_head(files: &mut Files) {
    let head = armour::head();
    add_part(files, "head", &head.clone().into());
    files.add(format!("models/players/{NAME}/animation.cfg"), motion::config());
    let sitter = (head + armour::gorget()).yaw(-58.0).roll(6.0);
    for skin in &SKINS {
        skin.add_to(files);
        let icon = sitter.portrait(128, skin, Vec3::splat(0.05));
        files.add(format!("models/players/{NAME}/icon_{}.tga", skin.0), icon.to_tga());
    }
}

fn add_part(files: &mut Files, part: &str, model: &Model) {
    files.add(format!("models/players/{NAME}/{part}.md3"), model.to_md3());
    for skin in &SKINS {
        files.add(format!("models/players/{NAME}/{part}_{}.skin", skin.0), model.skin(skin));
    }
}

fn pose_legs([pelvis, thigh, shin, foot]: &[Mesh; 4], pose: Legs) -> (Mesh, Vec<(&'static str, Affine3)>) {
    let root = place(pose.pelvis, pose.tilt);
    let legs = [0, 1].map(|side| {
        let knee_way = root.transform_vector3(vec3(1.0, 0.22, 0.3) * SIDES[side]);
        let [upper, lower] = limb(root.transform_point3(HIP * SIDES[side]), pose.feet[side], knee_way, LEG);
        let ankle =
            place(lower.transform_point3(Vec3::X * LEG), vec3(pose.toes[side], 9.0 * SIDES[side].y, 0.0));
        thigh.clone().placed(upper) + shin.clone().placed(lower) + foot.clone().placed(ankle)
    });
    let waist = place(root.transform_point3(Vec3::Z * 3.6), pose.tilt * pose.limp);
    (pelvis.clone().placed(root) + group(legs), vec![("tag_torso", waist)])
}

fn pose_torso([trunk, upper_arm, forearm]: &[Mesh; 3], pose: Torso) -> (Mesh, Vec<(&'static str, Affine3)>) {
    let chest = place(Vec3::ZERO, pose.bend);
    let mut grip = Vec3::ZERO;
    let arms = [0, 1].map(|side| {
        let (shoulder, elbow_way) = (SHOULDER * SIDES[side], vec3(-0.5, 0.7, -1.0) * SIDES[side]);
        let [upper, lower] = limb(chest.transform_point3(shoulder), pose.hands[side], elbow_way, ARM);
        grip = lower.transform_point3(Vec3::X * ARM);
        upper_arm.clone().placed(upper) + forearm.clone().placed(lower)
    });
    let neck = place(chest.transform_point3(vec3(0.3, 0.0, 16.2)), pose.gaze);
    let tags = vec![("tag_head", neck), ("tag_weapon", place(grip, pose.aim))];
    (trunk.clone().placed(chest) + group(arms), tags)
}

/// Two bones of one `length` that reach from `root` as near to `goal` as they can, and bend towards `bend`.
/// Each has x along it, and z on the outside of the joint.
fn limb(root: Vec3, goal: Vec3, bend: Vec3, length: f32) -> [Affine3; 2] {
    let reach = (goal - root).clamp_length_max(length * 1.99);
    let outwards = bend.reject_from(reach).normalize();
    let joint = root + reach / 2.0 + outwards * (length * length - reach.length_squared() / 4.0).sqrt();
    let hinge = outwards.cross(reach);
    [(root, joint), (joint, root + reach)].map(|(from, to)| aim(from, to, (to - from).cross(hinge)))
}
