//! A player model that stands in a page.

use glam::{Vec3, vec3};
use harena_sdk::graphics::{Entity, Form, Model, Orientation, Pose, Rect, Scene, Skin};
use harena_sdk::{files, text};
use harena_shared::{Animation, angles};

use crate::toolkit::Frame;

const WEAPON: &str = "models/weapons2/machinegun/machinegun.md3";
const BARREL: &str = "models/weapons2/machinegun/machinegun_barrel.md3";
/// A model loads once it has been wanted for this many milliseconds, so that running through a list loads none.
const DWELL: i32 = 120;
const FOV: f32 = 22.0;
/// From here the feet of a model are just above the bottom of the view, and the tallest head under its top.
const EYE: Vec3 = vec3(190.0, 0.0, 9.0);

/// An animated model, which is loaded when it is first drawn.
#[derive(Default)]
pub struct Figure {
    /// `MODEL/SKIN`.
    name: String,
    wanted_since: Option<i32>,
    is_loaded: bool,
    outfit: Option<Outfit>,
    gesture_start: i32,
}

struct Outfit {
    /// The legs, the torso and the head.
    parts: [(Model, Skin); 3],
    weapon: [Option<Model>; 2],
    /// The rows of `animation.cfg`: the first frame, how many there are, how many repeat, and the rate.
    clips: Vec<[f32; 4]>,
}

impl Figure {
    /// One that wears `name`, such as `sarge/default`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Changes to another model. The old one stays until that has loaded.
    pub fn wear(&mut self, name: &str) {
        if self.name != name {
            *self = Self { outfit: self.outfit.take(), ..Self::new(name) };
        }
    }

    /// Draws it turned by `yaw` degrees from the viewer. If it `cheers`, it does so now and then.
    pub fn draw(&mut self, frame: &mut Frame, rect: Rect, yaw: f32, cheers: bool) {
        if !frame.canvas.is_drawing() {
            return;
        }
        let waited = frame.time.wrapping_sub(*self.wanted_since.get_or_insert(frame.time));
        if !self.is_loaded && (waited >= DWELL || self.outfit.is_none()) {
            (self.outfit, self.is_loaded, self.gesture_start) = (Outfit::load(&self.name), true, frame.time);
        }
        let Some(outfit) = &self.outfit else { return frame.placeholder(rect, "No preview") };

        let seconds = frame.time.wrapping_sub(self.gesture_start) as f32 / 1000.0;
        let torso = outfit.pose(Animation::TorsoGesture, seconds % 7.0, false).filter(|_| cheers);
        let poses = [
            outfit.pose(Animation::LegsIdle, seconds, true),
            torso.or(outfit.pose(Animation::TorsoStand, seconds, true)),
        ];
        let mut scene = Scene::default();
        outfit.add(&mut scene, yaw, poses.map(Option::unwrap_or_default));
        scene.add_light(vec3(120.0, -70.0, 90.0), 420.0, vec3(1.0, 0.95, 0.88));
        // A narrow place moves the eye back, so that the weapon stays in it.
        let origin = EYE.with_x(EYE.x * (0.7 * rect.size.y / rect.size.x).max(1.0));
        frame.canvas.scene(
            rect,
            Orientation { origin, axes: angles::axes(vec3(0.0, 180.0, 0.0)) },
            FOV,
            frame.time,
            &mut scene,
        );
    }
}

impl Outfit {
    fn load(name: &str) -> Option<Self> {
        let (model, skin) = name.split_once('/')?;
        let part = |part: &str| {
            let load = |skin: &str| Skin::load(&format!("models/players/{model}/{part}_{skin}.skin")).ok();
            Some((
                Model::load(&format!("models/players/{model}/{part}.md3")).ok()?,
                load(skin).or_else(|| load("default"))?,
            ))
        };
        Some(Self {
            parts: [part("lower")?, part("upper")?, part("head")?],
            weapon: [WEAPON, BARREL].map(|name| Model::load(name).ok()),
            clips: clips(&files::read_text(&format!("models/players/{model}/animation.cfg")).ok()?),
        })
    }

    /// The pose `seconds` into an animation, unless that has ended.
    fn pose(&self, animation: Animation, seconds: f32, repeats: bool) -> Option<Pose> {
        let row = |animation: Animation| self.clips.get(animation as usize).copied();
        let [mut first, count, _, rate] = row(animation)?;
        if animation == Animation::LegsIdle {
            // The file counts the torso's frames before the legs', but the legs' model does not have them.
            first -= row(Animation::LegsWalkCrouched)?[0] - row(Animation::TorsoGesture)?[0];
        }
        let (along, count) = (seconds * rate, count.abs().max(1.0));
        let frame = |along: f32| (first + along.floor() % count) as u32;
        (repeats || along < count - 1.0).then(|| Pose {
            from: frame(along),
            to: frame(along + 1.0),
            fraction: along.fract(),
        })
    }

    fn add(&self, scene: &mut Scene, yaw: f32, [legs_pose, torso_pose]: [Pose; 2]) {
        let mut add = |model: Model, skin, place: Orientation, pose| {
            let form = Form::Model { model, axes: place.axes, pose, skin, lighting_origin: Vec3::ZERO };
            scene.add(&Entity::new(form, place.origin));
            move |tag| Some(place.attach(&model.tag(pose, tag)?))
        };
        let [legs, torso, head] = self.parts;
        let stance = Orientation { origin: Vec3::ZERO, axes: angles::axes(vec3(0.0, yaw, 0.0)) };
        let Some(waist) = add(legs.0, Some(legs.1), stance, legs_pose)("tag_torso") else { return };
        let [neck, hand] = ["tag_head", "tag_weapon"].map(add(torso.0, Some(torso.1), waist, torso_pose));
        if let Some(neck) = neck {
            _ = add(head.0, Some(head.1), neck, Pose::default());
        }
        let muzzle = self.weapon[0]
            .zip(hand)
            .and_then(|(gun, hand)| add(gun, None, hand, Pose::default())("tag_barrel"));
        if let Some((barrel, place)) = self.weapon[1].zip(muzzle) {
            _ = add(barrel, None, place, Pose::default());
        }
    }
}

fn clips(file: &str) -> Vec<[f32; 4]> {
    let rows =
        file.lines().map(str::trim).filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    rows.filter_map(|row| row.split_whitespace().map(text::float).collect::<Vec<_>>().first_chunk().copied())
        .collect()
}
